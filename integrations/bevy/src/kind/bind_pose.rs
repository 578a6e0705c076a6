//! The pose in which a character's skins were bound. Its nodes may hold another, such as the middle of a stride.

use bevy_math::{Affine3A, Quat};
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
        // Exporters write the identity where they have nothing to say.
        let told = skin.joints.iter().filter(|(_, inverse)| *inverse != Affine3A::IDENTITY);
        let binds = told.map(|&(joint, inverse)| (joint, inverse.inverse()));
        let binds: Vec<_> = binds.filter(|(_, bind)| bind.is_finite()).collect();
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
    let &(top, top_bind) = binds.iter().min_by_key(|(joint, _)| joint)?;
    let if_unmoved = posed[top] * top_bind.inverse();
    if binds.iter().all(|&(joint, bind)| has_axes_of(&(if_unmoved * bind), &posed[joint], ALIKE)) {
        return Some(if_unmoved);
    }
    // The nodes are posed, and the top one may be too. Exporters use one of three spaces, and a pose turns it little.
    let (scale, turn, origin) = if_unmoved.to_scale_rotation_translation();
    let usual =
        [Affine3A::IDENTITY, posed[holder], nodes[top].parent.map_or(Affine3A::IDENTITY, |parent| posed[parent])];
    let misfits = usual.into_iter().filter_map(|space| {
        let (own_scale, own_turn, own_origin) = space.to_scale_rotation_translation();
        let angle = Quat::angle_between(own_turn, turn);
        let is_likely = own_scale.distance(scale) < 0.1 * scale.length() && angle < 1.0;
        is_likely.then_some(((angle, own_origin.distance(origin)), space))
    });
    let best = misfits.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    Some(best.map_or(if_unmoved, |(_, space)| space))
}

fn has_axes_of(a: &Affine3A, b: &Affine3A, share: f32) -> bool {
    (0..3).all(|axis| a.matrix3.col(axis).distance(b.matrix3.col(axis)) <= share * b.matrix3.col(axis).length())
}

fn is_near(a: &Affine3A, b: &Affine3A) -> bool {
    has_axes_of(a, b, ROUNDING) && a.translation.distance(b.translation) <= ROUNDING * b.translation.length()
}

#[cfg(test)]
mod tests {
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
}
