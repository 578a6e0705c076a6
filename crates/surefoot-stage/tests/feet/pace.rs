//! The advice on pace.

use surefoot::{Pace, Ray, Vec3, World};
use surefoot_stage::levels::RISE;

use crate::character::*;

/// Walks as a game that takes the advice does. Returns each frame's advice, and the heights of the landings.
fn advised(character: &mut Character, world: &dyn World, until_z: f32) -> (Vec<Pace>, Vec<f32>) {
    let (mut advice, mut landings, mut was_planted) = (vec![Pace::default()], Vec::new(), [true; 2]);
    while character.root.translation.z < until_z {
        let pace = advice[advice.len() - 1];
        character.travel(character.velocity() * pace.speed(), DT, world);
        character.time += (pace.rate() - 1.0) * DT;
        let feet = *character.step(DT, world).feet();
        for (leg, was_planted) in was_planted.iter_mut().enumerate() {
            if !std::mem::replace(was_planted, feet.is_planted(leg)) && feet.is_planted(leg) {
                landings.push(character.root.translation.y + character.raised(FEET[leg]));
            }
        }
        advice.push(feet.pace());
    }
    (advice, landings)
}

#[test]
fn it_is_exactly_one_on_the_level() {
    for clip in ["walk", "run"] {
        let (advice, _) = advised(&mut Character::playing(clip), &level_at(0.0), 12.0);
        assert!(advice.iter().all(|&pace| pace == Pace::default()), "{clip}");
    }
}

#[test]
fn it_brings_a_walk_to_one_tread_a_step_smoothly_and_ends_with_the_stairs() {
    let (advice, landings) = advised(&mut Character::playing("walk"), &world_of(stairs()), 10.0);
    let climbed = landings.windows(2).map(|pair| ((pair[1] - pair[0]) / RISE).round().abs());
    assert_eq!(climbed.fold(0.0, f32::max), 1.0, "{landings:?}");
    let change = |pair: &[Pace]| (pair[1].speed() - pair[0].speed()).abs().max((pair[1].rate() - pair[0].rate()).abs());
    assert!(advice.windows(2).all(|pair| change(pair) < 0.16));
    assert_eq!(advice.last(), Some(&Pace::default()));
}

#[test]
fn it_shortens_a_step_on_a_steep_slope_only() {
    for (angle, is_slowed) in [(0.1_f32, false), (0.6, true)] {
        let slope = |ray: &Ray| ray.hit_plane(Vec3::ZERO, Vec3::new(0.0, angle.cos(), -angle.sin()));
        let (advice, _) = advised(&mut Character::playing("walk"), &slope, 4.0);
        assert_eq!(advice[advice.len() - 1].speed() < 0.9, is_slowed, "{angle}");
    }
}
