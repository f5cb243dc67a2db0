//! Projects chains, and cuts them to what the camera can see.
//!
//! The cut at the sides lies far outside the viewport: it only keeps coordinates small enough for `f32`.

use glam::{Mat4, Vec3A, Vec4};

use super::{MAX_WIDTH_PX, Pen, Point, Projection};
use crate::bounds::Bounds;
use crate::contour::ContourEdge;
use crate::view::Screen;

fn side_planes(screen: &Screen, margin_px: f32) -> [Vec4; 4] {
    let far_corner = screen.size_px + margin_px;
    [
        Vec4::new(1.0, 0.0, 0.0, margin_px),
        Vec4::new(0.0, 1.0, 0.0, margin_px),
        Vec4::new(-1.0, 0.0, 0.0, far_corner.x),
        Vec4::new(0.0, -1.0, 0.0, far_corner.y),
    ]
}

/// The planes that pass through a mesh's bounds; `None` if no part of its line can show.
pub(super) fn planes_that_cut(
    bounds: Bounds,
    screen_from_local: &Mat4,
    screen: &Screen,
    pen: &Pen,
) -> Option<Vec<Vec4>> {
    let local_from_plane = screen_from_local.transpose();
    let range_of = |plane: Vec4| bounds.range_of(local_from_plane * plane);
    let reach_px = pen.width_px(screen, f32::MAX) + 1.0;
    let is_outside = |plane| range_of(plane)[1] < 0.0;
    if side_planes(screen, reach_px).into_iter().chain(screen.depth_planes).any(is_outside) {
        return None;
    }
    let planes = side_planes(screen, MAX_WIDTH_PX + 1.0).into_iter().chain(screen.depth_planes);
    Some(planes.filter(|&plane| range_of(plane)[0] < 0.0).collect())
}

/// Calls `visit` with each unbroken piece of a chain. A piece has two points or more.
pub(super) fn for_each_piece(
    chain: &[ContourEdge],
    projection: &Projection,
    planes: &[Vec4],
    points: &mut Vec<Point>,
    mut visit: impl FnMut(&[Point]),
) {
    let mut flush = |points: &mut Vec<Point>| {
        if points.len() > 1 {
            visit(points);
        }
        points.clear();
    };
    let point = |homogeneous: Vec4, edge| Point { at: Vec3A::from_vec4(homogeneous) / homogeneous.w, edge };
    let mut start = projection.homogeneous(chain[0].ends[0]);
    for &edge in chain {
        let end = projection.homogeneous(edge.ends[1]);
        match cut([start, end], planes).map(|ends| (ends.map(|end| point(end, edge)), ends[1] == end)) {
            Some(([first, second], reaches_end)) if (first.at + second.at).is_finite() => {
                points.pop();
                points.extend([first, second]);
                if !reaches_end {
                    flush(points);
                }
            }
            _ => flush(points),
        }
        start = end;
    }
    flush(points);
}

fn cut(mut ends: [Vec4; 2], planes: &[Vec4]) -> Option<[Vec4; 2]> {
    for plane in planes {
        let [first, second] = ends.map(|end| f64::from(plane.dot(end)));
        if first < 0.0 && second < 0.0 {
            return None;
        }
        if first < 0.0 || second < 0.0 {
            ends[usize::from(second < 0.0)] =
                ends[0].as_dvec4().lerp(ends[1].as_dvec4(), first / (first - second)).as_vec4();
        }
    }
    Some(ends)
}
