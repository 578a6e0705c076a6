//! A humanoid, measured for posing.

use std::sync::Arc;

use super::anatomy::Anatomy;
use super::boxes::{Boxes, OrientedBox};
use super::flesh::flesh;
use super::pose::Pose;
use super::reach::BodyReach;
use crate::error::Error;
use crate::math::{Affine, Lane, Transform, Vec3};
use crate::skeleton::{Humanoid, Part, Skeleton, SkinPoint};

/// One kind of humanoid, measured for posing. It never changes, and its clones share their data.
///
/// Its methods call a skeleton's pose `joints`, to tell it from a portable [`Pose`]: one transform for each joint,
/// relative to its parent.
#[derive(Clone, Debug)]
pub struct Puppet(Arc<Measured>);

#[derive(Debug)]
struct Measured {
    anatomy: Arc<Anatomy>,
    boxes: Boxes,
    reach: BodyReach,
    /// The body's points, each with the share of it that the body carries.
    flesh: Vec<(SkinPoint, f32)>,
    /// From model space at rest to each joint's own.
    unbind: Vec<Affine>,
}

impl Puppet {
    /// Measures a character, which needs hips and two legs. Soles and boxes are fitted to `skin`, or estimated if it is
    /// empty.
    pub fn new(skeleton: &Skeleton, humanoid: &Humanoid, skin: &[SkinPoint]) -> Result<Self, Error> {
        let count = skeleton.joints().len();
        let is_usable =
            |point: &&SkinPoint| point.position.is_finite() && point.joints.iter().all(|&joint| joint < count);
        let skin: Vec<SkinPoint> = skin.iter().filter(is_usable).copied().collect();
        let flesh = flesh(skeleton, humanoid, &skin);
        let body: Vec<SkinPoint> = flesh.iter().map(|&(point, _)| point).collect();
        let anatomy = Arc::new(Anatomy::new(skeleton, humanoid, &body)?);
        let unbind = skeleton.model_affines(&[]).iter().map(Affine::inverse).collect();
        let reach = BodyReach::for_anatomy(anatomy.clone())?;
        Ok(Self(Arc::new(Measured { boxes: Boxes::fit(&anatomy, &skin), reach, anatomy, flesh, unbind })))
    }

    pub(super) fn anatomy(&self) -> &Anatomy {
        &self.0.anatomy
    }

    /// The skin that goes wholly with the body. A heel that is partly painted to the root lags behind it.
    pub(super) fn firm_skin(&self) -> impl Iterator<Item = SkinPoint> {
        const WHOLLY: f32 = 0.995;
        self.0.flesh.iter().filter(|&&(_, share)| share > WHOLLY).map(|&(point, _)| point)
    }

    /// Full-body reach for this character.
    pub fn reach(&self) -> &BodyReach {
        &self.0.reach
    }

    /// The skeleton that it was measured from.
    pub fn skeleton(&self) -> &Skeleton {
        &self.anatomy().skeleton
    }

    /// Which joint is which part.
    pub fn humanoid(&self) -> &Humanoid {
        &self.anatomy().humanoid
    }

    /// The mean length of a leg from hip to ankle, in model units. It is the unit of length in a [`Pose`].
    pub fn leg_length(&self) -> f32 {
        self.anatomy().leg_length()
    }

    /// From the space of a [`Pose`] to model space. Its origin is on the floor, where the pivot rests.
    pub fn pose_space(&self) -> Transform {
        self.anatomy().to_model
    }

    /// The joint above the hips that carries the pivot, and so a clip's root motion. With none, the hips carry it.
    pub fn root_joint(&self) -> Option<usize> {
        self.anatomy().root
    }

    /// The portable form of `joints`. Those that it is too short for are at rest. If any is not finite, it is neutral.
    pub fn capture(&self, joints: &[Transform]) -> Pose {
        let posture = self.anatomy().capture(joints);
        let is_finite = posture.angles.iter().chain([&posture.offset, &posture.pivot]).all(|values| values.is_finite());
        if is_finite { Pose::from_posture(posture) } else { Pose::new() }
    }

    /// Writes `pose` into `joints`: the humanoid's parts, and the joints above them. It never allocates, and does
    /// nothing if `joints` is shorter than the skeleton.
    pub fn apply(&self, pose: &Pose, joints: &mut [Transform]) {
        if joints.len() >= self.skeleton().joints().len() {
            self.anatomy().apply(&pose.posture, joints);
        }
    }

    /// Where a part's joint is in model space, and how it has turned from the neutral stance. A hand or foot with no
    /// joint is a point fixed to its limb.
    pub fn locate(&self, joints: &[Transform], part: Part) -> Option<Transform> {
        Some(self.anatomy().frame_to_model(&self.anatomy().frame(joints, part)?))
    }

    /// A part's box in model space, if the part moves any of the mesh. A hand's box holds its fingers too.
    pub fn part_box(&self, joints: &[Transform], part: Part) -> Option<OrientedBox> {
        Some(self.0.boxes.posed(self.anatomy(), joints, part)?.transformed(&self.anatomy().to_model))
    }

    /// The [box](Self::part_box) of every part but the fingers, eyes and jaw, whose boxes lie within others.
    pub fn hurt_boxes<'a>(&'a self, joints: &'a [Transform]) -> impl Iterator<Item = (Part, OrientedBox)> + 'a {
        let parts = Part::ALL[..=Part::RightHand as usize].iter().copied();
        let parts = parts.filter(|part| !(Part::LeftEye..=Part::Jaw).contains(part));
        parts.filter_map(|part| Some((part, self.part_box(joints, part)?)))
    }

    /// How far the body can fall before it touches the floor, in model units. Props do not count. It skins the whole
    /// mesh.
    pub fn clearance(&self, joints: &[Transform]) -> f32 {
        let height = |point: Vec3| self.anatomy().from_model.transform_point(point).y * self.leg_length();
        let posed = self.skeleton().model_affines(joints);
        let moves: Vec<Affine> = posed.iter().zip(&self.0.unbind).map(|(&posed, &unbind)| posed * unbind).collect();
        let skinned = |point: &SkinPoint| {
            let pulls = point.joints.iter().zip(point.weights).filter(|&(_, weight)| weight > 0.0);
            pulls.fold(Vec3::ZERO, |sum, (&joint, weight)| sum + moves[joint].transform_point(point.position) * weight)
        };
        // A point that is partly painted to the root falls more slowly than the body.
        let falls = self.0.flesh.iter().map(|(point, share)| height(skinned(point)) / share);
        let by_boxes = || self.hurt_boxes(joints).flat_map(|(_, part)| part.corners()).map(height).reduce(f32::at_most);
        falls.filter(|fall| fall.is_finite()).reduce(f32::at_most).or_else(by_boxes).unwrap_or(0.0)
    }
}
