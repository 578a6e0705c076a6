//! FBX files are posed as ufbx itself poses them.

use surefoot::Vec3;
use surefoot_io::Model;

use crate::fbx::{Fbx, bent_skin_with, vector, whole};
use crate::support::*;

/// Every vertex, so many seconds into the last take, in metres with Y up. Nothing but ufbx is used.
fn evaluated(file: &Fbx, seconds: f32) -> Vec<Vec3> {
    let options = ufbx::LoadOpts {
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };
    let scene = ufbx::load_memory(&file.bytes(), options).unwrap();
    let (take, options) = (
        &scene.anim_stacks[scene.anim_stacks.len() - 1],
        ufbx::EvaluateOpts { evaluate_skinning: true, ..Default::default() },
    );
    let posed = ufbx::evaluate_scene(&scene, &take.anim, 1.0 + f64::from(seconds), options).unwrap();
    let mut vertices = Vec::new();
    for (node, mesh) in (&posed.nodes).into_iter().filter_map(|node| Some((node, node.mesh.as_ref()?))) {
        for &at in &mesh.skinned_position.values {
            let at = if mesh.skinned_is_local { ufbx::transform_position(&node.geometry_to_world, at) } else { at };
            vertices.push(Vec3::new(at.x as f32, at.y as f32, at.z as f32));
        }
    }
    vertices
}

#[track_caller]
fn assert_posed_as_by_ufbx(file: &Fbx, times: &[f32]) {
    let model = reopened(&file.model());
    for &time in times {
        let ours = skinned(&model, &pose_at(&model, time));
        for theirs in evaluated(file, time) {
            assert!(
                ours.iter().any(|point| point.distance(theirs) < 1e-3),
                "at {time} s, {theirs:?} is not in {ours:?}"
            );
        }
    }
}

fn left_handed(up: i64, front: i64) -> String {
    let signs = [("UpAxisSign", 1), ("FrontAxisSign", if up == 1 { -1 } else { 1 }), ("CoordAxisSign", 1)];
    [[("UpAxis", up), ("FrontAxis", front), ("CoordAxis", 0)], signs]
        .as_flattened()
        .iter()
        .map(|&(name, value)| whole(name, value))
        .collect()
}

#[test]
fn pivots_mirrors_and_either_handedness_are_posed_as_by_ufbx() {
    let mut rng = fastrand::Rng::with_seed(5);
    let names = ["RotationPivot", "ScalingPivot", "RotationOffset", "ScalingOffset", "PreRotation"];
    for settings in [String::new(), left_handed(1, 2), left_handed(2, 1)] {
        for scale in [[1.0; 3], [-1.0, 1.0, 1.0], [-2.0; 3], [1.0, 1.0, -1.0]] {
            let mut offsets = || names.map(|name| vector(name, [(); 3].map(|()| rng.i16(-80..80).into()))).to_vec();
            let (top, lower) = ([offsets(), vec![vector("Lcl Scaling", scale)]].concat(), offsets());
            let mut rigid = Fbx::default();
            let arm = rigid.node("arm", 0, &top);
            let hand = rigid.node("hand", arm, &lower);
            rigid.square(hand);
            rigid.take("wave", hand, "Lcl Rotation", "Z", 120.0);
            for mut file in [rigid, bent_skin_with(&top, &lower)] {
                file.settings.clone_from(&settings);
                assert_posed_as_by_ufbx(&file, &[0.0, 0.31, 1.0]);
            }
        }
    }
}

#[test]
fn joint_stands_at_its_pivot_and_stays_there_as_it_turns() {
    let mut file = Fbx::default();
    let pivot = |at| ["RotationPivot", "ScalingPivot"].map(|name| vector(name, at));
    let thigh = file.node("thigh", 0, &pivot([10.0, 90.0, 0.0]));
    let shin = file.node("shin", thigh, &pivot([10.0, 50.0, 0.0]));
    file.take("kick", shin, "Lcl Rotation", "X", 170.0);
    let model = file.model();
    assert_near(rest_position(&model, "thigh"), [0.1, 0.9, 0.0]);
    assert_near(position_at(&model, 0.507, "shin"), [0.1, 0.5, 0.0]);
}

#[test]
fn long_sparse_curve_is_sampled_all_the_way_and_an_endless_one_is_refused() {
    let spinning = |seconds| {
        let mut file = Fbx::default();
        let wheel = file.node("wheel", 0, &[]);
        file.square(wheel);
        file.take_until(seconds, "spin", wheel, "Lcl Rotation", "Z", 36_000.0);
        file
    };
    assert_posed_as_by_ufbx(&spinning(101), &[0.4, 33.37, 99.9]);
    refused(Model::from_bytes(&spinning(1_000_000).bytes()), "samples of curves");
}

#[test]
fn person_who_is_mirrored_or_left_handed_stands_upright_on_legs_of_their_real_length() {
    for (settings, scale) in
        [(left_handed(1, 2), [1.0; 3]), (String::new(), [-1.0, 1.0, 1.0]), (left_handed(1, 2), [1.0, 1.0, -1.0])]
    {
        let mut file = Fbx::default();
        file.settings = settings;
        let mut nodes = vec![file.node("Armature", 0, &[vector("Lcl Scaling", scale)])];
        for (name, parent, offset) in person() {
            let place = vector("Lcl Translation", (offset * 100.0).to_array());
            nodes.push(file.node(&name, nodes[parent.map_or(0, |parent| parent + 1)], &[place]));
        }
        let model = file.model();
        assert!((rest_position(&model, "Head").y - 1.6).abs() < 1e-4);
        assert!((model.rig().unwrap().leg_length() - 0.82).abs() < 1e-3, "{scale:?}");
    }
}
