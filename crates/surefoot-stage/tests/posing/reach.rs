//! Full-body reach.

use surefoot::posing::{Limb, Pins};
use surefoot::{Part, Target, Transform, Vec3};

use crate::cast::*;

fn solved(character: &Character, start: &[Transform], targets: &[(Part, Target)], pins: Pins) -> Vec<Transform> {
    let mut joints = start.to_vec();
    character.puppet.reach().solve(&mut joints, targets, pins);
    joints
}

#[test]
fn near_target_moves_only_the_arm_and_no_weight_moves_nothing() {
    for character in cast() {
        let (start, target) = (character.standing().joints().to_vec(), Target::new(character.point(0.3, 1.4, 0.4)));
        let joints = solved(&character, &start, &[(Part::LeftHand, target)], Pins::FEET);
        assert!(character.at(&joints, Part::LeftHand).distance(wide(target.position())) < 0.1 * character.millimetre);
        assert_eq!(character.at(&joints, Part::Head), character.at(&start, Part::Head), "{}", character.name);
        assert_eq!(solved(&character, &start, &[(Part::LeftHand, target.with_weight(0.0))], Pins::FEET), start);

        let halfway = character.at(&start, Part::LeftHand).midpoint(wide(target.position()));
        let joints = solved(&character, &start, &[(Part::LeftHand, target.with_weight(0.5))], Pins::FEET);
        assert!(character.at(&joints, Part::LeftHand).distance(halfway) < 0.1 * character.millimetre);
    }
}

#[test]
fn several_targets_beyond_reach_are_met_at_once() {
    for character in cast() {
        let (start, at) = (character.standing().joints().to_vec(), |x, y, z| Target::new(character.point(x, y, z)));
        for (targets, pins) in [
            (vec![(Part::LeftHand, at(0.3, 1.1, 0.95)), (Part::RightHand, at(-0.2, 0.7, 0.7))], Pins::FEET),
            (vec![(Part::Head, at(0.2, 1.4, 0.35)), (Part::RightHand, at(-0.4, 1.0, 0.5))], Pins::FEET),
            (vec![(Part::RightFoot, at(-0.1, 0.7, 1.1))], Pins::NONE.with(Limb::LeftLeg, true)),
        ] {
            let report = character.puppet.reach().solve(&mut start.clone(), &targets, pins);
            assert!(report.misses().count() == targets.len() && report.reached(), "{}: {report:?}", character.name);
        }
    }
}

#[test]
fn any_target_leaves_pins_held_and_joints_within_their_limits() {
    let mut rng = fastrand::Rng::with_seed(1);
    for character in cast() {
        let mut poser = character.standing();
        poser.set_extension(Limb::LeftArm, 50.0).unwrap();
        let (skeleton, humanoid) = (character.puppet.skeleton(), character.puppet.humanoid());
        let limits = humanoid.limits(skeleton);
        for round in 0..200 {
            let wild = random_vector(&mut rng) * [1.0, 1.0, 2.0, 1e6][round % 4];
            let (part, pins) =
                ([Part::RightHand, Part::Head][round / 4 % 2], Pins::FEET.with(Limb::LeftArm, round % 3 == 0));
            let target = Target::new(character.point(wild.x, wild.y + 1.0, wild.z));
            let joints = solved(&character, poser.joints(), &[(part, target)], pins);
            for limb in pins.iter() {
                let [distance, angle] = character.slip(poser.joints(), &joints, limb.end());
                assert!(distance < 0.1 && angle < 0.01, "{} {round}: {limb:?} {distance} {angle}", character.name);
            }
            // Where a pin and a limit of its own limb disagree, the pin wins.
            for (part, joint) in
                humanoid.parts().filter(|&(part, _)| !Limb::of(part).is_some_and(|limb| pins.contains(limb)))
            {
                if let Some((_, limit)) =
                    limits.iter().find(|limit| limit.0 == joint).filter(|_| part <= Part::RightHand)
                {
                    let excess = limit
                        .clamp(skeleton.joints()[joint].rest.rotation, joints[joint].rotation)
                        .angle_to(joints[joint].rotation);
                    assert!(excess < 0.06, "{} {round}: {part:?} is {excess} past its limit", character.name);
                }
            }
        }
    }
}

#[test]
fn body_follows_a_moving_target_without_a_pop() {
    let character = mannequin(1.75);
    let start = character.standing().joints().to_vec();
    let paths = [
        ([-0.2, 1.2, 0.3], [-0.2, 0.0, 0.45]),
        ([-0.2, 1.2, 0.3], [-0.2, 1.2, 2.0]),
        ([-1.1, 1.0, 0.2], [0.7, 0.8, 0.7]),
        ([-0.3, 1.5, 0.3], [-0.3, 2.4, 0.3]),
    ];
    for (from, to) in paths.map(|(from, to)| (Vec3::from(from), Vec3::from(to))) {
        let places = |step: u16| {
            let target = Target::new(from.lerp(to, f32::from(step) / 600.0));
            let joints = solved(&character, &start, &[(Part::RightHand, target)], Pins::FEET);
            [Part::Hips, Part::Head, Part::RightLowerArm, Part::LeftLowerLeg, Part::LeftHand]
                .map(|part| character.at(&joints, part))
        };
        let frames: Vec<_> = (0..=600).map(places).collect();
        let jumps = frames.windows(2).flat_map(|pair| (0..5).map(|part| pair[0][part].distance(pair[1][part])));
        let widest = jumps.fold(0.0, f64::max);
        assert!(widest < 0.03, "{from:?} to {to:?}: {widest}");
    }
}

#[test]
fn bad_input_leaves_the_pose_alone() {
    let character = mannequin(1.75);
    let (start, reach) = (character.standing().joints().to_vec(), character.puppet.reach());
    let (mut joints, far) = (start.clone(), [(Part::LeftHand, Target::new(Vec3::ONE * 2.0))]);
    assert!(reach.solve(&mut joints, &[(Part::LeftHand, Target::new(Vec3::X * f32::NAN))], Pins::FEET).is_bad_input());
    assert!(reach.solve(&mut joints[..3], &far, Pins::FEET).is_bad_input());
    assert_eq!(joints, start);
    for scale in [0.0, 1e30] {
        joints.clone_from(&start);
        joints[0].scale = Vec3::ONE * scale;
        assert!(!reach.solve(&mut joints, &far, Pins::FEET).reached() && joints.iter().all(Transform::is_finite));
    }
}
