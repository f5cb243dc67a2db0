//! A plan's pipeline, as the parts of a three.js material.

use inkhull_core::plan::{Cull, DepthTest, Output, Pipeline};
use wasm_bindgen::prelude::*;

/// Each entry point's name, and its GLSL.
const ENTRY_POINTS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

/// Shaders and fixed-function state. States are numbered as in the tables of `materials.ts`.
#[wasm_bindgen]
pub struct PipelineSource(pub(crate) Pipeline);

#[wasm_bindgen]
impl PipelineSource {
    /// GLSL ES 3.00 without its `#version`, for stage 0 (vertex) or 1 (fragment).
    pub fn shader(&self, stage: usize) -> String {
        let name = self.0.program.entry_points()[stage];
        let (_, glsl) = ENTRY_POINTS.iter().find(|(entry, _)| *entry == name).unwrap_throw();
        (*glsl).into()
    }

    /// The names of the overrides that the shaders take, with spaces between them.
    pub fn override_names(&self) -> String {
        self.0.constants().iter().flat_map(|(name, _)| [name, " "]).collect()
    }

    /// Their values.
    pub fn override_values(&self) -> Vec<f64> {
        self.0.constants().iter().map(|&(_, value)| value).collect()
    }

    /// Which fragments pass.
    pub fn depth_test(&self) -> u8 {
        match self.0.depth_test {
            DepthTest::Nearer => 0,
            DepthTest::NearerOrEqual => 1,
            DepthTest::Farther => 2,
        }
    }

    /// Whether they write their depth.
    pub fn writes_depth(&self) -> bool {
        self.0.writes_depth
    }

    /// What becomes of their colour.
    pub fn output(&self) -> u8 {
        match self.0.output {
            Output::Replace => 0,
            Output::Blend => 1,
            Output::Coverage => 2,
            Output::Nothing => 3,
        }
    }

    /// Which faces are skipped.
    pub fn cull(&self) -> u8 {
        match self.0.cull {
            Cull::None => 0,
            Cull::Clockwise => 1,
            Cull::CounterClockwise => 2,
        }
    }
}
