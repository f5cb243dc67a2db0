//! Groups the faces' corners by the edge that they start.
//!
//! A counting sort by each edge's lower vertex leaves buckets of about six, and walks memory in the mesh's own
//! order, which a hash table of edges would not.

use super::{Corner, Topology};

/// Every edge, by how many faces it has.
#[derive(Default)]
pub(super) struct Pairing {
    /// Two faces that run along the edge in opposite directions, as neighbours with one winding do.
    pub agreeing: Vec<[Corner; 2]>,
    /// Two faces that run along it in the same direction.
    pub opposed: Vec<[Corner; 2]>,
    pub lone: Vec<Corner>,
    pub crowded: Vec<Vec<Corner>>,
}

impl Pairing {
    pub fn new(topology: &Topology) -> Self {
        let edges_of = |&[a, b, c]: &[u32; 3]| [(a, b), (b, c), (c, a)];
        let mut cursors = vec![0u32; topology.positions.len()];
        for (from, to) in topology.faces.iter().flat_map(edges_of) {
            cursors[from.min(to) as usize] += 1;
        }
        let mut total = 0;
        for cursor in &mut cursors {
            total += std::mem::replace(cursor, total);
        }
        let mut corners = vec![Corner::default(); total as usize];
        for (face, vertices) in topology.faces.iter().enumerate() {
            for (slot, (from, to)) in edges_of(vertices).into_iter().enumerate() {
                let cursor = &mut cursors[from.min(to) as usize];
                corners[*cursor as usize] = Corner::new(face, slot);
                *cursor += 1;
            }
        }

        let mut pairing = Self { agreeing: Vec::with_capacity(corners.len() / 2), ..Self::default() };
        // From the top: the higher vertex, whether the edge runs upward, the corner.
        let entry = |corner: &Corner| {
            let [from, to, _] = corner.vertices(&topology.faces);
            u64::from(from.max(to)) << 33 | u64::from(from < to) << 32 | u64::from(corner.0)
        };
        let corner = |entry: u64| Corner(entry as u32);
        let (mut start, mut bucket) = (0, Vec::new());
        for end in cursors {
            bucket.clear();
            bucket.extend(corners[std::mem::replace(&mut start, end as usize)..end as usize].iter().map(entry));
            crate::sort::sort_words(&mut bucket);
            for edge in bucket.chunk_by(|a, b| a >> 33 == b >> 33) {
                match *edge {
                    [a, b] if a >> 32 != b >> 32 => pairing.agreeing.push([corner(a), corner(b)]),
                    [a, b] => pairing.opposed.push([corner(a), corner(b)]),
                    [a] => pairing.lone.push(corner(a)),
                    _ => pairing.crowded.push(edge.iter().copied().map(corner).collect()),
                }
            }
        }
        pairing
    }

    /// Keeps one of each set of faces on the same three vertices. Returns whether any went.
    pub fn remove_doubles(&self, topology: &mut Topology) -> bool {
        let Topology { faces, two_sided, .. } = topology;
        // Faces on one edge share two vertices, so their sums tell the third ones apart.
        let opposite = |corner: &Corner| {
            let [a, b, c] = faces[corner.face()];
            a + b + c
        };
        let pairs = self.agreeing.iter().chain(&self.opposed);
        let mut twins: Vec<[Corner; 2]> = pairs.filter(|[a, b]| opposite(a) == opposite(b)).copied().collect();
        for corners in &self.crowded {
            let mut corners = corners.clone();
            crate::sort::sort_by_key(&mut corners, |corner| (opposite(corner), *corner));
            for alike in corners.chunk_by(|a, b| opposite(a) == opposite(b)) {
                twins.extend(alike[1..].iter().map(|&other| [alike[0], other]));
            }
        }
        if twins.is_empty() {
            return false;
        }
        let mut is_double = vec![false; faces.len()];
        for [a, b] in twins {
            let (kept, double) = (a.min(b), a.max(b));
            let back_to_back = kept.vertices(faces)[0] != double.vertices(faces)[0];
            two_sided[kept.face()] |= two_sided[double.face()] || back_to_back;
            is_double[double.face()] = true;
        }
        let kept = faces.iter().zip(two_sided.iter()).zip(is_double).filter(|(_, is_double)| !is_double);
        (*faces, *two_sided) = kept.map(|((&face, &two_sided), _)| (face, two_sided)).unzip();
        true
    }
}
