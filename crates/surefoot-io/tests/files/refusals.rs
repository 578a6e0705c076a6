//! Files that are damaged, too large, or ask for what is not theirs.

use std::fs;

use serde_json::{Value, json};
use surefoot_io::{ErrorKind, Level, Model, OpenOptions};

use crate::support::*;

const SECRET: &[u8] = b"these thirty-six bytes are not yours";

#[test]
fn what_is_not_a_model_is_called_by_its_name() {
    let files: [(&[u8], &str); 6] = [
        (b"", "empty"),
        (b"PK\x03\x04", "zip"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (b"<html>", "not glTF, VRM, FBX, BVH or OBJ"),
        (b"{}", "JSON, but not glTF"),
        (b"{\"asset\": {\"version\": \"1.0\"}}", "export it as glTF 2.0"),
    ];
    for (bytes, words) in files {
        assert_eq!(refused(Model::from_bytes(bytes), words).kind(), ErrorKind::Unsupported);
    }
    assert_eq!(refused(Model::from_bytes(b"v 0 0 0"), "use it as a level").kind(), ErrorKind::NoSkeleton);
}

#[test]
fn gltf_cut_anywhere_is_cut_short() {
    for bytes in [Gltf::triangle().model().unwrap().to_glb().unwrap(), Gltf::triangle().bytes()] {
        for length in 4..bytes.len() {
            refused(Model::from_bytes(&bytes[..length]), "cut short");
        }
    }
}

#[test]
fn lies_are_refused_without_a_large_allocation() {
    let chain: Vec<Value> = (0..2000).map(|node| json!({"children": [node + 1]})).chain([json!({})]).collect();
    let lies = [
        ("/nodes", json!([{"children": [1]}, {"children": [0]}]), "cycle"),
        ("/nodes", json!([{"children": [0]}]), "cycle"),
        ("/nodes", json!([{"children": [7]}]), "nodes[7]"),
        ("/nodes", chain.into(), "the limit is 1024"),
        ("/nodes", vec![json!({}); 70_000].into(), "the limit is 65535"),
        ("/nodes/0", json!({"translation": [1e39, 0, 0]}), "finite"),
        ("/nodes/0/mesh", json!(1.5), "whole number"),
        ("/accessors/0/count", json!(9_000_000), "its data holds 3"),
        ("/accessors/0/count", json!(4_000_000_000_u32), "the limit is"),
        ("/accessors/0", json!({"componentType": 5126, "type": "VEC3", "count": 9_000_000}), "has no data"),
        ("/bufferViews/0/byteLength", json!(4_000_000_000_u32), "past the end"),
    ];
    for (pointer, lie, words) in lies {
        let mut file = Gltf::triangle();
        *file.json.pointer_mut(pointer).unwrap() = lie;
        let bytes = file.bytes();
        let peak = peak_bytes(|| _ = refused(Model::from_bytes(&bytes), words));
        assert!(peak < 16 << 20, "{words}: {peak} bytes");
    }
}

#[test]
fn data_used_many_times_over_counts_each_time() {
    let mut file = Gltf::triangle();
    let many = file.floats("VEC3", &[0.0; 90_000]);
    file.animate(0, "translation", many);
    file.json["animations"][0]["channels"] = vec![file.json["animations"][0]["channels"][0].clone(); 2000].into();
    refused(file.model(), "60000000 keys");
    file.primitive()["attributes"]["POSITION"] = many.into();
    file.json["nodes"] = vec![json!({"mesh": 0}); 2000].into();
    assert_eq!(refused(file.level(), "60000000 vertices").kind(), ErrorKind::TooLarge);
}

#[test]
fn keys_must_be_finite() {
    let mut file = Gltf::triangle();
    let bad = file.floats("VEC3", &[0.0, f32::NAN, 0.0, 0.0, 0.0, 0.0]);
    file.animate(0, "scale", bad);
    refused(file.model(), "accessors[1] has a number that is not finite");
}

#[test]
fn unknown_extension_that_is_required_is_refused() {
    let mut file = Gltf::triangle();
    file.json["extensionsRequired"] = json!(["KHR_materials_unlit", "KHR_texture_basisu"]);
    assert!(file.model().is_ok());
    file.push("extensionsRequired", "ACME_packed_vertices".into());
    assert_eq!(refused(file.model(), "cannot be read: \"ACME_packed_vertices\"\n").kind(), ErrorKind::Unsupported);
    refused(file.level(), "ACME_packed_vertices");
}

#[test]
fn too_many_nodes_make_a_level_only_of_what_has_no_skin_or_clip() {
    let mut file = Gltf::triangle();
    file.json["nodes"].as_array_mut().unwrap().resize(70_000, json!({}));
    assert_eq!(refused(file.model(), "the limit is 65535").kind(), ErrorKind::NoSkeleton);
    file.json["skins"] = json!([{"joints": [1]}]);
    assert_eq!(refused(file.model(), "the limit is 65535").kind(), ErrorKind::TooLarge);
}

#[test]
fn huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((1 << 30) + 1).unwrap();
    let peak = peak_bytes(|| assert_eq!(Level::open(file.path()).unwrap_err().kind(), ErrorKind::TooLarge));
    assert!(peak < 1 << 20, "{peak} bytes");
}

#[test]
fn buffer_outside_the_folder_needs_the_flag() {
    let folder = tempfile::tempdir().unwrap();
    let (secret, path) = (folder.path().join("secret"), folder.path().join("inner/model.gltf"));
    fs::create_dir(folder.path().join("inner")).unwrap();
    fs::write(&secret, SECRET).unwrap();
    let mut links = vec![
        "../secret".to_owned(),
        "%2E%2E%2Fsecret".to_owned(),
        "..\\secret".to_owned(),
        secret.display().to_string(),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, folder.path().join("inner/link.bin")).unwrap();
        links.extend(["link.bin".to_owned(), format!("file://{}", secret.display())]);
    }
    for link in links {
        fs::write(&path, Gltf::triangle().linked(&link)).unwrap();
        assert_eq!(refused(Model::open(&path), "--allow-outside-files").kind(), ErrorKind::OutsideFolder);
        refused(Level::open(&path), "--allow-outside-files");
        let trusted = Model::open_with(&path, &OpenOptions::new().with_outside_files(true)).unwrap();
        assert!(holds(&trusted.to_glb().unwrap(), SECRET), "{link}");
    }
    fs::write(&path, Gltf::triangle().linked("gone.bin")).unwrap();
    refused(Model::open(&path), "\"gone.bin\" is missing");
}

#[test]
fn links_to_a_server_are_never_followed() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let address = server.local_addr().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.gltf");
    for link in [format!("http://{address}/a"), format!("//{address}/a"), format!("\\\\{address}\\a")] {
        let mut file = Gltf::triangle();
        fs::write(&path, file.linked(&link)).unwrap();
        refused(Model::open_with(&path, &OpenOptions::new().with_outside_files(true)), "on a network");
        file.textures(&[&link]);
        fs::write(&path, file.bytes()).unwrap();
        assert!(Model::open(&path).unwrap().warnings()[0].to_string().contains("on a network"));
    }
    assert_eq!(server.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn texture_that_is_missing_or_no_image_is_a_warning_and_is_not_copied() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = Gltf::triangle();
    file.textures(&["secret.png", "gone\u{1b}[2J.png"]);
    fs::write(folder.path().join("secret.png"), SECRET).unwrap();
    fs::write(folder.path().join("model.gltf"), file.bytes()).unwrap();
    let model = Model::open(folder.path().join("model.gltf")).unwrap();
    let [not_image, missing] = model.warnings() else { panic!("{:?}", model.warnings()) };
    assert_eq!([not_image.kind(), missing.kind()], [surefoot::WarningKind::LinkedFile; 2]);
    let (not_image, missing) = (not_image.to_string(), missing.to_string());
    assert!(not_image.contains("is not a PNG") && missing.contains("is missing") && !missing.contains('\u{1b}'));
    assert!(!holds(&model.to_glb().unwrap(), SECRET));
}

#[test]
fn damaged_files_are_refused_or_can_be_saved() {
    let fbx = crate::fbx::bent_skin().bytes();
    let glb = Model::from_bytes(&fbx).unwrap().to_glb().unwrap();
    let bvh = crate::bvh::arm("Xposition Zrotation", &["1 2", "3 4"]).into_bytes();
    let mut rng = fastrand::Rng::with_seed(8);
    let mut survivors = 0;
    for sound in [&glb, &bvh, &fbx] {
        for _ in 0..400 {
            let mut bytes = sound.clone();
            for _ in 0..rng.usize(1..4) {
                let at = rng.usize(..bytes.len());
                bytes[at] =
                    if bytes[at].is_ascii_digit() { rng.digit(10) as u8 } else { sound[rng.usize(..sound.len())] };
            }
            _ = Level::from_bytes(&bytes);
            let Ok(mut model) = Model::from_bytes(&bytes) else { continue };
            model.add_root("root");
            assert_eq!(Model::from_bytes(&model.to_glb().unwrap()).unwrap().clips().len(), model.clips().len());
            survivors += 1;
        }
    }
    assert!((100..1100).contains(&survivors), "{survivors}");
}
