//! Hands that brace against walls, go to the targets that they are given, and take hold of things.

mod activity;
mod arm;
mod brace;
mod finger;
mod fingers;
mod flank;
mod interaction;
mod measure;
mod pads;
mod palm;
mod plan;
mod search;
mod settings;

pub(crate) use activity::Activity;
pub(crate) use arm::Arm;
pub(crate) use flank::Flank;
pub use interaction::Interaction;
pub(crate) use interaction::Outcome;
pub(crate) use plan::Rehearsal;
pub(crate) use search::{MAX_RAYS, Spot};
pub use settings::{HandSettings, HandsSettings};

use self::brace::Brace;
use self::fingers::{Fingers, Grasp};
use self::interaction::Journey;
use self::search::Search;
use crate::math::{Quat, Transform, Vec3, turn_of};
use crate::near::{Follower, Goal, Sought, Space};
use crate::offsets::Offset;
use crate::world::World;

/// A hand with an ordinary target closes its fingers once it is this share of the way there.
const NEARLY_THERE: f32 = 0.9;
/// A floor that is further than this many sizes from the palm is out of the fingers' way.
const CLEAR_OF_FLOOR: f32 = 0.3;

/// What one hand remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Hand {
    brace: Brace,
    follower: Follower,
    pub journey: Journey,
    fingers: Fingers,
    /// What the object that it went to lies on, in near space.
    support: Option<Spot>,
    /// Where it touches a wall, in near space.
    pub contact: Option<Spot>,
    /// How far it is out to a wall, from 0 to 1.
    pub braced: f32,
}

impl Hand {
    /// Whether it is away from the clip.
    pub fn is_awake(&self) -> bool {
        self.brace.is_awake() || self.follower.is_awake() || self.fingers.is_awake() || self.journey.is_awake()
    }

    /// The joint that its target is relative to, until it has let go.
    pub fn held_joint(&self) -> Option<usize> {
        self.follower.held_joint()
    }

    pub fn is_near_wall(&self) -> bool {
        self.brace.is_near_wall()
    }

    /// Starts an interaction, or with none, ends the one that it has.
    pub fn interact(&mut self, interaction: Option<&Interaction>) {
        if interaction.is_some() || self.journey.is_active() {
            self.follower.redirect();
        }
        match interaction {
            Some(interaction) => self.journey.start(interaction),
            None => self.journey.stop(),
        }
    }

    /// Forgets any wall in sight, as it will not be stepped.
    pub fn look_away(&mut self) {
        self.brace.look_away();
    }

    /// What it follows, as far as that can be told before it is stepped.
    pub fn foreseen(&self, goal: Option<&Goal>, space: &Space<'_>) -> Follower {
        if self.journey.is_active() { self.follower } else { self.follower.foreseen(goal, space) }
    }

    /// Moves on towards its target by one frame.
    fn follow(&mut self, errand: &Errand<'_>, space: &Space<'_>, pose: &[Transform]) -> Option<Sought> {
        let (usual, given) = (errand.settings.half_life, errand.goal.as_ref());
        if self.journey.is_awake() {
            let goal = self.journey.goal(given, space);
            self.journey.advance(goal.as_ref(), &self.follower, usual, space);
        }
        let (goal, half_life) = (self.journey.goal(given, space), self.journey.half_life(usual));
        let is_sudden = space.motion.is_first && !self.journey.is_travelling();
        self.follower.step_or_snap(goal.as_ref(), is_sudden, space, pose, half_life)
    }
}

/// What is asked of one hand in one frame.
pub(crate) struct Errand<'a> {
    pub settings: &'a HandsSettings,
    pub goal: Option<Goal>,
    pub weight: f32,
    /// Scales the weight for walls alone.
    pub walls: f32,
    /// Whether it may look for walls.
    pub may_look: bool,
    /// Whether the clip has a use for it.
    pub is_in_use: bool,
    /// Whether it carries the character's weapon.
    pub is_armed: bool,
    /// What moves it unless a wall or a target has it.
    pub hit: Offset,
    /// The shift and the turn that its weapon adds last.
    pub kick: (Vec3, Quat),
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
        if errand.weight == 0.0 {
            *hand = Hand { journey: hand.journey, ..Hand::default() };
        }
        let target = hand.follow(errand, space, pose).filter(|_| errand.weight > 0.0);
        let (wall, mut rays) = self.find_wall(hand, errand, space, pose);
        let grip = errand.goal.and_then(|goal| goal.grip).filter(|_| errand.weight > 0.0);
        let (is_hit, is_kicked) = (errand.hit != Offset::default(), errand.kick != Default::default());
        if !(wall.is_some() || target.is_some() || grip.is_some() || hand.fingers.is_awake() || is_hit || is_kicked) {
            return rays;
        }
        keep(pose);
        if is_hit {
            let Offset { shift, turn } = errand.hit.bounded(space.size);
            self.nudge(shift, turn_of(turn), 0.0, space, pose);
        }
        if let Some((sought, normal)) = wall {
            self.reach(&sought, space, pose);
            if sought.weight < 1.0 {
                self.keep_clear(&sought, normal, space, pose);
            }
        }
        if let Some(sought) = target {
            let on_arc = || {
                hand.journey.on_arc(&sought, self.near_palm(space, pose).translation, &self.stance(space, pose), space)
            };
            let sought = if hand.journey.is_awake() { on_arc() } else { sought };
            self.reach(&Sought { weight: sought.weight * errand.weight, ..sought }, space, pose);
        }
        if is_kicked {
            self.nudge(errand.kick.0, errand.kick.1, hand.follower.presence() * errand.weight, space, pose);
        }
        if grip.is_some() || hand.fingers.is_awake() {
            rays += self.find_support(hand, errand, space, pose);
            let is_there = !hand.journey.is_active() && hand.follower.presence() > NEARLY_THERE;
            let is_closed = grip.is_some() && (hand.journey.is_holding() || is_there || errand.is_armed);
            let half_life = hand.journey.half_life(errand.settings.half_life);
            let grasp = Grasp { grip, is_closed, support: hand.support, weight: errand.weight, half_life };
            self.grasp(&mut hand.fingers, &grasp, space, pose);
        }
        rays
    }

    fn search<'a>(&self, errand: &Errand<'a>, space: &'a Space<'a>, pose: &[Transform]) -> Search<'a> {
        let &Errand { settings, world, character, .. } = errand;
        let (stance, foresight) = (self.stance(space, pose), Brace::foresight(settings.half_life));
        Search { settings, space, stance, world, character, foresight, rays: 0 }
    }

    /// Where the palm goes on a wall, with the wall's normal; and how many rays that took.
    pub fn find_wall(
        &self,
        hand: &mut Hand,
        errand: &Errand<'_>,
        space: &Space<'_>,
        pose: &[Transform],
    ) -> (Option<(Sought, Vec3)>, u32) {
        let (mut search, weight) = (self.search(errand, space, pose), errand.weight * errand.walls);
        // The wall is held until a target has the hand, which then goes straight from one to the other.
        let has_arrived = hand.follower.presence() > 0.99 || hand.journey.is_holding();
        let is_taken = errand.goal.is_some() && (has_arrived || !hand.brace.is_awake());
        let is_allowed = errand.may_look && !self.holds_prop && weight > 0.0 && !is_taken;
        let wall = hand.brace.step(is_allowed, errand.is_in_use, &mut search).filter(|_| weight > 0.0);
        hand.contact = hand.brace.contact(search.stance.length).filter(|_| errand.goal.is_none() && weight > 0.97);
        hand.braced = wall.map_or(0.0, |(sought, _)| sought.weight * weight);
        (wall.map(|(sought, normal)| (Sought { weight: hand.braced, ..sought }, normal)), search.rays)
    }

    /// Finds what an object lies on, and remembers it until the hand is well clear. Returns how many rays it cast.
    fn find_support(&self, hand: &mut Hand, errand: &Errand<'_>, space: &Space<'_>, pose: &[Transform]) -> u32 {
        let goal =
            errand.goal.filter(|goal| goal.joint.is_none() && hand.journey.is_active() && !hand.journey.is_carrying());
        if let Some((goal, grip)) = goal.and_then(|goal| Some((goal.near(space, pose), goal.grip?))) {
            let mut search = self.search(errand, space, pose);
            hand.support = search.support(&goal, grip.radius());
            return search.rays;
        }
        let palm = self.near_palm(space, pose).translation;
        let carried = hand.support.map(|spot| Spot { point: spot.point - space.motion.moved, ..spot });
        hand.support =
            carried.filter(|spot| !space.motion.is_first && spot.point.distance(palm) < CLEAR_OF_FLOOR * space.size);
        0
    }
}
