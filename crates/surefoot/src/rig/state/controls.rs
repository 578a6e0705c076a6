//! One character's weights and targets, as the host has set them.

use crate::gaze::Weapon;
use crate::math::Lane;
use crate::near::Goal;
use crate::skeleton::{Part, Side};

/// The parts that full-body reach can pull.
pub(crate) const REACHERS: [Part; 5] = [Part::LeftHand, Part::RightHand, Part::LeftFoot, Part::RightFoot, Part::Head];

/// How much of something is applied, from 0, the clip, to 1. Every weight starts at 1, and fades when it is changed.
/// The weight of a whole behaviour multiplies those of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weight {
    /// All of the feet, and the hips with them.
    Feet,
    /// Every foot's lock. At 0 the feet still meet the ground, but slide as they do in the clip.
    Locks,
    /// One foot, by its place in [`Rig::legs`](crate::Rig::legs).
    Foot(usize),
    /// One foot's lock.
    Lock(usize),
    /// Both hands.
    Hands,
    /// One hand.
    Hand(Side),
    /// One hand's bracing on walls. At 0 it casts no rays, and still goes to a target.
    Walls(Side),
    /// The gaze.
    Gaze,
    /// Full-body reach.
    Reach,
    /// The pull of one hand, one foot or the head in full-body reach.
    ReachOf(Part),
    /// One chain, by its place in [`Rig::chains`](crate::Rig::chains).
    Chain(usize),
    /// The aiming of the weapon.
    Aim,
}

/// Something that can be given a [`Goal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effector {
    /// The spine, neck, head and eyes turn to it.
    Gaze,
    /// The arm alone puts the palm on it.
    Hand(Side),
    /// The whole body brings this hand's, foot's or head's joint to it.
    Reach(Part),
    /// The chain at this place in [`Rig::chains`](crate::Rig::chains) puts its tip on it.
    Chain(usize),
    /// The spine, and then the wrist, point the character's [weapon](crate::State::set_weapon) at it.
    Aim,
}

impl Effector {
    const FIXED: usize = 4 + REACHERS.len();

    pub(crate) fn slot(self) -> Option<usize> {
        match self {
            Self::Gaze => Some(0),
            Self::Hand(side) => Some(1 + side as usize),
            Self::Aim => Some(3),
            Self::Reach(part) => Some(4 + REACHERS.iter().position(|&reacher| reacher == part)?),
            Self::Chain(chain) => chain.checked_add(Self::FIXED),
        }
    }
}

/// A goal, which keeps its other fields while it has no position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Slot {
    pub goal: Goal,
    pub is_set: bool,
}

#[derive(Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Controls {
    pub legs: usize,
    pub weights: Vec<f32>,
    slots: Vec<Slot>,
    pub weapon: Option<Weapon>,
    /// These spare an ordinary step from reading the lists. The first is cleared by whatever changes a weight.
    pub are_faded_in: bool,
    may_have_goals: bool,
}

impl Controls {
    const FIXED_WEIGHTS: usize = 10 + REACHERS.len();

    pub fn new(legs: usize, chains: usize) -> Self {
        let weights = vec![1.0; Self::FIXED_WEIGHTS + 2 * legs + chains];
        Self { legs, weights, slots: vec![Slot::default(); Effector::FIXED + chains], ..Self::default() }
    }

    pub fn fits(&self, other: &Self) -> bool {
        (self.legs, self.weights.len(), self.slots.len()) == (other.legs, other.weights.len(), other.slots.len())
    }

    /// A weight's place in `weights`.
    pub fn index(&self, weight: Weight) -> Option<usize> {
        let of_leg = |leg: usize, offset: usize| (leg < self.legs).then(|| Self::FIXED_WEIGHTS + 2 * leg + offset);
        let index = match weight {
            Weight::Feet => 0,
            Weight::Locks => 1,
            Weight::Gaze => 2,
            Weight::Reach => 3,
            Weight::Hands => 4,
            Weight::Hand(side) => 5 + side as usize,
            Weight::Walls(side) => 7 + side as usize,
            Weight::Aim => 9,
            Weight::ReachOf(part) => 10 + REACHERS.iter().position(|&reacher| reacher == part)?,
            Weight::Foot(leg) => of_leg(leg, 0)?,
            Weight::Lock(leg) => of_leg(leg, 1)?,
            Weight::Chain(chain) => chain.checked_add(Self::FIXED_WEIGHTS + 2 * self.legs)?,
        };
        (index < self.weights.len()).then_some(index)
    }

    pub fn weight(&self, weight: Weight) -> f32 {
        self.index(weight).map_or(0.0, |index| self.weights[index])
    }

    pub fn set_weight(&mut self, weight: Weight, value: f32) {
        if let Some(index) = self.index(weight).filter(|_| !value.is_nan()) {
            self.are_faded_in &= self.weights[index] == value.within(0.0, 1.0);
            self.weights[index] = value.within(0.0, 1.0);
        }
    }

    pub fn slot(&self, effector: Effector) -> Option<&Slot> {
        self.slots.get(effector.slot()?)
    }

    pub fn slot_mut(&mut self, effector: Effector) -> Option<&mut Slot> {
        self.may_have_goals = true;
        self.slots.get_mut(effector.slot()?)
    }

    pub fn goal(&self, effector: Effector) -> Option<&Goal> {
        self.slot(effector).filter(|slot| slot.is_set).map(|slot| &slot.goal)
    }

    pub fn goals(&self) -> impl Iterator<Item = &Goal> {
        let slots = if self.may_have_goals { &self.slots[..] } else { &[] };
        slots.iter().filter(|slot| slot.is_set).map(|slot| &slot.goal)
    }

    pub fn notice_cleared_goals(&mut self) {
        let has_goals = self.goals().next().is_some();
        self.may_have_goals = has_goals;
    }
}

impl Clone for Controls {
    fn clone(&self) -> Self {
        Self { weights: self.weights.clone(), slots: self.slots.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.legs, self.are_faded_in, self.may_have_goals) = (source.legs, source.are_faded_in, source.may_have_goals);
        self.weapon = source.weapon;
        self.weights.clone_from(&source.weights);
        self.slots.clone_from(&source.slots);
    }
}
