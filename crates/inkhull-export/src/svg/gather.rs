//! Puts a scene's drawn faces, and the edges that may be lines, on the screen.

use foldhash::HashMap;
use glam::{DMat4, DVec2, DVec3, DVec4, Vec2, Vec3, Vec3Swizzles};
use inkhull_core::EdgeKind;
use inkhull_scene::{Placement, Scene, ShotError};

use super::cut_out::Tracer;
use super::lens::{Lens, divided};
use super::seams::{self, Border};
use super::shape::{Run, Shape, hides};
use super::{DrawError, Group};

#[derive(Default)]
pub(super) struct Gathered {
    pub points: Vec<DVec3>,
    pub faces: Vec<Face>,
    pub edges: Vec<Edge>,
    borders: Vec<Border>,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Indices of points, in either order.
    pub corners: [u32; 3],
    /// Glass does not.
    pub hides: bool,
    pub is_cut_out: bool,
    pub group: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// On the contour, the mesh lies on the left.
    pub ends: [DVec3; 2],
    pub kind: EdgeKind,
    /// Whether it is at the back of a closed mesh, where it could only bleed through a thin wall.
    pub is_behind: bool,
    /// Whether it is traced from a texture.
    pub is_cut_out: bool,
    pub node: usize,
    pub group: usize,
}

impl Gathered {
    pub fn new(
        scene: &Scene,
        placements: &[Placement],
        lens: &Lens,
        groups: &[Group],
        group_of_nodes: &[usize],
    ) -> Result<Self, DrawError> {
        let (mut gathered, mut tracers, mut has_surface) = (Self::default(), HashMap::default(), false);
        let key = |placement: &Placement| (placement.mesh, group_of_nodes[placement.node]);
        let mut by_mesh: Vec<&Placement> = placements.iter().collect();
        by_mesh.sort_by_key(|placement| key(placement));
        let is_plain = |it: &Placement| it.deformation.is_none() && !is_flattened(&it.world_from_mesh);
        for alike in by_mesh.chunk_by(|a, b| key(a) == key(b) && is_plain(a) && is_plain(b)) {
            let (mut positions, _) = scene.posed_vertices(alike[0]);
            // A flattened mesh has no eye in its own space, so it is flattened first.
            let is_flat = is_flattened(&alike[0].world_from_mesh);
            if is_flat {
                let flatten = |point: &Vec3| alike[0].world_from_mesh.transform_vector3(point.as_dvec3()).as_vec3();
                positions = positions.iter().map(flatten).collect();
            }
            let (mesh, group) = key(alike[0]);
            let mut shape = Shape::new(scene, &scene.meshes[mesh], &positions, &groups[group])?;
            has_surface |= shape.outline.topology().face_count() > 0 || !shape.cut_outs.is_empty();
            for &&Placement { world_from_mesh, node, .. } in alike {
                let moved = DMat4::from_translation(world_from_mesh.w_axis.truncate());
                let world_from_mesh = if is_flat { moved } else { world_from_mesh };
                gathered.add_solid(&mut shape, world_from_mesh, (node, group), lens);
                for &(primitive, index) in &shape.cut_outs {
                    let material = &scene.materials[index];
                    let Some(cut_out) = material.cut_out() else { continue };
                    let tracer = tracers.entry(index).or_insert_with(|| Tracer::new(&scene.images, cut_out));
                    let blank =
                        Face { corners: [0; 3], hides: hides(Some(material)), is_cut_out: true, group: group as u32 };
                    let is_mirrored = world_from_mesh.determinant() < 0.0;
                    let screen_from_mesh = lens.screen_from_world * world_from_mesh;
                    for triangle in shape.triangles_of(primitive) {
                        let corners = triangle.map(|vertex| {
                            let at = vertex as usize;
                            (screen_from_mesh * shape.positions[at].as_dvec3().extend(1.0), shape.mesh.uvs[at])
                        });
                        if material.double_sided || is_counter_clockwise(corners.map(|it| it.0)) != is_mirrored {
                            gathered.add_cut_out(corners, blank, node, tracer, lens);
                        }
                    }
                }
            }
        }
        seams::join(&mut gathered.edges, &gathered.borders, groups);
        if has_surface { Ok(gathered) } else { Err(ShotError::NothingToDraw.into()) }
    }

    /// Returns the index of the first.
    fn add_points(&mut self, projected: &[DVec4]) -> u32 {
        self.points.extend(projected.iter().map(|&point| divided(point)));
        (self.points.len() - projected.len()) as u32
    }

    /// Adds what is seen of a face that leaves the picture.
    fn add_cut_face(&mut self, corners: [DVec4; 3], blank: Face, lens: &Lens) {
        let first = self.points.len() as u32;
        self.points.extend(lens.cut_face(corners));
        let fan = (first + 2..self.points.len() as u32).map(|last| [first, last - 1, last]);
        self.faces.extend(fan.map(|corners| Face { corners, ..blank }));
    }

    fn add_cut_out(
        &mut self,
        mut corners: [(DVec4, Vec2); 3],
        blank: Face,
        node: usize,
        tracer: &mut Tracer,
        lens: &Lens,
    ) {
        if lens.cut_face(corners.map(|it| it.0)).is_empty() {
            return;
        }
        let across_px = |corners: &[(DVec4, Vec2); 3], slot: usize| {
            let [from, to] = [1, 2].map(|step| corners[(slot + step) % 3].0);
            if from.w.min(to.w) > 0.0 { divided(from).xy().distance(divided(to).xy()) } else { f64::MAX }
        };
        let sides_px = DVec3::from([0, 1, 2].map(|slot| across_px(&corners, slot)));
        corners.rotate_left(sides_px.min_position());
        let tracing = tracer.trace(corners.map(|it| it.1), DVec2::new(sides_px.max_element(), sides_px.min_element()));
        let [a, b, c] = corners.map(|it| it.0);
        let projected: Vec<DVec4> = tracing.points.iter().map(|at| a * at.x + b * at.y + c * at.z).collect();
        let first_point = self.add_points(&projected);
        for triangle in &tracing.triangles {
            let corners = triangle.map(|point| projected[point as usize]);
            if corners.iter().all(|&corner| lens.sees(corner)) {
                self.faces.push(Face { corners: triangle.map(|point| first_point + point), ..blank });
            } else {
                self.add_cut_face(corners, blank, lens);
            }
        }
        let (kind, group, is_turned) = (EdgeKind::Border, blank.group as usize, !is_counter_clockwise([a, b, c]));
        for &[from, to] in &tracing.borders {
            let ends = lens.cut_edge(if is_turned { [to, from] } else { [from, to] }.map(|at| projected[at as usize]));
            self.edges.extend(ends.map(|ends| Edge { ends, kind, is_behind: false, is_cut_out: true, node, group }));
        }
    }

    fn add_solid(&mut self, shape: &mut Shape, world_from_mesh: DMat4, (node, group): (usize, usize), lens: &Lens) {
        let eye = world_from_mesh.inverse() * lens.eye;
        let mut contour = Vec::new();
        shape.outline.find_contour((eye / eye.abs().max_element()).as_vec4(), &mut contour);

        let topology = shape.outline.topology();
        let screen_from_mesh = lens.screen_from_world * world_from_mesh;
        let project = |vertex| screen_from_mesh * topology.position(vertex).as_dvec3().extend(1.0);
        let projected: Vec<DVec4> = (0..topology.vertex_count() as u32).map(project).collect();
        let is_mirrored = world_from_mesh.determinant() < 0.0;
        let corners_of = |triangle: [u32; 3]| triangle.map(|vertex| projected[vertex as usize]);
        let is_front = |triangle| is_counter_clockwise(corners_of(triangle)) != is_mirrored;

        let is_seen: Vec<bool> = projected.iter().map(|&point| lens.sees(point)).collect();
        let first_point = self.add_points(&projected);
        for &Run { ref triangles, is_one_sided, hides } in &shape.runs {
            let blank = Face { corners: [0; 3], hides, is_cut_out: false, group: group as u32 };
            for &triangle in &shape.triangles[triangles.start as usize..triangles.end as usize] {
                if is_one_sided && !is_front(triangle) {
                    continue;
                }
                if triangle.iter().all(|&vertex| is_seen[vertex as usize]) {
                    self.faces.push(Face { corners: triangle.map(|vertex| first_point + vertex), ..blank });
                } else {
                    self.add_cut_face(corners_of(triangle), blank, lens);
                }
            }
        }

        let mut push = |ends: [u32; 2], kind, is_behind| {
            let ends = lens.cut_edge(ends.map(|vertex| projected[vertex as usize]));
            self.edges.extend(ends.map(|ends| Edge { ends, kind, is_behind, is_cut_out: false, node, group }));
            ends.map(|_| self.edges.len() - 1)
        };
        for edge in contour {
            let [from, to] = edge.ends;
            let [from, to] = if is_mirrored { [to, from] } else { [from, to] };
            let apex = shape.apexes.get(&[from.min(to), from.max(to)]);
            let in_world = |vertex| world_from_mesh.transform_point3(topology.position(vertex).as_dvec3());
            let border = |(edge, &apex)| Border { edge, corners: [from, to, apex].map(in_world) };
            self.borders.extend(push([from, to], edge.kind, false).zip(apex).map(border));
        }
        for &(ends, faces) in &shape.creases {
            let has_front = faces.iter().any(|&face| is_front(topology.faces()[face]));
            let is_drawn = has_front || faces.iter().any(|&face| topology.two_sided()[face]);
            let is_behind = !has_front && (shape.is_closed || !is_drawn);
            push(ends, EdgeKind::Crease, is_behind);
        }
    }
}

fn is_counter_clockwise(corners: [DVec4; 3]) -> bool {
    let [a, b, c] = corners.map(|it| it.truncate().with_z(it.w));
    (b - a).cross(c - a).dot(a) > 0.0
}

fn is_flattened(matrix: &DMat4) -> bool {
    let longest = matrix.x_axis.length().max(matrix.y_axis.length()).max(matrix.z_axis.length());
    matrix.determinant().abs() <= 1e-12 * longest.powi(3)
}
