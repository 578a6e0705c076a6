//! What an output may replace.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn output_that_is_another_input_is_refused_however_it_is_spelt() {
    let sandbox = Sandbox::new();
    sandbox.write("floor.obj", "v -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 2 3\n");
    for line in [
        "convert floor.obj -o castle.glb",
        "convert mannequin -o pack.glb",
        "rig mannequin -o r.json",
        "pose mannequin -o a.json",
    ] {
        sandbox.succeeds(line);
    }
    sandbox.succeeds("pose mannequin --size 16x16 -o skin.png");
    sandbox.save_mannequin("painted.gltf", |json| {
        (json["images"], json["textures"]) = (json!([{"uri": "skin.png"}]), json!([{"source": 0}]));
    });
    std::fs::create_dir(sandbox.path("folder")).unwrap();
    for (line, input) in [
        ("bake mannequin --clip walk --world castle.glb", "castle.glb"),
        ("bake mannequin --clip pack.glb#walk", "pack.glb"),
        ("convert mannequin --clip go=pack.glb#walk", "pack.glb"),
        ("pose mannequin --clip pack.glb#walk", "pack.glb"),
        ("pose mannequin --rig r.json", "r.json"),
        ("rig mannequin --rig r.json --schema", "r.json"),
        ("tween mannequin a.json@0 a.json@1", "a.json"),
        ("pose painted.gltf", "skin.png"),
    ] {
        let (before, [hard, soft]) = (sandbox.read(input), ["hard", "soft"].map(|link| format!("{link}-{input}")));
        let mut spellings = vec![input.to_owned(), format!("folder/../{input}"), hard.clone()];
        _ = std::fs::hard_link(sandbox.path(input), sandbox.path(&hard));
        #[cfg(unix)]
        {
            _ = std::os::unix::fs::symlink(input, sandbox.path(&soft));
        }
        spellings.extend(cfg!(unix).then_some(soft));
        for output in spellings {
            assert!(sandbox.fails(&format!("{line} -o {output}")).contains("would overwrite the input"), "{line}");
        }
        assert_eq!(sandbox.read(input), before);
    }
    sandbox.succeeds("pose mannequin --from a.json --mirror -o a.json");
    sandbox.succeeds("rig mannequin --rig r.json -o r.json");
    sandbox.succeeds("convert pack.glb --clip go=pack.glb#walk -o pack.glb");
}

#[test]
fn character_baked_over_itself_gains_no_second_root_and_no_dead_keys() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("convert mannequin -o me.glb");
    let bake = "bake me.glb --clip walk --path '0,0,0, 0,0,1' -o me.glb";
    assert_eq!(sandbox.warnings(bake), "");
    let (size, first) = (sandbox.read("me.glb").len(), sandbox.open("me.glb"));
    assert!(sandbox.warnings(bake).contains("baked replaces the clip of that name in me.glb"));
    assert_eq!(sandbox.open("me.glb").skeleton(), first.skeleton());
    assert!(sandbox.read("me.glb").len().abs_diff(size) < size / 100);
}

#[test]
fn character_with_too_many_nodes_is_not_taken_for_a_level() {
    let sandbox = Sandbox::new();
    sandbox.save_mannequin("crowd.gltf", |json| json["nodes"].as_array_mut().unwrap().resize(66_000, json!({})));
    assert!(sandbox.fails("convert crowd.gltf -o out.glb").contains("66000 nodes, and the limit is 65535"));
}
