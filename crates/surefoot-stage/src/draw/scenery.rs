//! A level, ready to draw.

use std::sync::Arc;

use glam::Vec3;

use super::shape::{Shape, crossing};
use super::vector;
use crate::levels::Terrain;

/// The shapes of a level. Make it once, from a [`Terrain`] or a [`Level`](surefoot_io::Level).
#[derive(Clone, Debug, Default)]
pub struct Scenery {
    /// In world space.
    pub shapes: Vec<Shape>,
}

impl Scenery {
    /// A level floor through `centre`, reaching `reach` each way.
    pub fn floor(centre: Vec3, reach: f32) -> Self {
        let place = surefoot::Transform::from_translation(centre.to_array().into());
        Self::from(&Terrain::new().with(Terrain::new().floor(reach), place))
    }

    /// Whether any face lies between two points.
    pub fn blocks(&self, from: Vec3, to: Vec3) -> bool {
        let faces = self.shapes.iter().flat_map(Shape::faces);
        faces.filter_map(|(_, corners)| crossing(corners, from, to - from)).any(|along| along < 1.0)
    }
}

impl From<&Terrain> for Scenery {
    fn from(terrain: &Terrain) -> Self {
        let pieces = terrain.pieces().iter();
        Self { shapes: pieces.map(|piece| shape(&piece.points, &piece.triangles, piece.color)).collect() }
    }
}

impl From<&surefoot_io::Level> for Scenery {
    fn from(level: &surefoot_io::Level) -> Self {
        const CLAY: super::Color = [0.68, 0.67, 0.65, 1.0];
        Self { shapes: vec![shape(level.points(), level.triangles(), CLAY)] }
    }
}

fn shape(points: &[surefoot::Vec3], triangles: &[[u32; 3]], color: super::Color) -> Shape {
    Shape::new(points.iter().copied().map(vector).collect::<Arc<[Vec3]>>(), triangles, color)
}
