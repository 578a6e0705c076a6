//! The window, drawn once with no display.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use eframe::egui::{self, ClippedPrimitive};
use eframe::egui_wgpu::{RenderState, RendererOptions, ScreenDescriptor, WgpuConfiguration};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbaImage};

use crate::app::Studio;
use crate::theme;
use crate::viewport::{Gpu, gpu};

const SIZE: [u32; 2] = [theme::WINDOW[0] as u32, theme::WINDOW[1] as u32];
/// Panels find their sizes, and thumbnails are drawn, over the first few frames.
const SETTLING_FRAMES: u32 = 8;

pub fn write(mut studio: Studio, path: &Path) -> Result<()> {
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "cannot write {}: a screenshot is a PNG\n  end its name with .png", path.display());
    let (state, context) = (connect()?, egui::Context::default());
    theme::apply(&context);
    let mut settled = 0;
    while settled < SETTLING_FRAMES {
        run_frame(&mut studio, &context, &state);
        settled += 1;
        if studio.is_busy() {
            settled = 0;
            std::thread::sleep(Duration::from_millis(100));
        }
    }
    studio.gpu = Some(Gpu::new(state.clone()));
    let picture = paint(&state, &run_frame(&mut studio, &context, &state))?;

    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Best, FilterType::Adaptive);
    DynamicImage::from(picture).into_rgb8().write_with_encoder(encoder)?;
    Ok(surefoot_io::write_atomically(path, &png)?)
}

fn connect() -> Result<RenderState> {
    let configuration = WgpuConfiguration::default();
    let instance = pollster::block_on(configuration.wgpu_setup.new_instance());
    let options = RendererOptions { dithering: false, ..Default::default() };
    pollster::block_on(RenderState::create(&configuration, &instance, None, options)).map_err(gpu::no_adapter)
}

fn run_frame(studio: &mut Studio, context: &egui::Context, state: &RenderState) -> Vec<ClippedPrimitive> {
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, theme::WINDOW.into()));
    let mut output = context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| studio.show(ui));
    let mut renderer = state.renderer.write();
    for (id, images) in output.textures_delta.set.drain() {
        images.into_iter().for_each(|image| renderer.update_texture(&state.device, &state.queue, id, &image));
    }
    output.textures_delta.free.clear();
    context.tessellate(output.shapes, 1.0)
}

fn paint(state: &RenderState, primitives: &[ClippedPrimitive]) -> Result<RgbaImage> {
    let RenderState { device, queue, .. } = state;
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let texture = device.create_texture(&gpu::describe(SIZE, state.target_format, usage));
    let (screen, view) =
        (ScreenDescriptor { size_in_pixels: SIZE, pixels_per_point: 1.0 }, texture.create_view(&Default::default()));
    let (mut renderer, mut encoder) = (state.renderer.write(), device.create_command_encoder(&Default::default()));
    renderer.update_buffers(device, queue, &mut encoder, primitives, &screen);
    let pass = wgpu::RenderPassDescriptor { color_attachments: &[gpu::cleared(&view, None)], ..Default::default() };
    renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), primitives, &screen);

    const ROW: u32 = 4 * SIZE[0];
    const { assert!(ROW.is_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)) };
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let size = (ROW * SIZE[1]).into();
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(ROW), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let pixels = buffer.get_mapped_range(..)?.to_vec();
    RgbaImage::from_raw(SIZE[0], SIZE[1], pixels).context("the graphics adapter returned no picture")
}
