//! Hands that brace against walls, or go to the targets that they are given.

mod arm;
mod brace;
mod measure;
mod palm;
mod search;
mod settings;

pub(crate) use arm::Arm;
pub(crate) use measure::Flank;
pub(crate) use search::{MAX_RAYS, Spot};
pub use settings::{HandSettings, HandsSettings};

use self::brace::Brace;
use self::search::Search;
use crate::near::{Follower, Goal, Sought, Space};
use crate::{Transform, World};

/// What one hand remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Hand {
    brace: Brace,
    follower: Follower,
    /// Where it touches a wall, in near space.
    pub contact: Option<Spot>,
    /// How far it is out to a wall, from 0 to 1.
    pub braced: f32,
}

impl Hand {
    /// Whether it is away from the clip.
    pub fn is_awake(&self) -> bool {
        self.brace.is_awake() || self.follower.is_awake()
    }

    /// The joint that its target is relative to, until it has let go.
    pub fn held_joint(&self) -> Option<usize> {
        self.follower.held_joint()
    }

    /// Forgets any wall in sight, as it will not be stepped.
    pub fn look_away(&mut self) {
        self.brace.look_away();
    }
}

/// What is asked of one hand in one frame.
pub(crate) struct Errand<'a> {
    pub settings: &'a HandsSettings,
    pub goal: Option<&'a Goal>,
    pub weight: f32,
    /// Scales the weight for walls alone.
    pub walls: f32,
    /// Whether it may cast rays.
    pub may_look: bool,
    pub world: &'a dyn World,
    pub character: u64,
}

impl Arm {
    /// Calls `keep` before it first writes to the pose. Returns how many rays it cast.
    pub fn step(
        &self,
        hand: &mut Hand,
        errand: &Errand<'_>,
        space: &Space<'_>,
        pose: &mut [Transform],
        keep: impl FnOnce(&[Transform]),
    ) -> u32 {
        let &Errand { settings, world, character, .. } = errand;
        let (stance, foresight) = (self.stance(space, pose), Brace::foresight(settings.half_life));
        let mut search = Search { settings, space, stance, world, character, foresight, rays: 0 };

        let target = hand.follower.step(errand.goal, space, pose, settings.half_life);
        // The wall is held until a target has the hand, which then goes straight from one to the other.
        let is_taken = errand.goal.is_some() && (hand.follower.presence() > 0.99 || !hand.brace.is_awake());
        let wall = hand.brace.step(errand.may_look && errand.walls > 0.0 && !is_taken, &mut search);
        let is_on_wall = errand.goal.is_none() && errand.weight * errand.walls > 0.97;
        hand.contact = hand.brace.contact(stance.length).filter(|_| is_on_wall);

        hand.braced = wall.map_or(0.0, |(sought, _)| sought.weight * errand.weight * errand.walls);

        if wall.is_some() || target.is_some() {
            keep(pose);
        }
        if let Some((sought, normal)) = wall.filter(|_| errand.walls > 0.0) {
            let sought = Sought { weight: hand.braced, ..sought };
            self.reach(&sought, space, pose);
            if sought.weight < 1.0 {
                self.keep_clear(&sought, normal, stance.length, space, pose);
            }
        }
        if let Some(sought) = target {
            self.reach(&Sought { weight: sought.weight * errand.weight, ..sought }, space, pose);
        }
        search.rays
    }
}
