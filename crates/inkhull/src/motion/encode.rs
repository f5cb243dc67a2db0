//! Writes a film as one file, a frame at a time.

use std::io::{self, Write};

use super::{Film, FilmError, palette};
use crate::Renderer;
use crate::picture::png_encoder;

/// A file that holds a whole film.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilmFormat {
    /// Up to 255 colours in each frame, and pixels that are either opaque or clear.
    Gif,
    /// Animated PNG: every colour, and soft edges.
    Apng,
}

impl FilmFormat {
    /// Browsers show a frame that asks for less time for a tenth of a second, so none is written shorter.
    pub fn min_frame_s(self) -> f64 {
        match self {
            Self::Gif => 0.02,
            Self::Apng => 0.011,
        }
    }
}

impl Film {
    /// Draws the film, and writes it to loop for ever. `on_frame` is called after each frame.
    ///
    /// # Errors
    /// If a frame cannot be drawn, or `writer` fails.
    pub fn write(
        &self,
        renderer: &mut Renderer,
        format: FilmFormat,
        writer: impl Write + Send,
        mut on_frame: impl FnMut() + Send,
    ) -> Result<(), FilmError> {
        let ticks_per_s: u16 = if format == FilmFormat::Gif { 100 } else { 1000 };
        // Each frame's end is rounded, so that the errors do not add up.
        let (ticks, mut frame) = (self.frame_s.max(format.min_frame_s()) * f64::from(ticks_per_s), 0.0);
        let mut next_delay = move || {
            frame += 1.0;
            on_frame();
            ((frame * ticks).round() - ((frame - 1.0) * ticks).round()) as u16
        };
        match format {
            FilmFormat::Gif => self.write_gif(renderer, writer, next_delay),
            FilmFormat::Apng => {
                let mut encoder = png_encoder(writer, self.options.size_px);
                encoder.set_animated(self.frame_count, 0).map_err(io::Error::from)?;
                let mut encoder = encoder.write_header().map_err(io::Error::from)?;
                self.draw(renderer, |picture| {
                    encoder.set_frame_delay(next_delay(), ticks_per_s)?;
                    Ok(encoder.write_image_data(picture.pixels.as_flattened())?)
                })?;
                Ok(encoder.finish().map_err(io::Error::from)?)
            }
        }
    }

    fn write_gif(
        &self,
        renderer: &mut Renderer,
        writer: impl Write + Send,
        mut next_delay: impl FnMut() -> u16 + Send,
    ) -> Result<(), FilmError> {
        let (width, height) = self.options.size_px.as_u16vec2().into();
        let mut encoder = gif::Encoder::new(writer, width, height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        self.draw(renderer, |picture| {
            let (colors, indices) = palette::reduce(&picture.pixels);
            let frame = gif::Frame {
                delay: next_delay(),
                dispose: gif::DisposalMethod::Background,
                ..gif::Frame::from_palette_pixels(width, height, indices, colors.as_flattened(), Some(palette::CLEAR))
            };
            encoder.write_frame(&frame).map_err(io::Error::other)
        })?;
        Ok(encoder.into_inner().map(drop).map_err(io::Error::other)?)
    }
}
