//! A crowd of mannequins, each on its own line and at its own point in the stride.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use surefoot::{Frame, Member, Report, Vec3, World};
use surefoot_stage::mannequin;
use surefoot_stage::walk::{Actor, Capsule, Performer, Route};

use crate::hills::REACH;
use crate::race::Contender;

const DT: f64 = 1.0 / 60.0;
const FRAMES_IN_A_ROUND: usize = 15;
/// Lines that each walker follows, one after another. Each is many seconds long.
const LINES: usize = 64;

/// What is the same for every way of stepping.
pub struct Walkers {
    performer: Performer,
    walkers: Vec<Walker>,
}

struct Walker {
    route: Route,
    start: Capsule,
    /// Seconds into the clip at which it starts.
    phase: f64,
}

#[derive(Clone, Copy)]
pub enum Stepping {
    Batched,
    OneAtATime,
}

pub struct Crowd<'a> {
    shared: &'a Walkers,
    world: &'a dyn World,
    stepping: Stepping,
    actors: Vec<Actor>,
    capsules: Vec<Capsule>,
    frames: Vec<Frame>,
    reports: Vec<Report>,
    time: f64,
    rays: u64,
    steps: u64,
}

impl Walkers {
    pub fn new(count: usize, world: &dyn World) -> Result<Self> {
        let model = mannequin::model(mannequin::DEFAULT_HEIGHT)?;
        let performer = Performer::new(&model, &model.clips()[model.find_clip("walk")?])?;
        let mut rng = fastrand::Rng::with_seed(1);
        let mut walker = || {
            let mut anywhere = || (2.0 * rng.f32() - 1.0) * 0.95 * REACH;
            let path: Vec<Vec3> = (0..=LINES).map(|_| Vec3::new(anywhere(), 0.0, anywhere())).collect();
            let speed = f64::from(mannequin::WALK_SPEED) * (0.85 + 0.25 * rng.f64());
            Ok(Walker {
                route: Route::new(&path, speed, performer.forward()).context("a walker has nowhere to go")?,
                start: Capsule::new(path[0], performer.rig().leg_length(), world)?,
                phase: rng.f64() * f64::from(performer.clip().duration()),
            })
        };
        let walkers = (0..count).map(|_| walker()).collect::<Result<_>>()?;
        Ok(Self { performer, walkers })
    }
}

impl<'a> Crowd<'a> {
    pub fn new(shared: &'a Walkers, world: &'a dyn World, stepping: Stepping) -> Self {
        let Walkers { performer, walkers } = shared;
        Self {
            shared,
            world,
            stepping,
            actors: vec![Actor::new(performer.rig(), performer.pose()); walkers.len()],
            capsules: walkers.iter().map(|walker| walker.start).collect(),
            frames: Vec::new(),
            reports: vec![Report::default(); walkers.len()],
            time: 0.0,
            rays: 0,
            steps: 0,
        }
    }

    pub fn mean_rays(&self) -> f64 {
        self.rays as f64 / self.steps as f64
    }

    pub fn has_the_poses_of(&self, other: &Self) -> bool {
        self.actors.iter().zip(&other.actors).all(|(ours, theirs)| ours.pose == theirs.pose)
    }

    /// The game's part of a frame, which is not timed.
    fn move_and_animate(&mut self) -> Result<()> {
        let Walkers { performer, walkers } = self.shared;
        self.time += DT;
        self.frames.clear();
        for ((walker, actor), capsule) in walkers.iter().zip(&mut self.actors).zip(&mut self.capsules) {
            let (place, velocity) = (walker.route.place(self.time), walker.route.velocity(self.time));
            capsule.move_to(place.position, self.world)?;
            let clip_time = (self.time + walker.phase).rem_euclid(performer.clip().duration().into()) as f32;
            actor.animate(performer.rig(), |pose| performer.clip().sample(clip_time, pose));
            let frame = Frame::new(place.root(capsule.origin().y), DT as f32).with_clip(0, clip_time);
            self.frames.push(frame.with_velocity(Vec3::new(velocity.x as f32, 0.0, velocity.y as f32)));
        }
        Ok(())
    }

    fn step(&mut self) {
        let rig = self.shared.performer.rig();
        let all = self.actors.iter_mut().zip(&self.frames).zip(&mut self.reports);
        match self.stepping {
            Stepping::Batched => rig.step_crowd(
                all.map(|((actor, frame), report)| {
                    Member::new(&mut actor.state, &mut actor.pose, frame.clone(), report)
                }),
                self.world,
            ),
            Stepping::OneAtATime => {
                all.for_each(|((actor, frame), report)| {
                    *report = rig.step(&mut actor.state, &mut actor.pose, frame, self.world)
                });
            }
        }
    }
}

impl Contender for Crowd<'_> {
    fn round(&mut self) -> Result<(Duration, usize)> {
        let mut time = Duration::ZERO;
        for _ in 0..FRAMES_IN_A_ROUND {
            self.move_and_animate()?;
            let start = Instant::now();
            self.step();
            time += start.elapsed();
            self.rays += self.reports.iter().map(|report| u64::from(report.rays())).sum::<u64>();
            self.steps += self.reports.len() as u64;
        }
        Ok((time, FRAMES_IN_A_ROUND * self.actors.len()))
    }

    fn start_counting(&mut self) {
        (self.rays, self.steps) = (0, 0);
    }
}
