//! Draws a model's own surfaces: base colour, textures, vertex colours, emission and alpha, under simple light.

mod materials;
mod meshes;
mod pipelines;

use std::collections::HashMap;
use std::ops::Range;

use glam::{DMat4, DVec3, Mat4};
use inkhull_core::sort;
use inkhull_scene::{AlphaMode, Bounds, Material, Primitive, Scene, Texture};
use inkhull_wgpu::{Target, View};

use crate::model::Shape;
use crate::{Gpu, Model, RenderError, Shading};
use materials::Materials;
use meshes::MeshBuffers;
use pipelines::{Pipelines, Variant};

/// Mesa's software driver keeps about 100 bytes for each triangle until its pass ends.
const SOFTWARE_TRIANGLES_PER_PASS: u32 = 1 << 20;

/// The first three rows of a view-from-mesh matrix.
type Instance = [[f32; 4]; 3];

#[derive(Debug)]
pub(crate) struct Surfaces {
    pipelines: Pipelines,
    materials: Materials,
    meshes: HashMap<Shape, MeshBuffers>,
    projection: wgpu::Buffer,
    view_group: wgpu::BindGroup,
    instances: Option<wgpu::Buffer>,
    triangles_per_pass: u32,
    /// For each pass, its triangles and its calls.
    opaque: Vec<(u32, Vec<Call>)>,
    translucent: Vec<Call>,
}

#[derive(Clone, Debug)]
struct Call {
    pipeline: wgpu::RenderPipeline,
    material: wgpu::BindGroup,
    shape: Shape,
    triangles: Range<u32>,
    instances: Range<u32>,
    view_z: f64,
}

impl Surfaces {
    pub fn new(gpu: &Gpu, target: Target) -> Self {
        let pipelines = Pipelines::new(&gpu.device, target);
        let projection = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("inkhull projection"),
            size: size_of::<Mat4>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let view_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("inkhull view"),
            layout: &pipelines.view_layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: projection.as_entire_binding() }],
        });
        let is_software = cfg!(feature = "native") && gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let (materials, meshes) = (Materials::default(), HashMap::new());
        Self {
            pipelines,
            materials,
            meshes,
            projection,
            view_group,
            instances: None,
            triangles_per_pass: if is_software { SOFTWARE_TRIANGLES_PER_PASS } else { u32::MAX },
            opaque: Vec::new(),
            translucent: Vec::new(),
        }
    }

    pub fn forget_scene(&mut self) {
        self.materials = Materials::default();
        self.meshes.clear();
    }

    pub fn forget_pose(&mut self) {
        for (shape, buffers) in &mut self.meshes {
            buffers.is_posed &= shape.deformed_by_node.is_none();
        }
    }

    /// `solids` tells, by mesh, those that show no back from outside.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        model: &Model,
        shading: Shading,
        view: &View,
        solids: &[bool],
    ) -> Result<(), RenderError> {
        let scene = model.scene();
        let mut placed = Vec::with_capacity(model.placements.len());
        for placement in model.placements.iter().filter(|it| !scene.meshes[it.mesh].triangles.is_empty()) {
            let shape = Shape::of(placement);
            let centre = meshes::upload(&mut self.meshes, gpu, scene, placement)?.centre;
            let view_from_mesh =
                view.view_from_world * placement.world_from_mesh * DMat4::from_translation(centre.into());
            placed.push((shape, view_from_mesh.determinant() < 0.0, view_from_mesh));
        }
        sort::sort_by_key(&mut placed, |&(shape, is_mirrored, _)| (shape, is_mirrored));
        let instances: Vec<Instance> =
            placed.iter().map(|(.., it)| [0, 1, 2].map(|row| it.row(row).as_vec4().to_array())).collect();
        match &self.instances {
            Some(buffer) if buffer.size() >= size_of_val(&instances[..]) as u64 => {
                gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(&instances));
            }
            _ => self.instances = Some(gpu.buffer("inkhull instances", &instances, wgpu::BufferUsages::VERTEX)?),
        }
        gpu.queue.write_buffer(&self.projection, 0, bytemuck::bytes_of(&view.clip_from_view.as_mat4()));

        self.opaque = vec![(0, Vec::new())];
        self.translucent.clear();
        let (plain, mut start) = (Material::default(), 0);
        let is_seen_whole = model.bounds().is_some_and(|bounds| is_past_near_plane(bounds, view));
        for run in placed.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (shape, is_mirrored, _) = run[0];
            let mesh = &scene.meshes[shape.mesh];
            let material_of =
                |primitive: &Primitive| primitive.material.map_or(&plain, |index| &scene.materials[index]);
            // Culling halves the triangles to fill. A pose may turn a surface inside out.
            let hides_backs = is_seen_whole
                && solids[shape.mesh]
                && shape.deformed_by_node.is_none()
                && mesh.primitives.iter().all(|primitive| material_of(primitive).alpha == AlphaMode::Opaque);
            for primitive in &mesh.primitives {
                let material = material_of(primitive);
                let variant = Variant::new(mesh, material, shading, is_mirrored, hides_backs);
                let call = Call {
                    pipeline: self.pipelines.get(&gpu.device, variant),
                    material: self.materials.get(gpu, &self.pipelines.material_layout, scene, primitive.material)?,
                    shape,
                    triangles: primitive.triangles.clone(),
                    instances: start..start + run.len() as u32,
                    view_z: 0.0,
                };
                if material.alpha == AlphaMode::Blend {
                    self.translucent.extend(run.iter().zip(start..).map(|((.., view_from_mesh), instance)| Call {
                        instances: instance..instance + 1,
                        view_z: view_from_mesh.w_axis.z,
                        ..call.clone()
                    }));
                } else {
                    self.push_opaque(&call);
                }
            }
            start += run.len() as u32;
        }
        sort::sort_by(&mut self.translucent, |a, b| a.view_z.total_cmp(&b.view_z));
        Ok(())
    }

    fn push_opaque(&mut self, call: &Call) {
        let (copies, end) = (call.instances.len() as u32, call.triangles.end);
        let step = (self.triangles_per_pass / copies).max(1);
        for start in call.triangles.clone().step_by(step as usize) {
            let count = step.min(end - start);
            let call = Call { triangles: start..start + count, ..call.clone() };
            match self.opaque.last_mut().filter(|(sum, _)| *sum < self.triangles_per_pass) {
                Some((sum, calls)) => {
                    *sum = sum.saturating_add(count * copies);
                    calls.push(call);
                }
                None => self.opaque.push((count * copies, vec![call])),
            }
        }
    }

    /// How many passes the opaque surfaces take: at least 1.
    pub fn pass_count(&self) -> usize {
        self.opaque.len()
    }

    pub fn has_translucent(&self) -> bool {
        !self.translucent.is_empty()
    }

    /// A texture as surfaces sample it.
    pub fn texture(&mut self, gpu: &Gpu, scene: &Scene, texture: Texture) -> (wgpu::TextureView, wgpu::Sampler) {
        self.materials.texture(gpu, scene, Some(texture))
    }

    pub fn render_opaque(&self, pass: &mut wgpu::RenderPass<'_>, number: usize) {
        self.render(pass, &self.opaque[number].1);
    }

    pub fn render_translucent(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.render(pass, &self.translucent);
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>, calls: &[Call]) {
        let Some(instances) = self.instances.as_ref().filter(|_| !calls.is_empty()) else { return };
        pass.set_bind_group(0, &self.view_group, &[]);
        pass.set_vertex_buffer(0, instances.slice(..));
        for call in calls {
            pass.set_pipeline(&call.pipeline);
            pass.set_bind_group(1, &call.material, &[]);
            self.meshes[&call.shape].bind(pass);
            pass.draw_indexed(call.triangles.start * 3..call.triangles.end * 3, 0, call.instances.clone());
        }
    }
}

/// Whether the near plane, where the reversed depth is 1, cuts nothing of a box open.
fn is_past_near_plane(bounds: Bounds, view: &View) -> bool {
    let clip_from_world = view.clip_from_view * view.view_from_world;
    let plane = clip_from_world.row(3) - clip_from_world.row(2);
    plane.dot(DVec3::select(plane.truncate().cmpgt(DVec3::ZERO), bounds.min, bounds.max).extend(1.0)) > 0.0
}
