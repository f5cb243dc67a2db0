//! The off-screen layers of a plan, and the bind groups that read them.

use inkhull_core::glam::UVec2;
use inkhull_core::plan::{Layer, Pass};
use wgpu::{TextureFormat, TextureUsages};

use crate::uploads::{Uploads, texture_2d};
use crate::{PassError, pipelines};

pub(crate) const LAYER_DEPTH_FORMAT: TextureFormat = TextureFormat::Depth24Plus;
/// Layers that follow an object's size grow by at least this much, so that they seldom have to.
const GROWTH_PX: u32 = 256;

/// The layer at each binding.
pub(crate) type Bound = [Option<Layer>; (Layer::BINDINGS.end - Layer::BINDINGS.start) as usize];

pub(crate) fn layer_format(layer: Layer) -> TextureFormat {
    match layer.channels() {
        1 => TextureFormat::R32Uint,
        2 => TextureFormat::Rg32Uint,
        _ => TextureFormat::Rgba32Uint,
    }
}

#[derive(Clone, Debug)]
struct Image {
    size_px: UVec2,
    color: wgpu::TextureView,
    depth: Option<wgpu::TextureView>,
}

/// A layer is made when a plan first draws to it, and only grows while the viewport keeps its size.
#[derive(Debug)]
pub(crate) struct Layers {
    viewport_px: UVec2,
    /// Stands in for a layer that has not been drawn.
    blank: wgpu::TextureView,
    images: [Option<Image>; Layer::COUNT],
    bind_groups: Vec<(Bound, wgpu::BindGroup)>,
}

impl Layers {
    pub fn new(device: &wgpu::Device) -> Self {
        let blank =
            texture_2d(device, "inkhull blank", UVec2::ONE, TextureFormat::R32Uint, TextureUsages::TEXTURE_BINDING);
        Self { viewport_px: UVec2::ZERO, blank, images: Default::default(), bind_groups: Vec::new() }
    }

    /// Makes sure that the layers of these passes exist, and are large enough.
    pub fn require(&mut self, device: &wgpu::Device, viewport_px: UVec2, passes: &[Pass]) -> Result<(), PassError> {
        if viewport_px != self.viewport_px {
            (self.viewport_px, self.images) = (viewport_px, Default::default());
            self.forget_bind_groups();
        }
        let limit_px = device.limits().max_texture_dimension_2d;
        for &Pass { layer, size_px, .. } in passes {
            let old_px = self.images[layer as usize].as_ref().map_or(UVec2::ZERO, |image| image.size_px);
            if old_px.cmpge(size_px).all() {
                continue;
            }
            PassError::check("off-screen layers", size_px.max_element().into(), limit_px.into())?;
            let roomy_px = size_px.max(old_px).map(|side| side.next_multiple_of(GROWTH_PX).min(limit_px));
            let size_px = if size_px == viewport_px && old_px == UVec2::ZERO { size_px } else { roomy_px };
            let make = |format, usage| texture_2d(device, "inkhull layer", size_px, format, usage);
            let color = make(layer_format(layer), TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING);
            let mut alike = self.images.iter().flatten().filter(|image| image.size_px == size_px);
            let depth = layer.has_depth().then(|| {
                let shared = alike.find_map(|image| image.depth.clone());
                shared.unwrap_or_else(|| make(LAYER_DEPTH_FORMAT, TextureUsages::RENDER_ATTACHMENT))
            });
            self.images[layer as usize] = Some(Image { size_px, color, depth });
            self.forget_bind_groups();
        }
        Ok(())
    }

    pub fn forget_bind_groups(&mut self) {
        self.bind_groups.clear();
    }

    /// The bind group of the uniforms, the tables and these layers.
    pub fn bind_group(
        &mut self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        uploads: &Uploads,
        bound: Bound,
    ) -> wgpu::BindGroup {
        if let Some((_, known)) = self.bind_groups.iter().find(|(known, _)| *known == bound) {
            return known.clone();
        }
        let layers = bound.map(|layer| layer.and_then(|layer| self.images[layer as usize].as_ref()));
        let layers = layers.into_iter().map(|image| image.map_or(&self.blank, |image| &image.color));
        let textures = uploads.tables().chain(layers).map(wgpu::BindingResource::TextureView);
        let resources = std::iter::once(uploads.uniforms.as_entire_binding()).chain(textures);
        let made = pipelines::bind_group(device, layout, resources.collect());
        self.bind_groups.push((bound, made.clone()));
        made
    }

    /// Clears a layer that has been required, and starts to draw to it.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        pass: &Pass,
        far_depth: f32,
    ) -> wgpu::RenderPass<'a> {
        let image = self.images[pass.layer as usize].as_ref();
        let color = image.map(|image| wgpu::RenderPassColorAttachment {
            view: &image.color,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store: wgpu::StoreOp::Store },
        });
        let depth = image.and_then(|image| image.depth.as_ref()).map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(far_depth), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        });
        let mut begun = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("inkhull layer"),
            color_attachments: &[color],
            depth_stencil_attachment: depth,
            ..Default::default()
        });
        begun.set_viewport(0.0, 0.0, pass.size_px.x as f32, pass.size_px.y as f32, 0.0, 1.0);
        begun
    }
}
