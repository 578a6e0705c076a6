//! A quick test that a rotation is well inside a cone, which spares finding its angles.

use core::f32::consts::PI;

use super::{JointLimit, LimitShape};
use crate::math::{Lane, Quat, Vec3, scalar};

/// The local rotations that are at least some margin inside a limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interior {
    /// The middle of the limit, and that twisted by half a turn. A rotation's shares of these two make up its twist.
    middle: Quat,
    twisted: Quat,
    /// The squared cosines of half the widest swing, and of half the widest twist from the middle.
    swing: f32,
    twist: f32,
}

impl Interior {
    pub fn contains(&self, rotation: Quat) -> bool {
        let [cos, sin] = [self.middle, self.twisted].map(|part| part.dot(rotation));
        let unswung = cos * cos + sin * sin;
        unswung > self.swing * rotation.dot(rotation) && cos * cos > self.twist * unswung
    }
}

impl JointLimit {
    /// `None` unless it is a cone that is wider than the `margin`, in radians.
    pub(crate) fn interior(&self, rest: Quat, margin: f32) -> Option<Interior> {
        let LimitShape::Cone { axis, swing, min_twist, max_twist } = self.shape else { return None };
        let [swing, twist] = [swing, (max_twist - min_twist) * 0.5].map(|angle| angle.at_most(PI) - margin);
        let twisted_by =
            |angle: f32| self.local(rest, Quat::from_axis_angle(axis, min_twist.mix(max_twist, 0.5) + angle));
        let squared_cos = |angle: f32| 0.5 + 0.5 * scalar::sin_cos(angle).1;
        (swing > 0.0 && twist > 0.0 && axis != Vec3::ZERO).then(|| Interior {
            middle: twisted_by(0.0),
            twisted: twisted_by(PI),
            swing: squared_cos(swing),
            twist: squared_cos(twist),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{random_direction, random_rotation};

    #[test]
    fn interior_is_the_cone_less_its_margin() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let (axis, swing, least) = (random_direction(rng), 0.3 + 2.5 * rng.f32(), -3.0 * rng.f32());
            let (most, [rest, neutral, axes, rotation]) =
                (0.5 + 2.5 * rng.f32(), [(); 4].map(|()| random_rotation(rng)));
            let cone = |less: f32| {
                JointLimit::cone(axis, swing - less, least + less, most - less).with_neutral(neutral).with_axes(axes)
            };
            let is_inside = cone(0.0).interior(rest, 0.1).unwrap().contains(rotation);
            assert_eq!(cone(if is_inside { 0.099 } else { 0.101 }).clamp(rest, rotation) == rotation, is_inside);
        }
    }
}
