//! Making, listing and drawing chains.

use eframe::egui::{Button, Key, TextEdit, Ui};
use surefoot::{ChainSettings, RigSettings, Solver, Value};
use surefoot_stage::draw::{DrawList, Mark};

use super::refusal::show_refusal;
use super::rehearsal::Rehearsal;
use super::tool::Tool;
use super::{limits, targets};
use crate::theme;
use crate::viewport::{Posed, View};
use crate::widgets::{self, Icon, Row};
use crate::work::{Desk, unused_name};

/// Where the reason goes when two joints make no chain.
const NEW_CHAIN: &str = "chains";

pub fn list(ui: &mut Ui, desk: &mut Desk, current: &mut usize, tool: &mut Tool) {
    let names: Vec<String> = desk.rig.chains().map(|(name, _)| name.to_owned()).collect();
    let is_picking = matches!(tool, Tool::Chain(_));
    *current = (*current).min(names.len().saturating_sub(1));
    ui.horizontal(|ui| {
        if ui
            .add(Button::new("New chain").selected(is_picking))
            .on_hover_text("Click two joints in the viewport")
            .clicked()
        {
            *tool = if is_picking { Tool::Select } else { Tool::Chain(None) };
            desk.refusals.remove(NEW_CHAIN);
        }
        let Some(name) = names.get(*current) else { return };
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width() - Icon::SIZE - ui.spacing().item_spacing.x);
            *current = widgets::choose(ui, "Chain", name, &names).unwrap_or(*current);
        });
        if Icon::Remove.button(ui, "Delete this chain").clicked() {
            desk.set_settings(NEW_CHAIN, Value::None, &desk.document.rig.clone().without_chain(name));
            desk.refusals.retain(|field, _| !field.starts_with(&format!("chains.{name}.")));
        }
    });
    if is_picking {
        show_refusal(ui, desk, NEW_CHAIN);
    }
    if names.is_empty() {
        widgets::note(
            ui,
            "A chain is a run of bones that reaches for a target: an arm, a tail, a tentacle or a crane.",
        );
    }
    ui.add_space(2.0);
    if let Some(name) = names.get(*current) {
        name_row(ui, desk, name);
    }
    let (rig, root) = (&desk.rig, desk.rig.chains().nth(*current).map(|(_, chain)| chain.joints()[0]));
    let carries_leg = |root: usize| rig.legs().any(|leg| leg[0] != root && rig.skeleton().is_under(leg[0], root));
    if root.is_some_and(carries_leg) {
        widgets::warning(
            ui,
            "The chain starts at a bone that carries a leg, so it moves the feet. Start it further out.",
        );
    }
}

fn name_row(ui: &mut Ui, desk: &mut Desk, name: &str) {
    let (id, field) = (ui.scope_id().with(("name", name)), format!("chains.{name}.name"));
    let typed: Option<String> = ui.data(|data| data.get_temp(id));
    let mut text = typed.clone().unwrap_or_else(|| name.to_owned());
    Row::new("Name", "What a game calls it, as in chains.NAME.target.").show(ui, |ui| {
        let edit =
            ui.add_sized([ui.available_width(), 21.0], TextEdit::singleline(&mut text)).accessible_name("Chain name");
        // Asking for the focus takes the lock that `data_mut` holds.
        let is_typing = edit.has_focus();
        ui.data_mut(|data| if is_typing { _ = data.insert_temp(id, text.clone()) } else { data.remove::<String>(id) });
        if edit.lost_focus() && typed.is_some() && !ui.input(|input| input.key_pressed(Key::Escape)) {
            desk.refusals.remove(&field);
            let settings = renamed(&desk.document.rig, name, text.trim());
            settings.inspect(|settings| _ = desk.set_settings(&field, Value::None, settings));
        }
    });
    show_refusal(ui, desk, &field);
}

/// Weights and targets go by a chain's name all through the settings, so this is done on them as a file.
fn renamed(settings: &RigSettings, old: &str, new: &str) -> Option<RigSettings> {
    let [quoted, renamed] = [old, new].map(|name| serde_json::Value::from(format!("chains.{name}.")).to_string());
    let text = settings.to_json().replace(quoted.strip_suffix('"')?, renamed.strip_suffix('"')?);
    let mut file: serde_json::Value = serde_json::from_str(&text).ok()?;
    file["chains"].as_array_mut()?.iter_mut().find(|chain| chain["name"] == old)?["name"] = new.into();
    RigSettings::from_json(file.to_string()).ok()
}

/// One frame of the tool that makes a chain. Returns the bone under the pointer, and the chain once it is made.
pub fn pick(
    first: &mut Option<usize>,
    view: &View,
    posed: &Posed,
    desk: &mut Desk,
    rehearsal: &Rehearsal,
    list: &mut DrawList,
) -> (Option<usize>, Option<usize>) {
    let pointed = view.hover().and_then(|pointer| posed.bone_at(&view.lens, pointer, true));
    let ends = first.map(|first| ordered(first, pointed.unwrap_or(first), desk));
    if let Some([root, tip]) = ends {
        let skeleton = desk.rig.skeleton();
        let run: Vec<usize> = skeleton.lineage(tip).take_while(|&joint| skeleton.is_under(joint, root)).collect();
        trace(&run, posed, list);
        list.marks.push(Mark::dot(posed.joints[root], theme::linear(theme::GOLD)).with_width(12.0).through());
    }
    pointed.inspect(|&bone| view.tip(&desk.character.bone_name(bone)));
    let step = if first.is_some() {
        "Now click the joint at its other end."
    } else {
        "Click the joint at one end of the chain."
    };
    view.banner(&format!("{step} Escape cancels."), theme::TEXT);
    if !view.response.clicked() || pointed.is_none() {
        return (pointed, None);
    }
    *first = first.or(pointed);
    (pointed, ends.and_then(|ends| make(ends, desk, rehearsal)))
}

/// The root, then the tip.
fn ordered(a: usize, b: usize, desk: &Desk) -> [usize; 2] {
    if desk.rig.skeleton().is_under(a, b) { [b, a] } else { [a, b] }
}

fn make([root, tip]: [usize; 2], desk: &mut Desk, rehearsal: &Rehearsal) -> Option<usize> {
    let skeleton = desk.rig.skeleton();
    let bones = skeleton.lineage(tip).take_while(|&joint| joint != root).count();
    let chain = ChainSettings::new(skeleton.unique_name(root), skeleton.unique_name(tip));
    let chain = if bones == 2 { chain.with_solver(Solver::Limb) } else { chain };
    let name = desk.character.bone_name(tip).replace(['.', '='], "_");
    let name = unused_name(&name, |name| desk.rig.chains().any(|(used, _)| used == name));
    desk.set_settings(NEW_CHAIN, Value::None, &desk.document.rig.clone().with_chain(&name, chain)).then(|| {
        targets::add(&format!("chains.{name}.target"), desk, rehearsal);
        // A pole would bend a longer chain into one arc, and so lose its animated shape.
        if bones == 2 {
            targets::add(&format!("chains.{name}.target.pole"), desk, rehearsal);
        }
        desk.rig.chains().len() - 1
    })
}

/// Sets `field`, which is one end of the chain whose parameters start with `owner`. The other end is as its field
/// shows it, even if that was refused, so a chain can move to another limb one end at a time.
pub fn move_end(owner: &str, field: &str, value: Value, desk: &mut Desk) {
    let Some((name, chain)) = desk.rig.chains().find(|(name, _)| owner.strip_prefix("chains.") == Some(name)) else {
        return;
    };
    let fields = ["from", "to"].map(|end| format!("{owner}.{end}"));
    let [from, to] =
        fields.each_ref().map(|end| if end == field { value.to_string() } else { desk.value(end).to_string() });
    let skeleton = desk.rig.skeleton();
    let is_between = |joint: &str| {
        let [from, joint, to] = [&from, joint, &to].map(|name| skeleton.find(name).ok());
        from.zip(joint)
            .zip(to)
            .is_some_and(|((from, joint), to)| skeleton.is_under(joint, from) && skeleton.is_under(to, joint))
    };
    let kept = chain.settings().limits().filter(|(joint, _)| is_between(joint));
    let moved = kept
        .fold(chain.settings().clone().with_ends(&from, &to), |chain, (joint, limit)| chain.with_limit(joint, limit));
    if desk.set_settings(field, value, &desk.document.rig.clone().with_chain(name, moved)) {
        desk.refusals.retain(|refused, _| !fields.contains(refused));
    }
}

pub fn draw(desk: &Desk, index: usize, rehearsal: &Rehearsal, posed: &Posed, list: &mut DrawList) {
    let Some((name, chain)) = desk.rig.chains().nth(index) else { return };
    let joints = chain.joints();
    trace(joints, posed, list);
    for (ending, joint, color) in
        [("", joints[joints.len() - 1], theme::GOLD), (".pole", joints[joints.len() / 2], theme::POLE)]
    {
        let place = targets::Target::find(&format!("chains.{name}.target{ending}"), desk, rehearsal)
            .and_then(|it| it.in_world());
        list.marks.extend(
            place.map(|place| Mark::line(posed.joints[joint], place, theme::linear(color)).with_width(1.2).through()),
        );
    }
    limits::draw(chain, desk, rehearsal, list);
}

fn trace(joints: &[usize], posed: &Posed, list: &mut DrawList) {
    for (color, extra) in [(theme::WELL, 2.5), (theme::GOLD, 0.0)].map(|(color, extra)| (theme::linear(color), extra)) {
        let bones = joints
            .windows(2)
            .map(|ends| Mark::line(posed.joints[ends[0]], posed.joints[ends[1]], color).with_width(3.0 + extra));
        let dots = joints.iter().map(|&joint| Mark::dot(posed.joints[joint], color).with_width(8.0 + extra));
        list.marks.extend(bones.chain(dots).map(Mark::through));
    }
}
