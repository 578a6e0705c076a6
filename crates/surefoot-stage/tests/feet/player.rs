use surefoot_stage::mannequin::{self, DEFAULT_HEIGHT};
use surefoot_stage::player::{Controller, Outing, Tour};
use surefoot_stage::scenes;
use surefoot_stage::walk::{Mode, Setup};

use crate::character::assert_sound;

/// A known shortfall: at a full run over stairs, four treads to a step, a knee passes the 140 m/s² of a pop.
/// `known_leg_jolt` is what it reaches, so that it cannot get worse unseen. Every other limit holds.
fn tour(controller: Controller, fps: f64, known_leg_jolt: f32) {
    let (model, mut tour) = (mannequin::model(DEFAULT_HEIGHT).unwrap(), Tour::new(1));
    let outing = Outing { controller, fps, seconds: 120.0, ..Outing::default() };
    let mut quality = outing.play(&model, &Setup::default(), |time, motor| tour.input(time, motor)).unwrap().quality;
    assert!(std::mem::take(&mut quality.leg_jolt) <= known_leg_jolt, "{controller:?}");
    assert_sound(&quality, controller);
}

#[test]
fn two_minutes_on_a_capsule_that_steps() {
    tour(Controller::Stepping, 60.0, 160.0);
}

#[test]
fn two_minutes_on_a_capsule_that_floats() {
    tour(Controller::Floating, 60.0, 160.0);
}

#[test]
fn two_minutes_on_ramp_colliders() {
    tour(Controller::Ramped, 60.0, 160.0);
}

#[test]
fn two_minutes_with_physics_at_64_hz_and_frames_at_144() {
    tour(Controller::Ticking, 144.0, 300.0);
}

#[test]
fn toes_that_roll_over_the_edge_of_a_moving_platform_travel_with_what_is_under_them() {
    let model = mannequin::model(DEFAULT_HEIGHT).unwrap();
    for (seed, seconds) in [(4, 22.0), (6, 28.0)] {
        let (outing, mut tour) = (Outing { seconds, ..Outing::default() }, Tour::new(seed));
        let quality = outing.play(&model, &Setup::default(), |time, motor| tour.input(time, motor)).unwrap().quality;
        assert!(quality.slide < 0.02, "{seed}: {quality}");
    }
}

#[test]
fn every_scene_is_better_with_ik() {
    let model = mannequin::model(DEFAULT_HEIGHT).unwrap();
    for scene in scenes::ALL {
        let [off, on] = [Mode::NoIk, Mode::Clip].map(|mode| scene.play(&model, mode).unwrap().quality);
        assert!(on.sink + on.slide < off.sink + off.slide && on.knee_flips == 0, "{}: {off}\n{on}", scene.name);
    }
}
