//! Checked access to a glTF file's JSON, with errors that say where.

use serde_json::Value;

use crate::error::{Error, Result};

/// A part of the JSON, and the top-level item that it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    pub value: &'a Value,
    collection: &'static str,
    pub index: usize,
}

impl<'a> Object<'a> {
    /// Every item of a top-level list, such as `nodes`.
    pub fn all(root: &'a Value, collection: &'static str) -> impl ExactSizeIterator<Item = Self> + use<'a> {
        list(&root[collection]).iter().enumerate().map(move |(index, value)| Self { value, collection, index })
    }

    /// One item of a top-level list.
    pub fn get(root: &'a Value, collection: &'static str, index: usize) -> Result<Self> {
        let items = list(&root[collection]);
        let missing = || Error::invalid(format!("it refers to {collection}[{index}], but has {}", items.len()));
        Ok(Self { value: items.get(index).ok_or_else(missing)?, collection, index })
    }

    pub fn fault(&self, what: impl std::fmt::Display) -> Error {
        Error::invalid(format!("{}[{}] {what}", self.collection, self.index))
    }

    /// A field, unless it is one of the ways in which VRM exporters write that there is none.
    pub fn child(&self, key: &str) -> Option<Self> {
        let is_none = |value: &Value| {
            value.is_null() || *value == -1 || *value == "" || value.as_array().is_some_and(Vec::is_empty)
        };
        self.value.get(key).filter(|value| !is_none(value)).map(|value| Self { value, ..*self })
    }

    pub fn required_child(&self, key: &str) -> Result<Self> {
        self.child(key).ok_or_else(|| self.fault(format_args!("has no {key:?}")))
    }

    pub fn children(&self, key: &str) -> impl ExactSizeIterator<Item = Self> + use<'a> {
        let parent = *self;
        list(&self.value[key]).iter().map(move |value| Self { value, ..parent })
    }

    pub fn extension(&self, name: &str) -> Option<Self> {
        self.child("extensions")?.child(name)
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.child(key)?.value.as_str()
    }

    pub fn name(&self) -> &'a str {
        self.text("name").unwrap_or_default()
    }

    /// An index, a count or a length. It fits in 32 bits, so sums and products of two do not overflow 64.
    pub fn whole(&self, key: &str) -> Result<Option<usize>> {
        self.child(key).map(|child| child.as_whole(key)).transpose()
    }

    pub fn required(&self, key: &str) -> Result<usize> {
        self.required_child(key)?.as_whole(key)
    }

    pub fn wholes(&self, key: &str) -> Result<Vec<usize>> {
        self.children(key).map(|child| child.as_whole(key)).collect()
    }

    fn as_whole(&self, key: &str) -> Result<usize> {
        whole(self.value).ok_or_else(|| self.fault(format_args!("has a {key:?} that is not a whole number in range")))
    }

    pub fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f32; N]>> {
        let Some(child) = self.child(key) else { return Ok(None) };
        let finite = |value: &Value| value.as_f64().map(|number| number as f32).filter(|number| number.is_finite());
        let numbers = list(child.value).iter().map(finite).collect::<Option<Vec<f32>>>();
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        numbers.map(Some).ok_or_else(|| self.fault(format_args!("has a {key:?} that is not {N} finite numbers")))
    }
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Some exporters write `3.0` for 3.
pub(crate) fn whole(value: &Value) -> Option<usize> {
    let number = value.as_f64()?;
    (f64::from(number as u32) == number).then_some(number as usize)
}

/// Numbers with no more digits than single precision needs.
pub(super) fn numbers(values: &[f32]) -> Value {
    values.iter().map(|value| value.to_string().parse().unwrap_or(f64::from(*value))).collect()
}
