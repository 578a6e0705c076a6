//! Text as it is safe to print.

use std::path::Path;

/// The first few of some names, quoted, and how many more there are.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 5;
    let mut names = names.into_iter();
    let show = |name: &str| if name.is_empty() { "(unnamed)".to_owned() } else { quoted(name) };
    let list = names.by_ref().take(SHOWN).map(show).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// A path with its control characters escaped, so that it cannot drive a terminal.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Text with its control characters escaped.
pub(crate) fn printable(text: &str) -> String {
    let escape = |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
    text.chars().map(escape).collect()
}

/// Text from a file, quoted and escaped, and cut short if it would flood a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 120;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
