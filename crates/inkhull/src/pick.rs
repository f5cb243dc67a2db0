//! Finds the part of a model that shows at a point of the picture.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3A};
use inkhull_scene::Mesh;

use crate::{Camera, Model, Part};

/// A mesh has about this many triangles for each cell of its grid, though a surface fills few of the cells.
const TRIANGLES_PER_CELL: usize = 32;
const NO_TRIANGLE: u32 = u32::MAX;

/// What shows at a point of the picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// The part, for a [`PartStyle`](crate::PartStyle) or [`Model::name_of`].
    pub part: Part,
    /// The point on its surface, in the model's own coordinates.
    pub point: DVec3,
}

/// A start and a direction.
type Ray = [Vec3A; 2];

impl Model {
    /// The nearest surface at `at_px`, which is measured from the top left of a picture of `size_px`.
    ///
    /// It looks through culled backs and through the holes of cut-outs. The first call sorts each rigid mesh into a
    /// grid, so that later ones test few of its triangles; a deformed mesh is tested whole.
    pub fn pick(&self, camera: &Camera, size_px: DVec2, at_px: DVec2) -> Option<Pick> {
        let world_from_view = camera.view_from_world().inverse();
        let across = ((2.0 * at_px - size_px) / size_px.y * DVec2::new(1.0, -1.0) * camera.half_height()).extend(0.0);
        let ahead = DVec3::NEG_Z * camera.eye.distance(camera.target);
        let (start, direction) = if camera.is_orthographic { (across, ahead) } else { (DVec3::ZERO, across + ahead) };
        let (start, direction) =
            (world_from_view.transform_point3(start), world_from_view.transform_vector3(direction));

        let (scene, mut nearest) = (self.scene(), (f32::INFINITY, 0, 0));
        for (index, placement) in self.placements().iter().enumerate() {
            let (mesh, mesh_from_world) = (&scene.meshes[placement.mesh], placement.world_from_mesh.inverse());
            let ray = [mesh_from_world.transform_point3(start), mesh_from_world.transform_vector3(direction)];
            let (ray, (positions, _)) = (ray.map(|it| it.as_vec3a()), scene.posed_vertices(placement));
            let mut test = |number: u32| {
                let triangle = mesh.triangles[number as usize];
                if let Some(hit) = cross(ray, corners(&positions, triangle))
                    && hit.along < nearest.0
                    && let Some(primitive) = mesh.primitives.iter().find(|it| number < it.triangles.end)
                    && (hit.is_front || primitive.material.is_none_or(|at| scene.materials[at].double_sided))
                    && !scene.is_hole(mesh, primitive, triangle, hit.weights)
                {
                    nearest = (hit.along, index, number);
                }
            };
            match placement.deformation {
                Some(_) => (0..mesh.triangles.len() as u32).for_each(test),
                None => self.grids[placement.mesh].get_or_init(|| Grid::new(mesh)).search(ray, &mut test),
            }
        }

        let (along, placement, triangle) = Some(nearest).filter(|nearest| nearest.0.is_finite())?;
        let pieces = &scene.meshes[self.placements()[placement].mesh].parts;
        let piece = pieces.iter().rposition(|piece| piece.triangles.iter().any(|run| run.contains(&triangle)));
        Some(Pick { part: Part::Placed { placement, piece }, point: start + direction * f64::from(along) })
    }
}

/// A mesh's triangles, sorted by the cell that their first corner is in. One pass makes it, whatever their order.
#[derive(Debug)]
pub(crate) struct Grid {
    whole: Cell,
    /// Those that hold any.
    cells: Vec<Cell>,
    /// For each triangle, the one before it in its cell.
    before: Vec<u32>,
}

/// The box round some triangles, and the last of them.
#[derive(Clone, Copy, Debug)]
struct Cell {
    low: Vec3A,
    high: Vec3A,
    last: u32,
}

impl Grid {
    fn new(mesh: &Mesh) -> Self {
        let mut whole = Cell::EMPTY;
        mesh.positions.iter().for_each(|&point| whole.include(point.into()));
        let mut side = 1;
        while side * side * side * TRIANGLES_PER_CELL < mesh.triangles.len() {
            side += 1;
        }
        let (mut cells, cells_per_unit) =
            (vec![Cell::EMPTY; side * side * side], side as f32 / (whole.high - whole.low));
        let mut before = vec![NO_TRIANGLE; mesh.triangles.len()];
        for (number, &triangle) in mesh.triangles.iter().enumerate() {
            let points = corners(&mesh.positions, triangle);
            let (at, step) = ((points[0] - whole.low) * cells_per_unit, |at: f32| (at as usize).min(side - 1));
            let cell = &mut cells[(step(at.x) * side + step(at.y)) * side + step(at.z)];
            points.into_iter().for_each(|point| cell.include(point));
            before[number] = std::mem::replace(&mut cell.last, number as u32);
        }
        cells.retain(|cell| cell.last != NO_TRIANGLE);
        Self { whole, cells, before }
    }

    fn search(&self, ray: Ray, test: &mut dyn FnMut(u32)) {
        let cells = if self.whole.is_crossed(ray) { &self.cells[..] } else { &[] };
        for cell in cells.iter().filter(|cell| cell.is_crossed(ray)) {
            let mut number = cell.last;
            while number != NO_TRIANGLE {
                test(number);
                number = self.before[number as usize];
            }
        }
    }
}

impl Cell {
    const EMPTY: Self = Self { low: Vec3A::MAX, high: Vec3A::MIN, last: NO_TRIANGLE };

    fn include(&mut self, point: Vec3A) {
        if point.is_finite() {
            (self.low, self.high) = (self.low.min(point), self.high.max(point));
        }
    }

    /// By separating axes, with no division, so that flat boxes and rays along an axis need no care.
    fn is_crossed(&self, [start, direction]: Ray) -> bool {
        use glam::Vec3Swizzles;
        let (half, steps) = ((self.high - self.low) * 0.501, direction.abs());
        let reach = half.yzx() * steps.zxy() + half.zxy() * steps.yzx();
        !direction.cross((self.low + self.high) * 0.5 - start).abs().cmpgt(reach).any()
    }
}

fn corners(positions: &[Vec3], [a, b, c]: [u32; 3]) -> [Vec3A; 3] {
    [positions[a as usize].into(), positions[b as usize].into(), positions[c as usize].into()]
}

struct Hit {
    /// In lengths of the ray's direction.
    along: f32,
    weights: Vec3,
    is_front: bool,
}

/// Möller and Trumbore, 1997.
fn cross([start, direction]: Ray, [a, b, c]: [Vec3A; 3]) -> Option<Hit> {
    /// So that rounding lets no ray slip between two triangles.
    const SLACK: Vec3 = Vec3::splat(-1e-4);
    let (ab, ac, from_a) = (b - a, c - a, start - a);
    let (across_ac, across_ab) = (direction.cross(ac), from_a.cross(ab));
    let volume = ab.dot(across_ac);
    let shares = Vec2::new(from_a.dot(across_ac), direction.dot(across_ab)) / volume;
    let hit = Hit {
        along: ac.dot(across_ab) / volume,
        weights: Vec3::new(1.0 - shares.element_sum(), shares.x, shares.y),
        is_front: volume > 0.0,
    };
    (hit.weights.cmpge(SLACK).all() && hit.along > 0.0).then_some(hit)
}
