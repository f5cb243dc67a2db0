//! Tells surfaces whose shape is in their texture's alpha from those whose shape is their mesh.
//!
//! The three.js add-on's `holes.ts` has the same rule, since it reads textures that never reach Rust.

use glam::{Vec2, Vec3};

use crate::{AlphaMode, Image, Material, Mesh, Primitive, Scene, Texture, Wrap};

const SAMPLES: usize = 4096;
/// Steps that spread points evenly over a square (Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences").
const SAMPLE_STEP: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
/// A blended surface is where its texture's alpha is this or more.
const BLENDED_CUTOFF: f32 = 0.5;
/// A blended texel this faint is a hole; one between this and the cutoff may be glass.
const BLENDED_HOLE_ALPHA: f32 = 0.1;
/// Samples at the rim of a solid surface's patch of texture may stray off it.
const MIN_SHARE_OF_HOLES: f32 = 0.01;

impl Material {
    /// Whether its own alpha leaves nothing of a surface, as on a shape that is only there to be collided with.
    pub fn is_invisible(&self) -> bool {
        match self.alpha {
            AlphaMode::Mask(cutoff) => self.base_color.w < cutoff,
            AlphaMode::Blend => self.base_color.w <= 0.0,
            AlphaMode::Opaque => false,
        }
    }

    /// The texture whose alpha may cut the surface, and the alpha from which the surface is there.
    pub fn cut_out(&self) -> Option<(Texture, f32)> {
        match self.alpha {
            AlphaMode::Mask(cutoff) => Some((self.base_texture?, cutoff / self.base_color.w)),
            AlphaMode::Blend => Some((self.base_texture?, BLENDED_CUTOFF)),
            AlphaMode::Opaque => None,
        }
    }
}

impl Scene {
    /// Whether a primitive's texture cuts holes in it, as on a card of leaves.
    pub fn is_cut_out(&self, mesh: &Mesh, primitive: &Primitive) -> bool {
        let triangles = &mesh.triangles[primitive.triangles.start as usize..primitive.triangles.end as usize];
        let is_hole = |&sample: &usize| {
            let square = (SAMPLE_STEP * sample as f32 + 0.5).fract();
            let shares = if square.element_sum() > 1.0 { 1.0 - square } else { square };
            let triangle = triangles[(sample as u64 * triangles.len() as u64 / SAMPLES as u64) as usize];
            self.is_hole(mesh, primitive, triangle, shares.extend(1.0 - shares.element_sum()))
        };
        let may_be = primitive.material.is_some_and(|material| self.materials[material].cut_out().is_some());
        may_be
            && !triangles.is_empty()
            && (0..SAMPLES).filter(is_hole).count() as f32 > MIN_SHARE_OF_HOLES * SAMPLES as f32
    }

    /// Whether nothing shows at the point of a primitive's triangle that has these weights of its corners.
    pub fn is_hole(&self, mesh: &Mesh, primitive: &Primitive, triangle: [u32; 3], weights: Vec3) -> bool {
        let Some(material) = primitive.material.map(|index| &self.materials[index]) else { return false };
        let Some((texture, cutoff)) = material.cut_out().filter(|_| !mesh.uvs.is_empty() && !material.is_invisible())
        else {
            return material.is_invisible();
        };
        let [a, b, c] = triangle.map(|vertex| mesh.uvs[vertex as usize]);
        let at = texture.image_from_uv.transform_point2(a * weights.x + b * weights.y + c * weights.z);
        let image = &self.images[texture.image];
        let alpha = image.alpha_at(texture.wrap, at * Vec2::new(image.width_px as f32, image.height_px as f32));
        alpha < if material.alpha == AlphaMode::Blend { BLENDED_HOLE_ALPHA } else { cutoff }
    }
}

impl Image {
    /// The alpha, from 0 to 1, of the texel that holds a point; the point is in texels too.
    pub fn alpha_at(&self, wrap: [Wrap; 2], at_texels: Vec2) -> f32 {
        let texel = |axis: usize, side_px: u32| {
            let (at, side) = (at_texels[axis], side_px as f32);
            let within = match wrap[axis] {
                _ if (0.0..side).contains(&at) => at,
                Wrap::Repeat => at.rem_euclid(side),
                Wrap::Mirror => side - (at.rem_euclid(2.0 * side) - side).abs(),
                Wrap::Clamp => at,
            };
            (within as usize).min(side_px as usize - 1)
        };
        f32::from(self.rgba[(texel(1, self.height_px) * self.width_px as usize + texel(0, self.width_px)) * 4 + 3])
            / 255.0
    }
}
