//! Pins, limb controls, the pivot and the floor.

use surefoot::posing::{Handle, Limb, Pins, Poser};
use surefoot::{Part, Quat, Vec3};

use crate::cast::*;

#[test]
fn with_nothing_pinned_it_is_forward_kinematics() {
    for character in cast() {
        let mut poser = Poser::new(&character.puppet);
        let (before, offset) = (poser.joints().to_vec(), character.offset(0.3, 0.5, -0.2));
        let turn = Quat::from_axis_angle(Vec3::X, 0.7);
        poser.move_by(Part::Hips, offset).unwrap();
        poser.turn(Part::Hips, turn).unwrap();
        let hips = character.at(&before, Part::Hips);
        for part in [Part::Head, Part::LeftToes, Part::RightHand] {
            let expected =
                hips + wide(offset) + glam::DQuat::from_rotation_x(0.7) * (character.at(&before, part) - hips);
            assert!(
                character.at(poser.joints(), part).distance(expected) < 0.1 * character.millimetre,
                "{}",
                character.name
            );
        }
    }
}

#[test]
fn move_stops_at_the_limit_or_stretches_and_comes_back() {
    for character in cast() {
        let mut poser = character.standing();
        let (start, leg) = (poser.joints().to_vec(), character.puppet.leg_length());
        let miss = poser.move_by(Part::Hips, character.offset(0.0, 0.3, 0.0)).unwrap();
        assert!((miss.distance / leg - 0.2).abs() < 1e-4, "{}: {miss:?}", character.name);

        poser.set_stretchy(true);
        assert!(poser.move_by(Part::Hips, character.offset(0.0, 0.2, 0.0)).unwrap().distance < 1e-4 * leg);
        let mut loaded = Poser::new(&character.puppet);
        loaded.set_pose(&poser.pose());
        assert!((loaded.pose().get("LLy".parse().unwrap()) - 0.2).abs() < 1e-3);
        assert!(character.slip(&start, loaded.joints(), Part::LeftFoot)[0] < 0.1, "{}", character.name);

        poser.move_by(Part::Hips, character.offset(0.0, -0.3, 0.0)).unwrap();
        assert!(character.slip(&start, poser.joints(), Part::LeftLowerLeg)[0] < 0.5, "{}", character.name);
    }
}

#[test]
fn pinned_hand_stays_while_the_spine_and_pivot_turn() {
    for character in cast() {
        let mut poser = character.standing();
        poser.set_extension(Limb::LeftArm, 40.0).unwrap();
        poser.set_pins(Pins::FEET.with(Limb::LeftArm, true));
        let start = poser.joints().to_vec();
        for (handle, angles) in [(Part::Spine.into(), Vec3::X * 0.2), (Handle::Pivot, Vec3::Y * 0.2)] {
            assert!(poser.turn_by_angles(handle, angles).unwrap().angle < 1e-4, "{}", character.name);
        }
        assert!(
            poser.move_by(Part::Chest, character.offset(0.0, -0.05, 0.05)).unwrap().distance
                < 0.1 * character.millimetre as f32
        );
        for part in [Part::LeftHand, Part::LeftFoot, Part::RightFoot] {
            let [distance, angle] = character.slip(&start, poser.joints(), part);
            assert!(distance < 0.1 && angle < 0.01, "{}: {part:?} {distance} {angle}", character.name);
        }
    }
}

#[test]
fn limb_controls_give_back_any_rotations() {
    let mut rng = fastrand::Rng::with_seed(1);
    for character in cast() {
        for round in 0..200 {
            let (limb, mut poser) = (Limb::ALL[round % 4], Poser::new(&character.puppet));
            let [upper, lower, _] = LIMBS[limb as usize];
            poser.turn(upper, random_turn(&mut rng, 2.0)).unwrap();
            poser.turn(lower, random_turn(&mut rng, [0.0, 1e-4, 0.02, 2.8, 2.8][round % 5])).unwrap();
            let mut copy = Poser::new(&character.puppet);
            copy.set_limb(limb, &poser.limb(limb).unwrap()).unwrap();
            for part in [upper, lower] {
                assert!(character.slip(poser.joints(), copy.joints(), part)[1] < 0.005, "{} {round}", character.name);
            }
        }
    }
}

#[test]
fn swivel_points_knees_and_elbows_outward_and_leaves_the_ends() {
    for character in cast() {
        for (limb, [_, middle, end]) in Limb::ALL.into_iter().zip(LIMBS) {
            let mut poser = Poser::new(&character.puppet);
            assert!((poser.set_extension(limb, 50.0).unwrap() - 50.0).abs() < 0.01);
            let before = poser.joints().to_vec();
            poser.set_swivel(limb, 0.8).unwrap();
            let [old, new] =
                [&before[..], poser.joints()].map(|joints| character.in_legs(character.at(joints, middle)));
            assert!(
                new.x.abs() > old.x.abs() + 0.1 && old.z * if limb as usize >= 2 { -1.0 } else { 1.0 } > 0.1,
                "{} {limb:?}",
                character.name
            );
            assert!(character.slip(&before, poser.joints(), end)[0] < 0.1);
        }
    }
}

#[test]
fn lunge_moves_the_offset_and_advance_moves_the_pivot() {
    for character in cast() {
        let mut poser = Poser::new(&character.puppet);
        poser.move_by(Part::Hips, character.offset(0.0, 0.0, 0.25)).unwrap();
        let miss = poser.move_by(Handle::Pivot, character.offset(0.0, 0.1, 0.5)).unwrap();
        assert!((miss.distance / character.puppet.leg_length() - 0.1).abs() < 1e-4);
        for pose in [poser.pose(), character.puppet.capture(poser.joints())] {
            let flat: Vec<String> = pose
                .flat()
                .filter(|(_, value)| value.abs() > 1e-5)
                .map(|(key, value)| format!("{key} {value:.3}"))
                .collect();
            assert_eq!(flat, ["Oz 0.250", "Gz 0.500"], "{}", character.name);
        }
    }
}

#[test]
fn drop_puts_the_lowest_point_on_the_floor() {
    let (model, character) = (surefoot_stage::mannequin::model(1.75).unwrap(), mannequin(1.75));
    let (figure, mut rng) = (surefoot_stage::draw::Figure::new(&model), fastrand::Rng::with_seed(2));
    for _ in 0..20 {
        let mut poser = character.standing();
        poser.set_pins(Pins::NONE);
        poser.turn(Part::Hips, random_turn(&mut rng, 3.0)).unwrap();
        poser.drop_to_ground();
        let shapes = figure.shapes(&surefoot::Transform::IDENTITY, poser.joints());
        assert!(
            shapes.iter().flat_map(|shape| shape.points.iter()).map(|point| point.y).fold(f32::MAX, f32::min).abs()
                < 1e-5
        );
    }
}

#[test]
fn bad_edits_are_errors_that_change_nothing() {
    let mut poser = mannequin(1.75).standing();
    let before = poser.joints().to_vec();
    assert!(
        poser.move_by(Part::Hips, Vec3::X * f32::NAN).is_err() && poser.move_by(Part::Hips, Vec3::X * 1e30).is_err()
    );
    assert!(poser.turn_by_angles(Part::Head, Vec3::X * f32::INFINITY).is_err());
    assert!(poser.set_swivel(Limb::LeftArm, f32::NAN).is_err() && poser.set_joints(&[]).is_err());
    assert!(poser.move_by(Part::Jaw, Vec3::X).unwrap_err().to_string().contains("has no jaw"));
    assert!(poser.move_by(Part::LeftToes, Vec3::X).unwrap_err().to_string().contains("cannot be moved"));
    assert_eq!(poser.joints(), before);
}
