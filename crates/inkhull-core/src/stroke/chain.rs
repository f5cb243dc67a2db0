//! Links contour edges end to start.
//!
//! Where several edges leave one vertex, any choice gives the same outer line: a join always covers the outside
//! of its turn. The choice only makes the visible strokes long.

use crate::contour::{ContourEdge, EdgeKind};

const NONE: u32 = u32::MAX;
/// Bounds the choice at a vertex where very many edges meet.
const MAX_CHOICES: usize = 4;

#[derive(Clone, Copy, Debug)]
struct Vertex {
    first_out: u32,
    is_reached: bool,
}

const UNUSED: Vertex = Vertex { first_out: NONE, is_reached: false };

#[derive(Debug, Default)]
pub(super) struct Chainer {
    /// All [`UNUSED`] between calls, so that a call costs nothing for vertices off the contour.
    vertices: Vec<Vertex>,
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
            self.vertices.resize(vertex_count, UNUSED);
        }
        self.next_out.clear();
        for (edge, index) in edges.iter().zip(0..) {
            self.next_out.push(std::mem::replace(&mut self.vertices[edge.ends[0] as usize].first_out, index));
            self.vertices[edge.ends[1] as usize].is_reached = true;
        }
        // Open chains first, from their starts; the rest are loops.
        for in_loops in [false, true] {
            for start in edges.iter().map(|edge| edge.ends[0] as usize) {
                while self.vertices[start].first_out != NONE && self.vertices[start].is_reached == in_loops {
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
            self.vertices[edge.ends[1] as usize] = UNUSED;
        }
    }

    /// Unlinks an edge that leaves `vertex`: a concave one if `is_concave`, or another, where there is a choice.
    fn take_edge(&mut self, vertex: usize, is_concave: bool, edges: &[ContourEdge]) -> Option<ContourEdge> {
        let first = self.vertices[vertex].first_out as usize;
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
        self.vertices[vertex].first_out = self.next_out[first];
        Some(edges[first])
    }
}
