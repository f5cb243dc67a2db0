//! Finds the edges where faces meet at more than an angle, and the sides of them that the eye can see.

use glam::{Vec3A, Vec4};

use super::{ContourEdge, EdgeKind, Search};
use crate::topology::{Topology, Wing};

/// A mesh's creases in one pose.
#[derive(Clone, Debug)]
pub(crate) struct Creases {
    pub angle_deg: f32,
    /// The ends of each, and its two faces.
    edges: Vec<([u32; 2], [Wing; 2])>,
}

/// The cosine of the bend below which an edge is a crease.
pub fn crease_cosine(angle_deg: f32) -> f32 {
    // The margin keeps an angle that is met exactly, such as 90 on a cube, from being decided by rounding.
    crate::angle::direction((angle_deg + 0.05).min(180.0)).x
}

/// The cosine of the bend from one face to the next, however each is wound. `normals` are unit vectors.
pub(crate) fn cosine_between([a, b]: [Wing; 2], normals: &[Vec3A]) -> f32 {
    let cosine = normals[a.corner.face()].dot(normals[b.corner.face()]);
    if a.forward == b.forward { -cosine } else { cosine }
}

impl Topology {
    /// The edges whose faces' normals differ by more than `angle_deg`: the welded ends of each, and its two faces.
    pub fn creases(&self, angle_deg: f32) -> Vec<([u32; 2], [usize; 2])> {
        let edges = Creases::new(self, angle_deg).edges.into_iter();
        edges.map(|(ends, wings)| (ends, wings.map(|wing| wing.corner.face()))).collect()
    }
}

impl Creases {
    pub fn new(topology: &Topology, angle_deg: f32) -> Self {
        let (normals, max_cosine) = (topology.unit_normals(), crease_cosine(angle_deg));
        let mut edges = Vec::new();
        topology.for_each_edge(&mut |ends, wings| {
            if wings[0].corner != wings[1].corner && cosine_between(wings, &normals) < max_cosine {
                edges.push((ends, wings));
            }
        });
        Self { angle_deg, edges }
    }

    /// Replaces `halves` with one edge for each side of each crease; that side lies on its right.
    ///
    /// A crease on the contour has one face to show, and its other half hangs beside it. `with_contour` keeps those.
    pub fn find(
        &self,
        topology: &Topology,
        eye: Vec4,
        with_contour: bool,
        is_closed: bool,
        halves: &mut Vec<ContourEdge>,
    ) {
        let search = Search::new(topology, eye);
        halves.clear();
        for &([from, to], wings) in &self.edges {
            let faces = wings.map(|wing| search.see(wing.corner));
            let is_drawn = |side: usize| faces[side].is_front || topology.two_sided[wings[side].corner.face()];
            let [first_left, second_left] = [0, 1].map(|side| faces[side].is_front == wings[side].forward);
            let ends = |is_left: bool| if is_left { [to, from] } else { [from, to] };
            let half = |side: usize, is_left| ContourEdge {
                ends: ends(is_left),
                wings: [wings[side].corner; 2],
                kind: EdgeKind::Crease,
            };
            if first_left != second_left && is_drawn(0) && is_drawn(1) {
                // From outside, the creases at the back of a closed mesh could only bleed through its thin walls.
                if faces[0].is_front || faces[1].is_front || !is_closed {
                    halves.extend([half(0, first_left), half(1, second_left)]);
                }
            } else if with_contour && (is_drawn(0) || is_drawn(1)) {
                let side = usize::from(!faces[0].is_front && is_drawn(1));
                let is_left = [first_left, second_left][side];
                if !is_closed || search.kind_between(&faces[side], &faces[1 - side]) != EdgeKind::Concave {
                    halves.extend([half(side, is_left), half(1 - side, !is_left)]);
                }
            }
        }
    }
}
