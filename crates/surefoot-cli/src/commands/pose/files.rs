//! What `pose` and `tween` both read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use surefoot::Part;
use surefoot::posing::{HandShapes, Pose, Puppet};
use surefoot_io::Model;

use crate::character::CharacterArgs;
use crate::{input, terminal};

/// A move of thousands of poses is smaller, in bytes.
const LARGEST_FILE: u64 = 64 << 20;

/// The flag that adds hand shapes.
#[derive(clap::Args)]
pub struct ShapeArgs {
    /// A file of your own hand shapes
    #[arg(long, value_name = "SHAPES.json")]
    shapes: Vec<PathBuf>,
}

impl ShapeArgs {
    pub fn load(&self) -> Result<HandShapes> {
        let mut shapes = HandShapes::new();
        self.shapes.iter().try_for_each(|path| read(path, |file| shapes.add_json(file)))?;
        Ok(shapes)
    }
}

pub fn puppet(character: &CharacterArgs, model: &Model) -> Result<Puppet> {
    let label = model.label();
    let humanoid = character.humanoid(model)?.ok_or_else(|| {
        anyhow!(
            "{label} cannot be posed, because it is not a humanoid\n  `surefoot inspect` shows what was found in it"
        )
    })?;
    Puppet::new(model.skeleton(), &humanoid, &model.skin_points()).with_context(|| format!("{label} cannot be posed"))
}

pub fn pose(path: &Path, shapes: &HandShapes) -> Result<Pose> {
    let pose = read(path, |file| Pose::from_json(file, shapes))?;
    let spins = |part: &&Part| pose.angles(**part).to_array().iter().any(|angle| angle.abs() > std::f32::consts::TAU);
    if let Some(part) = Part::ALL.iter().find(spins) {
        terminal::warn(format_args!(
            "{} turns {} by more than a full circle; its angles are radians",
            path.display(),
            part.name()
        ));
    }
    Ok(pose)
}

pub fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, surefoot::Error>) -> Result<T> {
    parse(&input::read(path, LARGEST_FILE)?).with_context(|| format!("cannot read {}", path.display()))
}
