//! Files that hold more than one character's joints.

use serde_json::{Value, json};
use surefoot::Vec3;

use crate::bake::joint_at;
use crate::sandbox::Sandbox;

fn push(list: &mut Value, item: Value) -> usize {
    let items = list.as_array_mut().unwrap();
    items.push(item);
    items.len() - 1
}

#[test]
fn bake_leaves_the_floor_the_camera_and_other_scenes_alone() {
    let sandbox = Sandbox::new();
    let walk = "--clip walk --path '1,0,0 1,0,2 2,0,2' --no-ik";
    sandbox.succeeds(&format!("bake mannequin {walk} -o plain.glb"));
    for is_grouped in [false, true] {
        sandbox.save_mannequin("set.gltf", |json| {
            json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]);
            let [floor, camera] = [json!({"name": "floor", "mesh": 0}), json!({"name": "camera", "camera": 0})]
                .map(|node| push(&mut json["nodes"], node));
            push(&mut json["scenes"][0]["nodes"], camera.into());
            if is_grouped {
                // Two turns that cancel, with the scenery between them.
                let tops = json["scenes"][0]["nodes"].take();
                let tops: Vec<&Value> = tops.as_array().unwrap().iter().filter(|&top| *top != camera).collect();
                let inner = push(
                    &mut json["nodes"],
                    json!({"children": tops, "rotation": [-0.6, 0, 0, 0.8], "scale": [2, 2, 2]}),
                );
                let outer =
                    json!({"children": [inner, floor, camera], "rotation": [0.6, 0, 0, 0.8], "scale": [0.5, 0.5, 0.5]});
                json["scenes"][0]["nodes"] = json!([push(&mut json["nodes"], outer)]);
            } else {
                push(&mut json["scenes"][0]["nodes"], floor.into());
                push(&mut json["scenes"], json!({"name": "empty set", "nodes": [floor]}));
            }
        });
        sandbox.succeeds(&format!("bake set.gltf {walk} -o out.gltf"));
        let (baked, plain) = (sandbox.open("out.gltf"), sandbox.open("plain.glb"));
        for still in ["floor", "camera"] {
            assert_eq!(joint_at(&baked, "baked", still, 2.0), joint_at(&baked, "idle", still, 0.0));
        }
        let [ours, right] = [baked, plain].map(|model| joint_at(&model, "baked", "leftFoot", 2.0).translation);
        assert!(ours.distance(right) < 1e-3, "{ours:?} is not {right:?}");
        assert_eq!(sandbox.json("out.gltf")["scenes"][1], sandbox.json("set.gltf")["scenes"][1]);
    }
}

#[test]
fn of_two_characters_the_one_that_the_clip_moves_is_walked() {
    let sandbox = Sandbox::new();
    sandbox.save_mannequin("pair.gltf", |json| {
        let (nodes, skin) = (json["nodes"].as_array().unwrap().clone(), json["skins"][0].clone());
        let twins = |list: &Value| {
            list.as_array().unwrap().iter().map(|node| node.as_u64().unwrap() + nodes.len() as u64).collect()
        };
        for mut node in nodes.clone() {
            node["name"] = format!("twin:{}", node["name"].as_str().unwrap()).into();
            if node["children"].is_array() {
                node["children"] = twins(&node["children"]);
            }
            if node["skin"].is_number() {
                node["skin"] = 1.into();
            }
            push(&mut json["nodes"], node);
        }
        push(
            &mut json["skins"],
            json!({"joints": twins(&skin["joints"]), "inverseBindMatrices": skin["inverseBindMatrices"]}),
        );
        let tops: Value = twins(&json["scenes"][0]["nodes"]);
        json["scenes"][0]["nodes"].as_array_mut().unwrap().extend(tops.as_array().unwrap().clone());
        let mut walk =
            json["animations"].as_array().unwrap().iter().find(|clip| clip["name"] == "walk").unwrap().clone();
        for channel in walk["channels"].as_array_mut().unwrap() {
            channel["target"]["node"] = (channel["target"]["node"].as_u64().unwrap() + nodes.len() as u64).into();
        }
        walk["name"] = "twin walk".into();
        push(&mut json["animations"], walk);
    });
    sandbox.write("ramp.obj", "v -9 -2 -9\nv 9 -2 -9\nv 0 2 9\nf 1 2 3\n");
    let course = "--world ramp.obj --path '0,0,0 0,0,2'";
    sandbox.succeeds(&format!("bake mannequin --clip walk {course} -o alone.glb"));
    let right = joint_at(&sandbox.open("alone.glb"), "baked", "leftFoot", 1.2).translation;
    for (clip, walker, bystander) in [("walk", "", "twin:"), ("twin walk", "twin:", "")] {
        sandbox.succeeds(&format!("bake pair.gltf --clip '{clip}' {course} -o out.glb"));
        let foot =
            |name: &str| joint_at(&sandbox.open("out.glb"), "baked", &format!("{name}leftFoot"), 1.2).translation;
        assert!(foot(walker).distance(right) < 1e-3 && foot(bystander).distance(Vec3::ZERO) < 0.2, "{clip}");
    }
}

#[test]
fn morph_weights_and_extras_go_with_a_clip_that_is_baked_or_merged() {
    let sandbox = Sandbox::new();
    sandbox.save_mannequin("face.gltf", |json| {
        let primitive = &mut json["meshes"][0]["primitives"][0];
        primitive["targets"] = json!([{"POSITION": primitive["attributes"]["POSITION"]}]);
        let holder = json["nodes"].as_array().unwrap().iter().position(|node| node["mesh"] == 0).unwrap();
        let clip = &mut json["animations"][0];
        let times = clip["samplers"][0]["input"].clone();
        let sampler = push(&mut clip["samplers"], json!({"input": times, "output": times}));
        push(&mut clip["channels"], json!({"sampler": sampler, "target": {"node": holder, "path": "weights"}}));
        clip["extras"] = json!({"mood": "glad"});
    });
    for line in [
        "bake face.gltf --clip 0 --seconds 0.3",
        "bake face.gltf --clip face.gltf#0",
        "convert face.gltf --clip go=face.gltf#0",
    ] {
        sandbox.succeeds(&format!("{line} -o out.gltf"));
        let clip = sandbox.json("out.gltf")["animations"].as_array_mut().unwrap().pop().unwrap();
        let morphs = clip["channels"].as_array().unwrap().iter().filter(|it| it["target"]["path"] == "weights");
        assert_eq!((morphs.count(), &clip["extras"]["mood"]), (1, &json!("glad")), "{line}");
    }
    let warnings = sandbox.warnings("convert mannequin --clip go=face.gltf#0 -o out.gltf");
    assert!(warnings.contains("lacks: \"morph weights of"), "{warnings}");
}
