//! Counts what is irregular about a model's meshes.

use inkhull_core::{MeshData, MeshError, Topology};
use inkhull_scene::Mesh;

use crate::Model;

/// What is irregular about a mesh. None of it spoils the outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshFaults {
    /// Edges with a face on one side only.
    pub open_edges: usize,
    /// Edges with three faces or more.
    pub non_manifold_edges: usize,
    /// Triangles that have no area, repeat another, or have a vertex that is not finite.
    pub degenerate_triangles: usize,
}

impl Model {
    /// The faults of each of the scene's meshes.
    ///
    /// # Errors
    /// If a mesh that was made by hand has an index out of range.
    pub fn mesh_faults(&self) -> Result<Vec<MeshFaults>, MeshError> {
        let faults_of = |mesh: &Mesh| {
            let topology = Topology::new(&MeshData {
                positions: &mesh.positions,
                triangles: &mesh.triangles,
                ..MeshData::default()
            })?;
            Ok(MeshFaults {
                open_edges: topology.open_edge_count(),
                non_manifold_edges: topology.non_manifold_edge_count(),
                degenerate_triangles: mesh.triangles.len() - topology.face_count(),
            })
        };
        self.scene.meshes.iter().map(faults_of).collect()
    }
}
