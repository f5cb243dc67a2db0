//! Joins open meshes that stand in one place under one node, so that no line runs along their seams.
//!
//! CAD programs write a mesh for each face, and some exporters cut a large mesh into several.

use inkhull_core::sort::sort_by_key;
use inkhull_scene::{Mesh, Placement, Primitive, Scene};
use inkhull_wgpu::{Item, MeshId, OutlinePass};

use crate::{RenderError, pieces};

/// An open mesh in one frame.
pub(crate) struct Open<'a> {
    /// Its parent, the bits of its transform, and its group.
    place: (Option<usize>, [u64; 16], u32),
    mesh: usize,
    item: Item<'a>,
}

impl<'a> Open<'a> {
    pub fn new(scene: &Scene, placement: &Placement, item: Item<'a>) -> Self {
        let place = (scene.nodes[placement.node].parent, bytemuck::cast(placement.world_from_mesh), item.group);
        Self { place, mesh: placement.mesh, item }
    }
}

/// The joined meshes that the pass has, in the order of what they were made of: meshes, and shading normals or not.
#[derive(Debug, Default)]
pub(crate) struct Siblings(Vec<Joined>);

#[derive(Debug)]
struct Joined {
    key: (Vec<usize>, bool),
    mesh: MeshId,
    is_used: bool,
}

impl Siblings {
    /// An item for each place. Joined meshes that none of them uses are freed.
    pub fn items<'a>(
        &mut self,
        pass: &mut OutlinePass,
        scene: &Scene,
        mut open: Vec<Open<'a>>,
        has_rim: bool,
    ) -> Result<Vec<Item<'a>>, RenderError> {
        sort_by_key(&mut open, |open| open.place);
        let mut items = Vec::new();
        for together in open.chunk_by(|a, b| a.place == b.place) {
            let mut item = together[0].item;
            if together.len() > 1 {
                let key = (together.iter().map(|open| open.mesh).collect::<Vec<_>>(), has_rim);
                let at = self.0.partition_point(|joined| joined.key < key);
                if self.0.get(at).is_none_or(|joined| joined.key != key) {
                    let whole = join(key.0.iter().map(|&mesh| &scene.meshes[mesh]));
                    let mut piece = pieces::split(scene, &whole, &[]).pop().unwrap_or_default();
                    let mesh = pass.add_mesh(piece.prepare(&whole, None, has_rim)?);
                    self.0.insert(at, Joined { key, mesh, is_used: true });
                }
                (self.0[at].is_used, item.mesh) = (true, self.0[at].mesh);
            }
            items.push(item);
        }
        self.forget_unused(pass)?;
        Ok(items)
    }

    /// Frees those that have not been asked for since the last call.
    pub fn forget_unused(&mut self, pass: &mut OutlinePass) -> Result<(), RenderError> {
        let mut unused = self.0.extract_if(.., |joined| !std::mem::take(&mut joined.is_used));
        Ok(unused.try_for_each(|joined| pass.remove_mesh(joined.mesh))?)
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
