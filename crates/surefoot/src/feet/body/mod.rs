//! The character's legs as the feet see them: measured once, and read from each pose.
//!
//! *Body space* is model space turned upright: Y is up, the character faces +Z, the clips' floor is at y = 0 and a
//! leg is 1 long.

mod creature;
mod find_legs;
mod floor;
mod leg;
#[cfg(feature = "json")]
mod measurements;
mod placement;
mod read;
mod sole;
mod stretch;

pub(super) use find_legs::stray_warning;
pub(super) use leg::{Leg, MOST_BENDS};
#[cfg(feature = "json")]
pub(super) use measurements::BodyMeasurements;
pub(super) use placement::{BodyPlacement, BodyPlacements, LegPlacement, LegPlacements};
pub(super) use read::{LegPose, Poses, descend};
pub(super) use sole::{PerPoint, SOLE_POINTS, SolePoints};
pub(super) use stretch::Stretch;

use self::find_legs::Found;
use super::settings::FeetSettings;
use crate::clip::Clip;
use crate::error::{Error, ErrorKind};
use crate::math::{Affine, Lane, Quat, Transform, Vec3};
use crate::skeleton::{Humanoid, Skeleton, SkinPoint};

/// Soles at rest that are further than this from the origin's height, in leg lengths, show that the origin is not on
/// the floor.
const OFF_THE_FLOOR: f32 = 0.3;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Body {
    /// Takes body space to model space.
    pub to_model: Transform,
    /// From the top of the skeleton down to the joint that carries every leg, which is moved as the hips.
    pub trunk: Vec<usize>,
    /// Which way is up for that joint at rest, in its own space.
    pub trunk_up: Vec3,
    pub legs: Vec<Leg>,
    /// The feet that the clips pull away from their shins. Their legs are left as they are animated.
    pub stray_feet: Vec<usize>,
}

impl Body {
    pub fn measure(
        skeleton: &Skeleton,
        skin: &[SkinPoint],
        clips: &[Clip],
        humanoid: Option<&Humanoid>,
        settings: &FeetSettings,
    ) -> Result<Self, Error> {
        let rest = skeleton.model_affines(&[]);
        let found = find_legs::find(skeleton, skin, clips, humanoid, settings)?;
        let facing =
            settings.facing.unwrap_or(found.facing).across(found.up).normalize_or(found.up.any_perpendicular());
        let length =
            found.legs.iter().map(|leg| leg.length(&rest, skin, found.up)).sum::<f32>() / found.legs.len() as f32;
        if !length.is_normal() {
            return Err(Error::new(
                ErrorKind::Skeleton,
                "the legs have no length at rest; check their joints' translations and scales",
            ));
        }
        let rotation = Quat::from_axes(found.up.cross(facing), found.up, facing);
        let mut to_model = Transform::new(Vec3::ZERO, rotation).with_scale(Vec3::ONE * length);

        let lowest =
            found.legs.iter().map(|leg| leg.lowest(skeleton, &rest, skin, found.up)).fold(f32::MAX, f32::at_most);
        let measured_floor = if lowest.abs() > OFF_THE_FLOOR * length { lowest } else { 0.0 };
        to_model.translation = found.up * settings.floor_offset.unwrap_or(measured_floor);

        let mut body = Self::in_space(to_model, &found, skeleton, skin, clips);
        if let Some(depth) = body.depth_of_soles(skeleton, clips).filter(|_| settings.floor_offset.is_none()) {
            body.to_model.translation -= found.up * (depth * length);
        }
        Ok(body)
    }

    fn in_space(to_model: Transform, found: &Found, skeleton: &Skeleton, skin: &[SkinPoint], clips: &[Clip]) -> Self {
        let (rest, from_model) = (skeleton.model_affines(&[]), Affine::from_transform(&to_model.inverse()));
        let joints: Vec<Affine> = rest.iter().map(|&joint| from_model * joint).collect();
        let ankles = found.legs.iter().filter_map(|leg| leg.joints.get(2)).map(|&ankle| joints[ankle].origin);
        let ankles = ankles.filter(|_| found.is_humanoid).collect();
        let at_rest = sole::AtRest { skeleton, skin, clips, from_model, joints, ankles };
        Self {
            to_model,
            trunk: skeleton.chain_to(found.trunk),
            trunk_up: at_rest.joints[found.trunk].inverse().transform_vector(Vec3::Y),
            legs: found
                .legs
                .iter()
                .map(|joints| Leg::measure(joints, found.trunk, joints.shin_end(&rest, skin, found.up), &at_rest))
                .collect(),
            stray_feet: found.stray_feet.clone(),
        }
    }

    pub fn written_joints(&self) -> impl Iterator<Item = usize> {
        self.trunk.last().copied().into_iter().chain(self.legs.iter().flat_map(Leg::written_joints))
    }

    pub fn model_in_body(&self) -> Affine {
        Affine::from_transform(&self.to_model.inverse())
    }
}
