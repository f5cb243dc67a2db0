//! Hands a model's meshes to the outline pass, each when it is first outlined.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use inkhull_scene::{Mesh, Placement, Scene};
use inkhull_wgpu::{Item, MeshData, MeshId, Method, OutlineMesh, OutlinePass, PassError, Style};

use crate::model::Shape;
use crate::{Model, RenderError};

#[derive(Debug)]
pub(crate) struct Outlines {
    pub pass: OutlinePass,
    /// Each with whether it is in the present pose.
    meshes: HashMap<Shape, (MeshId, bool)>,
}

impl Outlines {
    pub fn new(pass: OutlinePass) -> Self {
        Self { pass, meshes: HashMap::new() }
    }

    pub fn forget_scene(&mut self) -> Result<(), RenderError> {
        for (_, (mesh, _)) in self.meshes.drain() {
            self.pass.remove_mesh(mesh).map_err(PassError::from)?;
        }
        Ok(())
    }

    pub fn forget_pose(&mut self) {
        for (shape, (_, is_posed)) in &mut self.meshes {
            *is_posed &= shape.deformed_by_node.is_none();
        }
    }

    pub fn items<'a>(&mut self, model: &Model, style: &'a Style) -> Result<Vec<Item<'a>>, RenderError> {
        let outlined = model.placements.iter().filter(|_| style.method != Method::None);
        let item = |placement: &Placement| {
            Ok(Item {
                mesh: self.mesh(&model.scene, placement)?,
                world_from_mesh: placement.world_from_mesh,
                style,
                group: 0,
            })
        };
        outlined.map(item).collect()
    }

    fn mesh(&mut self, scene: &Scene, placement: &Placement) -> Result<MeshId, RenderError> {
        let shape = Shape::of(placement);
        let (id, is_posed) = match self.meshes.entry(shape) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let mesh = &scene.meshes[placement.mesh];
                let weld_keys = shape.deformed_by_node.and_then(|_| mesh.weld_keys());
                let (triangles, one_sided) = solid_triangles(scene, mesh);
                let id = self.pass.add_mesh(OutlineMesh::new(&MeshData {
                    positions: &mesh.positions,
                    triangles: &triangles,
                    one_sided: &one_sided,
                    normals: Some(&mesh.normals),
                    weld_keys: weld_keys.as_deref(),
                })?);
                entry.insert((id, shape.deformed_by_node.is_none()))
            }
        };
        if !*is_posed {
            let (positions, normals) = scene.posed_vertices(placement);
            self.pass.set_pose(*id, &positions, Some(&normals)).map_err(PassError::from)?;
            *is_posed = true;
        }
        Ok(*id)
    }
}

/// The triangles that show as they are, and the runs of them whose backs are not drawn. A line round the cards of a
/// cut-out would trace nothing that can be seen.
fn solid_triangles(scene: &Scene, mesh: &Mesh) -> (Vec<[u32; 3]>, Vec<Range<u32>>) {
    let (mut triangles, mut one_sided) = (Vec::new(), Vec::new());
    for primitive in mesh.primitives.iter().filter(|primitive| !scene.is_cut_out(mesh, primitive)) {
        let start = triangles.len() as u32;
        triangles
            .extend_from_slice(&mesh.triangles[primitive.triangles.start as usize..primitive.triangles.end as usize]);
        if primitive.material.is_some_and(|material| !scene.materials[material].double_sided) {
            one_sided.push(start..triangles.len() as u32);
        }
    }
    (triangles, one_sided)
}
