//! Reading the nodes of an `AnimationTree`, once.

use godot::classes::animation_node_animation::PlayMode;
use godot::classes::animation_node_one_shot::MixMode;
use godot::classes::{
    AnimationNode, AnimationNodeAdd2, AnimationNodeAdd3, AnimationNodeAnimation, AnimationNodeBlend2,
    AnimationNodeBlend3, AnimationNodeBlendSpace1D, AnimationNodeBlendSpace2D, AnimationNodeBlendTree,
    AnimationNodeOneShot, AnimationNodeOutput, AnimationNodeStateMachine, AnimationNodeSub2, AnimationNodeTimeScale,
    AnimationNodeTimeSeek, AnimationNodeTransition, AnimationRootNode, animation_node_blend_space_1d,
    animation_node_blend_space_2d,
};
use godot::prelude::*;

use super::blend::Blend;
use super::clip::Known;
use super::fade::Fade;
use super::timeline::Timeline;
use crate::scene::watch;

pub struct Reader<'a> {
    pub clips: &'a [Known],
    /// A node whose filter leaves this track out has no say in the steps.
    pub leg_track: Option<&'a str>,
    pub on_change: &'a Callable,
}

fn parameter(path: &str, name: &str) -> StringName {
    StringName::from(&format!("{path}{name}"))
}

impl Reader<'_> {
    /// `path` is what the names of the node's parameters start with.
    pub fn read(&self, node: Gd<AnimationNode>, path: &str) -> Blend {
        watch(&node, "changed", self.on_change);
        match_class! { node,
            leaf @ AnimationNodeAnimation => self.clip(&leaf, path).unwrap_or(Blend::Unknown),
            space @ AnimationNodeBlendSpace1D => self.line(&space, path),
            space @ AnimationNodeBlendSpace2D => self.plane(space, path),
            tree @ AnimationNodeBlendTree => self.wired(&tree, &"output".into(), path),
            machine @ AnimationNodeStateMachine => self.machine(&machine, path),
            _ => Blend::Unknown,
        }
    }

    fn machine(&self, machine: &Gd<AnimationNodeStateMachine>, path: &str) -> Blend {
        let state =
            |name: StringName| Some((name.clone(), self.read(machine.get_node(&name)?, &format!("{path}{name}/"))));
        let states = machine.get_node_list().iter_shared().filter_map(state).collect();
        let curve = |index| {
            let ends = [machine.get_transition_from(index), machine.get_transition_to(index)];
            Some((ends, machine.get_transition(index)?.get_xfade_curve()?))
        };
        let curves = (0..machine.get_transition_count()).filter_map(curve).collect();
        Blend::Machine { playback: parameter(path, "playback"), states, curves }
    }

    fn clip(&self, leaf: &Gd<AnimationNodeAnimation>, path: &str) -> Option<Blend> {
        let (_, clip, animation) = self.clips.iter().find(|known| known.0 == leaf.get_animation())?;
        let (length, is_backward) = (animation.get_length(), leaf.get_play_mode() == PlayMode::BACKWARD);
        let mut timeline =
            Timeline { offset: 0.0, stretch: 1.0, length, looping: animation.get_loop_mode(), is_backward };
        if leaf.is_using_custom_timeline() {
            (timeline.offset, timeline.looping) = (leaf.get_start_offset() as f32, leaf.get_loop_mode());
            if leaf.is_stretching_time_scale() {
                timeline.stretch = length / leaf.get_timeline_length() as f32;
            }
        }
        Some(Blend::Clip { clip: *clip, position: parameter(path, "current_position"), timeline })
    }

    fn point(&self, node: Option<Gd<AnimationRootNode>>, path: &str, index: i32) -> Blend {
        node.map_or(Blend::Unknown, |node| self.read(node.upcast(), &format!("{path}{index}/")))
    }

    fn line(&self, space: &Gd<AnimationNodeBlendSpace1D>, path: &str) -> Blend {
        let points = 0..space.get_blend_point_count();
        let inputs = points.clone().map(|index| self.point(space.get_blend_point_node(index), path, index));
        if space.get_blend_mode() != animation_node_blend_space_1d::BlendMode::INTERPOLATED {
            return Blend::Nearest { index: parameter(path, "closest"), inputs: inputs.collect() };
        }
        let mut inputs: Vec<_> = points.map(|index| space.get_blend_point_position(index)).zip(inputs).collect();
        inputs.sort_by(|a, b| a.0.total_cmp(&b.0));
        Blend::Line { position: parameter(path, "blend_position"), inputs }
    }

    fn plane(&self, space: Gd<AnimationNodeBlendSpace2D>, path: &str) -> Blend {
        // A space that has just been loaded has no triangles yet.
        watch(&space, "triangles_updated", self.on_change);
        let triangles = (0..space.get_triangle_count())
            .map(|triangle| [0, 1, 2].map(|corner| space.get_triangle_point(triangle, corner) as usize));
        let mut triangles: Vec<_> = triangles.collect();
        let points = 0..space.get_blend_point_count();
        triangles.retain(|corners| corners.iter().all(|&corner| corner < points.len()));
        let inputs = points.clone().map(|index| self.point(space.get_blend_point_node(index), path, index));
        if space.get_blend_mode() != animation_node_blend_space_2d::BlendMode::INTERPOLATED {
            return Blend::Nearest { index: parameter(path, "closest"), inputs: inputs.collect() };
        }
        let inputs = points.map(|index| space.get_blend_point_position(index)).zip(inputs).collect();
        Blend::Plane { position: parameter(path, "blend_position"), inputs, triangles }
    }

    /// The node of this name in a blend tree, with whatever is wired into it.
    fn wired(&self, tree: &Gd<AnimationNodeBlendTree>, name: &StringName, tree_path: &str) -> Blend {
        let Some(node) = tree.get_node(name) else { return Blend::Unknown };
        let wires: VarArray = tree.get("node_connections").try_to().unwrap_or_default();
        let wires: Vec<_> = wires.iter_shared().collect();
        let input = |port: i32| {
            let wire = wires.chunks_exact(3).find(|wire| wire[..2] == [name.to_variant(), port.to_variant()]);
            let from = wire.and_then(|wire| wire[2].try_to().ok());
            from.map_or(Blend::Unknown, |from| self.wired(tree, &from, tree_path))
        };
        let path = format!("{tree_path}{name}/");
        let own = |name: &str| parameter(&path, name);
        let line = |places: &[f32]| {
            let inputs = places.iter().zip(0..).map(|(&place, port)| (place, input(port))).collect();
            Blend::Line { position: own("blend_amount"), inputs }
        };
        let spares_legs = node.is_filter_enabled() && self.leg_track.is_some_and(|leg| !node.is_path_filtered(leg));
        match_class! { node,
            _ @ AnimationNodeOutput => input(0),
            _ @ AnimationNodeTimeScale => input(0),
            _ @ AnimationNodeTimeSeek => input(0),
            _ @ AnimationNodeAdd2 => input(0),
            _ @ AnimationNodeSub2 => input(0),
            _ @ AnimationNodeAdd3 => input(1),
            _ @ AnimationNodeBlend2 => if spares_legs { input(0) } else { line(&[0.0, 1.0]) },
            _ @ AnimationNodeBlend3 => line(&[-1.0, 0.0, 1.0]),
            shot @ AnimationNodeOneShot => if spares_legs || shot.get_mix_mode() == MixMode::ADD {
                input(0)
            } else {
                let fades = Box::new([
                    Fade::new(own("fade_in_remaining"), shot.get_fadein_time(), shot.get_fadein_curve()),
                    Fade::new(own("fade_out_remaining"), shot.get_fadeout_time(), shot.get_fadeout_curve()),
                ]);
                let inputs = Box::new([input(0), input(1)]);
                Blend::Shot { active: own("active"), rising: own("internal_active"), fades, inputs }
            },
            switch @ AnimationNodeTransition => Blend::Switch {
                current: own("current_index"),
                previous: own("prev_index"),
                fade: Fade::new(own("prev_xfading"), switch.get_xfade_time(), switch.get_xfade_curve()),
                inputs: (0..switch.get_input_count()).map(input).collect(),
            },
            other => self.read(other, &path),
        }
    }
}
