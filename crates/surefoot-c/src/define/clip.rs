//! The host's clips, as keys or as a function that samples them.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use surefoot::{Clip, Interpolation, Keys, Track, Transform};

use crate::boundary::{Growable, array, choice, sized_array, text};
use crate::conventions::{SfQuat, SfTransform, SfVec3};
use crate::error::{Result, SfResult};
use crate::joints::Layout;
use crate::strided::Strided;

/// Samples a second: often enough to time a footfall to within a frame.
const RATE: f32 = 60.0;
/// In seconds. A longer clip is more likely to have been given in milliseconds.
const LONGEST: f32 = 600.0;

/// What a track animates.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SfProperty {
    /// Three floats a value.
    SfPropertyTranslation = 0,
    /// Four floats a value.
    SfPropertyRotation = 1,
    /// Three floats a value.
    SfPropertyScale = 2,
}

/// How a track passes from one key to the next.
#[derive(Clone, Copy)]
#[repr(u32)]
#[allow(dead_code, reason = "C chooses")]
pub enum SfInterpolation {
    /// A straight line, or an even turn.
    SfInterpolationLinear = 0,
    /// Holds each key until the next.
    SfInterpolationStep = 1,
    /// As in glTF, each key has three values: the slope in, the value and the slope out.
    SfInterpolationCubic = 2,
}

/// The keys of one property of one joint, relative to its parent.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfTrack {
    pub size: usize,
    pub key_count: usize,
    /// In seconds, in order.
    pub times: *const f32,
    /// Floats, as `property` says, relative to the joint's parent.
    pub values: *const c_void,
    /// In bytes; 0 means packed.
    pub value_stride: usize,
    /// Its index in the skeleton.
    pub joint: i32,
    /// Default: translation.
    pub property: MaybeUninit<SfProperty>,
    /// Default: linear.
    pub interpolation: MaybeUninit<SfInterpolation>,
}

/// Writes the clip at `time` seconds into `joints`, which hold the rest pose, in the skeleton's order.
pub type SfSampleFn = Option<unsafe extern "C" fn(user: *mut c_void, time: f32, joints: *mut SfTransform)>;

/// A clip, as it comes. Give either its tracks or a function that samples it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfClip {
    pub size: usize,
    /// What a rig file calls it.
    pub name: *const c_char,
    /// Its keys. Joints that have no track stay at rest.
    pub tracks: *const SfTrack,
    pub track_count: usize,
    /// Called 60 times for each second of the clip, from 0 to `duration`, and only within the call that is given it.
    pub sample: SfSampleFn,
    /// Passed to `sample`.
    pub user: *mut c_void,
    /// In seconds, up to 600. Only `sample` needs it.
    pub duration: f32,
}

impl Growable for SfTrack {}
impl Growable for SfClip {}

impl SfTrack {
    unsafe fn read(&self, layout: &Layout) -> Result<Track> {
        use SfProperty::*;
        let (space, times) = (&layout.space, array(self.times, self.key_count, "times")?);
        let kinds = [(Interpolation::Linear, 1), (Interpolation::Step, 1), (Interpolation::Cubic, 3)];
        let (interpolation, values_per_key) = choice(self.interpolation, &kinds, "interpolation")?;
        let (stride, count) = (self.value_stride, times.len() * values_per_key);
        let vectors = || Strided::<SfVec3>::new(self.values, stride, count, "values");
        let properties = [SfPropertyTranslation, SfPropertyRotation, SfPropertyScale];
        let keys = match choice(self.property, &properties, "property")? {
            SfPropertyTranslation => Keys::Translation(vectors()?.iter().map(|key| space.point_in(key)).collect()),
            SfPropertyScale => Keys::Scale(vectors()?.iter().map(|key| space.scale_in(key)).collect()),
            SfPropertyRotation => {
                let keys = Strided::<SfQuat>::new(self.values, stride, count, "values")?;
                Keys::Rotation(keys.iter().map(|key| space.quaternion_in(key)).collect())
            }
        };
        Ok(Track::new(layout.joint_in(self.joint.into())?, times.to_vec(), keys).with_interpolation(interpolation))
    }
}

impl SfClip {
    pub(crate) unsafe fn read(&self, layout: &Layout) -> Result<Clip> {
        let name = text(self.name, "name")?;
        let tracks = match (self.sample, self.track_count) {
            (Some(sample), 0) => self.record(layout, |time, joints| sample(self.user, time, joints.as_mut_ptr()))?,
            (None, 1..) => {
                let tracks = sized_array(self.tracks, self.track_count, "tracks")?.enumerate();
                let read = |(index, track): (usize, Result<SfTrack>)| {
                    track?.read(layout).map_err(|error| error.within(format_args!("track {index}")))
                };
                tracks.map(read).collect::<Result<_>>()?
            }
            _ => {
                return Err(SfResult::SfErrorClip.because(format!("{name:?} needs either tracks or a sample function")));
            }
        };
        Clip::new(name, tracks.clone()).map_err(|error| {
            // The same fault, with the host's joint in its message.
            let mut tracks = tracks;
            tracks.iter_mut().for_each(|track| track.joint = layout.hosts[track.joint]);
            Clip::new(name, tracks).err().unwrap_or(error).into()
        })
    }

    fn record(&self, layout: &Layout, sample: impl Fn(f32, &mut [SfTransform])) -> Result<Vec<Track>> {
        if !(self.duration > 0.0 && self.duration <= LONGEST) {
            let message = format!("the duration is {}; give seconds, above 0 and up to {LONGEST}", self.duration);
            return Err(SfResult::SfErrorClip.because(message));
        }
        let gaps = (self.duration * RATE).round().max(1.0);
        let times: Vec<f32> = (0..=gaps as u32).map(|key| self.duration * (key as f32 / gaps)).collect();
        let frame = |&time: &f32| -> Vec<Transform> {
            let mut joints: Vec<SfTransform> = layout.ours.iter().map(|&ours| layout.rest[ours]).collect();
            sample(time, &mut joints);
            layout.hosts.iter().map(|&host| layout.space.transform_in(&joints[host])).collect()
        };
        let frames: Vec<_> = times.iter().map(frame).collect();
        let tracks_of = |joint: usize| {
            let keys = || frames.iter().map(move |frame| frame[joint]);
            [
                Keys::Translation(keys().map(|key| key.translation).collect()),
                Keys::Rotation(keys().map(|key| key.rotation).collect()),
                Keys::Scale(keys().map(|key| key.scale).collect()),
            ]
            .map(|keys| Track::new(joint, times.clone(), keys))
        };
        Ok((0..layout.hosts.len()).flat_map(tracks_of).collect())
    }
}
