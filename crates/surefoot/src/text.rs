//! Bytes as text.

use std::borrow::Cow;

/// UTF-8, or UTF-16 with a byte-order mark. A byte that is neither becomes U+FFFD.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
