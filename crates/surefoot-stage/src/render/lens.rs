//! Between the world and the picture's pixels.

use glam::Vec3;

use crate::draw::Camera;

/// A camera, fitted to a picture.
pub(super) struct Lens {
    pub eye: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// Nothing of less depth is drawn.
    pub near: f32,
    /// The pixels that one unit covers at a depth of one.
    pub zoom: f32,
    middle: [f32; 2],
}

impl Lens {
    pub fn new(camera: &Camera, size: [usize; 2]) -> Self {
        let [right, up, back] = camera.axes();
        let middle = size.map(|pixels| pixels as f32 / 2.0);
        let zoom = middle[1] / (camera.field_of_view / 2.0).tan();
        Self { eye: camera.eye, right, up, forward: -back, near: 0.02 * camera.distance(), zoom, middle }
    }

    pub fn depth(&self, point: Vec3) -> f32 {
        (point - self.eye).dot(self.forward)
    }

    /// A point's pixel coordinates, and its nearness: one over its depth.
    pub fn project(&self, point: Vec3) -> Vec3 {
        let (offset, nearness) = (point - self.eye, 1.0 / self.depth(point));
        let scale = self.zoom * nearness;
        Vec3::new(
            self.middle[0] + offset.dot(self.right) * scale,
            self.middle[1] - offset.dot(self.up) * scale,
            nearness,
        )
    }

    /// From the eye through a place in the picture, to a depth of one.
    pub fn ray(&self, x: f32, y: f32) -> Vec3 {
        self.forward + (self.right * (x - self.middle[0]) + self.up * (self.middle[1] - y)) * (1.0 / self.zoom)
    }
}
