//! Many characters in one step.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use arrayvec::ArrayVec;
use wasm_bindgen::prelude::*;

use crate::actor::Actor;
use crate::character::RawCharacter;
use crate::rig::Kind;
use crate::world::RawWorld;

/// As many as the runtime steps side by side.
const GROUP: usize = 16;

/// Characters of one kind are next to each other.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawCrowd(Vec<(Rc<Kind>, Rc<RefCell<Actor>>)>);

#[wasm_bindgen]
impl RawCrowd {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, character: &RawCharacter) {
        let last_alike = self.0.iter().rposition(|(kind, _)| Rc::ptr_eq(kind, &character.kind));
        let place = last_alike.map_or(self.0.len(), |last| last + 1);
        self.0.insert(place, (character.kind.clone(), character.actor.clone()));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn step(&self, world: &RawWorld) {
        for group in self.0.chunk_by(|a, b| Rc::ptr_eq(&a.0, &b.0)).flat_map(|alike| alike.chunks(GROUP)) {
            let rig = group[0].0.rig.borrow();
            let mut actors: ArrayVec<RefMut<Actor>, GROUP> =
                group.iter().map(|(_, actor)| actor.borrow_mut()).collect();
            // Only a step of its own draws a character's lines. The bits are the same.
            let members = actors.iter_mut().filter(|actor| actor.lines.is_none()).map(|actor| actor.member());
            rig.step_crowd(members, world.get());
            actors.iter_mut().filter(|actor| actor.lines.is_some()).for_each(|actor| actor.step(&rig, world.get()));
        }
    }
}
