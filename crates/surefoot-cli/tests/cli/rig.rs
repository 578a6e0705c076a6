use surefoot::Vec3;

use crate::sandbox::Sandbox;

const ROOM: &str = "v -3 0 -3\nv 3 0 -3\nv 3 0 0.35\nv -3 0 0.35\nv 3 3 0.35\nv -3 3 0.35\nf 1 4 3 2\nf 4 6 5 3\n";

/// Where a joint is, and which way its +Z points, at the end of the clip that a bake writes.
fn baked(sandbox: &Sandbox, options: &str, joint: &str) -> (Vec3, Vec3) {
    sandbox.succeeds(&format!("bake mannequin {options} -o out.glb"));
    let model = sandbox.open("out.glb");
    let mut pose = model.pose().to_vec();
    model.clips()[model.find_clip("baked").unwrap()].sample(1.0, &mut pose);
    let place = model.skeleton().model_transform(&pose, model.find_joint(joint).unwrap());
    (place.translation, place.rotation * Vec3::Z)
}

#[test]
fn bake_braces_looks_and_takes_parameters() {
    let sandbox = Sandbox::new();
    sandbox.write("room.obj", ROOM);
    assert!(baked(&sandbox, "--clip idle --seconds 0.2 --world room.obj", "leftHand").0.y < 1.0);
    assert!(
        (0.3..0.35).contains(&baked(&sandbox, "--clip idle --seconds 0.2 --world room.obj --hands", "leftHand").0.z)
    );
    assert!(
        baked(&sandbox, "--clip idle --seconds 0.2 --world room.obj --hands --set hands.left.weight=0", "leftHand").0.y
            < 1.0
    );
    let (head, facing) = baked(&sandbox, "--clip idle --seconds 0.2 --look -2,1,2", "head");
    assert!(facing.dot((Vec3::new(-2.0, 1.0, 2.0) - head).normalize_or(Vec3::ZERO)) > 0.9999);
    assert!(
        (baked(&sandbox, "--clip idle --seconds 0.2 --look -2,1.6,2 --set gaze.max_yaw=30deg", "head").1.x + 0.5).abs()
            < 0.01
    );
    assert!(sandbox.fails("bake mannequin --clip idle --set gaze.wieght=1 -o out.glb").contains("\"gaze.weight\""));
}

#[test]
fn a_written_rig_bakes_the_same_walk() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("rig mannequin --set hands.reach=0.8 -o rig.json");
    let walk = |options| {
        baked(&sandbox, &format!("--clip walk --seconds 1.5 --path '0,0,0 1,0,2' {options}"), "leftLowerLeg").0
    };
    assert!(walk("").distance(walk("--rig rig.json")) < 1e-4);
    assert!(
        sandbox
            .succeeds("rig mannequin --rig rig.json --list")
            .contains("hands.reach = 0.8  (0.2 to 1.2; arm lengths; the rig)")
    );
    assert_eq!(sandbox.succeeds("rig mannequin --set gaze.level=0 --changes").lines().count(), 4);
    assert!(sandbox.succeeds("rig --schema").contains("\"title\": \"Surefoot rig\""));
}

#[test]
fn every_command_takes_a_rig_file_and_names_its_faults() {
    let sandbox = Sandbox::new();
    sandbox.write("good.json", r#"{"humanoid": {"neck": null}}"#);
    assert!(!sandbox.succeeds("inspect mannequin --rig good.json").contains("[neck]"));
    sandbox.write("bad.json", "{\n\"humanoid\": {\"head\": \"haed\"}}");
    for command in [
        "demo",
        "inspect mannequin",
        "rig mannequin",
        "pose mannequin -o out.glb",
        "reach mannequin --from spine --to head --target 0,1,1 -o out.glb",
        "bake mannequin --clip walk -o out.glb",
    ] {
        let error = sandbox.fails(&format!("{command} --rig bad.json"));
        assert!(error.contains("bad.json: line 2, at humanoid.head") && error.contains("\"head\""), "{error}");
    }
    assert!(sandbox.fails("inspect mannequin --rig missing.json").contains("missing.json: there is no such file"));
}

#[test]
fn rig_file_that_is_out_of_date_bakes_as_none_does() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("rig mannequin -o rig.json");
    let mut unmarked = sandbox.json("rig.json");
    unmarked["measured"].as_object_mut().unwrap().remove("fingerprint").unwrap();
    for clip in unmarked["measured"]["clips"].as_array_mut().unwrap() {
        clip.as_object_mut().unwrap().remove("fingerprint").unwrap();
    }
    sandbox.write("unmarked.json", &unmarked.to_string());
    let mut model = surefoot_stage::mannequin::model(surefoot_stage::mannequin::DEFAULT_HEIGHT).unwrap();
    let mut tracks = model.clips()[model.find_clip("walk").unwrap()].tracks().to_vec();
    for track in &mut tracks {
        match &mut track.keys {
            surefoot::Keys::Rotation(keys) => start_half_way(keys),
            surefoot::Keys::Translation(keys) => start_half_way(keys),
            _ => {}
        }
    }
    model.add_clip(surefoot::Clip::new("walk", tracks).unwrap());
    model.save(sandbox.path("later.glb")).unwrap();
    for character in ["later.glb", "mannequin:1.2"] {
        let report = |rig: &str| {
            sandbox.succeeds(&format!("bake {character} --clip walk --path '0,0,0 0,0,3' {rig} -o out.glb"))
        };
        assert_eq!([report("--rig rig.json"), report("--rig unmarked.json")], [report(""), report("")]);
    }
}

/// Of a cycle, whose last key is its first.
fn start_half_way<T: Copy>(keys: &mut Vec<T>) {
    if let Some(half) = (keys.len() > 2).then_some(keys.len() / 2) {
        keys.pop();
        keys.rotate_left(half);
        keys.push(keys[0]);
    }
}

#[test]
fn line_break_in_a_name_is_escaped_in_the_list() {
    let sandbox = Sandbox::new();
    sandbox.write("rig.json", r#"{"chains": [{"name": "tail\nforged", "from": "spine", "to": "head"}]}"#);
    let list = sandbox.succeeds("rig mannequin --rig rig.json --list");
    assert!(list.contains("tail\\u000aforged") && !list.contains("\nforged"), "{list}");
}

#[test]
fn the_advice_for_no_legs_is_a_rig_file_that_works() {
    let sandbox = Sandbox::new();
    sandbox.save_stump("stump.glb", "stump");
    sandbox.succeeds("rig stump.glb -o stump.json");
    for options in ["", "--rig stump.json"] {
        let advice = sandbox.warnings(&format!("rig stump.glb {options}"));
        let file = &advice[advice.find('{').unwrap()..=advice.rfind('}').unwrap()];
        let file = file.replace("hip", "leftUpperLeg").replace("knee", "leftLowerLeg").replace("foot", "leftFoot");
        sandbox.write("legs.json", &file);
        let list = sandbox.succeeds("rig mannequin --rig legs.json --list");
        assert!(list.contains("feet.0.weight") && !list.contains("feet.1.weight"));
    }
}
