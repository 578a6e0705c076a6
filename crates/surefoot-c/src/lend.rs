//! The host's joints, for a call that has no character.

use std::cell::RefCell;

use surefoot::Transform;

use crate::error::Result;
use crate::joints::{SfJoints, Workspace};
use crate::rig::Kind;

thread_local! {
    /// For calls that have no character, and so no memory of their own.
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

/// Lends the host's joints in the runtime's terms. If `edit` succeeds, whatever it changed is written back.
pub(crate) unsafe fn edit_joints(
    kind: &Kind,
    joints: *const SfJoints,
    edit: impl FnOnce(&mut [Transform]) -> Result,
) -> Result {
    let view = kind.layout.view(joints)?;
    WORKSPACE.with_borrow_mut(|workspace| {
        workspace.read(&kind.layout, &view);
        edit(&mut workspace.joints)?;
        workspace.write_changes(&kind.layout, &view);
        Ok(())
    })
}
