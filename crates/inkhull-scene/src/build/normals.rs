//! Makes shading normals that keep hard edges hard and flat faces flat.
//!
//! The triangles round each point are joined across their soft edges, and each such cluster gets one normal,
//! weighted by corner angle and by area. The area is that of the whole plane that a triangle is part of, because
//! CAD exporters cut planes into slivers that say nothing about the shape. A plane much larger than its neighbours
//! is a flat face between fillets, and the fillets take its normal where they meet it.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use glam::Vec3;

use super::BY_ANGLE;
use super::vertices::Points;
use crate::{Mesh, parallel};

/// cos 40°: edges that bend more are hard.
const COS_HARD: f32 = 0.766;
/// cos 20°: a tangent fillet whose steps are soft leaves a flat face at no more than half a step.
const COS_HALF_HARD: f32 = 0.9397;
/// cos 55°: a face further from its cluster's normal is at a tip, such as a cone's, where no one normal fits.
const COS_TIP: f32 = 0.5736;
/// Within a smoothing group only a fold of over 150° is hard, since the normals there nearly cancel.
const COS_FOLD: f32 = -0.866;
/// Unit normals this close lie in one plane.
const COPLANAR_DISTANCE: f32 = 2e-3;
/// A plane with this many times the area of every other at a point is a flat face.
const FLAT_FACE_RATIO: f32 = 3.0;
/// How many other triangles one is compared with, which keeps the work linear however many meet.
const WINDOW: usize = 8;

/// Gives a normal to each vertex that has none, splitting it along hard edges. Unused vertices are dropped.
pub(super) fn make(mesh: &mut Mesh, points: &Points, smoothing: &[u32]) {
    let fans = Fans::new(mesh, points);
    let mut faces = parallel::tabulate(mesh.triangles.len(), |triangle| Face::new(mesh, triangle));
    join_planes(&mut faces, &fans);

    let surface = Surface { mesh, points, smoothing, faces: &faces, fans: &fans };
    let batches = parallel::map(&parallel::batches(points.count), |batch| surface.shade(batch.clone()));

    let vertex_count = batches.iter().map(|batch| batch.sources.len()).sum();
    let (mut sources, mut normals) = (Vec::with_capacity(vertex_count), Vec::with_capacity(vertex_count));
    let vertices = mesh.triangles.as_flattened_mut();
    let mut corners = fans.corners.iter();
    for batch in batches {
        for (vertex, &corner) in batch.corner_vertices.iter().zip(&mut corners) {
            vertices[corner as usize] = sources.len() as u32 + vertex;
        }
        sources.extend(batch.sources);
        normals.extend(batch.normals);
    }
    mesh.normals.clear();
    mesh.gather_vertices(&sources);
    mesh.normals = normals;
}

/// The corners at each point. A corner is three times its triangle, plus its place in it.
struct Fans {
    starts: Vec<u32>,
    corners: Vec<u32>,
}

impl Fans {
    fn new(mesh: &Mesh, points: &Points) -> Self {
        let vertices = mesh.triangles.as_flattened();
        let mut starts = vec![0; points.count + 1];
        for &vertex in vertices {
            starts[points.ids[vertex as usize] as usize] += 1;
        }
        for point in 0..points.count {
            starts[point + 1] += starts[point];
        }
        let mut corners = vec![0; vertices.len()];
        for (corner, &vertex) in vertices.iter().enumerate().rev() {
            let start = &mut starts[points.ids[vertex as usize] as usize];
            *start -= 1;
            corners[*start as usize] = corner as u32;
        }
        Self { starts, corners }
    }

    fn at(&self, point: usize) -> &[u32] {
        &self.corners[self.starts[point] as usize..self.starts[point + 1] as usize]
    }
}

#[derive(Clone, Copy)]
struct Face {
    /// Zero for a triangle without area.
    normal: Vec3,
    /// In proportion to the area of the face's plane. Negative where the face is alone in its plane.
    signed_area: f32,
}

impl Face {
    fn new(mesh: &Mesh, triangle: usize) -> Self {
        let [a, b, c] = mesh.triangles[triangle].map(|vertex| mesh.positions[vertex as usize].as_dvec3());
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        if area == 0.0 {
            return Self { normal: Vec3::ZERO, signed_area: 0.0 };
        }
        Self { normal: normal.as_vec3(), signed_area: -(area as f32) }
    }

    fn is_degenerate(&self) -> bool {
        self.normal == Vec3::ZERO
    }

    fn is_coplanar(&self, other: &Self) -> bool {
        self.normal.distance_squared(other.normal) < COPLANAR_DISTANCE * COPLANAR_DISTANCE
    }
}

/// Gives each face the area of all the faces that are joined to it in one plane.
fn join_planes(faces: &mut [Face], fans: &Fans) {
    let pairs = parallel::map(&parallel::batches(fans.starts.len() - 1), |batch| {
        let (mut pairs, mut seen) = (Vec::new(), Vec::<(u32, Face)>::new());
        for point in batch.clone() {
            seen.clear();
            for corner in fans.at(point) {
                let (triangle, face) = (corner / 3, faces[*corner as usize / 3]);
                match seen.iter().rev().take(WINDOW).find(|(_, other)| face.is_coplanar(other)) {
                    Some(&(other, _)) => pairs.push([other, triangle]),
                    None if face.is_degenerate() => {}
                    None => seen.push((triangle, face)),
                }
            }
        }
        pairs
    });
    let mut planes = Sets::default();
    planes.reset(faces.len());
    for [a, b] in pairs.into_iter().flatten() {
        if let Some([kept, joined]) = planes.join(a, b) {
            faces[kept].signed_area = faces[kept].signed_area.abs() + faces[joined].signed_area.abs();
        }
    }
    for triangle in 0..faces.len() {
        faces[triangle].signed_area = faces[planes.find(triangle as u32) as usize].signed_area;
    }
}

/// Disjoint sets, each named by its least member.
#[derive(Default)]
struct Sets {
    parents: Vec<u32>,
}

impl Sets {
    fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    fn find(&mut self, mut item: u32) -> u32 {
        while self.parents[item as usize] != item {
            let grandparent = self.parents[self.parents[item as usize] as usize];
            self.parents[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    /// Returns the set that remains and the one that went into it, unless they were one already.
    fn join(&mut self, a: u32, b: u32) -> Option<[usize; 2]> {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b) as usize] = a.min(b);
        (a != b).then_some([a.min(b) as usize, a.max(b) as usize])
    }
}

struct Surface<'a> {
    mesh: &'a Mesh,
    points: &'a Points,
    smoothing: &'a [u32],
    faces: &'a [Face],
    fans: &'a Fans,
}

/// The new vertices of a range of points.
#[derive(Default)]
struct Shaded {
    /// The old vertex that each new one copies.
    sources: Vec<u32>,
    normals: Vec<Vec3>,
    /// The new vertex of each corner, in the order of [`Fans::corners`].
    corner_vertices: Vec<u32>,
}

/// One triangle at one point.
struct Wedge {
    face: Face,
    group: u32,
    /// The vertex at the point, then the triangle's other two.
    vertices: [u32; 3],
    angle_rad: f32,
    /// The shading normal that is being made.
    normal: Vec3,
}

impl Surface<'_> {
    fn wedge(&self, corner: u32) -> Wedge {
        let triangle = corner as usize / 3;
        let [a, b, c] = self.mesh.triangles[triangle];
        let vertices = [[a, b, c], [b, c, a], [c, a, b]][corner as usize % 3];
        let [here, next, previous] = vertices.map(|vertex| self.mesh.positions[vertex as usize]);
        let (u, v) = (next - here, previous - here);
        let cosine = u.dot(v) / (u.length() * v.length());
        // Within 4% of the arc cosine, which is plenty for a weight. `max` also turns NaN into a number.
        let angle_rad = (1.0 - cosine.abs()).max(0.0).sqrt() * (FRAC_PI_2 - 0.17 * cosine.abs());
        let angle_rad = if cosine < 0.0 { PI - angle_rad } else { angle_rad }.max(1e-4);
        let group = self.smoothing.get(triangle).copied().unwrap_or(BY_ANGLE);
        Wedge { face: self.faces[triangle], group, vertices, angle_rad, normal: Vec3::ZERO }
    }

    fn shade(&self, points: Range<usize>) -> Shaded {
        let mut shaded = Shaded::default();
        let mut fan = Fan::default();
        for point in points {
            fan.wedges.clear();
            fan.wedges.extend(self.fans.at(point).iter().map(|&corner| self.wedge(corner)));
            fan.make_normals(self.points);
            for wedge in &mut fan.wedges {
                let given = self.mesh.normals.get(wedge.vertices[0] as usize).filter(|given| **given != Vec3::ZERO);
                wedge.normal = *given.unwrap_or(&wedge.normal);
            }
            fan.emit(&mut shaded);
        }
        shaded
    }
}

/// The wedges round one point, and room to work on them.
#[derive(Default)]
struct Fan {
    wedges: Vec<Wedge>,
    clusters: Sets,
    /// Sort keys, each with the index of its wedge.
    keyed: Vec<(u32, u32)>,
    order: Vec<usize>,
}

impl Fan {
    fn make_normals(&mut self, points: &Points) {
        let Some(first) = self.wedges.first() else { return };
        let (normal, group) = (blend(self.wedges.iter()), first.group);
        if self.wedges.iter().all(|wedge| wedge.group == group && wedge.face.normal.dot(normal) > COS_HALF_HARD) {
            self.wedges.iter_mut().for_each(|wedge| wedge.normal = normal);
            return;
        }

        self.join_across_soft_edges(points);
        self.keyed.clear();
        self.keyed.extend((0..self.wedges.len() as u32).map(|wedge| (self.clusters.find(wedge), wedge)));
        self.keyed.sort_unstable();
        for cluster in self.keyed.chunk_by(|a, b| a.0 == b.0) {
            let normal = blend(cluster.iter().map(|&(_, wedge)| &self.wedges[wedge as usize]));
            for &(_, wedge) in cluster {
                let wedge = &mut self.wedges[wedge as usize];
                let least_cosine = if wedge.group == BY_ANGLE { COS_TIP } else { 0.0 };
                wedge.normal = if wedge.face.normal.dot(normal) > least_cosine { normal } else { wedge.face.normal };
            }
        }

        // A triangle without area is never seen, so it shares a vertex with any other.
        let spare = self.wedges.iter().map(|wedge| wedge.normal).find(|normal| *normal != Vec3::ZERO);
        for wedge in self.wedges.iter_mut().filter(|wedge| wedge.normal == Vec3::ZERO) {
            wedge.normal = spare.unwrap_or(Vec3::Y);
        }
    }

    fn join_across_soft_edges(&mut self, points: &Points) {
        self.clusters.reset(self.wedges.len());
        self.keyed.clear();
        for (index, wedge) in self.wedges.iter().enumerate().filter(|(_, wedge)| !wedge.face.is_degenerate()) {
            self.keyed.extend([1, 2].map(|end| (points.ids[wedge.vertices[end] as usize], index as u32)));
        }
        self.keyed.sort_unstable();
        for edge in self.keyed.chunk_by(|a, b| a.0 == b.0) {
            for (place, &(_, a)) in edge.iter().enumerate() {
                for &(_, b) in edge[place + 1..].iter().take(WINDOW) {
                    if is_soft(&self.wedges[a as usize], &self.wedges[b as usize]) {
                        self.clusters.join(a, b);
                    }
                }
            }
        }
    }

    /// Adds one vertex for each distinct pair of an old vertex and a normal.
    fn emit(&mut self, shaded: &mut Shaded) {
        let key = |&wedge: &usize| {
            let Wedge { vertices, normal, .. } = &self.wedges[wedge];
            (vertices[0], normal.to_array().map(f32::to_bits))
        };
        self.order.clear();
        self.order.extend(0..self.wedges.len());
        self.order.sort_unstable_by_key(key);
        let start = shaded.corner_vertices.len();
        shaded.corner_vertices.resize(start + self.wedges.len(), 0);
        for alike in self.order.chunk_by(|a, b| key(a) == key(b)) {
            for wedge in alike {
                shaded.corner_vertices[start + wedge] = shaded.sources.len() as u32;
            }
            shaded.sources.push(self.wedges[alike[0]].vertices[0]);
            shaded.normals.push(self.wedges[alike[0]].normal);
        }
    }
}

fn is_soft(a: &Wedge, b: &Wedge) -> bool {
    let dwarfs = |a: &Wedge, b: &Wedge| a.face.signed_area > FLAT_FACE_RATIO * b.face.signed_area.abs();
    let least_cosine = match a.group {
        BY_ANGLE if dwarfs(a, b) || dwarfs(b, a) => COS_HALF_HARD,
        BY_ANGLE => COS_HARD,
        _ => COS_FOLD,
    };
    a.group == b.group && a.face.normal.dot(b.face.normal) > least_cosine
}

/// The one normal for `wedges`; zero if they have no area or cancel out.
fn blend<'a>(wedges: impl Iterator<Item = &'a Wedge> + Clone) -> Vec3 {
    let largest = wedges.clone().fold(f32::MIN_POSITIVE, |largest, wedge| largest.max(wedge.face.signed_area.abs()));
    let (mut sum, mut flat_sum, mut is_flat_face) = (Vec3::ZERO, Vec3::ZERO, true);
    for wedge in wedges {
        let share = wedge.face.signed_area.abs() / largest;
        let pull = wedge.face.normal * (wedge.angle_rad * share);
        sum += pull;
        if wedge.face.signed_area == largest {
            flat_sum += pull;
        } else {
            is_flat_face &= share * FLAT_FACE_RATIO < 1.0;
        }
    }
    if is_flat_face { flat_sum } else { sum }.normalize_or_zero()
}
