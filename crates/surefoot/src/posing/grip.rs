//! Bending a limb to a point while its knee or elbow keeps pointing the way that it did.

use core::f32::consts::FRAC_1_SQRT_2;

use super::anatomy::{Anatomy, Bones, LimbJoints};
use super::angles::{about, angle_about, twist};
use super::parts::{Limb, Pins};
use crate::math::{Lane, Quat, Transform, Vec3, scalar};
use crate::solvers::{SAME_REACH, TwoBone};

/// How far a knee goes with its foot, rather than with the hips, when the two turn apart.
const KNEE_FOLLOWS_FOOT: f32 = 0.7;

/// The place and attitude of each hand and foot that is held, by limb.
pub(super) type Anchors = [Option<Transform>; 4];

/// What a limb keeps while the body moves.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub bones: Bones,
    /// The attitude of the hand or foot.
    pub end: Quat,
    /// The upper bone's angle about the limb's line, less the share that follows the foot.
    roll: f32,
}

impl Limb {
    /// The attitude of this limb when it is straight, points along `direction` and has no swivel.
    ///
    /// Every such rule spins round some direction. This one does so opposite the middle of the limb's range.
    pub(super) fn unswivelled(self, carrier: Quat, direction: Vec3) -> Quat {
        let middle = if self.is_leg() { Vec3::Z - Vec3::Y } else { Vec3::Z + self.side().outward() };
        let middle = middle * FRAC_1_SQRT_2;
        // The turn from -Y to the middle: an eighth of a circle for a leg, and a quarter for an arm.
        let [sin, cos] = if self.is_leg() { [0.541_196_1, 0.923_879_5] } else { [FRAC_1_SQRT_2; 2] };
        let to_middle = Quat::from_parts(middle.cross(Vec3::Y) * sin, cos);
        carrier * Quat::from_arc(middle, carrier.inverse() * direction) * to_middle
    }

    /// The angle from straight of a fully bent knee or elbow. It is just inside the humanoid's limits.
    pub(super) fn deepest_bend(self) -> f32 {
        if self.is_leg() { 155_f32.to_radians() } else { 150_f32.to_radians() }
    }
}

impl Bones {
    pub fn axis(&self) -> Vec3 {
        (self.tip - self.root).normalize_or(self.upper * -Vec3::Y)
    }

    /// From root to tip, when the middle joint is `bend` radians from straight.
    pub fn span(&self, bend: f32) -> f32 {
        let [upper, lower] = self.lengths();
        (upper * upper + lower * lower + 2.0 * upper * lower * scalar::sin_cos(bend).1).at_least(0.0).root()
    }

    pub fn length(&self) -> f32 {
        self.lengths().iter().sum()
    }
}

impl Anchor {
    pub fn measure(anatomy: &Anatomy, joints: &LimbJoints, pose: &[Transform]) -> Self {
        let (bones, end) = (joints.bones(anatomy, pose), anatomy.attitude(pose, joints.limb.end()));
        let unrolled = Self { bones, end, roll: 0.0 };
        let straight = unrolled.straight(joints, anatomy.carrier(pose, joints.limb.parts()[0]), bones.axis(), end);
        Self { roll: angle_about(bones.axis(), straight * Vec3::X, bones.upper * Vec3::X), ..unrolled }
    }

    pub fn all(anatomy: &Anatomy, pose: &[Transform]) -> [Option<Self>; 4] {
        Limb::ALL.map(|limb| Some(Self::measure(anatomy, anatomy.limb(limb)?, pose)))
    }

    /// The same, with a swivel `share` of the shorter way to that of `other`.
    pub fn rolled_towards(&self, other: &Self, share: f32) -> Self {
        Self { roll: self.roll + twist(about(Vec3::Y, other.roll - self.roll)) * share, ..*self }
    }

    /// The attitude that the limb would have if it lay straight along `direction`, with its end at the attitude `end`.
    pub fn straight(&self, joints: &LimbJoints, carrier: Quat, direction: Vec3, end: Quat) -> Quat {
        let frame = joints.limb.unswivelled(carrier, direction);
        // A sine stands in for the foot's angle, because it has no seam.
        let foot = (frame * Vec3::X).cross(end * Vec3::X).dot(direction);
        let follows = if joints.limb.is_leg() && joints.end.is_some() { KNEE_FOLLOWS_FOOT * foot } else { 0.0 };
        about(direction, self.roll + follows) * frame
    }

    /// Puts the tip on `goal`, or as near as the bones allow. The hand or foot gets the attitude `end`, or else keeps
    /// its angle to the lower bone.
    pub fn bend(&self, anatomy: &Anatomy, joints: &LimbJoints, pose: &mut [Transform], goal: Vec3, end: Option<Quat>) {
        let (bones, upper) = (joints.swung(&joints.bones(anatomy, pose), goal), joints.limb.parts()[0]);
        let axis = bones.axis();
        let straight = self.straight(joints, anatomy.carrier(pose, upper), axis, end.unwrap_or(self.end));
        let roll = about(axis, angle_about(axis, bones.upper * Vec3::X, straight * Vec3::X));
        joints.set_attitudes(anatomy, pose, roll * bones.upper, roll * bones.lower);
        // Under an uneven scale, turning a bone changes its length a little.
        if joints.bones(anatomy, pose).tip.distance(bones.tip) > SAME_REACH {
            joints.swing_to(anatomy, pose, goal);
        }
        self.place_end(anatomy, joints, pose, end);
    }

    /// Brings the hand or foot along after the limb has moved.
    pub fn place_end(&self, anatomy: &Anatomy, joints: &LimbJoints, pose: &mut [Transform], end: Option<Quat>) {
        let carried = || joints.bones(anatomy, pose).lower * self.bones.lower.inverse() * self.end;
        if let Some(attitude) = end.or_else(|| (!joints.is_attached).then(carried)) {
            anatomy.set_attitude(pose, joints.limb.end(), attitude);
        }
        joints.attach_end(anatomy, pose);
    }
}

impl LimbJoints {
    /// Bends the middle joint and swings the limb by the shortest way, to put the tip on `goal`.
    pub fn swing_to(&self, anatomy: &Anatomy, pose: &mut [Transform], goal: Vec3) {
        let Bones { upper, lower, .. } = self.swung(&self.bones(anatomy, pose), goal);
        self.set_attitudes(anatomy, pose, upper, lower);
    }

    fn swung(&self, bones: &Bones, goal: Vec3) -> Bones {
        let limb = TwoBone {
            upper: (bones.middle - bones.root).splat(0.0),
            lower: (bones.tip - bones.middle).splat(0.0),
            natural_side: self.natural_side(bones).splat(0.0),
            bends_one_way: true,
        };
        let bend = limb.solve((goal - bones.root).splat(0.0), 0.0);
        let [upper, lower] = [bend.upper, bend.lower].map(|turn| turn.lane(0));
        let (middle, tip) = (bones.root + upper * (bones.middle - bones.root), bones.root + bend.tip.lane(0));
        Bones { root: bones.root, middle, tip, upper: upper * bones.upper, lower: lower * bones.lower }
    }

    fn set_attitudes(&self, anatomy: &Anatomy, pose: &mut [Transform], upper: Quat, lower: Quat) {
        anatomy.set_attitude(pose, self.limb.parts()[0], upper);
        anatomy.set_attitude(pose, self.limb.parts()[1], lower);
    }

    /// Where the hinge of the upper bone sends the middle joint.
    pub fn natural_side(&self, bones: &Bones) -> Vec3 {
        (bones.upper * Vec3::X).cross(bones.axis()) * -self.limb.bend_sign()
    }

    /// Turns the limb about its own line, `share` of the way to where the middle joint faces the point `pole`.
    pub fn face(&self, anatomy: &Anatomy, pose: &mut [Transform], pole: Vec3, share: f32) {
        /// Outweighs rounding in a straight limb, and nothing else.
        const HINT: f32 = 1e-4;
        let bones = self.bones(anatomy, pose);
        let side = bones.middle - bones.root + self.natural_side(&bones) * HINT;
        let angle = angle_about(bones.axis(), side, pole - bones.root);
        anatomy.set_attitude(pose, self.limb.parts()[0], about(bones.axis(), angle * share) * bones.upper);
    }
}

impl Anatomy {
    /// Where the pinned hands and feet are now.
    pub fn anchors(&self, pose: &[Transform], pins: Pins) -> Anchors {
        Limb::ALL.map(|limb| self.limb(limb).filter(|_| pins.contains(limb)).and_then(|_| self.frame(pose, limb.end())))
    }
}
