//! A state as bytes: a mark, the release and a zero, a fingerprint of the rig, the fields, and a checksum of all those.
//!
//! The mark, the release and the checksum keep their places for good, so that any release can name another's bytes.

use crate::error::{Error, ErrorKind};
use crate::rig::Rig;
use crate::rig::state::State;

const MARK: &[u8; 4] = b"SFst";
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// FNV-1a, in which a change to any one byte always changes the result.
fn checksum(bytes: impl IntoIterator<Item = u8>) -> [u8; 8] {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, step).to_le_bytes()
}

fn fault(fault: &str) -> Error {
    Error::new(ErrorKind::Format, format!("the saved state {fault}; start from a new state"))
}

/// The fingerprint and the fields, if the bytes are whole and of this release.
fn contents(bytes: &[u8]) -> Result<&[u8], Error> {
    if !bytes.starts_with(MARK) {
        return Err(fault("is not one"));
    }
    let damaged = || fault("is damaged or cut short");
    let (body, _) =
        bytes.split_last_chunk().filter(|(body, sum)| checksum(body.iter().copied()) == **sum).ok_or_else(damaged)?;
    let mut parts = body.strip_prefix(MARK).ok_or_else(damaged)?.splitn(2, |&byte| byte == 0);
    let (release, contents) = parts.next().zip(parts.next()).ok_or_else(damaged)?;
    if release != RELEASE.as_bytes() {
        return Err(fault(&format!("is from Surefoot {}, and this is {RELEASE}", release.escape_ascii())));
    }
    Ok(contents)
}

impl Rig {
    /// A state as bytes, for a saved game or the network. They are the same on every platform, and hold for the same
    /// kind of character in the same release of Surefoot.
    pub fn save_state(&self, state: &State) -> Vec<u8> {
        let State { id, controls, fades, journal, motion, travel, feet, upper, chains } = state;
        let start = [&MARK[..], RELEASE.as_bytes(), &[0], &self.fingerprint()].concat();
        let fields = (id, controls, fades, journal, motion, travel, feet, upper, chains);
        let mut bytes = postcard::to_extend(&fields, start).unwrap_or_default();
        bytes.extend(checksum(bytes.iter().copied()));
        bytes
    }

    /// The state that was [saved](Self::save_state), bit for bit. Bytes that are damaged, or are of another kind of
    /// character or another release, are refused, and the error says which. A game can then carry on from a
    /// [new state](Self::new_state). The check is against accidents: forged bytes can make a character
    /// move wrongly, though they cannot make a step panic.
    pub fn load_state(&self, bytes: &[u8]) -> Result<State, Error> {
        let foreign = || fault("is of another kind of character");
        let fields = contents(bytes)?.strip_prefix(&self.fingerprint()).ok_or_else(foreign)?;
        let (id, controls, fades, journal, motion, travel, feet, upper, chains) =
            postcard::from_bytes(fields).map_err(|_| foreign())?;
        let state = State { id, controls, fades, journal, motion, travel, feet, upper, chains };
        match () {
            () if !self.fits(&state) => Err(foreign()),
            // A step recovers from any other number, but `restore` puts these straight into the pose.
            () if !state.journal.is_finite() => Err(fault("holds a pose that is not finite")),
            () => Ok(state),
        }
    }

    /// It leaves out the settings, so that a state survives their tuning.
    fn fingerprint(&self) -> [u8; 8] {
        let tree = self.skeleton.joints().iter().map(|joint| joint.parent.map_or(0, |parent| parent + 1));
        checksum(tree.chain(self.reads.all.iter().copied()).flat_map(|number| (number as u32).to_le_bytes()))
    }
}
