//! Shows frames in a window or on a canvas.

use glam::UVec2;
use wgpu::{CompositeAlphaMode, CurrentSurfaceTexture, TextureFormat};

use super::Still;
use crate::{Color, Gpu, GpuError, RenderError, Renderer};

/// A surface, with a device and a renderer of its own.
#[derive(Debug)]
pub struct Screen {
    surface: wgpu::Surface<'static>,
    /// Its size is 0 while the surface needs configuring.
    config: wgpu::SurfaceConfiguration,
    renderer: Renderer,
}

/// Why a surface cannot be drawn on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScreenError {
    /// The window or canvas gave no surface.
    #[error("there is no surface to draw on: {0}")]
    Surface(#[from] wgpu::CreateSurfaceError),
    /// There is no device for it.
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// It takes no format that the renderer draws.
    #[error("the surface does not take 8-bit colour")]
    Format,
}

impl Screen {
    /// Opens a device that can show `target`. Where the surface can be translucent, it is.
    ///
    /// # Errors
    /// If `instance` has no back end for the target, or no device.
    pub async fn new(
        instance: &wgpu::Instance,
        target: impl Into<wgpu::SurfaceTarget<'static>>,
    ) -> Result<Self, ScreenError> {
        let surface = instance.create_surface(target)?;
        let gpu = Gpu::new(instance, Some(&surface)).await?;
        let offered = surface.get_capabilities(&gpu.adapter);
        // Not sRGB: the renderer encodes first and premultiplies after, as compositors expect.
        let is_plain = |format: &TextureFormat| matches!(format, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm);
        let format = offered.formats.into_iter().find(is_plain).ok_or(ScreenError::Format)?;
        // WebGL offers only `Opaque`, and composites it as premultiplied.
        let alpha_mode = offered.alpha_modes.into_iter().find(|&mode| mode == CompositeAlphaMode::PreMultiplied);
        let config = wgpu::SurfaceConfiguration {
            format,
            alpha_mode: alpha_mode.unwrap_or_default(),
            present_mode: wgpu::PresentMode::Fifo,
            ..surface.get_default_config(&gpu.adapter, 0, 0).ok_or(ScreenError::Format)?
        };
        Ok(Self { surface, config, renderer: Renderer::new(gpu, format).map_err(|_| ScreenError::Format)? })
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        self.renderer.gpu()
    }

    /// The longest side that a frame may have.
    pub fn max_side_px(&self) -> u32 {
        self.gpu().device.limits().max_texture_dimension_2d.min(crate::MAX_SIDE_PX)
    }

    /// Draws and presents a frame, and says whether it did: a surface that is busy or outdated needs another try.
    ///
    /// # Errors
    /// If the frame is too large, the renderer fails, or the surface is lost.
    pub fn show(&mut self, still: &Still) -> Result<bool, RenderError> {
        self.present(still.size_px, |renderer, target| renderer.draw(&still.frame(), target))
    }

    /// As [`Screen::show`], but with nothing but an opaque colour.
    ///
    /// # Errors
    /// If the size is too large, or the surface is lost.
    pub fn fill(&mut self, size_px: UVec2, color: Color) -> Result<bool, RenderError> {
        self.present(size_px, |renderer, view| {
            let Gpu { device, queue, .. } = renderer.gpu();
            let [r, g, b, _] = color.0.map(|byte| f64::from(byte) / 255.0);
            let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 });
            let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
            let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
            let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                ..Default::default()
            });
            queue.submit([encoder.finish()]);
            Ok(())
        })
    }

    fn present(
        &mut self,
        UVec2 { x: width, y: height }: UVec2,
        draw: impl FnOnce(&mut Renderer, &wgpu::TextureView) -> Result<(), RenderError>,
    ) -> Result<bool, RenderError> {
        if width.max(height) > self.max_side_px() {
            return Err(RenderError::Device(format!("it draws at most {} px a side", self.max_side_px())));
        }
        if (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(&self.gpu().device, &self.config);
            self.gpu().check()?;
        }
        let acquired = self.surface.get_current_texture();
        if !matches!(acquired, CurrentSurfaceTexture::Success(_)) {
            self.config.width = 0;
        }
        let texture = match acquired {
            CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => texture,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.gpu().check()?;
                return Err(RenderError::Device("its surface is lost".to_owned()));
            }
            _ => return Ok(false),
        };
        draw(&mut self.renderer, &texture.texture.create_view(&wgpu::TextureViewDescriptor::default()))?;
        self.gpu().queue.present(texture);
        Ok(true)
    }
}
