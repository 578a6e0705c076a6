//! Editing a pose, with pins that hold.

mod body;
mod floor;
mod limbs;

use core::str::FromStr;

use super::anatomy::Anatomy;
use super::grip::Anchors;
use super::parts::{Limb, Pins, part_names};
use super::pose::{HandShape, Pose};
use super::puppet::Puppet;
use crate::error::{Error, ErrorKind};
use crate::math::{Transform, Vec3};
use crate::names::named;
use crate::skeleton::{Part, Side};

/// One character being posed. Edits apply in order, and pinned hands and feet stay where they are through all of them.
/// Points, offsets and turns are in model space. Keep a clone to undo an edit.
#[derive(Clone, Debug)]
pub struct Poser {
    puppet: Puppet,
    joints: Vec<Transform>,
    /// In character space, as are the anchors.
    pivot: Transform,
    anchors: Anchors,
    hands: [Option<HandShape>; 2],
    is_stretchy: bool,
}

/// Something that a [`Poser`] can move or turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Handle {
    /// The point on the floor that the whole character goes with.
    Pivot,
    /// A part of the body.
    Part(Part),
}

impl Handle {
    /// `pivot`, or the part's VRM name.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pivot => "pivot",
            Self::Part(part) => part.name(),
        }
    }
}

impl From<Part> for Handle {
    fn from(part: Part) -> Self {
        Self::Part(part)
    }
}

/// From `pivot`, or a part's VRM name.
impl FromStr for Handle {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        named("part", name, part_names().map(|(name, part)| (name, Self::Part(part))).chain([("pivot", Self::Pivot)]))
    }
}

/// How far short of what was asked an edit stopped, measured on the final pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Miss {
    /// In model units.
    pub distance: f32,
    /// In radians.
    pub angle: f32,
}

impl Poser {
    /// The character in the neutral stance, with nothing pinned.
    pub fn new(puppet: &Puppet) -> Self {
        let (joints, pivot) = (puppet.skeleton().rest_pose(), Transform::IDENTITY);
        let mut poser =
            Self { puppet: puppet.clone(), joints, pivot, anchors: [None; 4], hands: [None, None], is_stretchy: false };
        poser.set_pose(&Pose::new());
        poser
    }

    /// The kind of character that it poses.
    pub fn puppet(&self) -> &Puppet {
        &self.puppet
    }

    fn anatomy(&self) -> &Anatomy {
        self.puppet.anatomy()
    }

    /// One transform for each joint of the skeleton, relative to its parent. The pivot's place is included.
    pub fn joints(&self) -> &[Transform] {
        &self.joints
    }

    /// Starts from a skeleton's pose, such as a frame of a clip. Pins hold the places that it gives them.
    pub fn set_joints(&mut self, joints: &[Transform]) -> Result<(), Error> {
        let (anatomy, count) = (self.puppet.anatomy(), self.joints.len());
        if joints.len() != count || !joints.iter().all(Transform::is_finite) {
            let message = format!("a pose needs one finite transform for each of the skeleton's {count} joints");
            return Err(Error::new(ErrorKind::Skeleton, message));
        }
        let mut joints = joints.to_vec();
        anatomy.limbs().for_each(|limb| limb.attach_end(anatomy, &mut joints));
        if !anatomy.can_read(&joints) || anatomy.is_flattened(&joints) {
            return Err(Error::new(
                ErrorKind::Skeleton,
                "the pose scales a part of the body to nothing; choose another",
            ));
        }
        self.pivot = anatomy.capture(&joints).pivot();
        (self.anchors, self.hands, self.joints) = (anatomy.anchors(&joints, self.pins()), [None, None], joints);
        Ok(())
    }

    /// The portable pose, with its pins and hand shapes.
    pub fn pose(&self) -> Pose {
        let mut pose = Pose::from_posture(self.anatomy().capture_about(&self.joints, &self.pivot));
        (pose.hands, pose.pins) = (self.hands.clone(), self.pins());
        for side in Side::BOTH {
            let Some(shape) = self.hands[side as usize].as_ref().map(|shape| shape.angles(side)) else { continue };
            // A shape outlasts the trip through a hand with few fingers, and rounding does not count as an edit.
            for ((angles, &part), shaped) in pose.posture.fingers_mut(side).iter_mut().zip(side.fingers()).zip(shape) {
                let turn = super::angles::rotation(*angles).angle_to(super::angles::rotation(shaped));
                if self.anatomy().joint(part).is_none() || turn < 1e-4 {
                    *angles = shaped;
                }
            }
        }
        pose
    }

    /// Takes on a portable pose, with its pins and hand shapes.
    pub fn set_pose(&mut self, pose: &Pose) {
        self.puppet.apply(pose, &mut self.joints);
        (self.pivot, self.hands) = (pose.posture.pivot(), pose.hands.clone());
        self.set_pins(pose.pins());
    }

    /// Exchanges left and right, pins included.
    pub fn mirror(&mut self) {
        self.set_pose(&self.pose().mirrored());
    }

    /// The hands and feet that are pinned.
    pub fn pins(&self) -> Pins {
        Limb::ALL.into_iter().filter(|&limb| self.anchors[limb as usize].is_some()).collect()
    }

    /// Holds these hands and feet at the positions and orientations that they have now, and lets the others go. A hand
    /// with no joint holds only its position, and a limb that the character lacks is passed over.
    pub fn set_pins(&mut self, pins: Pins) {
        self.anchors = self.anatomy().anchors(&self.joints, pins);
    }

    /// Whether a limb that is too short for a move stretches, instead of stopping it. Default: no.
    pub fn set_stretchy(&mut self, is_stretchy: bool) {
        self.is_stretchy = is_stretchy;
    }

    /// See [`set_stretchy`](Self::set_stretchy).
    pub fn is_stretchy(&self) -> bool {
        self.is_stretchy
    }

    /// Where a handle is in model space, and how it has turned from the neutral stance, if the character has it.
    pub fn locate(&self, handle: impl Into<Handle>) -> Option<Transform> {
        Some(self.anatomy().frame_to_model(&self.frame(handle.into()).ok()?))
    }

    fn frame(&self, handle: Handle) -> Result<Transform, Error> {
        match handle {
            Handle::Pivot => Ok(self.pivot),
            Handle::Part(part) => self.anatomy().frame(&self.joints, part).ok_or_else(|| super::anatomy::missing(part)),
        }
    }

    /// Puts the fingers of one hand in a shape.
    pub fn set_hand(&mut self, side: Side, shape: &HandShape) {
        let anatomy = self.puppet.anatomy();
        let hand = anatomy.attitude(&self.joints, side.arm().end());
        for (parts, angles) in side.fingers().chunks(3).zip(shape.angles(side).chunks(3)) {
            let mut attitude = hand;
            for (&part, &angles) in parts.iter().zip(angles) {
                attitude = attitude * super::angles::rotation(angles);
                anatomy.set_attitude(&mut self.joints, part, attitude);
            }
        }
        self.hands[side as usize] = Some(shape.clone());
    }
}

/// Further than this, in leg lengths, a position has too few digits left to hold a pin.
const FURTHEST: f32 = 1e3;

fn check(is_usable: bool, what: &str) -> Result<(), Error> {
    let message = || format!("{what} must be finite, and no more than {FURTHEST} leg lengths if it is a distance");
    if is_usable { Ok(()) } else { Err(Error::new(ErrorKind::Setting, message())) }
}

fn is_near(offset: Vec3) -> bool {
    offset.length() <= FURTHEST
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Humanoid, Joint, Skeleton};

    #[test]
    fn pose_that_scales_the_body_to_nothing_is_refused() {
        let joint = |parent, x, y| Joint::new("", parent, Transform::from_translation(Vec3::new(x, y, 0.0)));
        let leg = |top, x| [joint(Some(1), x, 0.0), joint(Some(top), 0.0, -0.5), joint(Some(top + 1), 0.0, -0.5)];
        let trunk = [joint(None, 0.0, 0.0), joint(Some(0), 0.0, 1.1)];
        let skeleton = Skeleton::new(trunk.into_iter().chain(leg(2, 0.1)).chain(leg(5, -0.1))).unwrap();
        let parts = [Part::Hips].into_iter().chain(Limb::LeftLeg.parts()).chain(Limb::RightLeg.parts());
        let mut poser = Poser::new(&Puppet::new(&skeleton, &Humanoid::from_parts(parts.zip(1..)), &[]).unwrap());
        let mut set_flattened = |joint: usize| {
            let mut joints = skeleton.rest_pose();
            joints[joint].scale = Vec3::ZERO;
            poser.set_joints(&joints)
        };
        for root_to_knee in 0..4 {
            assert!(set_flattened(root_to_knee).unwrap_err().to_string().contains("to nothing"));
        }
        // Games hide a part in this way, and nothing is placed under a foot.
        assert_eq!(set_flattened(4), Ok(()));
    }
}
