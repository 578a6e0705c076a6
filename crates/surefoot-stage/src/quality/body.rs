//! The points of a character that are measured.

use glam::{Affine3A, Mat4};
use surefoot::{Rig, Skeleton, SkinPoint, Transform, Vec3};
use surefoot_io::Model;

use super::{REFERENCE_LEG, quantile};
use crate::walk::{Sample, family, leg_joints};

/// A vertex with more than this share painted to something other than its leg is a fault of the asset.
const STRAY_WEIGHT: f32 = 0.005;
/// The share of a foot's vertices, from the bottom, that is its sole.
const SOLE: f32 = 0.3;
/// The directions in which a foot's outermost vertices are taken.
const DIRECTIONS: usize = 96;
/// Points across the sole, so that the edge of a stair cannot pass between its vertices.
const SOLE_POINTS: usize = 80;

/// A character's legs, and the skin of its feet.
#[derive(Clone, Debug)]
pub struct Body {
    skeleton: Skeleton,
    unbind: Vec<Affine3A>,
    pub(super) legs: Vec<Leg>,
    /// World units for each metre of the figures.
    pub(super) scale: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Leg {
    /// From hip to foot.
    pub joints: Vec<usize>,
    /// Each point is part of the way from one vertex to another.
    points: Vec<(SkinPoint, SkinPoint, f32)>,
}

/// Every joint in model space.
pub(super) struct Posed(Vec<Affine3A>);

/// One foot in one frame.
pub(super) struct Foot {
    /// The input's points, in model space, in metres.
    pub input: Vec<Vec3>,
    /// The same points of the output, in world space.
    pub output: Vec<Vec3>,
    /// In world space.
    pub hip: Vec3,
    /// World units for each metre.
    pub scale: f32,
    pub airborne: bool,
}

impl Body {
    /// The legs that `rig` found in `model`.
    pub fn of(model: &Model, rig: &Rig) -> Self {
        Self::new(model.skeleton(), &model.skin_points(), &leg_joints(rig), rig.leg_length())
    }

    /// `legs` holds each leg's joints, from hip to foot, and `leg_length` is in model units.
    /// A foot with no `skin` is measured at its joints, brought down to the floor.
    pub fn new(skeleton: &Skeleton, skin: &[SkinPoint], legs: &[Vec<usize>], leg_length: f32) -> Self {
        let rest = posed(skeleton, &[]);
        let leg = |joints: &Vec<usize>| {
            let vertices = skin_of_foot(skeleton, skin, joints)
                .unwrap_or_else(|| bare_foot(skeleton, &rest, joints[joints.len() - 1], leg_length));
            Leg { joints: joints.clone(), points: surface_points(&vertices) }
        };
        Self {
            skeleton: skeleton.clone(),
            unbind: rest.0.iter().map(Affine3A::inverse).collect(),
            legs: legs.iter().filter(|joints| !joints.is_empty()).map(leg).collect(),
            scale: leg_length / REFERENCE_LEG,
        }
    }

    pub(super) fn posed(&self, pose: &[Transform]) -> Posed {
        posed(&self.skeleton, pose)
    }

    pub(super) fn foot(&self, leg: &Leg, input: &Posed, output: &Posed, sample: &Sample) -> Foot {
        let Sample { root, airborne, .. } = *sample;
        let points =
            |posed| leg.points.iter().map(move |(a, b, u)| self.skinned(a, posed).lerp(self.skinned(b, posed), *u));
        Foot {
            input: points(input).map(|point| point * self.scale.recip()).collect(),
            output: points(output).map(|point| root.transform_point(point)).collect(),
            hip: root.transform_point(output.origin(leg.joints[0])),
            scale: self.scale * root.scale.y.abs(),
            airborne,
        }
    }

    pub(super) fn skinned(&self, vertex: &SkinPoint, posed: &Posed) -> Vec3 {
        let at_rest = glam::Vec3A::from(vertex.position.to_array());
        let moved = |(joint, weight): (usize, f32)| {
            posed.0[joint].transform_point3a(self.unbind[joint].transform_point3a(at_rest)) * weight
        };
        influences(vertex).map(moved).sum::<glam::Vec3A>().to_array().into()
    }
}

impl Posed {
    pub fn origin(&self, joint: usize) -> Vec3 {
        self.0[joint].translation.to_array().into()
    }
}

fn posed(skeleton: &Skeleton, pose: &[Transform]) -> Posed {
    Posed(
        skeleton
            .model_matrices(pose)
            .iter()
            .map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array_2d(matrix)))
            .collect(),
    )
}

fn influences(vertex: &SkinPoint) -> impl Iterator<Item = (usize, f32)> {
    vertex.joints.into_iter().zip(vertex.weights).filter(|&(_, weight)| weight > 0.0)
}

/// The vertices that mostly follow the lowest joint of the leg that has any, each once.
fn skin_of_foot(skeleton: &Skeleton, skin: &[SkinPoint], leg: &[usize]) -> Option<Vec<SkinPoint>> {
    let share = |vertex: &SkinPoint, of: &[bool]| -> f32 {
        influences(vertex).filter(|&(joint, _)| of.get(joint) == Some(&true)).map(|(_, weight)| weight).sum()
    };
    let whole_leg = family(skeleton, leg);
    (0..leg.len()).rev().find_map(|top| {
        let foot = family(skeleton, &leg[top..]);
        let belongs =
            |vertex: &&SkinPoint| share(vertex, &foot) > 0.5 && share(vertex, &whole_leg) > 1.0 - STRAY_WEIGHT;
        let mut vertices: Vec<SkinPoint> = skin.iter().filter(belongs).copied().collect();
        vertices.retain(|vertex| influences(vertex).all(|(joint, _)| joint < foot.len()));
        vertices.sort_by_key(|vertex| vertex.position.to_array().map(f32::to_bits));
        vertices.dedup_by_key(|vertex| vertex.position);
        (!vertices.is_empty()).then_some(vertices)
    })
}

fn bare_foot(skeleton: &Skeleton, rest: &Posed, foot: usize, leg_length: f32) -> Vec<SkinPoint> {
    let inside = family(skeleton, &[foot]);
    let joints = || (0..inside.len()).filter(|&joint| inside[joint]);
    let lowest = joints().map(|joint| rest.origin(joint).y).fold(f32::INFINITY, f32::min);
    // Captured skeletons often rest with their hips at the origin, not their soles.
    let floor = if (0.0..0.2 * leg_length).contains(&lowest) { 0.0 } else { lowest };
    joints().map(|joint| SkinPoint::rigid(Vec3 { y: floor, ..rest.origin(joint) }, joint)).collect()
}

/// The outermost vertices, and points spread across the sole.
fn surface_points(vertices: &[SkinPoint]) -> Vec<(SkinPoint, SkinPoint, f32)> {
    // Multiples of an irrational number spread evenly, and need no seed.
    let spread = |index: usize, step: f64| ((index as f64 + 0.5) * step).fract() as f32;
    let outermost = |index: usize| {
        let y = 2.0 * (index as f32 + 0.5) / DIRECTIONS as f32 - 1.0;
        let (sin, cos) = (spread(index, 0.618_034) * std::f32::consts::TAU).sin_cos();
        let direction = Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y;
        let along = |vertex: usize| vertices[vertex].position.dot(direction);
        (0..vertices.len()).max_by(|&a, &b| along(a).total_cmp(&along(b)))
    };
    let mut outline: Vec<usize> = (0..DIRECTIONS).filter_map(outermost).collect();
    outline.sort_unstable();
    outline.dedup();

    let top_of_sole = quantile(vertices.iter().map(|vertex| vertex.position.y).collect(), SOLE);
    let sole: Vec<SkinPoint> = vertices.iter().filter(|vertex| vertex.position.y <= top_of_sole).copied().collect();
    let pick = |index: usize, step: f64| sole.get((spread(index, step) * sole.len() as f32) as usize).copied();
    let across = |index| Some((pick(index, 0.819_172_5)?, pick(index, 0.671_043_6)?, spread(index, 0.549_700_5)));
    let corners = outline.into_iter().map(|vertex| (vertices[vertex], vertices[vertex], 0.0));
    corners.chain((0..SOLE_POINTS).filter_map(across)).collect()
}
