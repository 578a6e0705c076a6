//! Root motion, and warping it.

use surefoot::{Warp, WarpStatus};

use super::frame::{SfFrame, read_frame};
use crate::boundary::{Growable, put, sized};
use crate::character::{Character, SfCharacter};
use crate::conventions::{SfTransform, SfVec3};
use crate::error::{SfResult, guard};
use crate::joints::SfJoints;
use crate::rig::clip_in;

/// Where a clip that travels is to arrive.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfWarp {
    pub size: usize,
    /// Its index in the rig.
    pub clip: i32,
    /// In world space.
    pub target: SfVec3,
    /// The direction to face by then, in world space. Default: it turns by as much as its way is turned.
    pub facing: SfVec3,
    /// The span that is bent, in seconds from the clip's first key. Default: all of it.
    pub from: f32,
    pub to: f32,
    /// By what share of its own length the path may be lengthened. Default 0.5.
    pub most_stretch: f32,
    /// The joint that arrives. Default: `SF_NONE`, for the root.
    pub joint: i32,
    /// Whether the target's height is left to a controller that follows the ground.
    pub ignores_height: bool,
}

impl Growable for SfWarp {}

/// How a warp is going.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SfWarpStatus {
    /// There is none, or its span has not begun.
    SfWarpNone = 0,
    /// The target can be reached.
    SfWarpUnderWay = 1,
    /// Its span has ended on the target.
    SfWarpArrived = 2,
    /// The clip cannot be stretched so far, or its span has ended short of the target.
    SfWarpTooFar = 3,
}

/// Takes the travel of the frame's clips out of the animated `joints`, and writes where it leads `frame.root` to `root`.
/// Have your controller move there, and step with the root where it ends up. Hold the time of a clip that plays once
/// at its end. It allocates nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_take_root_motion(
    character: *mut SfCharacter,
    joints: *const SfJoints,
    frame: *const SfFrame,
    root: *mut SfTransform,
) -> SfResult {
    guard(|| {
        let (kind, mut own) = Character::lease(character.as_ref())?;
        let (rig, view, space) = (kind.rig()?, kind.layout.view(joints)?, kind.layout.space);
        let (before, frame) = (space.transform_in(&sized(frame, "frame")?.root), read_frame(frame, &rig, &space)?);
        let Character { state, workspace, .. } = &mut *own;
        workspace.read(&kind.layout, &view);
        let moved = rig.take_root_motion(state, &mut workspace.joints, &frame).applied_to(&before);
        put(root, "root", space.transform_out(&moved))?;
        workspace.write_changes(&kind.layout, &view);
        Ok(())
    })
}

/// Bends a clip's root motion whenever its span plays. Call it in every frame for a target that moves. Null clears it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_set_warp(character: *mut SfCharacter, warp: *const SfWarp) -> SfResult {
    guard(|| {
        let (kind, mut own) = Character::lease(character.as_ref())?;
        if warp.is_null() {
            own.state.clear_warp();
            return Ok(());
        }
        let (given, space) = (sized(warp, "warp")?, kind.layout.space);
        let facing = space.direction_in(given.facing);
        let warp = Warp::new(clip_in(&*kind.rig()?, given.clip)?, space.point_in(given.target))
            .with_span(given.from, if given.to == 0.0 { f32::MAX } else { given.to })
            .with_height(!given.ignores_height);
        let warp = if facing.length() == 0.0 { warp } else { warp.with_facing(facing) };
        let warp = if given.most_stretch == 0.0 { warp } else { warp.with_most_stretch(given.most_stretch) };
        own.state.set_warp(if given.joint != -1 {
            warp.with_joint(kind.layout.joint_in(given.joint.into())?)
        } else {
            warp
        });
        Ok(())
    })
}

/// How the character's warp went in its last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_warp_status(
    character: Option<&SfCharacter>,
    status: *mut SfWarpStatus,
) -> SfResult {
    guard(|| {
        let found = match Character::lease(character)?.1.report.warp() {
            None => SfWarpStatus::SfWarpNone,
            Some(WarpStatus::UnderWay) => SfWarpStatus::SfWarpUnderWay,
            Some(WarpStatus::Arrived) => SfWarpStatus::SfWarpArrived,
            Some(_) => SfWarpStatus::SfWarpTooFar,
        };
        put(status, "status", found)
    })
}
