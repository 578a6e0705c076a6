//! A crowd in which every behaviour and every solver has work, and neighbours do different things.

use anyhow::{Result, ensure};
use surefoot::{
    Chain, ChainSettings, Clip, Effector, FeetMode, Frame, Member, Part, Quat, Ray, Reach, Report, Rig, Side, Solver,
    State, Status, Target, Transform, Vec3, World,
};
use surefoot_mannequin::{DEFAULT_HEIGHT, Mannequin, RUN_SPEED, WALK_SPEED};

use crate::level;
use crate::recording::{Shot, words};

pub const FRAMES: usize = 120;
/// Enough for three threads, with a group left over that fills no lanes.
const CHARACTERS: usize = 69;
const DT: f32 = 1.0 / 60.0;
/// Of the mannequin's first three clips.
const SPEEDS: [f32; 3] = [0.0, WALK_SPEED, RUN_SPEED];

/// A way to step a crowd.
#[derive(Clone, Copy, PartialEq)]
pub enum Stepping {
    /// With no SIMD lanes.
    OneAtATime,
    /// In the widest lanes.
    Batched,
    /// The same, on rayon's threads.
    #[cfg(not(target_family = "wasm"))]
    InParallel,
}

pub struct Scene {
    rig: Rig,
    clips: Vec<Clip>,
    /// Solved after the rig, since these have batches of their own.
    chains: [Chain; 2],
    states: Vec<State>,
    reports: Vec<Report>,
    hash: u64,
}

impl Scene {
    pub fn new() -> Result<Self> {
        let Mannequin { skeleton, surfaces, clips, .. } = Mannequin::new(DEFAULT_HEIGHT)?;
        let skin: Vec<_> = surfaces.into_iter().flat_map(|surface| surface.points).collect();
        let mut builder = Rig::builder(&skeleton).with_skin(&skin).with_clips(&clips);
        for &solver in Solver::ALL {
            let arm = ChainSettings::new("rightShoulder", "rightHand").with_solver(solver).with_humanoid_limits(true);
            builder = builder.with_chain(solver.name(), arm);
        }
        let rig = builder.build()?;
        let chains = [
            Chain::new(&skeleton, &ChainSettings::new("leftUpperLeg", "leftFoot").with_solver(Solver::Limb))?,
            Chain::new(&skeleton, &ChainSettings::new("leftShoulder", "leftIndexDistal"))?,
        ];
        let state = |character: usize| {
            let mut state = rig.new_state();
            state.set_id(character as u64);
            state.set_feet_mode(if character % 11 == 10 { FeetMode::Cheap } else { FeetMode::Planned });
            state
        };
        let (states, reports) = ((0..CHARACTERS).map(state).collect(), vec![Report::default(); CHARACTERS]);
        Ok(Self { rig, clips, chains, states, reports, hash: 0xcbf2_9ce4_8422_2325 })
    }

    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// Of every pose and report so far.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// A character's clip, and the time in it.
    fn playing(&self, character: usize, frame: usize) -> (usize, f32) {
        let clip = character % SPEEDS.len();
        (clip, (frame + 7 * character) as f32 * DT % self.clips[clip].duration())
    }

    /// The host's part of a frame, with no answers yet.
    pub fn animate(&self, frame: usize) -> Shot {
        let mut transforms = Vec::new();
        for character in 0..CHARACTERS {
            let ((clip, time), size) = (self.playing(character, frame), 0.9 + 0.05 * (character % 5) as f32);
            let turn = Quat::from_axis_angle(Vec3::Y, -0.06 * (character % 4) as f32);
            let travel = turn * Vec3::Z * (SPEEDS[clip] * size * frame as f32 * DT);
            let ray = Ray::new(Vec3::new(0.0, 5.0, 0.08 * character as f32) + travel, -Vec3::Y, 10.0);
            let ground = ray.point_at(level::cast_ray(&ray).map_or(0.0, |hit| hit.distance));
            let mut pose = self.rig.skeleton().rest_pose();
            self.clips[clip].sample(time, &mut pose);
            transforms.push(Transform::new(ground, turn).with_scale(Vec3::ONE * size));
            transforms.extend(pose);
        }
        Shot { transforms, answers: Default::default() }
    }

    pub fn step(&mut self, frame: usize, shot: &Shot, world: &(dyn World + Sync), stepping: Stepping) -> Result<()> {
        let (stride, mut transforms) = (1 + self.rig.skeleton().joints().len(), shot.transforms.clone());
        ensure!(transforms.len() == CHARACTERS * stride, "the recording is of another scene");
        let frames: Vec<_> = (0..CHARACTERS).map(|one| self.direct(one, frame, transforms[one * stride])).collect();
        let mut poses: Vec<_> = transforms.chunks_mut(stride).map(|both| &mut both[1..]).collect();
        let all = self.states.iter_mut().zip(&mut poses).zip(frames).zip(&mut self.reports);
        if stepping == Stepping::OneAtATime {
            all.for_each(|(((state, pose), frame), report)| *report = self.rig.step(state, pose, &frame, world));
        } else {
            let members = all.map(|(((state, pose), frame), report)| Member::new(state, pose, frame, report));
            match stepping {
                #[cfg(not(target_family = "wasm"))]
                Stepping::InParallel => self.rig.step_crowd_in_parallel(members, world),
                _ => self.rig.step_crowd(members, world),
            }
        }
        ensure!(self.reports.iter().all(|report| report.status() == Status::Stepped), "a step was refused");
        let counts: Vec<_> = self.reports.iter().flat_map(|one| [one.rays(), one.events().len() as u32]).collect();
        self.add(counts);
        self.add(poses.iter().flat_map(|pose| pose.iter().flat_map(words)));
        self.solve_chains(&mut poses, stepping);
        Ok(())
    }

    /// Sets a character's targets, and returns its frame.
    fn direct(&mut self, character: usize, frame: usize, root: Transform) -> Frame {
        let ((clip, time), state) = (self.playing(character, frame), &mut self.states[character]);
        let circling = Quat::from_axis_angle(Vec3::Z, (frame + character) as f32 * 0.05) * Vec3::X;
        let near = |x, y, z, radius| root.transform_point(Vec3::new(x, y, z) + circling * radius);
        match character % 14 {
            0 => state.set_target(Effector::Reach(Part::RightHand), near(-0.3, 0.7, 0.6, 0.2)),
            1 | 2 => state.set_target(Effector::Hand(Side::Right), near(-0.2, 1.2, 0.3, 0.1)),
            3..=6 => state.set_target(Effector::Chain(character % 14 - 3), near(-0.3, 1.2, 0.3, 0.1)),
            7..=10 => state.set_target(Effector::Gaze, near(0.0, 1.6, 2.0, 1.5)),
            _ => {}
        }
        let input = Frame::new(root, DT).with_airborne(character % 13 == 1 && (60..75).contains(&frame));
        // Some are left to learn their steps from their poses.
        if character % 8 == 7 { input } else { input.with_clip(clip, time) }
    }

    fn solve_chains(&mut self, poses: &mut [&mut [Transform]], stepping: Stepping) {
        let target = |character: usize| {
            let target = Target::new(Vec3::new(0.2, 0.3 + 0.02 * character as f32, 0.3));
            if character.is_multiple_of(3) { target.with_pole(Vec3::Z) } else { target }
        };
        let (targets, mut reaches) = (Vec::from_iter((0..CHARACTERS).map(target)), [Reach::default(); CHARACTERS]);
        for chain in self.chains.clone() {
            let each = poses.iter_mut().map(|pose| &mut **pose);
            if stepping == Stepping::OneAtATime {
                each.zip(&targets).zip(&mut reaches).for_each(|((pose, to), reach)| *reach = chain.solve(pose, to));
            } else {
                chain.solve_batch(each, &targets, &mut reaches);
            }
            self.add(reaches.map(|reach| reach.distance.to_bits()));
            self.add(poses.iter().flat_map(|pose| chain.joints().iter().flat_map(|&joint| words(&pose[joint]))));
        }
    }

    /// FNV-1a. The standard hasher may change between versions of Rust.
    fn add(&mut self, words: impl IntoIterator<Item = u32>) {
        let bytes = words.into_iter().flat_map(u32::to_le_bytes);
        self.hash = bytes.fold(self.hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    }
}
