//! Poses a shape as three.js's vertex shader does.

use std::ops::Range;

use inkhull_core::add_morph;
use inkhull_core::glam::{Mat4, Vec3};

use crate::stream::Stream;

/// What moves each part of a shape.
#[derive(Default)]
pub(crate) struct Rig {
    /// The positions and then the normals at rest; empty unless there are morph targets.
    pub rest: [Vec<Vec3>; 2],
    pub parts: Vec<Part>,
    /// Those of every part's morph targets, in the present pose.
    influences: Vec<f32>,
}

/// What one three.js mesh gave.
#[derive(Default)]
pub(crate) struct Part {
    pub vertices: Range<usize>,
    /// The bones that pull it. The shape's joints are those of each part in turn.
    pub bones: Vec<u32>,
    /// For each, the deltas of positions and of normals.
    pub morph_targets: Vec<[Vec<Vec3>; 2]>,
}

impl Rig {
    /// Reads what `pushPose` writes for each part, and appends the joints. Returns the morphed positions and normals, if
    /// they have changed.
    pub fn read_pose(&mut self, stream: &mut Stream, joints: &mut Vec<Mat4>) -> Option<[Vec<Vec3>; 2]> {
        let mut influences = Vec::new();
        for part in &self.parts {
            influences.extend(stream.list(1).iter().map(|&influence| influence as f32));
            if !part.bones.is_empty() {
                let (unbind, bind) = (stream.matrix(), stream.matrix());
                joints.extend(part.bones.iter().map(|_| (unbind * stream.matrix() * bind).as_mat4()));
            }
        }
        self.influences.resize(influences.len(), 0.0);
        if influences == self.influences {
            return None;
        }
        let (mut morphed, mut weights) = (self.rest.clone(), influences.iter());
        for part in &self.parts {
            for (target, &weight) in part.morph_targets.iter().zip(&mut weights) {
                for (values, deltas) in morphed.iter_mut().zip(target) {
                    add_morph(values.get_mut(part.vertices.clone()).unwrap_or_default(), deltas, weight);
                }
            }
        }
        self.influences = influences;
        Some(morphed)
    }
}
