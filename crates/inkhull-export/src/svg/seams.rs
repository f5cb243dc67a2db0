//! Finds the borders at which another mesh carries on. CAD programs often write each face of a part as a mesh.

use glam::{DVec3, Vec3};
use inkhull_core::{EdgeKind, Weld, crease_cosine};

use super::Group;
use super::gather::Edge;

/// An open side of a drawn face.
pub(super) struct Border {
    /// Its place among the edges.
    pub edge: usize,
    /// In the world: the edge's ends, in its order, and the face's third corner.
    pub corners: [DVec3; 3],
}

impl Border {
    fn inward(&self) -> DVec3 {
        let [from, to, apex] = self.corners;
        (apex - from).reject_from(to - from).normalize_or_zero()
    }
}

/// Borders with faces on both sides, as the eye sees them, are no contour: they become one crease, or nothing.
pub(super) fn join(edges: &mut Vec<Edge>, borders: &[Border], groups: &[Group]) {
    let Some(origin) = borders.first().map(|border| border.corners[0]) else { return };
    let ends = borders.iter().flat_map(|border| &border.corners[..2]).map(|&end| (end - origin).as_vec3());
    let ids = Weld::new(&ends.collect::<Vec<Vec3>>()).ids;
    let keyed = |(border, &[from, to]): (&'_ Border, &[u32; 2])| {
        ((edges[border.edge].group, from.min(to), from.max(to)), from < to, border.edge, border.inward())
    };
    let mut sides: Vec<_> = borders.iter().zip(ids.as_chunks().0).map(keyed).collect();
    sides.sort_by_key(|side| (side.0, side.1));

    let mut is_kept = vec![true; edges.len()];
    for seam in sides.chunk_by(|a, b| a.0 == b.0) {
        let [((group, ..), false, first, inward), .., (_, true, _, other_inward)] = *seam else { continue };
        seam.iter().for_each(|side| is_kept[side.2] = false);
        let Group { style, pens, .. } = &groups[group];
        let max_cosine = f64::from(crease_cosine(style.crease_angle_deg));
        is_kept[first] = pens.crease_px > 0.0 && -inward.dot(other_inward) < max_cosine;
        edges[first].kind = EdgeKind::Crease;
    }
    let mut is_kept = is_kept.into_iter();
    edges.retain(|_| is_kept.next() == Some(true));
}
