//! Reading a glTF file, and gathering the buffers and images that it embeds or links to.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::container::{embedded, split};
use super::document::{Document, MESHOPT_EXTENSIONS, append};
use super::json::{Object, list};
use crate::error::{Error, ErrorKind, Result};
use crate::linked::Links;
use crate::text::quoted;
use crate::{disk, limits};

/// The lists that are changed in place, and so must hold objects.
const COLLECTIONS: [&str; 7] = ["accessors", "animations", "buffers", "bufferViews", "images", "nodes", "scenes"];

/// Where one of a file's buffers is, once they have been gathered.
enum Place {
    Data(Range<usize>),
    StandIn(usize),
}

impl Document {
    pub fn parse(bytes: &[u8], links: &Links) -> Result<Self> {
        let (json, chunk) = split(bytes)?;
        check_outline(&json)?;
        let mut document = Self { json, binary: Vec::new() };
        let places = document.gather_buffers(chunk, links)?;
        document.move_views(&places)?;
        Ok(document)
    }

    fn gather_buffers(&mut self, chunk: Option<&[u8]>, links: &Links) -> Result<Vec<Place>> {
        let mut buffers = vec![json!({})];
        let mut files: HashMap<PathBuf, Range<usize>> = HashMap::new();
        let mut places = Vec::new();
        for buffer in Object::all(&self.json, "buffers") {
            let length = buffer.required("byteLength")?;
            let is_fallback = |name: &&str| buffer.extension(name).is_some_and(|it| it.value["fallback"] == true);
            let stored = match (buffer.text("uri"), chunk) {
                (None, Some(chunk)) if buffer.index == 0 => append(&mut self.binary, &chunk[..length.min(chunk.len())]),
                (Some(uri), _) if !MESHOPT_EXTENSIONS.iter().any(is_fallback) => match embedded(uri) {
                    Some(bytes) => append(&mut self.binary, &bytes?),
                    None => append_file(&mut self.binary, &mut files, links.buffer(uri)?, length)?,
                },
                _ => {
                    places.push(Place::StandIn(buffers.len()));
                    buffers.push(without(buffer.value, "uri"));
                    continue;
                }
            };
            if stored.len() < length {
                return Err(buffer.fault(format_args!("is cut short: it has {} of its {length} bytes", stored.len())));
            }
            if buffer.index == 0 {
                buffers[0] = without(buffer.value, "uri");
            }
            places.push(Place::Data(stored.start..stored.start + length));
        }
        self.json["buffers"] = buffers.into();
        Ok(places)
    }

    fn move_views(&mut self, places: &[Place]) -> Result<()> {
        for index in 0..self.count("bufferViews") {
            for extension in MESHOPT_EXTENSIONS.map(Some).into_iter().chain([None]) {
                let view = self.get("bufferViews", index)?;
                let Some(part) = extension.map_or(Some(view), |name| view.extension(name)) else { continue };
                let (start, length) = (part.whole("byteOffset")?.unwrap_or(0), part.required("byteLength")?);
                let (buffer, start) = match places.get(part.required("buffer")?) {
                    Some(Place::Data(range)) if start.saturating_add(length) <= range.len() => (0, range.start + start),
                    Some(Place::Data(_)) => return Err(view.fault("goes past the end of its buffer")),
                    Some(&Place::StandIn(buffer)) => (buffer, start),
                    None => return Err(view.fault("is in a buffer that does not exist")),
                };
                let view = &mut self.json["bufferViews"][index];
                let part = if let Some(name) = extension { &mut view["extensions"][name] } else { view };
                (part["buffer"], part["byteOffset"]) = (buffer.into(), start.into());
            }
        }
        Ok(())
    }

    /// Moves images into the buffer, so that the file can be saved in another folder. Gives a warning for each
    /// image that is left as a link.
    pub fn gather_images(&mut self, links: &Links) -> Result<Vec<String>> {
        let mut files: HashMap<PathBuf, (usize, &'static str)> = HashMap::new();
        let mut warnings = Vec::new();
        for index in 0..self.count("images") {
            let Some(uri) = self.get("images", index)?.text("uri").map(str::to_owned) else { continue };
            let stored = match embedded(&uri) {
                Some(bytes) => bytes.ok().and_then(|bytes| self.push_image_view(&bytes)).ok_or("is not an image"),
                None => links.image(&uri).and_then(|path| {
                    let known = files.get(&path).copied();
                    let stored = known.or_else(|| self.push_image_view(&disk::read(&path).ok()?));
                    Ok(*files.entry(path).or_insert(stored.ok_or("cannot be read")?))
                }),
            };
            limits::BYTES.check(self.binary.len())?;
            match stored {
                Ok((view, media_type)) => {
                    let image = &mut self.json["images"][index];
                    *image = without(image, "uri");
                    (image["bufferView"], image["mimeType"]) = (view.into(), media_type.into());
                }
                Err(fault) => warnings.push(format!("the texture {} {fault}, so it is left out", quoted(&uri))),
            }
        }
        Ok(warnings)
    }
}

fn check_outline(json: &Value) -> Result<()> {
    let unsupported = |message: String| Err(Error::new(ErrorKind::Unsupported, message));
    match json["asset"]["version"].as_str() {
        None => return unsupported("it is JSON, but not glTF\n  give a glTF, VRM, FBX, BVH or OBJ file".to_owned()),
        Some(version) if version.split('.').next() != Some("2") => {
            return unsupported(format!("it is glTF {}\n  export it as glTF 2.0", quoted(version)));
        }
        Some(_) => {}
    }
    let is_sound = |items: &Value| items.is_null() || (items.is_array() && list(items).iter().all(Value::is_object));
    match COLLECTIONS.iter().find(|&&name| !is_sound(&json[name])) {
        Some(name) => Err(Error::invalid(format!("its {name:?} are not a list of objects"))),
        None => Ok(()),
    }
}

/// Appends up to `length` bytes of a file, unless they are there already.
fn append_file(
    binary: &mut Vec<u8>,
    files: &mut HashMap<PathBuf, Range<usize>>,
    path: PathBuf,
    length: usize,
) -> Result<Range<usize>> {
    if let Some(range) = files.get(&path).filter(|range| range.len() >= length) {
        return Ok(range.clone());
    }
    limits::BYTES.check(binary.len().saturating_add(length))?;
    let on_disk = path.metadata().map_or(0, |metadata| usize::try_from(metadata.len()).unwrap_or(usize::MAX));
    let range = append(binary, &disk::read_start(&path, length.min(on_disk))?);
    files.insert(path, range.clone());
    Ok(range)
}

fn without(object: &Value, key: &str) -> Value {
    let fields = object.as_object().into_iter().flatten().filter(|(name, _)| *name != key);
    Value::Object(fields.map(|(name, value)| (name.clone(), value.clone())).collect())
}
