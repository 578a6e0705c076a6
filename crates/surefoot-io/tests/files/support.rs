//! Small files, and measurements of what is read from them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::Mat4;
use serde_json::{Value, json};
use surefoot::{Clip, Joint, Keys, Quat, Skeleton, Track, Transform, Vec3};
use surefoot_io::{Error, Level, Model};

/// The start of a PNG file, which is all that is looked at.
pub const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0";

/// A glTF file under construction.
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn new(nodes: Value) -> Self {
        Self {
            json: json!({"asset": {"version": "2.0"}, "nodes": nodes, "bufferViews": [], "accessors": []}),
            buffer: Vec::new(),
        }
    }

    /// One node with one triangle, whose positions are accessor 0.
    pub fn triangle() -> Self {
        let mut file = Self::new(json!([{"name": "body", "mesh": 0}]));
        let positions = file.floats("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
        file.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": positions}}]}]);
        file
    }

    /// Gives it these images, each with a texture.
    pub fn textures(&mut self, uris: &[&str]) {
        self.json["images"] = uris.iter().map(|uri| json!({"uri": uri})).collect();
        self.json["textures"] = (0..uris.len()).map(|image| json!({"source": image})).collect();
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.json[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], mut accessor: Value) -> usize {
        accessor["bufferView"] = self.view(bytes).into();
        self.push("accessors", accessor)
    }

    pub fn floats(&mut self, kind: &str, values: &[f32]) -> usize {
        let width = match kind {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            _ => 16,
        };
        self.accessor(&float_bytes(values), json!({"componentType": 5126, "type": kind, "count": values.len() / width}))
    }

    /// Gives the file one clip, `move`, with keys at 1 s and 3 s.
    pub fn animate(&mut self, node: usize, path: &str, output: usize) {
        let input = self.floats("SCALAR", &[1.0, 3.0]);
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.json["animations"] =
            json!([{"name": "move", "samplers": [{"input": input, "output": output}], "channels": [channel]}]);
    }

    /// The file's text, with its buffer at `uri`.
    pub fn linked(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json.get("buffers").cloned().unwrap_or(json!([{}]));
        json["buffers"][0] = json!({"uri": uri, "byteLength": self.buffer.len()});
        json.to_string().into_bytes()
    }

    pub fn bytes(&self) -> Vec<u8> {
        seed("gltf", self.linked(&format!("data:application/octet-stream;base64,{}", STANDARD.encode(&self.buffer))))
    }

    pub fn model(&self) -> Result<Model, Error> {
        Model::from_bytes(&self.bytes())
    }

    pub fn level(&self) -> Result<Level, Error> {
        Level::from_bytes(&self.bytes())
    }
}

/// Gives the bytes back. When `fuzz/run` asks, it also keeps them for a fuzz target to start from.
pub fn seed(target: &str, bytes: Vec<u8>) -> Vec<u8> {
    const LONGEST_SEED: usize = 16_384;
    if let Some(corpus) = std::env::var_os("SUREFOOT_FUZZ_CORPUS").filter(|_| bytes.len() <= LONGEST_SEED) {
        let folder = Path::new(&corpus).join(target);
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&bytes);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(format!("{hash:x}")), &bytes).unwrap();
    }
    bytes
}

pub fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// The JSON of the `.glb` file that a model saves.
pub fn saved_json(model: &Model) -> Value {
    let bytes = model.to_glb().unwrap();
    serde_json::from_slice(&bytes[20..][..u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize]).unwrap()
}

pub fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

pub fn reopened(model: &Model) -> Model {
    Model::from_bytes(&seed("glb", model.to_glb().unwrap())).unwrap()
}

/// The model's last clip at `time`, over its pose.
pub fn pose_at(model: &Model, time: f32) -> Vec<Transform> {
    let mut pose = model.pose().to_vec();
    model.clips().last().inspect(|clip| clip.sample(time, &mut pose));
    pose
}

pub fn position(model: &Model, pose: &[Transform], joint: &str) -> Vec3 {
    model.skeleton().model_transform(pose, model.find_joint(joint).unwrap()).translation
}

pub fn position_at(model: &Model, time: f32, joint: &str) -> Vec3 {
    position(model, &pose_at(model, time), joint)
}

pub fn rest_position(model: &Model, joint: &str) -> Vec3 {
    position(model, &model.skeleton().rest_pose(), joint)
}

/// Every point of every mesh, posed.
pub fn skinned(model: &Model, pose: &[Transform]) -> Vec<Vec3> {
    let matrices = |pose: &[Transform]| {
        model.skeleton().model_matrices(pose).iter().map(Mat4::from_cols_array_2d).collect::<Vec<_>>()
    };
    let (rest, posed) = (matrices(&model.skeleton().rest_pose()), matrices(pose));
    let moved = |joint: usize, at: Vec3| {
        Vec3::from((posed[joint] * rest[joint].inverse()).transform_point3(at.to_array().into()).to_array())
    };
    let points = model.skin_points().into_iter();
    points
        .map(|point| {
            (0..4).fold(Vec3::ZERO, |sum, slot| sum + moved(point.joints[slot], point.position) * point.weights[slot])
        })
        .collect()
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(actual.distance(expected) < 2e-4 * (1.0 + expected.length()), "{actual:?} is not {expected:?}");
}

/// Asserts that the error's message holds these words, and gives the error.
#[track_caller]
pub fn refused<T: std::fmt::Debug>(result: Result<T, Error>, words: &str) -> Error {
    let error = result.unwrap_err();
    assert!(error.to_string().contains(words), "{error}");
    error
}

/// A person in a T-pose, 1.7 tall with Y up, as names, parents and offsets.
pub fn person() -> Vec<(String, Option<usize>, Vec3)> {
    let trunk = [("Hips", 0.95), ("Spine", 0.15), ("Chest", 0.2), ("Neck", 0.2), ("Head", 0.1)];
    let mut joints: Vec<_> = (0_usize..)
        .zip(trunk)
        .map(|(index, (name, rise))| (name.to_owned(), index.checked_sub(1), Vec3::Y * rise))
        .collect();
    let leg = [
        ("UpLeg", [0.1, -0.05, 0.0]),
        ("Leg", [0.0, -0.42, 0.01]),
        ("Foot", [0.0, -0.4, -0.01]),
        ("ToeBase", [0.0, -0.08, 0.13]),
    ];
    let arm = [
        ("Shoulder", [0.05, 0.15, 0.0]),
        ("Arm", [0.13, 0.0, 0.0]),
        ("ForeArm", [0.28, 0.0, 0.0]),
        ("Hand", [0.25, 0.0, 0.0]),
    ];
    for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
        for (mut parent, limb) in [(0, leg), (2, arm)] {
            for (name, [x, y, z]) in limb {
                joints.push((format!("{side}{name}"), Some(parent), Vec3::new(x * sign, y, z)));
                parent = joints.len() - 1;
            }
        }
    }
    joints
}

pub fn person_skeleton() -> Skeleton {
    Skeleton::new(
        person()
            .into_iter()
            .map(|(name, parent, offset)| Joint::new(name, parent, Transform::from_translation(offset))),
    )
    .unwrap()
}

pub fn random_turn(rng: &mut fastrand::Rng) -> Quat {
    Quat::from([(); 4].map(|()| rng.f32() - 0.5)).normalize()
}

/// One second at 30 keys a second, in which every joint turns at random and the first travels 2 along Z.
pub fn flailing(skeleton: &Skeleton, seed: u64) -> Clip {
    let mut rng = fastrand::Rng::with_seed(seed);
    let times: Vec<f32> = (0..=30).map(|frame| frame as f32 / 30.0).collect();
    let turns =
        |joint| Track::new(joint, times.clone(), Keys::Rotation(times.iter().map(|_| random_turn(&mut rng)).collect()));
    let mut tracks: Vec<Track> = (0..skeleton.joints().len()).map(turns).collect();
    let start = skeleton.joints()[0].rest.translation;
    tracks.push(Track::new(
        0,
        times.clone(),
        Keys::Translation(times.iter().map(|&time| start + Vec3::Z * (2.0 * time)).collect()),
    ));
    Clip::new("flail", tracks).unwrap()
}

pub fn flailing_person() -> Model {
    Model::new(person_skeleton(), Vec::new(), vec![flailing(&person_skeleton(), 1)]).unwrap()
}

/// The most bytes that `work` holds at once.
pub fn peak_bytes(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).bytes_max
}

/// The numbers of one of the accessors of floats in the file that a model saves.
pub fn saved_floats(model: &Model, accessor: &Value) -> Vec<f32> {
    let (bytes, json) = (model.to_glb().unwrap(), saved_json(model));
    let whole = |value: &Value| value.as_u64().unwrap() as usize;
    let view = &json["bufferViews"][whole(&json["accessors"][whole(accessor)]["bufferView"])];
    let data = &bytes[28 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize..];
    let data = &data[whole(&view["byteOffset"])..][..whole(&view["byteLength"])];
    data.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

/// The times and the values of the morph weights in a model's last clip, as it is saved.
pub fn saved_weights(model: &Model) -> [Vec<f32>; 2] {
    let json = saved_json(model);
    let animation = json["animations"].as_array().unwrap().last().unwrap();
    let channel =
        animation["channels"].as_array().unwrap().iter().find(|it| it["target"]["path"] == "weights").unwrap();
    let sampler = &animation["samplers"][channel["sampler"].as_u64().unwrap() as usize];
    ["input", "output"].map(|end| saved_floats(model, &sampler[end]))
}

/// Asserts that there is one warning for each of these, in order.
#[track_caller]
pub fn assert_warns(warnings: &[surefoot::Warning], words: &[&str]) {
    assert!(
        warnings.len() == words.len() && warnings.iter().zip(words).all(|(it, words)| it.to_string().contains(words)),
        "{warnings:?}"
    );
}
