//! Places a scene's meshes at one moment of a clip.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DMat4, Mat4, Vec3};
use inkhull_core::{Skinning, add_morph};
use percent_encoding::percent_decode_str;

use crate::{Clip, ClipChoice, PoseError, Scene, Skin};

/// Which moment to show, and which nodes.
#[derive(Clone, Debug, Default)]
pub struct PoseOptions {
    /// `None` is the rest pose, whatever the time.
    pub clip: Option<ClipChoice>,
    /// The time in the clip. Before its start and after its end the model holds still.
    pub time_s: f64,
    /// The names of nodes to leave out, with all below them.
    pub hide: Vec<String>,
    /// The names of the only nodes to show, with all below them; empty shows every node. `hide` wins.
    pub only: Vec<String>,
}

impl PoseOptions {
    /// The moment that a user names, with every node shown. A time without a clip is in the first clip.
    pub fn at(clip: Option<&str>, time_s: Option<f64>) -> Self {
        let clip = clip.map(ClipChoice::from).or(time_s.map(|_| ClipChoice::FIRST));
        Self { clip, time_s: time_s.unwrap_or(0.0), ..Self::default() }
    }

    /// Reads names with commas between them. A name may be escaped as in a URL, as one that has a comma must be.
    pub fn parse_names(text: &str) -> Vec<String> {
        let written = text.split(',').map(str::trim).filter(|name| !name.is_empty());
        written.map(|name| percent_decode_str(name).decode_utf8_lossy().into_owned()).collect()
    }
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
        let clip = options.clip.as_ref().map(|choice| self.find_clip(choice)).transpose()?;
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
