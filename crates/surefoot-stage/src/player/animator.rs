//! A game's animation graph: idle, walk and run blended by speed, with a jump over them.

use surefoot::{Clip, Frame, Transform};
use surefoot_io::{Error, Model};

use super::motor::Motor;
use crate::mannequin::{JUMP_LANDING, JUMP_TAKE_OFF};

/// Seconds to fade into the jump, and out of it.
const FADE: [f32; 2] = [0.15, 0.25];

/// In seconds. A clip that is a single pose has no length to divide by.
const SHORTEST_CYCLE: f32 = 1e-3;

pub(super) struct Animator {
    /// Idle, walk, run and jump, in the rig's order.
    pub clips: Vec<Clip>,
    /// The walk's and the run's own speeds.
    pub speeds: [f32; 2],
    idle_time: f32,
    /// The share of a cycle that the walk and the run, which keep step, have played.
    cycle: f32,
    jump_time: f32,
    jump_fade: f32,
    /// The time and the weight of each clip.
    playing: [(f32, f32); 4],
    layer: Vec<Transform>,
}

impl Animator {
    pub fn new(model: &Model) -> Result<Self, Error> {
        let clip = |name| Ok(model.clips()[model.find_clip(name)?].clone());
        let clips = ["idle", "walk", "run", "jump"].into_iter().map(clip).collect::<Result<_, Error>>()?;
        Ok(Self::with_clips(model, clips))
    }

    /// The jump is timed as the mannequin's is.
    pub fn with_clips(model: &Model, clips: Vec<Clip>) -> Self {
        let layer = model.pose().to_vec();
        Self {
            clips,
            speeds: [1.0, 2.0],
            idle_time: 0.0,
            cycle: 0.0,
            jump_time: 0.0,
            jump_fade: 0.0,
            playing: Default::default(),
            layer,
        }
    }

    pub fn advance(&mut self, motor: &Motor, dt: f32) {
        let ([walk, run], speed) = (self.speeds, motor.travel.length());
        let (moving, running) = ((speed / walk).min(1.0), ((speed - walk) / (run - walk)).clamp(0.0, 1.0));
        let [walk_time, run_time] = [1, 2].map(|clip| self.clips[clip].duration().max(SHORTEST_CYCLE));
        // With no clip for walking backwards, games play the walk in reverse.
        let way = if motor.travel.z < -0.7 * speed { -1.0 } else { 1.0 };
        let played = way * motor.pace.rate() * dt;
        self.cycle = (self.cycle + played / (walk_time + (run_time - walk_time) * running)).rem_euclid(1.0);
        self.idle_time += dt;

        let fade = if motor.airborne.is_some() { dt / FADE[0] } else { -dt / FADE[1] };
        if self.jump_fade == 0.0 {
            self.jump_time = if motor.is_falling() { JUMP_LANDING - 0.2 } else { JUMP_TAKE_OFF };
        }
        self.jump_time = (self.jump_time + dt).min(if motor.airborne.is_some() {
            JUMP_LANDING.max(self.jump_time)
        } else {
            f32::MAX
        });
        self.jump_fade = (self.jump_fade + fade).clamp(0.0, 1.0);

        let jumping = self.jump_fade * self.jump_fade * (3.0 - 2.0 * self.jump_fade);
        let grounded = 1.0 - jumping;
        self.playing = [
            (self.idle_time % self.clips[0].duration().max(SHORTEST_CYCLE), grounded * (1.0 - moving)),
            (self.cycle * walk_time, grounded * moving * (1.0 - running)),
            (self.cycle * run_time, grounded * running),
            (self.jump_time, jumping),
        ];
    }

    pub fn sample(&mut self, pose: &mut [Transform]) {
        let mut total = 0.0;
        for (clip, &(time, weight)) in self.clips.iter().zip(&self.playing).filter(|(_, (_, weight))| *weight > 0.0) {
            total += weight;
            clip.sample(time, &mut self.layer);
            for (joint, layer) in pose.iter_mut().zip(&self.layer) {
                *joint = if total > weight { joint.lerp(layer, weight / total) } else { *layer };
            }
        }
    }

    /// Tells the rig which clips are playing.
    pub fn describe(&self, frame: Frame) -> Frame {
        self.playing
            .iter()
            .enumerate()
            .fold(frame, |frame, (clip, &(time, weight))| frame.with_blended_clip(clip, time, weight))
    }
}
