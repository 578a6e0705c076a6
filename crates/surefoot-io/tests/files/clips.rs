//! Finding clips, and taking them from other files.

use surefoot::{Clip, Joint, Keys, Quat, Skeleton, SkinPoint, Track, Transform, Vec3};
use surefoot_io::{ClipFile, ErrorKind, Mesh, Model, OpenOptions};

use crate::support::*;

use surefoot::{Warning, WarningKind};

fn with_clips(names: &[&str]) -> Model {
    let clip = |name: &&str| Clip::new(*name, flailing(&person_skeleton(), 1).tracks().to_vec()).unwrap();
    Model::new(person_skeleton(), Vec::new(), names.iter().map(clip).collect()).unwrap()
}

/// The person, with each joint changed.
fn changed(mut change: impl FnMut(&mut Joint)) -> Model {
    let mut joints = person_skeleton().joints().to_vec();
    joints.iter_mut().for_each(&mut change);
    Model::new(Skeleton::new(joints).unwrap(), Vec::new(), Vec::new()).unwrap()
}

fn fitted(mut target: Model, source: &Model) -> Model {
    target.add_clip(target.fit_clip(source, &source.clips()[0]).unwrap().clip);
    target
}

#[test]
fn clip_is_found_by_name_before_index_and_the_error_lists_likely_ones() {
    let model = with_clips(&["Idle", "0", "Armature|Run", "A", "B", "C", "D", "E", "Walking_A", "Walking_B"])
        .with_label("knight.glb");
    assert_eq!(["Idle", "0", "3", "run", "IDLE"].map(|name| model.find_clip(name).unwrap()), [0, 1, 3, 2, 0]);
    refused(model.find_clip("walk"), "knight.glb has no clip \"walk\"\n  its clips include: Walking_A, Walking_B, ");
    assert!(!with_clips(&["\u{1b}[2J"]).find_clip("10").unwrap_err().to_string().contains('\u{1b}'));
}

#[test]
fn file_and_name_are_split_at_the_right_hash() {
    let folder = tempfile::tempdir().unwrap();
    with_clips(&["Walk", "Run #2"]).save(folder.path().join("pack #1.glb")).unwrap();
    with_clips(&["mixamo.com"]).save(folder.path().join("Strut.glb")).unwrap();
    let open = |name: &str| ClipFile::open(folder.path().join(name), &OpenOptions::new());
    for (reference, name) in [("pack #1.glb#Run #2", "Run #2"), ("pack #1.glb#0", "Walk"), ("Strut.glb", "Strut")] {
        assert!(ClipFile::exists(folder.path().join(reference)));
        assert_eq!(open(reference).unwrap().clip().unwrap().name(), name);
    }
    refused(open("pack #1.glb").unwrap().clip(), "choose one, as in pack #1.glb#NAME\n  its clips are: Walk, Run #2");
    refused(open("pack #1.glb#Jump"), "has no clip \"Jump\"");
    refused(open("gone.glb#Walk"), "gone.glb: there is no such file");
}

#[test]
fn names_match_across_namespaces_and_keys_are_copied_exactly() {
    let source = flailing_person();
    let mut tracks = source.clips()[0].tracks().to_vec();
    tracks.sort_by_key(|track| track.joint);
    for prefix in ["", "mixamorig:", "rig|ns1:ns2:"] {
        let target = changed(|joint| joint.name = format!("{prefix}{}", joint.name.to_lowercase()));
        assert!(fitted(target, &source).clips()[0].tracks() == tracks, "{prefix}");
    }
    let prefixed = fitted(changed(|joint| joint.name = format!("mixamorig:{}", joint.name)), &source);
    assert!(
        fitted(changed(|joint| joint.name = format!("mixamorig{}", joint.name)), &prefixed).clips()[0].tracks()
            == tracks
    );
}

/// The person as Blender exports Mixamo's: in centimetres, under an armature that is scaled down and turned.
fn in_armature() -> Model {
    let armature = Transform::new(Vec3::ZERO, Quat::from_axis_angle(Vec3::X, 1.5)).with_scale(Vec3::ONE * 0.01);
    let lowered = |(name, parent, offset): (String, Option<usize>, Vec3)| {
        let turn = if parent.is_none() { armature.rotation.inverse() } else { Quat::IDENTITY };
        Joint::new(name, Some(parent.map_or(0, |parent| parent + 1)), Transform::new(turn * offset * 100.0, turn))
    };
    let joints = [Joint::new("Armature", None, armature)].into_iter().chain(person().into_iter().map(lowered));
    let mesh = Mesh::new("skin", vec![SkinPoint::rigid(Vec3::Y, 1); 3], vec![[0, 1, 2]]);
    Model::new(Skeleton::new(joints).unwrap(), vec![mesh], Vec::new()).unwrap()
}

#[test]
fn motion_survives_other_units_and_the_nodes_around_a_skeleton() {
    let source = flailing_person();
    let wrapped = fitted(in_armature(), &source);
    let back = fitted(changed(|_| {}), &wrapped);
    let giant = fitted(changed(|joint| joint.rest.translation = joint.rest.translation * 100.0), &source);
    for (model, unit) in [(wrapped, 1.0), (back, 1.0), (giant, 100.0)] {
        for (time, joint) in [(0.0, "LeftHand"), (0.52, "RightFoot"), (1.0, "Head")] {
            assert_near(position_at(&model, time, joint) * (1.0 / unit), position_at(&source, time, joint));
        }
    }
}

#[test]
fn joints_that_the_character_lacks_are_named() {
    let source = flailing_person();
    let target = changed(|joint| joint.name = joint.name.replace("LeftHand", "Hook"));
    let warnings = target.fit_clip(&source, &source.clips()[0]).unwrap().warnings;
    let message = "clip \"flail\" moves joints that the character lacks: \"LeftHand\"";
    assert_eq!(warnings, [Warning::new(WarningKind::LeftOut, message)]);
}

#[test]
fn other_skeletons_are_told_apart_with_the_reason() {
    let source = flailing_person();
    let long_legs = changed(|joint| joint.rest.translation.y *= if joint.name.ends_with("Foot") { 1.3 } else { 1.0 });
    let others = [
        (changed(|joint| joint.name.push_str("_bone")), "only 0 of 21 joints match by name"),
        (
            changed(|joint| joint.parent = if joint.name == "LeftUpLeg" { Some(1) } else { joint.parent }),
            "\"LeftUpLeg\" hangs from another joint",
        ),
        (
            changed(|joint| joint.rest.translation = Vec3::X * joint.rest.translation.length()),
            "lies along another axis",
        ),
        (long_legs.clone(), "their proportions differ, most at \"RightFoot\""),
    ];
    for (target, reason) in others {
        assert_eq!(refused(target.fit_clip(&source, &source.clips()[0]), reason).kind(), ErrorKind::DifferentSkeleton);
    }
    let mut pose = long_legs.pose().to_vec();
    long_legs.fit_clip_loosely(&source, &source.clips()[0]).unwrap().clip.sample(0.5, &mut pose);
    assert_eq!(
        (pose[7].translation, pose[7].rotation),
        (long_legs.pose()[7].translation, pose_at(&source, 0.5)[7].rotation)
    );
}

#[test]
fn clip_made_on_bones_that_are_rolled_is_retargeted_without_a_twist() {
    let roll = Quat::from_axis_angle(Vec3::Y, std::f32::consts::FRAC_PI_2);
    let mut joints = person_skeleton().joints().to_vec();
    let [thigh, shin] = ["LeftUpLeg", "LeftLeg"].map(|name| person_skeleton().find(name).unwrap());
    joints[thigh].rest.rotation = roll;
    joints[shin].rest = Transform::new(Vec3::ZERO, roll.inverse()) * joints[shin].rest;
    let swing = Quat::from_axis_angle(Vec3::X, 0.5);
    let clip =
        Clip::new("kick", vec![Track::new(thigh, vec![0.0, 1.0], Keys::Rotation(vec![roll, swing * roll]))]).unwrap();
    let skin = Mesh::new("skin", vec![SkinPoint::rigid(Vec3::Y, 0); 3], vec![[0, 1, 2]]);
    for meshes in [Vec::new(), vec![skin]] {
        let (source, mut target) =
            (Model::new(Skeleton::new(joints.clone()).unwrap(), meshes, vec![clip.clone()]).unwrap(), changed(|_| {}));
        refused(target.fit_clip(&source, &clip), "the axes of \"LeftUpLeg\" are turned");
        target.add_clip(target.adapt_clip(target.humanoid().as_ref(), &source, &clip).unwrap().clip);
        assert!(pose_at(&target, 1.0)[thigh].rotation.angle_to(swing) < 0.02);
    }
}
