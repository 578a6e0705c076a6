//! The animations of an `AnimationPlayer`. It tells only of the newest, and `play` may be given any blend time, so the
//! shares of those that fade out are worked out from the pose.

use godot::classes::animation::LoopMode;
use godot::classes::animation_mixer::AnimationCallbackModeProcess as Callback;
use godot::classes::{AnimationPlayer, Engine};
use godot::prelude::*;
use surefoot::{Clip, Quat, Transform, Vec3};

use super::clip::{Known, Playing};
use super::timeline::wrap;

/// With less of the pose than this, an animation has faded out.
const LEAST_SHARE: f32 = 0.005;
/// A fade that leaves more than this much of the squared difference from the newest animation is not what made the pose.
const MOST_UNEXPLAINED: f32 = 0.5;
/// Each share is fitted in turn, this many times, as animations that are alike settle slowly.
const SWEEPS: usize = 24;

#[derive(Clone, Copy)]
struct Run {
    playing: Playing,
    /// Before the player's own speed scale.
    speed: f32,
    /// Its place among the player's animations.
    known: usize,
}

pub struct Player {
    node: Gd<AnimationPlayer>,
    known: Vec<Known>,
    /// The joints that are compared: those of the legs.
    joints: Vec<usize>,
    newest: Option<Run>,
    fading: Vec<Run>,
    /// The frame, or the tick, of the last reading.
    count: u64,
}

impl Player {
    pub fn new(node: Gd<AnimationPlayer>, known: Vec<Known>, joints: Vec<usize>) -> Self {
        Self { node, known, joints, newest: None, fading: Vec::new(), count: 0 }
    }

    /// Adds what has made `pose`, if the player is at work.
    pub fn gather(&mut self, clips: &[Clip], pose: &[Transform], playing: &mut Vec<Playing>) -> bool {
        let now = self.read_newest();
        let earlier = std::mem::replace(&mut self.newest, now);
        let Some(mut newest) = now else {
            self.fading.clear();
            return false;
        };
        self.fading.extend(earlier.filter(|earlier| earlier.known != newest.known));
        self.advance();
        if !self.fading.is_empty() {
            self.fit(newest.playing, clips, pose);
            newest.playing.share = 1.0 - self.fading.iter().map(|run| run.playing.share).sum::<f32>();
        }
        playing.extend(self.fading.iter().chain([&newest]).map(|run| run.playing).filter(|it| it.share >= LEAST_SHARE));
        true
    }

    fn read_newest(&self) -> Option<Run> {
        let node = Some(&self.node).filter(|node| node.is_instance_valid())?;
        let name = (node.is_active() && node.is_animation_active()).then(|| node.get_assigned_animation())?;
        let known = self.known.iter().position(|known| known.0 == name)?;
        let speed = Some(node.get_playing_speed() / node.get_speed_scale()).filter(|speed| speed.is_finite());
        let time = node.get_current_animation_position() as f32;
        Some(Run {
            playing: Playing { clip: Some(self.known[known].1), time, share: 1.0 },
            speed: speed.unwrap_or(1.0),
            known,
        })
    }

    /// Animations play on as they fade, by the player's clock.
    fn advance(&mut self) {
        let (node, engine) = (&self.node, Engine::singleton());
        let is_idle = node.get_callback_mode_process() == Callback::IDLE;
        let count = if is_idle { engine.get_process_frames() } else { engine.get_physics_frames() };
        let passed = count.saturating_sub(std::mem::replace(&mut self.count, count));
        if self.fading.is_empty() || !node.is_playing() {
            return;
        }
        let dt = if is_idle { node.get_process_delta_time() } else { node.get_physics_process_delta_time() };
        let seconds = passed as f32 * dt as f32 * node.get_speed_scale();
        for Run { playing, speed, known } in &mut self.fading {
            let animation = &self.known[*known].2;
            let (time, length, looping) =
                (playing.time + seconds * *speed, animation.get_length(), animation.get_loop_mode());
            playing.time = wrap(time, length, looping);
            if looping == LoopMode::PINGPONG && !(0.0..=length).contains(&time) {
                *speed = -*speed;
            }
        }
    }

    /// By least squares, on each joint's turn away from the newest animation.
    fn fit(&mut self, newest: Playing, clips: &[Clip], pose: &[Transform]) {
        let sample = |Playing { clip, time, .. }| {
            let mut sampled = pose.to_vec();
            clip.inspect(|&clip| clips[clip].sample(time, &mut sampled));
            sampled
        };
        let base = sample(newest);
        let turns = |pose: &[Transform]| -> Vec<Vec3> {
            self.joints.iter().map(|&joint| turn_between(base[joint].rotation, pose[joint].rotation)).collect()
        };
        let offers: Vec<_> = self.fading.iter().map(|run| turns(&sample(run.playing))).collect();
        for (run, share) in self.fading.iter_mut().zip(shares(&offers, turns(pose))) {
            run.playing.share = share;
        }
        self.fading.retain(|run| run.playing.share >= LEAST_SHARE);
    }
}

/// How much of each of the `offers` comes nearest to `wanted`, with no more than 1 in all.
fn shares(offers: &[Vec<Vec3>], wanted: Vec<Vec3>) -> Vec<f32> {
    let dot = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f32>();
    let (whole, mut left, mut shares) = (dot(&wanted, &wanted), wanted, vec![0.0; offers.len()]);
    for _ in 0..SWEEPS {
        for (offer, share) in offers.iter().zip(&mut shares) {
            let more = (dot(offer, &left) / dot(offer, offer).max(f32::EPSILON)).max(-*share);
            left.iter_mut().zip(offer).for_each(|(left, &turn)| *left -= turn * more);
            *share += more;
        }
    }
    let is_explained = dot(&left, &left) <= MOST_UNEXPLAINED * whole;
    let total = shares.iter().sum::<f32>().max(1.0);
    shares.into_iter().map(|share| if is_explained { share / total } else { 0.0 }).collect()
}

/// Its axis, times half of its angle.
fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let [x, y, z, w] = (from.inverse() * to).to_array();
    let axis = Vec3::new(x, y, z) * w.signum();
    axis * (axis.length().atan2(w.abs()) / axis.length().max(f32::EPSILON))
}
