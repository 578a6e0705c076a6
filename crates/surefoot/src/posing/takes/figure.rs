//! A character, measured for one take.

use super::pad::{PADS, Pad};
use crate::clip::Clip;
use crate::error::Error;
use crate::math::{Affine, Transform, Vec3};
use crate::posing::anatomy::Anatomy;
use crate::posing::puppet::Puppet;

pub(super) struct Figure {
    pub anatomy: Anatomy,
    pub pads: [Pad; PADS.len()],
    /// From model space at rest to each joint's own.
    unbind: Vec<Affine>,
    /// The hips, and the hands and feet that do not hang from them.
    carriers: Vec<usize>,
}

impl Figure {
    pub fn of(puppet: &Puppet) -> Self {
        Self::new(puppet.anatomy().clone(), puppet)
    }

    /// The one who plays `clip`. With no skin to show how it stands, the clip does.
    pub fn playing(puppet: &Puppet, clip: &Clip) -> Result<Self, Error> {
        if puppet.firm_skin().next().is_some() {
            return Ok(Self::of(puppet));
        }
        let (skeleton, humanoid) = (puppet.skeleton(), puppet.humanoid());
        let standing = skeleton.standing(humanoid, clip).unwrap_or_else(|| skeleton.flat_footed(humanoid, clip));
        Ok(Self::new(Anatomy::new(&standing, humanoid, &[])?, puppet))
    }

    fn new(anatomy: Anatomy, puppet: &Puppet) -> Self {
        let (skin, skeleton): (Vec<_>, _) = (puppet.firm_skin().collect(), &anatomy.skeleton);
        let ends = anatomy.limbs().filter_map(|limb| limb.end).filter(|&end| !skeleton.is_under(end, anatomy.hips));
        Self {
            pads: core::array::from_fn(|pad| Pad::measure(&anatomy, &skin, pad)),
            unbind: skeleton.model_affines(&[]).iter().map(Affine::inverse).collect(),
            carriers: ends.chain([anatomy.hips]).collect(),
            anatomy,
        }
    }

    /// For each joint, from where its skin rests in model space to where it is in character space.
    pub fn skinning(&self, pose: &[Transform]) -> Vec<Affine> {
        let (from_model, mut joints) =
            (Affine::from_transform(&self.anatomy.from_model), self.anatomy.skeleton.model_affines(pose));
        joints.iter_mut().zip(&self.unbind).for_each(|(joint, &unbind)| *joint = from_model * *joint * unbind);
        joints
    }

    pub fn hips(&self, pose: &[Transform]) -> Vec3 {
        self.anatomy.place(pose, self.anatomy.hips).translation
    }

    /// Whether a joint's translation may hold the body's travel.
    pub fn travels(&self, joint: usize) -> bool {
        self.carriers.iter().any(|&carrier| self.anatomy.skeleton.is_under(carrier, joint))
    }

    /// Whether a joint is of the body, and not above it.
    pub fn carries(&self, joint: usize) -> bool {
        self.carriers.iter().any(|&carrier| self.anatomy.skeleton.is_under(joint, carrier))
    }

    /// Moves the whole body rigidly, and leaves the root where it is.
    pub fn carry(&self, pose: &mut [Transform], motion: &Transform) {
        self.carriers.iter().for_each(|&joint| self.anatomy.carry(pose, joint, motion));
    }
}
