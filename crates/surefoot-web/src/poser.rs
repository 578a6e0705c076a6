//! Editing a pose, with pins that hold.

use serde_json::{Value as Json, json};
use surefoot::posing::{Handle, Limb, Miss, Pins, Poser};
use surefoot::{Part, Target};
use wasm_bindgen::prelude::*;

use crate::character::RawCharacter;
use crate::data;
use crate::poses::{find_shape, read_pose};
use crate::rig::RawRig;
use crate::wire::Reader;

#[wasm_bindgen]
pub struct RawPoser(Poser);

fn miss(miss: Miss) -> String {
    json!({"distance": miss.distance, "angle": miss.angle}).to_string()
}

#[wasm_bindgen]
impl RawPoser {
    #[wasm_bindgen(constructor)]
    pub fn new(rig: &RawRig) -> Result<Self, JsError> {
        Ok(Self(Poser::new(rig.0.puppet()?)))
    }

    pub fn pose(&self) -> String {
        self.0.pose().to_json()
    }

    pub fn set_pose(&mut self, file: &[u8]) -> Result<(), JsError> {
        self.0.set_pose(&read_pose(file)?);
        Ok(())
    }

    pub fn copy_joints(&mut self, character: &RawCharacter) -> Result<(), JsError> {
        Ok(self.0.set_joints(&character.actor.borrow().joints)?)
    }

    pub fn pins(&self) -> Vec<String> {
        self.0.pins().iter().map(|limb| limb.end().name().to_owned()).collect()
    }

    pub fn set_pins(&mut self, names: Vec<String>) -> Result<(), JsError> {
        self.0.set_pins(names.iter().map(|name| name.parse::<Limb>()).collect::<Result<Pins, _>>()?);
        Ok(())
    }

    pub fn is_stretchy(&self) -> bool {
        self.0.is_stretchy()
    }

    pub fn set_stretchy(&mut self, is_stretchy: bool) {
        self.0.set_stretchy(is_stretchy);
    }

    pub fn locate(&self, handle: &str) -> Result<String, JsError> {
        Ok(self.0.locate(handle.parse::<Handle>()?).as_ref().map_or(Json::Null, data::transform).to_string())
    }

    pub fn move_by(&mut self, handle: &str, offset: &[f32]) -> Result<String, JsError> {
        Ok(miss(self.0.move_by(handle.parse::<Handle>()?, Reader(offset).vector())?))
    }

    pub fn turn(&mut self, handle: &str, turn: &[f32]) -> Result<String, JsError> {
        Ok(miss(self.0.turn(handle.parse::<Handle>()?, Reader(turn).rotation())?))
    }

    pub fn turn_by_angles(&mut self, handle: &str, angles: &[f32]) -> Result<String, JsError> {
        Ok(miss(self.0.turn_by_angles(handle.parse::<Handle>()?, Reader(angles).vector())?))
    }

    /// `targets` has a position, a weight and an optional orientation for each part.
    pub fn reach(&mut self, parts: Vec<String>, targets: &[f32]) -> Result<String, JsError> {
        let mut input = Reader(targets);
        let mut target = || {
            let target = Target::new(input.vector()).with_weight(input.number());
            input.optional(Reader::rotation).map_or(target, |turn| target.with_orientation(turn))
        };
        let targets: Vec<_> =
            parts.iter().map(|part| Ok((part.parse::<Part>()?, target()))).collect::<Result<_, JsError>>()?;
        let report = self.0.reach(&targets)?;
        Ok(report.misses().map(|(part, miss)| (part.name(), miss)).collect::<Json>().to_string())
    }

    pub fn limb(&self, limb: &str) -> Result<String, JsError> {
        let controls = self.0.limb(limb.parse()?).map(|limb| {
            json!({
                "direction": data::vector(limb.direction), "swivel": limb.swivel, "extension": limb.extension,
                "upperTwist": limb.upper_twist, "lowerTwist": limb.lower_twist,
            })
        });
        Ok(Json::from(controls).to_string())
    }

    /// `controls` are in the order that [`Self::limb`] lists them.
    pub fn set_limb(&mut self, name: &str, controls: &[f32]) -> Result<(), JsError> {
        let (limb, mut input) = (name.parse()?, Reader(controls));
        let mut controls = self.0.limb(limb).ok_or_else(|| JsError::new(&format!("the character has no {name}")))?;
        controls.direction = input.vector();
        (controls.swivel, controls.extension) = (input.number(), input.number());
        (controls.upper_twist, controls.lower_twist) = (input.number(), input.number());
        Ok(self.0.set_limb(limb, &controls)?)
    }

    pub fn set_swivel(&mut self, limb: &str, swivel: f32) -> Result<(), JsError> {
        Ok(self.0.set_swivel(limb.parse()?, swivel)?)
    }

    pub fn set_extension(&mut self, limb: &str, extension: f32) -> Result<f32, JsError> {
        Ok(self.0.set_extension(limb.parse()?, extension)?)
    }

    pub fn set_hand(&mut self, side: &str, shape: &str) -> Result<(), JsError> {
        self.0.set_hand(side.parse()?, &find_shape(shape)?);
        Ok(())
    }

    pub fn mirror(&mut self) {
        self.0.mirror();
    }

    pub fn drop_to_ground(&mut self) -> f32 {
        self.0.drop_to_ground()
    }
}
