//! Poses that fit any humanoid, and the hand shapes that they name.

use std::borrow::Cow;
use std::ffi::{c_char, c_void};

use surefoot::posing::{HandShapes, Pose};

use super::finite;
use crate::boundary::{array, create, fill_text, need, put, text};
use crate::error::{SfResult, guard};
use crate::joints::SfJoints;
use crate::lend::edit_joints;
use crate::rig::{Kind, SfRig};

/// The built-in hand shapes, and those of a file. Wherever one is taken, null means the built-in ones alone.
///
/// Threads: any number at once.
pub struct SfHandShapes(HandShapes);

/// A pose in the character's own axes and in leg lengths, whatever the host's conventions. It fits any humanoid.
///
/// Threads: any number at once where it is const; otherwise one, with no readers.
pub struct SfPose(pub(super) Pose);

pub(super) fn or_built_in(shapes: Option<&SfHandShapes>) -> Cow<'_, HandShapes> {
    shapes.map_or_else(|| Cow::Owned(HandShapes::new()), |shapes| Cow::Borrowed(&shapes.0))
}

/// Reads the contents of a file of hand shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_hand_shapes_create(
    json: *const c_void,
    length: usize,
    shapes: *mut *mut SfHandShapes,
) -> SfResult {
    let make = || {
        let mut shapes = HandShapes::new();
        shapes.add_json(array(json.cast::<u8>(), length, "json")?)?;
        Ok(SfHandShapes(shapes))
    };
    guard(|| create(shapes, "shapes", make))
}

/// Poses and moves keep their own copies.
#[unsafe(no_mangle)]
pub extern "C" fn sf_hand_shapes_destroy(shapes: Option<Box<SfHandShapes>>) {
    drop(shapes);
}

/// Reads the contents of a pose file. A null `json` of length 0 gives the neutral stance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_pose_create(
    json: *const c_void,
    length: usize,
    shapes: Option<&SfHandShapes>,
    pose: *mut *mut SfPose,
) -> SfResult {
    let make = || match length {
        0 if json.is_null() => Ok(SfPose(Pose::new())),
        _ => Ok(SfPose(Pose::from_json(array(json.cast::<u8>(), length, "json")?, &or_built_in(shapes))?)),
    };
    guard(|| create(pose, "pose", make))
}

/// Frees a pose.
#[unsafe(no_mangle)]
pub extern "C" fn sf_pose_destroy(pose: Option<Box<SfPose>>) {
    drop(pose);
}

/// One number of the flat form, by its key, such as "Hx".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_pose_get(pose: Option<&SfPose>, key: *const c_char, value: *mut f32) -> SfResult {
    guard(|| put(value, "value", need(pose, "pose")?.0.get(text(key, "key")?.parse()?)))
}

/// Changes one number of the flat form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_pose_set(pose: Option<&mut SfPose>, key: *const c_char, value: f32) -> SfResult {
    guard(|| {
        need(pose, "pose")?.0.set(text(key, "key")?.parse()?, finite(value, "value")?);
        Ok(())
    })
}

/// Puts the fingers of the "left" or the "right" hand in a shape, such as "fist".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_pose_set_hand(
    pose: Option<&mut SfPose>,
    side: *const c_char,
    shape: *const c_char,
    shapes: Option<&SfHandShapes>,
) -> SfResult {
    guard(|| {
        let (SfPose(pose), side) = (need(pose, "pose")?, text(side, "side")?.parse()?);
        *pose = pose.clone().with_hand(side, or_built_in(shapes).find(text(shape, "shape")?)?);
        Ok(())
    })
}

/// Exchanges left and right.
#[unsafe(no_mangle)]
pub extern "C" fn sf_pose_mirror(pose: Option<&mut SfPose>) -> SfResult {
    guard(|| need(pose, "pose").map(|SfPose(pose)| *pose = pose.mirrored()))
}

/// Fills `buffer` with a pose file. `length` counts its closing zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_pose_to_json(
    pose: Option<&SfPose>,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> SfResult {
    guard(|| fill_text(&need(pose, "pose")?.0.to_json(), buffer, capacity, length))
}

/// Writes a pose into `joints`: the humanoid's parts, and the joints above them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_apply_pose(
    rig: Option<&SfRig>,
    pose: Option<&SfPose>,
    joints: *const SfJoints,
) -> SfResult {
    guard(|| {
        let (kind, SfPose(pose)) = (Kind::of(rig)?, need(pose, "pose")?);
        edit_joints(kind, joints, |joints| kind.puppet().map(|puppet| puppet.apply(pose, joints)))
    })
}

/// Makes `pose` the portable form of `joints`. Applying it to another rig retargets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_capture_pose(
    rig: Option<&SfRig>,
    joints: *const SfJoints,
    pose: Option<&mut SfPose>,
) -> SfResult {
    guard(|| {
        let (kind, SfPose(pose)) = (Kind::of(rig)?, need(pose, "pose")?);
        edit_joints(kind, joints, |joints| kind.puppet().map(|puppet| *pose = puppet.capture(joints)))
    })
}

/// Writes into `joints` the pose `amount` of the way between two. A hand or foot that both pin stays where `from` has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_tween(
    rig: Option<&SfRig>,
    from: Option<&SfPose>,
    to: Option<&SfPose>,
    amount: f32,
    joints: *const SfJoints,
) -> SfResult {
    guard(|| {
        let (kind, from, to, amount) =
            (Kind::of(rig)?, need(from, "from")?, need(to, "to")?, finite(amount, "amount")?);
        edit_joints(kind, joints, |joints| kind.puppet().map(|puppet| puppet.tween(&from.0, &to.0, amount, joints)))
    })
}
