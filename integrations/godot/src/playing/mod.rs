//! Which animations made this frame's pose, and in what shares.

mod blend;
mod clip;
mod fade;
mod graph;
mod player;
mod timeline;

pub(crate) use clip::Playing;

use godot::classes::{AnimationMixer, AnimationTree, Skeleton3D};
use godot::prelude::*;
use surefoot::{Clip, Rig, Transform};

use self::blend::Blend;
use self::graph::Reader;
use self::player::Player;
use crate::kind::clips::Found;
use crate::scene::{ancestors, children, watch};

/// The mixers that move a skeleton, with trees first, and their animations in the order of the rig's clips.
pub struct Mixers {
    nodes: Vec<Gd<AnimationMixer>>,
    pub animations: Vec<Found>,
}

impl Mixers {
    /// Looks among the children of the skeleton and of each node above it, unless one is `chosen`.
    pub fn find(skeleton: &Gd<Skeleton3D>, chosen: Option<Gd<AnimationMixer>>, on_change: &Callable) -> Self {
        let holders = [skeleton.clone().upcast()].into_iter().chain(ancestors(skeleton));
        let mut nodes = chosen.map_or_else(|| holders.flat_map(|holder| children(&holder)).collect(), |one| vec![one]);
        nodes.sort_by_key(|mixer| !mixer.is_class("AnimationTree"));
        let mut animations = Vec::<Found>::new();
        nodes.retain(|mixer| {
            watch(mixer, "animation_list_changed", on_change);
            watch(mixer, "property_list_changed", on_change);
            let own = animations_of(mixer, skeleton);
            let moves_it = !own.is_empty();
            for found in own {
                if animations.iter().all(|known| known.animation != found.animation || known.name != found.name) {
                    animations.push(found);
                }
            }
            moves_it
        });
        Self { nodes, animations }
    }

    pub fn follow(&self, rig: &Rig, on_change: &Callable) -> Animator {
        let hip = rig.legs().next().map(|leg| &rig.skeleton().joints()[leg[0]].name);
        let leg_track = self.animations.first().zip(hip).map(|(found, hip)| format!("{}:{hip}", found.skeleton_path));
        let follow = |mixer: &Gd<AnimationMixer>| {
            let known = |name: &GString| {
                let (name, text) = (StringName::from(name), name.to_string());
                let animation = mixer.get_animation(&name)?;
                let clip = self.animations.iter().position(|own| own.animation == animation && own.name == text)?;
                Some((name, clip, animation))
            };
            let clips: Vec<_> = mixer.get_animation_list().as_slice().iter().filter_map(known).collect();
            let Ok(tree) = mixer.clone().try_cast::<AnimationTree>() else {
                let joints = rig.legs().flatten().copied().collect();
                return Some(Driver::Player(Player::new(mixer.clone().try_cast().ok()?, clips, joints)));
            };
            let reader = Reader { clips: &clips, leg_track: leg_track.as_deref(), on_change };
            let blend = reader.read(tree.get_tree_root()?.upcast(), "parameters/");
            Some(Driver::Tree(tree, blend))
        };
        Animator(self.nodes.iter().filter_map(follow).collect())
    }
}

fn animations_of(mixer: &Gd<AnimationMixer>, skeleton: &Gd<Skeleton3D>) -> Vec<Found> {
    let Some(root) = mixer.get_node_or_null(&mixer.get_root_node()) else { return Vec::new() };
    let found = |name: &GString| {
        let animation = mixer.get_animation(&StringName::from(name))?;
        let mut paths = (0..animation.get_track_count()).map(|track| animation.track_get_path(track));
        let leads_there = |path: &NodePath| {
            path.get_subname_count() == 1
                && root.get_node_or_null(path).is_some_and(|node| node.instance_id() == skeleton.instance_id())
        };
        let skeleton_path = paths.find(leads_there)?.get_concatenated_names();
        Some(Found { name: name.to_string(), animation, skeleton_path })
    };
    mixer.get_animation_list().as_slice().iter().filter_map(found).collect()
}

enum Driver {
    Tree(Gd<AnimationTree>, Blend),
    Player(Player),
}

/// Follows the first of a character's mixers that is at work.
#[derive(Default)]
pub struct Animator(Vec<Driver>);

impl Animator {
    /// `pose` is what it has made of the rig's `clips`.
    pub fn read(&mut self, clips: &[Clip], pose: &[Transform], playing: &mut Vec<Playing>) {
        playing.clear();
        for driver in &mut self.0 {
            match driver {
                Driver::Tree(tree, blend) if tree.is_instance_valid() && tree.is_active() => {
                    return blend.gather(tree, 1.0, playing);
                }
                Driver::Tree(..) => {}
                Driver::Player(player) => {
                    if player.gather(clips, pose, playing) {
                        return;
                    }
                }
            }
        }
    }
}
