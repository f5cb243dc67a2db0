//! What three.js is drawing into, and through which camera.

use inkhull_core::glam::{DMat4, DVec4, UVec2};
use inkhull_core::plan::Surface;
use inkhull_core::{DepthRange, View};
use wasm_bindgen::prelude::*;

/// A camera and its target.
#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub struct HostView {
    pub(crate) view: View,
    pub(crate) surface: Surface,
}

#[wasm_bindgen]
impl HostView {
    /// A camera with OpenGL's depth range, in a viewport of this size. Matrices are in column-major order.
    #[wasm_bindgen(constructor)]
    pub fn new(view_from_world: &[f64], clip_from_view: &[f64], width_px: u32, height_px: u32, ratio: f32) -> Self {
        let [view_from_world, clip_from_view] = [view_from_world, clip_from_view].map(DMat4::from_cols_slice);
        let view = View::new(view_from_world, clip_from_view, UVec2::new(width_px, height_px));
        let surface = Surface {
            is_multisampled: false,
            is_opaque: false,
            is_linear: false,
            is_top_down: false,
            depth: DepthRange::MinusOneToOne,
            depth_bits: 24,
        };
        Self { view: View { pixel_ratio: ratio, ..view }, surface }
    }

    /// Describes the target, as [`Surface`] does.
    pub fn set_target(&mut self, is_multisampled: bool, is_opaque: bool, is_linear: bool, depth_bits: u32) {
        self.surface = Surface { is_multisampled, is_opaque, is_linear, depth_bits, ..self.surface };
    }

    /// Says that the projection gives reversed depth.
    pub fn set_reversed_depth(&mut self) {
        self.surface.depth = DepthRange::Reversed;
    }

    /// Plans a perspective view in reversed float depth, from which `fragment.glsl` works out the logarithmic one.
    pub fn set_logarithmic_depth(&mut self, near: f64, far: f64) {
        let mut rows = self.view.clip_from_view.transpose();
        rows.z_axis = (DVec4::W * far - rows.w_axis) * (near / (far - near));
        self.view.clip_from_view = rows.transpose();
        (self.surface.depth, self.surface.depth_bits) = (DepthRange::Reversed, Surface::FLOAT_DEPTH_BITS);
    }
}
