//! A row of the inspector for any named parameter, made from its entry in the table.

use eframe::egui::{Button, DragValue, Ui};
use glam::EulerRot;
use surefoot::{Parameter, Part, ReachStatus, Transform, Value, ValueKind, Vec3};

use super::refusal::show_refusal;
use super::rehearsal::Rehearsal;
use super::targets::{self, Target};
use crate::theme;
use crate::widgets::{self, BoneField, Number, Row};
use crate::work::Desk;

/// Each of the table's units, what stands for it after a number, and the factor from the one to the other.
const UNITS: [(&str, &str, f32); 9] = [
    ("radians", "°", 180.0 / std::f32::consts::PI),
    ("radians a second", "°/s", 180.0 / std::f32::consts::PI),
    ("seconds", " s", 1.0),
    ("leg lengths", " legs", 1.0),
    ("arm lengths", " arms", 1.0),
    ("arm lengths a second", " arms/s", 1.0),
    ("chain lengths", "%", 100.0),
    ("model units", " units", 1.0),
    ("", "", 1.0),
];
/// A range wider than this has no use as a slider.
const WIDEST_SLIDER: f32 = 1e3;

pub struct Field<'a> {
    pub parameter: &'a Parameter,
    pub label: String,
    pub rehearsal: &'a Rehearsal,
}

impl Field<'_> {
    pub fn show(&self, ui: &mut Ui, desk: &mut Desk) {
        let (name, usual) = (self.parameter.name(), self.parameter.default_value());
        let (value, target) = (desk.value(name), Target::find(name, desk, self.rehearsal));
        let (help, mut edited) = (self.help(), None);
        let is_end = name.starts_with("chains.") && matches!(self.label.as_str(), "From" | "To");
        let is_changed = desk.refusals.contains_key(name) || value != *usual && !is_end;
        ui.push_id(name, |ui| {
            let row = Row { name: &self.label, help: &help, is_changed };
            let is_reset = row.show(ui, |ui| match &target {
                Some(target) => self.target_switch(ui, desk, target),
                None => edited = self.control(ui, desk, &value),
            });
            if is_reset && desk.refusals.remove(name).is_none() {
                edited = Some(usual.clone());
            }
            target.inspect(|target| self.target_sliders(ui, desk, target));
        });
        edited.filter(|edited| *edited != value).into_iter().for_each(|edited| self.apply(edited, desk));
        show_refusal(ui, desk, name);
    }

    fn help(&self) -> String {
        let (parameter, unit) = (self.parameter, self.parameter.unit().replace("radians", "degrees"));
        let unit =
            if unit.is_empty() { unit } else { format!(", in {}", unit.replace("chain lengths", "% of its length")) };
        format!("{}\n\n{}{unit}", parameter.help().replace('π', "180°"), parameter.name())
    }

    fn apply(&self, value: Value, desk: &mut Desk) {
        let name = self.parameter.name();
        let bone = if let Value::Text(text) = &value { desk.rig.skeleton().find(text).ok() } else { None };
        match (name.strip_suffix(".joint").filter(|it| it.ends_with(".target")), name.rsplit_once('.')) {
            (Some(target), _) => targets::attach(target, bone, desk, self.rehearsal),
            (_, Some((chain, "from" | "to"))) => super::chains::move_end(chain, name, value, desk),
            _ => desk.set(name, value),
        }
    }

    fn control(&self, ui: &mut Ui, desk: &mut Desk, value: &Value) -> Option<Value> {
        let (name, size) = (self.parameter.name(), desk.rig.leg_length());
        let plain = |range, unit, decimals| Number { name, range, unit, decimals };
        match (self.parameter.kind(), value) {
            (ValueKind::Joint, _) => self.bone(ui, desk),
            (_, Value::None) => wide_button(ui, "Automatic: click to set").then(|| self.first_value(desk)),
            (_, &Value::Number(number)) => self.number(ui, number, size),
            (_, &Value::Whole(whole)) => self.whole(ui, whole),
            (_, &Value::Flag(mut flag)) => {
                ui.checkbox(&mut flag, "").accessible_name(name).changed().then_some(flag.into())
            }
            (ValueKind::Choice(words), Value::Text(word)) => {
                let names: Vec<String> = words.iter().map(|word| widgets::words(word)).collect();
                widgets::segments(ui, &names, words.iter().position(|it| it == word)).map(|picked| words[picked].into())
            }
            (kind, &Value::Vector(vector)) => {
                let reach = if kind == ValueKind::Direction { 1.0 } else { vector.length().max(0.01) };
                plain(-reach..=reach, "", if reach < 1.0 { 3 } else { 2 })
                    .triple(ui, vector.to_array())
                    .map(|it| Vec3::from(it).into())
            }
            (_, Value::Rotation(rotation)) => {
                let (y, x, z) = glam::Quat::from_array(rotation.normalize().to_array()).to_euler(EulerRot::YXZ);
                let [x, y, z] =
                    plain(-180.0..=180.0, "°", 0).triple(ui, [x, y, z].map(f32::to_degrees))?.map(f32::to_radians);
                Some(Value::Rotation(glam::Quat::from_euler(EulerRot::YXZ, y, x, z).to_array().into()))
            }
            (_, other) => {
                ui.label(other.to_string());
                None
            }
        }
    }

    /// What an optional setting starts from.
    fn first_value(&self, desk: &Desk) -> Value {
        match self.parameter.kind() {
            ValueKind::Number => 0.0.into(),
            ValueKind::Rotation => surefoot::Quat::IDENTITY.into(),
            _ if self.parameter.name().ends_with(".up") => Vec3::Y.into(),
            _ => desk.rig.facing().into(),
        }
    }

    fn number(&self, ui: &mut Ui, value: f32, size: f32) -> Option<Value> {
        let (_, unit, factor) =
            UNITS.into_iter().find(|(unit, ..)| *unit == self.parameter.unit()).unwrap_or(("", "", 1.0));
        let [least, most] = self.parameter.range().unwrap_or([f32::MIN, f32::MAX]);
        let [low, high] =
            if most - least < WIDEST_SLIDER { [least, most] } else { [least.max(-size), size] }.map(|end| end * factor);
        let decimals = if unit.starts_with('°') { 0 } else { (2.5 - (high - low).log10()).clamp(0.0, 3.0) as usize };
        let is_tiny = matches!(self.parameter.default_value(), Value::Number(usual) if (1e-6..0.01).contains(usual));
        let decimals = if unit == "%" {
            1
        } else if is_tiny {
            3
        } else {
            decimals
        };
        let edited =
            Number { name: self.parameter.name(), range: low..=high, unit, decimals }.show(ui, value * factor)?;
        Some((edited / factor).clamp(least, most).into())
    }

    fn whole(&self, ui: &mut Ui, mut value: u32) -> Option<Value> {
        let [low, high] = self.parameter.range().map_or([0, u32::MAX], |range| range.map(|end| end as u32));
        let field = DragValue::new(&mut value).range(low..=high).speed(0.1).update_while_editing(false);
        let field = if high == u32::MAX { field.hexadecimal(8, false, true) } else { field };
        let response = ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], field);
        response.accessible_name(self.parameter.name()).changed().then_some(value.into())
    }

    fn bone(&self, ui: &mut Ui, desk: &mut Desk) -> Option<Value> {
        let name = self.parameter.name();
        let root = match name.rsplit_once('.') {
            Some((chain, "to" | "mid")) => targets::bone(desk, &format!("{chain}.from")),
            _ if name.starts_with("gaze.") && !name.contains(".target") => {
                desk.rig.humanoid().and_then(|humanoid| humanoid.joint(Part::Hips))
            }
            _ => None,
        };
        let none =
            self.parameter.is_optional().then_some(if name.contains(".target") { "the world" } else { "automatic" });
        let picked = BoneField { name: &self.label, bone: targets::bone(desk, name), root, none }.show(ui, desk)?;
        Some(picked.map_or(Value::None, |bone| desk.rig.skeleton().unique_name(bone).into()))
    }

    /// A button that adds the target, or else how near the rig has come to it.
    fn target_switch(&self, ui: &mut Ui, desk: &mut Desk, target: &Target) {
        let name = self.parameter.name();
        if target.value.is_none() {
            if wide_button(ui, &format!("Add a {}", self.label.to_lowercase())) {
                targets::add(name, desk, self.rehearsal);
            }
            return;
        }
        let effector = name.strip_suffix(".target").and_then(|owner| targets::effector(owner, desk));
        let Some(reach) = effector.and_then(|effector| self.rehearsal.report.reach(effector)) else { return };
        match reach.status {
            ReachStatus::Reached => ui.colored_label(theme::GOOD, "Reached"),
            ReachStatus::OutOfReach => {
                ui.colored_label(theme::WARNING, format!("Out of reach by {:.3}", reach.distance))
            }
            _ => ui.colored_label(theme::WARNING, format!("Held back by {:.3}", reach.distance)),
        };
    }

    /// They go along the character's axes if the target hangs from one of its joints, and otherwise the world's.
    fn target_sliders(&self, ui: &mut Ui, desk: &mut Desk, target: &Target) {
        let (Some(in_world), root) = (target.in_world(), self.rehearsal.root()) else { return };
        let frame = if target.is_attached { root } else { Transform::IDENTITY };
        let [shown, centre] =
            [in_world, root.translation].map(|point| frame.inverse().transform_point(point).to_array());
        let reach = 1.2 * desk.character.size;
        for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
            let (name, range) =
                (format!("{} {letter}", self.parameter.name()), centre[axis] - reach..=centre[axis] + reach);
            let number = Number { name: &name, range, unit: "", decimals: if reach < 20.0 { 3 } else { 1 } };
            Row::new(&format!("    {letter}"), self.parameter.help()).show(ui, |ui| {
                let Some(edited) = number.show(ui, shown[axis]) else { return };
                let mut point = shown;
                point[axis] = edited;
                target.place(frame.transform_point(point.into()), desk);
            });
        }
    }
}

fn wide_button(ui: &mut Ui, text: &str) -> bool {
    ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], Button::new(text)).clicked()
}
