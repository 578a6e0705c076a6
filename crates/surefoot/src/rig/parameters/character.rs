//! The parameters that each character has for itself: its weights and its targets.

use super::table::{FLAG, JOINT, SHARE, Scope, Shape, plain};
use super::value::{Choice, Field, Value, ValueKind};
use super::{Aspect, Key, Parameter};
use crate::error::Error;
use crate::feet::FeetMode;
use crate::names::unknown;
use crate::near::Goal;
use crate::rig::Rig;
use crate::rig::settings::{NamedGoal, RigSettings};
use crate::rig::state::{Controls, Effector, REACHERS, Slot, State, Weight};
use crate::setting_error::{Locate, SettingError};
use crate::skeleton::Side;

const POINT: Shape = plain(ValueKind::Point, "world units").optional();

/// The ending of each aspect's name, with its shape and help. The gaze and the aim have the first two, and hands have all.
const ASPECTS: [(Aspect, &str, Shape, &str); 5] = [
    (Aspect::Position, "", POINT, "The point to go to, in world space or in the space of the target's joint."),
    (Aspect::Joint, ".joint", JOINT.optional(), "The character's own joint that the target is relative to."),
    (Aspect::Orientation, ".orientation", plain(ValueKind::Rotation, "").optional(), "How it is turned on the target."),
    (Aspect::Pole, ".pole", POINT, "A point that it bends towards."),
    (Aspect::OpenHand, ".open_hand", FLAG, "Whether the hand opens its fingers on the target."),
];

/// A list of parameters in the making.
struct List(Vec<Parameter>);

impl List {
    fn add(&mut self, name: String, shape: Shape, help: &'static str, default: Value, key: Key) {
        self.0.push(Parameter { name, shape: shape.of(Scope::Character), help, default, key });
    }

    fn weight(&mut self, name: impl Into<String>, weight: Weight, help: &'static str) {
        self.add(name.into(), SHARE, help, Value::Number(1.0), Key::Weight(weight));
    }

    fn target(&mut self, owner: &str, effector: Effector, aspects: usize) {
        for &(aspect, ending, shape, help) in &ASPECTS[..aspects] {
            let default = if shape.is_optional { Value::None } else { Value::Flag(false) };
            self.add(format!("{owner}.target{ending}"), shape, help, default, Key::Target(effector, aspect));
        }
    }
}

impl Rig {
    pub(super) fn character_parameters(&self) -> Vec<Parameter> {
        let mut list = List(Vec::new());
        list.weight("feet.weight", Weight::Feet, "How much the feet and hips are fitted to the ground.");
        list.weight("feet.lock", Weight::Locks, "How firmly the feet are locked. At 0 they slide as in the clip.");
        let (mode, help) =
            (plain(ValueKind::Choice(FeetMode::WORDS), ""), "Cheap is one ray a foot and none for the hands.");
        list.add("feet.mode".to_owned(), mode, help, FeetMode::default().read(), Key::FeetMode);
        for leg in 0..self.legs().len() {
            list.weight(format!("feet.{leg}.weight"), Weight::Foot(leg), "How much this foot is fitted to the ground.");
            list.weight(format!("feet.{leg}.lock"), Weight::Lock(leg), "How firmly this foot is locked.");
        }
        list.weight("hands.weight", Weight::Hands, "How much the hands go to walls and targets.");
        for side in Side::BOTH {
            let hand = format!("hands.{}", side.name());
            list.weight(format!("{hand}.weight"), Weight::Hand(side), "How much this hand goes to walls and targets.");
            list.weight(format!("{hand}.walls"), Weight::Walls(side), "How much this hand braces against walls.");
            list.target(&hand, Effector::Hand(side), ASPECTS.len());
        }
        list.weight("gaze.weight", Weight::Gaze, "How much of the turn towards the target is made.");
        list.target("gaze", Effector::Gaze, 2);
        list.weight("aim.weight", Weight::Aim, "How much of the turn that aims the weapon is made.");
        list.target("aim", Effector::Aim, 2);
        list.weight("reach.weight", Weight::Reach, "How much the whole body reaches for its targets.");
        for part in REACHERS {
            let owner = format!("reach.{}", part.name());
            list.weight(
                format!("{owner}.weight"),
                Weight::ReachOf(part),
                "How hard this part's target pulls the body.",
            );
            list.target(&owner, Effector::Reach(part), 3);
        }
        for (index, (name, _)) in self.chains().enumerate() {
            list.weight(
                format!("chains.{name}.weight"),
                Weight::Chain(index),
                "How much the chain goes to its target.",
            );
            list.target(&format!("chains.{name}"), Effector::Chain(index), 4);
        }
        list.0
    }

    pub(super) fn read_control(&self, state: &State, key: &Key) -> Value {
        match *key {
            Key::Setting { ref value, .. } => value.clone(),
            Key::FeetMode => state.feet.mode.read(),
            Key::Weight(weight) => Value::Number(state.weight(weight)),
            Key::Target(effector, aspect) => {
                let Slot { goal, is_set } = state.controls.slot(effector).copied().unwrap_or_default();
                match aspect {
                    Aspect::Position => is_set.then_some(goal.position).read(),
                    Aspect::Joint => {
                        let joint = goal.joint().filter(|&joint| joint < self.skeleton.joints().len());
                        joint.map(|joint| self.skeleton.unique_name(joint)).read()
                    }
                    Aspect::Orientation => goal.orientation.read(),
                    Aspect::Pole => goal.pole.read(),
                    Aspect::OpenHand => goal.open_hand.read(),
                }
            }
        }
    }

    /// `value` fits the parameter.
    pub(super) fn write_control(&self, state: &mut State, key: &Key, value: &Value) -> Result<(), Error> {
        match (key, value) {
            (Key::FeetMode, _) => state.feet.mode.write(value),
            (&Key::Weight(weight), &Value::Number(number)) => state.set_weight(weight, number),
            (&Key::Target(effector, aspect), _) => {
                state.end_interaction(effector);
                let Some(Slot { goal, is_set }) = state.controls.slot_mut(effector) else { return Ok(()) };
                match (aspect, value) {
                    (Aspect::Position, _) => {
                        *is_set = *value != Value::None;
                        goal.position.write(value);
                    }
                    (Aspect::Joint, Value::Text(name)) => {
                        goal.joint = goal.relative_to(self.skeleton.find(name)?).joint
                    }
                    (Aspect::Joint, _) => goal.joint = None,
                    (Aspect::Orientation, _) => goal.orientation.write(value),
                    (Aspect::Pole, _) => goal.pole.write(value),
                    (Aspect::OpenHand, _) => goal.open_hand.write(value),
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Records what a new character starts with.
    pub(super) fn write_start(&self, parameter: &Parameter, value: &Value, settings: &mut RigSettings) {
        match (&parameter.key, value) {
            (Key::Weight(_), &Value::Number(weight)) => drop(settings.weights.insert(parameter.name.clone(), weight)),
            (&Key::Target(_, aspect), _) => {
                let ending = ASPECTS[aspect as usize].1;
                let name = parameter.name.strip_suffix(ending).unwrap_or(&parameter.name);
                let goal = settings.targets.entry(name.to_owned()).or_default();
                let NamedGoal { position, joint, orientation, pole, open_hand } = goal;
                let fields: [&mut dyn Field; ASPECTS.len()] = [position, joint, orientation, pole, open_hand];
                fields[aspect as usize].write(value);
            }
            _ => settings.feet_mode.write(value),
        }
        settings.weights.retain(|_, weight| *weight != 1.0);
        settings.targets.retain(|_, goal| *goal != NamedGoal::default());
    }

    /// The weights and targets that the settings give a new character.
    pub(in crate::rig) fn read_start(&self) -> Result<Controls, SettingError> {
        let mut start = self.start.clone();
        for (name, &weight) in &self.settings.weights {
            start.weights[self.find_weight(name, weight).at(format!("weights.{name}"))?] = weight;
        }
        for (name, given) in &self.settings.targets {
            let place = format!("targets.{name}");
            let effector = self.find_among("target", name, |key| match *key {
                Key::Target(effector, Aspect::Position) => Some(effector),
                _ => None,
            });
            let joint = given.joint.as_deref().map(|joint| self.skeleton.find(joint)).transpose();
            let goal = Goal {
                position: given.position.unwrap_or_default(),
                orientation: given.orientation,
                pole: given.pole,
                joint: None,
                open_hand: given.open_hand,
                grip: None,
            };
            let goal = joint.at(format!("{place}.joint"))?.map_or(goal, |joint| goal.relative_to(joint));
            if let Some(slot) = start.slot_mut(effector.at(place)?.1) {
                *slot = Slot { goal, is_set: given.position.is_some() };
            }
        }
        Ok(start)
    }

    /// The place among the controls of the weight of this name, which is to take `value`.
    pub(in crate::rig) fn find_weight(&self, name: &str, value: f32) -> Result<usize, Error> {
        let (parameter, index) = self.find_among("weight", name, |key| match *key {
            Key::Weight(weight) => self.start.index(weight),
            _ => None,
        })?;
        parameter.fit(Value::Number(value)).map(|_| index)
    }

    fn find_among<T>(
        &self,
        noun: &str,
        name: &str,
        pick: impl Fn(&Key) -> Option<T>,
    ) -> Result<(&Parameter, T), Error> {
        let picked = || self.parameters.iter().filter_map(|parameter| Some((parameter, pick(&parameter.key)?)));
        let names = picked().map(|(parameter, _)| parameter.name());
        picked().find(|(parameter, _)| parameter.name == name).ok_or_else(|| unknown(noun, name, names))
    }
}
