//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::text::shown;

/// The bytes of an ordinary file. A pipe or a device could block, or never end.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(read_error)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "it is a folder" } else { "it is not an ordinary file" };
        return Err(Error::new(ErrorKind::Io, format!("{what}\n  give the path of a file")));
    }
    let length = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limits::BYTES.check(length)?;
    read_start(path, length)
}

/// Up to `length` bytes from the start of a file.
pub(crate) fn read_start(path: &Path, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length);
    File::open(path).and_then(|file| file.take(length as u64).read_to_end(&mut bytes)).map_err(read_error)?;
    Ok(bytes)
}

/// The folder that holds a file, which for a bare name is the current one.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn read_error(error: io::Error) -> Error {
    let message = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file\n  check the path".to_owned(),
        _ => error.to_string(),
    };
    Error::new(ErrorKind::Io, message)
}

/// Fails if `output` is one of `inputs`, however either is spelt or linked.
pub fn spare_inputs(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Error> {
    // Opening a pipe to compare it could block.
    let is_output = |input: &Path| {
        input.is_file() && output.is_file() && same_file::is_same_file(input, output).unwrap_or_default()
    };
    let Some(input) = inputs.into_iter().find(|input| is_output(input.as_ref())) else { return Ok(()) };
    let message = format!("it would overwrite the input {}\n  choose another name", shown(input.as_ref()));
    Err(Error::new(ErrorKind::Io, message).writing(output))
}

/// Writes a whole file or none of it: the bytes go to a temporary file beside it, which then takes its name.
/// A file that is replaced keeps its permissions, and a symbolic link is written through.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    let path = path.as_ref();
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    replace(&target, bytes).map_err(|error| {
        let message = match error.kind() {
            io::ErrorKind::NotFound => "its folder does not exist\n  create the folder, or choose another".to_owned(),
            io::ErrorKind::PermissionDenied => "permission denied\n  choose a place that you may write to".to_owned(),
            _ => error.to_string(),
        };
        Error::new(ErrorKind::Io, message).writing(path)
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("it is a folder or a device\n  give the path of a file"));
    }
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("it is read-only\n  make it writable, or choose another name"));
    }
    let folder = folder_of(path);
    // Made with `File::create_new`, so that it gets the usual permissions and not a temporary file's private ones.
    let mut file = tempfile::Builder::new().prefix(".surefoot-").make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
