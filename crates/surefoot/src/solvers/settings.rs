//! Which joints make a chain, and how it is solved.

use core::str::FromStr;

use super::limit::JointLimit;
use super::shape::Effort;
use crate::error::{Error, ErrorKind};
use crate::math::Vec3;
use crate::names::named;

/// How a chain finds its pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// Exact, for an arm or a leg: only the first joint and one middle joint turn.
    Limb,
    /// Pulls the chain by its tip, like a rope.
    #[default]
    Fabrik,
    /// Turns one joint at a time, from the tip back. Each joint can be damped.
    Ccd,
    /// Keeps the animated shape, and opens or closes all of its bends by one factor.
    Bend,
}

impl Solver {
    /// Every solver. Later releases may add more.
    pub const ALL: &[Solver] = &[Self::Limb, Self::Fabrik, Self::Ccd, Self::Bend];

    /// The name used in files and flags, such as `fabrik`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Limb => "limb",
            Self::Fabrik => "fabrik",
            Self::Ccd => "ccd",
            Self::Bend => "bend",
        }
    }
}

/// From its [name](Self::name), ignoring case. The error gives the closest names.
impl FromStr for Solver {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        named("solver", name, Self::ALL.iter().map(|&solver| (solver.name(), solver)))
    }
}

/// How a chain's last joint turns, unless its target [has an orientation](crate::Target::with_orientation).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tip {
    /// It follows its parent: its local rotation stays as animated.
    #[default]
    Follow,
    /// It keeps its animated orientation in model space.
    Keep,
}

/// Which joints make a [`Chain`](crate::Chain), and how it is solved.
/// Joints go by the names that [`Skeleton::find`](crate::Skeleton::find) takes.
#[derive(Clone, Debug, PartialEq)]
pub struct ChainSettings {
    pub(crate) from: String,
    pub(crate) to: String,
    pub(crate) solver: Solver,
    pub(crate) mid: Option<String>,
    pub(crate) tip: Tip,
    pub(crate) soft_reach: f32,
    pub(crate) root_slide: f32,
    pub(crate) tolerance: f32,
    pub(crate) max_iterations: u32,
    pub(crate) textbook: bool,
    pub(crate) natural_side: Option<Vec3>,
    pub(crate) humanoid_limits: bool,
    /// Of several for one joint, the last counts.
    pub(crate) limits: Vec<(String, JointLimit)>,
    /// Of several for one joint, the last counts.
    pub(crate) damping: Vec<(String, f32)>,
}

impl ChainSettings {
    pub(super) const DEFAULT_EFFORT: Effort =
        Effort { soft_reach: 0.0, tolerance: 1e-3, max_iterations: 10, textbook: false };

    /// The chain from its root joint `from` down to its tip `to`, with every default.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        let Effort { soft_reach, tolerance, max_iterations, textbook } = Self::DEFAULT_EFFORT;
        Self {
            from: from.into(),
            to: to.into(),
            solver: Solver::default(),
            mid: None,
            tip: Tip::default(),
            soft_reach,
            root_slide: 0.0,
            tolerance,
            max_iterations,
            textbook,
            natural_side: None,
            humanoid_limits: false,
            limits: Vec::new(),
            damping: Vec::new(),
        }
    }

    /// Default: [`Solver::Fabrik`].
    pub fn with_solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// The elbow or knee of a [`Solver::Limb`]. Other joints between the ends ride along unchanged.
    /// Default: the humanoid's elbow or knee, or else the joint that lets the limb stretch and fold furthest.
    pub fn with_mid(self, joint: impl Into<String>) -> Self {
        Self { mid: Some(joint.into()), ..self }
    }

    /// Default: [`Tip::Follow`].
    pub fn with_tip(self, tip: Tip) -> Self {
        Self { tip, ..self }
    }

    /// The share of its length over which the chain eases into being straight, up to 0.5. Default 0, which is off.
    /// With 0.05 a knee does not pop, and the tip falls a little short of targets near full reach.
    pub fn with_soft_reach(self, soft_reach: f32) -> Self {
        Self { soft_reach, ..self }
    }

    /// How far the root joint may slide towards a target that is out of reach, in model units. Default 0.
    pub fn with_root_slide(self, root_slide: f32) -> Self {
        Self { root_slide, ..self }
    }

    /// How near the tip must be to have reached its target, as a share of the chain's length. Default 0.001.
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// The most iterations in one solve, from 1 to 10,000. Default 10.
    pub fn with_max_iterations(self, max_iterations: u32) -> Self {
        Self { max_iterations, ..self }
    }

    /// Runs FABRIK or CCD as textbooks give them, without the start and the finish that make them converge.
    /// It is for study and comparison. Default: off.
    pub fn with_textbook(self, textbook: bool) -> Self {
        Self { textbook, ..self }
    }

    /// Where the middle of the straight chain goes as it bends: a direction in model space, in the rest pose.
    /// Default: measured from the hinges, the humanoid or the rest pose.
    pub fn with_natural_side(self, natural_side: Vec3) -> Self {
        Self { natural_side: Some(natural_side), ..self }
    }

    /// Gives each joint without a limit of its own [a person's](crate::Humanoid::limits). Default: off.
    pub fn with_humanoid_limits(self, humanoid_limits: bool) -> Self {
        Self { humanoid_limits, ..self }
    }

    /// Limits one joint of the chain. Default: none.
    pub fn with_limit(mut self, joint: impl Into<String>, limit: JointLimit) -> Self {
        self.limits.push((joint.into(), limit));
        self
    }

    /// Removes the limit that was given under this name.
    pub fn without_limit(mut self, joint: &str) -> Self {
        self.limits.retain(|(name, _)| name != joint);
        self
    }

    /// The same settings between other joints, less the middle joint, limits and damping, which named the old ones.
    pub fn with_ends(self, from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { from: from.into(), to: to.into(), mid: None, limits: Vec::new(), damping: Vec::new(), ..self }
    }

    /// The share of its turn that one joint withholds under [`Solver::Ccd`], from 0, free, to 1, rigid. Default 0.
    pub fn with_damping(mut self, joint: impl Into<String>, damping: f32) -> Self {
        self.damping.push((joint.into(), damping));
        self
    }

    /// See [`with_solver`](Self::with_solver).
    pub fn solver(&self) -> Solver {
        self.solver
    }

    /// Each limit that was given, with its joint's name. Of several for one joint, the last counts.
    pub fn limits(&self) -> impl Iterator<Item = (&str, JointLimit)> {
        self.limits.iter().map(|(joint, limit)| (joint.as_str(), *limit))
    }

    #[inline(always)]
    pub(super) fn effort(&self) -> Effort {
        let &Self { soft_reach, tolerance, max_iterations, textbook, .. } = self;
        Effort { soft_reach, tolerance, max_iterations, textbook }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let fault = |message| Err(Error::new(ErrorKind::Setting, message));
        let ranges = [
            ("soft_reach", self.soft_reach, 0.0, 0.5),
            ("root_slide", self.root_slide, 0.0, 1e9),
            ("tolerance", self.tolerance, 0.0, 1.0),
            ("max_iterations", self.max_iterations as f32, 1.0, 10_000.0),
        ];
        for (name, value, low, high) in ranges {
            if !(low..=high).contains(&value) {
                return fault(format!("a chain's {name} is {value}; it must be from {low} to {high}"));
            }
        }
        if self.natural_side.is_some_and(|side| !side.length().is_normal()) {
            return fault("a chain's natural_side must be a finite direction with some length".to_owned());
        }
        if let Some((joint, damping)) = self.damping.iter().find(|(_, damping)| !(0.0..=1.0).contains(damping)) {
            return fault(format!("the damping of {joint:?} is {damping}; it must be from 0 to 1"));
        }
        match self.limits.iter().find_map(|(joint, limit)| Some((joint, limit.fault()?))) {
            Some((joint, why)) => fault(format!("the limit of {joint:?} {why}")),
            None => Ok(()),
        }
    }
}
