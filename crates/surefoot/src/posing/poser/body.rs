//! Moves and turns, which go as far as the pins allow.

use super::{Handle, Miss, Poser, check, is_near};
use crate::error::{Error, ErrorKind};
use crate::math::{Lane, Quat, Transform, Vec3};
use crate::posing::anatomy::{Anatomy, LimbJoints};
use crate::posing::angles::{about, rotation, twist};
use crate::posing::grip::Anchor;
use crate::posing::parts::Limb;
use crate::skeleton::Part;
use crate::solvers::Target;

/// A pin this far out of reach, in leg lengths, is in reach. It covers rounding in a straight limb.
const ROUNDING: f32 = 3e-6;
/// By hand a limb folds further than a person's, but not flat, where it would have no direction.
pub(super) const TIGHTEST_FOLD: f32 = 3.1;
/// A move that cannot be made is tried in this many steps, to find where it first fails.
const STEPS: u8 = 16;

impl Poser {
    /// Moves a handle by `offset`, in model space.
    ///
    /// The pivot slides on the floor, and it and the hips take the body along, stopping where a pin would be lost. A
    /// hand or foot bends its own limb and takes its pin along. A knee or elbow swivels. The spine, chest, neck and head
    /// [reach](Self::reach).
    pub fn move_by(&mut self, handle: impl Into<Handle>, offset: Vec3) -> Result<Miss, Error> {
        let (handle, shift) = (handle.into(), self.anatomy().from_model.transform_vector(offset));
        check(is_near(shift), "an offset")?;
        let goal = self.frame(handle)?.translation + shift;
        match handle {
            Handle::Pivot => self.move_pivot(|share| Transform::from_translation(shift.across(Vec3::Y) * share)),
            Handle::Part(Part::Hips) => self.shift_hips(shift),
            Handle::Part(part) if part <= Part::Head => {
                self.reach(&[(part, Target::new(self.anatomy().to_model.transform_point(goal)))])?;
                self.shift_hips(goal - self.frame(handle)?.translation);
            }
            Handle::Part(part) => match Limb::of(part) {
                Some(limb) if part == limb.end() => self.move_end(limb, goal)?,
                Some(limb) if part == limb.parts()[1] => self.point_middle(limb, goal)?,
                _ => {
                    let advice = "turn it, or move a hand, a foot, a knee, an elbow, the trunk, the head or the pivot";
                    return Err(Error::new(ErrorKind::Setting, format!("{} cannot be moved\n  {advice}", part.name())));
                }
            },
        }
        Ok(Miss { distance: self.frame(handle)?.translation.distance(goal) * self.puppet.leg_length(), angle: 0.0 })
    }

    /// Turns a handle about its own joint by `turn`, in model space, stopping where a pin would be lost. The pivot turns
    /// only about the up axis. A pinned hand or foot takes its pin along.
    pub fn turn(&mut self, handle: impl Into<Handle>, turn: Quat) -> Result<Miss, Error> {
        check(turn.is_finite(), "a turn")?;
        let (handle, turn) = (handle.into(), self.anatomy().turn_from_model(turn.normalize()));
        let start = self.frame(handle)?;
        match handle {
            Handle::Pivot => self.move_pivot(|share| {
                let turn = about(Vec3::Y, twist(turn) * share);
                Transform::new(start.translation - turn * start.translation, turn)
            }),
            Handle::Part(part) => self.turn_part(part, start.rotation, turn)?,
        }
        Ok(Miss { distance: 0.0, angle: self.frame(handle)?.rotation.angle_to(turn * start.rotation) })
    }

    /// As [`turn`](Self::turn), by angles in radians about the handle's own axes, as a [`Pose`](crate::posing::Pose) has them.
    pub fn turn_by_angles(&mut self, handle: impl Into<Handle>, angles: Vec3) -> Result<Miss, Error> {
        check(angles.is_finite(), "an angle")?;
        let handle = handle.into();
        let axes = self.frame(handle)?.rotation;
        self.turn(handle, self.anatomy().turn_to_model(axes * rotation(angles) * axes.inverse()))
    }

    fn turn_part(&mut self, part: Part, start: Quat, turn: Quat) -> Result<(), Error> {
        self.anatomy().joint(part).ok_or_else(|| crate::posing::anatomy::missing(part))?;
        match Limb::ending_in(part) {
            Some(limb) => {
                self.puppet.anatomy().set_attitude(&mut self.joints, part, turn * start);
                self.renew_pin(limb);
            }
            None => {
                self.edit(|anatomy, pose, share| {
                    anatomy.set_attitude(pose, part, Quat::IDENTITY.slerp(turn, share) * start)
                });
            }
        }
        Ok(())
    }

    fn shift_hips(&mut self, shift: Vec3) {
        self.edit(|anatomy, pose, share| anatomy.shift_hips(pose, shift * share));
    }

    fn move_pivot(&mut self, motion: impl Fn(f32) -> Transform) {
        let share =
            self.edit(|anatomy, pose, share| anatomy.carry(pose, anatomy.root.unwrap_or(anatomy.hips), &motion(share)));
        self.pivot = motion(share) * self.pivot;
    }

    /// Makes as much of a change as the pins allow, from 0 to 1, and bends the pinned limbs back. Gives that share.
    fn edit(&mut self, change: impl Fn(&Anatomy, &mut [Transform], f32)) -> f32 {
        let (puppet, before) = (self.puppet.clone(), self.joints.clone());
        let (anatomy, grips) = (puppet.anatomy(), Anchor::all(puppet.anatomy(), &before));
        let mut allows = |share: f32| {
            self.joints.copy_from_slice(&before);
            if share > 0.0 {
                change(anatomy, &mut self.joints, share);
            }
            anatomy.limbs().all(|joints| self.can_hold(joints))
        };
        let mut share = 1.0;
        if !allows(share) {
            let mut step = 1.0 / f32::from(STEPS);
            share = (1..STEPS).take_while(|&count| allows(f32::from(count) * step)).count() as f32 * step;
            for _ in 0..20 {
                step /= 2.0;
                share += if allows(share + step) { step } else { 0.0 };
            }
            allows(share);
        }
        for (joints, grip) in anatomy.limbs().filter_map(|joints| Some((joints, grips[joints.limb as usize]?))) {
            match self.anchors[joints.limb as usize] {
                Some(anchor) => {
                    self.stretch_to(joints, anchor.translation);
                    grip.bend(anatomy, joints, &mut self.joints, anchor.translation, Some(anchor.rotation));
                }
                None => grip.place_end(anatomy, joints, &mut self.joints, None),
            }
        }
        share
    }

    fn can_hold(&self, joints: &LimbJoints) -> bool {
        self.anchors[joints.limb as usize].is_none_or(|anchor| {
            let bones = joints.bones(self.anatomy(), &self.joints);
            let distance = bones.root.distance(anchor.translation);
            distance >= bones.span(TIGHTEST_FOLD) && (self.is_stretchy || distance <= bones.length() + ROUNDING)
        })
    }

    /// Makes a stretchy limb as long as it needs to be to reach `tip`, and no shorter than it was built.
    pub(super) fn stretch_to(&mut self, joints: &LimbJoints, tip: Vec3) {
        if self.is_stretchy {
            let bones = joints.bones(self.puppet.anatomy(), &self.joints);
            let unstretched = 1.0 / (1.0 + joints.stretch(&bones));
            joints.lengthen(&mut self.joints, (bones.root.distance(tip) / bones.length()).at_least(unstretched));
        }
    }
}
