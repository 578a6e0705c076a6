//! Typed arrays in a glTF file's buffer.

use std::cell::{Cell, OnceCell};

use serde_json::json;

use super::document::{Document, MESHOPT_EXTENSIONS};
use super::json::Object;
use super::meshopt::expand_meshopt;
use crate::error::Result;
use crate::limits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Component {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl Component {
    pub fn of(object: Object) -> Result<Self> {
        let code = object.required("componentType")?;
        let all = [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32];
        let found = all.into_iter().find(|&component| component as usize == code);
        found.ok_or_else(|| object.fault(format_args!("has the unknown component type {code}")))
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    /// A stored value as a fraction of the largest that this type holds.
    pub fn normalize(self, value: f64) -> f64 {
        let largest = match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 => return value,
        };
        f64::max(value / f64::max(largest, 1.0), -1.0)
    }
}

const fn type_name(width: usize) -> &'static str {
    match width {
        1 => "SCALAR",
        2 => "VEC2",
        3 => "VEC3",
        4 => "VEC4",
        _ => "MAT4",
    }
}

/// Reads a document's accessors.
pub(crate) struct Reader<'a> {
    pub(super) document: &'a Document,
    /// Each compressed buffer view, from when it is first read.
    expanded: Vec<OnceCell<Result<Vec<u8>>>>,
    expanded_bytes: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, expanded: vec![OnceCell::new(); document.count("bufferViews")], expanded_bytes: Cell::new(0) }
    }

    pub(super) fn count(&self, accessor: usize) -> Result<usize> {
        self.document.get("accessors", accessor)?.required("count")
    }

    /// Finite numbers, `N` to an element.
    pub(super) fn floats<const N: usize>(&self, accessor: usize) -> Result<Vec<[f32; N]>> {
        let values = self.any_floats(accessor)?;
        if !values.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(self.document.get("accessors", accessor)?.fault("has a number that is not finite"));
        }
        Ok(values)
    }

    /// Numbers, `N` to an element, for a caller that can do without those that are not finite.
    pub(super) fn any_floats<const N: usize>(&self, accessor: usize) -> Result<Vec<[f32; N]>> {
        let accessor = self.document.get("accessors", accessor)?;
        let (component, normalized) = (Component::of(accessor)?, accessor.value["normalized"] == true);
        self.read(accessor, |value| if normalized { component.normalize(value) } else { value } as f32)
    }

    pub(super) fn indices(&self, accessor: usize) -> Result<Vec<u32>> {
        Ok(self.read::<u32, 1>(self.document.get("accessors", accessor)?, |value| value as u32)?.into_flattened())
    }

    pub(super) fn view(&self, index: usize) -> Result<&[u8]> {
        let view = self.document.get("bufferViews", index)?;
        let Some(extension) = MESHOPT_EXTENSIONS.iter().find_map(|name| view.extension(name)) else {
            return self.document.bytes(view);
        };
        let expand = || {
            let length = extension.required("count")?.saturating_mul(extension.required("byteStride")?);
            self.expanded_bytes.set(self.expanded_bytes.get().saturating_add(length));
            limits::BYTES.check(self.expanded_bytes.get())?;
            expand_meshopt(extension, self.document.bytes(extension)?)
        };
        self.expanded[index].get_or_init(expand).as_deref().map_err(Clone::clone)
    }

    fn read<T: Copy, const N: usize>(&self, accessor: Object, convert: impl Fn(f64) -> T) -> Result<Vec<[T; N]>> {
        if accessor.text("type") != Some(type_name(N)) {
            return Err(accessor.fault(format_args!("is used as a {}, but is not one", type_name(N))));
        }
        let (component, count) = (Component::of(accessor)?, accessor.required("count")?);
        let mut values = if accessor.child("bufferView").is_some() {
            self.elements(accessor, component, count)?.map(|element| element.map(&convert)).collect()
        } else {
            // Zeros take no room in the file. Real ones stand beside as many stored values, or are few.
            const FREE_ZEROS: usize = 1 << 16;
            if count > FREE_ZEROS.max(self.document.binary.len()) {
                return Err(accessor.fault(format_args!("claims {count} elements, but has no data")));
            }
            limits::POINTS.check(count)?;
            vec![[convert(0.0); N]; count]
        };
        if let Some(sparse) = accessor.child("sparse").filter(|sparse| sparse.value["count"] != 0) {
            let (changed, indices) = (sparse.required("count")?, sparse.required_child("indices")?);
            let indices = self.elements::<1>(indices, Component::of(indices)?, changed)?;
            for ([index], element) in
                indices.zip(self.elements(sparse.required_child("values")?, component, changed)?)
            {
                let slot =
                    values.get_mut(index as usize).ok_or_else(|| accessor.fault("has a sparse index past its end"))?;
                *slot = element.map(&convert);
            }
        }
        Ok(values)
    }

    /// The elements that `place` points at, once they are known to fit in its buffer view.
    fn elements<const N: usize>(
        &self,
        place: Object,
        component: Component,
        count: usize,
    ) -> Result<impl Iterator<Item = [f64; N]>> {
        let (view, size) = (place.required("bufferView")?, component.size());
        let stride = self.document.get("bufferViews", view)?.whole("byteStride")?.unwrap_or(0).max(size * N);
        let bytes = self.view(view)?.get(place.whole("byteOffset")?.unwrap_or(0)..).unwrap_or_default();
        let room = bytes.len().checked_sub(size * N).map_or(0, |spare| spare / stride + 1);
        if count > room {
            return Err(place.fault(format_args!("claims {count} elements, but its data holds {room}")));
        }
        Ok((0..count)
            .map(move |row| std::array::from_fn(|column| component.read(&bytes[row * stride + column * size..]))))
    }
}

/// What a new accessor is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Plain,
    Times,
    Attribute,
    Positions,
    Indices,
}

impl Document {
    /// Adds an accessor with a view of its own, and gives its index.
    pub(super) fn push_floats<const N: usize>(&mut self, values: &[[f32; N]], usage: Usage) -> usize {
        let bytes: Vec<u8> = values.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        let index = self.push_accessor(&bytes, Component::F32, N, usage);
        if matches!(usage, Usage::Times | Usage::Positions) {
            for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
                let bound = |column: usize| values.iter().map(|value| value[column]).reduce(pick);
                self.json["accessors"][index][key] = (0..N).map(bound).collect();
            }
        }
        index
    }

    pub(super) fn push_accessor(&mut self, bytes: &[u8], component: Component, width: usize, usage: Usage) -> usize {
        const VERTEX_BUFFER: u32 = 34962;
        const INDEX_BUFFER: u32 = 34963;
        let view = self.push_view(bytes);
        match usage {
            Usage::Attribute | Usage::Positions => self.json["bufferViews"][view]["target"] = VERTEX_BUFFER.into(),
            Usage::Indices => self.json["bufferViews"][view]["target"] = INDEX_BUFFER.into(),
            Usage::Plain | Usage::Times => {}
        }
        let (count, code) = (bytes.len() / (component.size() * width), component as u32);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": code, "count": count, "type": type_name(width)}),
        )
    }
}
