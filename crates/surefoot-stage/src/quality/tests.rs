use surefoot::{Hit, Joint, Quat, Ray, Skeleton, SkinPoint, Transform, Vec3, World};

use super::*;
use crate::walk::{Recording, Sample, floor};

/// Three legs, each a hip, a knee and a foot that are placed freely; the feet are boxes 0.2 m long.
fn tripod() -> Body {
    let joints = (0..9).map(|index| Joint::new("", None, Transform::from_translation(joint_at(index, Vec3::ZERO))));
    let corner = |foot: usize, corner: usize| {
        let side = |bit: usize, low: f32, high: f32| if corner & bit == 0 { low } else { high };
        let offset = Vec3::new(side(1, -0.04, 0.04), side(2, 0.0, 0.06), side(4, -0.05, 0.15));
        SkinPoint::rigid(joint_at(foot, Vec3::ZERO) + offset, foot)
    };
    let skin: Vec<SkinPoint> = (0..24).map(|index| corner(index / 8 * 3 + 2, index % 8)).collect();
    let legs = [0, 3, 6].map(|hip| vec![hip, hip + 1, hip + 2]);
    Body::new(&Skeleton::new(joints).unwrap(), &skin, &legs, REFERENCE_LEG)
}

fn joint_at(index: usize, foot: Vec3) -> Vec3 {
    let hip = Vec3::Y * 0.8;
    Vec3::X * (0.2 * (index / 3) as f32) + [hip, hip.lerp(foot, 0.5) + Vec3::Z * 0.15, foot][index % 3]
}

/// Steps in place once a second; each foot bears weight for 0.6 s, and goes backwards at `speed` meanwhile.
fn stepping(time: f64, speed: f32) -> Vec<Transform> {
    let foot = |leg: usize| {
        let phase = (time + leg as f64 / 3.0).fract() as f32;
        let swing = ((phase - 0.6) / 0.4).max(0.0);
        Vec3::new(0.0, 0.4 * swing * (1.0 - swing), 0.3 - phase + swing) * speed
    };
    (0..9).map(|index| Transform::from_translation(joint_at(index, foot(index / 3)))).collect()
}

fn walking(time: f64, speed: f32) -> Sample {
    let root = Transform::from_translation(Vec3::Z * speed * time as f32);
    Sample { time, root, input: stepping(time, speed), output: stepping(time, speed), airborne: false }
}

fn measured(fps: f64, world: &dyn World, spoil: impl Fn(&mut Sample)) -> Quality {
    let mut samples: Vec<Sample> = (0..(4.0 * fps) as usize).map(|frame| walking(frame as f64 / fps, 1.0)).collect();
    samples.iter_mut().for_each(spoil);
    Quality::measure(&tripod(), &Recording { samples, ..Recording::default() }, world)
}

#[track_caller]
fn assert_near(figure: f32, expected: f32, tolerance: f32) {
    assert!((figure - expected).abs() <= tolerance, "{figure} is not within {tolerance} of {expected}");
}

#[test]
fn clip_at_its_own_speed_on_flat_ground_is_faultless_at_any_frame_rate() {
    for fps in [15.0, 60.0, 144.0] {
        let quality = measured(fps, &floor, |_| {});
        assert!(quality.stances >= 10 && quality.knee_flips == 0, "{quality:?}");
        for figure in [quality.sink, quality.hover, quality.slide, quality.unsupported, quality.crouch, quality.stretch]
        {
            assert_near(figure, 0.0, 1e-4);
        }
        assert_near(quality.hips_jolt + quality.leg_jolt, 0.0, 0.02);
    }
}

#[test]
fn sink_hover_and_slide_are_the_distances_that_were_put_in() {
    assert_near(measured(60.0, &floor, |sample| sample.root.translation.y = -0.05).sink, 0.05, 1e-4);
    let floating = measured(60.0, &floor, |sample| sample.root.translation.y = 0.04);
    assert_near(floating.hover, 0.04, 1e-4);
    assert_near(floating.unsupported, 1.0, 0.0);
    let leaping = measured(60.0, &floor, |sample| (sample.root.translation.y, sample.airborne) = (0.04, true));
    assert_eq!((leaping.hover, leaping.stances), (0.0, 0));
    // A tenth too fast, through a stance of 0.6 s less its ends.
    assert_near(measured(60.0, &floor, |sample| sample.root.translation.z *= 1.1).slide, 0.053, 0.004);
}

#[test]
fn what_the_clip_does_itself_is_not_counted() {
    let lower = |sample: &mut Sample| {
        sample.input.iter_mut().chain(&mut sample.output).for_each(|at| at.translation.y -= 0.005)
    };
    assert_near(measured(60.0, &floor, lower).sink, 0.0, 1e-5);
}

#[test]
fn foot_just_inside_a_riser_is_not_deep_and_an_overhang_is_no_ground() {
    let beside = |top: f32, has_riser: bool| {
        move |ray: &Ray| {
            let tread = ray.hit_plane(Vec3::Y * top, Vec3::Y).filter(|hit| ray.point_at(hit.distance).x > 0.43);
            let riser =
                ray.hit_plane(Vec3::X * 0.43, Vec3::X).filter(|hit| has_riser && ray.point_at(hit.distance).y < top);
            [floor(ray), tread, riser].into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance))
        }
    };
    assert_near(measured(60.0, &beside(0.2, true), |_| {}).sink, 0.01, 1e-4);
    assert_near(measured(60.0, &beside(0.6, false), |_| {}).sink, 0.0, 1e-4);
}

#[test]
fn pops_crouches_flips_and_poison_show() {
    let popped =
        measured(60.0, &floor, |sample| sample.root.translation.y = if sample.time > 2.0 { 0.02 } else { 0.0 });
    assert_near(popped.hips_jolt, 0.02 * 30.0 * 30.0, 0.01);
    assert!(
        measured(60.0, &floor, |sample| (0..3).for_each(|leg| sample.output[3 * leg].translation.y -= 0.1)).crouch
            > 0.1
    );
    assert_eq!(measured(60.0, &floor, |sample| sample.output[4].translation.z -= 0.3).knee_flips, 240);
    assert!(measured(60.0, &floor, |sample| sample.output[2].translation.x = f32::NAN).sink.is_nan());
}

struct Turntable(Transform);

impl World for Turntable {
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        floor(ray)
    }

    fn surface_transform(&self, _: u64) -> Option<Transform> {
        Some(self.0)
    }
}

#[test]
fn slide_is_taken_against_the_surface_while_standing_too() {
    let slide = |rides: bool| {
        let body = tripod();
        let mut meter = Meter::new(&body);
        for time in (0..120).map(|frame| frame as f64 / 60.0) {
            let table = Transform::new(Vec3::X * time as f32, Quat::from_axis_angle(Vec3::Y, time as f32));
            let root = if rides { table } else { Transform::IDENTITY };
            meter.observe(&Sample { root, ..walking(time, 0.0) }, &Turntable(table));
        }
        meter.finish().slide
    };
    assert_near(slide(true), 0.0, 1e-3);
    assert!(slide(false) > 1.0);
}

#[test]
fn trace_peaks_at_the_figures_and_only_where_the_fault_is() {
    let body = tripod();
    let mut meter = Meter::new(&body);
    for frame in 0..240 {
        let mut sample = walking(f64::from(frame) / 60.0, 1.0);
        sample.root.translation += Vec3::new(1e-3, -2e-4, 0.0) * (frame - 120).max(0) as f32;
        meter.observe(&sample, &floor);
    }
    let (trace, quality) = (meter.trace(), meter.finish());
    assert!(trace[..120].iter().all(|instant| instant.sink + instant.slide < 1e-4));
    assert!(quality.sink > 0.02 && quality.slide > 0.02, "{quality}");
    assert_eq!(worst(trace.iter().map(|instant| instant.sink)), quality.sink);
    assert_eq!(worst(trace.iter().map(|instant| instant.slide)), quality.slide);
}
