//! Keeping time in a walk that takes the feet's advice on pace.

use surefoot::Pace;

/// One frame's place in time. With no advice, the course and the clip keep exactly to the frames.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub frame: i64,
    /// The advice that was taken on the way to this frame.
    pub pace: Pace,
    fps: f64,
    /// In frames: how far the course has fallen behind, and how far the clip has got ahead.
    lag: f64,
    lead: f64,
}

impl Clock {
    pub fn at(frame: i64, fps: f64) -> Self {
        Self { frame, pace: Pace::default(), fps, lag: 0.0, lead: 0.0 }
    }

    pub fn next(self, pace: Pace) -> Self {
        let (lag, lead) = (self.lag + f64::from(1.0 - pace.speed()), self.lead + f64::from(pace.rate() - 1.0));
        Self { frame: self.frame + 1, pace, lag, lead, ..self }
    }

    /// In seconds.
    pub fn time(&self) -> f64 {
        self.frame as f64 / self.fps
    }

    /// The time at which a walk that never slowed down would have come this far.
    pub fn course_time(&self) -> f64 {
        (self.frame as f64 - self.lag) / self.fps
    }

    /// Seconds of the clip that have been played, over all of its loops.
    pub fn clip_time(&self) -> f64 {
        (self.frame as f64 + self.lead) / self.fps
    }
}
