//! One of the two skeletons that a clip moves between.

use glam::{DAffine3, DVec3};

use crate::math::{model_matrices, try_inverse};
use crate::model::Model;
use crate::text::quoted;

/// One skeleton of the two.
pub(super) struct Side<'a> {
    pub model: &'a Model,
    pub rest: Vec<DAffine3>,
    /// Each joint's match on the other side.
    pub twins: Vec<Option<usize>>,
    /// Each joint's nearest ancestor that has a match.
    pub anchors: Vec<Option<usize>>,
}

impl<'a> Side<'a> {
    pub fn new(model: &'a Model, twins: Vec<Option<usize>>) -> Self {
        let mut anchors: Vec<Option<usize>> = Vec::with_capacity(twins.len());
        for joint in model.skeleton().joints() {
            anchors.push(joint.parent.and_then(|parent| twins[parent].map(|_| parent).or(anchors[parent])));
        }
        Self { model, rest: model_matrices(model.skeleton(), &model.skeleton().rest_pose()), twins, anchors }
    }

    pub fn name(&self, joint: usize) -> String {
        quoted(&self.model.skeleton().joints()[joint].name)
    }

    /// World units in one of a joint's own, or 1 for the world itself.
    pub fn unit(&self, joint: Option<usize>) -> f64 {
        joint.map_or(1.0, |joint| self.rest[joint].matrix3.determinant().abs().cbrt())
    }

    /// From a joint's anchor to the joint at rest, along the anchor's axes but in world units.
    pub fn bone(&self, joint: usize) -> Option<DVec3> {
        let anchor = self.anchors[joint]?;
        Some(try_inverse(&self.rest[anchor])?.transform_point3(self.rest[joint].translation) * self.unit(Some(anchor)))
    }
}

pub(super) type Twins = Vec<Option<usize>>;
