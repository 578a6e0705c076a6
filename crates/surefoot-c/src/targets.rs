//! What a character looks at or reaches for.

use std::ffi::c_char;
use std::mem::{MaybeUninit, offset_of};

use surefoot::{Effector, Goal, Grip, Part, Reach, ReachStatus, Rig, Side, Target};

use crate::boundary::{Growable, choice, put_sized, sized, text};
use crate::character::{Character, SfCharacter};
use crate::conventions::{SfQuat, SfVec3, Space};
use crate::error::{Result, SfResult, guard};
use crate::joints::{Layout, SfJoints};
use crate::lend::edit_joints;
use crate::rig::{Kind, SfRig};

/// A target for the gaze, a weapon, a hand, a chain or full-body reach.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfGoal {
    pub size: usize,
    /// For a hand, the middle of the palm's skin.
    pub position: SfVec3,
    /// Default: four zeros, for as animated. With the identity, a hand's fingers point along `SfConventions.up` and
    /// its palm faces along `SfConventions.forward`, whatever its bones' axes.
    pub orientation: SfQuat,
    /// If `has_pole`, a point that the elbow or the chain bends towards.
    pub pole: SfVec3,
    /// The character's own joint in whose space the rest are, as it is in the same step. Default `SF_NONE`, for
    /// world space.
    pub joint: i32,
    /// Whether `pole` counts.
    pub has_pole: bool,
    /// Whether a hand opens its fingers. Default false, for as animated.
    pub open_hand: bool,
    /// Of the `grip`, in world space.
    pub grip_radius: f32,
    /// What a hand closes its fingers round once it is there.
    pub grip: MaybeUninit<SfGrip>,
}

/// What a hand's fingers close round, each until it touches. It touches the middle of the palm.
#[derive(Clone, Copy)]
#[repr(u32)]
#[allow(dead_code, reason = "C chooses")]
pub enum SfGrip {
    /// Nothing.
    SfGripNone = 0,
    /// A handle that lies across the palm.
    SfGripBar = 1,
    /// A ball.
    SfGripBall = 2,
}

/// Whether a tip is on its target, and if not, why.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SfReachStatus {
    /// Nothing was solved: it has no target, or no weight.
    SfReachIdle = 0,
    /// The tip is within the tolerance.
    SfReachReached = 1,
    /// The bones cannot stretch or fold far enough.
    SfReachOutOfReach = 2,
    /// The bones could reach, but a limit, a weight or soft reach held them back.
    SfReachHeldBack = 3,
}

/// How near a tip came to its target, measured on the final pose.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfReach {
    pub size: usize,
    /// From the tip to the target, in model space.
    pub distance: f32,
    /// Whether it is on the target, and if not, why.
    pub status: SfReachStatus,
}

impl Growable for SfGoal {
    const FIRST_SIZE: usize = offset_of!(Self, grip_radius);
}
impl Growable for SfReach {}

impl SfGoal {
    pub(crate) unsafe fn in_world(&self, layout: &Layout) -> Result<Goal> {
        let target = self.target(&layout.space)?;
        let mut goal = Goal::new(target.position()).with_open_hand(self.open_hand);
        goal = target.orientation().map_or(goal, |orientation| goal.with_orientation(orientation));
        goal = target.pole().map_or(goal, |pole| goal.with_pole(pole));
        let radius = layout.space.length_in(self.grip_radius);
        if let Some(grip) = choice(self.grip, &[None, Some(Grip::Bar(radius)), Some(Grip::Ball(radius))], "goal.grip")?
        {
            if !(0.0..f32::INFINITY).contains(&radius) {
                return Err(SfResult::SfErrorBadInput.because("goal.grip_radius is negative, or not finite"));
            }
            goal = goal.with_grip(grip);
        }
        Ok(if self.joint < 0 { goal } else { goal.relative_to(layout.joint_in(self.joint.into())?) })
    }

    pub(crate) fn in_model(&self, space: &Space) -> Result<Target> {
        if self.joint >= 0 {
            return Err(SfResult::SfErrorArgument.because("this goal is in model space, so its joint must be SF_NONE"));
        }
        self.target(space)
    }

    fn target(&self, space: &Space) -> Result<Target> {
        let (position, orientation) = (space.point_in(self.position), space.rotation_in(self.orientation));
        let pole = self.has_pole.then(|| space.point_in(self.pole));
        if !(position.is_finite()
            && orientation.is_none_or(|it| it.is_finite())
            && pole.is_none_or(|it| it.is_finite()))
        {
            return Err(SfResult::SfErrorBadInput.because("the goal has a number that is not finite"));
        }
        let target = Target::new(position);
        let target = orientation.map_or(target, |orientation| target.with_orientation(orientation));
        Ok(pole.map_or(target, |pole| target.with_pole(pole)))
    }
}

impl SfReach {
    fn of(reach: Option<Reach>, space: &Space) -> Self {
        let status = match reach.map(|reach| reach.status) {
            Some(ReachStatus::Reached) => SfReachStatus::SfReachReached,
            Some(ReachStatus::OutOfReach) => SfReachStatus::SfReachOutOfReach,
            Some(ReachStatus::HeldBack) => SfReachStatus::SfReachHeldBack,
            _ => SfReachStatus::SfReachIdle,
        };
        Self { size: Self::SIZE, distance: reach.map_or(0.0, |reach| space.length_out(reach.distance)), status }
    }
}

/// The effector whose target is the parameter of this name.
fn effector(rig: &Rig, name: &str) -> Result<Effector> {
    let find = || match name.strip_suffix(".target").map(|owner| owner.split_once('.').unwrap_or((owner, "")))? {
        ("gaze", _) => Some(Effector::Gaze),
        ("aim", _) => Some(Effector::Aim),
        ("hands", side) => Side::BOTH.into_iter().find(|known| known.name() == side).map(Effector::Hand),
        ("reach", part) => Part::from_name(part).map(Effector::Reach),
        ("chains", chain) => rig.chains().position(|(known, _)| known == chain).map(Effector::Chain),
        _ => None,
    };
    rig.parameter(name)?;
    find().ok_or_else(|| SfResult::SfErrorSetting.because(format!("{name} is not a target, as gaze.target is")))
}

/// Sets "gaze.target", "aim.target", "hands.left.target", "reach.head.target", "chains.NAME.target" or the like, until
/// it is changed. A null `goal` clears it. Taking a target, a leap to another and losing it are blended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_set_target(
    character: *mut SfCharacter,
    name: *const c_char,
    goal: *const SfGoal,
) -> SfResult {
    guard(|| {
        let (kind, mut own) = Character::lease(character.as_ref())?;
        let effector = effector(&*kind.rig()?, text(name, "name")?)?;
        if goal.is_null() {
            own.state.clear_target(effector);
        } else {
            own.state.set_target(effector, sized(goal, "goal")?.in_world(&kind.layout)?);
        }
        Ok(())
    })
}

/// How near a hand, a chain or a part came to the target of this name in the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_reach(
    character: Option<&SfCharacter>,
    name: *const c_char,
    reach: *mut SfReach,
) -> SfResult {
    guard(|| {
        let (kind, own) = Character::lease(character)?;
        let found = own.report.reach(effector(&*kind.rig()?, text(name, "name")?)?);
        put_sized(reach, "reach", SfReach::of(found, &kind.layout.space))
    })
}

/// Solves one of the rig's chains at once, with no character and no blending. `goal` is in model space, and `weight`
/// is from 0 to 1. `reach` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_solve_chain(
    rig: Option<&SfRig>,
    chain: *const c_char,
    goal: *const SfGoal,
    weight: f32,
    joints: *const SfJoints,
    reach: *mut SfReach,
) -> SfResult {
    guard(|| {
        let (kind, name) = (Kind::of(rig)?, text(chain, "chain")?);
        let (rig, space) = (kind.rig()?, &kind.layout.space);
        let target = sized(goal, "goal")?.in_model(space)?.with_weight(weight);
        let unknown = || SfResult::SfErrorChain.because(format!("the rig has no chain {name:?}"));
        let (_, chain) = rig.chains().find(|(known, _)| *known == name).ok_or_else(unknown)?;
        edit_joints(kind, joints, |joints| match chain.solve(joints, &target) {
            solved if solved.status == ReachStatus::BadInput => {
                Err(SfResult::SfErrorBadInput.because("a number is not finite, or the chain is scaled to nothing"))
            }
            _ if reach.is_null() => Ok(()),
            solved => put_sized(reach, "reach", SfReach::of(Some(solved), space)),
        })
    })
}
