//! A JSON tree that keeps its keys in order, and refuses a key that is given twice.

use core::fmt;
use std::collections::BTreeSet;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// A list or an object that fits in this many letters is written on one line.
const ONE_LINE: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    Leaf(Value),
    List(Vec<Node>),
    Object(Vec<(String, Node)>),
}

impl Node {
    /// It goes by way of text, which gives each `f32` its shortest spelling.
    pub fn of(value: &impl Serialize) -> Self {
        serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).unwrap_or(Self::Leaf(Value::Null))
    }

    /// Leaves out each key, in objects within objects, that has the same value in `usual`.
    pub fn without(self, usual: &Self) -> Self {
        match (self, usual) {
            (Self::Object(entries), Self::Object(usual)) => {
                let changed = |(key, node): (String, Self)| match usual.iter().find(|(theirs, _)| *theirs == key) {
                    Some((_, usual)) => (node != *usual).then(|| (key, node.without(usual))),
                    None => Some((key, node)),
                };
                Self::Object(entries.into_iter().filter_map(changed).collect())
            }
            (other, _) => other,
        }
    }

    /// Undoes the widening of `f32` that a `Value` does: 0.10000000149011612 becomes 0.1.
    /// It also sorts the keys, whose order in a `Value` depends on what other crates ask of `serde_json`.
    pub fn canonical(self) -> Self {
        match self {
            Self::Leaf(value) if value.is_f64() => Self::of(&value.as_f64().map(|number| number as f32)),
            Self::Leaf(value) => Self::Leaf(value),
            Self::List(items) => Self::List(items.into_iter().map(Self::canonical).collect()),
            Self::Object(mut entries) => {
                entries.sort_by(|a, b| a.0.cmp(&b.0));
                Self::Object(entries.into_iter().map(|(key, node)| (key, node.canonical())).collect())
            }
        }
    }

    pub fn to_text(&self) -> String {
        self.written(0) + "\n"
    }

    fn written(&self, depth: usize) -> String {
        let entry =
            |(key, node): &(String, Self)| format!("{}: {}", Value::from(key.as_str()), node.written(depth + 1));
        let (open, close, items): (_, _, Vec<String>) = match self {
            Self::Leaf(value) => return value.to_string(),
            Self::List(items) => ('[', ']', items.iter().map(|node| node.written(depth + 1)).collect()),
            Self::Object(entries) => ('{', '}', entries.iter().map(entry).collect()),
        };
        let is_number = |node: &Self| matches!(node, Self::Leaf(Value::Number(_)));
        let is_numbers = matches!(self, Self::List(items) if items.iter().all(is_number));
        let line = items.join(", ");
        if is_numbers || (depth > 0 && line.len() <= ONE_LINE && !line.contains('\n')) {
            return format!("{open}{line}{close}");
        }
        let indent = "  ".repeat(depth);
        format!("{open}\n{indent}  {}\n{indent}{close}", items.join(&format!(",\n{indent}  ")))
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reader)
    }
}

struct Reader;

impl<'de> Visitor<'de> for Reader {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E: Error>(self) -> Result<Node, E> {
        Ok(Node::Leaf(Value::Null))
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Node, E> {
        Ok(Node::Leaf(value.into()))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Node, E> {
        Ok(Node::Leaf(value.into()))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Node, E> {
        Ok(Node::Leaf(value.into()))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Node, E> {
        if (value as f32).is_finite() { Ok(Node::Leaf(value.into())) } else { Err(E::custom("number out of range")) }
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Node, E> {
        Ok(Node::Leaf(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        core::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Node, A::Error> {
        let (mut entries, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some(key) = object.next_key::<String>()? {
            if !seen.insert(key.clone()) {
                return Err(A::Error::custom(format!("the key {key:?} is given twice; keep one")));
            }
            entries.push((key, object.next_value()?));
        }
        Ok(Node::Object(entries))
    }
}
