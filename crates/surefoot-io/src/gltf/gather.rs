//! Reading a glTF file, and gathering the buffers and images that it embeds or links to.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use serde_json::{Value, json};
use surefoot::{Warning, WarningKind};

use super::container::{embedded, split};
use super::document::{Document, MESHOPT_EXTENSIONS, append};
use super::json::{Object, list, whole};
use super::unused::{ACCESSORS, IMAGES, VIEWS};
use crate::error::{Error, ErrorKind, Result};
use crate::linked::{Links, without_absolute_path};
use crate::text::{listed, quoted};
use crate::{disk, limits};

/// The lists that are changed in place, and so must hold objects.
const COLLECTIONS: [&str; 7] = ["accessors", "animations", "buffers", "bufferViews", "images", "nodes", "scenes"];

/// The starts of the names of the extensions that are read, and of those that change only how a file looks.
const SUPPORTED: [&str; 15] = [
    "EXT_lights_",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_techniques_webgl",
    "KHR_texture_",
    "MSFT_texture_",
    "VRM",
];

/// Where one of a file's buffers is, once they have been gathered.
enum Place {
    Data(Range<usize>),
    StandIn(usize),
    Unused,
}

impl Document {
    /// Also gives a warning for each linked buffer that is left out.
    pub fn parse(bytes: &[u8], links: &Links) -> Result<(Self, Vec<Warning>)> {
        let (json, chunk) = split(bytes)?;
        check_outline(&json)?;
        let (mut document, mut warnings) = (Self { json, binary: Vec::new() }, Vec::new());
        let accessors = document.used(&ACCESSORS);
        document.blank(&ACCESSORS, &accessors);
        let views = document.used(&VIEWS);
        let places = document.gather_buffers(chunk, &views, links, &mut warnings)?;
        document.move_views(&places, &views)?;
        document.blank(&VIEWS, &views);
        Ok((document, warnings))
    }

    fn gather_buffers(
        &mut self,
        chunk: Option<&[u8]>,
        used_views: &[bool],
        links: &Links,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Place>> {
        let views = self.all("bufferViews").filter(|view| used_views[view.index]);
        let parts =
            views.flat_map(|view| MESHOPT_EXTENSIONS.map(|name| view.extension(name)).into_iter().chain([Some(view)]));
        let used: HashSet<usize> = parts.filter_map(|part| whole(&part?.value["buffer"])).collect();
        let (mut buffers, mut places, mut required) = (vec![json!({})], Vec::new(), Vec::new());
        let mut files: HashMap<PathBuf, Range<usize>> = HashMap::new();
        for buffer in Object::all(&self.json, "buffers") {
            let mut uri = buffer.text("uri");
            let link = uri.filter(|uri| is_link(uri));
            if !used.contains(&buffer.index) {
                warnings.extend(link.map(|link| {
                    Warning::new(
                        WarningKind::LeftOut,
                        format!("nothing uses the buffer {}, so it is left out", quoted(link)),
                    )
                }));
                places.push(Place::Unused);
                continue;
            }
            // A fallback holds compressed data again, expanded, so a file can do without it.
            let is_fallback = |name: &&str| buffer.extension(name).is_some_and(|it| it.value["fallback"] == true);
            let fallback = MESHOPT_EXTENSIONS.into_iter().find(is_fallback);
            if let Some((extension, error)) =
                fallback.zip(link).and_then(|(name, link)| Some((name, links.buffer(link).err()?)))
            {
                let cause = error.to_string().lines().next().unwrap_or_default().to_owned();
                warnings.push(Warning::new(
                    WarningKind::LinkedFile,
                    format!("{cause}, so a saved file requires {extension}"),
                ));
                required.push(extension);
                uri = None;
            }
            let length = buffer.required("byteLength")?;
            let stored = match (uri, chunk) {
                (None, Some(chunk)) if buffer.index == 0 => append(&mut self.binary, &chunk[..length.min(chunk.len())]),
                (Some(uri), _) => match embedded(uri) {
                    Some(bytes) => append(&mut self.binary, &bytes?),
                    None => append_file(&mut self.binary, &mut files, links.buffer(uri)?, length)?,
                },
                (None, _) => {
                    places.push(Place::StandIn(buffers.len()));
                    buffers.push(without(buffer.value, "uri"));
                    continue;
                }
            };
            if stored.len() < length {
                return Err(buffer.fault(format_args!("is cut short: it has {} of its {length} bytes", stored.len())));
            }
            if buffer.index == 0 && fallback.is_none() {
                buffers[0] = without(buffer.value, "uri");
            }
            places.push(Place::Data(stored.start..stored.start + length));
        }
        self.json["buffers"] = buffers.into();
        required.into_iter().for_each(|extension| self.declare("extensionsRequired", extension));
        Ok(places)
    }

    fn move_views(&mut self, places: &[Place], used: &[bool]) -> Result<()> {
        for index in (0..used.len()).filter(|&index| used[index]) {
            for extension in MESHOPT_EXTENSIONS.map(Some).into_iter().chain([None]) {
                let view = self.get("bufferViews", index)?;
                let Some(part) = extension.map_or(Some(view), |name| view.extension(name)) else { continue };
                let (start, length) = (part.whole("byteOffset")?.unwrap_or(0), part.required("byteLength")?);
                let (buffer, start) = match places.get(part.required("buffer")?) {
                    Some(Place::Data(range)) if start.saturating_add(length) <= range.len() => (0, range.start + start),
                    Some(Place::Data(_)) => return Err(view.fault("goes past the end of its buffer")),
                    Some(&Place::StandIn(buffer)) => (buffer, start),
                    Some(Place::Unused) | None => return Err(view.fault("is in a buffer that does not exist")),
                };
                let view = &mut self.json["bufferViews"][index];
                let part = if let Some(name) = extension { &mut view["extensions"][name] } else { view };
                (part["buffer"], part["byteOffset"]) = (buffer.into(), start.into());
            }
        }
        Ok(())
    }

    /// Moves images into the buffer, so that the file can be saved in another folder. Gives a warning for each
    /// image that is left as a link, or dropped.
    pub fn gather_images(&mut self, links: &Links) -> Result<Vec<Warning>> {
        let mut files: HashMap<PathBuf, (usize, &'static str)> = HashMap::new();
        let mut warnings = self.drop_unused_links();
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
                Err(fault) => {
                    warnings.push(Warning::new(
                        WarningKind::LinkedFile,
                        format!("the texture {} {fault}, so it is left out", quoted(&uri)),
                    ));
                    self.json["images"][index]["uri"] = without_absolute_path(&uri).into();
                }
            }
        }
        Ok(warnings)
    }

    fn drop_unused_links(&mut self) -> Vec<Warning> {
        let (mut kept, mut warnings) = (self.used(&IMAGES), Vec::new());
        for (image, kept) in self.all("images").zip(&mut kept).filter(|(_, used)| !**used) {
            let link = image.text("uri").filter(|uri| is_link(uri));
            warnings.extend(link.map(|link| {
                Warning::new(
                    WarningKind::LeftOut,
                    format!("nothing uses the image {}, so it is left out", quoted(link)),
                )
            }));
            *kept = link.is_none();
        }
        self.retain(&IMAGES, &kept);
        warnings
    }
}

fn is_link(uri: &str) -> bool {
    !uri.starts_with("data:")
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
    let required = list(&json["extensionsRequired"]).iter().filter_map(Value::as_str);
    let unknown = listed(required.filter(|name| !SUPPORTED.iter().any(|start| name.starts_with(start))));
    if !unknown.is_empty() {
        return unsupported(format!("it requires extensions that cannot be read: {unknown}\n  export it without them"));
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
