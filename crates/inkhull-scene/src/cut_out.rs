//! Tells surfaces whose shape is in their texture's alpha from those whose shape is their mesh.

use glam::{Vec2, Vec3};

use crate::{AlphaMode, Image, Mesh, Primitive, Scene, Texture, Wrap};

const MAX_TRIANGLES_SAMPLED: usize = 512;
/// Near each corner, near each side, and the middle.
const SAMPLE_WEIGHTS: [[f32; 3]; 7] = [
    [0.9, 0.05, 0.05],
    [0.05, 0.9, 0.05],
    [0.05, 0.05, 0.9],
    [0.47, 0.47, 0.06],
    [0.06, 0.47, 0.47],
    [0.47, 0.06, 0.47],
    [0.34, 0.33, 0.33],
];
/// A blended texel this faint is a hole; anything stronger is glass.
const BLENDED_HOLE_ALPHA: f32 = 0.1;
/// A few holes do not change a surface's outline.
const MIN_SHARE_OF_HOLES: f32 = 0.1;

impl Scene {
    /// Whether a good part of a primitive is cut away by its texture, as on a card of leaves.
    pub fn is_cut_out(&self, mesh: &Mesh, primitive: &Primitive) -> bool {
        let Some(material) = primitive.material.map(|index| &self.materials[index]) else { return false };
        let (texture, cutoff) = match (material.base_texture.filter(|_| !mesh.uvs.is_empty()), material.alpha) {
            (Some(texture), AlphaMode::Mask(cutoff)) => (texture, cutoff / material.base_color.w),
            (Some(texture), AlphaMode::Blend) => (texture, BLENDED_HOLE_ALPHA),
            _ => return false,
        };
        let triangles = &mesh.triangles[primitive.triangles.start as usize..primitive.triangles.end as usize];
        let sampled = triangles.iter().step_by(triangles.len() / MAX_TRIANGLES_SAMPLED + 1);
        let samples = sampled.flat_map(|triangle| {
            let [a, b, c] = triangle.map(|vertex| mesh.uvs[vertex as usize]);
            SAMPLE_WEIGHTS.map(Vec3::from).map(|weights| a * weights.x + b * weights.y + c * weights.z)
        });
        let holes = samples.clone().filter(|&uv| alpha_at(&self.images[texture.image], &texture, uv) < cutoff);
        holes.count() as f32 > MIN_SHARE_OF_HOLES * samples.count() as f32
    }
}

fn alpha_at(image: &Image, texture: &Texture, uv: Vec2) -> f32 {
    let at = texture.image_from_uv.transform_point2(uv);
    let texel = |axis: usize, side_px: u32| {
        let share = match texture.wrap[axis] {
            Wrap::Repeat => at[axis].rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (at[axis].rem_euclid(2.0) - 1.0).abs(),
            Wrap::Clamp => at[axis],
        };
        ((share * side_px as f32) as usize).min(side_px as usize - 1)
    };
    f32::from(image.rgba[(texel(1, image.height_px) * image.width_px as usize + texel(0, image.width_px)) * 4 + 3])
        / 255.0
}
