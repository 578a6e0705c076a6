//! The cost through the C library and through the npm package, over the cost in Rust.
//!
//! Each steps the plain mannequin's default rig up a slope, and answers its rays by a callback in its own language.
//! A host is a program that is given the crowd's size, `dt`, and the Y and Z of the slope's normal. The order `a` is
//! followed by each character's position, velocity, clip time and pose, and `s` steps the crowd. It answers either
//! with the last character's pose.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use surefoot::{Frame, Member, Quat, Ray, Report, State, Transform, Vec3};

use crate::crowd::SETTLING_FRAMES;
use crate::figure::{DT, Figure};
use crate::race::{self, Contender, Plan};
use crate::results::Results;

const NORMAL: Vec3 = Vec3::new(0.0, 0.98, -0.198_997_5);
/// Of a host's joint from Rust's, in radians.
const ALIKE: f32 = 1e-3;

pub fn compare(plan: Plan, results: &mut Results) -> Result<()> {
    let (figure, folder) = (Figure::plain()?, Path::new(env!("CARGO_MANIFEST_DIR")));
    let climb = Climb { figure: &figure, count: plan.characters, tick: 0 };
    let mut rust = InRust::new(climb);
    let mut c = Host::start(climb, &mut Command::new(folder.join("../target/benches/hosts/crowd")))?;
    let mut npm = Host::start(climb, Command::new("node").arg(folder.join("hosts/crowd.mjs")))?;
    for contender in [&mut rust as &mut dyn Contender, &mut c, &mut npm] {
        for _ in 0..SETTLING_FRAMES {
            contender.prepare();
            contender.work()?;
        }
    }
    let [ours, in_c, in_npm] = race::run([&mut rust, &mut c, &mut npm], plan.turns)?;
    for (name, host, time) in [("c_over_rust", c, in_c), ("npm_over_rust", npm, in_npm)] {
        let last = &rust.poses[rust.poses.len() - host.rotations().count()..];
        let is_alike = host.rotations().zip(last).all(|(theirs, ours)| theirs.angle_to(ours.rotation) < ALIKE);
        ensure!(is_alike, "in {name}, the host gave another pose than Rust");
        results.remark(name, time / ours, &format!("{time:.1} ns beside {ours:.1} ns"));
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Climb<'a> {
    figure: &'a Figure,
    count: usize,
    tick: usize,
}

impl<'a> Climb<'a> {
    /// Each character's position, velocity, clip time and pose in the next frame.
    fn advance(&mut self) -> impl Iterator<Item = (Vec3, Vec3, f32, &'a [Transform])> + use<'a> {
        self.tick += 1;
        let (walk, tick) = (&self.figure.walk, self.tick);
        (0..self.count).map(move |index| {
            let (z, frame) = (walk.speed * DT * tick as f32, (tick + 7 * index) % walk.poses.len());
            let position = Vec3::new(index as f32, -z * NORMAL.z / NORMAL.y, z);
            (position, Vec3::Z * walk.speed, frame as f32 * DT, &walk.poses[frame][..])
        })
    }
}

struct InRust<'a> {
    climb: Climb<'a>,
    states: Vec<State>,
    poses: Vec<Transform>,
    frames: Vec<Frame>,
    reports: Vec<Report>,
}

impl<'a> InRust<'a> {
    fn new(climb: Climb<'a>) -> Self {
        let states = vec![climb.figure.whole_rig.new_state(); climb.count];
        Self { climb, states, poses: Vec::new(), frames: Vec::new(), reports: vec![Report::default(); climb.count] }
    }
}

impl Contender for InRust<'_> {
    fn prepare(&mut self) {
        self.poses.clear();
        self.frames.clear();
        for (position, velocity, time, pose) in self.climb.advance() {
            let frame = Frame::new(Transform::from_translation(position), DT).with_velocity(velocity);
            self.frames.push(frame.with_clip(self.climb.figure.walk.clip, time));
            self.poses.extend(pose);
        }
    }

    fn work(&mut self) -> Result<usize> {
        let Figure { whole_rig, skeleton, .. } = self.climb.figure;
        let poses = self.poses.chunks_mut(skeleton.joints().len());
        let all = self.states.iter_mut().zip(poses).zip(&self.frames).zip(&mut self.reports);
        let members = all.map(|(((state, pose), frame), report)| Member::new(state, pose, frame.clone(), report));
        whole_rig.step_crowd(members, &|ray: &Ray| ray.hit_plane(Vec3::ZERO, NORMAL));
        Ok(self.climb.count)
    }

    fn check(&self) -> Result<()> {
        ensure!(self.reports.iter().all(|report| report.feet().slope() > 0.1), "Surefoot did not find the slope");
        Ok(())
    }
}

struct Host<'a> {
    climb: Climb<'a>,
    program: Child,
    /// The last answer.
    pose: Vec<u8>,
}

impl<'a> Host<'a> {
    fn start(climb: Climb<'a>, command: &mut Command) -> Result<Self> {
        command.arg(climb.count.to_string()).args([DT, NORMAL.y, NORMAL.z].map(|number| number.to_string()));
        let program = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let program = program.with_context(|| format!("could not start {command:?}"))?;
        Ok(Self { climb, program, pose: vec![0; climb.figure.skeleton.joints().len() * size_of::<Transform>()] })
    }

    fn order(&mut self, message: &[u8]) -> Result<()> {
        let Child { stdin, stdout, .. } = &mut self.program;
        let (input, output) = stdin.as_mut().zip(stdout.as_mut()).context("a host has no pipes")?;
        input.write_all(message).and_then(|()| output.read_exact(&mut self.pose)).context("a host stopped")
    }

    fn rotations(&self) -> impl Iterator<Item = Quat> {
        let joints = self.pose.as_chunks::<4>().0.chunks(size_of::<Transform>() / 4);
        joints.map(|numbers| [3, 4, 5, 6].map(|place| f32::from_ne_bytes(numbers[place])).into())
    }
}

impl Contender for Host<'_> {
    fn prepare(&mut self) {
        let mut message = vec![b'a'];
        let mut add = |numbers: &[f32]| message.extend(numbers.iter().flat_map(|number| number.to_ne_bytes()));
        for (position, velocity, time, pose) in self.climb.advance() {
            [&position.to_array()[..], &velocity.to_array(), &[time]].into_iter().for_each(&mut add);
            for Transform { translation, rotation, scale } in pose {
                [&translation.to_array()[..], &rotation.to_array(), &scale.to_array()].into_iter().for_each(&mut add);
            }
        }
        // A host that has stopped fails the next order too.
        let _ = self.order(&message);
    }

    fn work(&mut self) -> Result<usize> {
        self.order(b"s").map(|()| self.climb.count)
    }

    /// Its pose is compared with Rust's once the race is over.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

impl Drop for Host<'_> {
    /// Waiting closes its input, at which it ends.
    fn drop(&mut self) {
        let _ = self.program.wait();
    }
}
