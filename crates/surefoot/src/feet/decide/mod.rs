//! One character's decisions for one frame: from its animated legs to goals for its hips and ankles.

mod carriage;

use super::body::LegPose;
use super::foot::{Action, Foot, Footing, Situation};
use super::gait::Beat;
use super::ground::Ground;
use super::place::Carry;
use super::state::{FeetState, LegState};
use super::{Feet, FeetMode, FeetReport};
use crate::{Frame, Member, Vec3, World};

/// A trunk that leans further than this cosine, or hips that are less than this many leg lengths over every foot, are
/// not standing. The second of each pair is what it takes to stand again.
const UPRIGHT: [f32; 2] = [0.0, 0.2];
const OVER_FEET: [f32; 2] = [0.35, 0.45];

/// One character in one frame.
struct Decision<'a> {
    feet: &'a Feet,
    state: &'a mut FeetState,
    frame: &'a Frame,
    ground: Ground<'a>,
    /// There is no last frame to carry on from.
    is_first: bool,
}

impl Feet {
    pub(super) fn decide(&self, member: &mut Member<'_>, world: &dyn World) {
        let (state, character) = (&mut member.state.feet, member.state.id);
        let (origin, unit) = (state.root.origin, state.root.unit);
        let ground = Ground {
            world,
            origin,
            unit,
            to_world: self.ground_to_world,
            character,
            mask: self.settings.mask,
            rays: 0,
        };
        let is_first = !core::mem::replace(&mut state.is_placed, true);
        let mut decision = Decision { feet: self, state, frame: &member.frame, ground, is_first };

        decision.ride_surfaces();
        decision.find_contacts();
        let planted_before = decision.planted();
        decision.move_feet();
        decision.note_changes(planted_before);
        decision.carry_hips();
        decision.set_goals();

        member.report.feet = decision.report();
        member.report.rays += decision.ground.rays;
    }
}

impl Decision<'_> {
    /// Brings everything that is remembered into this frame's ground space.
    fn ride_surfaces(&mut self) {
        let Self { state, frame, ground, .. } = self;
        let velocity = frame.velocity.map(|velocity| ground.to_world.inverse() * velocity / ground.unit);
        if self.is_first {
            (state.hips, state.lean, state.lag, state.playback) = Default::default();
            return state.root.start(velocity);
        }
        let mut carrier = Carry::default();
        for (index, leg) in state.legs.iter_mut().enumerate() {
            leg.foot.stay_behind(state.root.moved);
            if let Some(carry) = ground.follow(&mut leg.foot.surface) {
                leg.foot.carry(&carry);
                carrier = if index == state.carrier { carry } else { carrier };
            }
        }
        state.root.measure(velocity, &carrier, frame.dt);
        // In the air the hips go with the root; on the ground they ignore its steps.
        if state.footing != Footing::Airborne {
            state.hips.height += carrier.travel(-state.root.moved).y - state.root.moved.y;
        }
    }

    fn find_contacts(&mut self) {
        let Self { feet, state, frame, .. } = self;
        let was_tumbling = usize::from(state.footing == Footing::Tumbling);
        let is_over =
            |(leg, rest): (&LegState, &LegPose)| leg.pose.hip.y - leg.pose.gap > OVER_FEET[was_tumbling] * rest.hip.y;
        let is_standing = state.upright > UPRIGHT[was_tumbling] && state.legs.iter().zip(&feet.rest).any(is_over);
        state.footing = match state.mode {
            _ if frame.airborne => Footing::Airborne,
            FeetMode::Cheap => Footing::Distant,
            FeetMode::Planned if is_standing => Footing::Firm,
            FeetMode::Planned => Footing::Tumbling,
        };

        let before = state.playback;

        let travel =
            if state.root.is_moving() { state.root.heading.inverse() * state.root.velocity } else { Vec3::ZERO };
        state.playback.follow(frame, travel.length(), &feet.clips);
        let mut other_swing = state.legs.last().map_or(0.0, |leg| leg.cadence.swing_time());
        for (index, leg) in state.legs.iter_mut().enumerate() {
            let was_live = core::mem::replace(&mut leg.is_live, state.playback.beat(index, &feet.clips).is_none());
            let contact = frame.contacts.map(|contacts| contacts >> index & 1 == 1);
            if !leg.is_live {
                continue;
            } else if self.is_first {
                leg.cadence.start(&leg.pose, contact);
                continue;
            } else if !was_live && let Some(beat) = before.beat(index, &feet.clips) {
                leg.cadence.resume(&leg.pose, &beat, travel.length());
            }
            if state.footing != Footing::Firm {
                leg.cadence.interrupt();
            }
            leg.cadence.watch(&leg.pose, travel, contact, other_swing, frame.dt);
            other_swing = leg.cadence.swing_time();
        }
    }

    /// Calls `visit` with each leg's index, foot and situation.
    fn each_foot(&mut self, mut visit: impl FnMut(usize, &mut Foot, &mut Situation<'_, '_>)) {
        let Self { feet, state, frame, ground, .. } = self;
        for (index, LegState { pose, foot, cadence, weights, .. }) in state.legs.iter_mut().enumerate() {
            let distorted;
            let beat = match (state.playback.beat(index, &feet.clips), state.root.distortion) {
                (None, _) => cadence.beat(state.root.velocity.length()),
                (Some(beat), None) => beat,
                (Some(beat), Some(scale)) => {
                    distorted = (beat.stride.scaled(scale), beat.leaving.scaled(scale));
                    Beat { stride: &distorted.0, leaving: &distorted.1, anchor: beat.anchor.scaled(scale), ..beat }
                }
            };
            let (root, footing, hips) = (&state.root, state.footing, state.hips.height);
            let settings = &feet.settings;
            visit(
                index,
                foot,
                &mut Situation {
                    settings,
                    ground,
                    root,
                    pose,
                    beat,
                    footing,
                    weights: *weights,
                    hips,
                    may_shuffle: false,
                    dt: frame.dt,
                },
            );
        }
    }

    fn move_feet(&mut self) {
        if self.is_first {
            return self.each_foot(|_, foot, now| foot.start(now));
        }
        // Feet take turns to shuffle: the most restless goes, if enough of the others are down.
        let (mut most_restless, mut planted) = ((0, 0.0), 0_u64);
        self.each_foot(|index, foot, now| {
            let restlessness = foot.restlessness(now.root, now.pose, now.beat.has_step, now.dt);
            most_restless = if restlessness > most_restless.1 { (index, restlessness) } else { most_restless };
            planted |= u64::from(foot.action == Action::Planted && now.beat.planted) << index;
        });
        let lifted = self.state.legs.len() - planted.count_ones() as usize;
        let needed = if 2 * (lifted + 1) <= self.state.legs.len() { 1.0 } else { 2.0 };
        // Feet in the air have first call on the frame's rays.
        for is_planted_turn in [false, true] {
            self.each_foot(|index, foot, now| {
                if is_planted_turn == (planted >> index & 1 == 1) {
                    now.may_shuffle = index == most_restless.0 && most_restless.1 >= needed && now.dt > 0.0;
                    foot.advance(now);
                }
            });
        }
    }

    /// One bit a leg.
    fn planted(&self) -> u64 {
        self.state.legs.iter().enumerate().map(|(index, leg)| u64::from(leg.foot.is_supported()) << index).sum()
    }

    fn note_changes(&mut self, planted_before: u64) {
        for (index, leg) in self.state.legs.iter_mut().enumerate() {
            leg.has_changed = !self.is_first && leg.foot.is_supported() != (planted_before >> index & 1 == 1);
            if leg.has_changed && leg.foot.is_supported() {
                self.state.carrier = index;
            }
        }
    }

    fn report(&self) -> FeetReport {
        let FeetState { root, hips, legs, carrier, .. } = &*self.state;
        let (slope, rise) = legs[(carrier + 1) % legs.len()].foot.terrain();
        FeetReport {
            planted: self.planted(),
            follows_clip: legs.iter().any(|leg| !leg.is_live),
            slope,
            rise: rise.map(|rise| rise * root.unit),
            support_height: root.origin.dot(self.ground.to_world * Vec3::Y) + hips.height * root.unit,
        }
    }
}
