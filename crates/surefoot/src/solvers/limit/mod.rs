//! How far a joint may turn.

mod angles;
mod humanoid;
mod interior;

use core::f32::consts::{PI, TAU};

use crate::math::{Lane, Quat, Vec3, scalar};
use angles::{Euler, Range, SwingTwist, angle_about};
pub(super) use humanoid::RestingHumanoid;
pub(crate) use interior::Interior;

/// A rotation this near to its limit, in radians, is inside it. It covers rounding, and is a thousandth of a degree.
const INSIDE: f32 = 2e-5;

/// How far a joint may turn from its rest rotation. Axes are in the joint's own space, and angles are right-handed,
/// in radians. A range may pass half a turn, as from 2 to 4.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointLimit {
    pub(crate) shape: LimitShape,
    /// The turn from rest at which every angle is 0.
    pub(crate) neutral: Quat,
    /// Takes the shape's axes to the joint's.
    pub(crate) axes: Quat,
}

/// What a [`JointLimit`] was made from. Its axes are of length 1, or 0 if they were given without a direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LimitShape {
    /// See [`JointLimit::hinge`].
    Hinge {
        /// What it turns about, in the joint's own space.
        axis: Vec3,
        /// The least angle, in radians.
        min: f32,
        /// The greatest angle, in radians.
        max: f32,
    },
    /// See [`JointLimit::cone`].
    Cone {
        /// Along the bone, in the joint's own space.
        axis: Vec3,
        /// The furthest that the bone leans, in radians.
        swing: f32,
        /// The least turn about the bone, in radians.
        min_twist: f32,
        /// The greatest turn about the bone, in radians.
        max_twist: f32,
    },
    /// See [`JointLimit::per_axis`].
    PerAxis {
        /// The least angle about each of the joint's axes, in radians.
        min: Vec3,
        /// The greatest angle about each, in radians.
        max: Vec3,
    },
}

/// One way in which a joint can turn from where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Freedom {
    /// In the joint's parent's space. Of length 1, or 0 if there is no such freedom.
    pub axis: Vec3,
    /// The angles that are left before the limit: `min` is not above 0 and `max` is not below it.
    pub min: f32,
    pub max: f32,
}

impl Freedom {
    pub const NONE: Self = Self { axis: Vec3::ZERO, min: 0.0, max: 0.0 };
    pub const ALL: [Self; 3] = [Self::unlimited(Vec3::X), Self::unlimited(Vec3::Y), Self::unlimited(Vec3::Z)];

    const fn unlimited(axis: Vec3) -> Self {
        Self { axis, min: -TAU, max: TAU }
    }

    fn within(axis: Vec3, angle: f32, range: Range) -> Self {
        let angle = range.nearest(angle);
        if range.is_whole_turn() {
            return Self::unlimited(axis);
        }
        Self { axis, min: range.min - angle, max: range.max - angle }
    }
}

impl JointLimit {
    /// Turns about `axis` alone, from `min` to `max`.
    pub fn hinge(axis: Vec3, min: f32, max: f32) -> Self {
        Self::of(LimitShape::Hinge { axis: axis.normalize_or(Vec3::ZERO), min, max })
    }

    /// The bone's `axis` leans by at most `swing`, and the bone twists about it from `min_twist` to `max_twist`.
    pub fn cone(axis: Vec3, swing: f32, min_twist: f32, max_twist: f32) -> Self {
        Self::of(LimitShape::Cone { axis: axis.normalize_or(Vec3::ZERO), swing, min_twist, max_twist })
    }

    /// A least and a greatest angle about each axis. They apply about X, then Y, then Z, as those lie at rest.
    pub fn per_axis(min: Vec3, max: Vec3) -> Self {
        Self::of(LimitShape::PerAxis { min, max })
    }

    fn of(shape: LimitShape) -> Self {
        Self { shape, neutral: Quat::IDENTITY, axes: Quat::IDENTITY }
    }

    /// Measures the angles from `rest * neutral`, for a cone whose middle is not the rest pose. Default: no turn.
    pub fn with_neutral(self, neutral: Quat) -> Self {
        Self { neutral, ..self }
    }

    /// Turns the limit's axes, for a joint whose own X, Y and Z do not suit it. Default: no turn.
    pub fn with_axes(self, axes: Quat) -> Self {
        Self { axes, ..self }
    }

    /// Its kind, its axis and its angles.
    pub fn shape(&self) -> LimitShape {
        self.shape
    }

    /// See [`with_neutral`](Self::with_neutral).
    pub fn neutral(&self) -> Quat {
        self.neutral
    }

    /// See [`with_axes`](Self::with_axes).
    pub fn axes(&self) -> Quat {
        self.axes
    }

    /// The allowed local rotation that is nearest to `rotation`, for a joint whose local rotation at rest is `rest`.
    /// A rotation that is allowed comes back bit for bit.
    pub fn clamp(&self, rest: Quat, rotation: Quat) -> Quat {
        let turn = self.turn(rest, rotation);
        let allowed = match self.shape {
            LimitShape::Hinge { axis, min, max } => {
                Quat::from_axis_angle(axis, Range { min, max }.nearest(angle_about(turn, axis)))
            }
            LimitShape::Cone { axis, swing, min_twist, max_twist } => {
                let parts = SwingTwist::of(turn, axis);
                let twist = Range { min: min_twist, max: max_twist }.nearest(parts.twist);
                SwingTwist { swing: parts.swing.at_most(swing), twist, ..parts }.rotation(axis)
            }
            LimitShape::PerAxis { min, max } => Euler::nearest(turn, min, max).rotation(),
        };
        if (allowed.inverse() * turn).vector().length() * 2.0 <= INSIDE { rotation } else { self.local(rest, allowed) }
    }

    /// The ways in which a joint at the allowed local `rotation` can turn.
    pub(crate) fn freedoms(&self, rest: Quat, rotation: Quat) -> [Freedom; 3] {
        let turn = self.turn(rest, rotation);
        let freedoms = match self.shape {
            LimitShape::Hinge { axis, min, max } => {
                [Freedom::within(axis, angle_about(turn, axis), Range { min, max }), Freedom::NONE, Freedom::NONE]
            }
            LimitShape::Cone { axis, swing, min_twist, max_twist } => {
                let parts = SwingTwist::of(turn, axis);
                // Going round the cone at a steady twist is a turn about the chord from the bone to the cone's axis.
                let round = Quat::from_axis_angle(parts.hinge, parts.swing * 0.5) * axis.cross(parts.hinge);
                let room = (swing * swing - parts.swing * parts.swing).at_least(0.0).root().at_least(swing * 0.5);
                [
                    Freedom::within(parts.hinge, parts.swing, Range { min: -swing, max: swing }),
                    Freedom { axis: round, min: -room, max: room },
                    Freedom::within(turn * axis, parts.twist, Range { min: min_twist, max: max_twist }),
                ]
            }
            LimitShape::PerAxis { min, max } => {
                let Euler(angles) = Euler::nearest(turn, min, max);
                let (sin, cos) = scalar::sin_cos(angles[2]);
                let (axes, ranges) = ([turn * Vec3::X, Vec3::new(-sin, cos, 0.0), Vec3::Z], Range::each(min, max));
                [0, 1, 2].map(|index| Freedom::within(axes[index], angles[index], ranges[index]))
            }
        };
        let frame = self.frame(rest);
        freedoms.map(|freedom| Freedom { axis: frame * freedom.axis, ..freedom })
    }

    /// An allowed local rotation, with each angle a share of the way through its range. Halves give the middle.
    pub(crate) fn sample(&self, rest: Quat, shares: [f32; 3]) -> Quat {
        let turn = match self.shape {
            LimitShape::Hinge { axis, min, max } => Quat::from_axis_angle(axis, min.mix(max, shares[0])),
            LimitShape::Cone { axis, swing, min_twist, max_twist } => {
                let hinge = Quat::from_axis_angle(axis, shares[1] * PI) * axis.any_perpendicular();
                let (swing, twist) = ((-swing).mix(swing, shares[0]), min_twist.mix(max_twist, shares[2]));
                SwingTwist { hinge, swing, twist }.rotation(axis)
            }
            LimitShape::PerAxis { min, max } => Euler((min + (max - min).scaled(shares.into())).to_array()).rotation(),
        };
        self.local(rest, turn)
    }

    /// A hinge's axis in the parent's space.
    pub(crate) fn hinge_axis(&self, rest: Quat) -> Option<Vec3> {
        let LimitShape::Hinge { axis, .. } = self.shape else { return None };
        Some(self.frame(rest) * axis)
    }

    /// Which way the joint mostly turns: its axes in its own space, each times the middle of its range.
    /// `None` for a cone, which turns any way.
    pub(crate) fn usual_turn(&self) -> Option<Vec3> {
        // An even range still tells the plane, if not the side.
        let middle = |min: f32, max: f32| if (min + max).abs() < 1e-3 { (max - min) * 1e-2 } else { (min + max) * 0.5 };
        let turn = match self.shape {
            LimitShape::Hinge { axis, min, max } => axis * middle(min, max),
            LimitShape::PerAxis { min, max } => Range::each(min, max).map(|range| middle(range.min, range.max)).into(),
            LimitShape::Cone { .. } => return None,
        };
        Some(self.frame(Quat::IDENTITY) * turn)
    }

    /// What is wrong with this limit, to follow its name in an error.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let ordered = |min: f32, max: f32| min <= max && min >= -TAU - INSIDE && max <= TAU + INSIDE;
        let (axis, sound) = match self.shape {
            LimitShape::Hinge { axis, min, max } => (axis, ordered(min, max)),
            LimitShape::Cone { axis, swing, min_twist, max_twist } => {
                (axis, ordered(0.0, swing) && ordered(min_twist, max_twist))
            }
            LimitShape::PerAxis { min, max } => {
                (Vec3::X, Range::each(min, max).iter().all(|range| ordered(range.min, range.max)))
            }
        };
        let turns = [self.neutral, self.axes].iter().all(|turn| turn.dot(*turn).is_normal());
        match () {
            () if !axis.length().is_normal() => Some("needs an axis that is finite and has some length"),
            () if !sound => Some("needs angles in radians, from -2π to 2π, with the least first"),
            () if !turns => Some("needs its neutral and its axes to be finite rotations"),
            () => None,
        }
    }

    /// Takes the shape's axes to the parent's.
    fn frame(&self, rest: Quat) -> Quat {
        (rest * self.neutral * self.axes).normalize()
    }

    /// A local rotation as a turn about the shape's axes.
    fn turn(&self, rest: Quat, rotation: Quat) -> Quat {
        (self.frame(rest).inverse() * rotation * self.axes).normalize()
    }

    fn local(&self, rest: Quat, turn: Quat) -> Quat {
        (self.frame(rest) * turn * self.axes.inverse()).normalize()
    }
}
