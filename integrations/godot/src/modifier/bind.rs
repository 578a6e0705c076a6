//! Finding a character's rig, its animations and its body, and saying what is wrong with them.

use std::error::Error;
use std::sync::Arc;

use godot::classes::node::{InternalMode, ProcessThreadGroup};
use godot::classes::skeleton_3d::ModifierCallbackModeProcess as Callback;
use godot::classes::{
    AnimationMixer, CharacterBody3D, CollisionObject3D, PhysicsBody3D, ProjectSettings, Skeleton3D, SkeletonModifier3D,
};
use godot::prelude::*;
use surefoot::{Parameter, Weight};

use super::SurefootModifier3D;
use crate::body::Body;
use crate::character::{Character, Nodes};
use crate::kind::{Bones, Kind};
use crate::playing::Mixers;
use crate::probe::Probe;
use crate::scene::{ancestors, children, descendants, file_of, watch};
use crate::{controls, crowd};

impl SurefootModifier3D {
    pub(super) fn bind_if_needed(&mut self) {
        if self.is_bound || !self.base().is_inside_tree() {
            return;
        }
        self.is_bound = true;
        let (earlier, mut warnings) = (self.kind.clone(), Vec::new());
        if let Err(fault) = self.bind_character(&mut warnings) {
            self.character = None;
            warnings.push(fault.to_string());
        }
        let names = |kind: &Option<Arc<Kind>>| -> Vec<String> {
            kind.iter().flat_map(|kind| kind.rig.parameters()).map(Parameter::name).map(str::to_owned).collect()
        };
        if godot::init::is_editor_hint() && names(&earlier) != names(&self.kind) {
            self.base_mut().call_deferred("notify_property_list_changed", &[]);
        }
        self.show_warnings(warnings);
    }

    fn show_warnings(&mut self, warnings: Vec<String>) {
        if !godot::init::is_editor_hint() {
            let fresh = warnings.iter().filter(|warning| !self.warnings.contains(warning));
            fresh.for_each(|warning| godot_warn!("{}: {warning}", self.base().get_path()));
        } else if warnings != self.warnings {
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
        self.warnings = warnings;
    }

    fn bind_character(&mut self, warnings: &mut Vec<String>) -> Result<(), Box<dyn Error>> {
        let skeleton = self.base().get_parent().and_then(|parent| parent.try_cast::<Skeleton3D>().ok());
        let skeleton = skeleton.ok_or("Its parent must be a Skeleton3D.")?;
        let on_change = self.base().callable("refresh");
        let body = own_body(&skeleton);
        self.watch_surroundings(&skeleton, body.as_ref(), &on_change);
        check_threads(&skeleton)?;
        let mixers = Mixers::find(&skeleton, self.chosen_mixer()?, &on_change);
        let plain = self.measure(&skeleton, &mixers, warnings)?;
        let kind = plain.with_settings(self.shared_settings(&plain.rig));
        self.kind = Some(kind.clone());

        let nodes =
            Nodes { modifier: self.base().clone(), probe: self.fresh_probe(&skeleton, body.as_ref()), skeleton };
        let carries_on = |old: &Character| old.is_sound() && Arc::ptr_eq(&old.kind.figure, &kind.figure);
        let old = self.character.take().filter(|old| carries_on(&old.borrow()));
        let is_new = old.is_none();
        let shared =
            self.character.insert(old.unwrap_or_else(|| crowd::join(Character::new(kind.clone(), nodes)))).clone();
        let character = &mut *shared.borrow_mut();
        (character.animator, character.kind) = (mixers.follow(&kind.rig, &on_change), kind);
        let body = body.and_then(|body| body.try_cast::<CharacterBody3D>().ok());
        character.body = body.map(|body| character.body.take().filter(|old| old.is(&body)).unwrap_or(Body::new(body)));
        self.find_turn(character);
        self.apply_values(character, warnings);
        self.find_muzzle(character, warnings);
        if is_new {
            character.state.finish_fades();
        }
        warnings.extend(flaws_of(character));
        Ok(())
    }

    fn chosen_mixer(&self) -> Result<Option<Gd<AnimationMixer>>, String> {
        let path = Some(&self.animation_mixer).filter(|path| !path.is_empty());
        let fault = |path| format!("There is no AnimationTree or AnimationPlayer at {path}.");
        path.map(|path| self.base().try_get_node_as(path).ok_or_else(|| fault(path))).transpose()
    }

    fn measure(
        &self,
        skeleton: &Gd<Skeleton3D>,
        mixers: &Mixers,
        warnings: &mut Vec<String>,
    ) -> Result<Arc<Kind>, Box<dyn Error>> {
        if skeleton.get_bone_count() == 0 {
            return Err("The Skeleton3D has no bones.".into());
        }
        let bones = Bones::read(skeleton)?;
        let parts = self.bone_map.as_ref().and_then(|map| bones.parts(map));
        if self.bone_map.is_some() && parts.is_none() {
            warnings.push("The bone map gives none of these bones a humanoid's part, so it is not used.".to_owned());
        }
        let file = self.rig_file.as_ref().map(file_of).transpose()?;
        let place = self.rig_file.as_ref().map(|file| format!("{}: ", file.get_path())).unwrap_or_default();
        Ok(Kind::of(skeleton, bones, &mixers.animations, (parts, file)).map_err(|fault| format!("{place}{fault}"))?)
    }

    fn watch_surroundings(&self, skeleton: &Gd<Skeleton3D>, body: Option<&Gd<Node>>, on_change: &Callable) {
        for signal in ["bone_list_changed", "rest_updated", "child_order_changed"] {
            watch(skeleton, signal, on_change);
        }
        // Above these is the level, where nodes come and go all the time.
        let top = body.cloned().or_else(|| skeleton.get_owner().filter(|owner| owner.get_owner().is_some()));
        for holder in
            top.iter().flat_map(|top| ancestors(skeleton).filter(move |it| it == top || top.is_ancestor_of(it)))
        {
            watch(&holder, "child_order_changed", on_change);
        }
        self.rig_file.iter().for_each(|file| watch(file, "changed", on_change));
        self.bone_map.iter().for_each(|map| watch(map, "bone_map_updated", on_change));
    }

    /// It passes through the character's own colliders, such as a ragdoll's.
    fn fresh_probe(&mut self, skeleton: &Gd<Skeleton3D>, body: Option<&Gd<Node>>) -> Probe {
        let mut probe = self.probe.take().filter(Probe::is_alive).unwrap_or_else(|| {
            let probe = Probe::new();
            self.adopt(probe.node.clone().upcast());
            probe
        });
        let top = body.cloned().unwrap_or_else(|| skeleton.clone().upcast());
        probe.pass_own(descendants::<CollisionObject3D>(&top).into_iter().chain(top.try_cast().ok()));
        self.probe.insert(probe).clone()
    }

    /// Such a child is neither shown in the scene's tree nor saved.
    pub(super) fn adopt(&mut self, child: Gd<Node>) {
        self.base_mut().add_child_ex(&child).internal(InternalMode::BACK).done();
    }

    fn find_turn(&self, character: &mut Character) {
        let Nodes { modifier, skeleton, .. } = &character.nodes;
        let mut earlier = children::<SkeletonModifier3D>(skeleton);
        earlier.truncate(earlier.iter().position(|sibling| sibling == modifier).unwrap_or_default());
        // A rider's place, or a retargeted pose, comes from another skeleton's update.
        let rides = ancestors(skeleton).any(|above| above.is_class("Skeleton3D") || above.is_class("BoneAttachment3D"));
        character.turn.can_go_early = earlier.is_empty() && !rides;
        character.posers = earlier.into_iter().filter_map(|sibling| sibling.try_cast().ok()).collect();
    }

    fn find_muzzle(&self, character: &mut Character, warnings: &mut Vec<String>) {
        let path = Some(self.muzzle.clone()).filter(|path| !path.is_empty());
        let node = path.as_ref().and_then(|path| self.base().try_get_node_as(path));
        let weapon = node.and_then(|node| controls::weapon(&node, &character.nodes.skeleton, &character.kind));
        if path.is_some() && weapon.is_none() {
            warnings.push("The muzzle must be a Node3D under a BoneAttachment3D of this skeleton.".to_owned());
        }
        character.state.set_weapon(weapon);
        character.controls.muzzle = path;
    }
}

/// The nearest body above, unless that is scenery which the character merely stands on.
fn own_body(skeleton: &Gd<Skeleton3D>) -> Option<Gd<Node>> {
    let nearest = ancestors(skeleton).find_map(|above| above.try_cast::<PhysicsBody3D>().ok())?;
    (!nearest.is_class("StaticBody3D")).then(|| nearest.upcast())
}

fn check_threads(skeleton: &Gd<Skeleton3D>) -> Result<(), &'static str> {
    let nodes = [skeleton.clone().upcast()].into_iter().chain(ancestors(skeleton));
    let group = nodes.map(|node| node.get_process_thread_group()).find(|&group| group != ProcessThreadGroup::INHERIT);
    if group == Some(ProcessThreadGroup::SUB_THREAD) {
        return Err("It casts rays, so its skeleton's process thread group must be on the main thread.");
    }
    let is_threaded = ProjectSettings::singleton().get_setting("physics/3d/run_on_separate_thread").booleanize();
    if is_threaded && skeleton.get_modifier_callback_mode_process() != Callback::PHYSICS {
        return Err("Physics runs on its own thread, so set the skeleton's modifier callback mode to Physics.");
    }
    Ok(())
}

fn flaws_of(character: &Character) -> Vec<String> {
    let (kind, mut flaws) = (&character.kind, character.kind.refusals.clone());
    flaws.extend(kind.rig.warnings().iter().map(ToString::to_string));
    if character.state.weight(Weight::Feet) > 0.0 {
        match kind.rig.require_legs() {
            Err(fault) => flaws.push(format!("{fault}\nIf it has no feet, set feet/weight to 0.")),
            Ok(()) if !kind.has_skin() && kind.rig.settings() == &Default::default() => {
                flaws.push("No mesh is skinned to this skeleton, so the soles are guessed from its bones.".to_owned());
            }
            Ok(()) => {}
        }
    }
    flaws
}
