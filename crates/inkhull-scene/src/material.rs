//! What colours a surface.

use glam::{Affine2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// The part of a material that shows in an outlined picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// The name in the file, or empty.
    pub name: String,
    /// Linear RGB with straight alpha. Multiplies the texture and the vertex colours.
    pub base_color: Vec4,
    /// The base colour's texture.
    pub base_texture: Option<Texture>,
    /// Light that the surface gives off, as linear RGB. Multiplies its texture.
    pub emission: Vec3,
    /// The emission's texture.
    pub emission_texture: Option<Texture>,
    /// What alpha means.
    pub alpha: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the colour is shown without lighting.
    pub unlit: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            base_texture: None,
            emission: Vec3::ZERO,
            emission_texture: None,
            alpha: AlphaMode::Opaque,
            double_sided: true,
            unlit: false,
        }
    }
}

/// How a material's alpha is used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum AlphaMode {
    /// Alpha is ignored.
    Opaque,
    /// The surface exists where alpha is at least this cutoff.
    Mask(f32),
    /// The surface is blended over what lies behind it.
    Blend,
}

/// An image and the way that it is laid on a surface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    /// An index into [`Scene::images`](crate::Scene::images).
    pub image: usize,
    /// Applied to the mesh's texture coordinates.
    pub image_from_uv: Affine2,
    /// What lies outside the image, along u and v.
    pub wrap: [Wrap; 2],
    /// Whether enlarged texels stay square instead of blending.
    pub nearest: bool,
}

/// What a texture shows outside `0..1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image again, mirrored each time.
    Mirror,
    /// The border texels.
    Clamp,
}

/// Decoded pixels: sRGB with straight alpha, top row first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    /// The width; at least 1.
    pub width_px: u32,
    /// The height; at least 1.
    pub height_px: u32,
    /// Four bytes for each pixel.
    #[serde(with = "crate::raw")]
    pub rgba: Vec<u8>,
}
