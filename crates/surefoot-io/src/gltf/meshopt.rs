//! Meshopt data. It is expanded for reading only, so a saved file stays as small as it was.

use super::json::Object;
use crate::error::Result;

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
