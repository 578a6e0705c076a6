//! Poses, moves and hand shapes of version 1.

use surefoot::posing::{FlatKey, HandShapes, Limb, Move, Pose};
use surefoot::{Part, Quat, Side, Vec3};

use crate::{fixture, parse};

fn shapes() -> HandShapes {
    let mut shapes = HandShapes::new();
    shapes.add_json(fixture("full.hand-shapes.json")).unwrap();
    shapes
}

fn pose(name: &str) -> Pose {
    Pose::from_json(fixture(name), &shapes()).unwrap()
}

fn number(pose: &Pose, key: &str) -> f32 {
    pose.get(key.parse().unwrap())
}

fn assert_has_angles(pose: &Pose, parts: &serde_json::Value) {
    for (name, angles) in parts.as_object().unwrap() {
        let angles: Vec3 = serde_json::from_value(angles.clone()).unwrap();
        assert_eq!(pose.angles(Part::from_name(name).unwrap()), angles, "{name}");
    }
}

/// What the pose and the move's first key have in common.
fn assert_is_placed(pose: &Pose) {
    assert_eq!(pose.offset(), Vec3::new(0.01, -0.12, 0.03));
    assert_eq!(["Gx", "Gz", "Gy"].map(|key| number(pose, key)), [0.2, 0.4, 0.6]);
    assert_eq!(["LLy", "RLy", "LAy", "RAy"].map(|key| number(pose, key)), [0.01, 0.02, 0.03, 0.04]);
    assert_eq!(Side::BOTH.map(|side| pose.hand(side).unwrap().name()), ["fist", "claw"]);
}

#[test]
fn a_pose_loads_whole() {
    let pose = pose("full.pose.json");
    assert_has_angles(&pose, &parse(&fixture("full.pose.json"))["parts"]);
    assert_is_placed(&pose);
    assert!(pose.pins().iter().eq(Limb::ALL));
}

#[test]
fn every_flat_key_keeps_its_meaning() {
    let (flat, full) = (pose("flat.pose.json"), pose("full.pose.json"));
    assert!(flat.flat().eq(full.flat()));
    assert_eq!(flat.flat().count(), FlatKey::all().count());
}

#[test]
fn hand_shapes_load_whole_beside_the_built_in_ones() {
    let (shapes, file) = (shapes(), parse(&fixture("full.hand-shapes.json")));
    for (name, side) in [("claw", Side::Left), ("hook", Side::Right)] {
        assert_has_angles(&Pose::new().with_hand(side, shapes.find(name).unwrap()), &file["shapes"][name]);
    }
    for name in ["fist", "spread", "point1", "point2", "point3", "victory", "chop", "rest", "relaxed", "vulcan"] {
        assert_eq!(shapes.find(name).unwrap().name(), name);
    }
}

#[test]
fn a_move_loads_whole() {
    let text = fixture("full.move.json");
    let (motion, file) = (Move::from_json(&text, &shapes()).unwrap(), parse(&text));
    assert_eq!((motion.name(), motion.keys().len()), ("jab", 19));
    for (index, key) in motion.keys().iter().enumerate() {
        assert_eq!((key.time, key.drops), (index as f32 / 4.0, index == 0));
        assert_eq!(key.easing.name(), file["keys"][index]["easing"]);
        assert_eq!(number(&key.pose, "Hx"), if index == 0 { 0.1 } else { index as f32 / 100.0 });
    }
    assert_is_placed(&motion.keys()[0].pose);
    assert!(motion.keys()[0].pose.pins().iter().eq([Limb::LeftLeg]));

    let [hit, guard] = motion.boxes() else { panic!("{:?}", motion.boxes()) };
    assert_eq!((hit.name.as_str(), hit.part, hit.active), ("hit", Part::RightHand, [0.25, 0.5]));
    let shape = hit.shape.unwrap();
    assert_eq!((shape.center, shape.half_size), (Vec3::new(0.01, 0.02, 0.03), Vec3::new(0.1, 0.2, 0.3)));
    assert!(shape.rotation.angle_to(Quat::from_axis_angle(Vec3::Y, 0.5)) < 1e-5);
    assert_eq!((guard.name.as_str(), guard.part, guard.shape), ("guard", Part::LeftLowerArm, None));
}
