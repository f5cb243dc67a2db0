//! Puts a scene's drawn faces, and the edges that may be lines, on the screen.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::{DMat4, DVec3, DVec4, Vec3, Vec3Swizzles};
use inkhull_core::{EdgeKind, MeshData, OutlineMesh};
use inkhull_scene::{AlphaMode, Mesh, Placement, Scene};

use super::DrawError;
use super::lens::{Lens, divided};

/// A line shows through a blended surface that is fainter than this.
const MIN_HIDING_ALPHA: f32 = 0.6;

#[derive(Default)]
pub(super) struct Gathered {
    pub points: Vec<DVec3>,
    pub faces: Vec<Face>,
    pub edges: Vec<Edge>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Indices of points, in either order.
    pub corners: [u32; 3],
    /// Glass does not.
    pub hides: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// On the contour, the mesh lies on the left.
    pub ends: [DVec3; 2],
    pub kind: EdgeKind,
    /// Whether it is at the back of a closed mesh, where it could only bleed through a thin wall.
    pub is_behind: bool,
    pub node: usize,
}

/// A mesh without its cut-outs, in one pose.
struct Shape {
    outline: OutlineMesh,
    /// Welded.
    triangles: Vec<[u32; 3]>,
    runs: Vec<Run>,
    creases: Vec<([u32; 2], [usize; 2])>,
    is_closed: bool,
}

struct Run {
    triangles: Range<u32>,
    is_one_sided: bool,
    hides: bool,
}

impl Gathered {
    pub fn new(
        scene: &Scene,
        placements: &[Placement],
        lens: &Lens,
        crease_angle_deg: Option<f32>,
    ) -> Result<Self, DrawError> {
        let (mut gathered, mut cut_outs, mut has_surface) = (Self::default(), BTreeSet::new(), false);
        let mut by_mesh: Vec<&Placement> = placements.iter().collect();
        by_mesh.sort_by_key(|placement| placement.mesh);
        let is_plain = |it: &Placement| it.deformation.is_none() && !is_flattened(&it.world_from_mesh);
        for alike in by_mesh.chunk_by(|a, b| a.mesh == b.mesh && is_plain(a) && is_plain(b)) {
            let (mut positions, _) = scene.posed_vertices(alike[0]);
            // A flattened mesh has no eye in its own space, so it is flattened first.
            let is_flat = is_flattened(&alike[0].world_from_mesh);
            if is_flat {
                let flatten = |point: &Vec3| alike[0].world_from_mesh.transform_vector3(point.as_dvec3()).as_vec3();
                positions = positions.iter().map(flatten).collect();
            }
            let mesh = &scene.meshes[alike[0].mesh];
            let mut shape = Shape::new(scene, mesh, &positions, crease_angle_deg, &mut cut_outs)?;
            has_surface |= shape.outline.topology().face_count() > 0;
            for &&Placement { world_from_mesh, node, .. } in alike {
                let moved = DMat4::from_translation(world_from_mesh.w_axis.truncate());
                gathered.add(&mut shape, if is_flat { moved } else { world_from_mesh }, node, lens);
            }
        }
        if !has_surface {
            return Err(if cut_outs.is_empty() { DrawError::NothingToDraw } else { DrawError::OnlyCutOuts });
        }
        let warning = |index: usize| {
            format!("the material {:?} is cut out by its texture; drawing without it", scene.materials[index].name)
        };
        gathered.warnings = cut_outs.into_iter().map(warning).collect();
        Ok(gathered)
    }

    fn add(&mut self, shape: &mut Shape, world_from_mesh: DMat4, node: usize, lens: &Lens) {
        let eye = world_from_mesh.inverse() * lens.eye;
        let mut contour = Vec::new();
        shape.outline.find_contour((eye / eye.abs().max_element()).as_vec4(), &mut contour);

        let topology = shape.outline.topology();
        let screen_from_mesh = lens.screen_from_world * world_from_mesh;
        let project = |vertex| screen_from_mesh * topology.position(vertex).as_dvec3().extend(1.0);
        let projected: Vec<DVec4> = (0..topology.vertex_count() as u32).map(project).collect();
        let is_mirrored = world_from_mesh.determinant() < 0.0;
        let is_front = |triangle: [u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| projected[vertex as usize]).map(|it| it.truncate().with_z(it.w));
            ((b - a).cross(c - a).dot(a) > 0.0) != is_mirrored
        };

        let is_seen: Vec<bool> = projected.iter().map(|&point| lens.sees(point)).collect();
        let first_point = self.points.len() as u32;
        self.points.extend(projected.iter().map(|&point| divided(point)));
        for &Run { ref triangles, is_one_sided, hides } in &shape.runs {
            for &triangle in &shape.triangles[triangles.start as usize..triangles.end as usize] {
                if is_one_sided && !is_front(triangle) {
                    continue;
                }
                if triangle.iter().all(|&vertex| is_seen[vertex as usize]) {
                    self.faces.push(Face { corners: triangle.map(|vertex| first_point + vertex), hides });
                    continue;
                }
                let first = self.points.len() as u32;
                self.points.extend(lens.cut_face(triangle.map(|vertex| projected[vertex as usize])));
                let fan = (first + 2..self.points.len() as u32).map(|last| [first, last - 1, last]);
                self.faces.extend(fan.map(|corners| Face { corners, hides }));
            }
        }

        let mut push = |ends: [u32; 2], kind, is_behind| {
            let ends = lens.cut_edge(ends.map(|vertex| projected[vertex as usize]));
            let ends = ends.filter(|[start, end]| start.xy().distance_squared(end.xy()) > 1e-12);
            self.edges.extend(ends.map(|ends| Edge { ends, kind, is_behind, node }));
        };
        for edge in contour {
            let [from, to] = edge.ends;
            push(if is_mirrored { [to, from] } else { [from, to] }, edge.kind, false);
        }
        for &(ends, faces) in &shape.creases {
            let has_front = faces.iter().any(|&face| is_front(topology.faces()[face]));
            let is_drawn = has_front || faces.iter().any(|&face| topology.two_sided()[face]);
            let is_behind = !has_front && (shape.is_closed || !is_drawn);
            push(ends, EdgeKind::Crease, is_behind);
        }
    }
}

impl Shape {
    fn new(
        scene: &Scene,
        mesh: &Mesh,
        positions: &[Vec3],
        crease_angle_deg: Option<f32>,
        cut_outs: &mut BTreeSet<usize>,
    ) -> Result<Self, DrawError> {
        let (mut triangles, mut runs) = (Vec::new(), Vec::new());
        for primitive in &mesh.primitives {
            if scene.is_cut_out(mesh, primitive) {
                cut_outs.extend(primitive.material);
                continue;
            }
            let start = triangles.len() as u32;
            let Range { start: first, end } = primitive.triangles;
            triangles.extend_from_slice(&mesh.triangles[first as usize..end as usize]);
            let material = primitive.material.map(|index| &scene.materials[index]);
            runs.push(Run {
                triangles: start..triangles.len() as u32,
                is_one_sided: material.is_some_and(|material| !material.double_sided),
                hides: material.is_none_or(|it| it.alpha != AlphaMode::Blend || it.base_color.w >= MIN_HIDING_ALPHA),
            });
        }
        let one_sided: Vec<_> = runs.iter().filter(|run| run.is_one_sided).map(|run| run.triangles.clone()).collect();
        let data = MeshData { positions, triangles: &triangles, one_sided: &one_sided, ..MeshData::default() };
        let outline = OutlineMesh::new(&data)?;
        let topology = outline.topology();
        triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = topology.weld().ids[*vertex as usize]);
        let creases = crease_angle_deg.map_or_else(Vec::new, |angle_deg| topology.creases(angle_deg));
        Ok(Self { is_closed: topology.open_edge_count() == 0, outline, triangles, runs, creases })
    }
}

fn is_flattened(matrix: &DMat4) -> bool {
    let longest = matrix.x_axis.length().max(matrix.y_axis.length()).max(matrix.z_axis.length());
    matrix.determinant().abs() <= 1e-12 * longest.powi(3)
}
