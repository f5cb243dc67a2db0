//! The part of the screen that is flooded, and how finely it is sampled.
//!
//! The field reaches past the viewport where an object does, since its line may reach back in.

use glam::{UVec2, Vec2};

use super::survey::{NOWHERE, Rect, Seen, union};
use super::{Surface, Uniforms};
use crate::view::Screen;

/// Samples along a pixel's side are as many as keep a whole viewport within this.
const SAMPLE_BUDGET: f32 = 1e7;
const MAX_SAMPLES: u32 = 4;
/// Beyond this, an object outside the viewport loses its line.
const MAX_MARGIN_PX: f32 = 512.0;
/// An edge is found by the empty samples beside it.
const BORDER_PX: f32 = 2.0;

pub(super) struct Field {
    rect_px: Rect,
    reach_px: f32,
}

impl Field {
    pub const EMPTY: Self = Self { rect_px: NOWHERE, reach_px: 0.0 };

    /// Makes room for an item's line.
    pub fn add(&mut self, seen: &Seen, screen: &Screen, surface: &Surface) {
        let room_px = ((surface.max_side_px as f32 - screen.size_px) / 2.0).floor();
        let margin_px = room_px.min(Vec2::splat((seen.reach_px + BORDER_PX).min(MAX_MARGIN_PX))).max(Vec2::ZERO);
        let [low, high] = seen.inked_px();
        let surface_px = [
            (seen.rect_px[0] - BORDER_PX).max(-margin_px),
            (seen.rect_px[1] + BORDER_PX).min(screen.size_px + margin_px),
        ];
        self.rect_px = union(self.rect_px, union(surface_px, [low.max(Vec2::ZERO), high.min(screen.size_px)]));
        self.reach_px = self.reach_px.max(seen.reach_px.min(screen.size_px.length() + MAX_MARGIN_PX));
    }

    /// The longest jump. With all the halves after it, it spans the widest line and its soft edge.
    pub fn first_jump_px(&self) -> u32 {
        ((self.reach_px + 2.5) as u32 + 1).next_power_of_two() / 2
    }

    /// Fills in the field's uniforms, and returns its size and the size of its samples.
    pub fn describe(&self, screen: &Screen, surface: &Surface, uniforms: &mut Uniforms) -> [UVec2; 2] {
        let [low, high] = [self.rect_px[0].floor(), self.rect_px[1].ceil()];
        let size_px = high - low;
        let affordable = (SAMPLE_BUDGET / screen.size_px.element_product()).sqrt() as u32;
        let needed = if screen.pixel_ratio < 2.0 { 2 } else { 1 };
        let fitting = (surface.max_side_px as f32 / size_px.max_element()) as u32;
        let samples = affordable.max(needed).min(MAX_SAMPLES).min(fitting.max(1));

        let (scale, offset) = (screen.size_px / size_px, (screen.size_px - low - high) / size_px);
        uniforms.shapes_from_clip = (scale, offset).into();
        uniforms.field_origin_px = in_fragment_order([low, high], screen, surface)[0];
        uniforms.field_size_px = size_px;
        uniforms.field_samples = samples;
        uniforms.field_reach_px = self.reach_px;
        [size_px.as_uvec2(), size_px.as_uvec2() * samples]
    }
}

/// A rectangle of the screen, with its rows counted as fragment positions are.
pub(super) fn in_fragment_order([low, high]: Rect, screen: &Screen, surface: &Surface) -> Rect {
    if surface.is_top_down {
        [low.with_y(screen.size_px.y - high.y), high.with_y(screen.size_px.y - low.y)]
    } else {
        [low, high]
    }
}
