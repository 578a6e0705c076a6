//! One foot's decisions: when it holds on, where it goes next and how it gets there.

mod clearance;
mod cramp;
mod draw;
mod hull;
mod limits;
mod loose;
mod outlook;
mod planning;
mod reach;
mod seat;
mod stance;
mod stepping;
mod support;
mod surface;
mod swing;

pub(super) use limits::Hanger;
pub(super) use outlook::{LookAhead, Outlook};
pub(super) use reach::{Ankle, room_under_heel};
pub(super) use seat::SeatFeet;

use self::cramp::Cramp;
use self::limits::Limit;
use self::planning::Plan;
use self::seat::Seating;
use self::stepping::Ending;
use self::swing::Swing;
use super::FeetSettings;
use super::body::LegPose;
use super::gait::{Beat, Stride};
use super::ground::{Ground, Profile, Surface};
use super::place::{Carry, Place, level};
use super::root::Root;
use super::state::Weights;
use crate::math::{Spring, Width, closed_share};
use crate::prefetch::prefetch_front;
use crate::{Quat, Vec3};

/// How quickly the difference that a change of plan leaves dies away, in seconds.
const BLEND_HALF_LIFE: f32 = 0.04;
/// On the level there is no ground to stay out of, and further to go.
const LEVEL_BLEND_HALF_LIFE: f32 = 0.13;
/// Unless the foot has just landed, and has only to get clear of a riser.
const LANDING_HALF_LIFE: f32 = 0.012;
/// A difference smaller than this has gone.
const BLENDED: f32 = 1e-6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Action {
    /// Locked to a foothold.
    Planted,
    /// On its way to one, in time with the animation.
    Striding,
    /// On its way to one in its own time, because the animation leaves it behind.
    Shuffling,
    /// Coming down as soon as it can, because the animation has landed before it.
    Braking,
    /// Following the animation, and only kept out of the ground.
    #[default]
    Loose,
}

impl Action {
    fn is_improvised(self) -> bool {
        matches!(self, Self::Shuffling | Self::Braking)
    }

    fn is_swinging(self) -> bool {
        !matches!(self, Self::Planted | Self::Loose)
    }
}

/// What the body lets its feet do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Footing {
    #[default]
    Firm,
    /// On the ground but not on its feet, as in a roll.
    Tumbling,
    Airborne,
    /// Too far away to be worth planning for.
    Distant,
}

/// What one foot has to go by in one frame.
pub(super) struct Situation<'a, 'w> {
    pub settings: &'a FeetSettings,
    pub ground: &'a mut Ground<'w>,
    pub root: &'a Root,
    pub pose: &'a LegPose,
    pub beat: &'a Beat,
    /// The swing that is under way or to come.
    pub stride: &'a Stride,
    pub outlook: &'a Outlook,
    pub footing: Footing,
    pub weights: Weights,
    /// The height of the body's own floor.
    pub hips: f32,
    /// It is this foot's turn to shuffle.
    pub may_shuffle: bool,
    pub dt: f32,
    /// What a swing is planned at.
    pub width: Width,
}

/// Places and heights are in ground space.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(super) struct Foot {
    pub action: Action,
    /// What is left of this frame's move: how it is seated, and then how its swing ends.
    seating: Seating,
    ending: Option<Ending>,
    /// The floor that the animated foot rides on, and its velocity over the surface.
    place: Place,
    velocity: Vec3,
    /// The floor that it is seen to ride on, once its move is finished.
    shown: Place,
    /// What is left to blend from changes of plan.
    blend: Spring<Vec3>,
    blend_turn: Quat,
    /// How far it is raised off its way, so as to meet the ground as the clip meets its floor.
    seat: f32,
    /// How far a weak lock lets it follow the animation.
    slip: Vec3,
    /// Where it stands, or last stood.
    hold: Plan,
    next: Option<Plan>,
    pub surface: Surface,
    /// Seconds until the ground under a planted foot is checked, and until its way may be traced again.
    check_in: f32,
    retrace_in: f32,
    /// Seconds for which a surface that can move may still be near.
    pub watch_for: f32,
    /// The ground under a loose foot, smoothed, and the highest that it was last free to pass over.
    floor: Spring<f32>,
    passed_over: f32,
    was_airborne: bool,
    /// This foot's part in the line that the hips follow, and its rate.
    pub support: Spring<f32>,
    pub limits: Limit,
    cramp: Cramp,
    swing: Swing,
    profile: Profile,
}

impl Foot {
    #[inline]
    pub fn prefetch(&self) {
        prefetch_front(self, core::mem::offset_of!(Self, swing) + core::mem::offset_of!(Swing, path));
        self.profile.prefetch();
    }

    /// The parts of its swing and of the ground that are near it. It reads what [`prefetch`](Self::prefetch) fetches.
    #[inline]
    pub fn prefetch_way(&self) {
        self.swing.prefetch_present();
        self.profile.prefetch_near();
    }

    /// Keeps everything where it is in the world, now that ground space's origin has `moved`.
    #[inline]
    pub fn stay_behind(&mut self, moved: Vec3) {
        for point in [&mut self.place.point, &mut self.swing.origin, &mut self.profile.origin] {
            *point -= moved;
        }
        self.plans().for_each(|plan| plan.shift(-moved));
        self.floor.offset -= moved.y;
        self.passed_over -= moved.y;
        self.support.offset -= moved.y;
        self.limits.shift(-moved.y);
    }

    /// Takes everything along with the surface that it is fixed to.
    pub fn carry(&mut self, by: &Carry) {
        let rise = by.travel(self.place.point).y;
        self.place.carry(by);
        self.velocity = by.turn * self.velocity;
        self.plans().for_each(|plan| plan.carry(by));
        self.swing.carry(by);
        self.profile.carry(by);
        self.floor.offset += rise;
        self.support.offset += rise;
        self.limits.shift(rise);
    }

    fn plans(&mut self) -> impl Iterator<Item = &mut Plan> {
        core::iter::once(&mut self.hold).chain(&mut self.next)
    }

    /// Puts the foot where it belongs at once, with nothing to blend from.
    pub fn start(&mut self, now: &mut Situation<'_, '_>) {
        *self = Self::default();
        self.start_loose(now);
        if now.footing == Footing::Firm && now.beat.planted {
            self.take_hold(now, now.settings.search_radius);
            self.hold.foothold.fault = 0.0;
        }
        (self.blend, self.blend_turn) = Default::default();
        (self.shown, self.support.offset) = (self.adjusted_place(), self.place.point.y);
    }

    /// The first part of a frame's move. It is seated next, and then [finished](Self::finish).
    pub fn advance(&mut self, now: &mut Situation<'_, '_>) {
        self.seating = Seating::AsItIs;
        if (self.blend != Spring::default()) | (self.blend_turn != Quat::IDENTITY) {
            self.decay_blend(now.dt);
        }
        self.retrace_in -= now.dt;
        self.watch_for -= now.dt;
        let Beat { planted, has_step, .. } = *now.beat;
        // A walk that fades in at the very end of a swing leaves no time to make it.
        let is_due = !planted && now.beat.to_landing >= stepping::COMMITTED;
        match self.action {
            _ if now.footing != Footing::Firm || now.weights.lock <= 0.0 || !(planted || has_step) => self.float(now),
            Action::Loose if planted => {
                self.float(now);
                self.take_hold(now, 2.0 * now.settings.edge_margin);
            }
            Action::Loose if self.is_too_late(now) => self.float(now),
            Action::Loose => self.lift_off(now),
            Action::Planted | Action::Shuffling | Action::Braking if is_due => self.lift_off(now),
            Action::Planted => self.stand(now),
            _ => self.continue_swing(now),
        }
    }

    /// On two legs, `other_foothold` is the height at which the other foot stands during this one's swing.
    pub fn finish(&mut self, now: &mut Situation<'_, '_>, other_foothold: Option<f32>) {
        match self.ending.take() {
            Some(Ending::Land) => self.land(now),
            Some(Ending::LetGo) => self.float(now),
            None => {}
        }
        if self.action != Action::Loose {
            self.unwind(now);
        }
        self.slip = Vec3::ZERO;
        if now.weights.lock < 1.0 {
            self.slip = self.strayed(now.root, now.pose) * (now.weights.lock - 1.0);
            self.slip.y = self.place.gradient().dot(self.slip);
        }
        (self.shown, self.was_airborne) = (self.adjusted_place(), now.footing == Footing::Airborne);
        self.follow_support(now);
        self.follow_cramp(now, other_foothold);
    }

    fn decay_blend(&mut self, dt: f32) {
        let level = if self.action == Action::Planted { LANDING_HALF_LIFE } else { LEVEL_BLEND_HALF_LIFE };
        let [along, up] = [level, BLEND_HALF_LIFE].map(|half_life| self.blend.decayed(half_life, dt));
        self.blend = Spring {
            offset: Vec3 { y: up.offset.y, ..along.offset },
            velocity: Vec3 { y: up.velocity.y, ..along.velocity },
        };
        if self.blend.offset.length() + self.blend.velocity.length() < BLENDED {
            self.blend = Spring::default();
        }
        self.blend_turn = self.blend_turn.nlerp(Quat::IDENTITY, closed_share(BLEND_HALF_LIFE, dt));
        if self.blend_turn.vector().length() < BLENDED {
            self.blend_turn = Quat::IDENTITY;
        }
    }

    /// Moves to `place` at once, leaving the difference to be blended.
    fn jump_to(&mut self, place: Place) {
        self.blend.offset += self.place.point + Vec3::Y * self.seat - place.point;
        self.blend_turn = (self.blend_turn * self.place.turn * place.turn.inverse()).normalize();
        (self.place, self.seat) = (place, 0.0);
    }

    /// Its place with everything that is added to that.
    #[inline]
    fn adjusted_place(&self) -> Place {
        let point = self.place.point + self.blend.offset + self.slip;
        let turn = if self.blend_turn == Quat::IDENTITY { self.place.turn } else { self.blend_turn * self.place.turn };
        Place { point: Vec3 { y: point.y + self.seat, ..point }, turn }
    }

    /// How far it is, on the level, from where the animation has it.
    fn strayed(&self, root: &Root, pose: &LegPose) -> Vec3 {
        level(self.place.point - root.heading.yawed(pose.base))
    }

    pub fn is_supported(&self) -> bool {
        self.action == Action::Planted && self.hold.foothold.has_ground
    }

    /// Where it stands or last stood, and on which surface.
    pub fn last_foothold(&self) -> (Place, u64) {
        (self.hold.foothold.place, self.hold.touch.map_or(0, |touch| touch.surface))
    }

    /// The slope and the rise of the stairs on the way to its next foothold, or else on the way to its last.
    pub fn terrain(&self) -> (f32, Option<f32>) {
        (self.next_or_last().slope, self.next_or_last().rise)
    }

    #[inline]
    fn next_or_last(&self) -> &Plan {
        self.next.as_ref().unwrap_or(&self.hold)
    }
}
