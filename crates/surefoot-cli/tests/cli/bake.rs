use surefoot::{Quat, Transform, Vec3};
use surefoot_io::Model;
use surefoot_stage::mannequin::WALK_SPEED;

use crate::sandbox::{Sandbox, figure};

/// Ground from z = -3 to 4, with a kerb 0.15 high at z = 1.
const KERB: &str = "\
v -3 0 -3\nv 3 0 -3\nv -3 0 1\nv 3 0 1\nv -3 .15 1\nv 3 .15 1\nv -3 .15 4\nv 3 .15 4\nf 1 3 4 2\nf 3 5 6 4\nf 5 7 8 6\n";

fn pose_at(model: &Model, clip: &str, time: f32) -> Vec<Transform> {
    let mut pose = model.pose().to_vec();
    model.clips()[model.find_clip(clip).unwrap()].sample(time, &mut pose);
    pose
}

pub fn joint_at(model: &Model, clip: &str, joint: &str, time: f32) -> Transform {
    model.skeleton().model_transform(&pose_at(model, clip, time), model.find_joint(joint).unwrap())
}

fn duration(model: &Model, clip: &str) -> f32 {
    model.clips()[model.find_clip(clip).unwrap()].duration()
}

#[test]
fn origin_follows_the_path_and_the_ground_and_each_frame_is_the_clips() {
    let sandbox = Sandbox::new();
    sandbox.write("kerb.obj", KERB);
    sandbox.succeeds("bake mannequin --clip walk --world kerb.obj --path '-1,9,0 -1,0,2 1,0,2' --speed 0.8 --fps 20 --name mine -o out.gltf");
    let model = sandbox.open("out.gltf");
    assert_eq!(duration(&model, "mine"), 5.0);
    for (time, origin, facing) in
        [(1.2, [-1.0, 0.0, 0.96], Vec3::Z), (2.5, [-1.0, 0.15, 2.0], Vec3::Z), (5.0, [1.0, 0.15, 2.0], Vec3::X)]
    {
        let root = joint_at(&model, "mine", "surefoot_root", time);
        assert!(root.translation.distance(origin.into()) < 1e-4, "{root:?}");
        assert!((root.rotation * Vec3::Z).distance(facing) < 1e-3, "{root:?}");
        let arm = |clip, time| pose_at(&model, clip, time)[model.find_joint("leftUpperArm").unwrap()].rotation;
        assert!(arm("mine", time).angle_to(arm("walk", time % duration(&model, "walk"))) < 1e-3);
    }
}

#[test]
fn stairs_slow_the_walk_unless_a_speed_is_given() {
    let sandbox = Sandbox::new();
    let tread = |stair: u8| {
        let (y, z) = (0.17 * f32::from(stair), 0.3 * f32::from(stair));
        let [near, far] = [if stair == 0 { -4.0 } else { z }, if stair == 8 { 9.0 } else { z + 0.3 }];
        format!("v -3 {y} {near}\nv -3 {y} {far}\nv 3 {y} {far}\nv 3 {y} {near}\nf -4 -3 -2 -1\n")
    };
    sandbox.write("stairs.obj", &(0..=8).map(tread).collect::<String>());
    let walk = "bake mannequin --clip walk --world stairs.obj --path '0,0,-2 0,1.36,4' -o out.glb";
    let seconds = |options: &str| figure(&sandbox.succeeds(&format!("{walk} {options}")), "frames,");

    let (unadvised, advised) = (seconds("--set feet.pace=0"), seconds(""));
    assert!(advised > unadvised + 1.0, "{advised} s against {unadvised} s");
    let end = joint_at(&sandbox.open("out.glb"), "baked", "surefoot_root", 99.0).translation;
    assert!(end.distance(Vec3::new(0.0, 1.36, 4.0)) < 0.03, "{end:?}");
    assert_eq!(seconds("--no-ik"), advised);
    assert_eq!(seconds("--speed 1.2"), 5.0);
    assert_eq!(seconds("--seconds 3"), 3.0);
}

#[test]
fn report_gives_quality_and_rays_and_the_clips_own_speed_does_not_slide() {
    let sandbox = Sandbox::new();
    let walk = "bake mannequin --clip walk --path '0,0,0 -3,0,-4' --no-ik -o out.glb";
    let seconds = figure(&sandbox.succeeds(walk), "frames,");
    assert!((5.0 / seconds / WALK_SPEED - 1.0).abs() < 0.05, "the default speed is not the clip's: {seconds} s");
    let report = sandbox.succeeds(&format!("{walk} --speed {WALK_SPEED}"));
    assert!(figure(&report, "feet: sink") < 0.1 && figure(&report, "slide") < 15.0, "{report}");
    assert!(report.ends_with("rays: mean 0.00, most 0\n"), "{report}");
    let with_ik = sandbox.succeeds(&walk.replace("--no-ik", ""));
    assert!(figure(&with_ik, "mean") > 0.0 && figure(&with_ik, "most") >= figure(&with_ik, "mean"), "{with_ik}");
    let hurried = sandbox.succeeds("bake mannequin --clip walk --path '0,0,0 0,0,9' --speed 2 --no-ik -o out.glb");
    assert!(figure(&hurried, "slide") > 200.0, "{hurried}");
}

/// Saves the mannequin with the hips of its walk raised, as `name`.
fn save_raised(sandbox: &Sandbox, name: &str, rise: f32) {
    let mut model = surefoot_stage::mannequin::model(1.75).unwrap();
    let mut tracks = model.clips()[model.find_clip("walk").unwrap()].tracks().to_vec();
    for track in tracks.iter_mut().filter(|track| Ok(track.joint) == model.find_joint("hips")) {
        if let surefoot::Keys::Translation(keys) = &mut track.keys {
            keys.iter_mut().for_each(|key| key.y += rise);
        }
    }
    model.add_clip(surefoot::Clip::new("walk", tracks).unwrap());
    model.save(sandbox.path(name)).unwrap();
}

#[test]
fn report_gives_the_depth_that_a_viewer_sees_whatever_the_rig_calls_feet() {
    let sandbox = Sandbox::new();
    save_raised(&sandbox, "low.glb", -0.06);
    save_raised(&sandbox, "high.glb", 0.06);
    let arms = ["left", "right"].map(|side| ["UpperArm", "LowerArm", "Hand"].map(|part| format!("{side}{part}")));
    sandbox.write("arms.json", &serde_json::json!({"feet": {"legs": arms}}).to_string());
    for options in ["", "--rig arms.json"] {
        let report = sandbox.succeeds(&format!("bake low.glb --clip walk --no-ik {options} -o out.glb"));
        assert!((figure(&report, "seen: sink") - 60.0).abs() < 8.0 && figure(&report, "feet: sink") < 0.1, "{report}");
    }
    let report = sandbox.succeeds("bake high.glb --clip walk --no-ik -o out.glb");
    assert!((figure(&report, "never nearer the ground than") - 60.0).abs() < 8.0, "{report}");
}

#[test]
fn level_far_from_the_origin_is_walked_as_it_is_at_the_origin() {
    let (sandbox, far) = (Sandbox::new(), 4_000_000.1);
    let shifted = |line: &str| match line.rsplit_once(' ').filter(|_| line.starts_with('v')) {
        Some((start, z)) => format!("{start} {}\n", z.parse::<f64>().unwrap() + far),
        None => format!("{line}\n"),
    };
    sandbox.write("near.obj", KERB);
    sandbox.write("far.obj", &KERB.lines().map(shifted).collect::<String>());
    let bake = |name: &str, z: f64| {
        let (path, look) = (format!("0,0,{} 0,0,{}", z - 1.0, z + 3.0), format!("90,2,{z}"));
        sandbox.succeeds(&format!(
            "bake mannequin --clip walk --world {name}.obj --path '{path}' --look {look} -o {name}.glb"
        ));
        sandbox.open(&format!("{name}.glb"))
    };
    let (near, moved) = (bake("near", 0.0), bake("far", far));
    for (time, joint) in [0.9, 1.7, 2.3].into_iter().flat_map(|time| [(time, "leftFoot"), (time, "head")]) {
        let mut pose = pose_at(&moved, "baked", time);
        let origin = &mut pose[moved.find_joint("surefoot_origin").unwrap()].translation;
        origin.z = (f64::from(origin.z) - far) as f32;
        let (ours, right) = (
            moved.skeleton().model_transform(&pose, moved.find_joint(joint).unwrap()),
            joint_at(&near, "baked", joint, time),
        );
        assert!(
            ours.translation.distance(right.translation) < 2e-3 && ours.rotation.angle_to(right.rotation) < 0.02,
            "{joint} at {time} s"
        );
    }
}

#[test]
fn walk_that_would_not_fit_in_memory_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.save_mannequin("busy.gltf", |json| {
        let first = json["nodes"].as_array().unwrap().len();
        json["nodes"].as_array_mut().unwrap().resize(first + 1000, serde_json::json!({}));
        let mut busy = json["animations"][0].clone();
        let turn =
            busy["channels"].as_array().unwrap().iter().find(|it| it["target"]["path"] == "rotation").unwrap().clone();
        busy["name"] = "busy".into();
        busy["channels"].as_array_mut().unwrap().extend(
            (first..first + 1000).map(
                |node| serde_json::json!({"sampler": turn["sampler"], "target": {"node": node, "path": "rotation"}}),
            ),
        );
        json["animations"].as_array_mut().unwrap().push(busy);
    });
    for (clip, output) in [("busy", "out.glb"), ("idle", "out.gif")] {
        let error = sandbox.fails(&format!("bake busy.gltf --clip {clip} --seconds 1900 -o {output}"));
        assert!(error.contains("114001 frames of 10") && error.contains("shorten it"), "{error}");
    }
}

#[test]
fn with_no_path_it_stays_for_one_pass_or_for_the_seconds_given() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("bake mannequin --clip idle -o once.glb");
    sandbox.succeeds("bake mannequin --clip 0 --seconds 0.5 --path 2,0,-1 --live -o short.glb");
    let (once, short) = (sandbox.open("once.glb"), sandbox.open("short.glb"));
    assert!((duration(&once, "baked") - duration(&once, "idle")).abs() < 1.0 / 60.0);
    assert_eq!(duration(&short, "baked"), 0.5);
    assert_eq!(joint_at(&short, "baked", "surefoot_root", 0.5).translation, Vec3::new(2.0, 0.0, -1.0));
}

#[test]
fn clip_with_root_motion_is_followed_or_laid_along_a_path() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("bake mannequin --clip walk --path '5,0,0 5,0,3 8,0,3' --no-ik --name take -o take.glb");
    sandbox.succeeds("bake take.glb --clip take --no-ik -o own.glb");
    sandbox.succeeds("bake take.glb --clip take --no-ik --path '0,0,0 -4,0,0' --speed 1 -o laid.glb");
    let [take, own, laid] = ["take.glb", "own.glb", "laid.glb"].map(|name| sandbox.open(name));
    for time in [0.0, 1.0, 2.5, 4.0] {
        let foot = |model, clip| joint_at(model, clip, "leftFoot", time).translation;
        assert!(foot(&own, "baked").distance(foot(&take, "take")) < 1e-3, "at {time} s");
        assert!(joint_at(&laid, "baked", "hips", time).translation.distance(Vec3::new(-time, 0.9, 0.0)) < 0.45);
    }
}

#[test]
fn backwards_clip_is_turned_so_that_it_travels_along_the_path() {
    let sandbox = Sandbox::new();
    let mut model = surefoot_stage::mannequin::model(1.75).unwrap();
    let mut tracks = model.clips()[model.find_clip("walk").unwrap()].tracks().to_vec();
    for track in &mut tracks {
        match &mut track.keys {
            surefoot::Keys::Rotation(keys) => keys.reverse(),
            surefoot::Keys::Translation(keys) => keys.reverse(),
            _ => {}
        }
    }
    model.add_clip(surefoot::Clip::new("back", tracks).unwrap());
    model.save(sandbox.path("back.glb")).unwrap();
    sandbox.succeeds("bake back.glb --clip back --path '0,0,0 0,0,-2' --no-ik -o out.glb");
    assert!(joint_at(&sandbox.open("out.glb"), "baked", "surefoot_root", 1.0).rotation.angle_to(Quat::IDENTITY) < 0.05);
}

#[test]
fn pictures_are_told_by_their_extension() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("bake mannequin --clip walk --seconds 0.2 --size 32x32 -o film.GIF");
    sandbox.succeeds(
        "bake mannequin --clip walk --view feet --span 0.2,0.6 --stills 2 --angle -30,10 --size 32x32 -o sheet.png",
    );
    assert!(sandbox.read("film.GIF").starts_with(b"GIF89a") && sandbox.read("sheet.png").starts_with(b"\x89PNG"));
    assert!(sandbox.fails("bake mannequin --clip walk --span 7,8 -o late.png").contains("no frames from 7 s to 8 s"));
}

#[test]
fn errors_name_the_cause_and_what_to_do_and_leave_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("kerb.obj", KERB);
    sandbox.write("out.glb", "precious");
    sandbox.save_stump("stump.glb", "walk");
    for (arguments, cause) in [
        ("missing.glb --clip walk", "missing.glb"),
        ("mannequin --clip wlak", "has no clip \"wlak\""),
        ("mannequin --clip walk --world missing.obj", "missing.obj"),
        ("stump.glb --clip walk", "legs"),
        ("mannequin --clip walk --world kerb.obj --path '9,0,0 0,0,0'", "starts off the level, at 9,0,0"),
        ("mannequin --clip walk --world kerb.obj --path '0,0,0 0,0,9'", "leaves the level at 0,0.15,4.0"),
        ("mannequin --clip idle --path '0,0,0 0,0,2'", "does not travel"),
        ("mannequin --clip walk --path '0,0,0 0,0,2' --speed 1e-9", "more than the limit"),
        ("mannequin --clip walk --speed -1", "must be above 0"),
        ("mannequin --clip walk --fps nan", "not a number"),
        ("mannequin --clip walk --path '0,0 1,1'", "three numbers"),
    ] {
        let message = sandbox.fails(&format!("bake {arguments} -o out.glb"));
        assert!(message.contains(cause) && message.lines().count() > 1, "{message}");
        assert_eq!(sandbox.read("out.glb"), b"precious");
    }
    assert!(sandbox.fails("bake mannequin --clip walk -o out.mp4").contains(".glb, .gltf, .gif, .png"));
    assert!(sandbox.fails("bake mannequin --clip walk -o nowhere/out.glb").contains("there is no folder nowhere"));
}
