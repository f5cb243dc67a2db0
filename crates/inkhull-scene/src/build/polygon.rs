//! Cuts polygons into triangles.

use earcut::Earcut;
use glam::DVec3;

/// Room to triangulate one polygon after another.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    points: Vec<DVec3>,
    flat_points: Vec<[f64; 2]>,
    ears: Vec<u32>,
    triangles: Vec<[u32; 3]>,
}

impl Triangulator {
    /// Cuts a polygon of `n` corners, which may be concave, into `n - 2` triangles with its winding.
    ///
    /// The result counts corners from 0. `position` gives a corner's place.
    #[inline]
    pub(crate) fn cut(&mut self, n: usize, position: impl Fn(usize) -> DVec3) -> &[[u32; 3]] {
        match n {
            0..3 => &[],
            3 => &[[0, 1, 2]],
            4 => {
                let [a, b, c, d] = [0, 1, 2, 3].map(position);
                let fold = (b - a).cross(c - a).dot((c - a).cross(d - a));
                let other_fold = || (c - b).cross(d - b).dot((d - b).cross(a - b));
                if fold <= 0.0 && other_fold() > fold { &[[1, 2, 3], [1, 3, 0]] } else { &[[0, 1, 2], [0, 2, 3]] }
            }
            _ => {
                let origin = position(0);
                self.points.clear();
                self.points.extend((0..n).map(|corner| position(corner) - origin));
                self.cut_points();
                &self.triangles
            }
        }
    }

    fn cut_points(&mut self) {
        let n = self.points.len() as u32;
        let fan_normals = || self.points[1..].windows(2).map(|pair| pair[0].cross(pair[1]));
        let normal = fan_normals().sum::<DVec3>().normalize_or_zero();
        self.triangles.clear();
        if normal != DVec3::ZERO && fan_normals().any(|fan_normal| fan_normal.dot(normal) <= 0.0) {
            self.clip_ears(normal);
        }
        if self.triangles.is_empty() {
            self.triangles.extend((2..n).map(|corner| [0, corner - 1, corner]));
        }
        self.triangles.resize(n as usize - 2, [0; 3]);
    }

    fn clip_ears(&mut self, normal: DVec3) {
        // Dropping an axis, unlike rotating, keeps points that are exactly in line that way.
        let axis = normal.abs().max_position();
        self.flat_points.clear();
        self.flat_points.extend(self.points.iter().map(|point| [point[(axis + 1) % 3], point[(axis + 2) % 3]]));
        self.earcut.earcut_slice(&self.flat_points, &[], &mut self.ears);

        // Corners in rising order have the polygon's winding.
        self.triangles.extend(self.ears.as_chunks::<3>().0);
        self.triangles.iter_mut().for_each(|triangle| triangle.sort_unstable());

        // Earcut skips corners that lie on a straight side. Stitching them back keeps the surface closed there.
        let n = self.points.len() as u32;
        self.ears.sort_unstable();
        self.ears.dedup();
        for (place, &from) in self.ears.iter().enumerate() {
            let to = self.ears.get(place + 1).copied().unwrap_or(self.ears[0] + n);
            self.triangles.extend((from + 1..to).map(|skipped| [from, skipped % n, (skipped + 1) % n]));
        }
    }
}

/// The triangles of a strip, all wound like its first.
pub(crate) fn strip_triangles<T: Copy>(strip: &[T]) -> impl Iterator<Item = [T; 3]> {
    strip.windows(3).enumerate().map(|(place, three)| [three[0], three[1 + place % 2], three[2 - place % 2]])
}

/// Takes corners three at a time, in their own memory where it can.
pub(crate) fn list_triangles(mut corners: Vec<u32>) -> Vec<[u32; 3]> {
    corners.shrink_to_fit();
    bytemuck::try_cast_vec(corners).unwrap_or_else(|(_, corners)| corners.as_chunks().0.to_vec())
}
