//! The other files that a file names. Every such path is resolved here, and nowhere else.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::disk;
use crate::error::{Error, ErrorKind, Result};
use crate::format::image_type;
use crate::options::OpenOptions;
use crate::text::quoted;

/// The folder that a file's links start from. The default has none, and follows no link.
#[derive(Default)]
pub(crate) struct Links {
    folder: Option<PathBuf>,
    outside_files: bool,
    found: RefCell<BTreeSet<PathBuf>>,
}

impl Links {
    pub const MISSING: &'static str = "is missing";

    pub fn beside(file: &Path, options: &OpenOptions) -> Self {
        let folder = disk::folder_of(file).canonicalize().ok();
        Self { folder, outside_files: options.outside_files, found: RefCell::default() }
    }

    /// `file`, and then every other that a link has led to.
    pub fn into_sources(self, file: &Path) -> Vec<PathBuf> {
        [file.to_owned()].into_iter().chain(self.found.into_inner()).collect()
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
        let seems_outside = || !self.outside_files && spellings(link).iter().any(|path| leaves_its_folder(path));
        if found.as_ref().map_or_else(seems_outside, |path| self.is_barred(path)) {
            let message =
                format!("its buffer {name} is outside its folder\n  if you trust the file, pass --allow-outside-files");
            return Err(Error::new(ErrorKind::OutsideFolder, message));
        }
        found
            .ok_or_else(|| Error::new(ErrorKind::Io, format!("its buffer {name} is missing\n  put it beside the file")))
    }

    /// The real path of a texture, or why it has none. It must be an image.
    pub fn image(&self, link: &str) -> Result<PathBuf, &'static str> {
        const SIGNATURE_BYTES: usize = 32;
        if is_remote(link) {
            return Err("is on a network, which is never used");
        }
        let path = self.find(link).ok_or(Self::MISSING)?;
        if self.is_barred(&path) {
            return Err("is outside the file's folder, which needs --allow-outside-files");
        }
        let start = disk::read_start(&path, SIGNATURE_BYTES).map_err(|_| "cannot be read")?;
        image_type(&start).map(|_| path).ok_or("is not a PNG, JPEG, WebP, AVIF or KTX2 image")
    }

    fn find(&self, link: &str) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        let mut paths = spellings(link).into_iter().filter_map(|path| folder.join(path).canonicalize().ok());
        paths.find(|path| path.is_file()).inspect(|path| _ = self.found.borrow_mut().insert(path.clone()))
    }

    fn is_barred(&self, real_path: &Path) -> bool {
        !self.outside_files && !self.folder.as_ref().is_some_and(|folder| real_path.starts_with(folder))
    }
}

/// A link as it may be written to an output. An absolute path would tell of its author's machine, so only its file's
/// name is left.
pub(crate) fn without_absolute_path(link: &str) -> String {
    let [path, _] = spellings(link).map(|path| path.to_string_lossy().into_owned());
    let is_file_url = path.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:"));
    if !(path.starts_with('/') || is_drive(&path) || is_file_url) {
        return link.to_owned();
    }
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(path.rsplit('/').next().unwrap_or_default(), ESCAPED).to_string()
}

fn is_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

/// A link should have its percent-escapes undone, but some exporters write the name as it is.
fn spellings(link: &str) -> [PathBuf; 2] {
    let unescaped = percent_encoding::percent_decode_str(link).decode_utf8_lossy();
    [&unescaped, link].map(|link| link.replace('\\', "/")).map(|link| local_path(&link).unwrap_or(&link).into())
}

/// The path in a `file:` URL that names no other host. A Windows drive has no slash before it.
fn local_path(link: &str) -> Option<&str> {
    let after = |start: &str| link.split_at_checked(start.len()).filter(|it| it.0.eq_ignore_ascii_case(start));
    let (_, path) = ["file://localhost", "file://", "file:"].into_iter().find_map(after)?;
    match path.strip_prefix('/') {
        Some(drive) if is_drive(drive) => Some(drive),
        Some(_) => Some(path),
        None => Some(path).filter(|path| is_drive(path)),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_urls_become_the_paths_that_they_name() {
        for (link, path) in [
            ("file:///C:/My%20Art/a.png", "C:/My Art/a.png"),
            ("file:///c%3A/a.png", "c:/a.png"),
            (r"file://C:\Art\a.png", "C:/Art/a.png"),
            ("FILE://localhost/C:/a.png", "C:/a.png"),
            ("file:///art/a.png", "/art/a.png"),
            ("file:/art/a.png", "/art/a.png"),
            ("art/a.png", "art/a.png"),
        ] {
            assert_eq!(spellings(link)[0].to_str(), Some(path));
            assert!(!is_remote(link), "{link}");
        }
    }

    #[test]
    fn file_urls_of_other_hosts_are_remote() {
        for link in
            ["file://host/a", "file:////host/a", r"file:\\host\a", "file://localhost.x/a", "file://localhost//x/a"]
        {
            assert!(is_remote(link), "{link}");
        }
    }
}
