//! Meshes for the tests and benchmarks of every crate.

#![allow(dead_code, reason = "each test program uses its own few")]

use std::f32::consts::{PI, TAU};

use inkhull_core::MeshData;
use inkhull_core::glam::{Affine3A, Vec3, vec3};

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Shape {
    pub fn data(&self) -> MeshData<'_> {
        MeshData { positions: &self.positions, triangles: &self.triangles, ..MeshData::default() }
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|vertex| self.positions[vertex as usize]))
    }

    /// Three vertices for each triangle, as in an STL file.
    pub fn unindexed(&self) -> Self {
        let triangles = (0..self.triangles.len() as u32).map(|face| [0, 1, 2].map(|slot| face * 3 + slot)).collect();
        Self { positions: self.corners().flatten().collect(), triangles }
    }

    pub fn placed(mut self, place: Affine3A) -> Self {
        self.positions.iter_mut().for_each(|position| *position = place.transform_point3(*position));
        self
    }

    pub fn moved(self, x: f32, y: f32, z: f32) -> Self {
        self.placed(Affine3A::from_translation(vec3(x, y, z)))
    }

    pub fn scaled(self, x: f32, y: f32, z: f32) -> Self {
        self.placed(Affine3A::from_scale(vec3(x, y, z)))
    }

    pub fn inside_out(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        self
    }

    pub fn and(mut self, other: &Self) -> Self {
        let first = self.positions.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + first)));
        self.positions.extend(&other.positions);
        self
    }
}

/// `point` takes two shares from 0 to 1; the front is where the first runs right and the second up. Where the surface
/// closes, its seam is two rows of vertices that differ by rounding, as in real files.
pub fn grid(columns: u32, rows: u32, point: impl Fn(f32, f32) -> Vec3) -> Shape {
    let cells = |columns: u32, rows: u32| (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)));
    let positions = cells(columns + 1, rows + 1).map(|(u, v)| point(u as f32 / columns as f32, v as f32 / rows as f32));
    let triangles = cells(columns, rows).flat_map(|(column, row)| {
        let (low, high) = (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
        [[low, low + 1, high], [low + 1, high + 1, high]]
    });
    Shape { positions: positions.collect(), triangles: triangles.collect() }
}

/// From -1 to 1 in x and y, facing +Z.
pub fn quad() -> Shape {
    grid(1, 1, |u, v| vec3(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0))
}

/// From -1 to 1, with 24 vertices.
pub fn cube() -> Shape {
    let sides = (0..4).map(|side| Affine3A::from_rotation_y(side as f32 * PI / 2.0));
    let turns = sides.chain([PI / 2.0, -PI / 2.0].map(Affine3A::from_rotation_x));
    turns.fold(Shape::default(), |cube, turn| cube.and(&quad().moved(0.0, 0.0, 1.0).placed(turn)))
}

/// Of radius 1.
pub fn sphere(steps: u32) -> Shape {
    grid(steps, steps / 2, |u, v| {
        vec3((u * TAU).sin() * (v * PI).sin(), -(v * PI).cos(), (u * TAU).cos() * (v * PI).sin())
    })
}

/// Of radius 1, from -1 to 1 in y, with open ends.
pub fn tube(steps: u32) -> Shape {
    grid(steps, 1, |u, v| vec3((u * TAU).sin(), 2.0 * v - 1.0, (u * TAU).cos()))
}

/// A (2, 3) torus knot, within 1.85 of the origin.
pub fn knot(steps_along: u32, steps_round: u32) -> Shape {
    let spine = |t: f64| {
        let radius = 1.0 + 0.5 * (3.0 * t).cos();
        inkhull_core::glam::dvec3(radius * (2.0 * t).cos(), radius * (2.0 * t).sin(), 0.5 * (3.0 * t).sin())
    };
    grid(steps_round, steps_along, |u, v| {
        let t = f64::from(v) * std::f64::consts::TAU;
        let tangent = (spine(t + 1e-4) - spine(t - 1e-4)).normalize().as_vec3();
        let centre = spine(t).as_vec3();
        let across = tangent.cross(centre).normalize();
        centre + (across * (u * TAU).cos() + tangent.cross(across) * (u * TAU).sin()) * 0.35
    })
}
