//! Reading poses, moves and hand shapes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use surefoot::Part;
use surefoot::posing::{HandShapes, Pose};

use crate::output::Output;
use crate::{input, terminal};

/// A move of thousands of poses is smaller, in bytes.
const LARGEST_FILE: u64 = 64 << 20;

/// The flag that adds hand shapes.
#[derive(clap::Args)]
pub struct HandShapeArgs {
    /// A file of your own hand shapes. It may be repeated
    #[arg(long, value_name = "SHAPES.json")]
    hand_shapes: Vec<PathBuf>,
}

impl HandShapeArgs {
    pub fn load_for(&self, output: &Output) -> Result<HandShapes> {
        output.spare(&self.hand_shapes)?;
        let mut shapes = HandShapes::new();
        self.hand_shapes.iter().try_for_each(|path| read(path, |file| shapes.add_json(file)))?;
        Ok(shapes)
    }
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
