//! The colour of one face at one place in the picture.

use glam::{Vec2, Vec3};

use super::lens::Lens;
use super::picture::to_linear;
use super::shadow::Shadows;
use crate::draw::{DrawList, Shape, Texels};

const SUN: Vec3 = Vec3::new(0.72, 0.67, 0.58);
const SKY_LIGHT: Vec3 = Vec3::new(0.46, 0.50, 0.57);
const GROUND_LIGHT: Vec3 = Vec3::new(0.27, 0.25, 0.24);
/// A light at the camera, which keeps the form of faces that the sun misses.
const FILL: f32 = 0.16;
const GRID_DARKNESS: f32 = 0.2;
/// How clear the air is where the grid has faded away.
const GRID_ENDS: f32 = 0.86;
const CONTACT_DARKNESS: f32 = 0.8;

/// The backdrop's colour, from 0 at the top of the picture to 1 at its bottom.
pub(super) fn backdrop(down: f32) -> Vec3 {
    Vec3::new(0.66, 0.77, 0.89).lerp(Vec3::new(0.80, 0.84, 0.87), (2.5 * down).min(1.0))
}

/// What is the same for every pixel of a triangle.
pub(super) struct Face<'a> {
    is_scenery: bool,
    /// Its first corner, from the eye.
    corner: Vec3,
    /// On the side that the eye is on.
    normal: Vec3,
    /// Dotted with an offset from the first corner, these give the shares of the second and the third.
    shares: [Vec3; 2],
    color: Vec3,
    normals: Option<[Vec3; 3]>,
    texture: Option<(&'a Texels, [Vec2; 3])>,
}

impl<'a> Face<'a> {
    pub fn new(shape: &'a Shape, triangle: usize, is_scenery: bool, lens: &Lens) -> Self {
        let indices = shape.triangles[triangle];
        let [a, b, c] = indices.map(|index| shape.points[index as usize]);
        let (corner, area) = (a - lens.eye, (b - a).cross(c - a));
        let unit = area.normalize_or(Vec3::Y);
        let normal = if unit.dot(corner) > 0.0 { -unit } else { unit };
        let normals = shape.normals.as_deref().and_then(|normals| at_corners(normals, indices));
        let texture = shape.texture.as_ref().and_then(|(texture, places)| {
            let places = at_corners(places, indices)?;
            let levels = texture.levels();
            let texels = (places[1] - places[0]).perp_dot(places[2] - places[0]).abs() * levels[0].colors.len() as f32;
            let pixels = area.length() * (lens.zoom / lens.depth(a)).powi(2);
            Some((&levels[((0.5 * (texels / pixels).log2()) as usize).min(levels.len() - 1)], places))
        });
        Self {
            is_scenery,
            corner,
            normal,
            shares: [(c - a).cross(unit), unit.cross(b - a)].map(|share| share / area.length().max(f32::MIN_POSITIVE)),
            color: Vec3::from_slice(&shape.color),
            normals: normals
                .map(|all| if (all[0] + all[1] + all[2]).dot(normal) < 0.0 { all.map(|one| -one) } else { all }),
            texture,
        }
    }
}

fn at_corners<T: Copy>(values: &[T], [a, b, c]: [u32; 3]) -> Option<[T; 3]> {
    Some([*values.get(a as usize)?, *values.get(b as usize)?, *values.get(c as usize)?])
}

/// What is the same for every pixel of a picture.
pub(super) struct Shader<'a> {
    lens: &'a Lens,
    shadows: &'a Shadows,
    light: Vec3,
    grid_spacing: f32,
    haze_start: f32,
    haze_depth: f32,
}

impl<'a> Shader<'a> {
    pub fn new(list: &DrawList, lens: &'a Lens, shadows: &'a Shadows) -> Self {
        let distance = list.camera.distance();
        let (haze_start, haze_depth) = (distance + 0.6 * list.size, (6.0 * list.size).max(2.0 * distance));
        Self { lens, shadows, light: list.light, grid_spacing: list.grid_spacing(), haze_start, haze_depth }
    }

    /// The depth at which nothing shows through the haze.
    pub fn far(&self) -> f32 {
        self.haze_start + self.haze_depth
    }

    /// The linear colour of `face` along `ray`, fading with distance into `backdrop`.
    #[inline]
    pub fn shade(&self, face: &Face, ray: Vec3, backdrop: Vec3) -> Vec3 {
        let approach = 1.0 / face.normal.dot(ray);
        let depth = face.normal.dot(face.corner) * approach;
        let clear = 1.0 - ((depth - self.haze_start) / self.haze_depth).clamp(0.0, 1.0);
        if clear == 0.0 || !depth.is_finite() {
            return backdrop;
        }
        let point = self.lens.eye + ray * depth;
        let shares = || face.shares.map(|share| share.dot(ray * depth - face.corner));
        let normal = face.normals.map_or(face.normal, |[a, b, c]| {
            let [u, v] = shares();
            (a + (b - a) * u + (c - a) * v).normalize_or(face.normal)
        });
        let mut color = face.color;
        if let Some((texels, [a, b, c])) = face.texture {
            let [u, v] = shares();
            color *= sample(texels, a + (b - a) * u + (c - a) * v);
        }
        if face.is_scenery && face.normal.y > 0.5 {
            let moved = |axis: Vec3| (axis - ray * (face.normal.dot(axis) * approach)).abs();
            let footprint = (moved(self.lens.right) + moved(self.lens.up)) * (depth / self.lens.zoom);
            let lines = self.grid_line(point.x, footprint.x).max(self.grid_line(point.z, footprint.z));
            // Distant lines tell nothing, and would fill a GIF with change.
            let grid_strength = ((clear - GRID_ENDS) / (1.0 - GRID_ENDS)).max(0.0);
            color *=
                (1.0 - GRID_DARKNESS * lines * grid_strength) * (1.0 - CONTACT_DARKNESS * self.shadows.contact(point));
        }
        backdrop.lerp(color * self.light_on(face, point, normal), clear * clear)
    }

    #[inline]
    fn light_on(&self, face: &Face, point: Vec3, normal: Vec3) -> Vec3 {
        let ambient =
            GROUND_LIGHT.lerp(SKY_LIGHT, 0.5 + 0.5 * normal.y) + FILL * (-normal.dot(self.lens.forward)).max(0.0);
        let facing = normal.dot(self.light);
        if facing > 0.0 {
            ambient + SUN * (facing * self.shadows.sunlight(point, face.normal, !face.is_scenery))
        } else {
            ambient
        }
    }

    /// How much of a pixel that spans `footprint` at `coordinate` is on a grid line. Crowded lines fade away.
    #[inline]
    fn grid_line(&self, coordinate: f32, footprint: f32) -> f32 {
        let cells = (coordinate / self.grid_spacing).abs();
        let (to_line, footprint) = (0.5 - (cells - cells as u32 as f32 - 0.5).abs(), footprint / self.grid_spacing);
        (1.0 - to_line / footprint).max(0.0) * (1.0 - 4.0 * footprint).max(0.0)
    }
}

/// The linear colour at `place`, blended from the four nearest texels.
fn sample(texels: &Texels, place: Vec2) -> Vec3 {
    let [width, height] = texels.size;
    let at = place * Vec2::new(width as f32, height as f32) - 0.5;
    let (first, blend) = (at.floor(), at - at.floor());
    let texel = |right: f32, down: f32| {
        let wrap = |coordinate: f32, size: usize| (coordinate as i64).rem_euclid(size as i64) as usize;
        let [red, green, blue, _] = texels.colors[wrap(first.y + down, height) * width + wrap(first.x + right, width)];
        to_linear([red, green, blue])
    };
    texel(0.0, 0.0).lerp(texel(1.0, 0.0), blend.x).lerp(texel(0.0, 1.0).lerp(texel(1.0, 1.0), blend.x), blend.y)
}
