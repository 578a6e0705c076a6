//! What detection knows about each joint, gathered in a few passes.

use core::ops::Index;

use super::label::{Duty, Label, Word};
use crate::math::{Lane, Vec3};
use crate::skeleton::Skeleton;
use crate::skeleton::skin::SkinPoint;

/// Joints closer than this share of the branch that they are in are at one place.
const SAME_PLACE: f32 = 1e-3;
/// Bounds the time spent on a joint with thousands of children.
const MOST_BRANCHES: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Node {
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// In model space, at rest.
    pub position: Vec3,
    pub label: Label,
    /// It is where its parent is.
    pub is_stacked: bool,
    /// The length of the longest path down from it.
    pub reach: f32,
    /// The most bones of some length on a path down from it.
    pub depth: usize,
    /// How many vertices' worth of skin it moves by itself.
    pub own_skin: f32,
    /// The same, with all that hangs from it.
    pub skin: f32,
    /// The weighted sum of those vertices, measured from `position`.
    skin_moment: Vec3,
    /// Its place in a walk of the tree, and how many joints its branch has.
    order: usize,
    size: usize,
}

impl Node {
    /// From the joint to the middle of the skin that it moves.
    pub fn skin_offset(&self) -> Option<Vec3> {
        (self.skin > 0.0).then(|| self.skin_moment / self.skin)
    }
}

pub(super) struct Survey {
    pub nodes: Vec<Node>,
    pub roots: Vec<usize>,
    pub has_skin: bool,
}

impl Index<usize> for Survey {
    type Output = Node;
    fn index(&self, joint: usize) -> &Node {
        &self.nodes[joint]
    }
}

impl Survey {
    pub fn new(skeleton: &Skeleton, skin: &[SkinPoint]) -> Self {
        let nodes = skeleton.joints().iter().zip(skeleton.model_affines(&[])).map(|(joint, model)| Node {
            parent: joint.parent,
            position: model.origin,
            label: Label::read(&joint.name),
            size: 1,
            ..Node::default()
        });
        let mut survey = Self { nodes: nodes.collect(), roots: Vec::new(), has_skin: false };
        survey.weigh(skin);
        survey.skip_pivots();
        survey.forget_misleading_names();
        survey.fold_rigid_meshes();
        survey.sum_branches();
        survey.link();
        survey.read_names_in_context();
        survey
    }

    fn weigh(&mut self, skin: &[SkinPoint]) {
        for point in skin.iter().filter(|point| point.position.is_finite()) {
            for (&joint, weight) in point.joints.iter().zip(point.weights) {
                if let Some(node) = self.nodes.get_mut(joint).filter(|_| weight > 0.0 && weight.is_finite()) {
                    node.own_skin += weight;
                    node.skin += weight;
                    node.skin_moment += (point.position - node.position) * weight;
                    self.has_skin = true;
                }
            }
        }
    }

    /// How many children for which `counts` holds each joint has.
    fn count_children(&self, counts: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut totals = vec![0; self.nodes.len()];
        for parent in (0..self.nodes.len()).filter(|&joint| counts(joint)).filter_map(|joint| self[joint].parent) {
            totals[parent] += 1;
        }
        totals
    }

    /// Leaves a joint out of the tree.
    fn remove(&mut self, joint: usize) {
        self.nodes[joint] = Node { position: self[joint].position, size: 1, ..Node::default() };
    }

    /// Leaves out the controls that only stand between a joint and its parent, at that joint's own place.
    fn skip_pivots(&mut self) {
        let children = self.count_children(|_| true);
        for joint in 0..self.nodes.len() {
            while let Some(pivot) = self[joint].parent.filter(|&parent| {
                let is_bare =
                    children[parent] == 1 && self[parent].skin == 0.0 && self[parent].label.duty == Duty::Control;
                let lead = self[parent].parent.map_or(0.0, |above| self.between(above, parent).length());
                is_bare && self.between(parent, joint).length() <= SAME_PLACE * lead
            }) {
                self.nodes[joint].parent = self[pivot].parent;
                self.remove(pivot);
            }
        }
    }

    /// Names that mostly contradict the tree are worse than none.
    fn forget_misleading_names(&mut self) {
        let support = self.nodes.iter().filter_map(|node| Some(node.label.support_from(&self[node.parent?].label)));
        if support.sum::<i64>() < 0 {
            self.nodes.iter_mut().for_each(|node| node.label = Label::default());
        }
    }

    /// A rigid mesh is a joint of its own, under a bone with no skin. Gives the bone its skin, and leaves it out.
    fn fold_rigid_meshes(&mut self) {
        let children = self.count_children(|_| true);
        let is_mesh: Vec<bool> = (0..self.nodes.len())
            .map(|joint| {
                let is_alone = |parent: usize| {
                    self[parent].skin == 0.0 && !self[joint].label.is_other_part_than(&self[parent].label)
                };
                children[joint] == 0 && self[joint].skin > 0.0 && self[joint].parent.is_some_and(is_alone)
            })
            .collect();
        let meshes = self.count_children(|joint| is_mesh[joint]);
        for joint in (0..self.nodes.len()).filter(|&joint| is_mesh[joint]) {
            let Some(parent) = self[joint].parent else { continue };
            let (offset, Node { skin, skin_moment, .. }) = (self.between(parent, joint), self[joint].clone());
            if meshes[parent] == 1 || offset == Vec3::ZERO {
                let bone = &mut self.nodes[parent];
                bone.own_skin += skin;
                bone.skin += skin;
                bone.skin_moment += skin_moment + offset * skin;
                self.remove(joint);
            }
        }
    }

    fn sum_branches(&mut self) {
        let links: Vec<(usize, usize)> =
            (0..self.nodes.len()).rev().filter_map(|joint| Some((joint, self[joint].parent?))).collect();
        for &(joint, parent) in &links {
            let (bone, Node { reach, skin, skin_moment, size, .. }) = (self.between(parent, joint), &self[joint]);
            let (reach, skin, moment, size) = (bone.length() + reach, *skin, *skin_moment + bone * *skin, *size);
            let parent = &mut self.nodes[parent];
            parent.reach = reach.at_least(parent.reach);
            parent.skin += skin;
            parent.skin_moment += moment;
            parent.size += size;
        }
        for &(joint, parent) in &links {
            let rounding = self[joint].position.length() * f32::EPSILON;
            let is_stacked = self.between(parent, joint).length() <= self[parent].reach * SAME_PLACE + rounding;
            self.nodes[joint].is_stacked = is_stacked;
            self.nodes[parent].depth = self[parent].depth.max(self[joint].depth + usize::from(!is_stacked));
        }
    }

    fn link(&mut self) {
        for joint in 0..self.nodes.len() {
            let parent = self[joint].parent;
            let elder = parent.map_or(&self.roots, |parent| &self[parent].children).last();
            self.nodes[joint].order = match elder {
                Some(&elder) => self[elder].order + self[elder].size,
                None => parent.map_or(0, |parent| self[parent].order + 1),
            };
            parent.map_or(&mut self.roots, |parent| &mut self.nodes[parent].children).push(joint);
        }
    }

    /// Settles the words that have two meanings, and finds the later pieces of a bone that is cut into several.
    fn read_names_in_context(&mut self) {
        use Word::*;
        for joint in (0..self.nodes.len()).rev() {
            let (label, Some(parent)) = (self[joint].label, self[joint].parent) else { continue };
            let carries_hand = self[joint].children.iter().any(|&child| self[child].label.is(&[Hand, Wrist]));
            match (self[parent].label.word, label.word) {
                (Some(Arm), Some(Forearm)) => self.nodes[parent].label.word = Some(UpperArm),
                (Some(Shoulder), Some(UpperArm | Arm)) if label.duty == Duty::Bone && !carries_hand => {
                    self.nodes[joint].label.word = Some(UpperArm);
                    self.nodes[parent].label.word = Some(Clavicle);
                }
                (above, word @ Some(Thigh | Shin | UpperArm | Forearm)) if above == word && !self[joint].is_stacked => {
                    self.nodes[joint].label.duty = label.duty.max(Duty::Twist);
                }
                _ => {}
            }
        }
    }

    pub fn between(&self, from: usize, to: usize) -> Vec3 {
        self[to].position - self[from].position
    }

    /// The joint's parent, and so on to the top.
    pub fn ancestors(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        core::iter::successors(self[joint].parent, |&joint| self[joint].parent)
    }

    /// Whether `joint` is `ancestor` or hangs from it.
    pub fn is_under(&self, joint: usize, ancestor: usize) -> bool {
        self[joint].order.wrapping_sub(self[ancestor].order) < self[ancestor].size
    }

    /// All that hangs from a joint, parents first.
    pub fn descendants(&self, ancestor: usize) -> impl Iterator<Item = usize> + '_ {
        (ancestor + 1..self.nodes.len()).filter(move |&joint| self.is_under(joint, ancestor))
    }

    /// Those of a joint's first children that go on further.
    pub fn branches(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        self[joint].children.iter().copied().take(MOST_BRANCHES).filter(|&child| self[child].depth > 0)
    }

    /// The joints below `ancestor` down to `joint`, itself included.
    pub fn path(&self, ancestor: usize, joint: usize) -> Vec<usize> {
        let lineage = core::iter::once(joint).chain(self.ancestors(joint));
        let mut path: Vec<usize> = lineage.take_while(|&joint| joint != ancestor).collect();
        path.reverse();
        path
    }

    /// Whether a joint only shows where `bone` ends: it is named so, or is a bare last joint with no part of the skin.
    pub fn is_marker(&self, joint: usize, bone: usize) -> bool {
        let node = &self[joint];
        let is_bare = node.skin == 0.0 && self[bone].skin > 0.0 && node.label.word.is_none();
        node.depth == 0 && (node.label.duty == Duty::Marker || is_bare)
    }
}

/// Keeps the `count` items with the highest scores, best first.
pub(super) fn keep_best<T>(items: &mut Vec<T>, count: usize, score: impl Fn(&T) -> f32) {
    items.retain(|item| score(item) > 0.0);
    items.sort_by(|a, b| score(b).total_cmp(&score(a)));
    items.truncate(count);
}

/// 1 for no `fault`, and a half for one of `tolerance`.
pub(super) fn fading(fault: f32, tolerance: f32) -> f32 {
    1.0 / (1.0 + (fault / tolerance) * (fault / tolerance))
}

/// How much two lengths differ, from 0 to 1.
pub(super) fn mismatch(a: f32, b: f32) -> f32 {
    if a + b > 0.0 { (a - b).abs() / (a + b) } else { 0.0 }
}

/// The body's own directions in model space.
#[derive(Clone, Copy)]
pub(super) struct BodyAxes {
    pub up: Vec3,
    pub left: Vec3,
    pub forward: Vec3,
}
