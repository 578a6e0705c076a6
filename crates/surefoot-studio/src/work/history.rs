//! Undo and redo. It keeps all that is open, so no kind of edit can be left out.

use std::collections::VecDeque;
use std::sync::Arc;

use super::character::Character;
use super::document::Document;
use super::site::Site;

const MOST_STEPS: usize = 500;

#[derive(Clone)]
pub struct Snapshot {
    pub document: Document,
    pub character: Arc<Character>,
    /// The height that the character was made for, which can lag behind the document's.
    pub height: f32,
    pub site: Option<Arc<Site>>,
}

pub struct History {
    past: VecDeque<Snapshot>,
    present: Snapshot,
    future: Vec<Snapshot>,
}

impl Snapshot {
    /// A character's size follows from the document, so only its clips count.
    pub fn has_files_of(&self, other: &Self) -> bool {
        let site = |snapshot: &Self| snapshot.site.as_ref().map(Arc::as_ptr);
        self.character.clip_files == other.character.clip_files && site(self) == site(other)
    }
}

impl History {
    pub fn new(present: Snapshot) -> Self {
        Self { past: VecDeque::new(), present, future: Vec::new() }
    }

    /// Makes one step of whatever has changed since the last.
    pub fn commit(&mut self, now: Snapshot) {
        if now.document != self.present.document || !now.has_files_of(&self.present) {
            self.past.push_back(std::mem::replace(&mut self.present, now));
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.future.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) -> Option<Snapshot> {
        self.future.push(std::mem::replace(&mut self.present, self.past.pop_back()?));
        Some(self.present.clone())
    }

    pub fn redo(&mut self) -> Option<Snapshot> {
        self.past.push_back(std::mem::replace(&mut self.present, self.future.pop()?));
        Some(self.present.clone())
    }
}
