//! The rest pose, and points that land where a viewer draws them.

use glam::{Mat4, Quat};
use serde_json::{Value, json};
use surefoot::Vec3;

use crate::support::*;

const POINTS: [[f32; 3]; 3] = [[0.1, 1.0, 0.0], [0.1, 0.5, 0.0], [0.1, 0.0, 0.2]];
const KNEE_WEIGHTS: [f32; 3] = [0.0, 0.5, 1.0];

fn rise(height: f32) -> Mat4 {
    Mat4::from_translation(glam::Vec3::Y * height)
}

/// A leg that was bound standing, with its hip at height 1, and whose vertices are stored in the space `stored`.
/// The nodes are the armature, the hip, the knee and the mesh.
fn leg(stored: Mat4, [armature, hip, knee, mesh]: [Mat4; 4]) -> Gltf {
    let node = |name: &str, matrix: Mat4, mut rest: Value| {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        rest["name"] = name.into();
        (rest["translation"], rest["rotation"], rest["scale"]) =
            (json!(translation.to_array()), json!(rotation.to_array()), json!(scale.to_array()));
        rest
    };
    let mut file = Gltf::new(json!([
        node("armature", armature, json!({"children": [1, 3]})),
        node("hip", hip, json!({"children": [2]})),
        node("knee", knee, json!({})),
        node("knee", mesh, json!({"mesh": 0, "skin": 0})),
    ]));
    let positions = POINTS.map(|point| stored.inverse().transform_point3(point.into()).to_array());
    let attributes = json!({
        "POSITION": file.floats("VEC3", positions.as_flattened()),
        "JOINTS_0": file.accessor([[0, 1, 0, 0]; 3].as_flattened(), json!({"componentType": 5121, "type": "VEC4", "count": 3})),
        "WEIGHTS_0": file.floats("VEC4", KNEE_WEIGHTS.map(|weight| [1.0 - weight, weight, 0.0, 0.0]).as_flattened()),
    });
    let inverse_binds = [1.0, 0.5].map(|height| (rise(-height) * stored).to_cols_array());
    file.json["meshes"] = json!([{"primitives": [{"attributes": attributes}]}]);
    file.json["skins"] =
        json!([{"joints": [1, 2], "inverseBindMatrices": file.floats("MAT4", inverse_binds.as_flattened())}]);
    file
}

#[test]
fn rest_pose_stands_upright_however_the_exporter_stored_it() {
    let z_up = Mat4::from_rotation_x(-std::f32::consts::FRAC_PI_2) * Mat4::from_scale(glam::Vec3::splat(0.01));
    let quantised = Mat4::from_scale_rotation_translation(glam::Vec3::splat(0.6), Quat::IDENTITY, glam::Vec3::Y * 0.5);
    let one = Mat4::IDENTITY;
    let mut rng = fastrand::Rng::with_seed(5);
    for (stored, armature) in [(one, one), (one, z_up), (z_up, z_up), (quantised, one), (z_up * quantised, z_up)] {
        for hip_is_posed in [false, true] {
            let mut bend = || Mat4::from_quat(Quat::from_scaled_axis([(); 3].map(|()| 0.1 + 0.2 * rng.f32()).into()));
            let hip = rise(1.0) * if hip_is_posed { bend() } else { one };
            let knee = rise(-0.5) * bend();
            let model = leg(stored, [armature, armature.inverse() * hip, knee, one]).model().unwrap();
            let viewed = |(point, weight): (&[f32; 3], f32)| {
                let [by_hip, by_knee] =
                    [hip * rise(-1.0), hip * knee * rise(-0.5)].map(|it| it.transform_point3((*point).into()));
                by_hip.lerp(by_knee, weight).to_array()
            };
            for (ours, theirs) in
                skinned(&model, model.pose()).into_iter().zip(POINTS.iter().zip(KNEE_WEIGHTS).map(viewed))
            {
                assert_near(ours, theirs);
            }
            // Quantised vertices in other axes under a posed hip leave two upright answers, and nothing to choose by.
            if !(hip_is_posed && stored == z_up * quantised) {
                assert_near(rest_position(&model, "knee"), [0.0, 0.5, 0.0]);
                assert_near(model.skin_points()[2].position, POINTS[2]);
            }
        }
    }
}

fn mid_stride() -> Gltf {
    let hip = Mat4::from_translation([0.0, 0.9, 0.3].into()) * Mat4::from_rotation_x(-0.4);
    leg(Mat4::IDENTITY, [Mat4::IDENTITY, hip, rise(-0.5) * Mat4::from_rotation_x(1.0), Mat4::IDENTITY])
}

#[test]
fn clip_gives_the_same_over_the_rest_pose_as_over_the_nodes() {
    let mut file = mid_stride();
    let keys = file.floats("VEC4", &[0.0, 0.0, 0.0, 1.0, 0.6, 0.0, 0.0, 0.8]);
    file.animate(2, "rotation", keys);
    let model = file.model().unwrap();
    assert_near(rest_position(&model, "hip"), Vec3::Y);
    let mut over_rest = model.skeleton().rest_pose();
    model.clips()[0].sample(0.7, &mut over_rest);
    assert_eq!(over_rest, pose_at(&model, 0.7));
    assert_eq!(model.clips()[0].duration(), 2.0);
}

#[test]
fn joint_wins_over_a_mesh_of_its_name() {
    let model = mid_stride().model().unwrap();
    assert!(model.skeleton().find("knee").is_err());
    assert_eq!((model.find_joint("knee"), model.deforming_joints()), (Ok(2), &[1, 2][..]));
}

#[test]
fn identity_written_for_an_unweighted_tip_is_no_bind_pose() {
    let mut file = mid_stride();
    file.json["nodes"][2]["children"] =
        json!([file.push("nodes", json!({"name": "tip", "translation": [0, -0.2, 0]}))]);
    let matrices =
        file.floats("MAT4", [rise(-1.0), rise(-0.5), Mat4::IDENTITY].map(|it| it.to_cols_array()).as_flattened());
    file.json["skins"][0] = json!({"joints": [1, 2, 4], "inverseBindMatrices": matrices});
    assert_near(rest_position(&file.model().unwrap(), "tip"), [0.0, 0.3, 0.0]);
}

#[test]
fn second_skin_in_a_space_of_its_own_shares_the_rest_pose() {
    let mut file = mid_stride();
    let shifted = [1.0, 0.5].map(|height| (rise(-height) * Mat4::from_translation(glam::Vec3::X)).to_cols_array());
    let matrices = file.floats("MAT4", shifted.as_flattened());
    file.push("skins", json!({"joints": [1, 2], "inverseBindMatrices": matrices}));
    file.push("nodes", json!({"mesh": 0, "skin": 1}));
    let model = file.model().unwrap();
    assert_near(model.meshes()[0].points[1].position, [0.1, 0.5, 0.0]);
    assert_near(model.meshes()[1].points[1].position, [1.1, 0.5, 0.0]);
}

#[test]
fn rigid_part_follows_its_node_and_faces_out_when_mirrored() {
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["matrix"] = json!((rise(2.0) * Mat4::from_scale([1.0, 1.0, -3.0].into())).to_cols_array());
    file.primitive()["attributes"]["NORMAL"] = file.floats("VEC3", [[0.0, 0.0, 1.0]; 3].as_flattened()).into();
    let model = file.model().unwrap();
    let mesh = &model.meshes()[0];
    let [a, b, c] = mesh.triangles[0].map(|corner| mesh.points[corner as usize].position);
    assert_near(a, [0.0, 2.0, 0.0]);
    assert_near((b - a).cross(c - a), -Vec3::Z);
    assert_near(mesh.normals.as_ref().unwrap()[0], -Vec3::Z);
}

#[test]
fn skin_without_bind_matrices_rests_as_its_nodes_stand() {
    let mut file = leg(Mat4::IDENTITY, [Mat4::IDENTITY, rise(1.0), rise(-0.5), Mat4::IDENTITY]);
    file.json["skins"] = json!([{"joints": [1, 2]}]);
    let model = file.model().unwrap();
    assert_eq!(model.skeleton().rest_pose(), model.pose());
    // Each vertex is in the space of its joints, which stand at heights 1 and 0.5.
    for (point, expected) in skinned(&model, model.pose()).into_iter().zip([2.0, 1.25, 0.5]) {
        assert!((point.y - expected).abs() < 1e-5, "{point:?}");
    }
}
