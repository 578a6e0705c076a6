//! Fingers that close round a bar or a ball. Everything is in the hand joint's space.

use super::arm::Arm;
use super::finger::{Curls, Solid};
use super::search::WallContact;
use crate::math::{Affine, Ease, Lane, Transform, Vec3, closed_share};
use crate::near::{Grip, Space};

/// In seconds: how quickly the fingers close, open, and take over from the clip.
const CLOSING: f32 = 0.035;
const OPENING: f32 = 0.02;
const TAKING_OVER: f32 = 0.07;
/// The share of its curl that a finger has while the hand is on its way.
const READY: f32 = 0.15;
const SETTLED: f32 = 1e-3;

/// What is asked of one hand's fingers in one frame.
pub(super) struct Grasp {
    pub grip: Option<Grip>,
    pub is_closed: bool,
    /// What the object lies on, in near space.
    pub support: Option<WallContact>,
    pub weight: f32,
    /// At which they return to the clip.
    pub half_life: f32,
}

/// What one hand's fingers remember.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Fingers {
    curls: [Curls; 5],
    weight: Ease<f32>,
    /// The grip that they have closed on, in the hand's units. While it stays the same, nothing is solved.
    closed_on: Option<Grip>,
}

impl Fingers {
    pub fn is_awake(&self) -> bool {
        !self.weight.is_at(0.0)
    }
}

impl Arm {
    pub(super) fn grasp(&self, fingers: &mut Fingers, grasp: &Grasp, space: &Space<'_>, pose: &mut [Transform]) {
        let half_life = if grasp.grip.is_some() { TAKING_OVER } else { grasp.half_life };
        let weight = fingers.weight.fade(f32::from(grasp.grip.is_some()), space.motion.is_first, half_life, space.dt);
        if weight == 0.0 {
            return *fingers = Fingers { weight: fingers.weight, ..Fingers::default() };
        }
        self.curl(fingers, grasp, &space.joint(pose, self.hand).inverse(), space);
        for &(joint, open) in &self.open {
            let mut curled = self.fingers.iter().zip(&fingers.curls);
            let wanted = curled.find_map(|(finger, curls)| finger.rotation(joint, curls)).unwrap_or(open);
            pose[joint].rotation = pose[joint].rotation.nlerp(wanted, weight * grasp.weight);
        }
    }

    fn curl(&self, fingers: &mut Fingers, grasp: &Grasp, to_hand: &Affine, space: &Space<'_>) {
        let grip = grasp.grip.map(|grip| grip.scaled(to_hand.transform_vector(space.up).length()));
        let floor = grasp.support.map(|contact| Solid::Floor {
            point: to_hand.transform_point(contact.point),
            normal: to_hand.transform_vector(contact.normal).normalize_or(Vec3::Y),
        });
        let is_known = fingers.closed_on.zip(grip).is_some_and(|(known, grip)| known.is_like(grip));
        if is_known && grasp.is_closed && floor.is_none() {
            return;
        }
        let half_life = if grasp.is_closed { CLOSING } else { OPENING };
        let share = if space.motion.is_first { 1.0 } else { closed_share(half_life, space.dt) };
        let mut is_settled = grasp.is_closed;
        for (finger, curls) in self.fingers.iter().zip(&mut fingers.curls) {
            let wrapped = grip.map(|grip| finger.wrap(&self.solid(grip))).unwrap_or_default();
            let wanted = wrapped.map(|curl| if grasp.is_closed { curl } else { curl * READY });
            *curls = core::array::from_fn(|bone| curls[bone].mix(wanted[bone], share));
            *curls = floor.as_ref().map_or(*curls, |floor| finger.kept_above(floor, *curls));
            is_settled &= curls.iter().zip(wanted).all(|(curl, wanted)| (curl - wanted).abs() < SETTLED);
        }
        fingers.closed_on = grip.filter(|_| is_settled);
    }

    fn solid(&self, grip: Grip) -> Solid {
        let (radius, across) = (grip.radius(), self.palm_axes * Vec3::X);
        let centre = self.palm + self.palm_axes * Vec3::Z * radius;
        Solid::Round { centre, radius, axis: if matches!(grip, Grip::Bar(_)) { across } else { Vec3::ZERO } }
    }
}
