//! The node that users add.

mod actions;
mod bind;
mod parameters;
mod shortcut;
mod turn;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{BoneMap, ISkeletonModifier3D, Json, SkeletonModifier3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use self::shortcut::Shortcut;
use crate::character::Character;
use crate::kind::Kind;
use crate::lines::Drawing;
use crate::probe::Probe;
use crate::properties;

#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum Gizmos {
    #[default]
    InEditor,
    Always,
    Never,
}

/// Plants a character's feet on the ground, and moves its hands, its gaze and its aim.
///
/// Add it under a [Skeleton3D]. It finds the meshes, the [AnimationTree] or [AnimationPlayer], a [CharacterBody3D]
/// above it and the ground by itself.
///
/// Every parameter of the rig is a property, such as `feet/weight` or `gaze/target`, which can be set, tweened or
/// keyed. A target takes a path, a [Node3D] or a point in world space, and `null` gives any of them its default.
///
/// Signals come at the end of the frame. Positions and normals are in world space.
#[derive(GodotClass)]
#[class(tool, init, base = SkeletonModifier3D)]
pub struct SurefootModifier3D {
    base: Base<SkeletonModifier3D>,
    /// A rig file, as the studio and the command write it. Whatever it leaves out is detected.
    #[export]
    #[var(set = set_rig_file)]
    rig_file: Option<Gd<Json>>,
    /// Says which bone is which part of a humanoid. Without it, they are detected.
    #[export]
    #[var(set = set_bone_map)]
    bone_map: Option<Gd<BoneMap>>,
    /// The tree or the player that animates the skeleton. Without it, one is sought beside each node above.
    #[export(node_path = ("AnimationMixer"))]
    #[var(set = set_animation_mixer)]
    animation_mixer: NodePath,
    /// The end of a weapon, under a [BoneAttachment3D]. Its +Z is turned to `aim/target`.
    #[export(node_path = ("Node3D"))]
    #[var(set = set_muzzle)]
    muzzle: NodePath,
    /// When soles, footholds and targets are drawn. A character is then stepped apart from its crowd.
    #[export]
    #[var(set = set_gizmos)]
    gizmos: Gizmos,
    /// The parameters that have been set, by the runtime's names.
    values: BTreeMap<String, Variant>,
    /// It outlasts the character, so that properties can be read outside the tree.
    kind: Option<Arc<Kind>>,
    character: Option<Rc<RefCell<Character>>>,
    shortcut: Option<Shortcut>,
    is_bound: bool,
    warnings: Vec<String>,
    probe: Option<Probe>,
    drawing: Option<Drawing>,
}

#[godot_api]
impl SurefootModifier3D {
    /// The left hand.
    #[constant]
    const HAND_LEFT: i32 = 0;
    /// The right hand.
    #[constant]
    const HAND_RIGHT: i32 = 1;
    /// Gizmos are drawn in the editor alone.
    #[constant]
    const GIZMOS_IN_EDITOR: i32 = Gizmos::InEditor as i32;
    /// Gizmos are drawn in the game too.
    #[constant]
    const GIZMOS_ALWAYS: i32 = Gizmos::Always as i32;
    /// Gizmos are not drawn.
    #[constant]
    const GIZMOS_NEVER: i32 = Gizmos::Never as i32;

    /// A foot has landed. On a humanoid, leg 0 is the left.
    #[signal]
    fn foot_planted(leg: i32, position: Vector3, normal: Vector3, collider: Option<Gd<Node3D>>);
    /// A foot has left the ground.
    #[signal]
    fn foot_lifted(leg: i32, position: Vector3, normal: Vector3, collider: Option<Gd<Node3D>>);
    /// A hand has met a wall.
    #[signal]
    fn hand_touched(hand: i32, position: Vector3, normal: Vector3, collider: Option<Gd<Node3D>>);
    /// A hand has left a wall.
    #[signal]
    fn hand_released(hand: i32, position: Vector3, normal: Vector3, collider: Option<Gd<Node3D>>);
    /// A hand is on the object of its interaction.
    #[signal]
    fn hand_arrived(hand: i32);
    /// A hand has let go of its object.
    #[signal]
    fn hand_let_go(hand: i32);
    /// A hand cannot reach its object, and returns to the animation.
    #[signal]
    fn hand_lost_reach(hand: i32);

    /// Sets the rig file.
    #[func]
    fn set_rig_file(&mut self, rig_file: Option<Gd<Json>>) {
        self.rig_file = rig_file;
        self.refresh();
    }

    /// Sets the bone map.
    #[func]
    fn set_bone_map(&mut self, bone_map: Option<Gd<BoneMap>>) {
        self.bone_map = bone_map;
        self.refresh();
    }

    /// Sets the path of the tree or the player.
    #[func]
    fn set_animation_mixer(&mut self, path: NodePath) {
        self.animation_mixer = path;
        self.refresh();
    }

    /// Sets the path of the muzzle.
    #[func]
    fn set_muzzle(&mut self, path: NodePath) {
        self.muzzle = path;
        self.refresh();
    }

    /// Sets when gizmos are drawn.
    #[func]
    fn set_gizmos(&mut self, gizmos: Gizmos) {
        (self.gizmos, self.shortcut) = (gizmos, None);
    }

    /// Looks for the meshes, the animations and the body again. Most changes are noticed without it.
    #[func]
    fn refresh(&mut self) {
        (self.is_bound, self.shortcut) = (false, None);
    }

    /// Measures the character again. Call it after editing a mesh or an animation's keys in place.
    #[func]
    fn remeasure(&mut self) {
        self.kind.iter().for_each(|kind| kind.forget());
        self.refresh();
    }

    /// What is wrong with the set-up. The editor shows the same beside the node.
    #[func]
    fn get_warnings(&mut self) -> PackedStringArray {
        self.bind_if_needed();
        self.get_configuration_warnings()
    }

    /// A line that says what a parameter, such as `feet/max_step`, does.
    #[func]
    pub fn get_parameter_help(&self, property: StringName) -> GString {
        let parameter = self.kind.as_ref().zip(properties::parameter_name(&property));
        parameter.and_then(|(kind, name)| kind.rig.parameter(&name).ok()).map_or("", |found| found.help()).into()
    }
}

#[godot_api]
impl ISkeletonModifier3D for SurefootModifier3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::READY => self.bind_if_needed(),
            Node3DNotification::EXIT_TREE => {
                self.character = None;
                self.refresh();
            }
            _ => {}
        }
    }

    #[func(gd_self)]
    fn process_modification_with_delta(this: Gd<Self>, delta: f64) {
        if godot::init::is_main_thread() {
            Self::take_turn(this, delta as f32);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings.iter().map(GString::from).collect()
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        self.list_parameters()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        let name = properties::parameter_name(&property)?;
        self.values.get(&name).cloned().or_else(|| self.default_of(&name))
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        properties::parameter_name(&property).map(|name| self.set_parameter(name, value)).is_some()
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        self.default_of(&properties::parameter_name(&property)?)
    }
}
