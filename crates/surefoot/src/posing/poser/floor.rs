//! Meeting the floor.

use super::Poser;
use crate::math::{Lane, Quat, Vec3};
use crate::posing::angles::along;
use crate::posing::parts::Limb;

/// From the wrist to the fingertips, in leg lengths.
const HAND: f32 = 0.23;

impl Poser {
    /// Raises or lowers the whole body, pins and all, until its lowest point touches the floor. The pivot stays.
    /// Gives how far it fell, in model units.
    pub fn drop_to_ground(&mut self) -> f32 {
        let (anatomy, fall) = (self.puppet.anatomy(), self.puppet.clearance(&self.joints));
        anatomy.shift_hips(&mut self.joints, Vec3::Y * (-fall / anatomy.leg_length()));
        anatomy.limbs().for_each(|joints| joints.attach_end(anatomy, &mut self.joints));
        self.set_pins(self.pins());
        fall
    }

    /// Bends an arm that `is_free` to lift its hand. Any other keeps its wrist, and lays its palm on the floor.
    pub(super) fn keep_hand_off_the_floor(&mut self, arm: Limb, is_free: bool) {
        let Some(hand) = self.anatomy().limb(arm).and_then(|_| self.anatomy().frame(&self.joints, arm.end())) else {
            return;
        };
        let (wrist, fingers) = (hand.translation, hand.rotation * -Vec3::Y);
        let depth = -(wrist.y + fingers.y * HAND);
        if depth <= 0.0 {
            return;
        }
        if is_free {
            return self.puppet.reach().carry_end(&mut self.joints, arm, wrist + Vec3::Y * depth, false);
        }
        let slope = (wrist.y / HAND).within(0.0, 1.0);
        let heading = (fingers.across(Vec3::Y) + self.pivot.rotation * Vec3::Z * 0.2).normalize_or(Vec3::Z);
        let pointing = heading * (1.0 - slope * slope).root() - Vec3::Y * slope;
        let lifted = Quat::from_arc(fingers, pointing) * hand.rotation;
        let palm_down = along(pointing, Vec3::Y * arm.side().outward().x + heading * (slope * arm.side().outward().x));
        let attitude = lifted.slerp(palm_down, (depth / HAND * 2.0).eased());
        self.puppet.reach().turn_within_limit(&mut self.joints, arm.end(), attitude);
    }
}
