//! Which feet bear weight, and when each will next land.

use super::{Plan, UNDER_WAY};
use crate::feet::gait::{Gait, StepPhase, Stride, seems_to_bear};
use crate::feet::state::{FeetState, LegState};
use crate::frame::Frame;
use crate::math::{Lane, Vec3, closed_share};

/// A body that leans further than this cosine is not on its feet.
const UPRIGHT: f32 = 0.5;
const ANCHOR_HALF_LIFE: f32 = 0.022;

impl Plan<'_> {
    /// From the host's curves, or the clips' steps, or else the poses alone.
    pub(super) fn find_contacts(&mut self) {
        let displacement = self.displacement();
        let (FeetState { root, locomotion, legs, upright, .. }, &Frame { dt, contacts, .. }) =
            (&mut *self.state, self.frame);
        let (clips, velocity) = (&self.feet.clips, root.heading.inverse().yawed(root.velocity));
        let settling = if self.is_first { 1.0 } else { closed_share(ANCHOR_HALF_LIFE, dt) };
        let gait = locomotion.playback.follow(self.frame, clips);
        let planted = legs.iter().filter(|leg| leg.foot.is_planted()).count();
        for (index, LegState { pose, cadence, phase, foot, .. }) in legs.iter_mut().enumerate() {
            let (was_released, bore) = (phase.is_released, phase.bears || phase.is_released);
            let standing = Stride::standing(self.feet.rest[index].base + displacement, pose.stretch);
            let foretold = gait.and_then(|gait| {
                let phase = locomotion.playback.phase(index, clips, standing)?;
                let stride = standing.lerp(&phase.stride, gait.share);
                // Footwork on the spot, such as a kick, is no stride.
                let has_rhythm = phase.has_rhythm && (!gait.is_take || root.speed > UNDER_WAY && *upright > UPRIGHT);
                Some(StepPhase { stride: stride.scaled(root.distortion), has_rhythm, ..phase })
            });
            pose.contact_travel = if self.is_first { velocity * -dt } else { pose.contact_travel };
            let seems_to = seems_to_bear(pose, root, bore, dt.at_least(1e-6));
            let bears = match (contacts, foretold) {
                (Some(contacts), _) => contacts >> index & 1 == 1,
                _ if dt <= 0.0 && !self.is_first => bore,
                // A take on the spot cannot show which of its feet the floor goes with, but a root at rest does.
                (_, Some(foretold)) if gait.is_some_and(|gait| gait.is_take) => {
                    if root.is_active() {
                        foretold.bears
                    } else {
                        seems_to
                    }
                }
                (_, Some(foretold)) => foretold.confirmed(pose, bore || self.is_first, seems_to),
                _ => seems_to || locomotion.playback.is_playing() && root.speed < UNDER_WAY && pose.gap < 0.02,
            };
            let bears = bears && *upright > UPRIGHT;
            cadence.watch(pose, bears, root, dt);
            let anchor = phase.stride.anchor;
            *phase = StepPhase { bears, ..foretold.unwrap_or_else(|| cadence.phase(standing)) };
            // A stride is scaled about its anchor, so the foot would jump with it.
            phase.stride.anchor = match gait.filter(|gait| gait.is_take && !self.is_first) {
                // Each of a take's stances has its own, so it changes only as the foot itself moves.
                Some(gait) => {
                    anchor
                        + (phase.stride.anchor - anchor)
                            .no_longer_than((pose.contact_travel + gait.velocity * dt).length())
                }
                None => anchor.lerp(phase.stride.anchor, settling),
            };
            if bears
                && !self.is_first
                && (dt > 0.0 && foot.is_spent(phase, planted > 1, foretold.is_some())
                    || was_released && phase.is_past_mid_stance())
            {
                *phase = phase.released();
            }
        }
        locomotion.follows_clip = gait.is_some();
        locomotion.gait = match gait {
            Some(gait) => Gait { velocity: gait.velocity.scaled(root.distortion), ..gait },
            None => learnt_gait(legs),
        };
    }
}

/// The mean of what each leg's last step showed, while all of them keep their rhythm.
fn learnt_gait(legs: &[LegState]) -> Gait {
    let count = legs.len() as f32;
    let Some(step_time) = legs.iter().map(|leg| leg.cadence.step_time()).sum::<Option<f32>>() else {
        return Gait { share: 1.0, ..Gait::default() };
    };
    let velocity = legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.cadence.velocities[0]) / count;
    Gait { velocity, share: 1.0, own_step_time: step_time / count, own_speed: velocity.length(), is_take: false }
}
