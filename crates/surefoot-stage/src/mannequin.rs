//! The built-in figure, as a model.

use surefoot_io::{Mesh, Model};
pub use surefoot_mannequin::*;

/// The [`Mannequin`] of this height, as a model like any that comes from a file.
pub fn model(height: f32) -> Result<Model, Error> {
    let Mannequin { skeleton, surfaces, clips, .. } = Mannequin::new(height)?;
    let meshes = surfaces.into_iter().map(|surface| {
        let mut mesh = Mesh::new(surface.name, surface.points, surface.triangles);
        mesh.color = surface.color;
        mesh
    });
    let model = Model::new(skeleton, meshes.collect(), clips).map_err(|error| Error::Parts(error.into()))?;
    Ok(model.with_label("the mannequin"))
}
