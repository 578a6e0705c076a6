//! Walks that C takes too, here straight through the runtime.

use surefoot::{
    Effector, EventKind, Frame, Goal, Hit, Pace, Part, Purpose, Quat, Ray, Report, Rig, Side, State, Transform, Vec3,
    Weight,
};
use surefoot_mannequin::WALK_SPEED;

use crate::Figure;

fn ground(z: f32) -> f32 {
    if z > 2.0 { 0.18 } else { 0.0 }
}

fn cast_ray(ray: &Ray) -> Option<Hit> {
    let drop = ray.origin.y - ground(ray.origin.z);
    (ray.purpose == Purpose::Foot && ray.direction.y < -0.99 && drop > 0.0 && drop <= ray.length)
        .then(|| Hit::new(drop, Vec3::Y))
}

/// Gives the checksum that `mannequin_draw` makes.
fn walk(figure: &Figure, rig: &Rig, state: &mut State, mut watch: impl FnMut(Report)) -> u32 {
    let (mut root, mut checksum) = (Transform::IDENTITY, 0_u32);
    let (mut time, mut pace) = (0.0, Pace::default());
    for _ in 0..180 {
        root.translation.z += pace.speed() * WALK_SPEED * figure.dt();
        root.translation.y = ground(root.translation.z);
        let (mut pose, shown) = (figure.skeleton.rest_pose(), figure.nearest_time(time));
        figure.walk.sample(shown, &mut pose);
        let report = rig.step(state, &mut pose, &Frame::new(root, figure.dt()).with_clip(0, shown), &cast_ray);
        pace = report.feet().pace();
        time += pace.rate() * figure.dt();
        watch(report);
        for byte in pose.iter().flat_map(crate::header::numbers).flat_map(f32::to_ne_bytes) {
            checksum = (checksum ^ u32::from(byte)).wrapping_mul(16_777_619);
        }
    }
    checksum
}

/// What `example/walk.c` must print.
pub fn example(figure: &Figure, rig: &Rig) -> String {
    let mut text = String::new();
    let checksum = walk(figure, rig, &mut rig.new_state(), |report| {
        for event in report.events() {
            if let EventKind::FootPlanted(leg) = event.kind {
                text += &format!("foot {leg} lands {:.2} m up\n", event.position.y.abs());
            }
        }
    });
    format!("{text}the clip's steps, checksum {checksum:08x}\n")
}

/// The checksum and the saved state after the same walk with every behaviour at work, as `tests/c/walking.c` has it.
pub fn busy(figure: &Figure, rig: &Rig) -> Vec<u8> {
    let mut state = rig.new_state();
    let grip = Goal::new(Vec3::new(0.25, 0.125, 0.25)).with_orientation(Quat::new(0.5, 0.5, 0.5, 0.5));
    state.set_target(Effector::Gaze, Vec3::new(3.0, 2.0, 6.0));
    state.set_target(Effector::Hand(Side::Left), grip.with_open_hand(true).relative_to(3));
    state.set_target(Effector::Reach(Part::RightHand), Goal::new(Vec3::new(-0.5, 1.0, 0.5)).relative_to(0));
    state.set_target(Effector::Chain(0), Goal::new(Vec3::new(0.0, 0.0, 9.0)).with_pole(Vec3::new(0.0, 9.0, 0.0)));
    state.set_weight(Weight::Gaze, 0.75);
    let checksum = walk(figure, rig, &mut state, drop);
    [&checksum.to_ne_bytes()[..], &rig.save_state(&state)].concat()
}
