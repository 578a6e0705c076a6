use surefoot::Vec3;
use surefoot_stage::mannequin::{self, DEFAULT_HEIGHT, RUN_SPEED, WALK_SPEED};
use surefoot_stage::player::{Controller, Input, Motor, Outing, Tour};
use surefoot_stage::quality::Quality;
use surefoot_stage::scenes;
use surefoot_stage::walk::{Mode, Setup};

use crate::character::{assert_sound, figures};
use crate::known_failures::assert_as_listed;

fn tour(controller: Controller, seed: u64, seconds: f64) -> Quality {
    let (model, mut tour) = (mannequin::model(DEFAULT_HEIGHT).unwrap(), Tour::new(seed));
    let fps = if controller == Controller::Ticking { 144.0 } else { 60.0 };
    let outing = Outing { controller, fps, seconds, ..Outing::default() };
    outing.play(&model, &Setup::default(), |time, motor| tour.input(time, motor)).unwrap().quality
}

#[test]
fn two_minutes_on_a_capsule_that_steps() {
    assert_as_listed("stepping tour", figures(&tour(Controller::Stepping, 1, 120.0), "seed 1"));
}

#[test]
fn two_minutes_on_a_capsule_that_floats() {
    assert_as_listed("floating tour", figures(&tour(Controller::Floating, 1, 120.0), "seed 1"));
}

#[test]
fn two_minutes_on_ramp_colliders() {
    assert_as_listed("ramped tour", figures(&tour(Controller::Ramped, 1, 120.0), "seed 1"));
}

#[test]
fn two_minutes_with_physics_at_64_hz_and_frames_at_144() {
    assert_as_listed("ticking tour", figures(&tour(Controller::Ticking, 1, 120.0), "seed 1"));
}

/// A player who never keeps a heading or a speed for long, among walls, kerbs and stairs.
fn badly_steered(seed: u64, mode: Mode) -> Quality {
    let (model, mut random) = (mannequin::model(DEFAULT_HEIGHT).unwrap(), fastrand::Rng::with_seed(seed));
    let (mut until, mut goal, mut speed) = (0.0, Vec3::ZERO, 0.0);
    let outing = Outing { mode, is_furnished: true, seconds: 30.0, ..Outing::default() };
    let player = |time, motor: &Motor| {
        if time >= until {
            until = time + 0.4 + 1.6 * random.f64();
            goal = Vec3::new(8.0 * random.f32() - 5.0, 0.0, 10.0 * random.f32() - 2.0);
            speed = [0.0, WALK_SPEED, WALK_SPEED, RUN_SPEED][random.usize(..4)];
        }
        let way = goal - motor.position;
        Input { heading: way.x.atan2(way.z), speed, ..Input::default() }
    };
    outing.play(&model, &Setup::default(), player).unwrap().quality
}

#[test]
fn a_player_who_steers_badly_among_walls() {
    let cases = [(1, Mode::Clip), (2, Mode::Clip), (3, Mode::Live)].map(|(seed, mode)| {
        let [off, mut on] = [Mode::NoIk, mode].map(|mode| badly_steered(seed, mode));
        assert!(
            on.sink <= off.sink && on.slide < off.slide,
            "{seed}: {off}
{on}"
        );
        // A capsule that meets a wall stops dead, and that jolts any legs.
        on.leg_jolt -= off.leg_jolt;
        figures(&on, &format!("seed {seed}"))
    });
    assert_as_listed("badly steered", cases.concat());
}

#[test]
fn toes_that_roll_over_the_edge_of_a_moving_platform_travel_with_what_is_under_them() {
    for (seed, seconds) in [(4, 22.0), (6, 28.0)] {
        let quality = tour(Controller::Stepping, seed, seconds);
        assert!(quality.slide < 0.02, "{seed}: {quality}");
    }
}

#[test]
fn a_platform_that_one_foot_has_met_carries_the_other_as_soon_as_it_slides_under_it() {
    assert_sound(&tour(Controller::Stepping, 23, 33.0), "standing at its edge");
}

#[test]
fn a_runner_who_lands_or_swerves_on_stairs_clears_them_before_they_are_all_traced() {
    for (seed, seconds) in [(6, 6.0), (4, 55.0)] {
        let quality = tour(Controller::Stepping, seed, seconds);
        assert!(quality.sink <= 0.02, "{seed}: {quality}");
    }
}

#[test]
fn a_shuffle_does_not_leap_after_a_stride_that_is_about_to_land() {
    let quality = tour(Controller::Floating, 8, 41.5);
    assert!(quality.leg_jolt <= 140.0, "{quality}");
}

#[test]
fn every_scene_is_better_with_ik() {
    let model = mannequin::model(DEFAULT_HEIGHT).unwrap();
    for scene in scenes::ALL {
        let [off, on] = [Mode::NoIk, Mode::Clip].map(|mode| scene.play(&model, mode).unwrap().quality);
        assert!(on.sink + on.slide < off.sink + off.slide && on.knee_flips == 0, "{}: {off}\n{on}", scene.name);
    }
}
