//! The host's attachments.

use inkhull_core::DepthRange;
use inkhull_core::plan::Surface;
use wgpu::{TextureFormat, TextureSampleType};

/// The attachments of the render pass that outlines are drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The one colour attachment. It gets premultiplied colour: linear if it is sRGB or float, else sRGB-encoded.
    pub color_format: TextureFormat,
    /// The depth attachment.
    pub depth_format: TextureFormat,
    /// Samples for each pixel.
    pub sample_count: u32,
    /// Whether depth is 1 at the near plane and 0 at the far one.
    pub is_depth_reversed: bool,
    /// Whether the colour's alpha is 1 everywhere, or never looked at. With multisampling, opaque lines then take one
    /// draw and no off-screen pass, and their edges are as fine as the samples are.
    pub is_opaque: bool,
}

/// Why outlines cannot be drawn to a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TargetError {
    /// The colour format cannot be blended to.
    #[error("{0:?} is not a colour format that can be blended to")]
    ColorFormat(TextureFormat),
    /// The depth format has no depth.
    #[error("{0:?} is not a depth format")]
    DepthFormat(TextureFormat),
    /// No device has this sample count.
    #[error("the sample count is {0}, and must be 1, 2, 4, 8 or 16")]
    SampleCount(u32),
}

impl Target {
    /// A target with one sample, ordinary depth, and alpha that matters.
    pub fn new(color_format: TextureFormat, depth_format: TextureFormat) -> Self {
        Self { color_format, depth_format, sample_count: 1, is_depth_reversed: false, is_opaque: false }
    }

    pub(crate) fn surface(&self, device: &wgpu::Device) -> Result<Surface, TargetError> {
        let color = self.color_format.guaranteed_format_features(device.features());
        let is_float = matches!(self.color_format.sample_type(None, None), Some(TextureSampleType::Float { .. }));
        if !is_float
            || !color.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            || !color.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
        {
            return Err(TargetError::ColorFormat(self.color_format));
        }
        if !self.depth_format.has_depth_aspect() {
            return Err(TargetError::DepthFormat(self.depth_format));
        }
        if !self.sample_count.is_power_of_two() || self.sample_count > 16 {
            return Err(TargetError::SampleCount(self.sample_count));
        }
        let is_hdr = matches!(
            self.color_format,
            TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat
        );
        Ok(Surface {
            is_multisampled: self.sample_count > 1,
            is_opaque: self.is_opaque,
            is_depth_needed: true,
            is_linear: self.color_format.has_srgb_suffix() || is_hdr,
            is_top_down: true,
            depth: if self.is_depth_reversed { DepthRange::Reversed } else { DepthRange::ZeroToOne },
            depth_bits: if self.depth_format == TextureFormat::Depth16Unorm { 16 } else { 24 },
            max_side_px: device.limits().max_texture_dimension_2d,
        })
    }
}
