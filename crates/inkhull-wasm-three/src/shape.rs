//! Joins the buffers of one or more three.js meshes into one mesh for outlining.

use std::ops::Range;

use bytemuck::cast_slice;
use inkhull_core::glam::Vec3;
use inkhull_core::{MeshData, OutlineMesh, Skin, key_by_morph, key_by_skin};

use crate::rig::{Part, Rig};

// three.js's `FrontSide` and `BackSide`.
const FRONT_SIDE: u32 = 0;
const BACK_SIDE: u32 = 1;

/// A shape, one part at a time. Attributes are tightly packed floats; a list of them is kept if every part has it.
#[derive(Default)]
pub(crate) struct ShapeBuilder {
    rig: Rig,
    triangles: Vec<[u32; 3]>,
    one_sided: Vec<Range<u32>>,
    width_scales: Vec<f32>,
    joints: Vec<[u16; 4]>,
    weights: Vec<[f32; 4]>,
    joint_count: usize,
    /// Empty unless a part deforms.
    weld_keys: Vec<u32>,
}

impl ShapeBuilder {
    /// Starts a part. `runs` has a start, an end and a material's `side` for each stretch of it that is drawn.
    ///
    /// Returns the first index that is out of range, if any is.
    pub fn add_part(
        &mut self,
        [positions, normals, width_scales]: [&[f32]; 3],
        index: &[u32],
        runs: &[u32],
    ) -> Option<u32> {
        let Rig { rest, parts, .. } = &mut self.rig;
        let first = rest[0].len();
        rest[0].extend_from_slice(cast_slice(positions));
        rest[1].extend_from_slice(cast_slice(normals));
        self.width_scales.extend_from_slice(width_scales);
        parts.push(Part { vertices: first..rest[0].len(), ..Part::default() });

        for &[start, end, side] in runs.as_chunks().0 {
            let first_triangle = self.triangles.len() as u32;
            self.triangles.reserve(((end - start) / 3) as usize);
            for at in (start..end.saturating_sub(2)).step_by(3) {
                let [a, b, c] = match index.get(at as usize..at as usize + 3) {
                    Some(&[a, b, c]) => [a, b, c],
                    _ => [at, at + 1, at + 2],
                };
                if a.max(b).max(c) as usize >= positions.len() / 3 {
                    return Some(a.max(b).max(c));
                }
                let [b, c] = if side == BACK_SIDE { [c, b] } else { [b, c] };
                self.triangles.push([a + first as u32, b + first as u32, c + first as u32]);
            }
            if side == FRONT_SIDE || side == BACK_SIDE {
                self.one_sided.push(first_triangle..self.triangles.len() as u32);
            }
        }
        None
    }

    /// Skins the last part, with four bones and four weights for each vertex. Returns the bones that pull it.
    pub fn add_skin(&mut self, bones: &[f32], weights: &[f32]) -> Vec<u32> {
        let Some(part) = self.rig.parts.last_mut() else { return Vec::new() };
        let mut joints: Vec<u16> = bones.iter().map(|&bone| bone as u16).collect();
        self.weld_keys.resize(part.vertices.end, 0);
        key_by_skin(&mut self.weld_keys[part.vertices.start..], cast_slice(&joints), cast_slice(weights));
        // Passing only these keeps a crowd's poses short.
        for (joint, &weight) in joints.iter_mut().zip(weights) {
            let known = part.bones.iter().position(|&bone| bone == u32::from(*joint) || weight == 0.0);
            let place = known.unwrap_or_else(|| {
                part.bones.push((*joint).into());
                part.bones.len() - 1
            });
            *joint = (self.joint_count + place) as u16;
        }
        self.joint_count += part.bones.len();
        self.joints.extend_from_slice(cast_slice(&joints));
        self.weights.extend_from_slice(cast_slice(weights));
        part.bones.clone()
    }

    /// Gives the last part a morph target: positions, and normals that may be empty.
    pub fn add_morph_target(&mut self, target: [&[f32]; 2], is_relative: bool) {
        let Some(part) = self.rig.parts.last_mut() else { return };
        let deltas = [0, 1].map(|list| {
            let rest = self.rig.rest[list].get(part.vertices.clone()).unwrap_or_default();
            let pairs = cast_slice::<_, Vec3>(target[list]).iter().zip(rest);
            pairs.map(|(&target, &rest)| if is_relative { target } else { target - rest }).collect::<Vec<_>>()
        });
        self.weld_keys.resize(part.vertices.end, 0);
        key_by_morph(&mut self.weld_keys[part.vertices.start..], part.morph_targets.len(), &deltas[0]);
        part.morph_targets.push(deltas);
    }

    /// The mesh at rest, and how it deforms; `None` if it has too many triangles.
    pub fn build(mut self) -> Option<(OutlineMesh, Rig)> {
        let [positions, normals] = &mut self.rig.rest;
        let count = positions.len();
        if normals.len() != count {
            normals.clear();
        }
        if !self.weld_keys.is_empty() {
            self.weld_keys.resize(count, 0);
        }
        let is_whole = |length: usize| length == count && count > 0;
        let mesh = OutlineMesh::new(&MeshData {
            positions,
            triangles: &self.triangles,
            one_sided: &self.one_sided,
            normals: is_whole(normals.len()).then_some(normals),
            weld_keys: is_whole(self.weld_keys.len()).then_some(&self.weld_keys),
            skin: (is_whole(self.joints.len()) && is_whole(self.weights.len()))
                .then_some(Skin { joints: &self.joints, weights: &self.weights }),
            uvs: None,
            width_scales: is_whole(self.width_scales.len()).then_some(&self.width_scales),
        });
        if self.rig.parts.iter().all(|part| part.morph_targets.is_empty()) {
            self.rig.rest = Default::default();
        }
        Some((mesh.ok()?, self.rig))
    }
}
