//! Pictures: frames drawn in tiles and read back.

use std::io::{self, Write};

use glam::UVec2;

use crate::gpu::TextureOptions;
use crate::renderer::Tile;
use crate::{Frame, Look, Model, RenderError, Renderer, Shot, ShotError};

/// Every device can draw this, and it bounds the memory that samples take.
const MAX_TILE_PX: u32 = 2048;

/// What to make a picture of a model with.
#[derive(Clone, Debug, PartialEq)]
pub struct PictureOptions {
    /// The width and the height, each from 1 to [`MAX_SIDE_PX`](crate::MAX_SIDE_PX).
    pub size_px: UVec2,
    /// The outline, lighting and background.
    pub look: Look,
    /// The camera.
    pub shot: Shot,
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self { size_px: UVec2::splat(1024), look: Look::default(), shot: Shot::default() }
    }
}

/// Pixels: sRGB with straight alpha, top row first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// The width and the height.
    pub size_px: UVec2,
    /// Red, green, blue and alpha.
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// Encodes the picture as a PNG file.
    ///
    /// # Errors
    /// If `writer` fails.
    pub fn write_png(&self, writer: impl Write) -> io::Result<()> {
        let mut writer = png_encoder(writer, self.size_px).write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}

pub(crate) fn png_encoder<W: Write>(writer: W, size_px: UVec2) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(writer, size_px.x, size_px.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder
}

impl Renderer {
    /// Frames a model, draws it, and waits for the pixels.
    ///
    /// # Errors
    /// If the size is out of range, nothing can be seen, a mesh outgrows the device, or the device fails.
    pub fn picture(&mut self, model: &Model, options: &PictureOptions) -> Result<Picture, RenderError> {
        let PictureOptions { size_px, look, shot } = options;
        let camera = shot
            .camera(model.scene(), model.placements(), size_px.as_dvec2(), look.reach(size_px.y.into()))
            .filter(|_| model.has_surface())
            .ok_or(ShotError::NothingToDraw)?;
        self.snapshot(&Frame { model, look, camera: &camera, pixel_ratio: 1.0 }, *size_px)
    }

    /// Draws a frame at any size, and waits for its pixels.
    ///
    /// # Errors
    /// If the size is out of range, the camera cannot see, a mesh outgrows the device, or the device fails.
    pub fn snapshot(&mut self, frame: &Frame<'_>, size_px: UVec2) -> Result<Picture, RenderError> {
        ShotError::check_size(size_px)?;
        self.outlines.pass.set_cpu_budget_ms(f32::INFINITY);
        let tile_px = size_px.map(|side| side.div_ceil(side.div_ceil(MAX_TILE_PX)));
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = self.gpu.texture(
            "inkhull picture",
            tile_px,
            TextureOptions { format: self.format, usage, samples: 1, levels: 1 },
        );
        let row_bytes = (tile_px.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let readback = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("inkhull readback"),
            size: u64::from(row_bytes * tile_px.y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });

        let mut pixels = vec![[0; 4]; size_px.element_product() as usize];
        let is_bgra = self.format.remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm;
        for y in (0..size_px.y).step_by(tile_px.y as usize) {
            for x in (0..size_px.x).step_by(tile_px.x as usize) {
                self.draw_tile(frame, &target, Tile { picture_px: size_px, origin_px: UVec2::new(x, y) })?;
                let bytes = self.read(target.texture(), &readback, row_bytes)?;
                let rows = pixels.chunks_mut(size_px.x as usize).skip(y as usize);
                for (row, drawn) in rows.zip(bytes.chunks(row_bytes as usize)) {
                    for (pixel, &[r, g, b, a]) in
                        row[x as usize..].iter_mut().zip(&drawn.as_chunks().0[..tile_px.x as usize])
                    {
                        *pixel = straighten(if is_bgra { [b, g, r, a] } else { [r, g, b, a] });
                    }
                }
                drop(bytes);
                readback.unmap();
            }
        }
        Ok(Picture { size_px, pixels })
    }

    fn read(
        &self,
        texture: &wgpu::Texture,
        buffer: &wgpu::Buffer,
        row_bytes: u32,
    ) -> Result<wgpu::BufferView, RenderError> {
        let failed = |error: &dyn std::error::Error| RenderError::Device(error.to_string());
        let mut encoder = self.gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        self.gpu.queue.submit([encoder.finish()]);
        let (sender, receiver) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |mapped| drop(sender.send(mapped)));
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(&error))?;
        self.gpu.check()?;
        receiver.recv().map_err(|error| failed(&error))?.map_err(|error| failed(&error))?;
        buffer.get_mapped_range(..).map_err(|error| failed(&error))
    }
}

/// From premultiplied alpha to straight.
fn straighten(pixel @ [r, g, b, a]: [u8; 4]) -> [u8; 4] {
    if a == 0 || a == u8::MAX {
        return pixel;
    }
    let [r, g, b] = [r, g, b].map(|value| ((u32::from(value) * 255 + u32::from(a) / 2) / u32::from(a)).min(255) as u8);
    [r, g, b, a]
}
