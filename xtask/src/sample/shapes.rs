//! Surfaces made of one grid of quads.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

const STEPS_ROUND: u32 = 64;

pub struct Patch {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Patch {
    /// `point` takes two shares from 0 to 1. Triangles with no area are left out, so a repeated row is a hard edge.
    pub fn grid(columns: u32, rows: u32, point: impl Fn(f32, f32) -> Vec3) -> Self {
        let cells =
            |columns: u32, rows: u32| (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)));
        let at = |(column, row)| point(column as f32 / columns as f32, row as f32 / rows as f32);
        let positions: Vec<Vec3> = cells(columns + 1, rows + 1).map(at).collect();
        let quads = cells(columns, rows).flat_map(|(column, row)| {
            let (low, high) = (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
            [[low, high, low + 1], [low + 1, high, high + 1]]
        });
        let triangles = quads.filter(|triangle| face_normal(&positions, triangle).length() > 1e-7).collect();
        Self { positions, triangles }
    }

    pub fn warped(mut self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        self.positions.iter_mut().for_each(|position| *position = warp(*position));
        self
    }

    pub fn placed(self, place: Affine3A) -> Self {
        self.warped(|position| place.transform_point3(position))
    }

    pub fn normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let normal = face_normal(&self.positions, triangle).normalize();
            for (slot, &vertex) in triangle.iter().enumerate() {
                let edge = |step: usize| {
                    self.positions[triangle[(slot + step) % 3] as usize] - self.positions[vertex as usize]
                };
                sums[vertex as usize] += normal * edge(1).angle_between(edge(2));
            }
        }
        // The first and last vertex of a closed row are one point.
        let row = STEPS_ROUND as usize;
        for (sums, points) in sums.chunks_exact_mut(row + 1).zip(self.positions.chunks(row + 1)) {
            if points[0].distance(points[row]) < 1e-4 {
                sums[0] += sums[row];
                sums[row] = sums[0];
            }
        }
        sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
    }
}

fn face_normal(positions: &[Vec3], triangle: &[u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
    (b - a).cross(c - a)
}

/// A surface round the Y axis. `plan` gives x and z for an angle; `profile` is pairs of its scale and a height.
pub fn sweep(plan: impl Fn(f32) -> Vec2, profile: &[Vec2]) -> Patch {
    let rows = profile.len() as u32 - 1;
    Patch::grid(STEPS_ROUND, rows, |round, up| {
        let ring = profile[(up * rows as f32).round() as usize];
        let flat = plan(round * TAU) * ring.x;
        vec3(flat.x, ring.y, flat.y)
    })
}

pub fn torus(plan: impl Fn(f32) -> Vec2, radius: f32, tube_radius: f32) -> Patch {
    sweep(
        plan,
        &Vec::from_iter((0..=16).map(|step| vec2(radius, 0.0) + circle(step as f32 / 16.0 * TAU) * tube_radius)),
    )
}

pub fn circle(angle: f32) -> Vec2 {
    Vec2::from_angle(angle)
}

pub fn rounded_box(half_size: Vec2) -> impl Fn(f32) -> Vec2 + Copy {
    move |angle| half_size * circle(angle) / circle(angle).abs().powf(9.0).element_sum().powf(1.0 / 9.0)
}
