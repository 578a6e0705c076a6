//! Where the host has put the character, and where it seems to be going.
//!
//! *Ground space* has the world's axes turned so that Y is up, its origin on the floor of the present root, and a
//! leg as its unit. It follows the character, so precision is the same anywhere in the world.

use super::place::{Carry, Place, left_of, level, yaw, yaw_between};
use crate::math::{Affine, Lane, closed_share};
use crate::{Frame, Quat, Transform, Vec3};

/// A root that moves further than this in one frame, in leg lengths, beyond what the fastest speed explains, has
/// been teleported.
const TELEPORT: f32 = 1.0;
const FASTEST: f32 = 12.0;
/// After a longer frame than this, in seconds, the old plan is worthless.
const LONGEST_FRAME: f32 = 0.25;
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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Root {
    /// Ground space's origin, in world space.
    pub origin: Vec3,
    /// A leg's length in world units.
    pub unit: f32,
    /// Takes body space to ground space.
    pub heading: Quat,
    /// It includes the root's lean and any uneven scale.
    pub body_from_model: Affine,
    /// That scale along body space's axes, if it is uneven or mirrored.
    pub distortion: Option<Vec3>,
    /// How far the origin moved in this frame, and how far the heading turned.
    pub moved: Vec3,
    turned: f32,
    /// Level, over the surface that carries the character.
    pub velocity: Vec3,
    rough_velocity: Vec3,
    /// The velocity in the last frame alone, and the seconds for which stutter is still expected.
    last_velocity: Vec3,
    stutter: f32,
    /// How fast the heading turns, and how fast the velocity does, in radians a second.
    turn_rate: f32,
    curve_rate: f32,
    /// How fast its speed changes.
    acceleration: f32,
    /// Seconds since it last moved or turned.
    pub rested: f32,
}

impl Root {
    /// Follows the frame's root. Returns whether it arrived by moving, rather than by a jump in space or time.
    pub fn follow(&mut self, frame: &Frame, body_to_model: &Transform, ground_to_world: Quat) -> bool {
        let (root, to_ground) = (&frame.root, ground_to_world.inverse());
        let origin = root.translation + root.transform_vector(body_to_model.translation);
        let axis = |axis| to_ground * root.transform_vector(body_to_model.transform_vector(axis));
        self.unit = axis(Vec3::Y).length();
        let ahead = level(axis(Vec3::Z)).normalize_or(self.heading * Vec3::Z);
        let heading = Quat::from_arc_or_about(Vec3::Z, ahead, Vec3::Y);

        let rotation = heading.inverse() * to_ground * root.rotation;
        let linear = Transform::new(Vec3::ZERO, rotation).with_scale(root.scale / self.unit);
        let translation = -linear.transform_vector(body_to_model.translation);
        self.body_from_model = Affine::from_transform(&Transform { translation, ..linear });

        self.distortion = (root.scale != Vec3::ONE * root.scale.x.abs()).then(|| {
            let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|own| (heading.inverse() * axis(own)).dot(own) / self.unit);
            Vec3::new(x, y, z)
        });

        self.moved = to_ground * (origin - self.origin) / self.unit;
        self.turned = yaw_between(self.heading, heading);
        (self.origin, self.heading) = (origin, heading);
        self.moved.length() <= TELEPORT + FASTEST * frame.dt && frame.dt <= LONGEST_FRAME
    }

    /// Forgets how it was moving. `velocity` is the host's, in ground space, if it gave one.
    pub fn start(&mut self, velocity: Option<Vec3>) {
        let velocity = level(velocity.unwrap_or_default());
        *self = Self {
            moved: Vec3::ZERO,
            turned: 0.0,
            velocity,
            rough_velocity: velocity,
            last_velocity: velocity,
            acceleration: 0.0,
            turn_rate: 0.0,
            curve_rate: 0.0,
            ..*self
        };
    }

    /// Updates the rates, leaving out what is due to the surface that carries the character.
    pub fn measure(&mut self, velocity: Option<Vec3>, carrier: &Carry, dt: f32) {
        if dt <= 0.0 {
            return;
        }
        let before = self.velocity;
        let seen = level(self.moved - carrier.travel(-self.moved)) / dt;
        let is_abrupt = seen.distance(self.last_velocity) > 0.3 * before.length() + 2.0 * HARDEST * dt;
        (self.last_velocity, self.stutter) = (seen, if is_abrupt { STUTTER_MEMORY } else { self.stutter - dt });
        let share = closed_share(VELOCITY_HALF_LIFE[usize::from(self.stutter > 0.0)], dt);
        self.rough_velocity = self.rough_velocity.lerp(seen, share);
        self.velocity = velocity.map_or(before.lerp(self.rough_velocity, share), level);

        let carried = yaw_between(Quat::IDENTITY, carrier.turn);
        let curved = left_of(before).dot(self.velocity) / (before.length() * self.velocity.length()).at_least(0.01);
        let share = closed_share(TURN_HALF_LIFE, dt);
        self.turn_rate = self.turn_rate.mix((self.turned - carried) / dt, share);
        self.curve_rate = self.curve_rate.mix((curved - carried) / dt, share);
        let gained = ((self.velocity.length() - before.length()) / dt).within(-HARDEST, HARDEST);
        self.acceleration = self.acceleration.mix(gained, closed_share(ACCELERATION_HALF_LIFE, dt));
        self.rested = if self.is_moving() || self.turn_rate.abs() > 0.15 { 0.0 } else { self.rested + dt };
    }

    pub fn is_moving(&self) -> bool {
        self.velocity.dot(self.velocity) > STANDING_SPEED * STANDING_SPEED
    }

    /// Where the root should be in `seconds`. Its path curves only as far as its heading and its velocity agree.
    pub fn predict(&self, seconds: f32) -> Place {
        let turn = (self.turn_rate * seconds).within(-LONGEST_TURN, LONGEST_TURN);
        let curve = (self.curve_rate * seconds).within(turn.at_most(0.0), turn.at_least(0.0));
        let speed = self.velocity.length().at_least(STANDING_SPEED);
        let acceleration = self.acceleration - self.acceleration.within(-NOISE, NOISE);
        let changing = seconds.at_most(LONGEST_CHANGE).at_most(speed / (-acceleration).at_least(1e-3));
        let at_present_speed = seconds + acceleration / speed * changing * (seconds - 0.5 * changing);
        Place { point: yaw(curve * 0.5) * self.velocity * at_present_speed, turn: yaw(turn) * self.heading }
    }
}
