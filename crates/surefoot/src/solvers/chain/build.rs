//! Checks a chain's settings against a skeleton, and measures what they leave out.

use super::Chain;
use crate::error::{Error, ErrorKind};
use crate::math::{Affine, Vec3};
use crate::skeleton::{Humanoid, Skeleton};
use crate::solvers::limit::RestingHumanoid;
use crate::solvers::rule::Rule;
use crate::solvers::scratch::{MAX_JOINTS, Scratch};
use crate::solvers::settings::{ChainSettings, Solver};
use crate::solvers::two_bone::room_to_bend;

/// A resting chain whose joints are this far from its line, in chain lengths, is bent on purpose.
const BENT_AT_REST: f32 = 1e-3;

/// A chain's joints in the rest pose.
struct Resting<'a> {
    skeleton: &'a Skeleton,
    joints: &'a [usize],
    /// One for each of `joints`, in model space.
    frames: Vec<Affine>,
    anatomy: Option<RestingHumanoid<'a>>,
}

impl Chain {
    /// As [`Chain::new`], for a caller that has already looked for a humanoid.
    pub(crate) fn build(
        skeleton: &Skeleton,
        humanoid: Option<&Humanoid>,
        settings: &ChainSettings,
    ) -> Result<Self, Error> {
        settings.check()?;
        let (above, joints) = find_joints(skeleton, settings)?;
        let model = skeleton.model_affines(&[]);
        let frames = joints.iter().map(|&joint| model[joint]).collect();
        let anatomy = humanoid.map(|humanoid| RestingHumanoid::new(humanoid, skeleton));
        let resting = Resting { skeleton, joints: &joints, frames, anatomy };
        if resting.length() == 0.0 {
            let ChainSettings { from, to, .. } = settings;
            return Err(fault(format!(
                "the chain from {from:?} to {to:?} has no length\n  choose joints that are apart"
            )));
        }
        let mid = resting.mid(settings)?;
        let rules = resting.rules(settings, humanoid, mid)?;
        let known_side = settings.natural_side.or_else(|| resting.natural_side(&rules));
        let side = known_side.unwrap_or_else(|| resting.guessed_side());
        Ok(Self {
            settings: settings.clone(),
            above,
            natural_side: resting.frames[0].inverse().transform_vector(side).normalize_or(Vec3::Z),
            knows_its_side: known_side.is_some(),
            has_limits: rules.iter().any(|rule| rule.limit.is_some()),
            has_hinges: rules[resting.inner()]
                .iter()
                .any(|rule| rule.limit.is_some_and(|limit| limit.usual_turn().is_some())),
            links: Scratch::new(joints.len()),
            nodes: Scratch::new(joints.len()),
            rules,
            mid,
            joints,
        })
    }
}

fn fault(message: String) -> Error {
    Error::new(ErrorKind::Chain, message)
}

/// The joints above the chain, and those on it.
fn find_joints(skeleton: &Skeleton, settings: &ChainSettings) -> Result<(Vec<usize>, Vec<usize>), Error> {
    let ChainSettings { from, to, .. } = settings;
    let (root, tip) = (skeleton.find(from)?, skeleton.find(to)?);
    let mut above = skeleton.chain_to(tip);
    let Some(place) = above.iter().position(|&joint| joint == root) else {
        let advice = match skeleton.common_ancestor(root, tip) {
            Some(shared) if shared == tip => format!("{from:?} hangs from {to:?}, so swap them"),
            Some(shared) => {
                format!("they branch at {:?}; start the chain there or below", skeleton.joints()[shared].name)
            }
            None => "they are in separate trees; choose a tip that hangs from the root".to_owned(),
        };
        return Err(fault(format!("{from:?} and {to:?} are not on one chain, from root to tip\n  {advice}")));
    };
    let joints = above.split_off(place);
    match joints.len() {
        1 => Err(fault(format!("the chain starts and ends at {from:?}\n  choose a tip that hangs from it"))),
        count if count > MAX_JOINTS => Err(fault(format!(
            "the chain from {from:?} to {to:?} has {count} joints\n  split it: the most is {MAX_JOINTS}"
        ))),
        _ => Ok((above, joints)),
    }
}

impl Resting<'_> {
    fn length(&self) -> f32 {
        self.frames.windows(2).map(|bone| bone[0].origin.distance(bone[1].origin)).sum()
    }

    fn chord(&self) -> Vec3 {
        self.frames[self.frames.len() - 1].origin - self.frames[0].origin
    }

    /// The places between the root and the tip.
    fn inner(&self) -> core::ops::Range<usize> {
        1..self.joints.len() - 1
    }

    /// The place on the chain of the joint that `setting` names.
    fn place(&self, name: &str, setting: &str) -> Result<usize, Error> {
        let joint = self.skeleton.find(name)?;
        self.joints.iter().position(|&ours| ours == joint).ok_or_else(|| {
            fault(format!("{name:?} is given {setting}, but is not on the chain\n  its joints are: {}", self.names()))
        })
    }

    fn names(&self) -> String {
        let names = self.joints.iter().take(12).map(|&joint| format!("{:?}", self.skeleton.joints()[joint].name));
        names.chain((self.joints.len() > 12).then(|| "...".to_owned())).collect::<Vec<_>>().join(", ")
    }

    /// The first elbow or knee between the ends, and where it goes as it bends.
    fn elbow_or_knee(&self) -> Option<(usize, Vec3)> {
        let anatomy = self.anatomy.as_ref()?;
        self.inner().find_map(|place| Some((place, anatomy.points_towards(self.joints[place])?)))
    }

    fn mid(&self, settings: &ChainSettings) -> Result<usize, Error> {
        if let Some(name) = &settings.mid {
            let place = self.place(name, "as the middle joint")?;
            let advice =
                || format!("the middle joint {name:?} is an end of the chain\n  its joints are: {}", self.names());
            return if self.inner().contains(&place) { Ok(place) } else { Err(fault(advice())) };
        }
        let [root, tip] = [0, self.joints.len() - 1].map(|end| self.frames[end].origin);
        let room = |place: usize| room_to_bend(root, self.frames[place].origin, tip);
        let roomiest = || self.inner().max_by(|&a, &b| room(a).total_cmp(&room(b)));
        match self.elbow_or_knee().map(|(place, _)| place).or_else(roomiest) {
            None if settings.solver == Solver::Limb => Err(fault(format!(
                "a limb needs three joints, and this chain has two: {}\n  start it a joint higher, or use fabrik",
                self.names()
            ))),
            place => Ok(place.unwrap_or(0)),
        }
    }

    fn rules(&self, settings: &ChainSettings, humanoid: Option<&Humanoid>, mid: usize) -> Result<Vec<Rule>, Error> {
        let rule = |(place, &joint): (usize, &usize)| {
            let turns = if settings.solver == Solver::Limb {
                place == 0 || place == mid
            } else {
                place + 1 < self.joints.len()
            };
            Rule { rest: self.skeleton.joints()[joint].rest.rotation, limit: None, mobility: f32::from(turns) }
        };
        let mut rules: Vec<Rule> = self.joints.iter().enumerate().map(rule).collect();
        for (name, damping) in &settings.damping {
            let place = self.place(name, "damping")?;
            if settings.solver == Solver::Ccd && place + 1 < self.joints.len() {
                rules[place].mobility = 1.0 - damping;
            }
        }
        for (name, limit) in &settings.limits {
            rules[self.place(name, "a limit")?].limit = Some(*limit);
        }
        if settings.humanoid_limits {
            let Some((humanoid, anatomy)) = humanoid.zip(self.anatomy.as_ref()) else {
                let message = "the chain asks for a humanoid's limits, but the skeleton is not a humanoid\n  give each joint its own limit";
                return Err(Error::new(ErrorKind::MissingPart, message));
            };
            let limits = humanoid.limits(self.skeleton);
            for (place, (rule, &joint)) in rules.iter_mut().zip(self.joints).enumerate() {
                rule.limit = rule.limit.or(limits.iter().find(|limit| limit.0 == joint).map(|limit| limit.1));
                if rule.limit.is_none() && settings.solver != Solver::Limb && place > 0 && anatomy.is_twist_joint(joint)
                {
                    rule.mobility = 0.0;
                }
            }
        }
        Ok(rules)
    }

    /// Hinges know best, then anatomy, then the rest pose. In model space.
    fn natural_side(&self, rules: &[Rule]) -> Option<Vec3> {
        let (axis, root) = (self.chord().normalize_or(Vec3::ZERO), self.frames[0].origin);
        let tip = root + self.chord();
        let (mut by_hinges, mut by_rest) = (Vec3::ZERO, Vec3::ZERO);
        for place in self.inner() {
            let frame = &self.frames[place];
            if let Some(turn) = rules[place].limit.and_then(|limit| limit.usual_turn()) {
                by_hinges -= frame.transform_vector(turn.cross(frame.inverse().transform_point(tip)));
            }
            by_rest += (frame.origin - root) / self.inner().len() as f32;
        }
        let clear = |side: Vec3| Some(side.across(axis)).filter(|side| side.length() > BENT_AT_REST * self.length());
        clear(by_hinges).or(self.elbow_or_knee().map(|(_, side)| side)).or(clear(by_rest))
    }

    /// In model space, so that it does not depend on the bones' axes.
    fn guessed_side(&self) -> Vec3 {
        if self.chord().normalize_or(Vec3::Y).z.abs() > 0.9 { Vec3::Y } else { Vec3::Z }
    }
}
