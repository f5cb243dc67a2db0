//! Cuts a mesh's edges by clipping planes, and adds the borders that the cuts leave.

use glam::{Vec3A, Vec4};

use crate::contour::{ContourEdge, EdgeKind};
use crate::topology::{Corner, Topology};

/// Where one plane passes through a mesh.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub plane: Vec4,
    /// One on each edge that it crosses.
    points: Vec<Vec3A>,
    /// For each face that it crosses: the points as the face runs, and a corner whose far vertex is kept.
    borders: Vec<([u32; 2], Corner)>,
}

impl Cut {
    pub fn new(topology: &Topology, plane: Vec4) -> Self {
        let height = |vertex: u32| plane.dot(topology.local(vertex).extend(1.0));
        let is_kept: Vec<bool> = (0..topology.vertex_count() as u32).map(|vertex| height(vertex) > 0.0).collect();
        let mut borders = Vec::new();
        for (face, &[a, b, c]) in topology.faces.iter().enumerate() {
            let (a, b, c) = (is_kept[a as usize], is_kept[b as usize], is_kept[c as usize]);
            if a == b && b == c {
                continue;
            }
            let (mut ends, mut wing) = ([0; 2], Corner::default());
            for slot in 0..3 {
                let corner = Corner::new(face, slot);
                let [from, to, far] = corner.vertices(&topology.faces);
                if is_kept[from as usize] != is_kept[to as usize] {
                    ends[usize::from(is_kept[to as usize])] = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
                }
                if is_kept[far as usize] {
                    wing = corner;
                }
            }
            borders.push((ends, wing));
        }
        let mut crossed: Vec<u64> = borders.iter().flat_map(|&(ends, _)| ends).collect();
        crate::sort::sort_words(&mut crossed);
        let point_on = |&edge: &u64| {
            let (from, to) = ((edge >> 32) as u32, edge as u32);
            topology.local(from).lerp(topology.local(to), height(from) / (height(from) - height(to)))
        };
        let number_of = |edge| crossed.partition_point(|&other| other < edge) as u32;
        let borders = borders.into_iter().map(|(ends, wing)| (ends.map(number_of), wing)).collect();
        Self { plane, points: crossed.iter().map(point_on).collect(), borders }
    }
}

/// The vertices that cuts have made. They are numbered on from the mesh's own.
#[derive(Debug, Default)]
pub(super) struct Section {
    pub points: Vec<Vec3A>,
}

impl Section {
    #[inline]
    pub fn position(&self, topology: &Topology, vertex: u32) -> Vec3A {
        match topology.positions.get(vertex as usize) {
            Some(&position) => position.into(),
            None => self.points[vertex as usize - topology.positions.len()],
        }
    }

    fn add(&mut self, topology: &Topology, point: Vec3A) -> u32 {
        self.points.push(point);
        (topology.positions.len() + self.points.len() - 1) as u32
    }

    /// Drops or shortens the edges from `first` on that are not on the positive side of the plane.
    pub fn trim(&mut self, topology: &Topology, plane: Vec4, edges: &mut Vec<ContourEdge>, first: usize) {
        let mut kept = first;
        for index in first..edges.len() {
            let mut edge = edges[index];
            let [start, end] = edge.ends.map(|vertex| self.position(topology, vertex));
            let (at_start, at_end) = (plane.dot(start.extend(1.0)), plane.dot(end.extend(1.0)));
            if (at_start > 0.0) != (at_end > 0.0) {
                let crossing = start.lerp(end, at_start / (at_start - at_end));
                edge.ends[usize::from(at_start > 0.0)] = self.add(topology, crossing);
            }
            edges[kept] = edge;
            kept += usize::from(at_start > 0.0 || at_end > 0.0);
        }
        edges.truncate(kept);
    }

    /// Appends a cut's borders, on the faces that are drawn for this eye.
    pub fn add_borders(&mut self, topology: &Topology, cut: &Cut, eye: Vec4, edges: &mut Vec<ContourEdge>) {
        let first = (topology.positions.len() + self.points.len()) as u32;
        self.points.extend_from_slice(&cut.points);
        for &([start, end], wing) in &cut.borders {
            let (point, normal) = topology.plane(wing.face());
            let is_front = normal.dot(Vec3A::from_vec4(eye) - point * eye.w) > 0.0;
            if is_front || topology.two_sided[wing.face()] {
                let (start, end) = (first + start, first + end);
                let ends = if is_front { [start, end] } else { [end, start] };
                edges.push(ContourEdge { ends, wings: [wing; 2], kind: EdgeKind::Border });
            }
        }
    }
}
