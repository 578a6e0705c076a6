//! Timed lists of poses.

mod easing;
mod fitted;

pub use easing::Easing;
pub use fitted::FittedMove;

use super::boxes::OrientedBox;
use super::pose::Pose;
use crate::error::{Error, ErrorKind};
use crate::math::{Transform, Vec3};
use crate::skeleton::Part;

/// No move is longer, in seconds. It bounds the work of baking one.
const LONGEST: f32 = 3600.0;

/// A timed list of poses, with boxes that are active for parts of it. Like a pose, it fits any humanoid.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    name: String,
    keys: Vec<MoveKey>,
    boxes: Vec<MoveBox>,
}

/// One pose of a [`Move`]. A hand or foot that it and the next both pin holds still between them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveKey {
    /// Seconds from the start of the move.
    pub time: f32,
    /// With its pins.
    pub pose: Pose,
    /// How the move arrives here from the key before. Default: linear.
    pub easing: Easing,
    /// Whether the pose is dropped to the ground on each character, for those of other proportions. Default: no.
    pub drops: bool,
}

impl MoveKey {
    /// A pose at a time in seconds.
    pub fn new(time: f32, pose: Pose) -> Self {
        Self { time, pose, easing: Easing::Linear, drops: false }
    }

    /// The same, with another [easing](Self::easing).
    pub fn with_easing(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// The same, [dropped](Self::drops) to the ground or not.
    #[cfg(feature = "json")]
    pub(super) fn with_drop(self, drops: bool) -> Self {
        Self { drops, ..self }
    }
}

/// A named box that follows a part, and is active for some of a [`Move`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveBox {
    /// What the game calls it, such as `hit`. Several boxes may share a name.
    pub name: String,
    /// The part that it follows.
    pub part: Part,
    /// The first and last times at which it is active, in seconds.
    pub active: [f32; 2],
    /// In the part's own axes, from its joint, in leg lengths. Default: none, for the box fitted to the part's mesh.
    pub shape: Option<OrientedBox>,
}

impl MoveBox {
    /// The part's own box, active from `start` to `end` seconds.
    pub fn new(name: impl Into<String>, part: Part, start: f32, end: f32) -> Self {
        Self { name: name.into(), part, active: [start, end], shape: None }
    }

    /// The same, with a [shape](Self::shape) of its own.
    #[cfg(feature = "json")]
    pub(super) fn with_shape(self, shape: OrientedBox) -> Self {
        Self { shape: Some(shape), ..self }
    }
}

impl Move {
    /// Puts the keys in order of time. Checks that there is one, that no two share a time, and that every time is from
    /// 0 to an hour.
    pub fn new(name: impl Into<String>, mut keys: Vec<MoveKey>, boxes: Vec<MoveBox>) -> Result<Self, Error> {
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        let mut times = keys.iter().map(|key| key.time).chain(boxes.iter().flat_map(|timed| timed.active));
        let is_finite = |shape: &OrientedBox| shape.corners().iter().all(|corner| corner.is_finite());
        let message = if keys.is_empty() {
            "a move needs at least one pose".to_owned()
        } else if let Some(time) = times.find(|time| !(0.0..=LONGEST).contains(time)) {
            format!("a move cannot have the time {time}\n  give seconds from 0 to {LONGEST}")
        } else if let Some(pair) = keys.windows(2).find(|pair| pair[0].time == pair[1].time) {
            format!("two poses are both at {} s\n  give each a time of its own", pair[0].time)
        } else if let Some(timed) = boxes.iter().find(|timed| timed.active[0] > timed.active[1]) {
            format!("box {:?} ends before it starts\n  give the earlier time first", timed.name)
        } else if let Some(timed) = boxes.iter().find(|timed| !timed.shape.as_ref().is_none_or(is_finite)) {
            format!("box {:?} has a place or size that is not finite", timed.name)
        } else {
            return Ok(Self { name: name.into(), keys, boxes });
        };
        Err(Error::new(ErrorKind::Setting, message))
    }

    /// Its clip has this name too. May be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In order of time.
    pub fn keys(&self) -> &[MoveKey] {
        &self.keys
    }

    /// In the order given.
    pub fn boxes(&self) -> &[MoveBox] {
        &self.boxes
    }

    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.keys.last().map_or(0.0, |key| key.time)
    }

    /// The same move with left and right exchanged.
    pub fn mirrored(&self) -> Self {
        let keys = self.keys.iter().map(|key| MoveKey { pose: key.pose.mirrored(), ..*key }).collect();
        let mirror = Transform::IDENTITY.with_scale(Vec3::new(-1.0, 1.0, 1.0));
        let boxes = self.boxes.iter().map(|timed| MoveBox {
            part: super::parts::opposite(timed.part),
            shape: timed.shape.map(|shape| shape.transformed(&mirror)),
            ..timed.clone()
        });
        Self { name: self.name.clone(), keys, boxes: boxes.collect() }
    }
}
