use surefoot::{Clip, Joint, Keys, Skeleton, Track, Vec3};
use surefoot_io::Model;

use crate::sandbox::{Sandbox, figure};

fn place(model: &Model, clip: &str, time: f32, joint: &str) -> Vec3 {
    let mut pose = model.pose().to_vec();
    model.clips()[model.find_clip(clip).unwrap()].sample(time, &mut pose);
    model.skeleton().model_transform(&pose, model.find_joint(joint).unwrap()).translation
}

/// Saves the mannequin as `body.glb`, and its walk as a download: with no mesh, resting in mid-stride, with hips that
/// travel at 1.5 a second, and with every bone `stretch` times as long.
fn save_download(sandbox: &Sandbox, file: &str, stretch: impl Fn(&str) -> f32) {
    sandbox.succeeds("convert mannequin -o body.glb");
    let body = sandbox.open("body.glb");
    let (walk, hips) = (&body.clips()[body.find_clip("walk").unwrap()], body.find_joint("hips").unwrap());
    let mut tracks = walk.tracks().to_vec();
    for Track { joint, times, keys, .. } in &mut tracks {
        if let (true, Keys::Translation(keys)) = (*joint == hips, keys) {
            keys.iter_mut().zip(times).for_each(|(key, time)| key.z += 1.5 * *time);
        }
    }
    let mut stride = body.pose().to_vec();
    walk.sample(0.0, &mut stride);
    let joints = body.skeleton().joints().iter().zip(stride).map(|(joint, mut rest)| {
        rest.translation = rest.translation * stretch(&joint.name);
        Joint::new(&joint.name, joint.parent, rest)
    });
    let clips = vec![Clip::new("mixamo.com", tracks).unwrap()];
    Model::new(Skeleton::new(joints).unwrap(), Vec::new(), clips).unwrap().save(sandbox.path(file)).unwrap();
}

#[test]
fn downloads_are_merged_named_and_put_in_place() {
    let sandbox = Sandbox::new();
    save_download(&sandbox, "a=b c.glb", |_| 1.0);
    let report = sandbox.succeeds("convert body.glb --clip 'a=b c.glb' 'go=a=b c.glb#0' --in-place -o all.gltf");
    assert!((figure(&report, "go: speed") - 1.5).abs() < 1e-2 && figure(&report, "idle: speed") == 0.0, "{report}");
    let all = sandbox.open("all.gltf");
    assert_eq!(all.clips().len(), sandbox.open("body.glb").clips().len() + 2);
    for (clip, joint) in [("go", "hips"), ("a=b c", "leftFoot")] {
        assert!(place(&all, clip, 0.7, joint).distance(place(&all, "walk", 0.7, joint)) < 1e-3);
    }
    assert!(sandbox.fails("convert body.glb --clip x=body.glb#0 x=body.glb#1 -o x.glb").contains("two clips"));
    assert!(sandbox.fails("convert body.glb --clip x=body.glb -o x.glb").contains("choose one"));
}

#[test]
fn bvh_holds_the_clip_that_was_asked_for_and_names_its_losses() {
    let sandbox = Sandbox::new();
    save_download(&sandbox, "go.glb", |_| 1.0);
    let output = sandbox.command("convert body.glb --clip go.glb -o go.bvh").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("BVH holds no meshes"), "{output:?}");
    assert!(place(&sandbox.open("go.bvh"), "0", 0.8, "hips").z > 1.0);
}

#[test]
fn clip_of_another_skeleton_that_rests_in_mid_stride_is_retargeted_with_flat_feet() {
    let sandbox = Sandbox::new();
    save_download(&sandbox, "go.glb", |name| if name.contains("Arm") || name.contains("Hand") { 1.5 } else { 1.0 });
    let output = sandbox.command("convert body.glb --clip go.glb --in-place -o all.glb").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("was retargeted"), "{output:?}");
    let all = sandbox.open("all.glb");
    for (time, joint) in [0.1, 0.4, 0.7].into_iter().flat_map(|time| [(time, "leftToes"), (time, "rightToes")]) {
        let (ours, right) = (place(&all, "go", time, joint), place(&all, "walk", time, joint));
        assert!((ours.y - right.y).abs() < 0.02, "{joint} at {time} s: {ours:?}, not {right:?}");
    }
    assert!(figure(&sandbox.succeeds("bake body.glb --clip go.glb --seconds 2 -o x.glb"), "slide") < 15.0);
    sandbox.succeeds("pose body.glb --clip go.glb#0 -o x.json");
    assert!(sandbox.fails("bake body.glb --clip gone.fbx -o x.glb").contains("cannot read gone.fbx"));
    sandbox.save_stump("stump.glb", "stump");
    assert!(sandbox.fails("convert stump.glb --clip go.glb -o x.glb").contains("stump.glb is not a humanoid"));
}

#[test]
fn level_is_inspected_and_converted() {
    let sandbox = Sandbox::new();
    sandbox.write("floor.obj", "v 0 0 0\nv 2 0 0\nv 2 1 3\nv 0 1 3\nf 1 2 3 4\n");
    sandbox.succeeds("convert floor.obj -o floor.glb");
    for file in ["floor.obj", "floor.glb"] {
        assert!(sandbox.succeeds(&format!("inspect {file}")).contains("triangles: 2\nbounds: 0,0,0 to 2,1,3"));
    }
}
