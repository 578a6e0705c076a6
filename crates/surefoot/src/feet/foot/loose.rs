//! A foot that follows the animation, and is only kept out of the ground.

use super::{Action, Foot, Footing, Situation};
use crate::Vec3;
use crate::feet::ground::Touch;
use crate::feet::place::{Place, level};
use crate::math::{Lane, Spring, closed_share};

/// How quickly the floor under a loose foot follows the rays, in seconds: going up, and going down.
const FLOOR_HALF_LIFE: [f32; 2] = [0.022, 0.06];
/// How far ahead a loose foot looks for a riser, in seconds.
const LOOK_AHEAD: f32 = 0.1;
/// Ground that is this far above the underside of a foot is in its way.
const BLOCKING: f32 = 0.05;
/// A foot that is lifted this high, in leg lengths, no longer follows the ground down.
const CLEAR_OF_FLOOR: f32 = 0.15;

impl Foot {
    pub(super) fn start_loose(&mut self, now: &mut Situation<'_, '_>) {
        let (touch, _) = self.feel(now);
        self.floor.offset = touch.map_or(0.0, |touch| touch.height);
        self.place = self.loose_place(now, touch, 1.0);
    }

    pub(super) fn float(&mut self, now: &mut Situation<'_, '_>) {
        let animated = now.root.heading * now.pose.base;
        let velocity = now.root.velocity + now.root.heading * now.pose.base_travel / now.dt.at_least(1e-6);
        let was_loose = self.action == Action::Loose;
        if !was_loose {
            let point = self.place.point + self.velocity * now.dt + self.slip;
            self.blend.offset += level(point - animated);
            self.blend.velocity += level(self.velocity) - velocity;
            self.place.point = Vec3 { y: point.y, ..animated };
            self.floor = Spring { offset: point.y, velocity: self.velocity.y };
            (self.action, self.next, self.surface) = (Action::Loose, None, Default::default());
            self.profile.forget();
        }
        self.velocity = velocity;
        let (touch, under) = self.feel(now);
        // A pose that lowers the foot into level ground has met no riser.
        let underside = self.adjusted_place().point.y + now.pose.gap.at_least(0.0);
        let passable = if was_loose { underside.at_least(self.passed_over) } else { underside };
        let is_blocked = under > passable + BLOCKING;
        self.passed_over = if is_blocked { passable } else { under };
        if is_blocked {
            // It has met a riser, and waits there until it has risen.
            self.blend.offset += level(self.place.point - animated);
            self.blend.velocity = Vec3 { y: self.blend.velocity.y, ..-velocity };
        }
        self.follow_floor(now, touch);
        let place = self.loose_place(now, touch, closed_share(FLOOR_HALF_LIFE[1], now.dt));
        if was_loose { self.place = place } else { self.jump_to(place) }
    }

    fn follow_floor(&mut self, now: &Situation<'_, '_>, touch: Option<Touch>) {
        let is_airborne = now.footing == Footing::Airborne;
        let goal = touch.map_or(if is_airborne { -1.0 } else { 0.0 }, |touch| touch.height);
        self.floor.offset += touch.map_or(0.0, |touch| touch.gradient.dot(self.velocity).within(-3.0, 3.0) * now.dt);
        let underside = now.hips + now.pose.gap.at_least(0.0);
        if self.was_airborne && !is_airborne && self.floor.offset < now.hips {
            self.floor = Spring { offset: now.hips, velocity: 0.0 };
        }
        if is_airborne && self.floor.offset < underside {
            // Nothing rests on the floor, so it can go anywhere under the foot unseen.
            self.floor.offset = goal.at_most(underside);
        }
        // A floor that is still holding the foot up only needs to let it down.
        let goal = if is_airborne && self.floor.offset > underside { goal.at_least(underside - 0.05) } else { goal };
        let half_life = FLOOR_HALF_LIFE[usize::from(goal < self.floor.offset)];
        self.floor = self.floor.towards(goal, half_life, now.dt);
    }

    /// `share` is how much of the way the foot tilts towards the ground in this frame.
    fn loose_place(&self, now: &Situation<'_, '_>, touch: Option<Touch>, share: f32) -> Place {
        let (floor, gap) = (self.floor.offset, now.pose.gap.at_least(0.0));
        let clear = now.hips.at_least(floor - gap);
        let height = match now.footing {
            Footing::Distant => floor,
            // Hips that take off from a crouch pick the feet up gradually.
            Footing::Airborne => {
                let width = (-now.hips).within(0.0, CLEAR_OF_FLOOR);
                let overlap = (width - (now.hips - floor + gap).abs()).at_least(0.0);
                clear + overlap * overlap / (4.0 * width).at_least(1e-6)
            }
            Footing::Firm | Footing::Tumbling => floor.mix(clear, (gap / CLEAR_OF_FLOOR).eased()),
        };
        let nearness = 1.0 - ((height + gap - floor) / (2.0 * CLEAR_OF_FLOOR)).eased();
        let gradient =
            touch.map_or(Vec3::ZERO, |touch| touch.gradient * nearness / touch.gradient.length().at_least(1.0));
        let point = now.root.heading * now.pose.base + Vec3::Y * height;
        Place::on_slope(point, now.root.heading, self.place.gradient().lerp(gradient, share))
    }

    /// The highest ground that the foot is over or about to be over, with its height carried to under the base;
    /// and the height of the highest that it is over.
    fn feel(&self, now: &mut Situation<'_, '_>) -> (Option<Touch>, f32) {
        let (pose, heading) = (now.pose, now.root.heading);
        let base = heading * pose.base + level(self.blend.offset);
        let (above, below) = (now.settings.max_step + self.floor.offset.within(0.0, 0.5), 1.2 * now.settings.max_step);
        if now.footing == Footing::Distant {
            return (now.ground.touch(base, above, below), f32::MIN);
        }
        let outermost = |direction: Vec3| {
            let point = pose.points.iter().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
            heading * level(point.unwrap_or(pose.base) - pose.base + direction * (0.6 * now.settings.edge_margin))
        };
        let corners =
            [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, z)| outermost(Vec3::new(0.7 * x, 0.0, z)));
        // One that is about to land need not rise for stairs beyond its landing, towards which it slows down.
        let will_land = now.footing == Footing::Firm && now.beat.has_step;
        let seconds = if will_land { LOOK_AHEAD.at_most(0.5 * now.beat.to_landing) } else { LOOK_AHEAD };
        let travel = level(self.velocity) * seconds;
        let leading = corners.into_iter().max_by(|a, b| a.dot(travel).total_cmp(&b.dot(travel)));
        let ahead = leading.filter(|_| travel.length() > 0.01).map(|corner| corner + travel);
        let tilt = self.place.gradient();
        let mut touch = |offset: Vec3| {
            let touch = now.ground.touch(base + offset, above, below)?;
            Some(Touch { height: touch.height - tilt.dot(offset), ..touch })
        };
        let higher = |a: Touch, b: Touch| if b.height > a.height { b } else { a };
        let under = corners.into_iter().filter_map(&mut touch).reduce(higher);
        (under.into_iter().chain(ahead.and_then(touch)).reduce(higher), under.map_or(f32::MIN, |under| under.height))
    }
}
