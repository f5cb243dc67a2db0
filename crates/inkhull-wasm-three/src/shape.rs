//! Joins the buffers of one or more three.js meshes into one mesh for outlining.

use std::ops::Range;

use bytemuck::cast_slice;
use inkhull_core::glam::Vec3;
use inkhull_core::{MeshData, MeshError, OutlineMesh};
use wasm_bindgen::prelude::*;

use crate::rig::{MorphTarget, Part, Rig};

// three.js's `FrontSide` and `BackSide`.
const FRONT_SIDE: u32 = 0;
const BACK_SIDE: u32 = 1;

/// A shape, one part at a time. Attributes are tightly packed floats.
#[wasm_bindgen]
#[derive(Default)]
pub struct ShapeBuilder {
    rig: Rig,
    triangles: Vec<[u32; 3]>,
    one_sided: Vec<Range<u32>>,
    error: Option<MeshError>,
}

#[wasm_bindgen]
impl ShapeBuilder {
    /// An empty shape.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a part. `runs` has a start, an end and a material's `side` for each stretch of it that is drawn.
    pub fn add_part(&mut self, positions: &[f32], normals: &[f32], index: Option<Vec<u32>>, runs: &[u32]) {
        let Rig { positions: all_positions, normals: all_normals, parts } = &mut self.rig;
        let first = all_positions.len();
        all_positions.extend_from_slice(cast_slice(positions));
        if normals.len() == positions.len() {
            all_normals.extend_from_slice(cast_slice(normals));
        }
        parts.push(Part { vertices: first..all_positions.len(), ..Part::default() });

        let vertex_count = positions.len() / 3;
        for &[start, end, side] in runs.as_chunks().0 {
            let first_triangle = self.triangles.len() as u32;
            self.triangles.reserve(((end - start) / 3) as usize);
            for at in (start..end.saturating_sub(2)).step_by(3) {
                let corners = [at, at + 1, at + 2];
                let [a, b, c] = index.as_ref().map_or(corners, |index| corners.map(|at| index[at as usize]));
                let highest = a.max(b).max(c);
                if highest as usize >= vertex_count {
                    self.error = Some(MeshError::Index { index: highest, vertex_count });
                    return;
                }
                let corners = if side == BACK_SIDE { [a, c, b] } else { [a, b, c] };
                self.triangles.push(corners.map(|corner| corner + first as u32));
            }
            if side == FRONT_SIDE || side == BACK_SIDE {
                self.one_sided.push(first_triangle..self.triangles.len() as u32);
            }
        }
    }

    /// Skins the last part, with four joints and four weights for each vertex.
    pub fn add_skin(&mut self, joints: &[f32], weights: &[f32]) {
        let part = self.rig.parts.last_mut().unwrap_throw();
        part.joints = joints.as_chunks().0.iter().map(|joints| joints.map(|joint| joint as u16)).collect();
        part.weights = cast_slice(weights).to_vec();
    }

    /// Gives the last part a morph target. `normals` may be empty.
    pub fn add_morph_target(&mut self, positions: &[f32], normals: &[f32], is_relative: bool) {
        let part = self.rig.parts.last_mut().unwrap_throw();
        let deltas = |target: &[f32], rest: &[Vec3]| {
            let pairs = cast_slice::<_, Vec3>(target).iter().zip(rest.get(part.vertices.clone()).unwrap_or_default());
            pairs.map(|(&target, &rest)| if is_relative { target } else { target - rest }).collect()
        };
        let target = MorphTarget {
            position_deltas: deltas(positions, &self.rig.positions),
            normal_deltas: deltas(normals, &self.rig.normals),
        };
        part.morph_targets.push(target);
    }
}

impl ShapeBuilder {
    /// The mesh at rest, and how it deforms, if it does.
    pub(crate) fn build(mut self) -> Result<(OutlineMesh, Option<Rig>), MeshError> {
        self.error.map_or(Ok(()), Err)?;
        if self.rig.normals.len() != self.rig.positions.len() {
            self.rig.normals.clear();
        }
        let weld_keys = self.rig.weld_keys();
        let mesh = OutlineMesh::new(&MeshData {
            positions: &self.rig.positions,
            triangles: &self.triangles,
            one_sided: &self.one_sided,
            normals: Some(&self.rig.normals[..]).filter(|normals| !normals.is_empty()),
            weld_keys: weld_keys.as_deref(),
        })?;
        Ok((mesh, weld_keys.map(|_| self.rig)))
    }
}
