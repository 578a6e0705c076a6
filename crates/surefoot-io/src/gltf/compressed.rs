//! Meshopt and Draco data. It is expanded for reading only, so a saved file stays as small as it was.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};

use super::Reader;
use super::accessor::Component;
use super::json::Object;
use crate::error::Result;
use crate::limits;
use crate::text::printable;

type Decoder = unsafe extern "C" fn(*mut std::ffi::c_void, usize, usize, *const u8, usize) -> std::ffi::c_int;
type Filter = unsafe extern "C" fn(*mut std::ffi::c_void, usize, usize);

/// The bytes of a buffer view, from the `packed` bytes that its meshopt extension points at.
pub(super) fn expand_meshopt(extension: Object, packed: &[u8]) -> Result<Vec<u8>> {
    use meshopt::ffi;
    // The codec spends at least a byte on each column of 256 elements.
    const BEST_RATIO: usize = 1024;
    let (count, stride) = (extension.required("count")?, extension.required("byteStride")?);
    let decode: Decoder = match (extension.text("mode"), stride) {
        (Some("ATTRIBUTES"), 4..=256) if stride % 4 == 0 => ffi::meshopt_decodeVertexBuffer,
        (Some("TRIANGLES"), 2 | 4) if count % 3 == 0 => ffi::meshopt_decodeIndexBuffer,
        (Some("INDICES"), 2 | 4) => ffi::meshopt_decodeIndexSequence,
        _ => return Err(extension.fault("has a meshopt mode that does not suit its stride and count")),
    };
    let filter: Option<Filter> = match (extension.text("filter"), stride) {
        (None | Some("NONE"), _) => None,
        (Some("OCTAHEDRAL"), 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        (Some("QUATERNION"), 8) => Some(ffi::meshopt_decodeFilterQuat),
        (Some("COLOR"), 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        (Some("EXPONENTIAL"), _) if stride % 4 == 0 => Some(ffi::meshopt_decodeFilterExp),
        _ => return Err(extension.fault("has a meshopt filter that does not suit its stride")),
    };
    let length = count.saturating_mul(stride);
    if length > packed.len().saturating_mul(BEST_RATIO) {
        return Err(extension.fault(format_args!("claims {count} elements, which its data cannot hold")));
    }
    let mut words = vec![0_u32; length.div_ceil(4)];
    #[allow(unsafe_code, reason = "the library's safe functions need the stride at compile time")]
    // SAFETY: `words` holds `count * stride` bytes, aligned for any filter, and `packed` comes with its own length.
    // The strides and counts matched above are those that each function requires. The decoders accept any input.
    let decoded = unsafe {
        let status = decode(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len());
        if let (0, Some(filter)) = (status, filter) {
            filter(words.as_mut_ptr().cast(), count, stride);
        }
        status == 0
    };
    if !decoded {
        return Err(extension.fault("has meshopt data that cannot be decoded"));
    }
    Ok(words.into_iter().flat_map(u32::to_ne_bytes).take(length).collect())
}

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
