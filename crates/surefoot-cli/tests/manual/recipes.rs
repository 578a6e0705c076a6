//! The recipes for doors, pickups, weapons and hits, word for word.

use std::f32::consts::FRAC_PI_2;

use surefoot::{
    Effector, Frame, Goal, Grip, Impulse, Interaction, Part, Quat, Ray, Report, Rig, Side, State, Transform, Vec3,
    Weapon,
};
use surefoot_stage::mannequin::{self, DEFAULT_HEIGHT};

type Outcome = Result<(), Box<dyn std::error::Error>>;

const DT: f32 = 1.0 / 60.0;

fn standing() -> Result<(Rig, State, Vec<Transform>), Box<dyn std::error::Error>> {
    let model = mannequin::model(DEFAULT_HEIGHT)?;
    let (rig, mut pose) = (model.rig()?, model.pose().to_vec());
    model.clips()[model.find_clip("idle")?].sample(0.0, &mut pose);
    Ok((rig.clone(), rig.new_state(), pose))
}

fn step(rig: &Rig, state: &mut State, pose: &mut [Transform]) -> Report {
    rig.restore(state, pose);
    rig.step(state, pose, &Frame::new(Transform::IDENTITY, DT), &|ray: &Ray| ray.hit_plane(Vec3::ZERO, Vec3::Y))
}

#[test]
fn door() -> Outcome {
    let (rig, mut state, mut pose) = standing()?;
    let (mut door, mut angle, dt) = (Transform::from_translation(Vec3::new(-0.62, 0.0, 0.4)), 0.0, DT);

    let lever = Goal::palm_on(Vec3::new(0.62, 1.07, -0.1), Vec3::Y, Vec3::Z).with_grip(Grip::Bar(0.015));
    state.interact(Interaction::new(Side::Right, lever.transformed(&door)).with_time(0.8))?;

    for _ in 0..150 {
        if state.is_holding(Side::Right) {
            angle = (angle + dt).min(FRAC_PI_2);
            door.rotation = Quat::from_axis_angle(Vec3::Y, -angle);
        }
        state.move_object(Side::Right, lever.transformed(&door));
        if angle == FRAC_PI_2 {
            state.clear_target(Effector::Hand(Side::Right));
        }

        let reach = step(&rig, &mut state, &mut pose).reach(Effector::Hand(Side::Right));
        assert!(!state.is_holding(Side::Right) || reach.unwrap().distance < 0.005);
    }
    assert!(angle == FRAC_PI_2 && !state.is_interacting(Side::Right));
    Ok(())
}

#[test]
fn pickup() -> Outcome {
    let (rig, mut state, mut pose) = standing()?;
    let (mut ball, radius, facing, root) = (Vec3::new(0.2, 0.04, 0.4), 0.04, Vec3::Z, Transform::IDENTITY);

    let top = Goal::palm_on(ball + Vec3::Y * radius, Vec3::Y, facing).with_grip(Grip::Ball(radius));
    state.interact(Interaction::new(Side::Left, top).with_time(1.2).with_carry(true))?;

    for _ in 0..200 {
        step(&rig, &mut state, &mut pose);
        let before = ball;

        if let Some((hand, palm)) = rig.palm(Side::Left).filter(|_| state.is_holding(Side::Left)) {
            let palm = root * rig.skeleton().model_transform(&pose, hand) * palm;
            ball = palm.translation + palm.rotation * Vec3::Z * radius;
        }

        assert!(ball.distance(before) < 0.03 && ball.y > 0.035);
    }
    assert!(ball.y > 0.7);
    Ok(())
}

#[test]
fn rifle_recoil_hit_and_duck() -> Outcome {
    let (rig, mut state, mut pose) = standing()?;
    let [hand, chest, hips] = ["rightHand", "chest", "hips"].map(|name| rig.skeleton().find(name).unwrap());
    let muzzle = Transform::new(Vec3::new(-0.6, -0.03, 0.08), Quat::from_arc(Vec3::Z, -Vec3::X));
    let hold = Goal::palm_on(Vec3::new(-0.05, 0.12, 0.25), -Vec3::X, Vec3::Z);
    let foregrip = Goal::palm_on(Vec3::new(-0.22, -0.05, 0.0), -Vec3::Y, -Vec3::X);
    let (enemy, friend) = (Vec3::new(0.0, 3.0, 20.0), Vec3::new(8.0, 1.6, 10.0));

    state.set_weapon(Weapon::new(hand, muzzle));
    state.set_target(Effector::Hand(Side::Right), hold.relative_to(chest).with_grip(Grip::Bar(0.017)));
    state.set_target(Effector::Hand(Side::Left), foregrip.relative_to(hand).with_grip(Grip::Bar(0.017)));
    state.set_target(Effector::Aim, enemy);
    state.set_target(Effector::Gaze, friend);

    let report = step(&rig, &mut state, &mut pose);
    assert!(report.aim_error().unwrap() < 1e-3 && report.gaze_error().unwrap() < 1e-3);
    assert!(Side::BOTH.iter().all(|&side| report.reach(Effector::Hand(side)).unwrap().reached()));
    let mut play = |state: &mut State, frames: usize| {
        let off: Vec<f32> =
            (0..frames).map(|_| step(&rig, state, &mut pose).aim_error().unwrap().to_degrees()).collect();
        (
            off.iter().copied().fold(0.0, f32::max),
            off[frames - 1],
            rig.skeleton().model_transform(&pose, hips).translation.y,
        )
    };

    state.add_impulse(Impulse::recoil(10_f32.to_radians()).with_duration(0.3))?;

    let (kick, left, height) = play(&mut state, 18);
    assert!((9.0..11.0).contains(&kick) && left < 0.1);

    state.add_impulse(Impulse::new(Part::LeftUpperArm, Vec3::Z * -0.15))?;
    state.set_offset(Part::Hips, Vec3::Y * -0.3, Quat::IDENTITY)?;

    let (knock, left, ducked) = play(&mut state, 90);
    assert!(knock > 5.0 && left < 0.1 && (height - ducked - 0.3).abs() < 0.01);
    Ok(())
}
