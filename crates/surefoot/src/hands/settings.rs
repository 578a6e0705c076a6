//! How the hands behave.

use std::collections::BTreeMap;

use crate::math::{Quat, Vec3};
use crate::skeleton::Side;

/// One arm's joints and its hand's axes. Whatever is not given is measured.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(default, deny_unknown_fields)
)]
pub struct ArmSettings {
    /// The upper arm, the forearm and the hand, in place of the humanoid's.
    pub(crate) joints: Option<[String; 3]>,
    /// From the wrist towards the fingers, in the hand joint's space.
    pub(crate) forward: Option<Vec3>,
    /// Out of the back of the hand, in the hand joint's space.
    pub(crate) up: Option<Vec3>,
    /// The middle of the palm's skin, in the hand joint's space.
    pub(crate) palm: Option<Vec3>,
    /// The local rotation of each finger joint in a flat, open hand.
    pub(crate) fingers: Option<BTreeMap<String, Quat>>,
    /// The flesh of each finger joint, by which a grip is closed.
    pub(crate) pads: Option<BTreeMap<String, Pad>>,
    /// Whether the mesh has a sword, a shield or the like in this hand, so that it leaves walls alone.
    pub(crate) holds_prop: Option<bool>,
}

/// A capsule in a finger joint's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub(crate) struct Pad {
    /// The end that is nearer to the wrist.
    pub from: Vec3,
    /// The other end.
    pub to: Vec3,
    /// Half of the finger's thickness.
    pub radius: f32,
}

impl ArmSettings {
    /// The arm's joints, by names that [`Skeleton::find`](crate::Skeleton::find) takes. Default: the humanoid's.
    pub fn with_joints(self, upper_arm: &str, forearm: &str, hand: &str) -> Self {
        Self { joints: Some([upper_arm, forearm, hand].map(str::to_owned)), ..self }
    }

    /// From the wrist towards the fingers, in the hand joint's space. Default: measured.
    pub fn with_forward(self, forward: Vec3) -> Self {
        Self { forward: Some(forward), ..self }
    }

    /// Out of the back of the hand, in the hand joint's space. Default: measured.
    pub fn with_up(self, up: Vec3) -> Self {
        Self { up: Some(up), ..self }
    }

    /// The middle of the palm's skin, in the hand joint's space. Default: measured.
    pub fn with_palm(self, palm: Vec3) -> Self {
        Self { palm: Some(palm), ..self }
    }
}

/// How the hands behave. Lengths are in arm lengths, from shoulder to wrist, and angles in radians.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(default, deny_unknown_fields)
)]
pub struct HandsSettings {
    /// How near to its shoulder a wall must be for a hand to touch it.
    pub(crate) reach: f32,
    /// How far the rays go round from straight ahead to the hand's own side.
    pub(crate) arc: f32,
    /// How many rays are in each hand's arc.
    pub(crate) rays: u32,
    /// The gap between the palm and the wall.
    pub(crate) offset: f32,
    /// How far above the shoulder the palm goes.
    pub(crate) height: f32,
    /// The furthest that a wrist bends from straight.
    pub(crate) max_wrist: f32,
    /// The seconds in which a hand goes half way to a wall or a target, or back.
    pub(crate) half_life: f32,
    /// A wall that passes faster than this, in arm lengths a second, is left alone.
    pub(crate) max_speed: f32,
    /// The collision layers that the rays look in.
    pub(crate) mask: u32,
    /// The left hand's joints and axes.
    pub(crate) left: ArmSettings,
    /// The right hand's joints and axes.
    pub(crate) right: ArmSettings,
}

impl Default for HandsSettings {
    fn default() -> Self {
        Self {
            reach: 0.95,
            arc: 1.57,
            rays: 7,
            offset: 0.004,
            height: 0.0,
            max_wrist: 1.5,
            half_life: 0.2,
            max_speed: 4.0,
            mask: u32::MAX,
            left: ArmSettings::default(),
            right: ArmSettings::default(),
        }
    }
}

impl HandsSettings {
    /// How near to its shoulder a wall must be for a hand to touch it, in arm lengths. Default 0.95.
    pub fn with_reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// How far the rays go round from straight ahead to the hand's own side, in radians. Default 1.57, a right angle.
    pub fn with_arc(self, arc: f32) -> Self {
        Self { arc, ..self }
    }

    /// How many rays are in each hand's arc, from 1 to 16. Default 7.
    pub fn with_rays(self, rays: u32) -> Self {
        Self { rays, ..self }
    }

    /// The gap between the palm and the wall, in arm lengths. Default 0.004.
    pub fn with_offset(self, offset: f32) -> Self {
        Self { offset, ..self }
    }

    /// How far above the shoulder the palm goes, in arm lengths. Default 0.
    pub fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// The furthest that a wrist bends from straight, in radians. Default 1.5.
    pub fn with_max_wrist(self, max_wrist: f32) -> Self {
        Self { max_wrist, ..self }
    }

    /// The seconds in which a hand goes half way to a wall or a target, or back. Default 0.2.
    pub fn with_half_life(self, half_life: f32) -> Self {
        Self { half_life, ..self }
    }

    /// A wall that passes faster than this, in arm lengths a second, is left alone. Default 4, between a walk and a run.
    pub fn with_max_speed(self, max_speed: f32) -> Self {
        Self { max_speed, ..self }
    }

    /// The collision layers that the hands' rays look in, one for each bit. Default: all.
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// One arm's joints and its hand's axes. Default: measured.
    pub fn with_arm(mut self, side: Side, arm: ArmSettings) -> Self {
        *self.hand_mut(side as usize) = arm;
        self
    }

    pub(crate) fn hand(&self, side: usize) -> &ArmSettings {
        if side == 0 { &self.left } else { &self.right }
    }

    pub(crate) fn hand_mut(&mut self, side: usize) -> &mut ArmSettings {
        if side == 0 { &mut self.left } else { &mut self.right }
    }
}
