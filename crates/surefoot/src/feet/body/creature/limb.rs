//! The chains that run from a body to the floor, and which of their joints are the hip and the foot.

use super::posture::{Anatomy, Posture};
use crate::math::{Lane, Vec3};

/// A branch is on the floor if it ends within this share of its height. An ankle with no skin is higher than a sole.
const GROUNDED_SKIN: f32 = 0.12;
const GROUNDED_JOINT: f32 = 0.2;
/// A branch that stays under this share of the height of the joints that carry it is a toe.
const TOE_HEIGHT: f32 = 0.3;
/// A chain that rises by less than this share of its length lies on the floor, as a foot's controls do.
const LYING: f32 = 0.15;
/// A first bone shorter than this share of the limb only sets the hip off from the spine.
const ANCHOR: f32 = 0.15;
/// A joint is the ankle if it is under the first share of the leg above it, and what hangs from it is shorter than the
/// second. One that is half as high is the ankle however long the toes are.
const ANKLE_HEIGHT: f32 = 0.2;
const LONGEST_FOOT: f32 = 0.35;
/// The sine of the angle under which a joint only shares out a bone's twist.
const STRAIGHT: f32 = 0.02;
/// A foot steps if its loop is this large, in limb lengths squared. A walk's is about 0.04.
const STEP_AREA: f32 = 0.008;
/// A foot that bears weight stays within this share of its limb's length from its lowest.
const DWELLING: f32 = 0.08;
/// The sine of the slope at which a bone hangs, and no longer reaches out.
const STEEP: f32 = 0.7;
/// The two halves of a girdle start less than this share as far apart as they end.
const GIRDLE: f32 = 0.65;
/// Twins' bones differ by less than this share of their length, all told.
const ALIKE: f32 = 0.1;

/// With more limbs than this it is a plant or a mop, and comparing them all would take too long.
pub(super) const MOST_LIMBS: usize = 256;

#[derive(Clone)]
pub(super) struct Limb {
    /// From hip to foot.
    pub joints: Vec<usize>,
    pub toes: Option<usize>,
    /// Between those joints, and then to the sole.
    bones: Vec<f32>,
    pub length: f32,
    /// The direction in which it steps, if it does.
    pub stride: Option<Vec3>,
    /// Its end stays low for a while, as that of a tail or an ear that only brushes the floor does not.
    pub bears_weight: bool,
}

/// A joint and all that hangs from it.
#[derive(Clone, Copy)]
struct Branch {
    top: f32,
    bottom: f32,
    /// The most joints in a row.
    depth: usize,
}

impl Limb {
    /// Those of at least `fewest` joints that reach `floor`.
    pub fn all(anatomy: &Anatomy<'_>, posture: &Posture, floor: f32, fewest: usize) -> Vec<Self> {
        let (count, branches) = (anatomy.at.len(), branches(anatomy, posture));
        let grounded = if anatomy.has_skin { GROUNDED_SKIN } else { GROUNDED_JOINT };
        let mut carried_at = posture.height.clone();
        let mut stands = vec![false; count];
        for &joint in &anatomy.order {
            let Some(parent) = anatomy.parent(joint) else { continue };
            carried_at[joint] = carried_at[joint].at_least(carried_at[parent]);
            let Branch { top, bottom, depth } = branches[joint];
            stands[joint] = anatomy.is_live[joint]
                && depth >= fewest
                && bottom - floor < grounded * (top - floor)
                && top - floor > TOE_HEIGHT * (carried_at[parent] - floor);
        }
        // The body is whatever carries more than one standing branch.
        let mut is_body = vec![false; count];
        for &joint in anatomy.order.iter().rev() {
            let children = || anatomy.children[joint].iter();
            is_body[joint] =
                children().any(|&child| is_body[child]) || children().filter(|&&child| stands[child]).count() > 1;
        }
        let starts = (0..count).filter(|&joint| {
            stands[joint] && !is_body[joint] && anatomy.parent(joint).is_some_and(|parent| is_body[parent])
        });
        let lowest_child = |&joint: &usize| {
            let children = anatomy.children[joint].iter().copied();
            children.min_by(|&a, &b| branches[a].bottom.total_cmp(&branches[b].bottom))
        };
        let limb = |start| {
            let chain: Vec<usize> = core::iter::successors(Some(start), lowest_child).collect();
            Self::along(&chain, branches[start], anatomy, posture)
        };
        starts.take(MOST_LIMBS).filter_map(limb).collect()
    }

    fn along(chain: &[usize], branch: Branch, anatomy: &Anatomy<'_>, posture: &Posture) -> Option<Self> {
        let end = *chain.last()?;
        let bones = bones(chain, anatomy);
        let length: f32 = bones.iter().sum();
        if !length.is_normal() || branch.top - branch.bottom < LYING * length {
            return None;
        }
        let mut above = 0.0;
        let is_ankle = |&place: &usize| {
            above += bones[place - 1];
            let height = (posture.height[chain[place]] - branch.bottom) / above;
            let is_short = length - above < LONGEST_FOOT * above;
            place >= 2 && height < if is_short { ANKLE_HEIGHT } else { 0.5 * ANKLE_HEIGHT }
        };
        let foot = (1..chain.len()).find(is_ankle).unwrap_or(chain.len() - 1);
        let hip = (0..foot.saturating_sub(2)).take_while(|&place| bones[place] < ANCHOR * length).count();
        let toes = anatomy.toes_of(chain[foot]);

        let joints = without_twists(&chain[hip..=foot], anatomy);
        let (bones, area) = (self::bones(&joints, anatomy), posture.loop_area[end]);
        let stride = (area.length() > STEP_AREA * length * length).then(|| area.normalize_or(Vec3::ZERO));
        let bears_weight = posture.dwelling[end] - posture.bottom[end] < DWELLING * length;
        Some(Self { joints, toes, length: bones.iter().sum(), bones, stride, bears_weight })
    }

    /// A shoulder blade or half of a pelvis runs out from beside its twin, and the leg hangs from its end.
    pub fn leave_out_girdle(&mut self, all: &[Self], anatomy: &Anatomy<'_>) {
        let [first, second, third, _, ..] = self.joints[..] else { return };
        let steepness =
            |from: usize, to: usize| (anatomy.at[from] - anatomy.at[to]).normalize_or(Vec3::ZERO).dot(anatomy.up);
        let apart =
            |other: &Self, place: usize| anatomy.at[other.joints[place]].distance(anatomy.at[self.joints[place]]);
        let mut twins = all.iter().filter(|other| other.joints != self.joints && self.is_like(other));
        if steepness(first, second) < STEEP
            && steepness(second, third) > STEEP
            && twins.any(|twin| apart(twin, 0) < GIRDLE * apart(twin, 1))
        {
            self.joints.remove(0);
            self.length -= self.bones.remove(0);
        }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let difference: f32 = self.bones.iter().zip(&other.bones).map(|(a, b)| (a - b).abs()).sum();
        self.bones.len() == other.bones.len() && difference < ALIKE * self.length
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.joints.iter().any(|joint| other.joints.contains(joint))
    }
}

fn branches(anatomy: &Anatomy<'_>, posture: &Posture) -> Vec<Branch> {
    let alone = |(&top, &bottom): (&f32, &f32)| Branch { top, bottom: bottom.at_most(top), depth: 1 };
    let mut branches: Vec<Branch> = posture.height.iter().zip(&posture.bottom).map(alone).collect();
    for &joint in anatomy.order.iter().rev() {
        for &child in &anatomy.children[joint] {
            let (own, below) = (branches[joint], branches[child]);
            branches[joint] = Branch {
                top: own.top.at_least(below.top),
                bottom: own.bottom.at_most(below.bottom),
                depth: own.depth.max(below.depth + 1),
            };
        }
    }
    branches
}

/// The length of each joint's bone. The last ends under its skin.
fn bones(joints: &[usize], anatomy: &Anatomy<'_>) -> Vec<f32> {
    let between = joints.windows(2).map(|bone| anatomy.at[bone[0]].distance(anatomy.at[bone[1]]));
    let drop = |&last: &usize| (anatomy.at[last] - anatomy.bottom(last)).dot(anatomy.up).at_least(0.0);
    between.chain(joints.last().map(drop)).collect()
}

/// A leg that is straight all the way keeps every joint, since any may be its knee.
fn without_twists(joints: &[usize], anatomy: &Anatomy<'_>) -> Vec<usize> {
    let direction = |from: usize, to: usize| (anatomy.at[to] - anatomy.at[from]).normalize_or(Vec3::ZERO);
    let is_bent =
        |three: &&[usize]| direction(three[0], three[1]).cross(direction(three[1], three[2])).length() > STRAIGHT;
    let bent: Vec<usize> = joints.windows(3).filter(is_bent).map(|three| three[1]).collect();
    if bent.is_empty() { joints.to_vec() } else { [&joints[..1], &bent, &joints[joints.len() - 1..]].concat() }
}
