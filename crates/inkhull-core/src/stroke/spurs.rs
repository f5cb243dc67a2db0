//! Finds the small loops in which a contour crosses itself.
//!
//! Past a dent, a contour overshoots, doubles back along a valley, and sets out again across its own track: a
//! swallowtail. The overshoot is a true contour, but a short one reads as a thorn on the line. Cutting the chain at the
//! crossing lets the pen go straight on, and draw the overshoot only if it is long enough to be a stroke of its own.

use glam::Vec3Swizzles;

use super::{MIN_LENGTH_PX, Segment};
use crate::contour::EdgeKind;

/// The longest loop that is skipped, in line widths.
const LOOP_LENGTH: f32 = 14.0;
/// The last part of that length, over which it fades in.
const FADE_SHARE: f32 = 0.15;
/// A loop that is more of its chain than this is the chain's shape, and no blemish on it.
const CHAIN_SHARE: f32 = 0.15;
/// Bounds the search on each side of a valley.
const MAX_SEGMENTS: usize = 12;
/// Lets segments that only touch count as crossing.
const TOUCH_PX: f32 = 0.05;

/// A place on a chain: a segment, and pixels along it.
type Place = (usize, f32);

/// Splits segments at the crossings, and sets `spur` on those within a loop. `spare` is working memory.
pub(super) fn mark(segments: &mut Vec<Segment>, spare: &mut Vec<Segment>, is_closed: bool, width_px: f32) {
    let is_valley = |segment: &Segment| segment.edge.kind == EdgeKind::Concave;
    let chain_px: f32 = segments.iter().map(|segment| segment.length_px).sum();
    let max_length_px = (LOOP_LENGTH * width_px).min(CHAIN_SHARE * chain_px);
    if max_length_px < width_px / 2.0 || !segments.iter().any(is_valley) {
        return;
    }
    let mut start = 0;
    if is_closed {
        // Loops are not followed round the chain's end, so that goes where one is least likely.
        let longest = (0..segments.len()).max_by(|&a, &b| segments[a].length_px.total_cmp(&segments[b].length_px));
        start = longest.map_or(0, |index| split(segments, (index, segments[index].length_px / 2.0)));
    }
    // Segments come back only as far as the search has reached, so that a split has few to move.
    std::mem::swap(segments, spare);
    segments.clear();
    let mut ahead = spare[start..].iter().chain(&spare[..start]);
    let mut index = 1;
    loop {
        while segments.len() <= index + MAX_SEGMENTS
            && let Some(&next) = ahead.next()
        {
            segments.push(next);
        }
        if index >= segments.len() {
            return;
        }
        if is_valley(&segments[index])
            && !is_valley(&segments[index - 1])
            && let Some((from, to, length_px)) = widest_loop(segments, index, max_length_px)
        {
            let count = segments.len();
            let end = split(segments, to);
            let added = segments.len() - count;
            let start = split(segments, from);
            let end = end + segments.len() - count - added;
            let spur = ((1.0 - length_px / max_length_px) / FADE_SHARE).min(1.0);
            segments[start..end].iter_mut().for_each(|segment| segment.spur = segment.spur.max(spur));
            index = (index + 1).max(end);
        }
        index += 1;
    }
}

/// The longest loop round the valley that starts at `valley`, if it is under `max_length_px`.
fn widest_loop(segments: &[Segment], valley: usize, max_length_px: f32) -> Option<(Place, Place, f32)> {
    let mut widest: Option<(Place, Place, f32)> = None;
    let mut behind_px = 0.0;
    for first in (valley.saturating_sub(MAX_SEGMENTS)..valley).rev() {
        let mut between_px = behind_px + segments[valley].length_px;
        for second in valley + 1..segments.len().min(valley + 1 + MAX_SEGMENTS) {
            if between_px > max_length_px {
                break;
            }
            if let Some([on_first, on_second]) = crossing(&segments[first], &segments[second]) {
                let length_px = segments[first].length_px - on_first + between_px + on_second;
                if length_px < max_length_px && widest.is_none_or(|(.., widest_px)| length_px > widest_px) {
                    widest = Some(((first, on_first), (second, on_second), length_px));
                }
            }
            between_px += segments[second].length_px;
        }
        behind_px += segments[first].length_px;
        if behind_px > max_length_px {
            break;
        }
    }
    widest
}

/// How far along each of two ridges they cross.
fn crossing(first: &Segment, second: &Segment) -> Option<[f32; 2]> {
    let (apart, sine) = ((second.ends[0] - first.ends[0]).xy(), first.direction.perp_dot(second.direction));
    let along = [apart.perp_dot(second.direction) / sine, apart.perp_dot(first.direction) / sine];
    let is_on = |segment: &Segment, along: f32| {
        segment.edge.kind != EdgeKind::Concave && (-TOUCH_PX..=segment.length_px + TOUCH_PX).contains(&along)
    };
    (is_on(first, along[0]) && is_on(second, along[1])).then_some(along)
}

/// Makes a segment start at `place`, and returns its index.
fn split(segments: &mut Vec<Segment>, (index, along_px): Place) -> usize {
    let whole = segments[index];
    if along_px < MIN_LENGTH_PX {
        return index;
    }
    if along_px < whole.length_px - MIN_LENGTH_PX {
        let middle = whole.ends[0].lerp(whole.ends[1], along_px / whole.length_px);
        segments[index] = Segment { ends: [whole.ends[0], middle], length_px: along_px, ..whole };
        segments.insert(
            index + 1,
            Segment { ends: [middle, whole.ends[1]], length_px: whole.length_px - along_px, ..whole },
        );
    }
    index + 1
}
