//! Jolt, crouch, stretch and knee flips.

use surefoot::{Transform, Vec3};

use super::body::{Body, Posed};
use super::{Quality, SETTLING, frames_around, worst};
use crate::walk::Sample;

/// In seconds: the span over which acceleration is taken, as clips are keyed at about this rate.
const JOLT_SPAN: f64 = 1.0 / 30.0;
/// The sine of the angle from which a knee counts as bent.
const BENT: f32 = 0.05;

/// Every leg's joints in each frame.
#[derive(Debug, Default)]
pub(super) struct LegMeter {
    /// In model space.
    input: Vec<Legs>,
    /// In model space.
    output: Vec<Legs>,
    /// From model space to world space, at the model's own size, less the height gained and lost in the air: a jump
    /// is the host's doing.
    roots: Vec<Transform>,
    /// The root's last height, and whether it was in the air.
    last: Option<(f32, bool)>,
    flown: f32,
}

/// For each leg, its joints from hip to foot.
type Legs = Vec<Vec<Vec3>>;

impl LegMeter {
    pub fn observe(&mut self, body: &Body, input: &Posed, output: &Posed, sample: &Sample) {
        let legs = |posed: &Posed| -> Legs {
            body.legs.iter().map(|leg| leg.joints.iter().map(|&joint| posed.origin(joint)).collect()).collect()
        };
        self.input.push(legs(input));
        self.output.push(legs(output));
        let origin = sample.root.translation * sample.root.scale.y.abs().recip();
        if let Some((height, true)) = self.last.replace((origin.y, sample.airborne)) {
            self.flown += origin.y - height;
        }
        self.roots.push(Transform::new(origin - Vec3::Y * self.flown, sample.root.rotation));
    }

    pub fn judge(&self, body: &Body, times: &[f64], quality: &mut Quality) {
        let hips =
            |legs: &Legs| vec![legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg[0]) * (legs.len() as f32).recip()];
        let knees = |legs: &Legs| legs.iter().flat_map(|leg| leg[..leg.len() - 1].iter().skip(1).copied()).collect();
        let ankles = |legs: &Legs| legs.iter().map(|leg| leg[leg.len() - 1]).collect();
        // How the root moves on the level is the host's doing too, and the hips must follow it.
        let in_place = |root: &Transform| Transform::from_translation(Vec3::Y * root.translation.y);
        quality.hips_jolt = self.added_jolt(times, hips, in_place) / body.scale;
        quality.leg_jolt =
            worst([self.added_jolt(times, knees, |root| *root), self.added_jolt(times, ankles, |root| *root)])
                / body.scale;
        quality.crouch = self.crouch();
        quality.stretch = self.stretch();
        quality.knee_flips = self.knee_flips();
    }

    fn added_jolt(&self, times: &[f64], pick: impl Fn(&Legs) -> Vec<Vec3>, place: fn(&Transform) -> Transform) -> f32 {
        let own: Vec<Vec<Vec3>> = self.input.iter().map(&pick).collect();
        let in_world =
            |(legs, root): (&Legs, &Transform)| pick(legs).iter().map(|&at| place(root).transform_point(at)).collect();
        let result: Vec<Vec<Vec3>> = self.output.iter().zip(&self.roots).map(in_world).collect();
        worst([peak_acceleration(&result, times) - peak_acceleration(&own, times)])
    }

    fn crouch(&self) -> f32 {
        let straightest = |legs: &Legs| f64::from(worst(legs.iter().map(|leg| leg[0].distance(leg[leg.len() - 1]))));
        let [own, result] = [&self.input, &self.output].map(|frames| frames.iter().map(straightest).sum::<f64>());
        if own > 0.0 { worst([(1.0 - result / own) as f32]) } else { 0.0 }
    }

    fn stretch(&self) -> f32 {
        let bones = |frames: &[Legs]| -> Vec<f32> {
            frames.iter().flatten().flat_map(|leg| leg.windows(2).map(|bone| bone[0].distance(bone[1]))).collect()
        };
        let pairs = bones(&self.input).into_iter().zip(bones(&self.output));
        worst(pairs.filter(|&(own, _)| own > 0.0).map(|(own, result)| (result / own - 1.0).abs()))
    }

    /// Each knee's natural side is the one that it bends to, on average, in the input.
    fn knee_flips(&self) -> usize {
        let [own, result] = [&self.input, &self.output].map(|frames| frames.iter().map(bends).collect::<Vec<_>>());
        let flips_of = |knee: usize| {
            let side = own.iter().fold(Vec3::ZERO, |sum, bends| sum + bends[knee]).normalize_or(Vec3::ZERO);
            let frames = own.iter().zip(&result);
            frames.filter(|(own, result)| own[knee].dot(side) > BENT && result[knee].dot(side) < -BENT).count()
        };
        (0..own.first().map_or(0, Vec::len)).map(flips_of).sum()
    }
}

/// For each knee, its axis times the sine of its angle.
fn bends(legs: &Legs) -> Vec<Vec3> {
    let along = |from: Vec3, to: Vec3| (to - from).normalize_or(Vec3::ZERO);
    legs.iter().flat_map(|leg| leg.windows(3)).map(|at| along(at[0], at[1]).cross(along(at[1], at[2]))).collect()
}

fn peak_acceleration(frames: &[Vec<Vec3>], times: &[f64]) -> f32 {
    let at = |frame: usize| {
        let span = frames_around(times, frame, JOLT_SPAN);
        let (before, after) = (span.start.min(frame.checked_sub(1)?), (span.end - 1).max(frame + 1));
        let (early, late) = ((times[frame] - times[before]) as f32, (times.get(after)? - times[frame]) as f32);
        let is_judged = times[before] >= SETTLING && times[frame] + JOLT_SPAN <= times[times.len() - 1] + 1e-6;
        let of_point = |point: usize| {
            let [a, b, c] = [before, frame, after].map(|frame| frames[frame][point]);
            ((c - b) * late.recip() - (b - a) * early.recip()).length() * 2.0 / (early + late)
        };
        is_judged.then(|| worst((0..frames[frame].len()).map(of_point)))
    };
    worst((0..frames.len()).filter_map(at))
}
