//! A chain as a rig file holds it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::math::{Quat, Vec3};
use crate::solvers::{ChainSettings, JointLimit, LimitShape, Solver, Tip};

/// A line of joints that reaches for a target.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChainEntry {
    /// As its parameters have it: `chains.NAME.target`.
    name: String,
    /// Its root joint.
    from: String,
    /// Its tip joint.
    to: String,
    #[serde(default, with = "SolverName")]
    #[schemars(with = "SolverName")]
    solver: Solver,
    /// The elbow or knee of a limb.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mid: Option<String>,
    #[serde(default, with = "TipName")]
    #[schemars(with = "TipName")]
    tip: Tip,
    /// The share of its length over which it eases into being straight.
    #[serde(default)]
    soft_reach: f32,
    /// How far its root may slide towards a target that is out of reach, in model units.
    #[serde(default)]
    root_slide: f32,
    /// How near the tip must come, as a share of the chain's length.
    #[serde(default = "usual_tolerance")]
    tolerance: f32,
    #[serde(default = "usual_iterations")]
    max_iterations: u32,
    /// Runs FABRIK or CCD as textbooks give them.
    #[serde(default)]
    textbook: bool,
    /// Where the middle of the straight chain goes as it bends, in model space at rest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    natural_side: Option<Vec3>,
    /// Gives each joint without a limit of its own a person's.
    #[serde(default)]
    humanoid_limits: bool,
    /// By joint.
    #[serde(default)]
    limits: BTreeMap<String, LimitEntry>,
    /// By joint: the share of its turn that it withholds under `ccd`.
    #[serde(default)]
    damping: BTreeMap<String, f32>,
}

fn usual_tolerance() -> f32 {
    ChainSettings::new("", "").tolerance
}

fn usual_iterations() -> u32 {
    ChainSettings::new("", "").max_iterations
}

/// How a chain finds its pose.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Solver", rename_all = "snake_case")]
enum SolverName {
    Limb,
    Fabrik,
    Ccd,
    Bend,
}

/// Whether the last joint follows its parent, or keeps its orientation.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Tip", rename_all = "snake_case")]
enum TipName {
    Follow,
    Keep,
}

/// How far a joint may turn from its rest. Axes are in its own space, and angles in radians.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LimitEntry {
    #[serde(with = "ShapeEntry")]
    #[schemars(with = "ShapeEntry")]
    shape: LimitShape,
    /// The turn from rest at which every angle is 0.
    #[serde(default)]
    neutral: Quat,
    /// Takes the shape's axes to the joint's.
    #[serde(default)]
    axes: Quat,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(remote = "LimitShape", rename_all = "snake_case", deny_unknown_fields)]
enum ShapeEntry {
    Hinge { axis: Vec3, min: f32, max: f32 },
    Cone { axis: Vec3, swing: f32, min_twist: f32, max_twist: f32 },
    PerAxis { min: Vec3, max: Vec3 },
}

impl From<LimitEntry> for JointLimit {
    fn from(LimitEntry { shape, neutral, axes }: LimitEntry) -> Self {
        let limit = match shape {
            LimitShape::Hinge { axis, min, max } => Self::hinge(axis, min, max),
            LimitShape::Cone { axis, swing, min_twist, max_twist } => Self::cone(axis, swing, min_twist, max_twist),
            LimitShape::PerAxis { min, max } => Self::per_axis(min, max),
        };
        limit.with_neutral(neutral).with_axes(axes)
    }
}

/// Copies the fields that a chain and its entry have in common.
macro_rules! with_shared_fields {
    ($source:expr, $target:ident { $($own:tt)* }) => {{
        let source = $source;
        $target {
            from: source.from,
            to: source.to,
            solver: source.solver,
            mid: source.mid,
            tip: source.tip,
            soft_reach: source.soft_reach,
            root_slide: source.root_slide,
            tolerance: source.tolerance,
            max_iterations: source.max_iterations,
            textbook: source.textbook,
            natural_side: source.natural_side,
            humanoid_limits: source.humanoid_limits,
            damping: source.damping.into_iter().collect(),
            limits: source.limits.into_iter().map(|(joint, limit)| (joint, limit.into())).collect(),
            $($own)*
        }
    }};
}

impl From<JointLimit> for LimitEntry {
    fn from(JointLimit { shape, neutral, axes }: JointLimit) -> Self {
        Self { shape, neutral, axes }
    }
}

impl ChainEntry {
    pub fn new(name: String, settings: ChainSettings) -> Self {
        with_shared_fields!(settings, ChainEntry { name })
    }

    pub fn into_parts(self) -> (String, ChainSettings) {
        (self.name.clone(), with_shared_fields!(self, ChainSettings {}))
    }
}
