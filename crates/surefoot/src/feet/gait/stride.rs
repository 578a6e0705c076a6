//! One step as the animation has it: a swing, and the stance that follows.

use crate::feet::body::{LegPose, Stretch};
use crate::math::{Lane, Vec3};

/// A blended foot is down only once most of its clips have it down.
const LATENESS: f32 = 0.29;

/// A blend of clips lands within this many seconds of when their steps say.
const LEEWAY: f32 = 0.05;
/// A foot that its clips put down bears weight once it is this near the floor, in leg lengths.
const DOWN: f32 = 0.23;

/// Vectors are in body space, and times are in seconds. It is a cache, so fields that are not known are skipped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema))]
pub(in crate::feet) struct Stride {
    pub swing_time: f32,
    pub stance_time: f32,
    /// The mean place of the landing point during the stance. A stride is scaled about it.
    pub anchor: Vec3,
    /// The point of the floor under the middle of the sole, as it lands.
    pub landing_base: Vec3,
    pub landing: Stretch,
}

impl Stride {
    /// That of a leg which stays at `base`.
    pub fn standing(base: Vec3, landing: Stretch) -> Self {
        Self { anchor: base, landing_base: base, landing, ..Self::default() }
    }

    pub fn lerp(&self, other: &Self, amount: f32) -> Self {
        Self {
            swing_time: self.swing_time.mix(other.swing_time, amount),
            stance_time: self.stance_time.mix(other.stance_time, amount),
            anchor: self.anchor.lerp(other.anchor, amount),
            landing_base: self.landing_base.lerp(other.landing_base, amount),
            landing: self.landing.lerp(&other.landing, amount),
        }
    }

    /// The same step by a body that is scaled along its own axes.
    pub fn scaled(&self, by: Vec3) -> Self {
        Self {
            anchor: self.anchor.scaled(by),
            landing_base: self.landing_base.scaled(by),
            landing: self.landing.scaled(by),
            ..*self
        }
    }
}

/// A stride, placed in time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    /// Seconds until it lands; negative during its stance.
    pub landing: f32,
    /// The same, for the last of several clips that are blended.
    pub last_landing: f32,
    /// For how long the foot only dawdles at the end of that stance.
    pub dawdle: f32,
    /// How long the swing after it lasts.
    pub next_swing: f32,
    pub stride: Stride,
}

impl Timing {
    /// In real seconds, for a clip that plays at `rate`.
    pub fn played_at(self, rate: f32) -> Self {
        if rate < 0.0 { self.reversed().paced(-1.0 / rate) } else { self.paced(1.0 / rate) }
    }

    /// Played backwards, a foot lands where it would have lifted off.
    fn reversed(self) -> Self {
        let Stride { swing_time, anchor, landing_base, .. } = self.stride;
        let stride = Stride { swing_time: self.next_swing, landing_base: anchor * 2.0 - landing_base, ..self.stride };
        Self { landing: -self.lift_off(), last_landing: -self.lift_off(), dawdle: 0.0, next_swing: swing_time, stride }
    }

    /// With its stance cut down to the `seconds` at whichever end is nearer.
    pub fn no_longer_than(self, seconds: f32) -> Self {
        let stance_time = self.stride.stance_time.at_most(seconds);
        let landing = if self.lift_off() < -self.landing { self.lift_off() - stance_time } else { self.landing };
        Self { landing, last_landing: landing, stride: Stride { stance_time, ..self.stride }, ..self }
    }

    /// About when the middle of the stance after this one is.
    pub fn next_middle(&self) -> f32 {
        self.lift_off() + self.next_swing + 0.5 * self.stride.stance_time
    }

    fn paced(self, pace: f32) -> Self {
        let stride = Stride {
            swing_time: self.stride.swing_time * pace,
            stance_time: self.stride.stance_time * pace,
            ..self.stride
        };
        Self {
            landing: self.landing * pace,
            last_landing: self.last_landing * pace,
            dawdle: self.dawdle * pace,
            next_swing: self.next_swing * pace,
            stride,
        }
    }

    pub fn lerp(&self, other: &Self, amount: f32) -> Self {
        Self {
            landing: self.landing.mix(other.landing, amount),
            last_landing: self
                .last_landing
                .mix(self.last_landing.at_least(other.last_landing), (amount * 5.0).at_most(1.0)),
            dawdle: self.dawdle.mix(other.dawdle, amount),
            next_swing: self.next_swing.mix(other.next_swing, amount),
            stride: self.stride.lerp(&other.stride, amount),
        }
    }

    pub fn lift_off(&self) -> f32 {
        self.landing + self.stride.stance_time
    }

    pub fn phase(&self, bears: bool) -> StepPhase {
        StepPhase {
            bears,
            has_rhythm: true,
            to_landing: self.landing.mix(self.last_landing, LATENESS),
            to_lift_off: if self.landing > LEEWAY { 0.0 } else { self.lift_off() - self.dawdle },
            to_next_landing: self.lift_off().at_least(0.0) + self.next_swing,
            is_released: false,
            stride: self.stride,
        }
    }
}

/// Learns a [`Stride`] by watching a leg through its stance. Clips are played to it once, and live poses as they come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Stance {
    landing_base: Vec3,
    landing: Stretch,
    pub elapsed: f32,
    /// How far the point on which it landed has moved in body space, and the integral of that.
    pub travel: Vec3,
    travel_sum: Vec3,
}

impl Stance {
    pub fn start(pose: &LegPose) -> Self {
        Self { landing_base: pose.base, landing: pose.stretch, ..Self::default() }
    }

    pub fn watch(&mut self, pose: &LegPose, dt: f32) {
        self.elapsed += dt;
        self.travel_sum += (self.travel + pose.contact_travel * 0.5) * dt;
        self.travel += pose.contact_travel;
    }

    pub fn stride(&self, swing_time: f32) -> Stride {
        let (Self { landing_base, landing, .. }, stance_time) = (*self, self.elapsed.at_least(1e-6));
        Stride { swing_time, stance_time, anchor: landing_base + self.travel_sum / stance_time, landing_base, landing }
    }
}

/// Where one leg is in its steps. Times are real seconds from now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct StepPhase {
    /// The animation has its weight on this foot.
    pub bears: bool,
    /// Whether the rest is foreseen. It is not for a foot that stands, or is lifted for a kick.
    pub has_rhythm: bool,
    /// Negative once it is due.
    pub to_landing: f32,
    /// Until the foot has done pushing.
    pub to_lift_off: f32,
    /// Until it lands again, while it bears weight.
    pub to_next_landing: f32,
    /// The animation has it bear weight, but it has lifted off early.
    pub is_released: bool,
    /// The step that is under way.
    pub stride: Stride,
}

impl StepPhase {
    pub fn released(self) -> Self {
        let to_landing = if self.to_landing < 0.0 { self.to_next_landing } else { self.to_landing };
        Self { bears: false, is_released: true, to_landing, to_lift_off: 0.0, ..self }
    }

    /// Whether it is nearer to lifting off than to landing.
    pub fn is_past_mid_stance(&self) -> bool {
        self.has_rhythm && !(-0.5 * self.stride.stance_time..0.5 * self.stride.swing_time).contains(&self.to_landing)
    }

    /// Whether a foot bears weight, if this is what its clips foretell. Near a change, the pose has the last word.
    pub fn confirmed(&self, pose: &LegPose, bore: bool, seems_to: bool) -> bool {
        let is_due = self.to_landing <= if bore { 0.0 } else { -LEEWAY };
        is_due && pose.gap < DOWN
            || seems_to && (bore && self.stride.swing_time - self.to_landing < LEEWAY || self.to_landing < LEEWAY)
    }
}
