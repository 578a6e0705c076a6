//! The values that a node has for its rig's parameters.

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use surefoot::{Error, Rig, Scope, Side, Value, ValueKind};

use super::SurefootModifier3D;
use crate::character::Character;
use crate::controls::Link;
use crate::properties::{self, follows_node, property_name, to_value};

impl SurefootModifier3D {
    pub(super) fn list_parameters(&self) -> Vec<PropertyInfo> {
        let mut list = Vec::new();
        if let Some(kind) = &self.kind {
            let describe = |it: &_| properties::describe(&kind.plain, it, self.values.contains_key(it.name()));
            list.extend(kind.rig.parameters().iter().map(describe));
        }
        let is_unlisted = |name: &&String| self.kind.as_ref().is_none_or(|kind| kind.rig.parameter(name).is_err());
        list.extend(self.values.keys().filter(is_unlisted).map(|name| properties::hidden(name)));
        list
    }

    pub(super) fn default_of(&self, name: &str) -> Option<Variant> {
        let plain = &self.kind.as_ref()?.plain;
        Some(properties::default_of(plain, plain.parameter(name).ok()?))
    }

    pub(super) fn set_parameter(&mut self, name: String, value: Variant) {
        let Some(value) = self.with_node_as_path(value) else {
            return godot_error!(
                "{} takes a node only when both it and this node are in the tree",
                property_name(&name)
            );
        };
        let is_default = value.is_nil() || self.default_of(&name).is_some_and(|default| default == value);
        let old = if is_default { self.values.remove(&name) } else { self.values.insert(name.clone(), value) };
        if old.as_ref() == self.values.get(&name) {
            return;
        }
        let Some(character) = self.character.clone() else { return self.refresh() };
        let character = &mut *character.borrow_mut();
        character.controls.links.retain(|link| link.parameter != name);
        // Weights and points may be set in every frame. Whatever else changes the set-up, or might mend it.
        let is_own = character.kind.rig.parameter(&name).is_ok_and(|it| it.scope() == Scope::Character);
        let is_wiring = name.ends_with(".joint")
            || old.iter().chain(self.values.get(&name)).any(|value| value.get_type() == VariantType::NODE_PATH);
        let is_blamed = self.warnings.iter().any(|it| it.contains(&name) || it.contains(&property_name(&name)));
        if !is_own || self.apply_value(character, &name).is_err() || is_wiring || is_blamed {
            self.refresh();
        }
    }

    fn with_node_as_path(&self, value: Variant) -> Option<Variant> {
        if value.get_type() != VariantType::OBJECT || !value.booleanize() {
            return Some(if value.get_type() == VariantType::OBJECT { Variant::nil() } else { value });
        }
        let node = value.try_to::<Gd<Node>>().ok().filter(|node| node.is_inside_tree())?;
        self.base().is_inside_tree().then(|| self.base().get_path_to(&node).to_variant())
    }

    /// Those that make this character's rig another than its kin's.
    pub(super) fn shared_settings(&self, rig: &Rig) -> Vec<(String, String)> {
        let is_shared = |name: &str| rig.parameter(name).ok().is_none_or(|it| it.scope() != Scope::Character);
        let shared = self.values.iter().filter(|(name, _)| is_shared(name));
        shared.map(|(name, value)| (name.clone(), to_value(value).to_string())).collect()
    }

    pub(super) fn apply_values(&self, character: &mut Character, warnings: &mut Vec<String>) {
        character.controls.links.clear();
        let kind = character.kind.clone();
        for (name, value) in &self.values {
            let Some(parameter) = kind.rig.parameter(name).ok().filter(|it| it.scope() == Scope::Character) else {
                continue;
            };
            let Some(path) = value.try_to::<NodePath>().ok().filter(|_| follows_node(parameter)) else {
                warnings.extend(self.apply_value(character, name).err().map(|fault| fault.to_string()));
                continue;
            };
            // In a game, targets come and go.
            if godot::init::is_editor_hint() && self.base().try_get_node_as::<Node3D>(&path).is_none() {
                warnings.push(format!("{}: there is no Node3D at {path}.", property_name(name)));
            }
            let owner = name.rsplit_once(".target").map_or("", |(owner, _)| owner);
            character.controls.links.push(Link {
                parameter: name.clone(),
                path,
                is_rotation: parameter.kind() == ValueKind::Rotation,
                is_local: self.values.contains_key(&format!("{owner}.target.joint")),
                hand: owner.strip_prefix("hands.").and_then(|side| side.parse::<Side>().ok()),
            });
        }
    }

    /// Gives one of a character's own parameters the node's value, or else the rig's.
    fn apply_value(&self, character: &mut Character, name: &str) -> Result<(), Error> {
        let rig = &character.kind.rig;
        let value = match self.values.get(name) {
            Some(value) if value.get_type() == VariantType::NODE_PATH => Value::None,
            Some(value) => to_value(value),
            None => rig.get(name)?,
        };
        // Setting a hand's target, even to what it is, would end that hand's interaction.
        if rig.get_for(&character.state, name)? == value {
            return Ok(());
        }
        rig.set_for(&mut character.state, name, value)
    }
}
