//! A page for each behaviour. The table of named parameters gives its rows, and their order.

use eframe::egui::Ui;
use surefoot::{Parameter, Side, Value, Warning, WarningKind};

use super::fields::Field;
use super::rehearsal::Rehearsal;
use super::tool::Tool;
use super::{chains, limits, parts};
use crate::widgets::{self, fold};
use crate::work::Desk;

/// The rows of a page that show without being unfolded.
const MAIN_ROWS: usize = 8;
/// A chain's own come after its target in the table, but are needed before it.
const CHAIN_ROWS: [&str; 7] = ["from", "to", "solver", "weight", "target", "target.pole", "target.joint"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Feet,
    Hands,
    Gaze,
    Chains,
    Body,
}

/// Each with its name, and what its parameters' names start with.
const TABS: [(Tab, &str, &str); 5] = [
    (Tab::Feet, "Feet", "feet."),
    (Tab::Hands, "Hands", "hands."),
    (Tab::Gaze, "Gaze", "gaze."),
    (Tab::Chains, "Chains", "chains."),
    (Tab::Body, "Body", "reach."),
];

#[derive(Default)]
pub struct Inspector {
    pub tab: Tab,
    /// The one on the chains' page.
    pub chain: usize,
}

/// Some parameters, each with its name less the page's prefix.
type Rows<'a> = Vec<(&'a str, &'a Parameter)>;

impl Inspector {
    pub fn shown_chain(&self, desk: &Desk) -> Option<usize> {
        let last = desk.rig.chains().len().checked_sub(1);
        last.filter(|_| self.tab == Tab::Chains).map(|last| self.chain.min(last))
    }

    pub fn prefix(&self, desk: &Desk) -> String {
        let chain = self.shown_chain(desk).and_then(|chain| desk.rig.chains().nth(chain));
        chain.map_or(TABS[self.tab as usize].2.to_owned(), |(name, _)| format!("chains.{name}."))
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, rehearsal: &Rehearsal, tool: &mut Tool) {
        if let Some(picked) = widgets::segments(ui, &TABS.map(|(_, name, _)| name), Some(self.tab as usize)) {
            self.tab = TABS[picked].0;
        }
        ui.add_space(4.0);
        widgets::scrolled(ui, TABS[self.tab as usize].1, |ui| {
            self.warnings(desk).iter().for_each(|warning| widgets::warning(ui, warning));
            if self.tab == Tab::Chains {
                chains::list(ui, desk, &mut self.chain, tool);
            }
            self.page(ui, desk, rehearsal);
            if self.tab == Tab::Body {
                parts::show(ui, desk);
            }
        });
    }

    fn warnings(&self, desk: &Desk) -> Vec<String> {
        let rig = &desk.rig;
        let about = |warning: &Warning| match warning.kind() {
            WarningKind::Arms => Tab::Hands,
            WarningKind::Gaze => Tab::Gaze,
            _ => Tab::Feet,
        };
        let lacking = match self.tab {
            Tab::Feet => rig.require_legs().err().map(|_| "No legs were found. Name them on the Body page."),
            Tab::Hands if Side::BOTH.iter().all(|&side| rig.palm(side).is_none()) => {
                Some("No arm with an elbow and a hand was found. Name one on the Body page.")
            }
            Tab::Gaze if rig.gaze_joint().is_none() => Some("No head was found. Name it on the Body page."),
            _ => None,
        };
        let own = rig.warnings().into_iter().filter(|warning| about(warning) == self.tab && lacking.is_none());
        own.map(|warning| warning.to_string()).chain(lacking.map(str::to_owned)).collect()
    }

    fn page(&self, ui: &mut Ui, desk: &mut Desk, rehearsal: &Rehearsal) {
        let (prefix, parameters) = (self.prefix(desk), desk.rig.parameters().to_vec());
        let own =
            |name| str::strip_prefix(name, &prefix).or((self.tab == Tab::Body && !name.contains('.')).then_some(name));
        let rows = parameters.iter().filter_map(|parameter| Some((own(parameter.name())?, parameter)));
        let (mut main, mut sections): (Rows, Vec<(&str, Rows)>) = Default::default();
        for (name, parameter) in rows {
            match section(name).map(|(owner, name)| (sections.iter().position(|(it, _)| *it == owner), owner, name)) {
                Some((Some(known), _, name)) => sections[known].1.push((name, parameter)),
                Some((None, owner, name)) => sections.push((owner, vec![(name, parameter)])),
                None => main.push((name, parameter)),
            }
        }
        let mut first = MAIN_ROWS;
        if self.tab == Tab::Chains {
            main.sort_by_key(|(name, _)| CHAIN_ROWS.iter().position(|it| it == name).unwrap_or(usize::MAX));
            first = CHAIN_ROWS.len();
        }
        let more = main.split_off(first.min(main.len()));
        show_rows(ui, desk, rehearsal, &main);
        if let Some(chain) = self.shown_chain(desk) {
            fold(ui, "Limits", true, |ui| limits::show(ui, desk, chain));
        }
        if !more.is_empty() {
            fold(ui, "More", false, |ui| show_rows(ui, desk, rehearsal, &more));
        }
        for (owner, rows) in sections {
            ui.push_id(owner, |ui| {
                fold(ui, &self.title(owner, desk), false, |ui| show_rows(ui, desk, rehearsal, &rows))
            });
        }
    }

    fn title(&self, owner: &str, desk: &Desk) -> String {
        let foot = owner.parse().ok().and_then(|leg: usize| desk.rig.legs().nth(leg)?.last().copied());
        let bone = foot.or(super::targets::bone(desk, &format!("gaze.{owner}.joint")));
        match (self.tab, bone.map(|bone| desk.character.bone_name(bone))) {
            (Tab::Feet, Some(bone)) => format!("Foot: {bone}"),
            (Tab::Gaze, Some(bone)) => format!("{}: {bone}", if owner.starts_with("eyes") { "Eye" } else { "Joint" }),
            (Tab::Hands, _) => format!("{} hand", widgets::words(owner)),
            _ => format!("Reach: {}", widgets::words(owner).to_lowercase()),
        }
    }
}

/// The foot, hand, joint or part that a name is about, and the rest of the name.
fn section(name: &str) -> Option<(&str, &str)> {
    let is_listed = name.starts_with("joints.") || name.starts_with("eyes.");
    (if is_listed { name.rsplit_once('.') } else { name.split_once('.') }).filter(|(owner, _)| *owner != "target")
}

fn show_rows(ui: &mut Ui, desk: &mut Desk, rehearsal: &Rehearsal, rows: &Rows) {
    for &(name, parameter) in rows {
        let aspect = name.strip_prefix("target.");
        let target = aspect.and_then(|aspect| parameter.name().strip_suffix(aspect)?.strip_suffix('.'));
        // The rest of a target means nothing until it has a place.
        if target.is_none_or(|target| desk.value(target) != Value::None) {
            let label =
                widgets::words(aspect.map_or(name, |aspect| if aspect == "joint" { "relative to" } else { aspect }));
            Field { parameter, label, rehearsal }.show(ui, desk);
        }
    }
}
