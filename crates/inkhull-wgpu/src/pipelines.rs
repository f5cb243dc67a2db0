//! Turns the plan's pipelines into wgpu's, each when it is first drawn with: compiling them is most of the time
//! that a single picture takes.

use std::collections::HashMap;

use inkhull_core::plan::{Cull, DepthTest, Instance, Output, Pipeline, Program, Vertex};
use wgpu::CompareFunction;

use crate::Target;
use crate::layers::{LAYER_DEPTH_FORMAT, LAYER_FORMAT};

const STROKE_WGSL: &str = concat!(include_str!("shaders/frame.wgsl"), include_str!("shaders/stroke.wgsl"));
const MESH_WGSL: &str = concat!(include_str!("shaders/frame.wgsl"), include_str!("shaders/mesh.wgsl"));

const MESH_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Uint32x4],
    }),
];

#[derive(Debug)]
pub(crate) struct Pipelines {
    target: Target,
    pub bind_group_layout: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    stroke_module: Option<wgpu::ShaderModule>,
    mesh_module: Option<wgpu::ShaderModule>,
    made: HashMap<Pipeline, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, target: Target) -> Self {
        let uniforms = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let entry = |binding, ty, visibility| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let bind_group_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("inkhull frame"),
            entries: &[
                entry(0, uniforms, wgpu::ShaderStages::VERTEX_FRAGMENT),
                entry(1, texture, wgpu::ShaderStages::VERTEX),
                entry(2, texture, wgpu::ShaderStages::FRAGMENT),
                entry(3, texture, wgpu::ShaderStages::FRAGMENT),
                entry(4, texture, wgpu::ShaderStages::FRAGMENT),
            ],
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("inkhull outlines"),
            bind_group_layouts: &[Some(&bind_group_layout)],
            immediate_size: 0,
        });
        Self { target, bind_group_layout, layout, stroke_module: None, mesh_module: None, made: HashMap::new() }
    }

    pub fn get(&mut self, device: &wgpu::Device, pipeline: Pipeline) -> wgpu::RenderPipeline {
        if let Some(made) = self.made.get(&pipeline) {
            return made.clone();
        }
        let made = self.make(device, pipeline);
        self.made.insert(pipeline, made.clone());
        made
    }

    fn make(&mut self, device: &wgpu::Device, pipeline: Pipeline) -> wgpu::RenderPipeline {
        let [vertex, fragment] = pipeline.program.entry_points();
        let (module, wgsl, buffers): (_, _, &[_]) = match pipeline.program {
            Program::Stroke(_) | Program::ElectNearest | Program::ElectFullest(_) => {
                (&mut self.stroke_module, STROKE_WGSL, &[])
            }
            Program::Group | Program::Shell | Program::Rim => (&mut self.mesh_module, MESH_WGSL, &MESH_BUFFERS),
        };
        let module = &*module.get_or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(wgsl.into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("inkhull outlines"), source })
        });
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants: &pipeline.constants(), ..Default::default() };
        let target = match pipeline.program {
            Program::Group | Program::ElectNearest | Program::ElectFullest(_) => {
                Target { color_format: LAYER_FORMAT, depth_format: LAYER_DEPTH_FORMAT, sample_count: 1, ..self.target }
            }
            Program::Stroke(_) | Program::Shell | Program::Rim => self.target,
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: compilation_options.clone(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: match pipeline.cull {
                    Cull::None => None,
                    Cull::Clockwise => Some(wgpu::Face::Back),
                    Cull::CounterClockwise => Some(wgpu::Face::Front),
                },
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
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
