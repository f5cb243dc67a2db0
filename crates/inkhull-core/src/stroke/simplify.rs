//! Merges edges that are one straight line on the screen (Douglas and Peucker, 1973).
//!
//! On a dense mesh this saves quads, and irons out the contour's zigzags, which lie mostly in depth.

use glam::{Vec3A, Vec3Swizzles};

use super::{MIN_LENGTH_PX, Point, Projection, Reach, Segment};
use crate::contour::EdgeKind;
use crate::float::Bounded;

/// Long chains are taken in stretches, which bounds the time on the worst ones.
const STRETCH: usize = 64;
/// How far a segment may stray from the contour, as a share of the width, and at least and at most in pixels.
const STRAY_SHARE: f32 = 0.005;
const COARSE_STRAY_SHARE: f32 = 0.02;
const STRAY_PX: [f32; 2] = [0.02, 0.08];
/// The same in depth. A hard edge may rest on another surface, so its depth must be right.
const SMOOTH_DEPTH_SHARE: f32 = 1.5;
const HARD_DEPTH_PX: f32 = 0.1;

pub(super) fn into_segments(points: &[Point], projection: &Projection, segments: &mut Vec<Segment>) {
    segments.clear();
    for start in (0..points.len() - 1).step_by(STRETCH) {
        let stretch = &points[start..points.len().min(start + STRETCH + 1)];
        let nearness = stretch[0].at.z;
        let width_px = projection.pen.width_px(projection.screen, nearness);
        let share = if projection.pen.is_coarse { COARSE_STRAY_SHARE } else { STRAY_SHARE };
        let stray_px = (width_px * share).clamp(STRAY_PX[0], STRAY_PX[1]);
        let unit = projection.screen.nearness_per_px(nearness);
        let weights = [(width_px * SMOOTH_DEPTH_SHARE).at_least(HARD_DEPTH_PX), HARD_DEPTH_PX]
            .map(|depth_px| Vec3A::new(stray_px, stray_px, depth_px * unit).recip());
        split(stretch, &weights, segments);
    }
}

/// `weights` turn an offset into tolerances, for smooth edges and for hard ones.
fn split(points: &[Point], weights: &[Vec3A; 2], segments: &mut Vec<Segment>) {
    let last = points.len() - 1;
    let (start, chord) = (points[0].at, points[last].at - points[0].at);
    let along = chord.xy() / chord.xy().length_squared().at_least(MIN_LENGTH_PX * MIN_LENGTH_PX);
    let (mut worst, mut worst_error) = (0, 1.0);
    for (index, point) in points.iter().enumerate().take(last).skip(1) {
        let offset = point.at - start;
        let stray = offset - chord * offset.xy().dot(along).clamp(0.0, 1.0);
        let is_hard = !matches!(point.edge.kind, EdgeKind::Smooth | EdgeKind::Concave);
        let error = (stray * weights[usize::from(is_hard)]).length_squared();
        if error > worst_error {
            (worst, worst_error) = (index, error);
        }
    }
    if worst > 0 {
        split(&points[..=worst], weights, segments);
        return split(&points[worst..], weights, segments);
    }
    let length_px = chord.xy().length();
    let progress = |pair: &&[Point]| (pair[1].at - pair[0].at).xy().dot(along);
    if length_px >= MIN_LENGTH_PX
        && let Some(longest) = points.windows(2).max_by(|a, b| progress(a).total_cmp(&progress(b)))
    {
        let direction = chord.xy() / length_px;
        segments.push(Segment {
            ends: [start, points[last].at],
            direction,
            length_px,
            edge: longest[0].edge,
            is_hidden_valley: points[..last].iter().all(|point| point.edge.kind == EdgeKind::Concave),
            spur: 0.0,
            reach: Reach::default(),
        });
    }
}
