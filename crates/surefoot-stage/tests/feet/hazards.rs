//! Levels and controllers that feet get wrong.

use surefoot::{FeetSettings, MeshWorld, Transform, Vec3, World};
use surefoot_stage::levels::{GOING, RISE, Terrain};
use surefoot_stage::mannequin::{self, DEFAULT_HEIGHT};
use surefoot_stage::quality::Quality;

use crate::character::*;
use crate::known_failures::assert_as_listed;

/// A walk at the pace of stairs, from a little before them.
fn stroll(character: &mut Character, frames: usize, carrier: &dyn World, world: &dyn World) -> Quality {
    let velocity = character.velocity() * 0.6;
    character.measure(frames, DT, world, |character| {
        character.travel(velocity, DT, carrier);
        character.step(DT, world);
    })
}

#[test]
fn root_that_is_corrected_takes_the_body_along() {
    let world = world_of(stairs());
    for (start, frames) in [(-9.0, 120), (4.2, 110)] {
        for correction in [Vec3::X * 0.1, Vec3::X * -0.7, Vec3::Z * 0.3, Vec3::Z * -0.3, Vec3::Z * 0.6] {
            let mut character = Character::playing("walk");
            character.root.translation = Vec3::new(0.0, if start > 0.0 { 6.0 * RISE } else { 0.0 }, start);
            stroll(&mut character, frames, &world, &world);
            let (mut undisturbed, velocity) = (character.clone(), character.velocity() * 0.6);
            character.root.translation.y += 0.3;
            character.travel(correction, 1.0, &world);
            let mut lowest = [f32::MAX; 2];
            let quality = character.measure(75, DT, &world, |character| {
                for (character, lowest) in [character, &mut undisturbed].into_iter().zip(&mut lowest) {
                    character.travel(velocity, DT, &world);
                    character.step(DT, &world);
                    *lowest = lowest.min(character.raised("hips"));
                }
            });
            assert!(
                lowest[0] > lowest[1] - 0.05 && quality.sink < 0.02,
                "{start} {correction:?}: {lowest:?} {quality}"
            );
        }
    }
}

#[test]
fn hips_ride_over_a_capsule_that_stalls_as_over_a_smooth_one() {
    let world = world_of(stairs());
    let climb = |stall: u32, tells_velocity: bool| {
        let (mut character, mut stalled, mut lowest) = (Character::playing("walk"), 0, f32::MAX);
        let quality = character.measure(330, DT, &world, |character| {
            let (velocity, before) = (character.velocity() * if stalled > 0 { 0.0 } else { 0.6 }, character.root);
            character.travel(velocity, DT, &world);
            stalled =
                if character.root.translation.y > before.translation.y + 0.1 { stall } else { stalled.max(1) - 1 };
            let frame = character.animate(DT);
            let frame = if tells_velocity { frame.with_velocity(velocity) } else { frame };
            character.actor.step(&character.rig, &frame, &world);
            lowest = lowest.min(character.raised("hips"));
        });
        assert_sound(&quality, (stall, tells_velocity));
        lowest
    };
    let smooth = climb(0, true);
    for tells_velocity in [true, false] {
        let stalling = climb(3, tells_velocity);
        assert!(stalling > smooth - 0.05, "{tells_velocity}: {stalling} {smooth}");
    }
}

/// The treads of `stairs`, 4 cm thick, with no risers and a gap of 3 cm between them.
fn open_stairs() -> MeshWorld {
    let mut world = world_of(Terrain::new().floor(60.0));
    let up = (0..6).map(|tread| (2.0 + tread as f32 * GOING, GOING, tread + 1));
    let down = (0..5).map(|tread| (5.0 + tread as f32 * GOING, GOING, 5 - tread));
    for (surface, (from, length, height)) in
        (1..).zip(up.chain(down).chain([(2.0 + 6.0 * GOING, 3.0 - 6.0 * GOING, 6)]))
    {
        let (points, triangles) = Terrain::new().block(-3.0..3.0, from..from + length - 0.03, 0.04).merged();
        let points: Vec<Vec3> = points.iter().map(|&point| point + Vec3::Y * (height as f32 * RISE - 0.04)).collect();
        world.add_mesh(surface, &points, &triangles).unwrap();
    }
    world
}

#[test]
fn open_risers_are_taken_as_closed_ones() {
    let (closed, open) = (world_of(stairs()), open_stairs());
    let cases = [0.0, 0.2, 0.4, 0.7].map(|phase| {
        let mut character = Character { time: phase, ..Character::playing("walk") };
        let velocity = character.velocity() * 0.6;
        // Against the closed stairs, a foot that fell between the treads has sunk.
        let quality = character.measure(600, DT, &closed, |character| {
            character.travel(velocity, DT, &closed);
            character.step(DT, &open);
        });
        figures(&quality, &format!("from {phase} s"))
    });
    assert_as_listed("open risers", cases.concat());
}

#[test]
fn feet_beside_a_flight_or_a_ramp_stay_on_the_roots_level() {
    let (flight, ramp) =
        (world_of(stairs()), world_of(Terrain::new().floor(30.0).ramp(-3.0..3.0, 2.0..8.0, [0.0, 2.0])));
    let mut cases = Vec::new();
    for (case, world, x, is_on_it) in
        [("by a flight", &flight, 3.2, false), ("by a ramp", &ramp, 3.2, false), ("on its brink", &ramp, 2.99, true)]
    {
        let (mut character, mut highest) = (Character::playing("walk"), 0.0_f32);
        character.root.translation.x = x;
        let quality = character.measure(330, DT, world, |character| {
            character.walk(DT, world);
            for foot in FEET {
                let slope = if is_on_it { ((character.at(foot).z - 2.0) / 3.0).max(0.0) } else { 0.0 };
                let off_level = character.raised(foot) + character.root.translation.y - slope;
                assert!(off_level > -0.08, "{case}: {foot} {off_level} at {}", character.time);
                highest = highest.max(off_level);
            }
        });
        assert_sound(&quality, case);
        cases.push((format!("{case}: raised"), highest, 0.12));
    }
    assert_as_listed("own level", cases);
}

#[test]
fn no_foot_enters_a_wall() {
    let world = world_of(Terrain::new().floor(30.0).wall(-20.0..20.0, 2.0..2.25, 2.5));
    for (clip, heading) in [("walk", 0.0), ("walk", 0.7), ("walk", 1.4), ("run", 0.0), ("run", -1.0)] {
        let mut character = Character::playing(clip);
        character.root.rotation = turned(heading);
        let quality = character.measure(300, DT, &world, |character| {
            character.root.translation += character.velocity() * DT;
            character.root.translation.z = character.root.translation.z.min(1.7);
            character.step(DT, &world);
        });
        assert!(quality.sink < 0.02 && quality.knee_flips == 0, "{clip} {heading}: {quality}");
    }
}

#[test]
fn a_correction_carries_no_foot_into_a_wall() {
    let world = world_of(Terrain::new().floor(30.0).wall(-20.0..20.0, 2.0..2.25, 2.5));
    for frames in (30..96).step_by(6) {
        let mut character = Character::playing("walk");
        character.root.translation.z = 1.4 - character.velocity().z * DT * frames as f32;
        (0..frames).for_each(|_| drop(character.walk(DT, &world)));
        character.root.translation.z = 1.8;
        let quality = character.measure(4, DT, &world, |character| drop(character.step(DT, &world)));
        assert!(quality.sink < 0.02, "after {frames} frames: {quality}");
    }
}

#[test]
fn short_legs_on_tall_stairs_sink_no_deeper_than_with_no_ik() {
    let world = world_of(stairs());
    let [off, on] = [false, true].map(|has_ik| {
        let mut character =
            Character::of(mannequin::model(0.4 * DEFAULT_HEIGHT).unwrap(), "walk", FeetSettings::default());
        character.root.translation.z = 1.0;
        character.measure(720, DT, &world, |character| {
            character.travel(character.velocity(), DT, &world);
            let frame = character.animate(DT);
            if has_ik {
                character.actor.step(&character.rig, &frame, &world);
            }
        })
    });
    assert!(on.sink <= off.sink && on.knee_flips == 0, "{off}\n{on}");
}

#[test]
fn seat_under_the_hips_and_the_root_is_no_ground() {
    let world = world_of(Terrain::new().floor(9.0).block(-0.3..0.3, -0.3..0.2, 0.42));
    let mut character = Character::playing("idle");
    for _ in 0..120 {
        let frame = character.animate(DT);
        let (model, pose) = (&character.model, &mut character.actor.pose);
        pose[model.find_joint("hips").unwrap()].translation.y -= 0.42;
        for (joint, angle) in [("UpperLeg", -1.5), ("LowerLeg", 1.5)] {
            for side in ["left", "right"] {
                let local: &mut Transform = &mut pose[model.find_joint(&format!("{side}{joint}")).unwrap()];
                local.rotation = surefoot::Quat::from_axis_angle(Vec3::X, angle);
            }
        }
        character.actor.step(&character.rig, &frame, &world);
        for joint in ["hips", "leftLowerLeg", "leftFoot", "rightFoot"] {
            assert!(character.at(joint).distance(character.animated(joint)) < 0.005, "{joint} at {}", character.time);
        }
    }
}
