use surefoot::{FeetMode, Member, Report, Vec3};

use crate::character::*;

/// More than fill any number of lanes, each doing something else.
fn crowd() -> Vec<Character> {
    let (first, mut random) = (Character::playing("walk"), fastrand::Rng::with_seed(4));
    let member = |index: usize| {
        let mut character = Character { clip: index % 3, time: random.f32(), is_told: index % 4 != 1, ..first.clone() };
        character.root.translation = Vec3::new(random.f32(), 0.0, 2.0 * random.f32());
        character.root.rotation = turned(0.4 * (random.f32() - 0.5));
        character.root.scale = Vec3::ONE * (0.8 + 0.4 * random.f32());
        character.actor.state.set_feet_mode(if index % 7 == 6 { FeetMode::Cheap } else { FeetMode::Planned });
        character
    };
    (0..37).map(member).collect()
}

#[test]
fn crowd_gives_the_same_bits_as_one_at_a_time_and_allocates_nothing() {
    let (mut alone, mut together, world) = (crowd(), crowd(), world_of(stairs()));
    let (rig, mut reports) = (alone[0].rig.clone(), vec![Report::default(); alone.len()]);
    for frame in 0..240 {
        let mut frames = Vec::new();
        for (index, (one, other)) in alone.iter_mut().zip(&mut together).enumerate() {
            one.travel(one.velocity(), DT, &world);
            other.root = one.root;
            other.animate(DT);
            let input = one.animate(DT).with_airborne((frame + index) % 100 > 90);
            frames.push(if (frame + index) % 61 == 0 { input.with_velocity(Vec3::X * f32::NAN) } else { input });
        }
        let allocations = allocation_counter::measure(|| {
            let members = together.iter_mut().zip(&frames).zip(&mut reports);
            let members = members.map(|((Character { actor, .. }, frame), report)| {
                Member::new(&mut actor.state, &mut actor.pose, frame.clone(), report)
            });
            rig.step_crowd(members, &world);
            for ((Character { actor, .. }, frame), report) in alone.iter_mut().zip(&frames).zip(&reports) {
                assert!(rig.step(&mut actor.state, &mut actor.pose, frame, &world) == *report);
            }
        });
        assert_eq!(allocations.count_total, 0);
        let bits = |character: &Character| -> Vec<u32> {
            let numbers = character
                .actor
                .pose
                .iter()
                .flat_map(|local| local.rotation.to_array().into_iter().chain(local.translation.to_array()));
            numbers.map(f32::to_bits).collect()
        };
        assert!(alone.iter().zip(&together).all(|(one, other)| bits(one) == bits(other)), "frame {frame}");
        // Peers on a network compare their saved states, whatever their processors.
        assert!(alone.iter().zip(&together).all(|(one, other)| one.actor.state == other.actor.state), "frame {frame}");
    }
}
