//! Why a value does not fit its type. Serde hands over the facts of each fault, and the words are chosen here.

use core::fmt;

use serde::de;

use super::node::Node;
use super::wording::printable;
use crate::names::unknown;

#[derive(Debug)]
pub(super) struct Mismatch {
    /// Such as `.gaze.joints[1]`. It grows at the front, as the error is handed up.
    place: String,
    words: String,
}

impl Mismatch {
    fn new(words: String) -> Self {
        Self { place: String::new(), words }
    }

    pub fn of(found: &Node, wanted: &str) -> Self {
        let found = match found {
            Node::Leaf(value) => printable(&value.to_string()),
            Node::List(items) => format!("a list of {}", items.len()),
            Node::Object(_) => "an object".to_owned(),
        };
        Self::new(format!("expected {wanted}, but found {found}"))
    }

    pub fn under(self, key: &str) -> Self {
        Self { place: format!(".{key}{}", self.place), ..self }
    }

    pub fn in_item(self, index: usize) -> Self {
        Self { place: format!("[{index}]{}", self.place), ..self }
    }

    pub fn place(&self) -> &str {
        self.place.strip_prefix('.').unwrap_or(&self.place)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.words)
    }
}

impl core::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message.to_string().lines().map(printable).collect::<Vec<_>>().join("\n"))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::custom(unknown("choice", name, known.iter().copied()))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::custom(unknown("key", name, known.iter().copied()))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(format!("the key {name:?} is missing"))
    }
}
