//! Ordinary glTF and VRM files that break other readers.

use base64::Engine;
use serde_json::json;
use surefoot::{Part, Vec3};
use surefoot_io::Model;

use crate::support::*;

fn points(model: &Model) -> Vec<[f32; 3]> {
    model.skin_points().iter().map(|point| point.position.to_array()).collect()
}

fn sliding() -> Gltf {
    let mut file = Gltf::triangle();
    let keys = file.floats("VEC3", &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0]);
    file.animate(0, "translation", keys);
    file
}

#[test]
fn times_need_no_max() {
    let model = sliding().model().unwrap();
    assert_eq!(model.clips()[0].duration(), 2.0);
    assert_near(position_at(&model, 0.5, "body"), [1.0, 0.0, 0.0]);
}

#[test]
fn channel_with_no_node_is_passed_over_and_kept() {
    let mut file = sliding();
    let pointer = json!({"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}});
    let channels = file.json["animations"][0]["channels"].as_array_mut().unwrap();
    channels.push(json!({"sampler": 0, "target": {"path": "translation"}}));
    channels.push(json!({"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}));
    let model = file.model().unwrap();
    assert_eq!(model.clips()[0].tracks().len(), 1);
    assert_eq!(saved_json(&model)["animations"], file.json["animations"]);
    assert!(model.warnings().is_empty());
}

#[test]
fn channel_of_an_unknown_property_is_named() {
    for (path, named) in [(json!("Translation"), "\"Translation\""), (json!(null), "(unnamed)")] {
        let mut file = sliding();
        file.json["animations"][0]["channels"][0]["target"]["path"] = path;
        let model = file.model().unwrap();
        assert!(model.clips()[0].tracks().is_empty());
        assert!(model.warnings()[0].to_string().ends_with(&format!("not played: {named}")), "{:?}", model.warnings());
    }
}

#[test]
fn pointer_to_a_node_moves_it() {
    let mut file = sliding();
    let pointer = json!({"KHR_animation_pointer": {"pointer": "/nodes/0/translation"}});
    file.json["animations"][0]["channels"][0]["target"] = json!({"path": "pointer", "extensions": pointer});
    assert_near(position_at(&file.model().unwrap(), 2.0, "body"), [4.0, 0.0, 0.0]);
}

#[test]
fn step_and_cubic_keys_are_sampled_as_such() {
    let mut file = sliding();
    file.json["animations"][0]["samplers"][0]["interpolation"] = "STEP".into();
    assert_near(position_at(&file.model().unwrap(), 1.9, "body"), Vec3::ZERO);
    let keys = file.floats("VEC3", [9.0, 0.0, 2.0, 0.0, 4.0, 9.0].map(|x| [x, 0.0, 0.0]).as_flattened());
    file.animate(0, "translation", keys);
    file.json["animations"][0]["samplers"][0]["interpolation"] = "CUBICSPLINE".into();
    assert_near(position_at(&file.model().unwrap(), 1.0, "body"), [2.5, 0.0, 0.0]);
}

#[test]
fn sparse_accessor_needs_no_buffer_view() {
    let mut file = Gltf::triangle();
    let (indices, values) = (file.view(&[2, 0]), file.view(&float_bytes(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])));
    let sparse = json!({"count": 2, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    file.json["accessors"][0]["sparse"] = sparse;
    assert_eq!(points(&file.model().unwrap()), [[4.0, 5.0, 6.0], [1.0, 0.0, 0.0], [1.0, 2.0, 3.0]]);
    file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(points(&file.model().unwrap()), [[4.0, 5.0, 6.0], [0.0; 3], [1.0, 2.0, 3.0]]);
}

#[test]
fn quantised_positions_and_rotations_are_scaled_back() {
    let shorts = |values: &[i16]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let mut file = Gltf::triangle();
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    let padded = shorts(&[-32768, 0, 0, 7, 32767, 0, 0, 7, 0, 32767, 0, 7]);
    file.primitive()["attributes"]["POSITION"] =
        file.accessor(&padded, json!({"componentType": 5122, "normalized": true, "type": "VEC3", "count": 3})).into();
    file.json["bufferViews"][1]["byteStride"] = 8.into();
    let turns = file.accessor(
        &[0, 0, 0, 127, 0, 0, 90, 90],
        json!({"componentType": 5120, "normalized": true, "type": "VEC4", "count": 2}),
    );
    file.animate(0, "rotation", turns);
    let model = file.model().unwrap();
    assert_eq!(points(&model), [[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]]);
    assert_near(skinned(&model, &pose_at(&model, 2.0))[1], [0.0, 2.0, 0.0]);
}

#[test]
fn required_meshopt_is_read_and_stays_compressed() {
    let positions = [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [0.0, -2.25, 8.0]];
    let filtered = meshopt::encode_filter_exp(&positions, 16, meshopt::EncodeExpMode::Separate);
    let streams = [
        (
            meshopt::encode_vertex_buffer(&filtered).unwrap(),
            json!({"mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "byteStride": 12}),
        ),
        (meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap(), json!({"mode": "TRIANGLES", "byteStride": 2})),
    ];
    let mut file = Gltf::triangle();
    (file.buffer, file.json["bufferViews"]) = (Vec::new(), json!([]));
    file.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    file.json["buffers"] =
        json!([{}, {"byteLength": 44, "extensions": {"EXT_meshopt_compression": {"fallback": true}}}]);
    for ((bytes, mut extension), (start, length)) in streams.into_iter().zip([(0, 36), (36, 6)]) {
        let view = file.view(&bytes);
        extension.as_object_mut().unwrap().extend(file.json["bufferViews"][view].as_object().unwrap().clone());
        extension["count"] = 3.into();
        file.json["bufferViews"][view] = json!({"buffer": 1, "byteOffset": start, "byteLength": length, "extensions": {"EXT_meshopt_compression": extension}});
    }
    file.primitive()["indices"] =
        file.push("accessors", json!({"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 3})).into();
    let model = reopened(&file.model().unwrap());
    assert_eq!((points(&model), &model.meshes()[0].triangles), (positions.to_vec(), &vec![[0, 1, 2]]));
    assert_eq!(saved_json(&model)["bufferViews"], file.json["bufferViews"]);

    file.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 50_000_000.into();
    refused(file.model(), "which its data cannot hold");
}

#[test]
fn required_draco_is_read() {
    // A ramp from (0, 0, 0) to (2, 1, 2), as Google's encoder writes it.
    let ramp = "RFJBQ08CAgEBAAAABAIAAgAAAR//AREB/wAAAQAJAwAAAgEBAQAPAwEgARArARADABSQCAD+/wAABAAAAAD/PwAAAAAAAAAAAAAAAAAAAAAAQA4=";
    let mut file = Gltf::triangle();
    let view = file.view(&base64::engine::general_purpose::STANDARD.decode(ramp).unwrap());
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file.json["accessors"] = json!([{"componentType": 5126, "type": "VEC3", "count": 4}, {"componentType": 5123, "type": "SCALAR", "count": 6}]);
    file.primitive()["indices"] = 1.into();
    file.primitive()["extensions"] =
        json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}});
    let model = reopened(&file.model().unwrap());
    let mut corners = points(&model);
    corners.sort_by(|a, b| a.partial_cmp(b).unwrap());
    for (corner, expected) in
        corners.into_iter().zip([[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [2.0, 1.0, 0.0], [2.0, 1.0, 2.0]])
    {
        assert_near(corner.into(), expected);
    }
    assert_eq!(file.level().unwrap().triangles().len(), 2);

    file.json["bufferViews"][view]["byteLength"] = 30.into();
    refused(file.model(), "Draco data that cannot be decoded");
}

#[test]
fn strips_and_fans_become_triangles_that_face_one_way() {
    for (mode, corners) in
        [(5, [0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0]), (6, [0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0])]
    {
        let mut file = Gltf::triangle();
        let positions: Vec<f32> = corners.chunks(2).flat_map(|xy| [xy[0], xy[1], 0.0]).collect();
        *file.primitive() = json!({"mode": mode, "attributes": {"POSITION": file.floats("VEC3", &positions)}});
        let level = file.level().unwrap();
        let normals = level
            .triangles()
            .iter()
            .map(|it| it.map(|corner| level.points()[corner as usize]))
            .map(|[a, b, c]| (b - a).cross(c - a));
        assert_eq!(normals.collect::<Vec<_>>(), [Vec3::Z; 2]);
    }
}

#[test]
fn colour_and_moved_texture_are_read() {
    let mut file = Gltf::triangle();
    file.primitive()["material"] = 0.into();
    file.primitive()["attributes"]["TEXCOORD_0"] = file.floats("VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]).into();
    let texture = json!({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [0.5, 2]}}});
    file.json["materials"] =
        json!([{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": texture}}]);
    file.json["textures"] = json!([{"source": 0}]);
    file.json["images"] = json!([{"bufferView": file.view(PNG), "mimeType": "image/png"}]);
    let model = file.model().unwrap();
    let mesh = &model.meshes()[0];
    assert_eq!((mesh.color, mesh.texture.as_deref()), ([1.0, 0.5, 0.0, 1.0], Some(PNG)));
    assert_eq!(mesh.uvs.as_deref().unwrap(), [[0.5, 0.0], [1.0, 0.0], [0.5, 2.0]]);
}

/// Nodes in another order than their joints take.
fn avatar(extensions: serde_json::Value) -> Gltf {
    let mut file = Gltf::triangle();
    file.json["nodes"] = json!([{"name": "b"}, {"name": "a", "children": [0], "mesh": 0}]);
    file.json["extensions"] = extensions;
    file
}

#[test]
fn vrm_0_faces_back_and_may_write_minus_one_for_none() {
    let bones =
        json!([{"bone": "hips", "node": 1}, {"bone": "leftThumbProximal", "node": 0}, {"bone": "jaw", "node": -1}]);
    let mut file = avatar(json!({"VRM": {"humanoid": {"humanBones": bones}}}));
    file.json["nodes"][0] = json!({"name": "b", "mesh": -1, "skin": -1, "matrix": []});
    file.primitive()["indices"] = (-1).into();
    file.primitive()["material"] = (-1).into();
    file.primitive()["attributes"]["NORMAL"] = (-1).into();
    let model = file.model().unwrap();
    assert_eq!(
        model.humanoid().unwrap().parts().collect::<Vec<_>>(),
        [(Part::Hips, 0), (Part::LeftThumbMetacarpal, 1)]
    );
    assert_eq!(model.declared_facing(), Some(-Vec3::Z));
}

#[test]
fn vrm_1_faces_forward_and_its_map_follows_a_new_root() {
    let bones = json!({"hips": {"node": 1}, "leftThumbProximal": {"node": 0}});
    let mut model = avatar(json!({"VRMC_vrm": {"humanoid": {"humanBones": bones}}})).model().unwrap();
    model.add_root("root");
    for model in [reopened(&model), model] {
        let parts: Vec<_> = model.humanoid().unwrap().parts().collect();
        assert_eq!(parts, [(Part::Hips, 1), (Part::LeftThumbProximal, 2)]);
        assert_eq!(model.declared_facing(), Some(Vec3::Z));
    }
}
