//! What a take does with the floor: when each pad is planted, and how high it is in between.

use super::curve::{HELD, fit, runs, smoothed};
use super::figure::Figure;
use super::floor::{Floor, bearing_height, drift, ground_velocity};
use super::pad::{FEET, PADS};
use super::sampled::SampledClip;
use super::trace::{STILL, Touch, Traces, slipped, trace};
use crate::math::{Lane, Vec3, quantile};

/// The speed under which a pad is planted, and the shortest move between two contacts that is a step. A contact that
/// creeps is found again by the next of these.
const STRICTNESS: [(f32, f32); 3] = [(STILL, 0.035), (0.19, 0.015), (0.18, 0.0)];
/// A pad creeps, and means to, if it goes further than the first beyond the take's drift, or than the second in all.
const MOST_SKATE: f32 = 0.06;
const MOST_DRIFT: f32 = 0.13;
/// In legs a second. A slower drift makes no difference to what is still.
const SLIGHT_DRIFT: f32 = 0.02;
/// The faster the body goes, the more a planted foot skates: by this share of the hips' speed, or of the ground's.
const SKATE: f32 = 0.05;
const SKATE_IN_PLACE: f32 = 0.3;
/// A still pad within this of the floor is on it, with skin and without.
const NEAR: [f32; 2] = [0.05, 0.085];
/// Seconds. A shorter contact is a pad that turns round in the air.
const SHORTEST_CONTACT: f32 = 0.06;
/// Skin that is this far over its usual height in a contact has not landed yet, or has lifted.
const LIFTED: f32 = 0.004;
/// Nothing sinks further than this by mistake. What is deeper is meant, as in swimming or climbing out of a grave.
const DEEP: f32 = 0.15;
/// Seconds over which the error in a contact's height is forgotten.
const ERROR_MEMORY: f32 = 0.1;
/// Seconds over which the hips' path is smoothed, to leave out the sway of each step.
const SWAY: f32 = 0.25;

/// One pad through a take.
pub(super) struct Course {
    pub is_planted: Vec<bool>,
    /// Where its lowest point, and the ball of a foot, are over the floor. Each is 0 when it bears weight.
    pub gap: Vec<f32>,
    pub ball: Vec<f32>,
}

/// The lowest that a pad may be when the take has it at this gap. It may sink by its `leeway`.
pub(super) fn lowest(gap: f32, leeway: f32) -> f32 {
    (2.0 * (gap + DEEP)).at_least(gap).at_most(-leeway)
}

pub(super) fn out_of_floor(gap: f32, leeway: f32) -> f32 {
    gap.at_least(lowest(gap, leeway))
}

pub(super) struct Footing {
    pub courses: [Course; PADS.len()],
    /// The velocity of the ground, under a take that is in place.
    pub ground: Vec3,
}

/// A take that has been laid on a level floor.
pub(super) struct Levelled {
    /// As it was found.
    pub floor: Floor,
    pub ground: Vec3,
    pub traces: Traces,
    drift: Vec3,
    hips_speed: Vec<f32>,
    dt: f32,
}

impl Levelled {
    /// Moves the take onto the floor. A figure with no skin is given the soles that the take shows it to have.
    pub fn new(figure: &mut Figure, sampled: &mut SampledClip) -> Self {
        let (mut traces, path) = (trace(figure, sampled, Vec3::ZERO), path_of_hips(figure, sampled));
        let ground = ground_velocity(sampled, &traces, &path);
        if ground != Vec3::ZERO {
            traces = trace(figure, sampled, ground);
        }
        let mut floor = Floor::find(figure, sampled, &traces, ground);
        let soles = FEET.map(|foot| figure.pads[foot].thicken(&figure.anatomy, floor.middle.y));
        floor.middle.y -= 0.5 * (soles[0] + soles[1]);
        let levelling = floor.levelling();
        sampled.edit(|_, pose| figure.carry(pose, &levelling));
        let speed = |frame: usize| path[frame].distance(path[frame.saturating_sub(1)]) / sampled.dt;
        let hips_speed = (0..sampled.count).map(speed).collect();
        let (drift, mut traces) = (drift(sampled, &traces), trace(figure, sampled, ground));
        if drift.length() > SLIGHT_DRIFT {
            let drifting = trace(figure, sampled, ground + drift).into_iter().flatten();
            traces
                .iter_mut()
                .flatten()
                .zip(drifting)
                .for_each(|(own, other)| own.speed = own.speed.at_most(other.speed));
        }
        Self { floor, ground, traces, drift, hips_speed, dt: sampled.dt }
    }

    /// For each frame, whether a pad is low and all but still.
    pub fn contacts(&self, figure: &Figure, pad: usize) -> Vec<bool> {
        let (touches, near) = (&self.traces[pad], NEAR[usize::from(figure.pads[pad].is_bare)]);
        let is_still = |frame: usize, still: f32| {
            let still = still + SKATE * self.hips_speed[frame] + SKATE_IN_PLACE * self.ground.length();
            (-DEEP..near).contains(&touches[frame].spot.y) && touches[frame].speed < still
        };
        let creeps = |(frames, way): (usize, Vec3)| {
            way.distance(self.drift * (frames as f32 * self.dt)) > MOST_SKATE || way.length() > MOST_DRIFT
        };
        let mut is_planted = vec![true; touches.len()];
        for (round, (still, step)) in STRICTNESS.into_iter().enumerate() {
            let doubted = runs(&is_planted).into_iter();
            for run in doubted.filter(|run| round == 0 || slipped(&touches[run.clone()]).enumerate().any(creeps)) {
                run.clone().for_each(|frame| is_planted[frame] = is_still(frame, still));
                bridge(&mut is_planted[run.clone()], &touches[run], step);
            }
        }
        for run in runs(&is_planted).into_iter().filter(|_| !figure.pads[pad].is_bare) {
            let usual = quantile(touches[run.clone()].iter().map(|touch| touch.spot.y), 0.5).unwrap_or(0.0);
            let is_lifted = |&frame: &usize| touches[frame].spot.y > usual + LIFTED;
            let ends = run.clone().take_while(is_lifted).chain(run.rev().take_while(is_lifted));
            ends.for_each(|frame| is_planted[frame] = false);
        }
        for run in runs(&is_planted) {
            if (run.len() as f32 * self.dt) < SHORTEST_CONTACT && run.len() < touches.len() {
                is_planted[run].fill(false);
            }
        }
        is_planted
    }

    /// `None` for a take that never meets the floor, and passes through where it would be.
    pub fn footing(&self, figure: &Figure, contacts: [Vec<bool>; PADS.len()]) -> Option<Footing> {
        let is_deep = self.traces.iter().flatten().any(|touch| touch.spot.y < -DEEP);
        if is_deep && !contacts.iter().flatten().any(|&is_planted| is_planted) {
            return None;
        }
        let mut pads = 0..;
        let courses = contacts.map(|is_planted| self.course(figure, pads.next().unwrap_or(0), is_planted));
        Some(Footing { courses, ground: self.ground })
    }

    /// What a pad is off the floor by in a contact is the take's error, which it has just before and after too.
    fn course(&self, figure: &Figure, pad: usize, is_planted: Vec<bool>) -> Course {
        let touches = &self.traces[pad];
        let error = fit(touches.len(), ERROR_MEMORY / self.dt, |frame| match is_planted[frame] {
            true => (bearing_height(figure, pad, &touches[frame]), HELD),
            false => (0.0, 1.0),
        });
        let height = |frame: usize, height: f32| height - error[frame];
        let gap = |frame: usize| if is_planted[frame] { 0.0 } else { height(frame, touches[frame].spot.y) };
        Course {
            gap: (0..touches.len()).map(gap).collect(),
            ball: (0..touches.len()).map(|frame| height(frame, touches[frame].ball)).collect(),
            is_planted,
        }
    }
}

/// Joins the contacts between which a pad moves less than `step`.
fn bridge(is_planted: &mut [bool], touches: &[Touch], step: f32) {
    for pair in runs(is_planted).windows(2) {
        let between = &touches[pair[0].end - 1..=pair[1].start];
        let stays = |(way, touch): (Vec3, &Touch)| (way + Vec3::Y * (touch.spot.y - between[0].spot.y)).length() < step;
        if slipped(between).zip(between).all(stays) {
            is_planted[pair[0].end..pair[1].start].fill(true);
        }
    }
}

/// Over the floor, without their sway.
pub(super) fn path_of_hips(figure: &Figure, sampled: &SampledClip) -> Vec<Vec3> {
    smoothed(&sampled.measure(|pose| figure.hips(pose).across(Vec3::Y)), sampled.frames_in(SWAY))
}
