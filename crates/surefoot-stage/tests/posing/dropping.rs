//! Dropping a body to the floor.

use surefoot::posing::{Poser, Puppet};
use surefoot::{Joint, Part, Skeleton, SkinPoint, Transform, Vec3};
use surefoot_stage::mannequin;

/// How far the mannequin falls from 0.3 up, with a joint `extra` under `parent`, and one more point.
fn fall(parent: Option<Part>, point: impl Fn(usize, usize) -> SkinPoint) -> f32 {
    let model = mannequin::model(1.8).unwrap();
    let (humanoid, joints) = (model.humanoid().unwrap(), model.skeleton().joints());
    let extra = Joint::new("extra", parent.and_then(|part| humanoid.joint(part)), Transform::IDENTITY);
    let skeleton = Skeleton::new(joints.iter().cloned().chain([extra])).unwrap();
    let skin = [model.skin_points(), vec![point(joints.len(), humanoid.joint(Part::LeftFoot).unwrap())]].concat();
    let mut poser = Poser::new(&Puppet::new(&skeleton, &humanoid, &skin).unwrap());
    poser.drop_to_ground();
    poser.move_by(Part::Hips, Vec3::Y * 0.3).unwrap();
    let fall = poser.drop_to_ground();
    let ankle = poser.locate(Part::LeftFoot).unwrap().translation.y;
    let at_rest = skeleton.model_transform(&[], humanoid.joint(Part::LeftFoot).unwrap()).translation.y;
    assert!((ankle - at_rest).abs() < 2e-3, "the ankle is at {ankle}, not {at_rest}");
    fall
}

#[test]
fn heel_that_is_partly_painted_to_the_root_does_not_leave_the_body_in_the_air() {
    let heel = |root, foot| SkinPoint::new(Vec3::new(0.1, 0.001, 0.0), [foot, root, 0, 0], [0.9, 0.1, 0.0, 0.0]);
    assert!((fall(None, heel) - 0.3).abs() < 1e-3);
}

#[test]
fn prop_that_reaches_below_the_feet_is_not_stood_on() {
    for holder in [Part::RightHand, Part::Hips] {
        assert!((fall(Some(holder), |prop, _| SkinPoint::rigid(Vec3::new(0.0, -0.2, 0.0), prop)) - 0.3).abs() < 1e-3);
    }
}
