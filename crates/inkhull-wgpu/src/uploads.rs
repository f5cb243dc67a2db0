//! The buffers and the texture that a plan's data goes into. They only grow, so steady frames create nothing.

use std::collections::HashMap;

use inkhull_core::glam::UVec2;
use inkhull_core::plan::{GeometryKind, Uniforms};
use inkhull_core::{FramePlan, MeshId, Planner};
use wgpu::BufferUsages;

use crate::PassError;

pub(crate) fn texture_2d(
    device: &wgpu::Device,
    label: &str,
    size_px: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size_px.x, height: size_px.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}

fn buffer(
    device: &wgpu::Device,
    label: &'static str,
    size: usize,
    usage: BufferUsages,
) -> Result<wgpu::Buffer, PassError> {
    PassError::check(label, size as u64, device.limits().max_buffer_size)?;
    let usage = usage | BufferUsages::COPY_DST;
    Ok(device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size: size as u64,
        usage,
        mapped_at_creation: false,
    }))
}

#[derive(Debug)]
pub(crate) struct MeshBuffers {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    is_stale: bool,
}

#[derive(Debug)]
pub(crate) struct Uploads {
    pub uniforms: wgpu::Buffer,
    pub data: wgpu::TextureView,
    pub instances: wgpu::Buffer,
    /// Two triangles for each stroke. Plain indexed quads are several times faster than instances on some GPUs.
    pub quad_indices: wgpu::Buffer,
    meshes: HashMap<(MeshId, GeometryKind), MeshBuffers>,
}

impl Uploads {
    pub fn new(device: &wgpu::Device) -> Self {
        let small = |size: usize, usage| {
            let usage = usage | BufferUsages::COPY_DST;
            let label = Some("inkhull frame");
            device.create_buffer(&wgpu::BufferDescriptor { label, size: size as u64, usage, mapped_at_creation: false })
        };
        Self {
            uniforms: small(size_of::<Uniforms>(), BufferUsages::UNIFORM),
            data: Self::data_texture(device, 1),
            instances: small(4, BufferUsages::VERTEX),
            quad_indices: small(4, BufferUsages::INDEX),
            meshes: HashMap::new(),
        }
    }

    fn data_texture(device: &wgpu::Device, rows: u32) -> wgpu::TextureView {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let size = UVec2::new(FramePlan::DATA_WIDTH as u32, rows);
        texture_2d(device, "inkhull strokes", size, wgpu::TextureFormat::Rgba32Uint, usage)
    }

    /// Returns whether [`Uploads::data`] is a new texture.
    pub fn write_frame(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        plan: &FramePlan,
    ) -> Result<bool, PassError> {
        let instances: &[u8] = bytemuck::cast_slice(&plan.instances);
        if self.instances.size() < instances.len() as u64 {
            self.instances = buffer(device, "instances", instances.len().next_power_of_two(), BufferUsages::VERTEX)?;
        }
        if self.quad_indices.size() < u64::from(plan.stroke_count) * size_of::<[u32; 6]>() as u64 {
            let quad = |stroke: u32| [0, 1, 2, 2, 1, 3].map(|corner| stroke * 4 + corner);
            let quads: Vec<[u32; 6]> = (0..plan.stroke_count.next_power_of_two()).map(quad).collect();
            self.quad_indices = buffer(device, "strokes", size_of_val(&quads[..]), BufferUsages::INDEX)?;
            queue.write_buffer(&self.quad_indices, 0, bytemuck::cast_slice(&quads));
        }
        let (rows, max_rows) =
            ((plan.data.len() / FramePlan::DATA_WIDTH) as u32, device.limits().max_texture_dimension_2d);
        PassError::check("rows of strokes", rows.into(), max_rows.into())?;
        let is_new = self.data.texture().height() < rows;
        if is_new {
            self.data = Self::data_texture(device, rows.next_power_of_two().min(max_rows));
        }

        queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&plan.uniforms));
        queue.write_buffer(&self.instances, 0, instances);
        let bytes_per_row = Some((FramePlan::DATA_WIDTH * size_of::<[u32; 4]>()) as u32);
        queue.write_texture(
            self.data.texture().as_image_copy(),
            bytemuck::cast_slice(&plan.data),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
            wgpu::Extent3d { height: rows, ..self.data.texture().size() },
        );
        Ok(is_new)
    }

    /// Uploads a form of a mesh, unless it is there and up to date.
    pub fn mesh(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        planner: &Planner,
        key @ (mesh, kind): (MeshId, GeometryKind),
    ) -> Result<&MeshBuffers, PassError> {
        if self.meshes.get(&key).is_none_or(|buffers| buffers.is_stale) {
            let geometry = planner.geometry(mesh, kind)?;
            let mut buffers = match self.meshes.remove(&key) {
                Some(buffers) => buffers,
                None => {
                    let indices = buffer(device, "mesh indices", size_of_val(geometry.triangles), BufferUsages::INDEX)?;
                    queue.write_buffer(&indices, 0, bytemuck::cast_slice(geometry.triangles));
                    let vertices =
                        buffer(device, "mesh vertices", size_of_val(&geometry.vertices[..]), BufferUsages::VERTEX)?;
                    MeshBuffers { vertices, indices, is_stale: true }
                }
            };
            queue.write_buffer(&buffers.vertices, 0, bytemuck::cast_slice(&geometry.vertices));
            buffers.is_stale = false;
            self.meshes.insert(key, buffers);
        }
        Ok(&self.meshes[&key])
    }

    pub fn mark_stale(&mut self, mesh: MeshId) {
        for kind in [GeometryKind::Welded, GeometryKind::Shaded] {
            self.meshes.entry((mesh, kind)).and_modify(|buffers| buffers.is_stale = true);
        }
    }

    pub fn remove(&mut self, mesh: MeshId) {
        for kind in [GeometryKind::Welded, GeometryKind::Shaded] {
            self.meshes.remove(&(mesh, kind));
        }
    }
}
