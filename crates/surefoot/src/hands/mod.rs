//! Hands that brace against walls, go to the targets that they are given, and take hold of things.

mod activity;
mod arm;
mod avoidance;
mod body_side;
mod brace;
mod finger;
mod fingers;
mod interaction;
mod measure;
mod pads;
mod palm;
mod plan;
mod search;
mod settings;
mod torso;

pub(crate) use activity::Activity;
pub(crate) use arm::Arm;
pub(crate) use body_side::BodySide;
pub use interaction::Interaction;
pub(crate) use interaction::Outcome;
pub(crate) use plan::Preview;
pub(crate) use search::{MAX_RAYS, WallContact};
pub use settings::{ArmSettings, HandsSettings};

use self::avoidance::Avoidance;
use self::brace::Brace;
use self::fingers::{Fingers, Grasp};
use self::interaction::Progress;
use self::search::Search;
use crate::math::{Quat, Transform, Vec3, turn_of};
use crate::near::{Follower, Goal, SmoothedGoal, Space};
use crate::offsets::Offset;
use crate::world::World;

/// A hand with an ordinary target closes its fingers once it is this share of the way there.
const NEARLY_THERE: f32 = 0.9;
/// A floor that is further than this many leg lengths from the palm is out of the fingers' way.
const CLEAR_OF_FLOOR: f32 = 0.3;

/// What one hand remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Hand {
    brace: Brace,
    follower: Follower,
    avoidance: Avoidance,
    pub progress: Progress,
    fingers: Fingers,
    /// What the object that it went to lies on, in near space.
    support: Option<WallContact>,
    /// Where it touches a wall, in near space.
    pub contact: Option<WallContact>,
    /// How far it is out to a wall, from 0 to 1.
    pub braced: f32,
}

impl Hand {
    /// Whether it is away from the clip.
    pub fn is_awake(&self) -> bool {
        self.brace.is_awake() || self.follower.is_awake() || self.fingers.is_awake() || self.progress.is_awake()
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
        if interaction.is_some() || self.progress.is_active() {
            self.follower.redirect();
        }
        match interaction {
            Some(interaction) => self.progress.start(interaction),
            None => self.progress.stop(),
        }
    }

    /// Forgets any wall in sight, as it will not be stepped.
    pub fn look_away(&mut self) {
        self.brace.look_away();
    }

    /// What it follows, as far as that can be told before it is stepped.
    pub fn foreseen(&self, goal: Option<&Goal>, space: &Space<'_>) -> Follower {
        if self.progress.is_active() { self.follower } else { self.follower.foreseen(goal, space) }
    }

    /// Makes room for the trunk as a copy of it has chosen to.
    pub fn adopt_avoidance(&mut self, copy: &Self) {
        self.avoidance.adopt(&copy.avoidance);
    }

    /// Its target in this frame, if it has one.
    fn target(&mut self, input: &HandInput<'_>, space: &Space<'_>, pose: &[Transform]) -> Option<SmoothedGoal> {
        let target = self.follow(input, space, pose).filter(|_| input.weight > 0.0);
        if target.is_none() || space.motion.is_first {
            self.avoidance = Avoidance::default();
        }
        target
    }

    /// Moves on towards its target by one frame.
    fn follow(&mut self, input: &HandInput<'_>, space: &Space<'_>, pose: &[Transform]) -> Option<SmoothedGoal> {
        let (usual, given) = (self.avoidance.half_life(input.settings.half_life), input.goal.as_ref());
        if self.progress.is_awake() {
            let goal = self.progress.goal(given, space);
            self.progress.advance(goal.as_ref(), &self.follower, usual, space);
        }
        let (goal, half_life) = (self.progress.goal(given, space), self.progress.half_life(usual));
        let is_sudden = space.motion.is_first && !self.progress.is_travelling();
        self.follower.step_or_snap(goal.as_ref(), is_sudden, space, pose, half_life)
    }
}

/// What is asked of one hand in one frame.
pub(crate) struct HandInput<'a> {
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
    pub kick: Kick,
    pub world: &'a dyn World,
    pub character: u64,
}

/// What aim and recoil add last to a hand's target.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Kick {
    pub shift: Vec3,
    pub turn: Quat,
}

impl Arm {
    /// Calls `keep` before it first writes to the pose. Returns how many rays it cast.
    pub fn step(
        &self,
        hand: &mut Hand,
        input: &HandInput<'_>,
        space: &Space<'_>,
        pose: &mut [Transform],
        keep: impl FnOnce(&[Transform]),
    ) -> u32 {
        if input.weight == 0.0 {
            *hand = Hand { progress: hand.progress, ..Hand::default() };
        }
        let target = hand.target(input, space, pose);
        let (wall, mut rays) = self.find_wall(hand, input, space, pose);
        let grip = input.goal.and_then(|goal| goal.grip).filter(|_| input.weight > 0.0);
        let (is_hit, is_kicked) = (input.hit != Offset::default(), input.kick != Default::default());
        if !(wall.is_some() || target.is_some() || grip.is_some() || hand.fingers.is_awake() || is_hit || is_kicked) {
            return rays;
        }
        keep(pose);
        if is_hit {
            let Offset { shift, turn } = input.hit.bounded(space.size);
            self.nudge(shift, turn_of(turn), 0.0, space, pose);
        }
        if let Some((smoothed, normal)) = wall {
            self.reach(&smoothed, space, pose);
            if smoothed.weight < 1.0 {
                self.keep_clear(&smoothed, normal, space, pose);
            }
        }
        if let Some(smoothed) = target {
            self.go_to(smoothed, hand, input, space, pose);
        }
        if is_kicked {
            self.nudge(input.kick.shift, input.kick.turn, hand.follower.presence() * input.weight, space, pose);
        }
        if grip.is_some() || hand.fingers.is_awake() {
            rays += self.find_support(hand, input, space, pose);
            let is_there = !hand.progress.is_active() && hand.follower.presence() > NEARLY_THERE;
            let is_closed = grip.is_some() && (hand.progress.is_holding() || is_there || input.is_armed);
            let half_life = hand.progress.half_life(input.settings.half_life);
            let grasp = Grasp { grip, is_closed, support: hand.support, weight: input.weight, half_life };
            self.grasp(&mut hand.fingers, &grasp, space, pose);
        }
        rays
    }

    /// Steps a copy of a hand towards its target, with no rays and no fingers, until that is taken back.
    pub fn rehearse(
        &self,
        copy: &mut Hand,
        input: &HandInput<'_>,
        space: &Space<'_>,
        pose: &mut [Transform],
    ) -> Preview {
        let before = self.rotations(pose);
        if let Some(smoothed) = copy.target(input, space, pose) {
            self.go_to(SmoothedGoal { openness: 0.0, ..smoothed }, copy, input, space, pose);
        }
        if input.kick != Default::default() {
            self.nudge(input.kick.shift, input.kick.turn, copy.follower.presence() * input.weight, space, pose);
        }
        Preview([before, self.rotations(pose)])
    }

    /// Takes the palm as far along its way to a target as it has come.
    fn go_to(
        &self,
        mut smoothed: SmoothedGoal,
        hand: &mut Hand,
        input: &HandInput<'_>,
        space: &Space<'_>,
        pose: &mut [Transform],
    ) {
        let Hand { avoidance, follower, progress, .. } = hand;
        let (trunk, goal) = (self.obstacle(avoidance, space, pose), smoothed.position - follower.leap().value());
        let (mut blocked, mut detour) = (0.0, Vec3::ZERO);
        if let Some(trunk) = &trunk {
            let half_life = progress.half_life(input.settings.half_life);
            let led = avoidance.lead(smoothed.position, follower.leap(), half_life, trunk, space);
            smoothed.position = avoidance.turn_aside(led, follower.held_joint().is_some(), half_life, trunk, space);
            blocked = avoidance.survey(smoothed.position, trunk, space);
            detour = avoidance.detour(smoothed.position, smoothed.weight, trunk);
        }
        if progress.is_awake() || blocked > 0.0 {
            let free = self.near_palm(space, pose).translation;
            smoothed = progress.on_arc(&smoothed, free, blocked, &self.stance(space, pose), space);
        }
        if let Some(trunk) = &trunk {
            smoothed.position = avoidance.skirt(smoothed.position + detour, goal, smoothed.pace, trunk, space);
        }
        smoothed.weight *= input.weight;
        self.reach_round(&smoothed, avoidance, trunk.as_ref(), space, pose);
    }

    fn search<'a>(&self, input: &HandInput<'a>, space: &'a Space<'a>, pose: &[Transform]) -> Search<'a> {
        let &HandInput { settings, world, character, .. } = input;
        let (stance, foresight) = (self.stance(space, pose), Brace::foresight(settings.half_life));
        Search { settings, space, stance, world, character, foresight, rays: 0 }
    }

    /// Where the palm goes on a wall, with the wall's normal; and how many rays that took.
    pub fn find_wall(
        &self,
        hand: &mut Hand,
        input: &HandInput<'_>,
        space: &Space<'_>,
        pose: &[Transform],
    ) -> (Option<(SmoothedGoal, Vec3)>, u32) {
        let (mut search, weight) = (self.search(input, space, pose), input.weight * input.walls);
        // The wall is held until a target has the hand, which then goes straight from one to the other.
        let has_arrived = hand.follower.presence() > 0.99 || hand.progress.is_holding();
        let is_taken = input.goal.is_some() && (has_arrived || !hand.brace.is_awake());
        let is_allowed = input.may_look && !self.holds_prop && weight > 0.0 && !is_taken;
        let wall = hand.brace.step(is_allowed, input.is_in_use, &mut search).filter(|_| weight > 0.0);
        hand.contact = hand.brace.contact(search.stance.length).filter(|_| input.goal.is_none() && weight > 0.97);
        hand.braced = wall.map_or(0.0, |(smoothed, _)| smoothed.weight * weight);
        (wall.map(|(smoothed, normal)| (SmoothedGoal { weight: hand.braced, ..smoothed }, normal)), search.rays)
    }

    /// Finds what an object lies on, and remembers it until the hand is well clear. Returns how many rays it cast.
    fn find_support(&self, hand: &mut Hand, input: &HandInput<'_>, space: &Space<'_>, pose: &[Transform]) -> u32 {
        let goal =
            input.goal.filter(|goal| goal.joint.is_none() && hand.progress.is_active() && !hand.progress.is_carrying());
        if let Some((goal, grip)) = goal.and_then(|goal| Some((goal.near(space, pose), goal.grip?))) {
            let mut search = self.search(input, space, pose);
            hand.support = search.support(&goal, grip.radius());
            return search.rays;
        }
        let palm = self.near_palm(space, pose).translation;
        let carried = hand.support.map(|contact| WallContact { point: contact.point - space.motion.moved, ..contact });
        hand.support = carried
            .filter(|contact| !space.motion.is_first && contact.point.distance(palm) < CLEAR_OF_FLOOR * space.size);
        0
    }
}
