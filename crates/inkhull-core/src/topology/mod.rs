//! Which faces meet at which edges, on meshes as dirty as real files are.
//!
//! Nearly every edge joins two faces that agree on their winding, and is stored as a pair of corners. The rest
//! (open borders, three faces on one edge, T-junctions, one-sided faces that disagree) keep a list of their faces.

mod access;
mod orient;
mod pairing;
mod seal;
mod stitch;

use std::ops::Range;

use glam::{Vec3, Vec3A};

use crate::{MeshData, MeshError, Weld};
pub use access::Across;
use pairing::Pairing;
use seal::Seal;

/// A mesh's welded vertices, its faces that have any area, and the edges between them.
#[derive(Clone, Debug, Default)]
pub struct Topology {
    /// Where `positions` are measured from, so that a mesh far from its own origin keeps its precision.
    pub(crate) origin: Vec3,
    pub(crate) positions: Vec<Vec3>,
    pub(crate) faces: Vec<[u32; 3]>,
    /// For each face, whether its back is drawn too.
    pub(crate) two_sided: Vec<bool>,
    /// The two corners of each ordinary edge.
    pub(crate) pairs: Vec<[Corner; 2]>,
    pub(crate) odd_edges: Vec<OddEdge>,
    pub(crate) wings: Vec<Wing>,
    /// Whether no edge is open.
    pub(crate) is_closed: bool,
    pub(crate) seal: Seal,
    /// Whether any face was given looking inward.
    was_turned: bool,
    pub(crate) weld: Weld,
}

/// A face's corner, and with it the edge from that corner to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Corner(u32);

const TAG_BITS: u32 = 3;
const _: () = assert!(crate::mesh_data::MAX_TRIANGLES < 1 << (u32::BITS - TAG_BITS - 2));

impl Corner {
    pub(crate) fn new(face: usize, slot: usize) -> Self {
        Self((face << 2 | slot) as u32)
    }

    pub(crate) fn face(self) -> usize {
        (self.0 << TAG_BITS >> TAG_BITS >> 2) as usize
    }

    /// With a small number in the bits that no face needs.
    pub(crate) fn with_tag(self, tag: u32) -> Self {
        Self(self.0 << TAG_BITS >> TAG_BITS | tag.rotate_right(TAG_BITS))
    }

    pub(crate) fn tag(self) -> u32 {
        self.0 >> (u32::BITS - TAG_BITS)
    }

    /// The edge's start, its end, and the vertex opposite.
    #[inline]
    pub(crate) fn vertices(self, faces: &[[u32; 3]]) -> [u32; 3] {
        let (face, slot) = (&faces[self.face()], self.0 & 3);
        // Each constant lists a slot for each slot, since a branch here could not be foreseen.
        let at = |slots: u32| face[(slots >> (2 * slot) & 3) as usize];
        [at(0b10_01_00), at(0b00_10_01), at(0b01_00_10)]
    }
}

/// An edge that is not simply between two agreeing faces.
#[derive(Clone, Debug)]
pub(crate) struct OddEdge {
    pub(crate) ends: [u32; 2],
    /// A range in [`Topology::wings`].
    pub(crate) wings: Range<usize>,
}

/// One of the faces on an [`OddEdge`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wing {
    pub(crate) corner: Corner,
    /// Whether the face runs from the edge's first end to its second.
    pub(crate) forward: bool,
}

impl Topology {
    /// Welds a mesh and finds its edges, in time and memory linear in its size.
    ///
    /// Faces with no area or a vertex that is not finite are left out, doubled faces count once, and two-sided
    /// faces are turned to face outward.
    ///
    /// # Errors
    /// If an index is out of range, or the lengths of the mesh's lists disagree.
    pub fn new(mesh: &MeshData) -> Result<Self, MeshError> {
        mesh.validate()?;
        let weld = match mesh.weld_keys {
            Some(keys) => Weld::with_keys(mesh.positions, keys),
            None => Weld::new(mesh.positions),
        };
        let mut topology = Self { origin: weld.centre, weld, ..Self::default() };
        topology.move_vertices(mesh.positions);
        topology.keep_sound_faces(mesh);

        // Clean meshes are paired once; each repair costs another round.
        let mut pairing = Pairing::new(&topology);
        if pairing.remove_doubles(&mut topology) {
            pairing = Pairing::new(&topology);
        }
        topology.was_turned = orient::turn_outward(&mut topology, &pairing);
        if topology.was_turned {
            pairing = Pairing::new(&topology);
        }
        topology.take_edges(pairing, mesh.weld_keys.is_none());
        topology.weld.firsts.shrink_to_fit();
        topology.is_closed = topology.open_edge_count() == 0;
        Ok(topology)
    }

    /// The number of vertices after welding.
    pub fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    /// The number of faces that were kept.
    pub fn face_count(&self) -> usize {
        self.faces.len()
    }

    /// The number of edges with a face on one side only.
    pub fn open_edge_count(&self) -> usize {
        self.odd_edges.iter().filter(|edge| edge.wings.len() == 1).count()
    }

    /// Whether the faces, wound as they were given, enclose solids: from outside, no back can be seen.
    pub fn is_solid(&self) -> bool {
        self.odd_edges.is_empty() && !self.was_turned
    }

    /// The number of edges with three faces or more.
    pub fn non_manifold_edge_count(&self) -> usize {
        self.odd_edges.iter().filter(|edge| edge.wings.len() > 2).count()
    }

    /// Where a welded vertex stands, in the mesh's space.
    ///
    /// # Panics
    /// Unless `vertex` is below [`Topology::vertex_count`].
    pub fn position(&self, vertex: u32) -> Vec3 {
        self.positions[vertex as usize] + self.origin
    }

    #[inline]
    pub(crate) fn local(&self, vertex: u32) -> Vec3A {
        self.positions[vertex as usize].into()
    }

    /// A point on a face, and a normal as long as twice its area.
    #[inline]
    pub(crate) fn plane(&self, face: usize) -> (Vec3A, Vec3A) {
        let [a, b, c] = self.faces[face];
        let point = self.local(a);
        (point, (self.local(b) - point).cross(self.local(c) - point))
    }

    pub(crate) fn unit_normals(&self) -> Vec<Vec3A> {
        (0..self.faces.len()).map(|face| self.plane(face).1.normalize_or_zero()).collect()
    }

    /// Visits each two neighbouring faces with the ends of their edge. A border has its one face twice.
    pub(crate) fn for_each_edge(&self, visit: &mut dyn FnMut([u32; 2], [Wing; 2])) {
        for &[a, b] in &self.pairs {
            let [from, to, _] = a.vertices(&self.faces);
            visit([from, to], [Wing { corner: a, forward: true }, Wing { corner: b, forward: false }]);
        }
        for edge in &self.odd_edges {
            let wings = &self.wings[edge.wings.clone()];
            for at in 1..wings.len().max(2) {
                visit(edge.ends, [wings[at - 1], wings[at.min(wings.len() - 1)]]);
            }
        }
    }

    /// Takes new places for the vertices that the topology was made from.
    pub(crate) fn move_vertices(&mut self, positions: &[Vec3]) {
        self.positions.clear();
        self.positions.extend(self.weld.firsts.iter().map(|&first| positions[first as usize] - self.origin));
    }

    fn keep_sound_faces(&mut self, mesh: &MeshData) {
        let mut two_sided = vec![true; mesh.triangles.len()];
        for run in mesh.one_sided {
            two_sided[run.start as usize..run.end as usize].fill(false);
        }
        // A face that is flat at rest may open when the mesh deforms.
        let min_height = if mesh.weld_keys.is_some() { 0.0 } else { self.weld.tolerance };
        self.faces.reserve(mesh.triangles.len());
        self.two_sided.reserve(mesh.triangles.len());
        for (&[a, b, c], two_sided) in mesh.triangles.iter().zip(two_sided) {
            let (a, b, c) = (self.weld.ids[a as usize], self.weld.ids[b as usize], self.weld.ids[c as usize]);
            let (ab, ac) = (self.local(b) - self.local(a), self.local(c) - self.local(a));
            let size = ab.abs().max(ac.abs()).max_element();
            let height = ab.cross(ac).abs().max_element() / size;
            if a != b && b != c && c != a && (ab + ac).is_finite() && (height >= min_height || min_height == 0.0) {
                self.faces.push([a, b, c]);
                self.two_sided.push(two_sided);
            }
        }
    }

    fn take_edges(&mut self, mut pairing: Pairing, is_rigid: bool) {
        self.pairs = std::mem::take(&mut pairing.agreeing);
        if self.two_sided.contains(&false) && self.two_sided.contains(&true) {
            let is_mixed = |[a, b]: &mut [Corner; 2]| self.two_sided[a.face()] != self.two_sided[b.face()];
            pairing.opposed.extend(self.pairs.extract_if(.., is_mixed));
        }
        let crowded = pairing.crowded.iter().map(Vec::as_slice);
        for corners in pairing.opposed.iter().map(|pair| &pair[..]).chain(crowded) {
            let [from, to, _] = corners[0].vertices(&self.faces);
            let wing = |&corner: &Corner| Wing { corner, forward: corner.vertices(&self.faces)[0] == from };
            let wings: Vec<Wing> = corners.iter().map(wing).collect();
            self.push_odd_edge([from, to], &wings);
        }
        stitch::add_borders(self, &pairing.lone, is_rigid);
    }

    fn push_odd_edge(&mut self, ends: [u32; 2], wings: &[Wing]) {
        let start = self.wings.len();
        self.wings.extend_from_slice(wings);
        self.odd_edges.push(OddEdge { ends, wings: start..self.wings.len() });
    }
}
