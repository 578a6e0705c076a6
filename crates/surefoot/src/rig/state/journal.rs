//! What a step wrote over.

use crate::math::{Quat, Transform, Vec3, all_finite};
use crate::prefetch::prefetch;

/// No behaviour changes a scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
struct Entry {
    translation: Vec3,
    rotation: Quat,
    joint: u32,
}

/// The value that each joint had before each behaviour wrote to it, in the order that they ran.
#[derive(Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Journal {
    /// Long enough for every behaviour to run. Only the first `used` count.
    entries: Vec<Entry>,
    used: usize,
}

impl Journal {
    pub fn new(capacity: usize) -> Self {
        Self { entries: vec![Default::default(); capacity], used: 0 }
    }

    pub fn capacity(&self) -> usize {
        self.entries.len()
    }

    pub fn clear(&mut self) {
        self.used = 0;
    }

    #[inline]
    pub fn prefetch(&self) {
        prefetch(self.used());
    }

    #[inline]
    fn used(&self) -> &[Entry] {
        self.entries.get(..self.used).unwrap_or_default()
    }

    pub fn keep(&mut self, joints: impl IntoIterator<Item = usize>, pose: &[Transform]) {
        let mut used = self.used;
        for (entry, joint) in self.entries.get_mut(used..).unwrap_or_default().iter_mut().zip(joints) {
            entry.translation = pose[joint].translation;
            entry.rotation = pose[joint].rotation;
            entry.joint = joint as u32;
            used += 1;
        }
        self.used = used;
    }

    /// Whether every joint that was written is finite now.
    pub fn is_sound(&self, pose: &[Transform]) -> bool {
        all_finite(self.used().iter().map(|entry| &pose[entry.joint as usize]))
    }

    /// Whether [`undo`](Self::undo) would write only finite numbers.
    #[cfg(feature = "json")]
    pub fn is_finite(&self) -> bool {
        self.used().iter().all(|entry| entry.translation.is_finite() && entry.rotation.is_finite())
    }

    pub fn undo(&self, pose: &mut [Transform]) {
        for entry in self.used().iter().rev() {
            if let Some(local) = pose.get_mut(entry.joint as usize) {
                (local.translation, local.rotation) = (entry.translation, entry.rotation);
            }
        }
    }
}

impl Clone for Journal {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), used: self.used }
    }

    fn clone_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
        self.used = source.used;
    }
}
