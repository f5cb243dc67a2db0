//! Outline normals: one for each welded vertex, so that a shell pushed along them cannot crack.
//!
//! Faces count by the angle of their corner (Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal
//! Facets", 1998), which does not depend on how a flat face was cut into triangles.

use glam::{Vec3, Vec3A};

use crate::Topology;

impl Topology {
    /// A unit normal for each welded vertex; zero where the faces round it cancel out, or there are none.
    pub fn outline_normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3A::ZERO; self.positions.len()];
        for face in &self.faces {
            let (a, b, c) = (self.local(face[0]), self.local(face[1]), self.local(face[2]));
            let (ab, bc, ca) = ((b - a).normalize_or_zero(), (c - b).normalize_or_zero(), (a - c).normalize_or_zero());
            let normal = ab.cross(bc).normalize_or_zero();
            let (at_a, at_b) = (rough_acos(-ab.dot(ca)), rough_acos(-ab.dot(bc)));
            for (&vertex, angle_rad) in face.iter().zip([at_a, at_b, std::f32::consts::PI - at_a - at_b]) {
                sums[vertex as usize] += normal * angle_rad;
            }
        }
        sums.into_iter().map(|sum| sum.normalize_or_zero().into()).collect()
    }
}

/// Good to 7e-5 (Abramowitz and Stegun, 4.4.45), which is plenty for a weight.
fn rough_acos(cosine: f32) -> f32 {
    let x = cosine.abs().min(1.0);
    let angle_rad = (1.0 - x).sqrt() * (1.570_728_8 + x * (-0.212_114_4 + x * (0.074_261 - 0.018_729_3 * x)));
    if cosine < 0.0 { std::f32::consts::PI - angle_rad } else { angle_rad }
}
