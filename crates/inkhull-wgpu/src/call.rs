//! A draw with its GPU objects looked up.

use std::ops::Range;

#[derive(Debug)]
pub(crate) struct Call {
    pub pipeline: wgpu::RenderPipeline,
    pub cut_out: Option<wgpu::BindGroup>,
    /// With the byte at which they start.
    pub vertices: Option<(wgpu::Buffer, u64)>,
    pub indices: Option<wgpu::Buffer>,
    /// Of the indices if there are any, or else of the vertices.
    pub range: Range<u32>,
    pub instances: Range<u32>,
}

/// The draws of one render pass.
#[derive(Debug)]
pub(crate) struct Calls {
    pub bind_group: wgpu::BindGroup,
    pub calls: Vec<Call>,
}

impl Calls {
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(0, &self.bind_group, &[]);
        for call in self.calls.iter().filter(|call| !call.range.is_empty()) {
            pass.set_pipeline(&call.pipeline);
            if let Some(cut_out) = &call.cut_out {
                pass.set_bind_group(1, cut_out, &[]);
            }
            if let Some((vertices, offset)) = &call.vertices {
                pass.set_vertex_buffer(0, vertices.slice(offset..));
            }
            if let Some(indices) = &call.indices {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(call.range.clone(), 0, call.instances.clone());
            } else {
                pass.draw(call.range.clone(), call.instances.clone());
            }
        }
    }
}
