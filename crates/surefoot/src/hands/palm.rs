//! Measuring a hand: its axes, its palm, and the shape in which it lies flat. Everything is in model space.

use std::collections::BTreeMap;

use super::body_side::BodySide;
use super::settings::{ArmSettings, Pad};
use crate::math::scalar::atan2;
use crate::math::{Affine, Lane, Quat, Transform, Vec3, mean};
use crate::skeleton::SkinPoint;

/// Where no skin shows it, a finger's radius as a share of the distance from the wrist to the knuckles.
const USUAL_FINGER: f32 = 0.1;
/// Rigid skin on a joint of its own is a prop, if it reaches this many forearms from the wrist.
const PROP_REACH: f32 = 1.2;
/// Where nothing shows them, the distances from the wrist to the knuckles and to the palm's skin, in forearms.
const USUAL_PALM: [f32; 2] = [0.38, 0.08];
/// The furthest that a straightened finger tilts to touch the wall, in radians.
const MAX_TILT: f32 = 0.5;

pub(super) struct HandMeasurer<'a> {
    body_side: BodySide<'a>,
    arm: [usize; 3],
    wrist: Vec3,
    /// Thumb first. Each has the joints that were found, from the knuckle.
    fingers: [Vec<usize>; 5],
    skin: Vec<&'a SkinPoint>,
    holds_prop: bool,
    unbind: Vec<Affine>,
    /// The rest pose, whose fingers are opened as it is measured.
    pose: Vec<Transform>,
}

impl<'a> HandMeasurer<'a> {
    pub fn new(body_side: BodySide<'a>, arm: [usize; 3], skin: &'a [SkinPoint]) -> Self {
        let (skeleton, in_hand) = (body_side.skeleton, body_side.skeleton.subtree(arm[2]));
        let is_hand = |joint: usize| in_hand.get(joint) == Some(&true);
        let (fingers, wrist) = (body_side.fingers(arm[2]), body_side.at(arm[2]));
        let is_finger = |joint: usize| fingers.iter().flatten().any(|&finger| skeleton.is_under(joint, finger));
        let is_loose = |joint: usize| is_hand(joint) && joint != arm[2] && !is_finger(joint);
        let is_far =
            |point: &&SkinPoint| point.position.distance(wrist) > PROP_REACH * wrist.distance(body_side.at(arm[1]));
        let is_attached = |point: &SkinPoint| point.share(is_loose) > 0.99;
        let holds_prop = skin.iter().filter(is_far).any(is_attached);
        let is_own = |point: &&SkinPoint| point.share(is_hand) > 0.5 && !(holds_prop && is_attached(point));
        let skin = skin.iter().filter(|point| point.position.is_finite()).filter(is_own).collect();
        Self {
            body_side,
            arm,
            wrist,
            holds_prop,
            fingers,
            skin,
            unbind: skeleton.model_affines(&[]).iter().map(Affine::inverse).collect(),
            pose: skeleton.rest_pose(),
        }
    }

    pub fn fill(mut self, settings: &mut ArmSettings) {
        let (skeleton, hand) = (self.body_side.skeleton, self.arm[2]);
        let (to_model, to_hand) = (skeleton.model_affine(&[], hand), self.unbind[hand]);
        let given = |axis: Option<Vec3>| axis.map(|axis| to_model.transform_vector(axis).normalize_or(axis));
        let knuckles = self.knuckles();
        let forward = given(settings.forward).unwrap_or(knuckles.normalize_or(Vec3::X));
        let up = given(settings.up).unwrap_or_else(|| self.back(forward)).across(forward);
        let up = up.normalize_or(forward.any_perpendicular());

        self.straighten_fingers(up);
        let depth = self.palm_depth(up);
        self.lay_fingers(up, depth);

        let palm = self.wrist + forward * (0.55 * knuckles.length()) - up * depth;
        let in_hand = skeleton.subtree(hand);
        let is_finger = |&joint: &usize| {
            in_hand[joint] && self.fingers.iter().flatten().any(|&finger| skeleton.is_under(finger, joint))
        };
        let open = (hand + 1..in_hand.len())
            .filter(is_finger)
            .map(|joint| (skeleton.unique_name(joint), self.pose[joint].rotation));
        settings.fingers.get_or_insert_with(|| open.collect());
        settings.pads.get_or_insert_with(|| self.pads(up, USUAL_FINGER * knuckles.length()));
        settings.holds_prop.get_or_insert(self.holds_prop);
        settings.forward.get_or_insert(to_hand.transform_vector(forward).normalize_or(forward));
        settings.up.get_or_insert(to_hand.transform_vector(up).normalize_or(up));
        settings.palm.get_or_insert(to_hand.transform_point(palm));
    }

    /// A capsule for each finger joint, in its own space.
    fn pads(&self, up: Vec3, usual: f32) -> BTreeMap<String, Pad> {
        let (skeleton, mut pads) = (self.body_side.skeleton, BTreeMap::new());
        for finger in &self.fingers {
            let mut bone = self.knuckles() * 0.5;
            for (index, &joint) in finger.iter().enumerate() {
                let next = finger.get(index + 1).copied();
                let onward = || self.fingertip(joint).unwrap_or(bone).normalize_or(bone) * (0.6 * bone.length());
                bone = next.map_or_else(onward, |next| self.at(next) - self.at(joint));
                let is_own = |other: usize| {
                    skeleton.is_under(other, joint) && !next.is_some_and(|next| skeleton.is_under(other, next))
                };
                let Pad { from, to, radius } =
                    Pad::fit(self.at(joint), bone, next.is_none(), up, &self.vertices(is_own), usual);
                let local = skeleton.model_affine(&self.pose, joint).inverse();
                let (from, to, radius) =
                    (local.transform_point(from), local.transform_point(to), radius * local.x.length());
                pads.insert(skeleton.unique_name(joint), Pad { from, to, radius });
            }
        }
        pads
    }

    fn forearm(&self) -> Vec3 {
        self.wrist - self.body_side.at(self.arm[1])
    }

    /// The first joint of each finger but the thumb, from the wrist.
    fn knuckle_joints(&self) -> Vec<Vec3> {
        self.fingers[1..].iter().filter_map(|finger| Some(self.body_side.at(*finger.first()?) - self.wrist)).collect()
    }

    /// From the wrist to the middle of the knuckles.
    fn knuckles(&self) -> Vec3 {
        let by_skin = || mean(self.skin.iter().map(|point| point.position - self.wrist));
        let found =
            mean(self.knuckle_joints()).or_else(by_skin).filter(|line| line.length() > 0.05 * self.forearm().length());
        found.unwrap_or(self.forearm() * USUAL_PALM[0])
    }

    /// Roughly out of the back of the hand.
    fn back(&self, forward: Vec3) -> Vec3 {
        let (rest_axes, outward) = (self.body_side.rest_axes, self.body_side.outward(self.arm));
        let handedness = outward.dot(rest_axes.up.cross(rest_axes.facing));
        let knuckles = self.knuckle_joints();
        if let [index, .., little] = knuckles[..] {
            return (index - little).cross(forward) * handedness;
        }
        // At rest, palms face the floor or the thighs. A hand is thinnest from its palm to its back.
        let usual = (rest_axes.up + outward).across(forward).normalize_or(forward.any_perpendicular());
        let side = forward.cross(usual);
        let middle = mean(self.skin.iter().map(|point| point.position)).unwrap_or_default();
        let spread = self.skin.iter().map(|point| point.position - middle).fold(Vec3::ZERO, |sum, arm| {
            let (a, b) = (arm.dot(usual), arm.dot(side));
            sum + Vec3::new(b * b - a * a, -2.0 * a * b, a * a + b * b)
        });
        let is_flat = Vec3 { z: 0.0, ..spread }.length() > 0.25 * spread.z;
        if is_flat { Quat::from_axis_angle(forward, 0.5 * atan2(spread.y, spread.x)) * usual } else { usual }
    }

    fn at(&self, joint: usize) -> Vec3 {
        self.body_side.skeleton.model_transform(&self.pose, joint).translation
    }

    /// The vertices that `counts` has most of, as they are now.
    fn vertices(&self, counts: impl Fn(usize) -> bool) -> Vec<Vec3> {
        let now = self.body_side.skeleton.model_affines(&self.pose);
        let moved = |point: &&SkinPoint| {
            let shares =
                point.joints.iter().zip(point.weights).filter(|&(&joint, weight)| joint < now.len() && weight > 0.0);
            shares.fold(Vec3::ZERO, |sum, (&joint, weight)| {
                sum + now[joint].transform_point(self.unbind[joint].transform_point(point.position)) * weight
            })
        };
        self.skin.iter().filter(|point| point.share(&counts) > 0.5).map(moved).collect()
    }

    fn vertices_under(&self, top: usize) -> Vec<Vec3> {
        let inside = self.body_side.skeleton.subtree(top);
        self.vertices(|joint| inside.get(joint) == Some(&true))
    }

    fn turn(&mut self, joint: usize, turn: Quat) {
        let skeleton = self.body_side.skeleton;
        let parent = skeleton.joints()[joint].parent.map(|parent| skeleton.model_affine(&self.pose, parent));
        let local = &mut self.pose[joint].rotation;
        *local = (parent.unwrap_or_default().localize_turn(turn) * *local).normalize();
    }

    /// Turns each bone into the plane of the palm. The spread of the fingers stays.
    fn straighten_fingers(&mut self, up: Vec3) {
        for finger in self.fingers.clone() {
            for (index, &joint) in finger.iter().enumerate() {
                let child = || self.body_side.skeleton.joints().iter().position(|other| other.parent == Some(joint));
                let next = finger.get(index + 1).copied().or_else(child).map(|next| self.at(next));
                let bone = next.map(|next| next - self.at(joint)).or_else(|| self.fingertip(joint));
                let Some(bone) = bone.map(|bone| bone.normalize_or(up)) else { continue };
                self.turn(joint, Quat::from_arc(bone, bone.across(up).normalize_or(bone)));
            }
        }
    }

    /// The way that a last bone points, from the near half of its skin to the far half. The joint itself is no guide,
    /// as it may lie under the nail.
    fn fingertip(&self, joint: usize) -> Option<Vec3> {
        let (vertices, parent) = (self.vertices_under(joint), self.body_side.skeleton.joints()[joint].parent?);
        let (middle, along) = (mean(vertices.iter().copied())?, self.at(joint) - self.at(parent));
        Some(mean(vertices.into_iter().filter(|&vertex| (vertex - middle).dot(along) > 0.0))? - middle)
    }

    /// How far the skin of the flat hand reaches below the wrist.
    fn palm_depth(&self, up: Vec3) -> f32 {
        let depths = self.vertices(|_| true).into_iter().map(|vertex| (self.wrist - vertex).dot(up));
        depths.reduce(f32::at_least).unwrap_or(USUAL_PALM[1] * self.forearm().length())
    }

    /// Tilts each finger at its knuckle until it touches the plane that the palm lies on.
    fn lay_fingers(&mut self, up: Vec3, depth: f32) {
        for knuckle in self.fingers.clone().iter().filter_map(|finger| finger.first().copied()) {
            let (pivot, vertices) = (self.at(knuckle), self.vertices_under(knuckle));
            let Some(middle) = mean(vertices.iter().copied()) else { continue };
            let along = (middle - pivot).across(up).normalize_or(up);
            let room = |vertex: &Vec3| atan2((*vertex - self.wrist).dot(up) + depth, (*vertex - pivot).dot(along));
            let tilt = vertices.iter().map(room).fold(MAX_TILT, f32::at_most).at_least(0.0);
            self.turn(knuckle, Quat::from_axis_angle(up.cross(along).normalize_or(up), 0.9 * tilt));
        }
    }
}
