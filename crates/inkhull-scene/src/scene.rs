//! The scene: meshes placed by a tree of nodes.

use glam::DMat4;
use serde::{Deserialize, Serialize};

use crate::{Clip, Image, Material, Mesh};

/// A model, the same whatever format it came from. Every index in it is in range.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scene {
    /// The meshes that nodes refer to.
    pub meshes: Vec<Mesh>,
    /// The materials that primitives refer to.
    pub materials: Vec<Material>,
    /// The images that materials refer to.
    pub images: Vec<Image>,
    /// The nodes, each after its parent.
    pub nodes: Vec<Node>,
    /// The skins that nodes refer to.
    pub skins: Vec<Skin>,
    /// The animations, in the order of the file.
    pub clips: Vec<Clip>,
    /// The axis that points up, by the convention of the file's format.
    pub up: UpAxis,
    /// What was wrong with the file but did not stop it from loading.
    pub warnings: Vec<String>,
    /// The files on disk that it was read from, side files included.
    pub files: Vec<std::path::PathBuf>,
}

/// A place in the scene's tree.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    /// The name in the file, or empty.
    pub name: String,
    /// An index into [`Scene::nodes`]; `None` for a root.
    pub parent: Option<usize>,
    /// The node's own transform.
    pub parent_from_node: DMat4,
    /// An index into [`Scene::meshes`].
    pub mesh: Option<usize>,
    /// One transform, from the mesh to the node, for each copy of the mesh. Empty draws it once.
    pub instances: Vec<DMat4>,
    /// An index into [`Scene::skins`]. The joints then place the mesh, and the node's transform does not.
    pub skin: Option<usize>,
    /// The weights of the mesh's morph targets where no clip sets them. Those left out are 0.
    pub morph_weights: Vec<f32>,
    /// The node's index in the glTF document that it came from.
    pub source_index: Option<usize>,
}

/// The axis of a model that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum UpAxis {
    /// +Y is up and +Z is the front.
    #[default]
    Y,
    /// +Z is up and -Y is the front.
    Z,
}

/// The joints that bend a mesh.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Skin {
    /// Indices into [`Scene::nodes`]. [`Mesh::joints`] indexes this list.
    pub joints: Vec<usize>,
    /// For each joint, its inverse bind matrix.
    pub joint_from_mesh: Vec<DMat4>,
}

impl Scene {
    /// The number of triangles as drawn: instances and degenerate triangles count.
    pub fn triangle_count(&self) -> u64 {
        let drawn = |node: &Node| Some(self.meshes[node.mesh?].triangles.len() as u64 * node.copies().len() as u64);
        self.nodes.iter().filter_map(drawn).sum()
    }
}

impl Node {
    /// The transform of each copy of the node's mesh.
    pub(crate) fn copies(&self) -> &[DMat4] {
        if self.instances.is_empty() { &[DMat4::IDENTITY] } else { &self.instances }
    }
}
