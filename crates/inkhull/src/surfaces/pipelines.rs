//! One pipeline for each kind of surface, made when it is first drawn.

use std::collections::HashMap;

use inkhull_scene::{AlphaMode, Material, Mesh};
use inkhull_wgpu::Target;

use super::Instance;
use crate::Shading;

/// What a pipeline depends on. Leaving out what a surface lacks matters most where the GPU is software.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    shading: Shading,
    has_colors: bool,
    has_base_texture: bool,
    has_emission_texture: bool,
    is_cut_out: bool,
    is_blended: bool,
    is_double_sided: bool,
    is_mirrored: bool,
}

impl Variant {
    pub fn new(mesh: &Mesh, material: &Material, shading: Shading, is_mirrored: bool, hides_backs: bool) -> Self {
        Self {
            shading: if material.unlit { Shading::Unlit } else { shading },
            has_colors: !mesh.colors.is_empty(),
            has_base_texture: material.base_texture.is_some() && !mesh.uvs.is_empty(),
            has_emission_texture: material.emission_texture.is_some() && !mesh.uvs.is_empty(),
            is_cut_out: matches!(material.alpha, AlphaMode::Mask(_)),
            is_blended: material.alpha == AlphaMode::Blend,
            is_double_sided: material.double_sided && !hides_backs,
            is_mirrored,
        }
    }
}

#[derive(Debug)]
pub(super) struct Pipelines {
    target: Target,
    pub view_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    made: HashMap<Variant, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, target: Target) -> Self {
        let uniforms = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let layout_of = |label, visibility, types: &[wgpu::BindingType]| {
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
        };
        let view_layout = layout_of("inkhull view", wgpu::ShaderStages::VERTEX, &[uniforms]);
        let material_layout = layout_of(
            "inkhull material",
            wgpu::ShaderStages::FRAGMENT,
            &[uniforms, texture, sampler, texture, sampler],
        );
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("inkhull surfaces"),
            bind_group_layouts: &[Some(&view_layout), Some(&material_layout)],
            immediate_size: 0,
        });
        let module = device.create_shader_module(wgpu::include_wgsl!("surface.wgsl"));
        Self { target, view_layout, material_layout, layout, module, made: HashMap::new() }
    }

    pub fn get(&mut self, device: &wgpu::Device, variant: Variant) -> wgpu::RenderPipeline {
        let Self { target, layout, module, made, .. } = self;
        made.entry(variant).or_insert_with(|| make(device, target, layout, module, variant)).clone()
    }
}

fn make(
    device: &wgpu::Device,
    target: &Target,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    variant: Variant,
) -> wgpu::RenderPipeline {
    let constants = [
        ("SHADING", f64::from(variant.shading as u8)),
        ("HAS_COLORS", variant.has_colors.into()),
        ("HAS_BASE_TEXTURE", variant.has_base_texture.into()),
        ("HAS_EMISSION_TEXTURE", variant.has_emission_texture.into()),
        ("IS_CUT_OUT", variant.is_cut_out.into()),
        ("IS_BLENDED", variant.is_blended.into()),
        ("IS_TARGET_LINEAR", target.color_format.has_srgb_suffix().into()),
    ];
    let compilation_options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let attributes = wgpu::vertex_attr_array![3 => Float32x3, 4 => Float32x3, 5 => Float32x2, 6 => Unorm8x4]
        .map(|attribute| [wgpu::VertexAttribute { offset: 0, ..attribute }]);
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
    };
    let vertices = attributes.iter().map(|attributes| wgpu::VertexBufferLayout {
        array_stride: attributes[0].format.size(),
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    });
    let buffers: Vec<_> = std::iter::once(instances).chain(vertices).map(Some).collect();
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("inkhull surface"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options.clone(),
            buffers: &buffers,
        },
        primitive: wgpu::PrimitiveState {
            front_face: if variant.is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!variant.is_double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: target.depth_format,
            depth_write_enabled: Some(!variant.is_blended),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState::default(),
        }),
        multisample: wgpu::MultisampleState { count: target.sample_count, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options,
            targets: &[Some(wgpu::ColorTargetState {
                format: target.color_format,
                blend: variant.is_blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
