//! The scene: meshes placed by a tree of nodes.

use glam::DMat4;

use crate::{Image, Material, Mesh};

/// A model, the same whatever format it came from. Every index in it is in range.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The meshes that nodes refer to.
    pub meshes: Vec<Mesh>,
    /// The materials that primitives refer to.
    pub materials: Vec<Material>,
    /// The images that materials refer to.
    pub images: Vec<Image>,
    /// The nodes, each after its parent.
    pub nodes: Vec<Node>,
    /// The axis that points up, by the convention of the file's format.
    pub up: UpAxis,
    /// What was wrong with the file but did not stop it from loading.
    pub warnings: Vec<String>,
}

/// A place in the scene's tree.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The name in the file, or empty.
    pub name: String,
    /// An index into [`Scene::nodes`]; `None` for a root.
    pub parent: Option<usize>,
    /// The node's own transform.
    pub parent_from_node: DMat4,
    /// An index into [`Scene::meshes`].
    pub mesh: Option<usize>,
}

/// The axis of a model that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UpAxis {
    /// +Y is up and +Z is the front.
    #[default]
    Y,
    /// +Z is up and -Y is the front.
    Z,
}

/// One mesh, once, somewhere in the world.
#[derive(Clone, Debug)]
pub struct Placement {
    /// An index into [`Scene::nodes`].
    pub node: usize,
    /// An index into [`Scene::meshes`].
    pub mesh: usize,
    /// Where the mesh stands, in the model's own coordinates.
    pub world_from_mesh: DMat4,
}

impl Scene {
    /// The number of triangles as drawn: instances and degenerate triangles count.
    pub fn triangle_count(&self) -> u64 {
        self.nodes.iter().filter_map(|node| Some(self.meshes[node.mesh?].triangles.len() as u64)).sum()
    }

    /// Every mesh that is drawn, with its transform.
    pub fn placements(&self) -> Vec<Placement> {
        let mut world_from_nodes: Vec<DMat4> = Vec::with_capacity(self.nodes.len());
        let mut placements = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let world_from_parent = node.parent.map_or(DMat4::IDENTITY, |parent| world_from_nodes[parent]);
            let world_from_mesh = world_from_parent * node.parent_from_node;
            world_from_nodes.push(world_from_mesh);
            placements.extend(node.mesh.map(|mesh| Placement { node: index, mesh, world_from_mesh }));
        }
        placements
    }
}
