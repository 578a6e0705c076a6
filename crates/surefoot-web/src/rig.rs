//! A rig, shared by its characters.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use surefoot::posing::Puppet;
use surefoot::{Effector, Part, Rig, Side, SkinPoint};
use wasm_bindgen::prelude::*;

use crate::data;

#[wasm_bindgen]
pub struct RawRig(pub(crate) Rc<Kind>);

/// One kind of character.
pub struct Kind {
    pub rig: RefCell<Rig>,
    /// Each with the start of its parameters' names. JavaScript knows one by its place here.
    pub effectors: Vec<(String, Effector)>,
    skin: Vec<SkinPoint>,
    puppet: OnceCell<Puppet>,
}

impl Kind {
    /// The puppet, if it has been measured.
    pub fn measured_puppet(&self) -> Option<&Puppet> {
        self.puppet.get()
    }

    /// It is measured on first use, since most characters are never posed.
    pub fn puppet(&self) -> Result<&Puppet, JsError> {
        if let Some(puppet) = self.measured_puppet() {
            return Ok(puppet);
        }
        let rig = self.rig.borrow();
        let advice = "only a humanoid has poses and boxes, and can be retargeted\n  name its parts under \"humanoid\" in a rig file";
        let puppet = Puppet::new(rig.skeleton(), rig.humanoid().ok_or_else(|| JsError::new(advice))?, &self.skin)?;
        Ok(self.puppet.get_or_init(|| puppet))
    }
}

impl RawRig {
    pub(crate) fn new(rig: Rig, skin: Vec<SkinPoint>) -> Self {
        let hands = Side::BOTH.map(|side| (format!("hands.{}", side.name()), Effector::Hand(side)));
        let parts = Part::ALL.iter().map(|&part| (format!("reach.{}", part.name()), Effector::Reach(part)));
        let chains =
            rig.chains().enumerate().map(|(chain, (name, _))| (format!("chains.{name}"), Effector::Chain(chain)));
        let aimers = [("gaze".to_owned(), Effector::Gaze), ("aim".to_owned(), Effector::Aim)];
        let all = aimers.into_iter().chain(hands).chain(parts).chain(chains);
        let takes_target = |name: &str| {
            rig.parameters().iter().any(|parameter| parameter.name().strip_suffix(".target") == Some(name))
        };
        let effectors = all.filter(|(name, _)| takes_target(name)).collect();
        Self(Rc::new(Kind { rig: RefCell::new(rig), effectors, skin, puppet: OnceCell::new() }))
    }
}

#[wasm_bindgen]
impl RawRig {
    pub fn describe(&self) -> String {
        let effectors = self.0.effectors.iter().map(|(name, _)| name.as_str());
        data::rig(&self.0.rig.borrow(), effectors.collect()).to_string()
    }

    pub fn find_joint(&self, name: &str) -> Result<usize, JsError> {
        Ok(self.0.rig.borrow().skeleton().find(name)?)
    }

    pub fn get(&self, name: &str) -> Result<String, JsError> {
        Ok(data::value(&self.0.rig.borrow().get(name)?).to_string())
    }

    pub fn set(&self, name: &str, text: &str) -> Result<(), JsError> {
        let mut rig = self.0.rig.borrow_mut();
        let value = rig.parameter(name)?.parse(text)?;
        Ok(rig.set(name, value)?)
    }

    pub fn to_json(&self, with_measurements: bool) -> String {
        let rig = self.0.rig.borrow();
        if with_measurements { rig.to_json() } else { rig.settings().to_json() }
    }

    pub fn require_legs(&self) -> Result<(), JsError> {
        Ok(self.0.rig.borrow().require_legs()?)
    }

    pub fn require_puppet(&self) -> Result<(), JsError> {
        self.0.puppet().map(drop)
    }
}
