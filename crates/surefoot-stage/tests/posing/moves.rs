//! Tweens and moves.

use surefoot::posing::{Easing, Handle, Limb, Move, MoveBox, MoveKey, Pins, Pose, Poser};
use surefoot::{Part, Vec3};

use crate::cast::*;

#[test]
fn foot_pinned_in_both_poses_holds_where_a_plain_blend_sinks() {
    let character = mannequin(1.75);
    let (mut poser, from) = (character.standing(), character.standing().pose());
    poser.move_by(Part::Hips, Vec3::new(0.1, -0.45, -0.1)).unwrap();
    let mut joints = poser.joints().to_vec();
    character.puppet.apply(&from.blend(&poser.pose(), 0.5), &mut joints);
    assert!(character.slip(poser.joints(), &joints, Part::LeftFoot)[0] > 5.0);
    character.puppet.tween(&from, &poser.pose(), 0.5, &mut joints);
    assert!(character.slip(poser.joints(), &joints, Part::LeftFoot)[0] < 0.1);
}

#[test]
fn move_from_another_character_lets_go_of_a_pin_without_a_jump() {
    let mut poser = mannequin(1.75).standing();
    let mut keys = vec![MoveKey::new(0.0, poser.pose())];
    poser.move_by(Part::LeftFoot, Vec3::Z * 0.1).unwrap();
    keys.push(MoveKey::new(1.0, poser.pose()));
    keys.push(MoveKey::new(2.0, Pose::new()));
    let motion = Move::new("", keys, Vec::new()).unwrap();
    for character in cast() {
        let fitted = character.puppet.fit(&motion);
        let [before, after] = [0.9999, 1.0001].map(|time| {
            let mut joints = character.puppet.skeleton().rest_pose();
            fitted.sample(time, &mut joints);
            joints
        });
        assert!(character.slip(&before, &after, Part::LeftFoot)[0] < 0.5, "{}", character.name);
        let (_, limb, strain) = fitted.held_pins().next().unwrap();
        assert!(limb == Limb::LeftLeg && (f64::from(strain) / character.millimetre - 100.0).abs() < 1.0);
    }
}

#[test]
fn advance_is_baked_as_root_motion_and_a_step_is_a_jump() {
    let character = mannequin(1.75);
    let mut poser = Poser::new(&character.puppet);
    poser.move_by(Handle::Pivot, Vec3::Z * 0.8).unwrap();
    let keys = vec![
        MoveKey::new(0.5, poser.pose()),
        MoveKey::new(0.0, Pose::new()),
        MoveKey::new(1.0, Pose::new()).with_easing(Easing::Step),
    ];
    let clip = character.puppet.fit(&Move::new("advance", keys, Vec::new()).unwrap()).bake(30.0).unwrap();
    let mut joints = character.puppet.skeleton().rest_pose();
    for (time, travel) in [(0.25, 0.4), (0.5, 0.8), (0.995, 0.8), (1.0, 0.0)] {
        clip.sample(time, &mut joints);
        assert!((joints[0].translation.z - travel).abs() < 1e-4 && joints[1].translation.z.abs() < 1e-4, "{time}");
    }
}

#[test]
fn box_is_active_only_at_its_times_and_mirrors_with_its_move() {
    let character = mannequin(1.75);
    let keys = vec![MoveKey::new(0.0, Pose::new().with_pins(Pins::FEET))];
    let motion = Move::new("", keys, vec![MoveBox::new("hit", Part::LeftHand, 0.1, 0.2)]).unwrap();
    let (fitted, poser) = (character.puppet.fit(&motion.mirrored()), Poser::new(&character.puppet));
    let active = |time| fitted.active_boxes(time, poser.joints()).collect::<Vec<_>>();
    assert!(active(0.05).is_empty() && active(0.25).is_empty());
    assert_eq!(active(0.15), [("hit", character.puppet.part_box(poser.joints(), Part::RightHand).unwrap())]);
}

#[test]
fn bad_times_are_named() {
    let error = |times: &[f32]| {
        Move::new("", times.iter().map(|&time| MoveKey::new(time, Pose::new())).collect(), Vec::new())
            .unwrap_err()
            .to_string()
    };
    assert!(error(&[]).contains("at least one") && error(&[0.5, 0.5]).contains("both at 0.5"));
    assert!(error(&[-1.0]).contains("-1") && error(&[f32::NAN]).contains("NaN"));
}
