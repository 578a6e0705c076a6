//! A crowd that Surefoot steps.

use std::time::Instant;

use anyhow::{Result, ensure};
use surefoot::{Effector, Frame, Member, Ray, Report, Rig, State, Status, Transform, Vec3, World};

use crate::actor::Actor;
use crate::figure::Figure;
use crate::race::Contender;
use crate::script::Script;

/// Frames that are stepped before any counts, so that every foot has landed once.
pub const SETTLING_FRAMES: usize = 70;
/// A planted foot's ankle or toes are within this many metres of their height on level ground.
const ON_THE_GROUND: f32 = 0.03;
/// The rest bridge a hollow, or are rolling over their toes' tips.
const SHARE_ON_THE_GROUND: f32 = 0.95;
/// On stairs, a sole can also rest on a nosing that is under neither joint.
const SHARE_ON_THE_STAIRS: f32 = 0.8;
/// The ground under a joint is looked for within this many metres.
const GROUND_SEARCH: f32 = 0.1;
/// A frame is timed this often from the same state, so that other work is not taken for a slow frame.
const REPEATS: usize = 4;

#[derive(Clone, Copy)]
pub enum Stepping {
    OneAtATime,
    Batched,
    InParallel,
}

/// What a crowd is made of.
#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub figure: &'a Figure,
    pub rig: &'a Rig,
    pub script: Script<'a>,
    pub world: &'a (dyn World + Sync),
    pub stepping: Stepping,
    /// In model space.
    pub targets: &'a [(Effector, Vec3)],
}

pub struct Crowd<'a> {
    cast: Cast<'a>,
    actors: Vec<Box<dyn Actor + 'a>>,
    states: Vec<State>,
    /// End to end.
    poses: Vec<Transform>,
    frames: Vec<Frame>,
    reports: Vec<Report>,
}

impl<'a> Cast<'a> {
    /// Batches of walkers that run only their feet.
    pub fn walking(figure: &'a Figure, world: &'a (dyn World + Sync)) -> Self {
        let script = Script::Circles(&figure.walk);
        Self { figure, rig: &figure.feet_rig, script, world, stepping: Stepping::Batched, targets: &[] }
    }

    /// A crowd that has settled into its stride.
    pub fn crowd(self, count: usize) -> Result<Crowd<'a>> {
        let mut crowd = Crowd {
            cast: self,
            actors: self.script.actors(self.figure, count),
            states: vec![self.rig.new_state(); count],
            poses: self.figure.skeleton.rest_pose().repeat(count),
            frames: Vec::new(),
            reports: vec![Report::default(); count],
        };
        (0..SETTLING_FRAMES).try_for_each(|_| crowd.play().map(drop))?;
        Ok(crowd)
    }
}

impl Crowd<'_> {
    /// Plays a frame, and returns the mean of its rays.
    pub fn play(&mut self) -> Result<f64> {
        self.prepare();
        let count = self.work()?;
        Ok(self.reports.iter().map(|report| f64::from(report.rays())).sum::<f64>() / count as f64)
    }

    /// The time of the slowest of the next `frames`, over their mean.
    pub fn worst_over_mean(&mut self, frames: u32) -> Result<f64> {
        let (mut worst, mut sum, mut states, mut poses) = (0.0, 0.0, Vec::new(), Vec::new());
        for _ in 0..frames {
            self.prepare();
            states.clone_from(&self.states);
            poses.clone_from(&self.poses);
            let mut least = f64::INFINITY;
            for _ in 0..REPEATS {
                self.states.clone_from(&states);
                self.poses.clone_from(&poses);
                let start = Instant::now();
                self.work()?;
                least = least.min(start.elapsed().as_secs_f64());
            }
            (worst, sum) = (least.max(worst), sum + least);
        }
        Ok(worst * f64::from(frames) / sum)
    }

    pub fn poses(&self) -> &[Transform] {
        &self.poses
    }

    fn joints(&self) -> usize {
        self.cast.figure.skeleton.joints().len()
    }

    fn check_planted_feet(&self) -> Result<()> {
        let (figure, rest) = (self.cast.figure, self.cast.figure.skeleton.rest_pose());
        let (mut planted, mut grounded) = (0.0, 0.0);
        for ((pose, actor), report) in self.poses.chunks(self.joints()).zip(&self.actors).zip(&self.reports) {
            let is_down = |&joint: &usize| {
                let place = actor.root().transform_point(figure.place(pose, joint));
                let above = place + Vec3::Y * (GROUND_SEARCH - figure.place(&rest, joint).y);
                let hit = self.cast.world.cast_ray(&Ray::new(above, -Vec3::Y, 2.0 * GROUND_SEARCH));
                hit.is_some_and(|hit| (hit.distance - GROUND_SEARCH).abs() < ON_THE_GROUND)
            };
            for (_, joints) in figure.legs.iter().enumerate().filter(|(leg, _)| report.feet().is_planted(*leg)) {
                planted += 1.0;
                grounded += f32::from(joints[2..].iter().any(is_down));
            }
        }
        ensure!(planted >= 0.8 * self.actors.len() as f32, "Surefoot has planted only {planted} feet");
        let share = if matches!(self.cast.script, Script::Play) { SHARE_ON_THE_STAIRS } else { SHARE_ON_THE_GROUND };
        ensure!(grounded >= share * planted, "{grounded} of {planted} planted feet are on the ground");
        Ok(())
    }
}

impl Contender for Crowd<'_> {
    fn prepare(&mut self) {
        let joints = self.joints();
        self.frames.clear();
        for ((actor, state), pose) in self.actors.iter_mut().zip(&mut self.states).zip(self.poses.chunks_mut(joints)) {
            self.frames.push(actor.advance(pose));
            for &(effector, point) in self.cast.targets {
                state.set_target(effector, actor.root().transform_point(point));
            }
        }
    }

    fn work(&mut self) -> Result<usize> {
        let (Cast { rig, world, stepping, .. }, joints) = (self.cast, self.joints());
        let all = self.states.iter_mut().zip(self.poses.chunks_mut(joints)).zip(&self.frames).zip(&mut self.reports);
        let member = |(((state, pose), frame), report)| Member::new(state, pose, Frame::clone(frame), report);
        match stepping {
            Stepping::Batched => rig.step_crowd(all.map(member), world),
            Stepping::InParallel => rig.step_crowd_in_parallel(all.map(member), world),
            Stepping::OneAtATime => {
                all.for_each(|(((state, pose), frame), report)| *report = rig.step(state, pose, frame, world));
            }
        }
        Ok(self.actors.len())
    }

    fn check(&self) -> Result<()> {
        ensure!(self.reports.iter().all(|report| report.status() == Status::Stepped), "Surefoot refused a character");
        for &(effector, _) in self.cast.targets {
            let is_met = |report: &Report| match effector {
                Effector::Gaze => report.gaze_error().is_some_and(|angle| angle < 0.1),
                _ => report.reach(effector).is_some_and(|reach| reach.distance < 0.01),
            };
            let met = self.reports.iter().filter(|report| is_met(report)).count();
            ensure!(met == self.reports.len(), "{effector:?} is on its target for only {met} characters");
        }
        self.check_planted_feet()
    }
}
