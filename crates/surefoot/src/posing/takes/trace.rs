//! How each pad meets the floor, frame by frame.

use std::collections::VecDeque;

use super::figure::Figure;
use super::pad::{PADS, Pad, Point};
use super::sampled::SampledClip;
use crate::math::{Affine, Lane, Vec3};

/// Any point within this of the lowest may be the one that bears the weight.
const BEARING: f32 = 0.014;
/// Speeds are taken over this many seconds each way, so that jitter does not count.
const STEADY: f32 = 1.0 / 30.0;
/// A pad is not still if what bears its weight goes this many times faster than still.
const SWEEP: f32 = 2.0;
/// The height of a part that the character lacks.
const OUT_OF_REACH: f32 = 10.0;

/// In legs a second. A pad that is slower than this is still.
pub(super) const STILL: f32 = 0.27;

#[derive(Clone, Copy)]
pub(super) struct Touch {
    /// The lowest point of its skin.
    pub spot: Vec3,
    /// The height of the lowest point that is no part of the toes.
    pub ball: f32,
    /// How far the point that bears the weight has moved over the ground since the last frame.
    pub slip: Vec3,
    /// Of whichever point is slowest, over the ground, unless the lowest sweep round it.
    pub speed: f32,
}

pub(super) type Traces = [Vec<Touch>; PADS.len()];

/// `ground` is the velocity of the ground under a take that is in place.
pub(super) fn trace(figure: &Figure, sampled: &SampledClip, ground: Vec3) -> Traces {
    let reach = ((sampled.frames_in(STEADY) + 0.5) as usize).max(1);
    let mut traces: Traces = core::array::from_fn(|_| Vec::with_capacity(sampled.count));
    let mut window: VecDeque<[Vec<Vec3>; PADS.len()]> = VecDeque::new();
    let (mut pose, mut first) = (sampled.pose(0), 0);
    for frame in 0..sampled.count {
        while first + window.len() < sampled.count.min(frame + reach + 1) {
            sampled.read(first + window.len(), &mut pose);
            let joints = figure.skinning(&pose);
            window
                .push_back(figure.pads.each_ref().map(|pad| pad.points.iter().map(|it| posed(it, &joints)).collect()));
        }
        if first + reach < frame {
            window.pop_front();
            first += 1;
        }
        for (index, (pad, trace)) in figure.pads.iter().zip(&mut traces).enumerate() {
            let places = [0, (frame - first).saturating_sub(1), frame - first, window.len() - 1];
            let seconds = (window.len() - 1).max(1) as f32 * sampled.dt;
            let mut touch = touch(pad, places.map(|place| &window[place][index][..]), ground, seconds);
            touch.slip -= ground * if frame > 0 { sampled.dt } else { 0.0 };
            trace.push(touch);
        }
    }
    traces
}

pub(super) fn posed(point: &Point, joints: &[Affine]) -> Vec3 {
    let pulls = point.skin.joints.iter().zip(point.skin.weights).filter(|&(_, weight)| weight > 0.0);
    pulls.fold(Vec3::ZERO, |sum, (&joint, weight)| sum + joints[joint].transform_point(point.skin.position) * weight)
}

/// `early` and `late` are `seconds` apart.
fn touch(pad: &Pad, [early, before, now, late]: [&[Vec3]; 4], ground: Vec3, seconds: f32) -> Touch {
    let lowest = (0..now.len()).map(|index| before[index].y + now[index].y).fold(f32::MAX, f32::at_most);
    let mut touch = Touch { spot: Vec3::Y * OUT_OF_REACH, ball: OUT_OF_REACH, slip: Vec3::ZERO, speed: f32::MAX };
    let mut least_slip = f32::MAX;
    for (index, point) in pad.points.iter().enumerate() {
        let (skin, velocity) = (now[index] - Vec3::Y * point.flesh, (late[index] - early[index]) / seconds - ground);
        if skin.y < touch.spot.y || index == 0 {
            touch.spot = skin;
        }
        touch.ball = if point.is_toe { touch.ball } else { touch.ball.at_most(skin.y) };
        touch.speed = velocity.length().at_most(touch.speed);
        let slip = velocity.across(Vec3::Y).length();
        if before[index].y + now[index].y <= lowest + 2.0 * BEARING && slip < least_slip {
            (least_slip, touch.slip) = (slip, (now[index] - before[index]).across(Vec3::Y));
        }
    }
    Touch { speed: touch.speed.at_least(least_slip / SWEEP), ..touch }
}

/// Where a pad has slipped to in each of these frames, from where it was in the first.
pub(super) fn slipped(touches: &[Touch]) -> impl Iterator<Item = Vec3> + Clone {
    let steps = touches.iter().skip(1).scan(Vec3::ZERO, |sum, touch| {
        *sum += touch.slip;
        Some(*sum)
    });
    core::iter::once(Vec3::ZERO).chain(steps)
}
