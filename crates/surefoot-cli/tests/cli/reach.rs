use surefoot::Vec3;
use surefoot_io::Model;

use crate::sandbox::{Sandbox, figure};

const ARM: &str = "reach mannequin --from rightUpperArm --to rightHand";

fn position(model: &Model, joint: &str) -> Vec3 {
    model.skeleton().model_transform(model.pose(), model.find_joint(joint).unwrap()).translation
}

#[test]
fn every_solver_stores_a_pose_that_is_on_the_target() {
    let sandbox = Sandbox::new();
    for (solver, file) in [("limb", "a.glb"), ("fabrik", "a.gltf"), ("ccd", "a.glb"), ("bend", "a.glb")] {
        let report =
            sandbox.succeeds(&format!("{ARM} --solver {solver} --target -0.2,1.4,0.4 --pole -0.2,0,0 -o {file}"));
        let model = sandbox.open(file);
        assert!(report.contains(solver) && figure(&report, "distance") < 1e-4, "{report}");
        assert!(position(&model, "rightHand").distance(Vec3::new(-0.2, 1.4, 0.4)) < 1e-4);
        assert!(position(&model, "rightLowerArm").y < 1.3);
    }
}

#[test]
fn an_arm_is_a_limb_and_a_longer_chain_is_not() {
    let sandbox = Sandbox::new();
    assert!(sandbox.succeeds(&format!("{ARM} --target -0.2,1.4,0.4 -o a.png")).contains("limb"));
    assert!(sandbox.read("a.png").starts_with(b"\x89PNG"));
    let report = sandbox.succeeds("reach mannequin --from spine --to leftHand --limits --target 0,1.2,0.6 -o a.glb");
    assert!(report.contains("fabrik") && report.contains("\nreached"), "{report}");
}

#[test]
fn a_far_target_gives_the_nearest_pose_and_a_warning() {
    let sandbox = Sandbox::new();
    let output = sandbox.command(&format!("{ARM} --target 0,1.4,50 -o a.glb")).output().unwrap();
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("warning: the target is out of reach")
    );
    assert!(position(&sandbox.open("a.glb"), "rightHand").z > 0.45);
}

#[test]
fn a_chain_far_from_the_origin_is_solved_as_precisely() {
    let sandbox = Sandbox::new();
    let nodes = r#"{"translation": [100000, 0, 0], "children": [1]}, {"name": "a", "children": [2]},
        {"name": "b", "translation": [0, 0.5, 0], "children": [3]}, {"name": "c", "translation": [0, 0.5, 0]}"#;
    sandbox.write("far.gltf", &format!(r#"{{"asset": {{"version": "2.0"}}, "nodes": [{nodes}]}}"#));
    sandbox.succeeds("reach far.gltf --from a --to c --target 100000.303,0.5,0 -o a.glb");
    let model = sandbox.open("a.glb");
    let mut pose = model.pose().to_vec();
    pose[0].translation = Vec3::ZERO;
    assert!(model.skeleton().model_transform(&pose, 3).translation.distance(Vec3::new(0.303, 0.5, 0.0)) < 1e-5);
}

#[test]
fn a_skin_without_bind_matrices_is_solved_from_its_nodes() {
    let sandbox = Sandbox::new();
    let nodes = r#"{"name": "a", "children": [1]}, {"name": "b", "translation": [0, 0.5, 0], "children": [2]},
        {"name": "c", "translation": [0, 0.5, 0]}"#;
    let skins = r#""skins": [{"joints": [0, 1, 2]}]"#;
    sandbox.write("bare.gltf", &format!(r#"{{"asset": {{"version": "2.0"}}, {skins}, "nodes": [{nodes}]}}"#));
    sandbox.succeeds("reach bare.gltf --from a --to c --target 0,0.8,0 --pole 1,0,0 -o a.glb");
    assert!(position(&sandbox.open("a.glb"), "b").distance(Vec3::new(0.3, 0.4, 0.0)) < 1e-4);
}

#[test]
fn errors_name_the_cause_and_leave_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("a.glb", "kept");
    for (arguments, expected) in [
        ("--from rightUperArm --to rightHand --target 0,1,0", "\"rightUpperArm\""),
        ("--from leftUpperArm --to rightHand --target 0,1,0", "not on one chain"),
        ("--from rightUpperArm --to rightHand --mid head --target 0,1,0", "not on the chain"),
        ("--from rightUpperArm --to rightHand --target 0,1", "not a point"),
        ("--from rightUpperArm --to rightHand --target 0,1e30,0", "too far"),
        ("--from rightUpperArm --to rightHand --target 0,1,0 --weight 2", "from 0 to 1"),
        ("--from rightUpperArm --to rightHand --target 0,1,0 --solver fabric", "fabrik"),
    ] {
        let message = sandbox.fails(&format!("reach mannequin {arguments} -o a.glb"));
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(sandbox.read("a.glb"), b"kept");
}
