//! Draco data. It is expanded for reading only, so a saved file stays as small as it was.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};

use super::accessor::{Component, Reader};
use super::json::Object;
use crate::error::Result;
use crate::limits;
use crate::text::printable;

/// A primitive's Draco data, decoded.
pub(super) struct Draco<'a> {
    mesh: draco_core::Mesh,
    extension: Object<'a>,
}

impl<'a> Draco<'a> {
    /// Decodes no more than the primitive claims, give or take what encoders add along seams.
    pub fn decode(reader: &Reader, extension: Object<'a>, points: usize, triangles: usize) -> Result<Self> {
        const BYTES_PER_POINT: u64 = 1024;
        let most = 4 * (points as u64 + triangles as u64) + 1024;
        let most_bytes = (most * BYTES_PER_POINT).min(limits::BYTES.most as u64);
        let limits =
            DecodeLimits::default().with_max_points(most).with_max_faces(most).with_max_decoded_bytes(most_bytes);
        let mut buffer = DecoderBuffer::new(reader.view(extension.required("bufferView")?)?).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| {
            extension.fault(format_args!("has Draco data that cannot be decoded: {}", printable(&error.to_string())))
        })?;
        Ok(Self { mesh, extension })
    }

    pub fn point_count(&self) -> usize {
        self.mesh.num_points()
    }

    pub fn corners(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|corner| corner.0).collect()
    }

    /// An attribute's values, if it is among the compressed ones. Its accessor says how to read them.
    pub fn attribute<const N: usize>(&self, name: &str, accessor: Object) -> Result<Option<Vec<[f32; N]>>> {
        let Some(id) = self.extension.required_child("attributes")?.whole(name)? else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id as u32).filter(|it| usize::from(it.num_components()) == N);
        let attribute =
            attribute.ok_or_else(|| self.extension.fault(format_args!("has no {name} in its Draco data")))?;
        let mut values = attribute.read_f32s(self.point_count(), N);
        if accessor.value["normalized"] == true && attribute.data_type() != draco_core::DataType::Float32 {
            let component = Component::of(accessor)?;
            values.iter_mut().for_each(|value| *value = component.normalize(f64::from(*value)) as f32);
        }
        Ok(Some(values.as_chunks().0.to_vec()))
    }
}
