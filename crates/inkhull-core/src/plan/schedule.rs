//! Puts a frame's strokes and instances into buffers, and its draws in order.

use std::ops::Range;

use super::DepthTest::{Farther, Nearer, NearerOrEqual};
use super::Output::{Blend, Coverage, Nothing, Replace};
use super::{Cull, DepthTest, Draw, FramePlan, GeometryKind, Instance, Layer, MeshId, Output, Pipeline, Program};
use super::{Source, StrokePart, Surface};
use crate::stroke::Stroke;

const TEXELS_PER_STROKE: usize = size_of::<Stroke>() / size_of::<[u32; 4]>();

/// The ways onto the frame, in the order that their strokes are stored.
#[derive(Clone, Copy)]
pub(super) enum StrokeBatch {
    /// One draw, with alpha as coverage.
    Direct,
    /// Cores straight into the host's pass; fringes elected.
    Opaque,
    /// Cores elected too.
    Elected,
}

impl StrokeBatch {
    pub const COUNT: usize = 3;
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MeshRole {
    Mask,
    Rim,
    Shell,
    /// Drawn twice, for depth and then for colour, so that its layers do not add up.
    TranslucentHull,
}

pub(super) struct MeshDraw {
    pub role: MeshRole,
    pub cull: Cull,
    pub mesh: MeshId,
    pub instance: Instance,
}

pub(super) struct Batches<'a> {
    pub strokes: &'a [Vec<Stroke>; StrokeBatch::COUNT],
    pub inks: Vec<[u32; 4]>,
    pub mesh_draws: Vec<MeshDraw>,
    pub has_hidden_lines: bool,
}

const fn pipeline(program: Program, depth_test: DepthTest, writes_depth: bool, output: Output) -> Pipeline {
    Pipeline { program, depth_test, writes_depth, output, cull: Cull::None, is_masked: false }
}

const MASK: Pipeline = pipeline(Program::Group, Nearer, true, Replace);
const ELECT_NEAREST: Pipeline = pipeline(Program::ElectNearest, Nearer, true, Replace);
const ELECT_FRINGES: Pipeline = pipeline(Program::ElectFullest(StrokePart::Fringe), Nearer, true, Replace);
const ELECT_CORES: Pipeline = pipeline(Program::ElectFullest(StrokePart::ElectedCore), Nearer, true, Replace);
const RIM: Pipeline = pipeline(Program::Rim, NearerOrEqual, false, Blend);
const SHELL: Pipeline = pipeline(Program::Shell, Nearer, true, Blend);
const SHELL_DEPTH: Pipeline = pipeline(Program::Shell, Nearer, true, Nothing);
const SHELL_COLOR: Pipeline = pipeline(Program::Shell, NearerOrEqual, false, Blend);
const HIDDEN: Pipeline = pipeline(Program::Stroke(StrokePart::Hidden), Farther, false, Blend);
const WHOLE: Pipeline = pipeline(Program::Stroke(StrokePart::Whole), Nearer, true, Coverage);
const CORES: Pipeline = pipeline(Program::Stroke(StrokePart::Core), Nearer, true, Replace);
const ELECTED_CORES: Pipeline = pipeline(Program::Stroke(StrokePart::ElectedCore), Nearer, true, Blend);
const FRINGES: Pipeline = pipeline(Program::Stroke(StrokePart::Fringe), Nearer, false, Blend);
const SEAMS: Pipeline = pipeline(Program::Stroke(StrokePart::Seam), Nearer, false, Blend);

pub(super) fn fill(plan: &mut FramePlan, surface: &Surface, mut batches: Batches) {
    let [direct, opaque, elected] = fill_data(plan, &batches);
    let fringed = opaque.start..elected.end;

    crate::sort::sort_by_key(&mut batches.mesh_draws, |draw| (draw.role, draw.cull, draw.mesh));
    let is_masked = batches.mesh_draws.first().is_some_and(|draw| draw.role == MeshRole::Mask);
    plan.instances.clear();
    plan.instances.extend(batches.mesh_draws.iter().map(|draw| draw.instance));
    let meshes = |pipeline: Pipeline, role: MeshRole| {
        let kind = if role == MeshRole::Rim { GeometryKind::Shaded } else { GeometryKind::Welded };
        let runs = batches.mesh_draws.chunk_by(|a, b| (a.role, a.cull, a.mesh) == (b.role, b.cull, b.mesh));
        let mut end = 0;
        runs.filter_map(move |run| {
            end += run.len() as u32;
            let source = Source::Mesh { mesh: run[0].mesh, kind, instances: end - run.len() as u32..end };
            (run[0].role == role)
                .then_some(Draw { pipeline: Pipeline { cull: run[0].cull, is_masked, ..pipeline }, source })
        })
    };
    let strokes = |pipeline: Pipeline, range: &Range<u32>| {
        (!range.is_empty())
            .then(|| Draw { pipeline: Pipeline { is_masked, ..pipeline }, source: Source::Strokes(range.clone()) })
    };

    let layers: [(Layer, Vec<Draw>); 3] = [
        (Layer::Groups, meshes(MASK, MeshRole::Mask).collect()),
        (Layer::Nearest, Vec::from_iter(strokes(ELECT_NEAREST, &fringed))),
        (Layer::Fullest, strokes(ELECT_FRINGES, &opaque).into_iter().chain(strokes(ELECT_CORES, &elected)).collect()),
    ];
    plan.layers.extend(layers.into_iter().filter(|(_, draws)| !draws.is_empty()));

    // Hidden lines go first, while only the host's surfaces are in the depth buffer. Fringes go over plain
    // cores, but before elected ones: those count on them, and would shut them out by writing depth.
    plan.draws.extend(strokes(HIDDEN, &elected).filter(|_| batches.has_hidden_lines));
    plan.draws.extend(meshes(RIM, MeshRole::Rim));
    plan.draws.extend(meshes(SHELL, MeshRole::Shell));
    plan.draws.extend(strokes(WHOLE, &direct));
    plan.draws.extend(strokes(CORES, &opaque));
    plan.draws.extend(meshes(SHELL_DEPTH, MeshRole::TranslucentHull));
    plan.draws.extend(strokes(FRINGES, &fringed));
    plan.draws.extend(strokes(ELECTED_CORES, &elected));
    plan.draws.extend(meshes(SHELL_COLOR, MeshRole::TranslucentHull));
    plan.draws.extend(strokes(SEAMS, &fringed).filter(|_| !surface.is_multisampled));
}

/// Stores the strokes, then the inks. Returns the strokes of each batch.
fn fill_data(plan: &mut FramePlan, batches: &Batches) -> [Range<u32>; StrokeBatch::COUNT] {
    plan.data.clear();
    let ranges = batches.strokes.each_ref().map(|strokes| {
        let start = (plan.data.len() / TEXELS_PER_STROKE) as u32;
        plan.data.extend_from_slice(bytemuck::cast_slice(strokes));
        start..start + strokes.len() as u32
    });
    plan.stroke_count = (plan.data.len() / TEXELS_PER_STROKE) as u32;
    plan.uniforms.first_ink = plan.data.len() as u32;
    plan.data.extend_from_slice(&batches.inks);
    plan.data.resize(plan.data.len().next_multiple_of(FramePlan::DATA_WIDTH), [0; 4]);
    ranges
}
