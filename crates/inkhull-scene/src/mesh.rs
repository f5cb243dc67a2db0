//! Triangle meshes, in the one form that every reader produces.

use std::ops::Range;

use glam::{Vec2, Vec3};
use inkhull_core::{key_by_morph, key_by_skin};
use serde::{Deserialize, Serialize};

/// Triangles that share one vertex list, in runs by material.
///
/// Every index is in range. Positions may be NaN or infinite: such triangles count, but are never drawn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mesh {
    /// The name in the file, or empty.
    pub name: String,
    /// Vertex positions, in the mesh's own space.
    #[serde(with = "crate::raw")]
    pub positions: Vec<Vec3>,
    /// One unit shading normal for each vertex.
    #[serde(with = "crate::raw")]
    pub normals: Vec<Vec3>,
    /// One texture coordinate for each vertex, with the origin at the image's top left; or empty.
    #[serde(with = "crate::raw")]
    pub uvs: Vec<Vec2>,
    /// One colour for each vertex, as sRGB with straight alpha; or empty.
    #[serde(with = "crate::raw")]
    pub colors: Vec<[u8; 4]>,
    /// What the outline's width is multiplied by at each vertex, finite and not below 0; or empty, for 1 throughout.
    #[serde(with = "crate::raw")]
    pub width_scales: Vec<f32>,
    /// Vertex indices, counter-clockwise seen from the front.
    #[serde(with = "crate::raw")]
    pub triangles: Vec<[u32; 3]>,
    /// Runs that cover `triangles` in order.
    pub primitives: Vec<Primitive>,
    /// For each vertex, the four joints of a [`Skin`](crate::Skin) that move it; or empty.
    #[serde(with = "crate::raw")]
    pub joints: Vec<[u16; 4]>,
    /// The pull of each of `joints`, summing to 1 (or to 0, for a vertex that no joint moves); or empty.
    #[serde(with = "crate::raw")]
    pub joint_weights: Vec<[f32; 4]>,
    /// The shapes that the mesh can blend towards.
    pub morph_targets: Vec<MorphTarget>,
    /// Named pieces that are not nodes: see [`Scene::separate_parts`](crate::Scene::separate_parts).
    pub parts: Vec<Part>,
    /// The mesh's index in the glTF document that it came from.
    pub source_index: Option<usize>,
}

/// A run of a mesh's triangles with one material.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Primitive {
    /// A range in [`Mesh::triangles`].
    pub triangles: Range<u32>,
    /// An index into [`Scene::materials`](crate::Scene::materials); `None` where the file gives no material.
    pub material: Option<usize>,
}

/// One shape that a mesh can blend towards.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MorphTarget {
    /// What a weight of 1 adds to each position; or empty.
    #[serde(with = "crate::raw")]
    pub position_deltas: Vec<Vec3>,
    /// What a weight of 1 adds to each normal; or empty.
    #[serde(with = "crate::raw")]
    pub normal_deltas: Vec<Vec3>,
}

/// A named piece of a mesh: an OBJ object or group. Parts may overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// The name in the file.
    pub name: String,
    /// Ranges in [`Mesh::triangles`].
    pub triangles: Vec<Range<u32>>,
}

impl Mesh {
    /// One key for each vertex, equal where skin weights and morph deltas are equal; `None` for a rigid mesh.
    ///
    /// Vertices with different keys can move apart, so they must not be welded even where they touch at rest.
    pub fn weld_keys(&self) -> Option<Vec<u32>> {
        if self.joints.is_empty() && self.morph_targets.is_empty() {
            return None;
        }
        let mut keys = vec![0; self.positions.len()];
        key_by_skin(&mut keys, &self.joints, &self.joint_weights);
        for (number, target) in self.morph_targets.iter().enumerate() {
            key_by_morph(&mut keys, number, &target.position_deltas);
        }
        Some(keys)
    }

    /// Replaces the vertex list with copies of the vertices `sources`. The caller renumbers the triangles.
    pub(crate) fn gather_vertices(&mut self, sources: &[u32]) {
        fn gather<T: Copy>(values: &mut Vec<T>, sources: &[u32]) {
            if !values.is_empty() {
                *values = sources.iter().map(|&source| values[source as usize]).collect();
            }
        }
        gather(&mut self.positions, sources);
        gather(&mut self.normals, sources);
        gather(&mut self.uvs, sources);
        gather(&mut self.colors, sources);
        gather(&mut self.width_scales, sources);
        gather(&mut self.joints, sources);
        gather(&mut self.joint_weights, sources);
        for target in &mut self.morph_targets {
            gather(&mut target.position_deltas, sources);
            gather(&mut target.normal_deltas, sources);
        }
    }

    /// Gives `material` to the next `triangle_count` triangles that no primitive covers yet.
    pub(crate) fn push_run(&mut self, triangle_count: usize, material: Option<usize>) {
        let start = self.primitives.last().map_or(0, |last| last.triangles.end);
        let end = start + triangle_count as u32;
        match self.primitives.last_mut() {
            Some(last) if last.material == material => last.triangles.end = end,
            _ if end > start => self.primitives.push(Primitive { triangles: start..end, material }),
            _ => {}
        }
    }
}

/// Floats in a form that can be hashed, with -0 equal to 0.
pub(crate) fn bits<const N: usize>(values: [f32; N]) -> [u32; N] {
    values.map(|value| (value + 0.0).to_bits())
}
