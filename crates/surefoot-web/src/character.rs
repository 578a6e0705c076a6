//! One character, and one frame of it.

use std::cell::RefCell;
use std::rc::Rc;

use surefoot::{Effector, Frame, Line, Member, Report, Rig, State, Transform, World};
use wasm_bindgen::prelude::*;

use crate::layer::Layer;
use crate::poses::RawMove;
use crate::rig::{Kind, RawRig};
use crate::wire::{self, Address, Reader};
use crate::world::RawWorld;
use crate::{data, report};

/// It takes its share of a blend, and has no steps.
const NO_CLIP: usize = usize::MAX;
/// Shares that fall short of 1 by no more than this are the whole pose.
const ROUNDING: f32 = 1e-5;

#[wasm_bindgen]
pub struct RawCharacter {
    pub(crate) kind: Rc<Kind>,
    pub(crate) actor: Rc<RefCell<Actor>>,
}

pub struct Actor {
    pub frame: Frame,
    pub root: Transform,
    pub layer: Layer,
    /// The outcome of the last step.
    pub joints: Vec<Transform>,
    pub report: Report,
    /// `None` unless they are wanted.
    pub lines: Option<Vec<Line>>,
    id: u64,
    pub state: State,
}

/// A state that is kept for rollback.
#[wasm_bindgen]
pub struct RawSnapshot(State);

impl Actor {
    /// In the order that `package/src/character.ts` writes it.
    fn read(&mut self, input: &mut Reader<'_>, rig: &Rig) {
        self.root = input.transform();
        let mut frame = Frame::new(self.root, input.number()).with_airborne(input.flag());
        if let Some(velocity) = input.optional(Reader::vector) {
            frame = frame.with_velocity(velocity);
        }
        let has_contacts = input.flag();
        self.layer.read_controls(input);
        let contacts = input.numbers(rig.legs().len());
        if has_contacts {
            frame = frame.with_contacts(contacts);
        }
        let count = rig.clip_names().len();
        let [times, weights, layers] = [(); 3].map(|()| input.numbers(count));
        self.layer.read_pose(input);
        let posed = self.layer.share();
        for (clip, &weight) in layers.iter().enumerate().filter(|&(_, &weight)| weight != 0.0) {
            frame = frame.with_layer(clip, times[clip], weight * (1.0 - posed));
        }
        self.frame = with_clips(frame, times, weights, posed);
    }

    /// Starts a step from the animated pose, so that no step builds on the last one's joints.
    fn start(&mut self) {
        self.state.set_id(self.id);
        self.joints.copy_from_slice(self.layer.joints());
    }

    pub fn step(&mut self, rig: &Rig, world: &dyn World) {
        self.start();
        let Self { state, joints, frame, lines, .. } = self;
        self.report = match lines {
            Some(lines) => {
                lines.clear();
                rig.step_with_lines(state, joints, frame, world, |line| lines.push(line))
            }
            None => rig.step(state, joints, frame, world),
        };
    }

    pub fn member(&mut self) -> Member<'_> {
        self.start();
        Member::new(&mut self.state, &mut self.joints, self.frame.clone(), &mut self.report)
    }
}

/// Gives each clip its share of the pose, beside the share that is `posed`. Weights that add up to less than 1 leave
/// the rest to something that has no steps, such as a clip that the rig was not given.
fn with_clips(mut frame: Frame, times: &[f32], weights: &[f32], posed: f32) -> Frame {
    let total: f32 = weights.iter().sum();
    let scale = (1.0 - posed) / total.max(1.0);
    for (clip, (&time, &weight)) in times.iter().zip(weights).enumerate() {
        if weight * scale != 0.0 {
            frame = frame.with_blended_clip(clip, time, weight * scale);
        }
    }
    let rest = 1.0 - total * scale;
    if rest > ROUNDING { frame.with_blended_clip(NO_CLIP, 0.0, rest) } else { frame }
}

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
