//! Which clips made this frame's pose, and their shares of the legs.

use bevy_animation::animation_curves::{AnimatableProperty, AnimatedField};
use bevy_animation::graph::{
    AnimationGraph, AnimationGraphHandle, AnimationMask, AnimationNodeIndex, AnimationNodeType,
};
use bevy_animation::{AnimatedBy, AnimationClip, AnimationPlayer, AnimationTargetId, animated_field};
use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use surefoot::Frame;

use crate::character::Character;

#[derive(Debug, PartialEq)]
pub(crate) struct Playing {
    clip: AssetId<AnimationClip>,
    time: f32,
    /// Of the legs. With none, the clip is a layer.
    share: f32,
    weight: f32,
}

struct Blend<'a> {
    graph: &'a AnimationGraph,
    player: &'a AnimationPlayer,
    /// Whether a clip reaches the legs, from under these masks.
    reaches_legs: &'a dyn Fn(AssetId<AnimationClip>, AnimationMask) -> bool,
    travels: &'a dyn Fn(AssetId<AnimationClip>) -> bool,
}

impl Blend<'_> {
    /// Adds the clips that play at or below `index`, with their shares of that node's legs times its own weight, as
    /// Bevy blends them. Gives that weight, or 0 if nothing there reaches the legs.
    fn gather(&self, index: AnimationNodeIndex, mask: AnimationMask, playing: &mut Vec<Playing>) -> f32 {
        let Some(node) = self.graph.get(index) else { return 0.0 };
        let (first, mask, children) = (playing.len(), mask | node.mask, self.graph.graph.neighbors(index));
        let total = match &node.node_type {
            AnimationNodeType::Clip(clip) => {
                let Some(active) = self.player.animation(index) else { return 0.0 };
                let (clip, weight) = (clip.id(), active.weight() * node.weight);
                let share = if weight > 0.0 && (self.reaches_legs)(clip, mask) { weight } else { 0.0 };
                playing.extend((weight > 0.0).then(|| Playing { clip, time: active.seek_time(), share, weight }));
                return share;
            }
            AnimationNodeType::Blend => children.map(|child| self.gather(child, mask, playing)).sum(),
            AnimationNodeType::Add => self.gather_sum(children, mask, playing),
        };
        playing[first..].iter_mut().for_each(|clip| clip.weight *= node.weight);
        if node.weight <= 0.0 {
            playing.truncate(first);
        } else if total > 0.0 {
            playing[first..].iter_mut().for_each(|clip| clip.share *= node.weight / total);
            return node.weight;
        }
        0.0
    }

    /// A sum holds one whole pose, and the rest of it are layers over that. Bevy does not say which is which, so the
    /// children that travel come first, and then the others in order, until their weights make 1.
    fn gather_sum(
        &self,
        children: impl Iterator<Item = AnimationNodeIndex>,
        mask: AnimationMask,
        playing: &mut Vec<Playing>,
    ) -> f32 {
        let gather = |child| {
            let (first, weight) = (playing.len(), self.gather(child, mask, playing));
            let travels = playing[first..].iter().any(|it| it.share > 0.0 && (self.travels)(it.clip));
            (weight > 0.0).then_some(((!travels, child), weight, first..playing.len()))
        };
        let (mut terms, mut total): (Vec<_>, f32) = (children.filter_map(gather).collect(), 0.0);
        terms.sort_by_key(|&(rank, ..)| rank);
        for (_, weight, clips) in terms {
            let taken = weight.min(1.0 - total).max(0.0);
            playing[clips].iter_mut().for_each(|clip| clip.share *= taken / weight);
            total += taken;
        }
        total
    }
}

fn turns(clip: &AnimationClip, joint: AnimationTargetId) -> bool {
    let rotation = animated_field!(Transform::rotation);
    clip.curves_for_target(joint).into_iter().flatten().any(|curve| curve.0.evaluator_id() == rotation.evaluator_id())
}

pub(crate) fn read_clips(
    mut characters: Query<&mut Character>,
    joints: Query<(&AnimatedBy, &AnimationTargetId)>,
    players: Query<(&AnimationPlayer, &AnimationGraphHandle)>,
    graphs: Res<Assets<AnimationGraph>>,
    clips: Res<Assets<AnimationClip>>,
    mut playing: Local<Vec<Playing>>,
) {
    for mut character in &mut characters {
        let Some((by, _)) = character.hip().or(character.lead).and_then(|joint| joints.get(joint).ok()) else {
            continue;
        };
        let Some((player, graph)) =
            players.get(by.0).ok().and_then(|(player, graph)| Some((player, graphs.get(graph)?)))
        else {
            continue;
        };
        let unmasked_thighs = |mask: AnimationMask| {
            let thighs = character.rig().legs().filter_map(|leg| Some(*joints.get(character.joint(leg[0])?).ok()?.1));
            thighs.filter(move |thigh| graph.mask_groups.get(thigh).is_none_or(|groups| groups & mask == 0))
        };
        let mut gather = |reaches_legs: &dyn Fn(AssetId<AnimationClip>, AnimationMask) -> bool| {
            playing.clear();
            let blend = Blend { graph, player, reaches_legs, travels: &|clip| character.travels_in(clip) };
            Some(blend.gather(graph.root, 0, &mut playing)).filter(|&total| total > 0.0)
        };
        let total =
            gather(&|clip, mask| clips.get(clip).is_some_and(|clip| unmasked_thighs(mask).any(|it| turns(clip, it))))
                // Where nothing moves a leg, the clips that leave the legs standing are the pose.
                .or_else(|| gather(&|_, mask| character.hip().is_none() || unmasked_thighs(mask).next().is_some()));
        if let Some(frame) = character.frame.take() {
            character.frame = Some(with_clips(frame, &character, &playing, total));
        }
    }
}

/// `total` is the sum of the shares, unless no clip has any.
fn with_clips(mut frame: Frame, character: &Character, playing: &[Playing], total: Option<f32>) -> Frame {
    let unknown = if total.is_none() && !playing.is_empty() { 1.0 } else { character.performance.share };
    let animated = 1.0 - character.performance.share;
    for Playing { clip, time, share, weight } in playing.iter().filter(|_| animated > 0.0) {
        let known = character.kind.clips.iter().enumerate().find(|(_, known)| known.id == *clip);
        let (index, time) = known
            .map_or((None, 0.0), |(index, known)| (Some(index), (time - known.first_key).clamp(0.0, known.duration)));
        frame = match (total.filter(|_| *share > 0.0), index) {
            (Some(total), _) => frame.with_blended_clip(index, time, share / total * animated),
            (None, Some(index)) => frame.with_layer(index, time, weight.min(1.0) * animated),
            (None, None) => frame,
        };
    }
    if unknown > 0.0 { frame.with_blended_clip(None, 0.0, unknown) } else { frame }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The clips are given in order, with their weights.
    fn percents(graph: &AnimationGraph, weights: &[(AnimationNodeIndex, f32)]) -> Vec<f32> {
        let (mut player, mut playing) = (AnimationPlayer::default(), Vec::new());
        for (time, &(node, weight)) in weights.iter().enumerate() {
            player.play(node).set_weight(weight).set_seek_time(time as f32);
        }
        let blend = Blend { graph, player: &player, reaches_legs: &|_, mask| mask & 0b10 == 0, travels: &|_| false };
        blend.gather(graph.root, 0, &mut playing);
        playing.sort_by(|a, b| a.time.total_cmp(&b.time));
        playing.iter().map(|clip| (clip.share * 100.0).round()).collect()
    }

    #[test]
    fn shares_follow_nested_blends_and_leave_out_what_is_masked_from_the_legs() {
        let mut graph = AnimationGraph::new();
        let moving = graph.add_blend(3.0, graph.root);
        let [walk, run] = [(); 2].map(|()| graph.add_clip(Default::default(), 1.0, moving));
        let idle = graph.add_clip(Default::default(), 1.0, graph.root);
        let wave = graph.add_clip_with_mask(Default::default(), 0b10, 1.0, graph.root);
        graph.add_clip(Default::default(), 1.0, graph.root);
        assert_eq!(percents(&graph, &[(walk, 0.4), (run, 0.2), (idle, 1.0), (wave, 1.0)]), [50.0, 25.0, 25.0, 0.0]);
    }

    #[test]
    fn terms_of_a_sum_share_the_legs_until_they_make_a_whole_pose() {
        let mut graph = AnimationGraph::new();
        let sum = graph.add_additive_blend(1.0, graph.root);
        let [walk, run, limp] = [(); 3].map(|()| graph.add_clip(Default::default(), 1.0, sum));
        assert_eq!(percents(&graph, &[(walk, 0.75), (run, 0.25), (limp, 1.0)]), [75.0, 25.0, 0.0]);
    }
}
