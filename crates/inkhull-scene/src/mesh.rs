//! Triangle meshes, in the one form that every reader produces.

use std::ops::Range;

use glam::{Vec2, Vec3};

/// Triangles that share one vertex list, in runs by material.
///
/// Every index is in range. Positions may be NaN or infinite: such triangles count, but are never drawn.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// The name in the file, or empty.
    pub name: String,
    /// Vertex positions, in the mesh's own space.
    pub positions: Vec<Vec3>,
    /// One unit shading normal for each vertex.
    pub normals: Vec<Vec3>,
    /// One texture coordinate for each vertex, with the origin at the image's top left; or empty.
    pub uvs: Vec<Vec2>,
    /// One colour for each vertex, as sRGB with straight alpha; or empty.
    pub colors: Vec<[u8; 4]>,
    /// Vertex indices, counter-clockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// Runs that cover `triangles` in order.
    pub primitives: Vec<Primitive>,
}

/// A run of a mesh's triangles with one material.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Primitive {
    /// A range in [`Mesh::triangles`].
    pub triangles: Range<u32>,
    /// An index into [`Scene::materials`](crate::Scene::materials); `None` where the file gives no material.
    pub material: Option<usize>,
}
