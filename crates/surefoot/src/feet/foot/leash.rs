//! Holding a foot still, and letting go before that looks worse than a step.

use super::context::FootContext;
use super::shape::MOST_TWIST;
use super::{CLEAR, Foot};
use crate::feet::gait::StepPhase;
use crate::feet::glide::{at_rest, glide, no_harder_than};
use crate::feet::ground::Ground;
use crate::math::{Lane, Spring, Vec3, closed_share};

/// How far a lock may take a foot from its goal, in leg lengths, and how far towards the other leg.
const LEASH: f32 = 0.33;
const INWARD_LEASH: f32 = 0.2;
/// A cycle's own stances are uneven, and soon over, so along its way they get this much.
const STRIDING_LEASH: f32 = 0.7;
/// But no foot is left this far behind its hip, if that is this much further than the animation has it.
const LUNGE: [f32; 2] = [0.5, 0.18];
/// A foot lets go this many seconds before the leash would be taut.
const NOTICE: f32 = 0.015;
/// The shares of the leash at which a foot with no step to come takes its turn to step: while the root moves, and once
/// it has rested for this many seconds.
const RESTLESS: [f32; 2] = [0.36, 0.25];
const RESTED: f32 = 0.13;
/// Under a root at rest, a foot that this many steps have not settled waits this many seconds before each further one.
const MOST_FIDGETS: f32 = 2.0;
const PATIENCE: f32 = 3.0;
/// A foot that is this far out of reach has to go.
const MOST_STRAIN: f32 = 0.039;
/// Late in a stance it lifts off once it is this far out: if another foot is down, and if none is.
const SPENT: [f32; 2] = [0.016, 0.11];
/// Earlier in one it is borne for longer.
const STRIDING_STRAIN: f32 = 0.13;
/// One that is this near to it lifts off up to this many seconds early.
const NEARLY_STRAIGHT: f32 = 0.023;
const EARLY_LIFT_OFF: f32 = 0.004;
/// The seconds that a step of its own takes.
const OWN_STEP: f32 = 0.11;
/// How fast a free foot may move away from its goal of its own accord, in leg lengths a second.
const DRIFT: f32 = 0.4;
/// It starts to hang back this many seconds before it would pass its foothold.
const WALL_NOTICE: f32 = 0.15;
/// A free foot is at its goal within this many seconds, so that it can drop straight onto it.
const LONGEST_GLIDE: f32 = 0.18;
/// But it takes at least this long.
const SHORTEST_GLIDE: f32 = 0.045;
/// The hardest that an offset accelerates, in leg lengths a second squared: standing, and more for each unit of speed.
const HARDEST: [f32; 2] = [60.0, 32.0];

impl Foot {
    /// How much it needs a step of its own. At 1 it cannot wait for its turn.
    pub(in crate::feet) fn restlessness(&self, now: &FootContext<'_>) -> f32 {
        if !self.is_locked {
            return 0.0;
        }
        let off = self.offset.offset + self.offset.velocity * NOTICE - self.goal;
        let off = now.root.heading.inverse().yawed(off);
        // A leg that sprawls has the more room to each side.
        let (side, room) = (now.rest_aside.signum(), 0.5 * now.rest_aside.abs());
        let inward = -off.x * side / INWARD_LEASH.at_least(room);
        let twist = (self.shape.twist.offset + self.shape.twist.velocity * NOTICE).abs() / MOST_TWIST;
        let (along, strain) = if now.phase.has_rhythm {
            (
                self.offset.offset.distance(self.goal) / STRIDING_LEASH,
                if self.straightening > 0.0 { self.strain / STRIDING_STRAIN } else { 0.0 },
            )
        } else {
            (off.z / LEASH, self.strain / MOST_STRAIN)
        };
        // A leg that is left far behind the animation's makes a lunge.
        let behind = -now.root.heading.inverse().yawed(self.base()).z + now.pose.stretch.hip.z;
        let is_leaving = now.phase.has_rhythm && now.phase.to_lift_off < 0.7 * OWN_STEP;
        let lunge = if is_leaving { 0.0 } else { (behind / LUNGE[0]).at_most(-off.z / LUNGE[1]) };
        let along = along.abs().at_least(lunge);
        Vec3::new(off.x / LEASH.at_least(room), 0.0, along)
            .length()
            .at_least(inward)
            .at_least(twist.at_most(0.9))
            .at_least(strain)
    }

    /// Whether it is out of reach near the end of its stance, and may as well start its swing. Only a clip can foretell
    /// that end surely enough for the last foot to leave the ground early.
    pub(in crate::feet) fn is_spent(&self, phase: &StepPhase, is_relieved: bool, is_foretold: bool) -> bool {
        let borne = match () {
            () if phase.to_lift_off < EARLY_LIFT_OFF && (is_foretold || is_relieved) => {
                -NEARLY_STRAIGHT - NOTICE * self.straightening
            }
            () if is_relieved => SPENT[0],
            () => SPENT[1],
        };
        phase.is_past_mid_stance() && self.strain > borne
    }

    /// Decides whether it is locked. A foot that bears weight and touches the ground always is, so the leash works by
    /// lifting it.
    pub(super) fn mind_the_leash(&mut self, now: &FootContext<'_>, ground: &Ground) {
        self.own_step = if now.phase.bears { (self.own_step - now.dt).at_least(0.0) } else { 0.0 };
        if self.is_locked && !now.phase.has_rhythm {
            (self.goal, _) = self.choose_foothold(&self.shape.print.moved(self.fitted.offset), now, ground);
        }
        let needed = match () {
            () if !now.may_step || now.phase.has_rhythm => 1.0,
            () => RESTLESS[usize::from(now.root.rested > RESTED)],
        };
        self.fidgets = if now.root.rested > RESTED { (self.fidgets - now.dt / PATIENCE).at_least(0.0) } else { 0.0 };
        if now.phase.bears && now.dt > 0.0 && self.fidgets < MOST_FIDGETS && self.restlessness(now) >= needed {
            (self.own_step, self.fidgets) = (OWN_STEP, self.fidgets + 1.0);
        }
        self.is_locked = now.phase.bears && self.own_step <= 0.0 && now.lock > 0.0;
    }

    /// How much of the travel of the point in contact is a slip. With the root and the ground at rest, the clip means it.
    pub(super) fn grip(&self, now: &FootContext<'_>) -> f32 {
        if now.root.is_active() || self.surface.has_moved { now.lock } else { 0.0 }
    }

    /// Whether a take moves it along the floor, where it keeps its offset rather than be seen to slide.
    pub(super) fn is_dragged(&self, now: &FootContext<'_>) -> bool {
        now.is_take && !now.phase.has_rhythm && !now.is_airborne && self.own_step <= 0.0 && now.gap < CLEAR
    }

    /// Takes out the `slip` of the point in contact.
    pub(super) fn hold(&mut self, slip: Vec3, now: &FootContext<'_>) {
        if now.dt > 0.0 {
            let offset = self.offset.offset - slip;
            // The root's rounding would otherwise be flung on when it lifts.
            let velocity =
                self.offset.velocity.lerp((offset - self.offset.offset) / now.dt, closed_share(0.012, now.dt));
            self.offset = Spring { offset, velocity };
        }
    }

    /// A foot that a wall will cut short swings as animated until it is nearly there, rather than hang back all the way.
    fn present_goal(&self, now: &FootContext<'_>) -> Vec3 {
        if !self.landing.is_foreseen {
            return self.goal;
        }
        let soon = self.fitted.offset + self.fitted.velocity * WALL_NOTICE.at_most(now.phase.to_landing.at_least(0.0));
        let overshoot = (self.landing.base.offset - soon).dot(self.goal.normalize_or(Vec3::ZERO));
        self.goal.no_longer_than(overshoot.at_least(now.settings.search_radius))
    }

    pub(super) fn glide_to_goal(&mut self, now: &FootContext<'_>) {
        // It drifts on only while the animation is leaving it behind, so it is not flung when the root stops.
        let goal = self.present_goal(now);
        let away = (self.offset.offset - goal).normalize_or(Vec3::ZERO);
        let flung = self.offset.velocity.dot(away) - (-self.fitted.velocity.dot(away)).at_least(0.0) - DRIFT;
        self.offset.velocity -= away * flung.at_least(0.0);
        let next =
            glide(self.offset, at_rest(goal), self.landing.seconds.within(SHORTEST_GLIDE, LONGEST_GLIDE), now.dt);
        let most = (HARDEST[0] + HARDEST[1] * now.root.speed) * now.dt;
        self.offset = no_harder_than(self.offset, next, most, now.dt, Vec3::length).settled();
    }
}
