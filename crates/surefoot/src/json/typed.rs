//! Reads a tree as a Rust type, with a [`Mismatch`] for whatever does not fit.
//!
//! All of this is compiled once for each type in a file, so each method reaches only the visit that it needs.

use std::vec::IntoIter;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::mismatch::Mismatch;
use super::node::Node;

impl Node {
    /// Some writers spell every number with a point, so `7.0` counts too.
    pub(super) fn as_whole_number(&self) -> Option<u64> {
        let is_whole = |number: &f64| number.to_bits() == f64::from(*number as u32).to_bits();
        self.leaf()?.as_u64().or(self.leaf()?.as_f64().filter(is_whole).map(|number| number as u64))
    }

    fn leaf(&self) -> Option<&Value> {
        if let Self::Leaf(value) = self { Some(value) } else { None }
    }

    fn items(self, wanted: &str) -> Result<Items, Mismatch> {
        let Self::List(items) = self else { return Err(Mismatch::of(&self, wanted)) };
        Ok(Items { rest: items.into_iter(), taken: 0 })
    }

    fn entries(self) -> Result<Entries, Mismatch> {
        let Self::Object(entries) = self else { return Err(Mismatch::of(&self, "an object")) };
        Ok(Entries { rest: entries.into_iter(), key: String::new(), value: Self::Leaf(Value::Null) })
    }
}

macro_rules! plain {
    ($($($method:ident)+: $wanted:literal, $read:expr, $visit:ident;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
            let read: fn(&Node) -> Option<_> = $read;
            visitor.$visit(read(&self).ok_or_else(|| Mismatch::of(&self, $wanted))?)
        }
    )+)*};
}

impl<'de> Deserializer<'de> for Node {
    type Error = Mismatch;

    plain! {
        deserialize_bool: "true or false", |node| node.leaf()?.as_bool(), visit_bool;
        deserialize_f32 deserialize_f64: "a number", |node| node.leaf()?.as_f64(), visit_f64;
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64:
            "a whole number that is not negative", Node::as_whole_number, visit_u64;
        deserialize_str deserialize_string:
            "text in quotes", |node| node.leaf()?.as_str().map(str::to_owned), visit_string;
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self {
            _ if self.as_whole_number().is_some() => self.deserialize_u64(visitor),
            Self::Leaf(Value::Null) => visitor.visit_unit(),
            Self::Leaf(Value::Bool(value)) => visitor.visit_bool(value),
            Self::Leaf(Value::String(text)) => visitor.visit_string(text),
            Self::Leaf(_) => self.deserialize_f64(visitor),
            Self::List(_) => self.deserialize_seq(visitor),
            Self::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if matches!(self, Self::Leaf(Value::Null)) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_seq(self.items("a list")?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Mismatch> {
        match self {
            Self::List(ref items) if items.len() == length => self.deserialize_seq(visitor),
            _ => Err(Mismatch::of(&self, &format!("a list of {length}"))),
        }
    }

    #[inline(never)]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_map(self.entries()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Mismatch> {
        match self {
            Self::Leaf(Value::String(name)) => visitor.visit_enum(StrDeserializer::new(&name)),
            Self::Object(ref entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries()?))
            }
            _ => Err(Mismatch::of(&self, "one choice")),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 char bytes byte_buf unit unit_struct tuple_struct identifier ignored_any
    }
}

struct Items {
    rest: IntoIter<Node>,
    taken: usize,
}

impl<'de> SeqAccess<'de> for Items {
    type Error = Mismatch;

    #[inline(never)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Mismatch> {
        let Some(item) = self.rest.next() else { return Ok(None) };
        self.taken += 1;
        seed.deserialize(item).map(Some).map_err(|mismatch| mismatch.in_item(self.taken - 1))
    }
}

struct Entries {
    rest: IntoIter<(String, Node)>,
    key: String,
    value: Node,
}

impl Entries {
    #[inline(never)]
    fn advance(&mut self) -> bool {
        self.rest.next().map(|entry| (self.key, self.value) = entry).is_some()
    }
}

impl<'de> MapAccess<'de> for Entries {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Mismatch> {
        let key = self.advance().then(|| seed.deserialize(StrDeserializer::<Mismatch>::new(&self.key)));
        key.transpose().map_err(|mismatch| mismatch.under(&self.key))
    }

    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        let value = core::mem::replace(&mut self.value, Node::Leaf(Value::Null));
        seed.deserialize(value).map_err(|mismatch| mismatch.under(&self.key))
    }
}
