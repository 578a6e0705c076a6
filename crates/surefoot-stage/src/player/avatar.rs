//! Any character, driven as it happens.

use surefoot::{Clip, Error, Frame, Line, Quat, Report, Rig, Transform, Vec3};
use surefoot_io::Model;

use super::animator::Animator;
use super::motor::{Input, Motor};
use super::yard::Yard;
use crate::walk::{Actor, Setup, in_place};

/// In metres a second: what a clip that goes nowhere is taken to walk at.
const SLOWEST_WALK: f32 = 0.3;
/// A run is at least this much faster than the walk, even if it is the same clip.
const LEAST_SPRINT: f32 = 1.4;

/// A character with a game's animation graph, of any size and facing any way.
pub struct Avatar {
    /// Its state and its pose.
    pub actor: Actor,
    rig: Rig,
    animator: Animator,
    /// From model space to the motor's, which is in metres and faces +Z.
    fit: Transform,
}

impl Avatar {
    /// `clips` are an idle, a walk, a run, and a jump that is timed as the mannequin's is. The model has `scale` units
    /// to the metre.
    pub fn new(model: &Model, setup: &Setup, clips: [&Clip; 4], scale: f32) -> Result<Self, Error> {
        let clips = clips.into_iter().map(|clip| in_place(model, clip)).collect::<Result<_, _>>()?;
        let mut animator = Animator::with_clips(model, clips);
        let rig = setup.rig(model, &animator.clips)?;
        let [walk, run] = [1, 2].map(|clip| rig.clip_velocity(clip).unwrap_or_default().length() / scale);
        let walk = walk.max(SLOWEST_WALK);
        animator.speeds = [walk, run.max(LEAST_SPRINT * walk)];
        let turn = Quat::from_axis_angle(Vec3::Y, -rig.facing().x.atan2(rig.facing().z));
        let fit = Transform::new(Vec3::ZERO, turn).with_scale(Vec3::ONE / scale);
        Ok(Self { actor: Actor::new(&rig, model.pose()), rig, animator, fit })
    }

    /// What [`actor`](Self::actor) is stepped by.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The input that walks or runs towards `heading` at the clip's own speed.
    pub fn stride(&self, heading: f32, is_running: bool) -> Input {
        Input { heading, speed: self.animator.speeds[usize::from(is_running)], ..Input::default() }
    }

    /// From model space to world space.
    pub fn root(&self, motor: &Motor) -> Transform {
        motor.root() * self.fit
    }

    /// Animates the character to match a motor that has just moved on by `dt`.
    pub fn animate(&mut self, motor: &Motor, dt: f32) {
        self.animator.advance(motor, dt);
        self.actor.animate(&self.rig, |pose| self.animator.sample(pose));
    }

    /// Steps the rig on the animated pose, and calls `draw` with its debug lines.
    pub fn step(&mut self, motor: &Motor, yard: &Yard, dt: f32, draw: impl FnMut(Line)) -> Report {
        let frame = Frame::new(self.root(motor), dt).with_airborne(motor.airborne.is_some());
        let frame = self.animator.describe(frame).with_velocity(motor.velocity());
        self.rig.step_with_lines(&mut self.actor.state, &mut self.actor.pose, &frame, &yard.world, draw)
    }
}
