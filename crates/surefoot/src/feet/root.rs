//! Where the host has put the character, and where it seems to be going.
//!
//! *Ground space* has the world's axes turned so that Y is up, its origin on the floor of the present root, and a
//! leg as its unit. It follows the character, so precision is the same anywhere in the world.

use super::planar::{SurfaceMotion, left_of, level, settled, yaw, yaw_between};
use crate::frame::is_travel;
use crate::math::{Affine, Bounded, Lane, Quat, Transform, Vec3, closed_share};

/// A root that is further than this from where its velocity leads, in leg lengths, has been corrected, as netcode does.
const CORRECTION: f32 = 0.08;
/// After a longer frame than this, in seconds, what is remembered is worthless.
const LONGEST_FRAME: f32 = 0.25;
/// Rates beyond this come only from absurd input, and smoothing would never forget one that is not finite.
const OVERFLOWING: f32 = 1e12;
/// Half-lives: of rates that must be prompt, and of those that must ride out a stall or a stutter.
const PROMPT: f32 = 0.0051;
const STEADY: f32 = 0.023;
/// A root that waits for no longer than this between moves, in seconds, is on a clock of its own.
const LONGEST_TICK: f32 = 0.04;
/// The furthest that the body is kept from such a root, so that it moves evenly.
const MOST_LAG: f32 = 0.1;
/// A turn, or a change of speed, goes on for about this many seconds.
const PERSISTENCE: f32 = 0.32;
/// A harder change of speed than this, in leg lengths a second squared, is an impulse.
const HARDEST: f32 = 8.9;
/// No body gains this much speed in one frame.
const IMPULSE: f32 = 7.6;
/// How far from its cruising velocity a root is believed to be. One that is wedged in a corner shakes by more.
const SURPRISE: f32 = 0.61;
/// Slower than this, in leg lengths or radians a second, is standing.
const STANDING: f32 = 0.02;
/// The seconds after a root stops for which its clips may still be fading to a stand.
const FADING: f32 = 0.4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Root {
    /// Ground space's origin, in world space.
    pub origin: Vec3,
    /// A leg's length in world units.
    pub unit: f32,
    /// Takes body space to ground space.
    pub heading: Quat,
    /// The root's scale along body space's axes, as a share of its height.
    pub distortion: Vec3,
    /// How far the origin moved in this frame.
    pub moved: Vec3,
    /// How far the heading turned, not counting the turn of the surface that carries it.
    pub turned: f32,
    /// Level, over the surface that carries the character.
    pub velocity: Vec3,
    /// The same, in this frame alone and whatever the host says.
    pub travel: Vec3,
    /// The same, through any stalls.
    pub steady_velocity: Vec3,
    /// How fast it has lately moved in any direction, and by how much this frame exceeds that.
    pub speed: f32,
    pub surge: f32,
    /// How fast it rises.
    pub climb: f32,
    /// From the origin to where a root that moved in every frame would be.
    pub lag: Vec3,
    /// Seconds since it last moved or turned.
    pub rested: f32,
    /// Its speed in the last frame alone, and the most that it has lately kept up.
    seen: f32,
    top_speed: f32,
    acceleration: f32,
    /// How fast the heading turns, and how fast the velocity does, in radians a second.
    turn_rate: f32,
    curve_rate: f32,
    /// Seconds since the origin last moved, and for how much longer it is expected to stutter.
    waited: f32,
    stutter: f32,
}

/// Where the root is expected to be.
#[derive(Clone, Copy)]
pub(super) struct Prediction {
    pub point: Vec3,
    pub heading: Quat,
}

impl Root {
    /// Follows the host's `root`. Returns what takes model space to body space, with the root's lean and any uneven
    /// scale in it.
    pub fn follow(&mut self, root: &Transform, body_to_model: &Transform, ground_to_world: Quat) -> Affine {
        let (to_ground, axes) = (ground_to_world.inverse(), Affine::from_transform(body_to_model));
        let upright = Transform { rotation: to_ground * root.rotation, ..*root };
        let [left, up, ahead] = (Affine::from_transform(&upright) * axes).axes();
        self.unit = up.length();
        let facing = level(ahead).normalize_or(self.heading.yawed(Vec3::Z));
        let heading = Quat::from_arc_or_about(Vec3::Z, facing, Vec3::Y);
        let is_even = root.scale == Vec3::ONE * root.scale.x.abs();
        self.distortion =
            if is_even { Vec3::ONE } else { Vec3::new(left.dot(left_of(facing)), up.y, ahead.dot(facing)) / self.unit };

        let origin = root.translation + root.transform_vector(body_to_model.translation);
        self.moved = to_ground * (origin - self.origin) / self.unit;
        self.turned = yaw_between(self.heading, heading);
        (self.origin, self.heading) = (origin, heading);

        let rotation = heading.inverse() * upright.rotation;
        let linear = Affine::from_transform(&Transform { rotation, scale: root.scale / self.unit, ..*root });
        Affine { origin: -linear.transform_vector(body_to_model.translation), ..linear }
    }

    /// Whether it arrived by moving, rather than by a jump in space or time, and at rates that can be carried on from.
    pub fn has_travelled(&self, dt: f32) -> bool {
        let rates = self.velocity.dot(self.velocity) + self.turn_rate.abs() + self.curve_rate.abs() + self.climb.abs();
        is_travel(self.moved, dt) && dt <= LONGEST_FRAME && rates < OVERFLOWING
    }

    /// Whether it can have ridden on a surface that moved so. If not, the surface was teleported without it.
    pub fn keeps_up_with(&self, surface: &SurfaceMotion, dt: f32) -> bool {
        is_travel(surface.travel(Vec3::ZERO) - self.moved, dt)
    }

    /// Forgets how it was moving. The host may have `given` its velocity.
    pub fn start(&mut self, given: Option<Vec3>) {
        let (Self { origin, unit, heading, distortion, .. }, velocity) = (*self, given.unwrap_or_default());
        let rested = if velocity.length() > STANDING { 0.0 } else { FADING };
        *self = Self {
            origin,
            unit,
            heading,
            distortion,
            velocity,
            travel: velocity,
            steady_velocity: velocity,
            speed: velocity.length(),
            rested,
            ..Self::default()
        };
    }

    /// Far from the world's origin, a move that differs from the `given` velocity only by rounding is that velocity's.
    pub fn undo_rounding(&mut self, given: Vec3, dt: f32) {
        if level(self.moved - given * dt).length() * self.unit < f32::EPSILON * self.origin.length() {
            self.moved = given * dt + Vec3::Y * self.moved.y;
        }
    }

    /// Takes a sudden move at up to this speed for travel, as a lunge makes it, rather than for a correction.
    pub fn allow(&mut self, speed: f32) {
        self.top_speed = self.top_speed.at_least(speed);
    }

    /// Updates the rates, leaving out what is due to the `platform`. Returns the level move that no velocity explains.
    pub fn measure(&mut self, given: Option<Vec3>, platform: &SurfaceMotion, dt: f32) -> Option<Vec3> {
        let own = self.moved - platform.travel(-self.moved);
        self.turned -= platform.yaw();
        // A controller that is pushed out of a wall reports that as its velocity.
        let given = given.filter(|given| given.length() < self.seen.at_least(self.top_speed) + IMPULSE);
        let correction = self.correction(level(own), given, dt);
        if dt <= 0.0 {
            return correction;
        }
        let moved = level(own) - correction.unwrap_or_default();
        (self.travel, self.seen) = (moved / dt, level(own).length() / dt);
        self.top_speed =
            (self.top_speed * (1.0 - closed_share(PERSISTENCE, dt))).settled().at_least(moved.length() / dt);
        self.watch_for_stutter(moved, dt);

        let (before, prompt, steady) = (self.velocity, closed_share(PROMPT, dt), closed_share(STEADY, dt));
        let share = if self.stutter > 0.0 { steady } else { prompt };
        self.velocity = given.unwrap_or_else(|| before.lerp(moved / dt, share));
        let turned = yaw(self.turned + platform.yaw()).yawed(self.steady_velocity);
        self.steady_velocity = turned.lerp(self.velocity, steady);
        let speed = given.unwrap_or(moved / dt).length();
        self.speed = self.speed.mix(speed, steady).settled();
        self.surge = speed - self.speed;
        self.climb = self.climb.mix(own.y / dt, prompt).settled();

        let (speed, speed_before) = (self.velocity.length(), before.length());
        let curved = left_of(before).dot(self.velocity) / (speed_before * speed).at_least(0.01);
        self.turn_rate = self.turn_rate.mix(self.turned / dt, share).settled();
        self.curve_rate = self.curve_rate.mix((curved - platform.yaw()) / dt, share).settled();
        let gained = ((speed - speed_before) / dt).within(-HARDEST, HARDEST);
        self.acceleration = self.acceleration.mix(gained, steady).settled();

        let lag = if self.stutter > 0.0 {
            self.lag + self.steady_velocity.lerp(self.velocity, 0.5) * dt - moved
        } else {
            self.lag
        };
        self.lag = settled((lag * (1.0 - steady)).no_longer_than(MOST_LAG));
        (self.velocity, self.steady_velocity) = (settled(self.velocity), settled(self.steady_velocity));
        let is_moving = speed.at_least(self.seen).at_least(self.turn_rate.abs()) > STANDING;
        self.rested = if is_moving { 0.0 } else { self.rested + dt };
        correction
    }

    /// A root may stop, turn or start again at any speed that it has lately had.
    fn correction(&self, moved: Vec3, given: Option<Vec3>, dt: f32) -> Option<Vec3> {
        let (span, expected) =
            (dt + if self.stutter > 0.0 { self.waited } else { 0.0 }, given.unwrap_or(self.velocity));
        let speed = expected.length().at_least(self.seen).at_least(self.top_speed) + HARDEST * dt;
        (moved.length() > speed * span + CORRECTION).then(|| moved - expected * dt)
    }

    fn watch_for_stutter(&mut self, moved: Vec3, dt: f32) {
        self.stutter = (self.stutter - dt).at_least(0.0);
        if moved.length() <= STANDING * dt {
            self.waited += dt;
        } else if (1e-6..LONGEST_TICK - dt).contains(&core::mem::take(&mut self.waited)) {
            self.stutter = FADING;
        }
    }

    /// Whether a foot that slips may be doing so because of the root. If not, the clip means it to.
    pub fn is_active(&self) -> bool {
        self.rested < FADING
    }

    /// Its velocity, as far as the last few frames bear that out.
    pub fn expected(&self) -> Vec3 {
        self.steady_velocity + (self.velocity - self.steady_velocity).no_longer_than(SURPRISE)
    }

    /// Along its way and across it.
    pub fn acceleration(&self) -> Vec3 {
        self.steady_velocity.normalize_or(Vec3::ZERO) * self.acceleration
            + left_of(self.steady_velocity) * self.curve_rate
    }

    /// Where the root should be in `seconds`. Its path curves only as far as its heading and its velocity agree.
    pub fn predict(&self, seconds: f32) -> Prediction {
        let lasting = seconds * PERSISTENCE / (seconds + PERSISTENCE);
        let turn = (self.turn_rate * lasting).within(-1.0, 1.0);
        let curve = (self.curve_rate * lasting).between(turn.at_most(0.0), turn.at_least(0.0));
        let velocity = self.expected();
        let speed = velocity.length().at_least(STANDING);
        let at_present_speed = seconds * (1.0 + self.acceleration * 0.7 * lasting / speed).within(0.0, 3.0);
        Prediction {
            point: self.lag + yaw(curve * 0.7).yawed(velocity) * at_present_speed,
            heading: yaw(turn) * self.heading,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DT: f32 = 1.0 / 60.0;

    /// Moves it on the level, and returns any correction.
    fn moved(root: &mut Root, by: Vec3) -> Option<Vec3> {
        root.moved = by;
        root.measure(None, &SurfaceMotion::default(), DT)
    }

    fn cruising(velocity: Vec3) -> Root {
        let mut root = Root::default();
        root.start(Some(velocity));
        assert!((0..60).all(|_| moved(&mut root, velocity * DT).is_none()));
        root
    }

    #[test]
    fn a_steady_root_is_foreseen_exactly() {
        let velocity = Vec3::new(1.0, 0.0, -2.0);
        assert!(cruising(velocity).predict(0.4).point.distance(velocity * 0.4) < 1e-3);
    }

    #[test]
    fn a_jump_aside_is_a_correction_and_leaves_the_velocity() {
        let mut root = cruising(Vec3::Z);
        let correction = moved(&mut root, Vec3::Z * DT + Vec3::X * 0.4);
        assert!(
            correction.is_some_and(|by| by.distance(Vec3::X * 0.4) < 1e-4) && root.velocity.distance(Vec3::Z) < 1e-3
        );
    }

    #[test]
    fn a_dash_from_rest_is_a_correction_unless_a_clip_makes_it() {
        let (mut root, dash) = (cruising(Vec3::ZERO), Vec3::Z * (7.0 * DT));
        assert!(moved(&mut cruising(Vec3::ZERO), dash).is_some());
        root.allow(7.0);
        assert!(moved(&mut root, dash).is_none());
    }

    #[test]
    fn a_stall_and_the_start_after_it_are_no_correction() {
        let mut root = cruising(Vec3::Z * 7.0);
        assert!([0.0, 0.0, 0.0, 7.0].iter().all(|&speed| moved(&mut root, Vec3::Z * (speed * DT)).is_none()));
    }
}
