//! Measuring a skeleton as a humanoid.

use super::limb::LimbJoints;
use super::{Anatomy, in_order, missing, neutral};
use crate::error::{Error, ErrorKind};
use crate::math::{Lane, Quat, Transform, Vec3};
use crate::posing::parts::{Limb, PARTS};
use crate::skeleton::{Humanoid, Part, Skeleton, SkinPoint};

/// Soles within this of the origin's level, in leg lengths, are meant to be on it.
const NEARLY_ON_THE_FLOOR: f32 = 0.1;
/// Hips further than this from over the origin, in leg lengths, have a pivot of their own.
const FAR_FROM_THE_ORIGIN: f32 = 0.5;
/// In leg lengths, for a skeleton that has no mesh and does not rest on the floor.
const USUAL_ANKLE_HEIGHT: f32 = 0.09;

/// A bone shorter than this share of its limb is a marker, and cannot be bent.
const SHORTEST_BONE: f32 = 0.02;

fn needed(humanoid: &Humanoid, part: Part) -> Result<usize, Error> {
    humanoid.joint(part).ok_or_else(|| missing(part))
}

fn facing(skeleton: &Skeleton, humanoid: &Humanoid) -> Quat {
    let (up, forward) = (humanoid.up(skeleton), humanoid.facing(skeleton));
    Quat::from_axes(up.cross(forward), up, forward)
}

impl Anatomy {
    pub fn new(skeleton: &Skeleton, humanoid: &Humanoid, skin: &[SkinPoint]) -> Result<Self, Error> {
        humanoid.check(skeleton)?;
        let hips = needed(humanoid, Part::Hips)?;
        for limb in [Limb::LeftLeg, Limb::RightLeg] {
            limb.parts()[..2].iter().try_for_each(|&part| needed(humanoid, part).map(drop))?;
        }
        let mut order: Vec<(Part, usize)> = humanoid.parts().collect();
        order.sort_by_key(|&(_, joint)| joint);
        let to_model = Transform::new(Vec3::ZERO, facing(skeleton, humanoid));
        let mut anatomy = Self {
            skeleton: skeleton.clone(),
            humanoid: humanoid.clone(),
            to_model,
            from_model: to_model.inverse(),
            root: skeleton.lineage(hips).skip(1).find(|&top| order.iter().all(|part| skeleton.is_under(part.1, top))),
            hips,
            at_rest: [Quat::IDENTITY; PARTS],
            unneutral: [Quat::IDENTITY; PARTS],
            limbs: [const { None }; 4],
            seat: Vec3::ZERO,
            hips_to_seat: Vec3::ZERO,
            driven: in_order(order.iter().flat_map(|&(_, joint)| skeleton.lineage(joint))),
            order,
        };
        anatomy.measure_limbs(skin);
        anatomy.find_character_space(skin)?;
        anatomy.measure_limbs(skin);
        anatomy.at_rest = neutral::attitudes_at_rest(&anatomy);
        for (part, joint) in humanoid.parts() {
            anatomy.unneutral[part as usize] =
                anatomy.place(&[], joint).rotation.inverse() * anatomy.at_rest[part as usize];
        }
        Ok(anatomy)
    }

    fn measure_limbs(&mut self, skin: &[SkinPoint]) {
        self.limbs = Limb::ALL.map(|limb| LimbJoints::measure(self, limb, skin));
    }

    /// Scales, mirrors and shifts a space that so far only has the right axes.
    fn find_character_space(&mut self, skin: &[SkinPoint]) -> Result<(), Error> {
        let [Some(left), Some(right), ..] = &self.limbs else {
            let message = "a leg has a bone of no length\n  check which joints are the upper legs, lower legs and feet";
            return Err(Error::new(ErrorKind::Chain, message));
        };
        let length = (left.length() + right.length()) / 2.0;
        let (seat, ankles) = (left.rest[0].lerp(right.rest[0], 0.5), left.rest[2].y.at_most(right.rest[2].y));
        let heights = skin.iter().filter(|point| point.position.is_finite());
        let lowest = heights.map(|point| self.from_model.transform_point(point.position).y).reduce(f32::at_most);
        // A prop or a shadow far below the feet is not a sole.
        let is_sole = |height: &f32| (-0.02..0.6).contains(&((ankles - height) / length));
        let bare_sole = if (0.0..0.25 * length).contains(&ankles) { 0.0 } else { ankles - USUAL_ANKLE_HEIGHT * length };
        let soles = lowest.filter(is_sole).unwrap_or(bare_sole);
        // Motion capture rests with its hips at the origin, and then walks on the origin's level.
        let floor = if lowest.is_none() || soles.abs() < NEARLY_ON_THE_FLOOR * length { 0.0 } else { soles };
        let under_hips = seat.across(Vec3::Y);
        let home = if under_hips.length() > FAR_FROM_THE_ORIGIN * length { under_hips } else { Vec3::ZERO };
        let scale = Vec3::new(if left.rest[0].x < right.rest[0].x { -length } else { length }, length, length);
        let space = Transform::from_translation(home + Vec3::Y * floor).with_scale(scale);

        self.seat = space.inverse().transform_point(Vec3 { y: floor + ankles - soles + length, ..seat });
        self.hips_to_seat = space.inverse().transform_vector(seat - self.place(&[], self.hips).translation);
        self.to_model = self.to_model * space;
        self.from_model = self.to_model.inverse();
        Ok(())
    }
}

fn children(anatomy: &Anatomy, joint: usize) -> impl Iterator<Item = usize> + '_ {
    let joints = anatomy.skeleton.joints();
    (joint..joints.len()).filter(move |&child| joints[child].parent == Some(joint))
}

/// Where a lower bone with no hand or foot ends: among its furthest children, or else by its skin.
fn guess_tip(anatomy: &Anatomy, root: Vec3, lower: usize, skin: &[SkinPoint]) -> Vec3 {
    let middle = anatomy.place(&[], lower).translation;
    let mean = |offsets: Vec<Vec3>| {
        let mean = offsets.iter().fold(Vec3::ZERO, |sum, &offset| sum + offset) / offsets.len() as f32;
        (mean.length() > 0.2 * root.distance(middle)).then_some(mean)
    };
    let mut ends: Vec<Vec3> =
        children(anatomy, lower).map(|child| anatomy.place(&[], child).translation - middle).collect();
    let furthest = ends.iter().map(|end| end.length()).fold(0.0, crate::math::Lane::at_least);
    ends.retain(|end| end.length() > 0.95 * furthest);
    let by_skin = || {
        let points = skin.iter().filter(|point| point.share(|joint| anatomy.skeleton.is_under(joint, lower)) > 0.5);
        Some(mean(points.map(|point| anatomy.from_model.transform_point(point.position) - middle).collect())? * 1.5)
    };
    middle + mean(ends).or_else(by_skin).unwrap_or(middle - root)
}

impl LimbJoints {
    pub(super) fn measure(anatomy: &Anatomy, limb: Limb, skin: &[SkinPoint]) -> Option<Self> {
        let [upper, lower, end] = limb.parts().map(|part| anatomy.joint(part));
        let (upper, lower, skeleton) = (upper?, lower?, &anatomy.skeleton);
        let at = |joint: usize| anatomy.place(&[], joint).translation;
        let tip = end.map_or_else(|| guess_tip(anatomy, at(upper), lower, skin), at);
        let is_attached = end.is_some_and(|end| skeleton.is_under(end, lower));
        let last = end.filter(|_| is_attached).unwrap_or(lower);
        let mut links: Vec<usize> = skeleton.lineage(last).take_while(|&joint| joint != upper).collect();
        if !is_attached {
            links.extend(children(anatomy, lower));
        }
        let joints = Self { limb, upper, lower, end, is_attached, rest: [at(upper), at(lower), tip], links };
        joints.lengths().iter().all(|&bone| bone > SHORTEST_BONE * joints.length()).then_some(joints)
    }
}
