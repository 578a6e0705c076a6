//! Playing walks and runs at the rate that the feet advise.

use bevy_animation::graph::{AnimationGraph, AnimationGraphHandle, AnimationNodeIndex, AnimationNodeType};
use bevy_animation::{AnimatedBy, AnimationPlayer};
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use crate::character::Character;

/// Plays this character's clips that travel, such as its walk and its run, at the rate that its feet advise for stairs
/// and slopes. The rate multiplies each clip's own speed, which stays the game's to set.
///
/// The other half of the advice is for the controller: multiply the speed that it wants by that of [`Character::pace`].
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Paced {}

/// The animations whose speed is changed while Bevy advances them.
#[derive(Resource, Default)]
pub(crate) struct Changes(Vec<Change>);

struct Change {
    player: Entity,
    node: AnimationNodeIndex,
    own_speed: f32,
    paced_speed: f32,
}

pub(crate) fn apply_rates(
    characters: Query<&Character, With<Paced>>,
    joints: Query<&AnimatedBy>,
    mut players: Query<(&mut AnimationPlayer, &AnimationGraphHandle)>,
    graphs: Res<Assets<AnimationGraph>>,
    mut changes: ResMut<Changes>,
) {
    for character in characters.iter().filter(|character| character.pace().rate() != 1.0) {
        let joint = character.hip().or(character.lead);
        let Some(&AnimatedBy(player)) = joint.and_then(|joint| joints.get(joint).ok()) else { continue };
        let Ok((mut animations, graph)) = players.get_mut(player) else { continue };
        let Some(graph) = graphs.get(graph) else { continue };
        for (&node, animation) in animations.playing_animations_mut() {
            if let Some(AnimationNodeType::Clip(clip)) = graph.get(node).map(|node| &node.node_type)
                && character.travels_in(clip.id())
            {
                let (own_speed, paced_speed) = (animation.speed(), animation.speed() * character.pace().rate());
                animation.set_speed(paced_speed);
                changes.0.push(Change { player, node, own_speed, paced_speed });
            }
        }
    }
}

/// Whatever the game has set in the meantime, as from an animation's event, stands.
pub(crate) fn restore_rates(mut players: Query<&mut AnimationPlayer>, mut changes: ResMut<Changes>) {
    for Change { player, node, own_speed, paced_speed } in changes.0.drain(..).rev() {
        let Ok(mut animations) = players.get_mut(player) else { continue };
        if let Some(animation) = animations.animation_mut(node).filter(|animation| animation.speed() == paced_speed) {
            animation.set_speed(own_speed);
        }
    }
}
