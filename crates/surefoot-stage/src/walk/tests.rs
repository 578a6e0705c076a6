use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;
use surefoot::{Clip, Hit, Joint, Keys, Part, Quat, Ray, Rig, RootMotion, Skeleton, Track, Transform, Vec3, World};
use surefoot_io::Model;

use super::place::Place;
use super::route::Route;
use super::*;

/// Level surfaces, each a height and the span of Z that it covers.
fn shelves(shelves: &[(f32, f32, f32)]) -> impl World {
    move |ray: &Ray| {
        let on = |&(height, near, far): &(f32, f32, f32)| {
            ray.hit_plane(Vec3::Y * height, Vec3::Y).filter(|hit| (near..=far).contains(&ray.point_at(hit.distance).z))
        };
        shelves.iter().filter_map(on).min_by(|a: &Hit, b| a.distance.total_cmp(&b.distance))
    }
}

fn height_after_walking(world: &dyn World, start_height: f32, z: f64) -> Result<f32, WalkError> {
    let mut capsule = Capsule::new(Vec3::Y * start_height, 1.0, world)?;
    capsule.move_to(DVec2::Y * z, world)?;
    Ok((capsule.origin().y * 1e3).round() / 1e3)
}

#[test]
fn a_points_height_picks_the_nearest_storey_and_never_an_underside() {
    let house = shelves(&[(0.0, -9.0, 9.0), (2.8, -9.0, 9.0), (3.0, -9.0, 9.0)]);
    for (typed, storey) in [(-50.0, 0.0), (0.0, 0.0), (1.0, 0.0), (2.0, 3.0), (2.8, 3.0), (3.0, 3.0), (90.0, 3.0)] {
        assert_eq!(height_after_walking(&house, typed, 1.0).unwrap(), storey, "from {typed}");
    }
}

#[test]
fn origin_stays_under_an_overhang() {
    assert_eq!(height_after_walking(&shelves(&[(0.0, -9.0, 9.0), (0.6, 1.0, 9.0)]), 0.0, 3.0).unwrap(), 0.0);
}

#[test]
fn origin_climbs_open_stairs_over_a_floor_in_one_long_frame() {
    let treads = (1..=8).map(|step| (0.2 * step as f32, 0.3 * step as f32, 0.3 * step as f32 + 0.2));
    let stairs: Vec<_> = treads.chain([(0.0, -9.0, 9.0)]).collect();
    assert_eq!(height_after_walking(&shelves(&stairs), 0.0, 2.5).unwrap(), 1.6);
}

#[test]
fn origin_falls_off_a_ledge_and_stops_at_the_end_of_the_level() {
    let ledge = shelves(&[(2.0, -9.0, 1.0), (0.0, -9.0, 4.0)]);
    assert_eq!(height_after_walking(&ledge, 2.0, 4.0).unwrap(), 0.0);
    assert!(height_after_walking(&ledge, 2.0, 5.0).unwrap_err().to_string().contains("leaves the level at 0,0,4.125"));
}

#[test]
fn turn_starts_at_the_corner_and_takes_the_short_way_round() {
    let corner = [Vec3::ZERO, Vec3::ZERO, Vec3::new(0.0, 5.0, -2.0), Vec3::new(-4.0, 0.0, -2.0)];
    let route = Route::new(&corner, 2.0, Vec3::Z).unwrap();
    let faces = |time: f64| route.place(time).root(0.0).rotation * Vec3::Z;
    assert_eq!(route.duration(), 3.0, "speed is measured on the level");
    assert!(faces(-1.0).distance(-Vec3::Z) < 1e-5 && faces(1.0).distance(-Vec3::Z) < 1e-5);
    assert_eq!(route.velocity(0.999), DVec2::new(0.0, -2.0));
    assert!(faces(1.3).x < -0.3 && faces(1.3).z < -0.3);
    assert!(faces(2.0).distance(-Vec3::X) < 1e-5);
    assert_eq!(route.place(3.0).position, DVec2::new(-4.0, -2.0));
    assert!((0..300).all(|step| faces(step as f64 / 100.0).distance(faces((step + 1) as f64 / 100.0)) < 0.04));
}

/// Hips under a scaled, Z-up armature, with a foot a metre below them.
fn figure() -> Skeleton {
    let armature =
        Transform::new(Vec3::ZERO, Quat::from_axis_angle(Vec3::X, -FRAC_PI_2 as f32)).with_scale(Vec3::ONE * 0.01);
    let at = |z: f32| Transform::from_translation(Vec3::Z * z);
    let joints = [("armature", None, armature), ("hips", Some(0), at(100.0)), ("foot", Some(1), at(-100.0))];
    Skeleton::new(joints.map(|(name, parent, rest)| Joint::new(name, parent, rest))).unwrap()
}

/// Moves the hips along `path`, swaying, with keys that start at 1 s.
fn travelling(seconds: f64, path: impl Fn(f64) -> Place) -> Clip {
    let armature = figure().joints()[0].rest;
    let times: Vec<f64> = (0..=(seconds * 30.0) as usize).map(|key| key as f64 / 30.0).collect();
    let hips = |&time: &f64| {
        let sway = Transform::from_translation(Vec3::X * 0.03 * (2.0 * PI * time).sin() as f32);
        armature.inverse() * (path(time).root(1.0) * sway * armature)
    };
    let keys = || times.iter().map(|time| 1.0 + *time as f32).collect();
    let translations = Keys::Translation(times.iter().map(|time| hips(time).translation).collect());
    let rotations = Keys::Rotation(times.iter().map(|time| hips(time).rotation).collect());
    Clip::new("take", vec![Track::new(1, keys(), translations), Track::new(1, keys(), rotations)]).unwrap()
}

fn foot_at(clip: &Clip, time: f64) -> Transform {
    let mut pose = figure().rest_pose();
    clip.sample(time as f32, &mut pose);
    figure().model_transform(&pose, 2)
}

fn split(clip: &Clip) -> Option<(Clip, RootMotion)> {
    let in_place = Rig::builder(&figure()).build().unwrap().split_root_motion(clip, &figure().rest_pose(), &[])?;
    Some((in_place.clone(), in_place.root_motion()?.clone()))
}

#[test]
fn cycle_with_root_motion_splits_into_a_steady_line_and_keeps_its_sway() {
    let (in_place, motion) =
        split(&travelling(1.0, |time| Place { position: DVec2::Y * 1.4 * time, heading: 0.0 })).unwrap();
    assert!(motion.mean_velocity().distance(Vec3::Z * 1.4) < 1e-5);
    assert!(motion.at(0.5).translation.distance(Vec3::Z * 0.7) < 1e-4);
    assert!(foot_at(&in_place, 0.25).translation.distance(Vec3::X * 0.03) < 1e-3);
    assert_eq!(in_place.duration(), 1.0);
}

#[test]
fn captured_curve_is_the_same_motion_after_the_split() {
    let arc = |time: f64| {
        let heading = 2.0 + 0.5 * time;
        Place { position: DVec2::new(7.0 - 3.0 * heading.cos(), 3.0 * heading.sin()), heading }
    };
    let clip = travelling(6.0, arc);
    let (in_place, motion) = split(&clip).unwrap();
    for time in (0..360).map(|frame| frame as f64 / 60.0) {
        let (whole, still) = (foot_at(&clip, time), foot_at(&in_place, time));
        let again = motion.at(time as f32) * still;
        assert!(again.translation.distance(whole.translation) < 1e-3 && again.rotation.angle_to(whole.rotation) < 2e-3);
        assert!(still.translation.length() < 0.12, "at {time} s the body is at {:?}", still.translation);
    }
    assert!(motion.mean_velocity().distance(Vec3::Z * 1.5) < 0.06);
    let second_pass = motion.at(6.0) * motion.at(0.0).inverse() * motion.at(3.0);
    assert!(Place::of(&second_pass).position.distance(arc(9.0).position) < 0.12, "it goes on round the circle");
}

#[test]
fn clip_that_only_sways_is_not_split() {
    assert!(split(&travelling(2.0, |_| Place::default())).is_none());
}

/// A second in which the mannequin's joints go from rest to what `changes` make of them.
fn gesture(model: &Model, changes: &[(Part, Vec3, Quat)]) -> Clip {
    let tracks = |&(part, shift, turn): &(Part, Vec3, Quat)| {
        let joint = model.humanoid().unwrap().joint(part).unwrap();
        let rest = model.skeleton().joints()[joint].rest;
        [
            Keys::Translation(vec![rest.translation, rest.translation + shift]),
            Keys::Rotation(vec![rest.rotation, turn * rest.rotation]),
        ]
        .map(|keys| Track::new(joint, vec![0.0, 1.0], keys))
    };
    Clip::new("gesture", changes.iter().flat_map(tracks).collect()).unwrap()
}

#[test]
fn arm_that_swings_a_hand_carries_no_travel() {
    let model = crate::mannequin::model(1.8).unwrap();
    let arm = (Part::LeftUpperArm, Vec3::ZERO, Quat::from_axis_angle(Vec3::Y, FRAC_PI_2 as f32));
    for hand_shift in [0.001, 0.5] {
        let clip = gesture(&model, &[arm, (Part::LeftHand, Vec3::X * hand_shift, Quat::from_axis_angle(Vec3::X, 0.1))]);
        assert_eq!(in_place(&model, &clip).unwrap(), clip);
    }
}

#[test]
fn hips_travel_only_if_the_feet_go_with_them() {
    let model = crate::mannequin::model(1.8).unwrap();
    let (back, lying) = (Vec3::new(0.0, -0.8, -0.9), Quat::from_axis_angle(Vec3::X, -FRAC_PI_2 as f32));
    let [fall, slide] = [lying, Quat::IDENTITY].map(|turn| gesture(&model, &[(Part::Hips, back, turn)]));
    assert_eq!(in_place(&model, &fall).unwrap(), fall);
    let motion = in_place(&model, &slide).unwrap().root_motion().unwrap().clone();
    assert!(motion.mean_velocity().distance(Vec3::Z * -0.9) < 1e-3);
}

#[test]
fn leg_whose_thigh_is_stretched_keeps_the_lengths_of_its_shin_and_its_foot() {
    let model = crate::mannequin::model(1.8).unwrap();
    let (humanoid, walk) = (model.humanoid().unwrap(), &model.clips()[model.find_clip("walk").unwrap()]);
    let leg = [Part::LeftUpperLeg, Part::LeftLowerLeg, Part::LeftFoot, Part::LeftToes];
    let leg = leg.map(|part| humanoid.joint(part).unwrap());
    let stretch = Track::new(leg[0], vec![0.0], Keys::Scale(vec![Vec3::new(1.0, 1.15, 1.0)]));
    let performer = Performer::new(&model, &Clip::new("", [walk.tracks(), &[stretch]].concat()).unwrap()).unwrap();
    let slope = |ray: &Ray| ray.hit_plane(Vec3::ZERO, Vec3::new(0.0, 0.96, -0.28));
    let lengths = |pose: &[Transform]| {
        let matrix = |joint: usize| {
            let Transform { translation, rotation, scale } = pose[joint];
            let rotation = glam::Quat::from_array(rotation.to_array());
            glam::Affine3A::from_scale_rotation_translation(
                scale.to_array().into(),
                rotation,
                translation.to_array().into(),
            )
        };
        let place =
            |joint| model.skeleton().lineage(joint).fold(glam::Vec3::ZERO, |at, it| matrix(it).transform_point3(at));
        [1, 2].map(|bone| place(leg[bone]).distance(place(leg[bone + 1])))
    };
    let plan = Walk { path: vec![Vec3::ZERO, Vec3::Z * 2.0], ..Walk::default() }.plan(&performer, &slope).unwrap();
    plan.play(&mut Actor::new(performer.rig(), model.pose()), &performer, &slope, Mode::Clip, |sample| {
        let (before, after) = (lengths(&sample.input), lengths(&sample.output));
        assert!((0..2).all(|bone| (before[bone] - after[bone]).abs() < 1e-3), "{before:?} became {after:?}");
    });
}

#[test]
fn joints_that_stand_still_take_no_room_in_a_bake() {
    let model = crate::mannequin::model(1.8).unwrap();
    let still = std::iter::repeat_n(Joint::new("", None, Transform::IDENTITY), 1000);
    let skeleton = Skeleton::new(model.skeleton().joints().iter().cloned().chain(still)).unwrap();
    let model = Model::new(skeleton, model.meshes().to_vec(), model.clips().to_vec()).unwrap();
    let performer = Performer::new(&model, &model.clips()[model.find_clip("walk").unwrap()]).unwrap();
    assert!(Bake::new(&performer, 114_000).is_ok());
    let plan = Walk { seconds: Some(10.0), ..Walk::default() }.plan(&performer, &floor).unwrap();
    let held = allocation_counter::measure(|| {
        let (mut bake, mut actor) = (Bake::new(&performer, 601).unwrap(), Actor::new(performer.rig(), model.pose()));
        plan.play(&mut actor, &performer, &floor, Mode::Clip, |sample| bake.push(&sample));
    });
    assert!(held.bytes_max < 601 * 100 * size_of::<Transform>() as u64, "{held:?}");
}

#[test]
fn first_frames_rays_are_not_counted() {
    let mut rays = Rays::default();
    [90, 2, 7, 3].into_iter().for_each(|count| rays.count(count));
    assert_eq!((rays.mean(), rays.most()), (4.0, 7));
}
