//! A person's joint limits, fitted to a skeleton's rest pose.
//!
//! The ranges are a little wider than a living body's, because animators exaggerate.

use super::JointLimit;
use super::angles::angle_about;
use crate::math::{Affine, Lane, Quat, Vec3, scalar};
use crate::skeleton::{Humanoid, Part, Skeleton};

/// The sine of the bend from which a resting elbow or knee shows its own hinge: 15°.
const CLEARLY_BENT: f32 = 0.26;

const LIMBS: [[Part; 3]; 4] = [
    [Part::LeftUpperArm, Part::LeftLowerArm, Part::LeftHand],
    [Part::RightUpperArm, Part::RightLowerArm, Part::RightHand],
    [Part::LeftUpperLeg, Part::LeftLowerLeg, Part::LeftFoot],
    [Part::RightUpperLeg, Part::RightLowerLeg, Part::RightFoot],
];

impl Humanoid {
    /// A person's range of motion for each joint that has one, by the joint's index, in rising order.
    /// It is measured from the rest pose, whatever the bone axes, and whether that is a T or an A.
    /// The hips, the jaw and a limb's twist joints have none.
    pub fn limits(&self, skeleton: &Skeleton) -> Vec<(usize, JointLimit)> {
        let body = RestingHumanoid::new(self, skeleton);
        let mut limits: Vec<_> =
            body.parts().filter_map(|(part, joint)| Some((joint, body.limit(part, joint)?))).collect();
        let top = body.joint(Part::Head).or(body.joint(Part::Neck));
        if let Some((top, hips)) = top.zip(body.joint(Part::Hips)).filter(|&(top, hips)| skeleton.is_under(top, hips)) {
            let unnamed = skeleton.lineage(top).take_while(|&joint| joint != hips);
            let unnamed = unnamed.filter(|&joint| body.parts().all(|(_, named)| named != joint));
            limits.extend(unnamed.map(|joint| (joint, body.cone(joint, body.up, 20.0, 15.0))));
        }
        limits.retain(|(_, limit)| limit.fault().is_none());
        limits.sort_by_key(|&(joint, _)| joint);
        limits.dedup_by_key(|&mut (joint, _)| joint);
        limits
    }
}

/// A humanoid at rest. Directions are in model space.
pub(in crate::solvers) struct RestingHumanoid<'a> {
    humanoid: &'a Humanoid,
    skeleton: &'a Skeleton,
    rest: Vec<Affine>,
    up: Vec3,
    facing: Vec3,
}

/// An arm, a leg or a finger at rest.
struct Fold {
    upper: Vec3,
    lower: Vec3,
    /// Where the lower bone goes as the straight joint starts to fold.
    towards: Vec3,
}

impl<'a> RestingHumanoid<'a> {
    pub fn new(humanoid: &'a Humanoid, skeleton: &'a Skeleton) -> Self {
        let (up, facing) = (humanoid.up(skeleton), humanoid.facing(skeleton));
        Self { humanoid, skeleton, rest: skeleton.model_affines(&[]), up, facing }
    }

    /// If `joint` is an elbow or a knee, the direction in which it goes as it bends.
    pub fn points_towards(&self, joint: usize) -> Option<Vec3> {
        let limb = LIMBS.iter().position(|limb| self.joint(limb[1]) == Some(joint))?;
        Some(-self.limb(limb)?.towards)
    }

    /// Whether `joint` lies along one bone of an arm or a leg.
    pub fn is_twist_joint(&self, joint: usize) -> bool {
        let between = |upper: usize, lower: usize| {
            joint != upper
                && joint != lower
                && self.skeleton.is_under(joint, upper)
                && self.skeleton.is_under(lower, joint)
        };
        let bones = LIMBS.iter().flat_map(|limb| limb.windows(2));
        bones
            .filter_map(|bone| self.joint(bone[0]).zip(self.joint(bone[1])))
            .any(|(upper, lower)| between(upper, lower))
    }

    fn parts(&self) -> impl Iterator<Item = (Part, usize)> + '_ {
        self.humanoid.parts().filter(|&(_, joint)| joint < self.rest.len())
    }

    fn joint(&self, part: Part) -> Option<usize> {
        self.humanoid.joint(part).filter(|&joint| joint < self.rest.len())
    }

    fn heading(&self, from: Part, to: Part) -> Option<Vec3> {
        let between = self.rest[self.joint(to)?].origin - self.rest[self.joint(from)?].origin;
        (between.length() > 0.0).then(|| between / between.length())
    }

    /// Away from the middle of the body, on the side of the limb `LIMBS[limb]`.
    fn outwards(&self, limb: usize) -> Vec3 {
        let left = self.up.cross(self.facing);
        let usual = if limb.is_multiple_of(2) { left } else { -left };
        let measured = self.heading(LIMBS[limb ^ 1][0], LIMBS[limb][0]);
        if measured.is_some_and(|measured| measured.dot(usual) < 0.0) { -usual } else { usual }
    }

    /// The direction of a limb in a T pose, and where its lower bone goes from there.
    fn in_t_pose(&self, limb: usize) -> (Vec3, Vec3) {
        if limb < 2 { (self.outwards(limb), self.facing) } else { (-self.up, -self.facing) }
    }

    fn limb(&self, limb: usize) -> Option<Fold> {
        let ([root, mid, tip], (along, towards)) = (LIMBS[limb], self.in_t_pose(limb));
        let upper = self.heading(root, mid).or(self.heading(root, tip))?;
        let lower = self.heading(mid, tip).unwrap_or(upper);
        let (usual, bent) = (Quat::from_arc(along, upper) * towards, lower.across(upper));
        let shows_its_hinge = bent.length() > CLEARLY_BENT && bent.dot(usual) > 0.0;
        Some(Fold { upper, lower, towards: if shows_its_hinge { bent / bent.length() } else { usual } })
    }

    fn limit(&self, part: Part, joint: usize) -> Option<JointLimit> {
        use Part::*;
        let arm = usize::from(part.name().starts_with("right"));
        let leg = arm + 2;
        Some(match part {
            Hips | Jaw => return None,
            Spine | Chest | UpperChest => self.cone(joint, self.up, 40.0, 30.0),
            Neck | Head => self.cone(joint, self.up, 45.0, 50.0),
            LeftEye | RightEye => self.cone(joint, self.facing, 35.0, 0.0),
            LeftShoulder | RightShoulder => self.cone(joint, self.outwards(arm), 35.0, 20.0),
            LeftUpperArm | RightUpperArm => {
                self.ball(joint, arm, self.outwards(arm) + self.facing * 0.6 - self.up * 0.3, 115.0, 105.0)?
            }
            LeftUpperLeg | RightUpperLeg => {
                self.ball(joint, leg, self.facing * 0.9 - self.up + self.outwards(leg) * 0.3, 90.0, 60.0)?
            }
            LeftLowerArm | RightLowerArm => self.elbow(joint, &self.limb(arm)?),
            LeftLowerLeg | RightLowerLeg => self.hinge(joint, &self.limb(leg)?, 0.0, 160.0),
            LeftHand | RightHand => self.cone(joint, self.limb(arm)?.lower, 85.0, 90.0),
            LeftFoot | RightFoot => self.cone(joint, self.limb(leg)?.lower, 60.0, 40.0),
            LeftToes | RightToes => {
                let along = self.heading(LIMBS[leg][2], part)?.across(self.up).normalize_or(self.facing);
                self.hinge(joint, &Fold { upper: along, lower: along, towards: self.up }, -40.0, 80.0)
            }
            _ => self.finger(part, joint, arm)?,
        })
    }

    /// A direction in the joint's own space.
    fn local(&self, joint: usize, direction: Vec3) -> Vec3 {
        self.rest[joint].inverse().transform_vector(direction).normalize_or(Vec3::ZERO)
    }

    fn cone(&self, joint: usize, bone: Vec3, swing_degrees: f32, twist_degrees: f32) -> JointLimit {
        let twist = twist_degrees.to_radians();
        JointLimit::cone(self.local(joint, bone), swing_degrees.to_radians(), -twist, twist)
    }

    /// A shoulder or a hip. Its cone is about `middle`, and its twist is counted from a T pose.
    fn ball(&self, joint: usize, limb: usize, middle: Vec3, swing: f32, twist: f32) -> Option<JointLimit> {
        let (fold, (along, towards)) = (self.limb(limb)?, self.in_t_pose(limb));
        let middle = middle.normalize_or(along);
        let [bone, fold_at_rest, centre, fold_at_centre] =
            [fold.upper, fold.towards, middle, Quat::from_arc(along, middle) * towards].map(|v| self.local(joint, v));
        let lean = Quat::from_arc(bone, centre);
        let untwist = Quat::from_arc_or_about(lean * fold_at_rest, fold_at_centre, centre);
        let neutral = Quat::from_axis_angle(centre, angle_about(untwist, centre)) * lean;
        Some(self.cone(joint, fold.upper, swing, twist).with_neutral(neutral))
    }

    /// The lower bone and the hinge's axis in the joint's space, and the range from rest that the degrees from
    /// straight come to. The range always holds the rest pose.
    fn fold(&self, joint: usize, fold: &Fold, min_degrees: f32, max_degrees: f32) -> (Vec3, Vec3, f32, f32) {
        let [upper, lower, towards] = [fold.upper, fold.lower, fold.towards].map(|v| self.local(joint, v));
        let axis = upper.cross(towards).across(lower).normalize_or(lower.any_perpendicular());
        let at_rest = scalar::atan2(upper.cross(lower).dot(axis), upper.dot(lower));
        let [min, max] = [min_degrees, max_degrees].map(|degrees| degrees.to_radians() - at_rest);
        (lower, axis, min.at_most(0.0), max.at_least(0.0))
    }

    fn hinge(&self, joint: usize, fold: &Fold, min_degrees: f32, max_degrees: f32) -> JointLimit {
        let (_, axis, min, max) = self.fold(joint, fold, min_degrees, max_degrees);
        JointLimit::hinge(axis, min, max)
    }

    /// A hinge that also lets the forearm roll.
    fn elbow(&self, joint: usize, fold: &Fold) -> JointLimit {
        let (bone, axis, min, max) = self.fold(joint, fold, 0.0, 155.0);
        let roll = 100_f32.to_radians();
        JointLimit::per_axis(Vec3::new(-roll, 0.0, min), Vec3::new(roll, 0.0, max)).with_axes(Quat::from_axes(
            bone,
            axis.cross(bone),
            axis,
        ))
    }

    fn finger(&self, part: Part, joint: usize, arm: usize) -> Option<JointLimit> {
        // `Part::ALL` ends with the fingers, three joints each from the knuckle out, and the thumb first.
        let thumb = [Part::LeftThumbMetacarpal, Part::RightThumbMetacarpal][arm] as usize;
        let (finger, place) = ((part as usize - thumb) / 3, (part as usize - thumb) % 3);
        let (hand, of) = (LIMBS[arm][2], |finger: usize, place: usize| Part::ALL[thumb + finger * 3 + place]);
        let upper =
            (0..place).rev().map(|place| of(finger, place)).chain([hand]).find_map(|p| self.heading(p, part))?;
        let lower = (place + 1..3).find_map(|place| self.heading(part, of(finger, place))).unwrap_or(upper);
        if finger == 0 {
            return Some(self.cone(joint, lower, 70.0, 45.0));
        }
        let thumbwards = (2..5).rev().find_map(|finger| self.heading(of(finger, 0), of(1, 0))).unwrap_or(self.facing);
        let handedness = self.outwards(arm).dot(self.up.cross(self.facing));
        let towards = (upper.cross(thumbwards) * handedness).normalize_or(-self.up);
        let fold = Fold { upper, lower, towards };
        if place > 0 {
            return Some(self.hinge(joint, &fold, -10.0, 115.0));
        }
        let (bone, axis, min, max) = self.fold(joint, &fold, -35.0, 100.0);
        let play = Vec3::new(15_f32.to_radians(), 30_f32.to_radians(), 0.0);
        let limit = JointLimit::per_axis(Vec3::Z * min - play, Vec3::Z * max + play);
        Some(limit.with_axes(Quat::from_axes(bone, axis.cross(bone), axis)))
    }
}
