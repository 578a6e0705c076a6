//! The plugin, and the order of its systems.

use bevy_app::{AnimationSystems, App, Plugin, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
use surefoot::posing::HandShapes;

use crate::bind::{RigError, Surefoot};
use crate::controls::{Locomotion, Weights};
use crate::ground::Ground;
use crate::pace::Paced;
use crate::posing::{MovePlayer, Posed};
use crate::root_motion::RootMotion;
use crate::schedule::SurefootSystems;
use crate::step::{Contact, DebugLines};
use crate::targets::Targets;
use crate::{assets, bind, character, ground, kind, pace, playing, posing, root_motion, step, targets};

/// Adjusts the pose of every entity that has a [`Surefoot`]. Add it after `DefaultPlugins`.
#[derive(Debug)]
pub struct SurefootPlugin {
    hand_shapes: HandShapes,
}

impl Default for SurefootPlugin {
    fn default() -> Self {
        Self { hand_shapes: HandShapes::new() }
    }
}

impl SurefootPlugin {
    /// The hand shapes that pose and move files can name. Default: the built-in ones.
    pub fn with_hand_shapes(self, hand_shapes: HandShapes) -> Self {
        Self { hand_shapes }
    }
}

impl Plugin for SurefootPlugin {
    fn build(&self, app: &mut App) {
        use SurefootSystems::{Read, Restore, Step};

        assets::register(app, &self.hand_shapes);
        kind::register(app);
        app.add_message::<Contact>()
            .init_resource::<ground::Meshes>()
            .init_resource::<pace::Changes>()
            .register_type::<(Paced, RootMotion)>()
            .register_type::<(Surefoot, RigError, Targets, Weights, Locomotion, Posed, MovePlayer, Ground, DebugLines)>(
            )
            .configure_sets(PostUpdate, Restore.before(AnimationSystems))
            .configure_sets(
                PostUpdate,
                (Read, Step).chain().after(AnimationSystems).before(TransformSystems::Propagate),
            );

        let restore = (character::restore_joints, bind::release_characters, bind::bind_characters);
        let read = (
            character::read_joints,
            character::read_controls,
            posing::apply_posing,
            playing::read_clips,
            root_motion::take_root_motion,
            targets::read_targets,
        );
        let step = (root_motion::follow_roots, ground::step_on_ground, character::write_joints, step::send_contacts);
        app.add_systems(PostUpdate, (pace::apply_rates, restore.chain()).chain().in_set(Restore))
            .add_systems(PostUpdate, ((pace::restore_rates, read.chain()).chain(), ground::place_meshes).in_set(Read))
            .add_systems(PostUpdate, step.chain().in_set(Step));
    }

    #[cfg(feature = "gizmos")]
    fn finish(&self, app: &mut App) {
        crate::gizmos::register(app);
    }
}
