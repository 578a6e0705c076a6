//! What is copied from the files that a file links to.

use std::fs;
use std::path::PathBuf;

use serde_json::json;
use surefoot_io::{Model, OpenOptions};

use crate::fbx::Fbx;
use crate::support::*;

const PRIVATE: &[u8] = b"nobody else should see this photograph";

/// A folder `shared`, beside a folder `private` with a photograph in it.
struct Home(tempfile::TempDir);

impl Home {
    fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        ["shared", "private"].into_iter().for_each(|folder| fs::create_dir(home.path(folder)).unwrap());
        fs::write(home.path("private/photo.png"), [PNG, PRIVATE].concat()).unwrap();
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn open(&self, bytes: &[u8], outside_files: bool) -> Model {
        fs::write(self.path("shared/model"), bytes).unwrap();
        Model::open_with(self.path("shared/model"), &OpenOptions::new().with_outside_files(outside_files)).unwrap()
    }

    fn links_to_the_photograph(&self) -> Vec<String> {
        let absolute = self.path("private/photo.png").display().to_string().replace('\\', "/");
        let mut links =
            vec!["../private/photo.png".to_owned(), format!("file:///{}", absolute.trim_start_matches('/')), absolute];
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(self.path("private/photo.png"), self.path("shared/photo.png")).unwrap();
            links.push("photo.png".to_owned());
        }
        links
    }
}

#[test]
fn texture_outside_the_folder_needs_the_flag_and_no_absolute_path_is_written() {
    let home = Home::new();
    let name_of_home = home.0.path().file_name().unwrap().as_encoded_bytes();
    for link in home.links_to_the_photograph() {
        let (mut gltf, mut fbx) = (Gltf::triangle(), Fbx::default());
        gltf.textures(&[&link]);
        let (_, material) = fbx.painted_square(&[]);
        let texture =
            fbx.add_loose("Texture", "skin", &format!("FileName: \"{link}\"\nRelativeFilename: \"{link}\"\n"));
        fbx.connect(texture, material, "DiffuseColor");
        for bytes in [gltf.bytes(), fbx.bytes()] {
            let wary = home.open(&bytes, false);
            assert_warns(
                wary.warnings(),
                &["photo.png\" is outside the file's folder, which needs --allow-outside-files"],
            );
            let saved = wary.to_glb().unwrap();
            assert!(!holds(&saved, PRIVATE) && !holds(&saved, name_of_home), "{link}");
            assert!(holds(&home.open(&bytes, true).to_glb().unwrap(), PRIVATE), "{link}");
        }
    }
}

#[test]
fn image_that_nothing_uses_is_never_copied() {
    let home = Home::new();
    fs::write(home.path("shared/skin.png"), PNG).unwrap();
    let mut file = Gltf::triangle();
    file.textures(&["../private/photo.png", "skin.png"]);
    file.json["textures"] = json!([{"source": 1}]);
    let model = home.open(&file.bytes(), true);
    assert_warns(model.warnings(), &["nothing uses the image \"../private/photo.png\""]);
    let saved = saved_json(&model);
    assert_eq!((&saved["textures"], saved["images"].as_array().unwrap().len()), (&json!([{"source": 0}]), 1));
    assert!(holds(&model.to_glb().unwrap(), PNG) && !holds(&model.to_glb().unwrap(), PRIVATE));
}

#[test]
fn buffer_that_no_mesh_or_clip_uses_is_never_copied() {
    let home = Home::new();
    fs::write(home.path("shared/diary.txt"), PRIVATE).unwrap();
    let mut file = Gltf::triangle();
    file.json["buffers"] = json!([{}, {"uri": "diary.txt", "byteLength": PRIVATE.len()}]);
    let view = file.push("bufferViews", json!({"buffer": 1, "byteLength": PRIVATE.len()}));
    file.push("accessors", json!({"bufferView": view, "componentType": 5121, "type": "SCALAR", "count": 9}));
    let model = home.open(&file.bytes(), false);
    assert_warns(model.warnings(), &["nothing uses the buffer \"diary.txt\""]);
    assert!(!holds(&model.to_glb().unwrap(), &PRIVATE[..9]));
    assert_eq!(reopened(&model).meshes(), model.meshes());
}

#[test]
fn meshopt_fallback_is_saved_or_else_the_extension_is_required() {
    let (home, mut file) = (Home::new(), Gltf::triangle());
    let plain = std::mem::take(&mut file.buffer);
    file.buffer = meshopt::encode_vertex_buffer(plain.as_chunks::<12>().0).unwrap();
    let packed =
        json!({"buffer": 0, "byteLength": file.buffer.len(), "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"});
    file.json["bufferViews"][0] =
        json!({"buffer": 1, "byteLength": 36, "extensions": {"EXT_meshopt_compression": packed}});
    let fallback = json!({"EXT_meshopt_compression": {"fallback": true}});
    file.json["buffers"] = json!([{}, {"uri": "fallback.bin", "byteLength": 36, "extensions": fallback}]);
    let without = home.open(&file.bytes(), false);
    assert_warns(without.warnings(), &["\"fallback.bin\" is missing, so a saved file requires EXT_meshopt"]);
    assert_eq!(saved_json(&without)["extensionsRequired"], json!(["EXT_meshopt_compression"]));

    fs::write(home.path("shared/fallback.bin"), &plain).unwrap();
    let with = home.open(&file.bytes(), false);
    assert_eq!(float_bytes(&saved_floats(&with, &json!(0))), plain);
    assert!(saved_json(&with)["extensionsRequired"].is_null() && reopened(&with).meshes() == without.meshes());
}
