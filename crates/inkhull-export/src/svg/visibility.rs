//! Finds the parts of a line that faces cover. Each face covers one span of it, which is worked out exactly.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::gather::Face;
use super::index::Index;
use super::lens::Lens;
use super::spans::{Span, Spans, WHOLE, where_positive};

/// Faces are this much larger, so that nothing shows between two of them.
const OVERLAP_PX: f64 = 1e-6;
/// A thinner face is seen edge-on, and covers nothing.
const MIN_HEIGHT_PX: f64 = 1e-4;

pub(super) struct Surfaces<'a> {
    lens: &'a Lens,
    points: &'a [DVec3],
    faces: &'a [Face],
    index: Index,
}

/// What lies over and under a line.
#[derive(Default)]
pub(super) struct Cover {
    /// Where a face is in front of it.
    pub hidden: Spans,
    /// Where a face of its own group is, in front or behind.
    pub on_group: Spans,
}

impl<'a> Surfaces<'a> {
    pub fn new(lens: &'a Lens, points: &'a [DVec3], faces: &'a [Face]) -> Self {
        let index = Index::new(faces.iter().map(|face| face.corners.map(|corner| points[corner as usize].xy())));
        Self { lens, points, faces, index }
    }

    /// A face hides the line where that is more than `clearance_px` behind its plane. The distance is measured square
    /// to the plane, since rounding moves the depth of a steep face by far more than it moves the face.
    ///
    /// As in a picture, a group's cut-outs share one line: each hides that of any other, even from behind.
    pub fn cover(&self, ends: [DVec3; 2], (group, is_cut_out): (usize, bool), clearance_px: f64) -> Cover {
        let depth_unit = self.lens.nearness_per_px(ends[0].z.midpoint(ends[1].z));
        let flat_ends = ends.map(DVec3::xy);
        let mut cover = Cover::default();
        for face in self.index.near(flat_ends, 0.0).map(|index| self.faces[index]) {
            let [a, b, c] = face.corners.map(|corner| self.points[corner as usize]);
            let normal = (b - a).cross(c - a);
            let corners = if normal.z > 0.0 { [a, b, c] } else { [a, c, b] }.map(DVec3::xy);
            let Some(within) = span_within(corners, normal.z.abs(), flat_ends) else { continue };
            if face.group as usize == group {
                cover.on_group.add(within);
            }
            let away = normal / -normal.with_z(normal.z * depth_unit).length().copysign(normal.z);
            let behind = where_positive(within, ends.map(|end| away.dot(end - a) - clearance_px));
            let is_kin = is_cut_out && face.is_cut_out && face.group as usize == group;
            if let Some(span) = if is_kin { Some(within) } else { behind.filter(|_| face.hides) } {
                cover.hidden.add(span);
                if cover.hidden.is_whole() {
                    break;
                }
            }
        }
        cover
    }

    /// Whether another group is more than `clearance_px` in front of this one at a point; `None` if it is not there.
    pub fn is_covered(&self, point: DVec2, group: usize, clearance_px: f64) -> Option<bool> {
        let [mut own, mut other] = [f64::MIN; 2];
        for face in self.index.near([point], 0.0).map(|index| self.faces[index]) {
            let [a, b, c] = face.corners.map(|corner| self.points[corner as usize]);
            let areas =
                DVec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).xy().perp_dot(point - from.xy())));
            let weights = areas / areas.element_sum();
            let is_own = face.group as usize == group;
            if weights.cmpge(DVec3::ZERO).all() && (is_own || face.hides) {
                let nearest = if is_own { &mut own } else { &mut other };
                *nearest = nearest.max(weights.dot(DVec3::new(a.z, b.z, c.z)));
            }
        }
        (own > f64::MIN).then(|| other > own + clearance_px * self.lens.nearness_per_px(own))
    }
}

/// The part of a line within a counter-clockwise triangle.
fn span_within([a, b, c]: [DVec2; 3], double_area: f64, ends: [DVec2; 2]) -> Option<Span> {
    [(a, b), (b, c), (c, a)].into_iter().try_fold(WHOLE, |span, (from, to)| {
        let side = to - from;
        let size_px = side.abs().max_element();
        let inward = ends.map(|end| side.perp_dot(end - from) + OVERLAP_PX * size_px);
        where_positive(span, inward).filter(|_| double_area > MIN_HEIGHT_PX * size_px)
    })
}
