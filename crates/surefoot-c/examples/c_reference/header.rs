//! The mannequin as C. Each number is written with the digits that read back as the same bits.

use std::error::Error;
use std::fmt::Write;

use surefoot::{Interpolation, Keys, Track, Transform};
use surefoot_mannequin::WALK_SPEED;

use crate::Figure;

pub fn numbers(transform: &Transform) -> Vec<f32> {
    [&transform.translation.to_array()[..], &transform.rotation.to_array(), &transform.scale.to_array()].concat()
}

fn list<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
    let items: Vec<String> = items.into_iter().map(write).collect();
    items.chunks(10).map(|line| line.join(", ")).collect::<Vec<_>>().join(",\n")
}

fn floats(numbers: impl IntoIterator<Item = f32>) -> String {
    list(numbers, |number| format!("{number:?}f"))
}

fn pose(pose: &[Transform]) -> String {
    format!("{{{}}}", floats(pose.iter().flat_map(numbers)))
}

/// `None` if C has no such property.
fn track(track: &Track) -> Option<String> {
    let (property, values) = match &track.keys {
        Keys::Translation(keys) => ("TRANSLATION", floats(keys.iter().flat_map(|key| key.to_array()))),
        Keys::Rotation(keys) => ("ROTATION", floats(keys.iter().flat_map(|key| key.to_array()))),
        Keys::Scale(keys) => ("SCALE", floats(keys.iter().flat_map(|key| key.to_array()))),
        _ => return None,
    };
    let interpolation = match track.interpolation {
        Interpolation::Step => "STEP",
        Interpolation::Cubic => "CUBIC",
        _ => "LINEAR",
    };
    Some(format!(
        "\n{{.size = sizeof(SfTrack), .joint = {}, .property = SF_PROPERTY_{property}, .key_count = {}, \
         .interpolation = SF_INTERPOLATION_{interpolation},\n .times = (const float[]){{{}}},\n \
         .values = (const float[]){{{values}}}}}",
        track.joint,
        track.times.len(),
        floats(track.times.iter().copied())
    ))
}

pub fn of(figure: &Figure) -> Result<String, Box<dyn Error>> {
    let Figure { skeleton, skin, walk, frames } = figure;
    let frame = |tick| {
        let mut joints = skeleton.rest_pose();
        walk.sample(figure.time(tick), &mut joints);
        format!("\n{}", pose(&joints))
    };
    let mut text = String::from("// Surefoot's mannequin, generated for the example.\n#include <surefoot.h>\n\n");
    writeln!(text, "#define MANNEQUIN_JOINTS {}\n#define MANNEQUIN_FRAMES {frames}", skeleton.joints().len())?;
    writeln!(text, "#define MANNEQUIN_DT {:?}f\n#define MANNEQUIN_SPEED {WALK_SPEED:?}f\n", figure.dt())?;
    let parent = |parent: Option<usize>| parent.map_or(-1, |parent| parent as i32).to_string();
    let tracks: Option<Vec<String>> = walk.tracks().iter().map(track).collect();
    let tracks = tracks.ok_or("the walk animates a property that C has no name for")?;
    let arrays = [
        ("char *const mannequin_names[]", list(skeleton.joints(), |joint| format!("{:?}", joint.name))),
        ("int32_t mannequin_parents[]", list(skeleton.joints(), |joint| parent(joint.parent))),
        ("float mannequin_bind[1][MANNEQUIN_JOINTS * 10]", pose(&skeleton.rest_pose())),
        ("float mannequin_frames[][MANNEQUIN_JOINTS * 10]", list(0..*frames, frame)),
        ("float mannequin_positions[]", floats(skin.iter().flat_map(|point| point.position.to_array()))),
        ("uint16_t mannequin_indices[]", list(skin.iter().flat_map(|point| point.joints), |joint| joint.to_string())),
        ("float mannequin_weights[]", floats(skin.iter().flat_map(|point| point.weights))),
        ("SfTrack mannequin_tracks[]", list(tracks, |track| track)),
    ];
    arrays.iter().try_for_each(|(name, items)| writeln!(text, "static const {name} = {{{items}}};"))?;
    Ok(text + include_str!("engine.h"))
}
