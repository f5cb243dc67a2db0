//! A wgpu program that draws one mesh off screen. It knows nothing of outlines.

use std::error::Error;
use std::f32::consts::TAU;

use bytemuck::cast_slice;
use inkhull_wgpu::glam::dcamera::rh::{proj::directx, view};
use inkhull_wgpu::glam::{DMat4, DVec3, Quat, UVec2, Vec2, Vec3, dvec3};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLE_COUNT: u32 = 4;

#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn torus(rings: u32, sides: u32) -> Self {
        let mut mesh = Self::default();
        for (ring, side) in (0..rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
            let turn = Quat::from_rotation_y(TAU * ring as f32 / rings as f32);
            let normal = Vec2::from_angle(TAU * side as f32 / sides as f32).extend(0.0);
            mesh.positions.push(turn * (Vec3::X * 0.7 + normal * 0.3));
            mesh.normals.push(turn * normal);
            let at = |along, round| (ring + along) % rings * sides + (side + round) % sides;
            mesh.triangles.extend([[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]]);
        }
        mesh
    }
}

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub size_px: UVec2,
    pub index_count: u32,
    /// The samples, their depths, and the picture that they resolve to.
    attachments: [wgpu::TextureView; 3],
    /// Positions, normals, indices, and the camera.
    buffers: [wgpu::Buffer; 4],
    camera: wgpu::BindGroup,
    pub surface: wgpu::RenderPipeline,
}

impl Host {
    pub fn new(mesh: &Mesh, size_px: UVec2) -> Result<Self, Box<dyn Error>> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let attachment = |format, sample_count, usage| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: size_px.x, height: size_px.y, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
                texture_binding_view_dimension: None,
            });
            texture.create_view(&Default::default())
        };
        let attachments = [
            attachment(COLOR_FORMAT, SAMPLE_COUNT, TextureUsages::empty()),
            attachment(DEPTH_FORMAT, SAMPLE_COUNT, TextureUsages::empty()),
            attachment(COLOR_FORMAT, 1, TextureUsages::COPY_SRC),
        ];
        let buffer =
            |contents, usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        let buffers = [
            buffer(cast_slice(&mesh.positions), BufferUsages::VERTEX),
            buffer(cast_slice(&mesh.normals), BufferUsages::VERTEX),
            buffer(cast_slice(&mesh.triangles), BufferUsages::INDEX),
            buffer(&[0; 64], BufferUsages::UNIFORM | BufferUsages::COPY_DST),
        ];
        let ty =
            wgpu::BindingType::Buffer { ty: Default::default(), has_dynamic_offset: false, min_binding_size: None };
        let entries =
            &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::VERTEX, ty, count: None }];
        let camera_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffers[3].as_entire_binding() }];
        let camera =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &camera_layout, entries });
        let index_count = 3 * mesh.triangles.len() as u32;
        let surface = pipeline(&device, &camera_layout, wgpu::include_wgsl!("host.wgsl"), wgpu::Face::Back);
        Ok(Self { device, queue, size_px, index_count, surface, attachments, buffers, camera })
    }

    /// The placement and the projection of a camera that has gone this far round the mesh.
    pub fn camera(&self, angle_rad: f64) -> (DMat4, DMat4) {
        let (eye, size_px) = (dvec3(angle_rad.sin(), 0.6, angle_rad.cos()) * 2.8, self.size_px.as_dvec2());
        (view::look_at_mat4(eye, DVec3::ZERO, DVec3::Y), directx::perspective(0.6, size_px.x / size_px.y, 0.5, 10.0))
    }

    /// Begins the frame's pass, and draws the mesh in it.
    pub fn draw<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, clip_from_world: DMat4) -> wgpu::RenderPass<'a> {
        let ([samples, depths, picture], [positions, normals, indices, camera]) = (&self.attachments, &self.buffers);
        self.queue.write_buffer(camera, 0, cast_slice(&[clip_from_world.as_mat4()]));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples,
                depth_slice: None,
                resolve_target: Some(picture),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::WHITE), store: wgpu::StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depths,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.surface);
        pass.set_bind_group(0, &self.camera, &[]);
        pass.set_vertex_buffer(0, positions.slice(..));
        pass.set_vertex_buffer(1, normals.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.index_count, 0, 0..1);
        pass
    }

    /// Writes the last frame as a PNG. Its width must be a multiple of 64.
    pub fn save(&self, path: &str) -> Result<(), Box<dyn Error>> {
        let (picture, [width, height]) = (self.attachments[2].texture(), self.size_px.into());
        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(4 * width * height),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            picture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            picture.size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;

        let mut png = png::Encoder::new(std::fs::File::create(path)?, width, height);
        png.set_color(png::ColorType::Rgba);
        Ok(png.write_header()?.write_image_data(&buffer.get_mapped_range(..)?)?)
    }
}

/// A pipeline that draws the mesh, less the `culled` faces.
pub fn pipeline(
    device: &wgpu::Device,
    camera_layout: &wgpu::BindGroupLayout,
    shader: wgpu::ShaderModuleDescriptor,
    culled: wgpu::Face,
) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(shader);
    let attributes =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3].map(|it| [wgpu::VertexAttribute { offset: 0, ..it }]);
    let buffers = &attributes.each_ref().map(|attributes| {
        Some(wgpu::VertexBufferLayout { array_stride: 12, step_mode: wgpu::VertexStepMode::Vertex, attributes })
    });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(camera_layout)],
        ..Default::default()
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
        primitive: wgpu::PrimitiveState { cull_mode: Some(culled), ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: SAMPLE_COUNT, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR_FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
