//! A crowd that Surefoot steps.

use anyhow::{Result, ensure};
use surefoot::{Effector, Frame, Member, Report, Rig, State, Status, Transform, Vec3, World};

use crate::figure::{Cycle, DT, Figure};
use crate::ground::surface;
use crate::race::Contender;
use crate::walkers::{Walker, scatter};

/// Frames that are stepped before any counts, so that every foot has landed once.
pub const SETTLING_FRAMES: usize = 70;
/// A planted foot's ankle or toes are within this many metres of their height on level ground.
const ON_THE_GROUND: f32 = 0.03;
/// The rest bridge a hollow, or are rolling over their toes' tips.
const SHARE_ON_THE_GROUND: f32 = 0.95;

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
    pub cycle: &'a Cycle,
    pub world: &'a (dyn World + Sync),
    pub stepping: Stepping,
    /// In model space.
    pub targets: &'a [(Effector, Vec3)],
}

pub struct Crowd<'a> {
    cast: Cast<'a>,
    walkers: Vec<Walker>,
    states: Vec<State>,
    /// End to end.
    poses: Vec<Transform>,
    frames: Vec<Frame>,
    reports: Vec<Report>,
}

impl<'a> Cast<'a> {
    /// Batches of walkers that run only their feet.
    pub fn walking(figure: &'a Figure, world: &'a (dyn World + Sync)) -> Self {
        Self { figure, rig: &figure.feet_rig, cycle: &figure.walk, world, stepping: Stepping::Batched, targets: &[] }
    }

    /// A crowd that has settled into its stride.
    pub fn crowd(self, count: usize) -> Result<Crowd<'a>> {
        let mut crowd = Crowd {
            cast: self,
            walkers: scatter(count, self.cycle),
            states: vec![self.rig.new_state(); count],
            poses: self.cycle.poses[0].repeat(count),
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

    pub fn poses(&self) -> &[Transform] {
        &self.poses
    }

    fn joints(&self) -> usize {
        self.cast.figure.skeleton.joints().len()
    }

    fn check_planted_feet(&self) -> Result<()> {
        let (figure, rest) = (self.cast.figure, self.cast.figure.skeleton.rest_pose());
        let (mut planted, mut grounded) = (0.0, 0.0);
        for ((pose, walker), report) in self.poses.chunks(self.joints()).zip(&self.walkers).zip(&self.reports) {
            let is_down = |&joint: &usize| {
                let place = walker.root.transform_point(figure.place(pose, joint));
                (place.y - surface(place.x, place.z).0 - figure.place(&rest, joint).y).abs() < ON_THE_GROUND
            };
            for (_, joints) in figure.legs.iter().enumerate().filter(|(leg, _)| report.feet().is_planted(*leg)) {
                planted += 1.0;
                grounded += f32::from(joints[2..].iter().any(is_down));
            }
        }
        ensure!(planted >= 0.8 * self.walkers.len() as f32, "Surefoot has planted only {planted} feet");
        ensure!(grounded >= SHARE_ON_THE_GROUND * planted, "{grounded} of {planted} planted feet are on the ground");
        Ok(())
    }
}

impl Contender for Crowd<'_> {
    /// It writes every joint, as ozz's sampling does, so there is nothing to restore.
    fn prepare(&mut self) {
        let (Cast { cycle, targets, .. }, joints) = (self.cast, self.joints());
        self.frames.clear();
        for ((walker, state), pose) in self.walkers.iter_mut().zip(&mut self.states).zip(self.poses.chunks_mut(joints))
        {
            walker.advance();
            pose.copy_from_slice(&cycle.poses[walker.frame]);
            for &(effector, point) in targets {
                state.set_target(effector, walker.root.transform_point(point));
            }
            let frame = Frame::new(walker.root, DT).with_clip(cycle.clip, walker.frame as f32 * DT);
            self.frames.push(frame.with_velocity(walker.velocity()));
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
        Ok(self.walkers.len())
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
