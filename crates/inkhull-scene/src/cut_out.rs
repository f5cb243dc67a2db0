//! Where a material's alpha leaves a surface, and where it cuts holes.

use glam::{Vec2, Vec3};
use inkhull_core::{BLENDED_CUTOFF, BLENDED_HOLE_ALPHA, has_holes};

use crate::{AlphaMode, Image, Material, Mesh, Primitive, Scene, Texture, Wrap};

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
        let may_be = primitive.material.is_some_and(|material| self.materials[material].cut_out().is_some());
        may_be && has_holes(triangles.len(), |at, weights| self.is_hole(mesh, primitive, triangles[at], weights))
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
