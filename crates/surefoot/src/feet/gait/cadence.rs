//! Finds a leg's steps from its poses as they arrive, and expects the next to be like the last.

use super::Beat;
use super::recorder::Recorder;
use super::stride::Stride;
use crate::Vec3;
use crate::feet::body::LegPose;
use crate::math::Lane;

/// A foot lands below the first height, in leg lengths, and lifts above the second.
const LANDED: f32 = 0.03;
const LIFTED: f32 = 0.045;
/// A low foot that goes forwards faster than this, in leg lengths a second, is swinging.
const FORWARDS: f32 = 0.15;
/// Early in a swing, a foot must seem planted for this many seconds before it is believed: while the character
/// stands, and while it travels and toes may drag.
const DOUBT: [f32; 2] = [0.05, 0.15];
/// A step that is this many seconds late is not the one that was expected.
const OVERDUE: f32 = 0.12;
/// Toes drag for no longer than this many seconds.
const DRAGGING: f32 = 0.22;
/// Swings that differ by less than this share of their time are of one gait.
const REGULAR: f32 = 0.15;
/// Speeds that differ by less than this share have the same stride.
const ALIKE: f32 = 0.25;
/// Swings and stances outside these seconds are not steps to learn from.
const STEP_TIMES: core::ops::Range<f32> = 0.05..1.6;
/// What is assumed of a walk before any step has been seen.
pub(super) const FIRST_SWING: f32 = 0.45;
pub(super) const FIRST_STANCE: f32 = 0.65;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Cadence {
    planted: bool,
    /// The present swing or stance was seen from its start, and is part of a walk.
    is_whole: bool,
    /// The present swing has gone as expected so far.
    is_step: bool,
    /// The last swing lasted as long as the one before it, or as another leg's.
    is_regular: bool,
    /// The root's speed when the swing was learnt, and when the stance was.
    learnt_at: [f32; 2],
    /// Its speed when the present swing or stance began.
    began_at: f32,
    /// How long the foot has seemed planted while it is held to be swinging.
    seemed_planted: f32,
    /// How fast the animation travels, in body space.
    velocity: Vec3,
    recorder: Recorder,
    pub stride: Stride,
}

impl Cadence {
    /// Knows only the leg at rest.
    pub fn new(rest: &LegPose) -> Self {
        Self { stride: Stride::plain(&LegPose { gap: 0.0, ..*rest }, FIRST_SWING, FIRST_STANCE), ..Self::default() }
    }

    /// Starts from `pose`, with no motion to go by.
    pub fn start(&mut self, pose: &LegPose, contact: Option<bool>) {
        (self.planted, self.is_whole, self.is_step) = (contact.unwrap_or(pose.gap < LIFTED), false, false);
        self.recorder.start_stance(pose);
    }

    /// Takes over from a clip whose steps were known, with its `stride` unless that is held already.
    pub fn resume(&mut self, pose: &LegPose, beat: &Beat, stride: Option<&Stride>, speed: f32) {
        self.start(pose, Some(beat.planted));
        (self.is_step, self.is_regular, self.learnt_at) = (!beat.planted, true, [speed; 2]);
        stride.inspect(|stride| self.stride.clone_from(stride));
        self.recorder.elapsed =
            beat.phase * if beat.planted { self.stride.stance_time } else { self.stride.swing_time };
    }

    /// `travel` is the root's velocity in body space, or zero if it stands. `contact` is the host's word, if it gave one.
    pub fn watch(&mut self, pose: &LegPose, travel: Vec3, contact: Option<bool>, other_swing: f32, dt: f32) {
        if dt <= 0.0 {
            return;
        }
        let is_moving = travel != Vec3::ZERO;
        let planted = contact.unwrap_or_else(|| self.seems_planted(pose, travel, dt));
        if self.planted {
            self.recorder.watch_stance(pose, dt);
        } else {
            self.recorder.watch_swing(pose, dt);
        }
        let speed = travel.length();
        self.is_step &= !is_moving || speed < 2.0 * self.learnt_at[0];
        if planted == self.planted {
            return;
        }
        let is_lesson = self.is_whole && is_moving && STEP_TIMES.contains(&self.recorder.elapsed);
        if planted {
            if is_lesson {
                let velocity = if self.velocity.dot(travel) > 0.0 { self.velocity } else { travel };
                let before = [self.swing_time(), other_swing];
                self.is_regular = before.iter().any(|&time| (time - self.recorder.elapsed).abs() < REGULAR * time);
                self.recorder.finish_swing(pose, velocity, &mut self.stride);
                self.learnt_at[0] = self.lesson_speed(speed);
            }
            self.recorder.start_stance(pose);
        } else {
            if is_lesson {
                self.velocity = self.recorder.finish_stance(pose, &mut self.stride);
                self.learnt_at[1] = self.lesson_speed(speed);
            }
            self.recorder.start_swing(pose, travel.normalize_or(Vec3::Z));
        }
        (self.planted, self.is_whole, self.seemed_planted, self.began_at) = (planted, is_moving, 0.0, speed);
        self.is_step = self.knows(speed);
    }

    /// How long the last swing that was seen lasted; 0 if there was none.
    pub fn swing_time(&self) -> f32 {
        if self.learnt_at[0] > 0.0 { self.stride.swing_time } else { 0.0 }
    }

    /// What a leg does in a jump or a roll is no lesson.
    pub fn interrupt(&mut self) {
        self.is_whole = false;
    }

    /// A lesson during which the speed changed holds for no speed.
    fn lesson_speed(&self, speed: f32) -> f32 {
        if is_alike(self.began_at, speed) { speed } else { 0.0 }
    }

    /// Whether the stride was learnt at about this speed. Until it is, following the animation beats a wrong plan.
    fn knows(&self, speed: f32) -> bool {
        self.is_regular && self.learnt_at.iter().all(|&learnt| is_alike(learnt, speed))
    }

    fn seems_planted(&mut self, pose: &LegPose, travel: Vec3, dt: f32) -> bool {
        let forwards = pose.contact_travel.dot(travel.normalize_or(Vec3::ZERO)) / dt;
        if self.planted {
            return pose.gap < LIFTED && forwards < FORWARDS;
        }
        let seems = pose.gap < LANDED && forwards <= 0.0;
        self.seemed_planted = if seems { self.seemed_planted + dt } else { 0.0 };
        seems && (self.seemed_planted > DOUBT[usize::from(travel != Vec3::ZERO)] || self.recorder.elapsed > DRAGGING)
    }

    /// `speed` is the root's.
    pub fn beat(&self, speed: f32) -> Beat {
        let (stride, elapsed) = (&self.stride, self.recorder.elapsed);
        let is_overdue = |expected: f32| elapsed > expected + OVERDUE;
        if self.planted {
            let beat = Beat::planted(stride, stride, elapsed, 1.0);
            if self.knows(speed) && !is_overdue(stride.stance_time) { beat } else { beat.with_no_step() }
        } else {
            let beat = Beat::swinging(stride, elapsed, 1.0);
            if self.is_step && !is_overdue(stride.swing_time) { beat } else { beat.with_no_step() }
        }
    }
}

fn is_alike(speed: f32, other: f32) -> bool {
    (speed - other).abs() < ALIKE * speed.at_least(other)
}
