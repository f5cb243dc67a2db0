//! Picks out the valleys that the mesh itself must hide, which need no stroke.

use glam::{Vec3A, Vec3Swizzles};

use super::{Projection, Segment};
use crate::bounds::Bounds;
use crate::contour::EdgeKind;

/// The part of the screen in which a mesh's holes can show its inside; `None` is anywhere.
pub(super) fn window(projection: &Projection) -> Option<Bounds> {
    projection.mesh.topology.seal.leaks.as_ref()?.iter().try_fold(Bounds::EMPTY, |window, &vertex| {
        let point = projection.homogeneous(vertex);
        (point.w > 0.0).then(|| window.with(Vec3A::from_vec4(point) / point.w))
    })
}

/// Leaves `is_hidden_valley` set only where that is sure. A run of valleys counts as a whole, since the one along a
/// cuff that is folded back reaches the hole only at its end.
pub(super) fn expose(segments: &mut [Segment], is_closed: bool, projection: &Projection) {
    let is_valley = |segment: &Segment| segment.edge.kind == EdgeKind::Concave;
    let is_at_window = |&Segment { ends: [start, end], .. }: &Segment| {
        projection.window.is_none_or(|window| {
            (start.max(end) - window.low).min(window.high - start.min(end)).xy().min_element() > -1.0
        })
    };
    let is_run_at_window =
        |run: &mut dyn Iterator<Item = &Segment>| run.take_while(|it| is_valley(it)).any(is_at_window);
    // A run may go on beyond the chain's ends.
    let shows_at_ends =
        !is_closed || is_run_at_window(&mut segments.iter()) || is_run_at_window(&mut segments.iter().rev());
    let (mut before, count) = (0, segments.len());
    for run in segments.chunk_by_mut(|a, b| is_valley(a) == is_valley(b)) {
        let is_at_end = before == 0 || before + run.len() == count;
        before += run.len();
        if is_valley(&run[0]) {
            let is_solid = run.iter().all(|it| projection.mesh.topology.seal.is_solid_at(it.edge.wings[0].face()));
            if projection.is_cut_open || !is_solid && (is_at_end && shows_at_ends || is_run_at_window(&mut run.iter()))
            {
                run.iter_mut().for_each(|segment| segment.is_hidden_valley = false);
            }
        }
    }
}
