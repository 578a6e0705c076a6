//! The desktop window.

use anyhow::{Result, anyhow};
use eframe::egui;

use crate::app::Studio;
use crate::files::Request;
use crate::theme;
use crate::viewport::{Gpu, gpu};

impl eframe::App for Studio {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
        if self.files.finish_choosing(&mut self.desk, Request::show) {
            ui.ctx().request_repaint();
        }
    }
}

pub fn run(mut studio: Studio) -> Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size(theme::WINDOW)
        .with_min_inner_size([1000.0, 600.0])
        .with_icon(egui::IconData::default())
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions {
        viewport,
        // The Quit of the usual menu would take Command+Q, and end the program without asking about unsaved work.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    let create = |context: &eframe::CreationContext| {
        theme::apply(&context.egui_ctx);
        studio.gpu = context.wgpu_render_state.clone().map(Gpu::new);
        Ok(Box::new(studio) as Box<dyn eframe::App>)
    };
    eframe::run_native("Surefoot Studio", options, Box::new(create)).map_err(|error| match error {
        eframe::Error::Wgpu(error) => gpu::no_adapter(error),
        _ => anyhow!("cannot open a window: {error}\n  start it on a desktop, or draw a picture with --screenshot"),
    })
}
