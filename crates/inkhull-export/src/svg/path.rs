//! Paths of straight steps on the screen. A loop ends with its first point.

use glam::DVec2;

/// How far a simplified path may stray: unseen at ten times the size.
pub(super) const STRAY_PX: f64 = 0.04;
/// The most that a path turns at one point of a rounded corner.
const ROUND_STEP_RAD: f64 = 0.5;
/// The furthest that an inside corner moves, in offsets.
const MAX_MITRE: f64 = 1.5;

pub(super) fn length_px(points: &[DVec2]) -> f64 {
    points.windows(2).map(|step| step[0].distance(step[1])).sum()
}

/// From a point to the nearest one between `start` and `end`.
#[inline]
pub(super) fn squared_distance_px(point: DVec2, start: DVec2, end: DVec2) -> f64 {
    let (offset, chord) = (point - start, end - start);
    offset.distance_squared(chord * (offset.dot(chord) / chord.length_squared().max(1e-12)).clamp(0.0, 1.0))
}

/// The points that matter (Douglas and Peucker, 1973).
pub(super) fn simplified(points: &[DVec2], stray_px: f64) -> Vec<DVec2> {
    let (mut kept, mut start, mut ends) = (vec![points[0]], 0, vec![points.len() - 1]);
    while let Some(&end) = ends.last() {
        let strays = (start + 1..end).map(|at| (at, squared_distance_px(points[at], points[start], points[end])));
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((worst, squared_px)) if squared_px > stray_px * stray_px => ends.push(worst),
            _ => {
                kept.push(points[end]);
                start = end;
                ends.pop();
            }
        }
    }
    kept
}

/// The point that is `reach_px` along `points`, and how many of them lie before it; or else the last.
pub(super) fn point_along(mut points: impl Iterator<Item = DVec2>, mut reach_px: f64) -> (DVec2, usize) {
    let (mut at, mut passed) = (points.next().unwrap_or_default(), 1);
    for next in points {
        let step_px = at.distance(next);
        if step_px > reach_px {
            return (at.lerp(next, reach_px / step_px), passed);
        }
        (at, passed, reach_px) = (next, passed + 1, reach_px - step_px);
    }
    (at, passed - 1)
}

/// An open path, shorter by `cut_px` at each end.
pub(super) fn trimmed(mut points: Vec<DVec2>, cut_px: f64) -> Vec<DVec2> {
    let cut_px = cut_px.min(length_px(&points) / 4.0);
    for _ in 0..2 {
        let (end, passed) = point_along(points.iter().rev().copied(), cut_px);
        points.truncate(points.len() - passed);
        points.push(end);
        points.reverse();
    }
    points
}

/// The path that runs `offset_px` to the right. Headings are taken over that length, which irons out finer zigzags.
pub(super) fn moved_right(points: &[DVec2], offset_px: f64) -> Vec<DVec2> {
    let is_loop = points[0] == points[points.len() - 1];
    let wrapped = if is_loop { points } else { &[] };
    let mut moved = Vec::new();
    for (index, &point) in points.iter().enumerate().skip(usize::from(is_loop)) {
        let behind = point_along(points[..=index].iter().rev().chain(wrapped.iter().rev()).copied(), offset_px).0;
        let ahead = point_along(points[index..].iter().chain(wrapped).copied(), offset_px).0;
        let (before, after) = ((behind - point).perp().try_normalize(), (point - ahead).perp().try_normalize());
        let Some((before, after)) = before.or(after).zip(after.or(before)) else { continue };
        let turn_rad = before.angle_to(after);
        if turn_rad > ROUND_STEP_RAD {
            let steps = (turn_rad / ROUND_STEP_RAD).ceil();
            let turns = (0..=steps as u32).map(|step| DVec2::from_angle(turn_rad * f64::from(step) / steps));
            moved.extend(turns.map(|turn| point + turn.rotate(before) * offset_px));
        } else {
            let mitre = (before + after) / (1.0 + before.dot(after)).max(1e-3);
            moved.push(point + mitre.clamp_length_max(MAX_MITRE) * offset_px);
        }
    }
    moved.extend(moved.first().copied().filter(|_| is_loop));
    moved
}
