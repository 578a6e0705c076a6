use surefoot::{Clip, Transform, Vec3};

use super::gait::{RUN, WALK};
use super::joints::{FOOT, HIPS, LOWER_LEG, SIDES, TOES};
use super::*;

/// Falls between the keys, where blending could spoil a contact.
const SAMPLES: usize = 311;

fn pose_at(mannequin: &Mannequin, clip: &Clip, phase: f32) -> Vec<Transform> {
    let mut pose = mannequin.skeleton.rest_pose();
    clip.sample(phase * clip.duration(), &mut pose);
    pose
}

/// The points of one foot, in model space.
fn foot(mannequin: &Mannequin, pose: &[Transform], side: usize) -> Vec<Vec3> {
    let skeleton = &mannequin.skeleton;
    let points = mannequin.surfaces.iter().flat_map(|surface| &surface.points);
    points
        .filter(|point| [side + FOOT, side + TOES].contains(&point.joints[0]))
        .map(|point| {
            let local = point.position - skeleton.model_transform(&[], point.joints[0]).translation;
            skeleton.model_transform(pose, point.joints[0]).transform_point(local)
        })
        .collect()
}

fn lowest(points: &[Vec3]) -> f32 {
    points.iter().map(|point| point.y).fold(f32::MAX, f32::min)
}

fn phases() -> impl Iterator<Item = f32> {
    (0..SAMPLES).map(|sample| sample as f32 / SAMPLES as f32)
}

#[test]
fn it_stands_on_the_ground_and_is_as_tall_as_asked() {
    for height in [0.2, DEFAULT_HEIGHT, 180.0] {
        let surfaces = Mannequin::new(height).unwrap().surfaces;
        let heights = || surfaces.iter().flat_map(|surface| &surface.points).map(|point| point.position.y / height);
        assert!(heights().fold(f32::MAX, f32::min).abs() < 1e-5);
        assert!((heights().fold(f32::MIN, f32::max) - 1.0).abs() < 1e-5);
    }
}

#[test]
fn useless_heights_are_refused() {
    for height in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(Mannequin::new(height).unwrap_err().to_string().contains("such as 1.75"));
    }
}

#[test]
fn joints_have_their_vrm_names() {
    let skeleton = Mannequin::new(DEFAULT_HEIGHT).unwrap().skeleton;
    assert_eq!(skeleton.joints()[0].name, "root");
    for joint in &skeleton.joints()[1..] {
        assert!(surefoot::Part::from_name(&joint.name).is_some(), "{}", joint.name);
    }
    assert_eq!(skeleton.find("rightFoot"), Ok(SIDES[1] + FOOT));
}

#[test]
fn every_clip_ends_as_it_starts_stays_above_ground_and_keeps_its_knees_bent() {
    let mannequin = Mannequin::new(DEFAULT_HEIGHT).unwrap();
    for clip in &mannequin.clips {
        for (first, last) in pose_at(&mannequin, clip, 0.0).iter().zip(pose_at(&mannequin, clip, 1.0)).skip(HIPS) {
            assert!(
                first.rotation.angle_to(last.rotation) < 1e-3 && first.translation.distance(last.translation) < 1e-5
            );
        }
        for (phase, side) in phases().flat_map(|phase| SIDES.map(|side| (phase, side))) {
            let pose = pose_at(&mannequin, clip, phase);
            let (low, knee) = (lowest(&foot(&mannequin, &pose, side)), 2.0 * pose[side + LOWER_LEG].rotation.x.asin());
            assert!(low > -0.0005, "{} sinks to {low} at {phase}", clip.name());
            assert!(knee.to_degrees() > 4.0, "{} bends a knee {} at {phase}", clip.name(), knee.to_degrees());
        }
    }
}

#[test]
fn the_point_in_contact_stays_on_the_ground_and_keeps_the_gaits_speed() {
    let mannequin = Mannequin::new(DEFAULT_HEIGHT).unwrap();
    for (gait, clip) in [WALK, RUN].iter().zip(&mannequin.clips[1..]) {
        for (side, start) in SIDES.into_iter().zip([0.0, 0.5]) {
            let stance: Vec<Vec<Vec3>> = phases()
                .take_while(|&phase| phase < gait.toe_off)
                .map(|phase| foot(&mannequin, &pose_at(&mannequin, clip, (start + phase).fract()), side))
                .collect();
            let travel = Vec3::Z * (gait.speed * clip.duration() / SAMPLES as f32);
            let mut slide = Vec3::ZERO;
            for pair in stance.windows(2) {
                assert!(lowest(&pair[0]) < 0.0005, "{} hovers at {}", clip.name(), lowest(&pair[0]));
                let moves = pair[0].iter().zip(&pair[1]).filter(|(from, _)| from.y < 0.001);
                slide += moves
                    .map(|(&from, &to)| to + travel - from)
                    .min_by(|a, b| a.length().total_cmp(&b.length()))
                    .unwrap();
                assert!(slide.length() < 0.001, "{} slides {slide:?}", clip.name());
            }
        }
    }
}

#[test]
fn swinging_feet_clear_the_ground_and_only_the_run_flies() {
    let mannequin = Mannequin::new(DEFAULT_HEIGHT).unwrap();
    for (gait, clip, flies) in [(WALK, &mannequin.clips[1], false), (RUN, &mannequin.clips[2], true)] {
        let clearances =
            |phase: f32| SIDES.map(|side| lowest(&foot(&mannequin, &pose_at(&mannequin, clip, phase), side)));
        for phase in phases().filter(|phase| (gait.toe_off + 0.08..0.92).contains(phase)) {
            assert!(clearances(phase)[0] > 0.015, "{} scuffs at {phase}", clip.name());
        }
        assert_eq!(phases().any(|phase| clearances(phase).iter().all(|&gap| gap > 0.02)), flies);
    }
}

#[test]
fn gaits_are_smooth_all_the_way_round() {
    const FPS: f32 = 60.0;
    let mannequin = Mannequin::new(DEFAULT_HEIGHT).unwrap();
    let legs = [LOWER_LEG, FOOT].map(|joint| SIDES[0] + joint);
    // Metres a second squared, for the hips and for the knee and ankle.
    for (clip, limits) in mannequin.clips.iter().zip([[0.1, 0.2], [3.0, 35.0], [10.0, 80.0]]) {
        for (joint, limit) in [(HIPS, limits[0]), (legs[0], limits[1]), (legs[1], limits[1])] {
            let place = |phase: f32, frames: f32| {
                let pose = pose_at(&mannequin, clip, (phase + frames / FPS / clip.duration()).fract());
                mannequin.skeleton.model_transform(&pose, joint).translation
            };
            let jolts =
                phases().map(|phase| (place(phase, 0.0) - place(phase, 1.0) * 2.0 + place(phase, 2.0)).length());
            let peak = jolts.fold(0.0, f32::max) * FPS * FPS;
            assert!(peak < limit, "joint {joint} of {} reaches {peak}", clip.name());
        }
    }
}
