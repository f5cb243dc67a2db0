//! The host's own textures and buffers, checked before wgpu sees them.

use inkhull_core::glam::{Affine2, Mat3};
use wgpu::util::DeviceExt;

use crate::PassError;

/// A texture whose alpha cuts a mesh's shape, as on a card of leaves.
#[derive(Clone, Copy, Debug)]
pub struct CutOut<'a> {
    /// A 2D texture that can be filtered.
    pub texture: &'a wgpu::Texture,
    /// How the host samples it; not a comparison sampler.
    pub sampler: &'a wgpu::Sampler,
    /// Applied to the mesh's texture coordinates.
    pub texture_from_uv: Affine2,
    /// The surface is where alpha is at least this.
    pub cutoff: f32,
}

impl CutOut<'_> {
    pub(crate) fn bind(
        &self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
    ) -> Result<wgpu::BindGroup, PassError> {
        let texture = self.texture;
        let sample_type = texture.format().sample_type(None, Some(device.features()));
        let is_plain = texture.dimension() == wgpu::TextureDimension::D2 && texture.size().depth_or_array_layers == 1;
        if !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
            return Err(PassError::Texture("have the usage TEXTURE_BINDING"));
        }
        if !is_plain || texture.sample_count() != 1 {
            return Err(PassError::Texture("be 2D, with one layer and one sample"));
        }
        if sample_type != Some(wgpu::TextureSampleType::Float { filterable: true }) {
            return Err(PassError::Texture("have a format that can be filtered"));
        }
        let rows = [0, 1].map(|row| Mat3::from(self.texture_from_uv).row(row).extend(self.cutoff));
        let uniforms = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("inkhull cut-out"),
            contents: bytemuck::cast_slice(&rows),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let resources = [
            wgpu::BindingResource::TextureView(&view),
            wgpu::BindingResource::Sampler(self.sampler),
            uniforms.as_entire_binding(),
        ];
        Ok(crate::pipelines::bind_group(device, layout, resources.into()))
    }
}

/// A mesh's positions in a buffer of the host's, such as a compute shader writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PoseBuffer {
    /// It has the usage `VERTEX`, and three `f32` for each vertex that the mesh was made from, in the same order.
    pub buffer: wgpu::Buffer,
    /// Where the first position starts; a multiple of 4.
    pub offset_bytes: u64,
    /// From one position to the next; a multiple of 4, from 12.
    pub stride_bytes: u32,
}

impl PoseBuffer {
    pub(crate) fn check(&self, vertex_count: usize, limits: &wgpu::Limits) -> Result<(), PassError> {
        let strides = 12..=limits.max_vertex_buffer_array_stride;
        let span_bytes = (vertex_count as u64).saturating_sub(1) * u64::from(self.stride_bytes) + 12;
        if !self.buffer.usage().contains(wgpu::BufferUsages::VERTEX) {
            Err(PassError::Buffer("have the usage VERTEX"))
        } else if !self.offset_bytes.is_multiple_of(4) || !self.stride_bytes.is_multiple_of(4) {
            Err(PassError::Buffer("have an offset and a stride that are multiples of 4"))
        } else if !strides.contains(&self.stride_bytes) {
            Err(PassError::Buffer("have a stride from 12 up to the device's limit"))
        } else if self.offset_bytes.saturating_add(span_bytes) > self.buffer.size() {
            Err(PassError::Buffer("hold every vertex of the mesh"))
        } else {
            Ok(())
        }
    }
}
