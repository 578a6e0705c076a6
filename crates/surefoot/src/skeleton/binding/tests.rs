use super::*;
use crate::testing::{random_direction, random_rotation};
use crate::{Joint, Quat};

fn chain(locals: &[Transform]) -> Skeleton {
    let joints = locals.iter().enumerate().map(|(index, &local)| Joint::new("", index.checked_sub(1), local));
    Skeleton::new(joints).unwrap()
}

/// A skin on every joint from `top` down, with its vertices in the space `stored`.
fn bind(skeleton: &Skeleton, top: usize, stored: Affine) -> SkinBinding {
    let joints = skeleton.model_affines(&[]).into_iter().enumerate().skip(top);
    SkinBinding::new(joints.map(|(joint, model)| (joint, (model.inverse() * stored).to_columns())))
}

fn assert_rests_as(bound: &Skeleton, posed: &[Transform], skin: SkinBinding) {
    let rest = chain(posed).with_bind_pose(&[skin]).unwrap();
    let numbers = |skeleton: &Skeleton| skeleton.model_matrices(&[]).as_flattened().as_flattened().to_vec();
    assert!(numbers(&rest).iter().zip(numbers(bound)).all(|(a, b)| (a - b).abs() < 1e-4), "{rest:?}");
}

fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_translation(Vec3::new(x, y, z))
}

/// A root at the origin, hips and a knee: as they were bound, and with the root and the knee posed.
fn leg_under(root: Transform) -> (Skeleton, [Transform; 3]) {
    let (hips, knee) = (at(0.0, 0.9, 0.0), at(0.1, -0.45, 0.0));
    let bent = Transform { rotation: Quat::from_axis_angle(Vec3::X, 0.8), ..knee };
    (chain(&[Transform::IDENTITY, hips, knee]), [root, hips, bent])
}

#[test]
fn leg_saved_in_mid_stride_rests_as_it_was_bound() {
    let armature = Transform::new(Vec3::ZERO, Quat::from_axis_angle(Vec3::X, 1.5)).with_scale(Vec3::ONE * 0.01);
    let bound = chain(&[armature, at(0.0, 0.0, -90.0), at(0.0, 0.0, 45.0)]);
    let hip = Transform::new(Vec3::new(3.0, 0.0, -80.0), Quat::from_axis_angle(Vec3::Z, 0.3));
    let knee = Transform::new(Vec3::Z * 45.0, Quat::from_axis_angle(Vec3::X, 0.8));
    for stored in [Affine::IDENTITY, Affine::from_transform(&armature)] {
        assert_rests_as(&bound, &[armature, hip, knee], bind(&bound, 1, stored).with_holder(Some(0)));
    }
}

#[test]
fn root_that_was_bound_at_the_origin_goes_back_there_however_far_it_has_turned() {
    let (bound, posed) = leg_under(Transform::new(Vec3::new(1.0, 0.0, 2.0), Quat::from_axis_angle(Vec3::Y, 2.0)));
    assert_rests_as(&bound, &posed, bind(&bound, 0, Affine::IDENTITY));
}

#[test]
fn skin_in_other_units_stands_upright() {
    let (bound, posed) = leg_under(Transform::new(Vec3::ZERO, Quat::from_axis_angle(Vec3::Z, 0.3)));
    let centimetres = Affine::from_transform(&Transform::IDENTITY.with_scale(Vec3::ONE * 0.01));
    assert_rests_as(&bound, &posed, bind(&bound, 0, centimetres));
}

#[test]
fn any_chain_keeps_its_bits_at_rest_and_returns_there_from_any_pose() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let mut locals = [(); 6].map(|()| {
            let scale = Vec3::new(1.0, if rng.bool() { 1.0 } else { -1.0 }, 1.0) * (0.8 + 0.4 * rng.f32());
            Transform::new(random_direction(&mut rng) * 0.4, random_rotation(&mut rng)).with_scale(scale)
        });
        let bound = chain(&locals);
        let skin = bind(&bound, 0, Affine::IDENTITY);
        assert_eq!(bound.clone().with_bind_pose(core::slice::from_ref(&skin)).as_ref(), Ok(&bound));
        for local in &mut locals[1..] {
            local.rotation = random_rotation(&mut rng);
        }
        assert_rests_as(&bound, &locals, skin);
    }
}

#[test]
fn matrices_that_cannot_be_inverted_are_passed_over() {
    let (bound, _) = leg_under(Transform::IDENTITY);
    for number in [0.0, f32::NAN, f32::INFINITY, f32::MAX] {
        let skin = SkinBinding::new([(1, [[number; 4]; 4])]);
        assert_eq!(bound.clone().with_bind_pose(&[skin]).as_ref(), Ok(&bound));
    }
}

#[test]
fn joint_outside_the_skeleton_is_named_in_the_error() {
    let (bound, _) = leg_under(Transform::IDENTITY);
    for skin in [SkinBinding::new([(7, [[0.0; 4]; 4])]), SkinBinding::new([]).with_holder(Some(7))] {
        let error = bound.clone().with_bind_pose(&[skin]).unwrap_err();
        assert_eq!(error.to_string(), "skin 0 names joint 7, but there are 3 joints");
    }
}

#[test]
fn joints_above_a_skin_that_move_none_of_it_say_nothing_of_its_size_or_axes() {
    let top = Transform::new(Vec3::ZERO, Quat::from_axis_angle(Vec3::X, -core::f32::consts::FRAC_PI_2));
    let locals =
        [top, Transform::IDENTITY, Transform::IDENTITY, at(0.0, 0.0, 0.9), at(0.1, 0.0, -0.45), at(0.0, 0.0, -0.4)];
    let (bound, mut posed) = (chain(&locals), locals);
    posed[4].rotation = Quat::from_axis_angle(Vec3::X, 0.8);
    for (scale, pose) in [(0.01, &locals), (0.01, &posed), (100.0, &posed), (1.0, &locals)] {
        let mut skin = bind(&bound, 1, Affine::from_transform(&Transform::IDENTITY.with_scale(Vec3::ONE * scale)));
        skin.inverse_binds[..2].iter_mut().for_each(|(_, inverse)| *inverse = Affine::IDENTITY);
        assert_rests_as(&bound, pose, skin);
    }
}

#[test]
fn vertices_come_back_from_the_space_that_they_were_stored_in() {
    let (skeleton, _) = leg_under(Transform::IDENTITY);
    let stored = Transform::new(Vec3::new(1.0, 2.0, 3.0), Quat::from_axis_angle(Vec3::X, 1.0));
    let (binding, shin) = (bind(&skeleton, 1, Affine::from_transform(&stored)), Vec3::new(0.1, 0.3, 0.05));
    let blended = SkinPoint::new(stored.inverse().transform_point(shin), [1, 0, 9, 9], [3.0, 1.0, 0.0, 0.0]);
    let points = binding.points(&skeleton, [blended, SkinPoint::rigid(shin, 2)]);
    assert_eq!((points.len(), &points[0].joints[..2], points[0].weights), (1, &[2, 1][..], blended.weights));
    assert!(points[0].position.distance(shin) < 1e-5);
}
