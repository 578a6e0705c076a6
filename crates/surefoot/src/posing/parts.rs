//! How the parts of a humanoid relate, whatever the skeleton.

use core::str::FromStr;

use crate::error::Error;
use crate::math::Vec3;
use crate::names::named;
use crate::skeleton::{Part, Side};

pub(super) const PARTS: usize = Part::ALL.len();
/// Five fingers of three joints, thumb first.
pub(super) const FINGER_JOINTS: usize = 15;

/// Where the bones of a neutral thumb point: in the plane of the palm, forward of the fingers.
pub(super) const NEUTRAL_THUMB: Vec3 = Vec3::new(0.0, -0.8, 0.6);

impl Side {
    pub(super) fn outward(self) -> Vec3 {
        [Vec3::X, -Vec3::X][self as usize]
    }

    pub(super) fn arm(self) -> Limb {
        [Limb::LeftArm, Limb::RightArm][self as usize]
    }

    pub(super) fn fingers(self) -> &'static [Part] {
        &Part::ALL[Part::LeftThumbMetacarpal as usize + self as usize * FINGER_JOINTS..][..FINGER_JOINTS]
    }
}

/// An arm or a leg. A humanoid has these four, and no more will be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limb {
    /// From `leftUpperLeg` to `leftFoot`.
    LeftLeg,
    /// From `rightUpperLeg` to `rightFoot`.
    RightLeg,
    /// From `leftUpperArm` to `leftHand`.
    LeftArm,
    /// From `rightUpperArm` to `rightHand`.
    RightArm,
}

impl Limb {
    /// The legs, then the arms.
    pub const ALL: [Limb; 4] = [Limb::LeftLeg, Limb::RightLeg, Limb::LeftArm, Limb::RightArm];

    /// `leftLeg`, `rightLeg`, `leftArm` or `rightArm`.
    pub const fn name(self) -> &'static str {
        ["leftLeg", "rightLeg", "leftArm", "rightArm"][self as usize]
    }

    /// The limb whose upper bone, lower bone, hand or foot `part` is.
    pub fn of(part: Part) -> Option<Self> {
        Self::ALL.into_iter().find(|limb| limb.parts().contains(&part))
    }

    /// Its hand or foot.
    pub fn end(self) -> Part {
        self.parts()[2]
    }

    /// Which side it is on.
    pub(crate) fn side(self) -> Side {
        Side::BOTH[self as usize % 2]
    }

    pub(super) fn ending_in(part: Part) -> Option<Self> {
        Self::of(part).filter(|limb| limb.end() == part)
    }

    pub(super) fn parts(self) -> [Part; 3] {
        let upper = [Part::LeftUpperLeg, Part::RightUpperLeg, Part::LeftUpperArm, Part::RightUpperArm][self as usize];
        [0, 1, 2].map(|step| Part::ALL[upper as usize + step])
    }

    pub(super) fn is_leg(self) -> bool {
        matches!(self, Limb::LeftLeg | Limb::RightLeg)
    }

    pub(super) fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// Which way along Z the knee or elbow points in the neutral stance. It is also the sign of a bend about X.
    pub(super) fn bend_sign(self) -> f32 {
        if self.is_leg() { 1.0 } else { -1.0 }
    }
}

/// From its own name, or that of any of its three parts.
impl FromStr for Limb {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let by_part = Self::ALL.into_iter().flat_map(|limb| limb.parts().map(|part| (part.name(), limb)));
        named("limb", name, Self::ALL.map(|limb| (limb.name(), limb)).into_iter().chain(by_part))
    }
}

/// A set of pinned hands and feet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pins(u8);

impl Pins {
    /// Nothing is pinned.
    pub const NONE: Self = Self(0);
    /// Both feet.
    pub const FEET: Self = Self(0b0011);

    /// The same set, with this limb's hand or foot in it or not.
    pub fn with(self, limb: Limb, is_pinned: bool) -> Self {
        Self(self.0 & !(1 << limb as u8) | u8::from(is_pinned) << limb as u8)
    }

    /// Whether this limb's hand or foot is pinned.
    pub fn contains(self, limb: Limb) -> bool {
        self.0 & 1 << limb as u8 != 0
    }

    /// The limbs whose hand or foot is pinned.
    pub fn iter(self) -> impl Iterator<Item = Limb> {
        Limb::ALL.into_iter().filter(move |&limb| self.contains(limb))
    }

    pub(super) fn shared_with(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FromIterator<Limb> for Pins {
    fn from_iter<I: IntoIterator<Item = Limb>>(limbs: I) -> Self {
        limbs.into_iter().fold(Self::NONE, |pins, limb| pins.with(limb, true))
    }
}

/// From its VRM name, ignoring case and punctuation. The error gives the closest names.
impl FromStr for Part {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        named("part", name, part_names())
    }
}

pub(super) fn part_names() -> impl Iterator<Item = (&'static str, Part)> + Clone {
    Part::ALL.iter().map(|&part| (part.name(), part))
}

/// The part that carries `part` in a pose.
pub(super) fn parent(part: Part) -> Option<Part> {
    use Part::*;
    match (part, finger(part)) {
        (Hips, _) => None,
        (LeftUpperLeg | RightUpperLeg, _) => Some(Hips),
        (LeftShoulder | RightShoulder, _) => Some(UpperChest),
        (LeftEye | RightEye | Jaw, _) => Some(Head),
        (_, Some((side, index))) if index % 3 == 0 => Some(side.arm().end()),
        _ => Some(Part::ALL[part as usize - 1]),
    }
}

/// Which hand a finger joint is on, and its place among that hand's joints.
pub(super) fn finger(part: Part) -> Option<(Side, usize)> {
    let index = (part as usize).checked_sub(Part::LeftThumbMetacarpal as usize)?;
    Some((Side::BOTH[index / FINGER_JOINTS], index % FINGER_JOINTS))
}

/// The same part on the other side; a part in the middle is its own.
pub(super) fn opposite(part: Part) -> Part {
    use Part::*;
    let runs = [
        (LeftEye, RightEye),
        (LeftUpperLeg, RightUpperLeg),
        (LeftShoulder, RightShoulder),
        (LeftThumbMetacarpal, RightThumbMetacarpal),
    ];
    let across = runs.into_iter().find_map(|(left, right)| {
        let (place, count) = ((part as usize).checked_sub(left as usize)?, right as usize - left as usize);
        (place < 2 * count).then(|| Part::ALL[left as usize + (place + count) % (2 * count)])
    });
    across.unwrap_or(part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opposites_swap_left_and_right_and_parents_come_first() {
        for &part in Part::ALL {
            let swapped = part.name().replace("left", "#").replace("right", "left").replace('#', "right");
            assert_eq!(opposite(part).name(), swapped);
            assert_eq!(parent(opposite(part)), parent(part).map(opposite));
            assert!(parent(part) < Some(part));
        }
    }

    #[test]
    fn names_are_forgiving_and_errors_suggest() {
        assert_eq!("Left_Foot".parse(), Ok(Part::LeftFoot));
        assert_eq!("rightHand".parse(), Ok(Limb::RightArm));
        assert!("leftFot".parse::<Part>().unwrap_err().to_string().contains("are: \"leftFoot\""));
    }
}
