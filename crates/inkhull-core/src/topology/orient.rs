//! Turns two-sided faces so that each connected piece faces outward.
//!
//! The outer line does not depend on this. Shells do, and so does telling a ridge from a valley.
//! One-sided faces stay as they are, since their winding decides what is drawn.

use glam::Vec3A;

use super::seal::Enclosure;
use super::{Corner, Pairing, Seal, Topology};

/// An open piece is inside out only when its faces clearly look at its middle; otherwise the file is believed.
const CLEAR_VOLUME_SHARE: f64 = 0.5;

/// Returns whether any face was turned, and sets [`Topology::seal`].
pub(super) fn turn_outward(topology: &mut Topology, pairing: &Pairing) -> bool {
    let is_one_sided = !topology.two_sided.contains(&true);
    let mut forest = Forest((0..topology.faces.len() as u32).map(|face| face << 1).collect());
    let mut rim: Vec<Corner> = pairing.lone.iter().chain(pairing.crowded.iter().flatten()).copied().collect();
    for (pairs, opposed) in [(&pairing.agreeing, false), (&pairing.opposed, true)] {
        for &[a, b] in pairs {
            // One-sided faces cannot be turned to agree.
            let sides = if is_one_sided { [false; 2] } else { [a, b].map(|corner| topology.two_sided[corner.face()]) };
            if sides[0] == sides[1] && (sides[0] || !opposed) {
                forest.join(a.face(), b.face(), opposed);
            } else {
                rim.extend([a, b]);
            }
        }
    }
    let (labels, piece_count) = forest.into_labels();
    let label = |face: usize| ((labels[face] >> 1) as usize, labels[face] & 1 == 1);

    let mut pieces = vec![Piece::default(); piece_count];
    for corner in &rim {
        pieces[label(corner.face()).0].is_open = true;
    }
    // Each piece is measured from its middle. One closed piece has the same volume from anywhere.
    if pieces.iter().any(|piece| piece.is_open) || piece_count > 1 {
        for (face, vertices) in topology.faces.iter().enumerate() {
            let (piece, differs) = label(face);
            pieces[piece].count(topology.local(vertices[0]), differs);
        }
        pieces.iter_mut().for_each(|piece| piece.middle /= piece.faces as f32);
    }
    let mut face = 0;
    for run in labels.chunk_by(|a, b| a == b) {
        let (piece, differs) = label(face);
        pieces[piece].measure((face..face + run.len()).map(|face| topology.plane(face)), differs);
        pieces[piece].is_two_sided = topology.two_sided[face];
        face += run.len();
    }
    let looks_inward: Vec<bool> = pieces.iter().map(Piece::root_looks_inward).collect();

    let enclosures = pieces.iter().map(Piece::enclosure).collect();
    topology.seal = Seal::new(topology, pairing, &rim, enclosures, &|face| label(face).0);
    if pairing.opposed.is_empty() && !looks_inward.contains(&true) {
        return false;
    }
    let mut any_turned = false;
    for (face, vertices) in topology.faces.iter_mut().enumerate() {
        let (piece, differs) = label(face);
        if topology.two_sided[face] && differs != looks_inward[piece] {
            vertices.swap(1, 2);
            any_turned = true;
        }
    }
    any_turned
}

/// Sums over the faces of one piece, each wound as the piece's first face is.
#[derive(Clone, Default)]
struct Piece {
    is_open: bool,
    is_two_sided: bool,
    faces: u32,
    faces_that_differ: u32,
    middle: Vec3A,
    volume: f64,
    unsigned_volume: f64,
    /// Of an open piece.
    area: f32,
}

impl Piece {
    fn count(&mut self, point: Vec3A, differs: bool) {
        self.faces += 1;
        self.faces_that_differ += u32::from(differs);
        self.middle += point;
    }

    fn measure(&mut self, planes: impl Iterator<Item = (Vec3A, Vec3A)>, differs: bool) {
        let (mut volume, mut unsigned_volume) = (0.0, 0.0);
        for (point, normal) in planes {
            let cone = f64::from(normal.dot(point - self.middle));
            volume += cone;
            if self.is_open {
                self.area += normal.length() / 2.0;
                // The second term keeps the rounding errors of a flat piece from looking like a verdict.
                unsigned_volume += cone.abs()
                    + 1e-2 * f64::from(normal.abs().max_element() * (point - self.middle).abs().max_element());
            }
        }
        self.volume += if differs { -volume } else { volume };
        self.unsigned_volume += unsigned_volume;
    }

    fn has_an_inside(&self) -> bool {
        !self.is_open || self.volume.abs() > CLEAR_VOLUME_SHARE * self.unsigned_volume
    }

    fn root_looks_inward(&self) -> bool {
        if self.has_an_inside() { self.volume < 0.0 } else { self.faces_that_differ * 2 > self.faces }
    }

    fn enclosure(&self) -> Enclosure {
        let is_inside_out = self.has_an_inside() && self.volume < 0.0;
        let faces_outward = self.has_an_inside() && (self.is_two_sided || !is_inside_out);
        Enclosure { is_inside_out, faces_outward, area: self.area, rim_length: 0.0 }
    }
}

/// Union-find over faces. An entry is the parent's index, then one bit: whether their windings differ.
/// A parent always comes before its child.
struct Forest(Vec<u32>);

impl Forest {
    fn root(&mut self, mut face: usize) -> (usize, bool) {
        let mut differs = 0;
        loop {
            let entry = self.0[face];
            if (entry >> 1) as usize == face {
                return (face, differs == 1);
            }
            let shortcut = self.0[(entry >> 1) as usize] ^ (entry & 1);
            self.0[face] = shortcut;
            differs ^= shortcut & 1;
            face = (shortcut >> 1) as usize;
        }
    }

    fn join(&mut self, a: usize, b: usize, opposed: bool) {
        if self.0[a] >> 1 == self.0[b] >> 1 {
            return;
        }
        let ((root_a, a_differs), (root_b, b_differs)) = (self.root(a), self.root(b));
        if root_a != root_b {
            self.0[root_a.max(root_b)] = (root_a.min(root_b) as u32) << 1 | u32::from(a_differs ^ b_differs ^ opposed);
        }
    }

    /// For each face its piece's number, then one bit: whether it differs from the piece's first face.
    fn into_labels(self) -> (Vec<u32>, usize) {
        let (mut labels, mut piece_count) = (self.0, 0);
        for face in 0..labels.len() {
            let parent = (labels[face] >> 1) as usize;
            labels[face] = if parent == face { piece_count << 1 } else { labels[parent] ^ (labels[face] & 1) };
            piece_count += u32::from(parent == face);
        }
        (labels, piece_count as usize)
    }
}
