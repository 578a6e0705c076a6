//! Following the root, and the surfaces that carry it.

use super::Plan;
use crate::feet::place::{Carry, level};
use crate::feet::state::{FeetState, LegState};
use crate::frame::Frame;
use crate::math::Vec3;

/// A take may be played faster, or warped further, by about this much.
const HURRIED: f32 = 2.0;

impl Plan<'_> {
    /// Brings everything that is remembered into this frame's ground space.
    pub(super) fn follow_root(&mut self) {
        let (FeetState { root, carriage, legs, ground, .. }, &Frame { dt, velocity, .. }) =
            (&mut *self.state, self.frame);
        let given = velocity.map(|velocity| level(self.feet.ground_to_world.inverse() * velocity / root.unit));
        if self.is_first {
            root.start(given);
            (*carriage, *ground) = Default::default();
            return legs.iter_mut().for_each(|leg| leg.cadence = Default::default());
        }
        given.inspect(|&given| root.undo_rounding(given, dt));
        // In the air the body goes with the root. On the ground it ignores the root's steps.
        let (left_behind, is_grounded) = (Carry::by(-root.moved), !carriage.is_airborne);
        let follow = |surface: &mut _| self.scout.follow(surface).filter(|carry| root.keeps_up_with(carry, dt));
        let carrier = follow(&mut ground.trail.surface);
        ground.carry(&left_behind);
        carrier.inspect(|carrier| ground.carry(carrier));
        for LegState { foot, .. } in legs.iter_mut() {
            foot.carry(&left_behind, is_grounded);
            let own = follow(&mut foot.surface);
            if let Some(carry) = if foot.is_planted() { own } else { carrier } {
                foot.carry(&carry, is_grounded);
            }
            carrier.inspect(|carrier| foot.twist_by(-carrier.yaw()));
        }
        let carrier = carrier.unwrap_or_default();
        let mut rise = if is_grounded { root.moved.y - carrier.travel(-root.moved).y } else { 0.0 };
        for playing in self.frame.clips() {
            if let Some(take) = playing.clip.pick(&self.feet.clips).filter(|steps| steps.is_take()) {
                let time = playing.time_within(take.duration);
                let speed = take.velocity_between([time - dt, time]).length();
                root.allow(HURRIED * speed * self.frame.share_of(playing));
            }
        }
        if let Some(correction) = root.measure(given, &carrier, dt) {
            // Over a short way, a rise is a step like any other.
            let carried = if correction.length() > rise.abs() { core::mem::take(&mut rise) } else { 0.0 };
            legs.iter_mut().for_each(|leg| leg.foot.relocate(correction + Vec3::Y * carried));
            ground.trail.forget();
            self.is_displaced = true;
        }
        carriage.height.offset -= rise;
    }
}
