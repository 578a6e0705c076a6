//! Turning a foot to lie on its ground.

use super::Foot;
use super::context::FootContext;
use super::shape::{MOST_TILT, MOST_TWIST, Shape};
use crate::math::{Decay, Lane, Spring, Vec3};

/// How far a sole skids for each radian that it pivots.
const PIVOT: f32 = 0.019;
/// A leg is cramped as its floor goes from the first height over the body's to the second.
const CRAMPED: [f32; 2] = [0.057, 0.17];
/// The most of its toe-off that a cramped leg gives up.
const MOST_LEVELLED: f32 = 0.52;
/// A foot that is animated higher than this, in leg lengths, lies less and less on the slope.
const OFF_THE_GROUND: f32 = 0.12;
/// How much more of it a locked foot takes out for each leg length by which its leg is shortened.
const UNBEND: f32 = 65.0;
const HALF_LIFE: f32 = 0.055;

impl Foot {
    pub(in crate::feet) fn twist_by(&mut self, angle: f32) {
        self.shape.twist.offset += angle;
    }

    /// How cramped its leg is by hips that are near, from 0 to 1.
    pub(super) fn cramp(&self, now: &FootContext<'_>) -> f32 {
        ((self.floor.offset - now.hips - CRAMPED[0]) / (CRAMPED[1] - CRAMPED[0])).within(0.0, 1.0)
    }

    /// Turns it to keep its heading while it is locked, and to meet its ground.
    pub(super) fn turn(&mut self, now: &FootContext<'_>, is_free: bool) {
        let (is_landing, gradient) = (is_free && self.landing.seconds < 0.2, self.under.tread.gradient);
        let gradient = match () {
            () if now.is_airborne => Vec3::ZERO,
            () if is_landing => self.support().gradient,
            () => gradient,
        } * (2.0 - now.gap / OFF_THE_GROUND).within(0.0, 1.0);
        let unbent = (self.shape.level_out.offset + self.crouch * UNBEND).within(0.0, MOST_LEVELLED);
        // On a higher tread, its ankle could not bend so far.
        let unbent = unbent * f32::from(now.phase.has_rhythm) * (1.0 - self.cramp(now));
        let cramp = now.freedom * if self.is_locked { unbent } else { MOST_LEVELLED * self.cramp(now) };
        let facing = self.shape.print.facing;
        let Shape { twist, tilt, flatten, level_out, .. } = &mut self.shape;
        let decay = Decay::new(HALF_LIFE, now.dt);
        *level_out = decay.towards(*level_out, cramp).settled();
        *tilt = decay.towards(*tilt, gradient.no_longer_than(MOST_TILT)).settled();
        let is_on_stairs = self.landing.is_on_stairs && (is_free || now.pose.pitch > 0.0) && now.phase.has_rhythm;
        *flatten = decay.towards(*flatten, f32::from(is_on_stairs) * now.freedom).settled();
        if !self.is_locked || now.is_take {
            *twist = decay.of(*twist).settled();
        } else if now.dt > 0.0 {
            let held = (twist.offset - now.root.turned * now.lock).within(-MOST_TWIST, MOST_TWIST);
            // A sole that pivots scrubs the ground.
            self.skid += facing * (PIVOT * (held - twist.offset + now.root.turned * now.lock));
            *twist = Spring { offset: held, velocity: (held - twist.offset) / now.dt };
        }
    }
}
