//! Which way a creature faces: along its plane of symmetry, towards the end that looks like a head.

use super::Creature;
use super::limb::MOST_LIMBS;
use crate::math::{Lane, Vec3, mean};

/// A coordinate axis is kept unless another mirror fits twice as well, and by this many leg lengths a point more.
const BETTER_MIRROR: f32 = 0.002;
/// A difference between the two ends of this many leg lengths is a whole vote.
const TELLING: f32 = 0.2;
/// The votes of a walk, which may be a backward one, and of the convention that models face +Z.
const WALK_VOTES: f32 = 3.0;
const CONVENTION_VOTES: f32 = 0.5;

impl Creature<'_> {
    pub fn facing(&self) -> Vec3 {
        let (anatomy, up) = (&self.anatomy, self.up());
        let usual = if up.z.abs() > 0.7 { -Vec3::Y } else { Vec3::Z }.across(up).normalize_or(up.any_perpendicular());
        if self.limbs.is_empty() {
            return usual;
        }
        let length = self.limbs.iter().map(|limb| limb.length).sum::<f32>() / self.limbs.len() as f32;
        let hips: Vec<Vec3> = self.limbs.iter().map(|limb| anatomy.at[limb.joints[0]]).collect();
        let (middle, ends) = (mean(hips.iter().copied()).unwrap_or_default(), self.free_ends());
        let feet = self.limbs.iter().filter_map(|limb| limb.joints.last()).map(|&foot| anatomy.at[foot]);
        let points: Vec<Vec3> = feet.chain(hips.clone()).chain(ends.clone()).map(|point| point - middle).collect();

        let mut left = up.cross(usual);
        let mut least = asymmetry(&points, left);
        for other in [usual].into_iter().chain(hips.iter().map(|&hip| (hip - hips[0]).across(up).normalize_or(usual))) {
            let error = asymmetry(&points, other);
            if error < 0.5 * least - BETTER_MIRROR * length {
                (left, least) = (other, error);
            }
        }
        let line = left.cross(up);

        // A head is higher than a tail and has more ends, a skeleton starts at the rear, and toes point forwards.
        let vote = |difference: f32| (difference / (TELLING * length)).within(-1.0, 1.0);
        let (ahead, behind): (Vec<Vec3>, Vec<Vec3>) = ends.iter().partition(|&&end| (end - middle).dot(line) > 0.0);
        let top = |ends: &[Vec3]| ends.iter().map(|end| end.dot(up)).reduce(f32::at_least).unwrap_or(middle.dot(up));
        let platform = self
            .limbs
            .iter()
            .map(|limb| limb.joints[0])
            .reduce(|a, b| anatomy.skeleton.common_ancestor(a, b).unwrap_or(a));
        let start = platform.map_or(middle, |platform| anatomy.at[self.trunk(platform)]);
        let toes = self.limbs.iter().filter_map(|limb| Some(anatomy.at[limb.toes?] - anatomy.at[*limb.joints.last()?]));
        let votes = vote(top(&ahead) - top(&behind))
            + (ahead.len() as f32 - behind.len() as f32).within(-1.0, 1.0)
            + vote((middle - start).dot(line))
            + vote(mean(toes).unwrap_or_default().dot(line))
            + WALK_VOTES * self.travel.dot(line).within(-1.0, 1.0)
            + CONVENTION_VOTES * usual.dot(line);
        if votes < 0.0 { Vec3::ZERO - line } else { line }
    }

    /// The tips of the head, the ears, the tail and whatever else is no leg.
    fn free_ends(&self) -> Vec<Vec3> {
        let anatomy = &self.anatomy;
        let mut in_leg = vec![false; anatomy.at.len()];
        self.limbs.iter().for_each(|limb| in_leg[limb.joints[0]] = true);
        for &joint in &anatomy.order {
            in_leg[joint] |= anatomy.parent(joint).is_some_and(|parent| in_leg[parent]);
        }
        let is_end = |&joint: &usize| {
            let is_attached = anatomy.parent(joint).is_some_and(|parent| anatomy.parent(parent).is_some());
            is_attached
                && anatomy.is_live[joint]
                && !in_leg[joint]
                && anatomy.children[joint].iter().all(|&child| !anatomy.is_live[child])
        };
        (0..in_leg.len()).filter(is_end).take(MOST_LIMBS).map(|joint| anatomy.at[joint]).collect()
    }
}

/// The mean distance from a point's image, in the mirror with this unit `normal`, to the nearest point.
fn asymmetry(points: &[Vec3], normal: Vec3) -> f32 {
    let miss = |&point: &Vec3| {
        let image = point - normal * (2.0 * point.dot(normal));
        points.iter().map(|other| other.distance(image)).fold(f32::MAX, f32::at_most)
    };
    points.iter().map(miss).sum::<f32>() / points.len() as f32
}
