//! Versioned JSON files, with errors that give the place and the closest names.
//!
//! A file is an object. Its `version` and `$schema` keys are dealt with here, so the type that it holds has neither.

mod locate;
mod mismatch;
mod node;
#[cfg(test)]
mod tests;
mod typed;
mod wording;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use self::node::Node;
use crate::error::{Error, ErrorKind};
use crate::text::decode_text;

/// A kind of file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    /// As errors call it, such as `rig`.
    pub name: &'static str,
    /// The newest version, which is the one written. A file with none is version 1.
    pub version: u64,
}

impl Format {
    /// Reads UTF-8, or UTF-16 with a byte-order mark. `T` should deny unknown fields.
    pub fn read<T: DeserializeOwned>(self, file: &[u8]) -> Result<T, Error> {
        T::deserialize(self.contents(file)?)
            .map_err(|mismatch| at(file, mismatch.place(), Error::new(ErrorKind::Format, mismatch.to_string())))
    }

    /// The file's object, without its version and its schema.
    fn contents(self, file: &[u8]) -> Result<Node, Error> {
        let text = decode_text(file);
        if text.contains('\0') {
            return Err(self.fault("is not text; save it as JSON in UTF-8"));
        }
        if text.trim().is_empty() {
            return Err(self.fault("is empty; the least that it can hold is {}"));
        }
        let tree: Node = serde_json::from_str(&text).map_err(|error| self.fault(&wording::syntax(&text, &error)))?;
        let Node::Object(mut entries) = tree else {
            return Err(self.fault("must be one object, between { and }"));
        };
        if let Some((_, version)) = entries.iter().find(|(key, _)| key == "version") {
            self.check_version(version).map_err(|error| at(file, "version", error))?;
        }
        entries.retain(|(key, _)| key != "version" && key != "$schema");
        Ok(Node::Object(entries))
    }

    /// The text of a file that holds `value`, which must be a struct or a map.
    pub fn write(self, value: &impl Serialize) -> String {
        self.with_version(Node::of(value))
    }

    /// As `write`, without whatever is the same in `usual`.
    pub fn write_changes<T: Serialize>(self, value: &T, usual: &T) -> String {
        self.with_version(Node::of(value).without(&Node::of(usual)))
    }

    /// The JSON Schema of a file that holds a `T`.
    pub fn schema<T: schemars::JsonSchema>(self) -> String {
        let mut schema = schemars::schema_for!(T).to_value();
        schema["title"] = json!(format!("Surefoot {}", self.name));
        schema["properties"]["$schema"] =
            json!({"description": "Where an editor finds this schema.", "type": "string"});
        schema["properties"]["version"] = json!({
            "description": "The format's version.", "type": "integer", "minimum": 1, "maximum": self.version, "default": 1,
        });
        Node::of(&schema).canonical().to_text()
    }

    fn with_version(self, mut tree: Node) -> String {
        if let Node::Object(entries) = &mut tree {
            entries.insert(0, ("version".to_owned(), Node::Leaf(self.version.into())));
        }
        tree.to_text()
    }

    fn check_version(self, version: &Node) -> Result<(), Error> {
        let Self { name, version: newest } = self;
        let message = match version.as_whole_number() {
            Some(version) if (1..=newest).contains(&version) => return Ok(()),
            Some(version) if version > newest => {
                format!("this {name} file is version {version}, and the newest known is {newest}; update Surefoot")
            }
            _ => format!("the version must be a whole number without quotes, such as {newest}"),
        };
        Err(Error::new(ErrorKind::Format, message))
    }

    fn fault(self, fault: &str) -> Error {
        Error::new(ErrorKind::Format, format!("the {} file {fault}", self.name))
    }
}

/// `error`, said of the value at `place`, such as `gaze.joints[1].joint`, with its line if `file` has that place.
pub(crate) fn at(file: &[u8], place: &str, error: Error) -> Error {
    if place.is_empty() {
        return error;
    }
    let line = locate::line_of(&decode_text(file), place);
    let line = line.map(|line| format!("line {line}, ")).unwrap_or_default();
    Error::new(error.kind(), format!("{line}at {}: {error}", wording::printable(place)))
}
