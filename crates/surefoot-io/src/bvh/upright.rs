//! Standing a capture up. BVH says neither which way is up nor where the floor is.

use glam::{DQuat, DVec3};
use surefoot::{Clip, Humanoid, Keys, Part, Skeleton, Track, Transform, Warning, WarningKind};

use super::read::Capture;
use crate::error::Result;
use crate::math::{model_matrices, narrow, narrow_rotation, wide, wide_rotation};

/// Frames that are looked at, spread over the clip.
const SAMPLES: usize = 31;
/// A lowest joint within this share of the skeleton's size from 0 is on the floor.
const ON_FLOOR: f64 = 0.1;

/// Joints' positions in the world.
type Figure = Vec<DVec3>;

/// Turns a capture with Z up to have Y up, and stands a person's rest pose upright on the floor, at the origin.
/// Neither changes the motion in any other way. `z_up` overrules the guess.
pub(crate) fn stand_upright(
    capture: Capture,
    name: &str,
    z_up: Option<bool>,
) -> Result<(Skeleton, Clip, Vec<Warning>)> {
    // No capture of one person has more, and the search for a body slows with the square of this.
    const MOST_JOINTS_OF_A_PERSON: usize = 1000;
    let Capture { mut joints, tracks, mut warnings } = capture;
    let (skeleton, mut clip) = (Skeleton::new(joints.clone())?, Clip::new(name, tracks)?);
    let humanoid = (joints.len() <= MOST_JOINTS_OF_A_PERSON).then(|| Humanoid::detect(&skeleton, &[])).flatten();
    let rest = figure(&skeleton, &skeleton.rest_pose());
    let mut frames: Vec<Figure> = (0..SAMPLES).map(|sample| frame(&skeleton, &clip, sample)).collect();
    let mut turn = DQuat::IDENTITY;
    if z_up.unwrap_or_else(|| has_z_up(humanoid.as_ref(), &rest, &frames)) {
        turn = DQuat::from_rotation_x(-std::f64::consts::FRAC_PI_2);
        clip = Clip::new(name, clip.tracks().iter().map(|track| turned(&skeleton, track, turn)).collect())?;
        frames.iter_mut().flatten().for_each(|position| *position = turn * *position);
        for root in joints.iter_mut().filter(|joint| joint.parent.is_none()) {
            root.rest = Transform::new(narrow(turn * wide(root.rest.translation)), narrow_rotation(turn));
        }
        warnings.extend(
            z_up.is_none()
                .then(|| Warning::new(WarningKind::Converted, "it seems to have Z up, and was turned to have Y up")),
        );
    }
    let Some(humanoid) = humanoid else { return Ok((Skeleton::new(joints)?, clip, warnings)) };

    // Only what the clip overwrites may change, or the motion would.
    let standing = Skeleton::new(joints.clone())?.standing(&humanoid, &clip);
    for track in clip.tracks().iter().filter(|track| matches!(track.keys, Keys::Rotation(_))) {
        standing.iter().for_each(|it| joints[track.joint].rest.rotation = it.joints()[track.joint].rest.rotation);
    }
    let hips = humanoid.joint(Part::Hips);
    let carrier = |is_wanted: fn(&Keys) -> bool| {
        let lineage = std::iter::successors(hips, |&joint| skeleton.joints()[joint].parent);
        lineage
            .into_iter()
            .find(|&joint| clip.tracks().iter().any(|track| track.joint == joint && is_wanted(&track.keys)))
    };
    let above = |joint: usize| if skeleton.joints()[joint].parent.is_some() { turn } else { DQuat::IDENTITY };
    if let Some(joint) = carrier(|keys| matches!(keys, Keys::Rotation(_))).filter(|_| standing.is_none()) {
        let upright = DQuat::from_rotation_arc(nearest_axis(turn * head_way(&humanoid, &rest)), DVec3::Y);
        joints[joint].rest.rotation = narrow_rotation(above(joint).inverse() * upright * turn);
    }
    if let Some((joint, hips)) = carrier(|keys| matches!(keys, Keys::Translation(_))).zip(hips) {
        let skeleton = Skeleton::new(joints.clone())?;
        let rest = figure(&skeleton, &skeleton.rest_pose());
        // A toe's joint rides a little above the floor, and the clip shows how much.
        let clearance = Some(floor(&frames, 1)).filter(|height| (0.0..0.5 * ON_FLOOR * size(&rest)).contains(height));
        let shift = DVec3::new(-rest[hips].x, clearance.unwrap_or(0.0) - lowest(&rest, 1), -rest[hips].z);
        joints[joint].rest.translation = narrow(wide(joints[joint].rest.translation) + above(joint).inverse() * shift);
    }
    Ok((Skeleton::new(joints)?, clip, warnings))
}

/// Three signs vote, since a person may lie down, a rest pose may lie on its back, and a floor may be anywhere.
fn has_z_up(humanoid: Option<&Humanoid>, rest: &Figure, frames: &[Figure]) -> bool {
    let has_floor = |axis: usize| floor(frames, axis).abs() < ON_FLOOR * size(rest);
    let Some(humanoid) = humanoid else {
        // An animal's shape tells nothing, and neither does the floor under a few joints.
        const FEWEST_JOINTS_OF_A_CREATURE: usize = 12;
        let rides_high = frames.iter().all(|frame| frame[0].z > 2.0 * ON_FLOOR * size(rest));
        return rest.len() >= FEWEST_JOINTS_OF_A_CREATURE && rides_high && has_floor(2) && !has_floor(1);
    };
    let moving = nearest_axis(frames.iter().map(|frame| head_way(humanoid, frame).normalize_or_zero()).sum());
    let resting = nearest_axis(head_way(humanoid, rest));
    let votes = |axis: usize| {
        3 * u8::from(moving == DVec3::AXES[axis])
            + 2 * u8::from(resting == DVec3::AXES[axis])
            + 2 * u8::from(has_floor(axis))
    };
    votes(2) > votes(1)
}

/// From between the feet to the head, or to what the skeleton has in their place.
fn head_way(humanoid: &Humanoid, figure: &Figure) -> DVec3 {
    let first =
        |parts: &[Part]| parts.iter().find_map(|&part| humanoid.joint(part)).map_or(DVec3::ZERO, |joint| figure[joint]);
    let left = first(&[Part::LeftFoot, Part::LeftLowerLeg, Part::LeftUpperLeg]);
    let right = first(&[Part::RightFoot, Part::RightLowerLeg, Part::RightUpperLeg]);
    first(&[Part::Head, Part::Neck, Part::Chest, Part::Spine, Part::Hips]) - left.midpoint(right)
}

fn nearest_axis(way: DVec3) -> DVec3 {
    let axis = way.abs().max_position();
    DVec3::AXES[axis] * way[axis].signum()
}

fn frame(skeleton: &Skeleton, clip: &Clip, sample: usize) -> Figure {
    let mut pose = skeleton.rest_pose();
    clip.sample(clip.duration() * sample as f32 / (SAMPLES - 1) as f32, &mut pose);
    figure(skeleton, &pose)
}

fn figure(skeleton: &Skeleton, pose: &[Transform]) -> Figure {
    model_matrices(skeleton, pose).iter().map(|matrix| matrix.translation).collect()
}

fn lowest(figure: &Figure, axis: usize) -> f64 {
    figure.iter().map(|position| position[axis]).fold(f64::INFINITY, f64::min)
}

/// The median over the frames of the lowest joint.
fn floor(frames: &[Figure], axis: usize) -> f64 {
    let mut heights: Vec<f64> = frames.iter().map(|frame| lowest(frame, axis)).collect();
    heights.sort_by(f64::total_cmp);
    heights[heights.len() / 2]
}

/// The longest side of the box around the joints.
fn size(figure: &Figure) -> f64 {
    let corner = |pick: fn(DVec3, DVec3) -> DVec3| figure.iter().copied().reduce(pick).unwrap_or_default();
    (corner(DVec3::max) - corner(DVec3::min)).max_element()
}

/// A track in a world that has been turned, which changes only those of roots.
fn turned(skeleton: &Skeleton, track: &Track, turn: DQuat) -> Track {
    let mut track = track.clone();
    match &mut track.keys {
        _ if skeleton.joints()[track.joint].parent.is_some() => {}
        Keys::Translation(keys) => keys.iter_mut().for_each(|key| *key = narrow(turn * wide(*key))),
        Keys::Rotation(keys) => keys.iter_mut().for_each(|key| *key = narrow_rotation(turn * wide_rotation(*key))),
        _ => {}
    }
    track
}
