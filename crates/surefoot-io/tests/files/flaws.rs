//! Files with one small flaw, which are read without it.

use surefoot::Vec3;
use surefoot_io::{Level, Model};

use crate::bvh::arm;
use crate::support::*;

const TWO_FACES: &str = "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 1 0 1\nf 1 2 3\nf 2 4 3\n";

#[test]
fn obj_vertex_that_is_no_number_costs_only_its_own_faces() {
    for word in ["nan", "-nan(ind)", "inf", "1e39", "-1.#IND00", "1.#INF", "1.#QNAN0"] {
        for vertex in [format!("v {word} 0 1"), format!("v 1 0 {word}")] {
            let level = Level::from_bytes(&seed("obj", TWO_FACES.replace("v 1 0 1", &vertex).into())).unwrap();
            assert_eq!(level.triangles(), [[0, 1, 2]], "{vertex}");
            assert_warns(level.warnings(), &["not finite are skipped, with any faces on them: line 4"]);
        }
    }
}

#[test]
fn obj_face_with_two_corners_is_skipped() {
    let level = Level::from_bytes(TWO_FACES.replace("f 2 4 3", "f 1 2\nf 2 4 3\nf 1").as_bytes()).unwrap();
    assert_eq!(level.triangles(), Level::from_bytes(TWO_FACES.as_bytes()).unwrap().triangles());
    assert_warns(level.warnings(), &["fewer than three corners are skipped: line 6 and 1 more"]);
}

#[test]
fn any_obj_text_gives_finite_points_or_an_error() {
    let pieces = ["\nv 1 2 ", "\nv ", "\nf 1 2 3", "\nf ", "1", "-1", " ", "1.", "#", "IND", "é", "\\", "nan", "\n"];
    let (mut rng, mut read) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..5000 {
        let tail: String = (0..rng.usize(..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        if let Ok(level) = Level::from_bytes(format!("{TWO_FACES}{tail}").as_bytes()) {
            assert!(level.triangles().starts_with(&[[0, 1, 2], [1, 3, 2]]) && level.world().is_ok(), "{tail:?}");
            read += 1;
        }
    }
    assert!(read > 1000);
}

#[test]
fn gltf_normal_or_vertex_that_is_no_number_is_done_without() {
    let mut file = Gltf::triangle();
    let positions = file.floats(
        "VEC3",
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, f32::NAN, 0.0, 0.0, 5.0, 0.0, 0.0, 5.0, 1.0, 0.0],
    );
    let normals = file.floats("VEC3", &[[f32::NAN; 3].as_slice(), &[0.0, 0.0, 1.0].repeat(5)].concat());
    file.primitive()["attributes"] = serde_json::json!({"POSITION": positions, "NORMAL": normals});
    let (model, level) = (file.model().unwrap(), file.level().unwrap());
    assert_eq!((&model.meshes()[0].triangles[..], level.triangles()), (&[[0, 1, 2]][..], &[[0, 1, 2]][..]));
    assert_eq!(model.meshes()[0].normals.as_ref().unwrap()[1], Vec3::Z);
    assert_warns(model.warnings(), &["normals that are not finite", "with any faces on them, in \"body\""]);
    assert_warns(level.warnings(), &["vertices that are not finite"]);
}

#[test]
fn bvh_that_miscounts_by_one_or_stops_in_its_last_row_gives_every_whole_frame() {
    let text = arm("Xrotation Yposition Zposition", &["10 0.5 1", "20 1.5 2", "30 2.5 3"]);
    let plain = Model::from_bytes(text.as_bytes()).unwrap();
    let more = text.replace("Frames: 3", "Frames: 4");
    for (flawed, words) in [
        (text.replace("Frames: 3", "Frames: 2"), "claims 2 frames, but holds 3"),
        (format!("{more}40 3.5"), "its last frame, at line 22, is short"),
        (format!("{more}40 -"), "its last frame, at line 22, is short"),
        (format!("{text}the end"), "ignored, from line 22"),
        (more, "claims 4 frames, but holds 3"),
    ] {
        let model = Model::from_bytes(&seed("bvh", flawed.into())).unwrap();
        assert_eq!(model.clips(), plain.clips());
        assert_warns(model.warnings(), &[words]);
    }
}
