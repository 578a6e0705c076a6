//! One table of every weight, target and setting, by name, for scripts, other languages and editors.

mod character;
mod settings;
mod table;
mod value;

pub(super) use settings::check;
pub use value::{Value, ValueKind};

use self::character::Aspect;
use self::table::{Setting, Shape};
use super::{Effector, Rig, State, Weight};
use crate::names::unknown;
use crate::{Error, ErrorKind};

/// The behaviours in the order that they are listed. Parameters of none come first.
const GROUPS: [&str; 5] = ["feet.", "hands.", "gaze.", "reach.", "chains."];

/// Whose a [`Parameter`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Each character has its own, in its [`State`]. The rig has the value that a new one starts with.
    Character,
    /// All of a rig's characters share it.
    Rig,
    /// It steers how the character is measured, so only [`RigBuilder::with_parameter`](crate::RigBuilder::with_parameter) sets it.
    Build,
}

/// A weight, a target or a setting that goes by a name, such as `gaze.weight`.
#[derive(Clone, Debug)]
pub struct Parameter {
    name: String,
    shape: Shape,
    help: &'static str,
    default: Value,
    key: Key,
}

/// Where a parameter's value is.
#[derive(Clone, Debug)]
enum Key {
    Setting { setting: &'static Setting, index: usize, value: Value },
    Weight(Weight),
    Target(Effector, Aspect),
    FeetMode,
}

impl Parameter {
    /// Its behaviour, then its own name, with full stops between.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its type.
    pub fn kind(&self) -> ValueKind {
        self.shape.kind
    }

    /// The least and the greatest value of a number that has such limits.
    pub fn range(&self) -> Option<[f32; 2]> {
        Some(self.shape.range).filter(|&[low, _]| low > f32::MIN)
    }

    /// Such as `radians`, `seconds` or `leg lengths`; empty if it has none.
    pub fn unit(&self) -> &str {
        self.shape.unit
    }

    /// A line that says what it does.
    pub fn help(&self) -> &str {
        self.help
    }

    /// Whether it belongs to the rig or to one character.
    pub fn scope(&self) -> Scope {
        self.shape.scope
    }

    /// Whether it takes [`Value::None`].
    pub fn is_optional(&self) -> bool {
        self.shape.is_optional
    }

    /// What resets it: its default, or for an axis or a joint, the value that the rig was built with.
    pub fn default_value(&self) -> &Value {
        &self.default
    }

    /// Reads a value as a person types it: `0.5`, `true`, `1,2,3`, a name, or `none`. An angle may end in `deg`.
    pub fn parse(&self, text: &str) -> Result<Value, Error> {
        let text = text.trim();
        let degrees =
            text.strip_suffix("deg").or(text.strip_suffix('°')).filter(|_| self.unit().starts_with("radians"));
        let value = match degrees.and_then(|degrees| degrees.trim().parse::<f32>().ok()) {
            Some(degrees) => Some(Value::Number(degrees.to_radians())),
            None if self.is_optional() && text.eq_ignore_ascii_case("none") => Some(Value::None),
            None => self.kind().parse(text),
        };
        self.fit(value.unwrap_or_else(|| text.into()))
    }

    fn fit(&self, value: Value) -> Result<Value, Error> {
        if value == Value::None && self.is_optional() {
            return Ok(value);
        }
        self.kind().fit(value, self.shape.range).map_err(|value| {
            let range = self.range().map(|[low, high]| format!(" from {low} to {high}")).unwrap_or_default();
            let unit = if self.unit().is_empty() { String::new() } else { format!(", in {}", self.unit()) };
            let (name, takes, value) = (self.name.escape_debug(), self.kind().wording(), value.to_string());
            Error::new(ErrorKind::Setting, format!("{name} cannot be {value:?}; it takes {takes}{range}{unit}"))
        })
    }
}

impl Rig {
    /// Every weight, target and setting that has a name, grouped by behaviour, with those that matter most first.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The parameter of this name. The error gives the closest names.
    pub fn parameter(&self, name: &str) -> Result<&Parameter, Error> {
        let found = self.parameters.iter().find(|parameter| parameter.name == name);
        found.ok_or_else(|| unknown("parameter", name, self.parameters.iter().map(Parameter::name)))
    }

    /// A setting's value, or the value that a new character starts with for a weight or a target.
    pub fn get(&self, name: &str) -> Result<Value, Error> {
        self.get_for(&self.new_state(), name)
    }

    /// Any parameter's value for one character.
    pub fn get_for(&self, state: &State, name: &str) -> Result<Value, Error> {
        Ok(self.read_control(state, &self.parameter(name)?.key))
    }

    /// Changes a setting for every character, or the value that new ones start with for a weight or a target. Nothing
    /// is measured again, and after an error nothing has changed. States carry on, unless a chain gains or loses joints.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let parameter = self.parameter(name)?;
        if parameter.scope() == Scope::Build {
            let message = format!("{name} steers how the character is measured, so give it when the rig is built");
            return Err(Error::new(ErrorKind::Setting, message));
        }
        let settings = self.settings_with(parameter, &parameter.fit(value.into())?);
        let mut changed = Self::assemble(self.skeleton.clone(), self.survey.clone(), settings)?;
        for (new, old) in changed.parameters.iter_mut().zip(&self.parameters).filter(|(new, old)| new.name == old.name)
        {
            new.default = old.default.clone();
        }
        *self = changed;
        Ok(())
    }

    /// Changes a weight or a target of one character. Only a joint's name, or an error, allocates.
    pub fn set_for(&self, state: &mut State, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let parameter = self.parameter(name)?;
        if parameter.scope() != Scope::Character {
            let message = format!("{name} is shared by all of a rig's characters, so set it on the rig");
            return Err(Error::new(ErrorKind::Setting, message));
        }
        self.write_control(state, &parameter.key, &parameter.fit(value.into())?)
    }

    pub(super) fn list_parameters(&self) -> Vec<Parameter> {
        let mut parameters = self.character_parameters();
        parameters.extend(self.setting_parameters());
        parameters.sort_by_key(|parameter| GROUPS.iter().position(|group| parameter.name.starts_with(group)));
        parameters
    }
}
