//! Joins open meshes that stand in one place under one node, so that no line runs along their seams.
//!
//! CAD programs write a mesh for each face, and some exporters cut a large mesh into several.

use std::collections::{BTreeMap, HashMap};

use inkhull_scene::{Mesh, Placement, Primitive, Scene};
use inkhull_wgpu::{Item, MeshId, OutlinePass};

use crate::{RenderError, pieces};

/// A parent, the bits of a transform, and a group.
type Place = (Option<usize>, [u64; 16], u32);

/// One frame's open meshes: in each place an item for the first, and the number of each in the scene.
#[derive(Default)]
pub(crate) struct Places<'a>(BTreeMap<Place, (Item<'a>, Vec<usize>)>);

impl<'a> Places<'a> {
    pub fn add(&mut self, scene: &Scene, placement: &Placement, item: Item<'a>) {
        let place = (scene.nodes[placement.node].parent, bytemuck::cast(placement.world_from_mesh), item.group);
        self.0.entry(place).or_insert((item, Vec::new())).1.push(placement.mesh);
    }
}

/// The joined meshes that the pass has: by what they were made of, and whether with shading normals.
#[derive(Debug, Default)]
pub(crate) struct Siblings(HashMap<(Vec<usize>, bool), MeshId>);

impl Siblings {
    /// An item for each place. Joined meshes that none of them uses are freed.
    pub fn items<'a>(
        &mut self,
        pass: &mut OutlinePass,
        scene: &Scene,
        places: Places<'a>,
        has_rim: bool,
    ) -> Result<Vec<Item<'a>>, RenderError> {
        let (mut used, mut items) = (HashMap::new(), Vec::new());
        for (mut item, meshes) in places.0.into_values() {
            if meshes.len() > 1 {
                let key = (meshes, has_rim);
                if !self.0.contains_key(&key) {
                    let whole = join(key.0.iter().map(|&mesh| &scene.meshes[mesh]));
                    let mut piece = pieces::split(scene, &whole, &[]).pop().unwrap_or_default();
                    self.0.insert(key.clone(), pass.add_mesh(piece.prepare(&whole, None, has_rim)?));
                }
                item.mesh = self.0[&key];
                used.insert(key, item.mesh);
            }
            items.push(item);
        }
        self.0.retain(|key, _| !used.contains_key(key));
        self.forget(pass)?;
        self.0 = used;
        Ok(items)
    }

    pub fn forget(&mut self, pass: &mut OutlinePass) -> Result<(), RenderError> {
        Ok(self.0.drain().try_for_each(|(_, mesh)| pass.remove_mesh(mesh))?)
    }
}

/// With what outlines need of meshes that have no cut-outs.
fn join<'a>(meshes: impl Iterator<Item = &'a Mesh>) -> Mesh {
    let mut whole = Mesh::default();
    for mesh in meshes {
        let (first_vertex, first_triangle) = (whole.positions.len() as u32, whole.triangles.len() as u32);
        whole.positions.extend(&mesh.positions);
        whole.normals.extend(&mesh.normals);
        whole.width_scales.extend(&mesh.width_scales);
        whole.width_scales.resize(whole.positions.len(), 1.0);
        whole.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|vertex| first_vertex + vertex)));
        whole.primitives.extend(mesh.primitives.iter().map(|Primitive { triangles, material }| Primitive {
            triangles: first_triangle + triangles.start..first_triangle + triangles.end,
            material: *material,
        }));
    }
    if whole.width_scales.iter().all(|&scale| scale == 1.0) {
        whole.width_scales.clear();
    }
    whole
}
