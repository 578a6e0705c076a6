//! Writing a skeleton and one clip as BVH.
//!
//! BVH has no rest rotations and no scale, so each joint is given the world's axes at rest, and offsets are measured
//! in the world. Every joint then lands where the clip puts it.
//!
//! Some readers add a position to its joint's offset, and others replace the offset with it. So a joint that has
//! positions has no offset: below the root, a joint of its own above it holds that.

use std::collections::HashSet;
use std::fmt::Write;

use glam::{DQuat, DVec3, EulerRot};
use surefoot::{Clip, Skeleton, Transform};

use super::END_SUFFIX;
use crate::error::Result;
use crate::limits;
use crate::math::{decompose, model_matrices, wide_rotation};

const HOLDER_SUFFIX: &str = "_offset";
const ROTATIONS: &str = "Zrotation Xrotation Yrotation";

/// A joint as the file has it.
struct Bone {
    joint: usize,
    parent: Option<usize>,
    children: Vec<usize>,
    name: String,
    offset: DVec3,
    slides: bool,
    turns: bool,
    /// The name of the joint that holds its offset, if it needs one.
    holder: Option<String>,
}

/// A position and a rotation.
type Place = (DVec3, DQuat);

/// Writes the joints that are `kept`, which must form one tree. Without a clip, `pose` is the only frame.
pub(crate) fn write(skeleton: &Skeleton, kept: &[bool], pose: &[Transform], clip: Option<&Clip>) -> Result<String> {
    let rest = in_world(skeleton, &skeleton.rest_pose());
    let mut bones = bones(skeleton, kept, &rest);
    let (frames, frame_time) = clip.map_or((1, 1.0 / 30.0), timing);
    limits::KEYS.check(frames.saturating_mul(skeleton.joints().len()))?;
    let frame = |index: usize, bones: &[Bone]| {
        let mut pose = pose.to_vec();
        clip.inspect(|clip| clip.sample((index as f64 * frame_time) as f32, &mut pose));
        relative(bones, &rest, &in_world(skeleton, &pose))
    };
    let size = bones[1..].iter().map(|bone| bone.offset.length()).fold(0.0, f64::max);
    for index in 0..frames {
        let places = frame(index, &bones);
        for (bone, (position, turn)) in bones.iter_mut().zip(places) {
            bone.slides |= position.distance(bone.offset) > 1e-4 * size;
            bone.turns |= turn.xyz().length() > 1e-5;
        }
    }
    name_holders(&mut bones);
    let mut text = String::from("HIERARCHY\n");
    let order = write_hierarchy(&bones, &mut text);
    _ = writeln!(text, "MOTION\nFrames: {frames}\nFrame Time: {frame_time:.9}");
    let mut angles = vec![DVec3::ZERO; bones.len()];
    for index in 0..frames {
        let places = frame(index, &bones);
        let mut triples = Vec::new();
        for &bone in &order {
            angles[bone] = euler_near(places[bone].1, angles[bone]);
            let Bone { slides, offset, holder, .. } = &bones[bone];
            let position = places[bone].0 - if holder.is_some() { *offset } else { DVec3::ZERO };
            let columns = [holder.as_ref().map(|_| DVec3::ZERO), slides.then_some(position), Some(angles[bone])];
            triples.extend(columns.into_iter().flatten().map(triple));
        }
        _ = writeln!(text, "{}", triples.join(" "));
    }
    Ok(text)
}

fn in_world(skeleton: &Skeleton, pose: &[Transform]) -> Vec<Place> {
    let place =
        |matrix: &glam::DAffine3| (matrix.translation, wide_rotation(decompose(matrix, &Transform::IDENTITY).rotation));
    model_matrices(skeleton, pose).iter().map(place).collect()
}

/// Each bone's channels: its place in its parent's axes, which were the world's at rest.
fn relative(bones: &[Bone], rest: &[Place], posed: &[Place]) -> Vec<Place> {
    let place = |bone: &Bone| (posed[bone.joint].0, posed[bone.joint].1 * rest[bone.joint].1.inverse());
    let local = |bone: &Bone| {
        let (origin, axes) = bone.parent.map_or((DVec3::ZERO, DQuat::IDENTITY), |parent| place(&bones[parent]));
        let (position, turn) = place(bone);
        (axes.inverse() * (position - origin), axes.inverse() * turn)
    };
    bones.iter().map(local).collect()
}

fn bones(skeleton: &Skeleton, kept: &[bool], rest: &[Place]) -> Vec<Bone> {
    let mut bones: Vec<Bone> = Vec::new();
    let mut bone_of_joint = vec![None; kept.len()];
    let mut names = HashSet::new();
    for (index, joint) in skeleton.joints().iter().enumerate().filter(|&(index, _)| kept[index]) {
        let parent: Option<usize> = joint.parent.and_then(|parent| bone_of_joint[parent]);
        let offset = rest[index].0 - parent.map_or(DVec3::ZERO, |parent| rest[bones[parent].joint].0);
        // A name must stay one word, or it could pass for the file's own structure.
        let is_unsafe = |letter: char| letter.is_whitespace() || letter.is_control() || matches!(letter, '{' | '}');
        let name = unused_name(joint.name.replace(is_unsafe, "_"), index, &mut names);
        let bone = bones.len();
        bone_of_joint[index] = Some(bone);
        if let Some(parent) = parent {
            bones[parent].children.push(bone);
        }
        bones.push(Bone {
            joint: index,
            parent,
            children: Vec::new(),
            name,
            offset,
            slides: parent.is_none(),
            turns: false,
            holder: None,
        });
    }
    bones
}

fn name_holders(bones: &mut [Bone]) {
    let mut names: HashSet<String> = bones.iter().map(|bone| bone.name.clone()).collect();
    for bone in bones[1..].iter_mut().filter(|bone| bone.slides && triple(bone.offset) != triple(DVec3::ZERO)) {
        bone.holder = Some(unused_name(format!("{}{HOLDER_SUFFIX}", bone.name), bone.joint, &mut names));
    }
}

fn unused_name(mut name: String, index: usize, names: &mut HashSet<String>) -> String {
    while name.is_empty() || !names.insert(name.clone()) {
        _ = write!(name, "_{index}");
    }
    name
}

/// The number of frames and the seconds between them: the clip's own rate, or 30 a second if its keys are sparse.
fn timing(clip: &Clip) -> (usize, f64) {
    let densest = clip.tracks().iter().map(|track| &track.times).max_by_key(|times| times.len());
    let span = |times: &Vec<f32>| f64::from(times[times.len() - 1] - times[0]) / (times.len() - 1) as f64;
    let gap = densest.filter(|times| times.len() > 1).map_or(f64::INFINITY, span);
    let gap = if gap > 1.0 / 23.0 { 1.0 / 30.0 } else { gap.max(1.0 / 1000.0) };
    let duration = f64::from(clip.duration());
    let steps = (duration / gap).round().max(1.0);
    if duration > 0.0 { ((steps as usize).saturating_add(1), duration / steps) } else { (1, gap) }
}

/// Writes the tree, and gives the bones that have channels in the order of their columns.
fn write_hierarchy(bones: &[Bone], text: &mut String) -> Vec<usize> {
    let mut order = Vec::new();
    // `None` closes a brace.
    let mut waiting = vec![(Some(0), 0)];
    while let Some((bone, mut depth)) = waiting.pop() {
        let mut tabs = "\t".repeat(depth);
        let Some(index) = bone else {
            _ = writeln!(text, "{tabs}}}");
            continue;
        };
        let Bone { name, parent, children, offset, slides, turns, holder, .. } = &bones[index];
        let end_site = |tabs: &str, offset: DVec3| {
            format!("{tabs}End Site\n{tabs}{{\n{tabs}\tOFFSET {}\n{tabs}}}\n", triple(offset))
        };
        let is_end = |parent: usize| {
            bones[parent].children.len() == 1 && name.strip_suffix(END_SUFFIX) == Some(&bones[parent].name)
        };
        if children.is_empty() && !slides && !turns && parent.is_some_and(is_end) {
            text.push_str(&end_site(&tabs, *offset));
            continue;
        }
        let keyword = if parent.is_some() { "JOINT" } else { "ROOT" };
        let opening = |tabs: &str, name: &str, offset: DVec3, channels: &str| {
            let offset = triple(offset);
            format!(
                "{tabs}{keyword} {name}\n{tabs}{{\n{tabs}\tOFFSET {offset}\n{tabs}\tCHANNELS {channels} {ROTATIONS}\n"
            )
        };
        if let Some(holder) = holder {
            text.push_str(&opening(&tabs, holder, *offset, "3"));
            waiting.push((None, depth));
            (depth, tabs) = (depth + 1, tabs + "\t");
        }
        let (own_offset, channels) =
            if *slides { (DVec3::ZERO, "6 Xposition Yposition Zposition") } else { (*offset, "3") };
        text.push_str(&opening(&tabs, name, own_offset, channels));
        if children.is_empty() {
            // Readers need an end, and some need it to have a length.
            text.push_str(&end_site(&format!("{tabs}\t"), *offset * 0.1));
        }
        order.push(index);
        waiting.push((None, depth));
        waiting.extend(children.iter().rev().map(|&child| (Some(child), depth + 1)));
    }
    order
}

/// Degrees about Z, X and Y: of all that give this rotation, those nearest the last frame's, so curves do not jump.
fn euler_near(turn: DQuat, last: DVec3) -> DVec3 {
    let angles = DVec3::from(turn.normalize().to_euler(EulerRot::ZXY)).map(f64::to_degrees);
    let twin = DVec3::new(angles.x + 180.0, 180.0 - angles.y, angles.z + 180.0);
    let [angles, twin] = [angles, twin].map(|angles| angles - ((angles - last) / 360.0).round() * 360.0);
    if twin.distance(last) < angles.distance(last) { twin } else { angles }
}

fn triple(vector: DVec3) -> String {
    // Adding zero turns -0 into 0.
    let [x, y, z] = vector.to_array().map(|value| (value * 1e6).round() / 1e6 + 0.0);
    format!("{x:.6} {y:.6} {z:.6}")
}
