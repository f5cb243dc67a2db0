//! Places a scene's meshes at one moment of a clip.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DMat4, Mat4, Vec3};
use inkhull_core::{Skinning, add_morph};

use crate::error::quote;
use crate::{Clip, Node, Scene, Skin};

/// Which moment to show, and which nodes.
#[derive(Clone, Debug, Default)]
pub struct PoseOptions {
    /// A clip's name, or else its index from 0. `None` is the rest pose, whatever the time.
    pub clip: Option<String>,
    /// The time in the clip. Before its start and after its end the model holds still.
    pub time_s: f64,
    /// The names of nodes to leave out, with all below them.
    pub hide: Vec<String>,
    /// The names of the only nodes to show, with all below them; empty shows every node. `hide` wins.
    pub only: Vec<String>,
}

/// One mesh, once, somewhere in the world.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// An index into [`Scene::nodes`].
    pub node: usize,
    /// An index into [`Scene::meshes`].
    pub mesh: usize,
    /// Where the mesh stands, in the model's own coordinates.
    pub world_from_mesh: DMat4,
    /// How the vertices move within the mesh's space; `None` if they do not. A node's instances share one.
    pub deformation: Option<Arc<Deformation>>,
}

/// The state of a mesh's joints and morph targets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deformation {
    /// The motion of each joint, in the mesh's space; empty without a skin.
    pub posed_from_rest: Vec<Mat4>,
    /// The weight of each of [`Mesh::morph_targets`](crate::Mesh::morph_targets). Those left out are 0.
    pub morph_weights: Vec<f32>,
}

/// Options that do not fit the scene.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PoseError {
    /// No clip has this name or index.
    #[error("there is no clip {}; the model has {}", quote(name), list(known))]
    UnknownClip {
        /// What was asked for.
        name: String,
        /// The name of each clip, or its index if it has none.
        known: Vec<String>,
    },
    /// No node has this name.
    #[error("there is no node {}; the model has {}", quote(name), list(known))]
    UnknownNode {
        /// What was asked for.
        name: String,
        /// The names of the nodes that hold something to draw, and of the meshes' parts.
        known: Vec<String>,
    },
    /// The nodes to hide, or those to show alone, leave nothing.
    #[error("nothing is left to draw; the model has {}", list(known))]
    NothingShown {
        /// As for [`PoseError::UnknownNode`].
        known: Vec<String>,
    },
    /// The time is NaN or infinite.
    #[error("the time must be a finite number of seconds")]
    Time,
}

fn list(names: &[String]) -> String {
    const MAX_SHOWN: usize = 100;
    let shown = names.iter().take(MAX_SHOWN).map(quote).collect::<Vec<_>>().join(", ");
    match names.len() {
        0 => "none".to_owned(),
        1..=MAX_SHOWN => shown,
        count => format!("{shown} and {} more", count - MAX_SHOWN),
    }
}

impl Scene {
    /// Every mesh that is drawn, in the rest pose: with its skin and its default morph weights, but no clip.
    pub fn placements(&self) -> Vec<Placement> {
        self.place(None, 0.0, &vec![true; self.nodes.len()])
    }

    /// The meshes that `options` show, as they stand at its moment.
    ///
    /// To choose among the objects of an OBJ file, call [`Scene::separate_parts`] first.
    ///
    /// # Errors
    /// A clip or node that does not exist, a choice that leaves nothing, or a time that is not finite.
    pub fn pose(&self, options: &PoseOptions) -> Result<Vec<Placement>, PoseError> {
        if !options.time_s.is_finite() {
            return Err(PoseError::Time);
        }
        let clip = options.clip.as_deref().map(|name| self.find_clip(name)).transpose()?;
        let (hidden, chosen) = (self.nodes_under(&options.hide)?, self.nodes_under(&options.only)?);
        let shows_all = options.only.is_empty();
        let shown: Vec<_> =
            hidden.into_iter().zip(chosen).map(|(hidden, chosen)| !hidden && (chosen || shows_all)).collect();
        let placements = self.place(clip, options.time_s, &shown);
        if placements.is_empty() && shown.contains(&false) {
            return Err(PoseError::NothingShown { known: self.node_names() });
        }
        Ok(placements)
    }

    /// The clip called `name`, or else the one with that index.
    ///
    /// # Errors
    /// [`PoseError::UnknownClip`], which lists the clips.
    pub fn find_clip(&self, name: &str) -> Result<&Clip, PoseError> {
        let by_index = || self.clips.get(name.parse::<usize>().ok()?);
        self.clips.iter().find(|clip| clip.name == name).or_else(by_index).ok_or_else(|| {
            let label = |(index, clip): (usize, &Clip)| match clip.name.as_str() {
                "" => index.to_string(),
                name => name.to_owned(),
            };
            PoseError::UnknownClip { name: name.to_owned(), known: self.clips.iter().enumerate().map(label).collect() }
        })
    }

    /// The positions and unit normals of a placement's vertices, deformed but still in the mesh's space.
    pub fn posed_vertices(&self, placement: &Placement) -> (Cow<'_, [Vec3]>, Cow<'_, [Vec3]>) {
        let mesh = &self.meshes[placement.mesh];
        let Some(deformation) = &placement.deformation else {
            return (Cow::Borrowed(&mesh.positions), Cow::Borrowed(&mesh.normals));
        };
        let (mut positions, mut normals) = (mesh.positions.clone(), mesh.normals.clone());
        for (target, &weight) in mesh.morph_targets.iter().zip(&deformation.morph_weights) {
            add_morph(&mut positions, &target.position_deltas, weight);
            add_morph(&mut normals, &target.normal_deltas, weight);
        }
        if deformation.posed_from_rest.is_empty() {
            normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        } else {
            let posed_from_rest = &deformation.posed_from_rest;
            Skinning { joints: &mesh.joints, weights: &mesh.joint_weights, posed_from_rest }
                .apply(&mut positions, &mut normals);
        }
        (positions.into(), normals.into())
    }

    fn place(&self, clip: Option<&Clip>, time_s: f64, shown: &[bool]) -> Vec<Placement> {
        let mut tracks = vec![None; self.nodes.len()];
        for track in clip.iter().flat_map(|clip| &clip.tracks) {
            tracks[track.node] = Some(track);
        }
        let mut world_from_nodes: Vec<DMat4> = Vec::with_capacity(self.nodes.len());
        for (node, track) in self.nodes.iter().zip(&tracks) {
            let parent_from_node = track.and_then(|track| track.transform_at(time_s)).unwrap_or(node.parent_from_node);
            let world_from_parent = node.parent.map_or(DMat4::IDENTITY, |parent| world_from_nodes[parent]);
            world_from_nodes.push(world_from_parent * parent_from_node);
        }

        let mut placements = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let Some(mesh) = node.mesh.filter(|_| shown[index]) else { continue };
            let (world_from_node, posed_from_rest) = match node.skin {
                Some(skin) => bind(&self.skins[skin], &world_from_nodes),
                None => (world_from_nodes[index], Vec::new()),
            };
            let morph_weights = tracks[index].and_then(|track| track.morph_weights_at(time_s));
            let morph_weights = morph_weights.unwrap_or_else(|| node.morph_weights.clone());
            let deforms = !posed_from_rest.is_empty() || morph_weights.iter().any(|&weight| weight != 0.0);
            let deformation = deforms.then(|| Arc::new(Deformation { posed_from_rest, morph_weights }));
            placements.extend(node.copies().iter().map(|node_from_mesh| Placement {
                node: index,
                mesh,
                world_from_mesh: world_from_node * *node_from_mesh,
                deformation: deformation.clone(),
            }));
        }
        placements
    }

    /// For each node, whether it or an ancestor answers to one of `names`.
    fn nodes_under(&self, names: &[String]) -> Result<Vec<bool>, PoseError> {
        if let Some(name) = names.iter().find(|name| !self.nodes.iter().any(|node| self.name_of(node) == *name)) {
            return Err(PoseError::UnknownNode { name: name.clone(), known: self.node_names() });
        }
        let mut under = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            under.push(
                node.parent.is_some_and(|parent| under[parent]) || names.iter().any(|name| name == self.name_of(node)),
            );
        }
        Ok(under)
    }

    /// Checks that a node or a mesh's part answers to `name`.
    ///
    /// # Errors
    /// [`PoseError::UnknownNode`], which lists the names.
    pub fn check_name(&self, name: &str) -> Result<(), PoseError> {
        let mut parts = self.meshes.iter().flat_map(|mesh| &mesh.parts);
        if self.nodes.iter().any(|node| self.name_of(node) == name) || parts.any(|part| part.name == name) {
            return Ok(());
        }
        Err(PoseError::UnknownNode { name: name.to_owned(), known: self.node_names() })
    }

    /// A node's name. One without answers to its mesh's.
    pub fn name_of<'a>(&'a self, node: &'a Node) -> &'a str {
        node.mesh.filter(|_| node.name.is_empty()).map_or(&node.name, |mesh| &self.meshes[mesh].name)
    }

    /// The names that [`PoseOptions`] can hide or show alone to some effect: those of the nodes that hold something
    /// to draw, and of the meshes' parts.
    pub fn node_names(&self) -> Vec<String> {
        let mut draws: Vec<_> = self.nodes.iter().map(|node| node.mesh.is_some()).collect();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                draws[parent] |= draws[index];
            }
        }
        let nodes = self.nodes.iter().zip(draws).filter(|(_, draws)| *draws).map(|(node, _)| self.name_of(node));
        let parts = self.meshes.iter().flat_map(|mesh| &mesh.parts).map(|part| part.name.as_str());
        let mut seen = foldhash::HashSet::from_iter([""]);
        nodes.chain(parts).filter(|name| seen.insert(name)).map(str::to_owned).collect()
    }
}

/// Chooses the space of a skinned mesh, and gives each joint's motion within it.
///
/// The mesh's own node has no say in where a skin goes. Following the first joint keeps the numbers small for `f32`
/// however far off the skeleton stands, and carries a mirroring into the placement, where winding is decided.
fn bind(skin: &Skin, world_from_nodes: &[DMat4]) -> (DMat4, Vec<Mat4>) {
    let motions = skin.joints.iter().zip(&skin.joint_from_mesh).map(|(&node, bound)| world_from_nodes[node] * *bound);
    let first = motions.clone().next().unwrap_or_default();
    let longest_axis = first.x_axis.length().max(first.y_axis.length()).max(first.z_axis.length());
    // Animators hide things by scaling a joint to nothing.
    let is_collapsed = longest_axis < 1e-9 || first.determinant().abs() < 1e-4 * longest_axis.powi(3);
    let world_from_mesh = if is_collapsed { DMat4::from_translation(first.w_axis.truncate()) } else { first };
    let mesh_from_world = world_from_mesh.inverse();
    (world_from_mesh, motions.map(|world_from_rest| (mesh_from_world * world_from_rest).as_mat4()).collect())
}
