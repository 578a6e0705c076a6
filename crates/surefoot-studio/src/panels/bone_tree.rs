//! The skeleton as a tree, with a search.

use std::collections::HashSet;

use eframe::egui::{
    self, Align2, Rect, Role, ScrollArea, Sense, TextEdit, TextWrapMode, Ui, WidgetInfo, WidgetText, pos2, vec2,
};
use surefoot::Skeleton;

use crate::theme;
use crate::widgets::{self, DraggedBone, Icon};
use crate::work::Desk;

// In points.
const ROW: f32 = 19.0;
const INDENT: f32 = 7.0;
/// However deep a bone is, its name has this much room.
const NAME_ROOM: f32 = 124.0;

#[derive(Default)]
pub struct BoneTree {
    search: String,
    folded: HashSet<usize>,
    /// The character that those are about.
    subject: Option<u64>,
    /// From the top of the list to the top and the bottom of what shows.
    shown: [f32; 2],
}

#[derive(Clone, Copy)]
struct Entry {
    bone: usize,
    depth: usize,
    can_fold: bool,
}

impl BoneTree {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if self.subject != Some(desk.revision.subject) {
            *self = Self { subject: Some(desk.revision.subject), folded: hands(desk), ..Self::default() };
        }
        widgets::heading(ui, "Bones");
        ui.horizontal(|ui| {
            let width = ui.available_width() - if self.search.is_empty() { 0.0 } else { Icon::SIZE + 6.0 };
            ui.add_sized([width, 21.0], TextEdit::singleline(&mut self.search).hint_text("Search"))
                .accessible_name("Search bones");
            if !self.search.is_empty() && Icon::Remove.button(ui, "Clear the search").clicked() {
                self.search.clear();
            }
        });
        let wanted = desk.selection.unrevealed.take().inspect(|&bone| self.uncover(bone, desk));
        let (entries, mut list) = (self.entries(desk), ScrollArea::vertical().id_salt("bones").auto_shrink(false));
        let place =
            wanted.and_then(|bone| entries.iter().position(|entry| entry.bone == bone)).map(|row| row as f32 * ROW);
        if let Some(top) = place.filter(|&top| top < self.shown[0] || top + ROW > self.shown[1]) {
            list = list.vertical_scroll_offset((top - 0.5 * ui.available_height()).max(0.0));
        }
        if entries.is_empty() {
            ui.weak("No bone matches");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = list
            .show_rows(ui, ROW, entries.len(), |ui, rows| entries[rows].iter().for_each(|&it| self.row(ui, desk, it)));
        self.shown = [0.0, list.inner_rect.height()].map(|edge| list.state.clamped_offset().y + edge);
        show_dragged(ui, desk);
    }

    fn uncover(&mut self, bone: usize, desk: &Desk) {
        desk.character.skeleton().lineage(bone).skip(1).for_each(|above| _ = self.folded.remove(&above));
        if !self.is_found(bone, desk) {
            self.search.clear();
        }
    }

    /// By its own name, or by the part of the body that it is.
    fn is_found(&self, bone: usize, desk: &Desk) -> bool {
        widgets::matches(
            &format!("{} {}", desk.character.full_bone_name(bone), part_name(bone, desk).unwrap_or_default()),
            &self.search,
        )
    }

    fn entries(&self, desk: &Desk) -> Vec<Entry> {
        let skeleton = desk.character.skeleton();
        if !self.search.trim().is_empty() {
            let found = (0..skeleton.joints().len()).filter(|&bone| self.is_found(bone, desk));
            return found.map(|bone| Entry { bone, depth: 0, can_fold: false }).collect();
        }
        let (mut children, mut entries) = (children(skeleton), Vec::new());
        let mut waiting: Vec<(usize, usize)> = children.pop().into_iter().flatten().map(|top| (top, 0)).collect();
        while let Some((bone, depth)) = waiting.pop() {
            entries.push(Entry { bone, depth, can_fold: !children[bone].is_empty() });
            if !self.folded.contains(&bone) {
                waiting.extend(children[bone].iter().map(|&child| (child, depth + 1)));
            }
        }
        entries
    }

    fn row(&mut self, ui: &mut Ui, desk: &mut Desk, Entry { bone, depth, can_fold }: Entry) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
        let (name, is_selected) = (desk.character.bone_name(bone), desk.selection.bone == Some(bone));
        let row = ui.interact(rect, egui::Id::unique(("bone", bone)), Sense::CLICK | Sense::DRAG);
        row.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, &name));
        row.dnd_set_drag_payload(DraggedBone(bone));
        let left = rect.left() + (depth as f32 * INDENT).min(rect.width() - NAME_ROOM);
        let arrow = Rect::from_min_size(pos2(left, rect.top()), vec2(14.0, ROW));
        let is_on_arrow =
            can_fold && row.interact_pointer_pos().is_some_and(|pointer| arrow.expand(2.0).contains(pointer));
        if row.clicked() && !is_on_arrow {
            desk.selection.bone = Some(bone);
        } else if row.clicked() && !self.folded.remove(&bone) {
            self.folded.insert(bone);
        }
        if row.hovered() {
            desk.selection.hovered = Some(bone);
        }

        let painter = ui.painter();
        if is_selected || row.hovered() {
            painter.rect_filled(rect, 3.0, if is_selected { theme::CHOSEN } else { theme::CONTROL });
        }
        if let Some((_, age)) = desk.selection.ping.filter(|&(pinged, _)| pinged == bone) {
            painter.rect(
                rect,
                3.0,
                theme::GOLD.gamma_multiply(0.5 * (1.0 - age)),
                (1.5, theme::GOLD),
                egui::StrokeKind::Inside,
            );
        }
        if can_fold {
            (if self.folded.contains(&bone) { Icon::Closed } else { Icon::Open }).paint(
                painter,
                arrow.center(),
                theme::FAINT,
            );
        }
        let text = WidgetText::from(&name).into_galley(
            ui,
            Some(TextWrapMode::Truncate),
            rect.right() - arrow.right(),
            theme::body(),
        );
        painter.galley(pos2(arrow.right(), rect.center().y - 0.5 * text.size().y), text, theme::TEXT);
        let name = desk.character.full_bone_name(bone);
        row.on_hover_text(part_name(bone, desk).map_or(name.clone(), |part| format!("{name}\n{part}")));
    }
}

/// Each joint's children, last first. The list after the last joint's holds those with no parent.
fn children(skeleton: &Skeleton) -> Vec<Vec<usize>> {
    let joints = skeleton.joints();
    let mut children = vec![Vec::new(); joints.len() + 1];
    joints.iter().enumerate().rev().for_each(|(bone, joint)| children[joint.parent.unwrap_or(joints.len())].push(bone));
    children
}

/// Fingers would fill the list.
fn hands(desk: &Desk) -> HashSet<usize> {
    surefoot::Side::BOTH.into_iter().filter_map(|side| Some(desk.rig.palm(side)?.0)).collect()
}

fn part_name(bone: usize, desk: &Desk) -> Option<String> {
    desk.rig.humanoid()?.parts().find(|&(_, joint)| joint == bone).map(|(part, _)| widgets::words(part.name()))
}

fn show_dragged(ui: &Ui, desk: &Desk) {
    if let Some((held, pointer)) =
        egui::DragAndDrop::payload::<DraggedBone>(ui.ctx()).zip(ui.ctx().pointer_latest_pos())
    {
        let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, ui.scope_id().with("dragged")));
        let text = painter.layout_no_wrap(desk.character.bone_name(held.0), theme::body(), theme::TEXT);
        let rect = Align2::RIGHT_BOTTOM.anchor_size(pointer - vec2(10.0, 8.0), text.size());
        painter.rect_filled(rect.expand2(vec2(7.0, 3.0)), 4.0, theme::CHOSEN);
        painter.galley(rect.min, text, theme::TEXT);
    }
}
