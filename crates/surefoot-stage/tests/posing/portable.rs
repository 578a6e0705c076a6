//! Poses, clips and boxes on other characters.

use surefoot::posing::{FlatKey, HandShapes, Limb, Pose, Poser, Puppet};
use surefoot::{Part, Side, Vec3};

use crate::cast::*;

#[test]
fn neutral_is_upright_with_arms_down_and_palms_in() {
    for character in cast() {
        let poser = Poser::new(&character.puppet);
        let at = |part| character.in_legs(character.at(poser.joints(), part));
        for [root, _, tip] in LIMBS {
            assert!((at(tip) - at(root)).normalize().y < -0.9999, "{}", character.name);
        }
        let across = (at(Part::LeftIndexProximal) - at(Part::LeftLittleProximal)).normalize();
        assert!(across.z > 0.99 && at(Part::LeftFoot).x > 0.0, "{}", character.name);
        assert!(character.puppet.clearance(poser.joints()).abs() < character.millimetre as f32);
        assert!(poser.pose().flat().all(|(_, value)| value.abs() < 1e-5), "{}", character.name);
    }
}

#[test]
fn flat_keys_are_distinct_and_negative_hx_raises_the_chin() {
    assert!(FlatKey::all().all(|key| key.to_string().parse() == Ok(key)));
    let pose: Pose = [("Hx".parse().unwrap(), -0.3)].into_iter().collect();
    for character in cast() {
        let mut poser = Poser::new(&character.puppet);
        poser.set_pose(&pose);
        let gaze = poser.locate(Part::Head).unwrap().rotation * character.offset(0.0, 0.0, 1.0);
        assert!((character.in_legs(wide(gaze)).y - 0.3_f64.sin()).abs() < 1e-4, "{}", character.name);
    }
    let present = Pose::new().with_angles(Part::Neck, Vec3::Y);
    let filled: Vec<String> = pose.flat_from(&present).map(|(key, value)| format!("{key} {value}")).collect();
    assert_eq!(filled, ["Ny 0", "Hx -0.3"]);
}

#[test]
fn mirrored_pose_is_the_mirror_image() {
    let (character, shapes) = (mannequin(1.75), HandShapes::new());
    let mut poser = character.standing();
    poser.turn_by_angles(surefoot::posing::Handle::Pivot, Vec3::Y * 0.3).unwrap();
    poser.move_by(Part::LeftHand, Vec3::new(0.2, 0.4, 0.3)).unwrap();
    poser.set_hand(Side::Left, shapes.find("victory").unwrap());
    let before = poser.joints().to_vec();
    poser.mirror();
    for (ours, theirs) in [(Part::LeftThumbDistal, Part::RightThumbDistal), (Part::RightLowerLeg, Part::LeftLowerLeg)] {
        let image = character.at(&before, ours) * glam::DVec3::new(-1.0, 1.0, 1.0);
        assert!(character.at(poser.joints(), theirs).distance(image) < 1e-5);
    }
    assert_eq!(poser.pose().hand(Side::Right).unwrap().name(), "victory");
}

#[test]
fn pose_keeps_its_feet_on_the_ground_a_head_taller_or_shorter() {
    let mut poser = mannequin(1.75).standing();
    poser.move_by(Part::LeftFoot, Vec3::new(0.1, 0.0, 0.25)).unwrap();
    poser.move_by(Part::Hips, Vec3::new(0.05, -0.2, 0.1)).unwrap();
    for character in [1.52, 1.98].map(mannequin) {
        let mut other = Poser::new(&character.puppet);
        other.set_pose(&poser.pose());
        for foot in [Part::LeftFoot, Part::RightFoot] {
            let corners = character.puppet.part_box(other.joints(), foot).unwrap().corners();
            assert!(corners.iter().map(|corner| corner.y).fold(f32::MAX, f32::min).abs() < 1e-4);
        }
    }
}

#[test]
fn clip_is_retargeted_between_rest_poses_sizes_and_axes() {
    let (model, source) = (surefoot_stage::mannequin::model(1.2).unwrap(), mannequin(1.2));
    for character in &cast()[..4] {
        for clip in model.clips() {
            let moved = character.puppet.retarget(&source.puppet, clip).unwrap();
            assert_eq!((moved.name(), moved.duration()), (clip.name(), clip.duration()));
            let [mut theirs, mut ours] = [&source, character].map(|it| it.puppet.skeleton().rest_pose());
            for &time in moved.tracks()[0].times.iter().step_by(5) {
                clip.sample(time, &mut theirs);
                moved.sample(time, &mut ours);
                for part in [Part::Hips, Part::Head, Part::LeftToes, Part::RightLowerArm, Part::LeftIndexDistal] {
                    let apart =
                        source.in_legs(source.at(&theirs, part)).distance(character.in_legs(character.at(&ours, part)));
                    assert!(apart < 0.01, "{} {} {part:?} {apart}", character.name, clip.name());
                }
            }
        }
    }
}

#[test]
fn boxes_hold_the_posed_mesh_and_meet_where_parts_do() {
    let (model, character) = (surefoot_stage::mannequin::model(1.9).unwrap(), mannequin(1.9));
    let mut poser = character.standing();
    let hand_hits_head = |poser: &Poser| {
        let [hand, head] =
            [Part::RightHand, Part::Head].map(|part| poser.puppet().part_box(poser.joints(), part).unwrap());
        hand.overlaps(&head)
    };
    assert!(!hand_hits_head(&poser));
    let [hand, head] = [Part::RightHand, Part::Head].map(|part| poser.locate(part).unwrap().translation);
    poser.move_by(Part::RightHand, head + Vec3::Z * 0.1 - hand).unwrap();
    poser.set_hand(Side::Left, HandShapes::new().find("fist").unwrap());
    assert!(hand_hits_head(&poser));

    let mut boxes: Vec<_> = character.puppet.hurt_boxes(poser.joints()).map(|(_, shape)| shape).collect();
    let volume: f32 = boxes.iter().map(|shape| 8.0 * shape.half_size.to_array().iter().product::<f32>()).sum();
    assert!((0.04..0.2).contains(&volume), "{volume}");
    boxes.iter_mut().for_each(|shape| shape.half_size += Vec3::ONE * 1e-4);
    let shapes = surefoot_stage::draw::Figure::new(&model).shapes(&surefoot::Transform::IDENTITY, poser.joints());
    assert!(
        shapes
            .iter()
            .flat_map(|shape| shape.points.iter())
            .all(|point| boxes.iter().any(|shape| shape.contains(point.to_array().into())))
    );
}

#[test]
fn skeleton_with_no_mesh_or_arms_is_posed_and_one_with_no_legs_is_refused() {
    let whole = mannequin(1.75).puppet;
    let legs = surefoot::Humanoid::from_parts(whole.humanoid().parts().filter(|(part, _)| *part < Part::LeftShoulder));
    let mut poser = Poser::new(&Puppet::new(whole.skeleton(), &legs, &[]).unwrap());
    poser.move_by(Part::Hips, Vec3::Y).unwrap();
    assert!((poser.drop_to_ground() - 1.0).abs() < 1e-3 && poser.limb(Limb::LeftArm).is_none());
    let error = Puppet::new(whole.skeleton(), &legs.with_part(Part::LeftLowerLeg, None), &[]).unwrap_err();
    assert!(error.to_string().contains("no leftLowerLeg"));
}
