//! Takes out lines that run along others. Seen along an axis, a part has many edges in one place: a plotter would go
//! over them again and again, and dashes would fill each other's gaps.

use glam::{DVec2, Vec3Swizzles};

use super::index::{Index, stretches};
use super::spans::{Spans, WHOLE, where_positive};
use super::strokes::Piece;

/// Lines closer than this are one.
const SAME_PX: f64 = 0.1;
/// The sine of the widest angle at which one line runs along another, and does not cross it.
const ALONG_SINE: f64 = 0.1;

/// What is left of each piece beside `outer` loops and the pieces before it.
pub(super) fn remove(pieces: &[Piece], outer: &[Vec<DVec2>]) -> Vec<Piece> {
    let sides = outer.iter().flat_map(|corners| corners.windows(2));
    let in_stretches = |side: &[DVec2]| {
        let (start, end) = (side[0], side[1]);
        stretches(start.distance(end)).map(move |span| span.map(|share| start.lerp(end, share)))
    };
    let mut lines: Vec<[DVec2; 2]> = sides.flat_map(in_stretches).collect();
    let outer_count = lines.len();
    lines.extend(pieces.iter().map(|piece| piece.ends.map(Vec3Swizzles::xy)));
    let index = Index::new(lines.iter().copied());

    let mut kept = Vec::new();
    for (piece, number) in pieces.iter().zip(outer_count..) {
        let ends = lines[number];
        let (direction, length_px) = (ends[1] - ends[0]).normalize_and_length();
        let mut drawn = Spans::default();
        for [start, end] in index.near(ends, SAME_PX).filter(|&other| other < number).map(|other| lines[other]) {
            let (axis, other_px) = (end - start).normalize_and_length();
            if axis.perp_dot(direction).abs() > ALONG_SINE {
                continue;
            }
            let along = ends.map(|point| axis.dot(point - start));
            let across = ends.map(|point| axis.perp_dot(point - start));
            let limits =
                [along, along.map(|px| other_px - px), across.map(|px| SAME_PX - px), across.map(|px| SAME_PX + px)];
            if let Some(span) = limits.into_iter().try_fold(WHOLE, where_positive) {
                drawn.add(span);
                if drawn.is_whole() {
                    break;
                }
            }
        }
        kept.extend(drawn.gaps(SAME_PX / length_px).map(|span| piece.part(span)));
    }
    kept
}
