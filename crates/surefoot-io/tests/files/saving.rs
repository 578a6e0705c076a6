//! What a saved file keeps.

use std::fs;

use serde_json::json;
use surefoot::{Clip, Interpolation, Keys, Quat, SkinPoint, Track, Transform, Vec3};
use surefoot_io::{ErrorKind, Mesh, Model, write_atomically};

use crate::support::*;

fn lift(name: &str, joint: usize, times: Vec<f32>) -> Clip {
    let keys = (0..times.len()).map(|key| Vec3::Y * key as f32).collect();
    Clip::new(name, vec![Track::new(joint, times, Keys::Translation(keys))]).unwrap()
}

#[test]
fn morph_targets_materials_extensions_and_other_clips_are_kept() {
    let mut file = Gltf::triangle();
    file.primitive()["targets"] = json!([{"POSITION": 0}]);
    let weights = file.floats("SCALAR", &[0.0, 1.0]);
    file.animate(0, "weights", weights);
    file.json["materials"] = json!([{"name": "skin", "extensions": {"ACME_sheen": {"amount": 0.1234567890123}}}]);
    file.json["extensionsUsed"] = json!(["ACME_sheen"]);
    file.json["extras"] = json!({"id": u64::MAX});
    let mut model = file.model().unwrap();
    model.add_clip(lift("baked", 0, vec![0.0, 1.0]));
    let saved = saved_json(&model);
    for key in ["meshes", "materials", "extensionsUsed", "extras", "nodes", "asset"] {
        assert_eq!(saved[key], file.json[key], "{key}");
    }
    assert_eq!(
        (&saved["animations"][0], &saved["animations"][1]["name"]),
        (&file.json["animations"][0], &json!("baked"))
    );
    assert_eq!(reopened(&model).meshes(), model.meshes());
}

#[test]
fn output_works_from_another_folder_under_any_name() {
    let (source, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut file = Gltf::triangle();
    file.textures(&["art/peau%20%C3%A9t%C3%A9.png", "art\\100%.png"]);
    fs::create_dir(source.path().join("art")).unwrap();
    for (name, bytes) in [
        ("art/peau été.png", PNG),
        ("art/100%.png", PNG),
        ("é b.bin", &file.buffer),
        ("héros 1.GLB", &file.linked("%C3%A9%20b.bin")),
    ] {
        fs::write(source.path().join(name), bytes).unwrap();
    }
    let model = Model::open(source.path().join("héros 1.GLB")).unwrap();
    drop(source);
    for name in ["out.glb", "OUT.GLTF"] {
        model.save(other.path().join(name)).unwrap();
        let bytes = fs::read(other.path().join(name)).unwrap();
        assert_eq!(bytes.starts_with(b"glTF"), name == "out.glb");
        let copy = Model::from_bytes(&bytes).unwrap();
        assert_eq!((copy.meshes(), copy.warnings()), (model.meshes(), &[][..]));
        assert_eq!(saved_json(&copy)["images"][1]["mimeType"], "image/png");
    }
}

#[test]
fn new_root_carries_everything_and_a_matrix_can_be_animated() {
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["matrix"] = json!([0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1]);
    file.push("nodes", json!({"name": "other", "translation": [5, 0, 0]}));
    file.json["scenes"] = json!([{"nodes": [0, 1]}]);
    let mut model = file.model().unwrap();
    model.add_clip(lift("rise", 0, vec![0.0, 1.0]));
    let root = model.add_root("carrier");
    let tracks = [model.clips()[0].tracks(), lift("", root, vec![0.0, 1.0]).tracks()].concat();
    assert_eq!(model.add_clip(Clip::new("rise", tracks).unwrap()), 0);
    assert_eq!(saved_json(&model)["scenes"], json!([{"nodes": [2]}]));
    assert!(saved_json(&model)["nodes"][0]["matrix"].is_null());
    for model in [reopened(&model), model] {
        assert_eq!(model.clips().len(), 1);
        assert_near(position_at(&model, 1.0, "other"), [5.0, 1.0, 0.0]);
        assert_near(skinned(&model, &pose_at(&model, 1.0))[1], [0.0, 4.0, 0.0]);
    }
}

#[test]
fn generated_character_comes_back_as_it_was_made() {
    let skeleton = person_skeleton();
    let points = vec![
        SkinPoint::rigid(Vec3::Y, 0),
        SkinPoint::rigid(Vec3::X, 7),
        SkinPoint::new(Vec3::Z, [3, 4, 3, 9], [1.0, 1.0, 2.0, 0.0]),
    ];
    let mut mesh = Mesh::new("skin", points, vec![[0, 1, 2]]);
    (mesh.color, mesh.uvs, mesh.texture) = ([0.2, 0.4, 0.6, 1.0], Some(vec![[0.5; 2]; 3]), Some(PNG.into()));
    let mut model = Model::new(skeleton.clone(), vec![mesh.clone()], vec![flailing(&skeleton, 2)]).unwrap();
    model.set_pose(&[Transform::new(Vec3::Y, Quat::from_axis_angle(Vec3::Y, 0.3))]);
    let copy = reopened(&model);
    assert_eq!(
        (copy.pose()[0], copy.meshes()[0].color, &copy.meshes()[0].texture),
        (model.pose()[0], mesh.color, &mesh.texture)
    );
    for (ours, theirs) in skinned(&copy, &pose_at(&copy, 0.42)).into_iter().zip(skinned(&model, &pose_at(&model, 0.42)))
    {
        assert_near(ours, theirs);
    }
    assert_eq!(copy.rig().unwrap().legs().len(), 2);

    mesh.triangles[0][2] = 3;
    refused(Model::new(skeleton, vec![mesh], Vec::new()), "a corner that is not among its points");
}

#[test]
fn keys_are_written_as_gltf_requires() {
    let mut model = Gltf::triangle().model().unwrap();
    let spline = Track::new(0, vec![0.0], Keys::Scale(vec![Vec3::ZERO, Vec3::ONE * 2.0, Vec3::ZERO]))
        .with_interpolation(Interpolation::Cubic);
    let tracks = [lift("", 0, vec![0.0]).tracks(), lift("", 0, vec![-1.0, 0.0, 0.0, 1.0]).tracks(), &[spline]].concat();
    model.add_clip(Clip::new("odd", tracks).unwrap());
    model.add_clip(Clip::new("empty", Vec::new()).unwrap());
    assert_eq!(model.losses("out.glb"), ["glTF holds no clip that moves nothing: \"empty\""]);
    let copy = reopened(&model);
    let [translation, scale] = copy.clips()[0].tracks() else { panic!("one track for each property") };
    assert_eq!(translation.times, [0.0, 1.0, 1.0_f32.next_up(), 2.0]);
    assert_eq!(scale.keys, Keys::Scale(vec![Vec3::ONE * 2.0]));
}

#[test]
fn failed_save_leaves_the_old_file_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let (old, model) = (folder.path().join("old.fbx"), flailing_person());
    write_atomically(&old, b"precious").unwrap();
    assert_eq!(refused(model.save(&old), "end its name in .glb").kind(), ErrorKind::Unsupported);
    refused(model.save(folder.path().join("no/such.glb")), "its folder does not exist");
    refused(write_atomically(folder.path(), b""), "it is a folder");
    assert_eq!((fs::read(&old).unwrap(), fs::read_dir(folder.path()).unwrap().count()), (b"precious".to_vec(), 1));
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o664)).unwrap();
    symlink(&file, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert_eq!(
        (fs::read(&file).unwrap(), fs::metadata(&file).unwrap().permissions().mode() & 0o777),
        (b"new".to_vec(), 0o664)
    );
}

#[test]
fn views_keep_their_buffer_when_it_has_no_data() {
    let mut file = Gltf::new(json!([{}]));
    file.view(&[]);
    assert_eq!(reopened(&file.model().unwrap()).skeleton().joints().len(), 1);
}

#[test]
fn keys_of_a_replaced_clip_are_dropped_and_what_an_unknown_extension_points_at_stays_put() {
    let mut file = Gltf::triangle();
    let places = file.floats("VEC3", &[7.25; 6]);
    file.animate(0, "translation", places);
    for is_pointed_at in [false, true] {
        if is_pointed_at {
            let table = file.floats("SCALAR", &[1.5, 2.5]);
            file.json["extensions"] = json!({"ACME_table": {"values": table}});
        }
        let (mut model, mut sizes) = (file.model().unwrap(), Vec::new());
        for _ in 0..3 {
            model.add_clip(lift("move", 0, vec![0.0, 1.0, 2.0]));
            sizes.push(model.to_glb().unwrap().len());
            model = reopened(&model);
        }
        assert!(sizes.iter().all(|&size| size == sizes[0]), "{sizes:?}");
        assert_eq!(model.meshes(), file.model().unwrap().meshes());
        assert_near(position_at(&model, 2.0, "body"), [0.0, 2.0, 0.0]);
        assert!(!holds(&model.to_glb().unwrap(), &float_bytes(&[7.25; 2])));
        if is_pointed_at {
            assert_eq!(saved_floats(&model, &saved_json(&model)["extensions"]["ACME_table"]["values"]), [1.5, 2.5]);
        }
    }
}

#[test]
fn views_that_overlap_or_are_unused_never_change_what_the_rest_hold() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..100 {
        let (mut file, mut expected) = (Gltf::triangle(), Vec::<f32>::new());
        let numbers: Vec<f32> = (0..60).map(|_| rng.f32()).collect();
        let start = file.buffer.len();
        file.buffer.extend(float_bytes(&numbers));
        for _ in 0..6 {
            let first = rng.usize(..=51);
            let view =
                file.push("bufferViews", json!({"buffer": 0, "byteOffset": start + 4 * first, "byteLength": 36}));
            let accessor = json!({"bufferView": view, "componentType": 5126, "type": "VEC3", "count": 3});
            let accessor = file.push("accessors", accessor);
            if rng.bool() {
                file.json["meshes"][0]["primitives"]
                    .as_array_mut()
                    .unwrap()
                    .push(json!({"attributes": {"POSITION": accessor}}));
                expected.extend(&numbers[first..][..9]);
            }
        }
        let points = reopened(&file.model().unwrap()).skin_points();
        assert_eq!(points[3..].iter().flat_map(|point| point.position.to_array()).collect::<Vec<f32>>(), expected);
    }
}

#[test]
fn vrm_animation_stays_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = Gltf::triangle();
    refused(file.model().unwrap().save(folder.path().join("out.vrma")), "is not a VRM animation");
    file.json["extensions"] = json!({"VRMC_vrm_animation": {"humanoid": {"humanBones": {"hips": {"node": 0}}}}});
    refused(file.model().unwrap().save(folder.path().join("out.vrm")), "end the name in .vrma");
    file.model().unwrap().save(folder.path().join("out.vrma")).unwrap();
    assert_eq!(
        saved_json(&Model::open(folder.path().join("out.vrma")).unwrap())["extensions"],
        file.json["extensions"]
    );
}
