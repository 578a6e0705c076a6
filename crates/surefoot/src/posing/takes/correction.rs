//! What one pad asks of the body and of its limb.

use super::curve::{HELD, cover, fit, runs};
use super::figure::Figure;
use super::footing::{Course, lowest, out_of_floor};
use super::pad::FEET;
use super::sampled::SampledClip;
use super::trace::{Touch, slipped};
use crate::math::{Lane, Vec3};

/// Seconds in which a free limb lets go, and in which a pad is lifted over the floor.
const RELEASE: f32 = 0.07;
const CLEARING: f32 = 0.03;
/// A free foot under this height keeps the take's gap, more firmly the lower it is.
const SKIMMING: f32 = 0.3;
const SKIMMING_WEIGHT: f32 = 100.0;

/// One value of each for every frame.
pub(super) struct Correction {
    /// From where the pad is to where it belongs.
    pub offsets: Vec<Vec3>,
    pub is_planted: Vec<bool>,
    /// How much its height matters, from 0 to 1.
    pub nearness: Vec<f32>,
    /// How far it must rise to be out of the floor.
    pub depths: Vec<f32>,
}

impl Correction {
    pub fn new(figure: &Figure, pad: usize, course: &Course, touches: &[Touch]) -> Self {
        let (leeway, is_there) = (figure.pads[pad].leeway(), !figure.pads[pad].points.is_empty());
        let is_planted: Vec<bool> = course.is_planted.iter().map(|&is_planted| is_planted && is_there).collect();
        let frames = || touches.iter().zip(&course.gap).map(|(touch, &gap)| (touch.spot.y, gap));
        let mut offsets: Vec<Vec3> = frames().map(|(own, gap)| Vec3::Y * (out_of_floor(gap, leeway) - own)).collect();
        for contact in runs(&is_planted) {
            let way = slipped(&touches[contact.clone()]);
            let middle = |axis: Vec3| {
                let along = way.clone().map(|place| place.dot(axis));
                axis * (0.5 * (along.clone().fold(0.0, f32::at_most) + along.fold(0.0, f32::at_least)))
            };
            let anchor = middle(Vec3::X) + middle(Vec3::Z);
            offsets[contact].iter_mut().zip(way).for_each(|(offset, place)| *offset += anchor - place);
        }
        let nearness = |(&gap, &is_planted): (&f32, &bool)| match FEET.contains(&pad) {
            true => (1.0 - out_of_floor(gap, 0.0).abs() / SKIMMING).eased(),
            false => f32::from(is_planted),
        };
        let nearness = course.gap.iter().zip(&is_planted).map(nearness).collect();
        Self { offsets, is_planted, nearness, depths: frames().map(|(own, gap)| lowest(gap, leeway) - own).collect() }
    }

    /// 1 in a contact, easing to 0 outside it.
    pub fn hold(&self, sampled: &SampledClip) -> Vec<f32> {
        let planted: Vec<f32> = self.is_planted.iter().map(|&is_planted| f32::from(is_planted)).collect();
        cover(&planted, sampled.frames_in(RELEASE)).into_iter().map(|hold| hold.at_most(1.0)).collect()
    }

    /// What is left for its limb to do once the body has moved.
    pub fn beyond(&self, body: &[Vec3], sampled: &SampledClip) -> Vec<Vec3> {
        let (left, frames) = (|frame: usize| self.offsets[frame] - body[frame], sampled.frames_in(RELEASE));
        let along =
            fit(
                sampled.count,
                frames,
                |frame| if self.is_planted[frame] { (left(frame), HELD) } else { (Vec3::ZERO, 1.0) },
            );
        let up = fit(sampled.count, frames, |frame| match (self.is_planted[frame], self.nearness[frame]) {
            (true, _) => (left(frame).y, HELD),
            (false, nearness) => (left(frame).y * nearness, 1.0 + SKIMMING_WEIGHT * nearness * nearness),
        });
        let sunk: Vec<f32> = (0..sampled.count).map(|frame| self.depths[frame] - body[frame].y - up[frame]).collect();
        let lift = cover(&sunk, sampled.frames_in(CLEARING));
        let along = |frame: usize| if self.is_planted[frame] { left(frame) } else { along[frame] };
        (0..sampled.count).map(|frame| Vec3 { y: up[frame] + lift[frame], ..along(frame) }).collect()
    }
}
