//! Where the inside of a mesh can be seen. Nowhere else does a valley show, and a third of a contour can be valleys.

use super::{Corner, Pairing, Topology};

/// A piece is nearly closed while the square of its rim's length is under this many times its area. A dome's is 6.3.
const MAX_RIM: f32 = 4.0;
/// More would cost a frame more to project than they save.
const MAX_LEAKS: usize = 4096;

/// A connected piece of a mesh.
#[derive(Clone, Copy, Default)]
pub(super) struct Enclosure {
    /// Whether its faces, as they were given, clearly look at its middle.
    pub is_inside_out: bool,
    /// Whether they clearly look away from it, once turned.
    pub faces_outward: bool,
    pub area: f32,
    pub rim_length: f32,
}

/// What keeps a mesh's valleys out of sight.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seal {
    /// A bit for each face, set where its piece is a solid.
    solid_faces: Vec<u32>,
    /// The vertices round the holes through which the other pieces show their insides; `None` if they may anywhere.
    pub leaks: Option<Vec<u32>>,
}

impl Seal {
    /// `piece_of` gives a face's place in `pieces`.
    pub(super) fn new(
        topology: &Topology,
        pairing: &Pairing,
        rim: &[Corner],
        mut pieces: Vec<Enclosure>,
        piece_of: &dyn Fn(usize) -> usize,
    ) -> Self {
        // Solids that touch along an edge have as many faces running one way along it as the other.
        let rise = |corner: &Corner| {
            let [from, to, _] = corner.vertices(&topology.faces);
            if from < to { 1 } else { -1 }
        };
        let only_touch = pairing.opposed.is_empty()
            && pairing.crowded.iter().all(|edge| edge.iter().map(rise).sum::<i32>() == 0)
            && pairing.crowded.iter().map(Vec::len).sum::<usize>() == rim.len()
            && !pieces.iter().any(|piece| piece.is_inside_out);
        if only_touch {
            return Self { solid_faces: Vec::new(), leaks: Some(Vec::new()) };
        }

        let mut leaks = Vec::new();
        for corner in rim {
            let [from, to, _] = corner.vertices(&topology.faces);
            pieces[piece_of(corner.face())].rim_length += topology.local(from).distance(topology.local(to));
            leaks.push(from);
        }
        let mut solid_faces = vec![0; topology.faces.len().div_ceil(32)];
        for face in 0..topology.faces.len() {
            let piece = &pieces[piece_of(face)];
            solid_faces[face / 32] |= u32::from(piece.faces_outward && piece.rim_length == 0.0) << (face % 32);
        }
        let is_tight = |piece: &Enclosure| piece.faces_outward && piece.rim_length.powi(2) <= MAX_RIM * piece.area;
        Self { solid_faces, leaks: (leaks.len() <= MAX_LEAKS && pieces.iter().all(is_tight)).then_some(leaks) }
    }

    /// Whether a face is part of a solid, seen from outside.
    pub fn is_solid_at(&self, face: usize) -> bool {
        match self.solid_faces.get(face / 32) {
            Some(bits) => bits >> (face % 32) & 1 == 1,
            None => self.leaks.is_some(),
        }
    }
}
