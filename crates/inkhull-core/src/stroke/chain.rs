//! Links contour edges end to start.
//!
//! Where several edges leave one vertex, any choice gives the same outer line: a join always covers the outside
//! of its turn. The choice only makes the visible strokes long.

use crate::contour::{ContourEdge, EdgeKind};

const NONE: u32 = u32::MAX >> 1;
const IS_REACHED: u32 = !NONE;
/// Bounds the choice at a vertex where very many edges meet.
const MAX_CHOICES: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Chainer {
    /// For each vertex, the first edge that leaves it, and whether any reaches it. All [`NONE`] between calls, so that
    /// a call costs nothing for vertices off the contour.
    vertices: Vec<u32>,
    /// For each edge, the next one that leaves the same vertex.
    next_out: Vec<u32>,
    chain: Vec<ContourEdge>,
}

impl Chainer {
    pub fn for_each_chain(
        &mut self,
        edges: &[ContourEdge],
        vertex_count: usize,
        mut visit: impl FnMut(&[ContourEdge]),
    ) {
        if self.vertices.len() < vertex_count {
            self.vertices.resize(vertex_count, NONE);
        }
        self.next_out.clear();
        for (edge, index) in edges.iter().zip(0..) {
            let start = &mut self.vertices[edge.ends[0] as usize];
            self.next_out.push(*start & NONE);
            *start = *start & IS_REACHED | index;
            self.vertices[edge.ends[1] as usize] |= IS_REACHED;
        }
        // Open chains first, from their starts; the rest are loops.
        for reached in [0, IS_REACHED] {
            for start in edges.iter().map(|edge| edge.ends[0] as usize) {
                while self.vertices[start] ^ reached < NONE {
                    self.chain.clear();
                    let (mut vertex, mut is_concave) = (start, false);
                    while let Some(edge) = self.take_edge(vertex, is_concave, edges) {
                        self.chain.push(edge);
                        (vertex, is_concave) = (edge.ends[1] as usize, edge.kind == EdgeKind::Concave);
                    }
                    visit(&self.chain);
                }
            }
        }
        for edge in edges {
            self.vertices[edge.ends[1] as usize] = NONE;
        }
    }

    /// Unlinks an edge that leaves `vertex`: a concave one if `is_concave`, or another, where there is a choice.
    fn take_edge(&mut self, vertex: usize, is_concave: bool, edges: &[ContourEdge]) -> Option<ContourEdge> {
        let first = (self.vertices[vertex] & NONE) as usize;
        let suits = |edge: &ContourEdge| (edge.kind == EdgeKind::Concave) == is_concave;
        if !suits(edges.get(first)?) {
            let mut before = first;
            for _ in 1..MAX_CHOICES {
                let index = self.next_out[before] as usize;
                let Some(edge) = edges.get(index) else { break };
                if suits(edge) {
                    self.next_out[before] = self.next_out[index];
                    return Some(*edge);
                }
                before = index;
            }
        }
        self.vertices[vertex] = self.vertices[vertex] & IS_REACHED | self.next_out[first];
        Some(edges[first])
    }
}
