//! Hit and hurt boxes, in world space. Each list has a box's name, as a place in a list of names, and then the box.

use surefoot::Part;
use surefoot::posing::OrientedBox;
use wasm_bindgen::prelude::*;

use crate::actor::Actor;
use crate::character::RawCharacter;
use crate::poses::RawMove;
use crate::wire::{self, Address};

fn send(actor: &Actor, boxes: impl Iterator<Item = (usize, OrientedBox)>) -> Address {
    wire::send(|output| {
        output.list(boxes, |output, (name, shape)| {
            output.index(name).oriented_box(&shape.transformed(&actor.root));
        });
    })
}

#[wasm_bindgen]
impl RawCharacter {
    /// Named by their places in [`part_names`].
    pub fn hurt_boxes(&self) -> Address {
        let actor = self.actor.borrow();
        let boxes = self.kind.measured_puppet().into_iter().flat_map(|puppet| puppet.hurt_boxes(&actor.joints));
        send(&actor, boxes.map(|(part, shape)| (part as usize, shape)))
    }

    /// Named by their places among the move's boxes. The time is on the wire.
    pub fn active_boxes(&self, motion: &RawMove) -> Address {
        let (actor, time) = (self.actor.borrow(), wire::receive(|input| input.number()));
        let place = |name| motion.motion.boxes().iter().position(|known| known.name == name);
        let boxes = motion.fitted.active_boxes(time, &actor.joints);
        send(&actor, boxes.filter_map(|(name, shape)| Some((place(name)?, shape))))
    }
}

#[wasm_bindgen]
pub fn part_names() -> Vec<String> {
    Part::ALL.iter().map(|part| part.name().to_owned()).collect()
}

/// Of the two on the wire.
#[wasm_bindgen]
pub fn boxes_overlap() -> bool {
    wire::receive(|input| input.oriented_box().overlaps(&input.oriented_box()))
}

/// Of the box and the point on the wire.
#[wasm_bindgen]
pub fn box_contains() -> bool {
    wire::receive(|input| input.oriented_box().contains(input.vector()))
}
