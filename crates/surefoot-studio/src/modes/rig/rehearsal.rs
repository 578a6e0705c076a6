//! A stage and a rig, played to any frame.

use std::sync::Arc;

use anyhow::Result;
use surefoot::{Line, Report, Rig, Transform, Vec3};
use surefoot_stage::walk::{Actor, Mode};

use super::staging::{Stage, watches_ball};
use crate::work::Desk;

/// Frames. A seek replays from the last multiple of this, with a run-up, so that its cost has a bound.
const CHAPTER: usize = 1500;
const RUN_UP: usize = 200;
pub struct Rehearsal {
    pub stage: Arc<Stage>,
    pub actor: Actor,
    /// The pose before the rig's step.
    pub animated: Vec<Transform>,
    pub lines: Vec<Line>,
    pub report: Report,
    /// The beat that was last played, and whether the rig has changed since.
    beat: usize,
    is_stale: bool,
}

impl Rehearsal {
    pub fn new(desk: &Desk) -> Result<Self> {
        let stage = Arc::new(Stage::new(desk)?);
        let (actor, animated) = (Actor::new(&desk.rig, &stage.rest), stage.rest.clone());
        Ok(Self { stage, actor, animated, lines: Vec::new(), report: Report::default(), beat: 0, is_stale: true })
    }

    pub fn duration(&self) -> f32 {
        self.stage.script.beats.last().map_or(0.0, |beat| beat.cue.time as f32)
    }

    /// The rig has changed, so the next seek must play its way there again.
    pub fn restart(&mut self) {
        self.is_stale = true;
    }

    /// Goes to a frame of the timeline. Returns whether it did so by playing on.
    pub fn seek(&mut self, rig: &Rig, frame: usize) -> bool {
        let Stage { script, rest, .. } = &*self.stage;
        let wanted = (self.stage.warm_up() + frame).min(script.beats.len() - 1);
        let plays_on = !self.is_stale && (self.beat..self.beat + CHAPTER).contains(&wanted);
        let first = if plays_on { self.beat + 1 } else { (wanted / CHAPTER * CHAPTER).saturating_sub(RUN_UP) };
        if !plays_on {
            self.actor = Actor::new(rig, rest);
        }
        let watches_ball = watches_ball(rig);
        for beat in script.beats.get(first..=wanted).unwrap_or_default() {
            self.stage.prepare(rig, &mut self.actor, beat, watches_ball);
            self.animated.clone_from(&self.actor.pose);
            self.lines.clear();
            let (Actor { state, pose, .. }, frame) = (&mut self.actor, script.frame(beat, Mode::Clip));
            self.report = rig.step_with_lines(state, pose, &frame, self.stage.world(), |line| self.lines.push(line));
        }
        (self.beat, self.is_stale) = (wanted, false);
        plays_on
    }

    pub fn root(&self) -> Transform {
        self.stage.script.beats[self.beat].cue.root
    }

    pub fn ball(&self, rig: &Rig) -> Option<Vec3> {
        self.stage.script.beats[self.beat].ball.filter(|_| watches_ball(rig))
    }

    /// From a joint's space to the world's.
    pub fn joint(&self, rig: &Rig, joint: usize) -> Transform {
        self.root() * rig.skeleton().model_transform(&self.actor.pose, joint)
    }
}
