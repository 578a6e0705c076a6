//! A scene as one model, for a glTF viewer.

use anyhow::Result;
use surefoot::{Clip, Joint, Keys, Quat, Skeleton, SkinPoint, Track, Transform, Vec3};
use surefoot_io::{Mesh, Model};
use surefoot_stage::draw::Shape;
use surefoot_stage::levels::Piece;
use surefoot_stage::scenes::Take;

/// The character in its level, with a clip for each take. Viewers play the first clip, so that is the one with IK.
pub fn with_level(model: &Model, takes: &[(&str, Take); 2]) -> Result<Model> {
    let mut model = Model::new(model.skeleton().clone(), model.meshes().to_vec(), Vec::new())?;
    model.add_root(surefoot_stage::walk::ROOT_NAME);
    let (first, level) = (&takes[0].1, model.skeleton().joints().len());
    let (mut joints, mut meshes, mut props) = (model.skeleton().joints().to_vec(), model.meshes().to_vec(), Vec::new());
    joints.push(Joint::new("level", None, Transform::IDENTITY));
    for Piece { name, points, triangles, color, .. } in first.terrain.pieces() {
        meshes.push(rigid_mesh(name, points.iter().copied(), triangles, *color, level));
    }
    // The last frame of the take with IK has every prop that appears.
    let shown = &takes[1].1;
    for (index, prop) in shown.extras.last().into_iter().flat_map(|extras| &extras.props).enumerate() {
        let points = prop.points.iter().map(|point| point.to_array().into());
        meshes.push(rigid_mesh("prop", points, &prop.triangles, prop.color, joints.len()));
        props.push((index, joints.len()));
        joints.push(Joint::new(format!("prop_{index}"), None, Transform::IDENTITY));
    }
    let clip = |(label, take): &(&str, Take)| {
        let tracks: Vec<Track> =
            props.iter().flat_map(|&(prop, joint)| travel_of_prop(take, shown, prop, joint)).collect();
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

/// Axes that go with a rigid shape, from three of its points that are far apart.
fn place_of(prop: &Shape) -> Option<Transform> {
    let point = |share: usize| Some(Vec3::from(prop.points.get(share * prop.points.len() / 3)?.to_array()));
    let (origin, ahead) = (point(0)?, (point(1)? - point(0)?).normalize_or(Vec3::Z));
    let swing = Quat::from_arc(Vec3::Z, ahead);
    let side = swing.inverse() * (point(2)? - origin);
    Some(Transform::new(origin, swing * Quat::from_axis_angle(Vec3::Z, side.y.atan2(side.x))))
}

/// How a prop is moved in each frame of `take`, from where it is at the end of `shown`. While it is absent it has no size.
fn travel_of_prop(take: &Take, shown: &Take, prop: usize, joint: usize) -> [Track; 3] {
    let place = |take: &Take, frame: usize| place_of(take.extras.get(frame)?.props.get(prop)?);
    let unplace = place(shown, shown.extras.len() - 1).unwrap_or_default().inverse();
    let times: Vec<f32> = take.recording.samples.iter().map(|sample| sample.time as f32).collect();
    let absent = Transform::IDENTITY.with_scale(Vec3::ZERO);
    let moves = || (0..times.len()).map(|frame| place(take, frame).map_or(absent, |place| place * unplace));
    [
        Keys::Translation(moves().map(|moved| moved.translation).collect()),
        Keys::Rotation(moves().map(|moved| moved.rotation).collect()),
        Keys::Scale(moves().map(|moved| moved.scale).collect()),
    ]
    .map(|keys| Track::new(joint, times.clone(), keys))
}
