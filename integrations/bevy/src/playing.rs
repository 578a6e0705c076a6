//! Which clips made this frame's pose, and in what shares.

use bevy_animation::graph::{
    AnimationGraph, AnimationGraphHandle, AnimationMask, AnimationNodeIndex, AnimationNodeType,
};
use bevy_animation::{AnimatedBy, AnimationClip, AnimationPlayer, AnimationTargetId};
use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;

use crate::Character;

/// Stands for a pose, a move or a clip that the rig does not know. It takes its share of a blend, and has no steps.
const NO_CLIP: usize = usize::MAX;

#[derive(Debug, PartialEq)]
pub(crate) struct Playing {
    clip: AssetId<AnimationClip>,
    time: f32,
    share: f32,
}

struct Blend<'a> {
    graph: &'a AnimationGraph,
    player: &'a AnimationPlayer,
    /// The mask groups of the legs. A clip that is kept from them has no say in their steps.
    legs: AnimationMask,
}

impl Blend<'_> {
    /// Adds the clips that play at or below `index`, with their shares of that node times its own weight, as Bevy
    /// blends them. Gives that weight, or 0 if nothing there plays.
    fn gather(&self, index: AnimationNodeIndex, playing: &mut Vec<Playing>) -> f32 {
        let Some(node) = self.graph.get(index).filter(|node| node.mask & self.legs == 0) else { return 0.0 };
        if let AnimationNodeType::Clip(clip) = &node.node_type {
            let Some(active) = self.player.animation(index) else { return 0.0 };
            let share = (active.weight() * node.weight).max(0.0);
            playing.extend((share > 0.0).then(|| Playing { clip: clip.id(), time: active.seek_time(), share }));
            return share;
        }
        let first = playing.len();
        let total: f32 = self.graph.graph.neighbors(index).map(|child| self.gather(child, playing)).sum();
        if total > 0.0 && node.weight > 0.0 {
            playing[first..].iter_mut().for_each(|clip| clip.share *= node.weight / total);
            return node.weight;
        }
        playing.truncate(first);
        0.0
    }
}

pub(crate) fn read_clips(
    mut characters: Query<&mut Character>,
    joints: Query<(&AnimatedBy, &AnimationTargetId)>,
    players: Query<(&AnimationPlayer, &AnimationGraphHandle)>,
    graphs: Res<Assets<AnimationGraph>>,
    mut playing: Local<Vec<Playing>>,
) {
    for mut character in &mut characters {
        let hip = character.hip();
        let Some((&AnimatedBy(player), target)) = hip.or(character.lead).and_then(|joint| joints.get(joint).ok())
        else {
            continue;
        };
        let Some((player, graph)) =
            players.get(player).ok().and_then(|(player, graph)| Some((player, graphs.get(graph)?)))
        else {
            continue;
        };
        let legs = hip.and(graph.mask_groups.get(target).copied()).unwrap_or_default();
        playing.clear();
        let total = Blend { graph, player, legs }.gather(graph.root, &mut playing);

        let posed = character.performance.share;
        let Some(mut frame) = character.frame.take() else { continue };
        for Playing { clip, time, share } in playing.iter().filter(|_| posed < 1.0) {
            let known = character.kind.clips.iter().enumerate().find(|(_, known)| known.id == *clip);
            let (index, time) = known
                .map_or((NO_CLIP, 0.0), |(index, known)| (index, (time - known.first_key).clamp(0.0, known.duration)));
            frame = frame.with_blended_clip(index, time, share / total * (1.0 - posed));
        }
        character.frame = Some(if posed > 0.0 { frame.with_blended_clip(NO_CLIP, 0.0, posed) } else { frame });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_follow_nested_blends_and_leave_out_what_is_masked_from_the_legs() {
        let (mut graph, mut player) = (AnimationGraph::new(), AnimationPlayer::default());
        let moving = graph.add_blend(3.0, graph.root);
        let [walk, run] = [(); 2].map(|()| graph.add_clip(Default::default(), 1.0, moving));
        let idle = graph.add_clip(Default::default(), 1.0, graph.root);
        let wave = graph.add_clip_with_mask(Default::default(), 0b10, 1.0, graph.root);
        graph.add_clip(Default::default(), 1.0, graph.root);
        for (time, (node, weight)) in [(walk, 0.4), (run, 0.2), (idle, 1.0), (wave, 1.0)].into_iter().enumerate() {
            player.play(node).set_weight(weight).set_seek_time(time as f32);
        }

        let mut playing = Vec::new();
        Blend { graph: &graph, player: &player, legs: 0b10 }.gather(graph.root, &mut playing);
        playing.sort_by(|a, b| a.time.total_cmp(&b.time));
        let percents: Vec<_> = playing.iter().map(|clip| (clip.time, (clip.share * 100.0).round())).collect();
        assert_eq!(percents, [(0.0, 50.0), (1.0, 25.0), (2.0, 25.0)]);
    }
}
