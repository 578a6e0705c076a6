//! One character in the scene: what goes into its step, and what comes out.

use std::sync::Arc;

use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use surefoot::{Frame, Line, Report, RootMove, State, Status, Transform};

use crate::body::Body;
use crate::controls::Controls;
use crate::kind::Kind;
use crate::playing::{Animator, Playing};
use crate::poser::SurefootPoseModifier3D;
use crate::probe::Probe;
use crate::turn::{Moment, Turn};

/// A character that was not stepped for a while, and has moved by this many leg lengths since, starts afresh.
const MOST_UNSEEN_TRAVEL: f32 = 0.1;

/// The nodes round a character. All but the probe are in the tree for as long as the character exists.
pub struct Nodes {
    pub modifier: Gd<SkeletonModifier3D>,
    pub skeleton: Gd<Skeleton3D>,
    pub probe: Probe,
}

pub struct Character {
    pub kind: Arc<Kind>,
    pub nodes: Nodes,
    /// The skeleton's, when it was read.
    pub version: u64,
    pub body: Option<Body>,
    pub animator: Animator,
    /// Those that come before it.
    pub posers: Vec<Gd<SurefootPoseModifier3D>>,
    pub controls: Controls,
    pub turn: Turn,
    pub state: State,
    pub report: Report,
    pub playing: Vec<Playing>,
    pub pose: Vec<Transform>,
    /// `Some` while they are drawn.
    pub lines: Option<Vec<Line>>,
    animated: Vec<Transform>,
    root: Transform,
    /// Once the game takes root motion, this takes it out of each pose without disturbing what `state` has counted.
    in_place: Option<Box<State>>,
}

impl Character {
    pub fn new(kind: Arc<Kind>, nodes: Nodes) -> Self {
        Self {
            state: kind.rig.new_state(),
            version: nodes.skeleton.get_version(),
            kind,
            nodes,
            body: None,
            animator: Animator::default(),
            posers: Vec::new(),
            controls: Controls::default(),
            turn: Turn::default(),
            report: Report::default(),
            playing: Vec::new(),
            pose: Vec::new(),
            lines: None,
            animated: Vec::new(),
            root: Transform::IDENTITY,
            in_place: None,
        }
    }

    /// Whether its bones and its probe are as it knows them, and its state fits its rig.
    pub fn is_sound(&self) -> bool {
        self.nodes.skeleton.get_version() == self.version
            && self.nodes.probe.is_alive()
            && self.report.status() != Status::Mismatched
    }

    /// Reads the animated pose, the targets and the rest of a frame.
    pub fn read(&mut self, dt: f32, now: Moment) -> Frame {
        let Self { kind, nodes, state, .. } = self;
        let root = kind.bones().root(nodes.skeleton.get_global_transform_interpolated());
        let travel = root.translation.distance(std::mem::replace(&mut self.root, root).translation);
        if self.turn.has_missed_one(now) && travel > MOST_UNSEEN_TRAVEL * kind.rig.leg_length() * root.scale.y.abs() {
            state.teleport();
        }
        self.controls.apply(&nodes.modifier, &nodes.skeleton, kind, state);
        kind.bones().read_pose(&nodes.skeleton, &mut self.animated);
        self.pose.clone_from(&self.animated);
        self.animator.read(&self.kind.figure.clips, &self.animated, &mut self.playing);
        let frame = self.with_clips(Frame::new(root, dt));
        if let Some(in_place) = &mut self.in_place {
            self.kind.rig.take_root_motion(in_place, &mut self.pose, &frame);
        }
        match &mut self.body {
            Some(body) => body.describe(frame, dt, now.tick),
            None => frame,
        }
    }

    fn with_clips(&self, frame: Frame) -> Frame {
        let posers = self.posers.iter().filter(|poser| poser.is_instance_valid());
        let animated: f32 = posers.map(|poser| 1.0 - poser.bind().share()).product();
        let frame = (self.playing.iter().filter(|_| animated > 0.0)).fold(frame, |frame, playing| {
            frame.with_blended_clip(playing.clip, playing.time, playing.share * animated)
        });
        if animated < 1.0 { frame.with_blended_clip(None, 0.0, 1.0 - animated) } else { frame }
    }

    /// Godot puts the animated pose back by itself, after it has drawn this one.
    pub fn write(&self) {
        self.kind.bones().write_pose(&self.nodes.skeleton, &self.animated, &self.pose);
    }

    pub fn take_root_motion(&mut self, dt: f32) -> RootMove {
        let root = self.kind.bones().root(self.nodes.skeleton.get_global_transform());
        // The last step's pair of poses stays as it is, as it may be written again.
        let mut pose = Vec::new();
        self.kind.bones().read_pose(&self.nodes.skeleton, &mut pose);
        self.animator.read(&self.kind.figure.clips, &pose, &mut self.playing);
        let frame = self.with_clips(Frame::new(root, dt));
        self.in_place.get_or_insert_with(|| Box::new(self.kind.rig.new_state()));
        self.kind.rig.take_root_motion(&mut self.state, &mut pose, &frame)
    }
}
