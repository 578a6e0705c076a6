//! The bytes of `.glb` and `.gltf` files.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};
use serde_json::Value;

use super::document::Document;
use crate::error::{Error, ErrorKind, Result};

const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// A file's JSON, and the binary chunk if it has one.
pub(super) fn split(bytes: &[u8]) -> Result<(Value, Option<&[u8]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let json = serde_json::from_str(surefoot::decode_text(json).trim_end_matches('\0')).map_err(|error| {
        Error::invalid(if error.is_eof() {
            "it is cut short".to_owned()
        } else {
            format!("its JSON is wrong: {error}")
        })
    })?;
    Ok((json, binary))
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let cut_short = || Error::invalid(format!("it is cut short, after {} bytes", bytes.len()));
    let word = |bytes: &[u8], at: usize| {
        let word = bytes.get(at..).and_then(|rest| rest.first_chunk()).ok_or_else(cut_short)?;
        Ok::<_, Error>(u32::from_le_bytes(*word) as usize)
    };
    let version = word(bytes, 4)?;
    if version != 2 {
        return Err(Error::new(ErrorKind::Unsupported, format!("it is glTF {version}\n  export it as glTF 2.0")));
    }
    let mut rest = bytes.get(HEADER_BYTES..word(bytes, 8)?).ok_or_else(cut_short)?;
    let (mut json, mut binary) = (None, None);
    while rest.len() >= CHUNK_HEADER_BYTES {
        let (data, after) = rest[CHUNK_HEADER_BYTES..].split_at_checked(word(rest, 0)?).ok_or_else(cut_short)?;
        match &rest[4..CHUNK_HEADER_BYTES] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or_else(|| Error::invalid("it has no JSON chunk"))?, binary))
}

/// The bytes of a `data:` URI; `None` for any other URI.
pub(super) fn embedded(uri: &str) -> Option<Result<Vec<u8>>> {
    let (header, data) = uri.strip_prefix("data:")?.split_once(',')?;
    let data: std::borrow::Cow<[u8]> = percent_encoding::percent_decode_str(data).into();
    if !header.ends_with(";base64") {
        return Some(Ok(data.into_owned()));
    }
    Some(STANDARD_PAD_INDIFFERENT.decode(data).map_err(|_| Error::invalid("its embedded data is not valid base64")))
}

impl Document {
    pub fn into_glb(mut self) -> Result<Vec<u8>> {
        self.declare_buffer();
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let chunks = [(b"JSON", &json), (b"BIN\0", &self.binary)].into_iter().filter(|(_, data)| !data.is_empty());
        let length = HEADER_BYTES + chunks.clone().map(|(_, data)| CHUNK_HEADER_BYTES + data.len()).sum::<usize>();
        crate::limits::BYTES.check(length)?;
        let mut bytes = Vec::with_capacity(length);
        bytes.extend([*b"glTF", 2_u32.to_le_bytes(), (length as u32).to_le_bytes()].as_flattened());
        for (kind, data) in chunks {
            bytes.extend([(data.len() as u32).to_le_bytes(), *kind].as_flattened());
            bytes.extend(data);
        }
        Ok(bytes)
    }

    /// One file with its data inside, so that it is written in one step and works from any folder.
    pub fn into_gltf(mut self) -> Result<Vec<u8>> {
        self.declare_buffer();
        if !self.binary.is_empty() {
            let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&self.binary));
            self.json["buffers"][0]["uri"] = uri.into();
        }
        let text = format!("{:#}\n", self.json);
        crate::limits::BYTES.check(text.len())?;
        Ok(text.into_bytes())
    }

    fn declare_buffer(&mut self) {
        self.drop_unused_data();
        // Views keep their buffers even if none has data, and a buffer may not be empty.
        if self.binary.is_empty() && self.count("bufferViews") > 0 {
            self.binary.resize(4, 0);
        }
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        if self.binary.is_empty() {
            self.json["buffers"] = Value::Null;
        }
        // glTF forbids empty lists.
        if let Some(root) = self.json.as_object_mut() {
            root.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty()));
        }
    }
}
