use surefoot::{FeetSettings, Joint, Rig, Skeleton, Transform, Vec3};
use surefoot_stage::mannequin::{self, DEFAULT_HEIGHT};

use crate::character::*;

#[test]
fn legs_that_are_named_walk_as_those_that_are_found() {
    let legs = FeetSettings::default().with_leg(&["leftUpperLeg", "leftLowerLeg", "leftFoot"]).with_leg(&[
        "rightUpperLeg",
        "rightLowerLeg",
        "rightFoot",
    ]);
    let mut named = Character::of(mannequin::model(DEFAULT_HEIGHT).unwrap(), "walk", legs);
    let (mut found, world) = (Character::playing("walk"), world_of(stairs()));
    assert_eq!(named.velocity(), found.velocity());
    for frame in 0..180 {
        assert!(named.walk(DT, &world) == found.walk(DT, &world) && named.actor.pose == found.actor.pose, "{frame}");
    }
}

#[test]
fn a_leg_that_only_its_names_reveal_has_toes_too() {
    let offsets = [(0.95, 0.0), (-0.05, 0.0), (-0.42, 0.05), (-0.42, -0.05), (-0.05, 0.12), (0.0, 0.06)];
    let joints =
        ["body", "a", "b", "c", "d", "e"].into_iter().zip(offsets).enumerate().map(|(index, (name, (y, z)))| {
            Joint::new(name, index.checked_sub(1), Transform::from_translation(Vec3::new(0.0, y, z)))
        });
    let hopper = Skeleton::new(joints).unwrap();
    assert!(Rig::builder(&hopper).build().unwrap().require_legs().is_err());
    let rig = Rig::builder(&hopper).with_feet(FeetSettings::default().with_leg(&["a", "b", "c"])).build().unwrap();
    assert!(rig.to_json().contains(r#""toes": "d""#));
}
