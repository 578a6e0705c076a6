//! Sink and slide of the skinned feet, from `GlobalTransform` alone.

use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use crate::game::{DT, Game};

/// Frames at the start that are not measured.
const SETTLE: usize = 15;

/// The vertices that follow one ankle and the joints below it, each as its joints' weighted pulls.
pub struct Foot(Vec<Vec<(Entity, Vec3, f32)>>);

impl Foot {
    pub fn new(game: &Game, character: Entity, ankle: Entity) -> Self {
        let (world, joints, mut vertices) = (game.app.world(), game.family(ankle), Vec::new());
        for part in game.family(character) {
            let Some((mesh, skin)) = game.try_get::<Mesh3d>(part).zip(game.try_get::<SkinnedMesh>(part)) else {
                continue;
            };
            let mesh = world.resource::<Assets<Mesh>>().get(mesh).unwrap();
            let inverses =
                world.resource::<Assets<SkinnedMeshInverseBindposes>>().get(&skin.inverse_bindposes).unwrap();
            let [positions, slots, weights] =
                [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_JOINT_INDEX, Mesh::ATTRIBUTE_JOINT_WEIGHT]
                    .map(|it| mesh.attribute(it).unwrap());
            let (VertexAttributeValues::Uint16x4(slots), VertexAttributeValues::Float32x4(weights)) = (slots, weights)
            else {
                panic!("the mesh is not skinned as Bevy requires");
            };
            for ((&position, slots), weights) in positions.as_float3().unwrap().iter().zip(slots).zip(weights) {
                let pulls =
                    slots.iter().map(|&slot| usize::from(slot)).zip(*weights).filter(|&(_, weight)| weight > 0.0);
                let pulls = pulls.map(|(slot, weight)| {
                    (skin.joints[slot], inverses[slot].transform_point3(position.into()), weight)
                });
                let pulls: Vec<_> = pulls.collect();
                let share: f32 = pulls.iter().filter(|pull| joints.contains(&pull.0)).map(|pull| pull.2).sum();
                if share > 0.5 && !vertices.contains(&pulls) {
                    vertices.push(pulls);
                }
            }
        }
        assert!(vertices.len() >= 8);
        Self(vertices)
    }

    /// The vertices as they are drawn, and points between them, where a stair's edge could pass.
    pub fn points(&self, game: &Game) -> Vec<Vec3> {
        let pull = |&(joint, point, weight): &(Entity, Vec3, f32)| {
            game.get::<GlobalTransform>(joint).transform_point(point) * weight
        };
        let mut points: Vec<Vec3> = self.0.iter().map(|pulls| pulls.iter().map(pull).sum()).collect();
        let count = points.len();
        for index in 0..200 {
            let [from, to] = [index, index * 7 + index / count + 1].map(|index| points[index * 31 % count]);
            points.push(from.lerp(to, (index as f32 * 0.618).fract()));
        }
        points
    }
}

/// One foot in one frame: on the walker, and on a twin that plays the same clip on the spot, with no IK.
pub struct Sample {
    pub walker: Vec<Vec3>,
    pub twin: Vec<Vec3>,
}

fn least(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(f32::INFINITY, f32::min)
}

/// The deepest that the foot is in the ground, beyond what the clip itself does about then.
pub fn sink(samples: &[Sample], clearance: impl Fn(Vec3) -> f32) -> f32 {
    let own: Vec<f32> = samples.iter().map(|sample| least(sample.twin.iter().map(|point| point.y))).collect();
    let depth = |frame: usize| {
        let allowed = least(own[frame - 3..].iter().take(7).copied()).min(0.0);
        allowed - least(samples[frame].walker.iter().map(|&point| clearance(point)))
    };
    (SETTLE..samples.len()).map(depth).fold(0.0, f32::max)
}

/// For each step, how far the foot slips while the clip has it pushing back along the floor at about `speed`.
pub fn slides(samples: &[Sample], clearance: impl Fn(Vec3) -> f32, speed: f32) -> Vec<f32> {
    let floor = least(samples.iter().flat_map(|sample| &sample.twin).map(|point| point.y)).max(0.0);
    let pushes = |pair: &[Sample]| {
        let (from, to) = pair[0].twin.iter().zip(&pair[1].twin).min_by(|a, b| a.0.y.total_cmp(&b.0.y)).unwrap();
        from.y < floor + 0.015 && from.z - to.z > 0.5 * speed * DT
    };
    // A foot that rolls has a point near the ground that is still.
    let slip = |pair: &[Sample]| {
        let gaps: Vec<f32> = pair[0].walker.iter().map(|&point| clearance(point)).collect();
        let lowest = least(gaps.iter().copied());
        let moves = pair[0].walker.iter().zip(&pair[1].walker).map(|(from, to)| from.xz().distance(to.xz()));
        least(moves.zip(gaps).filter(|&(_, gap)| gap <= lowest + 0.02).map(|(moved, _)| moved))
    };
    let frames: Vec<Option<f32>> = samples[SETTLE..].windows(2).map(|pair| pushes(pair).then(|| slip(pair))).collect();
    let longest = frames.split(Option::is_none).map(<[_]>::len).max().unwrap();
    // Brief touches are scuffs, and the ends of a stance bear little weight.
    let stances = frames.split(Option::is_none).filter(|stance| stance.len() * 10 >= longest * 6 && stance.len() > 4);
    stances.map(|stance| stance[2..stance.len() - 2].iter().flatten().sum()).collect()
}
