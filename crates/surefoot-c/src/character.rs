//! A character's handle, and its state.

use std::ffi::c_void;
use std::sync::Arc;

use surefoot::{Report, State};

use crate::boundary::{array, create, fill, need};
use crate::error::{Result, SfResult, guard};
use crate::joints::Workspace;
use crate::lease::{Exclusive, Lease};
use crate::rig::{Kind, SfRig};

/// What one character remembers between frames, with its own weights and targets, and the report of its last step.
///
/// Threads: one at a time, whichever it is. Different characters can be stepped at once.
pub struct SfCharacter {
    kind: Arc<Kind>,
    own: Exclusive<Character>,
}

pub(crate) struct Character {
    pub id: u64,
    pub state: State,
    pub workspace: Workspace,
    pub report: Report,
}

impl Character {
    pub unsafe fn lease(character: Option<&SfCharacter>) -> Result<(&Arc<Kind>, Lease<Self>)> {
        let character = need(character, "character")?;
        Ok((&character.kind, character.own.lease("the character")?))
    }

    /// The id belongs to the handle, so it outlasts any state.
    pub fn keep_id(&mut self) {
        self.state.set_id(self.id);
    }
}

pub(crate) fn check_same_rig(a: &Arc<Kind>, b: &Arc<Kind>) -> Result {
    let fault = || SfResult::SfErrorArgument.because("the character is of another rig");
    Arc::ptr_eq(a, b).then_some(()).ok_or_else(fault)
}

/// Makes a character whose rays carry `id`, so that the world can skip its collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_create(
    rig: Option<&SfRig>,
    id: u64,
    character: *mut *mut SfCharacter,
) -> SfResult {
    let make = || {
        let kind = Kind::of(rig)?.clone();
        let (state, workspace) = (kind.rig()?.new_state(), Workspace::at_rest(&kind.layout));
        let mut own = Character { id, state, workspace, report: Report::default() };
        own.keep_id();
        Ok(SfCharacter { kind, own: Exclusive::new(own) })
    };
    guard(|| create(character, "character", make))
}

/// Frees a character.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_destroy(character: Option<Box<SfCharacter>>) {
    drop(character);
}

/// Makes the next step start afresh, with no blend. A move of more than about a leg's length does so by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_teleport(character: *mut SfCharacter) -> SfResult {
    guard(|| Character::lease(character.as_ref()).map(|(_, mut own)| own.state.teleport()))
}

/// Ends every fade, so that the next step has each weight as it was set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_finish_fades(character: *mut SfCharacter) -> SfResult {
    guard(|| Character::lease(character.as_ref()).map(|(_, mut own)| own.state.finish_fades()))
}

/// Gives it the state, weights and targets of a new character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_reset(character: *mut SfCharacter) -> SfResult {
    guard(|| {
        let (kind, mut own) = Character::lease(character.as_ref())?;
        own.state = kind.rig()?.new_state();
        own.keep_id();
        Ok(())
    })
}

/// Gives it the state of another character of the same rig, but not its id. It allocates nothing, so it suits rollback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_copy(character: *mut SfCharacter, source: Option<&SfCharacter>) -> SfResult {
    guard(|| {
        let (kind, mut own) = Character::lease(character.as_ref())?;
        let (other_kind, other) = Character::lease(source).map_err(|error| error.within("source"))?;
        check_same_rig(kind, other_kind)?;
        own.state.clone_from(&other.state);
        own.keep_id();
        Ok(())
    })
}

/// Fills `buffer` with the state, for a saved game or the network. The length varies a little from frame to frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_save_state(
    character: Option<&SfCharacter>,
    buffer: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> SfResult {
    guard(|| {
        let (kind, own) = Character::lease(character)?;
        fill(kind.rig()?.save_state(&own.state), buffer.cast(), capacity, length)
    })
}

/// Gives it a saved state, but not the id. It refuses bytes that are damaged, or of another skeleton or release.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_load_state(
    character: *mut SfCharacter,
    bytes: *const c_void,
    length: usize,
) -> SfResult {
    guard(|| {
        let (kind, mut own) = Character::lease(character.as_ref())?;
        own.state = kind.rig()?.load_state(array(bytes.cast(), length, "bytes")?)?;
        own.keep_id();
        Ok(())
    })
}
