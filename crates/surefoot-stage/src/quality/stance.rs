//! When a foot bears weight, told from the input pose alone.
//!
//! The input may be any blend of clips, so the floor's motion under the body is estimated afresh for each frame.

use std::ops::Range;

use surefoot::Vec3;

use super::{SETTLING, frames_around, quantile};

/// In metres: a foot within this of the floor may be on it.
const LOW: f32 = 0.015;
/// In metres a second: a floor that moves slower than this is under a character that stands.
const STANDING: f32 = 0.1;
/// In seconds, either way: the feet over this span show how the floor moves.
const FLOOR_SPAN: f64 = 0.75;
/// A touch shorter than this share of the longest one near it is a scuff.
const SCUFF: f64 = 0.6;
/// In seconds: how far apart touches are compared.
const NEIGHBOURS: f64 = 1.5;
/// In seconds: what is left off each end of a stance, where weight is still arriving or leaving.
const ENDS: f64 = 1.0 / 30.0;

/// The lowest point of a foot in one frame of the input: model space, in metres.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub height: f32,
    pub velocity: Vec3,
    pub airborne: bool,
}

pub(super) struct Gait<'a> {
    times: &'a [f64],
    /// The floor's velocity under the body in each frame.
    floor: Vec<Vec3>,
}

impl<'a> Gait<'a> {
    pub fn new(feet: &[&[Contact]], times: &'a [f64]) -> Self {
        let ceilings: Vec<f32> = feet.iter().map(|foot| ceiling(foot)).collect();
        let floor_at = |frame: usize| {
            let span = frames_around(times, frame, FLOOR_SPAN);
            let mut low = Vec::new();
            for (foot, &ceiling) in feet.iter().zip(&ceilings) {
                low.extend(foot[span.clone()].iter().filter(|at| at.height < ceiling).map(|at| at.velocity));
            }
            let median = |along: fn(&Vec3) -> f32| quantile(low.iter().map(along).collect(), 0.5);
            Vec3::new(median(|velocity| velocity.x), 0.0, median(|velocity| velocity.z))
        };
        Self { times, floor: (0..times.len()).map(floor_at).collect() }
    }

    pub fn is_standing(&self, frame: usize) -> bool {
        self.floor[frame].length() < STANDING
    }

    /// The runs of frames in which a foot surely bears weight. None is empty.
    pub fn stances(&self, foot: &[Contact]) -> Vec<Range<usize>> {
        let touches = self.touches(foot);
        let striding = |touch: &Range<usize>| -> f64 {
            touch.clone().filter(|&frame| !self.is_standing(frame)).map(|frame| self.frame_length(frame)).sum()
        };
        let lengths: Vec<f64> = touches.iter().map(striding).collect();
        let mut stances = Vec::new();
        for (touch, &length) in touches.iter().zip(&lengths) {
            let near = frames_around(self.times, touch.start, NEIGHBOURS).start
                ..frames_around(self.times, touch.end - 1, NEIGHBOURS).end;
            let neighbours =
                touches.iter().zip(&lengths).filter(|(other, _)| other.start < near.end && other.end > near.start);
            let longest = neighbours.map(|(_, &length)| length).fold(0.0, f64::max);
            let (start, end) = (self.times[touch.start], self.times[touch.end - 1]);
            let is_step = length >= SCUFF * longest - 1e-6 && start >= SETTLING;
            if is_step || touch.clone().any(|frame| self.is_standing(frame)) {
                let first = self.times.partition_point(|&time| time < start.max(SETTLING) + ENDS - 1e-5);
                stances.push(first..self.times.partition_point(|&time| time <= end - ENDS + 1e-5));
            }
        }
        stances.retain(|stance| !stance.is_empty());
        stances
    }

    /// The runs of frames in which a foot is low, and moves with the floor.
    fn touches(&self, foot: &[Contact]) -> Vec<Range<usize>> {
        let ceiling = ceiling(foot);
        let with_floor = |frame: usize| {
            let (Contact { velocity, airborne, .. }, floor) = (foot[frame], self.floor[frame]);
            if airborne {
                false
            } else if self.is_standing(frame) {
                velocity.x.hypot(velocity.z) < STANDING
            } else {
                velocity.dot(floor) > 0.5 * floor.dot(floor)
            }
        };
        let mut touches: Vec<Range<usize>> = Vec::new();
        for frame in (0..foot.len()).filter(|&frame| foot[frame].height < ceiling && with_floor(frame)) {
            match touches.last_mut() {
                Some(touch) if touch.end == frame => touch.end += 1,
                _ => touches.push(frame..frame + 1),
            }
        }
        touches
    }

    fn frame_length(&self, frame: usize) -> f64 {
        let frame = frame.max(1);
        self.times.get(frame).map_or(0.0, |time| time - self.times[frame - 1])
    }
}

/// The height under which a foot may be on the floor. Some clips never quite reach it.
fn ceiling(foot: &[Contact]) -> f32 {
    foot.iter().map(|contact| contact.height).fold(f32::INFINITY, f32::min).max(0.0) + LOW
}
