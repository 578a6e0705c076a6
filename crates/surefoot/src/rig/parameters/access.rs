//! Reading and setting parameters by name.

use super::Parameter;
use super::table::Scope;
use super::value::Value;
use crate::error::{Error, ErrorKind};
use crate::names::unknown;
use crate::rig::Rig;
use crate::rig::state::State;

/// The behaviours in the order that they are listed. Parameters of none come first.
const GROUPS: [&str; 5] = ["feet.", "hands.", "gaze.", "reach.", "chains."];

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
    /// is measured again, and after an error nothing has changed. States carry on, unless a chain gains or loses
    /// joints.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let parameter = self.parameter(name)?;
        if parameter.scope() == Scope::Build {
            let message = format!("{name} steers how the character is measured, so give it when the rig is built");
            return Err(Error::new(ErrorKind::Setting, message));
        }
        let settings = self.settings_with(parameter, &parameter.fit(value.into())?);
        let mut changed = Self::assemble(self.skeleton.clone(), self.measured.clone(), settings)?;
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

    pub(in crate::rig) fn list_parameters(&self) -> Vec<Parameter> {
        let mut parameters = self.character_parameters();
        parameters.extend(self.setting_parameters());
        parameters.sort_by_key(|parameter| GROUPS.iter().position(|group| parameter.name.starts_with(group)));
        parameters
    }
}
