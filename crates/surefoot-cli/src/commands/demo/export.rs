//! A scene as one model, for a glTF viewer.

use anyhow::Result;
use surefoot::{Clip, Joint, Keys, Skeleton, SkinPoint, Track, Transform, Vec3};
use surefoot_io::{Mesh, Model};
use surefoot_stage::levels::Piece;
use surefoot_stage::scenes::Take;

/// The character in its level, with a clip for each take. Viewers play the first clip, so that is the one with IK.
pub fn with_level(model: &Model, takes: &[(&str, Take); 2]) -> Result<Model> {
    let mut model = Model::new(model.skeleton().clone(), model.meshes().to_vec(), Vec::new())?;
    model.add_root(surefoot_stage::walk::ROOT_NAME);
    let (first, level) = (&takes[0].1, model.skeleton().joints().len());
    let (mut joints, mut meshes, mut tracks) =
        (model.skeleton().joints().to_vec(), model.meshes().to_vec(), Vec::new());
    joints.push(Joint::new("level", None, Transform::IDENTITY));
    for Piece { name, points, triangles, color, .. } in first.terrain.pieces() {
        meshes.push(rigid_mesh(name, points.iter().copied(), triangles, *color, level));
    }
    for (index, prop) in first.extras.iter().take(1).flat_map(|extras| &extras.props).enumerate() {
        let points = prop.points.iter().map(|point| point.to_array().into());
        meshes.push(rigid_mesh("prop", points, &prop.triangles, prop.color, joints.len()));
        tracks.push(travel_of_prop(first, index, joints.len()));
        joints.push(Joint::new(format!("prop_{index}"), None, Transform::IDENTITY));
    }
    let clip = |(label, take): &(&str, Take)| {
        Clip::new(*label, [take.recording.to_clip(&model, label)?.tracks(), &tracks].concat())
    };
    let clips = takes.iter().rev().map(clip).collect::<Result<_, _>>()?;
    Ok(Model::new(Skeleton::new(joints)?, meshes, clips)?)
}

fn rigid_mesh(
    name: &str,
    points: impl Iterator<Item = Vec3>,
    triangles: &[[u32; 3]],
    color: [f32; 4],
    joint: usize,
) -> Mesh {
    let mut mesh = Mesh::new(name, points.map(|point| SkinPoint::rigid(point, joint)).collect(), triangles.to_vec());
    mesh.color = color;
    mesh
}

/// How far a prop's first point has moved in each frame.
fn travel_of_prop(take: &Take, prop: usize, joint: usize) -> Track {
    let places = take.extras.iter().zip(&take.recording.samples).filter_map(|(extras, sample)| {
        Some((sample.time as f32, Vec3::from(extras.props.get(prop)?.points.first()?.to_array())))
    });
    let (times, places): (Vec<f32>, Vec<Vec3>) = places.unzip();
    Track::new(joint, times, Keys::Translation(places.iter().map(|&place| place - places[0]).collect()))
}
