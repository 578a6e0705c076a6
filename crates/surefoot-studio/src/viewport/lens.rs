//! Between the world and the screen.

use eframe::egui::{Pos2, Rect};
use surefoot::{Ray, Vec3};
use surefoot_stage::draw::Camera;

/// Nothing nearer than this share of the camera's distance is drawn.
pub const NEAREST: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct Lens {
    pub camera: Camera,
    /// Right, up, and towards the viewer.
    pub axes: [Vec3; 3],
    eye: Vec3,
    centre: Pos2,
    /// Points on the screen for each unit across, at a depth of one unit.
    zoom: f32,
}

impl Lens {
    pub fn new(camera: Camera, rect: Rect) -> Self {
        let (axes, eye) = (camera.axes().map(|axis| axis.to_array().into()), camera.eye.to_array().into());
        let zoom = 0.5 * rect.height().max(1.0) / (0.5 * camera.field_of_view).tan();
        Self { camera, axes, eye, centre: rect.center(), zoom }
    }

    fn depth(&self, point: Vec3) -> f32 {
        (self.eye - point).dot(self.axes[2])
    }

    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let (offset, depth) = (point - self.eye, self.depth(point));
        let across = eframe::egui::vec2(offset.dot(self.axes[0]), -offset.dot(self.axes[1]));
        (depth > NEAREST * self.camera.distance()).then(|| self.centre + across * (self.zoom / depth))
    }

    pub fn ray(&self, at: Pos2) -> Ray {
        let ([right, up, back], across) = (self.axes, (at - self.centre) / self.zoom);
        let direction = (right * across.x - up * across.y - back).normalize_or(-back);
        Ray::new(self.eye, direction, 1e3 * self.camera.distance())
    }

    /// The length in the world that is one point long on the screen, at `place`.
    pub fn units_per_point(&self, place: Vec3) -> f32 {
        self.depth(place).abs() / self.zoom
    }

    /// What lies under `at` on a plane.
    pub fn on_plane(&self, at: Pos2, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let ray = self.ray(at);
        let distance = (point - ray.origin).dot(normal) / ray.direction.dot(normal);
        (0.0..ray.length).contains(&distance).then(|| ray.point_at(distance))
    }
}
