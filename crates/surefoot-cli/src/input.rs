//! Reading the rig, pose and shape files that a command is given.

use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Result, bail};

/// The whole of a file, which may be a pipe, of at most `largest` bytes.
pub fn read(path: &Path, largest: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let cause = match std::fs::File::open(path).and_then(|file| file.take(largest + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= largest => return Ok(bytes),
        Ok(_) => format!("it is larger than {} MiB\n  check that it is the right file", largest >> 20),
        Err(_) if path.is_dir() => "it is a folder\n  give the path of a file".to_owned(),
        Err(error) => match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => "there is no such file\n  check the path".to_owned(),
            ErrorKind::PermissionDenied => "permission denied\n  make the file readable".to_owned(),
            _ => error.to_string(),
        },
    };
    bail!("cannot read {}: {cause}", path.display())
}
