//! The studio's own file: the paths of what is open, and the runtime's rig, pose and move files, side by side.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use surefoot::RigSettings;
use surefoot::posing::{HandShapes, Move, Pose};
use surefoot_io::{Model, OpenOptions};

use crate::work::{Character, Cleaning, Desk, Document, Site};

pub const EXTENSION: &str = "surefoot";
/// The key that tells a project from other JSON, and holds its version.
pub const MARK: &str = "surefoot_studio";
const VERSION: u32 = 1;

/// Paths are relative to the project's folder.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Project {
    surefoot_studio: u32,
    /// None is the mannequin.
    character: Option<String>,
    mannequin_height: Option<f32>,
    clips: Vec<String>,
    level: Option<String>,
    rig: Option<Value>,
    hand_shapes: Option<Value>,
    pose: Option<Value>,
    library: Vec<Kept>,
    #[serde(rename = "move")]
    motion: Option<Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    cleaning: BTreeMap<String, Cleaning>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Kept {
    name: String,
    pose: Value,
}

pub fn save(desk: &Desk, path: &Path) -> Result<()> {
    let (document, character, folder) = (&desk.document, &desk.character, folder_of(path)?);
    let link = |file: &PathBuf| link(file, &folder);
    let embed = |text: String| serde_json::from_str::<Value>(&text);
    let keep = |kept: &crate::work::NamedPose| Ok(Kept { name: kept.name.clone(), pose: embed(kept.pose.to_json())? });
    let motion = (!document.keys.is_empty()).then(|| document.motion()).transpose()?;
    let project = Project {
        surefoot_studio: VERSION,
        character: character.path.as_ref().map(link).transpose()?,
        mannequin_height: character.path.is_none().then_some(document.height),
        clips: character.clip_files.iter().map(link).collect::<Result<_>>()?,
        level: desk.site.as_ref().map(|site| link(&site.path)).transpose()?,
        rig: Some(embed(document.rig.to_json())?),
        hand_shapes: (document.shapes != HandShapes::new()).then(|| embed(document.shapes.to_json())).transpose()?,
        pose: Some(embed(document.pose.to_json())?),
        library: document.library.iter().map(keep).collect::<Result<_>>()?,
        motion: motion.map(|motion| embed(motion.to_json())).transpose()?,
        cleaning: document.cleaning.clone(),
    };
    Ok(surefoot_io::write_atomically(path, (serde_json::to_string_pretty(&project)? + "\n").as_bytes())?)
}

pub fn read(mut top: Map<String, Value>, path: &Path, options: &OpenOptions) -> Result<Desk> {
    // Before anything else is read, since a later version may have other keys.
    let version = top[MARK].as_f64().with_context(|| format!("its version, {MARK}, is {}, not a number", top[MARK]))?;
    ensure!(
        version == f64::from(VERSION),
        "it is of version {version}, and this studio reads {VERSION}\n  update Surefoot"
    );
    top.remove(MARK);
    let project: Project = serde_path_to_error::deserialize(Value::from(top))?;
    let (document, folder) = (project.document()?, folder_of(path)?);
    let mut character = match project.character.map(|file| folder.join(file)) {
        Some(file) => Character::new(Model::open_with(&file, options)?, Some(file))?,
        None => Character::mannequin(document.height)?,
    };
    for file in project.clips {
        character = character.with_clips(&folder.join(file), options)?;
    }
    let site = project.level.map(|file| Site::open(&folder.join(file), options)).transpose()?;
    Desk::with(character, document, site.map(Arc::new)).context("its rig does not fit its character")
}

impl Project {
    fn document(&self) -> Result<Document> {
        let mut document = Document { cleaning: self.cleaning.clone(), ..Document::default() };
        document.height = self.mannequin_height.unwrap_or(document.height);
        if let Some(rig) = &self.rig {
            document.rig = read_part("its rig", rig, RigSettings::from_json)?;
        }
        if let Some(shapes) = &self.hand_shapes {
            read_part("its hand shapes", shapes, |text| document.shapes.add_json(text))?;
        }
        if let Some(pose) = &self.pose {
            document.pose = read_part("its pose", pose, |text| Pose::from_json(text, &document.shapes))?;
        }
        for Kept { name, pose } in &self.library {
            let pose = read_part(&format!("the pose {name:?}"), pose, |text| Pose::from_json(text, &document.shapes))?;
            document.keep_pose(name, pose);
        }
        if let Some(motion) = &self.motion {
            document.set_motion(&read_part("its move", motion, |text| Move::from_json(text, &document.shapes))?);
        }
        Ok(document)
    }
}

/// The reader is given the part alone, on one line, so the line that it names is not the project's.
fn read_part<T>(name: &str, part: &Value, read: impl FnOnce(String) -> Result<T, surefoot::Error>) -> Result<T> {
    read(part.to_string()).map_err(|error| anyhow!("in {name}: {}", error.to_string().trim_start_matches("line 1, ")))
}

/// With links followed, so that `..` from it means what it says.
fn folder_of(file: &Path) -> Result<PathBuf> {
    let folder = std::path::absolute(file)?.with_file_name("");
    folder.canonicalize().with_context(|| format!("there is no folder {}", folder.display()))
}

/// The way from `folder` to `file`, written so that any system can follow it.
fn link(file: &Path, folder: &Path) -> Result<String> {
    // Work must still be saved if the character's folder has gone.
    let file = folder_of(file).map_or(file.to_owned(), |own| own.join(file.file_name().unwrap_or_default()));
    let way = pathdiff::diff_paths(&file, folder).unwrap_or(file);
    let text = way.to_str().with_context(|| format!("the path {} is not Unicode\n  rename it", way.display()))?;
    Ok(if way.is_relative() { text.replace(std::path::MAIN_SEPARATOR, "/") } else { text.to_owned() })
}
