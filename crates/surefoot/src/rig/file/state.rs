//! A state as bytes: a mark, a fingerprint of the rig, the fields, and a checksum of all of those.

use crate::{Error, ErrorKind, Rig, State};

const MARK: &[u8; 4] = b"SFst";

/// FNV-1a, in which a change to any one byte always changes the result.
fn checksum(bytes: impl IntoIterator<Item = u8>) -> [u8; 8] {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, step).to_le_bytes()
}

impl Rig {
    /// A state as bytes, for a saved game or the network. They are the same on every platform, and hold for the same
    /// kind of character in the same release of Surefoot.
    pub fn save_state(&self, state: &State) -> Vec<u8> {
        let State { id, controls, fades, journal, motion, feet, upper, chains } = state;
        let start = [&MARK[..], &self.fingerprint()].concat();
        let fields = (id, controls, fades, journal, motion, feet, upper, chains);
        let mut bytes = postcard::to_extend(&fields, start).unwrap_or_default();
        bytes.extend(checksum(bytes.iter().copied()));
        bytes
    }

    /// The state that was [saved](Self::save_state), bit for bit. Bytes that are damaged, or are of another kind of
    /// character, are refused. The check is against accidents, not against forgery.
    pub fn load_state(&self, bytes: &[u8]) -> Result<State, Error> {
        let fault =
            |fault: &str| Error::new(ErrorKind::Format, format!("the saved state {fault}; start from a new state"));
        let (body, sum) =
            bytes.split_last_chunk().filter(|_| bytes.starts_with(MARK)).ok_or_else(|| fault("is not one"))?;
        if checksum(body.iter().copied()) != *sum {
            return Err(fault("is damaged or cut short"));
        }
        let foreign = || fault("is of another kind of character, or another release of Surefoot");
        let fields =
            body.strip_prefix(MARK).and_then(|rest| rest.strip_prefix(&self.fingerprint())).ok_or_else(foreign)?;
        let (id, controls, fades, journal, motion, feet, upper, chains) =
            postcard::from_bytes(fields).map_err(|_| foreign())?;
        let state = State { id, controls, fades, journal, motion, feet, upper, chains };
        if self.fits(&state) { Ok(state) } else { Err(foreign()) }
    }

    /// It leaves out the settings, so that a state survives their tuning.
    fn fingerprint(&self) -> [u8; 8] {
        let tree = self.skeleton.joints().iter().map(|joint| joint.parent.map_or(0, |parent| parent + 1));
        let numbers = tree.chain(self.reads.all.iter().copied()).flat_map(|number| (number as u32).to_le_bytes());
        checksum(env!("CARGO_PKG_VERSION").bytes().chain(numbers))
    }
}
