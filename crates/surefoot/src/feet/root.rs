//! Where the host has put the character, and where it seems to be going.
//!
//! *Ground space* has the world's axes turned so that Y is up, its origin on the floor of the present root, and a
//! leg as its unit. It follows the character, so precision is the same anywhere in the world.

use super::place::{Carry, Place, Places};
use crate::math::{
    Affine, Affines, Bounded, Flag, Flags, Lane, Mask, Quats, Transforms, Twin, Vec3s, closed_share, twins,
};
use crate::{Quat, Transform, Vec3};

/// A root that moves further than this in one frame, in leg lengths, beyond what the fastest speed explains, has
/// been teleported.
const TELEPORT: f32 = 1.0;
const FASTEST: f32 = 12.0;
/// After a longer frame than this, in seconds, the old plan is worthless.
const LONGEST_FRAME: f32 = 0.25;
/// Rates beyond this come only from absurd input, and smoothing would never forget one that is not finite.
const OVERFLOWING: f32 = 1e12;
/// Applied twice: for a root that moves in every frame, and for one that moves less often than the feet step.
const VELOCITY_HALF_LIFE: [f32; 2] = [0.006, 0.025];
/// How long a root that has stuttered is expected to do so again, in seconds.
const STUTTER_MEMORY: f32 = 2.0;
const TURN_HALF_LIFE: f32 = 0.08;
/// A player seldom holds a turn for longer than this many radians.
const LONGEST_TURN: f32 = 0.55;
/// Nor a change of speed for longer than this many seconds.
const LONGEST_CHANGE: f32 = 0.15;
/// Changes of speed outside these, in leg lengths a second squared, are jitter or an impulse, and do not go on.
const NOISE: f32 = 0.7;
const HARDEST: f32 = 15.0;
const ACCELERATION_HALF_LIFE: f32 = 0.05;
/// Slower than this, in leg lengths a second, is standing.
const STANDING_SPEED: f32 = 0.12;

twins! {
    pub(super) struct Root, Roots {
        /// Ground space's origin, in world space.
        pub origin: Vec3,
        /// A leg's length in world units.
        pub unit: f32,
        /// Takes body space to ground space.
        pub heading: Quat,
        /// How far the origin moved in this frame, and how far the heading turned.
        pub moved: Vec3,
        turned: f32,
        /// Level, over the surface that carries the character.
        pub velocity: Vec3,
        /// How fast its speed changes.
        acceleration: f32,
        /// How fast the heading turns, and how fast the velocity does, in radians a second.
        turn_rate: f32,
        curve_rate: f32,
        /// Seconds since it last moved or turned.
        pub rested: f32,
        /// The seconds for which stutter is still expected, and the velocity in the last frame alone.
        stutter: f32,
        last_velocity: Vec3,
        rough_velocity: Vec3,
        /// Whether the root's scale is uneven or mirrored, and if so that scale along body space's axes.
        pub is_distorted: Flag,
        pub distortion: Vec3,
    }

    /// What else is known of how a root got to where it is.
    pub(super) struct Passage, Passages {
        /// The host's, in world space.
        pub velocity: Vec3,
        pub has_velocity: Flag,
        /// How far the surface under it has taken it along, and round.
        pub carried: Vec3,
        pub carried_round: f32,
        pub is_first: Flag,
        pub dt: f32,
    }
}

#[inline]
fn is_travel(moved: Vec3, dt: f32) -> bool {
    let furthest = TELEPORT + FASTEST * dt;
    moved.dot(moved) <= furthest * furthest
}

impl Root {
    /// Whether it arrived by moving, rather than by a jump in space or time, and at rates that can be carried on from.
    pub fn has_travelled(&self, dt: f32) -> bool {
        let rates = self.velocity.dot(self.velocity) + self.turn_rate.abs() + self.curve_rate.abs();
        is_travel(self.moved, dt) & (dt <= LONGEST_FRAME) & (rates < OVERFLOWING)
    }

    /// Whether it can have ridden on a surface that moved so. If not, the surface was teleported without it.
    pub fn keeps_up_with(&self, surface: &Carry, dt: f32) -> bool {
        is_travel(surface.travel(-self.moved) - self.moved, dt)
    }

    pub fn is_moving(&self) -> bool {
        self.alone().is_moving()
    }

    pub fn predict(&self, seconds: f32) -> Place {
        Place::from_lane(&self.alone().predict(seconds), 0)
    }
}

impl<L: Lane> Roots<L> {
    /// Follows the host's `root`. Returns what takes model space to body space, with the root's lean and any uneven
    /// scale in it.
    #[inline(always)]
    pub fn follow(&mut self, root: &Transforms<L>, body_to_model: &Transform, ground_to_world: Quat) -> Affines<L> {
        let (zero, floor) = (self.unit.splat(0.0), body_to_model.translation.splat(self.unit));
        let (to_ground, axes) = (ground_to_world.inverse().splat(zero), Affine::from_transform(body_to_model));
        let upright = Transforms { rotation: to_ground * root.rotation, ..*root };
        let (up, ahead) = (upright.transform_vector(axes.y.splat(zero)), upright.transform_vector(axes.z.splat(zero)));
        self.unit = up.length();
        let facing = ahead.level().normalize_or(self.heading.z_axis());
        let heading = Quats::from_arc_or_about(Vec3::Z.splat(zero), facing, Vec3::Y.splat(zero));

        let is_distorted = (root.scale - Vec3::ONE.splat(zero) * root.scale.x.magnitude()).has_length();
        self.is_distorted = Flags::new(zero, is_distorted);
        if is_distorted.any() {
            let left = heading.inverse().yawed(upright.transform_vector(axes.x.splat(zero)));
            let distortion = Vec3s::new(left.x, up.y, heading.inverse().yawed(ahead).z) / self.unit;
            self.distortion = Vec3s::select(is_distorted, distortion, self.distortion);
        }

        let origin = root.translation + root.transform_vector(floor);
        self.moved = to_ground * (origin - self.origin) / self.unit;
        self.turned = self.heading.yaw_to(heading);
        (self.origin, self.heading) = (origin, heading);

        let rotation = heading.inverse() * upright.rotation;
        let linear = Affines::from_transform(&Transforms { rotation, scale: root.scale / self.unit, ..*root });
        Affines { origin: -linear.transform_vector(floor), ..linear }
    }

    /// Updates the rates. A root that has only just been placed forgets how it was moving.
    #[inline(always)]
    pub fn measure(&mut self, passage: &Passages<L>, ground_to_world: Quat) {
        let (zero, is_first) = (self.unit.splat(0.0), passage.is_first.is_set());
        let given = (ground_to_world.inverse().splat(zero) * passage.velocity / self.unit).level();
        let is_running = passage.dt.over(0.0) & !is_first;
        let measured = self.measured(passage, given);
        if !(!is_running).any() {
            return *self = measured;
        }
        let started = Self {
            moved: Vec3::ZERO.splat(zero),
            turned: zero,
            velocity: given,
            rough_velocity: given,
            last_velocity: given,
            acceleration: zero,
            turn_rate: zero,
            curve_rate: zero,
            ..*self
        };
        *self = Root::choose(is_running, &measured, &Root::choose(is_first, &started, self));
    }

    /// It leaves out what is due to the surface that carries the character.
    #[inline(always)]
    fn measured(mut self, passage: &Passages<L>, given: Vec3s<L>) -> Self {
        let (dt, before, speed_before) = (passage.dt, self.velocity, self.velocity.length());
        let seen = (self.moved - passage.carried).level() / dt;
        let is_abrupt = seen.distance(self.last_velocity).above(speed_before * 0.3 + dt * (2.0 * HARDEST));
        (self.last_velocity, self.stutter) = (seen, L::select(is_abrupt, dt.splat(STUTTER_MEMORY), self.stutter - dt));
        let [steady, stuttering] = VELOCITY_HALF_LIFE;
        let halvings = L::select(self.stutter.over(0.0), dt * (1.0 / stuttering), dt * (1.0 / steady));
        let share = closed_share(1.0, halvings);
        self.rough_velocity = self.rough_velocity.lerp(seen, share).settled();
        let smoothed = before.lerp(self.rough_velocity, share).settled();
        self.velocity = Vec3s::select(passage.has_velocity.is_set(), given, smoothed);

        let speed = self.velocity.length();
        let curved = before.left().dot(self.velocity) / (speed_before * speed).no_less_than(0.01);
        let share = closed_share(TURN_HALF_LIFE, dt);
        self.turn_rate = self.turn_rate.mix((self.turned - passage.carried_round) / dt, share).settled();
        self.curve_rate = self.curve_rate.mix((curved - passage.carried_round) / dt, share).settled();
        let gained = ((speed - speed_before) / dt).within(-HARDEST, HARDEST);
        self.acceleration = self.acceleration.mix(gained, closed_share(ACCELERATION_HALF_LIFE, dt)).settled();
        self.rested = (self.rested + dt).only_if(!(self.is_moving() | self.turn_rate.magnitude().over(0.15)));
        self
    }

    #[inline(always)]
    fn is_moving(&self) -> L::Mask {
        self.velocity.dot(self.velocity).over(STANDING_SPEED * STANDING_SPEED)
    }

    /// Where the root should be in `seconds`. Its path curves only as far as its heading and its velocity agree.
    #[inline(always)]
    pub fn predict(&self, seconds: L) -> Places<L> {
        let turn = (self.turn_rate * seconds).within(-LONGEST_TURN, LONGEST_TURN);
        let curve = (self.curve_rate * seconds).between(turn.no_more_than(0.0), turn.no_less_than(0.0));
        let speed = self.velocity.length().no_less_than(STANDING_SPEED);
        let acceleration = self.acceleration - self.acceleration.within(-NOISE, NOISE);
        let changing = seconds.no_more_than(LONGEST_CHANGE).at_most(speed / (-acceleration).no_less_than(1e-3));
        let at_present_speed = seconds + acceleration / speed * changing * (seconds - changing * 0.5);
        Places {
            point: Quats::yaw(curve * 0.5).yawed(self.velocity) * at_present_speed,
            turn: Quats::yaw(turn).after_yaw(self.heading),
        }
    }
}
