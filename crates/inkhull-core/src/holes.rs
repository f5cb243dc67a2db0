//! Tells surfaces whose shape is in their texture's alpha from those whose shape is their mesh.

use glam::{Vec2, Vec3};

const SAMPLES: u32 = 4096;
/// Steps that spread points evenly over a square (Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences").
const SAMPLE_STEP: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
/// Samples at the rim of a solid surface's patch of texture may stray off it.
const MIN_SHARE_OF_HOLES: f32 = 0.01;

/// A blended surface is where its texture's alpha is this or more.
pub const BLENDED_CUTOFF: f32 = 0.5;
/// A blended texel this faint is a hole; one between this and [`BLENDED_CUTOFF`] may be glass.
pub const BLENDED_HOLE_ALPHA: f32 = 0.1;

/// Whether a surface has holes enough to be outlined as a cut-out, as a card of leaves does.
///
/// `is_hole` is asked about some thousands of points. Each is a triangle's index, and the weights of its corners.
pub fn has_holes(triangle_count: usize, is_hole: impl Fn(usize, Vec3) -> bool) -> bool {
    let is_hole_at = |&sample: &u32| {
        let square = (SAMPLE_STEP * sample as f32 + 0.5).fract();
        let shares = if square.element_sum() > 1.0 { 1.0 - square } else { square };
        let triangle = u64::from(sample) * triangle_count as u64 / u64::from(SAMPLES);
        is_hole(triangle as usize, shares.extend(1.0 - shares.element_sum()))
    };
    triangle_count > 0 && (0..SAMPLES).filter(is_hole_at).count() as f32 > MIN_SHARE_OF_HOLES * SAMPLES as f32
}
