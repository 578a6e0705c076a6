//! Sink, hover, slide and support.

use std::ops::Range;

use surefoot::{Transform, Vec3, World};

use super::body::Foot;
use super::clearance::{Clearance, clearance};
use super::stance::{Contact, Gait};
use super::{Instant, Quality, SETTLING, frames_around, quantile, worst};

// Lengths are in metres.
/// Points within this of the foot's lowest are in contact too.
const TOUCHING: f32 = 0.02;
/// A point is supported if the ground is no more than this further from it than the floor is in the clip.
const SUPPORTED: f32 = 0.025;
/// A foot that is this far off the ground is taking a step, not sliding: while its clip stands still, and in a stride.
const LIFTED: [f32; 2] = [0.005, 0.01];
/// In seconds: a clip's own sinking excuses the same depth this much earlier or later.
const EXCUSED: f64 = 0.05;

/// One foot, frame by frame.
#[derive(Debug, Default)]
pub(super) struct FootMeter {
    contacts: Vec<Contact>,
    readings: Vec<Reading>,
    last: Option<LastFrame>,
}

#[derive(Clone, Copy, Debug)]
struct Reading {
    /// The least clearance of the output.
    gap: f32,
    /// How far the steadiest point in contact moves over its surface before the next frame.
    slip: f32,
    /// How many of the input's points are in contact, and how many of those have ground under them in the output.
    touching: usize,
    supported: usize,
}

#[derive(Debug)]
struct LastFrame {
    input: Vec<Vec3>,
    lowest: usize,
    /// The output's points in contact: each one's index, its place, and its surface if that can move.
    touching: Vec<(usize, Vec3, Option<Carrier>)>,
}

/// A surface's id, and where it was.
type Carrier = (u64, Transform);

impl FootMeter {
    pub fn observe(&mut self, foot: &Foot, dt: f32, world: &dyn World) {
        let clearances: Vec<Clearance> =
            foot.output.iter().map(|&point| clearance(world, point, foot.hip, foot.scale)).collect();
        let is_whole = foot.output.iter().all(|point| point.is_finite());
        let gap =
            if is_whole { clearances.iter().map(|at| at.distance).fold(f32::INFINITY, f32::min) } else { f32::NAN };
        let Some(lowest) = (0..foot.input.len()).min_by(|&a, &b| foot.input[a].y.total_cmp(&foot.input[b].y)) else {
            return;
        };
        let height = foot.input[lowest].y;

        let arriving = self.last.as_ref().map(|last| (foot.input[lowest] - last.input[lowest]) * dt.recip());
        self.close_last_frame(foot, dt, world);
        let touching = || foot.input.iter().zip(&clearances).filter(|(point, _)| point.y <= height + TOUCHING);
        let supported = touching().filter(|(point, at)| at.distance <= point.y.max(0.0) + SUPPORTED).count();
        self.readings.push(Reading { gap, slip: 0.0, touching: touching().count(), supported });
        self.contacts.push(Contact { height, velocity: arriving.unwrap_or_default(), airborne: foot.airborne });

        let carrier = |surface: u64| Some((surface, world.surface_transform(surface)?));
        let touching = clearances.iter().enumerate().filter(|(_, at)| at.distance <= gap + TOUCHING);
        let touching = touching.map(|(index, at)| (index, foot.output[index], at.surface.and_then(carrier))).collect();
        self.last = Some(LastFrame { input: foot.input.clone(), lowest, touching });
    }

    /// Fills in what only the next frame can tell.
    fn close_last_frame(&mut self, foot: &Foot, dt: f32, world: &dyn World) {
        let Some(last) = &self.last else { return };
        let frame = self.readings.len() - 1;
        let leaving = (foot.input[last.lowest] - last.input[last.lowest]) * dt.recip();
        self.contacts[frame].velocity = self.contacts[frame].velocity.lerp(leaving, if frame == 0 { 1.0 } else { 0.5 });

        let slip = |&(index, was, carrier): &(usize, Vec3, Option<Carrier>)| {
            let carry = |(surface, then): Carrier| {
                Some(world.surface_transform(surface)?.transform_point(then.inverse().transform_point(was)))
            };
            let moved = foot.output[index] - carrier.and_then(carry).unwrap_or(was);
            moved.x.hypot(moved.z) / foot.scale
        };
        self.readings[frame].slip = last.touching.iter().map(slip).reduce(f32::min).unwrap_or(f32::NAN);
    }

    /// Each frame that is judged, and the depth in it.
    fn sinks(&self, times: &[f64]) -> impl Iterator<Item = (usize, f32)> {
        let own =
            |frame| worst(self.contacts[frames_around(times, frame, EXCUSED)].iter().map(|contact| -contact.height));
        let judged = (0..self.readings.len()).filter(|&frame| times[frame] >= SETTLING);
        judged.map(move |frame| (frame, -self.readings[frame].gap - own(frame)))
    }

    fn hover(&self, frame: usize) -> f32 {
        self.readings[frame].gap - self.contacts[frame].height.max(0.0)
    }

    /// Each frame of a stance, and the slip so far.
    fn slides(&self, stance: Range<usize>, gait: &Gait) -> impl Iterator<Item = (usize, f32)> {
        (stance.start..stance.end - 1).scan(0.0, move |slip, frame| {
            let lifted = LIFTED[usize::from(!gait.is_standing(frame))];
            let is_stepping = self.hover(frame).max(self.hover(frame + 1)) > lifted;
            *slip = if is_stepping { 0.0 } else { *slip + self.readings[frame].slip };
            Some((frame, *slip))
        })
    }

    /// In the frame in which the clip has the most of the foot on the floor.
    fn unsupported(&self, stance: Range<usize>) -> f32 {
        let flattest = self.readings[stance].iter().rev().max_by_key(|reading| reading.touching);
        flattest.map_or(0.0, |reading| 1.0 - reading.supported as f32 / reading.touching.max(1) as f32)
    }
}

/// The feet that were seen in every frame, and when they bear weight.
fn with_gait<'a>(feet: &'a [FootMeter], times: &'a [f64]) -> (Vec<&'a FootMeter>, Gait<'a>) {
    let feet: Vec<&FootMeter> = feet.iter().filter(|foot| foot.contacts.len() == times.len()).collect();
    let gait = Gait::new(&feet.iter().map(|foot| foot.contacts.as_slice()).collect::<Vec<_>>(), times);
    (feet, gait)
}

pub(super) fn trace(feet: &[FootMeter], times: &[f64]) -> Vec<Instant> {
    let ((feet, gait), mut trace) = (with_gait(feet, times), vec![Instant::default(); times.len()]);
    for foot in feet {
        for (frame, sink) in foot.sinks(times) {
            trace[frame].sink = worst([trace[frame].sink, sink]);
        }
        for (frame, slide) in gait.stances(&foot.contacts).into_iter().flat_map(|stance| foot.slides(stance, &gait)) {
            trace[frame].slide = worst([trace[frame].slide, slide]);
        }
    }
    trace
}

pub(super) fn judge(feet: &[FootMeter], times: &[f64], quality: &mut Quality) {
    let ((feet, gait), mut hovers) = (with_gait(feet, times), Vec::new());
    for foot in feet {
        quality.sink = worst(foot.sinks(times).map(|(_, sink)| sink).chain([quality.sink]));
        for stance in gait.stances(&foot.contacts) {
            hovers.extend(stance.clone().map(|frame| foot.hover(frame)));
            quality.slide = worst(foot.slides(stance.clone(), &gait).map(|(_, slide)| slide).chain([quality.slide]));
            quality.unsupported = worst([quality.unsupported, foot.unsupported(stance)]);
            quality.stances += 1;
        }
    }
    quality.hover = worst([quantile(hovers, 0.95)]);
}
