//! The figure's boxes: tapered, bevelled, and rounded where they overlap so that a bent joint shows no gap.

use surefoot::{Skeleton, SkinPoint, Vec3};

use super::angles::mirror_point;
use super::joints::*;

/// Every face of the mannequin that has one colour. It is meant to be shaded flat.
#[derive(Clone, Debug)]
pub struct Surface {
    /// The colour's name.
    pub name: &'static str,
    /// Linear red, green, blue and alpha.
    pub color: [f32; 4],
    /// In model space, at rest.
    pub points: Vec<SkinPoint>,
    /// Counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Clone, Copy)]
enum Paint {
    Wood,
    Teal,
    Slate,
    Orange,
    Visor,
}

/// In the order of `Paint`. The feet have the one loud colour, as they are what there is to watch.
const PAINTS: [(&str, [f32; 4]); 5] = [
    ("wood", [0.80, 0.58, 0.37, 1.0]),
    ("teal", [0.03, 0.33, 0.40, 1.0]),
    ("slate", [0.085, 0.125, 0.23, 1.0]),
    ("orange", [0.95, 0.26, 0.045, 1.0]),
    ("visor", [0.015, 0.025, 0.045, 1.0]),
];

/// A cross-section: how far along the box it is from the joint, its half width, and where its depth starts and ends.
type Section = [f32; 4];

/// The directions of a box's length, width and depth.
type Axes = [Vec3; 3];
const UPRIGHT: Axes = [Vec3::Y, Vec3::X, Vec3::Z];
const SIDEWAYS: Axes = [Vec3::X, Vec3::Y, Vec3::Z];
const FORWARDS: Axes = [Vec3::Z, Vec3::X, Vec3::Y];

/// How much of a section's smaller half size is cut from each corner.
const BEVEL: f32 = 0.52;
const CORNERS: usize = 8;

#[rustfmt::skip]
const TRUNK: [(usize, Paint, &[Section]); 5] = [
    (HIPS, Paint::Slate, &[[-0.125, 0.05, -0.055, 0.04], [-0.075, 0.14, -0.105, 0.075], [-0.01, 0.162, -0.112, 0.088],
        [0.06, 0.146, -0.092, 0.09], [0.072, 0.13, -0.078, 0.078]]),
    (SPINE, Paint::Teal, &[[-0.04, 0.122, -0.072, 0.074], [-0.005, 0.138, -0.085, 0.09], [0.07, 0.131, -0.079, 0.091],
        [0.19, 0.134, -0.082, 0.088]]),
    (CHEST, Paint::Teal, &[[-0.02, 0.128, -0.076, 0.086], [0.0, 0.143, -0.092, 0.103], [0.14, 0.168, -0.11, 0.118],
        [0.235, 0.172, -0.094, 0.082], [0.292, 0.07, -0.066, 0.042]]),
    (NECK, Paint::Wood, &[[-0.03, 0.048, -0.056, 0.04], [0.11, 0.04, -0.038, 0.05]]),
    (HEAD, Paint::Wood, &[[-0.036, 0.034, 0.03, 0.092], [-0.008, 0.06, -0.03, 0.104], [0.062, 0.077, -0.08, 0.116],
        [0.1, 0.08, -0.093, 0.113], [0.132, 0.08, -0.094, 0.11], [0.174, 0.07, -0.078, 0.098], [0.195, 0.044, -0.05, 0.062]]),
];

#[rustfmt::skip]
const LIMBS: [(usize, Axes, Paint, &[Section]); 7] = [
    (UPPER_LEG, UPRIGHT, Paint::Slate, &[[-0.468, 0.036, -0.016, 0.028], [-0.445, 0.05, -0.04, 0.054],
        [-0.40, 0.054, -0.048, 0.064], [-0.12, 0.076, -0.084, 0.088], [0.0, 0.074, -0.082, 0.078], [0.06, 0.046, -0.045, 0.04]]),
    (LOWER_LEG, UPRIGHT, Paint::Slate, &[[-0.44, 0.024, -0.03, 0.014], [-0.385, 0.033, -0.042, 0.029],
        [-0.14, 0.051, -0.063, 0.047], [-0.005, 0.049, -0.05, 0.05], [0.03, 0.038, -0.03, 0.03]]),
    (FOOT, FORWARDS, Paint::Orange, &[[-0.068, 0.026, -0.066, -0.014], [HEEL.z, 0.037, -ANKLE.y, 0.008],
        [0.028, 0.042, -ANKLE.y, 0.014], [BALL.z, 0.049, -ANKLE.y, -0.03], [TOE_TIP.z, 0.04, -ANKLE.y, -0.044],
        [0.198, 0.028, -0.069, -0.052]]),
    (SHOULDER, SIDEWAYS, Paint::Teal, &[[0.0, 0.066, -0.06, 0.036], [0.135, 0.046, -0.056, 0.052],
        [0.168, 0.036, -0.042, 0.042]]),
    (UPPER_ARM, SIDEWAYS, Paint::Teal, &[[-0.04, 0.024, -0.03, 0.03], [-0.012, 0.045, -0.052, 0.052],
        [0.06, 0.05, -0.057, 0.057], [0.275, 0.037, -0.046, 0.034], [0.305, 0.035, -0.04, 0.028], [0.324, 0.025, -0.022, 0.01]]),
    (LOWER_ARM, SIDEWAYS, Paint::Wood, &[[-0.022, 0.022, -0.018, 0.018], [0.0, 0.031, -0.033, 0.033],
        [0.07, 0.035, -0.039, 0.04], [0.245, 0.02, -0.021, 0.033], [0.26, 0.014, -0.012, 0.024]]),
    (HAND, SIDEWAYS, Paint::Wood, &[[-0.008, 0.014, -0.02, 0.02], [0.025, 0.016, -0.038, 0.038],
        [0.086, 0.014, -0.042, 0.043], [0.097, 0.009, -0.034, 0.039]]),
];

struct Block {
    joint: usize,
    axes: Axes,
    paint: Paint,
    sections: Vec<Section>,
    /// The joint that carries the sections from the ball of the foot onwards.
    toes: Option<usize>,
}

/// The boxes of `skeleton`, which was built at `scale`, gathered by colour.
pub(super) fn surfaces(skeleton: &Skeleton, scale: f32) -> Vec<Surface> {
    let mut surfaces = PAINTS.map(|(name, color)| Surface { name, color, points: Vec::new(), triangles: Vec::new() });
    for block in blocks() {
        let points = block.points(skeleton.model_transform(&[], block.joint).translation, scale);
        let mut placed = vec![[None; PAINTS.len()]; points.len()];
        for (paint, corners) in block.triangles() {
            let surface = &mut surfaces[paint as usize];
            let triangle = corners.map(|corner| {
                *placed[corner][paint as usize].get_or_insert_with(|| {
                    surface.points.push(points[corner]);
                    surface.points.len() as u32 - 1
                })
            });
            surface.triangles.push(triangle);
        }
    }
    surfaces.into()
}

fn blocks() -> Vec<Block> {
    let block = |joint, axes, paint, sections: &[Section]| Block {
        joint,
        axes,
        paint,
        sections: sections.to_vec(),
        toes: None,
    };
    let mut blocks = Vec::from(TRUNK.map(|(joint, paint, sections)| block(joint, UPRIGHT, paint, sections)));
    for start in SIDES {
        let sided = |axes: Axes| if start == SIDES[0] { axes } else { axes.map(mirror_point) };
        for (joint, axes, paint, sections) in LIMBS {
            let toes = (joint == FOOT).then_some(start + TOES);
            blocks.push(Block { toes, ..block(start + joint, sided(axes), paint, sections) });
        }
        for (index, finger) in FINGERS.iter().enumerate() {
            let axes = sided([finger.direction, Vec3::Y, finger.direction.cross(Vec3::Y)]);
            for (bone, length) in finger.lengths.into_iter().enumerate() {
                let half = finger.half_width * (1.0 - 0.08 * bone as f32);
                let section = |along: f32, half: f32| [along, half, -half, half];
                let sections = [section(-0.5 * half, half), section(length, 0.9 * half)];
                blocks.push(block(start + FIRST_FINGER + 3 * index + bone, axes, Paint::Wood, &sections));
            }
        }
    }
    blocks
}

impl Block {
    /// Each section's corners in turn, starting with those of its front face.
    fn points(&self, origin: Vec3, scale: f32) -> Vec<SkinPoint> {
        let [length, width, depth] = self.axes;
        let corners = |&[along, half, back, front]: &Section| {
            let cut = BEVEL * half.min((front - back) / 2.0);
            let joint = self.toes.filter(|_| along >= BALL.z).unwrap_or(self.joint);
            // A sole is nearly as wide as its shoe.
            let under = if self.toes.is_some() { 0.35 * cut } else { cut };
            let one_side = [(half - cut, front), (half, front - cut), (half, back + under), (half - under, back)];
            let outline = one_side.into_iter().chain(one_side.into_iter().rev().map(|(x, z)| (-x, z)));
            outline
                .map(move |(x, z)| SkinPoint::rigid(origin + (length * along + width * x + depth * z) * scale, joint))
        };
        self.sections.iter().flat_map(corners).collect()
    }

    /// The colour of a face. Hair and dark glasses show which way the head is turned.
    fn paint(&self, band: usize, side: usize) -> Paint {
        let (is_front, is_back) = (side == 0 || side >= CORNERS - 2, (2..=4).contains(&side));
        match band {
            _ if self.joint != HEAD => self.paint,
            2 if is_front => Paint::Visor,
            2 | 3 if is_back => Paint::Slate,
            4.. => Paint::Slate,
            _ => self.paint,
        }
    }

    fn triangles(&self) -> Vec<(Paint, [usize; 3])> {
        let last = self.sections.len() - 1;
        let corner = |section: usize, index: usize| section * CORNERS + index % CORNERS;
        let mut triangles = Vec::new();
        for band in 0..last {
            for side in 0..CORNERS {
                let paint = self.paint(band, side);
                triangles.push((paint, [corner(band, side), corner(band, side + 1), corner(band + 1, side + 1)]));
                triangles.push((paint, [corner(band, side), corner(band + 1, side + 1), corner(band + 1, side)]));
            }
        }
        for side in 1..CORNERS - 1 {
            triangles.push((self.paint, [corner(0, 0), corner(0, side + 1), corner(0, side)]));
            triangles.push((self.paint(last, side), [corner(last, 0), corner(last, side), corner(last, side + 1)]));
        }
        let [length, width, depth] = self.axes;
        if depth.cross(width).dot(length) < 0.0 {
            triangles.iter_mut().for_each(|(_, corners)| corners.reverse());
        }
        triangles
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_nineteen_boxes_and_fifteen_more_a_hand_all_facing_outwards() {
        let blocks = blocks();
        assert_eq!(blocks.len(), 19 + 2 * 15);
        for block in blocks {
            let points = block.points(Vec3::ZERO, 1.0);
            let corners =
                block.triangles().into_iter().map(|(_, corners)| corners.map(|corner| points[corner].position));
            let volume: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c))).sum();
            assert!(volume > 0.0, "the box of joint {} is inside out", block.joint);
        }
    }
}
