//! Reading a file of any kind. Nothing here touches the open work.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};
use surefoot::decode_text;
use surefoot::posing::{Move, Pose};
use surefoot_io::{ErrorKind, Model, OpenOptions};

use super::project;
use crate::work::{Character, Desk, Document, Site};

/// Far more than any rig, move or project takes, in bytes.
const LARGEST_TEXT: u64 = 1 << 28;
/// No pose has any of these keys.
const RIG_KEYS: [&str; 10] =
    ["humanoid", "fade_half_life", "weights", "targets", "feet_mode", "clips", "feet", "gaze", "chains", "measured"];

/// What a file is opened as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Whatever it turns out to be, with a question if that is unclear.
    Any,
    /// The same, but whatever can be a character is one.
    Main,
    Clips,
    Level,
    Rig,
}

pub enum Loaded {
    Character(Box<Character>),
    Project(Box<Desk>),
    CharacterOrClips,
    /// The open character, with them added.
    Clips(Box<Character>),
    Level(Box<Site>),
    Rig(Vec<u8>),
    Posing(Posing, Vec<u8>),
}

#[derive(Clone, Copy)]
pub enum Posing {
    Pose,
    Move,
    Shapes,
}

impl Role {
    pub fn title(self) -> &'static str {
        match self {
            Self::Any | Self::Main => "Open",
            Self::Clips => "Add clips",
            Self::Level => "Open a level",
            Self::Rig => "Open a rig file",
        }
    }

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Any | Self::Main => &[project::EXTENSION, "glb", "gltf", "vrm", "vrma", "fbx", "bvh", "obj", "json"],
            Self::Clips => &["glb", "gltf", "vrm", "vrma", "fbx", "bvh"],
            Self::Level => &["glb", "gltf", "fbx", "obj"],
            Self::Rig => &["json"],
        }
    }
}

impl Posing {
    /// Says what became of the file.
    pub fn read_into(self, document: &mut Document, name: &str, file: &[u8]) -> Result<&'static str> {
        Ok(match self {
            Self::Pose => {
                document.keep_pose(name, Pose::from_json(file, &document.shapes)?);
                "it is in Pose mode's library"
            }
            Self::Move => {
                document.set_motion(&Move::from_json(file, &document.shapes)?);
                "it is on Pose mode's timeline"
            }
            Self::Shapes => {
                document.shapes.add_json(file)?;
                "they are among Pose mode's hand shapes"
            }
        })
    }
}

pub fn load(path: &Path, role: Role, open: &Character, options: &OpenOptions) -> Result<Loaded> {
    match role {
        Role::Clips => Ok(Loaded::Clips(Box::new(open.with_clips(path, options)?))),
        Role::Level => level(path, options),
        Role::Rig => Ok(Loaded::Rig(read(path)?)),
        Role::Any | Role::Main if is_json(path) => text(path, role, options),
        Role::Any | Role::Main => model(path, role, options),
    }
}

/// By its name or by its start. A `.gltf` is left out, because it may be too large to parse twice.
fn is_json(path: &Path) -> bool {
    let ends_in = |wanted: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
    let mut start = Vec::new();
    // A file that cannot be read is reported by whatever opens it.
    _ = std::fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    let is_object = decode_text(&start).trim_start().starts_with('{');
    ends_in("json") || ends_in(project::EXTENSION) || is_object && !ends_in("gltf")
}

fn level(path: &Path, options: &OpenOptions) -> Result<Loaded> {
    Ok(Loaded::Level(Box::new(Site::open(path, options)?)))
}

fn model(path: &Path, role: Role, options: &OpenOptions) -> Result<Loaded> {
    let model = match Model::open_with(path, options) {
        Ok(model) => model,
        Err(error) if error.kind() == ErrorKind::NoSkeleton => return level(path, options),
        Err(error) => return Err(error.into()),
    };
    let is_rigid = model.meshes().iter().flat_map(|mesh| &mesh.points).all(|point| point.weights.contains(&1.0));
    match (model.meshes().is_empty(), model.clips().is_empty()) {
        (false, true) if is_rigid && model.humanoid().is_none() => level(path, options),
        (true, false) if role == Role::Any => Ok(Loaded::CharacterOrClips),
        _ => Ok(Loaded::Character(Box::new(Character::new(model, Some(path.to_owned()))?))),
    }
}

/// JSON, told apart by its keys.
fn text(path: &Path, role: Role, options: &OpenOptions) -> Result<Loaded> {
    let (file, unreadable) = (read(path)?, || format!("cannot read {}", path.display()));
    let top: Map<String, Value> = serde_json::from_str(&decode_text(&file)).with_context(unreadable)?;
    let has = |key: &str| top.contains_key(key);
    let hands = top.get("hands").and_then(Value::as_object);
    // A pose names a shape for each hand, where a rig has settings.
    let tunes_hands = hands.is_some_and(|hands| hands.values().any(|value| !value.is_string()));
    // With nothing chosen, a rig and a pose are written alike, and only the rig is of any use.
    let is_bare = top.keys().all(|key| key == "version" || key == "$schema");
    Ok(match () {
        () if has(project::MARK) => {
            Loaded::Project(Box::new(project::read(top, path, options).with_context(unreadable)?))
        }
        () if has("asset") => return model(path, role, options),
        () if has("keys") => Loaded::Posing(Posing::Move, file),
        () if has("shapes") => Loaded::Posing(Posing::Shapes, file),
        () if is_bare || tunes_hands || RIG_KEYS.into_iter().any(has) => Loaded::Rig(file),
        () => Loaded::Posing(Posing::Pose, file),
    })
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(LARGEST_TEXT + 1).read_to_end(&mut bytes));
    let length = read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(length as u64 <= LARGEST_TEXT, "cannot read {}: it is over {} MiB", path.display(), LARGEST_TEXT >> 20);
    Ok(bytes)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
