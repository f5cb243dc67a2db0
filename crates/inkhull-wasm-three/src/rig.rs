//! Poses a shape as three.js's vertex shader does.

use std::ops::Range;

use inkhull_core::glam::{DMat4, Mat4, Vec3};
use inkhull_core::{Skinning, add_morph, key_by_morph, key_by_skin};

use crate::take_list;

/// A shape at rest, and what moves each of its parts.
#[derive(Default)]
pub(crate) struct Rig {
    pub positions: Vec<Vec3>,
    /// Empty unless every part has them.
    pub normals: Vec<Vec3>,
    pub parts: Vec<Part>,
}

/// What one three.js mesh gave.
#[derive(Default)]
pub(crate) struct Part {
    pub vertices: Range<usize>,
    pub joints: Vec<[u16; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub morph_targets: Vec<MorphTarget>,
}

pub(crate) struct MorphTarget {
    pub position_deltas: Vec<Vec3>,
    pub normal_deltas: Vec<Vec3>,
}

/// Posed vertices; kept from frame to frame for their memory.
#[derive(Default)]
pub(crate) struct Posed {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

impl Rig {
    /// `None` if nothing moves.
    pub fn weld_keys(&self) -> Option<Vec<u32>> {
        if self.parts.iter().all(|part| part.joints.is_empty() && part.morph_targets.is_empty()) {
            return None;
        }
        let mut keys = vec![0; self.positions.len()];
        for part in &self.parts {
            let keys = &mut keys[part.vertices.clone()];
            key_by_skin(keys, &part.joints, &part.weights);
            for (number, target) in part.morph_targets.iter().enumerate() {
                key_by_morph(keys, number, &target.position_deltas);
            }
        }
        Some(keys)
    }

    /// `pose` has two counted lists for each part: its morph influences, and its matrices. If there are any, those are
    /// `bindMatrixInverse`, `bindMatrix` and then the skeleton's `boneMatrices`.
    pub fn pose(&self, mut pose: &[f64], with_normals: bool, posed: &mut Posed) {
        posed.positions.clone_from(&self.positions);
        posed.normals.clear();
        if with_normals {
            posed.normals.clone_from(&self.normals);
        }
        for part in &self.parts {
            let positions = &mut posed.positions[part.vertices.clone()];
            let normals = posed.normals.get_mut(part.vertices.clone()).unwrap_or_default();
            for (target, &influence) in part.morph_targets.iter().zip(take_list(&mut pose, 1)) {
                add_morph(positions, &target.position_deltas, influence as f32);
                add_morph(normals, &target.normal_deltas, influence as f32);
            }
            let mut matrices = take_list(&mut pose, 16).as_chunks().0.iter().map(DMat4::from_cols_array);
            if let (Some(unbind), Some(bind)) = (matrices.next(), matrices.next()) {
                let posed_from_rest: Vec<Mat4> = matrices.map(|bone| (unbind * bone * bind).as_mat4()).collect();
                let skinning =
                    Skinning { joints: &part.joints, weights: &part.weights, posed_from_rest: &posed_from_rest };
                skinning.apply(positions, normals);
            }
        }
    }
}
