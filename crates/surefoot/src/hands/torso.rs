//! The room that the trunk takes up, as one arm sees it.
//!
//! It is a flattened capsule, in proportion to the shoulders. It owes nothing to the mesh, since a rig file and a
//! skeleton alone must give the same motion.

use core::f32::consts::PI;

use super::body_side::BodySide;
use crate::math::scalar::atan2;
use crate::math::{Affine, Lane, Quat, Transform, Vec3, wrapped};
use crate::near::Space;
use crate::skeleton::Part;

/// Half of a trunk's width and depth, and how far it is ahead of its joints, in halves of the shoulders' width.
const WIDTH: f32 = 0.8;
const DEPTH: f32 = 0.62;
const AHEAD: f32 = 0.08;
/// The radius of a forearm, in the same.
const FLESH: f32 = 0.2;
/// The capsule's ends, as shares of the way from the hips to the shoulders. It takes in the tops of the thighs.
const ENDS: [f32; 2] = [-0.1, 0.85];
/// In radians from the arm's side towards the front. The ways round the front and the back meet opposite this bearing,
/// and an arm keeps to the one that it has taken for this much further.
const EASIEST: f32 = 0.15 * PI;
const PERSISTENCE: f32 = 0.4;

/// Frames between the thighs and between the shoulders, each in the space of the joint that carries it. X is out to the
/// arm and Z is ahead, both half as long as the shoulders are wide.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Torso([(usize, Affine); 2]);

impl Torso {
    /// `None` unless `upper` is the upper arm of a humanoid that has two, and two legs.
    pub fn new(body_side: BodySide<'_>, upper: usize) -> Option<Self> {
        let BodySide { skeleton, rest_axes, side, .. } = body_side;
        let pair = |parts: [Part; 2]| Some([body_side.part(parts[side])?, body_side.part(parts[1 - side])?]);
        let arms = pair([Part::LeftUpperArm, Part::RightUpperArm]).filter(|arms| arms[0] == upper)?;
        let half = (body_side.at(arms[0]) - body_side.at(arms[1])).across(rest_axes.up) * 0.5;
        let end = |[own, other]: [usize; 2]| {
            let joint = skeleton.lineage(own).find(|&joint| skeleton.is_under(other, joint))?;
            let origin = body_side.at(own).lerp(body_side.at(other), 0.5);
            let frame = Affine { x: half, y: rest_axes.up, z: rest_axes.facing * half.length(), origin };
            Some((joint, skeleton.model_affine(&[], joint).try_inverse()? * frame))
        };
        let ends = [end(pair([Part::LeftUpperLeg, Part::RightUpperLeg])?)?, end(arms)?];
        half.length().is_normal().then_some(Self(ends))
    }

    /// `is_ahead` is whether the arm has gone round the front, if it has set out.
    pub fn posed(&self, is_ahead: Option<bool>, space: &Space<'_>, pose: &[Transform]) -> TorsoShape {
        let [hips, chest] = self.0.map(|(joint, frame)| space.joint(pose, joint) * frame);
        let (spine, half) = (chest.origin - hips.origin, chest.x.length());
        let up = spine.normalize_or(space.up);
        let ahead = (chest.z * 2.0 + hips.z).across(up).normalize_or(up.any_perpendicular());
        let outward = up.cross(ahead) * up.cross(ahead).dot(chest.x).signum();
        TorsoShape {
            base: hips.origin + spine * ENDS[0] + ahead * (AHEAD * half),
            height: spine.length() * (ENDS[1] - ENDS[0]),
            radii: [WIDTH, DEPTH].map(|radius| (radius + FLESH) * half),
            axes: [outward, up, ahead],
            easiest: EASIEST + is_ahead.map_or(0.0, |is_ahead| if is_ahead { PERSISTENCE } else { -PERSISTENCE }),
        }
    }
}

/// Where the middle of an arm should not be, in near space.
#[derive(Clone, Copy)]
pub(super) struct TorsoShape {
    base: Vec3,
    height: f32,
    /// To the side, and ahead.
    radii: [f32; 2],
    /// Out to the arm, up and ahead.
    axes: [Vec3; 3],
    easiest: f32,
}

impl TorsoShape {
    /// From the nearest point of the axis, in radii.
    fn local(&self, point: Vec3) -> Vec3 {
        let [x, y, z] = self.axes.map(|axis| (point - self.base).dot(axis));
        Vec3::new(x / self.radii[0], (y - y.within(0.0, self.height)) / self.radii[1], z / self.radii[1])
    }

    /// 1 on the axis, 0 on the surface and negative outside.
    pub fn depth(&self, point: Vec3) -> f32 {
        1.0 - self.local(point).length()
    }

    /// That of the deepest point of a line.
    pub fn depth_between(&self, from: Vec3, to: Vec3) -> f32 {
        (0..=8).map(|step| self.depth(from.lerp(to, step as f32 / 8.0))).fold(f32::MIN, f32::at_least)
    }

    /// The shift that makes a point less deep by 1. It fades near the axis, where it has no one direction.
    pub fn way_out(&self, point: Vec3) -> Vec3 {
        let (local, [outward, _, ahead]) = (self.local(point), self.axes);
        (outward * (local.x * self.radii[0]) + ahead * (local.z * self.radii[1])) / local.length().at_least(0.5)
    }

    /// The angle from one point round to another, by the arm's own side.
    pub fn angle_round(&self, from: Vec3, to: Vec3) -> f32 {
        let bearing = |point: Vec3| {
            let [x, _, z] = self.axes.map(|axis| (point - self.base).dot(axis));
            wrapped(atan2(z, x) - self.easiest)
        };
        bearing(to) - bearing(from)
    }

    /// A turn from the arm's side towards the front.
    pub fn turn(&self, angle: f32) -> Quat {
        Quat::from_axis_angle(self.axes[0].cross(self.axes[2]), angle)
    }

    /// A point that has made that turn round the axis.
    pub fn turned(&self, point: Vec3, angle: f32) -> Vec3 {
        self.base + self.turn(angle) * (point - self.base)
    }
}
