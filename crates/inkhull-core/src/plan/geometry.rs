//! The forms of a mesh that shells, rims and masks draw. A back end uploads one when a plan first draws it.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::OutlineMesh;

/// A form of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum GeometryKind {
    /// Welded and facing outward, with outline normals that are as long as their width scales.
    Welded,
    /// As the host gave it, with its shading normals.
    Shaded,
    /// As the host gave it, with texture coordinates in place of normals.
    Textured,
}

impl GeometryKind {
    /// Every form, in the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Welded, Self::Shaded, Self::Textured];
}

/// A vertex of a [`Geometry`]. Shaders take all its words as integers.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    position: Vec3,
    normal: Vec3,
    /// See [`OutlineMesh::pulls`].
    pulls: [u32; 4],
}

/// Vertex and index buffers.
#[derive(Clone, Debug)]
pub struct Geometry<'a> {
    /// The vertices, as joints find them.
    pub vertices: Vec<Vertex>,
    /// The indices, which no pose changes.
    pub triangles: &'a [[u32; 3]],
}

impl<'a> Geometry<'a> {
    pub(super) fn new(mesh: &'a mut OutlineMesh, kind: GeometryKind) -> Self {
        mesh.bend(&[]);
        let OutlineMesh { topology, unwelded, .. } = &*mesh;
        let vertex = |id: u32, normal| Vertex { position: topology.local(id).into(), normal, pulls: mesh.pulls(id) };
        let attribute = if kind == GeometryKind::Shaded { &unwelded.normals } else { &unwelded.uvs };
        if kind == GeometryKind::Welded || attribute.is_empty() {
            let scale = |id| if kind == GeometryKind::Welded { mesh.width_scale(id) } else { 1.0 };
            let vertices = topology.outline_normals().into_iter().zip(0..).map(|(it, id)| vertex(id, it * scale(id)));
            return Self { vertices: vertices.collect(), triangles: &topology.faces };
        }
        let vertices = topology.weld.ids.iter().zip(attribute).map(|(&id, &value)| vertex(id, value));
        Self { vertices: vertices.collect(), triangles: &unwelded.triangles }
    }
}
