//! The buffers and the textures that a plan's data goes into. They only grow, so steady frames create nothing.

use std::collections::HashMap;

use inkhull_core::glam::UVec2;
use inkhull_core::plan::{GeometryKind, Table, Uniforms, quad_indices};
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
    /// Each with the version that it holds.
    tables: [(wgpu::TextureView, u32); Table::COUNT],
    quads: Option<wgpu::Buffer>,
    meshes: HashMap<(MeshId, GeometryKind), MeshBuffers>,
}

fn table_texture(device: &wgpu::Device, rows: u32) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    texture_2d(device, "inkhull table", UVec2::new(Table::WIDTH as u32, rows), wgpu::TextureFormat::Rgba32Uint, usage)
}

impl Uploads {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("inkhull frame"),
            size: size_of::<Uniforms>() as u64,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let tables = std::array::from_fn(|_| (table_texture(device, 1), 0));
        Self { uniforms, tables, quads: None, meshes: HashMap::new() }
    }

    pub fn tables(&self) -> impl Iterator<Item = &wgpu::TextureView> {
        self.tables.iter().map(|(view, _)| view)
    }

    /// Writes the uniforms, and the tables that have changed. Returns whether any has a new texture.
    pub fn write_frame(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        plan: &mut FramePlan,
    ) -> Result<bool, PassError> {
        let (max_rows, mut is_new) = (device.limits().max_texture_dimension_2d, false);
        for table in &plan.tables {
            PassError::check("rows of strokes, edges or instances", table.rows() as u64, max_rows.into())?;
        }
        queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&plan.uniforms));
        for (table, (view, version)) in plan.tables.iter_mut().zip(&mut self.tables) {
            let rows = table.rows() as u32;
            if std::mem::replace(version, table.version()) == table.version() || rows == 0 {
                continue;
            }
            if view.texture().height() < rows {
                (*view, is_new) = (table_texture(device, (2 * rows).min(max_rows)), true);
            }
            let bytes_per_row = Some((Table::WIDTH * size_of::<[u32; 4]>()) as u32);
            queue.write_texture(
                view.texture().as_image_copy(),
                bytemuck::cast_slice(table.padded(0)),
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
                wgpu::Extent3d { height: rows, ..view.texture().size() },
            );
        }
        Ok(is_new)
    }

    /// The indices of at least this many quads.
    pub fn quads(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, count: u32) -> Result<wgpu::Buffer, PassError> {
        let needed_bytes = u64::from(count) * size_of::<[u32; 6]>() as u64;
        if let Some(quads) = self.quads.as_ref().filter(|quads| quads.size() >= needed_bytes) {
            return Ok(quads.clone());
        }
        let indices = quad_indices(count + count / 2 + 256);
        let quads = buffer(device, "strokes", size_of_val(&indices[..]), BufferUsages::INDEX)?;
        queue.write_buffer(&quads, 0, bytemuck::cast_slice(&indices));
        Ok(self.quads.insert(quads).clone())
    }

    /// Uploads a form of a mesh, unless it is there and up to date.
    pub fn mesh(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        planner: &mut Planner,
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
        for kind in GeometryKind::ALL {
            self.meshes.entry((mesh, kind)).and_modify(|buffers| buffers.is_stale = true);
        }
    }

    pub fn remove(&mut self, mesh: MeshId) {
        for kind in GeometryKind::ALL {
            self.meshes.remove(&(mesh, kind));
        }
    }
}
