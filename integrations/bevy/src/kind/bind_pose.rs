//! The pose in which a character's skins were bound. Its nodes may hold another, such as the middle of a stride.
//!
//! It is inferred by the rules of `surefoot-io`'s glTF reader, so that a rig file's measurements hold here too.

use std::collections::HashSet;

use bevy_math::{Affine3A, Vec3};
use bevy_transform::components::Transform;

/// Matrices that agree to this share of their size differ only by an exporter's rounding.
const ROUNDING: f32 = 1e-4;
/// Axes that agree to this share of their length are turned and scaled alike.
const ALIKE: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub parent: Option<usize>,
    pub local: Transform,
}

pub(super) struct Skin {
    /// The node that has the mesh.
    pub holder: usize,
    /// Each node, with its inverse bind matrix.
    pub joints: Vec<(usize, Affine3A)>,
}

impl Skin {
    /// Each joint in the space of the vertices, parents first.
    fn binds(&self, nodes: &[Node]) -> Vec<(usize, Affine3A)> {
        // Without matrices, each vertex is in its joint's own space, which says nothing of where the joints stood.
        if self.joints.iter().all(|(_, inverse)| *inverse == Affine3A::IDENTITY) {
            return Vec::new();
        }
        let binds = self.joints.iter().map(|&(joint, inverse)| (joint, inverse.inverse()));
        let mut binds: Vec<_> = binds.filter(|(_, bind)| bind.is_finite()).collect();
        binds.sort_by_key(|&(joint, _)| joint);
        // Some exporters write the identity for joints with no weight. A real limb never leads back to the origin.
        let mut on_limbs = HashSet::new();
        binds.retain(|&(joint, bind)| {
            let is_identity = bind == Affine3A::IDENTITY;
            let is_on_limb = nodes[joint].parent.is_some_and(|parent| on_limbs.contains(&parent));
            if !is_identity || is_on_limb {
                on_limbs.insert(joint);
            }
            !(is_identity && is_on_limb)
        });
        binds
    }
}

/// Each of `nodes`, which are listed parents first, in model space.
pub(super) fn in_model(nodes: &[Node]) -> Vec<Affine3A> {
    let mut placed: Vec<Affine3A> = Vec::with_capacity(nodes.len());
    for node in nodes {
        placed.push(node.parent.map_or(Affine3A::IDENTITY, |parent| placed[parent]) * node.local.compute_affine());
    }
    placed
}

/// The nodes as they were bound. Where skins disagree, the one with more joints wins. Other nodes stay as they are.
pub(super) fn rest_pose<'a>(nodes: &[Node], skins: impl Iterator<Item = &'a Skin>) -> Vec<Node> {
    let posed = in_model(nodes);
    let mut bound: Vec<Option<Affine3A>> = vec![None; nodes.len()];
    let mut skins: Vec<&Skin> = skins.collect();
    skins.sort_by_key(|skin| std::cmp::Reverse(skin.joints.len()));
    for skin in skins {
        let binds = skin.binds(nodes);
        let shared = binds.iter().find_map(|&(joint, bind)| Some(bound[joint]? * bind.inverse()));
        let Some(space) = shared.or_else(|| mesh_space(nodes, &posed, skin.holder, &binds)) else { continue };
        for (joint, bind) in binds {
            bound[joint].get_or_insert(space * bind);
        }
    }

    let (mut rest, mut placed) = (nodes.to_vec(), Vec::<Affine3A>::with_capacity(nodes.len()));
    for (node, bound) in rest.iter_mut().zip(bound) {
        let parent = node.parent.map_or(Affine3A::IDENTITY, |parent| placed[parent]);
        let local = bound.map(|bound| parent.inverse() * bound).filter(Affine3A::is_finite);
        if let Some(local) = local.filter(|local| !is_near(local, &node.local.compute_affine())) {
            node.local = Transform::from_matrix(local.into());
        }
        placed.push(parent * node.local.compute_affine());
    }
    rest
}

/// Where a skin's vertices stood in model space, which a file does not say.
fn mesh_space(nodes: &[Node], posed: &[Affine3A], holder: usize, binds: &[(usize, Affine3A)]) -> Option<Affine3A> {
    let &(top, top_bind) = binds.first()?;
    let if_unmoved = posed[top] * top_bind.inverse();
    if binds.iter().all(|&(joint, bind)| has_axes_of(&(if_unmoved * bind), &posed[joint], ALIKE)) {
        return Some(if_unmoved);
    }
    // The nodes are posed, and the top one may be too. Exporters use one of three spaces.
    let usual =
        [Affine3A::IDENTITY, posed[holder], nodes[top].parent.map_or(Affine3A::IDENTITY, |parent| posed[parent])];
    let alike = usual.into_iter().filter(|space| has_axes_of(space, &if_unmoved, ALIKE));
    if let Some(space) = least(alike, |space| space.translation.distance(if_unmoved.translation)) {
        return Some(space);
    }
    // A change of axes turns by right angles, and a pose almost never does.
    if (0..3).all(|axis| if_unmoved.matrix3.col(axis).normalize_or_zero().abs().element_sum() < 1.0 + ALIKE) {
        return Some(if_unmoved);
    }
    let scale = |space: &Affine3A| space.to_scale_rotation_translation().0;
    let turn = |space: &Affine3A| space.to_scale_rotation_translation().1;
    let is_same_size = |space: &Affine3A| (scale(space) / scale(&if_unmoved)).abs_diff_eq(Vec3::ONE, 10.0 * ALIKE);
    let angle = |space: &Affine3A| turn(space).angle_between(turn(&if_unmoved));
    least(usual.into_iter().filter(is_same_size), angle).or_else(|| {
        // Rescaled, so the offset is lost: stand the skeleton upright about its top joint.
        let upright = turn(&least(usual.into_iter(), angle)?);
        let mut space = Affine3A::from_scale_rotation_translation(scale(&if_unmoved), upright, Vec3::ZERO);
        space.translation = posed[top].translation - (space * top_bind).translation;
        Some(space)
    })
}

fn least(spaces: impl Iterator<Item = Affine3A>, cost: impl Fn(&Affine3A) -> f32) -> Option<Affine3A> {
    spaces.min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

fn has_axes_of(a: &Affine3A, b: &Affine3A, share: f32) -> bool {
    (0..3).all(|axis| a.matrix3.col(axis).distance(b.matrix3.col(axis)) <= share * b.matrix3.col(axis).length())
}

fn is_near(a: &Affine3A, b: &Affine3A) -> bool {
    has_axes_of(a, b, ROUNDING) && a.translation.distance(b.translation) <= ROUNDING * b.translation.length()
}

#[cfg(test)]
mod tests {
    use bevy_math::Quat;

    use super::*;

    #[test]
    fn leg_saved_in_mid_stride_rests_as_it_was_bound() {
        let armature = Transform::from_rotation(Quat::from_rotation_x(1.5)).with_scale([0.01; 3].into());
        let locals = [armature, Transform::from_xyz(0.0, 0.0, -90.0), Transform::from_xyz(0.0, 0.0, 45.0)];
        let bound: Vec<Node> =
            locals.into_iter().zip([None, Some(0), Some(1)]).map(|(local, parent)| Node { parent, local }).collect();
        let expected = in_model(&bound);
        let mut posed = bound.clone();
        posed[1].local = Transform::from_xyz(3.0, 0.0, -80.0).with_rotation(Quat::from_rotation_z(0.3));
        posed[2].local.rotation = Quat::from_rotation_x(0.8);

        for vertices_to_model in [Affine3A::IDENTITY, expected[0]] {
            let joints = [1, 2].map(|joint| (joint, expected[joint].inverse() * vertices_to_model)).to_vec();
            let rest = in_model(&rest_pose(&posed, [&Skin { holder: 0, joints }].into_iter()));
            assert!(rest.iter().zip(&expected).all(|(a, b)| a.abs_diff_eq(*b, 1e-5)), "{rest:?}");
        }
    }

    /// A root at the origin, hips and a knee: as they were bound, and with the root posed.
    fn assert_rests_as_bound(root: Transform, vertices_to_model: Affine3A) {
        let locals = [Transform::IDENTITY, Transform::from_xyz(0.0, 0.9, 0.0), Transform::from_xyz(0.1, -0.45, 0.0)];
        let mut nodes: Vec<Node> =
            locals.into_iter().zip([None, Some(0), Some(1)]).map(|(local, parent)| Node { parent, local }).collect();
        nodes.push(Node { parent: None, local: Transform::IDENTITY });
        let expected = in_model(&nodes);
        (nodes[0].local, nodes[2].local.rotation) = (root, Quat::from_rotation_x(0.8));

        let joints = [0, 1, 2].map(|joint| (joint, expected[joint].inverse() * vertices_to_model)).to_vec();
        let rest = in_model(&rest_pose(&nodes, [&Skin { holder: 3, joints }].into_iter()));
        assert!(rest.iter().zip(&expected).all(|(a, b)| a.abs_diff_eq(*b, 1e-5)), "{rest:?}");
    }

    #[test]
    fn root_that_was_bound_at_the_origin_goes_back_there_however_far_it_has_turned() {
        let turned = Transform::from_xyz(1.0, 0.0, 2.0).with_rotation(Quat::from_rotation_y(2.0));
        assert_rests_as_bound(turned, Affine3A::IDENTITY);
    }

    #[test]
    fn skin_in_other_units_stands_upright() {
        let leaning = Transform::from_rotation(Quat::from_rotation_z(0.3));
        assert_rests_as_bound(leaning, Affine3A::from_scale(Vec3::splat(0.01)));
    }
}
