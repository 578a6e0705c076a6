//! A camera that follows its subject. It knows the whole film, so it is smooth and yet never lags.

use core::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::shot::{Options, View};
use crate::draw::Camera;

/// Seconds over which the camera's position is averaged: enough to hide the sway of a stride.
const GLIDE: f32 = 0.4;
/// Seconds over which its heading is averaged.
const SWING: f32 = 0.7;
/// The share of a body's height that a close-up of the feet shows.
const FEET: f32 = 0.33;

/// What the camera must keep in view in one frame.
pub(super) struct Subject {
    /// Points spread over the bodies. There is at least one.
    pub points: Vec<Vec3>,
    /// Other points that matter, such as targets.
    pub landmarks: Vec<Vec3>,
    /// The direction that it faces if it never travels.
    pub facing: Vec3,
}

impl Subject {
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.points.iter().fold((Vec3::MAX, Vec3::MIN), |(least, most), &point| (least.min(point), most.max(point)))
    }

    /// Its height, or most of its length if it is long and low.
    pub fn size(&self) -> f32 {
        let (least, most) = self.bounds();
        ((most - least) * Vec3::new(0.7, 1.0, 0.7)).max_element()
    }

    /// Under its middle, level with its lowest point.
    fn base(&self) -> Vec3 {
        let (least, most) = self.bounds();
        least.midpoint(most).with_y(least.y)
    }
}

/// One camera for each of `subjects`, which are about `size` tall. All are at one distance, the least that fits.
pub(super) fn follow(subjects: &[Subject], size: f32, options: &Options) -> Vec<Camera> {
    let bases = smoothed(&subjects.iter().map(Subject::base).collect::<Vec<_>>(), GLIDE * options.fps);
    let yaws = headings(&bases, subjects, size, options.fps).into_iter().map(|heading| heading - options.azimuth);
    let unit_cameras: Vec<Camera> = yaws.map(|yaw| Camera::orbit(Vec3::ZERO, 1.0, yaw, options.elevation)).collect();

    let seen = subjects.iter().zip(&bases).zip(&unit_cameras).flat_map(|((subject, base), camera)| {
        let axes = camera.axes();
        let top = if options.view == View::Feet { subject.bounds().0.y + FEET * size } else { f32::MAX };
        let points = subject.points.iter().chain(&subject.landmarks).filter(move |point| point.y <= top);
        points.map(move |point| Vec3::from(axes.map(|axis| (point - base).dot(axis))))
    });
    let (middle, distance) = fit(seen, size, unit_cameras[0].field_of_view, options);

    let place = |(camera, base): (&Camera, &Vec3)| {
        let [right, up, back] = camera.axes();
        let target = base + right * middle.x + up * middle.y;
        Camera { eye: target + back * distance, target, ..*camera }
    };
    unit_cameras.iter().zip(&bases).map(place).collect()
}

/// Where to aim, and how far back to stand, to see all `points`. Their axes are the picture's right, up and out.
fn fit(points: impl Iterator<Item = Vec3>, size: f32, field_of_view: f32, options: &Options) -> (Vec2, f32) {
    let aspect = f32::from(options.size[0]) / f32::from(options.size[1]);
    let spread = Vec2::new(aspect, 1.0) * (field_of_view / 2.0).tan();
    // The edges of the view where it passes the subject: nearer points push them out further.
    let (least, most) = points.fold((Vec2::MAX, Vec2::MIN), |(least, most), point| {
        (least.min(point.truncate() - spread * point.z), most.max(point.truncate() + spread * point.z))
    });
    // Room for the ground below and, over a whole body, for the label above.
    let least = least - Vec2::new(0.06, 0.09) * size;
    let most = most + Vec2::new(0.06, if options.view == View::Feet { 0.0 } else { 0.1 }) * size;
    ((least + most) / 2.0, ((most - least) / 2.0 / spread).max_element())
}

/// The way that the subject travels in each frame, in radians about +Y from +Z. It holds through every stop.
fn headings(bases: &[Vec3], subjects: &[Subject], size: f32, fps: f32) -> Vec<f32> {
    let angle = |direction: Vec3| direction.x.atan2(direction.z);
    let travels = bases.iter().any(|base| (base - bases[0]).with_y(0.0).length() > 0.5 * size);
    let steps = bases.windows(2).map(|pair| (pair[1] - pair[0]).with_y(0.0));
    let moving: Vec<Option<f32>> =
        steps.map(|step| (travels && step.length() * fps > 0.1 * size).then(|| angle(step))).collect();
    let mut heading = moving.iter().find_map(|&heading| heading).unwrap_or(angle(subjects[0].facing));
    let unwound = moving.into_iter().chain([None]).map(|next| {
        heading += next.map_or(0.0, |next| (next - heading + PI).rem_euclid(TAU) - PI);
        Vec3::X * heading
    });
    smoothed(&unwound.collect::<Vec<_>>(), SWING * fps).iter().map(|heading| heading.x).collect()
}

/// Each value replaced by that of a line fitted to its neighbours within a bell curve `spread` frames wide.
/// Unlike an average, a line keeps up with steady motion at the first and last frames.
fn smoothed(values: &[Vec3], spread: f32) -> Vec<Vec3> {
    let reach = (3.5 * spread) as usize;
    let fit = |frame: usize| {
        let (mut moments, mut sums) = (Vec3::ZERO, [Vec3::ZERO; 2]);
        for (other, &value) in values.iter().enumerate().skip(frame.saturating_sub(reach)).take(2 * reach + 1) {
            let time = (other as f32 - frame as f32) / spread;
            let (weight, offset) = ((-0.5 * time * time).exp(), value - values[frame]);
            moments += Vec3::new(1.0, time, time * time) * weight;
            sums = [sums[0] + offset * weight, sums[1] + offset * (weight * time)];
        }
        let determinant = moments.x * moments.z - moments.y * moments.y;
        values[frame]
            + if determinant > 1e-9 { (sums[0] * moments.z - sums[1] * moments.y) / determinant } else { Vec3::ZERO }
    };
    (0..values.len()).map(fit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smoothing_keeps_steady_travel_and_removes_a_strides_sway() {
        let travel = |frame: usize| Vec3::Z * (0.04 * frame as f32);
        let swaying: Vec<Vec3> =
            (0..120).map(|frame| travel(frame) + Vec3::Y * 0.03 * (frame as f32 * TAU / 16.0).cos()).collect();
        for (frame, smooth) in smoothed(&swaying, GLIDE * 30.0).into_iter().enumerate() {
            assert!(smooth.distance(travel(frame)) < 0.006, "{smooth} at frame {frame}");
        }
    }
}
