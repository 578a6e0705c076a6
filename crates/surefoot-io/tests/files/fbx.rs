//! FBX, from ASCII files.

use std::fmt::Write;

use base64::Engine;
use surefoot::Vec3;
use surefoot_io::{Level, Model};

use crate::support::*;

const TICKS_A_SECOND: i64 = 46_186_158_000;

/// An FBX file under construction, in centimetres with Y up unless `settings` says otherwise. Object 0 is the root.
#[derive(Default)]
pub struct Fbx {
    pub settings: String,
    objects: String,
    connections: String,
    count: usize,
}

pub fn vector(name: &str, [x, y, z]: [f32; 3]) -> String {
    format!("P: \"{name}\", \"Vector3D\", \"\", \"A\",{x},{y},{z}\n")
}

pub fn whole(name: &str, value: i64) -> String {
    format!("P: \"{name}\", \"int\", \"\", \"\",{value}\n")
}

pub fn properties(list: &[String]) -> String {
    format!("Properties70: {{\n{}}}\n", list.concat())
}

pub fn array(name: &str, values: &[impl ToString]) -> String {
    format!(
        "{name}: *{} {{\na: {}\n}}\n",
        values.len(),
        values.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
    )
}

impl Fbx {
    pub fn add(&mut self, class: &str, name: &str, kind: &str, parent: usize, body: &str) -> usize {
        self.count += 1;
        writeln!(self.objects, "{class}: {}, \"{class}::{name}\", \"{kind}\" {{\n{body}}}", self.count).unwrap();
        self.connect(self.count, parent, "");
        self.count
    }

    pub fn connect(&mut self, child: usize, parent: usize, property: &str) {
        let (kind, property) =
            if property.is_empty() { ("OO", String::new()) } else { ("OP", format!(", \"{property}\"")) };
        writeln!(self.connections, "C: \"{kind}\",{child},{parent}{property}").unwrap();
    }

    /// An object that belongs to a property of another, or to nothing.
    pub fn add_loose(&mut self, class: &str, name: &str, body: &str) -> usize {
        let connected = self.connections.len();
        let object = self.add(class, name, "", 0, body);
        self.connections.truncate(connected);
        object
    }

    pub fn node(&mut self, name: &str, parent: usize, list: &[String]) -> usize {
        self.add("Model", name, "Null", parent, &properties(&[&[whole("InheritType", 1)], list].concat()))
    }

    /// A square from the origin to (100, 100, 0), as one face.
    pub fn square(&mut self, node: usize) -> usize {
        self.square_with(node, "")
    }

    /// The same, with more layers.
    pub fn square_with(&mut self, node: usize, layers: &str) -> usize {
        let uvs = format!(
            "LayerElementUV: 0 {{\nMappingInformationType: \"ByPolygonVertex\"\nReferenceInformationType: \"Direct\"\n{}}}\n",
            array("UV", &[0, 0, 1, 0, 1, 1, 0, 1])
        );
        let body = [
            array("Vertices", &[0, 0, 0, 100, 0, 0, 100, 100, 0, 0, 100, 0]),
            array("PolygonVertexIndex", &[0, 1, 2, -4]),
            uvs,
            layers.to_owned(),
        ];
        self.add("Geometry", "", "Mesh", node, &body.concat())
    }

    /// A node with a square, and its material.
    pub fn painted_square(&mut self, list: &[String]) -> (usize, usize) {
        let node = self.node("square", 0, &[]);
        self.square(node);
        (node, self.add("Material", "paint", "", node, &format!("ShadingModel: \"phong\"\n{}", properties(list))))
    }

    /// A take in which one axis of a property goes evenly from 0 to `to`, between 1 s and 2 s.
    pub fn take(&mut self, name: &str, node: usize, property: &str, axis: &str, to: f32) {
        self.take_until(2, name, node, property, axis, to);
    }

    /// The same, ending at another second.
    pub fn take_until(&mut self, end: i64, name: &str, node: usize, property: &str, axis: &str, to: f32) {
        let take = self.add_loose(
            "AnimationStack",
            name,
            &properties(&[whole("LocalStart", 0), whole("LocalStop", (end + 7) * TICKS_A_SECOND)]),
        );
        let layer = self.add("AnimationLayer", "", "", take, "");
        let curves = self.add("AnimationCurveNode", "", "", layer, "");
        self.connect(curves, node, property);
        let keys = [
            array("KeyTime", &[TICKS_A_SECOND, end * TICKS_A_SECOND]),
            array("KeyValueFloat", &[0.0, to]),
            array("KeyAttrFlags", &[4]),
            array("KeyAttrDataFloat", &[0; 4]),
            array("KeyAttrRefCount", &[2]),
        ];
        let curve = self.add_loose("AnimationCurve", "", &keys.concat());
        self.connect(curve, curves, &format!("d|{axis}"));
    }

    pub fn bytes(&self) -> Vec<u8> {
        let Self { settings, objects, connections, .. } = self;
        let text = format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nGlobalSettings: {{\nProperties70: {{\n{settings}}}\n}}\n\
             Objects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
        );
        seed("fbx", text.into())
    }

    pub fn model(&self) -> Model {
        Model::from_bytes(&self.bytes()).unwrap()
    }
}

#[test]
fn inches_with_z_up_become_metres_with_y_up() {
    let axes = [
        ("UpAxis", 2),
        ("UpAxisSign", 1),
        ("FrontAxis", 1),
        ("FrontAxisSign", -1),
        ("CoordAxis", 0),
        ("CoordAxisSign", 1),
    ];
    let settings =
        axes.map(|(name, value)| whole(name, value)).concat() + "P: \"UnitScaleFactor\", \"double\", \"\", \"\",2.54\n";
    let mut file = Fbx { settings, ..Fbx::default() };
    let top = file.node("top", 0, &[vector("Lcl Translation", [0.0, 0.0, 100.0])]);
    let nose = file.node("nose", top, &[vector("Lcl Translation", [0.0, -10.0, 0.0])]);
    file.square(top);
    file.take("slide", nose, "Lcl Translation", "X", 100.0);
    let model = file.model();
    assert_near(rest_position(&model, "nose"), [0.0, 2.54, 0.254]);
    assert_near(model.pose()[1].scale, Vec3::ONE);
    assert!((position_at(&model, 1.0, "nose").x - 2.54).abs() < 1e-5);
    assert_near(Level::from_bytes(&file.bytes()).unwrap().points()[2], [2.54, 2.54, -2.54]);
}

#[test]
fn node_turns_about_its_pivot_and_every_take_is_read() {
    let mut file = Fbx::default();
    let door = file.node(
        "door",
        0,
        &[vector("RotationPivot", [100.0, 0.0, 0.0]), vector("GeometricTranslation", [0.0, 0.0, 50.0])],
    );
    file.square(door);
    file.take("slide", door, "Lcl Translation", "Y", 100.0);
    file.add_loose("AnimationStack", "Take 001", "");
    file.take("swing", door, "Lcl Rotation", "Z", 180.0);
    let model = file.model();
    assert_eq!(
        model.clips().iter().map(|clip| (clip.name(), clip.duration())).collect::<Vec<_>>(),
        [("slide", 1.0), ("swing", 1.0)]
    );
    let corners = skinned(&model, &pose_at(&model, 0.5));
    assert_near(corners[0], [1.0, -1.0, 0.5]);
    assert_near(corners[1], [1.0, 0.0, 0.5]);
}

#[test]
fn child_that_ignores_its_parents_scale_keeps_its_size() {
    for scale in [[2.0; 3], [3.0, 2.0, 1.0]] {
        let mut file = Fbx::default();
        let parent = file.node("parent", 0, &[vector("Lcl Scaling", scale)]);
        let child = file.add(
            "Model",
            "child",
            "Null",
            parent,
            &properties(&[whole("InheritType", 2), vector("Lcl Translation", [0.0, 100.0, 0.0])]),
        );
        file.node("tip", child, &[vector("Lcl Translation", [0.0, 100.0, 0.0])]);
        assert_near(rest_position(&file.model(), "tip"), [0.0, 3.0, 0.0]);
    }
}

/// A square whose top half was bound to a knee at height 50, which its node now holds bent.
pub fn bent_skin() -> Fbx {
    bent_skin_with(&[], &[])
}

/// The same, with more properties for its two bones.
pub fn bent_skin_with(hip: &[String], knee: &[String]) -> Fbx {
    let mut file = Fbx::default();
    let hip = file.node("hip", 0, hip);
    let knee = file.node(
        "knee",
        hip,
        &[&[vector("Lcl Translation", [0.0, 50.0, 0.0]), vector("Lcl Rotation", [90.0, 0.0, 0.0])], knee].concat(),
    );
    let holder = file.node("skin", 0, &[]);
    let square = file.square(holder);
    let skin = file.add("Deformer", "", "Skin", square, "");
    let rise = |name: &str, height: i32| array(name, &[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, height, 0, 1]);
    for (bone, height, vertices) in [(hip, 0, [0, 1]), (knee, 50, [2, 3])] {
        let body = [
            array("Indexes", &vertices),
            array("Weights", &[1, 1]),
            rise("Transform", -height),
            rise("TransformLink", height),
        ];
        let cluster = file.add("Deformer", "", "Cluster", skin, &body.concat());
        file.connect(bone, cluster, "");
    }
    file.take("kick", knee, "Lcl Rotation", "X", 45.0);
    file
}

#[test]
fn rest_pose_is_the_bind_pose_and_not_the_nodes() {
    let model = bent_skin().model();
    for model in [reopened(&model), model] {
        assert_near(model.skin_points()[2].position, [1.0, 1.0, 0.0]);
        assert_near(skinned(&model, model.pose())[2], [1.0, 0.5, 0.5]);
        assert_eq!(model.meshes()[0].name, "skin");
    }
}

#[test]
fn colours_and_textures_are_carried_and_the_rest_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("beside.png"), PNG).unwrap();
    std::fs::write(folder.path().join("notes.png"), "not an image").unwrap();
    let mut file = Fbx::default();
    for name in ["beside.png", "inside.png", "lost.png", "notes.png"] {
        let node = file.node(name, 0, &[]);
        file.square(node);
        let material = file.add(
            "Material",
            name,
            "",
            node,
            &format!("ShadingModel: \"lambert\"\n{}", properties(&[vector("DiffuseColor", [1.0, 0.5, 0.0])])),
        );
        let paths = format!("FileName: \"C:\\art\\{name}\"\nRelativeFilename: \"..\\art\\{name}\"\n");
        let texture = file.add_loose("Texture", name, &paths);
        file.connect(texture, material, "DiffuseColor");
        if name == "inside.png" {
            file.add(
                "Video",
                name,
                "Clip",
                texture,
                &format!("{paths}Content: , \"{}\"\n", base64::engine::general_purpose::STANDARD.encode(PNG)),
            );
        }
    }
    let camera = file.node("closeup", 0, &[]);
    file.add("NodeAttribute", "", "Camera", camera, "");
    std::fs::write(folder.path().join("set.fbx"), file.bytes()).unwrap();
    let model = Model::open(folder.path().join("set.fbx")).unwrap();
    let looks: Vec<_> = model.meshes().iter().map(|mesh| (mesh.color, mesh.texture.as_deref())).collect();
    let (textured, plain) = (([1.0; 4], Some(PNG)), ([1.0, 0.5, 0.0, 1.0], None));
    assert_eq!(looks, [textured, textured, plain, plain]);
    assert_eq!(model.meshes()[0].uvs.as_ref().unwrap()[0], [0.0, 1.0]);
    let expected =
        ["\"lost.png\" is missing", "\"notes.png\" is not a PNG", "cameras are not carried over: \"closeup\""];
    assert_warns(model.warnings(), &expected);
}

#[test]
fn ascii_file_reads_the_same_with_any_line_ending_or_byte_order_mark() {
    let (plain, text) = (bent_skin().model(), String::from_utf8(bent_skin().bytes()).unwrap());
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.replace('\n', "\r").into_bytes(), text.replace('\n', "\r\n").into_bytes(), utf16] {
        let model = Model::from_bytes(&bytes).unwrap();
        assert_eq!((model.skeleton(), model.meshes()), (plain.skeleton(), plain.meshes()));
    }
}

#[test]
fn level_has_every_instance() {
    let mut file = Fbx::default();
    let (first, second) = (file.node("a", 0, &[]), file.node("b", 0, &[vector("Lcl Translation", [0.0, 0.0, 300.0])]));
    let square = file.square(first);
    file.connect(square, second, "");
    let level = Level::from_bytes(&[b"\xef\xbb\xbf", &file.bytes()[..]].concat()).unwrap();
    assert_eq!(level.triangles().len(), 4);
    assert_near(level.points()[6], [1.0, 1.0, 3.0]);
}

#[test]
fn cycles_and_numbers_that_are_not_finite_are_refused() {
    let mut file = Fbx::default();
    let first = file.add_loose("Model", "a", "");
    let second = file.node("b", first, &[]);
    file.connect(first, second, "");
    refused(Model::from_bytes(&file.bytes()), "cycle");
    let mut file = Fbx::default();
    file.node("far", 0, &[vector("Lcl Translation", [7.0, 0.0, 0.0]).replace('7', "1e300")]);
    refused(Model::from_bytes(&file.bytes()), "not finite");
}

#[test]
fn file_cut_anywhere_in_its_objects_or_connections_is_refused() {
    let bytes = bent_skin().bytes();
    for length in (30..bytes.len() - 2).step_by(7) {
        assert!(Model::from_bytes(&bytes[..length]).is_err(), "{length} of {}", bytes.len());
    }
}
