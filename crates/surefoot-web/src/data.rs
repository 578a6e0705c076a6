//! The runtime's types as the plain objects of `package/src/types.ts`.

use serde_json::{Map, Value as Json, json};
use surefoot::{Clip, Interpolation, Keys, Parameter, Rig, Skeleton, Transform, Value, ValueKind, Vec3};
use surefoot_mannequin::{Mannequin, Surface};
use wasm_bindgen::prelude::*;

/// The mannequin's joints, surfaces and clips.
#[wasm_bindgen]
pub fn mannequin(height: f32) -> Result<String, JsError> {
    let Mannequin { skeleton, surfaces, clips, .. } = Mannequin::new(height)?;
    let skin: Json = surfaces.iter().map(surface).collect();
    Ok(json!({"joints": joints(&skeleton), "skin": skin, "clips": clips.iter().map(clip).collect::<Json>()})
        .to_string())
}

fn surface(surface: &Surface) -> Json {
    let points = || surface.points.iter();
    json!({
        "name": surface.name,
        "color": surface.color[..3],
        "positions": points().flat_map(|point| point.position.to_array()).collect::<Json>(),
        "joints": points().flat_map(|point| point.joints).collect::<Json>(),
        "weights": points().flat_map(|point| point.weights).collect::<Json>(),
        "triangles": surface.triangles.as_flattened(),
    })
}

fn joints(skeleton: &Skeleton) -> Json {
    let joints = skeleton.joints().iter();
    joints.map(|joint| json!({"name": joint.name, "parent": joint.parent, "rest": transform(&joint.rest)})).collect()
}

pub fn clip(clip: &Clip) -> Json {
    let tracks = clip.tracks().iter().filter_map(|track| {
        let (property, values): (_, Json) = match &track.keys {
            Keys::Translation(keys) => ("position", keys.iter().flat_map(|key| key.to_array()).collect()),
            Keys::Rotation(keys) => ("quaternion", keys.iter().flat_map(|key| key.to_array()).collect()),
            Keys::Scale(keys) => ("scale", keys.iter().flat_map(|key| key.to_array()).collect()),
            _ => return None,
        };
        let interpolation = match track.interpolation {
            Interpolation::Step => "step",
            Interpolation::Cubic => "cubic",
            _ => "linear",
        };
        Some(json!({
            "joint": track.joint, "property": property, "interpolation": interpolation,
            "times": track.times, "values": values,
        }))
    });
    json!({"name": clip.name(), "tracks": tracks.collect::<Json>()})
}

pub fn rig(rig: &Rig, effectors: Vec<&str>) -> Json {
    let parts = rig.humanoid().into_iter().flat_map(|humanoid| humanoid.parts());
    let clip = |(index, name)| {
        let velocity = vector(rig.clip_velocity(index).unwrap_or_default());
        json!({"name": name, "velocity": velocity, "travels": rig.root_motion(index).is_some()})
    };
    json!({
        "joints": joints(rig.skeleton()),
        "humanoid": parts.map(|(part, joint)| (part.name().to_owned(), joint.into())).collect::<Map<_, _>>(),
        "legs": rig.legs().collect::<Json>(),
        "legLength": rig.leg_length(),
        "facing": vector(rig.facing()),
        "clips": rig.clip_names().enumerate().map(clip).collect::<Json>(),
        "effectors": effectors,
        "parameters": rig.parameters().iter().map(parameter).collect::<Json>(),
        "warnings": rig.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}

fn parameter(parameter: &Parameter) -> Json {
    let word = |variant: &dyn std::fmt::Debug| format!("{variant:?}").to_lowercase();
    let (kind, choices) = match parameter.kind() {
        ValueKind::Choice(words) => ("choice".to_owned(), words),
        kind => (word(&kind), [].as_slice()),
    };
    json!({
        "name": parameter.name(), "kind": kind, "choices": choices, "range": parameter.range(),
        "unit": parameter.unit(), "help": parameter.help(), "scope": word(&parameter.scope()),
        "optional": parameter.is_optional(), "default": value(parameter.default_value()),
    })
}

pub fn value(value: &Value) -> Json {
    match value {
        Value::Number(number) => short(*number),
        Value::Whole(whole) => json!(whole),
        Value::Flag(flag) => json!(flag),
        Value::Vector(point) => vector(*point),
        Value::Rotation(turn) => json!({"x": turn.x, "y": turn.y, "z": turn.z, "w": turn.w}),
        Value::Text(text) => json!(text),
        _ => Json::Null,
    }
}

/// With no more digits than it has, so that a weight that was set to 0.7 reads as 0.7.
pub fn short(number: f32) -> Json {
    number.to_string().parse::<f64>().ok().into()
}

pub fn vector(Vec3 { x, y, z }: Vec3) -> Json {
    json!({"x": short(x), "y": short(y), "z": short(z)})
}

pub fn transform(transform: &Transform) -> Json {
    let rotation = value(&Value::Rotation(transform.rotation));
    json!({"position": vector(transform.translation), "quaternion": rotation, "scale": vector(transform.scale)})
}
