//! Rotations as the angles that limits are given in.

use core::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::math::{Lane, Quat, Vec3, scalar};

/// An arc of a circle, in radians.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub min: f32,
    pub max: f32,
}

impl Range {
    pub fn each(min: Vec3, max: Vec3) -> [Self; 3] {
        [Self { min: min.x, max: max.x }, Self { min: min.y, max: max.y }, Self { min: min.z, max: max.z }]
    }

    pub fn is_whole_turn(self) -> bool {
        self.max - self.min >= TAU - 1e-4
    }

    /// The angle in this range that is nearest to `angle`, going either way round.
    pub fn nearest(self, angle: f32) -> f32 {
        let turns = ((angle - (self.min + self.max) * 0.5) / TAU).round();
        (angle - turns * TAU).within(self.min, self.max)
    }
}

/// How far `turn` twists about the unit vector `axis`.
pub(super) fn angle_about(turn: Quat, axis: Vec3) -> f32 {
    2.0 * scalar::atan2(turn.vector().dot(axis), turn.w)
}

/// A twist about a bone, then a swing about a `hinge` at right angles to it.
#[derive(Clone, Copy)]
pub(super) struct SwingTwist {
    pub hinge: Vec3,
    pub swing: f32,
    pub twist: f32,
}

impl SwingTwist {
    pub fn of(turn: Quat, bone: Vec3) -> Self {
        let twist = angle_about(turn, bone);
        let swing = turn * Quat::from_axis_angle(bone, -twist);
        let lean = swing.vector().across(bone);
        let hinge = if lean.length() > 1e-6 { lean / lean.length() } else { bone.any_perpendicular() };
        Self { hinge, swing: 2.0 * scalar::atan2(lean.length(), swing.w.abs()), twist }
    }

    pub fn rotation(self, bone: Vec3) -> Quat {
        Quat::from_axis_angle(self.hinge, self.swing) * Quat::from_axis_angle(bone, self.twist)
    }
}

/// Angles about X, then Y, then Z.
#[derive(Clone, Copy)]
pub(super) struct Euler(pub [f32; 3]);

impl Euler {
    /// The angles between `min` and `max` that come nearest to `turn`.
    pub fn nearest(turn: Quat, min: Vec3, max: Vec3) -> Self {
        // Half-angle sums and differences stay precise where Y nears a quarter turn, and X and Z become one axis.
        let (plus, minus) = ([turn.z + turn.x, turn.w - turn.y], [turn.z - turn.x, turn.w + turn.y]);
        let size = |[sin, cos]: [f32; 2]| (sin * sin + cos * cos).root();
        let (sum, difference) = (scalar::atan2(plus[0], plus[1]), scalar::atan2(minus[0], minus[1]));
        let y = 2.0 * scalar::atan2(size(minus), size(plus)) - FRAC_PI_2;
        let (x, z) = (sum - difference, sum + difference);

        let ranges = Range::each(min, max);
        let coupling = if y > 0.0 { 1.0 } else { -1.0 };
        let clamped = |[x, y, z]: [f32; 3]| Self([ranges[0].nearest(x), ranges[1].nearest(y), ranges[2].nearest(z)]);
        // Where the two are one axis, each can make up what the other is denied.
        let shared = {
            let z_alone = ranges[2].nearest(z + coupling * (ranges[0].nearest(x) - x));
            [x + coupling * (z_alone - z), y, z_alone]
        };
        let error = |angles: Self| (angles.rotation().inverse() * turn).vector().length();
        let first = clamped([x, y, z]);
        let mut best = (error(first), first);
        for angles in [[x + PI, PI - y, z + PI], shared] {
            if best.0 > 1e-6 {
                let other = (error(clamped(angles)), clamped(angles));
                best = if other.0 < best.0 { other } else { best };
            }
        }
        best.1
    }

    pub fn rotation(self) -> Quat {
        let Self([x, y, z]) = self;
        Quat::from_axis_angle(Vec3::Z, z) * Quat::from_axis_angle(Vec3::Y, y) * Quat::from_axis_angle(Vec3::X, x)
    }
}
