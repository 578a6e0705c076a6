//! How a walk's root moves, before it meets the ground.

use glam::DVec2;
use surefoot::{Frame, Quat, RootMotion, Transform, Vec3, Warp, WarpStatus};

use super::performer::Performer;
use super::place::{Place, level, turned};
use super::route::Route;

/// Where one pass of a clip is to end, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrival {
    /// Of the root.
    pub position: Vec3,
    /// How the root is turned about +Y, in radians. With none, it turns as its way is turned.
    pub heading: Option<f32>,
}

pub(super) enum Course<'a> {
    Path(Route),
    Own(Own<'a>),
    /// One root for each frame, and what came before them.
    Warped {
        roots: Vec<Transform>,
        fps: f64,
        before: Own<'a>,
    },
    Still(DVec2),
}

/// A clip's own root motion, pass after pass.
pub(super) struct Own<'a> {
    motion: &'a RootMotion,
    duration: f64,
    offset: DVec2,
    scale: f64,
}

impl<'a> Own<'a> {
    /// It starts at `start`, or else where the clip does. `scale` changes its lengths on the level.
    pub fn new(performer: &'a Performer, start: Option<DVec2>, scale: f64) -> Option<Self> {
        let motion = performer.clip().root_motion()?;
        let own_start = level(motion.at(0.0).translation);
        let offset = start.unwrap_or(own_start) - own_start * scale;
        Some(Self { motion, duration: performer.clip().duration().into(), offset, scale })
    }

    /// The whole passes before `time`, and the seconds into the next.
    fn passes(&self, time: f64) -> (f64, f32) {
        let passes = (time / self.duration).floor();
        (passes, (time - passes * self.duration) as f32)
    }

    fn place(&self, time: f64) -> Place {
        let ((passes, within), at) = (self.passes(time), |time: f32| Place::of(&self.motion.at(time)));
        let pass = at(f32::MAX).then(at(0.0).inverse());
        let own = repeated(if passes < 0.0 { pass.inverse() } else { pass }, passes.abs() as u64).then(at(within));
        Place { position: self.offset + own.position * self.scale, ..own }
    }

    fn rise(&self, time: f64) -> f32 {
        let ((passes, within), rise) =
            (self.passes(time), |time: f32| self.motion.at(time).translation.y - self.motion.at(0.0).translation.y);
        passes as f32 * rise(f32::MAX) + rise(within)
    }

    fn velocity(&self, time: f64) -> DVec2 {
        turned(level(self.motion.velocity(self.passes(time).1)), self.place(time).heading) * self.scale
    }

    /// Plays one pass as a game would, from the height `start`, with a warp to `arrival`. Also says whether it arrives.
    pub fn warped(
        self,
        performer: &Performer,
        start: f32,
        arrival: Arrival,
        fps: f64,
        frames: i64,
    ) -> (Course<'a>, bool) {
        let (rig, time) = (performer.rig(), |frame: i64| (frame as f64 / fps).min(self.duration) as f32);
        let warp = Warp::new(0, arrival.position).with_span(0.0, time(frames)).with_height(self.motion.climbs());
        let facing = |heading: f32| Quat::from_axis_angle(Vec3::Y, heading) * rig.facing();
        let (mut state, mut pose) = (rig.new_state(), performer.pose().to_vec());
        state.set_warp(arrival.heading.map_or(warp, |heading| warp.with_facing(facing(heading))));
        let (mut roots, mut frame) = (vec![self.place(0.0).root(start)], Frame::new(Transform::IDENTITY, 0.0));
        for index in 1..=frames {
            let root = roots[roots.len() - 1];
            frame = Frame::new(root, fps.recip() as f32).with_clip(0, time(index));
            roots.push(rig.take_root_motion(&mut state, &mut pose, &frame).applied_to(&root));
        }
        let report = rig.step(&mut state, &mut pose, &frame.with_root(roots[roots.len() - 1]), &super::floor);
        (Course::Warped { roots, fps, before: self }, report.warp() == Some(WarpStatus::Arrived))
    }
}

fn repeated(step: Place, count: u64) -> Place {
    if count == 0 {
        return Place::default();
    }
    let most = repeated(step.then(step), count / 2);
    if count % 2 == 1 { most.then(step) } else { most }
}

impl Course<'_> {
    pub fn ends_before(&self, time: f64) -> bool {
        matches!(self, Self::Path(route) if route.duration() < time)
    }

    pub fn place(&self, time: f64) -> Place {
        match self {
            Self::Path(route) => route.place(time),
            Self::Warped { roots, fps, .. } if time >= 0.0 => Place::of(root_at(roots, time * fps)),
            Self::Own(own) | Self::Warped { before: own, .. } => own.place(time),
            &Self::Still(position) => Place { position, heading: 0.0 },
        }
    }

    /// How far a clip that climbs has taken the root up. Any other follows the ground.
    pub fn rise(&self, time: f64) -> Option<f32> {
        match self {
            Self::Warped { roots, fps, before } if time >= 0.0 && before.motion.climbs() => {
                Some(root_at(roots, time * fps).translation.y - roots[0].translation.y)
            }
            Self::Own(own) | Self::Warped { before: own, .. } => own.motion.climbs().then(|| own.rise(time)),
            _ => None,
        }
    }

    pub fn velocity(&self, time: f64) -> DVec2 {
        match self {
            Self::Path(route) => route.velocity(time),
            Self::Warped { fps, .. } if time > 0.0 => {
                (self.place(time).position - self.place(time - fps.recip()).position) * *fps
            }
            Self::Own(own) | Self::Warped { before: own, .. } => own.velocity(time),
            Self::Still(_) => DVec2::ZERO,
        }
    }
}

fn root_at(roots: &[Transform], frame: f64) -> &Transform {
    &roots[(frame.round() as usize).min(roots.len() - 1)]
}
