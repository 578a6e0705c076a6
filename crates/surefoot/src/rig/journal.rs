//! What a step wrote over.

use crate::Transform;

/// The value that each joint had before each behaviour wrote to it, in the order that they ran.
#[derive(Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Journal {
    /// Long enough for every behaviour to run. Only the first `used` count.
    entries: Vec<(usize, Transform)>,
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

    pub fn keep(&mut self, joints: impl IntoIterator<Item = usize>, pose: &[Transform]) {
        for (entry, joint) in self.entries.iter_mut().skip(self.used).zip(joints) {
            *entry = (joint, pose[joint]);
            self.used += 1;
        }
    }

    /// Whether every joint that was written is finite now.
    pub fn is_sound(&self, pose: &[Transform]) -> bool {
        self.entries.iter().take(self.used).all(|&(joint, _)| pose[joint].is_finite())
    }

    /// A place to [rewind](Self::rewind) to.
    pub fn mark(&self) -> usize {
        self.used
    }

    /// Undoes and forgets what was written since `mark`.
    pub fn rewind(&mut self, mark: usize, pose: &mut [Transform]) {
        self.undo_since(mark, pose);
        self.used = mark;
    }

    pub fn undo(&self, pose: &mut [Transform]) {
        self.undo_since(0, pose);
    }

    fn undo_since(&self, mark: usize, pose: &mut [Transform]) {
        for &(joint, before) in self.entries.iter().take(self.used).skip(mark).rev() {
            if let Some(local) = pose.get_mut(joint) {
                *local = before;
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
