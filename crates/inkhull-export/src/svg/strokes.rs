//! From edges to the strokes within the silhouette: cut, rid of doubles, linked, rid of specks, and simplified.

use glam::{DVec2, DVec3, Vec3Swizzles};
use inkhull_core::{EdgeKind, Method, Style, Width};

use super::gather::Edge;
use super::index::stretches;
use super::link::{Line, link};
use super::spans::{Span, Spans};
use super::visibility::Surfaces;
use super::{DrawingOptions, HiddenLines, LineKind, Stroke, overdraw, path};

const MAX_WIDTH_PX: f64 = inkhull_core::MAX_WIDTH_PX as f64;
/// A contour is tested this far to its outer side, where its ink is, and may lie this far behind a face.
const CONTOUR_PROBE_PX: [f64; 2] = [0.03, 0.06];
/// A surface that carries on from a border hides its line, as it does in a picture.
const BORDER_PROBE_PX: [f64; 2] = [0.2, -0.4];
/// Ends this close are one point, and a shorter glimpse of a line is a crack between faces.
const TOUCH_PX: f64 = 0.02;
/// In widths: the widest gap that is closed, and the length under which a stroke is a dot.
const GAP: f64 = 0.7;
const DOT: f64 = 1.4;
const MAX_DOT_PX: f64 = 2.1;
/// In widths, as in a picture: a short line on a curved surface is a speck, unless the step under it is deep.
const SPECK: f64 = inkhull_core::SPECK_LENGTH as f64;
const DEEP_STEP: f64 = inkhull_core::BACKING_PUSH as f64;

/// The width of each kind of line; 0 if it is not drawn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pens {
    pub outer_px: f64,
    pub glow_px: f64,
    pub inner_px: f64,
    pub crease_px: f64,
    pub hidden_px: f64,
}

impl Pens {
    /// A width in world units is taken at the camera's target, where one of them spans `px_per_unit`.
    pub fn new(style: &Style, &DrawingOptions { size_px, hidden, .. }: &DrawingOptions, px_per_unit: f64) -> Self {
        let px = |width: Option<Width>, is_drawn: bool| {
            let width = width.unwrap_or(style.width);
            let px = width.to_px(1.0, size_px.y as f32).map_or(f64::from(width.amount()) * px_per_unit, f64::from);
            if is_drawn && style.method != Method::None { px.min(MAX_WIDTH_PX) } else { 0.0 }
        };
        let thinnest_px = px(style.inner_width, true).min(px(style.crease_width, true));
        Self {
            outer_px: px(None, style.lines.outer),
            inner_px: px(style.inner_width, style.lines.inner && !matches!(style.method, Method::Halo | Method::Flood)),
            glow_px: px(Some(style.glow), style.lines.outer),
            crease_px: px(style.crease_width, style.lines.crease),
            hidden_px: if hidden == HiddenLines::Dashed { thinnest_px / 2.0 } else { 0.0 },
        }
    }

    pub fn of(&self, kind: LineKind) -> f64 {
        match kind {
            LineKind::Inner => self.inner_px,
            LineKind::Crease => self.crease_px,
            LineKind::Hidden => self.hidden_px,
        }
    }

    pub fn widest_px(&self) -> f64 {
        (self.outer_px + self.glow_px).max(self.inner_px).max(self.crease_px).max(self.hidden_px)
    }
}

/// A straight part of an edge.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub ends: [DVec3; 2],
    kind: LineKind,
    node: usize,
    is_hard: bool,
}

impl Piece {
    pub fn part(&self, span: Span) -> Self {
        Self { ends: span.map(|share| self.ends[0].lerp(self.ends[1], share)), ..*self }
    }
}

/// The strokes of one group, beside the loops or runs of its `outer` line.
pub(super) fn of(edges: &[Edge], group: usize, outer: &[Vec<DVec2>], surfaces: &Surfaces, pens: &Pens) -> Vec<Stroke> {
    let mut pieces = Vec::new();
    edges.iter().filter(|edge| edge.group == group).for_each(|edge| cut(edge, surfaces, pens, &mut pieces));
    pieces.sort_by_key(|piece| (piece.kind, piece.node));
    let pieces = overdraw::remove(&pieces, if pens.outer_px > 0.0 { outer } else { &[] });

    let mut strokes = Vec::new();
    for alike in pieces.chunk_by(|a, b| (a.kind, a.node) == (b.kind, b.node)) {
        let Piece { kind, node, .. } = alike[0];
        let width_px = pens.of(kind);
        // An inner line lies beside its edge, but for what keeps it flush with the crease that it runs on into.
        let offset_px = if kind == LineKind::Inner { (width_px - pens.crease_px).max(0.0) / 2.0 } else { 0.0 };
        let lines = alike.iter().map(|piece| Line { points: piece.ends.to_vec(), is_hard: piece.is_hard }).collect();
        let linked = link(link(lines, TOUCH_PX, offset_px > 0.0), GAP * width_px.min(3.0), offset_px > 0.0);
        for line in linked {
            let mut points_px =
                path::simplified(&line.points.iter().map(|point| point.xy()).collect::<Vec<_>>(), path::STRAY_PX);
            let length_px = path::length_px(&points_px);
            let is_speck = || match kind {
                LineKind::Inner => length_px < SPECK * width_px && !is_over_a_step(&line, group, width_px, surfaces),
                LineKind::Crease => false,
                LineKind::Hidden => length_px < 4.0 * SPECK * width_px,
            };
            if length_px < (DOT * width_px.max(pens.crease_px)).min(MAX_DOT_PX) || !line.is_hard && is_speck() {
                continue;
            }
            if offset_px > 0.0 {
                // A round end must not reach past the edge that cuts the line off.
                let is_open = points_px[0] != points_px[points_px.len() - 1];
                let inked = if is_open { path::trimmed(points_px, offset_px) } else { points_px };
                points_px = path::moved_right(&inked, offset_px);
            }
            strokes.extend((points_px.len() > 1).then_some(Stroke { kind, group, node, points_px }));
        }
    }
    strokes
}

/// Appends the parts of an edge that get a line.
fn cut(edge: &Edge, surfaces: &Surfaces, pens: &Pens, pieces: &mut Vec<Piece>) {
    let is_crease = edge.kind == EdgeKind::Crease;
    let kind = if is_crease { LineKind::Crease } else { LineKind::Inner };
    let is_shown = pens.of(kind) > 0.0 && !edge.is_behind;
    let is_dashed = pens.hidden_px > 0.0 && !edge.is_cut_out;
    if !is_shown && !is_dashed {
        return;
    }
    let is_hard = matches!(edge.kind, EdgeKind::Sharp | EdgeKind::Border | EdgeKind::Crease) && !edge.is_cut_out;
    let whole = Piece { ends: edge.ends, kind, node: edge.node, is_hard };
    let (direction, length_px) = (edge.ends[1] - edge.ends[0]).xy().normalize_and_length();
    let [aside_px, clearance_px] = if edge.kind == EdgeKind::Border { BORDER_PROBE_PX } else { CONTOUR_PROBE_PX };
    // Lashes and decals lie on a surface, and are not to be ringed on it.
    let clearance_px = if edge.is_cut_out { -DEEP_STEP * pens.inner_px } else { clearance_px };
    let aside = if is_crease { DVec3::ZERO } else { (direction.perp() * -aside_px).extend(0.0) };
    for stretch in stretches(length_px) {
        let (piece, crack) = (whole.part(stretch), TOUCH_PX / (length_px * (stretch[1] - stretch[0])));
        let (probe, kin) = (piece.ends.map(|end| end + aside), (edge.group, edge.is_cut_out));
        let mut cover = surfaces.cover(probe, kin, clearance_px);
        if is_dashed {
            let behind = if clearance_px > 0.0 { &cover } else { &surfaces.cover(probe, kin, -clearance_px) };
            let seen = Spans(behind.hidden.gaps(crack).collect());
            let spans = seen.gaps(crack);
            pieces.extend(spans.map(|span| Piece { kind: LineKind::Hidden, ..piece.part(span) }));
        }
        if is_shown {
            // Where a contour has nothing of its group beside it, it is the outer line.
            cover.on_group.gaps(0.0).filter(|_| !is_crease).for_each(|outer| cover.hidden.add(outer));
            pieces.extend(cover.hidden.gaps(crack).map(|span| piece.part(span)));
        }
    }
}

/// Whether, halfway along a line and in the middle of its ink, the surface is far behind it.
fn is_over_a_step(line: &Line, group: usize, width_px: f64, surfaces: &Surfaces) -> bool {
    let flat: Vec<DVec2> = line.points.iter().map(|point| point.xy()).collect();
    let (middle, passed) = path::point_along(flat.iter().copied(), path::length_px(&flat) / 2.0);
    let direction = (flat[passed] - flat[passed.saturating_sub(1)]).normalize_or_zero();
    let inked = middle - direction.perp() * width_px / 2.0;
    let probe = [inked, inked + direction * TOUCH_PX].map(|end| end.extend(line.points[passed].z));
    surfaces.cover(probe, (group, false), -DEEP_STEP * width_px).hidden.0.is_empty()
}
