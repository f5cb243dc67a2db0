//! What each triangle brings to a normal: its direction, its corners' angles and the area of its plane.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec3, Vec3A};
use wide::f32x4;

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
    let last = mesh.triangles.len().saturating_sub(1);
    let fours = parallel::tabulate(mesh.triangles.len().div_ceil(4), |four| {
        let triangles = [0, 1, 2, 3].map(|lane| &mesh.triangles[(four * 4 + lane).min(last)]);
        let corner = |place: usize| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|lane| mesh.positions[triangles[lane][place] as usize]);
            Four([
                f32x4::from_array([a.x, b.x, c.x, d.x]),
                f32x4::from_array([a.y, b.y, c.y, d.y]),
                f32x4::from_array([a.z, b.z, c.z, d.z]),
            ])
        };
        Face::four(corner(0), corner(1), corner(2))
    });
    let mut faces = fours.into_flattened();
    faces.truncate(mesh.triangles.len());
    join_planes(&mut faces, fans);
    faces
}

/// Four vectors, by coordinate.
#[derive(Clone, Copy)]
struct Four([f32x4; 3]);

impl Four {
    #[inline]
    fn to(self, Self([x, y, z]): Self) -> Self {
        Self([x - self.0[0], y - self.0[1], z - self.0[2]])
    }

    #[inline]
    fn times(self, factor: f32x4) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }

    #[inline]
    fn dot(self, Self([x, y, z]): Self) -> f32x4 {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    #[inline]
    fn cross(self, Self([x, y, z]): Self) -> Self {
        let [u, v, w] = self.0;
        Self([v * z - w * y, w * x - u * z, u * y - v * x])
    }
}

impl Face {
    /// Four at once: one by one, each would wait for its own roots and divisions.
    #[inline]
    fn four(a: Four, b: Four, c: Four) -> [Self; 4] {
        // Scaled to about 1, so that no size of model overflows in the products.
        let size = a.to(b).0.into_iter().chain(a.to(c).0).fold(f32x4::ZERO, |size, side| size.fast_max(side.abs()));
        let scale = 1.0 / size;
        let (ab, bc, ca) = (a.to(b).times(scale), b.to(c).times(scale), c.to(a).times(scale));
        let normal = ca.cross(ab);
        let area = normal.dot(normal).sqrt();
        let angle_between = |before: Four, after: Four| {
            let cosine = -before.dot(after) / (before.dot(before) * after.dot(after)).sqrt();
            // Within 2% of the arc cosine, which is plenty for a weight.
            let acute = (1.0 - cosine.abs()).fast_max(f32x4::ZERO).sqrt() * (FRAC_PI_2 - 0.17 * cosine.abs());
            let angle_rad = cosine.simd_lt(f32x4::ZERO).select(PI - acute, acute);
            (angle_rad * (255.0 / PI) + 0.5).fast_max(f32x4::ONE).fast_trunc_int().to_array()
        };
        let angles = [angle_between(ca, ab), angle_between(ab, bc), angle_between(bc, ca)];
        let ([x, y, z], plane_areas) =
            (normal.times(1.0 / area).0.map(f32x4::to_array), (area * size * size).to_array());
        let face = |lane: usize| Self {
            normal: Vec3::new(x[lane], y[lane], z[lane]),
            plane_area: plane_areas[lane],
            angles: [angles[0][lane] as u8, angles[1][lane] as u8, angles[2][lane] as u8],
            shares_plane: false,
        };
        let is_sound = area.simd_gt(f32x4::ZERO).to_bitmask();
        [0, 1, 2, 3].map(|lane| if is_sound >> lane & 1 == 1 { face(lane) } else { Self::default() })
    }

    /// Its normal, times its angle at a corner.
    #[inline]
    pub(super) fn weighted_normal(&self, corner: u32) -> Vec3A {
        Vec3A::from(self.normal) * f32::from(self.angles[corner as usize % 3])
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
