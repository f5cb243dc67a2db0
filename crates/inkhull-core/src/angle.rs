//! Trigonometry for angles that people type. The standard functions add 4 KB to a download, to be exact on huge ones.

use glam::Vec2;
use wide::f32x4;

/// The cosine and the sine.
pub(crate) fn direction(angle_deg: f32) -> Vec2 {
    let (sine, cosine) = f32x4::splat(angle_deg.to_radians()).sin_cos();
    Vec2::new(cosine.to_array()[0], sine.to_array()[0])
}
