//! How a skeleton with no skin stands, worked out from a clip of it.
//!
//! Such a file may rest on a frame of its clip, or with every bone along one axis. Even where it rests as a standing
//! figure, its feet are seldom flat.

use core::f32::consts::FRAC_PI_2;

use super::Clip;
use crate::math::scalar::atan2;
use crate::math::{Lane, Quat, Transform, Vec3, angle_about, best, direction, quantile};
use crate::skeleton::{Humanoid, Joint, Part, Skeleton};

const SAMPLES: usize = 180;
/// In a stance, each leg spans this share of its length, and the trunk is within this cosine of the legs' line.
const STRAIGHT_LEG: f32 = 0.93;
const UPRIGHT: f32 = 0.95;
/// And the legs, and the arms, are within these angles of each other's mirror images, in radians.
const UNEVEN: [f32; 2] = [0.04, 0.25];
/// A bone within this cosine of one of its joint's axes lies along it.
const ALONG_AXIS: f32 = 0.995;
/// A bone shorter than this, in legs, points nowhere.
const SHORTEST_BONE: f32 = 0.02;
/// A knee or an elbow shows its hinge if the mean sine of its bend is over this.
const CLEARLY_BENT: f32 = 0.08;
/// Sines. A foot that is never within this pitch and roll of how it rests in a stance is never flat in the clip.
const NEVER_FLAT: [f32; 2] = [0.28, 0.5];
/// In legs.
const ANKLE_HEIGHTS: [f32; 2] = [0.04, 0.2];

const TRUNK: [Part; 6] = [Part::Hips, Part::Spine, Part::Chest, Part::UpperChest, Part::Neck, Part::Head];
const ARMS: [[Part; 4]; 2] = [
    [Part::LeftUpperArm, Part::LeftLowerArm, Part::LeftHand, Part::LeftShoulder],
    [Part::RightUpperArm, Part::RightLowerArm, Part::RightHand, Part::RightShoulder],
];

impl Skeleton {
    /// This skeleton, at rest in a T over the origin, as `clip` shows it to stand with Y up. Use it for a person with
    /// no skin whose rest pose may be a frame of the clip, or no pose at all.
    ///
    /// `None` if it stands already, or lacks hips, knees or feet. Joints that the clip leaves alone may be turned too.
    pub fn standing(&self, humanoid: &Humanoid, clip: &Clip) -> Option<Self> {
        let mut stance = Stance::new(self, humanoid)?;
        if stance.stands() {
            return None;
        }
        let (frames, is_square) = (stance.frames(clip), stance.has_square_axes());
        let hip_line = stance.across(&frames[0], Part::LEGS.map(|leg| leg[0]));
        let heading = (atan2(-hip_line.z, hip_line.x) / FRAC_PI_2).round() * FRAC_PI_2;
        stance.pose = mean(&frames);
        stance.straighten_trunk(is_square);
        for (side, outward) in [Vec3::X, -Vec3::X].into_iter().enumerate() {
            stance.straighten_arm(ARMS[side], outward, &frames, is_square);
            stance.straighten_limb(Part::LEGS[side], -Vec3::Y, -Vec3::Z, &frames, is_square);
        }
        let ankle = Part::LEGS.map(|leg| stance.lay_flat(leg, &frames, None)).iter().sum::<f32>() / 2.0;
        // A pose that is made of a clip's frames faces as they do.
        stance.turn(Part::Hips, Quat::from_axis_angle(Vec3::Y, if is_square { 0.0 } else { heading }));
        stance.put_over_origin(ankle);
        stance.into_skeleton()
    }

    /// This skeleton, which stands at rest, with each foot as `clip` has it when it is flat.
    pub(crate) fn flat_footed(&self, humanoid: &Humanoid, clip: &Clip) -> Self {
        let flattened = Stance::new(self, humanoid).and_then(|mut stance| {
            let (frames, axes) = (stance.frames(clip), (humanoid.up(self), humanoid.facing(self)));
            Part::LEGS.into_iter().for_each(|leg| _ = stance.lay_flat(leg, &frames, Some(axes)));
            stance.into_skeleton()
        });
        flattened.unwrap_or_else(|| self.clone())
    }
}

/// A pose that is being worked on. Directions are in model space.
struct Stance<'a> {
    skeleton: &'a Skeleton,
    humanoid: &'a Humanoid,
    pose: Vec<Transform>,
    leg_length: f32,
}

impl<'a> Stance<'a> {
    fn new(skeleton: &'a Skeleton, humanoid: &'a Humanoid) -> Option<Self> {
        humanoid.check(skeleton).ok()?;
        let mut needed = Part::LEGS.iter().flat_map(|leg| &leg[..3]).chain([&Part::Hips]);
        needed.try_for_each(|&part| humanoid.joint(part).map(drop))?;
        let stance = Self { skeleton, humanoid, pose: skeleton.rest_pose(), leg_length: 0.0 };
        let leg_length = stance.length_of(Part::LEGS[0]);
        leg_length.is_normal().then_some(Self { leg_length, ..stance })
    }

    fn into_skeleton(self) -> Option<Skeleton> {
        let joints = self.skeleton.joints().iter().zip(self.pose);
        Skeleton::new(joints.map(|(joint, rest)| Joint::new(&joint.name, joint.parent, rest))).ok()
    }

    fn frames(&self, clip: &Clip) -> Vec<Vec<Transform>> {
        let frame = |index: usize| {
            let mut pose = self.skeleton.rest_pose();
            clip.sample(clip.duration() * (index as f32 + 0.5) / SAMPLES as f32, &mut pose);
            pose
        };
        (0..SAMPLES).map(frame).collect()
    }

    fn place(&self, pose: &[Transform], part: Part) -> Option<Transform> {
        Some(self.skeleton.model_transform(pose, self.humanoid.joint(part)?))
    }

    /// Nothing, if either part is missing.
    fn between(&self, pose: &[Transform], from: Part, to: Part) -> Vec3 {
        let ends = self.place(pose, from).zip(self.place(pose, to));
        ends.map_or(Vec3::ZERO, |(from, to)| to.translation - from.translation)
    }

    fn across(&self, pose: &[Transform], [left, right]: [Part; 2]) -> Vec3 {
        self.between(pose, right, left)
    }

    fn length_of(&self, [upper, lower, end, _]: [Part; 4]) -> f32 {
        self.between(&[], upper, lower).length() + self.between(&[], lower, end).length()
    }

    fn stands(&self) -> bool {
        let left = direction(self.across(&[], Part::LEGS.map(|leg| leg[0])));
        let spans = |limbs: [[Part; 4]; 2]| limbs.map(|limb| self.between(&[], limb[0], limb[2]));
        let is_mirrored = |[ours, theirs]: [Vec3; 2], uneven: f32| {
            (direction(ours) - direction(theirs)).across(left).length() <= uneven
        };
        let (legs, top) = (spans(Part::LEGS), TRUNK.into_iter().rfind(|&part| self.humanoid.joint(part).is_some()));
        let trunk = top.map_or(Vec3::ZERO, |top| direction(self.between(&[], Part::Hips, top)));
        (0..2).all(|side| legs[side].length() > STRAIGHT_LEG * self.length_of(Part::LEGS[side]))
            && (trunk == Vec3::ZERO || -trunk.dot(direction(legs[0] + legs[1])) > UPRIGHT)
            && is_mirrored(legs, UNEVEN[0])
            && is_mirrored(spans(ARMS), UNEVEN[1])
    }

    /// Whether the rest pose is only each bone laid along an axis. Each joint's other axes are then square to the body.
    fn has_square_axes(&self) -> bool {
        let is_unturned = |joint: usize| self.skeleton.joints()[joint].rest.rotation == Quat::IDENTITY;
        self.humanoid.parts().all(|(part, joint)| part == Part::Hips || is_unturned(joint)) && self.has_aligned_bones()
    }

    fn has_aligned_bones(&self) -> bool {
        Part::LEGS.iter().all(|leg| {
            let bone = direction(self.between(&self.pose, leg[0], leg[1]));
            self.axis_nearest(leg[0], bone).dot(bone) > ALONG_AXIS
        })
    }

    /// Of a part's own six axes.
    fn axis_nearest(&self, part: Part, way: Vec3) -> Vec3 {
        let rotation = self.place(&self.pose, part).unwrap_or_default().rotation;
        let axes = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [rotation * axis, rotation * -axis]);
        best(axes, |axis| axis.dot(way)).unwrap_or(way)
    }

    /// Turns a part about its own joint.
    fn turn(&mut self, part: Part, turn: Quat) {
        if let Some(joint) = self.humanoid.joint(part) {
            let turn = self.above(joint).localize_turn(turn);
            self.pose[joint].rotation = (turn * self.pose[joint].rotation).normalize();
        }
    }

    fn above(&self, joint: usize) -> Transform {
        let parent = self.skeleton.joints()[joint].parent;
        parent.map_or(Transform::IDENTITY, |parent| self.skeleton.model_transform(&self.pose, parent))
    }

    fn swing(&mut self, part: Part, from: Vec3, to: Vec3) {
        self.turn(part, Quat::from_arc(from.normalize_or(to), to));
    }

    fn twist(&mut self, part: Part, axis: Vec3, from: Vec3, to: Vec3) {
        self.turn(part, Quat::from_axis_angle(axis, angle_about(axis, from, to)));
    }

    /// Twists a part that lies along `axis` to the nearest right angle.
    fn square(&mut self, part: Part, axis: Vec3) {
        self.twist(part, axis, self.axis_nearest(part, Vec3::Z), Vec3::Z);
    }

    /// The back is made straight, so that however the clip bends it is kept.
    fn straighten_trunk(&mut self, is_square: bool) {
        let shortest = SHORTEST_BONE * self.leg_length;
        let chest = TRUNK[..4].iter().copied().rfind(|&part| self.humanoid.joint(part).is_some());
        for (index, part) in TRUNK.into_iter().enumerate() {
            let mut bones = TRUNK[index + 1..].iter().map(|&next| self.between(&self.pose, part, next));
            let by_axes = || self.has_aligned_bones().then(|| self.axis_nearest(part, Vec3::Y));
            if let Some(bone) = bones.find(|bone| bone.length() > shortest).or_else(by_axes) {
                self.swing(part, bone, Vec3::Y);
            }
            let pairs = match part {
                Part::Hips => vec![Part::LEGS.map(|leg| leg[0])],
                _ if Some(part) == chest => vec![ARMS.map(|arm| arm[3]), ARMS.map(|arm| arm[0])],
                _ => Vec::new(),
            };
            let mut lines = pairs.into_iter().map(|pair| self.across(&self.pose, pair));
            if let Some(line) = lines.find(|line| line.length() > shortest) {
                self.twist(part, Vec3::Y, line, Vec3::X);
            }
            if is_square {
                self.square(part, Vec3::Y);
            }
        }
    }

    /// Collars and wrists stay as they are on average, unless their axes say better.
    fn straighten_arm(&mut self, arm: [Part; 4], outward: Vec3, frames: &[Vec<Transform>], is_square: bool) {
        let [upper, _, hand, collar] = arm;
        if is_square {
            self.swing(collar, self.between(&self.pose, collar, upper), outward);
            self.square(collar, outward);
        }
        self.straighten_limb(arm, outward, Vec3::Z, frames, is_square);
        if is_square {
            self.swing(hand, self.axis_nearest(hand, outward), outward);
            self.square(hand, outward);
        }
    }

    /// Lays a limb `along` a line, with its lower bone ready to `fold` one way.
    fn straighten_limb(
        &mut self,
        limb: [Part; 4],
        along: Vec3,
        fold: Vec3,
        frames: &[Vec<Transform>],
        is_square: bool,
    ) {
        let [upper, lower, end, _] = limb;
        let hinge_in_upper = |pose: &Vec<Transform>| {
            let hinge = direction(self.between(pose, upper, lower)).cross(direction(self.between(pose, lower, end)));
            self.place(pose, upper).unwrap_or_default().rotation.inverse() * hinge
        };
        let hinge = frames.iter().map(hinge_in_upper).fold(Vec3::ZERO, |sum, hinge| sum + hinge) / frames.len() as f32;
        for (part, next) in [(upper, lower), (lower, end)] {
            self.swing(part, self.between(&self.pose, part, next), along);
            if part == upper && hinge.length() > CLEARLY_BENT {
                let hinge = self.place(&self.pose, upper).unwrap_or_default().rotation * hinge;
                self.twist(upper, along, hinge, along.cross(fold));
            }
            if is_square {
                self.square(part, along);
            }
        }
    }

    /// Turns a foot as it is when it is low and steady, and gives its ankle's height then. A figure that stands at
    /// rest has `axes`, which are up and ahead, and its foot is only corrected.
    fn lay_flat(&mut self, leg: [Part; 4], frames: &[Vec<Transform>], axes: Option<(Vec3, Vec3)>) -> f32 {
        let ([.., foot, toes], (up, ahead)) = (leg, axes.unwrap_or((Vec3::Y, Vec3::Z)));
        let places: Vec<Transform> = frames.iter().filter_map(|pose| self.place(pose, foot)).collect();
        let (height, local_up) =
            (|at: usize| places[at].translation.dot(up), |at: usize| places[at].rotation.inverse() * up);
        let mut flat: Vec<usize> = (1..places.len() - 1).collect();
        flat.sort_by(|&a, &b| height(a).total_cmp(&height(b)));
        flat.truncate(flat.len() / 3);
        let rolling = |at: usize| local_up(at - 1).distance(local_up(at + 1));
        flat.sort_by(|&a, &b| rolling(a).total_cmp(&rolling(b)));
        flat.truncate(flat.len() / 2);
        let median = |of: &dyn Fn(usize) -> f32| quantile(flat.iter().map(|&at| of(at)), 0.5).unwrap_or(0.0);
        let sole = Vec3::from([Vec3::X, Vec3::Y, Vec3::Z].map(|axis| median(&|at| local_up(at).dot(axis))));
        let sole = direction(self.place(&self.pose, foot).unwrap_or_default().rotation * sole);
        let tilts = [ahead, up.cross(ahead)].map(|axis| sole.dot(axis).abs());
        if axes.is_none() || sole.dot(up) > 0.0 && tilts[0] < NEVER_FLAT[0] && tilts[1] < NEVER_FLAT[1] {
            self.swing(foot, sole, up);
            if let Some(toes) = self.humanoid.joint(toes) {
                let turns: Vec<Vec<Transform>> = flat.iter().map(|&at| vec![frames[at][toes]]).collect();
                self.pose[toes].rotation = mean(&turns)[0].rotation;
            }
        }
        if let Some(instep) = self.instep(foot).filter(|_| axes.is_none()) {
            self.twist(foot, up, instep, ahead);
        }
        median(&height)
    }

    /// From the ankle to the furthest of its children.
    fn instep(&self, foot: Part) -> Option<Vec3> {
        let (ankle, foot) = (self.place(&self.pose, foot)?, self.humanoid.joint(foot));
        let children = (0..self.pose.len()).filter(|&joint| self.skeleton.joints()[joint].parent == foot);
        let bones = children.map(|child| ankle.transform_vector(self.pose[child].translation).across(Vec3::Y));
        best(bones, |bone| bone.length()).filter(|bone| bone.length() > SHORTEST_BONE * self.leg_length)
    }

    fn put_over_origin(&mut self, ankle_height: f32) {
        let Some(hips) = self.humanoid.joint(Part::Hips) else { return };
        let drop =
            Part::LEGS.map(|leg| -self.between(&self.pose, Part::Hips, leg[2]).y).into_iter().fold(0.0, f32::at_least);
        let ankle_height =
            (ankle_height / self.leg_length).within(ANKLE_HEIGHTS[0], ANKLE_HEIGHTS[1]) * self.leg_length;
        self.pose[hips].translation = self.above(hips).inverse().transform_point(Vec3::Y * (drop + ankle_height));
    }
}

fn mean(frames: &[Vec<Transform>]) -> Vec<Transform> {
    let mut mean = frames[0].clone();
    for (count, frame) in (1_u16..).zip(frames) {
        mean.iter_mut().zip(frame).for_each(|(mean, local)| *mean = mean.lerp(local, f32::from(count).recip()));
    }
    mean
}
