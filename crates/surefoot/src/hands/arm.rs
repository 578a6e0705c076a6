//! Posing one arm so that its palm is on a point.

use core::f32::consts::PI;

use super::finger::Finger;
use super::torso::Torso;
use crate::math::scalar::{atan2, soft_excess};
use crate::math::{Affine, Lane, Quat, Transform, Vec3, angle_between, limited, pointing, reoriented};
use crate::near::{SmoothedGoal, Space};
use crate::solvers::TwoBone;

/// An arm never locks: it stops at the first share of its length, and eases into that over the second on each side.
const FULL_STRETCH: [f32; 2] = [0.995, 0.02];
/// The shoulder starts to follow the hand at this share of the arm's length, and turns by at most this angle.
const SHOULDER_FOLLOWS: f32 = 0.85;
const SHOULDER_RANGE: f32 = 0.35;
/// An arm that turns by the first of these angles starts to go round the front, and does so wholly after the second more.
const FAR_TURN: [f32; 2] = [1.3, 0.9];
/// The share of the hand's twist that the forearm takes, so that the wrist is not wrung.
const FOREARM_TWIST: f32 = 0.6;
/// A hand that cannot take its orientation moves its own palm. This many tries settle it, to this share of the arm.
const TRIES: usize = 6;
const CLOSE_ENOUGH: f32 = 1e-4;
/// In arm lengths: how far from the wall a hand that is setting out starts to hold back.
const CLEARANCE: f32 = 0.35;
/// The fingertips are this many times as far from the wrist as the middle of the palm is.
const FINGERTIPS: f32 = 4.0;
/// The share of its length over which an arm that is pushed eases into being straight.
const NUDGE_SOFTNESS: f32 = 0.04;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Arm {
    pub(super) clavicle: Option<usize>,
    pub(super) upper: usize,
    pub(super) lower: usize,
    pub(super) hand: usize,
    /// From the body out to this arm, in model space.
    pub(super) outward: Vec3,
    /// The character's up at rest, in the space of the upper arm's parent, which is called the chest here.
    pub(super) chest_up: Vec3,
    /// Where the elbow goes as the arm bends, in the upper arm's space.
    pub(super) elbow_side: Vec3,
    /// In the hand's space. The axes have Y along the fingers and Z out of the palm.
    pub(super) palm: Vec3,
    pub(super) palm_axes: Quat,
    pub(super) open: Vec<(usize, Quat)>,
    /// Thumb first.
    pub(super) fingers: [Finger; 5],
    pub(super) holds_prop: bool,
    pub(super) max_wrist: f32,
    pub(super) torso: Option<Torso>,
}

/// An animated arm in near space.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub shoulder: Vec3,
    pub length: f32,
    pub outward: Vec3,
    /// The cosine of the chest's lean.
    pub upright: f32,
    /// How far the wrist hangs under the shoulder, along the chest and in arm lengths.
    pub hang: f32,
}

impl Arm {
    pub(super) fn bones(&self) -> [usize; 4] {
        [self.clavicle.unwrap_or(self.upper), self.upper, self.lower, self.hand]
    }

    pub(super) fn rotations(&self, pose: &[Transform]) -> [Quat; 4] {
        self.bones().map(|joint| pose[joint].rotation)
    }

    pub fn hand(&self) -> usize {
        self.hand
    }

    pub fn shoulder(&self) -> usize {
        self.upper
    }

    /// The highest joint that it turns.
    pub fn top(&self) -> usize {
        self.bones()[0]
    }

    pub fn written_joints(&self) -> impl Iterator<Item = usize> {
        self.bones().into_iter().chain(self.open.iter().map(|&(joint, _)| joint))
    }

    /// The palm in the hand joint's space, with the axes that a goal's orientation has.
    pub fn palm(&self) -> Transform {
        Transform::new(self.palm, self.palm_axes)
    }

    /// The same in near space.
    pub fn near_palm(&self, space: &Space<'_>, pose: &[Transform]) -> Transform {
        let hand = space.joint(pose, self.hand);
        Transform::new(hand.transform_point(self.palm), reoriented(&hand, self.palm_axes))
    }

    /// How far the palm is from a point in near space, and how far that point is beyond the arm's length.
    pub fn miss(&self, point: Vec3, space: &Space<'_>, pose: &[Transform]) -> (f32, f32) {
        let space = &space.fixed_before(pose, self.upper);
        let (hand, stance) = (space.joint(pose, self.hand), self.stance(space, pose));
        let wrist = point - hand.transform_vector(self.palm);
        (hand.origin.distance(wrist), wrist.distance(stance.shoulder) - stance.length)
    }

    pub(super) fn stance(&self, space: &Space<'_>, pose: &[Transform]) -> Stance {
        let chest = space.above(pose, self.upper);
        let [shoulder, elbow, wrist] = self.points(space, pose).map(|point| chest.transform_point(point));
        let left = space.up.cross(space.forward);
        let length = shoulder.distance(elbow) + elbow.distance(wrist);
        let chest_up = chest.transform_vector(self.chest_up).normalize_or(space.up);
        Stance {
            shoulder,
            length,
            hang: (shoulder - wrist).dot(chest_up) / length,
            outward: left * space.from_model.transform_vector(self.outward).dot(left).signum(),
            upright: chest_up.dot(space.up),
        }
    }

    /// The shoulder, elbow and wrist in the chest's space.
    fn points(&self, space: &Space<'_>, pose: &[Transform]) -> [Vec3; 3] {
        [self.upper, self.lower, self.hand].map(|joint| space.origin_through(pose, self.upper, joint))
    }

    /// Solves the whole way and then blends each joint back, so that a hand travels in an arc and never flips.
    pub(super) fn reach(&self, smoothed: &SmoothedGoal, space: &Space<'_>, pose: &mut [Transform]) {
        let animated = self.rotations(pose);
        self.lead_with_shoulder(smoothed.position, space, pose);
        self.solve(smoothed, 0.0, space, pose);
        self.blend(animated, smoothed, pose);
    }

    pub(super) fn blend(&self, animated: [Quat; 4], smoothed: &SmoothedGoal, pose: &mut [Transform]) {
        if smoothed.weight < 1.0 {
            let solved = self.rotations(pose);
            for ((joint, animated), solved) in self.bones().into_iter().zip(animated).zip(solved) {
                pose[joint].rotation = match joint == self.upper {
                    true => slerp_as_turned(animated, solved, smoothed.weight),
                    false => animated.slerp(solved, smoothed.weight),
                };
            }
        }
        // The fingers are open well before the hand arrives.
        let openness = smoothed.openness * smoothed.weight * (2.0 - smoothed.weight);
        for &(joint, open) in self.open.iter().filter(|_| openness > 0.0) {
            pose[joint].rotation = pose[joint].rotation.nlerp(open, openness);
        }
    }

    pub(super) fn lead_with_shoulder(&self, point: Vec3, space: &Space<'_>, pose: &mut [Transform]) {
        let Some(clavicle) = self.clavicle else { return };
        let (Stance { shoulder, length, .. }, parent) = (self.stance(space, pose), space.above(pose, clavicle));
        let (bone, line) = (shoulder - parent.transform_point(pose[clavicle].translation), point - shoulder);
        let lack = soft_excess(line.length() - SHOULDER_FOLLOWS * length, 0.1 * length);
        let angle = 0.7 * lack / bone.length().at_least(0.05 * length);
        let angle = angle - soft_excess(angle - SHOULDER_RANGE, 0.5 * SHOULDER_RANGE);
        // Its length is a sine, so a point in line with the bone turns it by nothing.
        let axis = bone.normalize_or(Vec3::ZERO).cross(line.normalize_or(Vec3::ZERO));
        let turn = Quat::from_axis_angle(axis.normalize_or(space.up), angle * axis.length());
        pose[clavicle].rotation = (parent.localize_turn(turn) * pose[clavicle].rotation).normalize();
    }

    /// `swivel` turns the elbow about the line from the shoulder to the wrist, in the chest's space.
    pub(super) fn solve(&self, smoothed: &SmoothedGoal, swivel: f32, space: &Space<'_>, pose: &mut [Transform]) {
        let to_chest = space.above(pose, self.upper).inverse();
        let point = to_chest.transform_point(smoothed.position);
        let pole = smoothed.pole.map(|(pole, weight)| (to_chest.transform_point(pole), weight));
        let orientation =
            smoothed.orientation.map(|(orientation, weight)| (reoriented(&to_chest, orientation), weight));

        self.raise_by_the_front(point, &to_chest, space, pose);
        let (animated, hand) = (self.bones().map(|joint| pose[joint]), space.through(pose, self.upper, self.hand));
        let turn = orientation.map(|(orientation, _)| orientation * reoriented(&hand, self.palm_axes).inverse());
        let ([shoulder, elbow, wrist], lever) = (self.points(space, pose), hand.transform_vector(self.palm));
        // A hand with no orientation goes with its forearm, so a limb that ends at the palm shows how it will lie.
        let carried =
            || self.two_bone([shoulder, elbow, wrist + lever], pose).solve((point - shoulder).splat(0.0), 0.0);
        let swivelled = |line: Vec3| Quat::from_axis_angle(line.normalize_or(Vec3::Y), swivel);
        let mut to_palm = turn.unwrap_or_else(|| swivelled(point - shoulder) * carried().lower.lane(0)) * lever;
        let length = shoulder.distance(elbow) + elbow.distance(wrist);
        // An elbow snaps as the arm straightens, so a hand in a hurry eases into that sooner.
        let easing = FULL_STRETCH[1] * length
            + (2.0 * to_chest.transform_vector(space.up).length() * smoothed.pace).at_most(0.4 * length);
        for _ in 0..TRIES {
            self.bones().into_iter().zip(animated).for_each(|(joint, animated)| pose[joint] = animated);
            let line = point - to_palm - shoulder;
            let stretch = FULL_STRETCH[0] * length - soft_excess(FULL_STRETCH[0] * length - line.length(), easing);
            self.bend(shoulder + line.normalize_or(Vec3::ZERO) * stretch, pole, 0.0, space, pose);
            if swivel != 0.0 {
                pose[self.upper].rotation = (swivelled(line) * pose[self.upper].rotation).normalize();
            }
            if let Some((orientation, weight)) = orientation {
                self.turn_hand(orientation, weight, space, pose);
            }
            let better = space.through(pose, self.upper, self.hand).transform_vector(self.palm);
            if core::mem::replace(&mut to_palm, better).distance(better) < CLOSE_ENOUGH * length {
                break;
            }
        }
    }

    /// The shortest turn to a `point` that is opposite the wrist could go any way round, so an elbow would whirl as a
    /// hand passed overhead. This starts such a turn round the front, which puts that place behind the trunk.
    fn raise_by_the_front(&self, point: Vec3, to_chest: &Affine, space: &Space<'_>, pose: &mut [Transform]) {
        let [shoulder, _, wrist] = self.points(space, pose);
        let share = ((angle_between(wrist - shoulder, point - shoulder) - FAR_TURN[0]) / FAR_TURN[1]).eased();
        if share > 0.0 {
            let front = to_chest.transform_vector(space.forward + self.stance(space, pose).outward * 0.5);
            let turn = Quat::from_arc((wrist - shoulder).normalize_or(Vec3::Y), front.normalize_or(Vec3::Y));
            pose[self.upper].rotation = (Quat::IDENTITY.slerp(turn, share) * pose[self.upper].rotation).normalize();
        }
    }

    /// Turns the whole arm about its shoulder, in near space.
    pub fn swing(&self, turn: Quat, space: &Space<'_>, pose: &mut [Transform]) {
        let local = space.above(pose, self.upper).localize_turn(turn);
        pose[self.upper].rotation = (local * pose[self.upper].rotation).normalize();
    }

    /// Shifts and turns the hand in near space. It turns about its wrist, or with a `pivot` of 1, about its palm.
    pub(super) fn nudge(&self, shift: Vec3, turn: Quat, pivot: f32, space: &Space<'_>, pose: &mut [Transform]) {
        let (to_chest, hand) = (space.above(pose, self.upper).inverse(), space.joint(pose, self.hand));
        let lever = hand.transform_vector(self.palm) * pivot;
        let wrist = to_chest.transform_point(hand.origin + lever - turn * lever + shift);
        self.bend(wrist, None, NUDGE_SOFTNESS, space, pose);
        let orientation = reoriented(&to_chest, turn * reoriented(&hand, self.palm_axes));
        pose[self.hand].rotation = self.hand_rotation(orientation, space, pose);
    }

    fn two_bone(&self, [shoulder, elbow, tip]: [Vec3; 3], pose: &[Transform]) -> TwoBone<f32> {
        TwoBone {
            upper: (elbow - shoulder).splat(0.0),
            lower: (tip - elbow).splat(0.0),
            natural_side: pose[self.upper].transform_vector(self.elbow_side).splat(0.0),
            bends_one_way: true,
        }
    }

    /// Puts the wrist on a point in the chest's space.
    fn bend(&self, wrist: Vec3, pole: Option<(Vec3, f32)>, softness: f32, space: &Space<'_>, pose: &mut [Transform]) {
        let points @ [shoulder, ..] = self.points(space, pose);
        let bend = self.two_bone(points, pose).solve((wrist - shoulder).splat(0.0), softness);
        let (upper, lower) = (bend.upper.lane(0), bend.lower.lane(0));
        let swing = pole.map_or(upper, |(pole, weight)| {
            upper.nlerp(bend.facing((pole - shoulder).splat(0.0)).upper.lane(0), weight)
        });
        let hinge = self.parent_of(self.lower, space, pose).localize_turn(upper.inverse() * lower);
        pose[self.lower].rotation = (hinge * pose[self.lower].rotation).normalize();
        pose[self.upper].rotation = (swing * pose[self.upper].rotation).normalize();
    }

    /// The parent of the forearm or the hand, in the chest's space.
    fn parent_of(&self, joint: usize, space: &Space<'_>, pose: &[Transform]) -> Affine {
        space.through(pose, self.upper, space.skeleton.joints()[joint].parent.unwrap_or(self.upper))
    }

    /// The hand's local rotation that gives the palm this orientation in the chest's space.
    fn hand_rotation(&self, orientation: Quat, space: &Space<'_>, pose: &[Transform]) -> Quat {
        let axis = |axis: Vec3| (self.palm_axes * axis).scaled(pose[self.hand].scale);
        let wanted = reoriented(&self.parent_of(self.hand, space, pose).inverse(), orientation);
        wanted * pointing(axis(Vec3::Z), axis(Vec3::Y)).inverse()
    }

    /// Turns the hand as far as the wrist allows, and lets the forearm share the twist.
    fn turn_hand(&self, orientation: Quat, weight: f32, space: &Space<'_>, pose: &mut [Transform]) {
        let (rest, [_, elbow, wrist]) = (space.skeleton.joints()[self.hand].rest.rotation, self.points(space, pose));
        let (forearm, parent) = ((wrist - elbow).normalize_or(Vec3::X), self.parent_of(self.hand, space, pose));
        let axis = parent.inverse().transform_vector(forearm).normalize_or(forearm);

        let fingers = rest * (self.palm_axes * Vec3::Y).scaled(pose[self.hand].scale);
        let straight = Quat::from_arc(fingers.normalize_or(axis), axis) * rest;
        let change = self.hand_rotation(orientation, space, pose) * straight.inverse();
        let angle = 2.0 * atan2(change.vector().dot(axis) * change.w.signum(), change.w.abs());
        let twist = Quat::from_axis_angle(axis, angle);
        let allowed = limited(change * twist.inverse(), self.max_wrist) * twist * straight;
        pose[self.hand].rotation = pose[self.hand].rotation.slerp(allowed, weight);

        // Near half a turn the twist could go either way, so there the forearm takes none of it.
        let shared = angle * FOREARM_TWIST * weight * (PI - angle.abs()).eased();
        let turn = Quat::from_axis_angle(forearm, shared * parent.x.cross(parent.y).dot(parent.z).signum());
        let in_upper_arm = self.parent_of(self.lower, space, pose).localize_turn(turn);
        pose[self.lower].rotation = (in_upper_arm * pose[self.lower].rotation).normalize();
        pose[self.hand].rotation = (parent.localize_turn(turn.inverse()) * pose[self.hand].rotation).normalize();
    }

    /// Draws back a hand that is on its way to a wall, and would otherwise put its fingers through it.
    pub(super) fn keep_clear(&self, smoothed: &SmoothedGoal, normal: Vec3, space: &Space<'_>, pose: &mut [Transform]) {
        let length = self.stance(space, pose).length;
        let (chest, hand) = (space.above(pose, self.upper), space.through(pose, self.upper, self.hand));
        let along = self.palm_axes * Vec3::Y;
        let fingertips = self.palm + along * (self.palm.dot(along) * (FINGERTIPS - 1.0));
        let depth = |point: Vec3| (smoothed.position - chest.transform_point(hand.transform_point(point))).dot(normal);
        let (left, [palm, tips]) = (1.0 - smoothed.weight, [self.palm, fingertips].map(depth));
        let band = CLEARANCE * length * left;
        let deepest = palm + soft_excess(tips - palm, band);
        // At the very end the hand lies as it was solved, even if its wrist holds it askew.
        let push = soft_excess(deepest, band) * (4.0 * smoothed.weight).eased() * (200.0 * left).eased();
        if push > 0.0 {
            self.bend(hand.origin + chest.inverse().transform_vector(normal * push), None, 0.0, space, pose);
            pose[self.hand].rotation = self.hand_rotation(reoriented(&hand, self.palm_axes), space, pose);
        }
    }
}

/// A blend that keeps to its way round as the turn from `from` to `to` passes half a circle.
fn slerp_as_turned(from: Quat, to: Quat, amount: f32) -> Quat {
    let middle = Quat::from_parts(from.vector() + to.vector(), from.w + to.w).normalize();
    if amount < 0.5 { from.slerp(middle, 2.0 * amount) } else { middle.slerp(to, 2.0 * amount - 1.0) }
}
