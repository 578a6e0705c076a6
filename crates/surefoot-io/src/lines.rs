//! The lines and numbers of text files.

use crate::error::{Error, Result};
use crate::text::quoted;

/// Each line with its number from 1, whether it ends in LF, CRLF or CR.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// A finite number on a line of a text file. A comma may stand for the point, as some exporters' locales have it.
pub(crate) fn number(word: &str, line: usize) -> Result<f64> {
    let parsed = word.parse::<f64>().or_else(|_| word.replacen(',', ".", 1).parse());
    let finite = parsed.ok().filter(|&value| (value as f32).is_finite());
    finite.ok_or_else(|| Error::invalid(format!("line {line} has {} where a finite number belongs", quoted(word))))
}
