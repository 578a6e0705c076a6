//! A body as a rig file holds it, with joints by name.

use serde::{Deserialize, Serialize};

use super::leg::{Leg, LegJoints, LegShape};
use super::{Body, find_legs};
use crate::error::{Error, ErrorKind};
use crate::math::{Affine, Transform, Vec3};
use crate::skeleton::Skeleton;

/// The square of a rotation's length, with room for a file whose numbers were rounded.
const UNIT_SQUARED: core::ops::Range<f32> = 0.98..1.02;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::feet) struct BodyMeasurements {
    /// Takes body space to model space. In body space Y is up, the character faces +Z, the clips' floor is at y = 0
    /// and a leg is 1 long.
    to_model: Transform,
    /// The joint that carries every leg, and is moved as the hips.
    trunk: String,
    /// Which way is up for that joint at rest, in its own space.
    trunk_up: Vec3,
    legs: Vec<LegMeasurements>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct LegMeasurements {
    /// From hip to foot, without twist joints.
    joints: Vec<String>,
    /// The one of those that bends.
    knee: Option<String>,
    toes: Option<String>,
    shape: LegShape,
}

impl Body {
    pub fn measurements(&self, skeleton: &Skeleton) -> BodyMeasurements {
        let name = |joint: &usize| skeleton.unique_name(*joint);
        let leg = |leg: &Leg| LegMeasurements {
            joints: leg.joints.iter().map(name).collect(),
            knee: leg.to_knee.last().map(name),
            toes: leg.to_toes.last().map(name),
            shape: leg.shape.clone(),
        };
        BodyMeasurements {
            to_model: self.to_model,
            trunk: self.trunk.last().map(name).unwrap_or_default(),
            trunk_up: self.trunk_up,
            legs: self.legs.iter().map(leg).collect(),
        }
    }

    pub fn from_measurements(skeleton: &Skeleton, saved: BodyMeasurements) -> Result<Self, Error> {
        let fault = |message: String| Error::new(ErrorKind::Format, format!("{message}; measure the character again"));
        let trunk = skeleton.find(&saved.trunk)?;
        let scale = saved.to_model.scale;
        if !(scale.x.is_normal() && scale.x > 0.0 && scale == Vec3::ONE * scale.x && saved.to_model.is_finite()) {
            return Err(fault("the measured body's scale is not one positive length".to_owned()));
        }
        if !UNIT_SQUARED.contains(&saved.to_model.rotation.dot(saved.to_model.rotation)) {
            return Err(fault("the measured body's rotation is not a quaternion of length 1".to_owned()));
        }
        find_legs::check_count(saved.legs.len())?;
        let from_model = Affine::from_transform(&saved.to_model.inverse());
        let leg = |leg: LegMeasurements| {
            let find = |name: &Option<String>| name.as_deref().map(|name| skeleton.find(name)).transpose();
            let joints = LegJoints { toes: find(&leg.toes)?, ..find_legs::named(skeleton, &leg.joints)? };
            find_legs::check(skeleton, &joints)?;
            let (hip, knee) = (joints.joints[0], find(&leg.knee)?);
            if hip == trunk || !skeleton.is_under(hip, trunk) {
                return Err(fault(format!("the leg {:?} does not hang from {:?}", leg.joints[0], saved.trunk)));
            }
            if knee.is_some_and(|knee| {
                !joints.joints.windows(3).any(|three| three[1] == knee) && joints.joints[1..] != [knee]
            }) {
                return Err(fault(format!(
                    "the knee of the leg {:?} is not between its hip and its foot",
                    leg.joints[0]
                )));
            }
            Ok(Leg::new(skeleton, &from_model, &joints, trunk, knee, leg.shape))
        };
        let legs = saved.legs.into_iter().map(leg).collect::<Result<_, Error>>()?;
        let (to_model, trunk_up) = (saved.to_model, saved.trunk_up);
        Ok(Self { to_model, trunk: skeleton.chain_to(trunk), trunk_up, legs, stray_feet: Vec::new() })
    }
}
