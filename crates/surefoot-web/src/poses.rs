//! Pose files, hand shapes and moves.

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::{Map, Value as Json, json};
use surefoot::Side;
use surefoot::posing::{FittedMove, FlatKey, HandShape, HandShapes, Move, Pose};
use wasm_bindgen::prelude::*;

use crate::data;
use crate::rig::RawRig;

thread_local! {
    static SHAPES: RefCell<HandShapes> = RefCell::new(HandShapes::new());
}

pub fn read_pose(file: &[u8]) -> Result<Pose, JsError> {
    Ok(SHAPES.with_borrow(|shapes| Pose::from_json(file, shapes))?)
}

pub fn find_shape(name: &str) -> Result<HandShape, JsError> {
    Ok(SHAPES.with_borrow(|shapes| shapes.find(name).cloned())?)
}

fn flat(pose: &Pose, keys: impl Iterator<Item = FlatKey>) -> String {
    Json::Object(keys.map(|key| (key.to_string(), data::short(pose.get(key)))).collect::<Map<_, _>>()).to_string()
}

/// Every flat key, in the order that the wire has them.
#[wasm_bindgen]
pub fn flat_keys() -> Vec<String> {
    FlatKey::all().map(|key| key.to_string()).collect()
}

/// Fails, with the closest names, unless this is a flat key.
#[wasm_bindgen]
pub fn check_key(name: &str) -> Result<(), JsError> {
    Ok(name.parse::<FlatKey>().map(drop)?)
}

/// A pose file as an object of every flat key.
#[wasm_bindgen]
pub fn flat_pose(file: &[u8]) -> Result<String, JsError> {
    Ok(flat(&read_pose(file)?, FlatKey::all()))
}

/// A shape as an object of the flat keys of one hand's fingers.
#[wasm_bindgen]
pub fn flat_hand(side: &str, shape: &str) -> Result<String, JsError> {
    let side: Side = side.parse()?;
    let is_finger = |name: &str| {
        let digit = name.strip_prefix(side.name()).unwrap_or_default();
        ["Thumb", "Index", "Middle", "Ring", "Little"].iter().any(|finger| digit.starts_with(finger))
    };
    let keys = FlatKey::all().filter(|key| key.part().is_some_and(|part| is_finger(part.name())));
    Ok(flat(&Pose::new().with_hand(side, &find_shape(shape)?), keys))
}

#[wasm_bindgen]
pub fn mirror_pose(file: &[u8]) -> Result<String, JsError> {
    Ok(read_pose(file)?.mirrored().to_json())
}

#[wasm_bindgen]
pub fn blend_poses(from: &[u8], to: &[u8], amount: f32) -> Result<String, JsError> {
    Ok(read_pose(from)?.blend(&read_pose(to)?, amount).to_json())
}

#[wasm_bindgen]
pub fn add_hand_shapes(file: &[u8]) -> Result<(), JsError> {
    Ok(SHAPES.with_borrow_mut(|shapes| shapes.add_json(file))?)
}

#[wasm_bindgen]
pub fn hand_shape_names() -> Vec<String> {
    SHAPES.with_borrow(|shapes| shapes.iter().map(|shape| shape.name().to_owned()).collect())
}

#[wasm_bindgen]
pub struct RawMove {
    pub(crate) motion: Move,
    pub(crate) fitted: Rc<FittedMove>,
}

#[wasm_bindgen]
impl RawMove {
    #[wasm_bindgen(constructor)]
    pub fn new(rig: &RawRig, file: &[u8], is_mirrored: bool) -> Result<Self, JsError> {
        let motion = SHAPES.with_borrow(|shapes| Move::from_json(file, shapes))?;
        let motion = if is_mirrored { motion.mirrored() } else { motion };
        Ok(Self { fitted: Rc::new(rig.0.puppet()?.fit(&motion)), motion })
    }

    pub fn describe(&self) -> String {
        let boxes: Json = self.motion.boxes().iter().map(|active| active.name.as_str()).collect();
        json!({"name": self.motion.name(), "duration": data::short(self.motion.duration()), "boxes": boxes}).to_string()
    }

    pub fn bake(&self, fps: f32) -> Result<String, JsError> {
        Ok(data::clip(&self.fitted.bake(fps)?).to_string())
    }
}
