//! The vertices that soles, palms and boxes are measured from.

use crate::math::Vec3;

/// One vertex of a character's mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinPoint {
    /// In model space, with the skeleton at rest.
    pub position: Vec3,
    /// The indices, in the skeleton, of the joints that move it.
    pub joints: [usize; 4],
    /// Each joint's share. They add up to 1.
    pub weights: [f32; 4],
}

impl SkinPoint {
    /// A vertex that follows up to four joints. The weights are scaled to add up to 1.
    pub fn new(position: Vec3, joints: [usize; 4], weights: [f32; 4]) -> Self {
        let total: f32 = weights.iter().sum();
        let weights = if total > 0.0 { weights.map(|weight| weight / total) } else { [1.0, 0.0, 0.0, 0.0] };
        Self { position, joints, weights }
    }

    /// A vertex that follows one joint.
    pub fn rigid(position: Vec3, joint: usize) -> Self {
        Self::new(position, [joint; 4], [1.0, 0.0, 0.0, 0.0])
    }

    /// The share of this vertex that the joints for which `counts` holds have between them.
    pub(crate) fn share(&self, counts: impl Fn(usize) -> bool) -> f32 {
        self.joints
            .iter()
            .zip(self.weights)
            .filter(|&(&joint, weight)| weight > 0.0 && counts(joint))
            .map(|(_, weight)| weight)
            .sum()
    }
}
