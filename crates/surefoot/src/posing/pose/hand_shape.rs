//! Named sets of finger angles.

use std::sync::Arc;

use super::posture::tidy;
use crate::error::Error;
use crate::math::{Quat, Vec3};
use crate::names::named;
use crate::posing::angles::{angles, mirrored};
use crate::posing::parts::{FINGER_JOINTS, NEUTRAL_THUMB};
use crate::skeleton::Side;

/// The fingers of one hand, under a name. It fits either hand.
#[derive(Clone, Debug, PartialEq)]
pub struct HandShape {
    pub(super) name: Arc<str>,
    /// As the left hand has them.
    pub(super) angles: [Vec3; FINGER_JOINTS],
}

impl HandShape {
    /// What poses call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(in crate::posing) fn angles(&self, side: Side) -> [Vec3; FINGER_JOINTS] {
        if side == Side::Left { self.angles } else { self.angles.map(mirrored) }
    }

    fn built_in(&(name, thumb, fingers): &(&str, Thumb, [Finger; 4])) -> Self {
        let mut all = [Vec3::ZERO; FINGER_JOINTS];
        let mut carrier = Quat::IDENTITY;
        for (joint, direction) in all.iter_mut().zip(thumb) {
            let turn = Quat::from_arc(NEUTRAL_THUMB, carrier.inverse() * Vec3::from(direction).normalize_or(Vec3::Z));
            (*joint, carrier) = (tidy(angles(turn)), carrier * turn);
        }
        for (joints, (splay, curls)) in all[3..].chunks_mut(3).zip(fingers) {
            joints.iter_mut().zip(curls).for_each(|(joint, curl)| joint.z -= curl.to_radians());
            joints[0].x -= splay.to_radians();
        }
        Self { name: name.into(), angles: all }
    }
}

/// The shapes that poses can name: the built-in ones, and any that were added.
#[derive(Clone, Debug, PartialEq)]
pub struct HandShapes {
    shapes: Vec<HandShape>,
}

impl HandShapes {
    /// `fist`, `spread`, `point1`, `point2`, `point3`, `victory`, `chop`, `rest`, `relaxed` and `vulcan`.
    pub fn new() -> Self {
        Self { shapes: BUILT_IN.iter().map(HandShape::built_in).collect() }
    }

    /// Adds a shape, or replaces the one of the same name.
    #[cfg(feature = "json")]
    pub(in crate::posing) fn add(&mut self, shape: HandShape) {
        match self.shapes.iter_mut().find(|known| known.name == shape.name) {
            Some(known) => *known = shape,
            None => self.shapes.push(shape),
        }
    }

    /// The shape of this name. The error gives the closest names.
    pub fn find(&self, name: &str) -> Result<&HandShape, Error> {
        named("hand shape", name, self.shapes.iter().map(|shape| (shape.name(), shape)))
    }

    /// Every shape, the built-in ones first.
    pub fn iter(&self) -> impl Iterator<Item = &HandShape> {
        self.shapes.iter()
    }
}

impl Default for HandShapes {
    fn default() -> Self {
        Self::new()
    }
}

/// Where each bone points, on a left hand whose fingers point along -Y and whose palm faces -X.
type Thumb = [[f32; 3]; 3];
/// In degrees: the splay towards the thumb, and the curl of each joint.
type Finger = (f32, [f32; 3]);

const ACROSS: Thumb = [[-0.55, -0.7, 0.45], [-0.7, -0.7, -0.15], [-0.25, -0.3, -0.9]];
const HOLDING: Thumb = [[-0.65, -0.75, 0.1], [-0.6, -0.6, -0.55], [-0.2, -0.45, -0.85]];
const OUT: Thumb = [[-0.1, -0.6, 0.8], [0.0, -0.5, 0.85], [0.05, -0.3, 0.95]];
const TUCKED: Thumb = [[-0.3, -0.82, 0.5], [-0.2, -1.0, -0.05], [-0.2, -0.85, -0.45]];
const BESIDE: Thumb = [[-0.2, -0.8, 0.6], [-0.1, -0.92, 0.35], [-0.05, -0.95, 0.3]];
const LOOSE: Thumb = [[-0.45, -0.75, 0.5], [-0.45, -0.85, 0.25], [-0.45, -0.9, 0.0]];

const CLOSED: Finger = (0.0, [85.0, 100.0, 60.0]);

const fn straight(splay: f32) -> Finger {
    (splay, [0.0; 3])
}

const BUILT_IN: [(&str, Thumb, [Finger; 4]); 10] = [
    ("fist", ACROSS, [CLOSED; 4]),
    ("spread", OUT, [straight(19.0), straight(3.0), straight(-13.0), straight(-31.0)]),
    ("point1", ACROSS, [straight(0.0), CLOSED, CLOSED, CLOSED]),
    ("point2", HOLDING, [straight(0.0), straight(0.0), CLOSED, CLOSED]),
    ("point3", HOLDING, [straight(0.0), straight(0.0), straight(0.0), CLOSED]),
    ("victory", HOLDING, [straight(16.0), straight(-12.0), CLOSED, CLOSED]),
    ("chop", TUCKED, [straight(-1.0), straight(0.0), straight(1.0), straight(2.0)]),
    (
        "rest",
        BESIDE,
        [(6.0, [6.0, 10.0, 5.0]), (1.0, [6.0, 12.0, 6.0]), (-4.0, [6.0, 12.0, 6.0]), (-10.0, [6.0, 10.0, 5.0])],
    ),
    (
        "relaxed",
        LOOSE,
        [(4.0, [14.0, 24.0, 12.0]), (0.0, [22.0, 32.0, 16.0]), (-2.0, [28.0, 38.0, 18.0]), (-6.0, [34.0, 42.0, 20.0])],
    ),
    ("vulcan", OUT, [straight(13.0), straight(15.0), straight(-15.0), straight(-13.0)]),
];
