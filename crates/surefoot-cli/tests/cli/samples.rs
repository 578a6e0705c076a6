//! Stand-ins for the files that examples name, made from the mannequin.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use surefoot::{Clip, Vec3};
use surefoot_io::Model;
use surefoot_stage::mannequin;

use crate::sandbox::Sandbox;

const GROUND: &str = "v -20 0 -20\nv -20 0 600\nv 20 0 600\nv 20 0 -20\nf 1 2 3 4\n";

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each file's name and bytes.
pub fn all() -> Vec<(&'static str, Vec<u8>)> {
    let sandbox = Sandbox::new();
    let saved = |model: &Model, name: &str| {
        model.save(sandbox.path(name)).unwrap();
        sandbox.read(name)
    };
    let pose = |edits: &str| {
        sandbox.succeeds(&format!("pose mannequin --pin leftFoot --pin rightFoot {edits} -o pose.json"));
        sandbox.read("pose.json")
    };
    let knight = character(1.8, &[("walk", "Walking_A"), ("idle", "Idle")]);
    let walker = character(1.7, &[("walk", "Walk")]);
    let tail = std::fs::read(repository().join("docs/examples/tail.gltf")).unwrap();
    vec![
        ("knight.glb", saved(&knight, "a.glb")),
        ("character.glb", saved(&knight, "a.glb")),
        ("pack.glb", saved(&walker, "a.glb")),
        ("capture.bvh", saved(&walker, "a.bvh")),
        ("fox.glb", saved(&character(100.0, &[("walk", "Walk")]), "a.glb")),
        ("knight.fbx", fbx(&knight, 0.0)),
        ("idle.fbx", fbx(&knight, 0.0)),
        ("Fast Run.fbx", fbx(&knight, 4.0)),
        ("castle.obj", GROUND.into()),
        ("hills.obj", GROUND.into()),
        ("tail.gltf", tail.clone()),
        ("docs/examples/tail.gltf", tail),
        ("stance.json", pose("--move hips=0,-0.1,0")),
        ("crouch.json", pose("--move hips=0,-0.3,0")),
        ("punch.json", pose("--move hips=0,-0.1,0 --reach rightHand=0,1.3,0.6")),
    ]
}

/// The mannequin, with some of its clips under other names.
fn character(height: f32, names: &[(&str, &str)]) -> Model {
    let model = mannequin::model(height).unwrap();
    let renamed = |&(own, new): &(&str, &str)| {
        Clip::new(new, model.clips()[model.find_clip(own).unwrap()].tracks().to_vec()).unwrap()
    };
    Model::new(model.skeleton().clone(), model.meshes().to_vec(), names.iter().map(renamed).collect()).unwrap()
}

/// An ASCII FBX file of a skeleton that rests with no rotation. In its one take the hips go `travel` along Z in 1 s.
fn fbx(model: &Model, travel: f32) -> Vec<u8> {
    const SECOND: i64 = 46_186_158_000;
    // Object 0 is the scene, and those from 1 to 4 are the take's.
    let object = |joint: usize| joint + 5;
    let (mut nodes, mut links) = (String::new(), String::new());
    for (index, joint) in model.skeleton().joints().iter().enumerate() {
        let (id, name, Vec3 { x, y, z }) = (object(index), &joint.name, model.pose()[index].translation);
        let place = format!(r#"P: "Lcl Translation", "Lcl Translation", "", "A",{x},{y},{z}"#);
        writeln!(nodes, "Model: {id}, \"Model::{name}\", \"LimbNode\" {{\nProperties70: {{\n{place}\n}}\n}}").unwrap();
        writeln!(links, r#"C: "OO",{id},{}"#, joint.parent.map_or(0, object)).unwrap();
    }
    let hips = object(model.find_joint("hips").unwrap());
    let text = format!(
        r#"; FBX 7.4.0 project file
        FBXHeaderExtension: {{ FBXVersion: 7400 }}
        GlobalSettings: {{ Properties70: {{ P: "UnitScaleFactor", "double", "Number", "",100 }} }}
        Objects: {{
            {nodes}
            AnimationStack: 1, "AnimationStack::mixamo.com", "" {{ }}
            AnimationLayer: 2, "AnimationLayer::", "" {{ }}
            AnimationCurveNode: 3, "AnimationCurveNode::", "" {{ }}
            AnimationCurve: 4, "AnimationCurve::", "" {{
                KeyTime: *2 {{ a: 0,{SECOND} }}
                KeyValueFloat: *2 {{ a: 0,{travel} }}
                KeyAttrFlags: *1 {{ a: 4 }}
                KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}
                KeyAttrRefCount: *1 {{ a: 2 }}
            }}
        }}
        Connections: {{
            {links}
            C: "OO",2,1
            C: "OO",3,2
            C: "OP",3,{hips}, "Lcl Translation"
            C: "OP",4,3, "d|Z"
        }}
        "#
    );
    text.into()
}
