//! A camera that goes round its subject, and along with it.

use eframe::egui::Vec2;
use surefoot::Vec3;
use surefoot_stage::draw::Camera;

const FIELD_OF_VIEW: f32 = 30_f32.to_radians();
const RADIANS_PER_POINT: f32 = 0.008;
/// Short of straight up or down, where a level camera has no sides.
const STEEPEST: f32 = 1.53;
/// In seconds: how far the camera's height trails a subject that goes up in steps.
const RISE_HALF_LIFE: f32 = 0.12;

#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    /// The subject's origin.
    anchor: Vec3,
    /// From there to the middle of the picture.
    offset: Vec3,
    distance: f32,
    /// In radians about +Y. At 0 the camera is on the +Z side.
    pub yaw: f32,
    pub elevation: f32,
    /// The subject's, which bounds the zoom.
    size: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self::new(0.0, 0.0)
    }
}

impl Orbit {
    pub fn new(yaw: f32, elevation: f32) -> Self {
        Self { anchor: Vec3::ZERO, offset: Vec3::ZERO, distance: 1.0, yaw, elevation, size: 1.0 }
    }

    pub fn target(&self) -> Vec3 {
        self.anchor + self.offset
    }

    pub fn camera(&self) -> Camera {
        let camera = Camera::orbit(drawn(self.target()), self.distance, self.yaw, self.elevation);
        Camera { field_of_view: FIELD_OF_VIEW, ..camera }
    }

    /// Keeps up with a subject. With no `dt`, as after a jump in time, it goes there at once.
    pub fn follow(&mut self, anchor: Vec3, dt: Option<f32>) {
        let lag = dt.map_or(0.0, |dt| (self.anchor.y - anchor.y) * (-dt / RISE_HALF_LIFE).exp2());
        self.anchor = anchor + Vec3::Y * lag.clamp(-self.size, self.size);
    }

    /// Fills the picture with a ball, which is all or part of a subject of this `size`.
    pub fn frame(&mut self, (centre, radius): (Vec3, f32), size: f32) {
        (self.offset, self.distance, self.size) = (centre - self.anchor, radius / (0.5 * FIELD_OF_VIEW).sin(), size);
        self.zoom(1.0);
    }

    pub fn turn(&mut self, drag: Vec2) {
        self.yaw -= drag.x * RADIANS_PER_POINT;
        self.elevation = (self.elevation + drag.y * RADIANS_PER_POINT).clamp(-STEEPEST, STEEPEST);
    }

    /// `drag` is in world units.
    pub fn pan(&mut self, drag: Vec2) {
        let [right, up, _] = self.camera().axes();
        self.offset += (up * drag.y - right * drag.x).to_array().into();
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(0.1 * self.size, 100.0 * self.size);
    }
}

/// The runtime's vector as the draw list's.
pub fn drawn(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}
