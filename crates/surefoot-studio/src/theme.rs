//! Colours, sizes and fonts.

use std::sync::Arc;

use eframe::egui::{self, Color32, CornerRadius, FontId, Stroke, TextStyle, vec2};
use egui_system_font_provider::SystemFontProvider;
use surefoot_stage::draw::Color;

/// The size at which the window opens, in points.
pub const WINDOW: [f32; 2] = [1280.0, 720.0];

pub const WELL: Color32 = Color32::from_rgb(21, 23, 28);
pub const BAR: Color32 = Color32::from_rgb(26, 29, 35);
pub const PANEL: Color32 = Color32::from_rgb(34, 38, 45);
pub const CONTROL: Color32 = Color32::from_rgb(52, 58, 68);
pub const LINE: Color32 = Color32::from_rgb(58, 64, 75);
pub const TEXT: Color32 = Color32::from_rgb(226, 230, 237);
pub const FAINT: Color32 = Color32::from_rgb(158, 166, 180);
pub const ACCENT: Color32 = Color32::from_rgb(86, 168, 255);
pub const CHOSEN: Color32 = Color32::from_rgb(43, 96, 160);
pub const GOLD: Color32 = Color32::from_rgb(255, 200, 60);
pub const WARNING: Color32 = Color32::from_rgb(255, 176, 92);
pub const GOOD: Color32 = Color32::from_rgb(96, 214, 140);
pub const PIN: Color32 = Color32::from_rgb(240, 56, 64);
pub const HURT: Color32 = Color32::from_rgb(10, 130, 60);
pub const POLE: Color32 = Color32::from_rgb(200, 120, 255);
/// X, Y and Z.
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(240, 78, 84), Color32::from_rgb(92, 200, 72), Color32::from_rgb(66, 133, 255)];
/// Behind text and round lines that lie over the viewport.
pub const SCRIM: Color32 = Color32::from_rgba_premultiplied(16, 18, 22, 210);

/// As the draw list takes it.
pub fn linear(color: Color32) -> Color {
    egui::Rgba::from(color).to_rgba_unmultiplied()
}

pub fn small() -> FontId {
    FontId::proportional(11.5)
}

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

pub fn apply(context: &egui::Context) {
    // egui's own fonts lack Chinese, Japanese and Korean, in which most VRM files name their bones.
    context.set_font_providers(vec![Arc::new(SystemFontProvider::new())]);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let sizes = [(TextStyle::Small, small()), (TextStyle::Body, body()), (TextStyle::Button, body())];
        style.text_styles.extend(sizes.into_iter().chain([(TextStyle::Heading, FontId::proportional(17.0))]));
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size.y = 21.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.scroll.dormant_handle_opacity = 0.5;
        style.spacing.indent = 16.0;
        style.spacing.tooltip_width = 320.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        colour(&mut style.visuals);
    });
}

fn colour(visuals: &mut egui::Visuals) {
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
    (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, LINE), Some(FAINT));
    (visuals.selection.bg_fill, visuals.selection.stroke) = (CHOSEN, Stroke::new(1.0, Color32::WHITE));
    (visuals.slider_trailing_fill, visuals.indent_has_left_vline, visuals.warn_fg_color) = (true, false, WARNING);
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
    let widgets = &mut visuals.widgets;
    let lit = Color32::from_rgb(70, 78, 92);
    for (widget, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, CONTROL),
        (&mut widgets.hovered, lit),
        (&mut widgets.active, CHOSEN),
        (&mut widgets.open, lit),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
        (widget.corner_radius, widget.expansion) = (CornerRadius::same(4), 0.0);
    }
    widgets.noninteractive.bg_stroke.color = LINE;
}
