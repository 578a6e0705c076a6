//! How far the gaze is turned from the clip, frame by frame.
//!
//! The turn that the target asks for is followed exactly, so nothing lags. Whatever makes it leap, such as taking,
//! changing or losing a target, goes into a difference that dies away: quickly for the eyes, slowly for the head.

use core::f32::consts::{FRAC_PI_2, PI, TAU};

use super::angles::{angles_of, direction_of, wrapped};
use super::settings::GazeSettings;
use crate::math::scalar::soft_excess;
use crate::math::{Ease, Lane, TOP_SPEED, Transform, Vec3, angle_about, closed_share};
use crate::near::{Goal, Space};

/// An angle this near to π stands for all the way round.
const ALL_ROUND: f32 = PI - 0.01;
/// A limit is met gently, over this angle on each side of it.
const SOFT_LIMIT: f32 = 0.06;
/// A target that was given up must come back by this angle to be taken again.
const RETAKE: f32 = 0.25;
/// In leg lengths: a target this near has no steady direction. The second is what it takes to be looked at again.
const TOO_NEAR: [f32; 2] = [0.12, 0.18];
/// The root has leapt if it turns further in a frame than the first, and the second a second.
const LEAP: [f32; 2] = [0.05, 12.0];
const PURSUIT_HALF_LIFE: f32 = 0.025;
/// The share of its top speed at which the head takes out the body's motion. The rest is for catching up.
const SWAY_SPEED: f32 = 0.6;
const SETTLED: f32 = 1e-4;

/// Where the clip looks, in near space.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub origin: Vec3,
    pub angles: Vec3,
}

/// What one character's gaze remembers. Vectors are angles, or their rates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Attention {
    /// What is being looked at.
    pub(super) goal: Option<Goal>,
    /// Of the last target. Behind the character it runs on past π, so that it stays on one side.
    yaw: f32,
    pitch: f32,
    pub(super) distance: f32,
    /// The turn that the target asks for.
    wanted: Vec3,
    /// How fast the target moved in the last frame, and how much of that speed is steady.
    rate: Vec3,
    pursuit: Vec3,
    /// How fast it is taking out the motion of the clip and of the root's travel.
    sway: Vec3,
    is_fresh: bool,
    /// The length of the turn that the head is making, which sets its pace.
    span: f32,
    head: Ease<Vec3>,
    eyes: Ease<Vec3>,
    pub(super) body: Ease<Vec3>,
    presence: Ease<f32>,
    glance: Ease<f32>,
}

impl Attention {
    pub fn is_awake(&self) -> bool {
        !(self.goal.is_none() && self.presence.is_at(0.0) && self.head.is_at(Vec3::ZERO) && self.body.is_at(Vec3::ZERO))
    }

    /// Whether it has a target that it has not given up.
    pub fn has_target(&self) -> bool {
        self.goal.is_some()
    }

    pub fn presence(&self) -> f32 {
        self.presence.value()
    }

    pub(super) fn head(&self) -> Vec3 {
        self.wanted + self.head.value()
    }

    pub(super) fn eyes(&self) -> Vec3 {
        self.wanted + self.eyes.value()
    }

    /// The eyes leave the clip first, and do not rejoin it until the head is nearly back.
    pub(super) fn eyes_weight(&self) -> f32 {
        self.glance.value().at_least((4.0 * self.presence.value()).eased())
    }

    pub(super) fn follow(&mut self, goal: Option<&Goal>, view: &View<'_>) {
        let View { settings, space, .. } = *view;
        if space.motion.is_first {
            *self = Self::default();
        }
        let before = *self;
        let seen = goal
            .map(|goal| (goal, view.angles_to(goal, &before)))
            .filter(|&(_, seen)| before.takes(seen, settings, space));
        self.goal = seen.map(|(goal, _)| *goal);
        self.wanted = Vec3::ZERO;
        if let Some((_, (angles, distance))) = seen {
            (self.yaw, self.pitch, self.distance, self.wanted) = (angles.x, angles.y, distance, view.turn_to(angles));
        }
        self.presence.fade(f32::from(seen.is_some()), space.motion.is_first, settings.half_life, space.dt);
        self.glance.fade(f32::from(seen.is_some()), space.motion.is_first, settings.eyes_half_life, space.dt);
        self.is_fresh = space.motion.is_first;
        if space.motion.is_first {
            return self.body = Ease::at(self.wanted);
        }
        let leap = view.shortest(self.wanted - before.wanted - self.smooth_change(&before, view));
        self.head.shift(-leap);
        self.eyes.shift(-leap);
        // Going right round, the turn may have wrapped. The body must not unwind a whole circle for that.
        self.body.shift(Vec3::X * (((self.head() - before.head()).x / TAU).round() * TAU));

        self.span = self.span.within(self.head.value().length(), 4.0 * self.head.value().length());
        let unhurried = TOP_SPEED * self.span / settings.max_speed;
        self.head.decay(SETTLED, settings.half_life.at_least(unhurried), space.dt);
        self.eyes.decay(SETTLED, settings.eyes_half_life, space.dt);
        self.body.approach(self.head(), SETTLED, settings.body_half_life, space.dt);
    }

    /// How the angles of the last target change when the head has `moved` from where the clip has it.
    pub(super) fn parallax(&self, moved: Vec3, settings: &GazeSettings, space: &Space<'_>) -> Vec3 {
        let line = direction_of(Vec3::new(self.yaw, self.pitch, 0.0), space) * self.distance;
        // Leaning towards a target that is very near, or overhead, would chase it round the head.
        let moved = moved * (line.across(space.up).length() / (2.0 * moved.length() + 1e-9) - 0.5).eased();
        let [before, after] = [line, line - moved].map(|line| {
            let angles = angles_of(line, space);
            within_limits(Vec3 { x: self.yaw + wrapped(angles - Vec3::X * self.yaw).x, ..angles }, settings)
        });
        after - before
    }

    fn takes(&self, (angles, distance): (Vec3, f32), settings: &GazeSettings, space: &Space<'_>) -> bool {
        let is_new = self.goal.is_none();
        let furthest = settings.give_up.at_least(settings.max_yaw + RETAKE);
        let is_ahead = furthest >= ALL_ROUND || wrapped(angles).x.abs() < furthest - RETAKE * f32::from(is_new);
        is_ahead && distance > TOO_NEAR[usize::from(is_new)] * space.size
    }

    /// The part of this frame's change that is followed at once: the body's own motion, and the target's steady one.
    fn smooth_change(&mut self, before: &Self, view: &View<'_>) -> Vec3 {
        let (dt, share) = (view.space.dt, closed_share(PURSUIT_HALF_LIFE, view.space.dt));
        let Some((old, new)) = before.goal.zip(self.goal) else {
            let coasting = (self.pursuit + self.sway) * (1.0 - share);
            self.sway = Vec3::ZERO;
            (self.rate, self.pursuit) = (Vec3::ZERO, if coasting.length() > SETTLED { coasting } else { Vec3::ZERO });
            return self.pursuit * dt;
        };
        let unmoved = if old == new { self.wanted } else { view.turn_to(view.angles_to(&old, before).0) };
        let own = view.shortest(unmoved - before.wanted);
        if dt > 1e-6 {
            let rate = view.shortest(self.wanted - unmoved) / dt;
            // A target that keeps pace with the root from the start needs no second frame to prove itself.
            let moved = new.position - old.position;
            let keeps_pace = before.is_fresh && (moved - view.space.motion.moved).length() < 0.5 * moved.length();
            let steady = if keeps_pace { rate } else { self.pursuit.lerp(lesser(rate, self.rate), share) };
            let fastest = Vec3::new(rate.x.signum(), rate.y.signum(), 0.0) * view.settings.max_speed;
            (self.rate, self.pursuit) = (rate, lesser(lesser(steady, rate), fastest));
        }
        self.pursuit * dt + self.steady_part(own, before.is_fresh, view)
    }

    /// The part of the change from the body's `own` motion that is followed at once. That is the root's turn, and of the
    /// rest as much as a neck could do: a target that passes close by would otherwise whip the head round.
    fn steady_part(&mut self, own: Vec3, is_fresh: bool, &View { space, settings, agility, .. }: &View<'_>) -> Vec3 {
        let turned = angle_about(space.up, space.forward, space.motion.turned.inverse() * space.forward);
        let spin = lesser(own, Vec3::X * turned);
        let followed = if spin.length() > LEAP[0] + LEAP[1] * space.dt { Vec3::ZERO } else { spin };
        if space.dt <= 1e-6 {
            return if own.length() > LEAP[0] { Vec3::ZERO } else { own };
        }
        let rate = (own - spin) / space.dt;
        let change = (rate - self.sway).no_longer_than(if is_fresh { f32::MAX } else { agility * space.dt });
        self.sway = lesser(self.sway + change, rate).no_longer_than(SWAY_SPEED * settings.max_speed);
        followed + self.sway * space.dt
    }
}

/// For each angle, the lesser of two rates, or none if they disagree. A leap lasts one frame, so it never passes.
fn lesser(a: Vec3, b: Vec3) -> Vec3 {
    let lesser = |a: f32, b: f32| a.within(b.at_most(0.0), b.at_least(0.0));
    Vec3::new(lesser(a.x, b.x), lesser(a.y, b.y), 0.0)
}

/// One character's animated pose, as the gaze sees it.
pub(super) struct View<'a> {
    pub settings: &'a GazeSettings,
    pub space: &'a Space<'a>,
    pub pose: &'a [Transform],
    pub sight: Sight,
    /// The greatest angular acceleration that is followed.
    pub agility: f32,
}

impl View<'_> {
    /// The angles and the distance of a goal.
    fn angles_to(&self, goal: &Goal, before: &Attention) -> (Vec3, f32) {
        let line = goal.near(self.space, self.pose).position - self.sight.origin;
        let mut angles = angles_of(line, self.space);
        let is_behind = angles.x.abs() > 0.5 * (self.settings.max_yaw + PI);
        if before.goal.is_some() && is_behind && (angles.x - before.yaw).abs() > PI {
            angles.x += TAU * before.yaw.signum();
        }
        (angles, line.length())
    }

    fn turn_to(&self, angles: Vec3) -> Vec3 {
        self.shortest(within_limits(angles, self.settings) - self.sight.angles)
    }

    /// Only a gaze that can go right round may take the way behind.
    fn shortest(&self, turn: Vec3) -> Vec3 {
        if self.settings.max_yaw >= ALL_ROUND { wrapped(turn) } else { turn }
    }
}

fn within_limits(angles: Vec3, settings: &GazeSettings) -> Vec3 {
    let within =
        |angle: f32, limit: f32| angle - angle.signum() * soft_excess(angle.abs() - limit, SOFT_LIMIT.at_most(limit));
    // Straight overhead or underfoot every yaw is as good, and the least move of the target would swing it.
    let certainty = ((FRAC_PI_2 - angles.y.abs()) / (FRAC_PI_2 - settings.max_pitch).at_least(1e-3)).eased();
    let yaw = if settings.max_yaw >= ALL_ROUND { angles.x } else { within(angles.x, settings.max_yaw) * certainty };
    Vec3::new(yaw, within(angles.y, settings.max_pitch), 0.0)
}
