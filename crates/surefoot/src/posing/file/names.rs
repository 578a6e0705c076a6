//! Values that files give by name.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::names::named;
use crate::posing::moves::Easing;
use crate::posing::parts::Limb;
use crate::skeleton::Part;

pub(super) trait Choice: Copy + PartialEq + 'static {
    /// As errors and schemas call it.
    const KIND: &str;
    const ALL: &[Self];
    fn name(self) -> &'static str;
}

/// A hand or a foot.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct End(pub Limb);

const ENDS: [End; 4] = [End(Limb::LeftLeg), End(Limb::RightLeg), End(Limb::LeftArm), End(Limb::RightArm)];

macro_rules! choice {
    ($type:ty, $kind:literal, $all:expr, $name:expr) => {
        impl Choice for $type {
            const KIND: &str = $kind;
            const ALL: &[Self] = $all;
            fn name(self) -> &'static str {
                $name(self)
            }
        }
    };
}
choice!(Part, "part", Part::ALL, Part::name);
choice!(Limb, "limb", &Limb::ALL, Limb::name);
choice!(Easing, "easing", Easing::ALL, Easing::name);
choice!(End, "pin", &ENDS, |end: End| end.0.end().name());

/// It sorts in the order of `T::ALL`, so files list parts from the hips outwards.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Name<T>(pub T);

impl<T: Choice> Eq for Name<T> {}

impl<T: Choice> Ord for Name<T> {
    fn cmp(&self, other: &Self) -> core::cmp::Ordering {
        let place = |name: &Self| T::ALL.iter().position(|&choice| choice == name.0);
        place(self).cmp(&place(other))
    }
}

impl<T: Choice> PartialOrd for Name<T> {
    fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Choice> Serialize for Name<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name())
    }
}

impl<'de, T: Choice> Deserialize<'de> for Name<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let choices = T::ALL.iter().map(|&choice| (choice.name(), Self(choice)));
        named(T::KIND, &String::deserialize(deserializer)?, choices).map_err(serde::de::Error::custom)
    }
}

impl<T: Choice> JsonSchema for Name<T> {
    fn schema_name() -> Cow<'static, str> {
        T::KIND.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names: Vec<&str> = T::ALL.iter().map(|choice| choice.name()).collect();
        json_schema!({"type": "string", "enum": names})
    }
}
