//! One humanoid's clips on another.

use std::ffi::CString;
use std::mem::MaybeUninit;

use surefoot::{Keys, Track};

use crate::boundary::{Growable, create, need, put_sized, sized};
use crate::conventions::{SfVec3, Space};
use crate::define::{SfClip, SfInterpolation, SfProperty, SfTrack};
use crate::error::{SfResult, guard};
use crate::rig::{Kind, SfRig};

/// The keys of a clip that has been moved to another character.
///
/// Threads: any number at once.
pub struct SfRetargeted {
    name: CString,
    duration: f32,
    tracks: Vec<SfTrack>,
    /// The times and the values that the tracks point to.
    _numbers: Vec<Vec<f32>>,
}

/// Makes a clip of `source` play on `rig`, with its contacts kept on this character's own skin and its travel scaled
/// to its stride. Both must be humanoids. The clip may travel, and need not loop. Call it at load time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_retargeted_create(
    rig: Option<&SfRig>,
    source: Option<&SfRig>,
    clip: *const SfClip,
    retargeted: *mut *mut SfRetargeted,
) -> SfResult {
    let make = || {
        let (ours, theirs) = (Kind::of(rig)?, &need(source, "source")?.0);
        let clip = ours.puppet()?.retarget(theirs.puppet()?, &sized(clip, "clip")?.read(&theirs.layout)?)?;
        let (mut tracks, mut numbers) = (Vec::new(), Vec::new());
        for track in clip.tracks() {
            let Some((property, values)) = values_out(track, &ours.layout.space) else { continue };
            let times = track.times.clone();
            tracks.push(SfTrack {
                size: SfTrack::SIZE,
                key_count: times.len(),
                times: times.as_ptr(),
                values: values.as_ptr().cast(),
                value_stride: 0,
                joint: ours.layout.joint_out(track.joint),
                property: MaybeUninit::new(property),
                interpolation: MaybeUninit::new(SfInterpolation::SfInterpolationLinear),
            });
            numbers.extend([times, values]);
        }
        let name = CString::new(clip.name()).unwrap_or_default();
        Ok(SfRetargeted { name, duration: clip.duration(), tracks, _numbers: numbers })
    };
    guard(|| create(retargeted, "retargeted", make))
}

fn values_out(track: &Track, space: &Space) -> Option<(SfProperty, Vec<f32>)> {
    use SfProperty::*;
    let numbers = |SfVec3 { x, y, z }| [x, y, z];
    Some(match &track.keys {
        Keys::Translation(keys) => {
            (SfPropertyTranslation, keys.iter().flat_map(|&key| numbers(space.point_out(key))).collect())
        }
        Keys::Rotation(keys) => (SfPropertyRotation, keys.iter().flat_map(|&key| space.rotation_out(key).v).collect()),
        Keys::Scale(keys) => (SfPropertyScale, keys.iter().flat_map(|&key| numbers(space.scale_out(key))).collect()),
        _ => return None,
    })
}

/// Fills `clip` with linear, packed tracks in the rig's own terms. They last until `retargeted` is destroyed. Copy them
/// into your engine, and give `clip` to `sf_rig_create` for the feet to know its steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_retargeted_clip(retargeted: Option<&SfRetargeted>, clip: *mut SfClip) -> SfResult {
    guard(|| {
        let SfRetargeted { name, duration, tracks, .. } = need(retargeted, "retargeted")?;
        let keys = SfClip {
            size: SfClip::SIZE,
            name: name.as_ptr(),
            tracks: tracks.as_ptr(),
            track_count: tracks.len(),
            sample: None,
            user: std::ptr::null_mut(),
            duration: *duration,
        };
        put_sized(clip, "clip", keys)
    })
}

/// Frees the keys.
#[unsafe(no_mangle)]
pub extern "C" fn sf_retargeted_destroy(retargeted: Option<Box<SfRetargeted>>) {
    drop(retargeted);
}
