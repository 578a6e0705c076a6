//! One hand's part in an interaction, frame by frame. Points are in near space, and the constants' lengths in leg lengths.

use super::Interaction;
use super::clock::Clock;
use crate::frame::Frame;
use crate::hands::arm::Stance;
use crate::math::scalar::soft_excess;
use crate::math::{Ease, Lane, Quat, Transform, Vec3, half_life_to_arrive, reoriented};
use crate::near::{Follower, Goal, SmoothedGoal, Space};
use crate::offsets::Need;

/// In seconds. A slower reach looks like sleepwalking, so the hand waits.
const LONGEST_TRAVEL: f32 = 1.5;
/// The palm keeps this far from the object, and then comes down on it at this many leg lengths a second.
const HOVER: f32 = 0.14;
const LANDING_SPEED: f32 = 0.45;
/// A palm that is further than this from its goal has lost it.
const LOST: f32 = 0.06;
/// The half-life of what only takes the corners off a change of plan, in seconds.
const BLEND: f32 = 0.08;
/// A hand whose plan changes gains or loses speed at no more than 2.7 times this, in leg lengths a second squared.
const BRAKING: f32 = 4.0;
/// The body helps from the first share of the arm's length, so that the arm keeps some slack. It starts to over the
/// second on each side.
const EASY_REACH: [f32; 2] = [0.92, 0.16];
/// How much longer a body takes to straighten up than an arm to drop, for each size that it had to add.
const RISING: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
enum Phase {
    #[default]
    Idle,
    Travelling,
    Following,
    Carrying,
}

/// What became of a hand on the final pose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Arrived,
    LostReach,
}

/// Where a palm holds something that both hands carry, in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
struct Load {
    position: Vec3,
    orientation: Quat,
    /// From there to where it is now.
    offset: Ease<Vec3>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Progress {
    phase: Phase,
    clock: Clock,
    has_set_out: bool,
    carries: bool,
    looks: bool,
    /// Whether it set out with something in its hand, to put that down.
    is_laden: bool,
    /// Until that has been reported.
    has_let_go: bool,
    load: Option<Load>,
    /// From 0 for an ordinary target to 1 for an object in the world.
    guidance: Ease<f32>,
    half_life: Option<f32>,
    hover: Ease<f32>,
    /// How far the palm is held off, after the landing has had its say.
    gap: f32,
    /// How far the root will go before the hand arrives.
    lead: Ease<Vec3>,
    /// The last place for the wrist that the body helped with, and how far that was beyond the arm.
    wrist: Vec3,
    strain: f32,
    /// The share of that help that it gave.
    share: f32,
}

impl Progress {
    pub fn is_active(&self) -> bool {
        self.phase != Phase::Idle
    }

    pub fn is_awake(&self) -> bool {
        self.is_active() || self.has_let_go || !self.guidance.is_at(0.0)
    }

    pub fn is_travelling(&self) -> bool {
        self.phase == Phase::Travelling
    }

    pub fn is_carrying(&self) -> bool {
        self.phase == Phase::Carrying
    }

    /// Whether its fingers are round something.
    pub fn is_holding(&self) -> bool {
        self.is_active() && (self.is_laden || !self.is_travelling())
    }

    pub fn draws_gaze(&self) -> bool {
        self.is_travelling() && self.looks && self.clock.left <= 2.0 * LONGEST_TRAVEL
    }

    /// The clip that it waits for.
    pub fn clip(&self) -> Option<usize> {
        self.clock.clip().filter(|_| self.is_travelling())
    }

    pub fn start(&mut self, &Interaction { clock, carries, looks, .. }: &Interaction) {
        let is_laden = self.is_carrying() || (self.is_travelling() && self.is_laden);
        let has_set_out = self.is_travelling() && self.has_set_out;
        self.leave(self.is_holding() && !is_laden);
        *self = Self { phase: Phase::Travelling, clock, has_set_out, carries, looks, is_laden, ..*self };
    }

    pub fn stop(&mut self) {
        if self.is_active() {
            self.leave(self.is_holding());
        }
    }

    fn leave(&mut self, lets_go: bool) {
        (self.phase, self.load, self.hover) = (Phase::Idle, None, Ease::at(self.gap));
        self.has_let_go |= lets_go;
    }

    /// Whether it has let go of something since it was last asked.
    pub fn take_let_go(&mut self) -> bool {
        core::mem::take(&mut self.has_let_go)
    }

    /// `duration` is that of its [clip](Self::clip).
    pub fn tick(&mut self, frame: &Frame, duration: f32) {
        if self.is_travelling() && frame.dt > 0.0 {
            self.clock.tick(frame, duration);
            self.has_set_out |= self.clock.left <= LONGEST_TRAVEL;
            if self.clock.left <= 0.5 * frame.dt {
                self.clock = Clock::after(0.0);
            }
        }
    }

    /// The seconds until it arrives, while it is on its way.
    pub fn time_left(&self) -> Option<f32> {
        (self.is_travelling() && self.has_set_out).then_some(self.clock.left)
    }

    /// The half-life at which the hand closes on its goal, or returns to the clip.
    pub fn half_life(&self, usual: f32) -> f32 {
        self.half_life.filter(|_| self.is_awake()).unwrap_or(usual)
    }

    fn unhurried(&self, usual: f32) -> f32 {
        usual * (1.0 + RISING * self.strain * self.guidance.value())
    }

    /// A change of half-life is a change of speed, so a hand at this [`pace`](Follower::pace) makes it gradually.
    fn retime(&mut self, pace: f32, usual: f32, dt: f32) {
        let deadline = self.time_left().map(|left| half_life_to_arrive(left, dt));
        let (wanted, before) = (deadline.unwrap_or(self.unhurried(usual)), self.half_life.unwrap_or(usual));
        let change = if pace > 0.0 { BRAKING * dt * before / pace } else { f32::MAX };
        let eased =
            wanted.within(before / (1.0 + change), if change < 1.0 { before / (1.0 - change) } else { f32::MAX });
        self.half_life = Some(eased.at_most(deadline.unwrap_or(f32::MAX)));
    }

    /// Where the palm is bound for in this frame, if it was `given` this goal.
    pub fn goal(&self, given: Option<&Goal>, space: &Space<'_>) -> Option<Goal> {
        match self.phase {
            Phase::Idle | Phase::Following => given.copied(),
            Phase::Travelling => given.copied().filter(|_| self.has_set_out),
            Phase::Carrying => self.load.map(|Load { position, orientation, offset }| {
                Goal::new(space.origin + space.from_model.transform_point(position + offset.value()))
                    .with_orientation(reoriented(&space.from_model, orientation))
            }),
        }
    }

    /// Moves its blends on, before the hand's `follower` is stepped.
    pub fn advance(&mut self, goal: Option<&Goal>, follower: &Follower, usual: f32, space: &Space<'_>) {
        let is_away = follower.is_awake() && !space.motion.is_first;
        if !(is_away || self.is_active()) {
            return *self = Self { has_let_go: self.has_let_go, ..Self::default() };
        }
        if let Some(goal) = goal {
            self.guidance.fade(f32::from(self.is_active() && goal.joint.is_none()), !is_away, usual, space.dt);
        }
        self.retime(if is_away { follower.pace(space.size) } else { 0.0 }, usual, space.dt);
        let half_life = self.half_life(usual);
        self.load.iter_mut().for_each(|load| load.offset.decay(1e-5, half_life, space.dt));

        let keeps_off = self.time_left().is_some() || (goal.is_none() && self.guidance.value() > 0.0);
        self.hover.approach(HOVER * space.size * f32::from(keeps_off), 1e-5 * space.size, 2.0 * BLEND, space.dt);
        let (hover, left) = (self.hover.value(), self.time_left());
        let landing = left.map_or(f32::MAX, |left| LANDING_SPEED * space.size * left);
        self.gap = hover - soft_excess(hover - landing, 0.5 * hover.at_most(landing));

        let ahead = left.map_or(0.0, |left| (left - BLEND).within(0.0, LONGEST_TRAVEL));
        self.lead.approach(space.motion.velocity.across(space.up) * ahead, 1e-5 * space.size, BLEND, space.dt);
    }

    /// How far the body must bring the shoulder towards the wrist's goal. A goal on the body itself gives no
    /// `wrist`, and the last one fades.
    pub(in crate::hands) fn help(&mut self, wrist: Option<Vec3>, presence: f32, stance: &Stance, size: f32) -> Need {
        self.wrist = wrist.map_or(self.wrist, |wrist| wrist - self.lead.value());
        let line = self.wrist - stance.shoulder;
        let lack = soft_excess(line.length() - EASY_REACH[0] * stance.length, EASY_REACH[1] * stance.length);
        // Nobody reaches further than this, so the rest would only hurry the body to its limit.
        let lack = lack - soft_excess(lack - 1.2 * size, 0.2 * size);
        self.strain = lack / size;
        self.share = (presence * self.guidance.value()).at_most(if wrist.is_some() { 1.0 } else { self.share });
        Need { shoulder: stance.shoulder, wrist: self.wrist, lack: lack * self.share }
    }

    /// Keeps what [`help`](Self::help) found on a copy.
    pub fn remember_help(&mut self, copy: &Self) {
        (self.wrist, self.strain, self.share) = (copy.wrist, copy.strain, copy.share);
    }

    /// The point on the arc from the `free` palm to its goal. A plain target has one as far as it is `blocked`.
    pub(in crate::hands) fn on_arc(
        &self,
        smoothed: &SmoothedGoal,
        free: Vec3,
        blocked: f32,
        stance: &Stance,
        space: &Space<'_>,
    ) -> SmoothedGoal {
        let (share, guidance) = (smoothed.weight, self.guidance.value().mix(1.0, blocked));
        let bulge = share * (1.0 - share) * guidance;
        let chord = free.lerp(smoothed.position, 1.0.mix(share, guidance));
        // A straight line from the hip to overhead would pass through the shoulder.
        let forward =
            space.forward * (0.5 * bulge * (1.0 - blocked) * free.distance(smoothed.position).at_most(stance.length));
        let normal = smoothed.orientation.map_or(space.up, |(orientation, _)| orientation * -Vec3::Z);
        let early = 1.0.mix((1.15 * share).eased(), guidance);
        SmoothedGoal {
            position: chord + forward + normal * (self.gap * share),
            orientation: smoothed.orientation.map(|(orientation, weight)| (orientation, weight * early)),
            pole: smoothed.pole.map(|(pole, weight)| (pole, weight * early)),
            pace: smoothed.pace + 0.3.mix(0.7, blocked) * bulge * stance.length,
            weight: share.mix(share * (2.0 - share), blocked).mix((3.0 * share).eased(), self.guidance.value()),
            ..*smoothed
        }
    }

    /// Arrives or gives up, by how far the palm is from its goal in leg lengths.
    pub fn settle(&mut self, miss: f32) -> Option<Outcome> {
        let is_due = self.time_left() == Some(0.0);
        if (is_due || self.phase == Phase::Following) && miss > LOST {
            let is_laden = self.is_laden && is_due;
            self.leave(false);
            self.phase = if is_laden { Phase::Carrying } else { Phase::Idle };
            return Some(Outcome::LostReach);
        }
        is_due.then(|| {
            (self.phase, self.hover) = (if self.carries { Phase::Carrying } else { Phase::Following }, Ease::at(0.0));
            self.is_laden = false;
            Outcome::Arrived
        })
    }

    /// Carries the `palm` along with the root, and brings it by `shift` to where the load is held.
    pub fn share_load(&mut self, palm: Transform, shift: Vec3, usual: f32, space: &Space<'_>) {
        let to_model = space.from_model.inverse();
        let (offset, velocity) = (to_model.transform_vector(-shift), to_model.transform_vector(-space.motion.velocity));
        self.load = Some(Load {
            position: to_model.transform_point(palm.translation + shift),
            orientation: reoriented(&to_model, palm.rotation),
            offset: Ease::moving(offset, velocity, self.unhurried(usual)),
        });
    }
}
