//! Root motion, and warping it.

use surefoot::Warp;
use wasm_bindgen::prelude::*;

use crate::character::RawCharacter;
use crate::wire::{self, Address, Reader};

#[wasm_bindgen]
impl RawCharacter {
    /// Acts on the input that was last read, and sends the move.
    pub fn take_root_motion(&self) -> Address {
        let actor = &mut *self.actor.borrow_mut();
        let moved = self.kind.rig.borrow().take_root_motion(&mut actor.state, actor.layer.joints_mut(), &actor.frame);
        wire::send(|output| _ = output.vector(moved.translation).numbers(moved.rotation.to_array()))
    }

    /// Replaces that input's root with the one on the wire.
    pub fn set_root(&self) {
        let actor = &mut *self.actor.borrow_mut();
        actor.root = wire::receive(|input| input.transform());
        actor.frame = actor.frame.clone().with_root(actor.root);
    }

    /// The rest is on the wire. A negative `joint` means the root.
    pub fn set_warp(&self, clip: usize, joint: i32, has_height: bool) {
        let warp = wire::receive(|input| {
            let warp = Warp::new(clip, input.vector()).with_height(has_height);
            let warp = input.optional(Reader::vector).map_or(warp, |facing| warp.with_facing(facing));
            let warp = input.optional(Reader::number).map_or(warp, |most| warp.with_most_stretch(most));
            warp.with_span(input.number(), input.number())
        });
        self.actor.borrow_mut().state.set_warp(usize::try_from(joint).map_or(warp, |joint| warp.with_joint(joint)));
    }

    pub fn clear_warp(&self) {
        self.actor.borrow_mut().state.clear_warp();
    }
}
