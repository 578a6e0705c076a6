use crate::sandbox::{Sandbox, figure};

#[test]
fn demo_writes_a_scene_and_a_film_and_prints_both_results() {
    let sandbox = Sandbox::new();
    let report = sandbox.succeeds("demo --size 48x48 --span 0,0.2");
    let [off, on] = ["IK off", "IK on"].map(|label| report.lines().find(|line| line.starts_with(label)).unwrap());
    assert!(figure(off, "sink") > 100.0 && figure(off, "slide") > 100.0, "{report}");
    assert!(figure(on, "sink") < 10.0 && figure(on, "slide") < 30.0, "{report}");
    assert!(sandbox.read("demo.gif").starts_with(b"GIF89a"));
    let scene = sandbox.open("demo.glb");
    assert_eq!(scene.clips().iter().map(|clip| clip.name()).collect::<Vec<_>>(), ["IK on", "IK off"]);
    assert!(scene.meshes().iter().any(|mesh| mesh.name == "stairs"));
}

#[test]
fn scenes_are_listed() {
    let sandbox = Sandbox::new();
    assert!(sandbox.succeeds("demo --list").starts_with("course "));
    assert!(sandbox.fails("demo coarse").contains("the scenes are: course"));
}
