//! The same figure, rigged in other ways, must walk the same walk.

use std::f32::consts::FRAC_PI_2;

use surefoot::{Clip, FeetSettings, Joint, Keys, Quat, Ray, Skeleton, SkinPoint, Track, Transform, Vec3, World};
use surefoot_io::{Mesh, Model};

use crate::character::*;

const LEG: [&str; 5] = ["hips", "leftUpperLeg", "leftLowerLeg", "leftFoot", "rightToes"];

/// The walking mannequin with every pose passed through `repose`, which may add joints at the end of `joints`.
fn rerigged(
    joints: Vec<Joint>,
    index: impl Fn(usize) -> usize,
    repose: impl Fn(&[Transform]) -> Vec<Transform>,
    skin: Transform,
) -> Model {
    let Character { model, clip, .. } = Character::playing("walk");
    let rest = repose(&model.skeleton().rest_pose());
    let joints = joints.into_iter().zip(&rest).map(|(joint, &rest)| Joint::new(joint.name, joint.parent, rest));
    let clip = &model.clips()[clip];
    let times: Vec<f32> = (0..=240).map(|key| clip.duration() * key as f32 / 240.0).collect();
    let pose_at = |&time: &f32| {
        let mut pose = model.pose().to_vec();
        clip.sample(time, &mut pose);
        repose(&pose)
    };
    let poses: Vec<_> = times.iter().map(pose_at).collect();
    let tracks = (0..rest.len()).flat_map(|joint| {
        let locals = || poses.iter().map(|pose| pose[joint]);
        [
            Keys::Translation(locals().map(|local| local.translation).collect()),
            Keys::Rotation(locals().map(|local| local.rotation).collect()),
        ]
        .map(|keys| Track::new(joint, times.clone(), keys))
    });
    let point = |point: &SkinPoint| {
        SkinPoint::new(skin.transform_point(point.position), point.joints.map(&index), point.weights)
    };
    let meshes = model
        .meshes()
        .iter()
        .map(|mesh| Mesh::new("skin", mesh.points.iter().map(point).collect(), mesh.triangles.clone()));
    Model::new(Skeleton::new(joints).unwrap(), meshes.collect(), vec![Clip::new("walk", tracks.collect()).unwrap()])
        .unwrap()
}

fn joints() -> Vec<Joint> {
    Character::playing("walk").model.skeleton().joints().to_vec()
}

fn plain() -> Character {
    Character::of(
        rerigged(joints(), |joint| joint, <[_]>::to_vec, Transform::IDENTITY),
        "walk",
        FeetSettings::default(),
    )
}

/// The top joint is the armature.
fn under(armature: Transform) -> Model {
    rerigged(joints(), |joint| joint, |pose| [&[armature * pose[0]], &pose[1..]].concat(), armature)
}

/// Walks both over the stairs. `into_odd` takes the plain one's world to the odd one's, and `unwrap` the odd one's
/// model space to the plain one's.
#[track_caller]
fn assert_walks_alike(mut odd: Character, into_odd: Transform, unwrap: Transform, case: &str) {
    let (mut plain, world, back) = (plain(), world_of(stairs()), into_odd.inverse());
    let odd_world = |ray: &Ray| {
        let line = back.transform_vector(ray.direction * ray.length);
        let mut hit =
            world.cast_ray(&Ray::new(back.transform_point(ray.origin), line / line.length(), line.length()))?;
        (hit.distance, hit.normal) = (hit.distance * ray.length / line.length(), into_odd.rotation * hit.normal);
        Some(hit)
    };
    let scales = |character: &Character| character.actor.pose.iter().map(|local| local.scale).collect::<Vec<_>>();
    let (velocity, scales_before) = (plain.velocity() * 0.7, scales(&odd));
    for frame in 0..560 {
        plain.travel(velocity, DT, &world);
        odd.root = into_odd * plain.root * unwrap;
        let is_planted = plain.step(DT, &world).feet().is_planted(0);
        assert_eq!(odd.step(DT, &odd_world).feet().is_planted(0), is_planted, "{case} in frame {frame}");
        // Rounding can tip the choice between two swings, or two footholds a centimetre apart, that are as good as
        // each other.
        for (joint, limit) in
            [("hips", 0.015), ("leftLowerLeg", 0.03), ("leftFoot", 0.015)].into_iter().filter(|_| is_planted)
        {
            let apart = back.transform_point(odd.at(joint)).distance(plain.at(joint));
            assert!(apart < limit, "{case}: {joint} is {apart} off in frame {frame}");
        }
    }
    assert_eq!(scales(&odd), scales_before);
}

#[test]
fn bone_axes_do_not_matter() {
    let mut random = fastrand::Rng::with_seed(3);
    let joints = joints();
    let axes: Vec<Transform> = joints
        .iter()
        .map(|_| Transform::new(Vec3::ZERO, Quat::from([(); 4].map(|()| random.f32() - 0.5)).normalize()))
        .collect();
    let repose = |pose: &[Transform]| {
        let undo = |joint: &Joint| joint.parent.map_or(Transform::IDENTITY, |parent| axes[parent].inverse());
        joints.iter().zip(pose).zip(&axes).map(|((joint, &local), &axes)| undo(joint) * local * axes).collect()
    };
    let model = rerigged(joints.clone(), |joint| joint, repose, Transform::IDENTITY);
    let mut odd = Character::of(model, "walk", FeetSettings::default());
    assert_walks_alike(odd.clone(), Transform::IDENTITY, Transform::IDENTITY, "random axes");

    let (mut plain, ground) = (plain(), level_at(0.0));
    for character in [&mut plain, &mut odd] {
        character.root.translation.y = 0.2;
        character.wait(0.3, &ground);
    }
    for joint in LEG {
        let unrolled = odd.rotation(joint) * axes[odd.model.find_joint(joint).unwrap()].rotation.inverse();
        assert!(unrolled.angle_to(plain.rotation(joint)) < 0.01, "{joint}");
    }
}

#[test]
fn units_up_axis_facing_and_origin_do_not_matter() {
    let z_up = Transform::new(Vec3::ZERO, Quat::from_axis_angle(Vec3::X, FRAC_PI_2));
    let scaled = |scale: f32| Transform::IDENTITY.with_scale(Vec3::ONE * scale);
    for (case, armature, into_odd) in [
        ("centimetres", scaled(100.0), scaled(100.0)),
        ("a small armature under a large root", scaled(0.01), Transform::IDENTITY),
        ("Z up", z_up, z_up),
        ("facing -X", Transform::new(Vec3::ZERO, turned(-FRAC_PI_2)), Transform::IDENTITY),
        ("an origin at the middle of a capsule", Transform::from_translation(Vec3::Y * -0.9), Transform::IDENTITY),
    ] {
        assert_walks_alike(
            Character::of(under(armature), "walk", FeetSettings::default()),
            into_odd,
            armature.inverse(),
            case,
        );
    }
    let y_up_model_in_z_up_world =
        Character::of(under(Transform::IDENTITY), "walk", FeetSettings::default().with_up(Vec3::Z));
    assert_walks_alike(y_up_model_in_z_up_world, z_up, Transform::IDENTITY, "a Z-up world");
}

#[test]
fn mirrored_and_unevenly_scaled_characters_keep_their_feet_on_the_stairs() {
    let world = world_of(stairs());
    for scale in [Vec3::new(-1.0, 1.0, 1.0), Vec3::new(1.2, 1.1, 0.85)] {
        let scaled = Transform::IDENTITY.with_scale(scale);
        for (armature, root) in [(scaled, Transform::IDENTITY), (Transform::IDENTITY, scaled)] {
            let mut character = Character { root, ..Character::of(under(armature), "walk", FeetSettings::default()) };
            let velocity = character.velocity() * 0.75;
            let quality = character.measure(600, DT, &world, |character| {
                character.travel(velocity, DT, &world);
                character.step(DT, &world);
                assert!(
                    (character.at("leftFoot").x - character.animated("leftFoot").x).abs() < 0.04,
                    "{armature:?} {root:?}"
                );
            });
            assert_sound(&quality, (armature, root));
        }
    }
}

#[test]
fn twist_joints_ride_along() {
    // Each knee and ankle gets a new parent half way up its bone.
    let old = joints();
    let is_split = |joint: &Joint| joint.name.ends_with("LowerLeg") || joint.name.ends_with("Foot");
    let index = |joint: usize| joint + old[..=joint].iter().filter(|joint| is_split(joint)).count();
    let mut joints = Vec::new();
    for joint in &old {
        let mut parent = joint.parent.map(index);
        if is_split(joint) {
            joints.push(Joint::new(format!("twist{}", joints.len()), parent, Transform::IDENTITY));
            parent = Some(joints.len() - 1);
        }
        joints.push(Joint::new(&joint.name, parent, joint.rest));
    }
    let halves = |(joint, local): (&Joint, &Transform)| {
        let half = local.translation * 0.5;
        if is_split(joint) {
            vec![Transform::from_translation(half), Transform { translation: half, ..*local }]
        } else {
            vec![*local]
        }
    };
    let model = rerigged(joints, index, |pose| old.iter().zip(pose).flat_map(halves).collect(), Transform::IDENTITY);
    let mut odd = Character::of(model, "walk", FeetSettings::default());
    assert_walks_alike(odd.clone(), Transform::IDENTITY, Transform::IDENTITY, "twist joints");
    odd.wait(0.5, &level_at(0.2));
    for (joint, local) in
        odd.model.skeleton().joints().iter().zip(&odd.actor.pose).filter(|(joint, _)| joint.name.starts_with("twist"))
    {
        assert!(local.rotation == Quat::IDENTITY && local.translation.distance(joint.rest.translation) < 1e-6);
    }
}

/// Stands the rest pose, whose legs are straight or nearly, with the left foot on a step of this height.
fn at_rest_with_a_step(height: f32, edit: impl Fn(&Character, &mut [Transform])) -> Character {
    let mut character = Character::playing("idle");
    let world = |ray: &Ray| level_at(if ray.origin.x > 0.0 { height } else { 0.0 })(ray);
    for _ in 0..90 {
        let mut pose = character.model.skeleton().rest_pose();
        edit(&character, &mut pose);
        character.actor.animate(&character.rig, |animated| animated.copy_from_slice(&pose));
        character.actor.step(&character.rig, &surefoot::Frame::new(Transform::IDENTITY, DT), &world);
    }
    character
}

#[test]
fn straight_leg_stays_straight_on_the_level_and_bends_forwards_on_a_step() {
    let character = at_rest_with_a_step(0.0, |_, _| {});
    assert!(character.at("leftLowerLeg").distance(character.animated("leftLowerLeg")) < 2e-3);
    let character = at_rest_with_a_step(0.2, |_, _| {});
    let moved = character.at("leftLowerLeg") - character.animated("leftLowerLeg");
    assert!(moved.z > 0.2 && moved.x.abs() < 0.02, "{moved:?}");
}

#[test]
fn bones_that_grow_at_run_time_still_put_the_foot_on_its_step() {
    let character = at_rest_with_a_step(0.2, |character, pose| {
        let joint = |name: &str| character.model.find_joint(name).unwrap();
        for name in ["leftLowerLeg", "leftFoot", "rightLowerLeg", "rightFoot"] {
            let grown = pose[joint(name)].translation * 0.2;
            pose[joint(name)].translation += grown;
            pose[joint("hips")].translation.y -= 0.5 * grown.y;
        }
    });
    let [left, right] = FEET.map(|foot| character.raised(foot));
    assert!((left - 0.2).abs() < 2e-3 && right.abs() < 2e-3, "{left} {right}");
}

#[test]
fn walk_whose_second_half_holds_still_is_a_walk() {
    let plain = plain();
    let (model, walk) = (&plain.model, &plain.model.clips()[0]);
    let hold = Track::new(0, vec![0.0, 2.0 * walk.duration()], Keys::Scale(vec![Vec3::ONE; 2]));
    let held = Clip::new("walk", [walk.tracks(), &[hold]].concat()).unwrap();
    let model = Model::new(model.skeleton().clone(), model.meshes().to_vec(), vec![held]).unwrap();
    let velocity = Character::of(model, "walk", FeetSettings::default()).velocity();
    assert!(velocity.distance(plain.velocity()) < 0.05, "{velocity:?}");
}
