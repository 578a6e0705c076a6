//! Levels from OBJ and glTF.

use serde_json::json;
use surefoot::{Ray, Vec3, World};
use surefoot_io::Level;

use crate::support::*;

const SQUARE: &str = "# a floor\nv 0 0 0\nv 2 0 0\nv 2 0 2.5\nv 0 0 2.5\nf 1 2 3 4\n";

fn area(level: &Level) -> f32 {
    let corners = level.triangles().iter().map(|triangle| triangle.map(|corner| level.points()[corner as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

#[test]
fn obj_reads_the_same_however_it_is_spelt() {
    let plain = Level::from_bytes(SQUARE.as_bytes()).unwrap();
    assert_eq!((area(&plain), plain.world().is_ok()), (5.0, true));
    let faces = [
        "f -4 -3 -2 -1",
        "f 1/1/1 2//1 3/2 4 # top",
        "f 1 2 \\\n 3 4",
        "\tf\t1  2 3 4",
        "f 1 2 3 4#top",
        "g art\\\nf 1 2 3 4",
    ]
    .map(|face| SQUARE.replace("f 1 2 3 4", face));
    let others = [
        SQUARE.replace('\n', "\r\n"),
        SQUARE.replace('\n', "\r"),
        format!("\u{feff}{}", SQUARE.trim()),
        SQUARE.replace("2.5", "2,5 1 0 0"),
        SQUARE.replace("2.5", "+25E-1"),
    ];
    for text in faces.iter().chain(&others) {
        assert_eq!(Level::from_bytes(&seed("obj", text.clone().into())).as_ref(), Ok(&plain), "{text:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let [latin_1, shift_jis] =
        [&b"g \xe9t\xe9\n"[..], b"usemtl \x95\x5c\n"].map(|name| [name, &SQUARE.as_bytes()[10..]].concat());
    for bytes in [utf16, latin_1, shift_jis] {
        assert_eq!(Level::from_bytes(&bytes).as_ref(), Ok(&plain));
    }
}

#[test]
fn concave_face_covers_only_its_own_ground_from_any_corner_and_either_way_round() {
    let points = "v 0 0 0\nv 3 0 0\nv 3 0 3\nv 2 0 3\nv 2 0 1\nv 1 0 1\nv 1 0 3\nv 0 0 3\n";
    for (first, step) in (0..8).flat_map(|first| [(first, 1), (first, 7)]) {
        let face: Vec<String> = (0..8).map(|corner| ((first + corner * step) % 8 + 1).to_string()).collect();
        assert_eq!(
            area(&Level::from_bytes(&seed("obj", format!("{points}f {}", face.join(" ")).into())).unwrap()),
            7.0
        );
    }
}

#[test]
fn bad_obj_lines_are_named() {
    let faults = [
        ("3 4", "3 5", "line 6 uses vertex 5"),
        ("3 4", "3 0", "line 6 has a face with \"0\""),
        ("3 4", "-9", "\"-9\""),
        ("v 2 0 0", "v 2 zero 0", "line 3 has \"zero\""),
        ("v 2 0 0", "v 2", "line 3"),
        ("f 1 2 3 4", "", "no triangles"),
    ];
    for (good, bad, words) in faults {
        refused(Level::from_bytes(SQUARE.replace(good, bad).as_bytes()), words);
    }
}

#[test]
fn gltf_instances_are_placed_and_other_scenes_left_out() {
    let mut file = Gltf::triangle();
    let copies = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": file.floats("VEC3", &[0.0, 0.0, 1.0, 0.0, 0.0, 2.0])}}});
    file.json["nodes"] = json!([{"children": [1, 2], "scale": [2, 2, 2]}, {"mesh": 0, "translation": [5, 0, 0]}, {"mesh": 0, "extensions": copies}, {"mesh": 0}]);
    (file.json["scene"], file.json["scenes"]) = (1.into(), json!([{"nodes": [3]}, {"nodes": [0]}]));
    let level = file.level().unwrap();
    let firsts: Vec<[f32; 3]> =
        level.triangles().iter().map(|triangle| level.points()[triangle[0] as usize].to_array()).collect();
    assert_eq!((firsts, area(&level)), (vec![[10.0, 0.0, 0.0], [0.0, 0.0, 2.0], [0.0, 0.0, 4.0]], 6.0));
}

#[test]
fn gltf_level_has_its_default_morph_weights_and_no_hidden_nodes() {
    let mut file = Gltf::triangle();
    file.primitive()["targets"] = json!([{"POSITION": file.floats("VEC3", &[0.0, 0.0, 2.0].repeat(3))}]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    let visible = |visible: bool| json!({"KHR_node_visibility": {"visible": visible}});
    file.json["nodes"] = json!([
        {"mesh": 0}, {"mesh": 0, "weights": [2]}, {"children": [3], "extensions": visible(false)}, {"mesh": 0, "extensions": visible(true)},
    ]);
    let depths: Vec<f32> = file.level().unwrap().points().iter().map(|point| point.z).collect();
    assert_eq!(depths, [1.0, 1.0, 1.0, 4.0, 4.0, 4.0]);
}

#[test]
fn level_far_from_the_origin_keeps_its_precision_when_cast_at_and_saved() {
    let text = "v 500000.01 0 4000000.03\nv 500002.01 0 4000000.03\nv 500002.01 2 4000002.03\nv 500000.01 2 4000002.03\nf 1 2 3 4";
    let level = Level::from_bytes(text.as_bytes()).unwrap();
    for level in [Level::from_bytes(&level.to_model().unwrap().to_glb().unwrap()).unwrap(), level] {
        assert_eq!(level.origin(), Vec3::new(500_001.0, 0.0, 4_000_001.0));
        let hit = level.world().unwrap().cast_ray(&Ray::new(level.origin() + Vec3::Y * 3.0, -Vec3::Y, 9.0)).unwrap();
        assert!((hit.distance - 2.03).abs() < 1e-5, "{hit:?}");
        assert_near(level.centred().points()[0], [-0.99, 0.0, -0.97]);
    }
}
