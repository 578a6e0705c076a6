//! Draws a [`DrawList`] with wgpu, into a texture that egui shows.

mod device;
mod pipelines;
mod scene;
mod store;

pub use device::describe;

use std::ops::Range;

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use surefoot_stage::draw::{DrawList, Mark};
use wgpu::{BufferUsages, TextureUsages, TextureView};

use self::device::buffer;
use self::pipelines::{COLOR, DEPTH, Pipelines, SAMPLES};
use self::scene::{Globals, Material, Stroke};
use self::store::{Mesh, Store};

pub struct Gpu {
    state: RenderState,
    pipelines: Pipelines,
    store: Store,
    /// One for each picture that is on the screen at once.
    targets: Vec<Target>,
    /// How many of them this frame has used.
    used: usize,
}

struct Target {
    size: [u32; 2],
    samples: TextureView,
    depth: TextureView,
    picture: TextureView,
    id: TextureId,
}

/// What the shapes of one picture are drawn from.
struct Batch {
    meshes: Vec<Mesh>,
    materials: wgpu::Buffer,
}

impl Gpu {
    pub fn new(state: RenderState) -> Self {
        let pipelines = Pipelines::new(&state.device);
        Self { store: Store::new(&state, &pipelines), pipelines, state, targets: Vec::new(), used: 0 }
    }

    /// `size` is in pixels, of which the width of a mark has `density` to the point.
    pub fn draw(&mut self, list: &DrawList, size: [u32; 2], density: f32) -> TextureId {
        let size = size.map(|side| side.clamp(1, self.state.device.limits().max_texture_dimension_2d));
        let (slot, batch) = (self.next_target(size), self.batch(list));
        let (Self { state, pipelines, .. }, target) = (&*self, &self.targets[slot]);
        state.queue.write_buffer(&pipelines.globals, 0, bytemuck::bytes_of(&Globals::new(list, size, density)));
        let mut encoder = state.device.create_command_encoder(&Default::default());

        for (map, pipeline) in &pipelines.shadows {
            let shadows = wgpu::RenderPassDescriptor { depth_stencil_attachment: depth(map), ..Default::default() };
            let mut pass = encoder.begin_render_pass(&shadows);
            pass.set_bind_group(0, &pipelines.globals_group, &[]);
            pass.set_pipeline(pipeline);
            batch.draw(&mut pass);
        }

        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[cleared(&target.samples, Some(&target.picture))],
            depth_stencil_attachment: depth(&target.depth),
            ..Default::default()
        });
        pass.set_bind_group(0, &pipelines.globals_group, &[]);
        pass.set_pipeline(&pipelines.sky);
        pass.draw(0..3, 0..1);
        pass.set_pipeline(&pipelines.surface);
        pass.set_bind_group(2, &pipelines.shadow_group, &[]);
        batch.draw(&mut pass);
        self.draw_marks(&mut pass, &list.marks);
        drop(pass);
        state.queue.submit([encoder.finish()]);
        target.id
    }

    /// Frees whatever this frame did not draw.
    pub fn end_frame(&mut self) {
        if std::mem::take(&mut self.used) > 0 {
            self.store.sweep();
        }
    }

    fn batch(&mut self, list: &DrawList) -> Batch {
        let shapes =
            list.scenery.iter().map(|shape| (shape, true)).chain(list.bodies.iter().map(|shape| (shape, false)));
        let (meshes, materials): (Vec<Mesh>, Vec<Material>) = shapes
            .filter_map(|(shape, is_scenery)| Some((self.store.mesh(shape)?, Material::new(shape, is_scenery))))
            .unzip();
        Batch { meshes, materials: buffer(&self.state.device, &materials, BufferUsages::VERTEX) }
    }

    fn draw_marks(&self, pass: &mut wgpu::RenderPass, marks: &[Mark]) {
        if !marks.is_empty() {
            let strokes: Vec<Stroke> = marks.iter().map(Stroke::from).collect();
            pass.set_pipeline(&self.pipelines.mark);
            pass.set_vertex_buffer(0, buffer(&self.state.device, &strokes, BufferUsages::VERTEX).slice(..));
            pass.draw(0..6, 0..strokes.len() as u32);
        }
    }

    fn next_target(&mut self, size: [u32; 2]) -> usize {
        let slot = self.used;
        self.used += 1;
        if self.targets.get(slot).is_some_and(|target| target.size == size) {
            return slot;
        }
        let (device, mut renderer) = (&self.state.device, self.state.renderer.write());
        let view = |format, sample_count, usage| {
            let texture = wgpu::TextureDescriptor { sample_count, ..describe(size, format, usage) };
            device.create_texture(&texture).create_view(&Default::default())
        };
        let [samples, depth] = [COLOR, DEPTH].map(|format| view(format, SAMPLES, TextureUsages::RENDER_ATTACHMENT));
        let picture = view(COLOR, 1, TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING);
        let id = renderer.register_native_texture(device, &picture, wgpu::FilterMode::Nearest);
        let old: Range<usize> = slot..self.targets.len().min(slot + 1);
        for replaced in self.targets.splice(old, [Target { size, samples, depth, picture, id }]) {
            renderer.free_texture(&replaced.id);
        }
        slot
    }
}

impl Batch {
    fn draw(&self, pass: &mut wgpu::RenderPass) {
        for (index, mesh) in (0..).zip(&self.meshes) {
            for (slot, buffer) in (0..).zip(mesh.attributes.iter().chain([&self.materials])) {
                pass.set_vertex_buffer(slot, buffer.slice(..));
            }
            pass.set_index_buffer(mesh.triangles.slice(..), wgpu::IndexFormat::Uint32);
            pass.set_bind_group(1, &mesh.texture, &[]);
            pass.draw_indexed(0..mesh.corners, 0, index..index + 1);
        }
    }
}

/// Depths run from 1, the nearest, to 0.
fn depth(view: &TextureView) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

pub fn cleared<'a>(
    view: &'a TextureView,
    resolve_target: Option<&'a TextureView>,
) -> Option<wgpu::RenderPassColorAttachment<'a>> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, resolve_target, ops, depth_slice: None })
}

/// What to tell someone whose machine cannot draw.
pub fn no_adapter(cause: impl std::fmt::Display) -> anyhow::Error {
    let advice = if cfg!(target_os = "linux") {
        "install a Vulkan driver: on Debian or Ubuntu, `apt install mesa-vulkan-drivers libvulkan1`, which works with no GPU too"
    } else {
        "install the latest driver for your graphics card: the studio needs Direct3D 12, Metal or Vulkan"
    };
    anyhow::anyhow!("there is no usable graphics adapter\n  {advice}\n  the system said: {cause}")
}
