//! What each foot needs to know before it decides: where it would land, and how it rolls if it is planted.

use crate::feet::Feet;
use crate::feet::place::{Place, Places};
use crate::feet::root::Roots;
use crate::feet::stage::Stage;
use crate::feet::state::{FeetState, LegState};
use crate::math::{Bounded, Lane, Vec3s, load, load_made, store, twins};
use crate::{Member, Quat, Vec3};

/// A foot lands no further from under its hip than the clip's does, or a short step if that is more, and a lunge.
const SHORT_STEP: f32 = 0.3;
const LUNGE: f32 = 0.12;

twins! {
    /// In ground space.
    pub(in crate::feet) struct Outlook, Outlooks {
        /// Where the animation would put the base on its next landing. It has no height.
        pub(super) landing: Place,
        /// How far a planted foot's place moves in this frame.
        pub(super) rolled: Vec3,
    }

    /// In body space.
    struct Clue, Clues {
        turn: Quat,
        contact_travel: Vec3,
        contact_rise: f32,
        base_travel: Vec3,
        anchor: Vec3,
        landing_base: Vec3,
        landing_hip: Vec3,
        to_landing: f32,
        to_support: f32,
    }
}

pub(in crate::feet) struct LookAhead<'a>(pub &'a Feet);

impl Stage for LookAhead<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, zero: L, members: &mut [Member<'_>]) {
        let root = load(zero, members, |member| &member.state.feet.root);
        for index in 0..self.0.rest.len() {
            let clue = load_made(zero, &*members, |member| self.clue(&member.state.feet, index));
            let outlook = Outlooks { landing: clue.landing(&root), rolled: clue.rolled() };
            store(&outlook, members, |member| &mut member.state.feet.legs[index].outlook);
        }
    }
}

impl LookAhead<'_> {
    #[inline]
    fn clue(&self, state: &FeetState, index: usize) -> Clue {
        let (LegState { foot, pose, beat, .. }, stride) = (&state.legs[index], state.stride(index, &self.0.clips));
        Clue {
            turn: foot.place.turn,
            contact_travel: pose.contact_travel,
            contact_rise: pose.contact_rise,
            base_travel: pose.base_travel,
            anchor: beat.anchor,
            landing_base: stride.landing_base,
            landing_hip: stride.landing.hip,
            to_landing: beat.to_landing,
            to_support: beat.until_next_support(),
        }
    }
}

impl<L: Lane> Clues<L> {
    #[inline(always)]
    fn landing(&self, root: &Roots<L>) -> Places<L> {
        let (mut aim, at_landing) = (root.predict(self.to_support), root.predict(self.to_landing));
        aim.point = (aim.point + aim.turn.yawed(self.anchor)).level();
        // A root that speeds up or turns would otherwise ask for a lunge.
        let from_hip = (aim.point - (at_landing.point + at_landing.turn.yawed(self.landing_hip))).level();
        let most = (self.landing_base - self.landing_hip).level().length().no_less_than(SHORT_STEP) + LUNGE;
        aim.point -= from_hip * (most / from_hip.length().at_least(most)).rest();
        aim
    }

    /// The travel of the point in contact is taken out; the roll from heel to toe remains.
    #[inline(always)]
    fn rolled(&self) -> Vec3s<L> {
        let (rolled, normal) = (self.turn * (self.base_travel - self.contact_travel), self.turn.y_axis());
        // A clip that presses into its floor would otherwise creep up and down a slope.
        let creep = normal.level() * self.contact_rise;
        let rolled = rolled - creep;
        Vec3s { y: rolled.y - normal.gradient().dot(creep), ..rolled }
    }
}
