//! A model's list of clips.

use std::collections::HashSet;
use std::mem::discriminant;
use std::sync::Arc;

use surefoot::{Clip, Keys, Track, Transform};

use super::{Model, Origin};
use crate::error::{Error, ErrorKind, Result};
use crate::gltf::{ClipExtras, first_key};
use crate::text::{printable, quoted};

impl Model {
    /// The clips, in the file's order.
    ///
    /// Where the [pose](Self::pose) is not the rest pose, a clip has a track of one key for each property that it
    /// would leave alone, so it gives the same result over either.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The index of a clip, from its exact name, or else its index from 0, or else the one name that matches once
    /// case and a prefix such as `Armature|` are ignored.
    pub fn find_clip(&self, name_or_index: &str) -> Result<usize, Error> {
        let names = || self.clips.iter().map(Clip::name);
        let wanted = name_or_index.to_lowercase();
        let is_like = |name: &str| name == wanted || name.rsplit('|').next() == Some(&wanted);
        let alike: Vec<usize> =
            (0..).zip(names()).filter(|(_, name)| is_like(&name.to_lowercase())).map(|it| it.0).collect();
        let found = (names().position(|name| name == name_or_index))
            .or(name_or_index.parse().ok().filter(|&index: &usize| index < self.clips.len()))
            .or(alike.first().copied().filter(|_| alike.len() == 1));
        found.ok_or_else(|| {
            let message =
                format!("{} has no clip {}\n  {}", self.label, quoted(name_or_index), self.clips_like(&wanted));
            Error::new(ErrorKind::UnknownClip, message)
        })
    }

    /// A line of advice that lists clips, with those whose names hold `wanted` first.
    pub(crate) fn clips_like(&self, wanted: &str) -> String {
        const SHOWN: usize = 8;
        let mut clips: Vec<(usize, &str)> = self.clips.iter().map(Clip::name).enumerate().collect();
        let start: String = wanted.chars().take(3).collect();
        clips.sort_by_cached_key(|(_, name)| [wanted, &start].map(|part| !name.to_lowercase().contains(part)));
        let show = |&(index, name): &(usize, &str)| {
            if name.is_empty() { format!("{index} (unnamed)") } else { printable(name) }
        };
        let list = clips.iter().take(SHOWN).map(show).collect::<Vec<_>>().join(", ");
        match clips.len() {
            0 => "it has no clips at all: take one from another file".to_owned(),
            1..=SHOWN => format!("its clips are: {list}"),
            _ => format!("its clips include: {list}"),
        }
    }

    /// Adds a clip, or replaces the one of the same name, and gives its index. A clip with no name replaces none.
    /// Tracks of joints that the skeleton lacks are dropped.
    pub fn add_clip(&mut self, clip: Clip) -> usize {
        self.add_clip_with(clip, ClipExtras::default())
    }

    /// As [`add_clip`](Self::add_clip), with morph weights and the like to be saved with it. They must be for this
    /// model: from its [`clip_extras`](Self::clip_extras), or from a clip that was [fitted](Self::adapt_clip) to it.
    pub fn add_clip_with(&mut self, clip: Clip, extras: ClipExtras) -> usize {
        let (clip, origin) = (self.completed(clip), Origin::Added(Arc::new(extras)));
        let twin = self.clips.iter().position(|other| other.name() == clip.name() && !clip.name().is_empty());
        if let Some(index) = twin {
            (self.clips[index], self.stored.animations[index]) = (clip, origin);
            return index;
        }
        self.clips.push(clip);
        self.stored.animations.push(origin);
        self.clips.len() - 1
    }

    /// What is saved with the clip at `index` besides its tracks. With no such clip, there is nothing.
    pub fn clip_extras(&self, index: usize) -> ClipExtras {
        match self.stored.animations.get(index) {
            Some(&Origin::Stored(own)) => ClipExtras::read(&self.stored.document, own, first_key(&self.clips[index])),
            Some(Origin::Added(extras)) => ClipExtras::clone(extras),
            None => ClipExtras::default(),
        }
    }

    /// The extras of one of `source`'s clips, which may have been renamed, for this model's meshes.
    pub(crate) fn extras_from(&self, source: &Model, clip: &Clip) -> ClipExtras {
        let alike = (0..source.clips.len()).filter(|&index| source.clips[index].tracks() == clip.tracks());
        let index = alike.min_by_key(|&index| source.clips[index].name() != clip.name());
        let moved = |index| source.clip_extras(index).moved(&source.stored.document, &self.stored.document);
        index.map(moved).unwrap_or_default()
    }

    /// Puts an edited clip in the place of the one at `index`, if there is one, and gives the old one. Whatever else
    /// the file's animation held, such as morph weights, is still saved with it.
    pub fn replace_clip(&mut self, index: usize, clip: Clip) -> Option<Clip> {
        let (clip, extras) = (self.completed(clip), self.clip_extras(index));
        *self.stored.animations.get_mut(index)? = Origin::Added(Arc::new(extras));
        Some(std::mem::replace(&mut self.clips[index], clip))
    }

    /// As [`replace_clip`](Self::replace_clip), for a clip that shows the old one from `start` seconds on. Morph weights
    /// and the like are trimmed with it.
    pub fn replace_span(&mut self, index: usize, clip: Clip, start: f32) -> Result<Option<Clip>, Error> {
        let is_whole = self.clips.get(index).is_none_or(|old| start == 0.0 && old.duration() == clip.duration());
        let times = clip.tracks().iter().map(|track| &track.times[..]).max_by_key(|times| times.len()).unwrap_or(&[]);
        let frames: Vec<(f32, f32)> = times.iter().map(|time| (time - times[0], time - times[0] + start)).collect();
        let trimmed = (!is_whole).then(|| self.clip_extras(index).replayed(&frames)).transpose()?;
        let old = self.replace_clip(index, clip);
        if let Some(extras) = trimmed {
            self.stored.animations[index] = Origin::Added(Arc::new(extras));
        }
        Ok(old)
    }

    /// Takes a clip out, if there is one at `index`. Later clips move down by one.
    pub fn remove_clip(&mut self, index: usize) -> Option<Clip> {
        (index < self.clips.len()).then(|| {
            self.stored.animations.remove(index);
            self.clips.remove(index)
        })
    }

    /// For each property in which the pose is not the rest pose, its joint and its one key.
    pub(super) fn held_keys(&self) -> Vec<(usize, Keys)> {
        differences(&self.pose, &self.skeleton.rest_pose())
    }

    /// A clip that was made over the rest pose, with the tracks that keep it the same over the pose.
    pub(crate) fn completed_at_rest(&self, clip: Clip) -> Clip {
        holding(clip, &differences(&self.skeleton.rest_pose(), &self.pose))
    }

    /// A clip that fits the skeleton, and gives the same result over the pose as over the rest pose.
    pub(crate) fn completed(&self, clip: Clip) -> Clip {
        let fits = |track: &Track| track.joint < self.pose.len();
        if clip.tracks().iter().all(fits) {
            return holding(clip, &self.held_keys());
        }
        holding(
            with_tracks(&clip, clip.tracks().iter().filter(|track| fits(track)).cloned().collect()),
            &self.held_keys(),
        )
    }
}

/// For each property in which `pose` is not `other`, its joint and its key in `pose`.
fn differences(pose: &[Transform], other: &[Transform]) -> Vec<(usize, Keys)> {
    let mut held = Vec::new();
    for (index, (own, other)) in pose.iter().zip(other).enumerate() {
        let keys = [
            (own.translation != other.translation).then(|| Keys::Translation(vec![own.translation])),
            (own.rotation != other.rotation).then(|| Keys::Rotation(vec![own.rotation])),
            (own.scale != other.scale).then(|| Keys::Scale(vec![own.scale])),
        ];
        held.extend(keys.into_iter().flatten().map(|keys| (index, keys)));
    }
    held
}

/// A clip with those of the `held` keys that it has no track for, placed at its start.
pub(super) fn holding(clip: Clip, held: &[(usize, Keys)]) -> Clip {
    let animated: HashSet<_> = clip.tracks().iter().map(|track| (track.joint, discriminant(&track.keys))).collect();
    let start = first_key(&clip);
    let missing = held.iter().filter(|(joint, keys)| !animated.contains(&(*joint, discriminant(keys))));
    let added: Vec<Track> = missing.map(|(joint, keys)| Track::new(*joint, vec![start], keys.clone())).collect();
    if added.is_empty() { clip } else { with_tracks(&clip, [clip.tracks(), &added].concat()) }
}

/// A clip of the same name. The tracks must be sound: finite, and taken from clips or poses.
pub(super) fn with_tracks(clip: &Clip, tracks: Vec<Track>) -> Clip {
    Clip::new(clip.name(), tracks).expect("the tracks were checked when they were first made")
}
