//! The core's rule for cut-outs, on textures that stay with three.js.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A textured mesh.
    #[wasm_bindgen(typescript_type = "{ alphaAt(triangle: number, ...cornerWeights: number[]): number }")]
    pub type Textured;

    #[wasm_bindgen(method, js_name = alphaAt)]
    fn alpha_at(this: &Textured, triangle: usize, first: f32, second: f32, third: f32) -> f32;
}

/// Whether a texture cuts holes in a mesh. `cutoff` is that of its alpha test, or 0 if it is blended.
#[wasm_bindgen]
pub fn has_holes(mesh: &Textured, triangle_count: usize, cutoff: f32) -> bool {
    let hole_alpha = if cutoff > 0.0 { cutoff } else { inkhull_core::BLENDED_HOLE_ALPHA };
    inkhull_core::has_holes(triangle_count, |triangle, at| mesh.alpha_at(triangle, at.x, at.y, at.z) < hole_alpha)
}

/// The alpha from which a blended surface is there.
#[wasm_bindgen]
pub fn blended_cutoff() -> f32 {
    inkhull_core::BLENDED_CUTOFF
}
