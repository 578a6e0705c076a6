//! A skeleton seen as a humanoid, so that nothing else in posing meets its bone axes, rest pose or units.
//!
//! Everything here is in *character space*: +X is the character's left, +Y is up and +Z is forward, the pivot rests at
//! the origin, and a leg is 1 long. A part's *attitude* is its whole turn from the neutral stance.

mod limb;
mod measure;
mod neutral;
mod transfer;

pub(super) use limb::{Bones, LimbJoints};

use super::parts::{Limb, PARTS, parent};
use crate::error::{Error, ErrorKind};
use crate::math::{Quat, Transform, Vec3, all_finite};
use crate::skeleton::{Humanoid, Part, Skeleton};

#[derive(Clone, Debug)]
pub(super) struct Anatomy {
    pub skeleton: Skeleton,
    pub humanoid: Humanoid,
    /// From character space to model space. It mirrors if the character's left is on its right.
    pub to_model: Transform,
    pub from_model: Transform,
    /// The joint that carries the pivot.
    pub root: Option<usize>,
    pub hips: usize,
    /// Each part's attitude at rest.
    pub at_rest: [Quat; PARTS],
    /// The inverse of each part's joint's rotation in the neutral stance.
    unneutral: [Quat; PARTS],
    limbs: [Option<LimbJoints>; 4],
    /// The point between the hip sockets in the neutral stance, and from the hips' joint to it.
    seat: Vec3,
    hips_to_seat: Vec3,
    /// The parts that have joints, in the skeleton's order.
    order: Vec<(Part, usize)>,
    /// Those joints and all above them, in order.
    pub driven: Vec<usize>,
}

impl Anatomy {
    /// In model units.
    pub fn leg_length(&self) -> f32 {
        self.to_model.scale.y
    }

    /// Over the floor, in the neutral stance.
    pub fn ankle_height(&self) -> f32 {
        self.seat.y - 1.0
    }

    pub fn joint(&self, part: Part) -> Option<usize> {
        self.humanoid.joint(part)
    }

    pub fn limb(&self, limb: Limb) -> Option<&LimbJoints> {
        self.limbs[limb as usize].as_ref()
    }

    pub fn limbs(&self) -> impl Iterator<Item = &LimbJoints> {
        self.limbs.iter().flatten()
    }

    /// Whether `pose` has a finite transform for every joint that posing reads.
    pub fn can_read(&self, pose: &[Transform]) -> bool {
        pose.len() >= self.skeleton.joints().len() && all_finite(self.driven.iter().map(|&joint| &pose[joint]))
    }

    /// Whether `pose` scales the hips or a limb to nothing, which leaves no way to place what hangs there.
    pub fn is_flattened(&self, pose: &[Transform]) -> bool {
        let mut joints = self.limbs().map(|joints| joints.lower).chain([self.hips]);
        joints.any(|joint| !self.skeleton.model_affine(pose, joint).inverse().origin.is_finite())
    }

    /// A joint, with its own bone axes.
    pub fn place(&self, pose: &[Transform], joint: usize) -> Transform {
        self.from_model * self.skeleton.model_transform(pose, joint)
    }

    /// The position and attitude of a part, if the character has it. A limb with no last joint still has an end.
    pub fn frame(&self, pose: &[Transform], part: Part) -> Option<Transform> {
        match self.joint(part) {
            Some(joint) => Some(self.joint_frame(pose, part, joint)),
            None => Some(self.limb(Limb::ending_in(part)?)?.bones(self, pose).tip_frame()),
        }
    }

    fn joint_frame(&self, pose: &[Transform], part: Part, joint: usize) -> Transform {
        let place = self.place(pose, joint);
        Transform::new(place.translation, self.attitude_of(part, &place))
    }

    /// A part's attitude, from the place of its joint.
    pub fn attitude_of(&self, part: Part, place: &Transform) -> Quat {
        (place.rotation * self.unneutral[part as usize]).normalize()
    }

    /// The place of a joint's parent, or of model space.
    pub fn place_above(&self, pose: &[Transform], joint: usize) -> Transform {
        self.skeleton.joints()[joint].parent.map_or(self.from_model, |above| self.place(pose, above))
    }

    pub fn hips_frame(&self, pose: &[Transform]) -> Transform {
        self.joint_frame(pose, Part::Hips, self.hips)
    }

    /// A part that is missing has the attitude of the one that would carry it.
    pub fn attitude(&self, pose: &[Transform], part: Part) -> Quat {
        let mut upwards = core::iter::successors(Some(part), |&part| parent(part));
        let found = upwards.find_map(|part| Some(self.joint_frame(pose, part, self.joint(part)?)));
        found.map_or(Quat::IDENTITY, |frame| frame.rotation)
    }

    /// The attitude of the part that carries `part`.
    pub fn carrier(&self, pose: &[Transform], part: Part) -> Quat {
        parent(part).map_or(Quat::IDENTITY, |above| self.attitude(pose, above))
    }

    /// Does nothing to a part that is missing.
    pub fn set_attitude(&self, pose: &mut [Transform], part: Part, attitude: Quat) {
        if let Some(joint) = self.joint(part) {
            self.set_rotation(pose, joint, attitude * self.unneutral[part as usize].inverse());
        }
    }

    fn set_rotation(&self, pose: &mut [Transform], joint: usize, rotation: Quat) {
        let above = self.place_above(pose, joint);
        pose[joint].rotation = (above.rotation.inverse() * rotation).mirrored(above.scale).normalize();
    }

    pub fn set_position(&self, pose: &mut [Transform], joint: usize, position: Vec3) {
        let in_model = self.to_model.transform_point(position);
        pose[joint].translation = match self.skeleton.joints()[joint].parent {
            Some(above) => self.skeleton.model_affine(pose, above).inverse().transform_point(in_model),
            None => in_model,
        };
    }

    /// Moves a joint and all that hangs from it rigidly.
    pub fn carry(&self, pose: &mut [Transform], joint: usize, motion: &Transform) {
        let moved = *motion * self.place(pose, joint);
        self.set_position(pose, joint, moved.translation);
        if motion.rotation != Quat::IDENTITY {
            self.set_rotation(pose, joint, moved.rotation);
        }
    }

    pub fn shift_hips(&self, pose: &mut [Transform], offset: Vec3) {
        self.carry(pose, self.hips, &Transform::from_translation(offset));
    }

    pub fn turn_to_model(&self, turn: Quat) -> Quat {
        self.from_model.localize_turn(turn)
    }

    pub fn turn_from_model(&self, turn: Quat) -> Quat {
        self.to_model.localize_turn(turn)
    }

    /// The same frame in model space. Its rotation is none in the neutral stance.
    pub fn frame_to_model(&self, frame: &Transform) -> Transform {
        Transform::new(self.to_model.transform_point(frame.translation), self.turn_to_model(frame.rotation))
    }
}

pub(super) fn missing(part: Part) -> Error {
    let message =
        format!("the character has no {}\n  if it has such a joint, name it in the humanoid map", part.name());
    Error::new(ErrorKind::MissingPart, message)
}

pub(super) fn in_order(joints: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut joints: Vec<usize> = joints.into_iter().collect();
    joints.sort_unstable();
    joints.dedup();
    joints
}

impl LimbJoints {
    pub fn bones(&self, anatomy: &Anatomy, pose: &[Transform]) -> Bones {
        let [upper, lower, _] = self.limb.parts();
        let (top, skeleton) = (anatomy.place(pose, self.upper), &anatomy.skeleton);
        // Unless there is shear, the joints above the limb need be gone through only once.
        let is_rigid = skeleton.is_evenly_scaled(pose, self.upper);
        let place = |joint: usize| match skeleton.relative(pose, self.upper, joint) {
            Some(relative) if is_rigid => top * relative,
            _ => anatomy.place(pose, joint),
        };
        let bottom = place(self.lower);
        let (upper, lower) = (anatomy.attitude_of(upper, &top), anatomy.attitude_of(lower, &bottom));
        let (root, middle) = (top.translation, bottom.translation);
        let tip = match self.end.filter(|_| self.is_attached) {
            Some(end) => place(end).translation,
            None => {
                let [upper_length, lower_length] = self.lengths();
                middle + lower * Vec3::Y * (-lower_length * root.distance(middle) / upper_length)
            }
        };
        Bones { root, middle, tip, upper, lower }
    }

    /// Puts an end that hangs from elsewhere at the tip of the lower bone.
    pub fn attach_end(&self, anatomy: &Anatomy, pose: &mut [Transform]) {
        if let Some(end) = self.end.filter(|_| !self.is_attached) {
            anatomy.set_position(pose, end, self.bones(anatomy, pose).tip);
        }
    }
}
