//! Following the root, and the surfaces that carry it.

use super::Plan;
use crate::feet::planar::{SurfaceMotion, level};
use crate::feet::state::{FeetState, LegState};
use crate::frame::Frame;
use crate::math::Vec3;

/// A take may be played faster, or warped further, by about this much.
const HURRIED: f32 = 2.0;

impl Plan<'_> {
    /// Brings everything that is remembered into this frame's ground space.
    pub(super) fn follow_root(&mut self) {
        let (FeetState { root, locomotion, legs, ground, .. }, &Frame { dt, velocity, .. }) =
            (&mut *self.state, self.frame);
        let given = velocity.map(|velocity| level(self.feet.ground_to_world.inverse() * velocity / root.unit));
        if self.is_first {
            root.start(given);
            (*locomotion, *ground) = Default::default();
            return legs.iter_mut().for_each(|leg| leg.cadence = Default::default());
        }
        given.inspect(|&given| root.undo_rounding(given, dt));
        // In the air the body goes with the root. On the ground it ignores the root's steps.
        let (left_behind, is_grounded) = (SurfaceMotion::by(-root.moved), !locomotion.is_airborne);
        let follow = |surface: &mut _| self.probe.follow(surface).filter(|carry| root.keeps_up_with(carry, dt));
        let platform = follow(&mut ground.profile.surface);
        ground.carry(&left_behind);
        platform.inspect(|platform| ground.carry(platform));
        for LegState { foot, .. } in legs.iter_mut() {
            foot.carry(&left_behind, is_grounded);
            let own = follow(&mut foot.surface);
            if let Some(carry) = if foot.is_planted() { own } else { platform } {
                foot.carry(&carry, is_grounded);
            }
            platform.inspect(|platform| foot.twist_by(-platform.yaw()));
        }
        let platform = platform.unwrap_or_default();
        let mut rise = if is_grounded { root.moved.y - platform.travel(-root.moved).y } else { 0.0 };
        for playing in self.frame.clips() {
            if let Some(take) = playing.clip.pick(&self.feet.clips).filter(|steps| steps.is_take()) {
                let time = playing.time_within(take.duration);
                let speed = take.velocity_between([time - dt, time]).length();
                root.allow(HURRIED * speed * self.frame.share_of(playing));
            }
        }
        if let Some(correction) = root.measure(given, &platform, dt) {
            // Over a short way, a rise is a step like any other.
            let carried = if correction.length() > rise.abs() { core::mem::take(&mut rise) } else { 0.0 };
            legs.iter_mut().for_each(|leg| leg.foot.relocate(correction + Vec3::Y * carried));
            ground.profile.forget();
            self.is_displaced = true;
        }
        locomotion.height.offset -= rise;
    }
}
