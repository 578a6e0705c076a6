//! How the feet behave.

use crate::math::Vec3;

/// How much work a character's feet do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(rename_all = "snake_case")
)]
pub enum FeetMode {
    /// Footholds are chosen ahead, stances are locked and swings clear the ground.
    #[default]
    Planned,
    /// One ray a foot, with no planning and no locks. For distant characters.
    Cheap,
}

/// How the feet behave. Lengths are in leg lengths, from hip to ankle, unless they say otherwise.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(default, deny_unknown_fields)
)]
pub struct FeetSettings {
    pub(crate) max_step: f32,
    pub(crate) search_radius: f32,
    pub(crate) edge_margin: f32,
    pub(crate) max_heel_raise: f32,
    pub(crate) hips_half_life: f32,
    pub(crate) soft_reach: f32,
    pub(crate) ball_first: f32,
    pub(crate) slope_lean: f32,
    pub(crate) hips_roll: f32,
    pub(crate) turn_lean: f32,
    pub(crate) steady_head: f32,
    pub(crate) pace: f32,
    pub(crate) orientation_warp: f32,
    pub(crate) mask: u32,
    pub(crate) up: Option<Vec3>,
    pub(crate) facing: Option<Vec3>,
    pub(crate) floor_offset: Option<f32>,
    pub(crate) legs: Vec<Vec<String>>,
}

impl Default for FeetSettings {
    fn default() -> Self {
        Self {
            max_step: 0.5,
            search_radius: 0.25,
            edge_margin: 0.04,
            max_heel_raise: 0.6,
            hips_half_life: 0.2,
            soft_reach: 0.02,
            ball_first: 1.0,
            slope_lean: 1.0,
            hips_roll: 1.0,
            turn_lean: 0.0,
            steady_head: 1.0,
            pace: 1.0,
            orientation_warp: 1.0,
            mask: u32::MAX,
            up: None,
            facing: None,
            floor_offset: None,
            legs: Vec::new(),
        }
    }
}

impl FeetSettings {
    /// The highest single step, up or down, in leg lengths. Anything higher is an overhang, and anything deeper is a
    /// ledge. Default 0.5.
    pub fn with_max_step(self, max_step: f32) -> Self {
        Self { max_step, ..self }
    }

    /// How far a foothold may move from where the clip would land, in leg lengths. Default 0.25.
    /// Raise it if feet straddle the edges of stairs; lower it if strides look uneven.
    pub fn with_search_radius(self, search_radius: f32) -> Self {
        Self { search_radius, ..self }
    }

    /// The gap that a foot keeps from a riser or a nosing, in leg lengths. Default 0.04.
    pub fn with_edge_margin(self, edge_margin: f32) -> Self {
        Self { edge_margin, ..self }
    }

    /// How far a trailing heel may rise beyond the clip's before the hips come down, in radians. Default 0.6.
    pub fn with_max_heel_raise(self, max_heel_raise: f32) -> Self {
        Self { max_heel_raise, ..self }
    }

    /// How quickly the hips follow the ground, in seconds. Default 0.2.
    pub fn with_hips_half_life(self, hips_half_life: f32) -> Self {
        Self { hips_half_life, ..self }
    }

    /// The share of its length over which a leg eases into being straight. Default 0.02.
    pub fn with_soft_reach(self, soft_reach: f32) -> Self {
        Self { soft_reach, ..self }
    }

    /// How much a foot lands on its ball going down stairs, from 0 to 2. Default 1.
    pub fn with_ball_first(self, ball_first: f32) -> Self {
        Self { ball_first, ..self }
    }

    /// How much the trunk leans into a climb, and back on a descent, from 0 to 2. Default 1.
    pub fn with_slope_lean(self, slope_lean: f32) -> Self {
        Self { slope_lean, ..self }
    }

    /// How much the hips roll and turn with the higher foot, from 0 to 2. Default 1.
    pub fn with_hips_roll(self, hips_roll: f32) -> Self {
        Self { hips_roll, ..self }
    }

    /// How much the body leans into turns and changes of speed, from 0 to 2. Default 0, as many games animate their own.
    pub fn with_turn_lean(self, turn_lean: f32) -> Self {
        Self { turn_lean, ..self }
    }

    /// How much of the body's lean the head undoes, from 0 to 1. Default 1.
    pub fn with_steady_head(self, steady_head: f32) -> Self {
        Self { steady_head, ..self }
    }

    /// How strong the [advice on pace](crate::Pace) is, from 0 to 1. Default 1.
    pub fn with_pace(self, pace: f32) -> Self {
        Self { pace, ..self }
    }

    /// How far a humanoid's legs turn to the way that its root goes, when that is not its clips' way, from 0 to 1.
    /// Default 1.
    pub fn with_orientation_warp(self, orientation_warp: f32) -> Self {
        Self { orientation_warp, ..self }
    }

    /// The collision layers that the feet's rays look in, one for each bit. Default: all.
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Which way is up, in world space. Default: the way that the character's own up points in model space.
    pub fn with_up(self, up: Vec3) -> Self {
        Self { up: Some(up), ..self }
    }

    /// Which way the character faces, in model space. Default: measured.
    pub fn with_facing(self, facing: Vec3) -> Self {
        Self { facing: Some(facing), ..self }
    }

    /// The height of the clips' floor above the model's origin, in model units. It is negative for an origin at the
    /// middle of a capsule. Default: 0, unless the soles at rest are far from there.
    pub fn with_floor_offset(self, floor_offset: f32) -> Self {
        Self { floor_offset: Some(floor_offset), ..self }
    }

    /// Adds a leg by its joints' names, from hip to foot. Its toes are found. Once any leg is given, no other is used.
    pub fn with_leg(mut self, joints: &[&str]) -> Self {
        self.legs.push(joints.iter().map(|&name| name.to_owned()).collect());
        self
    }
}
