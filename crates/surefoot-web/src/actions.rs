//! Interactions, weapons, impulses and offsets, in the order that `package/src/actions.ts` writes them.

use surefoot::{Goal, Grip, Impulse, Interaction, Part, Side, Transform, Weapon};
use wasm_bindgen::prelude::*;

use crate::character::RawCharacter;
use crate::rig::RawRig;
use crate::wire::{self, Address, Reader};

impl Reader<'_> {
    /// A negative number is none.
    fn index(&mut self) -> Option<usize> {
        Some(self.number()).filter(|&index| index >= 0.0).map(|index| index as usize)
    }

    pub fn goal(&mut self) -> Goal {
        let goal = Goal::new(self.vector());
        let goal = self.optional(Reader::rotation).map_or(goal, |turn| goal.with_orientation(turn));
        let goal = self.optional(Reader::vector).map_or(goal, |pole| goal.with_pole(pole));
        let goal = self.index().map_or(goal, |joint| goal.relative_to(joint)).with_open_hand(self.flag());
        match (self.index(), self.number()) {
            (Some(0), radius) => goal.with_grip(Grip::Bar(radius)),
            (Some(_), radius) => goal.with_grip(Grip::Ball(radius)),
            (None, _) => goal,
        }
    }
}

fn side(is_right: bool) -> Side {
    Side::BOTH[usize::from(is_right)]
}

/// `package/src/actions.ts` has checked the index.
fn part(index: usize) -> Part {
    Part::ALL[index % Part::ALL.len()]
}

#[wasm_bindgen]
impl RawCharacter {
    pub fn interact(&self, carries: bool, looks: bool) -> bool {
        let (goals, clip, time) = wire::receive(|input| {
            (Side::BOTH.map(|side| (side, input.optional(Reader::goal))), input.index(), input.number())
        });
        let mut goals = goals.into_iter().filter_map(|(side, goal)| Some((side, goal?)));
        let Some(first) = goals.next().map(|(side, goal)| Interaction::new(side, goal)) else { return true };
        let plan = goals.fold(first, |plan, (side, goal)| plan.with_hand(side, goal));
        let plan = clip.map_or(plan.with_time(time), |clip| plan.with_clip_time(clip, time));
        wire::succeeded(self.actor.borrow_mut().state.interact(plan.with_carry(carries).with_look(looks)))
    }

    pub fn move_object(&self, is_right: bool) {
        self.actor.borrow_mut().state.move_object(side(is_right), wire::receive(|input| input.goal()));
    }

    pub fn is_interacting(&self, is_right: bool) -> bool {
        self.actor.borrow().state.is_interacting(side(is_right))
    }

    pub fn is_holding(&self, is_right: bool) -> bool {
        self.actor.borrow().state.is_holding(side(is_right))
    }

    /// A negative `joint` puts the weapon away.
    pub fn set_weapon(&self, joint: i32) {
        let muzzle = wire::receive(|input| Transform::new(input.vector(), input.rotation()));
        self.actor.borrow_mut().state.set_weapon(usize::try_from(joint).ok().map(|joint| Weapon::new(joint, muzzle)));
    }

    /// With a negative part it is a recoil, whose angle is the X of the shift.
    pub fn add_impulse(&self, hit: i32) -> bool {
        let impulse = wire::receive(|input| {
            let (shift, turn) = (input.vector(), input.rotation());
            let hit = usize::try_from(hit).map(|index| Impulse::new(part(index), shift).with_turn(turn));
            let impulse = hit.unwrap_or(Impulse::recoil(shift.x));
            input.optional(Reader::number).map_or(impulse, |duration| impulse.with_duration(duration))
        });
        wire::succeeded(self.actor.borrow_mut().state.add_impulse(impulse))
    }

    pub fn set_offset(&self, index: usize) -> bool {
        let (shift, turn) = wire::receive(|input| (input.vector(), input.rotation()));
        wire::succeeded(self.actor.borrow_mut().state.set_offset(part(index), shift, turn))
    }
}

#[wasm_bindgen]
impl RawRig {
    /// A list of one joint with its palm, or of none.
    pub fn palm(&self, is_right: bool) -> Address {
        let palm = self.0.rig.borrow().palm(side(is_right));
        wire::send(|output| output.list(palm, |output, (joint, palm)| _ = output.index(joint).transform(&palm)))
    }
}
