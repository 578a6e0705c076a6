//! How the gaze behaves.

use crate::math::Vec3;

/// One joint that shares the turn towards a target.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub struct GazeJoint {
    /// Its name or path.
    pub(crate) joint: String,
    /// The share that it takes of what the joints before it left over, from 0 to 1.
    #[cfg_attr(feature = "json", serde(default = "whole"))]
    pub(crate) weight: f32,
    /// The furthest that it turns from the clip, in radians.
    #[cfg_attr(feature = "json", serde(default = "half_turn"))]
    pub(crate) max_angle: f32,
    /// The one axis that it turns about, in its own space.
    #[cfg_attr(feature = "json", serde(default, skip_serializing_if = "Option::is_none"))]
    pub(crate) hinge: Option<Vec3>,
}

fn whole() -> f32 {
    1.0
}

fn half_turn() -> f32 {
    core::f32::consts::PI
}

impl GazeJoint {
    /// A joint, by a name that [`Skeleton::find`](crate::Skeleton::find) takes.
    pub fn new(joint: impl Into<String>) -> Self {
        Self { joint: joint.into(), weight: whole(), max_angle: half_turn(), hinge: None }
    }

    /// The share that it takes of what the joints before it left over, from 0 to 1. Default 1.
    pub fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// The furthest that it turns from the clip, in radians. Default π.
    pub fn with_max_angle(self, max_angle: f32) -> Self {
        Self { max_angle, ..self }
    }

    /// The one axis that it turns about, in its own space, as in a turret. Default: it turns freely.
    pub fn with_hinge(self, axis: Vec3) -> Self {
        Self { hinge: Some(axis), ..self }
    }
}

/// How the gaze behaves. Angles are in radians.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(default, deny_unknown_fields)
)]
pub struct GazeSettings {
    /// The furthest that it looks to either side of the character's facing.
    pub(crate) max_yaw: f32,
    /// The furthest that it looks up or down.
    pub(crate) max_pitch: f32,
    /// It returns to the clip when the target is further round than this.
    pub(crate) give_up: f32,
    /// The seconds in which the head makes half of a turn.
    pub(crate) half_life: f32,
    /// The same for the eyes.
    pub(crate) eyes_half_life: f32,
    /// The seconds by which the spine trails the head.
    pub(crate) body_half_life: f32,
    /// The fastest that the head turns to a new target, in radians a second.
    pub(crate) max_speed: f32,
    /// How much of the head's roll is taken out, from 0 to 1.
    pub(crate) level: f32,
    /// The joints that turn, parents first. Detected unless given.
    pub(crate) joints: Option<Vec<GazeJoint>>,
    /// The eyes. Detected unless these or the joints are given.
    pub(crate) eyes: Option<Vec<GazeJoint>>,
    /// The joint that is aimed. It is the last of the joints unless given.
    pub(crate) aimer: Option<String>,
    /// The axis that is aimed, in the aimer's space. Measured unless given.
    pub(crate) forward: Option<Vec3>,
    /// The axis that is kept upright, in the aimer's space. Measured unless given.
    pub(crate) up: Option<Vec3>,
    /// A point on the line of sight, in the aimer's space.
    pub(crate) offset: Vec3,
}

impl Default for GazeSettings {
    fn default() -> Self {
        Self {
            max_yaw: 1.6,
            max_pitch: 1.0,
            give_up: 2.4,
            half_life: 0.16,
            eyes_half_life: 0.04,
            body_half_life: 0.1,
            max_speed: 6.0,
            level: 1.0,
            joints: None,
            eyes: None,
            aimer: None,
            forward: None,
            up: None,
            offset: Vec3::ZERO,
        }
    }
}

impl GazeSettings {
    /// The furthest that it looks to either side of the character's facing, in radians. At π it goes right round.
    /// Default 1.6.
    pub fn with_max_yaw(self, max_yaw: f32) -> Self {
        Self { max_yaw, ..self }
    }

    /// The furthest that it looks up or down, in radians. Default 1.
    pub fn with_max_pitch(self, max_pitch: f32) -> Self {
        Self { max_pitch, ..self }
    }

    /// It returns to the clip when the target is further round than this many radians, and than the greatest yaw. At π
    /// it never does, and waits at its limit. Default 2.4.
    pub fn with_give_up(self, give_up: f32) -> Self {
        Self { give_up, ..self }
    }

    /// The seconds in which the head makes half of a turn to a new target. Default 0.16.
    pub fn with_half_life(self, half_life: f32) -> Self {
        Self { half_life, ..self }
    }

    /// The seconds in which the eyes make half of a turn. Default 0.04.
    pub fn with_eyes_half_life(self, eyes_half_life: f32) -> Self {
        Self { eyes_half_life, ..self }
    }

    /// The seconds by which the joints before the last two trail the head. Default 0.1.
    pub fn with_body_half_life(self, body_half_life: f32) -> Self {
        Self { body_half_life, ..self }
    }

    /// The fastest that the head turns to a new target, in radians a second. Default 6.
    pub fn with_max_speed(self, max_speed: f32) -> Self {
        Self { max_speed, ..self }
    }

    /// How much of the head's roll is taken out, from 0 to 1. Default 1.
    pub fn with_level(self, level: f32) -> Self {
        Self { level, ..self }
    }

    /// The joints that turn, each hanging from the one before. Default: the spine, neck and head.
    pub fn with_joints(self, joints: impl IntoIterator<Item = GazeJoint>) -> Self {
        Self { joints: Some(joints.into_iter().collect()), ..self }
    }

    /// Joints that each turn to the target by themselves, ahead of the rest. Default: a humanoid's eyes, unless the
    /// joints are given.
    pub fn with_eyes(self, eyes: impl IntoIterator<Item = GazeJoint>) -> Self {
        Self { eyes: Some(eyes.into_iter().collect()), ..self }
    }

    /// The joint that is aimed, such as a weapon. It hangs from the joints that turn. Default: the last of those.
    pub fn with_aimer(self, joint: impl Into<String>) -> Self {
        Self { aimer: Some(joint.into()), ..self }
    }

    /// The axis that is aimed, in the aimer's space. Default: the way that the character faces at rest.
    pub fn with_forward(self, forward: Vec3) -> Self {
        Self { forward: Some(forward), ..self }
    }

    /// The axis that is kept upright, in the aimer's space. Default: the character's up at rest.
    pub fn with_up(self, up: Vec3) -> Self {
        Self { up: Some(up), ..self }
    }

    /// A point on the line of sight, such as a muzzle, in the aimer's space. Default: the joint itself.
    pub fn with_offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }
}
