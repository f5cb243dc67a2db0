//! Lists, for each direction that a small mesh may be seen from, the edges that can then be on its contour.
//!
//! A copy in a crowd looks its own list up on the GPU, and tests a third of the edges or fewer. The directions are the
//! cells of a grid on three faces of a cube: opposite views have the same contour.

use glam::Vec3A;

use super::layout::Texel;
use super::shelf::EDGE_VERTEX_BITS;
use crate::Topology;

/// Cells along a face's side.
const ASPECT_STEPS: usize = 12;
pub(super) const ASPECT_COUNT: usize = 3 * ASPECT_STEPS * ASPECT_STEPS;
/// The most that a copy's radius may be of its distance. Its edges are seen from that far round its middle's direction.
pub(super) const MAX_SPREAD: f32 = 0.04;
/// The lists earn their time and memory back only with this many copies, of no more than this many faces.
pub(super) const MIN_COPIES: usize = 32;
pub(super) const MAX_FACES: usize = 8192;

/// The first entry of every list, then the second of every list, and so on; short ones are padded with `u32::MAX`.
/// An entry is the place of one of `edges`, which start at `first`.
pub(super) fn list(topology: &Topology, edges: &[Texel], first: u32) -> Vec<u32> {
    const SIDE: usize = ASPECT_STEPS + 1;
    let mut corners = Vec::new();
    for corner in 0..3 * SIDE * SIDE {
        let (mut direction, axis) = (Vec3A::ZERO, corner / SIDE / SIDE);
        direction[axis] = 1.0;
        direction[(axis + 1) % 3] = (corner % SIDE) as f32 * 2.0 / ASPECT_STEPS as f32 - 1.0;
        direction[(axis + 2) % 3] = (corner / SIDE % SIDE) as f32 * 2.0 / ASPECT_STEPS as f32 - 1.0;
        corners.push(direction.normalize());
    }

    let (mut entries, mut lengths, mut sides) = (Vec::new(), vec![0; ASPECT_COUNT], vec![0; corners.len()]);
    for (edge, place) in edges.iter().zip(first..) {
        let leaving = |at: usize| topology.local(edge[at] & EDGE_VERTEX_BITS) - topology.local(edge[0]);
        let (left, right) = (leaving(1).cross(leaving(2)).normalize(), leaving(3).cross(leaving(1)).normalize());
        // One bit if both faces surely look towards a corner, and another if both surely look away.
        for (side, &corner) in sides.iter_mut().zip(&corners) {
            let (left, right) = (left.dot(corner), right.dot(corner));
            *side = u8::from(left > MAX_SPREAD && right > MAX_SPREAD)
                | u8::from(left < -MAX_SPREAD && right < -MAX_SPREAD) << 1;
        }
        for (aspect, length) in lengths.iter_mut().enumerate() {
            let row = aspect / ASPECT_STEPS;
            let corner = aspect + row + row / ASPECT_STEPS * SIDE;
            if sides[corner] & sides[corner + 1] & sides[corner + SIDE] & sides[corner + SIDE + 1] == 0 {
                *length += ASPECT_COUNT;
                entries.resize(entries.len().max(*length), u32::MAX);
                entries[*length - ASPECT_COUNT + aspect] = place;
            }
        }
    }
    entries
}
