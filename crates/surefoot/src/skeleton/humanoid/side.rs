//! Left and right.

use core::str::FromStr;

use crate::error::Error;
use crate::names::named;

/// The character's own left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Towards +X in a pose.
    Left,
    /// Towards -X in a pose.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// `left` or `right`.
    pub const fn name(self) -> &'static str {
        ["left", "right"][self as usize]
    }
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        named("side", name, Self::BOTH.map(|side| (side.name(), side)))
    }
}
