//! The parts of a body that may rest on the floor, each as a few points.

use crate::math::scalar::sin_cos;
use crate::math::{Lane, Vec3};
use crate::posing::anatomy::{Anatomy, LimbJoints};
use crate::posing::parts::Limb;
use crate::skeleton::{Part, Shoe, SkinPoint};

/// The feet and the hands, in the order of `Limb::ALL`, then the knees, and the seat with the back.
pub(super) const PADS: [Part; 7] = {
    use Part::*;
    [LeftFoot, RightFoot, LeftHand, RightHand, LeftLowerLeg, RightLowerLeg, Hips]
};
pub(super) const FEET: [usize; 2] = [0, 1];
pub(super) const HANDS: [usize; 2] = [2, 3];
pub(super) const KNEES: [usize; 2] = [4, 5];
pub(super) const SEAT: usize = 6;

/// How far a person's skin is from the joints of a hand, a knee and the trunk.
const HAND_FLESH: f32 = 0.025;
const KNEE_FLESH: f32 = 0.06;
const TRUNK_FLESH: f32 = 0.11;
/// The most that the lowest joint of a flat foot is over the floor, if it is the ball, and if it is the ankle.
const HIGHEST_BALL: f32 = 0.08;
const HIGHEST_ANKLE: f32 = 0.15;
/// The tips of the toes are thinner than the ball by this.
const TAPER: f32 = 0.045;
/// A knee is the skin within this share of the shin's length from the joint, along the leg.
const KNEE_REACH: f32 = 0.35;
/// The end of a limb with no hand or foot is its skin beyond this share of the lower bone.
const STUMP: f32 = 0.7;
/// How many directions a joint's outermost vertices are looked for in. A sole is then right to about a millimetre.
const SOLE_VIEWS: usize = 400;
const OTHER_VIEWS: usize = 40;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub skin: SkinPoint,
    /// How far above the floor it is when it touches. Only a joint that stands in for skin has any.
    pub flesh: f32,
    pub is_toe: bool,
}

#[derive(Default)]
pub(super) struct Pad {
    /// Empty if the character lacks the part.
    pub points: Vec<Point>,
    /// It has no skin, so its points are joints.
    pub is_bare: bool,
}

impl Pad {
    pub fn measure(anatomy: &Anatomy, skin: &[SkinPoint], pad: usize) -> Self {
        if pad == SEAT {
            return Self::seat(anatomy, skin);
        }
        let Some(limb) = anatomy.limb(Limb::ALL[pad % Limb::ALL.len()]) else { return Self::default() };
        if KNEES.contains(&pad) { Self::knee(anatomy, skin, limb) } else { Self::end(anatomy, skin, limb) }
    }

    /// A part and all that hangs from it.
    pub fn under(anatomy: &Anatomy, skin: &[SkinPoint], part: Part) -> Self {
        let Some(inside) = anatomy.joint(part).map(|joint| anatomy.skeleton.subtree(joint)) else {
            return Self::default();
        };
        let own = skin.iter().filter(|point| point.share(|joint| inside[joint]) > 0.5);
        let joints = anatomy.humanoid.parts().map(|(_, joint)| joint).filter(|&joint| inside[joint]);
        // A head may be as large as the rest of the body.
        let views = if part == Part::Head { SOLE_VIEWS } else { OTHER_VIEWS };
        Self::of_skin(own, views).unwrap_or_else(|| Self::of_joints(anatomy, joints, 0.0))
    }

    fn seat(anatomy: &Anatomy, skin: &[SkinPoint]) -> Self {
        let joints = |parts: &[Part]| parts.iter().filter_map(|&part| anatomy.joint(part)).collect::<Vec<_>>();
        let trunk = joints(&[Part::Hips, Part::Spine, Part::Chest, Part::UpperChest]);
        let own = skin.iter().filter(|point| point.share(|joint| trunk.contains(&joint)) > 0.5);
        let bones = [&trunk[..], &joints(&[Part::LeftUpperLeg, Part::RightUpperLeg])].concat();
        Self::of_skin(own, OTHER_VIEWS).unwrap_or_else(|| Self::of_joints(anatomy, bones, TRUNK_FLESH))
    }

    fn knee(anatomy: &Anatomy, skin: &[SkinPoint], leg: &LimbJoints) -> Self {
        let is_bone = |joint: usize| joint == leg.upper || leg.links.contains(&joint) && Some(joint) != leg.end;
        let is_near = |point: &&SkinPoint| along_lower_bone(anatomy, leg, point).abs() < KNEE_REACH;
        let own = skin.iter().filter(|point| point.share(is_bone) > 0.5).filter(is_near);
        Self::of_skin(own, OTHER_VIEWS).unwrap_or_else(|| Self::of_joints(anatomy, [leg.lower], KNEE_FLESH))
    }

    fn end(anatomy: &Anatomy, skin: &[SkinPoint], limb: &LimbJoints) -> Self {
        let inside = anatomy.skeleton.subtree(limb.end.unwrap_or(limb.lower));
        let is_far = |point: &SkinPoint| limb.end.is_some() || along_lower_bone(anatomy, limb, point) > STUMP;
        let mut own: Vec<SkinPoint> =
            skin.iter().copied().filter(|point| point.share(|joint| inside[joint]) > 0.5 && is_far(point)).collect();
        let bare = |flesh| match limb.end {
            Some(_) => Self::of_joints(anatomy, (0..inside.len()).filter(|&joint| inside[joint]), flesh),
            None => {
                let skin = SkinPoint::rigid(anatomy.to_model.transform_point(limb.rest[2]), limb.lower);
                Self { points: vec![Point { skin, flesh, is_toe: false }], is_bare: true }
            }
        };
        if !limb.limb.is_leg() {
            return Self::of_skin(own.iter(), OTHER_VIEWS).unwrap_or_else(|| bare(HAND_FLESH));
        }
        let (toes, ankle) = (toes_of(anatomy, limb), limb.rest[2]);
        let other = anatomy.limb(limb.limb.opposite()).map_or(ankle, |other| other.rest[2]);
        let ball = toes.map(|toes| anatomy.place(&[], toes).translation);
        Shoe { ankle, ball, other_ankle: other }
            .undress(&mut own, |point| anatomy.from_model.transform_point(point.position));
        let mut foot = Self::of_skin(own.iter(), SOLE_VIEWS).unwrap_or_else(|| bare(0.0));
        let in_toes = toes.map_or(Vec::new(), |toes| anatomy.skeleton.subtree(toes));
        for point in &mut foot.points {
            // The toes' own joint is the ball.
            let is_toe = |joint: usize| in_toes.get(joint) == Some(&true) && !(foot.is_bare && Some(joint) == toes);
            point.is_toe = point.skin.share(is_toe) > 0.5;
        }
        foot.stand_on(anatomy, ankle.y - anatomy.ankle_height());
        foot
    }

    fn of_joints(anatomy: &Anatomy, joints: impl IntoIterator<Item = usize>, flesh: f32) -> Self {
        let skin = |joint| SkinPoint::rigid(anatomy.skeleton.model_transform(&[], joint).translation, joint);
        let points = joints.into_iter().map(|joint| Point { skin: skin(joint), flesh, is_toe: false });
        Self { points: points.collect(), is_bare: true }
    }

    /// The outermost vertices of each joint.
    fn of_skin<'a>(skin: impl Iterator<Item = &'a SkinPoint>, views: usize) -> Option<Self> {
        let heaviest = |point: &SkinPoint| (0..4).max_by(|&a, &b| point.weights[a].total_cmp(&point.weights[b]));
        let mut skin: Vec<_> = skin.map(|point| (heaviest(point).map(|slot| point.joints[slot]), *point)).collect();
        skin.sort_by_key(|&(joint, _)| joint);
        let mut points = Vec::new();
        for group in skin.chunk_by(|a, b| a.0 == b.0) {
            let outermost = |view: Vec3| {
                (0..group.len())
                    .max_by(|&a, &b| group[a].1.position.dot(view).total_cmp(&group[b].1.position.dot(view)))
            };
            let mut chosen: Vec<usize> = directions(views).filter_map(outermost).collect();
            chosen.sort_unstable();
            chosen.dedup();
            points.extend(chosen.into_iter().map(|index| Point { skin: group[index].1, flesh: 0.0, is_toe: false }));
        }
        (!points.is_empty()).then_some(Self { points, is_bare: false })
    }

    /// How much of its thickness is only a guess, by which it may as well be in the floor.
    pub fn leeway(&self) -> f32 {
        self.points.iter().map(|point| point.flesh).reduce(f32::at_most).unwrap_or(0.0)
    }

    /// Gives a bare foot the sole that reaches down to this height at rest, as nearly as a foot may.
    fn stand_on(&mut self, anatomy: &Anatomy, sole: f32) {
        if !self.is_bare {
            return;
        }
        let height = |point: &Point| anatomy.from_model.transform_point(point.skin.position).y;
        let ball = self.points.iter().filter(|point| !point.is_toe).map(height).fold(f32::MAX, f32::at_most);
        let thickest = if self.points.len() > 1 { HIGHEST_BALL } else { HIGHEST_ANKLE };
        let sole = ball - (ball - sole).within(0.0, thickest);
        for point in &mut self.points {
            point.flesh = (height(point) - sole - if point.is_toe { TAPER } else { 0.0 }).at_least(0.0);
        }
    }

    /// Makes the sole of a bare foot thicker by as much of `more` as it may be, and gives how much that is.
    pub fn thicken(&mut self, anatomy: &Anatomy, more: f32) -> f32 {
        let Some(&before) = self.points.first() else { return 0.0 };
        self.stand_on(anatomy, anatomy.from_model.transform_point(before.skin.position).y - before.flesh - more);
        self.points[0].flesh - before.flesh
    }
}

pub(super) fn toes_of(anatomy: &Anatomy, leg: &LimbJoints) -> Option<usize> {
    leg.end.and(anatomy.joint(toes_part(leg)))
}

pub(super) fn toes_part(leg: &LimbJoints) -> Part {
    [Part::LeftToes, Part::RightToes][leg.limb.side() as usize]
}

/// 0 at the knee or elbow, and 1 at the limb's tip.
fn along_lower_bone(anatomy: &Anatomy, limb: &LimbJoints, point: &SkinPoint) -> f32 {
    let bone = limb.rest[2] - limb.rest[1];
    (anatomy.from_model.transform_point(point.position) - limb.rest[1]).dot(bone) / bone.dot(bone)
}

/// Spread evenly over a sphere, along a spiral.
fn directions(count: usize) -> impl Iterator<Item = Vec3> {
    const GOLDEN_TURN: f32 = 0.381_966;
    (0..count).map(move |index| {
        let y = (2 * index + 1) as f32 / count as f32 - 1.0;
        let (sine, cosine) = sin_cos((index as f32 * GOLDEN_TURN).fract() * core::f32::consts::TAU);
        Vec3::new(cosine, 0.0, sine) * (1.0 - y * y).sqrt() + Vec3::Y * y
    })
}
