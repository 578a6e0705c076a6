//! Watching a character frame by frame.

use surefoot::World;

use super::body::Body;
use super::foot::FootMeter;
use super::legs::LegMeter;
use super::{Instant, Quality, foot};
use crate::walk::{Recording, Sample};

/// Measures a walk frame by frame, so that the world may move between frames.
#[derive(Debug)]
pub struct Meter<'a> {
    body: &'a Body,
    /// In seconds, for each frame.
    times: Vec<f64>,
    feet: Vec<FootMeter>,
    legs: LegMeter,
}

impl<'a> Meter<'a> {
    /// A meter that has seen nothing yet.
    pub fn new(body: &'a Body) -> Self {
        let feet = body.legs.iter().map(|_| FootMeter::default()).collect();
        Self { body, times: Vec::new(), feet, legs: LegMeter::default() }
    }

    /// Takes in one frame, with the world as it is in that frame. A frame in which no time has passed is skipped.
    pub fn observe(&mut self, sample: &Sample, world: &dyn World) {
        let dt = self.times.last().map_or(f64::INFINITY, |last| sample.time - last);
        if dt <= 0.0 {
            return;
        }
        self.times.push(sample.time);
        let (input, output) = (self.body.posed(&sample.input), self.body.posed(&sample.output));
        for (leg, meter) in self.body.legs.iter().zip(&mut self.feet) {
            meter.observe(&self.body.foot(leg, &input, &output, sample), dt as f32, world);
        }
        self.legs.observe(self.body, &input, &output, sample);
    }

    /// The figures for all the frames so far.
    pub fn finish(&self) -> Quality {
        let (times, mut quality) = (self.elapsed(), Quality::default());
        foot::judge(&self.feet, &times, &mut quality);
        self.legs.judge(self.body, &times, &mut quality);
        quality
    }

    /// Sink and slide in each of the frames so far.
    pub fn trace(&self) -> Vec<Instant> {
        foot::trace(&self.feet, &self.elapsed())
    }

    fn elapsed(&self) -> Vec<f64> {
        self.times.iter().map(|time| time - self.times[0]).collect()
    }
}

impl Quality {
    /// Measures a recording in a world that stays still.
    pub fn measure(body: &Body, recording: &Recording, world: &dyn World) -> Self {
        let mut meter = Meter::new(body);
        recording.samples.iter().for_each(|sample| meter.observe(sample, world));
        meter.finish()
    }
}
