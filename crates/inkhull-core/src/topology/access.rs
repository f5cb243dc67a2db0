//! A topology as other crates read it, to draw or to build on it by means of their own.

use super::{Corner, Topology};
use crate::Weld;

/// What lies beyond one side of a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Across {
    /// One face that is wound alike, by the number of its own side: three times the face, plus the side's first corner.
    Side(u32),
    /// The surface goes on, but not by one whole side: at a T-junction, say.
    Flush,
    /// The surface ends.
    Open,
}

impl Topology {
    /// Which of the mesh's own vertices became which welded one.
    pub fn weld(&self) -> &Weld {
        &self.weld
    }

    /// The welded vertices of each face that was kept, counter-clockwise seen from outside.
    pub fn faces(&self) -> &[[u32; 3]] {
        &self.faces
    }

    /// For each face, whether its back is drawn too.
    pub fn two_sided(&self) -> &[bool] {
        &self.two_sided
    }

    /// For each side of each face, in order, what lies beyond it.
    pub fn neighbours(&self) -> Vec<Across> {
        let side = |corner: Corner| corner.face() * 3 + (corner.0 & 3) as usize;
        let mut across = vec![Across::Flush; self.faces.len() * 3];
        let mut pairs = Vec::new();
        for edge in &self.odd_edges {
            let wings = &self.wings[edge.wings.clone()];
            let ends = |corner: Corner| corner.vertices(&self.faces);
            match *wings {
                [lone] => across[side(lone.corner)] = Across::Open,
                [a, b] if ends(a.corner)[..2] == [ends(b.corner)[1], ends(b.corner)[0]] => {
                    pairs.push([a.corner, b.corner]);
                }
                _ => {}
            }
        }
        for &[a, b] in self.pairs.iter().chain(&pairs) {
            (across[side(a)], across[side(b)]) = (Across::Side(side(b) as u32), Across::Side(side(a) as u32));
        }
        across
    }
}
