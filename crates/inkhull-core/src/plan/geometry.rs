//! The forms of a mesh that shells, rims and masks draw. A back end uploads one when a plan first draws it.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::OutlineMesh;

/// A form of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum GeometryKind {
    /// Welded and facing outward, with outline normals.
    Welded,
    /// As the host gave it, with its shading normals.
    Shaded,
}

/// A vertex of a [`Geometry`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Where it stands.
    pub position: Vec3,
    /// A unit normal, or zero.
    pub normal: Vec3,
}

/// Vertex and index buffers.
#[derive(Clone, Debug)]
pub struct Geometry<'a> {
    /// The vertices, in the mesh's present pose.
    pub vertices: Vec<Vertex>,
    /// The indices, which no pose changes.
    pub triangles: &'a [[u32; 3]],
}

impl<'a> Geometry<'a> {
    pub(super) fn new(mesh: &'a OutlineMesh, kind: GeometryKind) -> Self {
        let topology = &mesh.topology;
        let vertex = |(position, normal)| Vertex { position, normal };
        match &mesh.shading {
            Some(shading) if kind == GeometryKind::Shaded => {
                let positions = topology.weld.ids.iter().map(|&id| topology.positions[id as usize]);
                let vertices = positions.zip(shading.normals.iter().copied()).map(vertex).collect();
                Self { vertices, triangles: &shading.triangles }
            }
            _ => {
                let vertices = topology.positions.iter().copied().zip(topology.outline_normals()).map(vertex).collect();
                Self { vertices, triangles: &topology.faces }
            }
        }
    }
}
