//! What an FBX file's meshes keep on their way to glTF.

use serde_json::json;
use surefoot_io::Level;

use crate::fbx::{Fbx, array, properties, vector};
use crate::support::*;

fn number(name: &str, value: f32) -> String {
    format!("P: \"{name}\", \"Number\", \"\", \"A\",{value}\n")
}

fn layer(kind: &str, index: usize, name: &str, values: String) -> String {
    let mapping = "MappingInformationType: \"ByPolygonVertex\"\nReferenceInformationType: \"Direct\"";
    format!("LayerElement{kind}: {index} {{\nName: \"{name}\"\n{mapping}\n{values}}}\n")
}

#[test]
fn hidden_mesh_is_saved_as_hidden_and_is_no_ground() {
    let mut file = Fbx::default();
    let (shown, group) = (file.node("shown", 0, &[]), file.node("spares", 0, &[number("Visibility", 0.0)]));
    let spare = file.node("spare", group, &[]);
    for node in [shown, spare] {
        file.square(node);
    }
    let saved = saved_json(&file.model());
    let spare = saved["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "spare").unwrap();
    assert!(spare["mesh"].is_number() && spare["extensions"] == json!({"KHR_node_visibility": {"visible": false}}));
    assert_eq!(saved["extensionsUsed"], json!(["KHR_node_visibility"]));
    assert_eq!((file.model().meshes().len(), Level::from_bytes(&file.bytes()).unwrap().triangles().len()), (1, 2));
}

#[test]
fn vertex_colours_and_every_uv_set_are_kept_with_the_textures_own_first() {
    let mut file = Fbx::default();
    let node = file.node("square", 0, &[]);
    let colors = [0.25, 0.5, 0.75, 1.0].repeat(4);
    let layers =
        [layer("UV", 1, "decal", array("UV", &[0.25; 8])), layer("Color", 0, "paint", array("Colors", &colors))];
    file.square_with(node, &layers.concat());
    let material = file.add("Material", "paint", "", node, "ShadingModel: \"lambert\"\n");
    let texture = file.add_loose(
        "Texture",
        "logo",
        &properties(&["P: \"UVSet\", \"KString\", \"\", \"\", \"decal\"\n".to_owned()]),
    );
    file.connect(texture, material, "DiffuseColor");
    let model = file.model();
    let attribute =
        |name: &str| saved_floats(&model, &saved_json(&model)["meshes"][0]["primitives"][0]["attributes"][name]);
    assert_eq!((attribute("TEXCOORD_0"), attribute("COLOR_0")), ([0.25, 0.75].repeat(4), colors));
    assert_eq!(attribute("TEXCOORD_1")[..4], [0.0, 1.0, 1.0, 1.0]);
}

#[test]
fn opacity_is_read_however_it_is_written() {
    let (factor, tint) = (|value| number("TransparencyFactor", value), |value| vector("TransparentColor", [value; 3]));
    for (list, opacity) in [
        (vec![number("Opacity", 0.25)], 0.25),
        (vec![factor(0.75)], 0.25),
        (vec![factor(1.0), tint(0.75)], 0.25),
        (vec![factor(1.0), tint(0.0)], 1.0),
        (vec![factor(1.0), tint(1.0), number("Opacity", 1.0)], 1.0),
        (vec![], 1.0),
    ] {
        let mut file = Fbx::default();
        file.painted_square(&list);
        let is_blended = saved_json(&file.model())["materials"][0]["alphaMode"] == "BLEND";
        assert_eq!((file.model().meshes()[0].color[3], is_blended), (opacity, opacity < 1.0), "{list:?}");
    }
}

#[test]
fn blend_shape_becomes_a_morph_target_with_its_weight_and_its_take() {
    let mut file = Fbx::default();
    let node = file.node("face", 0, &[]);
    let square = file.square(node);
    let deformer = file.add("Deformer", "", "BlendShape", square, "");
    let channel =
        file.add("Deformer", "smile", "BlendShapeChannel", deformer, &properties(&[number("DeformPercent", 50.0)]));
    file.add("Geometry", "", "Shape", channel, &[array("Indexes", &[2]), array("Vertices", &[0, 0, 20])].concat());
    file.take("grin", channel, "DeformPercent", "DeformPercent", 100.0);
    let model = file.model();
    let mesh = &saved_json(&model)["meshes"][0];
    assert_eq!((&mesh["weights"], &mesh["extras"]["targetNames"]), (&json!([0.5]), &json!(["smile"])));
    assert_eq!(saved_floats(&model, &mesh["primitives"][0]["targets"][0]["POSITION"])[6..9], [0.0, 0.0, 0.2]);
    assert_eq!((saved_weights(&model), model.warnings()), ([vec![0.0, 1.0], vec![0.0, 1.0]], &[][..]));
    assert_near(Level::from_bytes(&file.bytes()).unwrap().points()[2], [1.0, 1.0, 0.1]);
}
