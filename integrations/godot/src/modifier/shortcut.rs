//! Reaching a node's character in every frame without borrowing the node, which ends in calls to the operating system.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;

use crate::character::Character;

thread_local! {
    static CHARACTERS: RefCell<BTreeMap<InstanceId, Rc<RefCell<Character>>>> = const { RefCell::new(BTreeMap::new()) };
}

/// A node holds one while it has nothing to do but step its character.
pub struct Shortcut(InstanceId);

impl Shortcut {
    pub fn new(node: InstanceId, character: Rc<RefCell<Character>>) -> Self {
        CHARACTERS.with_borrow_mut(|characters| characters.insert(node, character));
        Self(node)
    }

    pub fn find(node: InstanceId) -> Option<Rc<RefCell<Character>>> {
        CHARACTERS.with_borrow(|characters| characters.get(&node).cloned())
    }
}

impl Drop for Shortcut {
    fn drop(&mut self) {
        CHARACTERS.with_borrow_mut(|characters| characters.remove(&self.0));
    }
}
