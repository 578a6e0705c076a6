//! Buffers and textures, kept for as long as the draw list goes on sharing what they were made from.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use surefoot_stage::draw::{Shape, Texels};
use wgpu::{BindGroup, BindingResource, Buffer, BufferUsages};

use super::device::{buffer, describe};
use super::pipelines::{Pipelines, group};

pub struct Mesh {
    /// Points, normals and places on the texture. The points stand in for whichever are missing.
    pub attributes: [Buffer; 3],
    pub triangles: Buffer,
    pub corners: u32,
    pub texture: BindGroup,
}

pub struct Store {
    uploader: Uploader,
    buffers: Cache<Buffer>,
    textures: Cache<BindGroup>,
    white: BindGroup,
}

struct Uploader {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

/// By the address of the source, which each entry holds so that nothing else can take that address.
struct Cache<T>(HashMap<usize, Entry<T>>);

struct Entry<T> {
    made: T,
    is_used: bool,
    _source: Box<dyn Any>,
}

impl<T: Clone> Cache<T> {
    fn get<S: ?Sized + 'static>(&mut self, source: &Arc<S>, make: impl FnOnce(&S) -> T) -> T {
        let new = || Entry { made: make(source), is_used: true, _source: Box::new(source.clone()) };
        let entry = self.0.entry(Arc::as_ptr(source).addr()).or_insert_with(new);
        entry.is_used = true;
        entry.made.clone()
    }

    fn sweep(&mut self) {
        self.0.retain(|_, entry| std::mem::take(&mut entry.is_used));
    }
}

impl Store {
    pub fn new(RenderState { device, queue, .. }: &RenderState, pipelines: &Pipelines) -> Self {
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let layout = pipelines.texture_layout.clone();
        let uploader = Uploader { device: device.clone(), queue: queue.clone(), layout, sampler };
        let white = uploader.texture(&[Texels { size: [1, 1], colors: vec![[255; 4]] }]);
        Self { uploader, buffers: Cache(HashMap::new()), textures: Cache(HashMap::new()), white }
    }

    /// `None` for a shape with nothing to draw, or with more than the adapter can hold.
    pub fn mesh(&mut self, shape: &Shape) -> Option<Mesh> {
        let Self { uploader, buffers, textures, white } = self;
        let device = &uploader.device;
        let sizes = [size_of_val(&*shape.points), size_of_val(&*shape.triangles)];
        if !sizes.iter().all(|&size| (1..=device.limits().max_buffer_size).contains(&(size as u64))) {
            return None;
        }
        let points = buffers.get(&shape.points, |points| buffer(device, points, BufferUsages::VERTEX));
        let normals =
            shape.normals.as_ref().map(|all| buffers.get(all, |all| buffer(device, all, BufferUsages::VERTEX)));
        let (texture, places) = shape.texture.as_ref().map(|(texture, places)| (texture, places)).unzip();
        let places = places.map(|all| buffers.get(all, |all| buffer(device, all, BufferUsages::VERTEX)));
        Some(Mesh {
            attributes: [None, normals, places].map(|attribute| attribute.unwrap_or_else(|| points.clone())),
            triangles: buffers.get(&shape.triangles, |triangles| buffer(device, triangles, BufferUsages::INDEX)),
            corners: 3 * shape.triangles.len() as u32,
            texture: texture.map_or(white.clone(), |it| textures.get(it, |it| uploader.texture(it.levels()))),
        })
    }

    pub fn sweep(&mut self) {
        self.buffers.sweep();
        self.textures.sweep();
    }
}

impl Uploader {
    /// `levels` halve in size, down to one texel. Those too large for the adapter are left out.
    fn texture(&self, levels: &[Texels]) -> BindGroup {
        use wgpu::util::{DeviceExt, TextureDataOrder};
        let largest = self.device.limits().max_texture_dimension_2d;
        let levels = &levels[levels.partition_point(|level| level.size[0].max(level.size[1]) > largest as usize)..];
        let (format, usage) = (wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureUsages::TEXTURE_BINDING);
        let full = describe(levels[0].size.map(|texels| texels as u32), format, usage);
        let description = wgpu::TextureDescriptor { mip_level_count: levels.len() as u32, ..full };
        let texels = levels.iter().map(|level| level.colors.as_flattened()).collect::<Vec<_>>().concat();
        let texture =
            self.device.create_texture_with_data(&self.queue, &description, TextureDataOrder::MipMajor, &texels);
        let view = texture.create_view(&Default::default());
        group(
            &self.device,
            &self.layout,
            [BindingResource::TextureView(&view), BindingResource::Sampler(&self.sampler)],
        )
    }
}
