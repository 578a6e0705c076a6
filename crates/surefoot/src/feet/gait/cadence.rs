//! Steps that are found in the poses as they arrive. The next is expected to be like the last.

use super::stride::{Stance, StepPhase, Stride, Timing};
use crate::feet::body::LegPose;
use crate::feet::root::Root;
use crate::math::{Lane, Vec3};

/// A foot within this of the floor, in leg lengths, may be on it.
const LOW: f32 = 0.059;
/// One that slips slower than this, in leg lengths a second, is at rest.
const AT_REST: f32 = 0.47;
/// The speed at which it may slip, for each unit beyond the first by which a slow root's speed has just changed.
const CROSS_FADE: [f32; 2] = [0.059, 12.0];
const MOST_DRAG: f32 = 0.94;
const SLOW: f32 = 1.0;
/// What those thresholds are eased by for a foot that already bears weight.
const DOUBT: f32 = 2.1;
/// A foot pushes while it goes backwards at this share of the root's speed.
const PUSH: f32 = 0.56;
/// And aside by no more than this share of that.
const ASIDE: f32 = 3.8;
/// The range of a swing's seconds. A shorter one is a stumble in a stance, and a longer one is no step.
const SWING: [f32; 2] = [0.24, 2.2];
/// A step that takes this many times as long as the last, and a margin, has broken the rhythm.
const OVERDUE: f32 = 0.7;
/// A stance is centred within this of where the foot stands. One that seems not to be was a drag.
const FURTHEST_ANCHOR: f32 = 0.52;

/// Whether a foot is low, and moves as the ground does. One that `bore` weight is given the benefit of the doubt.
pub(in crate::feet) fn seems_to_bear(pose: &LegPose, root: &Root, bore: bool, dt: f32) -> bool {
    let (own, velocity, doubt) =
        (pose.contact_travel / dt, root.heading.inverse().yawed(root.velocity), if bore { DOUBT } else { 1.0 });
    let pushes = |way: Vec3| {
        let push = -own.dot(way);
        push * doubt > PUSH * root.speed && own.across(way).length() < ASIDE * doubt * push
    };
    // A game plays its walk forwards even while a wall turns the root aside, or shakes it.
    let may_face_its_way = root.steady_velocity.dot(root.heading.yawed(Vec3::Z)) > -0.5 * root.speed;
    let is_pushing =
        root.speed > AT_REST && (pushes(velocity.normalize_or(Vec3::Z)) || may_face_its_way && pushes(Vec3::Z));
    // As a root starts or stops, its clips cross-fade, and that drags even a foot that stands.
    let dragged =
        CROSS_FADE[1] * (root.surge.abs() - CROSS_FADE[0]).at_least(0.0) * (1.0 - root.speed / SLOW).at_least(0.0);
    let is_at_rest =
        (own + velocity).length() < (AT_REST + 0.5 * root.speed.at_most(1.0)) * doubt + dragged.at_most(MOST_DRAG);
    pose.gap < LOW && (is_pushing || is_at_rest)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Cadence {
    bears: bool,
    /// The present stance, or the last, and how far the root moved during it in body space.
    stance: Stance,
    covered: Vec3,
    /// The seconds of the swing before that stance, and since it.
    swung: f32,
    swinging: f32,
    /// The last whole step, while the rhythm holds.
    stride: Option<Stride>,
    /// The velocity that its stance suited, and the one that the root had.
    pub velocities: [Vec3; 2],
}

impl Cadence {
    pub fn watch(&mut self, pose: &LegPose, bears: bool, root: &Root, dt: f32) {
        let velocity = root.heading.inverse().yawed(root.velocity);
        if bears && !self.bears && self.swinging >= SWING[0] {
            (self.stance, self.covered, self.swung) = (Stance::start(pose), Vec3::ZERO, self.swinging);
        } else if bears {
            self.stance.watch(pose, dt);
            self.covered += velocity * dt;
        } else if self.bears {
            let Stance { elapsed, travel, .. } = self.stance;
            let has_travelled = (1e-3..2.0 * SWING[1]).contains(&elapsed) && self.covered.length() > AT_REST * elapsed;
            if has_travelled && (SWING[0]..SWING[1]).contains(&self.swung) {
                (self.stride, self.velocities) =
                    (Some(self.stance.stride(self.swung)), [-travel / elapsed, self.covered / elapsed]);
            }
        }
        (self.bears, self.swinging) = (bears, if bears { 0.0 } else { self.swinging + dt });
        self.stride = self.stride.filter(|stride| {
            root.speed > 0.5 * AT_REST
                && self.swinging < OVERDUE * stride.swing_time + SWING[0]
                && self.stance.elapsed < OVERDUE * stride.stance_time + SWING[1] * 0.5
        });
    }

    /// `standing` stands in for the stride while there is no rhythm.
    pub fn phase(&self, standing: Stride) -> StepPhase {
        let Some(stride) = self.stride else {
            return StepPhase { bears: self.bears, stride: standing, ..StepPhase::default() };
        };
        let anchor = standing.anchor + (stride.anchor - standing.anchor).no_longer_than(FURTHEST_ANCHOR);
        let stride = Stride { anchor, ..stride };
        let landing = if self.bears { -self.stance.elapsed } else { stride.swing_time - self.swinging };
        Timing { landing, last_landing: landing, dawdle: 0.0, next_swing: stride.swing_time, stride }.phase(self.bears)
    }

    /// The seconds from one foot's landing to the next foot's, while the rhythm holds.
    pub fn step_time(&self) -> Option<f32> {
        self.stride.map(|stride| 0.5 * (stride.swing_time + stride.stance_time))
    }
}
