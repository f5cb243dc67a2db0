//! A shell of even thickness, turned inside out, so that only its far side is drawn.
//!
//! One normal for each vertex makes a cube's line 0.6 to 1 of its width, and a mitre 1 to 1.6. So vertices are mitred
//! only across gentle edges and valleys. A hard ridge is rounded with two strips, and a corner where three meet gets
//! a cap. A shell alone gives a sheet no line from the front, so it is wrapped round each open border.

use std::iter::successors;

use glam::{Mat3A, Vec3, Vec3A};
use inkhull_core::Across;

/// A ridge whose faces' normals differ by more than 55° is rounded. A mitre there is 13% too thick.
const RIDGE_COSINE: f32 = 0.574;
/// The furthest that a vertex moves, in widths.
pub(super) const MAX_MITRE: f32 = 2.5;
/// Holds a vertex to its mean normal along directions that its faces leave free.
const STIFFNESS: f32 = 0.03;
/// The way round a border, in steps of 60°: how far out of the face, and how far above it.
const WRAP: [[f32; 2]; 4] = [[0.866, 0.5], [0.866, -0.5], [0.0, -1.0], [-0.866, -0.5]];
const NONE: u32 = u32::MAX;

/// Sides and corners are numbered alike: three times the face, plus the slot. A side starts at its corner.
pub(super) struct Shell<'a> {
    faces: &'a [[u32; 3]],
    across: Vec<Across>,
    /// For each of the shell's vertices, the welded one that it stands off from.
    pub bases: Vec<u32>,
    pub triangles: Vec<[u32; 3]>,
    /// The shell's vertex at each corner.
    corners: Vec<u32>,
    /// Each vertex that is held a width away from something other than its faces.
    holds: Vec<(u32, Hold)>,
    /// Each cap's middle, with a vertex round it.
    caps: Vec<[u32; 2]>,
}

#[derive(Clone, Copy)]
enum Hold {
    /// Straight out from the ridge between two sides.
    Ridge([usize; 2]),
    /// Past this side in its face's plane, to overlap the shell that carries on from there.
    Overlap(usize),
    /// One step of the way round this open side.
    Wrap(usize, usize),
}

/// The further vertices at the start of a ridge's side, or at the ends of an open one.
#[derive(Default)]
struct Trim {
    /// The ridge's crest, and the cap's middle.
    ridges: foldhash::HashMap<usize, (u32, Option<u32>)>,
    /// At the side's start, then at its end: the steps round it.
    wraps: std::collections::BTreeMap<usize, [[u32; WRAP.len()]; 2]>,
}

fn next(corner: usize) -> usize {
    corner - corner % 3 + (corner + 1) % 3
}

fn previous(corner: usize) -> usize {
    next(next(corner))
}

impl<'a> Shell<'a> {
    /// `points` are the welded vertices, in a space where the shell is to be even.
    pub fn new(faces: &'a [[u32; 3]], across: Vec<Across>, points: &[Vec3A]) -> Self {
        let corners = vec![NONE; across.len()];
        let mut shell = Self {
            faces,
            across,
            bases: Vec::new(),
            triangles: Vec::new(),
            corners,
            holds: Vec::new(),
            caps: Vec::new(),
        };
        let normals: Vec<Vec3A> = (0..faces.len()).map(|face| shell.frame(face * 3, points).0).collect();
        let is_ridge = |side: usize| {
            shell.opposite(side).is_some_and(|other| {
                // Both sides must get the same answer.
                let (side, other) = (side.min(other), side.max(other));
                let cosine = normals[side / 3].dot(normals[other / 3]);
                let is_hard =
                    cosine < RIDGE_COSINE && normals[side / 3] != Vec3A::ZERO && normals[other / 3] != Vec3A::ZERO;
                is_hard && (shell.frame(side, points).1.dot(normals[other / 3]) > 0.0 || cosine < -0.9999)
            })
        };
        let ridges: Vec<bool> = (0..shell.across.len()).map(is_ridge).collect();

        let (mut trim, mut fan) = (Trim::default(), Vec::new());
        for corner in 0..shell.corners.len() {
            if shell.corners[corner] == NONE {
                let is_closed = shell.find_fan(corner, &ridges, &mut fan);
                shell.add_vertices(&fan, is_closed, &ridges, &mut trim);
            }
        }
        shell.add_triangles(&ridges, &trim);
        shell
    }

    /// The shell's vertices over a face of the mesh.
    pub fn vertices_of(&self, face: usize) -> [usize; 3] {
        [0, 1, 2].map(|slot| self.corners[face * 3 + slot] as usize)
    }

    fn opposite(&self, side: usize) -> Option<usize> {
        if let Across::Side(other) = self.across[side] { Some(other as usize) } else { None }
    }

    /// The unit normal of a side's face, and the direction in that face's plane that leaves it over the side.
    fn frame(&self, side: usize, points: &[Vec3A]) -> (Vec3A, Vec3A) {
        let [from, to, apex] = [side, next(side), previous(side)].map(|at| points[self.faces[at / 3][at % 3] as usize]);
        let along = (to - from).normalize_or_zero();
        let normal = along.cross((apex - from).normalize_or_zero()).normalize_or_zero();
        (normal, along.cross(normal))
    }

    /// Lists the corners round a vertex, each left over its own side, from a border or a ridge on. Returns whether
    /// they go all the way round.
    fn find_fan(&self, corner: usize, ridges: &[bool], fan: &mut Vec<usize>) -> bool {
        let back = |&at: &usize| self.opposite(previous(at)).filter(|&before| before != corner);
        fan.clear();
        fan.extend(successors(Some(corner), back));
        fan.reverse();
        let is_closed = self.opposite(previous(fan[0])).is_some();
        if !is_closed {
            fan.extend(successors(Some(corner), |&at| self.opposite(at).map(next)).skip(1));
        } else if let Some(ridge) = fan.iter().position(|&side| ridges[side]) {
            fan.rotate_left(ridge + 1);
        }
        is_closed
    }

    fn add_vertices(&mut self, fan: &[usize], is_closed: bool, ridges: &[bool], trim: &mut Trim) {
        let (base, first) = (self.faces[fan[0] / 3][fan[0] % 3], self.bases.len() as u32);
        let mut add = || {
            self.bases.push(base);
            self.bases.len() as u32 - 1
        };
        for sector in fan.split_inclusive(|&side| ridges[side]) {
            let vertex = add();
            sector.iter().for_each(|&corner| self.corners[corner] = vertex);
        }
        let own_ridges = fan.iter().copied().filter(|&side| ridges[side]);
        let ridge_count = own_ridges.clone().count();
        // A ridge that fades out here needs no crest, and one that only passes through needs no cap.
        let shared_crest = match ridge_count {
            1 if is_closed => Some(first),
            2 if is_closed => Some(add()),
            _ => None,
        };
        let ends = [fan[fan.len() - 1], previous(fan[0])];
        let wrap = ends.iter().any(|&side| self.across[side] == Across::Open).then(|| WRAP.map(|_| add()));
        let own_cap = (wrap.is_none() && shared_crest.is_none() && ridge_count > 1).then(&mut add);
        for side in own_ridges {
            let Across::Side(other) = self.across[side] else { continue };
            let crest = shared_crest.unwrap_or_else(&mut add);
            trim.ridges.insert(side, (crest, own_cap.or(wrap.map(|steps| steps[0]))));
            self.holds.extend((crest != first).then_some((crest, Hold::Ridge([side, other as usize]))));
            self.caps.extend(own_cap.map(|cap| [cap, crest]));
        }
        for (end, side) in ends.into_iter().enumerate() {
            match (self.across[side], wrap) {
                (Across::Open, Some(steps)) => {
                    trim.wraps.entry(side).or_default()[end] = steps;
                    self.holds.extend((0..steps.len()).map(|step| (steps[step], Hold::Wrap(side, step))));
                }
                (Across::Flush, _) => self.holds.push((self.corners[[side, fan[0]][end]], Hold::Overlap(side))),
                _ => {}
            }
        }
    }

    fn add_triangles(&mut self, ridges: &[bool], trim: &Trim) {
        let mut triangles: Vec<_> = self.corners.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b]).collect();
        for side in (0..ridges.len()).filter(|&side| ridges[side]) {
            let Some(other) = self.opposite(side) else { continue };
            let ((crest_from, cap), (crest_to, _)) = (trim.ridges[&side], trim.ridges[&other]);
            let [from, to, beyond] = [side, next(side), next(other)].map(|corner| self.corners[corner]);
            triangles.extend([[from, to, crest_from], [crest_from, to, crest_to]]);
            triangles.extend(cap.iter().flat_map(|&cap| [[from, crest_from, cap], [crest_from, beyond, cap]]));
        }
        for (&side, [starts, ends]) in &trim.wraps {
            let (mut from, mut to) = (self.corners[side], self.corners[next(side)]);
            for (&next_from, &next_to) in starts.iter().zip(ends) {
                triangles.extend([[from, to, next_from], [next_from, to, next_to]]);
                (from, to) = (next_from, next_to);
            }
        }
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        self.triangles = triangles;
    }

    /// How far each vertex stands from its base, in widths, when the welded vertices are at `points`.
    pub fn offsets(&self, points: &[Vec3A]) -> Vec<Vec3> {
        let mut planes = vec![Planes::NONE; self.bases.len()];
        for (face, corners) in self.faces.iter().zip(self.corners.as_chunks::<3>().0) {
            let [a, b, c] = face.map(|vertex| points[vertex as usize]);
            let sides = [b - a, c - b, a - c].map(Vec3A::normalize_or_zero);
            let normal = sides[0].cross(sides[1]).normalize_or_zero();
            for (slot, &vertex) in corners.iter().enumerate() {
                let angle_rad = (-sides[slot].dot(sides[(slot + 2) % 3])).clamp(-1.0, 1.0).acos();
                planes[vertex as usize].add(normal, 1.0, angle_rad);
            }
        }
        for &(vertex, hold) in &self.holds {
            let planes = &mut planes[vertex as usize];
            match hold {
                Hold::Ridge(sides) => {
                    // The normals cancel on a knife's edge, and the ways out on a flat one.
                    let [(normal, out), (other_normal, other_out)] = sides.map(|side| self.frame(side, points));
                    let (sum, outs) = (normal + other_normal, out + other_out);
                    let is_valley = sum.dot(outs) < -0.01;
                    planes.add((sum + if is_valley { -outs } else { outs }).normalize_or_zero(), 1.0, 1.0);
                }
                Hold::Overlap(side) => planes.add(self.frame(side, points).1, 1.0, 1.0),
                Hold::Wrap(side, step) => {
                    let (normal, out) = self.frame(side, points);
                    planes.add(out, WRAP[step][0], 1.0);
                    planes.add(normal, WRAP[step][1], 1.0);
                }
            }
        }
        let mut offsets: Vec<Vec3> = planes.iter().map(Planes::meeting_point).collect();
        for cap in self.caps.chunk_by(|a, b| a[0] == b[0]) {
            let sum: Vec3 = cap.iter().map(|&[_, crest]| offsets[crest as usize]).sum();
            offsets[cap[0][0] as usize] = sum.normalize_or_zero();
        }
        offsets
    }
}

/// The normal equations for the point that is nearest to some planes.
#[derive(Clone, Copy)]
struct Planes {
    squares: Mat3A,
    pull: Vec3A,
}

impl Planes {
    const NONE: Self = Self { squares: Mat3A::ZERO, pull: Vec3A::ZERO };

    fn add(&mut self, normal: Vec3A, distance: f32, weight: f32) {
        let weighted = normal * weight;
        self.squares += Mat3A::from_cols(weighted * normal.x, weighted * normal.y, weighted * normal.z);
        self.pull += weighted * distance;
    }

    fn meeting_point(&self) -> Vec3 {
        let weight = self.squares.x_axis.x + self.squares.y_axis.y + self.squares.z_axis.z;
        let stiffened = self.squares / weight + Mat3A::IDENTITY * STIFFNESS;
        let point = stiffened.inverse() * (self.pull / weight + self.pull.normalize_or_zero() * STIFFNESS);
        if point.is_finite() { point.clamp_length_max(MAX_MITRE).into() } else { Vec3::ZERO }
    }
}
