//! Gathering what a rig is built from.

use surefoot::{Clip, Humanoid, Interpolation, Joint, Keys, Part, Rig, Skeleton, SkinBinding, SkinPoint, Track};
use wasm_bindgen::prelude::*;

use crate::rig::RawRig;
use crate::wire::{Reader, Writer, points};

#[wasm_bindgen]
#[derive(Default)]
pub struct RawSource {
    joints: Vec<Joint>,
    bindings: Vec<SkinBinding>,
    skin: Vec<SkinPoint>,
    clips: Vec<Clip>,
    /// Those of the clip that has not been ended yet.
    tracks: Vec<Track>,
    parts: Vec<(Part, usize)>,
    parameters: Vec<(String, String)>,
}

#[wasm_bindgen]
impl RawSource {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// One with the joints of a rig, for gathering clips of it.
    pub fn like(rig: &RawRig) -> Self {
        Self { joints: rig.0.rig.borrow().skeleton().joints().to_vec(), ..Self::default() }
    }

    /// Its last clip, moved from one rig to another.
    pub fn retarget(&self, from: &RawRig, to: &RawRig) -> Result<String, JsError> {
        let clip = self.clips.last().ok_or_else(|| JsError::new("there is no clip to retarget"))?;
        Ok(crate::data::clip(&to.0.puppet()?.retarget(from.0.puppet()?, clip)?).to_string())
    }

    pub fn add_joint(&mut self, name: &str, parent: Option<usize>, rest: &[f32]) {
        self.joints.push(Joint::new(name, parent, Reader(rest).transform()));
    }

    pub fn add_binding(&mut self, holder: Option<usize>, joints: &[u32], inverse_binds: &[f32]) {
        let matrices = inverse_binds.as_chunks::<4>().0.as_chunks::<4>().0.iter().copied();
        let joints = joints.iter().map(|&joint| joint as usize);
        self.bindings.push(SkinBinding::new(joints.zip(matrices)).with_holder(holder));
    }

    /// The joints as the bindings have them, ten numbers each.
    pub fn bind_pose(&self) -> Result<Vec<f32>, JsError> {
        let rest = Skeleton::new(self.joints.iter().cloned())?.with_bind_pose(&self.bindings)?.rest_pose();
        let mut numbers = Vec::new();
        for transform in &rest {
            Writer(&mut numbers).transform(transform);
        }
        Ok(numbers)
    }

    pub fn add_skin(&mut self, positions: &[f32], joints: &[u32], weights: &[f32]) -> Result<(), JsError> {
        if positions.len() * 4 != joints.len() * 3 || joints.len() != weights.len() {
            return Err(JsError::new("a skin needs 3 coordinates, 4 joints and 4 weights for each vertex"));
        }
        joints.iter().try_for_each(|&joint| self.check_joint(joint as usize, "the skin"))?;
        let influences = joints.as_chunks().0.iter().zip(weights.as_chunks().0);
        for (position, (joints, &weights)) in points(positions).into_iter().zip(influences) {
            self.skin.push(SkinPoint::new(position, joints.map(|joint| joint as usize), weights));
        }
        Ok(())
    }

    pub fn add_track(
        &mut self,
        joint: usize,
        property: &str,
        interpolation: &str,
        times: Vec<f32>,
        values: &[f32],
    ) -> Result<(), JsError> {
        self.check_joint(joint, "a track")?;
        let keys = match property {
            "position" => Keys::Translation(points(values)),
            "quaternion" => Keys::Rotation(values.as_chunks().0.iter().map(|&key: &[f32; 4]| key.into()).collect()),
            "scale" => Keys::Scale(points(values)),
            _ => return Err(JsError::new(&format!("a track moves position, quaternion or scale, not {property:?}"))),
        };
        let interpolation = match interpolation {
            "step" => Interpolation::Step,
            "linear" => Interpolation::Linear,
            "cubic" => Interpolation::Cubic,
            _ => return Err(JsError::new(&format!("a track is step, linear or cubic, not {interpolation:?}"))),
        };
        self.tracks.push(Track::new(joint, times, keys).with_interpolation(interpolation));
        Ok(())
    }

    pub fn end_clip(&mut self, name: &str) -> Result<(), JsError> {
        self.clips.push(Clip::new(name, std::mem::take(&mut self.tracks))?);
        Ok(())
    }

    /// Gives its clips to a rig that has been built.
    pub fn add_clips_to(&self, rig: &RawRig) -> Result<(), JsError> {
        Ok(self.clips.iter().try_for_each(|clip| rig.0.rig.borrow_mut().add_clip(clip).map(drop))?)
    }

    pub fn add_part(&mut self, part: &str, joint: usize) -> Result<(), JsError> {
        self.check_joint(joint, part)?;
        self.parts.push((part.parse::<Part>()?, joint));
        Ok(())
    }

    pub fn add_parameter(&mut self, name: String, value: String) {
        self.parameters.push((name, value));
    }

    pub fn build(&self, file: Option<Vec<u8>>) -> Result<RawRig, JsError> {
        let skeleton = Skeleton::new(self.joints.iter().cloned())?;
        let mut builder = Rig::builder(&skeleton).with_skin(&self.skin).with_clips(&self.clips);
        if !self.parts.is_empty() {
            builder = builder.with_humanoid(Humanoid::from_parts(self.parts.iter().copied()));
        }
        if let Some(file) = file {
            builder = builder.with_json(file)?;
        }
        for (name, value) in &self.parameters {
            builder = builder.with_parameter(name, value);
        }
        Ok(RawRig::new(builder.build()?, self.skin.clone()))
    }
}

impl RawSource {
    fn check_joint(&self, joint: usize, user: &str) -> Result<(), JsError> {
        let count = self.joints.len();
        if joint >= count {
            return Err(JsError::new(&format!("{user} names joint {joint}, but there are {count} joints")));
        }
        Ok(())
    }
}
