//! The contacts on the timeline, in a lane for each part.

use eframe::egui::{
    Align, Align2, Button, CursorIcon, Layout, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2,
};
use surefoot::posing::Contact;

use crate::modes::input::is_deleting;
use crate::theme;
use crate::widgets::{Ruler, Transport};
use crate::work::Spell;

/// In points.
pub const GUTTER: f32 = 72.0;
const LANE: f32 = 16.0;
const GRIP: f32 = 6.0;
/// In the order of `Contact::PARTS`.
const NAMES: [&str; 7] = ["Left foot", "Right foot", "Left hand", "Right hand", "Left knee", "Right knee", "Seat"];
/// Seconds.
const NEW_CONTACT: f32 = 0.2;

pub(super) const FRAME: f32 = 1.0 / 60.0;

#[derive(Default)]
pub struct Lanes {
    selected: Option<usize>,
}

impl Lanes {
    pub fn show(&mut self, ui: &mut Ui, spells: &mut Vec<Spell>, span: Option<[f32; 2]>, transport: &mut Transport) {
        self.selected.take_if(|index| *index >= spells.len());
        ui.horizontal(|ui| {
            transport.buttons(ui, &transport.clock());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let delete = ui.add_enabled(self.selected.is_some(), Button::new("Delete contact"));
                if let Some(index) = self.selected.take_if(|_| delete.clicked() || is_deleting(ui)) {
                    spells.remove(index);
                }
            });
        });
        let ruler = transport.ruler(ui, LANE * NAMES.len() as f32, 1.0);
        for (lane, (part, name)) in Contact::PARTS.iter().zip(NAMES).enumerate() {
            let middle = ruler.track.top() + LANE * (lane as f32 + 0.5);
            ui.painter().text(
                pos2(ruler.track.left() - GRIP, middle),
                Align2::RIGHT_CENTER,
                name,
                theme::small(),
                theme::FAINT,
            );
            let own = spells.iter_mut().enumerate().filter(|(_, spell)| spell.part == part.name());
            for (count, (index, spell)) in (1..).zip(own) {
                self.bar(ui, &ruler, (index, &format!("{name} {count}")), middle, spell, transport);
            }
            let added = ruler.response.interact_pointer_pos().filter(|at| (at.y - middle).abs() < 0.5 * LANE);
            if let Some(pointer) = added.filter(|_| ruler.response.double_clicked()) {
                let [from, to] =
                    [-0.5, 0.5].map(|side| transport.snapped(ruler.time_at(pointer.x) + side * NEW_CONTACT));
                self.selected = Some(spells.len());
                spells.push(Spell { part: part.name().to_owned(), from, to });
            }
        }
        for (from, to) in span.into_iter().flat_map(|[from, to]| [(0.0, from), (to, transport.span)]) {
            let cut = Rect::from_x_y_ranges(ruler.x(from)..=ruler.x(to), ruler.track.y_range());
            ui.painter().rect_filled(cut, 0.0, theme::SCRIM);
        }
        ruler.playhead(ui, transport.time);
    }

    fn bar(
        &mut self,
        ui: &Ui,
        ruler: &Ruler,
        (index, name): (usize, &str),
        middle: f32,
        spell: &mut Spell,
        transport: &mut Transport,
    ) {
        let height = middle - 0.35 * LANE..=middle + 0.35 * LANE;
        let rect =
            Rect::from_x_y_ranges(ruler.x(spell.from)..=ruler.x(spell.to).max(ruler.x(spell.from) + 2.0), height);
        let mut control = |rect: Rect, label: String, sense: Sense| -> Response {
            let response = ui.interact(rect, ui.scope_id().with(&label), sense);
            response.widget_info(|| WidgetInfo::labeled(Role::GraphicsObject, true, &label));
            if response.clicked() || response.dragged() {
                self.selected = Some(index);
            }
            response
        };
        control(rect, name.to_owned(), Sense::CLICK);
        let mut dragged = |x: f32, end: &str| {
            let rect = Rect::from_center_size(pos2(x, middle), vec2(GRIP, LANE));
            let grip = control(rect, format!("{name} {end}"), Sense::CLICK | Sense::DRAG)
                .on_hover_cursor(CursorIcon::ResizeHorizontal);
            transport.seek(ruler.time_at(grip.interact_pointer_pos().filter(|_| grip.dragged())?.x));
            Some(transport.time)
        };
        spell.from = dragged(rect.left(), "start").map_or(spell.from, |time| time.min(spell.to - FRAME).max(0.0));
        spell.to = dragged(rect.right(), "end").map_or(spell.to, |time| time.max(spell.from + FRAME));
        ui.painter().rect_filled(rect, 2.0, if self.selected == Some(index) { theme::GOLD } else { theme::GOOD });
    }
}
