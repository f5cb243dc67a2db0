//! What three.js is drawing into, and through which camera.

use inkhull_core::glam::{DVec4, UVec2};
use inkhull_core::plan::Surface;
use inkhull_core::{DepthRange, View};

use crate::stream::Stream;

/// Reads what `Host.pushView` writes.
pub(crate) fn read_view(stream: &mut Stream) -> (View, Surface) {
    let mut view = View::new(stream.matrix(), stream.matrix(), UVec2::new(stream.whole(), stream.whole()));
    view.pixel_ratio = stream.number() as f32;
    let mut surface = Surface {
        is_multisampled: stream.whole() != 0,
        is_opaque: stream.whole() != 0,
        is_depth_needed: true,
        is_linear: stream.whole() != 0,
        is_top_down: false,
        depth: if stream.whole() != 0 { DepthRange::Reversed } else { DepthRange::MinusOneToOne },
        depth_bits: stream.whole(),
        max_side_px: stream.whole(),
    };
    // A logarithmic buffer is planned in reversed float depth, from which `fragment.glsl` works out the logarithm.
    if let &[near, far] = stream.list(1) {
        let clip_from_view = &mut view.clip_from_view;
        for column in 0..4 {
            let w = clip_from_view.col(column).w;
            clip_from_view.col_mut(column).z = (DVec4::W[column] * far - w) * (near / (far - near));
        }
        (surface.depth, surface.depth_bits) = (DepthRange::Reversed, Surface::FLOAT_DEPTH_BITS);
    }
    (view, surface)
}
