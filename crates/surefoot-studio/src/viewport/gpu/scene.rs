//! The numbers that scene.wgsl reads, laid out as it declares them.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use surefoot_stage::draw::{Color, DrawList, Mark, Shape};

use crate::viewport::lens::NEAREST;

pub const SHADOW_SIZE: u32 = 2048;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Globals {
    /// Each is a vector, and then a number that goes with it.
    eye_and_near: [f32; 4],
    right_and_zoom: [f32; 4],
    up_and_zoom: [f32; 4],
    back_and_distance: [f32; 4],
    light_and_shadow_size: [f32; 4],
    shadow_centres_and_reaches: [[f32; 4]; 2],
    screen: [f32; 2],
    density: f32,
    size: f32,
    grid: f32,
    cutaway: f32,
    padding: [f32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Material {
    color: Color,
    /// Whether it has normals, and whether it is scenery.
    flags: [f32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Stroke {
    start_and_width: [f32; 4],
    end_and_through: [f32; 4],
    color: Color,
}

impl Globals {
    pub fn new(list: &DrawList, [width, height]: [u32; 2], density: f32) -> Self {
        let (camera, screen) = (&list.camera, [width as f32, height as f32]);
        let ([right, up, back], distance) = (camera.axes(), camera.distance());
        let zoom = (0.5 * camera.field_of_view).tan().recip();
        // The coarse shadows go on until the haze hides them.
        let (fine, coarse) = (list.size.max(0.6 * distance), (11.0 * list.size).max(4.0 * distance));
        Self {
            eye_and_near: camera.eye.extend(NEAREST * distance).into(),
            right_and_zoom: right.extend(zoom * screen[1] / screen[0]).into(),
            up_and_zoom: up.extend(zoom).into(),
            back_and_distance: back.extend(distance).into(),
            light_and_shadow_size: list.light.extend(SHADOW_SIZE as f32).into(),
            shadow_centres_and_reaches: [fine, coarse].map(|reach| shadow_square(list, reach)),
            screen,
            density,
            size: list.size,
            grid: list.grid_spacing(),
            cutaway: list.cutaway.unwrap_or(f32::MAX),
            padding: [0.0; 2],
        }
    }
}

/// The centre and the reach of a shadow map. It changes size in steps and moves by whole texels, so that the edges of
/// shadows do not crawl as the camera moves.
fn shadow_square(list: &DrawList, least_reach: f32) -> [f32; 4] {
    let reach = list.size * (0.5 * (2.0 * (least_reach / list.size).log2()).ceil()).exp2();
    let (texel, target) = (2.0 * reach / SHADOW_SIZE as f32, list.camera.target);
    let across = list.light.cross(Vec3::Z).normalize();
    let excess = |axis: Vec3| axis * target.dot(axis).rem_euclid(texel);
    (target - excess(across) - excess(list.light.cross(across))).extend(reach).into()
}

impl Material {
    pub fn new(shape: &Shape, is_scenery: bool) -> Self {
        Self { color: shape.color, flags: [shape.normals.is_some(), is_scenery].map(f32::from) }
    }
}

impl From<&Mark> for Stroke {
    fn from(&Mark { ends: [start, end], color, width, through }: &Mark) -> Self {
        Self { start_and_width: start.extend(width).into(), end_and_through: end.extend(through.into()).into(), color }
    }
}
