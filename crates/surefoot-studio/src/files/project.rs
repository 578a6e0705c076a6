//! The studio's own file: the paths of what is open, and the runtime's rig, pose and move files, side by side.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use surefoot::RigSettings;
use surefoot::posing::{HandShapes, Move, Pose};
use surefoot_io::{Model, OpenOptions};

use crate::work::{Character, Desk, Document, Site};

pub const EXTENSION: &str = "surefoot";
/// The key that tells a project from other JSON, and holds its version.
pub const MARK: &str = "surefoot_studio";
const VERSION: u64 = 1;

/// Paths are relative to the project's folder.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Project {
    surefoot_studio: u64,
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
    };
    Ok(surefoot_io::write_atomically(path, (serde_json::to_string_pretty(&project)? + "\n").as_bytes())?)
}

pub fn read(top: Map<String, Value>, path: &Path, options: &OpenOptions) -> Result<Desk> {
    ensure!(top[MARK] == VERSION, "it is of version {}, and this studio reads {VERSION}\n  update Surefoot", top[MARK]);
    let project: Project = serde_json::from_value(top.into())?;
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
        let mut document = Document::default();
        document.height = self.mannequin_height.unwrap_or(document.height);
        if let Some(rig) = &self.rig {
            document.rig = RigSettings::from_json(rig.to_string()).context("in its rig")?;
        }
        if let Some(shapes) = &self.hand_shapes {
            document.shapes.add_json(shapes.to_string()).context("in its hand shapes")?;
        }
        if let Some(pose) = &self.pose {
            document.pose = Pose::from_json(pose.to_string(), &document.shapes).context("in its pose")?;
        }
        for Kept { name, pose } in &self.library {
            let pose = Pose::from_json(pose.to_string(), &document.shapes);
            document.keep_pose(name, pose.with_context(|| format!("in the pose {name:?}"))?);
        }
        if let Some(motion) = &self.motion {
            document.set_motion(&Move::from_json(motion.to_string(), &document.shapes).context("in its move")?);
        }
        Ok(document)
    }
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
