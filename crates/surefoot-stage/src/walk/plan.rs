//! Playing one clip along a path.

use surefoot::{Frame, Pace, Transform, Vec3, World};

use super::actor::Actor;
use super::capsule::Capsule;
use super::clock::Clock;
use super::course::{Arrival, Course, Own};
use super::error::{WalkError, point};
use super::performer::Performer;
use super::place::{level, raised};
use super::recording::Sample;
use super::route::Route;

/// Over half an hour at 60 frames a second, so that a slip of a digit does not fill memory.
const MOST_FRAMES: usize = 120_000;
/// Cycles of the clip that are played, unrecorded, before the first frame.
const WARM_UP_CYCLES: f64 = 2.0;
/// In legs: the ground that a warm-up leaves behind itself, for the trailing foot.
const WARM_UP_MARGIN: f32 = 0.6;
/// In legs: an arrival that is further than this from the ground is probably a mistake.
const OFF_THE_GROUND: f32 = 0.1;
/// The part of a frame that rounding may take from a duration.
const ROUNDING: f64 = 1e-3;

/// What the rig is told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The pose, the clip and its time, the root and its velocity.
    #[default]
    Clip,
    /// Only the pose and the root.
    Live,
    /// Nothing: it is not stepped.
    NoIk,
}

/// Where a character is to go. Lengths are in world units.
#[derive(Clone, Debug)]
pub struct Walk {
    /// The points to pass through; each one's Y picks its storey. With one point the character starts there, and
    /// with one or none it follows the clip's root motion or stays where it is. Default: none.
    pub path: Vec<Vec3>,
    /// Where one pass of the clip's root motion is warped to end. Only the path's first point then counts. Default: none.
    pub arrival: Option<Arrival>,
    /// In units a second, on the level. Default: the clip's own, and along a path the feet's advice on pace is taken.
    pub speed: Option<f64>,
    /// Default: to the end of the path, or one pass of the clip.
    pub seconds: Option<f64>,
    /// Frames a second. Default 60.
    pub fps: f64,
    /// Whether the feet give their advice from only the pose and the root, as in [`Mode::Live`]. Default false.
    pub is_live: bool,
}

/// What the host knows in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    /// In seconds; below 0 in the warm-up.
    pub time: f64,
    /// Seconds into the clip.
    pub clip_time: f32,
    /// From model space to world space.
    pub root: Transform,
    /// Of the root, on the level, in world units a second.
    pub velocity: Vec3,
}

/// A [`Walk`] laid over a level. The rig sees one cue of it at a time.
#[derive(Clone, Debug)]
pub struct Plan {
    /// One for each frame, the warm-up's first.
    pub cues: Vec<Cue>,
    /// Seconds from one frame to the next.
    pub dt: f32,
    /// What is probably not as the user meant.
    pub warnings: Vec<String>,
}

impl Default for Walk {
    fn default() -> Self {
        Self { path: Vec::new(), arrival: None, speed: None, seconds: None, fps: 60.0, is_live: false }
    }
}

impl Walk {
    /// Works out every frame's root. Fails if the walk is not all on the level.
    pub fn plan(&self, performer: &Performer, world: &dyn World) -> Result<Plan, WalkError> {
        self.plan_about(Vec3::ZERO, performer, world)
    }

    /// As [`plan`](Self::plan), where the path and the world are relative to `origin`. Messages add it again.
    pub fn plan_about(&self, origin: Vec3, performer: &Performer, world: &dyn World) -> Result<Plan, WalkError> {
        self.check_numbers()?;
        let mut warnings = Vec::new();
        let course = self.course(performer, &mut warnings)?;
        let leg_length = performer.rig().leg_length();
        let last_frame = self.last_frame(&course, performer)?;
        let storey = self.path.first().map_or(0.0, |first| first.y);
        let start = Capsule::new(raised(course.place(0.0).position, storey), leg_length, world);
        let shifted = |error: WalkError| error.shifted(origin);
        let start = start.map_err(shifted)?;
        let course = self.warp(course, start, last_frame, performer).map_err(shifted)?;
        let (mut cues, ahead) = self.trace(&course, start, last_frame, performer, world).map_err(shifted)?;
        warnings.extend(self.arrival.and_then(|arrival| lift_to(arrival.position.y, &mut cues, leg_length)));
        let end = cues.last().map_or(0.0, |cue| cue.time);
        if self.seconds.is_some_and(|seconds| seconds > end + self.fps.recip()) {
            warnings.push(format!("the path ends after {end:.2} s, so the walk does too"));
        }
        if let Some(pair) =
            ahead.windows(2).find(|pair| course.rise(0.0).is_none() && pair[0].is_walled_from(&pair[1], world))
        {
            let place = point(pair[1].origin() + origin);
            warnings.push(format!("the walk passes through something too high to step onto at {place}"));
        }
        if let Course::Path(_) = course {
            warnings.extend(self.missed_storey(&ahead, leg_length, origin, world));
        }
        Ok(Plan { cues, dt: self.fps.recip() as f32, warnings })
    }

    fn check_numbers(&self) -> Result<(), WalkError> {
        let numbers = [("speed", self.speed), ("duration", self.seconds), ("frame rate", Some(self.fps))];
        let is_bad = |number: f64| !(number > 0.0 && number.is_finite());
        let bad = numbers.into_iter().find(|(_, number)| number.is_some_and(is_bad));
        bad.map_or(Ok(()), |(name, _)| Err(WalkError::NotPositive(name)))
    }

    fn course<'a>(&self, performer: &'a Performer, warnings: &mut Vec<String>) -> Result<Course<'a>, WalkError> {
        let own_speed = performer.velocity().map(|velocity| level(velocity).length());
        let start = self.path.first().copied().map(level);
        if self.arrival.is_none() && self.path.iter().any(|&point| Some(level(point)) != start) {
            let speed = self.speed.or(own_speed).ok_or_else(|| WalkError::NoSpeed(performer.clip().name().into()))?;
            if let Some(route) = Route::new(&self.path, speed, performer.forward()) {
                return Ok(Course::Path(route));
            }
        }
        let scale = self.speed.zip(own_speed).map(|(speed, own)| speed / own);
        if self.speed.is_some() && scale.and(performer.clip().root_motion()).is_none() {
            warnings.push("the speed has no effect without a path".to_owned());
        }
        Ok(Own::new(performer, start, scale.unwrap_or(1.0))
            .map_or(Course::Still(start.unwrap_or_default()), Course::Own))
    }

    fn warp<'a>(
        &self,
        course: Course<'a>,
        start: Capsule,
        frames: i64,
        performer: &Performer,
    ) -> Result<Course<'a>, WalkError> {
        let Some(arrival) = self.arrival else { return Ok(course) };
        let Course::Own(own) = course else { return Err(WalkError::NoRootMotion(performer.clip().name().into())) };
        let (warped, has_arrived) = own.warped(performer, start.origin().y, arrival, self.fps, frames);
        let end = raised(
            warped.place(f64::MAX).position,
            warped.rise(f64::MAX).map_or(arrival.position.y, |rise| start.origin().y + rise),
        );
        if has_arrived { Ok(warped) } else { Err(WalkError::TooFar(arrival.position, end)) }
    }

    fn takes_advice(&self, course: &Course) -> bool {
        self.speed.is_none() && matches!(course, Course::Path(_))
    }

    /// The frame at which time is up, unless a path ends first. Fails if the walk is sure to be too long.
    fn last_frame(&self, course: &Course, performer: &Performer) -> Result<i64, WalkError> {
        let (seconds, unslowed) = match course {
            Course::Path(route) => (self.seconds.unwrap_or(f64::INFINITY), route.duration()),
            _ => (self.seconds.unwrap_or(performer.clip().duration().into()), f64::INFINITY),
        };
        self.check_length(seconds.min(unslowed))?;
        Ok((seconds * self.fps + ROUNDING).floor() as i64)
    }

    fn check_length(&self, seconds: f64) -> Result<(), WalkError> {
        let too_long = WalkError::TooLong { seconds, fps: self.fps, limit: MOST_FRAMES };
        if seconds * self.fps + ROUNDING < MOST_FRAMES as f64 { Ok(()) } else { Err(too_long) }
    }

    /// Every cue, and the origin in every recorded frame. The feet's advice comes from a rehearsal, which a
    /// performance then repeats bit for bit.
    fn trace(
        &self,
        course: &Course,
        start: Capsule,
        last_frame: i64,
        performer: &Performer,
        world: &dyn World,
    ) -> Result<(Vec<Cue>, Vec<Capsule>), WalkError> {
        let (rig, period) = (performer.rig(), f64::from(performer.clip().duration()));
        let mode = if self.is_live { Mode::Live } else { Mode::Clip };
        let (mut understudy, mut cues) =
            (self.takes_advice(course).then(|| Actor::new(rig, performer.pose())), Vec::new());
        let mut rehearse = |clock: &Clock, capsule: &Capsule| {
            let cue = cue(course, clock, capsule, period);
            cues.push(cue);
            understudy.as_mut().map_or(Pace::default(), |actor| {
                actor.animate(rig, |pose| performer.clip().sample(cue.clip_time, pose));
                actor.step(rig, &cue.frame(self.fps.recip() as f32, mode), world).feet().pace()
            })
        };
        for (back, capsule) in self.trace_back(course, start, performer, world).iter().enumerate().rev() {
            rehearse(&Clock::at(-1 - back as i64, self.fps), capsule);
        }
        let (mut clock, mut capsule, mut capsules) = (Clock::at(0, self.fps), start, Vec::new());
        loop {
            capsules.push(capsule);
            let next = clock.next(rehearse(&clock, &capsule));
            if next.frame > last_frame || course.ends_before(next.course_time() - ROUNDING / self.fps) {
                break;
            }
            self.check_length(next.time())?;
            let position = course.place(next.course_time()).position;
            match course.rise(next.course_time()) {
                Some(rise) => capsule = capsule.put_at(raised(position, start.origin().y + rise)),
                None => capsule.move_to(position, world)?,
            }
            clock = next;
        }
        // A single pass ends on the clip's last key, not on its first again.
        if let Some(last) = cues.last_mut().filter(|_| clock.clip_time() <= period + ROUNDING / self.fps) {
            last.clip_time = clock.clip_time().min(period) as f32;
        }
        Ok((cues, capsules))
    }

    /// The origin in frames -1, -2 and so on, as far back as the character could have come from.
    fn trace_back(&self, course: &Course, start: Capsule, performer: &Performer, world: &dyn World) -> Vec<Capsule> {
        let cycles = if performer.loops() && course.rise(0.0).is_none() { WARM_UP_CYCLES } else { 0.0 };
        let frames = ((cycles * f64::from(performer.clip().duration()) * self.fps) as usize).min(MOST_FRAMES);
        let mut capsules = Vec::new();
        for frame in 1..=frames {
            let last: Capsule = capsules.last().copied().unwrap_or(start);
            let mut next = last;
            let moved = next.move_to(course.place(-(frame as f64) / self.fps).position, world);
            if moved.is_err() || !last.can_walk_to(&next, world) {
                let margin = WARM_UP_MARGIN * performer.rig().leg_length();
                while capsules.pop_if(|capsule| capsule.origin().distance(last.origin()) < margin).is_some() {}
                break;
            }
            capsules.push(next);
        }
        capsules
    }

    /// A warning if the last point is on a storey that the ground does not lead to.
    fn missed_storey(&self, capsules: &[Capsule], leg_length: f32, origin: Vec3, world: &dyn World) -> Option<String> {
        let (end, reached) = (*self.path.last()?, capsules.last()?);
        let meant = Capsule::new(end, leg_length, world).ok().filter(|_| self.seconds.is_none())?;
        reached.has_missed(&meant, world).then(|| {
            format!(
                "the walk ends at {}, not on the storey of {}",
                point(reached.origin() + origin),
                point(end + origin)
            )
        })
    }
}

fn cue(course: &Course, clock: &Clock, capsule: &Capsule, period: f64) -> Cue {
    let clip_time = if period > 0.0 { clock.clip_time().rem_euclid(period) } else { 0.0 };
    let root = course.place(clock.course_time()).root(capsule.origin().y);
    let velocity = raised(course.velocity(clock.course_time()), 0.0) * clock.pace.speed();
    Cue { time: clock.time(), clip_time: clip_time as f32, root, velocity }
}

/// Makes a root that has followed the ground end at `height`, in step with its travel. Warns if that is far from it.
fn lift_to(height: f32, cues: &mut [Cue], leg_length: f32) -> Option<String> {
    let (missing, way) =
        (height - cues.last()?.root.translation.y, |cue: &Cue| f32::from(cue.time > 0.0) * cue.velocity.length());
    let (whole, mut covered) = (cues.iter().map(way).sum::<f32>().max(f32::MIN_POSITIVE), 0.0);
    for cue in cues {
        covered += way(cue);
        cue.root.translation.y += missing * (covered / whole);
    }
    let side = if missing > 0.0 { "over" } else { "under" };
    (missing.abs() > OFF_THE_GROUND * leg_length).then(|| format!("the goal is {:.3} {side} the ground", missing.abs()))
}

impl Cue {
    /// This frame as the rig is told it, in which the clip is number 0.
    pub fn frame(&self, dt: f32, mode: Mode) -> Frame {
        let frame = Frame::new(self.root, dt);
        if mode == Mode::Live { frame } else { frame.with_clip(0, self.clip_time).with_velocity(self.velocity) }
    }
}

impl Plan {
    /// The cues that are recorded, which is all but the warm-up's.
    pub fn frames(&self) -> &[Cue] {
        &self.cues[self.cues.partition_point(|cue| cue.time < 0.0)..]
    }

    /// Plays the walk with `actor`, and gives `record` each frame after the warm-up.
    pub fn play(
        &self,
        actor: &mut Actor,
        performer: &Performer,
        world: &dyn World,
        mode: Mode,
        mut record: impl FnMut(Sample),
    ) {
        let rig = performer.rig();
        for cue in &self.cues {
            actor.animate(rig, |pose| performer.clip().sample(cue.clip_time, pose));
            if mode != Mode::NoIk {
                actor.step(rig, &cue.frame(self.dt, mode), world);
            }
            if cue.time >= 0.0 {
                record(actor.sample(cue.time, cue.root));
            }
        }
    }
}
