//! The body's help for an arm that is too short: it bows, twists and crouches by one measure of effort.
//!
//! A single measure keeps the motion smooth while the legs walk under it, and is found without touching the pose.

use super::trunk::Trunk;
use super::{Offset, Offsets};
use crate::math::scalar::soft_excess;
use crate::math::{Lane, Quat, Transform, Vec3, rotation_vector, turn_of};
use crate::near::Space;

/// What an effort of 1 does for a goal that is straight down, and for one that is level. The bow is in radians, and the
/// hips' drop and their travel towards the goal are in leg lengths. They go back as the body bows, to keep its balance.
const BOW: [f32; 2] = [1.45, 1.0];
const DROP: [f32; 2] = [0.5, 0.08];
const TRAVEL: [f32; 2] = [-0.2, 0.2];
const TWIST: f32 = 0.6;
/// Legs that walk cannot crouch for long, so for a goal that is straight down the back does more and the hips less.
const WALKING_BOW: f32 = 2.0;
const WALKING_DROP: f32 = 0.3;
/// In radians. Beyond this a bow brings a shoulder little lower.
const MOST_BOW: f32 = 2.0;
/// The hips' share of the bow. The spine takes the rest.
const HIPS_BOW: f32 = 0.55;
/// The share of the bow that the neck undoes.
const HEAD_STAYS: f32 = 0.35;
const MOST_EFFORT: f32 = 1.4;
/// The hips stay this many leg lengths above the lower foot, standing and at a walk, where a foot must swing under them.
const LOWEST: [f32; 2] = [0.36, 0.52];
/// An effort of 1 brings a shoulder about this many leg lengths nearer.
const GAIN: f32 = 0.9;
/// A trunk that is long for its legs gains more: this share of the arc of its shoulders. Else the rounds would swing.
const BOW_GAIN: f32 = 0.8;
/// They are fixed, so nothing flickers.
const ROUNDS: usize = 6;

/// A shoulder that is to come nearer to a place for its wrist, in near space.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    pub shoulder: Vec3,
    pub wrist: Vec3,
    pub lack: f32,
}

/// What an effort of 1 does.
#[derive(Default)]
struct Manner {
    bow: Vec3,
    travel: Vec3,
    drop: f32,
    twist: f32,
    /// From 0 for legs that stand to 1 for legs that walk.
    walking: f32,
}

impl Manner {
    fn add(&mut self, need: &Need, share: f32, hips: Vec3, space: &Space<'_>) {
        let way = (need.wrist - need.shoulder).normalize_or(Vec3::ZERO);
        let (down, level) = ((-way.dot(space.up)).at_least(0.0), way.across(space.up));
        // People bow forwards to what is at their feet.
        let towards = (level + space.forward * (0.5 * down * down)).normalize_or(Vec3::ZERO);
        let by = |[low, out]: [f32; 2]| low * down * down + out * level.dot(level);
        let side = (need.shoulder - hips).dot(space.up.cross(space.forward)).signum();
        self.bow += space.up.cross(towards) * (by([BOW[0].mix(WALKING_BOW, self.walking), BOW[1]]) * share);
        self.travel += towards * (by(TRAVEL) * space.size * share);
        self.drop += by([DROP[0].mix(WALKING_DROP, self.walking), DROP[1]]) * space.size * share;
        self.twist -= TWIST * side * towards.dot(space.forward) * by([1.0; 2]) * share;
    }

    fn bow(&self, effort: f32) -> Vec3 {
        let bow = self.bow * effort;
        bow - bow.normalize_or(Vec3::ZERO) * (soft_excess(bow.length() - MOST_BOW, 0.2 * MOST_BOW) * self.walking)
    }

    /// The hips come down by no more than `room`. At a walk they do so last, and so for a step or so.
    fn shift(&self, effort: f32, room: f32, up: Vec3) -> Vec3 {
        let drop = self.drop * effort * 1.0.mix(effort, self.walking);
        self.travel * effort - up * (drop - soft_excess(drop - room, 0.25 * room))
    }

    /// The turn of the hips, and then that of the spine.
    fn turns(&self, effort: f32, up: Vec3) -> [Quat; 2] {
        let bow = self.bow(effort);
        let hips = turn_of(bow * HIPS_BOW);
        [hips, turn_of(bow * (1.0 - HIPS_BOW)) * turn_of(hips * up * (self.twist * effort))]
    }
}

impl Trunk {
    /// The offsets that meet these needs, and the whole bow as an axis times an angle. `speed` is the root's.
    pub fn stoop(&self, needs: &[Need], speed: f32, space: &Space<'_>, pose: &[Transform]) -> (Offsets, Vec3) {
        let at = |joint: &usize| space.joint(pose, *joint).origin;
        let Some(hips) = self.hips.as_ref().map(at) else { return Default::default() };
        let count = self.spine().len() as f32;
        let waist = self.spine().iter().fold(hips, |waist, joint| waist + (at(joint) - hips) / count);
        let floor = self.feet.iter().map(|foot| at(foot).dot(space.up)).fold(hips.dot(space.up), f32::at_most);
        let walking = (speed / space.size).eased();
        let lowest = LOWEST[0].mix(LOWEST[1], walking);
        let room = (hips.dot(space.up) - floor - lowest * space.size).at_least(0.0);

        let total: f32 = needs.iter().map(|need| need.lack).sum();
        let mut manner = Manner { walking, ..Manner::default() };
        needs.iter().for_each(|need| manner.add(need, need.lack / total, hips, space));
        let shift = |effort: f32| manner.shift(effort, room, space.up);
        let lever = needs.iter().map(|need| need.shoulder.distance(hips)).fold(0.0, f32::at_least);
        let gain = (GAIN * space.size).at_least(BOW_GAIN * lever * manner.bow.length());
        let capped = |urge: f32| urge - soft_excess(urge - MOST_EFFORT, 0.5 * MOST_EFFORT);
        let effort = capped((0..ROUNDS).fold(0.0, |urge, _| {
            let effort = capped(urge);
            let [lower, upper] = manner.turns(effort, space.up);
            let left = needs.iter().map(|&Need { shoulder, wrist, lack }| {
                let moved = hips + shift(effort) + lower * (waist - hips) + upper * (lower * (shoulder - waist));
                (moved.distance(wrist) - shoulder.distance(wrist) + lack) * (lack / total)
            });
            (urge + left.sum::<f32>() / gain).at_least(0.0)
        }));
        let ([lower, upper], bow) = (manner.turns(effort, space.up).map(rotation_vector), manner.bow(effort));
        let turn = |turn: Vec3| Offset { shift: Vec3::ZERO, turn };
        let hips = Offset { shift: shift(effort), turn: lower };
        (Offsets { hips, chest: turn(upper), head: turn(bow * -HEAD_STAYS), ..Offsets::default() }, bow)
    }
}
