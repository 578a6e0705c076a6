//! One table of every weight, target and setting, by name, for scripts, other languages and editors.

mod access;
mod character;
mod settings;
mod table;
mod value;

pub(super) use settings::check;
pub use table::Scope;
pub use value::{Value, ValueKind};

use self::table::{Setting, Shape};
use super::state::{Effector, Weight};
use crate::error::{Error, ErrorKind};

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

/// One field of a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aspect {
    Position,
    Joint,
    Orientation,
    Pole,
    OpenHand,
}
