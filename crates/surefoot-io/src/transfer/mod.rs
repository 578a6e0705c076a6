//! Clips in files of their own, moved to a character.

mod file;
mod pairing;
mod side;
mod tracks;

pub use file::ClipFile;

use surefoot::posing::Puppet;
use surefoot::{Clip, Humanoid, Warning, WarningKind};

use crate::error::{Error, ErrorKind, Result};
use crate::gltf::ClipExtras;
use crate::model::Model;
use crate::text::{listed, quoted};
use pairing::{Likeness, Pairing};

/// A clip from another file, ready for a character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FittedClip {
    /// With the character's joint indices and units, and the name that it had.
    pub clip: Clip,
    /// Its morph weights and the like, for [`Model::add_clip_with`].
    pub extras: ClipExtras,
    /// What could not be carried over, one sentence each.
    pub warnings: Vec<Warning>,
}

impl Model {
    /// A clip of `source`, made to play on this model in the best way that there is: [fitted](Self::fit_clip) if the
    /// skeletons are the same, else retargeted if both are humanoids, else [fitted loosely](Self::fit_clip_loosely).
    ///
    /// `humanoid` is this model's map: its [own](Self::humanoid), or one that was corrected.
    pub fn adapt_clip(&self, humanoid: Option<&Humanoid>, source: &Model, clip: &Clip) -> Result<FittedClip, Error> {
        match self.fit_clip(source, clip) {
            Err(error) if error.kind() == ErrorKind::DifferentSkeleton => {}
            fitted => return fitted,
        }
        if let Some((ours, theirs)) =
            humanoid.and_then(|ours| Some((ours, source.humanoid_for(std::slice::from_ref(clip))?)))
        {
            return self.retarget(ours, source, &theirs, clip);
        }
        let mut fitted = self.fit_clip_loosely(source, clip).map_err(|error| {
            let creature = if humanoid.is_none() { self.label() } else { source.label() };
            let cause = error.to_string().lines().next().unwrap_or_default().to_owned();
            let advice = "cannot be retargeted: export the clip on the character's own skeleton";
            Error::new(error.kind(), format!("{cause}\n  {creature} is not a humanoid, so it {advice}"))
        })?;
        let name = quoted(clip.name());
        fitted.warnings.push(Warning::new(
            WarningKind::Converted,
            format!("clip {name} is for other proportions, so feet may not land where they did"),
        ));
        Ok(fitted)
    }

    fn retarget(&self, ours: &Humanoid, source: &Model, theirs: &Humanoid, clip: &Clip) -> Result<FittedClip> {
        let name = quoted(clip.name());
        let retargeted = || -> Result<Clip> {
            let player = Puppet::new(source.skeleton(), theirs, &source.skin_points())?;
            Ok(Puppet::new(self.skeleton(), ours, &self.skin_points())?.retarget(&player, clip)?)
        };
        let moved = retargeted().map_err(|error| {
            let message = format!("cannot retarget clip {name} of {} to {}: {error}", source.label(), self.label());
            Error::new(ErrorKind::DifferentSkeleton, message)
        })?;
        let (theirs, ours) = (source.label(), self.label());
        let warning =
            format!("clip {name} of {theirs} was retargeted to {ours}, so only the parts of a humanoid move in it");
        Ok(self.with_extras(
            source,
            clip,
            self.completed_at_rest(moved),
            vec![Warning::new(WarningKind::Converted, warning)],
        ))
    }

    /// `moved`, with whatever else `source` keeps with the `clip` that it was made from.
    fn with_extras(&self, source: &Model, clip: &Clip, moved: Clip, mut warnings: Vec<Warning>) -> FittedClip {
        let mut extras = self.extras_from(source, clip);
        let lost = listed(std::mem::take(&mut extras.lost).iter().map(String::as_str));
        if !lost.is_empty() {
            warnings.push(Warning::new(
                WarningKind::LeftOut,
                format!("clip {} animates what {} lacks: {lost}", quoted(clip.name()), self.label()),
            ));
        }
        FittedClip { clip: moved, extras, warnings }
    }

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
        let warning = Warning::new(
            WarningKind::LeftOut,
            format!("clip {} moves joints that {} lacks: {lost}", quoted(clip.name()), self.label()),
        );
        let moved = self.completed(Clip::new(clip.name(), tracks::transfer(&pairing)?)?);
        Ok(self.with_extras(source, clip, moved, if lost.is_empty() { Vec::new() } else { vec![warning] }))
    }
}
