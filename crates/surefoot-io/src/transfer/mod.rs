//! Clips in files of their own, moved to a character with the same skeleton.

mod file;
mod pairing;
mod tracks;

pub use file::ClipFile;

use surefoot::Clip;

use crate::Model;
use crate::error::{Error, ErrorKind, Result};
use crate::text::{listed, quoted};
use pairing::{Likeness, Pairing};

/// A clip from another file, ready for a character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FittedClip {
    /// With the character's joint indices and units, and the name that it had.
    pub clip: Clip,
    /// What could not be carried over, one sentence each.
    pub warnings: Vec<String>,
}

impl Model {
    /// A clip of `source`, made to play on this model. Joints are matched by name, ignoring namespaces.
    ///
    /// The two may differ in units, in the nodes around their skeletons, and in joints that only one has. If their
    /// names, tree, bone axes or proportions differ, the error is [`ErrorKind::DifferentSkeleton`], and says how.
    pub fn fit_clip(&self, source: &Model, clip: &Clip) -> Result<FittedClip, Error> {
        self.fit(source, clip, Likeness::Same)
    }

    /// As [`fit_clip`](Self::fit_clip), but bones may differ in length. They keep this model's lengths and take the
    /// clip's rotations, so feet and hands do not land quite where they did.
    pub fn fit_clip_loosely(&self, source: &Model, clip: &Clip) -> Result<FittedClip, Error> {
        self.fit(source, clip, Likeness::AnyProportions)
    }

    fn fit(&self, source: &Model, clip: &Clip, likeness: Likeness) -> Result<FittedClip> {
        let pairing = Pairing::new(self, source, clip, likeness).map_err(|difference| {
            let (name, theirs, ours) = (quoted(clip.name()), source.label(), self.label());
            let advice = "retarget it, or export it on the character's own skeleton";
            let message =
                format!("clip {name} of {theirs} is for another skeleton than {ours}'s: {difference}\n  {advice}");
            Error::new(ErrorKind::DifferentSkeleton, message)
        })?;
        let lost = listed(pairing.lost_joints().map(|joint| source.skeleton().joints()[joint].name.as_str()));
        let warning = format!("clip {} moves joints that {} lacks: {lost}", quoted(clip.name()), self.label());
        let clip = self.completed(Clip::new(clip.name(), tracks::transfer(&pairing)?)?);
        Ok(FittedClip { clip, warnings: if lost.is_empty() { Vec::new() } else { vec![warning] } })
    }
}
