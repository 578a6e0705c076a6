//! Poses and skins a character, and prints the result as JSON: `pose_file FILE [--clip FILE#NAME] [COPY...]`.
//!
//! The pose is 0.3 s into the last clip. The character is also saved under each further name.

use serde_json::json;
use surefoot::{SkinPoint, Transform, Vec3};
use surefoot_io::{ClipFile, Model, OpenOptions};

const SECONDS: f32 = 0.3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1).peekable();
    let mut model = Model::open(paths.next().ok_or("usage: pose_file FILE [--clip FILE#NAME] [COPY...]")?)?;
    if paths.next_if(|word| word == "--clip").is_some() {
        let file = ClipFile::open(paths.next().ok_or("--clip needs a file")?, &OpenOptions::new())?;
        let fitted = model.fit_clip(file.model(), file.clip()?)?;
        fitted.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        while model.remove_clip(0).is_some() {}
        model.add_clip(fitted.clip);
    }
    paths.try_for_each(|copy| model.save(copy))?;

    // Over the rest pose, as the runtime does: the result must be what a viewer shows over the nodes' own.
    let rest = model.skeleton().rest_pose();
    let mut pose = model.pose().to_vec();
    if let Some(clip) = model.clips().last() {
        pose.clone_from(&rest);
        clip.sample(SECONDS, &mut pose);
    }
    let matrices = |pose: &[Transform]| -> Vec<glam::Mat4> {
        model.skeleton().model_matrices(pose).iter().map(glam::Mat4::from_cols_array_2d).collect()
    };
    let (at_rest, posed) = (matrices(&rest), matrices(&pose));
    let moves: Vec<glam::Mat4> = posed.iter().zip(&at_rest).map(|(posed, rest)| *posed * rest.inverse()).collect();
    let skinned = |point: &SkinPoint| {
        let moved =
            |joint: usize| Vec3::from(moves[joint].transform_point3(point.position.to_array().into()).to_array());
        (0..4).fold(Vec3::ZERO, |sum, slot| sum + moved(point.joints[slot]) * point.weights[slot]).to_array()
    };
    let origins =
        |matrices: &[glam::Mat4]| matrices.iter().map(|it| it.w_axis.truncate().to_array()).collect::<Vec<_>>();
    let points = model.skin_points();
    let report = json!({
        "seconds": SECONDS,
        "names": model.skeleton().joints().iter().map(|joint| joint.name.as_str()).collect::<Vec<_>>(),
        "deforming": model.deforming_joints(),
        "clips": model.clips().iter().map(|clip| json!([clip.name(), clip.duration()])).collect::<Vec<_>>(),
        "restJoints": origins(&at_rest),
        "joints": origins(&posed),
        "restPoints": points.iter().map(|point| point.position.to_array()).collect::<Vec<_>>(),
        "points": points.iter().map(skinned).collect::<Vec<_>>(),
        "warnings": model.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
    });
    println!("{report}");
    Ok(())
}
