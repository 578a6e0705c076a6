//! A built-in figure of boxes, with generated clips.

mod angles;
mod boxes;
mod curve;
mod figure;
mod gait;
mod joints;
mod posture;
mod standing;
#[cfg(test)]
mod tests;

pub use boxes::Surface;
pub use figure::{DEFAULT_HEIGHT, Error, Mannequin, RUN_SPEED, WALK_SPEED};
pub use standing::{JUMP_LANDING, JUMP_TAKE_OFF};

use surefoot_io::{Mesh, Model};

/// The [`Mannequin`] of this height, as a model like any that comes from a file.
pub fn model(height: f32) -> Result<Model, Error> {
    let Mannequin { skeleton, surfaces, clips } = Mannequin::new(height)?;
    let meshes = surfaces.into_iter().map(|surface| {
        let mut mesh = Mesh::new(surface.name, surface.points, surface.triangles);
        mesh.color = surface.color;
        mesh
    });
    let model = Model::new(skeleton, meshes.collect(), clips).map_err(|error| Error::Parts(error.into()))?;
    Ok(model.with_label("the mannequin"))
}
