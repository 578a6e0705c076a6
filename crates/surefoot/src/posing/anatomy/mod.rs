//! A skeleton seen as a humanoid, so that nothing else in posing meets its bone axes, rest pose or units.
//!
//! Everything here is in *character space*: +X is the character's left, +Y is up and +Z is forward, the pivot rests at
//! the origin, and a leg is 1 long. A part's *attitude* is its whole turn from the neutral stance.

mod limb;
mod neutral;
mod transfer;

pub(super) use limb::{Bones, LimbJoints};
pub(super) use neutral::NEUTRAL_THUMB;

use super::Limb;
use super::parts::{PARTS, parent};
use crate::math::{Lane, all_finite};
use crate::{Error, ErrorKind, Humanoid, Part, Quat, Skeleton, SkinPoint, Transform, Vec3};

/// Soles within this of the origin's level, in leg lengths, are meant to be on it.
const NEARLY_ON_THE_FLOOR: f32 = 0.1;
/// Hips further than this from over the origin, in leg lengths, have a pivot of their own.
const FAR_FROM_THE_ORIGIN: f32 = 0.5;
/// In leg lengths, for a skeleton that has no mesh and does not rest on the floor.
const USUAL_ANKLE_HEIGHT: f32 = 0.09;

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
    pub fn new(skeleton: &Skeleton, humanoid: &Humanoid, skin: &[SkinPoint]) -> Result<Self, Error> {
        humanoid.check(skeleton)?;
        let hips = needed(humanoid, Part::Hips)?;
        for limb in [Limb::LeftLeg, Limb::RightLeg] {
            limb.parts()[..2].iter().try_for_each(|&part| needed(humanoid, part).map(drop))?;
        }
        let mut order: Vec<(Part, usize)> = humanoid.parts().collect();
        order.sort_by_key(|&(_, joint)| joint);
        let to_model = Transform::new(Vec3::ZERO, facing(skeleton, humanoid));
        let mut anatomy = Self {
            skeleton: skeleton.clone(),
            humanoid: humanoid.clone(),
            to_model,
            from_model: to_model.inverse(),
            root: skeleton.lineage(hips).skip(1).find(|&top| order.iter().all(|part| skeleton.is_under(part.1, top))),
            hips,
            at_rest: [Quat::IDENTITY; PARTS],
            unneutral: [Quat::IDENTITY; PARTS],
            limbs: [const { None }; 4],
            seat: Vec3::ZERO,
            hips_to_seat: Vec3::ZERO,
            driven: in_order(order.iter().flat_map(|&(_, joint)| skeleton.lineage(joint))),
            order,
        };
        anatomy.measure_limbs(skin);
        anatomy.find_character_space(skin)?;
        anatomy.measure_limbs(skin);
        anatomy.at_rest = neutral::attitudes_at_rest(&anatomy);
        for (part, joint) in humanoid.parts() {
            anatomy.unneutral[part as usize] =
                anatomy.place(&[], joint).rotation.inverse() * anatomy.at_rest[part as usize];
        }
        Ok(anatomy)
    }

    fn measure_limbs(&mut self, skin: &[SkinPoint]) {
        self.limbs = Limb::ALL.map(|limb| LimbJoints::measure(self, limb, skin));
    }

    /// Scales, mirrors and shifts a space that so far only has the right axes.
    fn find_character_space(&mut self, skin: &[SkinPoint]) -> Result<(), Error> {
        let [Some(left), Some(right), ..] = &self.limbs else {
            let message = "a leg has a bone of no length\n  check which joints are the upper legs, lower legs and feet";
            return Err(Error::new(ErrorKind::Chain, message));
        };
        let length = (left.length() + right.length()) / 2.0;
        let (seat, ankles) = (left.rest[0].lerp(right.rest[0], 0.5), left.rest[2].y.at_most(right.rest[2].y));
        let heights = skin.iter().filter(|point| point.position.is_finite());
        let lowest = heights.map(|point| self.from_model.transform_point(point.position).y).reduce(f32::at_most);
        // A prop or a shadow far below the feet is not a sole.
        let is_sole = |height: &f32| (-0.02..0.6).contains(&((ankles - height) / length));
        let bare_sole = if (0.0..0.25 * length).contains(&ankles) { 0.0 } else { ankles - USUAL_ANKLE_HEIGHT * length };
        let soles = lowest.filter(is_sole).unwrap_or(bare_sole);
        // Motion capture rests with its hips at the origin, and then walks on the origin's level.
        let floor = if lowest.is_none() || soles.abs() < NEARLY_ON_THE_FLOOR * length { 0.0 } else { soles };
        let under_hips = seat.across(Vec3::Y);
        let home = if under_hips.length() > FAR_FROM_THE_ORIGIN * length { under_hips } else { Vec3::ZERO };
        let scale = Vec3::new(if left.rest[0].x < right.rest[0].x { -length } else { length }, length, length);
        let space = Transform::from_translation(home + Vec3::Y * floor).with_scale(scale);

        self.seat = space.inverse().transform_point(Vec3 { y: floor + ankles - soles + length, ..seat });
        self.hips_to_seat = space.inverse().transform_vector(seat - self.place(&[], self.hips).translation);
        self.to_model = self.to_model * space;
        self.from_model = self.to_model.inverse();
        Ok(())
    }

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

fn needed(humanoid: &Humanoid, part: Part) -> Result<usize, Error> {
    humanoid.joint(part).ok_or_else(|| missing(part))
}

pub(super) fn missing(part: Part) -> Error {
    let message =
        format!("the character has no {}\n  if it has such a joint, name it in the humanoid map", part.name());
    Error::new(ErrorKind::MissingPart, message)
}

fn facing(skeleton: &Skeleton, humanoid: &Humanoid) -> Quat {
    let (up, forward) = (humanoid.up(skeleton), humanoid.facing(skeleton));
    Quat::from_axes(up.cross(forward), up, forward)
}

pub(super) fn in_order(joints: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut joints: Vec<usize> = joints.into_iter().collect();
    joints.sort_unstable();
    joints.dedup();
    joints
}
