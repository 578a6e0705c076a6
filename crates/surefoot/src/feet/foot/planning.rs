//! Tracing the way ahead and choosing the next foothold.

use super::{Action, Foot, Situation};
use crate::Vec3;
use crate::feet::gait::Footprint;
use crate::feet::ground::{Foothold, Search, Touch};
use crate::feet::place::{Carry, Place, left_of, level, yaw_between};
use crate::math::Lane;

/// The most rays that the feet cast in a frame for their planning, all together.
const RAYS_A_FRAME: u32 = 28;
/// Beyond those, single rays check footholds and guesses.
const SPARE_RAYS: u32 = 3;
/// A way that is further than this to the side of the traced line, in leg lengths, is traced again.
const CORRIDOR: f32 = 0.06;
/// The rails run this share of the way from the middle of the sole to its sides.
const RAIL_SHARE: f32 = 0.9;
/// A plan among edges is kept until the ground has been traced again, unless the aim has moved by this much.
const ABANDONED: f32 = 0.3;
/// A heading that changes by more than this, in radians, is a change of plan.
const NEW_HEADING: f32 = 0.15;
/// Ground that has not been traced may climb from the root at this slope, which is that of steep stairs, and by this
/// many leg lengths. Anything higher may be a ceiling.
const UNSEEN_SLOPE: f32 = 0.7;
const UNSEEN_CLIMB: f32 = 1.0;

/// A foothold, and what it was chosen for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Plan {
    pub foothold: Foothold,
    /// Where the animation would have landed.
    pub aim: Place,
    /// The ground straight under the foothold when it was chosen.
    pub touch: Option<Touch>,
    /// The ground has not been traced that far yet.
    pub is_guess: bool,
    /// Of the way there.
    pub slope: f32,
    pub rise: Option<f32>,
    pub has_edges: bool,
}

/// What the next foothold is wanted for.
pub(super) struct Wish<'a> {
    pub aim: Place,
    pub footprint: &'a Footprint,
    /// How far the aim may move before the plan changes.
    pub tolerance: f32,
    /// What each leg length from the foothold that is already planned costs.
    pub loyalty: f32,
    /// How long to wait before tracing the way again.
    pub patience: f32,
}

impl Plan {
    pub fn shift(&mut self, by: Vec3) {
        self.foothold.place.point += by;
        self.aim.point += by;
        self.touch.iter_mut().for_each(|touch| touch.height += by.y);
    }

    pub fn carry(&mut self, by: &Carry) {
        let rise = by.travel(self.foothold.place.point).y;
        self.foothold.place.carry(by);
        self.aim.carry(by);
        self.touch.iter_mut().for_each(|touch| touch.height += rise);
    }

    /// The height at which it carries the body.
    pub fn support(&self) -> f32 {
        self.foothold.place.point.y - self.foothold.above_trend
    }

    /// How far the search moved it from the aim.
    pub fn chosen(&self) -> Vec3 {
        level(self.foothold.place.point - self.aim.point)
    }

    fn serves(&self, wish: &Wish<'_>) -> bool {
        let moved = level(self.aim.point - wish.aim.point);
        !self.is_guess
            && moved.dot(moved) <= wish.tolerance * wish.tolerance
            && yaw_between(self.aim.turn, wish.aim.turn).abs() < NEW_HEADING
    }
}

/// Moves `point` onto the ground by one ray, unless the frame's rays are already overspent.
pub(super) fn guess_ground(now: &mut Situation<'_, '_>, point: Vec3) -> Vec3 {
    if now.ground.rays > RAYS_A_FRAME + SPARE_RAYS {
        return point;
    }
    let (step, climb) = (now.settings.max_step, (UNSEEN_SLOPE * level(point).length()).at_most(UNSEEN_CLIMB));
    let touch = now.ground.touch(point, step + (climb - point.y).at_least(0.0), step + point.y.at_least(0.0));
    Vec3 { y: touch.map_or(point.y, |touch| touch.height), ..point }
}

impl Foot {
    /// Where the animation would put the base on its next landing.
    pub(super) fn animated_landing(&self, now: &Situation<'_, '_>) -> Place {
        let Place { point, turn } = now.outlook.landing;
        Place { point: Vec3 { y: self.hold.foothold.place.point.y, ..point }, turn }
    }

    /// Where a point of the body's floor will be in `seconds`, at the height of the last foothold.
    pub(super) fn ahead_of_root(&self, now: &Situation<'_, '_>, seconds: f32, point: Vec3) -> Place {
        let root = now.root.predict(seconds);
        Place { point: Vec3 { y: self.hold.foothold.place.point.y, ..root.point + root.turn * point }, turn: root.turn }
    }

    /// Works towards a plan for `wish`. Returns whether the way there must be laid again.
    #[inline]
    pub(super) fn plan(&mut self, now: &mut Situation<'_, '_>, wish: &Wish<'_>) -> bool {
        let is_served = self.profile.is_complete() && self.next.as_ref().is_some_and(|next| next.serves(wish));
        !is_served && self.plan_anew(now, wish)
    }

    fn plan_anew(&mut self, now: &mut Situation<'_, '_>, wish: &Wish<'_>) -> bool {
        if self.action == Action::Planted {
            self.profile.move_up_to(self.place.point);
        }
        let is_walking = now.beat.has_step && matches!(self.action, Action::Planted | Action::Striding);
        let stance_length = if is_walking { now.root.velocity.length() * now.beat.stance_time } else { 0.0 };
        let reach = now.settings.search_radius + now.settings.edge_margin + Search::uphill(stance_length);
        let [rear, front] = wish.footprint.room.along(wish.aim.turn.inverse() * self.profile.direction);
        let ((aim, aim_beside), (_, foot_beside)) =
            (self.profile.locate(wish.aim.point), self.profile.locate(self.place.point));
        let corridor = match (self.profile.is_complete(), &self.next) {
            // A trace that is under way is worth finishing, unless it has become useless.
            (false, _) => 4.0 * CORRIDOR,
            // A new step goes on along the last one's line only if that is still its own.
            (true, None) => 0.2 * CORRIDOR,
            (true, Some(_)) => CORRIDOR,
        };
        if aim_beside.abs().at_least(0.5 * foot_beside.abs()) < corridor
            && self.profile.starts_before(aim + rear - 0.5 * reach)
        {
            self.profile.extend_to(aim + front + reach);
        } else if self.retrace_in <= 0.0 {
            self.retrace(self.place.point, wish.aim, wish.footprint, reach);
            self.retrace_in = wish.patience;
        } else {
            return self.guess_meanwhile(now, wish);
        }
        self.profile.trace(now.ground, now.settings.max_step, RAYS_A_FRAME.saturating_sub(now.ground.rays));
        if !self.profile.is_complete() {
            // A swing that set off blind must not wait for all of the stairs to clear the first.
            let sees_more = self.action.is_swinging() && self.swing.is_blind && self.profile.has_edges();
            return self.guess_meanwhile(now, wish) || sees_more;
        }
        let earlier = self.next.filter(|next| !next.is_guess).map(|next| (next.foothold.place.point, wish.loyalty));
        let search = Search {
            aim: wish.aim,
            footprint: wish.footprint,
            radius: if self.action == Action::Braking { 0.0 } else { now.settings.search_radius },
            stance_length,
            earlier,
            settings: now.settings,
        };
        self.next = Some(self.choose(now, &search));
        true
    }

    /// Until the way has been traced again, one ray stands for the foothold. Returns whether that changes the plan.
    fn guess_meanwhile(&mut self, now: &mut Situation<'_, '_>, wish: &Wish<'_>) -> bool {
        let Some(next) = self.next.filter(|_| self.action != Action::Planted) else { return false };
        let (moved, old) = (level(wish.aim.point - next.aim.point), next.foothold.place);
        if moved.length() <= if next.has_edges { ABANDONED } else { 2.0 * wish.tolerance } {
            return false;
        }
        let point = old.point + moved + Vec3::Y * old.gradient().dot(moved);
        let place = Place::on_slope(guess_ground(now, point), wish.aim.turn, old.gradient());
        self.next = Some(Plan { foothold: Foothold { place, ..next.foothold }, aim: wish.aim, is_guess: true, ..next });
        true
    }

    /// Starts a profile that runs from under a foot at `from` to `reach` beyond one at `aim`.
    pub(super) fn retrace(&mut self, from: Vec3, aim: Place, footprint: &Footprint, reach: f32) {
        let way = level(aim.point - from);
        let direction = if way.length() > CORRIDOR { way / way.length() } else { aim.turn * Vec3::Z };
        let in_body = aim.turn.inverse() * direction;
        let ([rear, front], [right, left]) = (footprint.room.along(in_body), footprint.sole.beside(in_body));
        let distance = way.dot(direction);
        let span = [(distance - reach).at_most(-0.05) + rear, (distance + reach).at_least(0.0) + front];
        let offsets = [-RAIL_SHARE, RAIL_SHARE].map(|share| right.mix(left, 0.5 + 0.5 * share));
        // The line runs through the aim, so that a step on the spot still gets there.
        self.profile.restart(Vec3 { y: from.y, ..aim.point - direction * distance }, direction, span, offsets);
    }

    pub(super) fn choose(&self, now: &mut Situation<'_, '_>, search: &Search<'_>) -> Plan {
        let mut foothold = search.in_profile(&self.profile);
        // Among edges only the traced line is safe. Smooth ground carries on a little to its sides.
        let (along, beside) = self.profile.locate(search.aim.point);
        let aside = left_of(self.profile.direction) * if self.profile.has_edges() { 0.0 } else { beside };
        foothold.place.point += aside + Vec3::Y * foothold.place.gradient().dot(aside);
        let way = foothold.place.point - self.hold.foothold.place.point;
        let run = level(way).length();
        Plan {
            foothold,
            aim: Place { point: self.profile.origin + self.profile.direction * along + aside, ..search.aim },
            touch: now.ground.touch(foothold.place.point, now.settings.max_step, now.settings.max_step),
            is_guess: false,
            slope: if run > 0.5 { way.y / run } else { foothold.place.gradient().dot(now.root.heading * Vec3::Z) },
            rise: self.profile.rise_between(self.hold.foothold.place.point, foothold.place.point),
            has_edges: self.profile.has_edges(),
        }
    }
}
