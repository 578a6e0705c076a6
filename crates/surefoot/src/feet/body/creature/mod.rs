//! Finds the legs of a character that is not a humanoid, from its shape and its clips. Names play no part.
//!
//! A *limb* is a chain that runs from the body to the floor. It is a leg if it steps in a walk, or if it has a twin
//! and is not much shorter than the others. That leaves out tails, which have no twin, and feelers.

mod facing;
mod limb;
mod loose_feet;
mod posture;

pub(super) use self::loose_feet::straying;

use self::limb::Limb;
use self::posture::{Anatomy, Posture};
use super::leg::LegJoints;
use crate::clip::Clip;
use crate::math::{Lane, Vec3, mean};
use crate::skeleton::{Skeleton, SkinPoint};

/// The shortest leg, as a share of the longest: one that is seen to step, one of which no walk is known, and one that
/// stays still while others walk.
const SHORTEST_STEPPING: f32 = 0.25;
const SHORTEST_STANDING: f32 = 0.4;
const SHORTEST_IDLE: f32 = 0.7;
/// A joint lower than this share of the trunk's height is the rig's root, and no part of the body.
const ROOT_HEIGHT: f32 = 0.3;

pub(super) struct Creature<'a> {
    anatomy: Anatomy<'a>,
    limbs: Vec<Limb>,
    /// The sum of the directions in which its walks travel.
    travel: Vec3,
}

impl<'a> Creature<'a> {
    /// With no `up`, it stands along whichever of Y and Z gives it more legs.
    pub fn survey(skeleton: &'a Skeleton, skin: &[SkinPoint], clips: &[Clip], up: Option<Vec3>) -> Self {
        let along = |up| Self::standing(Anatomy::new(skeleton, skin, clips, up), clips);
        let usual = along(up.unwrap_or(Vec3::Y));
        let other = up.is_none().then(|| along(Vec3::Z));
        // Stood on end, each foot that hangs from elsewhere would pass for a leg.
        other
            .filter(|other| other.limbs.len() > usual.limbs.len() + usual.anatomy.adopted_feet().count())
            .unwrap_or(usual)
    }

    fn standing(anatomy: Anatomy<'a>, clips: &[Clip]) -> Self {
        let rest = Posture::at_rest(&anatomy);
        // A tail may dangle through the floor, and legs of one joint are only known by their skin.
        let searches = [(rest.lowest, 2), (0.0, 2), (rest.lowest, 1)];
        let fewest = |joints: usize| if anatomy.has_skin { joints } else { 3 };
        let found =
            searches.into_iter().map(|(floor, joints)| twins(Limb::all(&anatomy, &rest, floor, fewest(joints))));
        let mut limbs = found.into_iter().find(|limbs| !limbs.is_empty()).unwrap_or_default();

        let (mut travel, floor) = (Vec3::ZERO, rest.lowest.at_most(0.0));
        for posture in clips.iter().filter_map(|clip| Posture::through(clip, &anatomy)) {
            let grounded = Limb::all(&anatomy, &posture, floor, fewest(2));
            let stepping: Vec<Limb> = grounded.into_iter().filter(|limb| limb.stride.is_some()).collect();
            let way = stepping.iter().filter_map(|limb| limb.stride).fold(Vec3::ZERO, |sum, stride| sum + stride);
            // In a walk most legs step, and all one way.
            if 2 * stepping.len() <= limbs.len() || way.length() < 0.6 * stepping.len() as f32 {
                continue;
            }
            travel += way.normalize_or(Vec3::ZERO);
            // What is on the floor only in a walk must stay there a while, and have a fellow.
            let fellows = [&stepping[..], &limbs].concat();
            let bears =
                |limb: &Limb| limb.bears_weight && fellows.iter().any(|it| it.is_like(limb) && !it.overlaps(limb));
            for limb in stepping {
                match limbs.iter_mut().find(|known| known.overlaps(&limb)) {
                    Some(known) => known.stride = limb.stride,
                    None if bears(&limb) => limbs.push(limb),
                    None => {}
                }
            }
        }

        let whole = limbs.clone();
        limbs.iter_mut().for_each(|limb| limb.leave_out_girdle(&whole, &anatomy));
        let longest = limbs.iter().map(|limb| limb.length).fold(0.0, f32::at_least);
        let still = if travel == Vec3::ZERO { SHORTEST_STANDING } else { SHORTEST_IDLE };
        limbs.retain(|limb| limb.length >= longest * if limb.stride.is_some() { SHORTEST_STEPPING } else { still });
        Self { anatomy, limbs, travel }
    }

    pub fn up(&self) -> Vec3 {
        self.anatomy.up
    }

    /// From front to back, left before right.
    pub fn legs(&self, facing: Vec3) -> Vec<LegJoints> {
        let places: Vec<Vec3> = self
            .limbs
            .iter()
            .map(|limb| mean(limb.joints.iter().map(|&joint| self.anatomy.at[joint])).unwrap_or_default())
            .collect();
        let (middle, left) = (mean(places.iter().copied()).unwrap_or_default(), self.up().cross(facing));
        let is_right = |place: Vec3| (place - middle).dot(left) < 0.0;
        let order = |place: Vec3| {
            let is_ahead =
                |other: &&Vec3| is_right(**other) == is_right(place) && other.dot(facing) > place.dot(facing);
            (places.iter().filter(is_ahead).count(), is_right(place))
        };
        let mut limbs: Vec<_> = places.iter().map(|&place| order(place)).zip(&self.limbs).collect();
        limbs.sort_by_key(|&(order, _)| order);
        let leg = |(_, limb): (_, &Limb)| LegJoints { joints: limb.joints.clone(), toes: limb.toes };
        limbs.into_iter().map(leg).collect()
    }

    /// The toes of a leg that was not found. With fewer than three `joints` it has no ankle for them to hang from.
    pub fn toes_of(&self, joints: &[usize]) -> Option<usize> {
        let &[_, _, .., foot] = joints else { return None };
        self.anatomy.toes_of(foot)
    }

    /// The joint that carries the whole body, given the one that carries the legs: an abdomen may hang from above it.
    pub fn trunk(&self, of_legs: usize) -> usize {
        let anatomy = &self.anatomy;
        let floor = Posture::at_rest(anatomy).lowest;
        let height = |joint: usize| anatomy.at[joint].dot(anatomy.up) - floor;
        let body = anatomy.skeleton.lineage(of_legs).take_while(|&joint| height(joint) > ROOT_HEIGHT * height(of_legs));
        let carries_more = |&joint: &usize| anatomy.underside[joint].is_some() || anatomy.children[joint].len() > 1;
        body.filter(carries_more).last().unwrap_or(of_legs)
    }
}

/// Each shin whose foot hangs from elsewhere, as a leg of that shin and that foot.
pub(super) fn loose_feet(skeleton: &Skeleton, skin: &[SkinPoint], clips: &[Clip], up: Vec3) -> Vec<LegJoints> {
    let anatomy = Anatomy::new(skeleton, skin, clips, up);
    let leg = |foot| Some(LegJoints { joints: vec![anatomy.parent(foot)?, foot], toes: anatomy.toes_of(foot) });
    anatomy.adopted_feet().filter_map(leg).collect()
}

fn twins(limbs: Vec<Limb>) -> Vec<Limb> {
    let has_twin = |limb: &&Limb| limbs.iter().filter(|other| limb.is_like(other)).count() > 1;
    limbs.iter().filter(has_twin).cloned().collect()
}
