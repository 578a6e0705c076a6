//! Which joint is which part of a person.

mod axes;
mod body;
mod build;
mod detect;
mod fingers;
mod label;
mod limb;
mod pair;
mod part;
mod side;
mod survey;
mod trunk;
mod validity;

pub use part::Part;
pub use side::Side;

/// Which joint plays each [`Part`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Humanoid {
    joints: [Option<usize>; Part::ALL.len()],
}

impl Humanoid {
    /// A map given part by part, with joints by their index.
    pub fn from_parts(parts: impl IntoIterator<Item = (Part, usize)>) -> Self {
        let empty = Self { joints: [None; Part::ALL.len()] };
        parts.into_iter().fold(empty, |humanoid, (part, joint)| humanoid.with_part(part, Some(joint)))
    }

    /// The same map with one part changed, or removed by `None`.
    pub fn with_part(mut self, part: Part, joint: Option<usize>) -> Self {
        self.joints[part as usize] = joint;
        self
    }

    /// The index of the joint that plays `part`, if any does.
    pub fn joint(&self, part: Part) -> Option<usize> {
        self.joints[part as usize]
    }

    /// Every part that has a joint, with that joint's index.
    pub fn parts(&self) -> impl Iterator<Item = (Part, usize)> + '_ {
        Part::ALL.iter().filter_map(|&part| Some((part, self.joint(part)?)))
    }
}
