//! The table's settings, as one rig has them.

use super::table::{SETTINGS, Setting};
use super::value::Value;
use super::{Key, Parameter};
use crate::rig::Rig;
use crate::rig::settings::RigSettings;
use crate::setting_error::{Locate, SettingError};
use crate::skeleton::Side;
use crate::solvers::ChainSettings;

/// One setting of one hand, joint or chain, or of the rig itself.
struct Entry {
    setting: &'static Setting,
    index: usize,
    name: String,
    /// In a file, where lists go by their indices.
    place: String,
}

/// The settings of each hand, joint or chain stand together.
fn entries(settings: &RigSettings) -> Vec<Entry> {
    let family = |setting: &Setting| setting.name.split_once(".*").map(|(family, _)| family);
    let numbers =
        |list: &Option<Vec<_>>| (0..list.as_ref().map_or(0, Vec::len)).map(|index| index.to_string()).collect();
    let mut entries = Vec::new();
    for group in SETTINGS.chunk_by(|a, b| family(a) == family(b)) {
        let labels: Vec<String> = match family(&group[0]) {
            None => vec![String::new()],
            Some("hands") => Side::BOTH.map(|side| side.name().to_owned()).into(),
            Some("gaze.joints") => numbers(&settings.gaze.joints),
            Some("gaze.eyes") => numbers(&settings.gaze.eyes),
            Some(_) => settings.chains.iter().map(|chain| chain.name.clone()).collect(),
        };
        for (index, label) in labels.iter().enumerate() {
            entries.extend(group.iter().map(|setting| {
                let name = setting.name.replace('*', label);
                let is_list = family(setting) != Some("hands");
                let place = if is_list { setting.name.replace(".*", &format!("[{index}]")) } else { name.clone() };
                Entry { setting, index, name, place }
            }));
        }
    }
    entries
}

impl Entry {
    fn read(&self, settings: &mut RigSettings) -> Value {
        (self.setting.field)(settings, self.index).map(|field| field.read()).unwrap_or_default()
    }

    fn parameter(&self, value: Value, default: Value) -> Parameter {
        let Setting { shape, help, .. } = *self.setting;
        let key = Key::Setting { setting: self.setting, index: self.index, value };
        Parameter { name: self.name.clone(), shape, help, default, key }
    }
}

/// Checks every setting that was given against its type and range.
pub(in crate::rig) fn check(settings: &RigSettings) -> Result<(), SettingError> {
    let mut copy = settings.clone();
    for entry in entries(settings) {
        let value = entry.read(&mut copy);
        if value != Value::None {
            entry.parameter(Value::None, Value::None).fit(value).at(entry.place)?;
        }
    }
    Ok(())
}

impl Rig {
    pub(super) fn setting_parameters(&self) -> Vec<Parameter> {
        let (mut settings, mut usual) = (self.resolved.clone(), RigSettings::default());
        for chain in &self.resolved.chains {
            usual = usual.with_chain(&chain.name, ChainSettings::new(&chain.settings.from, &chain.settings.to));
        }
        let parameter = |entry: Entry| {
            let (value, usual, is_optional) =
                (entry.read(&mut settings), entry.read(&mut usual), entry.setting.shape.is_optional);
            let default = if usual == Value::None && !is_optional { value.clone() } else { usual };
            // What was neither given nor measured belongs to a part that the character lacks.
            (is_optional || value != Value::None).then(|| entry.parameter(value, default))
        };
        entries(&self.resolved).into_iter().filter_map(parameter).collect()
    }

    /// The settings that were given, with one changed.
    pub(in crate::rig) fn settings_with(&self, parameter: &Parameter, value: &Value) -> RigSettings {
        let mut settings = self.settings.clone();
        match parameter.key {
            Key::Setting { setting, index, .. } => {
                // One joint of a list that was detected can only change once the list is written out.
                if (setting.field)(&mut settings, index).is_none() {
                    settings.gaze.joints.clone_from(&self.resolved.gaze.joints);
                    settings.gaze.eyes.clone_from(&self.resolved.gaze.eyes);
                }
                (setting.field)(&mut settings, index).into_iter().for_each(|field| field.write(value));
            }
            _ => self.write_start(parameter, value, &mut settings),
        }
        settings
    }
}
