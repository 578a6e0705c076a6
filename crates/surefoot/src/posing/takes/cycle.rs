//! Takes that loop. One is worked on with more of itself before and after it, so that its seam is like any other frame.

use core::ops::Range;

use super::curve::Sample;
use super::figure::Figure;
use super::sampled::{Channel, SampledClip};
use crate::math::{Lane, Quat, Vec3};

/// A take loops if its ends are this alike, in radians at each joint and in legs of the hips' height.
const SAME_TURN: f32 = 0.02;
const SAME_HEIGHT: f32 = 0.005;
/// Seconds that are added at each end: more than a step, and than any curve remembers.
const OVERLAP: f32 = 2.0;
/// Seconds at each end over which the speeds at a seam are brought together.
const EASING: f32 = 0.2;

/// Where a take lies in its sampled clip.
pub(super) struct Cycle {
    pub frames: Range<usize>,
    loops: bool,
}

impl Cycle {
    /// Lengthens the sampled clip at both ends, if it loops.
    pub fn unroll(figure: &Figure, sampled: &mut SampledClip) -> Self {
        let (count, last) = (sampled.count, sampled.count - 1);
        let height = |frame| figure.hips(&sampled.pose(frame)).y;
        let returns = |turns: &Channel<Quat>| turns.get(0).angle_to(turns.get(last)) < SAME_TURN;
        let loops = last > 1
            && sampled.joints.iter().all(|joint| returns(&joint.rotation))
            && (height(0) - height(last)).abs() < SAME_HEIGHT;
        if !loops {
            return Self { frames: 0..count, loops };
        }
        let overlap = sampled.frames_in(OVERLAP) as usize;
        let places = (0..count + 2 * overlap).map(|frame| frame as isize - overlap as isize);
        let places = places.map(|place| (place.div_euclid(last as isize), place.rem_euclid(last as isize) as usize));
        for joint in &mut sampled.joints {
            for values in [&mut joint.translation, &mut joint.scale].into_iter().filter(|values| values.varies()) {
                let travel = values.get(last) - values.get(0);
                values.0 = places.clone().map(|(laps, frame)| values.get(frame) + travel * laps as f32).collect();
            }
            let turns = &mut joint.rotation;
            if turns.varies() {
                let sign = |laps| if laps % 2 != 0 && turns.get(0).dot(turns.get(last)) < 0.0 { -1.0 } else { 1.0 };
                turns.0 = places.clone().map(|(laps, frame)| turns.get(frame).times(sign(laps))).collect();
            }
        }
        sampled.count += 2 * overlap;
        Self { frames: overlap..overlap + count, loops }
    }

    /// The take's own frame that a frame of the sampled clip shows.
    pub fn own_frame(&self, frame: usize) -> usize {
        let place = frame as isize - self.frames.start as isize;
        if self.frames.contains(&frame) {
            place as usize
        } else {
            place.rem_euclid(self.frames.len() as isize - 1) as usize
        }
    }

    /// Cuts the sampled clip back to the take.
    pub fn roll_up(&self, figure: &Figure, sampled: &mut SampledClip) {
        sampled.keep(self.frames.clone());
        if self.loops {
            match_ends(figure, sampled);
        }
    }
}

/// Makes the last frame the first, but for its travel over the floor, and has each joint leave as fast as it arrives.
pub(super) fn close(figure: &Figure, sampled: &mut SampledClip) {
    match_ends(figure, sampled);
    let frames = sampled.frames_in(EASING).at_most(0.5 * (sampled.count - 1) as f32);
    for joint in &mut sampled.joints {
        match_speeds(&mut joint.translation.0, frames);
        match_speeds(&mut joint.rotation.0, frames);
    }
}

/// Spreads the difference over the whole take.
fn match_ends(figure: &Figure, sampled: &mut SampledClip) {
    let (first_pose, last) = (sampled.pose(0), sampled.count - 1);
    let share = |frame: usize| frame as f32 / last.max(1) as f32;
    for (index, joint) in sampled.joints.iter_mut().enumerate() {
        let turn = joint.rotation.get(last).inverse() * joint.rotation.get(0);
        for (frame, value) in joint.rotation.0.iter_mut().enumerate().skip(1) {
            *value = (*value * Quat::IDENTITY.slerp(turn, share(frame))).normalize();
        }
        let mut shift = joint.translation.get(0) - joint.translation.get(last);
        if figure.travels(index) {
            let up = figure.anatomy.place_above(&first_pose, index).inverse().transform_vector(Vec3::Y);
            shift -= shift.across(up.normalize_or(Vec3::Y));
        }
        let growth = joint.scale.get(0) - joint.scale.get(last);
        for (values, change) in [(&mut joint.translation, shift), (&mut joint.scale, growth)] {
            values.0.iter_mut().enumerate().for_each(|(frame, value)| *value += change * share(frame));
        }
    }
}

fn match_speeds<T: Sample>(values: &mut [T], frames: f32) {
    let [first, second, .., before_last, last] = *values else { return };
    let [first, second, before_last, last] = [first, second, before_last, last].map(T::numbers);
    let sign =
        if (0..4).map(|axis| first[axis] * last[axis]).sum::<f32>() < 0.0 && last[3] != 0.0 { -1.0 } else { 1.0 };
    let gain = |axis: usize| 0.5 * (sign * (last[axis] - before_last[axis]) - (second[axis] - first[axis]));
    for step in 1..frames as usize {
        let fade = 1.0 - step as f32 / frames;
        for (frame, sign) in [(step, 1.0), (values.len() - 1 - step, sign)] {
            let numbers = values[frame].numbers();
            let moved = |axis: usize| numbers[axis] + sign * gain(axis) * step as f32 * fade * fade;
            values[frame] = T::from_numbers(core::array::from_fn(moved));
        }
    }
}
