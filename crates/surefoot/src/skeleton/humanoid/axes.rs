//! Which way a humanoid stands and faces.

use super::Humanoid;
use super::part::Part;
use crate::math::{Vec3, best, direction};
use crate::skeleton::Skeleton;

/// The cosine of 15°. Bodies lean and stride at rest, but files are hardly ever tilted.
const NEARLY_UPRIGHT: f32 = 0.9659;
/// The cosine of 8°.
const NEARLY_SQUARE: f32 = 0.9903;

impl Humanoid {
    /// The unit vector from the feet to the head, in model space at rest. Within 15° of a coordinate axis it is that
    /// axis. A map with too few parts to tell gives +Y.
    pub fn up(&self, skeleton: &Skeleton) -> Vec3 {
        let rest = Rest { humanoid: self, skeleton };
        let thighs = rest.middle(Part::LeftUpperLeg, Part::RightUpperLeg).or(rest.at(Part::Hips));
        let feet =
            rest.middle(Part::LeftFoot, Part::RightFoot).or(rest.middle(Part::LeftLowerLeg, Part::RightLowerLeg));
        let top = [Part::Head, Part::Neck, Part::UpperChest, Part::Chest].into_iter().find_map(|part| rest.at(part));
        let top = top.or(rest.middle(Part::LeftUpperArm, Part::RightUpperArm));
        // The legs of a hunched body are still upright, as is the trunk of a striding one.
        let lines = [(feet, top), (feet, thighs), (thighs, top)].map(|(low, high)| Some(direction(high? - low?)));
        let lines = || lines.into_iter().flatten().filter(|&line| line != Vec3::ZERO);
        let Some(whole) = lines().next() else { return Vec3::Y };
        let axis = nearest_axis(whole);
        let leans = whole.dot(axis) > 0.85 && lines().any(|line| line.dot(axis) > NEARLY_UPRIGHT);
        if leans { axis } else { whole }
    }

    /// The unit vector that the body faces along, in model space at rest, at right angles to [`up`](Self::up). Within
    /// 8° of a coordinate axis it is that axis. A map with too few parts to tell gives +Z, or -Y where Z is up.
    pub fn facing(&self, skeleton: &Skeleton) -> Vec3 {
        let (rest, up) = (Rest { humanoid: self, skeleton }, self.up(skeleton));
        // In a stride the hips and the shoulders turn opposite ways.
        let pairs = [(Part::RightUpperLeg, Part::LeftUpperLeg), (Part::RightUpperArm, Part::LeftUpperArm)];
        let left = sum(pairs.map(|(right, left)| rest.heading(right, left)));
        let legs = [
            [Part::LeftLowerLeg, Part::LeftFoot, Part::LeftToes],
            [Part::RightLowerLeg, Part::RightFoot, Part::RightToes],
        ];
        // In a mirrored rig the side called left is on the right, which the toes give away.
        let left_by_toes =
            sum(legs.map(|[knee, foot, toes]| Some(rest.heading(foot, toes)?.cross(rest.heading(knee, foot)?))));
        let left = if left_by_toes.dot(direction(left)) < -0.5 { -left } else { left };
        let usual = if up.z.abs() > 0.7 { -Vec3::Y } else { Vec3::Z };
        let facing = left.cross(up).normalize_or(direction(usual.across(up)));
        let axis = nearest_axis(facing);
        if facing.dot(axis) > NEARLY_SQUARE && axis.dot(up) == 0.0 { axis } else { facing }
    }
}

struct Rest<'a> {
    humanoid: &'a Humanoid,
    skeleton: &'a Skeleton,
}

impl Rest<'_> {
    fn at(&self, part: Part) -> Option<Vec3> {
        let joint = self.humanoid.joint(part).filter(|&joint| joint < self.skeleton.joints().len())?;
        Some(self.skeleton.model_transform(&[], joint).translation).filter(|position| position.is_finite())
    }

    fn middle(&self, a: Part, b: Part) -> Option<Vec3> {
        Some(self.at(a)?.lerp(self.at(b)?, 0.5))
    }

    fn heading(&self, from: Part, to: Part) -> Option<Vec3> {
        Some(direction(self.at(to)? - self.at(from)?))
    }
}

fn sum(vectors: [Option<Vec3>; 2]) -> Vec3 {
    vectors.into_iter().flatten().fold(Vec3::ZERO, |sum, vector| sum + vector)
}

fn nearest_axis(vector: Vec3) -> Vec3 {
    let axes = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, Vec3::ZERO - axis]);
    best(axes, |axis| axis.dot(vector)).unwrap_or(Vec3::Y)
}
