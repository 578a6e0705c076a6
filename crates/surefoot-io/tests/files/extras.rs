//! Morph weights and `extras`, which go with their clips.

use serde_json::json;
use surefoot::{Clip, Keys, Track, Vec3};

use crate::support::*;

/// A face with these morph targets. Between 1 s and 3 s it moves, and its weights go from 0 to `ends`.
fn face(names: &[&str], ends: &[f32]) -> Gltf {
    let mut file = Gltf::triangle();
    file.primitive()["targets"] = vec![json!({"POSITION": 0}); names.len()].into();
    file.json["meshes"][0]["extras"] = json!({"targetNames": names});
    let weights = file.floats("SCALAR", &[&vec![0.0; ends.len()], ends].concat());
    let places = file.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 5.0]);
    file.animate(0, "translation", places);
    let animation = &mut file.json["animations"][0];
    let sampler = json!({"input": animation["samplers"][0]["input"], "output": weights});
    animation["samplers"].as_array_mut().unwrap().push(sampler);
    animation["channels"].as_array_mut().unwrap().push(json!({"sampler": 1, "target": {"node": 0, "path": "weights"}}));
    animation["extras"] = json!({"events": ["blink"]});
    file
}

#[test]
fn replaced_clip_keeps_its_morph_weights() {
    let mut model = face(&["smile"], &[1.0]).model().unwrap();
    let grown = Track::new(0, vec![0.0], Keys::Scale(vec![Vec3::ONE * 2.0]));
    assert!(model.replace_clip(0, Clip::new("grown", vec![grown]).unwrap()).is_some());
    let animation = &saved_json(&model)["animations"][0];
    let paths: Vec<_> = animation["channels"].as_array().unwrap().iter().map(|it| &it["target"]["path"]).collect();
    assert_eq!(paths, ["scale", "weights"]);
    assert_eq!((&animation["name"], saved_weights(&model)), (&json!("grown"), [vec![0.0, 2.0], vec![0.0, 1.0]]));
}

#[test]
fn fitted_clip_brings_its_extras_and_its_weights_by_name() {
    let source = face(&["smile", "frown", "wink"], &[0.25, 0.5, 0.75]).model().unwrap();
    let mut file = face(&["frown", "gasp", "smile"], &[0.0; 3]);
    file.json["meshes"][0]["weights"] = json!([0, 1, 0]);
    file.json["animations"] = json!([]);
    let mut model = file.model().unwrap();
    let fitted = model.adapt_clip(None, &source, &source.clips()[0]).unwrap();
    assert_warns(&fitted.warnings, &["animates what the file lacks: \"morph weights of body\""]);
    model.add_clip_with(fitted.clip, fitted.extras);
    assert_eq!(saved_weights(&model), [vec![1.0, 3.0], vec![0.0, 1.0, 0.0, 0.5, 1.0, 0.25]]);
    assert_eq!(saved_json(&model)["animations"][0]["extras"], json!({"events": ["blink"]}));
}

#[test]
fn replayed_weights_follow_the_times_that_are_shown() {
    let mut model = face(&["smile"], &[1.0]).model().unwrap();
    let extras = model.clip_extras(0).replayed(&[(0.0, 0.0), (1.5, 1.5), (2.5, 0.5)]).unwrap();
    model.add_clip_with(Clip::new("again", Vec::new()).unwrap(), extras);
    assert_eq!(saved_weights(&model), [vec![0.0, 1.5, 2.5], vec![0.0, 0.75, 0.25]]);
}
