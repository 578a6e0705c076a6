//! Every setting that has a name. Within a behaviour, those that matter most come first.

use core::f32::consts::{FRAC_PI_2, PI};

use super::value::{Choice, Field, ValueKind};
use crate::hands::MAX_RAYS;
use crate::rig::settings::RigSettings;
use crate::solvers::{Solver, Tip};

/// Finds a field. The index is that of the hand, joint or chain that a `*` in the name stands for.
type Finder = fn(&mut RigSettings, usize) -> Option<&mut dyn Field>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Setting {
    pub name: &'static str,
    pub shape: Shape,
    pub help: &'static str,
    pub field: Finder,
}

/// What a parameter takes, and whose it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub kind: ValueKind,
    pub range: [f32; 2],
    pub unit: &'static str,
    pub is_optional: bool,
    pub scope: Scope,
}

impl Shape {
    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub const fn of(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }
}

pub(super) const fn plain(kind: ValueKind, unit: &'static str) -> Shape {
    Shape { kind, range: [f32::MIN, f32::MAX], unit, is_optional: false, scope: Scope::Rig }
}

const fn number(low: f32, high: f32, unit: &'static str) -> Shape {
    Shape { range: [low, high], ..plain(ValueKind::Number, unit) }
}

const fn whole(low: u32, high: u32) -> Shape {
    Shape { range: [low as f32, high as f32], ..plain(ValueKind::Whole, "") }
}

const fn angle(most: f32) -> Shape {
    number(0.0, most, "radians")
}

pub(super) const SHARE: Shape = number(0.0, 1.0, "");
pub(super) const JOINT: Shape = plain(ValueKind::Joint, "");
pub(super) const FLAG: Shape = plain(ValueKind::Flag, "");
/// 1 is as much as a person does.
const STRENGTH: Shape = number(0.0, 2.0, "");
const HALF_LIFE: Shape = number(0.0, 2.0, "seconds");
const MASK: Shape = whole(0, u32::MAX);
const AXIS: Shape = plain(ValueKind::Direction, "");
const LOCAL_POINT: Shape = plain(ValueKind::Point, "joint units");
const LEGS: &str = "leg lengths";
const ARMS: &str = "arm lengths";
/// A little over π, so that 3.1416 is not refused.
const HALF_TURN: f32 = PI + 0.01;

macro_rules! table {
    (|$settings:ident, $index:ident| $($name:literal, $field:expr, $shape:expr, $help:literal;)*) => {
        &[$(Setting { name: $name, shape: $shape, help: $help, field: |$settings, $index| {
            let _ = $index;
            Some(&mut $field)
        } }),*]
    };
}

pub(super) const SETTINGS: &[Setting] = table! { |s, i|
    "fade_half_life", s.fade_half_life, HALF_LIFE, "How long a weight takes to go half way to a new value.";

    "feet.max_step", s.feet.max_step, number(0.05, 2.0, LEGS), "The highest single step, up or down.";
    "feet.search_radius", s.feet.search_radius, number(0.0, 1.0, LEGS),
        "How far a foothold may move from where the clip would land.";
    "feet.hips_half_life", s.feet.hips_half_life, number(0.01, 2.0, "seconds"), "How quickly the hips follow the ground.";
    "feet.pace", s.feet.pace, SHARE, "How strong the advice on speed and rate is, on stairs and slopes.";
    "feet.orientation_warp", s.feet.orientation_warp, SHARE, "How far the legs turn to the way that the root goes.";
    "feet.slope_lean", s.feet.slope_lean, STRENGTH, "How much the trunk leans into a climb, and back on a descent.";
    "feet.turn_lean", s.feet.turn_lean, STRENGTH, "How much the body leans into turns and changes of speed.";
    "feet.steady_head", s.feet.steady_head, SHARE, "How much of the body's lean the head undoes.";
    "feet.hips_roll", s.feet.hips_roll, STRENGTH, "How much the hips roll and turn with the higher foot.";
    "feet.ball_first", s.feet.ball_first, STRENGTH, "How much a foot lands on its ball going down stairs.";
    "feet.edge_margin", s.feet.edge_margin, number(0.0, 0.25, LEGS), "The gap that a foot keeps from a riser or a nosing.";
    "feet.max_heel_raise", s.feet.max_heel_raise, angle(1.2), "How far a trailing heel may rise before the hips come down.";
    "feet.soft_reach", s.feet.soft_reach, number(0.0, 0.25, LEGS), "The length over which a leg eases into being straight.";
    "feet.mask", s.feet.mask, MASK, "The collision layers that the feet's rays look in.";
    "feet.up", s.feet.up, AXIS.optional(), "Which way is up, in world space. None is the character's own up.";
    "feet.facing", s.feet.facing, AXIS.optional().of(Scope::Build),
        "Which way the character faces, in model space. None is as measured.";
    "feet.floor_offset", s.feet.floor_offset, plain(ValueKind::Number, "model units").optional().of(Scope::Build),
        "The height of the clips' floor above the model's origin. None is as measured.";

    "hands.reach", s.hands.reach, number(0.2, 1.2, ARMS), "How near to its shoulder a wall must be for a hand to touch it.";
    "hands.height", s.hands.height, number(-0.7, 0.7, ARMS), "How far above the shoulder the palm goes.";
    "hands.offset", s.hands.offset, number(-0.1, 0.3, ARMS), "The gap between the palm and the wall.";
    "hands.half_life", s.hands.half_life, HALF_LIFE, "How long a hand takes to go half way to a wall or a target, or back.";
    "hands.arc", s.hands.arc, angle(2.2), "How far the rays go round from straight ahead to the hand's own side.";
    "hands.rays", s.hands.rays, whole(1, MAX_RAYS as u32), "How many rays are in each hand's arc.";
    "hands.max_wrist", s.hands.max_wrist, angle(HALF_TURN), "The furthest that a wrist bends from straight.";
    "hands.max_speed", s.hands.max_speed, number(0.5, 50.0, "arm lengths a second"), "A wall that passes faster is left alone.";
    "hands.mask", s.hands.mask, MASK, "The collision layers that the hands' rays look in.";
    "hands.*.forward", s.hands.hand_mut(i).forward, AXIS, "From the wrist towards the fingers, in the hand joint's space.";
    "hands.*.up", s.hands.hand_mut(i).up, AXIS, "Out of the back of the hand, in the hand joint's space.";
    "hands.*.palm", s.hands.hand_mut(i).palm, LOCAL_POINT, "The middle of the palm's skin, in the hand joint's space.";

    "gaze.max_yaw", s.gaze.max_yaw, angle(HALF_TURN), "The furthest that it looks to either side. At π it goes right round.";
    "gaze.max_pitch", s.gaze.max_pitch, angle(FRAC_PI_2 + 0.01), "The furthest that it looks up or down.";
    "gaze.half_life", s.gaze.half_life, HALF_LIFE, "How long the head takes to make half of a turn.";
    "gaze.give_up", s.gaze.give_up, angle(HALF_TURN), "It returns to the clip when the target is further round than this.";
    "gaze.body_half_life", s.gaze.body_half_life, HALF_LIFE, "How far the spine trails the head.";
    "gaze.eyes_half_life", s.gaze.eyes_half_life, HALF_LIFE, "How long the eyes take to make half of a turn.";
    "gaze.max_speed", s.gaze.max_speed, number(0.1, 100.0, "radians a second"), "The fastest that the head turns to a new target.";
    "gaze.level", s.gaze.level, SHARE, "How much of the head's roll is taken out.";
    "gaze.aimer", s.gaze.aimer, JOINT.optional(), "The joint that is aimed. None is the last of the joints that turn.";
    "gaze.forward", s.gaze.forward, AXIS, "The axis that is aimed, in the aimer's space.";
    "gaze.up", s.gaze.up, AXIS, "The axis that is kept upright, in the aimer's space.";
    "gaze.offset", s.gaze.offset, LOCAL_POINT, "A point on the line of sight, in the aimer's space.";
    "gaze.joints.*.joint", s.gaze.joints.as_mut()?.get_mut(i)?.joint, JOINT, "A joint that shares the turn.";
    "gaze.joints.*.weight", s.gaze.joints.as_mut()?.get_mut(i)?.weight, SHARE,
        "The share that this joint takes of what those before it left over.";
    "gaze.joints.*.max_angle", s.gaze.joints.as_mut()?.get_mut(i)?.max_angle, angle(HALF_TURN),
        "The furthest that this joint turns from the clip.";
    "gaze.joints.*.hinge", s.gaze.joints.as_mut()?.get_mut(i)?.hinge, AXIS.optional(),
        "The one axis that this joint turns about, in its own space.";
    "gaze.eyes.*.joint", s.gaze.eyes.as_mut()?.get_mut(i)?.joint, JOINT, "An eye.";
    "gaze.eyes.*.weight", s.gaze.eyes.as_mut()?.get_mut(i)?.weight, SHARE, "How much this eye follows the target.";
    "gaze.eyes.*.max_angle", s.gaze.eyes.as_mut()?.get_mut(i)?.max_angle, angle(HALF_TURN),
        "The furthest that this eye turns from its rest.";
    "gaze.eyes.*.hinge", s.gaze.eyes.as_mut()?.get_mut(i)?.hinge, AXIS.optional(),
        "The one axis that this eye turns about, in its own space.";

    "chains.*.from", s.chains.get_mut(i)?.settings.from, JOINT, "The chain's root.";
    "chains.*.to", s.chains.get_mut(i)?.settings.to, JOINT, "The chain's tip.";
    "chains.*.solver", s.chains.get_mut(i)?.settings.solver, plain(ValueKind::Choice(Solver::WORDS), ""),
        "How the chain finds its pose.";
    "chains.*.mid", s.chains.get_mut(i)?.settings.mid, JOINT.optional(), "The elbow or knee of a limb. None is as measured.";
    "chains.*.tip", s.chains.get_mut(i)?.settings.tip, plain(ValueKind::Choice(Tip::WORDS), ""),
        "Whether the last joint follows its parent or keeps its orientation.";
    "chains.*.soft_reach", s.chains.get_mut(i)?.settings.soft_reach, number(0.0, 0.5, "chain lengths"),
        "The length over which the chain eases into being straight.";
    "chains.*.root_slide", s.chains.get_mut(i)?.settings.root_slide, number(0.0, 1e9, "model units"),
        "How far the root may slide towards a target that is out of reach.";
    "chains.*.humanoid_limits", s.chains.get_mut(i)?.settings.humanoid_limits, FLAG,
        "Gives each joint without a limit of its own a person's.";
    "chains.*.tolerance", s.chains.get_mut(i)?.settings.tolerance, number(0.0, 1.0, "chain lengths"),
        "How near the tip must be to have reached its target.";
    "chains.*.max_iterations", s.chains.get_mut(i)?.settings.max_iterations, whole(1, 10_000), "The most iterations in one solve.";
    "chains.*.natural_side", s.chains.get_mut(i)?.settings.natural_side, AXIS.optional(),
        "Where the middle of the straight chain goes as it bends, in model space at rest.";
    "chains.*.textbook", s.chains.get_mut(i)?.settings.textbook, FLAG, "Runs FABRIK or CCD as textbooks give them, for study.";
};

/// Whose a [`Parameter`](crate::Parameter) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Each character has its own, in its [`State`](crate::State). The rig has the value that a new one starts with.
    Character,
    /// All of a rig's characters share it.
    Rig,
    /// It steers how the character is measured, so only
    /// [`RigBuilder::with_parameter`](crate::RigBuilder::with_parameter) sets it.
    Build,
}
