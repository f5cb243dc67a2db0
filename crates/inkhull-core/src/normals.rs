//! Outline normals: one for each welded vertex, so that a shell pushed along them cannot crack.
//!
//! Faces count by the angle of their corner (Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal
//! Facets", 1998), which does not depend on how a flat face was cut into triangles.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{Vec3, Vec3A};

use crate::Topology;

impl Topology {
    /// A unit normal for each welded vertex; zero where the faces round it cancel out, or there are none.
    pub fn outline_normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3A::ZERO; self.positions.len()];
        for face in &self.faces {
            let (a, b, c) = (self.local(face[0]), self.local(face[1]), self.local(face[2]));
            let (ab, bc, ca) = (b - a, c - b, a - c);
            let normal = ab.cross(bc);
            let twice_area = normal.length();
            if twice_area > 0.0 {
                let dots = -Vec3A::new(ab.dot(ca), ab.dot(bc), bc.dot(ca));
                let weights = angles_rad(dots, twice_area) / twice_area;
                for (&vertex, weight) in face.iter().zip(weights.to_array()) {
                    sums[vertex as usize] += normal * weight;
                }
            }
        }
        sums.into_iter().map(|sum| sum.normalize_or_zero().into()).collect()
    }
}

/// A triangle's angles, from the dot products of the sides at each corner. They are good to 1e-5 (Abramowitz and
/// Stegun, 4.4.47), which is plenty for a weight.
fn angles_rad(dots: Vec3A, twice_area: f32) -> Vec3A {
    // The tangent of what is left when 45° is taken from each angle's distance from a right one.
    let tangents = (dots.abs() - twice_area) / (dots.abs() + twice_area);
    let squares = tangents * tangents;
    let series = [-0.085_133, 0.180_141, -0.330_299_5, 0.999_866];
    let rest = series.into_iter().fold(Vec3A::splat(0.020_835_1), |sum, factor| sum * squares + factor) * tangents;
    FRAC_PI_2 - (rest + FRAC_PI_4).copysign(dots)
}
