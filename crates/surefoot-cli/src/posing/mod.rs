//! What `pose` and `tween` share.

pub mod files;
pub mod overlay;

use anyhow::{Context, Result, anyhow};
use surefoot::posing::{Limb, Puppet};
use surefoot::{Clip, Part};

use crate::character::Character;

/// Of several humanoids in the file, it is the one that `clips` move.
pub fn puppet(character: &Character, clips: &[Clip]) -> Result<Puppet> {
    let (model, label) = (&character.model, character.model.label());
    let humanoid = character.humanoid_for(clips)?.ok_or_else(|| {
        anyhow!(
            "{label} cannot be posed, because it is not a humanoid\n  `surefoot inspect` shows what was found in it"
        )
    })?;
    Puppet::new(model.skeleton(), &humanoid, &model.skin_points()).with_context(|| format!("{label} cannot be posed"))
}

/// The limb of the hand or foot that `--pin` names.
pub fn pinned(name: &str) -> Result<Limb, String> {
    let part = name.parse::<Part>().map_err(|error| error.to_string())?;
    Limb::of(part)
        .filter(|limb| limb.end() == part)
        .ok_or_else(|| "pin leftFoot, rightFoot, leftHand or rightHand".to_owned())
}
