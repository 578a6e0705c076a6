//! The pose in which a character's skins were bound. Its joints may hold another, such as the middle of a stride.

mod space;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use super::Skeleton;
use super::skin::SkinPoint;
use crate::error::{Error, ErrorKind};
use crate::math::{Affine, Transform, Vec3, quantile};

/// Differences below this, as a share of a length or in radians, are an exporter's rounding.
const ROUNDING: f32 = 1e-4;
/// Joints whose sizes have changed by ratios this far apart were not bound together.
const OTHER_SIZE: f32 = 2.0;
/// Fewer joints than this may agree on a space only because the first of them is posed.
const FEWEST_AGREEING: usize = 3;

/// How one skinned mesh is bound to a skeleton. See [`Skeleton::with_bind_pose`].
#[derive(Clone, Debug, PartialEq)]
pub struct SkinBinding {
    inverse_binds: Vec<(usize, Affine)>,
    holder: Option<usize>,
}

impl SkinBinding {
    /// Each joint's index in the skeleton, with the column-major 4×4 matrix that takes a vertex to that joint's space.
    pub fn new(inverse_binds: impl IntoIterator<Item = (usize, [[f32; 4]; 4])>) -> Self {
        let inverse_binds = inverse_binds.into_iter().map(|(joint, columns)| (joint, Affine::from_columns(columns)));
        Self { inverse_binds: inverse_binds.collect(), holder: None }
    }

    /// The joint that the mesh hangs from, since some exporters store vertices in its space. Default: none.
    pub fn with_holder(self, holder: Option<usize>) -> Self {
        Self { holder, ..self }
    }

    /// Skins the mesh to the rest pose of `skeleton`, which gives the points that a rig takes.
    ///
    /// Each of `vertices` is as the mesh stores it, with its joints as places in this binding's list. One that names a
    /// joint that the list or the skeleton lacks is left out.
    pub fn points(&self, skeleton: &Skeleton, vertices: impl IntoIterator<Item = SkinPoint>) -> Vec<SkinPoint> {
        let rest = skeleton.model_affines(&[]);
        let pull = |&(joint, inverse): &(usize, Affine)| Some((joint, *rest.get(joint)? * inverse));
        let pulls: Vec<_> = self.inverse_binds.iter().map(pull).collect();
        let skinned = |vertex: SkinPoint| {
            let mut point = SkinPoint { position: Vec3::ZERO, joints: [0; 4], ..vertex };
            for slot in (0..4).filter(|&slot| vertex.weights[slot] > 0.0) {
                let (joint, to_model) = (*pulls.get(vertex.joints[slot])?)?;
                point.position += to_model.transform_point(vertex.position) * vertex.weights[slot];
                point.joints[slot] = joint;
            }
            Some(point)
        };
        vertices.into_iter().filter_map(skinned).collect()
    }

    /// Without matrices, each vertex is in its joint's own space, which says nothing of where the joints stood.
    fn has_bind_pose(&self) -> bool {
        self.inverse_binds.iter().any(|(_, inverse)| *inverse != Affine::IDENTITY)
    }

    /// Each joint in the space of the vertices, parents first.
    fn binds(&self, skeleton: &Skeleton) -> Vec<(usize, Affine)> {
        let all = self.inverse_binds.iter();
        let mut binds: Vec<_> = all.filter_map(|(joint, inverse)| Some((*joint, inverse.try_inverse()?))).collect();
        binds.sort_by_key(|&(joint, _)| joint);
        // Some exporters write the identity for joints with no weight. A real limb never leads back to the origin.
        let mut on_limbs = HashSet::new();
        binds.retain(|&(joint, bind)| {
            let is_identity = bind == Affine::IDENTITY;
            let is_on_limb = skeleton.joints[joint].parent.is_some_and(|parent| on_limbs.contains(&parent));
            if !is_identity || is_on_limb {
                on_limbs.insert(joint);
            }
            !(is_identity && is_on_limb)
        });
        binds
    }
}

impl Skeleton {
    /// This skeleton, at rest as its skins were bound. Use it where the joints may have been posed since then.
    ///
    /// Where skins disagree, the one with more joints wins. Joints that no skin binds keep their own transforms.
    /// Fails if a skin names a joint that is not in the skeleton.
    pub fn with_bind_pose(mut self, skins: &[SkinBinding]) -> Result<Self, Error> {
        self.check_bindings(skins)?;
        let posed = self.model_affines(&[]);
        let (bound, size) = (self.bound_in_model(skins, &posed), Self::size_of(&posed));
        let mut model: Vec<Affine> = Vec::with_capacity(bound.len());
        for (joint, bound) in self.joints.iter_mut().zip(bound) {
            let parent = joint.parent.map_or(Affine::IDENTITY, |parent| model[parent]);
            if let (Some(bound), Some(to_parent)) = (bound, parent.try_inverse()) {
                let bound = (to_parent * bound).to_transform(joint.rest.scale);
                adopt(&mut joint.rest, &bound, &parent, size);
            }
            model.push(parent * Affine::from_transform(&joint.rest));
        }
        Ok(self)
    }

    fn check_bindings(&self, skins: &[SkinBinding]) -> Result<(), Error> {
        let count = self.joints.len();
        for (index, skin) in skins.iter().enumerate() {
            let mut joints = skin.inverse_binds.iter().map(|&(joint, _)| joint).chain(skin.holder);
            if let Some(joint) = joints.find(|&joint| joint >= count) {
                let message = format!("skin {index} names joint {joint}, but there are {count} joints");
                return Err(Error::new(ErrorKind::UnknownJoint, message));
            }
        }
        Ok(())
    }

    /// Where each joint that a skin binds stood in model space.
    fn bound_in_model(&self, skins: &[SkinBinding], posed: &[Affine]) -> Vec<Option<Affine>> {
        let mut bound: Vec<Option<Affine>> = vec![None; posed.len()];
        let mut skins: Vec<&SkinBinding> = skins.iter().filter(|skin| skin.has_bind_pose()).collect();
        skins.sort_by_key(|skin| (skin.holder.is_none(), core::cmp::Reverse(skin.inverse_binds.len())));
        for skin in skins {
            let binds = without_idle_tops(self, skin.binds(self), posed);
            let shared = binds.iter().find_map(|&(joint, bind)| Some(bound[joint]? * bind.inverse()));
            let Some(space) = shared.or_else(|| space::of_vertices(self, posed, skin.holder, &binds)) else { continue };
            for (joint, bind) in binds {
                bound[joint].get_or_insert(space * bind);
            }
        }
        bound
    }
}

/// Only joints that move vertices say how a skin was bound. Exporters put others above them, with matrices that mean
/// nothing, which shows in that they were bound at another size than the rest, or unlike them at the identity.
fn without_idle_tops(skeleton: &Skeleton, mut binds: Vec<(usize, Affine)>, posed: &[Affine]) -> Vec<(usize, Affine)> {
    let space = |&(joint, bind): &(usize, Affine)| posed[joint] * bind.inverse();
    let size = |bind: &(usize, Affine)| space(bind).axes().iter().map(|axis| axis.length()).sum::<f32>();
    let real = || binds.iter().filter(|(_, bind)| *bind != Affine::IDENTITY);
    let Some(usual) = quantile(real().map(size).filter(|size| size.is_normal()), 0.5) else { return binds };
    let unposed = real()
        .next()
        .map(space)
        .filter(|first| real().count() >= FEWEST_AGREEING && real().all(|bind| space::is_alike(&space(bind), first)));
    let is_idle = |bind: &&(usize, Affine)| {
        // A root that was bound at the origin, and has been posed since, is unlike the rest too.
        let is_unlike = skeleton.joints[bind.0].rest == Transform::IDENTITY
            && unposed.is_some_and(|theirs| {
                space::is_square_on(&(theirs.inverse() * space(bind))) && !space::is_alike(&space(bind), &theirs)
            });
        !(usual / OTHER_SIZE..usual * OTHER_SIZE).contains(&size(bind)) || bind.1 == Affine::IDENTITY && is_unlike
    };
    binds.drain(..binds.iter().take_while(is_idle).count());
    binds
}

/// Takes those parts of `bound` that differ by more than rounding, so that a joint at rest keeps its own bits.
fn adopt(local: &mut Transform, bound: &Transform, parent: &Affine, size: f32) {
    if !bound.is_finite() {
        return;
    }
    if parent.transform_vector(bound.translation - local.translation).length() > 0.1 * ROUNDING * size {
        local.translation = bound.translation;
    }
    if bound.rotation.angle_to(local.rotation) > ROUNDING {
        local.rotation = bound.rotation;
    }
    if bound.scale.distance(local.scale) > ROUNDING * local.scale.length() {
        local.scale = bound.scale;
    }
}
