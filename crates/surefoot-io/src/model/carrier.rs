//! New joints that move a character as a whole.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;
use surefoot::{Clip, Humanoid, Joint, Skeleton, Transform, Vec3};

use super::choose::{common_ancestor, spread_down, spread_up};
use super::{Model, clips};
use crate::gltf::{self, list, whole};

impl Model {
    /// Adds a joint that changes nothing above all the others, for a clip to move the whole scene by.
    ///
    /// Gives its index, which is 0. Every other joint's index goes up by one, in the skeleton, pose, meshes, clips
    /// and humanoid map alike; anything made from the old skeleton, such as a rig, keeps the old indices.
    pub fn add_root(&mut self, name: &str) -> usize {
        let tops: Vec<usize> = self.children(None).collect();
        let node = gltf::add_root(Arc::make_mut(&mut self.stored.document), name);
        self.insert_joint(name, node, &tops)
    }

    /// For each joint, whether it goes where the character that has these `joints` goes: its skins' joints, what hangs
    /// from them, and any prop that `clip` moves. A floor, a camera or another character does not.
    pub fn character(&self, joints: &[usize], clip: &Clip) -> Vec<bool> {
        let mut inside = vec![false; self.pose.len()];
        let joints: Vec<usize> = joints.iter().copied().filter(|&joint| joint < inside.len()).collect();
        let hips = common_ancestor(&self.skeleton, &joints);
        joints.into_iter().chain(hips).for_each(|joint| inside[joint] = true);
        spread_down(&self.skeleton, &mut inside);
        let bystanders = self.bystanders(clip);
        let own_skins: Vec<_> =
            self.skins().into_iter().filter(|skin| skin.iter().any(|&joint| inside[joint])).collect();
        let is_prop = |&joint: &usize| !self.node(joint)["mesh"].is_null() && self.node(joint)["skin"].is_null();
        let moved = self.moved_joints(std::slice::from_ref(clip));
        let props = (0..moved.len()).filter(|&joint| moved[joint]).filter(is_prop);
        for joint in own_skins.into_iter().flatten().chain(props).filter(|&joint| !bystanders[joint]) {
            inside[joint] = true;
        }
        spread_down(&self.skeleton, &mut inside);
        inside
    }

    /// Adds a joint that changes nothing above one [`character`](Self::character), as high up as it can be without
    /// carrying anything else. Gives its index. Indices from there on go up by one, as for [`add_root`](Self::add_root).
    pub fn add_carrier(&mut self, name: &str, character: &[bool]) -> usize {
        let joints = self.skeleton.joints();
        let inside: Vec<bool> = (0..joints.len()).map(|joint| character.get(joint) == Some(&true)).collect();
        let skins = self.skins();
        let wears_its_skin = |node: &Value| {
            whole(&node["skin"])
                .and_then(|skin| skins.get(skin))
                .is_some_and(|skin| skin.iter().any(|&joint| inside[joint]))
        };
        let parent = self.place_for_carrier(&inside, &wears_its_skin);
        let mut bears = inside.clone();
        spread_up(&self.skeleton, &mut bears);
        let mut children: Vec<usize> = self.children(parent).filter(|&joint| bears[joint]).collect();
        let mut nodes: Vec<usize> = children.iter().map(|&joint| self.stored.nodes[joint]).collect();

        // A skinned mesh ignores its own node, but viewers cull by it, so it comes too if that changes no scene.
        let (json, joint_of_node) = (&self.stored.document.json, self.joint_of_node());
        let lists = |node: usize| -> Vec<bool> {
            let scenes = list(&json["scenes"]).iter().map(|scene| &scene["nodes"]);
            let siblings = scenes.chain(parent.map(|parent| &self.node(parent)["children"]));
            siblings.map(|nodes| list(nodes).iter().any(|listed| whole(listed) == Some(node))).collect()
        };
        let ours = nodes.first().map(|&first| lists(first)).filter(|lists| lists.contains(&true));
        for (node, holder) in list(&json["nodes"]).iter().enumerate().filter(|(_, node)| wears_its_skin(node)) {
            if holder["children"].is_null() && !nodes.contains(&node) && Some(lists(node)) == ours {
                nodes.push(node);
                children.extend(joint_of_node.get(&node));
            }
        }
        let node = gltf::add_parent(Arc::make_mut(&mut self.stored.document), name, &nodes);
        self.insert_joint(name, node, &children)
    }

    /// The joint that a carrier hangs from, if it cannot be at the top.
    fn place_for_carrier(&self, inside: &[bool], wears_its_skin: &dyn Fn(&Value) -> bool) -> Option<usize> {
        let joints = self.skeleton.joints();
        let is_other = |joint: usize| {
            let node = self.node(joint);
            let contents = [&node["mesh"], &node["camera"], &node["extensions"]["KHR_lights_punctual"]];
            let is_seen = !contents.into_iter().all(Value::is_null);
            !inside[joint] && (is_seen && !wears_its_skin(node) || self.deforming.binary_search(&joint).is_ok())
        };
        let mut bears_others: Vec<bool> = (0..joints.len()).map(is_other).collect();
        spread_up(&self.skeleton, &mut bears_others);
        let tops = (0..joints.len()).filter(|&joint| inside[joint]).map(|joint| joints[joint].parent);
        let above: Vec<usize> =
            tops.filter(|parent| parent.is_none_or(|parent| !inside[parent])).collect::<Option<_>>()?;
        // Under an uneven scale, a turn would shear the character.
        let is_even = |joint: usize| {
            let scale = self.pose[joint].scale;
            scale.x > 0.0 && scale.distance(Vec3::ONE * scale.x) < 1e-4 * scale.x
        };
        let mut lineage = self.skeleton.lineage(common_ancestor(&self.skeleton, &above)?);
        lineage.find(|&joint| bears_others[joint] && self.skeleton.lineage(joint).all(is_even))
    }

    fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        (0..self.pose.len()).filter(move |&joint| self.skeleton.joints()[joint].parent == parent)
    }

    fn node(&self, joint: usize) -> &Value {
        &self.stored.document.json["nodes"][self.stored.nodes[joint]]
    }

    fn joint_of_node(&self) -> HashMap<usize, usize> {
        self.stored.nodes.iter().copied().zip(0..).collect()
    }

    /// The joints of each skin.
    fn skins(&self) -> Vec<Vec<usize>> {
        let joint_of_node = self.joint_of_node();
        let joint = |node: &Value| joint_of_node.get(&whole(node)?).copied();
        let skins = list(&self.stored.document.json["skins"]).iter();
        skins.map(|skin| list(&skin["joints"]).iter().filter_map(joint).collect()).collect()
    }

    /// Gives the document's new `node` a joint, just before the first of its `children`.
    fn insert_joint(&mut self, name: &str, node: usize, children: &[usize]) -> usize {
        let first = children.iter().copied().min();
        let (place, children) = (first.unwrap_or(0), children.iter().copied().collect::<HashSet<_>>());
        let moved = |joint: usize| joint + usize::from(joint >= place);
        let mut joints = self.skeleton.joints().to_vec();
        let parent = first.and_then(|first| joints[first].parent);
        for (index, joint) in joints.iter_mut().enumerate() {
            joint.parent = if children.contains(&index) { Some(place) } else { joint.parent.map(moved) };
        }
        joints.insert(place, Joint::new(name, parent, Transform::IDENTITY));
        self.skeleton = Skeleton::new(joints).expect("a sound skeleton stays sound with a joint put in");
        self.pose.insert(place, Transform::IDENTITY);
        self.stored.pose.insert(place, Transform::IDENTITY);
        self.stored.nodes.insert(place, node);
        let points = Arc::make_mut(&mut self.meshes).iter_mut().flat_map(|mesh| &mut mesh.points);
        points.flat_map(|point| &mut point.joints).chain(&mut self.deforming).for_each(|joint| *joint = moved(*joint));
        for clip in &mut self.clips {
            let mut tracks = clip.tracks().to_vec();
            tracks.iter_mut().for_each(|track| track.joint = moved(track.joint));
            *clip = clips::with_tracks(clip, tracks);
        }
        if let Some(humanoid) = self.avatar.as_mut().and_then(|avatar| avatar.humanoid.as_mut()) {
            *humanoid = Humanoid::from_parts(humanoid.parts().map(|(part, joint)| (part, moved(joint))));
        }
        place
    }
}
