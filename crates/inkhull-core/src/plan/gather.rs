//! Turns each item into strokes, and into the placements that the GPU draws it at.

use glam::{DMat4, Vec3};

use super::aspects::{self, ASPECT_COUNT};
use super::field::Field;
use super::layout::{INK_WIDTH_IS_IN_VIEW_UNITS, Ink, Placement, Table, Texel, rows_of};
use super::pens::{self, Pens};
use super::pipeline::{HAS_ASPECTS, IS_CLIPPED, IS_POSED, IS_REPEATED, IS_SKINNED, TESTS_EDGES};
use super::planner::Kept;
use super::shelf::{Copies, List};
use super::survey::{NOWHERE, Rect, Seen, union};
use super::{Cull, GeometryKind, Source, Surface};
use crate::Method;
use crate::stroke::{Pen, PenKind, Stroke, Stroker};
use crate::view::{Screen, Size};

/// A label has the ink's number in these bits, and the field's number for the group in the rest.
const INK_BITS: u32 = 18;

/// What a draw is for. The first four are the ways of strokes onto the frame, in the order that those are stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// One draw, with alpha as coverage.
    Direct,
    /// Two such draws: where it is hidden, and where it shows.
    SeenThrough,
    /// Cores straight into the host's pass; fringes elected.
    Opaque,
    /// Cores elected too.
    Elected,
    Pose,
    Mask,
    Shape,
    Rim,
    Shell,
    /// Drawn twice, for depth and then for colour, so that its layers do not add up.
    TranslucentHull,
}

/// Placements that agree in this are instances of one draw.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Batch {
    pub role: Role,
    pub variant: u32,
    pub cull: Cull,
    pub source: Source,
    /// For a repeated draw.
    pub copy_count: u32,
}

/// One frame's strokes and placements; kept for its memory.
#[derive(Default)]
pub(super) struct Gathered {
    stroker: Stroker,
    pub strokes: [Vec<Stroke>; 4],
    pub inks: Vec<Ink>,
    pub placed: Vec<(Batch, Placement)>,
    /// Joints and clipping planes.
    pub extras: Vec<Texel>,
    pub posed_texels: u32,
}

/// Gathers one frame.
pub(super) struct Gatherer<'a> {
    pub frame: &'a mut Gathered,
    pub screen: &'a Screen,
    pub surface: &'a Surface,
    pub copies: &'a mut Copies,
    /// Those of edges and of instances.
    pub tables: [&'a mut Table; 2],
    pub field: Field,
    /// Round all that is stroked.
    pub inked_px: Rect,
}

/// What its group asks of an item.
pub(super) struct Group {
    pub is_masked: bool,
    /// Its place among the groups that are flooded.
    pub rank: usize,
}

impl Gathered {
    pub fn clear(&mut self) {
        self.strokes.iter_mut().for_each(Vec::clear);
        self.inks.clear();
        self.placed.clear();
        self.extras.clear();
        self.posed_texels = 0;
    }

    /// Items are sorted by ink, so one that is needed again is among the last few.
    fn number_of(&mut self, ink: Ink) -> u32 {
        let recent = (0..self.inks.len()).rev().take(5).find(|&index| self.inks[index] == ink);
        recent.unwrap_or_else(|| {
            self.inks.push(ink);
            self.inks.len() - 1
        }) as u32
    }
}

impl<'a> Gatherer<'a> {
    pub fn new(
        frame: &'a mut Gathered,
        screen: &'a Screen,
        surface: &'a Surface,
        copies: &'a mut Copies,
        tables: [&'a mut Table; 2],
    ) -> Self {
        frame.clear();
        Self { frame, screen, surface, copies, tables, field: Field::EMPTY, inked_px: NOWHERE }
    }

    pub fn add(&mut self, seen: &Seen, kept: &mut Kept, pens: &Pens, group: &Group) {
        let (item, style) = (seen.item, seen.item.style);
        let is_direct = self.surface.is_multisampled && self.surface.is_opaque;
        let way = match pens.lines[0].filter(|(_, ink)| ink.hidden_color != 0) {
            _ if !style.color.is_opaque() => Role::Elected,
            // In another colour, strokes that their own object hides would speckle the inner edge.
            Some((_, ink)) if is_direct && ink.hidden_color == ink.color => Role::SeenThrough,
            Some(_) => Role::Elected,
            None if is_direct => Role::Direct,
            None => Role::Opaque,
        };
        self.inked_px = union(self.inked_px, seen.inked_px());
        if !seen.is_on_gpu {
            self.stroke(seen, kept, pens, way);
        }

        let is_masked = group.is_masked && !seen.is_pixels;
        let has_shell = pens.lines.iter().flatten().any(|(kind, _)| *kind == PenKind::ShellCorners);
        if !(seen.is_on_gpu || is_masked || has_shell || pens.flood.is_some() || pens.rim.is_some()) {
            return;
        }
        let (plain, placement) = self.place(seen, kept);
        let [fronts, backs] = match self.screen.is_mirrored(&seen.view_from_mesh) {
            true => [Cull::Clockwise, Cull::CounterClockwise],
            false => [Cull::CounterClockwise, Cull::Clockwise],
        };
        let drawn = Batch { cull: if kept.mesh.is_one_sided { backs } else { Cull::None }, ..plain };
        let push = |frame: &mut Gathered, batch, ink| {
            let label = frame.number_of(ink);
            frame.placed.push((batch, Placement { label, ..placement }));
        };
        if is_masked {
            push(self.frame, Batch { role: Role::Mask, ..drawn }, pens::plain_ink(item));
        }
        if let Some(ink) = pens.rim {
            let source = Source::Mesh(item.mesh, GeometryKind::Shaded);
            push(self.frame, Batch { role: Role::Rim, source, ..drawn }, ink);
        }
        if let Some(ink) = pens.flood {
            self.field.add(seen, self.screen, self.surface);
            let rank = group.rank as u32 % (u32::MAX >> INK_BITS) + 1;
            let label = rank << INK_BITS | self.frame.number_of(ink);
            let source = item.cut_out.map_or(plain.source, |cut_out| Source::CutOut(item.mesh, cut_out, label));
            self.frame.placed.push((Batch { role: Role::Shape, source, ..drawn }, Placement { label, ..placement }));
        }
        for &(kind, ink) in pens.lines.iter().flatten() {
            if kind == PenKind::ShellCorners {
                let (role, cull) = match style.method {
                    Method::Halo => (Role::Shell, Cull::None),
                    _ if style.color.is_opaque() => (Role::Shell, fronts),
                    _ => (Role::TranslucentHull, fronts),
                };
                push(self.frame, Batch { role, cull, ..plain }, ink);
            }
            // The GPU's strokes know no width scales.
            if seen.is_on_gpu && (kind != PenKind::ShellCorners || kept.mesh.width_scales.is_empty()) {
                let has_aspects = kind == PenKind::Contour && seen.is_far && kept.far_copies >= aspects::MIN_COPIES;
                let edges = kept.shelve(if has_aspects { List::Aspects } else { List::Edges(kind) }, self.tables[0]);
                let variant = TESTS_EDGES
                    | plain.variant
                    | (u32::from(kept.mesh.has_skin()) * IS_POSED)
                    | (u32::from(has_aspects) * HAS_ASPECTS);
                let source = Source::Quads(0, (edges.len() / if has_aspects { ASPECT_COUNT / 4 } else { 1 }) as u32);
                let placement = Placement { label: self.frame.number_of(ink), first_edge: edges.start, ..placement };
                self.frame
                    .placed
                    .push((Batch { role: way, variant: variant & !IS_SKINNED, source, ..plain }, placement));
            }
        }
    }

    fn stroke(&mut self, seen: &Seen, kept: &mut Kept, pens: &Pens, way: Role) {
        let pens = pens.lines.map(|line| {
            line.map(|(kind, ink)| {
                let width = Size { amount: ink.width, is_in_view_units: ink.flags & INK_WIDTH_IS_IN_VIEW_UNITS != 0 };
                let inward_px = if way == Role::Elected { 2.0 * Stroke::PAD_PX } else { Stroke::OVERLAP_PX };
                let is_coarse = matches!(way, Role::Direct | Role::SeenThrough);
                Pen { width, ink: self.frame.number_of(ink), kind, is_coarse, inward_px }
            })
        });
        if pens.iter().all(Option::is_none) {
            return;
        }
        let Gathered { stroker, strokes, .. } = self.frame;
        kept.mesh.bend(seen.item.joints);
        let mut stroke = |view_from_mesh: &DMat4| {
            stroker.stroke(
                &mut kept.mesh,
                view_from_mesh,
                self.screen,
                &seen.planes,
                &pens,
                &mut strokes[way as usize],
            );
        };
        match seen.item.instances {
            Some(instances) => instances.matrices.iter().for_each(|it| stroke(&(seen.view_from_mesh * it.as_dmat4()))),
            None => stroke(&seen.view_from_mesh),
        }
    }

    /// Uploads what the GPU needs to place the item, and poses it there if its edges are tested there.
    fn place(&mut self, seen: &Seen, kept: &mut Kept) -> (Batch, Placement) {
        let (item, frame) = (seen.item, &mut *self.frame);
        let mut placement = Placement {
            first_plane: frame.extras.len() as u32,
            plane_count: seen.planes.len() as u32,
            ..Placement::default()
        };
        frame.extras.extend(seen.planes.iter().map(|plane| bytemuck::cast::<_, Texel>(plane.as_vec4())));
        let mut batch = Batch {
            role: Role::Pose,
            variant: u32::from(!seen.planes.is_empty()) * IS_CLIPPED,
            cull: Cull::None,
            source: Source::Mesh(item.mesh, GeometryKind::Welded),
            copy_count: 0,
        };

        let mut view_from_mesh = seen.view_from_mesh;
        if let Some(instances) = item.instances {
            batch.variant |= IS_REPEATED;
            batch.copy_count = instances.matrices.len() as u32;
            placement.first_copy = self.copies.shelve(instances, self.tables[1]);
            placement.origin = if kept.mesh.is_posed_on_gpu { Vec3::ZERO } else { kept.mesh.topology.origin };
        } else if !kept.mesh.is_posed_on_gpu {
            view_from_mesh = kept.mesh.placed_by(&view_from_mesh);
        }
        placement.view_from_mesh_rows = rows_of(&view_from_mesh.as_mat4());

        let mut posed_by = None;
        if kept.mesh.is_posed_on_gpu {
            batch.variant |= IS_POSED;
            posed_by = Some((Source::HostVertices(item.mesh), kept.mesh.unwelded_vertex_count()));
        } else {
            if kept.mesh.has_skin() {
                batch.variant |= IS_SKINNED;
                placement.first_joint = frame.extras.len() as u32;
                kept.mesh.local_joints(item.joints).for_each(|joint| frame.extras.extend_from_slice(&rows_of(&joint)));
            }
            if seen.is_on_gpu {
                placement.first_vertex = kept.shelve(List::Vertices, self.tables[0]).start;
                posed_by = kept.mesh.has_skin().then_some((Source::Quads(0, 1), kept.mesh.topology.vertex_count()));
            }
        }
        if let Some((source, vertex_count)) = posed_by {
            placement.first_rest_vertex = std::mem::replace(&mut placement.first_vertex, frame.posed_texels);
            placement.vertex_count = vertex_count as u32;
            frame.posed_texels += placement.vertex_count;
            frame.placed.push((Batch { variant: 0, source, copy_count: 0, ..batch }, placement));
        }
        (batch, placement)
    }
}
