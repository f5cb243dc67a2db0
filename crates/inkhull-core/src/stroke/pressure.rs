//! How hard the pen presses along a chain: fully in the body of a stroke, easing off towards its ends.
//!
//! A visible contour ends where its chain doubles back into a valley. Scans have thousands of tiny valleys, and a line
//! should neither break at each nor leave a speck for each pimple. So every point gets a *reach* in both directions:
//! ridges add their length to it, and valleys take away twice theirs. A wrinkle hardly dents it, a real end
//! takes it to nothing, and a pimple never builds any. All of it is continuous, so strokes fade as a model turns.
//!
//! Lengths are in line widths.

use super::Segment;
use crate::contour::EdgeKind;
use crate::float::Bounded;

const FULL_REACH: f32 = 8.0;
/// What a length of valley takes from the reach.
const VALLEY_COST: f32 = 2.0;
/// What a length of hard edge adds: a small hole is meant, where a small bump is noise.
const HARD_GAIN: f32 = 2.0;
/// The length over which a stroke tapers, and what is left of it at the tip.
const TAPER: f32 = 3.0;
const TIP_PRESSURE: f32 = 0.25;
/// An inner line on a curved surface that is shorter than this many widths is a speck, and is left out.
pub const SPECK_LENGTH: f32 = 3.6;
/// It fades in over this length round that. Any longer, and it would linger as a hairline.
const FADE_LENGTH: f32 = 0.4;

/// How far the stroke goes on before a segment's start, and after its end.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    before: f32,
    after: f32,
}

/// Fills in every segment's reach. An open chain was cut or branches, so its own ends do not taper.
pub(super) fn measure(segments: &mut [Segment], is_closed: bool, width_px: f32) {
    let gain = |segment: &Segment| {
        let rate = match segment.edge.kind {
            EdgeKind::Concave => -VALLEY_COST,
            EdgeKind::Sharp | EdgeKind::Border | EdgeKind::Crease => HARD_GAIN,
            EdgeKind::Smooth | EdgeKind::Blunt => 1.0,
        };
        rate * (1.0 - segment.spur) * segment.length_px / width_px
    };
    let carry = |reach: f32, segment: &Segment| (reach + gain(segment)).clamp(0.0, FULL_REACH);
    let (mut before, mut after) = (FULL_REACH, FULL_REACH);
    if is_closed {
        // A lap changes the reach by this much; a loop that loses by it has no reach but what it builds on the way.
        let lap: f32 = segments.iter().map(gain).sum();
        let start = if lap < 0.0 { 0.0 } else { FULL_REACH };
        (before, after) = (segments.iter().fold(start, carry), segments.iter().rfold(start, carry));
    }
    for segment in segments.iter_mut() {
        segment.reach.before = before;
        before = carry(before, segment);
    }
    for segment in segments.iter_mut().rev() {
        segment.reach.after = after;
        after = carry(after, segment);
    }
}

impl Segment {
    /// The share of the full width at `along` a segment that is `length` long.
    pub(super) fn pressure(&self, along: f32, length: f32) -> f32 {
        let Reach { before, after } = self.reach;
        let to_end = (before + along).at_most(after + length - along);
        // A long hard edge is drawn with a ruler, right up to its corner.
        let is_hard = matches!(self.edge.kind, EdgeKind::Sharp | EdgeKind::Border);
        let ruled = if is_hard { (length - 1.0).at_least(0.0) * 2.0 } else { 0.0 };
        let taper = 1.0 - (1.0 - TIP_PRESSURE) * (1.0 - ((to_end + ruled) / TAPER).at_most(1.0)).powi(2);
        let strength = (before + length + after + ruled - SPECK_LENGTH) / FADE_LENGTH + 0.5;
        taper * strength.clamp(0.0, 1.0) * (1.0 - self.spur)
    }
}

impl Reach {
    /// Where along a segment that is `length` long the body of the stroke starts and ends.
    pub fn body(self, length: f32) -> [f32; 2] {
        let [start, end] = [TAPER - self.before, length - (TAPER - self.after)];
        if start <= end { [start, end] } else { [start.midpoint(end); 2] }
            .map(|along| along.at_least(0.0).at_most(length))
    }
}
