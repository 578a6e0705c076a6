//! The poses that have been kept, each with a thumbnail.

use eframe::egui::{
    self, Align2, Button, Color32, ColorImage, Context, Rect, Response, Role, ScrollArea, Sense, StrokeKind, TextEdit,
    TextureHandle, Ui, WidgetInfo, vec2,
};
use surefoot::Transform;
use surefoot::posing::{Pose, Poser};
use surefoot_stage::draw::{Camera, DrawList};
use surefoot_stage::render::Renderer;

use super::board::Board;
use crate::viewport::{Posed, drawn};
use crate::work::Desk;
use crate::{theme, widgets};

/// In points. The picture has twice as many pixels.
const THUMBNAIL: egui::Vec2 = vec2(60.0, 58.0);
const CAPTION: f32 = 15.0;

/// What the library hands to the timeline.
pub struct DraggedPose(pub Pose);

#[derive(Default)]
pub struct Library {
    thumbnails: Vec<(Pose, TextureHandle)>,
}

impl Library {
    pub fn forget_thumbnails(&mut self) {
        self.thumbnails.clear();
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, board: &mut Board) {
        self.draw_one_thumbnail(ui.ctx(), desk, board);
        ui.horizontal(|ui| {
            let keep = ui.add_sized(THUMBNAIL + vec2(0.0, CAPTION), Button::new("Keep\npose"));
            if keep.accessible_name("Keep pose").on_hover_text("Add the pose to the library").clicked() {
                desk.document.keep_pose("Pose", board.poser.pose());
            }
            if desk.document.library.is_empty() {
                widgets::note(ui, "Poses that you keep appear here.");
            }
            ScrollArea::horizontal().id_salt("library").show(ui, |ui| {
                let mut deleted = None;
                for index in 0..desk.document.library.len() {
                    let card = self.card(ui, desk, index);
                    if card.clicked() {
                        let pose = desk.document.library[index].pose.clone();
                        board.change(desk, |poser| poser.set_pose(&pose));
                    }
                    let menu =
                        egui::Popup::context_menu(&card).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
                    menu.show(|ui| deleted = card_menu(ui, desk, board, index).then_some(index));
                }
                deleted.map(|index| desk.document.library.remove(index));
            });
        });
    }

    fn card(&self, ui: &mut Ui, desk: &Desk, index: usize) -> Response {
        let kept = &desk.document.library[index];
        let (rect, response) = ui.allocate_exact_size(THUMBNAIL + vec2(0.0, CAPTION), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::ListItem, true, &kept.name));
        response.dnd_set_drag_payload(DraggedPose(kept.pose.clone()));
        let (picture, painter) = (Rect::from_min_size(rect.min, THUMBNAIL), ui.painter());
        painter.rect_filled(rect, 4.0, theme::WELL);
        if let Some((_, texture)) = self.thumbnails.iter().find(|(pose, _)| *pose == kept.pose) {
            egui::Image::new(texture).corner_radius(4).paint_at(ui, picture);
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                let above = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, response.id));
                let whole = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
                above.image(
                    texture.id(),
                    Align2::CENTER_BOTTOM.anchor_size(pointer - vec2(0.0, 12.0), 0.7 * THUMBNAIL),
                    whole,
                    Color32::WHITE,
                );
            }
        }
        let name = egui::WidgetText::from(&kept.name).into_galley(
            ui,
            Some(egui::TextWrapMode::Truncate),
            THUMBNAIL.x - 4.0,
            theme::small(),
        );
        painter.galley(picture.center_bottom() - vec2(0.5 * name.size().x, 0.0), name, theme::TEXT);
        if response.hovered() {
            painter.rect_stroke(rect, 4.0, (2.0, theme::ACCENT), StrokeKind::Inside);
        }
        response
            .on_hover_text(format!("{}\nClick to use it, drag it to the timeline, or right-click for more.", kept.name))
    }

    /// One to a frame keeps the window lively when a long library opens.
    fn draw_one_thumbnail(&mut self, context: &Context, desk: &Desk, board: &Board) {
        let poses = || desk.document.library.iter().map(|kept| &kept.pose);
        self.thumbnails.retain(|(drawn, _)| poses().any(|pose| pose == drawn));
        if let Some(pose) = poses().find(|&pose| self.thumbnails.iter().all(|(drawn, _)| drawn != pose)) {
            let texture = context.load_texture("thumbnail", thumbnail(pose, desk, board), egui::TextureOptions::LINEAR);
            self.thumbnails.push((pose.clone(), texture));
            context.request_repaint();
        }
    }
}

/// Returns whether the pose is to be deleted.
fn card_menu(ui: &mut Ui, desk: &mut Desk, board: &Board, index: usize) -> bool {
    let kept = &mut desk.document.library[index];
    let name = ui.add(TextEdit::singleline(&mut kept.name).desired_width(170.0)).accessible_name("Pose name");
    let (replace, delete) = (ui.button("Replace with the present pose"), ui.button("Delete"));
    if replace.clicked() {
        kept.pose = board.poser.pose();
    }
    if replace.clicked()
        || delete.clicked()
        || name.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
    {
        ui.close();
    }
    delete.clicked()
}

fn thumbnail(pose: &Pose, desk: &Desk, board: &Board) -> ColorImage {
    let mut poser = Poser::new(board.poser.puppet());
    poser.set_pose(pose);
    let (posed, facing) = (Posed::new(&desk.character, Transform::IDENTITY, poser.joints()), desk.rig.facing());
    let (centre, radius) = posed.bounds(None);
    let mut list =
        DrawList::new(Camera::orbit(drawn(centre), 4.2 * radius, facing.x.atan2(facing.z) - 0.9, 0.15), posed.size());
    posed.draw(&mut list, false);
    let picture = Renderer::new([THUMBNAIL.x, THUMBNAIL.y].map(|side| 2 * side as u16)).draw(&list);
    ColorImage::from_rgb(picture.size(), picture.pixels().as_flattened())
}
