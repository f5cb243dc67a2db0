//! Finds the edges on a mesh's contour: those whose drawn faces all lie on one side, as the eye sees them.
//!
//! For an ordinary edge that means one front face and one back face. The rule needs no winding and no closed surface,
//! so it also covers borders, sheets and edges with many faces.

mod creases;
mod hierarchy;

use glam::{Vec3A, Vec4};

use crate::topology::{Corner, OddEdge, Topology};
pub use creases::crease_cosine;
pub(crate) use creases::{Creases, cosine_between};
pub(crate) use hierarchy::Hierarchy;

/// Faces whose normals differ by more than 30° meet at a blunt edge, and by more than 65° at a sharp one.
pub(crate) const BLUNT_COSINE: f32 = 0.866;
const SHARP_COSINE: f32 = 0.423;
/// Faces within about a degree of one plane are two sides of one sheet.
pub(crate) const FLAT_COSINE: f32 = 0.9998;
/// A face this nearly edge-on may come out as either front or back.
const EDGE_ON_SINE: f32 = 1e-5;

/// An edge on the contour. Vertices are welded ids.
#[derive(Clone, Copy, Debug)]
pub struct ContourEdge {
    /// The start and the end. The mesh lies on the left, as the eye sees it.
    pub ends: [u32; 2],
    /// Two of the faces on the edge; a border has the same one twice.
    pub(crate) wings: [Corner; 2],
    /// The shape of the surface there.
    pub kind: EdgeKind,
}

/// The shape of a surface across a contour edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    /// A gentle ridge: one step of a curved surface.
    Smooth,
    /// A chamfer, or one step of a coarse curve.
    Blunt,
    /// A hard ridge.
    Sharp,
    /// A valley. Only the inside of the surface shows it.
    Concave,
    /// The end of a sheet.
    Border,
    /// One side of a crease. The contour search finds none.
    Crease,
}

impl EdgeKind {
    const ALL: [Self; 6] = [Self::Smooth, Self::Blunt, Self::Sharp, Self::Concave, Self::Border, Self::Crease];

    /// The shape between two faces that are wound alike, from their unit normals and the second's corner.
    #[inline]
    pub(crate) fn between(topology: &Topology, first: Vec3A, second: Vec3A, corner: Corner) -> Self {
        let [from, to, _] = corner.vertices(&topology.faces);
        let cosine = first.dot(second);
        if cosine < -FLAT_COSINE {
            Self::Border
        } else if first.cross(second).dot(topology.local(to) - topology.local(from)) > 0.0 {
            Self::Concave
        } else if cosine < SHARP_COSINE {
            Self::Sharp
        } else if cosine < BLUNT_COSINE {
            Self::Blunt
        } else {
            Self::Smooth
        }
    }

    /// Whether a shell, with its one normal at each vertex, comes out thin here.
    pub(crate) fn is_corner(self) -> bool {
        matches!(self, Self::Blunt | Self::Sharp)
    }
}

/// `eye` is homogeneous, and measured from the topology's origin.
pub(crate) fn find(topology: &Topology, hierarchy: Option<&Hierarchy>, eye: Vec4, edges: &mut Vec<ContourEdge>) {
    let search = Search::new(topology, eye);
    edges.clear();
    let suspects = hierarchy.map_or_else(|| search.scan(), |hierarchy| hierarchy.find(topology, eye, edges));
    edges.extend(suspects.into_iter().filter_map(|pair| search.ordinary_edge(pair)));
    edges.extend(topology.odd_edges.iter().filter_map(|edge| search.odd_edge(edge)));
}

struct Search<'a> {
    topology: &'a Topology,
    eye: Vec3A,
    eye_w: f32,
}

/// A face on an edge, as the eye sees it.
#[derive(Clone, Copy)]
struct SeenFace {
    normal: Vec3A,
    to_eye: Vec3A,
    is_front: bool,
    corner: Corner,
}

impl<'a> Search<'a> {
    fn new(topology: &'a Topology, eye: Vec4) -> Self {
        Self { topology, eye: Vec3A::from_vec4(eye), eye_w: eye.w }
    }

    /// Every caller must get the same answer for a face, even one seen edge-on, or the contour would have gaps.
    #[inline]
    fn facing(&self, face: usize) -> (Vec3A, Vec3A, bool) {
        let (point, normal) = self.topology.plane(face);
        let to_eye = self.eye - point * self.eye_w;
        (normal, to_eye, normal.dot(to_eye) > 0.0)
    }

    fn see(&self, corner: Corner) -> SeenFace {
        let (normal, to_eye, is_front) = self.facing(corner.face());
        SeenFace { normal, to_eye, is_front, corner }
    }

    fn scan(&self) -> Vec<[Corner; 2]> {
        let is_front: Vec<bool> = (0..self.topology.faces.len()).map(|face| self.facing(face).2).collect();
        let mut suspects = Vec::new();
        for &[a, b] in &self.topology.pairs {
            if is_front[a.face()] != is_front[b.face()] {
                suspects.push([a, b]);
            }
        }
        suspects
    }

    fn ordinary_edge(&self, [a, b]: [Corner; 2]) -> Option<ContourEdge> {
        let (a, b) = (self.see(a), self.see(b));
        let (front, back) = if a.is_front { (a, b) } else { (b, a) };
        (front.is_front && !back.is_front).then(|| {
            let [from, to, _] = front.corner.vertices(&self.topology.faces);
            ContourEdge { ends: [from, to], wings: [front.corner, back.corner], kind: self.kind_between(&front, &back) }
        })
    }

    fn kind_between(&self, a: &SeenFace, b: &SeenFace) -> EdgeKind {
        EdgeKind::between(self.topology, a.normal.normalize(), b.normal.normalize(), b.corner)
    }

    fn odd_edge(&self, edge: &OddEdge) -> Option<ContourEdge> {
        let wings = &self.topology.wings[edge.wings.clone()];
        let seen = wings.iter().map(|wing| {
            let face = self.see(wing.corner);
            let is_drawn = face.is_front || self.topology.two_sided[wing.corner.face()];
            (face, is_drawn, face.is_front == wing.forward)
        });
        // Which sides have a drawn face: counting them all, and counting only those whose side is beyond doubt.
        let (mut sides, mut sure_sides) = ([None; 2], [None; 2]);
        for (face, _, is_left) in seen.clone().filter(|&(_, is_drawn, _)| is_drawn) {
            sides[usize::from(is_left)] = Some(face);
            if wings.len() > 1 && face.normal.normalize().dot(face.to_eye.normalize()).abs() > EDGE_ON_SINE {
                sure_sides[usize::from(is_left)] = Some(face);
            }
        }
        let (face, is_left) = [sure_sides, sides].into_iter().find_map(|sides| match sides {
            [Some(face), None] => Some((face, false)),
            [None, Some(face)] => Some((face, true)),
            _ => None,
        })?;

        let flatness = |other: &SeenFace| face.normal.normalize().dot(other.normal.normalize()).abs();
        let partner = seen.filter(|(other, ..)| other.corner != face.corner).map(|(other, ..)| other);
        let partner = partner.min_by(|a, b| flatness(a).total_cmp(&flatness(b)));
        let kind = match partner {
            Some(other)
                if wings.len() == 2 && other.is_front != face.is_front && wings[0].forward != wings[1].forward =>
            {
                self.kind_between(&face, &other)
            }
            Some(other) if flatness(&other) < FLAT_COSINE => EdgeKind::Sharp,
            _ => EdgeKind::Border,
        };
        let [a, b] = edge.ends;
        let wings = [face.corner, partner.unwrap_or(face).corner];
        Some(ContourEdge { ends: if is_left { [a, b] } else { [b, a] }, wings, kind })
    }
}
