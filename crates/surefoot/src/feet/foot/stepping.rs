//! A foot that is on its way to a foothold.

use super::planning::{Plan, Wish, guess_ground};
use super::swing::{Route, Swing};
use super::{Action, Foot, Seating, Situation};
use crate::Vec3;
use crate::feet::gait::{Footprint, Stride};
use crate::feet::ground::Foothold;
use crate::feet::place::{Place, level};
use crate::math::Lane;

/// Past this share of a swing, or if catching up takes more leg lengths a second squared than this, a loose foot is
/// left to land by itself.
const TOO_LATE: f32 = 0.7;
const TOO_HARD: f32 = 100.0;
/// With fewer seconds than this to go, the plan stands.
pub(super) const COMMITTED: f32 = 0.12;
/// How hard a foot may be steered towards a new aim, in leg lengths a second squared.
const STEERING: f32 = 50.0;
/// A step that the animation does not make takes this many seconds, and is lifted by this many leg lengths.
const SHUFFLE_SECONDS: f32 = 0.3;
const SHUFFLE_ARCH: f32 = 0.07;
/// A foot stops at this many leg lengths a second squared, and over at least this many seconds.
const BRAKING: f32 = 70.0;
const SHORTEST_BRAKING: f32 = 0.06;
/// Faster than this, in leg lengths a second, the body needs every foot that the animation has put down.
const WALKING_OFF: f32 = 0.35;
/// A foot this near to where a standing animation puts it down needs no more of a step.
const NEAR_ENOUGH: f32 = 0.15;
/// A foot that is this far from where the animation has it, in leg lengths, is not making the step that was expected.
const LOST: f32 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Ending {
    Land,
    LetGo,
}

impl Foot {
    pub(super) fn is_too_late(&self, now: &Situation<'_, '_>) -> bool {
        let seconds = now.beat.to_landing;
        let missed =
            level(self.animated_landing(now).point - self.adjusted_place().point - self.velocity * (0.5 * seconds));
        now.beat.phase > TOO_LATE || 6.0 * missed.length() > TOO_HARD * seconds * seconds
    }

    /// Starts the animation's swing.
    pub(super) fn lift_off(&mut self, now: &mut Situation<'_, '_>) {
        let beat = now.beat;
        if self.action == Action::Loose {
            self.hold = Plan::guess(Place { point: Vec3 { y: self.floor.offset, ..self.place.point }, ..self.place });
        }
        self.leave_ground(now, Action::Striding);
        let wish = Wish {
            aim: self.animated_landing(now),
            footprint: &now.stride.footprint,
            tolerance: 0.03,
            loyalty: 0.0,
            patience: 0.0,
        };
        self.plan(now, &wish);
        let first_phase = (beat.phase - now.dt / beat.stride_time).at_least(0.0);
        self.route(now, wish.aim, now.stride, first_phase, beat.to_landing + now.dt);
        self.follow_swing(now, beat.to_landing);
    }

    /// Starts a step that the animation does not make.
    pub(super) fn shuffle(&mut self, now: &mut Situation<'_, '_>) {
        self.improvise(now, Action::Shuffling, self.shuffle_aim(now, SHUFFLE_SECONDS), SHUFFLE_SECONDS);
    }

    /// Comes down wherever it can stop.
    fn brake(&mut self, now: &mut Situation<'_, '_>) {
        let seconds = (self.velocity.length() / BRAKING).at_least(SHORTEST_BRAKING);
        let aim =
            Place { point: self.place.point + level(self.velocity) * (0.5 * seconds), turn: self.place.heading() };
        self.improvise(now, Action::Braking, aim, seconds);
    }

    fn improvise(&mut self, now: &mut Situation<'_, '_>, action: Action, aim: Place, seconds: f32) {
        let was_swinging = self.action.is_swinging();
        self.leave_ground(now, action);
        self.next = None;
        let stride = Stride::plain(now.pose, seconds, 0.0);
        self.plan(now, &Wish { aim, footprint: &stride.footprint, tolerance: 0.0, loyalty: 0.0, patience: 0.0 });
        self.route(now, aim, &stride, 0.0, seconds);
        if was_swinging {
            self.follow_swing(now, seconds - now.dt);
        }
    }

    fn leave_ground(&mut self, now: &Situation<'_, '_>, action: Action) {
        // A plan on another surface has been carried along by the wrong one.
        if self
            .next
            .and_then(|next| next.touch)
            .is_some_and(|touch| now.ground.surface(touch.surface).differs_from(&self.surface))
        {
            self.next = None;
            self.profile.forget();
        }
        // The way starts from where the foot is seen to be.
        let blend = core::mem::take(&mut self.blend);
        (self.place.point, self.velocity) = (self.place.point + blend.offset, self.velocity + blend.velocity);
        (self.action, self.retrace_in, self.seating) = (action, 0.0, Seating::AsItIs);
    }

    /// Far enough ahead that the foot has a while before it is left behind again.
    fn shuffle_aim(&self, now: &Situation<'_, '_>, seconds_left: f32) -> Place {
        self.ahead_of_root(now, seconds_left + 0.5 * SHUFFLE_SECONDS, now.pose.base)
    }

    pub(super) fn continue_swing(&mut self, now: &mut Situation<'_, '_>) {
        let beat = now.beat;
        let is_walking = beat.has_step && now.root.velocity.length() > WALKING_OFF;
        if self.action == Action::Shuffling
            && is_walking
            && self.swing.seconds_left > COMMITTED
            && self.strayed(now.root, now.pose).length() < 2.0 * NEAR_ENOUGH
        {
            return self.brake(now);
        }
        let is_cut_short = self.action == Action::Striding && beat.planted;
        if is_cut_short && self.swing.seconds_left > COMMITTED {
            let is_far =
                self.strayed(now.root, now.pose).length() > NEAR_ENOUGH || self.velocity.length() > 2.0 * WALKING_OFF;
            return if is_far && !is_walking { self.shuffle(now) } else { self.brake(now) };
        }
        let seconds_left = match self.action {
            Action::Striding if !beat.planted => beat.to_landing,
            // The animation has landed a little early, so the foot hurries after it.
            Action::Striding => self.swing.seconds_left - 1.5 * now.dt,
            _ => self.swing.seconds_left - now.dt,
        };
        let is_guess = self.next.as_ref().is_none_or(|next| next.is_guess);
        if !is_cut_short && (seconds_left > COMMITTED || is_guess && seconds_left > 0.0) {
            self.reconsider(now, seconds_left + now.dt);
        }
        self.follow_swing(now, seconds_left);
        if seconds_left <= 0.0 && beat.planted {
            self.ending = Some(Ending::Land);
        } else if self.action == Action::Striding
            && self.swing.phase() > TOO_LATE
            && self.strayed(now.root, now.pose).length() > LOST + 0.2 * now.root.velocity.length()
        {
            self.ending = Some(Ending::LetGo);
        }
    }

    /// Corrects the plan in flight, less and less as the landing nears.
    fn reconsider(&mut self, now: &mut Situation<'_, '_>, seconds: f32) {
        let is_striding = self.action == Action::Striding;
        let (mut aim, footprint) = match (self.action, &self.next) {
            (Action::Striding, _) => (self.animated_landing(now), now.stride.footprint),
            (Action::Braking, Some(next)) => (next.aim, Footprint::of(now.pose)),
            _ => (self.shuffle_aim(now, seconds), Footprint::of(now.pose)),
        };
        if let Some(next) = &self.next {
            let (change, most) = (level(aim.point - next.aim.point), STEERING * seconds * seconds / 6.0);
            aim.point -= change * (1.0 - most / change.length().at_least(most));
        }
        let wish = Wish {
            aim,
            footprint: &footprint,
            tolerance: 0.02 + 0.01 / seconds,
            loyalty: 1.5 / seconds,
            patience: 0.05,
        };
        if self.plan(now, &wish) {
            if is_striding {
                self.route(now, aim, now.stride, self.swing.phase(), seconds);
            } else {
                self.route(now, aim, &Stride::plain(now.pose, SHUFFLE_SECONDS, 0.0), self.swing.phase(), seconds);
            }
        }
    }

    /// Lays the way from where the foot is to its next foothold, or to `aim` if none has been chosen yet.
    fn route(&mut self, now: &mut Situation<'_, '_>, aim: Place, stride: &Stride, first_phase: f32, seconds: f32) {
        let next = *self.next.get_or_insert_with(|| Plan::guess(Place { point: guess_ground(now, aim.point), ..aim }));
        if let Some(touch) = next.touch.filter(|touch| touch.surface != self.surface.id) {
            self.surface = now.ground.surface(touch.surface);
        }
        let mut to = next.foothold.place;
        if stride.direction.dot(to.heading().inverse() * self.profile.direction) > 0.85 && !next.is_guess {
            to.point.y += self.seat_on_landing(&to, &stride.at(1.0).outline);
        }
        self.place.point.y += core::mem::take(&mut self.seat);
        let arch = if self.action == Action::Shuffling { SHUFFLE_ARCH } else { 0.0 };
        let shortfall = (stride.at(first_phase).outline.gap() - now.pose.gap.at_least(0.0)).at_least(0.0);
        let edge_margin = now.settings.edge_margin;
        let route = Route {
            from: self.place,
            velocity: self.velocity,
            to,
            seconds,
            speed: now.root.velocity.length(),
            stride,
            first_phase,
            shortfall,
            arch,
            edge_margin,
            width: now.width,
        };
        self.swing = Swing::plan(&route, &self.profile);
    }

    fn follow_swing(&mut self, now: &Situation<'_, '_>, seconds_left: f32) {
        self.swing.advance(now.dt, seconds_left);
        (self.place, self.velocity) = self.swing.present();
        let gap = if self.action == Action::Striding { now.stride.at(self.swing.phase()).outline.gap() } else { 0.0 };
        self.seating = Seating::InSwing(gap);
    }

    pub(super) fn land(&mut self, now: &mut Situation<'_, '_>) {
        match self.next.filter(|next| !next.is_guess) {
            Some(next) => {
                self.seat += self.place.point.y - next.foothold.place.point.y;
                (self.hold, self.place) = (next, next.foothold.place);
                if self.action == Action::Shuffling {
                    // This was the best within reach, so another shuffle would find no better.
                    self.hold.foothold.fault = 0.0;
                }
                self.plant(now);
            }
            None => self.take_hold(now, 0.0),
        }
    }
}

impl Plan {
    fn guess(aim: Place) -> Self {
        Self { foothold: Foothold { place: aim, ..Foothold::default() }, aim, is_guess: true, ..Self::default() }
    }
}
