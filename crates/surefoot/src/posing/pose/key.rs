//! The keys of the flat form.

use core::fmt;
use core::str::FromStr;

use super::posture::Posture;
use crate::error::Error;
use crate::names::unknown;
use crate::posing::parts::Limb;
use crate::skeleton::Part;

/// One number of a [`Pose`](super::Pose), such as `Hx`: capitals for the part, and a small letter for the axis.
///
/// A part's capitals are the initials of its name, except that the hips are `P`. Its values are radians. `O` is the
/// hips' offset and `Gx` and `Gz` place the pivot, in leg lengths; `Gy` turns the pivot. `LLy`, `RLy`, `LAy` and `RAy`
/// stretch a limb by a share of its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FlatKey {
    subject: Subject,
    axis: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Subject {
    Part(Part),
    Offset,
    Pivot,
    Stretch(Limb),
}

impl FlatKey {
    /// Every key, always in the same order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let subjects = Part::ALL.iter().copied().map(Subject::Part).chain([Subject::Offset, Subject::Pivot]);
        let stretches = Limb::ALL.map(|limb| Self { subject: Subject::Stretch(limb), axis: 1 });
        subjects.flat_map(|subject| (0..3).map(move |axis| Self { subject, axis })).chain(stretches)
    }

    /// The part that it turns, if it turns one.
    pub fn part(self) -> Option<Part> {
        match self.subject {
            Subject::Part(part) => Some(part),
            _ => None,
        }
    }

    pub(super) fn of(self, posture: &Posture) -> f32 {
        match self.subject {
            Subject::Part(part) => posture.angles[part as usize].to_array()[self.axis],
            Subject::Offset => posture.offset.to_array()[self.axis],
            Subject::Pivot => posture.pivot.to_array()[self.axis],
            Subject::Stretch(limb) => posture.stretch[limb as usize],
        }
    }

    pub(super) fn slot(self, posture: &mut Posture) -> &mut f32 {
        let vector = match self.subject {
            Subject::Part(part) => &mut posture.angles[part as usize],
            Subject::Offset => &mut posture.offset,
            Subject::Pivot => &mut posture.pivot,
            Subject::Stretch(limb) => return &mut posture.stretch[limb as usize],
        };
        match self.axis {
            0 => &mut vector.x,
            1 => &mut vector.y,
            _ => &mut vector.z,
        }
    }

    fn letters(self) -> impl Iterator<Item = char> {
        let words = match self.subject {
            Subject::Part(Part::Hips) => "pelvis",
            Subject::Part(part) => part.name(),
            Subject::Offset => "offset",
            Subject::Pivot => "ground",
            Subject::Stretch(limb) => limb.name(),
        };
        let initials = words.char_indices().filter(|&(place, letter)| place == 0 || letter.is_ascii_uppercase());
        initials.map(|(_, letter)| letter.to_ascii_uppercase()).chain([['x', 'y', 'z'][self.axis]])
    }
}

impl fmt::Display for FlatKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.letters().collect::<String>())
    }
}

impl FromStr for FlatKey {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|key| key.letters().eq(name.chars())).ok_or_else(|| {
            let names: Vec<String> = Self::all().map(|key| key.to_string()).collect();
            unknown("pose key", name, names.iter().map(String::as_str))
        })
    }
}
