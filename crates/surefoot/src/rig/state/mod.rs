//! What one character remembers between frames.

mod actions;
mod controls;
mod journal;
mod travel;

pub(super) use controls::{Controls, REACHERS, Slot};
pub use controls::{Effector, Weight};
pub(super) use journal::Journal;
pub(super) use travel::{Playhead, Travel};

use crate::feet::{FeetMode, FeetState};
use crate::gaze::{Attention, Weapon};
use crate::hands::{Activity, Hand};
use crate::math::Ease;
use crate::near::{Follower, Goal, Motion};
use crate::offsets::{Impulses, Posture};
use crate::posing::Leaning;
use crate::prefetch::prefetch_front;
use crate::skeleton::{Part, Side};

/// What one character remembers between frames. Make one with [`Rig::new_state`](crate::Rig::new_state).
/// A clone that is given the same frames gives the same bits.
#[derive(Debug, PartialEq)]
#[repr(C)]
pub struct State {
    pub(crate) id: u64,
    pub(crate) controls: Controls,
    /// Each of the controls' weights on its way, with the clips' weights multiplied in.
    pub(crate) fades: Vec<Ease<f32>>,
    pub(crate) journal: Journal,
    pub(crate) motion: Motion,
    pub(crate) travel: Travel,
    pub(crate) feet: FeetState,
    pub(crate) chains: Vec<Follower>,
    pub(crate) upper: Upper,
}

/// What the behaviours after the feet remember, but for the chains.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(crate) struct Upper {
    /// Whether any of them, or any chain, has the pose away from the clip.
    pub is_awake: bool,
    /// Whether they ran in the last step, if only to look for walls.
    pub has_run: bool,
    /// For each hand, whether its faded weights let it look for walls.
    pub wants_walls: [bool; 2],
    pub activity: Activity,
    pub reach_followers: [Follower; REACHERS.len()],
    pub leaning: Leaning,
    pub gaze: Attention,
    pub aim: Attention,
    /// The last that it was given.
    pub weapon: Weapon,
    pub posture: Posture,
    pub impulses: Impulses,
    pub hands: [Hand; 2],
}

impl State {
    /// Sets the id that this character's rays carry, so that the world can skip its collider. Default 0.
    pub fn set_id(&mut self, id: u64) {
        self.id = id;
    }

    /// Chooses how much work the feet do. The change is blended. Default [`FeetMode::Planned`].
    /// In [`FeetMode::Cheap`] the hands do not look for walls either.
    pub fn set_feet_mode(&mut self, mode: FeetMode) {
        self.feet.mode = mode;
    }

    /// How much of a part's target full-body reach takes.
    pub(super) fn reach_weight(&self, part: Part) -> f32 {
        self.faded_weight(Weight::Reach) * self.faded_weight(Weight::ReachOf(part))
    }

    /// Whether anything but the feet and the search for walls has to run.
    #[inline]
    pub(super) fn has_upper_work(&self) -> bool {
        self.upper.is_awake || self.controls.goals().next().is_some()
    }

    /// Makes the next step start afresh, with no blend. Moves of more than about two legs' lengths do so by themselves.
    pub fn teleport(&mut self) {
        self.feet.forget_place();
        self.motion.is_placed = false;
    }

    /// Fades a weight to `value`, which is kept from 0 to 1. Before the first step it takes that value at once.
    /// NaN, or a leg or chain that the rig lacks, changes nothing.
    pub fn set_weight(&mut self, weight: Weight, value: f32) {
        self.controls.set_weight(weight, value);
    }

    /// Ends every fade, so that the next step has each weight as it was set.
    pub fn finish_fades(&mut self) {
        self.fades.iter_mut().zip(&self.controls.weights).for_each(|(fade, &weight)| *fade = Ease::at(weight));
        self.notice_faded_weights();
    }

    /// Passes the faded weights on to the behaviours that keep their own.
    pub(crate) fn notice_faded_weights(&mut self) {
        let has_weight = |weight| self.faded_weight(weight) > 0.0;
        let wants_walls = |side| [Weight::Hands, Weight::Hand(side), Weight::Walls(side)].into_iter().all(has_weight);
        self.upper.wants_walls = Side::BOTH.map(wants_walls);
        let [feet, locks] = [Weight::Feet, Weight::Locks].map(|weight| self.faded_weight(weight));
        for leg in 0..self.controls.legs {
            let [foot, lock] = [Weight::Foot(leg), Weight::Lock(leg)].map(|weight| self.faded_weight(weight));
            self.feet.set_weights(leg, feet * foot, locks * lock);
        }
    }

    /// What every step reads of it.
    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch_front(self, core::mem::offset_of!(Self, upper) + core::mem::offset_of!(Upper, reach_followers));
    }

    /// The value that a weight was set to.
    pub fn weight(&self, weight: Weight) -> f32 {
        self.controls.weight(weight)
    }

    /// The value that a weight had in the last step, part way through any fade, and with the clips' weights in it.
    pub fn faded_weight(&self, weight: Weight) -> f32 {
        self.controls.index(weight).and_then(|index| self.fades.get(index)).map_or(0.0, Ease::value)
    }

    /// Gives an effector a [`Goal`], or a point in world space, until it is changed or cleared. Call it every frame for
    /// a target that moves. Taking one, and a leap to another, are smoothed. It ends a hand's interaction.
    pub fn set_target(&mut self, effector: Effector, goal: impl Into<Goal>) {
        self.end_interaction(effector);
        if let Some(slot) = self.controls.slot_mut(effector) {
            *slot = Slot { goal: goal.into(), is_set: true };
        }
    }

    /// Lets it return smoothly to the clip. A hand lets go of whatever it holds.
    pub fn clear_target(&mut self, effector: Effector) {
        self.end_interaction(effector);
        if let Some(slot) = self.controls.slot_mut(effector) {
            slot.is_set = false;
        }
    }

    /// The target that it has been given, if any.
    pub fn target(&self, effector: Effector) -> Option<Goal> {
        self.controls.goal(effector).copied()
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self {
            controls: self.controls.clone(),
            fades: self.fades.clone(),
            feet: self.feet.clone(),
            journal: self.journal.clone(),
            chains: self.chains.clone(),
            ..*self
        }
    }

    /// Allocates nothing between states of one rig, so it suits rollback.
    fn clone_from(&mut self, source: &Self) {
        let Self { id, controls, fades, journal, motion, travel, feet, upper, chains } = source;
        (self.id, self.motion, self.upper) = (*id, *motion, *upper);
        self.travel = *travel;
        self.controls.clone_from(controls);
        self.fades.clone_from(fades);
        self.journal.clone_from(journal);
        self.feet.clone_from(feet);
        self.chains.clone_from(chains);
    }
}
