//! Closes the cracks at T-junctions, where one long edge lies along several short ones.
//!
//! Two open edges that leave one vertex in the same direction are zipped together for the length of the shorter,
//! and what is left of the longer takes its turn again.

use super::{Corner, Topology, Wing};

const NONE: u32 = u32::MAX;
/// Bounds the search at a vertex where very many open edges meet.
const MAX_CANDIDATES: usize = 16;

/// All or part of an open edge, in its face's direction.
#[derive(Clone, Copy)]
struct Border {
    ends: [u32; 2],
    corner: Corner,
    /// The next border at each end.
    next: [u32; 2],
    is_zipped: bool,
}

impl Border {
    fn side_at(&self, vertex: u32) -> usize {
        usize::from(self.ends[1] == vertex)
    }

    fn far_from(&self, vertex: u32) -> u32 {
        self.ends[1 - self.side_at(vertex)]
    }

    fn wing_leaving(&self, vertex: u32) -> Wing {
        Wing { corner: self.corner, forward: self.ends[0] == vertex }
    }
}

struct Borders {
    all: Vec<Border>,
    first_at_vertex: Vec<u32>,
}

impl Borders {
    fn push(&mut self, ends: [u32; 2], corner: Corner) {
        let index = self.all.len() as u32;
        let next = ends.map(|vertex| std::mem::replace(&mut self.first_at_vertex[vertex as usize], index));
        self.all.push(Border { ends, corner, next, is_zipped: false });
    }

    fn at(&self, vertex: u32) -> impl Iterator<Item = usize> {
        let some = |index: u32| (index != NONE).then_some(index as usize);
        let next = move |&index: &usize| some(self.all[index].next[self.all[index].side_at(vertex)]);
        std::iter::successors(some(self.first_at_vertex[vertex as usize]), next).take(MAX_CANDIDATES)
    }

    /// A shared vertex, a shorter border and a longer one that lies along it; one of the two is `index`.
    fn find_overlap(&self, index: usize, topology: &Topology) -> Option<(u32, usize, usize)> {
        self.all[index].ends.into_iter().find_map(|vertex| {
            let reach = |index: usize| topology.local(self.all[index].far_from(vertex)) - topology.local(vertex);
            self.at(vertex).filter(|&other| other != index && !self.all[other].is_zipped).find_map(|other| {
                let is_shorter = reach(index).length_squared() < reach(other).length_squared();
                let (short, long) = if is_shorter { (index, other) } else { (other, index) };
                let off_line = reach(short).reject_from(reach(long)).length();
                let overlaps = reach(short).dot(reach(long)) > 0.0 && off_line <= 4.0 * topology.weld.tolerance;
                overlaps.then_some((vertex, short, long))
            })
        })
    }
}

/// Adds the edges that have one face each. Cracks in a mesh that deforms may open, so they are left alone.
pub(super) fn add_borders(topology: &mut Topology, lone: &[Corner], is_rigid: bool) {
    if lone.is_empty() {
        return;
    }
    let mut borders = Borders { all: Vec::new(), first_at_vertex: vec![NONE; topology.positions.len()] };
    for &corner in lone {
        let [from, to, _] = corner.vertices(&topology.faces);
        borders.push([from, to], corner);
    }
    let mut index = 0;
    while is_rigid && index < borders.all.len() {
        if !borders.all[index].is_zipped
            && let Some((vertex, short, long)) = borders.find_overlap(index, topology)
        {
            borders.all[short].is_zipped = true;
            borders.all[long].is_zipped = true;
            let (short, mut long) = (borders.all[short], borders.all[long]);
            let junction = short.far_from(vertex);
            topology.push_odd_edge([vertex, junction], &[short.wing_leaving(vertex), long.wing_leaving(vertex)]);
            if long.far_from(vertex) != junction {
                long.ends[long.side_at(vertex)] = junction;
                borders.push(long.ends, long.corner);
            }
        }
        index += 1;
    }
    for border in borders.all.iter().filter(|border| !border.is_zipped) {
        topology.push_odd_edge(border.ends, &[border.wing_leaving(border.ends[0])]);
    }
}
