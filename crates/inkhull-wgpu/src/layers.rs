//! The off-screen layers of a plan, and the bind groups that read them.

use inkhull_core::glam::UVec2;
use inkhull_core::plan::Layer;

use crate::uploads::texture_2d;

pub(crate) const LAYER_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;
pub(crate) const LAYER_DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth24Plus;
const LAYER_COUNT: usize = 3;

/// A layer is made when a plan first draws to it.
#[derive(Debug)]
pub(crate) struct Layers {
    size_px: UVec2,
    /// Stands in for a layer that does not exist or is being drawn to.
    blank: wgpu::TextureView,
    images: [Option<wgpu::TextureView>; LAYER_COUNT],
    depth: Option<wgpu::TextureView>,
    /// Entry `n` reads the first `n` layers: a pass may read those before its own.
    bind_groups: [Option<wgpu::BindGroup>; LAYER_COUNT + 1],
}

impl Layers {
    pub fn new(device: &wgpu::Device) -> Self {
        let blank = texture_2d(device, "inkhull blank", UVec2::ONE, LAYER_FORMAT, wgpu::TextureUsages::TEXTURE_BINDING);
        Self { size_px: UVec2::ZERO, blank, images: Default::default(), depth: None, bind_groups: Default::default() }
    }

    /// Makes sure that the `wanted` layers exist, at this size.
    pub fn require(&mut self, device: &wgpu::Device, size_px: UVec2, wanted: impl Iterator<Item = Layer>) {
        if size_px != self.size_px {
            (self.size_px, self.images, self.depth) = (size_px, Default::default(), None);
            self.forget_bind_groups();
        }
        for layer in wanted {
            if self.images[layer as usize].is_none() {
                let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
                let read_too = usage | wgpu::TextureUsages::TEXTURE_BINDING;
                self.images[layer as usize] =
                    Some(texture_2d(device, "inkhull layer", size_px, LAYER_FORMAT, read_too));
                self.depth.get_or_insert_with(|| {
                    texture_2d(device, "inkhull layer depth", size_px, LAYER_DEPTH_FORMAT, usage)
                });
                self.forget_bind_groups();
            }
        }
    }

    pub fn forget_bind_groups(&mut self) {
        self.bind_groups = Default::default();
    }

    /// The bind group for the pass that draws `layer`, or for the host's pass.
    pub fn bind_group(
        &mut self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        (uniforms, data): (&wgpu::Buffer, &wgpu::TextureView),
        layer: Option<Layer>,
    ) -> wgpu::BindGroup {
        let readable = layer.map_or(LAYER_COUNT, |layer| layer as usize);
        let image = |index: usize| self.images[index].as_ref().filter(|_| index < readable).unwrap_or(&self.blank);
        let make = || {
            let textures = [data, image(0), image(1), image(2)].map(wgpu::BindingResource::TextureView);
            let resources = std::iter::once(uniforms.as_entire_binding()).chain(textures);
            let entries: Vec<_> =
                resources.zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("inkhull frame"),
                layout,
                entries: &entries,
            })
        };
        self.bind_groups[readable].get_or_insert_with(make).clone()
    }

    /// Clears a layer that has been required, and starts to draw to it.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        layer: Layer,
        far_depth: f32,
    ) -> wgpu::RenderPass<'a> {
        let color = self.images[layer as usize].as_ref().map(|view| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store: wgpu::StoreOp::Store },
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("inkhull layer"),
            color_attachments: &[color],
            depth_stencil_attachment: self.depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(far_depth),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
