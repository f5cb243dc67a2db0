//! A host program that knows nothing of inkhull but its public pass.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use inkhull_wgpu::glam::dcamera::rh::{proj::directx, view};
use inkhull_wgpu::glam::{DMat4, DVec3, UVec2, Vec4, dvec3};
use inkhull_wgpu::{OutlinePass, Style, Target, View};
use wgpu::util::DeviceExt;

use crate::given::Given;
use crate::shapes::Shape;

pub const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// One device, for one test at a time: OpenGL cannot be shared between threads.
pub fn gpu() -> MutexGuard<'static, (wgpu::Device, wgpu::Queue)> {
    static GPU: LazyLock<Mutex<(wgpu::Device, wgpu::Queue)>> = LazyLock::new(|| {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .expect("`cargo xtask test` installs an adapter");
        let limits = wgpu::Limits::downlevel_webgl2_defaults();
        Mutex::new(
            pollster::block_on(
                adapter.request_device(&wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() }),
            )
            .unwrap(),
        )
    });
    GPU.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone)]
pub struct Object {
    pub shape: Shape,
    pub world_from_mesh: DMat4,
    /// Premultiplied.
    pub color: Vec4,
    pub style: Style,
    pub group: u32,
    pub is_one_sided: bool,
    /// How the pass is told of it, where that is not simply as `shape`.
    pub given: Given,
}

impl Object {
    /// Blue, with a red line of 4 px, unless `fields` says otherwise: `"width=8 method=hull"`.
    pub fn new(shape: Shape, fields: &str) -> Self {
        let mut style = Style::default();
        for field in ["width=4", "color=red"].into_iter().chain(fields.split_whitespace()) {
            let (name, value) = field.split_once('=').unwrap();
            style.set(name, value).unwrap();
        }
        Self {
            shape,
            world_from_mesh: DMat4::IDENTITY,
            color: Vec4::new(0.0, 0.0, 1.0, 1.0),
            style,
            group: 0,
            is_one_sided: false,
            given: Given::default(),
        }
    }

    /// Green, with no line.
    pub fn prop(shape: Shape) -> Self {
        Self { color: Vec4::new(0.0, 1.0, 0.0, 1.0), group: 99, ..Self::new(shape, "method=none") }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Host {
    pub size_px: UVec2,
    pub pixel_ratio: f32,
    pub eye: DVec3,
    pub target: DVec3,
    pub is_orthographic: bool,
    pub is_depth_reversed: bool,
    pub sample_count: u32,
    /// Premultiplied. The target is called opaque when this is.
    pub background: wgpu::Color,
    /// Whether the GPU tests every edge.
    pub is_crowd: bool,
    pub is_depth_needed: bool,
    /// Where the viewport starts in a target that is that much larger.
    pub origin_px: UVec2,
}

pub const HOST: Host = Host {
    size_px: UVec2::new(256, 256),
    pixel_ratio: 1.0,
    eye: dvec3(3.6, 2.9, 5.5),
    target: DVec3::ZERO,
    is_orthographic: false,
    is_depth_reversed: true,
    sample_count: 4,
    background: wgpu::Color::TRANSPARENT,
    is_crowd: false,
    is_depth_needed: true,
    origin_px: UVec2::ZERO,
};
pub const FRONT: Host = Host { eye: dvec3(0.0, 0.0, 7.0), ..HOST };

impl Host {
    /// This host with each way onto the frame: elected with and without multisampling, and direct.
    pub fn each_way(self) -> [Self; 3] {
        let plain = Self { is_depth_reversed: false, ..self };
        [self, Self { sample_count: 1, ..plain }, Self { background: wgpu::Color::BLACK, ..plain }]
    }

    /// Each way, with the edges tested on the CPU and then on the GPU.
    pub fn each_way_and_search(self) -> impl Iterator<Item = Self> {
        self.each_way().into_iter().chain(Self { is_crowd: true, ..self }.each_way())
    }

    pub fn is_direct(&self) -> bool {
        self.background.a == 1.0 && self.sample_count > 1
    }

    pub fn near(&self) -> f64 {
        self.eye.distance(self.target) / 20.0
    }

    /// The picture is 0.6 of the target's distance high.
    pub fn view(&self) -> View {
        let (top, aspect) =
            (self.eye.distance(self.target) * 0.3, f64::from(self.size_px.x) / f64::from(self.size_px.y));
        let (near, far) = if self.is_depth_reversed {
            (self.near() * 200.0, self.near())
        } else {
            (self.near(), self.near() * 200.0)
        };
        let clip_from_view = if self.is_orthographic {
            directx::orthographic(-top * aspect, top * aspect, -top, top, near, far)
        } else {
            directx::perspective(2.0 * 0.3_f64.atan(), aspect, near, far)
        };
        let view = View::new(view::look_at_mat4(self.eye, self.target, DVec3::Y), clip_from_view, self.size_px);
        View { pixel_ratio: self.pixel_ratio, origin_px: self.origin_px, ..view }
    }

    pub fn pass(&self, device: &wgpu::Device) -> OutlinePass {
        let Self { sample_count, is_depth_reversed, .. } = *self;
        let target = Target {
            sample_count,
            is_depth_reversed,
            is_opaque: self.background.a == 1.0,
            ..Target::new(COLOR_FORMAT, DEPTH_FORMAT)
        };
        let mut outlines = OutlinePass::new(device, &target).unwrap();
        outlines.set_cpu_budget_ms(if self.is_crowd { 0.0 } else { f32::INFINITY });
        outlines.set_depth_needed(self.is_depth_needed);
        outlines
    }

    pub fn draw(&self, objects: &[Object]) -> Image {
        let gpu = gpu();
        let (device, queue) = &*gpu;
        let Self { sample_count, is_depth_reversed, .. } = *self;
        let mut outlines = self.pass(device);
        let items: Vec<_> = objects.iter().map(|object| object.item(&gpu, &mut outlines)).collect();
        let mut encoder = device.create_command_encoder(&Default::default());
        outlines.prepare(device, queue, &mut encoder, &self.view(), &items).unwrap();

        let resolved = self.attachment(device, COLOR_FORMAT, 1);
        let samples = (sample_count > 1).then(|| self.attachment(device, COLOR_FORMAT, sample_count));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples.as_ref().unwrap_or(&resolved),
                depth_slice: None,
                resolve_target: samples.as_ref().map(|_| &resolved),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(self.background), store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.attachment(device, DEPTH_FORMAT, sample_count),
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(f32::from(!is_depth_reversed)),
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let (origin_px, size_px) = (self.origin_px.as_vec2(), self.size_px.as_vec2());
        pass.set_viewport(origin_px.x, origin_px.y, size_px.x, size_px.y, 0.0, 1.0);
        let (opaque, translucent): (Vec<_>, Vec<_>) = objects.iter().partition(|object| object.color.w == 1.0);
        opaque.into_iter().for_each(|object| self.draw_surface(device, &mut pass, object));
        outlines.render(&mut pass);
        translucent.into_iter().for_each(|object| self.draw_surface(device, &mut pass, object));
        drop(pass);
        self.read(device, queue, encoder, resolved.texture())
    }

    fn attachment(&self, device: &wgpu::Device, format: wgpu::TextureFormat, sample_count: u32) -> wgpu::TextureView {
        let readable = if format == COLOR_FORMAT && sample_count == 1 {
            wgpu::TextureUsages::COPY_SRC
        } else {
            wgpu::TextureUsages::empty()
        };
        let [width, height] = (self.origin_px + self.size_px).into();
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | readable,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        texture.create_view(&Default::default())
    }

    fn draw_surface(&self, device: &wgpu::Device, pass: &mut wgpu::RenderPass, object: &Object) {
        let module = &device.create_shader_module(wgpu::include_wgsl!("host.wgsl"));
        let attributes = &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4];
        let buffers =
            &[Some(wgpu::VertexBufferLayout { array_stride: 32, step_mode: wgpu::VertexStepMode::Vertex, attributes })];
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let targets = &[Some(wgpu::ColorTargetState { blend, ..COLOR_FORMAT.into() })];
        pass.set_pipeline(&device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
            primitive: wgpu::PrimitiveState {
                cull_mode: object.is_one_sided.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(object.color.w == 1.0),
                depth_compare: Some(if self.is_depth_reversed {
                    wgpu::CompareFunction::Greater
                } else {
                    wgpu::CompareFunction::Less
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.sample_count, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        }));
        let view = self.view();
        let clip_from_mesh = view.clip_from_view * view.view_from_world * object.world_from_mesh;
        let corners =
            object.shape.corners().filter(|corners| corners.iter().all(|corner| corner.is_finite())).flatten();
        let vertices: Vec<[Vec4; 2]> =
            corners.map(|at| [(clip_from_mesh * at.as_dvec3().extend(1.0)).as_vec4(), object.color]).collect();
        let contents = bytemuck::cast_slice(&vertices);
        let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage: wgpu::BufferUsages::VERTEX,
        });
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(0..vertices.len() as u32, 0..1);
    }

    fn read(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        mut encoder: wgpu::CommandEncoder,
        texture: &wgpu::Texture,
    ) -> Image {
        let size = u64::from(self.size_px.element_product()) * 4;
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer =
            &device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(self.size_px.x * 4), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: self.origin_px.x, y: self.origin_px.y, z: 0 },
                ..texture.as_image_copy()
            },
            wgpu::TexelCopyBufferInfo { buffer, layout },
            wgpu::Extent3d { width: self.size_px.x, height: self.size_px.y, depth_or_array_layers: 1 },
        );
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let bytes = buffer.get_mapped_range(..).unwrap();
        let pixels =
            bytes.as_chunks::<4>().0.iter().map(|pixel| Vec4::from_array(pixel.map(f32::from)) / 255.0).collect();
        Image { width_px: self.size_px.x as usize, pixels }
    }
}

/// Premultiplied, from 0 to 1, top row first.
#[derive(Clone, PartialEq)]
pub struct Image {
    pub width_px: usize,
    pub pixels: Vec<Vec4>,
}

impl Image {
    pub fn row(&self, y: usize) -> &[Vec4] {
        &self.pixels[y * self.width_px..][..self.width_px]
    }

    /// Writes it for a person to look at, under the running test's name.
    pub fn saved(&self) -> String {
        let test = std::thread::current().name().unwrap_or("picture").replace(':', "-");
        let path = format!("{}/{test}.png", env!("CARGO_TARGET_TMPDIR"));
        let (width, height) = (self.width_px as u32, (self.pixels.len() / self.width_px) as u32);
        let mut encoder = png::Encoder::new(std::fs::File::create(&path).unwrap(), width, height);
        encoder.set_color(png::ColorType::Rgb);
        let bytes = self.pixels.iter().flat_map(|pixel| (pixel.truncate() * 255.0).as_u8vec3().to_array());
        encoder.write_header().unwrap().write_image_data(&bytes.collect::<Vec<_>>()).unwrap();
        path
    }

    pub fn column(&self, x: usize) -> Vec<Vec4> {
        self.pixels[x..].iter().step_by(self.width_px).copied().collect()
    }
}

/// The amount of red.
pub fn ink(pixels: &[Vec4]) -> f32 {
    pixels.iter().map(|pixel| pixel.x).sum()
}
