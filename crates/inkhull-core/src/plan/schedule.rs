//! Puts a frame's strokes and placements into its table, and its draws in order.

use std::ops::Range;

use bytemuck::cast_slice;
use glam::{UVec2, Vec2};

use super::DepthTest::{Farther, Nearer, NearerOrEqual};
use super::Output::{Blend, Coverage, Nothing, Replace};
use super::field::{Field, in_fragment_order};
use super::gather::{Batch, Gathered, Role};
use super::layout::{FRAME_IS_LINEAR, FRAME_IS_PERSPECTIVE, FRAME_IS_TOP_DOWN};
use super::pipeline::{IS_ELECTION, IS_MASKED, IS_SHAPE, Part};
use super::survey::Rect;
use super::{Cull, DepthTest, Draw, FramePlan, Layer, Output, Pass, Pipeline, PlanError, Program, Source};
use super::{Surface, Table, Uniforms};
use crate::View;
use crate::view::Screen;

const fn pipeline(
    program: Program,
    variant: u32,
    depth_test: DepthTest,
    writes_depth: bool,
    output: Output,
) -> Pipeline {
    Pipeline { program, depth_test, writes_depth, output, cull: Cull::None, variant }
}

const fn off_screen(program: Program, variant: u32) -> Pipeline {
    pipeline(program, variant, Nearer, true, Replace)
}

const SKIN: Pipeline = off_screen(Program::Skin, 0);
const MASK: Pipeline = off_screen(Program::Group, 0);
const SHAPES: Pipeline = off_screen(Program::Shape, IS_SHAPE);
const ELECT_NEAREST_FRINGES: Pipeline = off_screen(Program::ElectNearest, IS_ELECTION | Part::Fringe as u32);
const ELECT_NEAREST: Pipeline = off_screen(Program::ElectNearest, IS_ELECTION | Part::ElectedCore as u32);
const ELECT_FRINGES: Pipeline = off_screen(Program::ElectFullest, IS_ELECTION | Part::Fringe as u32);
const ELECT_CORES: Pipeline = off_screen(Program::ElectFullest, IS_ELECTION | Part::ElectedCore as u32);
const RIM: Pipeline = pipeline(Program::Rim, 0, NearerOrEqual, false, Blend);
const SHELL: Pipeline = pipeline(Program::Shell, 0, Nearer, true, Blend);
const SHELL_DEPTH: Pipeline = pipeline(Program::Shell, 0, Nearer, true, Nothing);
const SHELL_COLOR: Pipeline = pipeline(Program::Shell, 0, NearerOrEqual, false, Blend);
const HIDDEN: Pipeline = pipeline(Program::Stroke, Part::Hidden as u32, Farther, false, Blend);
const WHOLE: Pipeline = pipeline(Program::Stroke, Part::Whole as u32, Nearer, true, Coverage);
const WHOLE_HIDDEN: Pipeline = pipeline(Program::Stroke, Part::WholeHidden as u32, Farther, false, Coverage);
const CORES: Pipeline = pipeline(Program::Stroke, Part::Core as u32, Nearer, true, Replace);
const ELECTED_CORES: Pipeline = pipeline(Program::Stroke, Part::ElectedCore as u32, Nearer, true, Blend);
const FRINGES: Pipeline = pipeline(Program::Stroke, Part::Fringe as u32, Nearer, false, Blend);
const CORES_AND_FRINGES: Pipeline = Pipeline { variant: Part::CoreAndFringe as u32, ..FRINGES };
const SEAMS: Pipeline = pipeline(Program::Stroke, Part::Seam as u32, Nearer, false, Blend);
const FLOOD_HIDDEN: Pipeline = Pipeline { program: Program::Flood, ..HIDDEN };
const FLOOD_CORES: Pipeline = pipeline(Program::Flood, Part::Core as u32, Nearer, true, Blend);
const FLOOD_FRINGES: Pipeline = Pipeline { program: Program::Flood, ..FRINGES };

/// The draws of each layer that is drawn from the items, in order.
const LAYERS: [(Layer, &[(Pipeline, Role)]); 5] = [
    (Layer::Posed, &[(SKIN, Role::Pose)]),
    (Layer::Groups, &[(MASK, Role::Mask)]),
    (Layer::Nearest, &[(ELECT_NEAREST_FRINGES, Role::Opaque), (ELECT_NEAREST, Role::Elected)]),
    (Layer::Fullest, &[(ELECT_FRINGES, Role::Opaque), (ELECT_CORES, Role::Elected)]),
    (Layer::Shapes, &[(SHAPES, Role::Shape)]),
];

/// A hidden line goes before its own group's ink is in the depth buffer, and if it is stroked, over plain ink. Fringes
/// go over plain cores, but before elected ones: those count on them, and would shut them out by writing depth.
const HOST_PASS: &[(Pipeline, Role)] = &[
    (FLOOD_HIDDEN, Role::Shape),
    (RIM, Role::Rim),
    (SHELL, Role::Shell),
    (WHOLE, Role::Direct),
    (CORES, Role::Opaque),
    (FLOOD_CORES, Role::Shape),
    (SHELL_DEPTH, Role::TranslucentHull),
    (FRINGES, Role::Opaque),
    (WHOLE_HIDDEN, Role::SeenThrough),
    (WHOLE, Role::SeenThrough),
    (HIDDEN, Role::Elected),
    (FRINGES, Role::Elected),
    (ELECTED_CORES, Role::Elected),
    (SHELL_COLOR, Role::TranslucentHull),
    (SEAMS, Role::Opaque),
    (SEAMS, Role::Elected),
    (FLOOD_FRINGES, Role::Shape),
];

/// One opaque ink needs no depth to sort itself out, so if nothing else needs that either, it takes a draw less.
const LONE_INK_PASS: &[(Pipeline, Role)] = &[(CORES_AND_FRINGES, Role::Opaque), (SEAMS, Role::Opaque)];

pub(super) struct Schedule<'a> {
    pub view: &'a View,
    pub screen: &'a Screen,
    pub surface: &'a Surface,
    pub field: Field,
    pub inked_px: Rect,
}

impl Schedule<'_> {
    pub fn fill(&self, plan: &mut FramePlan, frame: &Gathered) -> Result<(), PlanError> {
        plan.uniforms = self.uniforms();
        let batches = fill_table(plan, frame)?;
        let has = |role| batches.iter().any(|(batch, _)| batch.role == role);
        let masked = u32::from(has(Role::Mask)) * IS_MASKED;
        let draws_of = |&(pipeline, role): &(Pipeline, Role), draws: &mut Vec<Draw>| {
            for (batch, instances) in batches.iter().filter(|(batch, _)| batch.role == role) {
                let program = match batch.source {
                    Source::CutOut(..) => Program::CutOut,
                    Source::HostVertices(_) => Program::Scatter,
                    _ => pipeline.program,
                };
                let variant = pipeline.variant | batch.variant | masked;
                let pipeline = Pipeline { program, cull: batch.cull, variant, ..pipeline };
                draws.push(Draw { pipeline, source: batch.source, instances: instances.clone() });
            }
        };

        let posed_px = UVec2::new(Table::WIDTH as u32, frame.posed_texels.div_ceil(Table::WIDTH as u32));
        plan.uniforms.posed_size_px = posed_px.as_vec2();
        let [field_px, shapes_px] = match has(Role::Shape) {
            true => self.field.describe(self.screen, self.surface, &mut plan.uniforms),
            false => [UVec2::ZERO; 2],
        };
        let inked_px = in_fragment_order(self.inked_px, self.screen, self.surface)
            .map(|corner| corner.max(Vec2::ZERO).min(self.screen.size_px).as_uvec2());
        let whole = |layer, size_px, draws| Pass { layer, size_px, region_px: [UVec2::ZERO, size_px], draws };
        for (layer, steps) in LAYERS {
            let mut draws = Vec::new();
            steps.iter().for_each(|step| draws_of(step, &mut draws));
            if !draws.is_empty() {
                plan.passes.push(match layer {
                    Layer::Posed => whole(layer, posed_px, draws),
                    Layer::Shapes => whole(layer, shapes_px, draws),
                    _ => Pass { layer, size_px: self.view.size_px, region_px: inked_px, draws },
                });
            }
        }
        // The one instance of a draw over the field says how far it jumps, or with 0 that it is in the host's pass.
        let over_field =
            |pipeline, jump_px| Draw { pipeline, source: Source::Quads(0, 1), instances: jump_px..jump_px + 1 };
        let first_jump_px = 2 * self.field.first_jump_px();
        for step in (0..=first_jump_px.ilog2()).filter(|_| has(Role::Shape)) {
            let jump_px = first_jump_px >> step;
            let program = match (step, jump_px) {
                (0, _) => Program::Seed,
                (_, 1) => Program::Resolve,
                _ => Program::Jump,
            };
            let layer = if step % 2 == 0 { Layer::Field } else { Layer::SpareField };
            plan.passes.push(whole(layer, field_px, vec![over_field(off_screen(program, 0), jump_px)]));
        }

        let has_hidden_lines = frame.inks.iter().any(|ink| ink.hidden_color != 0);
        let is_lone_ink = batches.iter().all(|(batch, _)| matches!(batch.role, Role::Opaque | Role::Pose | Role::Mask))
            && frame.inks.iter().all(|ink| ink.color == frame.inks[0].color);
        for step @ &(pipeline, role) in
            if is_lone_ink && !self.surface.is_depth_needed { LONE_INK_PASS } else { HOST_PASS }
        {
            if (pipeline.depth_test == Farther && !has_hidden_lines)
                || (pipeline == SEAMS && self.surface.is_multisampled)
            {
                continue;
            }
            if pipeline.program != Program::Flood {
                draws_of(step, &mut plan.draws);
            } else if has(role) {
                plan.draws.push(over_field(pipeline, 0));
            }
        }
        Ok(())
    }

    fn uniforms(&self) -> Uniforms {
        let Self { view, screen, surface, .. } = self;
        let [near_depth, far_depth] = surface.depth.near_and_far();
        // Next to 1, an f32 has no finer steps than these.
        let bits = if far_depth == 0.0 { surface.depth_bits } else { surface.depth_bits.min(23) };
        let two_steps = f32::from_bits((128 - bits) << 23);
        Uniforms {
            clip_from_view: view.clip_from_view.as_mat4(),
            depth_from_screen: screen.depth_from_screen.as_vec4(),
            origin_px: view.origin_px.as_vec2(),
            size_px: screen.size_px,
            near_depth,
            far_depth: far_depth + (near_depth - far_depth) * two_steps,
            focal_px: screen.focal_px,
            flags: (u32::from(screen.is_perspective) * FRAME_IS_PERSPECTIVE)
                | (u32::from(surface.is_linear) * FRAME_IS_LINEAR)
                | (u32::from(surface.is_top_down) * FRAME_IS_TOP_DOWN),
            ..Uniforms::default()
        }
    }
}

/// Stores the strokes, inks, extras and placements. Returns each batch with its instances.
fn fill_table(plan: &mut FramePlan, frame: &Gathered) -> Result<Vec<(Batch, Range<u32>)>, PlanError> {
    let (table, uniforms) = (&mut plan.tables[0], &mut plan.uniforms);
    table.clear();
    plan.stroke_count = 0;
    let mut batches: Vec<(Batch, Range<u32>)> = Vec::new();
    for (strokes, role) in frame.strokes.iter().zip([Role::Direct, Role::SeenThrough, Role::Opaque, Role::Elected]) {
        if !strokes.is_empty() {
            table.extend(cast_slice(strokes));
            let source = Source::Quads(plan.stroke_count, plan.stroke_count + strokes.len() as u32);
            plan.stroke_count += strokes.len() as u32;
            batches.push((Batch { role, variant: 0, cull: Cull::None, source, copy_count: 0 }, 0..1));
        }
    }
    uniforms.first_ink = table.extend(cast_slice(&frame.inks));
    uniforms.first_extra = table.extend(&frame.extras);
    uniforms.first_placement = table.len();

    let most_copies = frame.placed.iter().fold(1, |most, (batch, _)| batch.copy_count.max(most));
    uniforms.copy_bits = most_copies.next_power_of_two().ilog2();
    if (frame.placed.len() as u64) << uniforms.copy_bits > i32::MAX as u64 {
        return Err(PlanError::TooManyInstances);
    }
    let placed = &frame.placed;
    let order = crate::sort::sorted_indices(placed.len(), &|a, b| placed[a].0.cmp(&placed[b].0));
    for (index, number) in order.into_iter().zip(0..) {
        let (batch, placement) = &placed[index];
        table.extend(cast_slice(std::slice::from_ref(placement)));
        match batches.last_mut().filter(|_| number > 0) {
            _ if batch.copy_count > 0 => {
                let first = number << uniforms.copy_bits;
                batches.push((*batch, first..first + batch.copy_count));
            }
            Some((last, instances)) if last == batch => instances.end += 1,
            _ => batches.push((*batch, number..number + 1)),
        }
    }
    Ok(batches)
}
