//! What has no peer: rays, growth, the whole rig and memory.

use anyhow::Result;
use surefoot::{Effector, MeshWorld, Part, Report, Side, State, Transform, Vec3};

use crate::crowd::Cast;
use crate::figure::Figure;
use crate::race::{self, Contender, Plan};
use crate::results::Results;

/// Six seconds, which is the whole of the idle.
const COUNTED_FRAMES: u32 = 360;
/// A mean of rays needs no more characters than this.
const COUNTED_CHARACTERS: usize = 200;

// In model space.
const GAZE: (Effector, Vec3) = (Effector::Gaze, Vec3::new(1.5, 1.8, 3.0));
const HAND: (Effector, Vec3) = (Effector::Hand(Side::Right), Vec3::new(-0.2, 1.2, 0.3));
/// Too far and too low for the arm alone.
const REACH: (Effector, Vec3) = (Effector::Reach(Part::RightHand), Vec3::new(-0.3, 0.6, 0.6));

pub fn rays(figure: &Figure, mesh: &MeshWorld, plan: Plan, results: &mut Results) -> Result<()> {
    let frames = if plan.turns > 0 { COUNTED_FRAMES } else { 1 };
    for (key, cycle, at_most) in [("rays_walking", &figure.walk, 6.0), ("rays_standing", &figure.idle, 2.0)] {
        let mut crowd = Cast { cycle, ..Cast::walking(figure, mesh) }.crowd(plan.characters.min(COUNTED_CHARACTERS))?;
        let sum: f64 = (0..frames).map(|_| crowd.play()).sum::<Result<_>>()?;
        crowd.check()?;
        results.limited(key, sum / f64::from(frames), at_most, "for each character and frame");
    }
    Ok(())
}

pub fn scaling(figure: &Figure, mesh: &MeshWorld, plan: Plan, results: &mut Results) -> Result<()> {
    let (cast, count) = (Cast::walking(figure, mesh), plan.characters);
    let [few, many] = race::run([&mut cast.crowd(count)?, &mut cast.crowd(10 * count)?], plan.turns.div_ceil(4))?;
    let meaning = format!("{many:7.1} ns each among {} beside {few:.1} ns among {count}", 10 * count);
    results.limited("scaling", many / few, 1.5, &meaning);
    Ok(())
}

pub fn whole_rig(figure: &Figure, mesh: &MeshWorld, plan: Plan, results: &mut Results) -> Result<()> {
    let plain = Cast { rig: &figure.whole_rig, ..Cast::walking(figure, mesh) };
    let busy = Cast { targets: &[GAZE, HAND], ..plain };
    let count = plan.characters;
    let [plain, busy] = race::run([&mut plain.crowd(count)?, &mut busy.crowd(count)?], plan.turns.div_ceil(2))?;
    results.cost("default_rig_ns", plain);
    results.cost("whole_rig_ns", busy);

    let standing = Cast { cycle: &figure.idle, ..Cast::walking(figure, mesh) };
    let (reaching, count) = (Cast { targets: &[REACH], ..standing }, count.div_ceil(40));
    let [standing, reaching] = race::run([&mut standing.crowd(count)?, &mut reaching.crowd(count)?], plan.turns)?;
    results.cost("reach_ns", reaching - standing);
    Ok(())
}

pub fn memory(figure: &Figure, results: &mut Results) {
    let mut kept = None;
    let heap = allocation_counter::measure(|| kept = Some(figure.whole_rig.new_state())).bytes_current;
    let (state, report) = (size_of::<State>() as i64 + heap, size_of::<Report>());
    let pose = figure.skeleton.joints().len() * size_of::<Transform>();
    let text = format!("{state:8} bytes; a report has {report}, and the host's own pose {pose}");
    results.add("state_bytes", state as f64, &text);
}
