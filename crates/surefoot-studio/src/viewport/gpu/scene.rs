//! The numbers that scene.wgsl reads, laid out as it declares them.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use surefoot_stage::draw::{Color, DrawList, Mark, Shape};

use super::pipelines::SHADOW_SIZE;
use crate::viewport::lens::NEAREST;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Globals {
    /// Each is a vector, and then a number that goes with it.
    eye_and_near: [f32; 4],
    right_and_zoom: [f32; 4],
    up_and_zoom: [f32; 4],
    back_and_distance: [f32; 4],
    light_and_reach: [f32; 4],
    shadow_centre_and_texel: [f32; 4],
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
        let reach = (2.2 * list.size).max(0.8 * distance);
        let texel = 2.0 * reach / SHADOW_SIZE as f32;
        // Moving the shadow map by whole texels keeps the edges of shadows from crawling.
        let across = list.light.cross(Vec3::Z).normalize();
        let excess = |axis: Vec3| axis * camera.target.dot(axis).rem_euclid(texel);
        let centre = camera.target - excess(across) - excess(list.light.cross(across));
        Self {
            eye_and_near: camera.eye.extend(NEAREST * distance).into(),
            right_and_zoom: right.extend(zoom * screen[1] / screen[0]).into(),
            up_and_zoom: up.extend(zoom).into(),
            back_and_distance: back.extend(distance).into(),
            light_and_reach: list.light.extend(reach).into(),
            shadow_centre_and_texel: centre.extend(texel).into(),
            screen,
            density,
            size: list.size,
            grid: list.grid_spacing(),
            cutaway: list.cutaway.unwrap_or(f32::MAX),
            padding: [0.0; 2],
        }
    }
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
