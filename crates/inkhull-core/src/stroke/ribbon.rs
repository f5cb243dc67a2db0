//! Gives each stroke its place in depth, which alone decides which lines show.
//!
//! A stroke is a ribbon hinged on its edge. Tilted towards the viewer, it lies over whatever is just behind the edge,
//! so that the line keeps its width where two surfaces nearly touch; and since the hinge stays put, a hidden edge
//! stays hidden. A hard edge tilts as its hidden face does: nothing that the object rests on can be in front of that.
//!
//! Wherever the pen eases off, a *backing* of the full width lies well behind it. That keeps the outer line exact,
//! and shows over any real gap, but not on the surface that the stroke belongs to.
//!
//! Depths here are in pixels: a depth of 1 is as deep as a pixel is wide.

use glam::{Vec3A, Vec3Swizzles};

use super::{Pen, PenKind, Projection, Segment, Stroke, pressure, spurs, valleys};
use crate::contour::EdgeKind;
use crate::float::Bounded;

/// The tilt on a curved surface, in depth for each pixel outward.
const SMOOTH_TILT: f32 = 1.5;
/// The steepest face that a hard edge follows: a floor seen from 16° above.
const MAX_TILT: f32 = 3.5;
/// Keeps a ribbon clear of the plane that it follows.
const CLEARANCE_TILT: f32 = 0.25;
/// Keeps a hard edge's hinge clear of a floor, where depth is rounded or is taken at the pixel's centre.
const HINGE_LIFT_PX: f32 = 0.15;
/// How many widths back a stroke's backing lies: a step this deep is inked, however short.
pub const BACKING_PUSH: f32 = 2.3;
/// A backing falls away faster than the surface beside a ridge does.
const BACKING_TILT: f32 = -3.0;
/// The valleys of a closed mesh show only if it is inside out, or the camera is in it.
const CLOSED_VALLEY_PUSH: f32 = 12.0;
/// On a coarse curve a shell's own line lies about this many widths back, and the stroke only evens it out.
const BLUNT_SHELL_PUSH: f32 = 1.5;
/// A border lies this far back, so that a surface which carries on from it hides its line.
const BORDER_PUSH_PX: f32 = 0.5;
/// Half a crease follows its face between these tilts, and stays this far above it.
const MIN_CREASE_TILT: f32 = -2.0;
const MAX_CREASE_TILT: f32 = 8.0;
const CREASE_CLEARANCE: f32 = 0.6;
/// A stroke this thin is not worth a quad.
const MIN_PRESSURE: f32 = 0.05;

/// Where a stroke lies in depth.
#[derive(Clone, Copy)]
struct Ribbon {
    tilt: f32,
    push_px: f32,
    /// The least and most tilt of a cap, which carries on along the edge: short edges can point almost at the eye.
    cap_tilts: [f32; 2],
    /// How fast the stroke's own surface rises on the inner side, where that is known and gentle.
    own_tilt: Option<f32>,
}

impl Ribbon {
    fn behind(push_px: f32) -> Self {
        Self { tilt: BACKING_TILT, push_px, cap_tilts: [BACKING_TILT; 2], own_tilt: None }
    }
}

/// Appends the strokes of one chain.
pub(super) fn lay(
    [segments, spare]: &mut [Vec<Segment>; 2],
    is_closed: bool,
    projection: &Projection,
    strokes: &mut Vec<Stroke>,
) {
    let Projection { mesh, screen, pen, .. } = projection;
    let Some(first) = segments.first() else { return };
    let width_px = pen.width_px(screen, first.ends[0].z).at_least(1.0);
    let is_freehand = pen.kind == PenKind::Contour;
    if is_freehand {
        spurs::mark(segments, spare, is_closed, width_px);
        pressure::measure(segments, is_closed, width_px);
        valleys::expose(segments, is_closed, projection);
    }

    let (first, last) = (segments[0], segments[segments.len() - 1]);
    let mut start_cap = if is_closed { cap_between(&last, &first, pen) } else { 1.0 };
    for (index, segment) in segments.iter().enumerate() {
        let next = segments.get(index + 1).or(is_closed.then_some(&first));
        let end_cap = next.map_or(1.0, |next| cap_between(segment, next, pen));
        let caps = [std::mem::replace(&mut start_cap, end_cap), end_cap];
        let is_valley = segment.edge.kind == EdgeKind::Concave;
        if !pen.draws(&segment.edge) || segment.is_hidden_valley || !is_on_screen(segment, projection) {
            continue;
        }
        let length = segment.length_px / width_px;
        let pressure_at = |along| if is_freehand { segment.pressure(along, length) } else { 1.0 };
        let whole = segment.ends;
        let mut push = |ends, pressures, caps, ribbon| strokes.push(stroke(ends, pressures, caps, ribbon, projection));
        if !is_valley && pressure_at(0.0) == 1.0 && pressure_at(length) == 1.0 {
            let scale = |vertex| if pen.kind == PenKind::ShellCorners { mesh.width_scale(vertex) } else { 1.0 };
            push(whole, segment.edge.ends.map(scale), caps, ribbon_of(segment, width_px, projection));
            continue;
        }
        let backing_push = if is_valley && projection.is_closed { CLOSED_VALLEY_PUSH } else { BACKING_PUSH };
        push(whole, [1.0; 2], caps, Ribbon::behind(backing_push * width_px));
        if is_valley {
            continue;
        }
        let ribbon = ribbon_of(segment, width_px, projection);
        let [body_start, body_end] = segment.reach.body(length);
        for span in [[0.0, body_start], [body_start, body_end], [body_end, length]] {
            let pressures = span.map(pressure_at);
            if (span[1] - span[0]) * width_px >= super::MIN_LENGTH_PX
                && pressures[0].at_least(pressures[1]) > MIN_PRESSURE
            {
                let caps = [if span[0] == 0.0 { caps[0] } else { 0.0 }, if span[1] == length { caps[1] } else { 0.0 }];
                push(span.map(|along| whole[0].lerp(whole[1], along / length)), pressures, caps, ribbon);
            }
        }
    }
}

/// Each of two strokes covers half the wedge outside a left turn; a right turn has none. Where one of them is left
/// out or lies far back, the other ends round.
fn cap_between(before: &Segment, after: &Segment, pen: &Pen) -> f32 {
    let is_odd = |segment: &Segment| segment.edge.kind == EdgeKind::Concave || !pen.draws(&segment.edge);
    let cosine = before.direction.dot(after.direction);
    if is_odd(before) != is_odd(after) {
        1.0
    } else if before.direction.perp_dot(after.direction) >= 0.0 || cosine < 0.0 {
        ((1.0 - cosine) / 2.0).at_least(0.0).sqrt()
    } else {
        0.0
    }
}

fn is_on_screen(&Segment { ends: [start, end], .. }: &Segment, projection: &Projection) -> bool {
    let reach_px = projection.pen.width_px(projection.screen, start.z.at_least(end.z)) + 1.0;
    (start.max(end).xy() + reach_px).min_element() >= 0.0
        && (start.min(end).xy() - reach_px).cmple(projection.screen.size_px).all()
}

fn ribbon_of(segment: &Segment, width_px: f32, projection: &Projection) -> Ribbon {
    if segment.edge.kind == EdgeKind::Smooth {
        return Ribbon { tilt: SMOOTH_TILT, push_px: 0.0, cap_tilts: [-SMOOTH_TILT, SMOOTH_TILT], own_tilt: None };
    }
    if segment.edge.kind == EdgeKind::Blunt && projection.pen.kind == PenKind::ShellCorners {
        return Ribbon::behind(BLUNT_SHELL_PUSH * width_px);
    }
    let [own, hidden] = face_tilts(segment, projection);
    if segment.edge.kind == EdgeKind::Crease {
        let tilt = own.clamp(MIN_CREASE_TILT, MAX_CREASE_TILT) + CREASE_CLEARANCE;
        return Ribbon { tilt, push_px: -CREASE_CLEARANCE, cap_tilts: [-SMOOTH_TILT, MAX_TILT], own_tilt: None };
    }
    let (tilt, push_px) = match segment.edge.kind {
        EdgeKind::Border => {
            // Where it falls away, its inner side rises, and must not come up through a surface that it ends in.
            let tilt = own.clamp(-MAX_TILT, SMOOTH_TILT) - CLEARANCE_TILT;
            (tilt, BORDER_PUSH_PX - tilt.at_most(0.0) * projection.pen.inward_px)
        }
        _ => (followed(hidden) + CLEARANCE_TILT, -HINGE_LIFT_PX),
    };
    Ribbon { tilt, push_px, cap_tilts: [-MAX_TILT, MAX_TILT], own_tilt: (-own < 2.0 * MAX_TILT).then_some(-own) }
}

fn stroke(
    [start, end]: [Vec3A; 2],
    pressures: [f32; 2],
    caps: [f32; 2],
    ribbon: Ribbon,
    projection: &Projection,
) -> Stroke {
    let Projection { screen, pen, .. } = projection;
    let width_px = [pen.width_px(screen, start.z) * pressures[0], pen.width_px(screen, end.z) * pressures[1]];
    let unit = screen.nearness_per_px(0.5 * start.z + 0.5 * end.z);
    let rise = (end.z - start.z) / start.xy().distance(end.xy()) / unit;
    let cap_tilts = [-rise, rise].map(|tilt| tilt.at_least(ribbon.cap_tilts[0]).at_most(ribbon.cap_tilts[1]));
    let reach_px = [0, 1].map(|end| caps[end] * (width_px[end] + 0.5) + Stroke::PAD_PX);
    Stroke {
        start_px: start.xy(),
        end_px: end.xy(),
        nearness: [0, 1].map(|at| [start.z, end.z][at] + (cap_tilts[at] * reach_px[at] - ribbon.push_px) * unit),
        slope: ribbon.tilt * unit,
        seam_lift: ribbon.own_tilt.map_or(0.0, |tilt| (tilt.at_least(0.0) + 1.0 + ribbon.push_px) * unit),
        width_px,
        caps: caps.map(|cap| (cap * f32::from(u16::MAX)) as u16),
        ink: pen.ink,
    }
}

/// How a hard edge tilts for the tilt of its hidden face. Beyond [`MAX_TILT`] it eases off, without a jump.
fn followed(hidden: f32) -> f32 {
    if hidden <= MAX_TILT {
        hidden.at_least(-SMOOTH_TILT)
    } else {
        (MAX_TILT * (MAX_TILT / hidden).powi(2)).at_least(SMOOTH_TILT)
    }
}

/// How each of the edge's faces would come towards the viewer if it went on outward: the visible one, then the other.
fn face_tilts(segment: &Segment, projection: &Projection) -> [f32; 2] {
    let [start, end] = segment.ends;
    let unit = projection.screen.nearness_per_px(start.z.midpoint(end.z));
    let rise = (end.z - start.z) / segment.length_px;
    let [a, b] = segment.edge.wings.map(|wing| {
        // The direction in which the wing leaves the edge, which holds even for a wing behind the camera.
        let wing = projection.homogeneous(wing.vertices(&projection.mesh.topology.faces)[2]);
        let leaving = Vec3A::from_vec4(wing) - start * wing.w;
        let inward = segment.direction.perp_dot(leaving.xy());
        // A crease's face may lie on either side; a contour's only seems to, through rounding.
        let side = if segment.edge.kind == EdgeKind::Crease && inward < 0.0 { -1.0 } else { 1.0 };
        let inward = side * (side * inward).at_least(f32::MIN_POSITIVE);
        ((rise * segment.direction.dot(leaving.xy()) - leaving.z) / inward / unit).clamp(-1e3, 1e3)
    });
    [a.at_most(b), a.at_least(b)]
}
