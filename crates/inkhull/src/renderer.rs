//! Draws one frame: opaque surfaces, outlines, translucent surfaces.

use std::sync::Arc;

use glam::{DMat4, UVec2};
use inkhull_wgpu::{OutlinePass, Target, TargetError, View};

use crate::gpu::TextureOptions;
use crate::outlines::Outlines;
use crate::surfaces::Surfaces;
use crate::{Camera, Gpu, Look, Model, RenderError, ShotError, Style};

const SAMPLE_COUNT: u32 = 4;
/// Half a frame at 60 Hz. A view of one model has little else to do.
const LIVE_CPU_BUDGET_MS: f32 = 8.0;
const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Draws models. It keeps the last one on the device, so that further frames of it upload little.
#[derive(Debug)]
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pub(crate) format: wgpu::TextureFormat,
    surfaces: Surfaces,
    pub(crate) outlines: Outlines,
    model: Option<Model>,
    /// Multisampled colour and depth.
    attachments: Option<[wgpu::TextureView; 2]>,
}

/// What to draw.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// The model, in its pose.
    pub model: &'a Model,
    /// The outline, lighting and background.
    pub look: &'a Look,
    /// The camera.
    pub camera: &'a Camera,
    /// Physical pixels in one CSS pixel.
    pub pixel_ratio: f32,
}

/// The part of a larger picture that a target shows.
#[derive(Clone, Copy)]
pub(crate) struct Tile {
    pub picture_px: UVec2,
    /// From the picture's top left.
    pub origin_px: UVec2,
}

impl Renderer {
    /// A renderer for targets of `format`, which get premultiplied sRGB values: `Rgba8Unorm` or `Bgra8Unorm`.
    ///
    /// # Errors
    /// If the format cannot be drawn to.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Result<Self, TargetError> {
        // Never called opaque: the line is then as fine over a background as it is without one.
        let target =
            Target { sample_count: SAMPLE_COUNT, is_depth_reversed: true, ..Target::new(format, DEPTH_FORMAT) };
        let outlines = Outlines::new(OutlinePass::new(&gpu.device, &target)?);
        Ok(Self { surfaces: Surfaces::new(&gpu, target), outlines, gpu, format, model: None, attachments: None })
    }

    /// A renderer for pictures, on a device of its own.
    ///
    /// # Errors
    /// If the machine has no graphics adapter, not even a software one.
    #[cfg(feature = "native")]
    pub fn headless() -> Result<Self, crate::GpuError> {
        Ok(Self::new(Gpu::headless()?, wgpu::TextureFormat::Rgba8Unorm).expect("every device can draw to RGBA8"))
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Draws a frame over the whole of `target`, and submits it.
    ///
    /// # Errors
    /// If the camera cannot see, a mesh outgrows the device, or the device fails.
    pub fn draw(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Result<(), RenderError> {
        self.outlines.pass.set_cpu_budget_ms(LIVE_CPU_BUDGET_MS);
        self.draw_tile(frame, target, Tile { picture_px: size_px(target), origin_px: UVec2::ZERO })
    }

    pub(crate) fn draw_tile(
        &mut self,
        frame: &Frame,
        target: &wgpu::TextureView,
        tile: Tile,
    ) -> Result<(), RenderError> {
        let view = view_of(frame, tile, size_px(target))?;
        self.notice_changes(frame.model)?;
        let in_px = |style: &Style| style.in_px(frame.pixel_ratio, tile.picture_px.y as f32);
        let styles: Vec<Style> = frame.look.styles().map(in_px).collect();

        let mut encoder =
            self.gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("inkhull frame") });
        let items = self.outlines.items((&self.gpu, &mut self.surfaces), frame.model, &frame.look.parts, &styles)?;
        self.surfaces.prepare(&self.gpu, frame.model, frame.look.shading, &view, &self.outlines.solids)?;
        self.outlines.pass.set_depth_needed(self.surfaces.has_translucent());
        self.outlines.pass.prepare(&self.gpu.device, &self.gpu.queue, &mut encoder, &view, &items)?;

        let [color, depth] = self.attachments(view.size_px);
        let [r, g, b, a] = frame.look.background.0.map(|byte| f64::from(byte) / 255.0);
        let background = wgpu::Color { r: r * a, g: g * a, b: b * a, a };
        for number in 0..self.surfaces.pass_count() {
            let (is_first, is_last) = (number == 0, number + 1 == self.surfaces.pass_count());
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("inkhull frame"),
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &color,
                    depth_slice: None,
                    resolve_target: is_last.then_some(target),
                    ops: operations(is_first.then_some(background), is_last),
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &depth,
                    depth_ops: Some(operations(is_first.then_some(0.0), is_last)),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            self.surfaces.render_opaque(&mut pass, number);
            if is_last {
                self.outlines.pass.render(&mut pass);
                self.surfaces.render_translucent(&mut pass);
            }
        }
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()
    }

    fn notice_changes(&mut self, model: &Model) -> Result<(), RenderError> {
        let Some(last) = self.model.replace(model.clone()) else { return Ok(()) };
        if !Arc::ptr_eq(&last.scene, &model.scene) {
            self.surfaces.forget_scene();
            self.outlines.forget_scene()?;
        } else if !Arc::ptr_eq(&last.placements, &model.placements) {
            self.surfaces.forget_pose();
            self.outlines.forget_pose();
        }
        Ok(())
    }

    fn attachments(&mut self, wanted_px: UVec2) -> [wgpu::TextureView; 2] {
        self.attachments.take_if(|[color, _]| size_px(color) != wanted_px);
        let make = |format| {
            let options = TextureOptions {
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                samples: SAMPLE_COUNT,
                levels: 1,
            };
            self.gpu.texture("inkhull samples", wanted_px, options)
        };
        self.attachments.get_or_insert_with(|| [self.format, DEPTH_FORMAT].map(make)).clone()
    }
}

fn operations<T>(clear: Option<T>, is_last: bool) -> wgpu::Operations<T> {
    let store = if is_last { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
    wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), store }
}

fn size_px(view: &wgpu::TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

/// The view of one tile, in physical pixels.
fn view_of(frame: &Frame, tile: Tile, size_px: UVec2) -> Result<View, RenderError> {
    let Frame { camera, look, .. } = frame;
    camera.check()?;
    let bounds = frame.model.bounds().ok_or(ShotError::NothingToDraw)?;
    let (picture_px, tile_px) = (tile.picture_px.as_dvec2(), size_px.as_dvec2());
    let line_units = match look.style.width.to_px(frame.pixel_ratio, picture_px.y as f32) {
        Some(line_px) => f64::from(line_px) / picture_px.y * 2.0 * camera.half_height(),
        None => f64::from(look.style.width.amount()),
    };
    // Strokes lean a few widths to and from the camera.
    let clip_from_view =
        camera.clip_from_view(picture_px.x / picture_px.y, &bounds, 4.0 * line_units.min(bounds.size().length()));
    let shift = (picture_px - tile_px - 2.0 * tile.origin_px.as_dvec2()) / tile_px * glam::DVec2::new(1.0, -1.0);
    let tile_from_clip =
        DMat4::from_translation(shift.extend(0.0)) * DMat4::from_scale((picture_px / tile_px).extend(1.0));
    Ok(View::new(camera.view_from_world(), tile_from_clip * clip_from_view, size_px))
}
