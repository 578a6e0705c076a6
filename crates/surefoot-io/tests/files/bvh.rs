//! BVH, read and written.

use std::f32::consts::FRAC_PI_2;

use surefoot::{Clip, Joint, Keys, Quat, Skeleton, Track, Transform, Vec3};
use surefoot_io::{Model, OpenOptions};

use crate::support::*;

pub fn arm(channels: &str, frames: &[&str]) -> String {
    let (count, length, frames) = (channels.split(' ').count(), frames.len(), frames.join("\n"));
    format!(
        "HIERARCHY\nROOT arm\n{{\n OFFSET 0 0 0\n CHANNELS {count} {channels}\n JOINT bend end\n {{\n  OFFSET 0 1 0\n  \
         CHANNELS 0\n  End Site\n  {{\n   OFFSET 0 0.5 0\n  }}\n }}\n}}\nMOTION\nFrames: {length}\nFrame Time: 0.5\n{frames}\n"
    )
}

fn open(text: &str) -> Model {
    Model::from_bytes(&seed("bvh", text.into())).unwrap()
}

#[test]
fn rotations_apply_in_the_order_of_their_channels() {
    let zxy = open(&arm("Zrotation Xrotation Yrotation", &["90 90 0"]));
    assert_near(position_at(&zxy, 0.0, "bend end"), [0.0, 0.0, 1.0]);
    let xzy = open(&arm("Xrotation Zrotation Yrotation", &["90 90 0"]));
    assert_near(position_at(&xzy, 0.0, "bend end"), [-1.0, 0.0, 0.0]);
}

#[test]
fn positions_may_come_last_or_on_some_axes_only_and_replace_the_offset() {
    let text =
        arm("Zrotation Zposition Xposition", &["0 0 0 1", "90 3 2 4"]).replace("CHANNELS 0", "CHANNELS 1 Yposition");
    assert_near(position_at(&open(&text), 0.5, "bend end"), [-2.0, 0.0, 3.0]);
}

#[test]
fn joint_with_end_in_its_name_is_a_joint() {
    let model = open(&arm("Xrotation", &["0"]).replace("bend end", "End Site"));
    let names: Vec<&str> = model.skeleton().joints().iter().map(|joint| joint.name.as_str()).collect();
    assert_eq!(names, ["arm", "End Site", "End Site_end"]);
}

#[test]
fn reads_the_same_however_it_is_spelt() {
    let text = arm("Xrotation Yposition", &["10 0.5", "20 1.5"]);
    let plain = open(&text);
    let spellings = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n\n"),
        format!("\u{feff}{}", text.trim()),
        format!("# by hand\n{text}\x1a"),
        text.to_lowercase(),
        text.replace(": ", ":"),
        text.replace(": ", " :\t"),
        text.replace("arm\n{", "arm{"),
        text.replace(".5", ",5"),
        text.replace("0.5", ".5e0"),
        text.replace("10 ", "10\n"),
    ];
    for spelling in spellings {
        let model = open(&spelling);
        assert_eq!(
            (model.skeleton(), model.clips(), model.warnings()),
            (plain.skeleton(), plain.clips(), &[][..]),
            "{spelling:?}"
        );
    }
}

#[test]
fn joint_of_a_latin_1_file_is_found_by_its_real_name() {
    let text = arm("Xrotation", &["10"]).replace("ROOT arm", "ROOT épaule");
    let model = Model::from_bytes(&text.chars().map(|letter| letter as u8).collect::<Vec<_>>()).unwrap();
    assert_eq!(model.skeleton().joints()[0].name, "\u{fffd}paule");
    assert_eq!(["épaule", "/épaule/bend end"].map(|name| model.skeleton().find(name)), [Ok(0), Ok(1)]);
}

#[test]
fn bad_lines_are_named() {
    let text = arm("Xrotation Yposition", &["10 0.5", "20 1.5"]);
    let faults = [
        ("Frames: 2", "Frames: 4000000000", "claims 4000000000 frames"),
        ("Frames: 2", "Frames: 4", "holds 2"),
        ("Frames: 2", "Frames: -1", "line 17"),
        ("20", "inf", "line 20 has \"inf\""),
        ("10 0.5", "10 0.5 7", "line 19 does not have 2 numbers"),
        ("Time: 0.5", "Time: 0", "frame time"),
        ("Xrotation", "Wrotation", "line 5"),
        ("}\nMOTION", "MOTION", "line 15"),
    ];
    for (good, bad, words) in faults {
        refused(Model::from_bytes(text.replace(good, bad).as_bytes()), words);
    }
}

/// A person who glides along Z, in a file with these units, whose rest pose and world are each turned.
fn capture(unit: f32, rest_turn: Quat, world_turn: Quat, hips: Transform) -> String {
    let offset =
        |parent: Option<usize>, offset: Vec3| if parent.is_some() { rest_turn * offset * unit } else { Vec3::ZERO };
    let joints = person()
        .into_iter()
        .map(|(name, parent, at)| Joint::new(name, parent, Transform::from_translation(offset(parent, at))));
    let places = [0.0, 2.0].map(|z| world_turn * (hips.translation + Vec3::new(0.0, 0.0, z - 5.0)) * unit);
    let turn = world_turn * hips.rotation * rest_turn.inverse();
    let tracks = vec![
        Track::new(0, vec![0.0, 1.0], Keys::Translation(places.into())),
        Track::new(0, vec![0.0], Keys::Rotation(vec![turn])),
    ];
    let clip = Clip::new("", tracks).unwrap();
    Model::new(Skeleton::new(joints).unwrap(), Vec::new(), Vec::new()).unwrap().to_bvh(Some(&clip)).unwrap()
}

#[test]
fn person_stands_on_the_floor_with_y_up_in_any_axes_and_units() {
    let (y_up, z_up) = (Quat::IDENTITY, Quat::from_axis_angle(Vec3::X, FRAC_PI_2));
    for unit in [1.0, 100.0, 39.37] {
        for (rest_turn, world_turn) in [(y_up, y_up), (z_up, z_up), (y_up, z_up), (z_up, y_up)] {
            let model = open(&capture(unit, rest_turn, world_turn, Transform::from_translation(Vec3::Y * 0.97)));
            assert_near(position_at(&model, 1.0, "LeftToeBase") * (1.0 / unit), [0.1, 0.02, -2.87]);
            let floor = rest_position(&model, "LeftToeBase_end").y / unit;
            assert!((floor - 0.012).abs() < 1e-3, "{floor}");
            assert_near(rest_position(&model, "Head") * (1.0 / unit), [0.0, 1.62, 0.0]);
            assert_eq!(model.warnings().len(), usize::from(world_turn == z_up));
        }
    }
}

#[test]
fn person_lying_along_z_is_not_stood_on_end_unless_asked() {
    let prone = Transform::new(Vec3::Y * 0.15, Quat::from_axis_angle(Vec3::X, FRAC_PI_2));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("CRAWL.BVH");
    std::fs::write(&path, capture(1.0, Quat::IDENTITY, Quat::IDENTITY, prone)).unwrap();
    let model = Model::open(&path).unwrap();
    assert_eq!(model.clips()[0].name(), "CRAWL");
    assert_near(position_at(&model, 0.0, "Head"), [0.0, 0.15, -4.35]);
    let turned = Model::open_with(&path, &OpenOptions::new().with_bvh_z_up(true)).unwrap();
    assert_near(position_at(&turned, 0.0, "Head"), [0.0, -4.35, -0.15]);
}

#[test]
fn written_joints_land_where_the_clip_puts_them_whatever_their_axes_and_scale() {
    for seed in 0..8 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let joint = |index: usize| {
            let parent = (index > 0 && !(seed == 0 && index == 3)).then(|| rng.usize(..index));
            let rest = Transform::new(random_turn(&mut rng) * Vec3::X, random_turn(&mut rng));
            Joint::new(format!("j{index}"), parent, rest.with_scale(Vec3::ONE * [1.0, 0.5, 2.0, -1.0][rng.usize(..4)]))
        };
        let skeleton = Skeleton::new((0..8).map(joint)).unwrap();
        let model = Model::new(skeleton.clone(), Vec::new(), vec![flailing(&skeleton, seed)]).unwrap();
        let copy = open(&model.to_bvh(model.clips().first()).unwrap());
        for (time, joint) in
            [0.0, 0.5, 1.0].into_iter().flat_map(|time| skeleton.joints().iter().map(move |joint| (time, joint)))
        {
            assert_near(position_at(&copy, time, &joint.name), position_at(&model, time, &joint.name));
        }
    }
}

/// three.js adds a position to its joint's offset, and Blender replaces the offset with it.
#[test]
fn written_joint_with_positions_has_no_offset_and_the_rest_pose_is_kept() {
    let (skeleton, knee) = (person_skeleton(), person_skeleton().find("LeftLeg").unwrap());
    let stretch = Track::new(knee, vec![0.0, 1.0], Keys::Translation(vec![Vec3::Y * -0.42, Vec3::Y * -0.6]));
    let clip = Clip::new("", vec![stretch]).unwrap();
    let model = Model::new(skeleton, Vec::new(), vec![clip]).unwrap();
    let text = model.to_bvh(model.clips().first()).unwrap();
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let offsets: Vec<&str> =
        lines.windows(2).filter(|pair| pair[1].contains("Xposition")).map(|pair| pair[0]).collect();
    assert_eq!(offsets, ["OFFSET 0.000000 0.000000 0.000000"; 2]);
    let copy = open(&text);
    assert_near(position_at(&copy, 1.0, "LeftFoot"), position_at(&model, 1.0, "LeftFoot"));
    assert_near(rest_position(&copy, "LeftLeg") - rest_position(&copy, "Hips"), [0.1, -0.47, 0.01]);
}

#[test]
fn writing_twice_gives_the_same_joints_and_what_is_lost_is_named() {
    let mut once = open(&flailing_person().to_bvh(None).unwrap());
    assert_eq!(open(&once.to_bvh(None).unwrap()).skeleton().joints().len(), once.skeleton().joints().len());
    once.add_clip(flailing(once.skeleton(), 3));
    assert_eq!(once.losses("out.bvh"), ["BVH holds one clip, so the others are left out: \"flail\""]);
}

#[test]
fn names_cannot_break_out_of_their_line() {
    let names = ["a\n}\nMOTION", "", "same", "same", "\u{1b}[2J {"];
    let joints = (0_usize..)
        .zip(names)
        .map(|(index, name)| Joint::new(name, index.checked_sub(1), Transform::from_translation(Vec3::Y)));
    let copy = open(&Model::new(Skeleton::new(joints).unwrap(), Vec::new(), Vec::new()).unwrap().to_bvh(None).unwrap());
    let names: Vec<&str> = copy.skeleton().joints().iter().map(|joint| joint.name.as_str()).collect();
    assert_eq!(names[..5], ["a___MOTION", "_1", "same", "same_3", "_[2J__"]);
}
