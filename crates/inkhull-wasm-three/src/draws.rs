//! A plan's passes and draws, as the numbers that `plan.ts` reads.

use inkhull_core::MeshId;
use inkhull_core::plan::{Draw, FramePlan, Pipeline, Source};

/// Each entry point's name, and its GLSL.
const ENTRY_POINTS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

/// The pipelines that have been drawn with, by number.
#[derive(Default)]
pub(crate) struct Pipelines(Vec<Pipeline>);

impl Pipelines {
    /// GLSL ES 3.00 without its `#version`, for stage 0 (vertex) or 1 (fragment).
    pub fn shader(&self, pipeline: usize, stage: usize) -> &'static str {
        let name = self.0[pipeline].entry_points()[stage];
        ENTRY_POINTS.iter().find(|(entry, _)| *entry == name).map_or("", |(_, glsl)| glsl)
    }

    /// The variant, then the fixed-function state as the tables of `materials.ts` number it.
    pub fn state(&self, pipeline: usize) -> [u32; 5] {
        let Pipeline { depth_test, writes_depth, output, cull, variant, .. } = self.0[pipeline];
        [variant, depth_test as u32, writes_depth.into(), output as u32, cull as u32]
    }

    /// `shape_of` gives a mesh's shape, and the version of its pose.
    pub fn describe(&mut self, plan: &FramePlan, shape_of: &dyn Fn(MeshId) -> [u32; 2]) -> Vec<u32> {
        let mut numbers = Vec::new();
        let mut push_pass = |head: [u32; 10], draws: &[Draw]| {
            numbers.extend_from_slice(&head);
            numbers.push(draws.len() as u32);
            for draw in draws {
                let pipeline = self.0.iter().position(|known| *known == draw.pipeline).unwrap_or_else(|| {
                    self.0.push(draw.pipeline);
                    self.0.len() - 1
                });
                let source = match draw.source {
                    Source::Quads(first, end) => [0, first, end, 0],
                    Source::Mesh(mesh, kind) => [1, shape_of(mesh)[0], kind as u32, shape_of(mesh)[1]],
                    Source::CutOut(_, cut_out, label) => [2, cut_out.0, label, 0],
                    Source::HostVertices(_) => unreachable!(),
                };
                numbers.extend_from_slice(&[pipeline as u32, draw.instances.start, draw.instances.len() as u32]);
                numbers.extend_from_slice(&source);
            }
        };
        for pass in &plan.passes {
            let (layer, size_px, [low, high]) = (pass.layer, pass.size_px, pass.region_px);
            let (number, binding, has_depth) = (layer as u32, layer.binding(), layer.has_depth().into());
            let head =
                [number, binding, layer.channels(), has_depth, size_px.x, size_px.y, low.x, low.y, high.x, high.y];
            push_pass(head, &pass.draws);
        }
        push_pass([0; 10], &plan.draws);
        numbers
    }
}
