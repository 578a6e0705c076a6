//! Undo and redo. It keeps whole documents, so no kind of edit can be left out.

use std::collections::VecDeque;

use super::Document;

const MOST_STEPS: usize = 500;

pub struct History {
    past: VecDeque<Document>,
    present: Document,
    future: Vec<Document>,
}

impl History {
    pub fn new(document: &Document) -> Self {
        Self { past: VecDeque::new(), present: document.clone(), future: Vec::new() }
    }

    /// Makes one step of whatever has changed since the last.
    pub fn commit(&mut self, document: &Document) {
        if *document != self.present {
            self.past.push_back(std::mem::replace(&mut self.present, document.clone()));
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

    pub fn undo(&mut self, document: &mut Document) {
        self.commit(document);
        if let Some(before) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, before));
            document.clone_from(&self.present);
        }
    }

    pub fn redo(&mut self, document: &mut Document) {
        self.commit(document);
        if let Some(after) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, after));
            document.clone_from(&self.present);
        }
    }
}
