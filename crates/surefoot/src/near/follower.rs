//! Following a goal exactly while it moves, and smoothly when it appears, leaps or goes.

use super::goal::Goal;
use super::space::Space;
use crate::math::{Ease, Lane, Quat, Transform, Vec3, closed_share, reoriented, rotation_vector, turn_of};

/// A goal that moves further in a frame than the first, and the second a second, has leapt. In leg lengths, and in radians.
const LEAP: [f32; 2] = [0.05, 5.0];
const TWIST: [f32; 2] = [0.15, 12.0];
/// Nothing is this many leg lengths long, so a goal that leaps from further away starts from here.
const LONGEST_LEAP: f32 = 4.0;
/// How quickly a goal that has been let go takes up the speed of the body, in seconds.
const ADRIFT_HALF_LIFE: f32 = 0.05;

/// Where to reach in this frame, in near space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SmoothedGoal {
    pub position: Vec3,
    /// With its own weight, if that is above 0.
    pub orientation: Option<(Quat, f32)>,
    pub pole: Option<(Vec3, f32)>,
    pub openness: f32,
    /// The [pace](Ease::pace) at which it is making up for a leap.
    pub pace: f32,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Follower {
    /// The last goal. It keeps an orientation or a pole that is still fading.
    held: Goal,
    presence: Ease<f32>,
    /// The share of the root's motion that a goal which has been let go takes on.
    adrift: f32,
    /// Whether its next goal is another one, however near to the last.
    is_redirected: bool,
    /// The weights of the orientation, the pole and the open hand.
    extras: [Ease<f32>; 3],
    /// What is left of past leaps: shifts, and a turn as an axis times an angle.
    shift: Ease<Vec3>,
    pole_shift: Ease<Vec3>,
    turn: Ease<Vec3>,
}

impl Follower {
    pub fn is_awake(&self) -> bool {
        !self.presence.is_at(0.0)
    }

    pub fn held_joint(&self) -> Option<usize> {
        self.held.joint().filter(|_| self.is_awake())
    }

    pub fn presence(&self) -> f32 {
        self.presence.value()
    }

    /// What is left of its goal's leaps.
    pub fn leap(&self) -> Ease<Vec3> {
        self.shift
    }

    /// Blends to its next goal, even if that is near enough to be taken for the last one having moved.
    pub fn redirect(&mut self) {
        self.is_redirected = self.is_awake();
    }

    /// How far its blends would take it in one time constant, in leg lengths. A whole fade counts as one.
    pub fn pace(&self, size: f32) -> f32 {
        self.presence.pace() + self.shift.pace() / size
    }

    /// What it holds and how firmly, as far as that can be told before it is stepped.
    pub fn foreseen(&self, goal: Option<&Goal>, space: &Space<'_>) -> Self {
        let placed = |goal: &Goal| Self { held: *goal, presence: Ease::at(1.0), ..Self::default() };
        if space.motion.is_first { goal.map(placed).unwrap_or_default() } else { *self }
    }

    pub fn step(
        &mut self,
        goal: Option<&Goal>,
        space: &Space<'_>,
        pose: &[Transform],
        half_life: f32,
    ) -> Option<SmoothedGoal> {
        self.step_or_snap(goal, space.motion.is_first, space, pose, half_life)
    }

    /// With `is_sudden`, it is on its goal at once.
    pub fn step_or_snap(
        &mut self,
        goal: Option<&Goal>,
        is_sudden: bool,
        space: &Space<'_>,
        pose: &[Transform],
        half_life: f32,
    ) -> Option<SmoothedGoal> {
        if goal.is_none() && !self.is_awake() {
            return None;
        }
        let is_new = space.motion.is_first || !self.is_awake();
        match goal {
            Some(goal) if is_new => *self = Self { held: *goal, ..Self::default() },
            Some(goal) => self.take(goal, space, pose),
            None if is_new => *self = Self::default(),
            None => self.bring_along(space),
        }
        let weight = self.presence.fade(f32::from(goal.is_some()), is_sudden, half_life, space.dt);
        if let Some(goal) = goal {
            let wanted = [goal.orientation.is_some(), goal.pole.is_some(), goal.open_hand && goal.grip.is_none()];
            for (extra, is_wanted) in self.extras.iter_mut().zip(wanted) {
                extra.fade(f32::from(is_wanted), is_new, half_life, space.dt);
            }
        }
        self.shift.decay(1e-5 * space.size, half_life, space.dt);
        self.pole_shift.decay(1e-5 * space.size, half_life, space.dt);
        self.turn.decay(1e-4, half_life, space.dt);
        (weight > 0.0).then(|| self.smoothed(space, pose))
    }

    fn smoothed(&self, space: &Space<'_>, pose: &[Transform]) -> SmoothedGoal {
        let (near, [oriented, poled, openness]) = (self.held.near(space, pose), self.extras.map(|extra| extra.value()));
        let turn = turn_of(self.turn.value());
        SmoothedGoal {
            position: near.position + self.shift.value(),
            orientation: near.orientation.filter(|_| oriented > 0.0).map(|orientation| (turn * orientation, oriented)),
            pole: near.pole.filter(|_| poled > 0.0).map(|pole| (pole + self.pole_shift.value(), poled)),
            openness,
            pace: self.shift.pace(),
            weight: self.presence.value(),
        }
    }

    fn take(&mut self, goal: &Goal, space: &Space<'_>, pose: &[Transform]) {
        let (old, new) = (self.held.near(space, pose), goal.near(space, pose));
        let (changes_space, was_lost) =
            (self.held.joint != goal.joint, core::mem::take(&mut self.is_redirected) || self.presence.lead() < 0.5);
        let leap = |old: Vec3, new: Vec3| {
            let (leap, least) = (old - new, space.size * (LEAP[0] + LEAP[1] * space.dt));
            // A goal that keeps pace with the root has not leapt, however fast that goes.
            let is_sudden = leap.length() > least && (leap + space.motion.moved).length() > least;
            let longest = if changes_space || was_lost || is_sudden { LONGEST_LEAP * space.size } else { 0.0 };
            if leap.length() > longest { leap.normalize_or(leap) * longest } else { leap }
        };
        self.adrift = 0.0;
        self.shift.shift(leap(old.position, new.position));
        self.pole_shift.shift(old.pole.zip(new.pole).map_or(Vec3::ZERO, |(old, new)| leap(old, new)));
        if let Some((old, new)) = old.orientation.zip(new.orientation)
            && (changes_space || was_lost || old.angle_to(new) > TWIST[0] + TWIST[1] * space.dt)
        {
            self.turn.shift(rotation_vector(old * new.inverse()));
        }
        let fading = if changes_space { Self::in_space_of(goal, &old, space, pose) } else { self.held };
        self.held =
            Goal { orientation: goal.orientation.or(fading.orientation), pole: goal.pole.or(fading.pole), ..*goal };
    }

    /// The orientation and pole of `near`, in the space that `goal` is given in.
    fn in_space_of(goal: &Goal, near: &Goal, space: &Space<'_>, pose: &[Transform]) -> Goal {
        let Some(joint) = goal.joint() else {
            return Goal { pole: near.pole.map(|pole| pole + space.origin), ..*near };
        };
        let inverse = space.joint(pose, joint).inverse();
        let orientation = near.orientation.map(|orientation| reoriented(&inverse, orientation));
        Goal { orientation, pole: near.pole.map(|pole| inverse.transform_point(pole)), ..*near }
    }

    /// A goal that has been let go comes along with the body, rather than dragging a limb behind it.
    fn bring_along(&mut self, space: &Space<'_>) {
        if self.held.joint.is_some() {
            return;
        }
        self.adrift = self.adrift.mix(1.0, closed_share(ADRIFT_HALF_LIFE, space.dt));
        let share = self.adrift;
        let turn = Quat::IDENTITY.nlerp(space.motion.turned, share);
        let carry = |point: Vec3| space.origin + turn * (point - space.origin + space.motion.moved * share);
        let Goal { position, orientation, pole, .. } = &mut self.held;
        (*position, *pole) = (carry(*position), pole.map(carry));
        *orientation = orientation.map(|orientation| turn * orientation);
    }
}
