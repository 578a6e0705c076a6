use surefoot_stage::mannequin::{self, DEFAULT_HEIGHT};
use surefoot_stage::player::{Controller, Outing, Tour};
use surefoot_stage::quality::Quality;
use surefoot_stage::scenes;
use surefoot_stage::walk::{Mode, Setup};

use crate::character::assert_sound;
use crate::known_failures::assert_as_listed;

fn tour(controller: Controller, seed: u64, seconds: f64) -> Quality {
    let (model, mut tour) = (mannequin::model(DEFAULT_HEIGHT).unwrap(), Tour::new(seed));
    let fps = if controller == Controller::Ticking { 144.0 } else { 60.0 };
    let outing = Outing { controller, fps, seconds, ..Outing::default() };
    outing.play(&model, &Setup::default(), |time, motor| tour.input(time, motor)).unwrap().quality
}

#[test]
fn two_minutes_on_a_capsule_that_steps() {
    assert_sound(&tour(Controller::Stepping, 1, 120.0), "stepping");
}

#[test]
fn two_minutes_on_a_capsule_that_floats() {
    assert_sound(&tour(Controller::Floating, 1, 120.0), "floating");
}

#[test]
fn two_minutes_on_ramp_colliders() {
    assert_sound(&tour(Controller::Ramped, 1, 120.0), "ramped");
}

/// Each figure of a tour, with the limit that `assert_sound` gives it.
fn figures(controller: Controller, seed: u64) -> [(String, f32, f32); 5] {
    let quality = tour(controller, seed, 120.0);
    assert!(quality.stances > 0, "{seed}: {quality}");
    let figures = [
        ("sink", quality.sink, 0.02),
        ("slide", quality.slide, 0.03),
        ("knee flips", quality.knee_flips as f32, 0.0),
        ("hips jolt", quality.hips_jolt, 24.0),
        ("leg jolt", quality.leg_jolt, 140.0),
    ];
    figures.map(|(name, figure, limit)| (format!("seed {seed}: {name}"), figure, limit))
}

#[test]
fn two_minutes_with_physics_at_64_hz_and_frames_at_144() {
    assert_as_listed("ticking tour", figures(Controller::Ticking, 1));
}

/// It prints the figures in the manual. Tune on other seeds.
#[test]
#[ignore = "it takes minutes"]
fn no_knee_flips_in_many_tours() {
    for seed in 49..=96 {
        let quality = tour(Controller::Stepping, seed, 120.0);
        println!("seed {seed}\n{quality}");
        assert_eq!(quality.knee_flips, 0, "{seed}");
    }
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
