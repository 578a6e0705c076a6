//! The contacts of a clip that is no cycle: a lunge, a start, a dance or a captured take.

use core::ops::Range;

use super::track::{LOW, Track};
use super::{ClipSteps, SHORTEST_SWING, Step};
use crate::clip::Clip;
use crate::feet::body::{Body, LegPose};
use crate::feet::gait::stride::{Stance, StepPhase, Stride};
use crate::feet::planar::level;
use crate::math::{Lane, Vec3};

/// A low foot bears weight while it moves over the floor slower than this, in leg lengths a second: standing, and more
/// for each unit of the body's speed.
const STILL: [f32; 2] = [0.3, 0.15];
/// A captured floor is uneven, so a foot that is still is down up to this height.
const FLOATING: f32 = 0.1;
/// Velocities are taken over this many seconds to each side, which rides out the jitter of a capture.
const WINDOW: f32 = 0.025;
/// A contact that creeps this far holds a drag that the clip means.
const MOST_CREEP: f32 = 0.04;
/// A shorter contact than this, in seconds, is a scuff.
const SHORTEST_STANCE: f32 = 0.09;
/// The body's velocity is kept this many times a second, and no more than this many times in all.
const VELOCITY_RATE: f32 = 30.0;
const MOST_VELOCITIES: usize = 2400;
/// A landing or a lift-off is foreseen from this many seconds before.
const FORESIGHT: f32 = 0.6;

impl ClipSteps {
    pub(super) fn of_take(clip: &Clip, body: &Body, tracks: &[Track]) -> Self {
        let (count, dt) = tracks.first().map_or((0, 0.0), |track| (track.poses.len(), track.dt));
        // For each leg and pose, how fast the floor passes under the body there.
        let floors: Vec<Vec<Vec3>> = match clip.root_motion() {
            Some(_) => tracks.iter().map(|track| floor_under(track, clip, body)).collect(),
            None => vec![floor_shown_by(tracks); tracks.len()],
        };
        let legs = tracks.iter().zip(&floors).map(|(track, floor)| steps(track, &contacts(track, floor))).collect();

        let samples = ((clip.duration() * VELOCITY_RATE) as usize).clamp(1, MOST_VELOCITIES);
        let velocity = |sample: usize| {
            let [from, time, to] =
                [0.0, 0.5, 1.0].map(|part| clip.duration() * (sample as f32 + part) / samples as f32);
            match clip.root_motion() {
                // The mean, so that they add up to the travel however its keys fall between them.
                Some(motion) => {
                    let moved =
                        motion.at(time).rotation.inverse() * (motion.at(to).translation - motion.at(from).translation);
                    level(body.model_in_body().transform_vector(moved / (to - from).at_least(1e-6)))
                }
                None => -floors[0][((time / dt) as usize).min(count - 1)],
            }
        };
        Self { duration: clip.duration(), velocity: Vec3::ZERO, velocities: (0..samples).map(velocity).collect(), legs }
    }

    pub fn is_take(&self) -> bool {
        !self.velocities.is_empty()
    }

    /// The mean velocity of the root that suits it between two times, in either order.
    pub(in crate::feet) fn velocity_between(&self, times: [f32; 2]) -> Vec3 {
        let Some(last) = self.velocities.len().checked_sub(1) else { return self.velocity };
        let key = |time: f32| (time / self.duration).within(0.0, 1.0) * self.velocities.len() as f32;
        let (from, to) = (key(times[0].at_most(times[1])), key(times[0].at_least(times[1])));
        if to - from < 1e-3 {
            return self.velocities[(to as usize).min(last)];
        }
        let share = |index: usize| (to.at_most(index as f32 + 1.0) - from.at_least(index as f32)) / (to - from);
        (from as usize..=(to as usize).min(last))
            .fold(Vec3::ZERO, |sum, index| sum + self.velocities[index] * share(index))
    }

    /// Where one leg of a take is in its steps at `time`, if that plays at `rate`.
    pub(in crate::feet::gait) fn passing_beat(
        &self,
        leg: usize,
        time: f32,
        rate: f32,
        standing: Stride,
    ) -> Option<StepPhase> {
        let steps = self.legs.get(leg)?;
        let landed = steps.partition_point(|step| step.landing() <= time);
        let timing = |index: usize| {
            let next_swing = steps.get(index + 1).map_or(f32::from(u16::MAX), |next| next.stride.swing_time);
            Some(steps.get(index)?.timing(steps[index].landing() - time, 0.0, next_swing).played_at(rate))
        };
        let (earlier, later) = (landed.checked_sub(1).and_then(timing), timing(landed));
        if let Some(stance) = earlier.filter(|stance| stance.landing <= 0.0 && stance.lift_off() >= 0.0) {
            let is_in_a_stride = stance.lift_off().at_most(-stance.landing) < FORESIGHT;
            return Some(StepPhase {
                has_rhythm: is_in_a_stride,
                ..stance.no_longer_than(2.0 * FORESIGHT).phase(true)
            });
        }
        let (left, next) = if rate < 0.0 { (later, earlier) } else { (earlier, later) };
        let Some(next) = next else {
            return Some(StepPhase {
                to_landing: f32::from(u16::MAX),
                stride: left.map_or(standing, |left| left.stride),
                ..StepPhase::default()
            });
        };
        Some(StepPhase { has_rhythm: next.landing < FORESIGHT, ..next.no_longer_than(2.0 * FORESIGHT).phase(false) })
    }
}

/// From the clip's root motion. Where that climbs, the floor goes down.
fn floor_under(track: &Track, clip: &Clip, body: &Body) -> Vec<Vec3> {
    let root = |sample: usize| clip.root_motion().map(|motion| motion.at(sample as f32 * track.dt)).unwrap_or_default();
    let velocity = |(sample, pose): (usize, &LegPose)| {
        let (before, now, point) = (root(sample), root(sample + 1), body.to_model.transform_point(pose.base));
        let moved = before.translation - now.translation + (before.rotation * point - now.rotation * point);
        body.model_in_body().transform_vector(now.rotation.inverse() * moved) / track.dt
    };
    track.poses.iter().enumerate().map(velocity).collect()
}

/// For a clip in place, the floor goes as the slowest low foot does, and keeps its speed while none is low.
fn floor_shown_by(tracks: &[Track]) -> Vec<Vec3> {
    let velocities: Vec<Vec<Vec3>> = tracks.iter().map(|track| steadied(track.velocities(), track.dt)).collect();
    let mut floor = Vec3::ZERO;
    let follow = |sample: usize| {
        let low = tracks.iter().zip(&velocities).filter(|(track, _)| track.poses[sample].gap < track.floor + LOW);
        let slowest = low.map(|(_, own)| own[sample]).min_by(|a, b| a.length().total_cmp(&b.length()));
        floor = slowest.map_or(floor, |slowest| if slowest.length() < STILL[0] { Vec3::ZERO } else { slowest });
        floor
    };
    (0..velocities.first().map_or(0, Vec::len)).map(follow).collect()
}

fn steadied(velocities: impl Iterator<Item = Vec3>, dt: f32) -> Vec<Vec3> {
    let (velocities, reach) = (velocities.collect::<Vec<_>>(), (WINDOW / dt) as usize);
    let mean = |sample: usize| {
        let near = &velocities
            [sample.saturating_sub(reach)..sample.saturating_add(reach).saturating_add(1).min(velocities.len())];
        near.iter().fold(Vec3::ZERO, |sum, &velocity| sum + velocity) / near.len() as f32
    };
    (0..velocities.len()).map(mean).collect()
}

/// The runs of poses in which the foot bears weight.
fn contacts(track: &Track, floor: &[Vec3]) -> Vec<Range<usize>> {
    let rise = |sample: usize| (track.poses[sample].gap - track.poses[sample.saturating_sub(1)].gap) / track.dt;
    // A root that climbs leaves no one floor, so there a foot is down wherever it is still.
    let climbs = floor.iter().any(|floor| floor.y.abs() > STILL[0]);
    let slip = |(sample, own): (usize, Vec3)| own - floor[sample] + Vec3::Y * if climbs { rise(sample) } else { 0.0 };
    let slips = steadied(track.velocities().enumerate().map(slip), track.dt);
    let is_down = |sample: usize| {
        (climbs || track.poses[sample].gap < track.floor + FLOATING)
            && slips[sample].length() < STILL[0] + STILL[1] * floor[sample].length()
    };
    let mut doubtful = runs_of(0..slips.len(), is_down, (SHORTEST_SWING / track.dt) as usize);
    doubtful.reverse();

    // A run that creeps loses its quickest part, until what is left holds.
    let mut contacts = Vec::new();
    while let Some(run) = doubtful.pop() {
        if run.len() as f32 * track.dt < SHORTEST_STANCE && run.start > 0 && run.end < slips.len() {
            continue;
        }
        let mut creep = Vec3::ZERO;
        let holds = slips[run.clone()].iter().all(|&slip| {
            creep += slip * track.dt;
            creep.length() < MOST_CREEP
        });
        let quickest = slips[run.clone()].iter().map(|slip| slip.length()).fold(0.0, f32::at_least);
        match holds {
            true => contacts.push(run),
            false => {
                doubtful.extend(runs_of(run, |sample| slips[sample].length() < 0.8 * quickest, 0).into_iter().rev())
            }
        }
    }
    contacts
}

/// The runs of `samples` that `hold`. A break of no more than `bridged` samples does not end one.
fn runs_of(samples: Range<usize>, hold: impl Fn(usize) -> bool, bridged: usize) -> Vec<Range<usize>> {
    let mut runs = Vec::<Range<usize>>::new();
    for sample in samples.filter(|&sample| hold(sample)) {
        match runs.last_mut().filter(|run| sample - run.end <= bridged) {
            Some(run) => run.end = sample + 1,
            None => runs.push(sample..sample + 1),
        }
    }
    runs
}

fn steps(track: &Track, contacts: &[Range<usize>]) -> Vec<Step> {
    let mut lift_off = 0;
    let step = |contact: &Range<usize>| {
        let mut stance = Stance::start(&track.poses[contact.start.saturating_sub(1)]);
        track.poses[contact.clone()].iter().for_each(|pose| stance.watch(pose, track.dt));
        let lifted = core::mem::replace(&mut lift_off, contact.end);
        let mut stride = stance.stride((contact.start - lifted) as f32 * track.dt);
        // The last stance lasts for as long as the clip holds its last key.
        stride.stance_time += if contact.end == track.poses.len() { track.dt } else { 0.0 };
        Step { lift_off: lifted as f32 * track.dt, dawdle: 0.0, stride }
    };
    contacts.iter().map(step).collect()
}
