//! The other files that a file names. Every such path is resolved here, and nowhere else.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, ErrorKind, Result};
use crate::format::image_type;
use crate::text::quoted;
use crate::{OpenOptions, disk};

/// The folder that a file's links start from. The default has none, and follows no link.
#[derive(Default)]
pub(crate) struct Links {
    folder: Option<PathBuf>,
    outside_files: bool,
}

impl Links {
    pub const MISSING: &'static str = "is missing";
    pub fn beside(file: &Path, options: &OpenOptions) -> Self {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        Self { folder: folder.canonicalize().ok(), outside_files: options.outside_files }
    }

    /// The real path of a buffer.
    pub fn buffer(&self, link: &str) -> Result<PathBuf> {
        let name = quoted(link);
        if is_remote(link) {
            let message = format!(
                "its buffer {name} is on a network, which is never used\n  download the buffer to the file's folder, and link to it there"
            );
            return Err(Error::new(ErrorKind::OutsideFolder, message));
        }
        let found = self.find(link);
        let outside = match (&found, &self.folder) {
            (Some(path), Some(folder)) => !path.starts_with(folder),
            _ => spellings(link).iter().any(|path| leaves_its_folder(path)),
        };
        if outside && !self.outside_files {
            let message =
                format!("its buffer {name} is outside its folder\n  if you trust the file, pass --allow-outside-files");
            return Err(Error::new(ErrorKind::OutsideFolder, message));
        }
        found
            .ok_or_else(|| Error::new(ErrorKind::Io, format!("its buffer {name} is missing\n  put it beside the file")))
    }

    /// The real path of a texture, or why it has none. It may be anywhere, but must be an image.
    pub fn image(&self, link: &str) -> Result<PathBuf, &'static str> {
        const SIGNATURE_BYTES: usize = 32;
        if is_remote(link) {
            return Err("is on a network, which is never used");
        }
        let path = self.find(link).ok_or(Self::MISSING)?;
        let start = disk::read_start(&path, SIGNATURE_BYTES).map_err(|_| "cannot be read")?;
        image_type(&start).map(|_| path).ok_or("is not a PNG, JPEG, WebP, AVIF or KTX2 image")
    }

    fn find(&self, link: &str) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        spellings(link).iter().filter_map(|path| folder.join(path).canonicalize().ok()).find(|path| path.is_file())
    }
}

/// A link should have its percent-escapes undone, but some exporters write the name as it is.
fn spellings(link: &str) -> [PathBuf; 2] {
    let link = link.strip_prefix("file://").filter(|path| path.starts_with('/')).unwrap_or(link);
    let unescaped = percent_encoding::percent_decode_str(link).decode_utf8_lossy();
    [&unescaped, link].map(|path| PathBuf::from(path.replace('\\', "/")))
}

/// A URL, or a Windows share, which even asking about would open a connection to.
fn is_remote(link: &str) -> bool {
    spellings(link)
        .iter()
        .map(|path| path.to_string_lossy())
        .any(|path| path.starts_with("//") || path.starts_with("/??/") || path.contains("://"))
}

fn leaves_its_folder(path: &Path) -> bool {
    path.components().any(|part| !matches!(part, Component::Normal(_) | Component::CurDir))
}
