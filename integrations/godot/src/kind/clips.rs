//! Godot's animations as the runtime's clips.

use godot::classes::Animation;
use godot::classes::animation::{InterpolationType, LoopMode, TrackType};
use godot::prelude::*;
use surefoot::{Clip, Error, Interpolation, Keys, Track, Transform, Vec3};

use super::bones::Bones;
use crate::convert::{quat, vec3};

/// An animation that moves a skeleton.
pub struct Found {
    pub name: String,
    pub animation: Gd<Animation>,
    /// How its tracks name the skeleton.
    pub skeleton_path: StringName,
}

impl Found {
    /// It differs after most edits.
    pub fn id(&self) -> (String, InstanceId, f32, i32, LoopMode) {
        let Self { name, animation, .. } = self;
        let (length, tracks) = (animation.get_length(), animation.get_track_count());
        (name.clone(), animation.instance_id(), length, tracks, animation.get_loop_mode())
    }

    pub fn read(&self, bones: &Bones, motion_scale: f32) -> Result<Clip, Error> {
        let mut tracks: Vec<_> =
            (0..self.animation.get_track_count()).filter_map(|track| self.track(track, bones, motion_scale)).collect();
        // What has no track stays at Godot's rest, where the runtime would leave it in the bind pose.
        for (joint, rest) in bones.skeleton.rest_pose().into_iter().enumerate() {
            let (translation, rotation, scale) = (vec![rest.translation], vec![rest.rotation], vec![rest.scale]);
            for keys in [Keys::Translation(translation), Keys::Rotation(rotation), Keys::Scale(scale)] {
                let kind = std::mem::discriminant(&keys);
                if !tracks.iter().any(|track| track.joint == joint && std::mem::discriminant(&track.keys) == kind) {
                    tracks.push(Track::new(joint, vec![0.0], keys));
                }
            }
        }
        Clip::new(&self.name, tracks)
    }

    fn track(&self, track: i32, bones: &Bones, motion_scale: f32) -> Option<Track> {
        let animation = &self.animation;
        let (path, count) = (animation.track_get_path(track), animation.track_get_key_count(track));
        let is_own = path.get_concatenated_names() == self.skeleton_path && path.get_subname_count() == 1;
        if !is_own || count == 0 || !animation.track_is_enabled(track) {
            return None;
        }
        let joint = bones.named(&path.get_concatenated_subnames().to_string())?;
        // Godot plays from 0 to the length, wherever the keys are.
        let length = animation.get_length();
        let inner = (0..count).map(|key| animation.track_get_key_time(track, key) as f32);
        let mut times: Vec<_> = [0.0].into_iter().chain(inner.filter(|&time| 0.0 < time && time < length)).collect();
        times.push(length);
        times.dedup();
        let kind = animation.track_get_type(track);
        let key = |time: f64| match kind {
            TrackType::POSITION_3D => {
                Transform::from_translation(vec3(animation.position_track_interpolate(track, time) * motion_scale))
            }
            TrackType::ROTATION_3D => {
                Transform::new(Vec3::ZERO, quat(animation.rotation_track_interpolate(track, time)))
            }
            _ => Transform::IDENTITY.with_scale(vec3(animation.scale_track_interpolate(track, time))),
        };
        let keys = times.iter().map(|&time| bones.to_joint(joint, key(time.into())));
        let keys = match kind {
            TrackType::POSITION_3D => Keys::Translation(keys.map(|key| key.translation).collect()),
            TrackType::ROTATION_3D => Keys::Rotation(keys.map(|key| key.rotation).collect()),
            TrackType::SCALE_3D => Keys::Scale(keys.map(|key| key.scale).collect()),
            _ => return None,
        };
        let is_stepped = animation.track_get_interpolation_type(track) == InterpolationType::NEAREST;
        let interpolation = if is_stepped { Interpolation::Step } else { Interpolation::Linear };
        Some(Track::new(joint, times, keys).with_interpolation(interpolation))
    }
}
