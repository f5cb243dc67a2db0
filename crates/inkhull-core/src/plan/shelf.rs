//! What stays on the GPU from frame to frame: the edges and vertices of meshes in crowds, and instances.

use std::ops::Range;

use glam::Vec3A;

use super::Instances;
use super::layout::{Table, Texel, rows_of};
use super::planner::Kept;
use crate::OutlineMesh;
use crate::contour::{self, BLUNT_COSINE, EdgeKind, FLAT_COSINE};
use crate::stroke::PenKind;
use crate::topology::Wing;

/// With room for one more mesh, this fits the smallest texture that a device may have.
pub(super) const MAX_EDGE_TEXELS: u32 = 1 << 20;

// Above the first wing's vertex, as in `edge.wgsl`.
const EDGE_IS_HARD: u32 = 1 << 28;
const EDGE_IS_BORDER: u32 = 1 << 29;
const EDGE_IS_ONE_SIDED: u32 = 1 << 30;
const EDGE_IS_OF_CLOSED_MESH: u32 = 1 << 31;

/// A mesh's vertices, or the edges that a pen may follow, and their texels.
pub(super) type Shelved = (Option<PenKind>, Range<u32>);

impl Kept {
    /// The texels of the edges for a pen, or with `None` of the vertices. They are added when first asked for.
    pub(super) fn shelve(&mut self, pen: Option<PenKind>, table: &mut Table) -> Range<u32> {
        if let Some((_, texels)) = self.shelved.iter().find(|(known, _)| *known == pen) {
            return texels.clone();
        }
        self.mesh.bend(&[]);
        let texels = pen.map_or_else(|| vertices(&self.mesh), |pen| edges(&self.mesh, pen));
        let texels = table.extend(&texels)..table.len();
        self.shelved.push((pen, texels.clone()));
        texels
    }
}

/// Each vertex's position, and then its pulls if there is a skin.
fn vertices(mesh: &OutlineMesh) -> Vec<Texel> {
    let mut texels = Vec::new();
    for id in 0..mesh.topology.vertex_count() as u32 {
        texels.push(bytemuck::cast(mesh.topology.local(id).extend(1.0)));
        texels.extend(mesh.has_skin().then(|| mesh.pulls(id)));
    }
    texels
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
        let flags = (u32::from(cosine < BLUNT_COSINE) * EDGE_IS_HARD)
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
        let is_valley = EdgeKind::between(topology, first, second, wings[1].corner) == EdgeKind::Concave;
        match pen {
            PenKind::Contour | PenKind::ShellCorners if is_valley && topology.faces_outward && !can_bend => {}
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
    /// Empties the table if it lacks any of `wanted`: what has been replaced would otherwise pile up.
    pub fn make_room<'a>(&mut self, mut wanted: impl Iterator<Item = &'a Instances>, table: &mut Table) {
        if wanted.any(|instances| self.find(instances).is_none()) {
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
