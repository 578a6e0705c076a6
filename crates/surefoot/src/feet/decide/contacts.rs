//! Whether the body is on its feet, and where each leg is in its steps.

use super::Decision;
use crate::Vec3;
use crate::feet::FeetMode;
use crate::feet::body::LegPose;
use crate::feet::foot::Footing;
use crate::feet::gait::{Smoothing, Stride};
use crate::feet::state::LegState;

/// A trunk that leans further than this cosine, or hips that are less than this many leg lengths over every foot, are
/// not standing. The second of each pair is what it takes to stand again.
const UPRIGHT: [f32; 2] = [0.0, 0.2];
const OVER_FEET: [f32; 2] = [0.35, 0.45];

impl Decision<'_> {
    pub(in crate::feet) fn find_contacts(&mut self, smoothing: &mut Smoothing) {
        self.state.footing = self.footing();
        let Self { feet, state, frame, .. } = self;
        let root = &state.root;
        let travel = if root.is_moving() { root.heading.inverse().yawed(root.velocity) } else { Vec3::ZERO };
        state.playback.follow(frame, travel.length(), &feet.clips, smoothing);
        for index in 0..state.legs.len() {
            let Some(beat) = self.state.playback.beat(index, &self.feet.clips) else {
                self.watch_leg(index, travel);
                continue;
            };
            let leg = &mut self.state.legs[index];
            (leg.beat, leg.is_live) = (beat, false);
            if self.state.root.is_distorted.is_set() {
                self.distort_stride(index);
            }
        }
    }

    /// Finds the beat of a leg that no clip leads. `travel` is the root's velocity in body space.
    #[inline(never)]
    fn watch_leg(&mut self, index: usize, travel: Vec3) {
        let Self { feet, state, frame, .. } = self;
        let contact = frame.contacts.map(|contacts| contacts >> index & 1 == 1);
        let other_swing = state.cadences[index.checked_sub(1).unwrap_or(state.legs.len() - 1)].swing_time();
        let (leg, cadence) = (&mut state.legs[index], &mut state.cadences[index]);
        if state.is_first {
            cadence.start(&leg.pose, contact);
        } else {
            if !leg.is_live {
                cadence.resume(&leg.pose, &leg.beat, leg.beat.stride(index, &feet.clips), travel.length());
            }
            if state.footing != Footing::Firm {
                cadence.interrupt();
            }
            cadence.watch(&leg.pose, travel, contact, other_swing, frame.dt);
        }
        (leg.beat, leg.is_live) = (cadence.beat(state.root.velocity.length()), true);
    }

    /// A body that is mirrored or unevenly scaled has a stride of its own. The cadence, which is resting, holds it.
    #[cold]
    fn distort_stride(&mut self, index: usize) {
        let (state, clips) = (&mut *self.state, &self.feet.clips);
        let stride = Stride { leaving: *state.leaving(index, clips), ..state.stride(index, clips).clone() };
        let (beat, scale) = (&mut state.legs[index].beat, state.root.distortion);
        state.cadences[index].stride = stride.scaled(scale);
        (beat.anchor, beat.source) = (beat.anchor.scaled(scale), None);
    }

    fn footing(&self) -> Footing {
        let Self { feet, state, frame, .. } = self;
        let was_tumbling = usize::from(state.footing == Footing::Tumbling);
        let is_over = |(leg, rest): (&LegState, &LegPose)| {
            leg.pose.stretch.hip.y - leg.pose.gap > OVER_FEET[was_tumbling] * rest.stretch.hip.y
        };
        let is_standing = state.upright > UPRIGHT[was_tumbling] && state.legs.iter().zip(&feet.rest).any(is_over);
        match state.mode {
            _ if frame.airborne => Footing::Airborne,
            FeetMode::Cheap => Footing::Distant,
            FeetMode::Planned if is_standing => Footing::Firm,
            FeetMode::Planned => Footing::Tumbling,
        }
    }
}
