//! What each triangle brings to a normal: its direction, its corners' angles and the area of its plane.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec3, Vec3A};

use super::sets::Sets;
use super::{Fans, WINDOW};
use crate::{Mesh, parallel};

/// Unit normals this close lie in one plane.
const COPLANAR_DISTANCE: f32 = 2e-3;

#[derive(Clone, Copy, Default)]
pub(super) struct Face {
    /// Zero for a triangle without area.
    pub normal: Vec3,
    /// In proportion to the area of all the triangles that are joined to this one in a plane.
    pub plane_area: f32,
    /// In proportion to the angle at each corner, and at least 1.
    pub angles: [u8; 3],
    /// Whether any other triangle is in that plane.
    pub shares_plane: bool,
}

pub(super) fn measure(mesh: &Mesh, fans: &Fans) -> Vec<Face> {
    let corners = |triangle: usize| mesh.triangles[triangle].map(|vertex| mesh.positions[vertex as usize]);
    let mut faces = parallel::tabulate(mesh.triangles.len(), |triangle| Face::new(corners(triangle)));
    join_planes(&mut faces, fans);
    faces
}

impl Face {
    #[inline]
    fn new(corners: [Vec3; 3]) -> Self {
        let [a, b, c] = corners.map(Vec3A::from);
        // Scaled to about 1, so that no size of model overflows in the products.
        let size = (b - a).abs().max((c - a).abs()).max_element();
        let [ab, bc, ca] = [b - a, c - b, a - c].map(|side| side * size.recip());
        let (normal, area) = ca.cross(ab).normalize_and_length();
        if area == 0.0 {
            return Self::default();
        }
        let lengths_squared = Vec3A::new(ab.length_squared(), bc.length_squared(), ca.length_squared());
        let products = lengths_squared * Vec3A::new(lengths_squared.z, lengths_squared.x, lengths_squared.y);
        let cosines = -Vec3A::new(ca.dot(ab), ab.dot(bc), bc.dot(ca)) / products.sqrt();
        // Within 2% of the arc cosine, which is plenty for a weight.
        let acute = (1.0 - cosines.abs()).max(Vec3A::ZERO).sqrt() * (FRAC_PI_2 - 0.17 * cosines.abs());
        let angles_rad = Vec3A::select(cosines.cmplt(Vec3A::ZERO), PI - acute, acute);
        let angles = (angles_rad * (255.0 / PI) + 0.5).to_array().map(|angle| (angle as u8).max(1));
        Self { normal: normal.into(), plane_area: area * size * size, angles, shares_plane: false }
    }

    pub(super) fn is_degenerate(&self) -> bool {
        self.normal == Vec3::ZERO
    }
}

fn join_planes(faces: &mut [Face], fans: &Fans) {
    let pairs = parallel::map(&parallel::batches(fans.point_count()), |batch| {
        let mut pairs = Vec::new();
        let gather = |corner| (Vec3A::from(faces[corner as usize / 3].normal), corner / 3);
        fans.visit(batch, gather, |seen| {
            let mut distinct: usize = 0;
            for place in 0..seen.len() {
                let (normal, triangle) = seen[place];
                let is_coplanar = |other: Vec3A| normal.distance_squared(other) < COPLANAR_DISTANCE.powi(2);
                match seen[distinct.saturating_sub(WINDOW)..distinct].iter().find(|(other, _)| is_coplanar(*other)) {
                    Some(&(_, other)) => pairs.push([other, triangle]),
                    None if normal == Vec3A::ZERO => {}
                    None => {
                        seen[distinct] = (normal, triangle);
                        distinct += 1;
                    }
                }
            }
        });
        pairs
    });
    let mut planes = Sets::default();
    planes.reset(faces.len());
    for pairs in pairs {
        parallel::apart(|| {
            for [kept, joined] in pairs.into_iter().filter_map(|[a, b]| planes.join(a, b)) {
                faces[kept].plane_area += faces[joined].plane_area;
                faces[kept].shares_plane = true;
            }
        });
    }
    parallel::in_turn(faces.len(), |batch| {
        for triangle in batch {
            let Face { plane_area, shares_plane, .. } = faces[planes.find(triangle as u32) as usize];
            (faces[triangle].plane_area, faces[triangle].shares_plane) = (plane_area, shares_plane);
        }
    });
}
