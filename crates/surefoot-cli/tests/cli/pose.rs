//! `pose` and `tween`.

use surefoot::{Part, Vec3};
use surefoot_io::Model;

use crate::sandbox::{Sandbox, figure};

const PINNED: &str = "pose mannequin --pin leftFoot --pin rightFoot";

fn at(model: &Model, pose: &[surefoot::Transform], joint: &str) -> Vec3 {
    model.skeleton().model_transform(pose, model.find_joint(joint).unwrap()).translation
}

#[test]
fn edits_apply_in_the_order_given_and_misses_are_printed() {
    let sandbox = Sandbox::new();
    let report = sandbox.succeeds("pose mannequin --move hips=0,0.3,0 --drop --pin leftFoot --move hips=0,-0.2,0 --move hips=0,0.5,0 --stretch --move hips=0,0.1,0 -o a.glb");
    let misses: Vec<f32> =
        report.lines().filter(|line| line.contains("missed")).map(|line| figure(line, "by")).collect();
    assert_eq!(misses, [0.0, 0.0, 0.3, 0.0]);
    let model = sandbox.open("a.glb");
    assert!(at(&model, model.pose(), "leftFoot").distance(Vec3::new(0.09, 0.08, 0.0)) < 1e-4);
    assert!((at(&model, model.pose(), "rightFoot").y - 0.18).abs() < 1e-3);
}

#[test]
fn saved_pose_is_sparse_and_loads_on_another_height() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("pose mannequin --turn head=-30,0,0 --hand left=fist -o a.json");
    let saved: serde_json::Value = serde_json::from_slice(&sandbox.read("a.json")).unwrap();
    assert_eq!(saved.to_string(), r#"{"version":1,"parts":{"head":[-0.523599,0.0,0.0]},"hands":{"left":"fist"}}"#);
    sandbox.succeeds("pose mannequin:2 --from a.json -o b.json");
    assert_eq!(sandbox.read("a.json"), sandbox.read("b.json"));
}

#[test]
fn targets_in_a_row_act_at_once() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("{PINNED} --reach leftHand=0.2,0,0.4 --reach rightHand=-0.2,0,0.4 -o a.glb"));
    let model = sandbox.open("a.glb");
    for (hand, x) in [("leftHand", 0.2), ("rightHand", -0.2)] {
        assert!(at(&model, model.pose(), hand).distance(Vec3::new(x, 0.0, 0.4)) < 1e-3);
    }
}

#[test]
fn tween_saves_a_move_that_bakes_with_its_feet_still() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("{PINNED} -o a.json"));
    sandbox.succeeds("pose mannequin --from a.json --move hips=0,-0.3,0 --move pivot=0,0,0.2 -o b@2.json");
    sandbox
        .succeeds("tween mannequin a.json@0 b@2.json@0.4:cubicOut --box hit=leftHand@0.1,0.3 --name dip -o move.json");
    sandbox.succeeds("tween mannequin move.json -o move.glb");
    let model = sandbox.open("move.glb");
    let (clip, mut pose) = (&model.clips()[model.find_clip("dip").unwrap()], model.pose().to_vec());
    for step in 0..=37_u8 {
        clip.sample(0.4 * f32::from(step) / 37.0, &mut pose);
        assert!(at(&model, &pose, "leftFoot").distance(Vec3::new(0.09, 0.08, 0.0)) < 1e-4);
    }
    assert!(at(&model, &pose, "root").distance(Vec3::Z * 0.2) < 1e-4);
}

#[test]
fn pictures_are_drawn() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", r#"{"Hx": -0.3}"#);
    for line in [
        "pose mannequin --clip walk --time 0.2 --hurt-boxes --size 64x64",
        "pose mannequin --hand-sheet",
        "tween mannequin a.json@0 a.json@0.1 --easing cubicOut --stills 2 --size 64x64",
    ] {
        sandbox.succeeds(&format!("{line} -o a.png"));
        assert!(sandbox.read("a.png").starts_with(b"\x89PNG"));
    }
}

#[test]
fn faults_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", "{}");
    sandbox.write("typo.json", r#"{"hands": {"left": "fsit"}}"#);
    sandbox.save_stump("stump.glb", "stump");
    for (line, words) in [
        ("pose mannequin --pin leftFot", "\"leftFoot\""),
        ("pose mannequin --pin head", "pin leftFoot"),
        ("pose mannequin --move pivto=0,0,1", "\"pivot\""),
        ("pose mannequin --extend leftArm=120", "from 0 to 100"),
        ("pose mannequin --hand left=vulcn", "\"vulcan\""),
        ("pose mannequin --from typo.json", "\"fist\""),
        ("pose mannequin --reach leftToes=0,0,0", "cannot reach"),
        ("pose mannequin --clip walk --time 99", "no frame at 99"),
        ("pose mannequin --from missing.json", "missing.json: there is no such file\n  check the path"),
        ("pose mannequin --hand-shapes .", "it is a folder"),
        ("pose stump.glb", "not a humanoid"),
        ("tween mannequin a.json@0 a.json", "has no time"),
        ("tween mannequin a.json@0 a.json@0", "both at 0"),
        ("tween mannequin a.json@0 a.json@1:cubic", "\"cubicIn\""),
    ] {
        let message = sandbox.fails(&format!("{line} -o out.json"));
        assert!(message.contains(words) && !sandbox.path("out.json").exists(), "{line}: {message}");
    }
}

#[test]
fn drop_says_which_way_the_body_went() {
    for (height, words) in [(0.3, "drop: fell by 0.3000"), (-0.3, "drop: rose by 0.3000")] {
        let report = Sandbox::new().succeeds(&format!("pose mannequin --move hips=0,{height},0 --drop -o a.json"));
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn requests_that_do_nothing_are_warned_of() {
    let sandbox = Sandbox::new();
    let fingers = &Part::ALL[Part::RightThumbMetacarpal as usize..][..15];
    let fingers: Vec<String> = fingers.iter().map(|part| format!("{:?}: null", part.name())).collect();
    sandbox.write("mitten.json", &format!(r#"{{"humanoid": {{{}}}}}"#, fingers.join(",")));
    sandbox.write("a.json", "{}");
    let (pose, tween) = ("pose mannequin --rig mitten.json", "tween mannequin a.json@0 a.json@0.5 -o b.json --box");
    for (command, flags, words) in [
        (pose, "--hand right=fist -o b.json", "right hand has no finger joints"),
        (pose, "--hand-sheet -o b.png", "looks the same"),
        (pose, "--hand left=fist -o b.json", ""),
        (tween, "hit=head@1,2", "never active"),
        (tween, "hit=head@0.4,2", "cut short"),
        (tween, "hit=head@0,0.5", ""),
    ] {
        let warnings = sandbox.warnings(&format!("{command} {flags}"));
        assert!(warnings.contains(words) && warnings.is_empty() == words.is_empty(), "{flags}: {warnings}");
    }
}
