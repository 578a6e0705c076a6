//! The four ways of drawing: sky, shadows, surfaces and marks.

use wgpu::TextureViewDimension::{self, D2, D2Array};
use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, BindingType, CompareFunction, Device, RenderPipeline,
    SamplerBindingType, TextureFormat, TextureSampleType, TextureUsages, VertexAttribute, VertexBufferLayout,
    VertexStepMode, vertex_attr_array,
};

use super::device::describe;
use super::scene::{Globals, SHADOW_SIZE};

/// egui takes a texture's values as they are, so the shader encodes them as sRGB itself.
pub const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

const MESH: &[Option<VertexBufferLayout>] = &[
    packed(VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3]),
    packed(VertexStepMode::Vertex, &vertex_attr_array![1 => Float32x3]),
    packed(VertexStepMode::Vertex, &vertex_attr_array![2 => Float32x2]),
    packed(VertexStepMode::Instance, &vertex_attr_array![3 => Float32x4, 4 => Float32x2]),
];
const STROKES: &[Option<VertexBufferLayout>] =
    &[packed(VertexStepMode::Instance, &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4])];

pub struct Pipelines {
    pub sky: RenderPipeline,
    /// Each shadow map, and what draws it.
    pub shadows: [(wgpu::TextureView, RenderPipeline); 2],
    pub surface: RenderPipeline,
    pub mark: RenderPipeline,
    pub globals: wgpu::Buffer,
    pub globals_group: BindGroup,
    pub shadow_group: BindGroup,
    pub texture_layout: BindGroupLayout,
}

/// What tells one pipeline from another. Its shaders are `NAME_vertex` and `NAME_fragment`.
struct Recipe<'a> {
    name: &'a str,
    groups: &'a [Option<&'a BindGroupLayout>],
    buffers: &'a [Option<VertexBufferLayout<'a>>],
    is_solid: bool,
    has_color: bool,
}

impl Pipelines {
    pub fn new(device: &Device) -> Self {
        let uniform = wgpu::BufferBindingType::Uniform;
        let globals_layout =
            layout(device, [BindingType::Buffer { ty: uniform, has_dynamic_offset: false, min_binding_size: None }]);
        let texture_layout =
            layout(device, sampled(TextureSampleType::Float { filterable: true }, D2, SamplerBindingType::Filtering));
        let shadow_layout = layout(device, sampled(TextureSampleType::Depth, D2Array, SamplerBindingType::Comparison));
        let groups = [&globals_layout, &texture_layout, &shadow_layout].map(Some);

        let module = device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
        let [sky, surface, mark] = [
            Recipe { name: "sky", groups: &groups[..1], buffers: &[], is_solid: false, has_color: true },
            Recipe { name: "surface", groups: &groups, buffers: MESH, is_solid: true, has_color: true },
            Recipe { name: "mark", groups: &groups[..1], buffers: STROKES, is_solid: false, has_color: true },
        ]
        .map(|recipe| recipe.build(device, &module, &[]));
        let shadow = Recipe { name: "shadow", groups: &groups[..2], buffers: MESH, is_solid: true, has_color: false };
        let (shadow_maps, shadow_group) = shadow_maps(device, &shadow_layout);
        let shadows = [0, 1].map(|layer| {
            let one = wgpu::TextureViewDescriptor {
                dimension: Some(D2),
                base_array_layer: layer,
                array_layer_count: Some(1),
                ..Default::default()
            };
            (shadow_maps.create_view(&one), shadow.build(device, &module, &[("LAYER", layer.into())]))
        });

        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let globals = super::buffer(device, &[0_u8; size_of::<Globals>()], usage);
        let globals_group = group(device, &globals_layout, [globals.as_entire_binding()]);
        Self { sky, shadows, surface, mark, globals, globals_group, shadow_group, texture_layout }
    }
}

impl Recipe<'_> {
    fn build(&self, device: &Device, module: &wgpu::ShaderModule, constants: &[(&str, f64)]) -> RenderPipeline {
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: self.groups, ..Default::default() };
        let [vertex, fragment] = ["vertex", "fragment"].map(|stage| format!("{}_{stage}", self.name));
        let blend = (!self.is_solid).then_some(wgpu::BlendState::ALPHA_BLENDING);
        let targets = [Some(wgpu::ColorTargetState { blend, ..COLOR.into() })];
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.name),
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&vertex),
                buffers: self.buffers,
                compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(&fragment),
                targets: if self.has_color { &targets } else { &[] },
                compilation_options: Default::default(),
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(self.is_solid),
                // A tinted patch has the very points of the skin that it covers.
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if self.has_color { SAMPLES } else { 1 },
                ..Default::default()
            },
            primitive: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn shadow_maps(device: &Device, layout: &BindGroupLayout) -> (wgpu::Texture, BindGroup) {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let mut layers = describe([SHADOW_SIZE; 2], DEPTH, usage);
    layers.size.depth_or_array_layers = 2;
    let texture = device.create_texture(&layers);
    let view = texture.create_view(&Default::default());
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare: Some(CompareFunction::GreaterEqual),
        ..Default::default()
    });
    let group = group(device, layout, [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)]);
    (texture, group)
}

const fn packed(step_mode: VertexStepMode, attributes: &[VertexAttribute]) -> Option<VertexBufferLayout<'_>> {
    let last = &attributes[attributes.len() - 1];
    Some(VertexBufferLayout { array_stride: last.offset + last.format.size(), step_mode, attributes })
}

fn sampled(
    sample_type: TextureSampleType,
    view_dimension: TextureViewDimension,
    sampler: SamplerBindingType,
) -> [BindingType; 2] {
    [BindingType::Texture { sample_type, view_dimension, multisampled: false }, BindingType::Sampler(sampler)]
}

fn layout<const N: usize>(device: &Device, types: [BindingType; N]) -> BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

pub fn group<const N: usize>(device: &Device, layout: &BindGroupLayout, resources: [BindingResource; N]) -> BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
