//! Characters, clips and levels from files, as the types of the [`surefoot`] runtime.
//!
//! ```no_run
//! use surefoot_io::{Level, Model};
//!
//! let model = Model::open("knight.glb")?;
//! let walk = &model.clips()[model.find_clip("Walking_A")?];
//! let level = Level::open("castle.obj")?;
//! println!("{} s over {} triangles", walk.duration(), level.triangles().len());
//! model.save("knight.gltf")?;
//! # Ok::<(), surefoot_io::Error>(())
//! ```

mod bvh;
mod disk;
mod error;
mod fbx;
mod flaws;
mod format;
mod gltf;
mod level;
mod limits;
mod lines;
mod linked;
mod math;
mod mesh;
mod model;
mod obj;
mod options;
mod text;
mod transfer;

pub use disk::{spare_inputs, write_atomically};
pub use error::{Error, ErrorKind};
pub use gltf::ClipExtras;
pub use level::Level;
pub use mesh::Mesh;
pub use model::Model;
pub use options::OpenOptions;
pub use transfer::{ClipFile, FittedClip};
