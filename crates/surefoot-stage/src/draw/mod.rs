//! The draw list: what to show, for any renderer. Everything is in world space with +Y up, in any unit.

mod camera;
mod figure;
mod scenery;
mod shape;
mod texture;

pub use camera::Camera;
pub use figure::Figure;
pub use scenery::Scenery;
pub use shape::{Color, Shape};
pub use texture::{Texels, Texture};

use glam::Vec3;

/// One picture's contents.
#[derive(Clone, Debug)]
pub struct DrawList {
    /// Where it is seen from. Shadows are drawn round the camera's target.
    pub camera: Camera,
    /// The unit direction towards the sun.
    pub light: Vec3,
    /// About the height of the subject. It sets the scale of shadows, haze and the grid.
    pub size: f32,
    /// The level. Its upward faces carry the grid, and darken under `bodies`.
    pub scenery: Vec<Shape>,
    /// Characters and props.
    pub bodies: Vec<Shape>,
    /// Drawn last, unlit, in order.
    pub marks: Vec<Mark>,
    /// Scenery above this height casts no shadow, and is left out where it stands between the camera and its target.
    pub cutaway: Option<f32>,
}

impl DrawList {
    /// An empty picture of a subject that is `size` tall, lit from over the camera's left shoulder.
    pub fn new(camera: Camera, size: f32) -> Self {
        let [right, _, back] = camera.axes();
        let light = (right * -0.36 + back.with_y(0.0) * 0.4 + Vec3::Y).normalize();
        Self { camera, light, size, scenery: Vec::new(), bodies: Vec::new(), marks: Vec::new(), cutaway: None }
    }

    /// The distance between grid lines: a round number near a seventh of [`size`](Self::size).
    pub fn grid_spacing(&self) -> f32 {
        let ideal = self.size / 7.0;
        let decade = 10f32.powf(ideal.log10().floor());
        decade
            * [(1.6, 1.0), (3.6, 2.5), (7.1, 5.0)]
                .into_iter()
                .find(|step| ideal < step.0 * decade)
                .map_or(10.0, |step| step.1)
    }
}

/// A line with round ends, or a dot where its ends coincide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// Its two ends.
    pub ends: [Vec3; 2],
    /// Its colour.
    pub color: Color,
    /// Its width in pixels.
    pub width: f32,
    /// Whether it shows through whatever is in front of it. Default: no.
    pub through: bool,
}

impl Mark {
    /// A line two pixels wide.
    pub fn line(from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>, color: Color) -> Self {
        Self { ends: [from.into().into(), to.into().into()], color, width: 2.0, through: false }
    }

    /// A dot nine pixels wide.
    pub fn dot(at: impl Into<[f32; 3]>, color: Color) -> Self {
        Self { ends: [at.into().into(); 2], color, width: 9.0, through: false }
    }

    /// The twelve edges of a box.
    pub fn edges(shape: &surefoot::posing::OrientedBox, color: Color) -> impl Iterator<Item = Self> + use<> {
        let corners = shape.corners();
        let ends = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit))).filter(|(from, to)| from != to);
        ends.map(move |(from, to)| Self::line(corners[from], corners[to], color).with_width(1.5))
    }

    /// The same, at another width in pixels.
    pub fn with_width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// The same, showing through meshes.
    pub fn through(self) -> Self {
        Self { through: true, ..self }
    }
}

/// The runtime's vector as glam's.
fn vector(vector: surefoot::Vec3) -> Vec3 {
    vector.to_array().into()
}
