//! What has no peer: rays, growth, the whole rig and memory.

use anyhow::Result;
use surefoot::{Effector, MeshWorld, Part, Report, Side, State, Transform, Vec3};

use crate::crowd::Cast;
use crate::figure::Figure;
use crate::race::{self, Contender, Plan};
use crate::results::Results;
use crate::script::Script;

/// Six seconds, which is the whole of the idle.
const COUNTED_FRAMES: u32 = 360;
/// A mean of rays needs no more characters than this.
const COUNTED_CHARACTERS: usize = 200;

// In model space.
const GAZE: (Effector, Vec3) = (Effector::Gaze, Vec3::new(1.5, 1.8, 3.0));
const HAND: (Effector, Vec3) = (Effector::Hand(Side::Right), Vec3::new(-0.2, 1.2, 0.3));
/// Too far and too low for the arm alone.
const REACH: (Effector, Vec3) = (Effector::Reach(Part::RightHand), Vec3::new(-0.3, 0.6, 0.6));
/// Behind the back, which presses the shoulder against its limit.
const AWKWARD: (Effector, Vec3) = (REACH.0, Vec3::new(0.0, 1.1, -0.2));

pub fn rays(figure: &Figure, mesh: &MeshWorld, plan: Plan, results: &mut Results) -> Result<()> {
    let frames = if plan.turns > 0 { COUNTED_FRAMES } else { 1 };
    for (key, cycle, at_most) in [("rays_walking", &figure.walk, 4.0), ("rays_standing", &figure.idle, 1.0)] {
        let cast = Cast { script: Script::Circles(cycle), ..Cast::walking(figure, mesh) };
        let mut crowd = cast.crowd(plan.characters.min(COUNTED_CHARACTERS))?;
        let sum: f64 = (0..frames).map(|_| crowd.play()).sum::<Result<_>>()?;
        crowd.check()?;
        results.limited(key, sum / f64::from(frames), at_most, "for each character and frame");
    }
    Ok(())
}

pub fn scaling(figure: &Figure, mesh: &MeshWorld, plan: Plan, results: &mut Results) -> Result<()> {
    let (cast, count) = (Cast::walking(figure, mesh), plan.characters);
    let [few, many] = race::run([&mut cast.crowd(count)?, &mut cast.crowd(10 * count)?], plan.turns.div_ceil(4))?;
    let meaning = format!("{many:.1} ns each among {} beside {few:.1} ns among {count}", 10 * count);
    results.remark("scaling", many / few, &meaning);
    Ok(())
}

pub fn whole_rig(figure: &Figure, mesh: &MeshWorld, plan: Plan, results: &mut Results) -> Result<()> {
    let plain = Cast { rig: &figure.whole_rig, ..Cast::walking(figure, mesh) };
    let busy = Cast { targets: &[GAZE, HAND], ..plain };
    let count = plan.characters;
    let mut feet = Cast::walking(figure, mesh).crowd(count)?;
    let [feet, plain, busy] =
        race::run([&mut feet, &mut plain.crowd(count)?, &mut busy.crowd(count)?], plan.turns.div_ceil(2))?;
    results.cost("only_feet", feet);
    results.cost("default_rig", plain);
    results.cost("gaze_and_hand", busy);
    Ok(())
}

/// The reach is made on the move, so that the last frame's answer is never this one's.
pub fn reach(figure: &Figure, mesh: &MeshWorld, plan: Plan, results: &mut Results) -> Result<()> {
    let (walking, count) = (Cast::walking(figure, mesh), plan.characters.div_ceil(10));
    let standing = Cast { script: Script::Circles(&figure.idle), ..walking };
    let reaching = |cast| Cast { targets: &[REACH], ..cast }.crowd(count);
    let mut awkward = Cast { targets: &[AWKWARD], ..standing }.crowd(count.div_ceil(4))?;
    let [feet, reach, still, awkward] = race::run(
        [&mut walking.crowd(count)?, &mut reaching(walking)?, &mut reaching(standing)?, &mut awkward],
        plan.turns,
    )?;
    results.limited("reach_over_feet", reach / feet, 10.0, &format!("{reach:.1} ns beside {feet:.1} ns"));
    results.cost("reach_standing", still);
    results.cost("reach_awkward", awkward);
    Ok(())
}

pub fn memory(figure: &Figure, results: &mut Results) {
    let mut kept = None;
    let heap = allocation_counter::measure(|| kept = Some(figure.whole_rig.new_state())).bytes_current;
    let (state, report) = (size_of::<State>() as i64 + heap, size_of::<Report>());
    let pose = figure.skeleton.joints().len() * size_of::<Transform>();
    let meaning = format!("a report has {report}, and the host's own pose {pose}");
    results.limited("state_bytes", state as f64, 6000.0, &meaning);
}
