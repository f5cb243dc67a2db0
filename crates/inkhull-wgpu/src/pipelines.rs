//! Turns the plan's pipelines into wgpu's, each when it is first drawn with: compiling them is most of the time
//! that a single picture takes.

use std::collections::HashMap;

use inkhull_core::plan::{Cull, DepthTest, Layer, Output, Pipeline, Program, Vertex};
use wgpu::{BindingType, CompareFunction, ShaderStages};

use crate::Target;
use crate::layers::{LAYER_DEPTH_FORMAT, layer_format};

/// The first is a module by itself, and all that most pictures need. Compiling takes time for the rest too.
const WGSL: [&str; 2] =
    [include_str!(concat!(env!("OUT_DIR"), "/strokes.wgsl")), include_str!(concat!(env!("OUT_DIR"), "/others.wgsl"))];

const MESH_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Uint32x3, 1 => Uint32x3, 2 => Uint32x4],
};
const HOST_POSITIONS: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![0 => Float32x3];

#[derive(Debug)]
pub(crate) struct Pipelines {
    target: Target,
    pub frame_layout: wgpu::BindGroupLayout,
    pub cut_out_layout: wgpu::BindGroupLayout,
    /// Of the first part of [`WGSL`], and of both.
    modules: [Option<wgpu::ShaderModule>; 2],
    /// With the stride of the host's vertices, where it reads those.
    made: HashMap<(Pipeline, u32), wgpu::RenderPipeline>,
}

/// Binds the resources from binding 0 on.
pub(crate) fn bind_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: Vec<wgpu::BindingResource>,
) -> wgpu::BindGroup {
    let entries = resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource });
    let entries: Vec<_> = entries.collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("inkhull outlines"), layout, entries: &entries })
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, target: Target) -> Self {
        let uniforms = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let layout_of = |visibility, types: &[BindingType]| {
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            let label = Some("inkhull outlines");
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries })
        };
        let mut frame = [texture(wgpu::TextureSampleType::Uint); Layer::BINDINGS.end as usize];
        frame[0] = uniforms;
        let alpha = texture(wgpu::TextureSampleType::Float { filterable: true });
        let cut_out = [alpha, BindingType::Sampler(wgpu::SamplerBindingType::Filtering), uniforms];
        Self {
            target,
            frame_layout: layout_of(ShaderStages::VERTEX_FRAGMENT, &frame),
            cut_out_layout: layout_of(ShaderStages::FRAGMENT, &cut_out),
            modules: [None, None],
            made: HashMap::new(),
        }
    }

    pub fn get(&mut self, device: &wgpu::Device, pipeline: Pipeline, host_stride_bytes: u32) -> wgpu::RenderPipeline {
        if let Some(made) = self.made.get(&(pipeline, host_stride_bytes)) {
            return made.clone();
        }
        let made = self.make(device, pipeline, host_stride_bytes);
        self.made.insert((pipeline, host_stride_bytes), made.clone());
        made
    }

    fn make(&mut self, device: &wgpu::Device, pipeline: Pipeline, host_stride_bytes: u32) -> wgpu::RenderPipeline {
        let (program, [vertex, fragment]) = (pipeline.program, pipeline.entry_points());
        let last_part = usize::from(vertex != "stroke_vertex");
        let module = &*self.modules[last_part].get_or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(WGSL[..=last_part].concat().into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("inkhull outlines"), source })
        });
        let groups = [Some(&self.frame_layout), Some(&self.cut_out_layout)];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("inkhull outlines"),
            bind_group_layouts: &groups[..1 + usize::from(program == Program::CutOut)],
            immediate_size: 0,
        });
        let host_vertices = wgpu::VertexBufferLayout {
            array_stride: host_stride_bytes.into(),
            attributes: HOST_POSITIONS,
            ..MESH_VERTICES
        };
        let (buffers, topology): (&[_], _) = match program {
            Program::Scatter => (&[Some(host_vertices)], wgpu::PrimitiveTopology::PointList),
            Program::Group | Program::Shape | Program::CutOut | Program::Shell | Program::Rim => {
                (&[Some(MESH_VERTICES)], wgpu::PrimitiveTopology::TriangleList)
            }
            _ => (&[], wgpu::PrimitiveTopology::TriangleList),
        };
        let constants = &[("VARIANT", f64::from(pipeline.variant))];
        let compilation_options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let target = program.layer().map_or(self.target, |layer| Target {
            color_format: layer_format(layer),
            depth_format: LAYER_DEPTH_FORMAT,
            sample_count: 1,
            ..self.target
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: compilation_options.clone(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology,
                cull_mode: match pipeline.cull {
                    Cull::None => None,
                    Cull::Clockwise => Some(wgpu::Face::Back),
                    Cull::CounterClockwise => Some(wgpu::Face::Front),
                },
                ..Default::default()
            },
            depth_stencil: program.layer().is_none_or(Layer::has_depth).then(|| wgpu::DepthStencilState {
                format: target.depth_format,
                depth_write_enabled: Some(pipeline.writes_depth),
                depth_compare: Some(compare(pipeline.depth_test, target.is_depth_reversed)),
                stencil: wgpu::StencilState::default(),
                bias: wgpu::DepthBiasState::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: target.sample_count,
                alpha_to_coverage_enabled: pipeline.output == Output::Coverage,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options,
                targets: &[Some(color_state(pipeline.output, target.color_format))],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn compare(test: DepthTest, is_reversed: bool) -> CompareFunction {
    match (test, is_reversed) {
        (DepthTest::Nearer, false) | (DepthTest::Farther, true) => CompareFunction::Less,
        (DepthTest::Nearer, true) | (DepthTest::Farther, false) => CompareFunction::Greater,
        (DepthTest::NearerOrEqual, false) => CompareFunction::LessEqual,
        (DepthTest::NearerOrEqual, true) => CompareFunction::GreaterEqual,
    }
}

fn color_state(output: Output, format: wgpu::TextureFormat) -> wgpu::ColorTargetState {
    let write_mask = match output {
        Output::Replace | Output::Blend => wgpu::ColorWrites::ALL,
        Output::Coverage => wgpu::ColorWrites::COLOR,
        Output::Nothing => wgpu::ColorWrites::empty(),
    };
    let blend = (output == Output::Blend).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    wgpu::ColorTargetState { format, blend, write_mask }
}
