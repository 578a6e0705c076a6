//! Which bone is which part of a humanoid.

use eframe::egui::Ui;
use surefoot::{Part, Value};

use super::refusal::show_refusal;
use crate::widgets::{self, BoneField, Row, fold};
use crate::work::Desk;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let is_finger =
        |part: &Part| ["Thumb", "Index", "Middle", "Ring", "Little"].iter().any(|word| part.name().contains(word));
    let (fingers, body): (Vec<Part>, Vec<Part>) = Part::ALL.iter().copied().partition(is_finger);
    for (title, is_open, parts) in [("Which bone is which part", true, body), ("Fingers", false, fingers)] {
        fold(ui, title, is_open, |ui| parts.into_iter().for_each(|it| ui.push_id(it, |ui| part(ui, desk, it)).inner));
    }
}

fn part(ui: &mut Ui, desk: &mut Desk, part: Part) {
    let (field, label) = (|part: Part| format!("humanoid.{}", part.name()), widgets::words(part.name()));
    let own = || desk.rig.humanoid().and_then(|humanoid| humanoid.joint(part));
    let is_refused = desk.refusals.contains_key(&field(part));
    let (bone, mut picked) = (if is_refused { super::targets::bone(desk, &field(part)) } else { own() }, None);
    let row =
        Row { name: &label, help: &format!("The bone that is the {}.", label.to_lowercase()), is_changed: is_refused };
    if row.show(ui, |ui| picked = BoneField { name: &label, bone, root: None, none: Some("none") }.show(ui, desk)) {
        desk.refusals.remove(&field(part));
    }
    if let Some(picked) = picked {
        // A limb is only valid once it is whole, so the parts that were refused are tried again with this one.
        let name = picked.map(|bone| desk.rig.skeleton().unique_name(bone));
        let refused = Part::ALL.iter().filter_map(|&it| Some((it, &desk.refusals.get(&field(it))?.value)));
        let settings = refused.fold(desk.document.rig.clone(), |settings, (part, value)| {
            settings.with_part(part, if let Value::Text(name) = value { Some(name) } else { None })
        });
        let settings = settings.with_part(part, name.as_deref());
        if desk.set_settings(&field(part), name.map_or(Value::None, Value::Text), &settings) {
            desk.refusals.retain(|name, _| !name.starts_with("humanoid."));
        }
    }
    show_refusal(ui, desk, &field(part));
}
