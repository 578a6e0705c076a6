//! Whether the body is on its feet, and where each leg is in its steps.

use super::Decision;
use crate::Vec3;
use crate::feet::FeetMode;
use crate::feet::body::LegPose;
use crate::feet::foot::Footing;
use crate::feet::gait::{Beat, ClipSteps, Smoothing, Stride};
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
        let mut other_swing = None;
        for index in 0..state.legs.len() {
            match state.playback.beat(index, &feet.clips) {
                Some(beat) => {
                    let leg = &mut state.legs[index];
                    (leg.beat, leg.is_live) = (beat, false);
                    if state.root.is_distorted.is_set() {
                        distort(leg, index, &feet.clips, state.root.distortion);
                    }
                }
                None => {
                    let other = other_swing.or(state.legs.last().map(|leg| leg.cadence.swing_time())).unwrap_or(0.0);
                    let leg = &mut state.legs[index];
                    let contact = frame.contacts.map(|contacts| contacts >> index & 1 == 1);
                    if state.is_first {
                        leg.cadence.start(&leg.pose, contact);
                    } else {
                        if !leg.is_live {
                            let stride = leg.stride(index, &feet.clips).clone();
                            leg.cadence.resume(&leg.pose, &leg.beat, stride, travel.length());
                        }
                        if state.footing != Footing::Firm {
                            leg.cadence.interrupt();
                        }
                        leg.cadence.watch(&leg.pose, travel, contact, other, frame.dt);
                    }
                    other_swing = Some(leg.cadence.swing_time());
                    (leg.beat, leg.is_live) = (leg.cadence.beat(state.root.velocity.length()), true);
                }
            }
        }
    }

    fn footing(&self) -> Footing {
        let Self { feet, state, frame, .. } = self;
        let was_tumbling = usize::from(state.footing == Footing::Tumbling);
        let is_over =
            |(leg, rest): (&LegState, &LegPose)| leg.pose.hip.y - leg.pose.gap > OVER_FEET[was_tumbling] * rest.hip.y;
        let is_standing = state.upright > UPRIGHT[was_tumbling] && state.legs.iter().zip(&feet.rest).any(is_over);
        match state.mode {
            _ if frame.airborne => Footing::Airborne,
            FeetMode::Cheap => Footing::Distant,
            FeetMode::Planned if is_standing => Footing::Firm,
            FeetMode::Planned => Footing::Tumbling,
        }
    }
}

/// A body that is mirrored or unevenly scaled has a stride of its own. The cadence, which is resting, holds it.
#[cold]
fn distort(leg: &mut LegState, index: usize, clips: &[ClipSteps], scale: Vec3) {
    let stride = Stride { leaving: *leg.leaving(index, clips), ..leg.stride(index, clips).clone() };
    leg.cadence.stride = stride.scaled(scale);
    leg.beat = Beat { anchor: leg.beat.anchor.scaled(scale), source: None, ..leg.beat };
}
