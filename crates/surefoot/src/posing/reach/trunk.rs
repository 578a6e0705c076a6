//! The joints between the limbs, and how willingly each one gives.

use arrayvec::ArrayVec;

use crate::math::{Transform, Vec3};
use crate::posing::anatomy::{Anatomy, in_order};
use crate::skeleton::Part;

/// The hips, three joints of the spine, the neck and two shoulders.
pub(super) const MOST_HINGES: usize = 7;
pub(super) const MOST_NODES: usize = 48;

/// The hinges are motors, and so is the hips' position, which is last. Each has three ways of moving.
pub(super) const TRAVEL_MOTOR: usize = MOST_HINGES;
pub(super) const MOTORS: usize = MOST_HINGES + 1;

/// How a joint, or the hips' position, resists. X bows forward, Y twists and Z leans sideways.
#[derive(Clone, Copy, Debug)]
pub(super) struct Give {
    /// The effort of moving by `x` radians or leg lengths is half of this times `x` squared.
    pub stiffness: Vec3,
    /// How far a person would go from the animated pose. Joint limits apply as well.
    pub least: Vec3,
    pub most: Vec3,
}

const fn give(stiffness: [f32; 3], back: f32, [x, y, z]: [f32; 3]) -> Give {
    Give {
        stiffness: Vec3::new(stiffness[0], stiffness[1], stiffness[2]),
        least: Vec3::new(-back, -y, -z),
        most: Vec3::new(x, y, z),
    }
}

// People bow and crouch far more readily than they lean sideways or back.
pub(super) const TRAVEL: Give = give([6.0, 2.2, 4.0], 1e3, [1e3; 3]);
const HIPS: Give = give([0.9, 1.0, 4.0], 0.25, [1.2, 0.6, 0.4]);
const WHOLE_SPINE: Give = give([0.9, 0.6, 2.4], 0.45, [0.9, 0.9, 0.55]);
const NECK: Give = give([0.15, 0.15, 0.2], 0.5, [0.6, 0.5, 0.5]);
const SHOULDER: Give = give([1.0, 0.25, 0.7], 0.1, [0.1, 0.4, 0.35]);

/// A joint that reach turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hinge {
    pub part: Part,
    pub joint: usize,
    pub node: usize,
    pub give: Give,
}

/// A joint on the way from the hips to a limb or the head.
#[derive(Clone, Copy, Debug)]
struct Node {
    joint: usize,
    parent: Option<usize>,
    /// 1 for each hinge that moves it, and 0 for the other motors.
    carriers: Numbers,
}

#[derive(Clone, Debug)]
pub(super) struct Trunk {
    /// The hips are first.
    pub hinges: Vec<Hinge>,
    nodes: Vec<Node>,
}

/// Every node in character space.
pub(super) struct Places<'a> {
    trunk: &'a Trunk,
    above: Transform,
    nodes: ArrayVec<Transform, MOST_NODES>,
}

impl Trunk {
    /// `None` if it has too many joints.
    pub fn new(anatomy: &Anatomy) -> Option<Self> {
        let skeleton = &anatomy.skeleton;
        let spine = [Part::Spine, Part::Chest, Part::UpperChest];
        let count = spine.iter().filter(|&&part| anatomy.joint(part).is_some()).count() as f32;
        let Give { stiffness, least, most } = WHOLE_SPINE;
        let vertebra = Give { stiffness: stiffness * count, least: least / count, most: most / count };
        let others = [(Part::Neck, NECK), (Part::LeftShoulder, SHOULDER), (Part::RightShoulder, SHOULDER)];
        let gives = [(Part::Hips, HIPS)].into_iter().chain(spine.map(|part| (part, vertebra))).chain(others);
        let gives: Vec<_> = gives.filter_map(|(part, give)| Some((part, anatomy.joint(part)?, give))).collect();

        let ends = anatomy.limbs().map(|joints| joints.upper).chain(anatomy.joint(Part::Head));
        let lines = ends.chain(gives.iter().map(|hinge| hinge.1)).flat_map(|joint| skeleton.lineage(joint));
        let joints = in_order(lines.filter(|&joint| skeleton.is_under(joint, anatomy.hips)));
        let node_of = |joint: usize| joints.binary_search(&joint).ok();
        let node = |&joint: &usize| {
            let moves = |hinge: usize| joint != hinge && skeleton.is_under(joint, hinge);
            let carriers =
                core::array::from_fn(|motor| f32::from(gives.get(motor).is_some_and(|hinge| moves(hinge.1))));
            Node { joint, parent: skeleton.joints()[joint].parent.and_then(node_of), carriers }
        };
        let hinges = gives.iter().map(|&(part, joint, give)| Some(Hinge { part, joint, node: node_of(joint)?, give }));
        let trunk = Self { hinges: hinges.collect::<Option<_>>()?, nodes: joints.iter().map(node).collect() };
        (joints.len() <= MOST_NODES).then_some(trunk)
    }

    pub fn joints(&self) -> impl Iterator<Item = usize> + '_ {
        self.hinges.iter().map(|hinge| hinge.joint)
    }

    /// The local transform of each hinge.
    pub fn hinges_in(&self, pose: &[Transform]) -> ArrayVec<Transform, MOST_HINGES> {
        self.joints().map(|joint| pose[joint]).collect()
    }

    pub fn set_hinges(&self, pose: &mut [Transform], hinges: &[Transform]) {
        self.joints().zip(hinges).for_each(|(joint, hinge)| pose[joint] = *hinge);
    }

    pub fn hips(&self) -> usize {
        self.hinges[0].joint
    }

    /// The node of the hips, or of any joint from there to the head or to a limb's root.
    pub fn node(&self, joint: usize) -> usize {
        self.nodes.binary_search_by_key(&joint, |node| node.joint).unwrap_or(0)
    }

    pub fn carriers(&self, node: usize) -> &Numbers {
        &self.nodes[node].carriers
    }

    /// `above` is the place of the hips' parent.
    pub fn places(&self, pose: &[Transform], above: Transform) -> Places<'_> {
        let mut places = Places { trunk: self, above, nodes: ArrayVec::new() };
        for (index, node) in self.nodes.iter().enumerate() {
            let place = *places.parent(index) * pose[node.joint];
            places.nodes.push(place);
        }
        places
    }
}

impl Places<'_> {
    pub fn of(&self, node: usize) -> &Transform {
        &self.nodes[node]
    }

    pub fn parent(&self, node: usize) -> &Transform {
        self.trunk.nodes[node].parent.map_or(&self.above, |parent| &self.nodes[parent])
    }
}

/// A number for each motor.
pub(super) type Numbers = [f32; MOTORS];
