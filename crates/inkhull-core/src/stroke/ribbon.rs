//! Gives each stroke its place in depth, which alone decides which inner lines show.
//!
//! A stroke is a ribbon hinged on its edge. Tilted towards the viewer, it lies over whatever is just behind the edge,
//! so that the line keeps its width where two surfaces nearly touch; and since the hinge stays put, a hidden edge
//! stays hidden. A hard edge tilts as its hidden face does: nothing that the object rests on can be in front of that.
//!
//! Valleys and runs too short to read as a stroke are pushed back instead. They still complete the outer line, and
//! still show over a real gap, but leave no specks on the surface that they belong to.
//!
//! Depths here are in pixels: a depth of 1 is as deep as a pixel is wide.

use glam::{Vec3A, Vec3Swizzles};

use super::{Projection, Segment, Stroke};
use crate::contour::EdgeKind;

/// The tilt on a curved surface, in depth for each pixel outward.
const SMOOTH_TILT: f32 = 1.0;
/// The steepest face that a hard edge follows: a floor seen from 16° above.
const MAX_TILT: f32 = 3.5;
/// Keeps a ribbon clear of the plane that it follows.
const CLEARANCE_TILT: f32 = 0.25;
/// How far back a faint stroke lies, in widths.
const FAINT_PUSH: f32 = 2.0;
/// A run is faint up to the first length and in full from the second, in widths.
const SMOOTH_RUN: [f32; 2] = [3.0, 6.0];
const HARD_RUN: [f32; 2] = [1.0, 2.0];
/// A valley shorter than this, in widths, is a wrinkle in a stroke and does not end it.
const WRINKLE: f32 = 0.5;
/// A border lies this far back, so that a surface which carries on from it hides its line.
const BORDER_PUSH_PX: f32 = 0.5;

/// Appends the strokes of one chain.
pub(super) fn lay(segments: &mut [Segment], is_closed: bool, projection: &Projection, strokes: &mut Vec<Stroke>) {
    let Some(first) = segments.first() else { return };
    let width_px = projection.pen.width_px(projection.screen, first.ends[0].z).max(1.0);
    let is_valley = |segment: &Segment| segment.edge.kind == EdgeKind::Concave;
    let length_px = |run: &[Segment]| run.iter().map(|segment| segment.length_px).sum::<f32>();
    let next_gap = |segments: &[Segment]| {
        let mut start = 0;
        segments.chunk_by(|a, b| is_valley(a) == is_valley(b)).find_map(|run| {
            start += run.len();
            (is_valley(&run[0]) && length_px(run) > WRINKLE * width_px).then_some(start - run.len()..start)
        })
    };
    let first_gap = next_gap(segments);
    if let Some(gap) = first_gap.clone().filter(|_| is_closed) {
        segments.rotate_left(gap.end);
    }

    let mut rest = &*segments;
    while !rest.is_empty() {
        let gap = next_gap(rest).unwrap_or(rest.len()..rest.len());
        let run = &rest[..gap.start];
        let (hard_px, smooth_px) = run.iter().fold((0.0, 0.0), |(hard, smooth), segment| match segment.edge.kind {
            EdgeKind::Smooth => (hard, smooth + segment.length_px),
            EdgeKind::Concave => (hard, smooth - segment.length_px),
            EdgeKind::Sharp | EdgeKind::Border => (hard + segment.length_px, smooth),
        });
        let strength = ramp((hard_px + smooth_px) / width_px, SMOOTH_RUN).max(ramp(hard_px / width_px, HARD_RUN));
        lay_run(run, is_closed && first_gap.is_none(), strength, projection, strokes);
        lay_run(&rest[gap.clone()], false, 0.0, projection, strokes);
        rest = &rest[gap.end..];
    }
}

fn ramp(value: f32, [from, to]: [f32; 2]) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

fn lay_run(run: &[Segment], is_closed: bool, strength: f32, projection: &Projection, strokes: &mut Vec<Stroke>) {
    let is_drawn = |segment: &&Segment| !projection.pen.sharp_only || segment.edge.kind == EdgeKind::Sharp;
    let join =
        |before: Option<&Segment>, after: Option<&Segment>| match (before.filter(is_drawn), after.filter(is_drawn)) {
            (Some(before), Some(after)) => cap_for_turn(before, after),
            _ => 1.0,
        };
    let mut start_cap = join(run.last().filter(|_| is_closed), run.first());
    for (index, segment) in run.iter().enumerate() {
        let end_cap = join(Some(segment), run.get(index + 1).or(run.first().filter(|_| is_closed)));
        if is_drawn(&segment) {
            let strength = if segment.edge.kind == EdgeKind::Concave { 0.0 } else { strength };
            strokes.extend(stroke_for(segment, [start_cap, end_cap], strength, projection));
        }
        start_cap = end_cap;
    }
}

/// Each of two strokes covers half the wedge outside a left turn; a right turn has none.
fn cap_for_turn(before: &Segment, after: &Segment) -> f32 {
    let cosine = before.direction.dot(after.direction);
    if before.direction.perp_dot(after.direction) >= 0.0 || cosine < 0.0 {
        ((1.0 - cosine) / 2.0).max(0.0).sqrt()
    } else {
        0.0
    }
}

/// `None` if the stroke is off the screen.
fn stroke_for(segment: &Segment, caps: [f32; 2], strength: f32, projection: &Projection) -> Option<Stroke> {
    let Projection { screen, pen, .. } = projection;
    let [start, end] = segment.ends;
    let width_px = [start.z, end.z].map(|nearness| pen.width_px(screen, nearness));
    let widest_px = width_px[0].max(width_px[1]);
    let (low, high) = (start.min(end).xy() - widest_px - 1.0, start.max(end).xy() + widest_px + 1.0);
    if high.min_element() < 0.0 || low.cmpgt(screen.size_px).any() {
        return None;
    }

    let unit = screen.nearness_per_px(start.z.midpoint(end.z));
    let (tilt, push_px, own_rise) = match segment.edge.kind {
        EdgeKind::Smooth | EdgeKind::Concave => (SMOOTH_TILT, 0.0, None),
        EdgeKind::Sharp => {
            let [own, hidden] = face_tilts(segment, unit, projection);
            (followed(hidden) + CLEARANCE_TILT, 0.0, Some(-own))
        }
        EdgeKind::Border => {
            let [own, _] = face_tilts(segment, unit, projection);
            (own.clamp(-MAX_TILT, SMOOTH_TILT) - CLEARANCE_TILT, BORDER_PUSH_PX, Some(-own))
        }
    };
    let tilt = tilt * strength;
    let push_px = push_px + (1.0 - strength) * FAINT_PUSH * widest_px;
    let seam_lift_px =
        own_rise.filter(|&rise| strength == 1.0 && rise < 2.0 * MAX_TILT).map(|rise| rise.max(0.0) + 1.0 + push_px);

    // A cap carries on along the edge's own rise, within reason: short edges can point almost straight at the eye.
    let max_rise = unit * if segment.edge.kind == EdgeKind::Smooth { SMOOTH_TILT } else { MAX_TILT } * strength;
    let rise = ((end.z - start.z) / segment.length_px).clamp(-max_rise, max_rise);
    let reach_px = [0, 1].map(|end| caps[end] * (width_px[end] + 0.5) + Stroke::PAD_PX);
    Some(Stroke {
        start_px: start.xy(),
        end_px: end.xy(),
        nearness: [start.z - rise * reach_px[0], end.z + rise * reach_px[1]].map(|nearness| nearness - push_px * unit),
        slope: tilt * unit,
        seam_lift: seam_lift_px.unwrap_or(0.0) * unit,
        width_px,
        caps: caps.map(|cap| (cap * f32::from(u16::MAX)) as u16),
        ink: pen.ink,
    })
}

/// How a hard edge tilts for the tilt of its hidden face. Beyond [`MAX_TILT`] it eases off, without a jump.
fn followed(hidden: f32) -> f32 {
    if hidden <= MAX_TILT {
        hidden.max(-SMOOTH_TILT)
    } else {
        (MAX_TILT * (MAX_TILT / hidden).powi(2)).max(SMOOTH_TILT)
    }
}

/// How each of the edge's faces would come towards the viewer if it went on outward: the visible one, then the other.
fn face_tilts(segment: &Segment, unit: f32, projection: &Projection) -> [f32; 2] {
    let [start, end] = segment.ends;
    let rise = (end.z - start.z) / segment.length_px;
    let [a, b] = segment.edge.wings.map(|wing| {
        // The direction in which the wing leaves the edge, which holds even for a wing behind the camera.
        let wing = projection.homogeneous(wing);
        let leaving = Vec3A::from_vec4(wing) - start * wing.w;
        let inward = segment.direction.perp_dot(leaving.xy()).max(f32::MIN_POSITIVE);
        ((rise * segment.direction.dot(leaving.xy()) - leaving.z) / inward / unit).clamp(-1e3, 1e3)
    });
    [a.min(b), a.max(b)]
}
