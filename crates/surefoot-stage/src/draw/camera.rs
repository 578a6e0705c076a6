//! A perspective camera that stays level.

use glam::Vec3;

/// Where a picture is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Its position.
    pub eye: Vec3,
    /// The point in the middle of the picture.
    pub target: Vec3,
    /// The angle from the bottom of the picture to its top, in radians.
    pub field_of_view: f32,
}

impl Camera {
    /// A camera `distance` from `target`, with a 26° lens. It is on the +Z side when `yaw` is 0 and turns
    /// about +Y, and it looks down by `elevation`. Both are radians.
    pub fn orbit(target: Vec3, distance: f32, yaw: f32, elevation: f32) -> Self {
        let back = Vec3::new(yaw.sin() * elevation.cos(), elevation.sin(), yaw.cos() * elevation.cos());
        Self { eye: target + back * distance, target, field_of_view: 26f32.to_radians() }
    }

    /// The unit directions to the picture's right, to its top, and out of it towards the viewer.
    pub fn axes(&self) -> [Vec3; 3] {
        let back = (self.eye - self.target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        [right, back.cross(right), back]
    }

    /// How far it is from its target.
    pub fn distance(&self) -> f32 {
        self.eye.distance(self.target)
    }
}
