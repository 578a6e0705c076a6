//! Keeping an arm that has a target out of the trunk: the hand goes round it, and the elbow and shoulder make room.
//!
//! None of it moves a palm that is on its goal. Whatever could flip from one side to the other is eased.

use core::f32::consts::FRAC_PI_2;

use super::arm::Arm;
use super::torso::TorsoShape;
use crate::math::scalar::soft_excess;
use crate::math::{Ease, Lane, Quat, Transform, Vec3, angle_between};
use crate::near::{SmoothedGoal, Space};

/// The half-lives, in seconds, of the elbow, of the shoulder and the hand, and of a change in the way that they go.
const ELBOW_HALF_LIFE: f32 = 0.09;
const HAND_HALF_LIFE: f32 = 0.15;
const WAY_HALF_LIFE: f32 = 0.25;
/// In radians: the most that the elbow swivels, the shoulder comes round, and an arm that falls short turns aside.
const MOST_SWIVEL: f32 = 2.2;
const MOST_SHRUG: f32 = 0.5;
const MOST_ASIDE: f32 = 1.6;
/// A turn of one radian is as bad as this much depth, squared.
const RELUCTANCE: f32 = 0.01;
/// In radians. A longer step of a search could pass over the trunk.
const LONGEST_STEP: f32 = 0.4;
/// The way round the trunk is longer than the way through it, and takes this many times as long.
const LONG_WAY: f32 = 1.5;
/// A way is wholly blocked at this depth.
const BLOCKED: f32 = 0.3;
/// In radians. Over less of a turn round the trunk, a straight way is as good.
const SLIGHT_TURN: f32 = 0.5;
/// In arm lengths: within this of either end of its way, a palm may be as deep as that end is.
const NEAR_END: f32 = 0.25;
/// In arm lengths: a palm that passes within the first of these of its shoulder is led forward by up to the second.
const CRAMPED: f32 = 0.9;
const ELBOW_ROOM: f32 = 0.4;
/// In arm lengths: a goal that is this far beyond the palm's reach need not be pointed at.
const HOPELESS: f32 = 0.15;
/// In arm lengths: the most that the shoulder adds to that reach.
const SHOULDER_TRAVEL: f32 = 0.15;
/// In arm lengths: an arm starts to have no length to spare at the first span, and has none after the second more.
const TAUT: [f32; 2] = [0.87, 0.1];
/// In arm lengths: the shoulder of such an arm comes round only if that gains it this much.
const SLIGHT_GAIN: f32 = 0.005;

/// The trunk in one frame.
pub(super) struct Obstacle {
    shape: TorsoShape,
    /// How deep the clip has the arm, and the line from its shoulder to its palm. So much is meant, or is thinner
    /// there.
    allowed: [f32; 2],
    /// The palm, as the clip has it.
    pub free: Vec3,
    shoulder: Vec3,
    length: f32,
    /// With the hand.
    reach: f32,
}

impl Obstacle {
    /// How badly an arm with this elbow, wrist and palm is in the trunk.
    fn intrusion(&self, points: [Vec3; 3]) -> f32 {
        let excess = |point| (self.shape.depth(point) - self.allowed[0]).at_least(0.0);
        along(self.shoulder, points).into_iter().map(excess).map(|excess| excess * excess).sum()
    }

    /// From 0 for a goal that the palm may reach to 1 for one that is well beyond it.
    fn hopeless(&self, goal: Vec3) -> f32 {
        ((goal.distance(self.shoulder) - self.reach) / (HOPELESS * self.length)).eased()
    }

    /// Whether the arm gets to a point round the front of the trunk, and not round its back.
    fn is_ahead(&self, point: Vec3) -> bool {
        self.shape.angle_round(self.shoulder, point) > 0.0
    }

    /// How much the trunk is in the way between two places for the palm, from 0 to 1.
    fn blocks(&self, from: Vec3, to: Vec3) -> f32 {
        let ends = self.shape.depth(from).at_least(self.shape.depth(to)).within(0.0, BLOCKED);
        ((self.shape.depth_between(from, to) - ends) / BLOCKED).eased()
    }
}

fn along(shoulder: Vec3, [elbow, wrist, palm]: [Vec3; 3]) -> [Vec3; 6] {
    [shoulder.lerp(elbow, 0.65), elbow, elbow.lerp(wrist, 0.33), elbow.lerp(wrist, 0.67), wrist, palm]
}

/// The smallest turn in a range that does away with most of a `cost`. It goes only downhill from the `last` one, since
/// a better turn may lie on the far side of the trunk.
fn least_turn([low, high]: [f32; 2], last: Option<f32>, cost: impl Fn(f32) -> f32) -> f32 {
    const STEPS: usize = 12;
    const HALVINGS: usize = 9;
    if cost(0.0) == 0.0 {
        return 0.0;
    }
    let rated = |angle: f32| (cost(angle) + RELUCTANCE * angle * angle, angle);
    let better = |best: (f32, f32), other: (f32, f32)| if other.0 < best.0 { other } else { best };
    let anywhere = || (0..=STEPS).map(|step| rated(low.mix(high, step as f32 / STEPS as f32))).fold(rated(0.0), better);
    let (mut best, mut step) = (last.map_or_else(anywhere, |last| rated(last.within(low, high))), LONGEST_STEP);
    for _ in 0..HALVINGS {
        best = [-step, step].map(|by| rated((best.1 + by).within(low, high))).into_iter().fold(best, better);
        step *= 0.5;
    }
    best.1
}

/// What one hand remembers of making room.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Avoidance {
    /// Until then, it has nothing to ease from.
    has_begun: bool,
    /// Whether its goal was last found round the front of the trunk.
    is_ahead: bool,
    swivel: Ease<f32>,
    shrug: Ease<f32>,
    aside: Ease<f32>,
    /// What is left of a leap that goes round the trunk: a shift, and then a turn.
    shift: Ease<Vec3>,
    orbit: Ease<f32>,
    /// How much the way from the clip's palm is blocked, and the turn that it makes.
    blocked: Ease<f32>,
    round: Ease<f32>,
    /// Rises from 0 as the palm leaves a goal, which may have been against the body.
    away: Ease<f32>,
}

impl Avoidance {
    /// The half-life of a hand that sets out or returns, which is longer if it goes far round.
    pub fn half_life(&self, usual: f32) -> f32 {
        usual * 1.0.mix(LONG_WAY, (self.round.value().abs() / FRAC_PI_2 - 1.0).eased())
    }

    /// Takes all that another has chosen. A leap is no choice, and stays as it is.
    pub fn adopt(&mut self, other: &Self) {
        *self = Self { shift: self.shift, orbit: self.orbit, ..*other };
    }

    /// Where the palm is bound for, once a leap has been led round the trunk. `leap` is what is left of it.
    pub fn lead(&mut self, at: Vec3, leap: Ease<Vec3>, half_life: f32, trunk: &Obstacle, space: &Space<'_>) -> Vec3 {
        let (shape, goal) = (&trunk.shape, at - leap.value());
        self.is_ahead = trunk.is_ahead(goal);
        self.shift.decay(1e-5 * space.size, half_life, space.dt);
        self.orbit.decay(1e-4, LONG_WAY * half_life, space.dt);
        let from = at + self.shift.value();
        if shape.angle_round(goal, from).abs() > SLIGHT_TURN && trunk.blocks(from, goal) > 0.0 {
            // The same place and speed, as a turn of a point that is in line with the goal.
            let turn = shape.angle_round(goal, shape.turned(from, self.orbit.value())) - self.orbit.value();
            self.shift = self.shift.zip(leap, |own, leap| shape.turned(goal + leap + own, -turn) - goal - leap);
            self.orbit.shift(turn);
        }
        let at = at + self.shift.value();
        if self.orbit.is_at(0.0) { at } else { shape.turned(at, self.orbit.value()) }
    }

    /// An arm that cannot reach its goal anyway points past the trunk, and not through it. A goal that `is_worn`, such
    /// as a weapon's grip, is only out of reach until the other hand has brought it up.
    pub fn turn_aside(
        &mut self,
        goal: Vec3,
        is_worn: bool,
        half_life: f32,
        trunk: &Obstacle,
        space: &Space<'_>,
    ) -> Vec3 {
        let (line, share) = (goal - trunk.shoulder, trunk.hopeless(goal));
        let straight = |angle: f32| {
            let arm = trunk.shape.turn(angle) * line.no_longer_than(trunk.reach);
            trunk.intrusion([0.5, 0.85, 1.0].map(|share| trunk.shoulder + arm * share))
        };
        let range = if trunk.is_ahead(goal) { [-MOST_ASIDE, 0.0] } else { [0.0, MOST_ASIDE] };
        let wanted = if share > 0.0 && !is_worn { share * least_turn(range, None, straight) } else { 0.0 };
        let angle = self.aside.fade(wanted, !self.has_begun, LONG_WAY * half_life, space.dt);
        if angle == 0.0 { goal } else { trunk.shoulder + trunk.shape.turn(angle) * line }
    }

    /// How much the trunk is between the clip's palm and its goal, from 0 to 1. To a far goal, the arm swings out
    /// straight.
    pub fn survey(&mut self, goal: Vec3, trunk: &Obstacle, space: &Space<'_>) -> f32 {
        let (blocked, is_new) = (trunk.blocks(trunk.free, goal) * (1.0 - trunk.hopeless(goal)), !self.has_begun);
        self.round.fade(blocked * trunk.shape.angle_round(trunk.free, goal), is_new, WAY_HALF_LIFE, space.dt);
        self.blocked.fade(blocked, is_new, WAY_HALF_LIFE, space.dt)
    }

    /// From the straight way between the clip's palm and its goal to the way round, at a `share` of them.
    pub fn detour(&self, goal: Vec3, share: f32, trunk: &Obstacle) -> Vec3 {
        let (angle, shape) = (self.round.value(), &trunk.shape);
        if angle == 0.0 || share == 1.0 {
            return Vec3::ZERO;
        }
        let in_line = shape.turned(trunk.free, angle).lerp(goal, share);
        shape.turned(in_line, angle * (share - 1.0)) - trunk.free.lerp(goal, share)
    }

    /// Moves a palm that is on its way to `goal` out of the trunk, and clear of its shoulder.
    pub fn skirt(&mut self, palm: Vec3, goal: Vec3, pace: f32, trunk: &Obstacle, space: &Space<'_>) -> Vec3 {
        let away = (palm.distance(goal) / (NEAR_END * trunk.length)).eased();
        let share = away * self.away.fade(away, !self.has_begun, HAND_HALF_LIFE, space.dt);
        let excess = soft_excess(trunk.shape.depth(palm) - trunk.allowed[0], BLOCKED);
        // An arm that is folded flat would spin its elbow as the palm went past the shoulder.
        let cramp = 1.0 - (palm.distance(trunk.shoulder) / (CRAMPED * trunk.length)).eased();
        let room = space.forward * ((ELBOW_ROOM * trunk.length).at_most(pace) * cramp);
        palm + trunk.shape.way_out(palm) * (excess * share) + room
    }
}

impl Arm {
    pub(super) fn obstacle(&self, avoidance: &Avoidance, space: &Space<'_>, pose: &[Transform]) -> Option<Obstacle> {
        let shape = self.torso.as_ref()?.posed(avoidance.has_begun.then_some(avoidance.is_ahead), space, pose);
        let [shoulder, elbow, wrist, free] = self.near_points(space, pose);
        let deepest = along(shoulder, [elbow, wrist, free]).map(|point| shape.depth(point));
        let allowed = [deepest.into_iter().fold(0.0, f32::at_least), shape.depth_between(shoulder, free).at_least(0.0)];
        let length = shoulder.distance(elbow) + elbow.distance(wrist);
        Some(Obstacle {
            shape,
            allowed,
            free,
            shoulder,
            length,
            reach: length * (1.0 + SHOULDER_TRAVEL) + wrist.distance(free),
        })
    }

    /// The shoulder, elbow, wrist and palm.
    fn near_points(&self, space: &Space<'_>, pose: &[Transform]) -> [Vec3; 4] {
        let [shoulder, elbow, hand] = [self.upper, self.lower, self.hand].map(|joint| space.joint(pose, joint));
        [shoulder.origin, elbow.origin, hand.origin, hand.transform_point(self.palm)]
    }

    /// As [`reach`](Self::reach), with the shoulder and the elbow making room for the trunk.
    pub(super) fn reach_round(
        &self,
        smoothed: &SmoothedGoal,
        avoidance: &mut Avoidance,
        trunk: Option<&Obstacle>,
        space: &Space<'_>,
        pose: &mut [Transform],
    ) {
        let Some(trunk) = trunk else { return self.reach(smoothed, space, pose) };
        let (animated, is_new) = (self.rotations(pose), !core::mem::replace(&mut avoidance.has_begun, true));
        self.lead_with_shoulder(smoothed.position, space, pose);
        let (led, shoulder) = (self.rotations(pose), space.joint(pose, self.upper).origin);
        // A pole is the game's own word on where the elbow goes.
        let freedom = 1.0 - smoothed.pole.map_or(0.0, |(_, weight)| weight);
        // Each choice is made on the arm as the last one posed it. A new target makes its first ones at once.
        for _ in 0..if is_new { 3 } else { 1 } {
            self.bones().into_iter().zip(led).for_each(|(joint, led)| pose[joint].rotation = led);
            let (shrug, swivel) = (avoidance.shrug.value(), avoidance.swivel.value() * freedom);
            if let Some(clavicle) = self.clavicle.filter(|_| shrug != 0.0) {
                let local = space.above(pose, clavicle).localize_turn(trunk.shape.turn(shrug));
                pose[clavicle].rotation = (local * pose[clavicle].rotation).normalize();
            }
            self.solve(smoothed, swivel, space, pose);
            let swivel =
                self.best_swivel(smoothed, swivel, (!is_new).then_some(avoidance.swivel.lead()), trunk, space, pose);
            let shrug = self.best_shrug(smoothed.position, shoulder, trunk, space, pose);
            avoidance.swivel.fade(swivel, is_new, ELBOW_HALF_LIFE, space.dt);
            avoidance.shrug.fade(shrug, is_new, HAND_HALF_LIFE, space.dt);
        }
        self.blend(animated, smoothed, pose);
    }

    /// The `shoulder` comes round after a hand that crosses the trunk, unless that would take a far goal out of reach.
    fn best_shrug(&self, goal: Vec3, shoulder: Vec3, trunk: &Obstacle, space: &Space<'_>, pose: &[Transform]) -> f32 {
        let crossing = (trunk.shape.depth_between(trunk.shoulder, goal) - trunk.allowed[1]) / (2.0 * BLOCKED);
        let Some(clavicle) = self.clavicle.filter(|_| crossing > 0.0) else { return 0.0 };
        let shrug = crossing.eased() * if trunk.is_ahead(goal) { MOST_SHRUG } else { -MOST_SHRUG };
        let (root, [.., wrist, palm]) = (space.joint(pose, clavicle).origin, self.near_points(space, pose));
        let shoulders = [shoulder, root + trunk.shape.turn(shrug) * (shoulder - root)];
        let [before, after] = shoulders.map(|shoulder| shoulder.distance(goal + wrist - palm) / trunk.length);
        shrug * (1.0 - (1.0 - (before - after) / SLIGHT_GAIN).eased() * ((after - TAUT[0]) / TAUT[1]).eased())
    }

    /// For an arm that is posed with the swivel `now`.
    fn best_swivel(
        &self,
        smoothed: &SmoothedGoal,
        now: f32,
        last: Option<f32>,
        trunk: &Obstacle,
        space: &Space<'_>,
        pose: &[Transform],
    ) -> f32 {
        let [shoulder, elbow, wrist, palm] = self.near_points(space, pose);
        let (trunk, chest) = (Obstacle { shoulder, ..*trunk }, space.above(pose, self.upper));
        let axis = (wrist - shoulder).normalize_or(space.up) * chest.x.cross(chest.y).dot(chest.z).signum();
        let elbow = |angle: f32| shoulder + Quat::from_axis_angle(axis, angle - now) * (elbow - shoulder);
        // The elbow must not go where the wrist could no longer give the hand its orientation.
        let strain = |elbow: Vec3| {
            smoothed.orientation.map_or(0.0, |(orientation, weight)| {
                weight * (angle_between(wrist - elbow, orientation * Vec3::Y) - self.max_wrist).at_least(0.0)
            })
        };
        let usual = strain(elbow(0.0));
        least_turn([-MOST_SWIVEL, MOST_SWIVEL], last, |angle| {
            let elbow = elbow(angle);
            let strain = (strain(elbow) - usual).at_least(0.0);
            trunk.intrusion([elbow, wrist, palm]) + strain * strain
        })
    }
}
