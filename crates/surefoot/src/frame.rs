//! What the host knows in one frame.

use core::num::NonZeroU32;

use crate::math::scalar::nearest_whole;
use crate::math::{Lane, Transform, Vec3, all_finite};

/// Clips beyond the heaviest few have too little weight to decide anything.
pub(crate) const MAX_CLIPS: usize = 4;

/// Whether a root can have `moved` so far, in leg lengths, without being teleported.
pub(crate) fn is_travel(moved: Vec3, dt: f32) -> bool {
    /// In leg lengths a second, and the longest jump beyond what that speed explains.
    const FASTEST: f32 = 12.0;
    const LONGEST_JUMP: f32 = 2.0;
    let furthest = LONGEST_JUMP + FASTEST * dt;
    moved.dot(moved) <= furthest * furthest
}

/// The index of a clip, or none for a part of the pose that no known clip made. It is as small as the index alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ClipIndex(Option<NonZeroU32>);

impl ClipIndex {
    #[inline]
    pub fn new(index: Option<usize>) -> Self {
        Self(index.and_then(|index| NonZeroU32::MIN.checked_add(u32::try_from(index).ok()?)))
    }

    #[inline]
    pub fn get(self) -> Option<usize> {
        self.0.map(|number| number.get() as usize - 1)
    }

    /// Its entry in a list that has one for each clip.
    #[inline]
    pub fn pick<T>(self, list: &[T]) -> Option<&T> {
        list.get(self.get()?)
    }
}

/// One of the clips that made a frame's pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Playing {
    pub clip: ClipIndex,
    pub time: f32,
    pub weight: f32,
}

/// A clip that gets on faster than this many times its own rate has been skipped rather than played.
const FASTEST_RATE: f32 = 8.0;

impl Playing {
    /// Its time in one pass of a clip of this `duration`.
    pub fn time_within(&self, duration: f32) -> f32 {
        if (0.0..=duration).contains(&self.time) || duration <= 0.0 {
            self.time
        } else {
            self.time.rem_euclid(duration)
        }
    }

    /// How far it has played since it was at `earlier`, through either end of its loop, if it has not been skipped.
    /// Where that is in doubt, it has played about as far as was `expected`.
    pub fn advance(&self, earlier: f32, duration: f32, expected: f32, dt: f32) -> Option<f32> {
        let advance = self.time - earlier;
        let advance = advance - nearest_whole((advance - expected) / duration) * duration;
        (advance.abs() < FASTEST_RATE * dt).then_some(advance)
    }
}

/// The heaviest few of the clips that were offered.
#[derive(Clone, Debug, Default, PartialEq)]
struct Heaviest {
    /// The first `count` are in use.
    slots: [Playing; MAX_CLIPS],
    count: u8,
}

impl Heaviest {
    #[inline]
    fn offer(&mut self, clip: Option<usize>, time: f32, weight: f32) {
        let playing = Playing { clip: ClipIndex::new(clip), time, weight };
        if let Some(free) = self.slots.get_mut(usize::from(self.count)) {
            *free = playing;
            self.count += 1;
        } else if let Some(lightest) = self.slots.iter_mut().min_by(|a, b| a.weight.total_cmp(&b.weight))
            && lightest.weight < weight
        {
            *lightest = playing;
        }
    }
}

/// What the host knows about one character in one frame. Only the root and `dt` are required.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub(crate) root: Transform,
    pub(crate) dt: f32,
    clips: Heaviest,
    layers: Heaviest,
    pub(crate) velocity: Option<Vec3>,
    /// One bit a leg.
    pub(crate) contacts: Option<u64>,
    pub(crate) airborne: bool,
    /// How far the pose's own travel has taken it from the root, in model space.
    pub(crate) travel: Option<Transform>,
}

impl Frame {
    /// `root` takes model space to world space. `dt` is the seconds since the last step; 0 is a pause.
    #[inline]
    pub fn new(root: Transform, dt: f32) -> Self {
        let (clips, layers) = Default::default();
        Self { root, dt, clips, layers, velocity: None, contacts: None, airborne: false, travel: None }
    }

    /// The same frame, with the root where the controller has put it after taking its [root motion](crate::Rig::take_root_motion).
    #[inline]
    pub fn with_root(self, root: Transform) -> Self {
        Self { root, ..self }
    }

    /// Says that the pose is the rig's clip of this index, `time` seconds after its first key, looping.
    /// With no clip, the steps are learnt from the poses as they arrive.
    #[inline]
    pub fn with_clip(self, clip: usize, time: f32) -> Self {
        self.with_blended_clip(clip, time, 1.0)
    }

    /// As [`with_clip`](Self::with_clip), for each clip of a blend. `weight` is its share of the pose.
    /// `None` stands for a share that no clip of the rig's made, such as a ragdoll or a pose that is laid over them.
    #[inline]
    pub fn with_blended_clip(mut self, clip: impl Into<Option<usize>>, time: f32, weight: f32) -> Self {
        self.clips.offer(clip.into(), time, weight);
        self
    }

    /// A clip that plays over the blend and leaves the legs to it, such as an attack of the upper body. The feet ignore
    /// it. Its [weights](crate::ClipWeights) apply by `weight`, from 0 to 1, and an interaction can keep time with it.
    #[inline]
    pub fn with_layer(mut self, clip: usize, time: f32, weight: f32) -> Self {
        self.layers.offer(Some(clip), time, weight);
        self
    }

    /// The root's velocity over the surface that it stands on, in world space and world units a second.
    /// By default it is measured from the root, which lags by a frame or two.
    #[inline]
    pub fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity: Some(velocity), ..self }
    }

    /// The host's own contact curves, in the order of the rig's legs: a foot bears weight at 0.5 and above.
    /// They say when a foot is down now. The clips, or else the last step, still say when and where it will next land.
    pub fn with_contacts(self, contacts: &[f32]) -> Self {
        let bits = contacts.iter().zip(0..u64::BITS).map(|(&contact, leg)| u64::from(contact >= 0.5) << leg);
        Self { contacts: Some(bits.sum()), ..self }
    }

    /// Whether the character is jumping or falling, so that its feet let go. Default false.
    #[inline]
    pub fn with_airborne(self, airborne: bool) -> Self {
        Self { airborne, ..self }
    }

    #[inline]
    pub(crate) fn clips(&self) -> &[Playing] {
        &self.clips.slots[..usize::from(self.clips.count)]
    }

    #[inline]
    pub(crate) fn layers(&self) -> &[Playing] {
        &self.layers.slots[..usize::from(self.layers.count)]
    }

    #[inline]
    pub(crate) fn clips_mut(&mut self) -> &mut [Playing] {
        &mut self.clips.slots[..usize::from(self.clips.count)]
    }

    /// The share of the pose that one of its clips has.
    pub(crate) fn share_of(&self, playing: &Playing) -> f32 {
        (playing.weight / self.clips().iter().map(|playing| playing.weight.at_least(0.0)).sum::<f32>()).within(0.0, 1.0)
    }

    pub(crate) fn is_usable(&self) -> bool {
        let scale = self.root.scale;
        all_finite([&self.root])
            && (scale.x * scale.y * scale.z).is_normal()
            && (0.0..f32::INFINITY).contains(&self.dt)
            && self.velocity.is_none_or(Vec3::is_finite)
            && self.clips().iter().chain(self.layers()).all(|it| it.time.is_finite() && it.weight.is_finite())
    }
}
