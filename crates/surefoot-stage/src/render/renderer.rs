//! From a draw list to a picture: find the face under each sample, then shade each face once a pixel.

use glam::Vec3;

use super::lens::Lens;
use super::picture::{Picture, to_srgb};
use super::raster::{Polygon, Triangle};
use super::shade::{Face, Shader, backdrop};
use super::shadow::Shadows;
use crate::draw::{DrawList, Mark};

/// Places in a pixel, no two in one row or column, so that the level edges of stairs come out smooth.
const SAMPLES: [[f32; 2]; 5] = [[0.5, 0.5], [0.3, 0.1], [0.9, 0.3], [0.1, 0.7], [0.7, 0.9]];
const NO_FACE: u32 = u32::MAX;
/// The step in depth, as a share of the camera's distance, that gets a full outline.
const OUTLINE_STEP: f32 = 0.02;
const OUTLINE_DARKNESS: f32 = 0.3;

/// What one of the samples sees at every pixel.
#[derive(Default)]
struct Layer {
    nearness: Vec<f32>,
    faces: Vec<u32>,
}

/// Draws pictures on one thread. Keep it between pictures to reuse its buffers.
pub struct Renderer {
    size: [usize; 2],
    layers: [Layer; SAMPLES.len()],
    shadows: Shadows,
}

impl Renderer {
    /// A renderer of pictures with this width and height in pixels.
    pub fn new(size: [u16; 2]) -> Self {
        Self { size: size.map(usize::from), layers: Default::default(), shadows: Shadows::new() }
    }

    /// Draws `list`.
    pub fn draw(&mut self, list: &DrawList) -> Picture {
        let lens = Lens::new(&list.camera, self.size);
        self.shadows.cast(list);
        let faces = self.find_faces(list, &lens);
        let mut picture = self.shade(&faces, &Shader::new(list, &lens, &self.shadows), &lens, list.camera.distance());
        for mark in &list.marks {
            self.draw_mark(mark, &lens, list.size, &mut picture);
        }
        picture
    }

    /// Fills the layers with indices into the faces that it returns.
    fn find_faces<'a>(&mut self, list: &'a DrawList, lens: &Lens) -> Vec<Face<'a>> {
        for layer in &mut self.layers {
            layer.nearness.clear();
            layer.nearness.resize(self.size[0] * self.size[1], 0.0);
            layer.faces.clear();
            layer.faces.resize(self.size[0] * self.size[1], NO_FACE);
        }
        let ahead = lens.forward.with_y(0.0).normalize_or_zero();
        let behind_cut = |point: Vec3| (point - list.camera.target).dot(ahead) + 0.3 * list.size;
        let mut faces = Vec::new();
        for (shapes, is_scenery) in [(&list.bodies, false), (&list.scenery, true)] {
            for (shape, (triangle, corners)) in
                shapes.iter().flat_map(|shape| shape.faces().map(move |face| (shape, face)))
            {
                let whole = Polygon::new(corners).clip(|point| lens.depth(point) - lens.near);
                let mut fill = |polygon: Polygon| self.fill(&polygon, lens, faces.len() as u32);
                let is_in_view = match list.cutaway.filter(|_| is_scenery) {
                    Some(top) => {
                        fill(whole.clip(behind_cut)) | fill(whole.clip(|p| -behind_cut(p)).clip(|p| top - p.y))
                    }
                    None => fill(whole),
                };
                if is_in_view {
                    faces.push(Face::new(shape, triangle, is_scenery, lens));
                }
            }
        }
        faces
    }

    /// Returns whether the polygon covers any sample.
    fn fill(&mut self, polygon: &Polygon, lens: &Lens, face: u32) -> bool {
        let mut covers = false;
        for corners in polygon.triangles() {
            let Some(triangle) = Triangle::new(corners.map(|corner| lens.project(corner)), self.size) else { continue };
            for (layer, offset) in self.layers.iter_mut().zip(SAMPLES) {
                triangle.scan(self.size, offset, |span| {
                    covers = true;
                    let samples = layer.nearness[span.pixels.clone()].iter_mut().zip(&mut layer.faces[span.pixels]);
                    for (step, (nearest, seen)) in samples.enumerate() {
                        let nearness = span.first_z + span.z_step * step as i32 as f32;
                        (*nearest, *seen) = if nearness > *nearest { (nearness, face) } else { (*nearest, *seen) };
                    }
                });
            }
        }
        covers
    }

    fn shade(&self, faces: &[Face], shader: &Shader, lens: &Lens, distance: f32) -> Picture {
        let [width, height] = self.size;
        let mut outline = vec![0.0; width];
        let mut picture = Picture::new(self.size);
        for y in 0..height {
            let backdrop = backdrop(y as f32 / height as f32);
            self.outline_row(y, OUTLINE_STEP / distance, 1.0 / shader.far(), &mut outline);
            let rows = self.layers.each_ref().map(|layer| &layer.faces[y * width..][..width]);
            for (x, pixel) in picture.row(y).iter_mut().enumerate() {
                let seen = rows.map(|row| row[x]);
                let color_at = |sample: usize| {
                    let ray = lens.ray(x as f32 + SAMPLES[sample][0], y as f32 + SAMPLES[sample][1]);
                    faces.get(seen[sample] as usize).map_or(backdrop, |face| shader.shade(face, ray, backdrop))
                };
                let mut colors = [color_at(0); SAMPLES.len()];
                if seen.iter().any(|&face| face != seen[0]) {
                    for sample in 1..SAMPLES.len() {
                        let earlier = seen[..sample].iter().position(|&face| face == seen[sample]);
                        colors[sample] = earlier.map_or_else(|| color_at(sample), |earlier| colors[earlier]);
                    }
                    colors[0] = colors.iter().sum::<Vec3>() / SAMPLES.len() as f32;
                }
                *pixel = to_srgb(colors[0] * (1.0 - OUTLINE_DARKNESS * outline[x]));
            }
        }
        picture
    }

    /// How much of each pixel of a row lies just behind an edge. A line there parts one tread from the next, and one
    /// leg from the other. Nearness is linear across a plane, so only a step makes a pixel differ from its neighbours.
    fn outline_row(&self, y: usize, full_step: f32, least_nearness: f32, outline: &mut [f32]) {
        let [width, height] = self.size;
        outline.fill(0.0);
        if y == 0 || y + 1 == height || width < 3 {
            return;
        }
        let at_least = |value: f32, least: f32| if value > least { value } else { least };
        let (scale, full) = (1.0 / (full_step * SAMPLES.len() as f32), 1.0 / SAMPLES.len() as f32);
        for layer in &self.layers {
            let first = y * width + 1;
            let rows = [first, first - 1, first + 1, first - width, first + width]
                .map(|start| &layer.nearness[start..][..width - 2]);
            for (x, sum) in outline[1..][..width - 2].iter_mut().enumerate() {
                let near = |row: usize| at_least(rows[row][x], least_nearness);
                let step = (near(1) + near(2) + near(3) + near(4) - 4.0 * near(0)) * scale;
                // The margin leaves rounding, and gentle creases, unmarked.
                *sum += full - at_least(full - at_least(step - 0.1 * full, 0.0), 0.0);
            }
        }
    }

    fn draw_mark(&self, mark: &Mark, lens: &Lens, size: f32, picture: &mut Picture) {
        let [a, b] = mark.ends;
        let margins = mark.ends.map(|end| lens.depth(end) - lens.near);
        if !(a.is_finite() && b.is_finite()) || margins.iter().all(|&margin| margin < 0.0) {
            return;
        }
        let on_near_plane = a.lerp(b, margins[0] / (margins[0] - margins[1]));
        let [from, to] =
            [0, 1].map(|end| lens.project(if margins[end] < 0.0 { on_near_plane } else { mark.ends[end] }));
        let (line, radius) = ((to - from).truncate(), mark.width / 2.0 + 0.5);
        let pixels = |axis: usize| {
            (from[axis].min(to[axis]) - radius) as usize
                ..((from[axis].max(to[axis]) + radius + 1.0) as usize).min(self.size[axis])
        };
        // A mark that lies on a surface must not be hidden by it.
        let lift = 0.03 * size;
        let color = to_srgb(Vec3::from_slice(&mark.color));
        for (x, y) in pixels(1).flat_map(|y| pixels(0).map(move |x| (x, y))) {
            let offset = glam::Vec2::new(x as f32, y as f32) + 0.5 - from.truncate();
            let along = (offset.dot(line) / line.length_squared().max(1e-6)).clamp(0.0, 1.0);
            let cover = (radius - offset.distance(line * along)).min(1.0);
            let depth = 1.0 / (from.z + (to.z - from.z) * along) - lift;
            if cover > 0.0 && (mark.through || depth * self.layers[0].nearness[y * self.size[0] + x] < 1.0) {
                picture.blend(x, y, color, cover * mark.color[3]);
            }
        }
    }
}
