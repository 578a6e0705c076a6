//! Stepping one character.

use std::ffi::c_void;

use surefoot::{Line, LineKind};

use super::frame::{SfFrame, read_frame};
use super::report::outcome;
use super::world::{HostWorld, SfWorld};
use crate::character::{Character, SfCharacter};
use crate::conventions::SfVec3;
use crate::error::{SfResult, guard};
use crate::joints::SfJoints;

/// What a debug line shows.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SfLineKind {
    /// None of the others.
    SfLineOther = 0,
    /// A ray, as far as it went.
    SfLineRay = 1,
    /// The normal where a ray hit.
    SfLineHit = 2,
    /// The outline of a sole, where it is.
    SfLineSole = 3,
    /// The outline of a sole, where it will land.
    SfLineFoothold = 4,
    /// The path of a foot to its foothold.
    SfLineSwing = 5,
    /// The ground that has been traced ahead of a foot.
    SfLineGround = 6,
    /// A cross on a target.
    SfLineTarget = 7,
    /// The line of sight.
    SfLineSight = 8,
}

/// Draws a line, in world space.
pub type SfDrawLineFn = Option<unsafe extern "C" fn(user: *mut c_void, kind: SfLineKind, from: SfVec3, to: SfVec3)>;

fn kind_of(line: &Line) -> SfLineKind {
    match line.kind {
        LineKind::Ray => SfLineKind::SfLineRay,
        LineKind::Hit => SfLineKind::SfLineHit,
        LineKind::Sole => SfLineKind::SfLineSole,
        LineKind::Foothold => SfLineKind::SfLineFoothold,
        LineKind::Swing => SfLineKind::SfLineSwing,
        LineKind::Ground => SfLineKind::SfLineGround,
        LineKind::Target => SfLineKind::SfLineTarget,
        LineKind::Sight => SfLineKind::SfLineSight,
        _ => SfLineKind::SfLineOther,
    }
}

/// Puts back the joints that the last step wrote. Call it before you animate, unless you rewrite every joint in every
/// frame: those that a clip leaves alone would be adjusted again on top of the last frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_restore(character: *mut SfCharacter, joints: *const SfJoints) -> SfResult {
    guard(|| {
        let (kind, mut own) = Character::lease(character.as_ref())?;
        let (rig, view, Character { state, workspace, .. }) = (kind.rig()?, kind.layout.view(joints)?, &mut *own);
        workspace.write_undone(&kind.layout, &view, |joints| rig.restore(state, joints));
        Ok(())
    })
}

/// Adjusts the animated `joints` in place: feet, full-body reach, gaze, chains and hands. It writes only the values
/// that change, and allocates nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_step(
    character: *mut SfCharacter,
    joints: *const SfJoints,
    frame: *const SfFrame,
    world: *const SfWorld,
) -> SfResult {
    sf_character_step_with_lines(character, joints, frame, world, None, std::ptr::null_mut())
}

/// As `sf_character_step`, with the same bits, and calls `draw` with each ray, hit, foothold and target. `draw` may
/// be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_step_with_lines(
    character: *mut SfCharacter,
    joints: *const SfJoints,
    frame: *const SfFrame,
    world: *const SfWorld,
    draw: SfDrawLineFn,
    user: *mut c_void,
) -> SfResult {
    guard(|| {
        let (kind, mut own) = Character::lease(character.as_ref())?;
        let (rig, view, space) = (kind.rig()?, kind.layout.view(joints)?, kind.layout.space);
        let (frame, world) = (read_frame(frame, &rig, &space)?, HostWorld::of(world, space)?);
        let Character { state, workspace, report, .. } = &mut *own;
        workspace.read(&kind.layout, &view);
        *report = match draw {
            None => rig.step(state, &mut workspace.joints, &frame, &world),
            Some(draw) => rig.step_with_lines(state, &mut workspace.joints, &frame, &world, |line| {
                draw(user, kind_of(&line), space.point_out(line.from), space.point_out(line.to));
            }),
        };
        workspace.write_changes(&kind.layout, &view);
        outcome(report)
    })
}
