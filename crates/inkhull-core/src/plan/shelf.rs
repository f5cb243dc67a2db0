//! What stays on the GPU from frame to frame: the edges and vertices of meshes in crowds, and instances.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::layout::{Table, Texel, rows_of};
use super::planner::Kept;
use super::{Instances, aspects};
use crate::contour::{self, BLUNT_COSINE, EdgeKind, FLAT_COSINE};
use crate::stroke::PenKind;
use crate::topology::Wing;
use crate::{OutlineMesh, Topology};

// Above the first wing's vertex, as in `edge.wgsl`.
pub(super) const EDGE_VERTEX_BITS: u32 = EDGE_ENDS_ROUND - 1;
const EDGE_ENDS_ROUND: u32 = 1 << 27;
const EDGE_IS_HARD: u32 = 1 << 28;
const EDGE_IS_BORDER: u32 = 1 << 29;
const EDGE_IS_ONE_SIDED: u32 = 1 << 30;
const EDGE_IS_OF_CLOSED_MESH: u32 = 1 << 31;

/// A list that the GPU keeps for a mesh.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum List {
    Vertices,
    /// The edges that a pen may follow.
    Edges(PenKind),
    /// Those of the contour's edges that matter from each direction: see [`aspects`].
    Aspects,
}

pub(super) type Shelved = (List, Range<u32>);

impl Kept {
    /// The texels of a list, which is added when first asked for.
    pub(super) fn shelve(&mut self, list: List, table: &mut Table) -> Range<u32> {
        if let Some((_, texels)) = self.shelved.iter().find(|(known, _)| *known == list) {
            return texels.clone();
        }
        self.mesh.bend(&[]);
        let first = match list {
            List::Vertices => table.extend(&vertices(&self.mesh)),
            List::Edges(pen) => table.extend(&edges(&self.mesh, pen)),
            List::Aspects => {
                let edges = self.shelve(List::Edges(PenKind::Contour), table);
                table.extend(aspects::list(&self.mesh.topology, table.get(&edges), edges.start).as_chunks().0)
            }
        };
        self.shelved.push((list, first..table.len()));
        first..table.len()
    }
}

/// Each vertex's position; with its pulls if there is a skin, and else with its [`spokes`].
fn vertices(mesh: &OutlineMesh) -> Vec<Texel> {
    let mut texels = Vec::new();
    for (spoke, id) in spokes(&mesh.topology).into_iter().zip(0..) {
        let [x, y, z] = bytemuck::cast(mesh.topology.positions[id as usize]);
        let byte = |share: f32| (share * 127.0 + 128.5) as u32;
        texels.push([x, y, z, byte(spoke.x) | byte(spoke.y) << 8 | byte(spoke.z) << 16]);
        texels.extend(mesh.has_skin().then(|| mesh.pulls(id)));
    }
    texels
}

/// For each vertex, a direction that leaves the front of all its faces, or zero. Under any transform it then points
/// to the outer side of each ridge there, so their strokes can meet along it and need no more of their round ends.
fn spokes(topology: &Topology) -> Vec<Vec3> {
    /// Well above what rounding to bytes can take away.
    const MIN_COSINE: f32 = 0.1;
    let mut spokes = topology.outline_normals();
    for (face, normal) in topology.unit_normals().into_iter().enumerate() {
        // Where backs are culled and nothing stands in for them, a ridge can end on the outer line.
        let may_end = !topology.two_sided[face] && !topology.seal.is_solid_at(face);
        for vertex in topology.faces[face] {
            if may_end || normal.dot(spokes[vertex as usize].into()) < MIN_COSINE {
                spokes[vertex as usize] = Vec3::ZERO;
            }
        }
    }
    topology.odd_edges.iter().flat_map(|edge| edge.ends).for_each(|vertex| spokes[vertex as usize] = Vec3::ZERO);
    spokes
}

/// Each edge's ends as its first face runs, and the far vertex of each face. A crease is listed for each of its sides.
fn edges(mesh: &OutlineMesh, pen: PenKind) -> Vec<Texel> {
    let topology = &mesh.topology;
    let normals: Vec<Vec3A> = topology.unit_normals();
    let can_bend = mesh.has_skin() || mesh.is_posed_on_gpu;
    let mut texels = Vec::new();
    let mut list = |ends: [u32; 2], wings: [Wing; 2], cosine: f32| {
        let [first, second] = wings;
        let is_lone = first.corner == second.corner;
        let is_border = first.forward == second.forward || cosine < -FLAT_COSINE;
        let flags = (u32::from(pen != PenKind::Contour) * EDGE_ENDS_ROUND)
            | (u32::from(cosine < BLUNT_COSINE) * EDGE_IS_HARD)
            | (u32::from(is_border) * EDGE_IS_BORDER)
            | (u32::from(is_lone && !topology.two_sided[first.corner.face()]) * EDGE_IS_ONE_SIDED)
            | (u32::from(topology.is_closed) * EDGE_IS_OF_CLOSED_MESH);
        let id = |vertex: u32| if mesh.is_posed_on_gpu { topology.weld.firsts[vertex as usize] } else { vertex };
        let far = |wing: Wing| id(wing.corner.vertices(&topology.faces)[2]);
        let [from, to] = [ends[usize::from(!first.forward)], ends[usize::from(first.forward)]];
        texels.push([id(from), id(to), far(first) | flags, far(second)]);
    };
    topology.for_each_edge(&mut |ends, wings| {
        let cosine = contour::cosine_between(wings, &normals);
        let is_lone = wings[0].corner == wings[1].corner;
        let [first, second] = wings.map(|wing| normals[wing.corner.face()]);
        let is_hidden_valley = wings[0].forward != wings[1].forward
            && EdgeKind::between(topology, first, second, wings[1].corner) == EdgeKind::Concave
            && topology.seal.is_solid_at(wings[0].corner.face());
        match pen {
            PenKind::Contour | PenKind::ShellCorners if is_hidden_valley && !can_bend => {}
            PenKind::Contour if can_bend || cosine < 1.0 - 4.0 * f32::EPSILON => list(ends, wings, cosine),
            PenKind::ShellCorners if !is_lone && cosine < BLUNT_COSINE => list(ends, wings, cosine),
            PenKind::Crease { angle_deg, .. } if !is_lone && cosine < contour::crease_cosine(angle_deg) => {
                list(ends, wings, cosine);
                list(ends, [Wing { forward: !wings[0].forward, ..wings[1] }, wings[0]], cosine);
            }
            _ => {}
        }
    });
    texels
}

/// Which [`Instances`] the table of them holds, and where.
#[derive(Debug, Default)]
pub(super) struct Copies(Vec<(u32, u32)>);

impl Copies {
    /// Empties the table if one of `wanted` may have replaced something in it, which would otherwise pile up.
    pub fn make_room<'a>(&mut self, wanted: impl Iterator<Item = &'a Instances>, table: &mut Table) {
        let (mut held, mut is_any_new) = (0, false);
        for instances in wanted {
            let is_held = self.find(instances).is_some();
            (held, is_any_new) = (held + usize::from(is_held), is_any_new || !is_held);
        }
        if is_any_new && held < self.0.len() {
            self.0.clear();
            table.clear();
        }
    }

    /// The first texel of the instances.
    pub fn shelve(&mut self, instances: &Instances, table: &mut Table) -> u32 {
        self.find(instances).unwrap_or_else(|| {
            self.0.push((instances.serial(), table.len()));
            table.extend(instances.matrices.iter().map(rows_of).collect::<Vec<_>>().as_flattened())
        })
    }

    fn find(&self, instances: &Instances) -> Option<u32> {
        self.0.iter().find(|(serial, _)| *serial == instances.serial()).map(|&(_, first)| first)
    }
}
