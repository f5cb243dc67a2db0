//! A mesh as a host hands it over.

use std::ops::Range;

use glam::{Vec2, Vec3};

/// The most triangles in one mesh.
pub const MAX_TRIANGLES: usize = 50_000_000;

/// A triangle mesh in the host's own buffers. Give all the primitives of one object together.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeshData<'a> {
    /// Vertex positions. They need not be welded.
    pub positions: &'a [Vec3],
    /// Vertex indices, counter-clockwise seen from the front.
    pub triangles: &'a [[u32; 3]],
    /// The runs of `triangles` whose backs the host does not draw. The line follows what is drawn.
    pub one_sided: &'a [Range<u32>],
    /// Shading normals, one for each vertex. Only `rim` reads them; without them it uses smooth ones.
    pub normals: Option<&'a [Vec3]>,
    /// For a mesh that deforms, one for each vertex: equal where vertices move together. Others never weld.
    /// A mesh with a `skin` needs none, unless it also has morph targets.
    pub weld_keys: Option<&'a [u32]>,
    /// What lets each item bend the mesh with joints of its own.
    pub skin: Option<Skin<'a>>,
    /// Texture coordinates, one for each vertex. Only a cut-out reads them.
    pub uvs: Option<&'a [Vec2]>,
    /// For `hull` and `halo`, one for each vertex: what the width is multiplied by there.
    pub width_scales: Option<&'a [f32]>,
}

/// The joints that pull each vertex.
#[derive(Clone, Copy, Debug)]
pub struct Skin<'a> {
    /// For each vertex, places in [`Item::joints`](crate::Item::joints).
    pub joints: &'a [[u16; 4]],
    /// The pull of each of `joints`, summing to 1. Where all four are 0 the vertex stays.
    pub weights: &'a [[f32; 4]],
}

/// Why a mesh was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// A triangle uses a vertex that does not exist.
    #[error("a triangle uses vertex {index}, but only {vertex_count} exist")]
    Index {
        /// The highest index.
        index: u32,
        /// The number of positions.
        vertex_count: usize,
    },
    /// A list does not have one entry for each vertex.
    #[error("there are {found} {list} for {vertex_count} vertices")]
    Length {
        /// The list's name.
        list: &'static str,
        /// Its length.
        found: usize,
        /// The length that it should have.
        vertex_count: usize,
    },
    /// A one-sided run is not within the triangles.
    #[error("the one-sided run {0:?} is not within the mesh's triangles")]
    Run(Range<u32>),
    /// There are more than [`MAX_TRIANGLES`].
    #[error("the mesh has {0} triangles, and the limit is {MAX_TRIANGLES}")]
    TooLarge(usize),
}

pub(crate) fn check_length(list: &'static str, found: Option<usize>, vertex_count: usize) -> Result<(), MeshError> {
    found
        .filter(|&found| found != vertex_count)
        .map_or(Ok(()), |found| Err(MeshError::Length { list, found, vertex_count }))
}

impl MeshData<'_> {
    pub(crate) fn validate(&self) -> Result<(), MeshError> {
        let (vertex_count, triangle_count) = (self.positions.len(), self.triangles.len());
        if triangle_count > MAX_TRIANGLES {
            return Err(MeshError::TooLarge(triangle_count));
        }
        let index = self.triangles.as_flattened().iter().fold(0, |highest, &index| highest.max(index));
        if triangle_count > 0 && index as usize >= vertex_count {
            return Err(MeshError::Index { index, vertex_count });
        }
        if let Some(run) = self.one_sided.iter().find(|run| run.start > run.end || run.end as usize > triangle_count) {
            return Err(MeshError::Run(run.clone()));
        }
        let lists = [
            ("normals", self.normals.map(<[_]>::len)),
            ("weld keys", self.weld_keys.map(<[_]>::len)),
            ("joints", self.skin.map(|skin| skin.joints.len())),
            ("weights", self.skin.map(|skin| skin.weights.len())),
            ("texture coordinates", self.uvs.map(<[_]>::len)),
            ("width scales", self.width_scales.map(<[_]>::len)),
        ];
        lists.iter().try_for_each(|&(list, found)| check_length(list, found, vertex_count))
    }
}
