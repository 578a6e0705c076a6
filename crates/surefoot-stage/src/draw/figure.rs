//! A character, ready to be posed and drawn.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec2, Vec3};
use surefoot::{SkinPoint, Transform};
use surefoot_io::{Mesh, Model};

use super::shape::{Color, Shape};
use super::texture::Texture;
use super::{Mark, vector};

const BONE: Color = [0.95, 0.42, 0.08, 1.0];
const JOINT: Color = [0.02, 0.03, 0.06, 1.0];

/// A model with its textures decoded. Make it once, and pose it every frame.
pub struct Figure<'a> {
    model: Cow<'a, Model>,
    /// From model space at rest to each joint's own.
    unbind: Vec<Mat4>,
    /// For each mesh, everything about its shape that no pose changes.
    shapes: Vec<Shape>,
    extremes: Vec<SkinPoint>,
}

impl<'a> Figure<'a> {
    /// A texture that cannot be decoded is left out.
    pub fn new(model: &'a Model) -> Self {
        Self::of(Cow::Borrowed(model))
    }

    /// As [`new`](Self::new), for whoever has nowhere else to keep the model.
    pub fn owning(model: Model) -> Self {
        Self::of(Cow::Owned(model))
    }

    fn of(model: Cow<'a, Model>) -> Self {
        let mut decoded = HashMap::new();
        let mut texture = |mesh: &Mesh| {
            let (bytes, places) = mesh.texture.as_ref().zip(mesh.uvs.as_ref())?;
            let decode = || Texture::decode(bytes).map(Arc::new);
            let texture = decoded.entry(bytes.clone()).or_insert_with(decode).clone()?;
            Some((texture, places.iter().copied().map(Vec2::from).collect()))
        };
        let shapes = (model.meshes().iter())
            .map(|mesh| Shape { texture: texture(mesh), ..Shape::new([], &mesh.triangles[..], mesh.color) })
            .collect();
        let rest = model.skeleton().model_matrices(&[]);
        let unbind = rest.iter().map(|matrix| Mat4::from_cols_array_2d(matrix).inverse()).collect();
        Self { extremes: extremes(&model), model, unbind, shapes }
    }

    /// What it draws.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The joint that most moves the nearest skin on a ray, among the [`shapes`](Self::shapes) of some pose.
    pub fn joint_on_ray(&self, posed: &[Shape], origin: Vec3, direction: Vec3) -> Option<usize> {
        let hits = self.model.meshes().iter().zip(posed).filter_map(|(mesh, shape)| {
            let (triangle, distance) = shape.cast_ray(origin, direction)?;
            Some((distance, joint_of_face(mesh, mesh.triangles[triangle])?))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, joint)| joint)
    }

    /// The faces of those shapes that go with chosen joints, in another colour. Their points are the very same.
    pub fn patches(&self, posed: &[Shape], is_chosen: &[bool], color: Color) -> Vec<Shape> {
        let patch = |(mesh, shape): (&Mesh, &Shape)| {
            let belongs =
                |face: &[u32; 3]| joint_of_face(mesh, *face).and_then(|joint| is_chosen.get(joint)) == Some(&true);
            let triangles: Arc<[[u32; 3]]> = mesh.triangles.iter().copied().filter(belongs).collect();
            (!triangles.is_empty()).then(|| Shape { triangles, color, texture: None, ..shape.clone() })
        };
        self.model.meshes().iter().zip(posed).filter_map(patch).collect()
    }

    /// The meshes in `pose`, with the model's origin at `root`. A model with no mesh gets solid bones.
    pub fn shapes(&self, root: &Transform, pose: &[Transform]) -> Vec<Shape> {
        if self.shapes.is_empty() {
            return vec![solid_bones(&self.bone_ends(root, pose))];
        }
        let skin = self.skin(root, pose);
        let posed = |(mesh, shape): (&Mesh, &Shape)| {
            let matrices: Vec<Mat4> = mesh.points.iter().map(|point| blend(&skin, point)).collect();
            let points = mesh.points.iter().zip(&matrices).map(|(point, matrix)| moved(matrix, point)).collect();
            let turned =
                |(&normal, matrix): (_, &Mat4)| (*matrix * vector(normal).extend(0.0)).truncate().normalize_or_zero();
            let normals = mesh.normals.as_ref().map(|normals| normals.iter().zip(&matrices).map(turned).collect());
            Shape { points, normals, ..shape.clone() }
        };
        self.model.meshes().iter().zip(&self.shapes).map(posed).collect()
    }

    /// The skeleton in `pose`, as lines and dots that show through the meshes.
    pub fn bones(&self, root: &Transform, pose: &[Transform]) -> Vec<Mark> {
        let ends = self.bone_ends(root, pose);
        let lines = ends.iter().map(|&[from, to]| Mark::line(from, to, BONE));
        lines.chain(ends.iter().map(|&[_, to]| Mark::dot(to, JOINT).with_width(3.5))).map(Mark::through).collect()
    }

    /// A few hundred of the posed body's outermost points, in world space: enough to aim a camera by.
    pub fn outline(&self, root: &Transform, pose: &[Transform]) -> Vec<Vec3> {
        if self.shapes.is_empty() {
            return self.bone_ends(root, pose).into_flattened();
        }
        let skin = self.skin(root, pose);
        self.extremes.iter().map(|point| moved(&blend(&skin, point), point)).collect()
    }

    fn joints(&self, root: &Transform, pose: &[Transform]) -> Vec<Mat4> {
        let rotation = Quat::from_array(root.rotation.normalize().to_array());
        let root = Mat4::from_scale_rotation_translation(vector(root.scale), rotation, vector(root.translation));
        self.model
            .skeleton()
            .model_matrices(pose)
            .iter()
            .map(|matrix| root * Mat4::from_cols_array_2d(matrix))
            .collect()
    }

    fn skin(&self, root: &Transform, pose: &[Transform]) -> Vec<Mat4> {
        self.joints(root, pose).into_iter().zip(&self.unbind).map(|(joint, &unbind)| joint * unbind).collect()
    }

    /// Each joint's parent and itself, except where the parent only marks the model's origin and the joint roams.
    fn bone_ends(&self, root: &Transform, pose: &[Transform]) -> Vec<[Vec3; 2]> {
        let joints = self.model.skeleton().joints();
        let places: Vec<Vec3> = self.joints(root, pose).iter().map(|matrix| matrix.w_axis.truncate()).collect();
        let ends = joints.iter().enumerate().filter_map(|(index, joint)| {
            let parent = joint.parent?;
            let is_origin = places[parent] == vector(root.translation) && joints[parent].parent.is_none();
            let is_only_child = || joints.iter().filter(|other| other.parent == joint.parent).count() == 1;
            (!(is_origin && is_only_child())).then_some([places[parent], places[index]])
        });
        ends.collect()
    }
}

/// For each joint, the points that it moves most which lie furthest each way along each axis.
fn extremes(model: &Model) -> Vec<SkinPoint> {
    const WAYS: [Vec3; 6] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    let mut furthest: Vec<Option<[&SkinPoint; 6]>> = vec![None; model.skeleton().joints().len()];
    for point in model.meshes().iter().flat_map(|mesh| &mesh.points) {
        for (best, way) in furthest[strongest_joint(point)].get_or_insert([point; 6]).iter_mut().zip(WAYS) {
            if vector(point.position - best.position).dot(way) > 0.0 {
                *best = point;
            }
        }
    }
    furthest.into_iter().flatten().flatten().copied().collect()
}

fn strongest_joint(point: &SkinPoint) -> usize {
    point.joints[(1..4).fold(0, |best, slot| if point.weights[slot] > point.weights[best] { slot } else { best })]
}

/// The joint that most of a face's corners go with.
fn joint_of_face(mesh: &Mesh, face: [u32; 3]) -> Option<usize> {
    let [a, b, c] = face.map(|corner| mesh.points.get(corner as usize).map(strongest_joint));
    if b == c { b } else { a }
}

fn blend(skin: &[Mat4], point: &SkinPoint) -> Mat4 {
    let influences = point.joints.iter().zip(point.weights).filter(|(_, weight)| *weight != 0.0);
    influences.map(|(&joint, weight)| skin[joint] * weight).sum()
}

fn moved(matrix: &Mat4, point: &SkinPoint) -> Vec3 {
    (*matrix * vector(point.position).extend(1.0)).truncate()
}

/// A double pyramid along each bone, widest near its parent.
fn solid_bones(ends: &[[Vec3; 2]]) -> Shape {
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for &[from, to] in ends {
        let Some(direction) = (to - from).try_normalize() else { continue };
        let across = direction.cross(Vec3::new(0.6, 0.0, 0.8)).normalize_or(Vec3::Y) * (0.1 * from.distance(to));
        let (first, other) = (points.len() as u32, direction.cross(across));
        points
            .extend([across, other, -across, -other].map(|out| from.lerp(to, 0.2) + out).into_iter().chain([from, to]));
        for [a, b] in [[0, 1], [1, 2], [2, 3], [3, 0]].map(|edge| edge.map(|corner| first + corner)) {
            triangles.extend([[first + 4, b, a], [first + 5, a, b]]);
        }
    }
    Shape::new(points, triangles, BONE)
}
