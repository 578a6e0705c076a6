//! The share of each animation in an `AnimationTree`. A tree tells only times, so shares come from its parameters.

use godot::classes::{AnimationNodeStateMachinePlayback, AnimationTree, Curve};
use godot::prelude::*;

use super::clip::Playing;
use super::fade::{Fade, number, shaped, share_of};
use super::timeline::Timeline;

/// A node of a tree, as far as it bears on the legs. Each `StringName` is one of the tree's parameters.
pub enum Blend {
    Clip {
        clip: usize,
        position: StringName,
        timeline: Timeline,
    },
    /// Its inputs are in the order of their places.
    Line {
        position: StringName,
        inputs: Vec<(f32, Blend)>,
    },
    Plane {
        position: StringName,
        inputs: Vec<(Vector2, Blend)>,
        triangles: Vec<[usize; 3]>,
    },
    Nearest {
        index: StringName,
        inputs: Vec<Blend>,
    },
    Shot {
        active: StringName,
        rising: StringName,
        fades: Box<[Fade; 2]>,
        inputs: Box<[Blend; 2]>,
    },
    Switch {
        current: StringName,
        previous: StringName,
        fade: Fade,
        inputs: Vec<Blend>,
    },
    Machine {
        playback: StringName,
        states: Vec<(StringName, Blend)>,
        /// Those transitions that have one, by the states that they lead from and to.
        curves: Vec<([StringName; 2], Gd<Curve>)>,
    },
    Unknown,
}

impl Blend {
    /// Adds the clips under this node, which has this `share` of the pose.
    pub fn gather(&self, tree: &AnimationTree, share: f32, playing: &mut Vec<Playing>) {
        match self {
            Self::Clip { clip, position, timeline } => {
                playing.push(Playing { clip: Some(*clip), time: timeline.at(number(tree, position)), share });
            }
            Self::Unknown => playing.push(Playing { clip: None, time: 0.0, share }),
            _ => {
                for (input, part) in self.inputs(tree).into_iter().flatten().filter(|(_, part)| *part > 1e-4) {
                    input.gather(tree, share * part, playing);
                }
            }
        }
    }

    /// Those that it mixes now, with their shares of it.
    fn inputs(&self, tree: &AnimationTree) -> [Option<(&Self, f32)>; 3] {
        let index = |parameter| tree.get(parameter).try_to::<u32>().map_or(usize::MAX, |index| index as usize);
        match self {
            Self::Line { position, inputs } => {
                let position = number(tree, position);
                let above = inputs.partition_point(|input| input.0 <= position);
                let (low, high) = (inputs[..above].last(), inputs.get(above));
                let amount = low.zip(high).map_or(0.0, |(low, high)| share_of(position - low.0, high.0 - low.0));
                mix(low.or(high).map(|input| &input.1), high.map(|input| &input.1), amount)
            }
            Self::Plane { position, inputs, triangles } => {
                let position = tree.get(position).try_to().unwrap_or_default();
                let fits = triangles.iter().map(|corners| (corners, fit(corners.map(|at| inputs[at].0), position)));
                let Some((corners, (_, shares))) = fits.min_by(|a, b| a.1.0.total_cmp(&b.1.0)) else {
                    return [None; 3];
                };
                [0, 1, 2].map(|corner| Some((&inputs[corners[corner]].1, shares[corner])))
            }
            Self::Nearest { index: nearest, inputs } => mix(inputs.get(index(nearest)), None, 0.0),
            Self::Shot { active, rising, fades, inputs } => {
                let [fade_in, fade_out] = &**fades;
                let amount = match [active, rising].map(|flag| tree.get(flag).booleanize()) {
                    [false, _] => 0.0,
                    [true, true] => fade_in.done(tree),
                    [true, false] => 1.0 - fade_out.done(tree),
                };
                mix(inputs.first(), inputs.last(), amount)
            }
            Self::Switch { current, previous, fade, inputs } => mix(
                inputs.get(index(current)),
                inputs.get(index(previous)),
                shaped(fade.curve.as_ref(), fade.left(tree)),
            ),
            Self::Machine { playback, states, curves } => {
                let Ok(now) = tree.get(playback).try_to::<Gd<AnimationNodeStateMachinePlayback>>() else {
                    return [None; 3];
                };
                let ends = [now.get_fading_from_node(), now.get_current_node()];
                let [from, to] = ends.each_ref().map(|name| states.iter().find(|state| state.0 == *name));
                let left = share_of(now.get_fading_length() - now.get_fading_position(), now.get_fading_length());
                let curve = curves.iter().find(|curve| curve.0 == ends).map(|curve| &curve.1);
                mix(to.map(|state| &state.1), from.map(|state| &state.1), 1.0 - shaped(curve, 1.0 - left))
            }
            Self::Clip { .. } | Self::Unknown => [None; 3],
        }
    }
}

fn mix<'a>(first: Option<&'a Blend>, second: Option<&'a Blend>, amount: f32) -> [Option<(&'a Blend, f32)>; 3] {
    let amount = if second.is_some() { amount } else { 0.0 };
    [first.map(|first| (first, 1.0 - amount)), second.map(|second| (second, amount)), None]
}

/// How far a point is from a triangle, and each corner's share of the triangle's nearest point.
fn fit(corners: [Vector2; 3], point: Vector2) -> (f32, [f32; 3]) {
    let edges = [0, 1, 2].map(|across| ((across + 1) % 3, (across + 2) % 3));
    let areas = edges.map(|(from, to)| (corners[from] - point).cross(corners[to] - point));
    let shares = areas.map(|area| area / areas.iter().sum::<f32>());
    if shares.iter().all(|share| (0.0..=1.0).contains(share)) {
        return (0.0, shares);
    }
    let on_edge = |(from, to): (usize, usize)| {
        let edge = corners[to] - corners[from];
        let (along, mut shares) = (share_of((point - corners[from]).dot(edge), edge.length_squared()), [0.0; 3]);
        (shares[from], shares[to]) = (1.0 - along, along);
        (point.distance_to(corners[from] + edge * along), shares)
    };
    edges.into_iter().map(on_edge).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}
