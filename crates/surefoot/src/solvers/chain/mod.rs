//! A checked chain of joints, and the one way in to every solver.

mod batch;
mod build;
mod read;
mod solve;
mod write;

use core::ops::Range;

use super::jointed::Node;
use super::link::Link;
use super::rule::Rule;
use super::scratch::Scratch;
use super::{ChainSettings, JointLimit, Reach, Target};
use crate::math::with_newest_instructions;
use crate::{Error, Humanoid, Skeleton, Transform, Vec3};
use read::{Source, Space};

/// The joints of a limb that has no twist joints.
const BARE_JOINTS: usize = 3;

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

    /// Turns the chain's joints in `pose` so that its tip is on the target, or as near as it can get.
    /// The bones have the lengths that `pose` gives them. It never allocates and never panics.
    pub fn solve(&self, pose: &mut [Transform], target: &Target) -> Reach {
        if pose.len() <= self.tip() {
            return Reach::BAD_INPUT;
        }
        if !self.is_bare() {
            return if self.fits_lanes() { self.solve_long(pose, target) } else { self.solve_alone(pose, target) };
        }
        with_newest_instructions(
            #[inline(always)]
            || {
                let (links, mut reach) = (&mut [Link::empty(0.0); BARE_JOINTS], [Reach::BAD_INPUT]);
                let targets = core::slice::from_ref(target);
                let is_sheared = self.solve_lanes::<f32, true>(links, &mut [&mut *pose], targets, &mut reach, 0.0);
                if is_sheared { self.solve_alone(pose, target) } else { reach[0] }
            },
        )
    }

    /// A chain that fits lanes, in one lane.
    #[inline(never)]
    fn solve_long(&self, pose: &mut [Transform], target: &Target) -> Reach {
        let (mut poses, mut reach) = ([pose], [Reach::BAD_INPUT]);
        let mut solve = |links: &mut [Link<f32>]| {
            with_newest_instructions(
                #[inline(always)]
                || self.solve_lanes::<f32, false>(links, &mut poses, core::slice::from_ref(target), &mut reach, 0.0),
            )
        };
        let is_sheared = self.links.lend(Link::empty(0.0), &mut solve as &mut dyn FnMut(&mut [Link<f32>]) -> bool);
        if is_sheared { self.solve_alone(poses[0], target) } else { reach[0] }
    }

    /// Any solve, with limits and shear too.
    #[inline(never)]
    fn solve_alone(&self, pose: &mut [Transform], target: &Target) -> Reach {
        self.links.lend(Link::empty(0.0), |links| self.solve_in(links, pose, target))
    }

    #[inline(never)]
    fn solve_in(&self, links: &mut [Link<f32>], pose: &mut [Transform], target: &Target) -> Reach {
        let (mut poses, mut reach) = ([pose], [Reach::BAD_INPUT]);
        let source = Source::new::<f32>(self, &poses, core::slice::from_ref(target));
        let space: Space<f32> = self.read::<f32, false>(links, 0.0, &source);
        if !space.is_sound {
            return Reach::BAD_INPUT;
        }
        let outcome = self.solve_fully(links, &space);
        self.blend::<f32, false>(links, &space);
        let limit = |links: &mut [Link<f32>], range| self.hold_limits(links, range, space.weight);
        let tip = links.len() - 1;
        limit(links, 0..tip);
        self.turn_tip(links, &space);
        if space.turns_tip {
            limit(links, tip..tip + 1);
        }
        let settled = self.settle(links, &space, &outcome, &source);
        settled.write::<false>(self, links, &mut poses, true);
        settled.report(&mut reach);
        reach[0]
    }
}

/// Visits places on a chain. For a bare limb it is no loop, so that every index is a constant.
/// `visit` must be `#[inline(always)]`.
#[inline(always)]
fn each_place<const IS_BARE: bool>(places: Range<usize>, mut visit: impl FnMut(usize)) {
    if IS_BARE {
        if places.contains(&0) {
            visit(0);
        }
        visit(1);
        if places.contains(&2) {
            visit(2);
        }
    } else {
        for place in places {
            visit(place);
        }
    }
}
