//! Small pictures on buttons. They are drawn, so no font need have them.

use eframe::egui::{Color32, Painter, Pos2, Response, Role, Sense, Shape, Ui, Vec2, WidgetInfo, vec2};

use crate::theme;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Play,
    Pause,
    Start,
    Back,
    Forward,
    Reset,
    Add,
    Remove,
    Open,
    Closed,
}

impl Icon {
    pub const SIZE: f32 = 20.0;

    /// `name` is also its tooltip.
    pub fn button(self, ui: &mut Ui, name: &str) -> Response {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(Self::SIZE), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, 4.0, ui.style().interact(&response).bg_fill);
        }
        self.paint(ui.painter(), rect.center(), if self == Self::Reset { theme::ACCENT } else { theme::TEXT });
        response.on_hover_text(name)
    }

    pub fn paint(self, painter: &Painter, centre: Pos2, color: Color32) {
        let placed = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| centre + vec2(x, y)).collect::<Vec<_>>();
        let solid = |points: &[(f32, f32)]| _ = painter.add(Shape::convex_polygon(placed(points), color, (0.0, color)));
        let line = |width: f32, points: &[(f32, f32)]| _ = painter.line(placed(points), (width, color));
        match self {
            Self::Play => solid(&[(-4.0, -6.5), (7.0, 0.0), (-4.0, 6.5)]),
            Self::Pause => [-3.0, 3.0].into_iter().for_each(|x| line(3.5, &[(x, -6.0), (x, 6.0)])),
            Self::Start => {
                line(2.0, &[(-5.0, -5.0), (-5.0, 5.0)]);
                solid(&[(5.0, -5.0), (5.0, 5.0), (-3.0, 0.0)]);
            }
            Self::Back => line(1.8, &[(2.5, -5.0), (-2.5, 0.0), (2.5, 5.0)]),
            Self::Forward => line(1.8, &[(-2.5, -5.0), (2.5, 0.0), (-2.5, 5.0)]),
            Self::Reset => {
                let arc = (0..=12_u8).map(|step| (5.0 * Vec2::angled(0.4 * f32::from(step) - 2.3)).into());
                line(1.5, &arc.collect::<Vec<_>>());
                solid(&[(-6.0, -6.5), (-1.0, -1.5), (-6.0, -1.5)]);
            }
            Self::Add => [[(-5.0, 0.0), (5.0, 0.0)], [(0.0, -5.0), (0.0, 5.0)]].iter().for_each(|bar| line(1.6, bar)),
            Self::Remove => [-4.0, 4.0].into_iter().for_each(|y| line(1.5, &[(-4.0, y), (4.0, -y)])),
            Self::Open => solid(&[(-4.0, -2.0), (4.0, -2.0), (0.0, 3.0)]),
            Self::Closed => solid(&[(-2.0, -4.0), (3.0, 0.0), (-2.0, 4.0)]),
        }
    }
}
