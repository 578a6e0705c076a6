//! Where entities are in this frame. `GlobalTransform` is a frame old until it is propagated.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;

pub(crate) fn to_runtime(transform: &Transform) -> surefoot::Transform {
    surefoot::Transform::new(transform.translation.into(), transform.rotation.into()).with_scale(transform.scale.into())
}

#[derive(SystemParam)]
pub(crate) struct Placement<'w, 's> {
    transforms: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
}

impl Placement<'_, '_> {
    /// The entity, then its parent and so on, each with its own transform. It ends at one that has none.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = (Entity, &Transform)> {
        let mut next = Some(entity);
        std::iter::from_fn(move || {
            let entity = next?;
            let (transform, child_of) = self.transforms.get(entity).ok()?;
            next = child_of.map(ChildOf::parent);
            Some((entity, transform))
        })
    }

    /// From an entity's space to world space.
    pub fn world(&self, entity: Entity) -> Option<surefoot::Transform> {
        self.lineage(entity).map(|(_, local)| to_runtime(local)).reduce(|below, above| above * below)
    }

    /// An entity's own transform, while it is the child of `parent`.
    pub fn local(&self, entity: Entity, parent: Entity) -> Option<surefoot::Transform> {
        let (transform, child_of) = self.transforms.get(entity).ok()?;
        (child_of?.parent() == parent).then(|| to_runtime(transform))
    }
}
