//! How deep a viewer sees a character in the ground, whatever its clip does and whichever joints its rig calls feet.

use std::collections::BTreeMap;

use surefoot::{SkinPoint, Vec3, World};
use surefoot_io::Model;

use super::Quality;
use super::body::Body;
use super::clearance::{FAR, clearance};
use crate::walk::Sample;

/// In metres: a part that is this far above the lowest is not on the ground, even on stairs.
const ALOFT: f32 = 0.45;
/// In metres: what a report rounds to nothing.
const UNSEEN: f32 = 5e-5;

/// Follows the lowest point of each part of a character's skin.
#[derive(Debug)]
pub struct Seen<'a> {
    body: &'a Body,
    /// For each joint that has skin, the outermost of its points.
    parts: Vec<(usize, Vec<SkinPoint>)>,
    /// The least clearance so far, in metres, with its joint and its time.
    nearest: Option<(f32, usize, f64)>,
}

impl<'a> Seen<'a> {
    /// For the joints of `model` that are its `character`'s. With no skin, the joints themselves are followed.
    pub fn new(model: &Model, body: &'a Body, character: &[bool]) -> Self {
        let mut parts: BTreeMap<usize, Vec<SkinPoint>> = BTreeMap::new();
        for point in model.meshes().iter().flat_map(|mesh| &mesh.points) {
            let strongest = (0..4).max_by(|&a, &b| point.weights[a].total_cmp(&point.weights[b])).unwrap_or(0);
            if character[point.joints[strongest]] {
                parts.entry(point.joints[strongest]).or_default().push(*point);
            }
        }
        if parts.is_empty() {
            let rest = body.posed(&[]);
            let legs = body.legs.iter().map(|leg| leg.joints[0]).collect::<Vec<_>>();
            let joints =
                crate::walk::family(model.skeleton(), &legs).into_iter().zip(0..).filter(|&(is_leg, _)| is_leg);
            parts.extend(joints.map(|(_, joint)| (joint, vec![SkinPoint::rigid(rest.origin(joint), joint)])));
        }
        Self {
            body,
            parts: parts.into_iter().map(|(joint, points)| (joint, outermost(&points))).collect(),
            nearest: None,
        }
    }

    /// Takes in one frame.
    pub fn observe(&mut self, sample: &Sample, world: &dyn World) {
        let (posed, scale) = (self.body.posed(&sample.output), self.body.scale * sample.root.scale.y.abs());
        let Some(hip) = self.body.legs.first().map(|leg| sample.root.transform_point(posed.origin(leg.joints[0])))
        else {
            return;
        };
        let lowest = |(joint, points): &(usize, Vec<SkinPoint>)| {
            let point =
                points.iter().map(|point| self.body.skinned(point, &posed)).min_by(|a, b| a.y.total_cmp(&b.y))?;
            Some((*joint, sample.root.transform_point(point)))
        };
        let points: Vec<(usize, Vec3)> = self.parts.iter().filter_map(lowest).collect();
        let ceiling = points.iter().map(|(_, point)| point.y).fold(f32::INFINITY, f32::min) + ALOFT * scale;
        for (joint, point) in points.into_iter().filter(|(_, point)| point.y < ceiling) {
            let distance = clearance(world, point, hip, scale).distance;
            if distance < self.nearest.map_or(FAR, |nearest| nearest.0) {
                self.nearest = Some((distance, joint, sample.time));
            }
        }
    }

    /// A line of a report, with a unit of the file taken for a metre, as viewers take it. `quality` is of the same
    /// frames: it measures the feet more finely, which finds a toe in a riser.
    pub fn describe(&self, quality: &Quality, name_of: impl Fn(usize) -> String) -> String {
        let millimetres = |length: f32| format!("{:.1} mm", length * self.body.scale * 1e3);
        match self.nearest {
            Some((clearance, joint, time)) if -clearance > quality.sink.max(UNSEEN) => {
                format!("sink {}, deepest at {} after {time:.2} s", millimetres(-clearance), name_of(joint))
            }
            Some((clearance, ..)) if clearance <= UNSEEN || quality.sink > UNSEEN => {
                format!("sink {}", millimetres(quality.sink))
            }
            Some((clearance, ..)) => format!("sink 0.0 mm, never nearer the ground than {}", millimetres(clearance)),
            None => "sink 0.0 mm, never near the ground".to_owned(),
        }
    }
}

/// The points that are furthest in each of the directions from the middle of a cube to a grid on its faces.
fn outermost(points: &[SkinPoint]) -> Vec<SkinPoint> {
    let steps = || (-2..=2).map(|step| step as f32);
    let grid = steps().flat_map(|x| steps().flat_map(move |y| steps().map(move |z| Vec3::new(x, y, z))));
    let furthest = |direction: Vec3| {
        let along = |point: usize| points[point].position.dot(direction);
        (0..points.len()).max_by(|&a, &b| along(a).total_cmp(&along(b)))
    };
    let on_faces = grid.filter(|direction| direction.to_array().iter().any(|step| step.abs() == 2.0));
    let mut chosen: Vec<usize> = on_faces.filter_map(furthest).collect();
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into_iter().map(|point| points[point]).collect()
}
