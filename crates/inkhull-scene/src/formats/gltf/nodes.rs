//! The tree of nodes, with their skins and instances.

use glam::{DMat4, DVec3, DVec4, Mat4, Vec3, Vec4};

use super::data::Data;
use super::schema::{self, Attributes, Document, Int};
use crate::clip::Trs;
use crate::error::{Fault, Result};
use crate::{Mesh, Node, Placement, Skin, limits};

/// The document's nodes, each after its parent.
pub(super) struct Tree {
    /// A node has a mesh only if it is shown, and that is an index into the document's meshes.
    pub nodes: Vec<Node>,
    /// For each of the document's nodes, its index in `nodes`.
    pub indices: Vec<usize>,
}

impl Tree {
    pub(super) fn read(document: &Document) -> Result<Self> {
        let count = document.nodes.len();
        let mut has_parent = vec![false; count];
        for child in document.nodes.iter().flat_map(|node| &node.children) {
            child.of(&document.nodes, "node")?;
            if std::mem::replace(&mut has_parent[child.get()], true) {
                return Err(Fault::invalid(format!("node {} is a child twice, or part of a cycle", child.0)));
            }
        }
        let mut in_scene = vec![document.scenes.is_empty(); count];
        if !document.scenes.is_empty() {
            for root in &document.scene.of(&document.scenes, "scene")?.nodes {
                root.of(&document.nodes, "node")?;
                in_scene[root.get()] = true;
            }
        }

        let mut tree = Self { nodes: Vec::new(), indices: vec![usize::MAX; count] };
        let root = (document.extensions.vrm_0.is_some() && document.extensions.vrm_1.is_none()).then(|| {
            // VRM 0.x faces -Z, unlike every other glTF.
            tree.nodes
                .push(Node { parent_from_node: DMat4::from_scale(DVec3::new(-1.0, 1.0, -1.0)), ..Node::default() });
            0
        });
        let roots = (0..count).rev().filter(|&index| !has_parent[index]);
        let mut stack: Vec<_> = roots.map(|index| (index, root, 1, true)).collect();
        while let Some((index, parent, level, parent_is_visible)) = stack.pop() {
            limits::check_node_levels(level)?;
            let json = &document.nodes[index];
            let is_visible = parent_is_visible && json.extensions.visibility.visible != Some(false);
            json.mesh.map(|mesh| mesh.of(&document.meshes, "mesh")).transpose()?;
            tree.indices[index] = tree.nodes.len();
            for child in json.children.iter().rev() {
                in_scene[child.get()] |= in_scene[index];
                stack.push((child.get(), Some(tree.nodes.len()), level + 1, is_visible));
            }
            tree.nodes.push(Node {
                name: json.name.clone().unwrap_or_default(),
                parent,
                parent_from_node: json
                    .matrix
                    .as_ref()
                    .map_or_else(|| rest_trs(json).to_matrix(), DMat4::from_cols_array),
                mesh: json.mesh.filter(|_| is_visible && in_scene[index]).map(Int::get),
                source_index: Some(index),
                ..Node::default()
            });
        }
        if let Some(index) = tree.indices.iter().position(|&index| index == usize::MAX) {
            return Err(Fault::invalid(format!("node {index} is part of a cycle, or below one")));
        }
        if count == 0 {
            // A library of meshes, with nothing to place them.
            tree.nodes.extend((0..document.meshes.len()).map(|mesh| Node { mesh: Some(mesh), ..Node::default() }));
        }
        Ok(tree)
    }

    pub(super) fn read_instances(&mut self, data: &Data) -> Result<()> {
        for node in self.nodes.iter_mut().filter(|node| node.mesh.is_some()) {
            let Some(index) = node.source_index else { continue };
            let attributes = &data.document.nodes[index].extensions.instancing.attributes;
            if let Some(first) = attributes.values().next() {
                node.instances = read_instances(data, attributes, data.accessor(*first, 0)?.count)?;
                node.mesh = node.mesh.filter(|_| !node.instances.is_empty());
            }
        }
        Ok(())
    }

    pub(super) fn read_skins(&self, data: &Data) -> Result<Vec<Skin>> {
        let read = |json: &schema::Skin| {
            let joints = json.joints.iter().map(|joint| joint.of(&self.indices, "node").copied());
            let joints = joints.collect::<Result<Vec<_>>>()?;
            let identity = Mat4::IDENTITY.to_cols_array();
            let matrices = match json.inverse_bind_matrices {
                Some(index) => data.floats(&data.accessor(index, 0)?, 0..joints.len(), identity)?,
                None => vec![identity; joints.len()],
            };
            let joint_from_mesh = matrices.iter().map(|matrix| Mat4::from_cols_array(matrix).as_dmat4()).collect();
            Ok(Skin { joints, joint_from_mesh })
        };
        data.document.skins.iter().map(read).collect()
    }

    /// Points the nodes at `meshes`, and gives them the skins and morph weights that those can use.
    pub(super) fn attach(&mut self, data: &Data, meshes: &[Mesh], skins: &[Skin]) -> Result<()> {
        let mut mesh_indices = vec![None; data.document.meshes.len()];
        for (index, mesh) in meshes.iter().enumerate() {
            if let Some(source) = mesh.source_index {
                mesh_indices[source] = Some((index, mesh.joints.as_flattened().iter().max()));
            }
        }
        for node in &mut self.nodes {
            let Some(source) = node.mesh.take() else { continue };
            let Some((index, last_joint)) = mesh_indices[source] else { continue };
            node.mesh = Some(index);
            let json = node.source_index.map(|index| &data.document.nodes[index]);

            let weights = json.and_then(|json| json.weights.as_ref()).unwrap_or(&data.document.meshes[source].weights);
            let weights = &weights[..weights.len().min(meshes[index].morph_targets.len())];
            data.budget.spend(weights.len() as u64, size_of::<f32>())?;
            node.morph_weights = weights.to_vec();

            // Instances of a skin are not defined, since a skin ignores the transform that they add to.
            let skin = json.and_then(|json| json.skin).filter(|_| node.instances.is_empty());
            if let Some((skin, &last_joint)) = skin.zip(last_joint) {
                let joints = &skin.of(skins, "skin")?.joints;
                Int(last_joint.into()).of(joints, "joint")?;
                data.budget.spend(joints.len() as u64, size_of::<Mat4>())?;
                node.skin = Some(skin.get());
            }
        }
        Ok(())
    }
}

/// A node's own transform in parts, which a clip replaces one by one.
pub(super) fn rest_trs(json: &schema::Node) -> Trs {
    if let Some(matrix) = &json.matrix {
        let (scale, rotation, translation) = DMat4::from_cols_array(matrix).to_scale_rotation_translation();
        return Trs { translation, rotation: rotation.into(), scale };
    }
    Trs {
        translation: json.translation.into(),
        rotation: json.rotation.map_or(DVec4::W, DVec4::from),
        scale: json.scale.map_or(DVec3::ONE, DVec3::from),
    }
}

fn read_instances(data: &Data, attributes: &Attributes, count: usize) -> Result<Vec<DMat4>> {
    data.budget.spend(count as u64, size_of::<DMat4>() + size_of::<Placement>())?;
    let read = |name: &str, default: Vec4| match attributes.get(name) {
        Some(&index) => data.floats(&data.accessor(index, count)?, 0..count, default.into()),
        None => Ok(vec![default.into(); count]),
    };
    let (translations, rotations) = (read("TRANSLATION", Vec4::ZERO)?, read("ROTATION", Vec4::W)?);
    let scales = read("SCALE", Vec4::ONE)?;
    let transform = |index: usize| Trs {
        translation: Vec3::from_slice(&translations[index]).as_dvec3(),
        rotation: Vec4::from(rotations[index]).as_dvec4(),
        scale: Vec3::from_slice(&scales[index]).as_dvec3(),
    };
    Ok((0..count).map(|index| transform(index).to_matrix()).collect())
}
