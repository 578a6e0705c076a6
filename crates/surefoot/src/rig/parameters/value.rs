//! The values that parameters hold.

use core::fmt;

use crate::feet::FeetMode;
use crate::math::{Quat, Vec3};
use crate::solvers::{Solver, Tip};

/// The type of a [`Parameter`](crate::Parameter).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueKind {
    /// A [`Value::Number`].
    Number,
    /// A [`Value::Whole`].
    Whole,
    /// A [`Value::Flag`].
    Flag,
    /// A [`Value::Vector`] that is a place.
    Point,
    /// A [`Value::Vector`] with some length.
    Direction,
    /// A [`Value::Rotation`].
    Rotation,
    /// A [`Value::Text`] that names a joint.
    Joint,
    /// A [`Value::Text`] that is one of these words.
    Choice(&'static [&'static str]),
}

/// What a [`Parameter`](crate::Parameter) holds. It prints as it is [parsed](crate::Parameter::parse).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No target, or no choice made. Only [optional](crate::Parameter::is_optional) parameters take it.
    #[default]
    None,
    /// A weight, a length, an angle or a time.
    Number(f32),
    /// A count or a mask.
    Whole(u32),
    /// On or off.
    Flag(bool),
    /// A point or a direction.
    Vector(Vec3),
    /// An orientation.
    Rotation(Quat),
    /// A joint's name, or a choice.
    Text(String),
}

impl ValueKind {
    /// What it takes, for an error.
    pub(super) fn wording(self) -> String {
        match self {
            Self::Number => "a number".to_owned(),
            Self::Whole => "a whole number".to_owned(),
            Self::Flag => "true or false".to_owned(),
            Self::Point => "a point, as X,Y,Z".to_owned(),
            Self::Direction => "a direction with some length, as X,Y,Z".to_owned(),
            Self::Rotation => "a quaternion, as X,Y,Z,W".to_owned(),
            Self::Joint => "a joint's name".to_owned(),
            Self::Choice(words) => format!("one of {}", words.join(", ")),
        }
    }

    pub(super) fn parse(self, text: &str) -> Option<Value> {
        let words = text.trim_matches(['(', ')', '[', ']']).split([',', ' ']).filter(|word| !word.is_empty());
        let numbers: Option<Vec<f32>> = words.map(|word| word.parse().ok()).collect();
        match (self, numbers.as_deref()) {
            (Self::Number, Some(&[number])) => Some(Value::Number(number)),
            (Self::Whole, _) => match text.strip_prefix("0x") {
                Some(digits) => u32::from_str_radix(digits, 16).ok().map(Value::Whole),
                None => text.parse().ok().map(Value::Whole),
            },
            (Self::Flag, _) => match text.to_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => Some(Value::Flag(true)),
                "false" | "off" | "no" | "0" => Some(Value::Flag(false)),
                _ => None,
            },
            (Self::Point | Self::Direction, Some(&[x, y, z])) => Some(Value::Vector(Vec3::new(x, y, z))),
            (Self::Rotation, Some(&[x, y, z, w])) => Some(Value::Rotation(Quat::new(x, y, z, w))),
            (Self::Joint, _) => Some(text.into()),
            (Self::Choice(_), _) => Some(Value::Text(text.to_lowercase())),
            _ => None,
        }
    }

    /// `value` as this kind holds it. Hosts that have only one type of number can pass that.
    pub(super) fn fit(self, value: Value, [low, high]: [f32; 2]) -> Result<Value, Value> {
        let value = match (self, value) {
            (Self::Number, Value::Whole(whole)) => Value::Number(whole as f32),
            (Self::Whole, Value::Number(number)) if number == number as u32 as f32 => Value::Whole(number as u32),
            (Self::Flag, Value::Number(number)) if number == 0.0 || number == 1.0 => Value::Flag(number == 1.0),
            (_, value) => value,
        };
        let fits = match (self, &value) {
            (Self::Number, Value::Number(number)) => (low..=high).contains(number),
            (Self::Whole, Value::Whole(whole)) => (low..=high).contains(&(*whole as f32)),
            (Self::Flag, Value::Flag(_)) | (Self::Joint, Value::Text(_)) => true,
            (Self::Point, Value::Vector(point)) => point.is_finite(),
            (Self::Direction, Value::Vector(direction)) => direction.length().is_normal(),
            (Self::Rotation, Value::Rotation(rotation)) => rotation.dot(*rotation).is_normal(),
            (Self::Choice(words), Value::Text(word)) => words.contains(&word.as_str()),
            _ => false,
        };
        if fits { Ok(value) } else { Err(value) }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => formatter.write_str("none"),
            Self::Number(number) => write!(formatter, "{number}"),
            Self::Whole(whole) => write!(formatter, "{whole}"),
            Self::Flag(flag) => write!(formatter, "{flag}"),
            Self::Vector(Vec3 { x, y, z }) => write!(formatter, "{x},{y},{z}"),
            Self::Rotation(Quat { x, y, z, w }) => write!(formatter, "{x},{y},{z},{w}"),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// A field that a parameter reads and writes. A value of another type leaves it alone.
pub(super) trait Field {
    fn read(&self) -> Value;
    fn write(&mut self, value: &Value);
}

macro_rules! plain_fields {
    ($($variant:ident($plain:ty),)*) => {$(
        impl From<$plain> for Value {
            fn from(value: $plain) -> Self {
                Self::$variant(value)
            }
        }

        impl Field for $plain {
            fn read(&self) -> Value {
                Value::$variant(Clone::clone(self))
            }

            fn write(&mut self, value: &Value) {
                if let Value::$variant(value) = value {
                    self.clone_from(value);
                }
            }
        }
    )*};
}
plain_fields! { Number(f32), Whole(u32), Flag(bool), Vector(Vec3), Rotation(Quat), Text(String), }

impl<T: Field + Default> Field for Option<T> {
    fn read(&self) -> Value {
        self.as_ref().map_or(Value::None, T::read)
    }

    fn write(&mut self, value: &Value) {
        match value {
            Value::None => *self = None,
            _ => self.get_or_insert_default().write(value),
        }
    }
}

/// An enum that goes by words.
pub(super) trait Choice: Copy + PartialEq + 'static {
    const WORDS: &[&str];
    const CHOICES: &[Self];

    fn word(self) -> &'static str {
        Self::CHOICES.iter().zip(Self::WORDS).find(|(choice, _)| **choice == self).map_or("", |(_, word)| word)
    }

    fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().zip(Self::CHOICES).find(|(known, _)| **known == word).map(|(_, &choice)| choice)
    }
}

macro_rules! choices {
    ($($enum:ident { $($word:literal => $variant:ident),* })*) => {$(
        impl Choice for $enum {
            const WORDS: &[&str] = &[$($word),*];
            const CHOICES: &[Self] = &[$(Self::$variant),*];
        }

        impl Field for $enum {
            fn read(&self) -> Value {
                self.word().into()
            }

            fn write(&mut self, value: &Value) {
                if let Value::Text(word) = value {
                    *self = Self::from_word(word).unwrap_or(*self);
                }
            }
        }
    )*};
}
choices! {
    FeetMode { "planned" => Planned, "cheap" => Cheap }
    Solver { "limb" => Limb, "fabrik" => Fabrik, "ccd" => Ccd, "bend" => Bend }
    Tip { "follow" => Follow, "keep" => Keep }
}
