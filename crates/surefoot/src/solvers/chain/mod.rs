//! A checked chain of joints, and the one way in to every solver.

mod batch;
mod build;
mod read;
mod solve;
mod write;

use super::jointed::Node;
use super::limit::JointLimit;
use super::link::Link;
use super::rule::Rule;
use super::scratch::Scratch;
use super::settings::ChainSettings;
use crate::error::Error;
use crate::math::Vec3;
use crate::skeleton::{Humanoid, Skeleton};

/// A run of joints from a root down to a tip, with the solver that moves it. It keeps no state, so one chain serves
/// every character with that skeleton.
///
/// ```
/// use surefoot::{Chain, ChainSettings, Joint, Skeleton, Solver, Target, Transform, Vec3};
///
/// let at = |y| Transform::from_translation(Vec3::new(0.0, y, 0.0));
/// let skeleton = Skeleton::new([
///     Joint::new("hip", None, at(1.0)),
///     Joint::new("knee", Some(0), at(-0.5)),
///     Joint::new("ankle", Some(1), at(-0.5)),
/// ])?;
/// let leg = Chain::new(&skeleton, &ChainSettings::new("hip", "ankle").with_solver(Solver::Limb))?;
///
/// let mut pose = skeleton.rest_pose();
/// let target = Target::new(Vec3::new(0.0, 0.2, 0.0)).with_pole(Vec3::new(0.0, 0.5, 1.0));
/// assert!(leg.solve(&mut pose, &target).reached());
/// let knee = skeleton.model_transform(&pose, 1).translation;
/// assert!(knee.distance(Vec3::new(0.0, 0.6, 0.3)) < 1e-5);
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    settings: ChainSettings,
    /// From the top of the skeleton down to the root's parent.
    above: Vec<usize>,
    /// From root to tip.
    joints: Vec<usize>,
    /// One for each of `joints`.
    rules: Vec<Rule>,
    /// The limb's middle joint, as a place in `joints`.
    mid: usize,
    /// In the root joint's space.
    natural_side: Vec3,
    /// Whether anything showed the natural side. If not, it is a guess, which a pole replaces.
    knows_its_side: bool,
    has_limits: bool,
    /// Whether a joint between the ends bends one way more freely than another.
    has_hinges: bool,
    links: Scratch<Link<f32>>,
    nodes: Scratch<Node>,
}

impl Chain {
    /// Checks the settings against the skeleton. If that is a humanoid, its knees and elbows bend their own way.
    pub fn new(skeleton: &Skeleton, settings: &ChainSettings) -> Result<Self, Error> {
        Self::build(skeleton, Humanoid::detect(skeleton, &[]).as_ref(), settings)
    }

    /// As [`new`](Self::new), with the humanoid given instead of detected.
    pub fn for_humanoid(skeleton: &Skeleton, humanoid: &Humanoid, settings: &ChainSettings) -> Result<Self, Error> {
        Self::build(skeleton, Some(humanoid), settings)
    }

    /// The indices of its joints, from root to tip.
    pub fn joints(&self) -> &[usize] {
        &self.joints
    }

    /// The limit in force on a joint of the skeleton, if it is on this chain and has one.
    pub fn limit(&self, joint: usize) -> Option<JointLimit> {
        self.rules[self.joints.iter().position(|&ours| ours == joint)?].limit
    }

    /// What it was built from.
    pub fn settings(&self) -> &ChainSettings {
        &self.settings
    }

    /// Every joint that a solve may change: their rotations, and the root's translation if it slides.
    pub(crate) fn written_joints(&self) -> impl Iterator<Item = usize> + '_ {
        let turning = self.joints.iter().zip(&self.rules).filter(|(_, rule)| rule.turns()).map(|(&joint, _)| joint);
        let only_slides = self.settings.root_slide > 0.0 && !self.rules[0].turns();
        turning.chain([self.tip()]).chain(only_slides.then_some(self.joints[0]))
    }

    fn tip(&self) -> usize {
        self.joints[self.joints.len() - 1]
    }
}
