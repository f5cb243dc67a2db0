//! A bounding volume hierarchy over things on the screen. Packed along a Hilbert curve, it is balanced on any input.

use glam::DVec2;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

/// More than `f32` loses of any coordinate on the screen.
const ROUNDING_PX: f64 = 4e-3;
/// A long slanting line has a large box, so it is looked up in stretches of this length.
const STRETCH_PX: f64 = 32.0;

pub(super) struct Index(StaticAABB2DIndex<f32>);

impl Index {
    /// Each item is given by its corners, which are finite.
    pub fn new<const N: usize>(items: impl ExactSizeIterator<Item = [DVec2; N]>) -> Self {
        let mut builder = StaticAABB2DIndexBuilder::new(items.len());
        for corners in items {
            let [left, bottom, right, top] = box_round(corners, 0.0);
            builder.add(left, bottom, right, top);
        }
        Self(builder.build().expect("every item was added, and floats cast to floats"))
    }

    /// The items whose boxes come within `reach_px` of the box round `corners`.
    pub fn near<const N: usize>(&self, corners: [DVec2; N], reach_px: f64) -> impl Iterator<Item = usize> {
        let [left, bottom, right, top] = box_round(corners, reach_px + ROUNDING_PX);
        self.0.query_iter(left, bottom, right, top)
    }
}

fn box_round<const N: usize>(corners: [DVec2; N], reach_px: f64) -> [f32; 4] {
    let low = corners.into_iter().fold(DVec2::MAX, DVec2::min) - reach_px;
    let high = corners.into_iter().fold(DVec2::MIN, DVec2::max) + reach_px;
    [low.x, low.y, high.x, high.y].map(|side| side as f32)
}

/// The shares of a line at which its stretches start and end.
pub(super) fn stretches(length_px: f64) -> impl Iterator<Item = [f64; 2]> {
    let count = (length_px / STRETCH_PX).ceil().max(1.0);
    (0..count as u32).map(move |step| [step, step + 1].map(|step| f64::from(step) / count))
}
