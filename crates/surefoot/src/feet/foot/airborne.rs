//! A foot that follows the animation, and is only kept out of the ground.

use super::{Action, Foot, Footing, Situation};
use crate::Vec3;
use crate::feet::gait::Outline;
use crate::feet::ground::Touch;
use crate::feet::place::Place;
use crate::math::{Lane, Spring, closed_share};

/// How quickly the floor under a loose foot follows the rays, in seconds: going up, and going down.
const FLOOR_HALF_LIFE: [f32; 2] = [0.03, 0.05];
/// How far ahead a loose foot looks for a riser, in seconds.
const LOOK_AHEAD: f32 = 0.1;
/// A foot that is lifted this high, in leg lengths, no longer follows the ground down.
const CLEAR_OF_FLOOR: f32 = 0.15;

impl Foot {
    pub(super) fn start_loose(&mut self, now: &mut Situation<'_, '_>) {
        let touch = feel(now);
        self.floor.offset = touch.map_or(0.0, |touch| touch.height);
        self.place = self.loose_place(now, touch, 1.0);
    }

    pub(super) fn float(&mut self, now: &mut Situation<'_, '_>) {
        let was_loose = self.action == Action::Loose;
        if !was_loose {
            self.floor = Spring { offset: self.place.point.y, velocity: 0.0 };
            (self.action, self.next, self.surface) = (Action::Loose, None, Default::default());
        }
        let touch = feel(now);
        self.follow_floor(now, touch);
        let place = self.loose_place(now, touch, closed_share(FLOOR_HALF_LIFE[1], now.dt));
        if !was_loose {
            self.place.point += self.velocity * now.dt + self.slip;
            self.jump_to(place);
        } else if now.dt > 0.0 {
            self.velocity = (place.point - self.place.point) / now.dt;
        }
        self.place = place;
    }

    fn follow_floor(&mut self, now: &Situation<'_, '_>, touch: Option<Touch>) {
        let is_airborne = now.footing == Footing::Airborne;
        let goal = touch.map_or(if is_airborne { -1.0 } else { 0.0 }, |touch| touch.height);
        let underside = now.hips + now.pose.gap.at_least(0.0);
        if is_airborne && self.floor.offset < underside {
            // Nothing rests on the floor, so it can go anywhere under the foot unseen.
            self.floor.offset = goal.at_most(underside);
        }
        let half_life = FLOOR_HALF_LIFE[usize::from(goal < self.floor.offset)];
        let gap = Spring { offset: self.floor.offset - goal, ..self.floor }.decayed(half_life, now.dt);
        self.floor = Spring { offset: goal + gap.offset, ..gap };
    }

    /// `share` is how much of the way the foot tilts towards the ground in this frame.
    fn loose_place(&self, now: &Situation<'_, '_>, touch: Option<Touch>, share: f32) -> Place {
        let (floor, gap) = (self.floor.offset, now.pose.gap.at_least(0.0));
        let clear = now.hips.at_least(floor - gap);
        let height = match now.footing {
            Footing::Distant => floor,
            Footing::Airborne => clear,
            Footing::Firm | Footing::Tumbling => floor.mix(clear, (gap / CLEAR_OF_FLOOR).eased()),
        };
        let nearness = 1.0 - ((height + gap - floor) / (2.0 * CLEAR_OF_FLOOR)).eased();
        let gradient =
            touch.map_or(Vec3::ZERO, |touch| touch.gradient * nearness / touch.gradient.length().at_least(1.0));
        let point = now.root.heading * now.pose.base + Vec3::Y * height;
        Place::on_slope(point, now.root.heading, self.place.gradient().lerp(gradient, share))
    }
}

/// The highest ground that the foot is over or about to be over, with its height carried to under the base.
fn feel(now: &mut Situation<'_, '_>) -> Option<Touch> {
    let base = now.root.heading * now.pose.base;
    let mut offsets = [Vec3::ZERO; 3];
    if now.footing != Footing::Distant {
        let direction = now.root.velocity.normalize_or(now.root.heading * Vec3::Z);
        let [rear, .., front] = Outline::of(now.pose, now.root.heading.inverse() * direction).ahead;
        offsets = [direction * rear, direction * front, direction * front + now.root.velocity * LOOK_AHEAD];
    }
    let count = if now.footing == Footing::Distant { 1 } else { 2 + usize::from(now.root.is_moving()) };
    let max_step = now.settings.max_step;
    let touches = offsets[..count].iter().filter_map(|&offset| {
        let touch = now.ground.touch(base + offset, max_step, 1.2 * max_step)?;
        let is_walkable = touch.gradient.length() < 1.0;
        Some(if is_walkable { Touch { height: touch.height - touch.gradient.dot(offset), ..touch } } else { touch })
    });
    touches.max_by(|a, b| a.height.total_cmp(&b.height))
}
