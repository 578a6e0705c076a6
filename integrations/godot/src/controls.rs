//! The nodes that steer a character: its targets, what it holds and what it aims.

use godot::classes::Skeleton3D;
use godot::prelude::*;
use surefoot::{Effector, Goal, Grip, Side, State, Transform, Value, Weapon};

use crate::convert::transform;
use crate::kind::Kind;
use crate::scene::{carrier, place_of};

/// A parameter that follows a node.
pub struct Link {
    pub parameter: String,
    pub path: NodePath,
    pub is_rotation: bool,
    /// Whether its target names a joint, so that the node's own transform is taken for one in that joint's space.
    pub is_local: bool,
    pub hand: Option<Side>,
}

/// The object of an interaction.
pub struct Handle {
    pub node: Gd<Node3D>,
    pub grip: Option<Grip>,
    pub is_carried: bool,
}

impl Handle {
    pub fn goal(&mut self) -> Option<Goal> {
        let Transform { translation, rotation, .. } = transform(place_of(&mut self.node)?);
        let goal = Goal::new(translation).with_orientation(rotation);
        Some(self.grip.map_or(goal.with_open_hand(true), |grip| goal.with_grip(grip)))
    }
}

#[derive(Default)]
pub struct Controls {
    pub links: Vec<Link>,
    pub muzzle: Option<NodePath>,
    /// In the order of [`Side::BOTH`].
    pub handles: [Option<Handle>; 2],
}

impl Controls {
    /// Paths start from `origin`. A node that has gone is no target.
    pub fn apply(&mut self, origin: &Node, skeleton: &Gd<Skeleton3D>, kind: &Kind, state: &mut State) {
        let find = |path: &NodePath| origin.get_node_or_null(path)?.try_cast::<Node3D>().ok();
        for link in &self.links {
            if link.hand.is_some_and(|side| state.is_interacting(side)) {
                continue;
            }
            let place =
                |mut node: Gd<Node3D>| if link.is_local { Some(node.get_transform()) } else { place_of(&mut node) };
            let value = match find(&link.path).and_then(place).map(transform).filter(Transform::is_finite) {
                Some(place) if link.is_rotation => Value::Rotation(place.rotation),
                Some(place) => Value::Vector(place.translation),
                None => Value::None,
            };
            // A link is made only for a parameter that takes any of these.
            kind.rig.set_for(state, &link.parameter, value).ok();
        }
        if let Some(path) = &self.muzzle {
            state.set_weapon(find(path).and_then(|muzzle| weapon(&muzzle, skeleton, kind)));
        }
        for (side, held) in Side::BOTH.into_iter().zip(&mut self.handles) {
            held.take_if(|_| !state.is_interacting(side));
            let Some(handle) = held else { continue };
            match handle.goal() {
                Some(_) if handle.is_carried && state.is_holding(side) => {}
                Some(goal) => state.move_object(side, goal),
                None if handle.node.is_instance_valid() && handle.is_carried => {}
                None => state.clear_target(Effector::Hand(side)),
            }
        }
    }
}

pub fn weapon(muzzle: &Gd<Node3D>, skeleton: &Gd<Skeleton3D>, kind: &Kind) -> Option<Weapon> {
    let (bone, in_bone) = carrier(muzzle, skeleton)?;
    Some(Weapon::new(kind.bones().joint_of(bone)?, transform(in_bone)))
}
