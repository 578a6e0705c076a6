//! One character, and one frame of it.

use std::cell::RefCell;
use std::rc::Rc;

use surefoot::{Effector, Frame, Report, State, Transform};
use wasm_bindgen::prelude::*;

use crate::actor::Actor;
use crate::layer::Layer;
use crate::poses::RawMove;
use crate::rig::{Kind, RawRig};
use crate::wire::{self, Address};
use crate::world::RawWorld;
use crate::{data, report};

#[wasm_bindgen]
pub struct RawCharacter {
    pub(crate) kind: Rc<Kind>,
    pub(crate) actor: Rc<RefCell<Actor>>,
}

/// A state that is kept for rollback.
#[wasm_bindgen]
pub struct RawSnapshot(State);

#[wasm_bindgen]
impl RawCharacter {
    #[wasm_bindgen(constructor)]
    pub fn new(rig: &RawRig) -> Self {
        let (kind, rig) = (rig.0.clone(), rig.0.rig.borrow());
        let (joints, root) = (rig.skeleton().rest_pose(), Transform::IDENTITY);
        let (frame, layer, state) = (Frame::new(root, 0.0), Layer::new(&joints), rig.new_state());
        let actor = Actor { frame, root, layer, joints, report: Report::default(), lines: None, id: 0, state };
        Self { kind, actor: Rc::new(RefCell::new(actor)) }
    }

    /// Takes the frame and the animated pose off the wire, and lays any pose or move over them.
    pub fn read_input(&self, id: i32, draws_lines: bool) {
        let actor = &mut *self.actor.borrow_mut();
        wire::receive(|input| actor.read(input, &self.kind.rig.borrow()));
        actor.id = id as u64;
        actor.lines = draws_lines.then(|| actor.lines.take().unwrap_or_default());
        if let Some(puppet) = self.kind.measured_puppet().filter(|_| actor.layer.is_used()) {
            actor.layer.apply(puppet);
        }
    }

    pub fn step(&self, world: &RawWorld) {
        self.actor.borrow_mut().step(&self.kind.rig.borrow(), world.get());
    }

    pub fn send_output(&self) -> Address {
        wire::send(|output| report::write(output, &self.actor.borrow(), &self.kind))
    }

    /// The goal is on the wire.
    pub fn set_target(&self, effector: usize) {
        self.actor.borrow_mut().state.set_target(self.effector(effector), wire::receive(|input| input.goal()));
    }

    pub fn clear_target(&self, effector: usize) {
        self.actor.borrow_mut().state.clear_target(self.effector(effector));
    }

    pub fn get(&self, name: &str) -> Result<String, JsError> {
        Ok(data::value(&self.kind.rig.borrow().get_for(&self.actor.borrow().state, name)?).to_string())
    }

    pub fn set(&self, name: &str, text: &str) -> Result<(), JsError> {
        let rig = self.kind.rig.borrow();
        Ok(rig.set_for(&mut self.actor.borrow_mut().state, name, rig.parameter(name)?.parse(text)?)?)
    }

    /// Sets the parameter at this place in the rig's list to the number on the wire.
    pub fn set_number(&self, parameter: usize) -> bool {
        let rig = self.kind.rig.borrow();
        let name = rig.parameters().get(parameter).map_or("", |parameter| parameter.name());
        wire::succeeded(rig.set_for(&mut self.actor.borrow_mut().state, name, wire::receive(|input| input.number())))
    }

    pub fn teleport(&self) {
        self.actor.borrow_mut().state.teleport();
    }

    pub fn finish_fades(&self) {
        self.actor.borrow_mut().state.finish_fades();
    }

    pub fn play(&self, motion: &RawMove) {
        self.actor.borrow_mut().layer.motion = Some(motion.fitted.clone());
    }

    pub fn stop(&self) {
        self.actor.borrow_mut().layer.motion = None;
    }

    /// The flat key at this place among them all, as the last input has it.
    pub fn key(&self, key: usize) -> Result<f32, JsError> {
        Ok(self.actor.borrow().layer.key(self.kind.puppet()?, key))
    }

    /// The outcome of the last step, as a pose file.
    pub fn pose(&self) -> Result<String, JsError> {
        Ok(self.kind.puppet()?.capture(&self.actor.borrow().joints).to_json())
    }

    pub fn save_state(&self) -> Vec<u8> {
        self.kind.rig.borrow().save_state(&self.actor.borrow().state)
    }

    pub fn load_state(&self, bytes: &[u8]) -> Result<(), JsError> {
        self.actor.borrow_mut().state = self.kind.rig.borrow().load_state(bytes)?;
        Ok(())
    }

    pub fn new_snapshot(&self) -> RawSnapshot {
        RawSnapshot(self.actor.borrow().state.clone())
    }

    pub fn take_snapshot(&self, snapshot: &mut RawSnapshot) {
        snapshot.0.clone_from(&self.actor.borrow().state);
    }

    pub fn roll_back(&self, snapshot: &RawSnapshot) {
        self.actor.borrow_mut().state.clone_from(&snapshot.0);
    }
}

impl RawCharacter {
    /// The runtime passes over a chain that it lacks.
    fn effector(&self, index: usize) -> Effector {
        self.kind.effectors.get(index).map_or(Effector::Chain(usize::MAX), |&(_, effector)| effector)
    }
}
