//! FABRIK on plain points in a plane.

use super::fabrik;
use super::link::{ChainTarget, Link};
use super::reach::Reach;
use super::scratch::{MAX_JOINTS, with_scratch};
use super::settings::ChainSettings;
use super::shape::{Effort, Shape};
use crate::math::{Lane, Vec3};

/// FABRIK on a list of points in a plane, with no skeleton.
///
/// ```
/// let mut points = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]];
/// let reach = surefoot::Fabrik2d::default().with_pole([0.0, 1.0]).solve(&mut points, [1.6, 0.0]);
/// assert!(reach.reached());
/// assert!((points[1][1] - 0.6).abs() < 1e-3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fabrik2d {
    effort: Effort,
    pole: Option<[f32; 2]>,
}

impl Default for Fabrik2d {
    fn default() -> Self {
        Self { effort: ChainSettings::DEFAULT_EFFORT, pole: None }
    }
}

impl Fabrik2d {
    /// A point that the chain curves towards in one arc, in the plane of its points. Default: none.
    pub fn with_pole(self, pole: [f32; 2]) -> Self {
        Self { pole: Some(pole), ..self }
    }

    /// As [`ChainSettings::with_tolerance`]. A value outside 0 to 1 is brought into that range.
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self { effort: Effort { tolerance: tolerance.within(0.0, 1.0), ..self.effort }, ..self }
    }

    /// As [`ChainSettings::with_max_iterations`]. A value outside 1 to 10,000 is brought into that range.
    pub fn with_max_iterations(self, max_iterations: u32) -> Self {
        Self { effort: Effort { max_iterations: max_iterations.clamp(1, 10_000), ..self.effort }, ..self }
    }

    /// As [`ChainSettings::with_soft_reach`]. A value outside 0 to 0.5 is brought into that range.
    pub fn with_soft_reach(self, soft_reach: f32) -> Self {
        Self { effort: Effort { soft_reach: soft_reach.within(0.0, 0.5), ..self.effort }, ..self }
    }

    /// As [`ChainSettings::with_textbook`].
    pub fn with_textbook(self, textbook: bool) -> Self {
        Self { effort: Effort { textbook, ..self.effort }, ..self }
    }

    /// Moves every point but the first so that the last is on `target`, keeping the distances between neighbours.
    /// It takes from 2 to 1,024 points, never allocates and never panics.
    pub fn solve(&self, points: &mut [[f32; 2]], target: [f32; 2]) -> Reach {
        let all = points.iter().chain([&target]).chain(&self.pole);
        let size: f32 = all.map(|&[x, y]| x * x + y * y).sum();
        if !(2..=MAX_JOINTS).contains(&points.len()) || !(size * 16.0).is_finite() {
            return Reach::BAD_INPUT;
        }
        with_scratch(points.len() - 1, Link::empty(0.0), |bones| self.solve_in(bones, points, target))
    }

    fn solve_in(&self, bones: &mut [Link<f32>], points: &mut [[f32; 2]], target: [f32; 2]) -> Reach {
        let [root_x, root_y] = points[0];
        let from_root = |[x, y]: [f32; 2]| Vec3::new(x - root_x, y - root_y, 0.0);
        for (bone, ends) in bones.iter_mut().zip(points.windows(2)) {
            bone.animated = Vec3::new(ends[1][0] - ends[0][0], ends[1][1] - ends[0][1], 0.0).splat(0.0);
        }
        // Only its side counts, since the chain cannot swing round the line to the target.
        let (target, left) = (from_root(target), Vec3::Z.cross(from_root(points[points.len() - 1])));
        let across = Vec3::Z.cross(target).normalize_or(left.normalize_or(Vec3::X));
        let pole =
            self.pole.map_or(Vec3::ZERO, |pole| if from_root(pole).dot(across) < 0.0 { -across } else { across });
        let natural_side = left.normalize_or(Vec3::X).splat(0.0);
        let goal = ChainTarget { target: target.splat(0.0), pole: pole.splat(0.0), natural_side };
        let shape = Shape::measure(bones, &goal, false, &self.effort);
        if shape.length <= 1e-12 {
            return Reach::BAD_INPUT;
        }
        let (swing, iterations) = fabrik::solve(bones, &shape, &goal, &self.effort);
        let mut joint = Vec3::ZERO;
        for (bone, point) in bones.iter().zip(&mut points[1..]) {
            joint += (swing * bone.direction).lane(0) * bone.length;
            *point = [root_x + joint.x, root_y + joint.y];
        }
        let distance = from_root(points[points.len() - 1]).distance(target);
        let out_by = (target.length() - shape.length).at_least(shape.nearest - target.length());
        Reach::measured(distance, shape.length * self.effort.tolerance, out_by, iterations as u32)
    }
}
