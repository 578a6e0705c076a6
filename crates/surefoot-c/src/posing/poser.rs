//! Editing a pose with pins.

use std::ffi::c_char;
use std::sync::Arc;

use surefoot::Part;
use surefoot::posing::{Handle, Poser};

use super::pose::SfPose;
use crate::boundary::{array, create, need, offer, put, sized_array, text};
use crate::conventions::{SfQuat, SfTransform, SfVec3};
use crate::error::{Result, SfResult, guard};
use crate::joints::SfJoints;
use crate::lease::Exclusive;
use crate::lend::edit_joints;
use crate::rig::{Kind, SfRig};
use crate::targets::SfGoal;

/// One humanoid being posed. Pinned hands and feet stay where they are through every edit. Points and turns are in
/// model space. A part goes by its VRM name, and a limb by a name such as "leftArm" or by any of its parts.
///
/// Threads: one at a time.
pub struct SfPoser {
    kind: Arc<Kind>,
    own: Exclusive<Poser>,
}

unsafe fn with_poser(poser: Option<&SfPoser>, body: impl FnOnce(&Kind, &mut Poser) -> Result) -> SfResult {
    guard(|| {
        let SfPoser { kind, own } = need(poser, "poser")?;
        body(kind, &mut *own.lease("the poser")?)
    })
}

/// Starts in the neutral stance, with nothing pinned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_create(rig: Option<&SfRig>, poser: *mut *mut SfPoser) -> SfResult {
    let make = || {
        let kind = Kind::of(rig)?;
        Ok(SfPoser { own: Exclusive::new(Poser::new(kind.puppet()?)), kind: kind.clone() })
    };
    guard(|| create(poser, "poser", make))
}

/// Frees a poser.
#[unsafe(no_mangle)]
pub extern "C" fn sf_poser_destroy(poser: Option<Box<SfPoser>>) {
    drop(poser);
}

/// Starts from the host's joints, such as a frame of a clip. Pins hold the places that it gives them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_set_joints(poser: *mut SfPoser, joints: *const SfJoints) -> SfResult {
    with_poser(poser.as_ref(), |kind, poser| edit_joints(kind, joints, |joints| Ok(poser.set_joints(joints)?)))
}

/// Writes the result into `joints`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_get_joints(poser: Option<&SfPoser>, joints: *const SfJoints) -> SfResult {
    with_poser(poser, |kind, poser| {
        edit_joints(kind, joints, |joints| {
            joints.copy_from_slice(poser.joints());
            Ok(())
        })
    })
}

/// Takes on a portable pose, with its pins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_set_pose(poser: *mut SfPoser, pose: Option<&SfPose>) -> SfResult {
    with_poser(poser.as_ref(), |_, poser| need(pose, "pose").map(|SfPose(pose)| poser.set_pose(pose)))
}

/// Makes `pose` the result, with its pins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_get_pose(poser: Option<&SfPoser>, pose: Option<&mut SfPose>) -> SfResult {
    with_poser(poser, |_, poser| need(pose, "pose").map(|SfPose(pose)| *pose = poser.pose()))
}

/// Where a part or the "pivot" is, and how it has turned from the neutral stance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_locate(
    poser: Option<&SfPoser>,
    part: *const c_char,
    place: *mut SfTransform,
) -> SfResult {
    with_poser(poser, |kind, poser| {
        let handle: Handle = text(part, "part")?.parse()?;
        let fault = || SfResult::SfErrorMissingPart.because(format!("the character has no {}", handle.name()));
        put(place, "place", kind.layout.space.transform_out(&poser.locate(handle).ok_or_else(fault)?))
    })
}

/// Holds a limb's hand or foot where it is now, or lets it go.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_pin(poser: *mut SfPoser, limb: *const c_char, is_pinned: bool) -> SfResult {
    with_poser(poser.as_ref(), |_, poser| {
        poser.set_pins(poser.pins().with(text(limb, "limb")?.parse()?, is_pinned));
        Ok(())
    })
}

/// Whether a limb that is too short for a move stretches, instead of stopping it. Default false.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_set_stretchy(poser: *mut SfPoser, is_stretchy: bool) -> SfResult {
    with_poser(poser.as_ref(), |_, poser| {
        poser.set_stretchy(is_stretchy);
        Ok(())
    })
}

/// Moves a part or the "pivot", stopping where a pin would be lost. `miss`, which may be null, is how far short.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_move_by(
    poser: *mut SfPoser,
    part: *const c_char,
    offset: SfVec3,
    miss: *mut f32,
) -> SfResult {
    with_poser(poser.as_ref(), |kind, poser| {
        let (handle, space) = (text(part, "part")?.parse::<Handle>()?, &kind.layout.space);
        offer(miss, space.length_out(poser.move_by(handle, space.point_in(offset))?.distance));
        Ok(())
    })
}

/// As `sf_poser_move_by`, for a turn about the part's own joint. `miss` is in radians.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_turn(
    poser: *mut SfPoser,
    part: *const c_char,
    turn: SfQuat,
    miss: *mut f32,
) -> SfResult {
    with_poser(poser.as_ref(), |kind, poser| {
        let turn = kind.layout.space.rotation_in(turn).unwrap_or_default();
        offer(miss, poser.turn(text(part, "part")?.parse::<Handle>()?, turn)?.angle);
        Ok(())
    })
}

/// Pulls each of `parts` to its goal at once, with the whole body. `miss`, which may be null, is the largest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_reach(
    poser: *mut SfPoser,
    parts: *const *const c_char,
    goals: *const SfGoal,
    count: usize,
    miss: *mut f32,
) -> SfResult {
    with_poser(poser.as_ref(), |kind, poser| {
        let (space, mut targets) = (&kind.layout.space, Vec::new());
        for (&part, goal) in array(parts, count, "parts")?.iter().zip(sized_array(goals, count, "goals")?) {
            targets.push((text(part, "a part")?.parse::<Part>()?, goal?.in_model(space)?));
        }
        let worst = poser.reach(&targets)?.misses().map(|(_, miss)| miss).fold(0.0, f32::max);
        offer(miss, space.length_out(worst));
        Ok(())
    })
}

/// Points a knee or an elbow. At 0 a hanging limb has its knee forward or its elbow back; more radians turn it outward.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_set_swivel(poser: *mut SfPoser, limb: *const c_char, angle: f32) -> SfResult {
    with_poser(poser.as_ref(), |_, poser| Ok(poser.set_swivel(text(limb, "limb")?.parse()?, angle)?))
}

/// Bends a limb along its own line, from 0, fully bent, to 100, straight. A pinned one moves the hips instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_set_extension(poser: *mut SfPoser, limb: *const c_char, extension: f32) -> SfResult {
    with_poser(poser.as_ref(), |_, poser| Ok(poser.set_extension(text(limb, "limb")?.parse()?, extension).map(drop)?))
}

/// Raises or lowers the whole body, pins and all, until its lowest point touches the floor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_poser_drop_to_ground(poser: *mut SfPoser) -> SfResult {
    with_poser(poser.as_ref(), |_, poser| {
        poser.drop_to_ground();
        Ok(())
    })
}
