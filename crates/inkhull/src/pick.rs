//! Finds the part of a model that shows at a point of the picture.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3A};

use crate::{Camera, Model, Part};

/// What shows at a point of the picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// The part, for a [`PartStyle`](crate::PartStyle).
    pub part: Part,
    /// Its name, or else that of the nearest node above it that has one; or empty.
    pub name: String,
    /// The point on its surface, in the model's own coordinates.
    pub point: DVec3,
}

impl Model {
    /// The nearest surface at `at_px`, which is measured from the top left of a picture of `size_px`.
    ///
    /// It looks through culled backs and through the holes of cut-outs.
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
            for primitive in &mesh.primitives {
                let shows_backs = primitive.material.is_none_or(|material| scene.materials[material].double_sided);
                for number in primitive.triangles.clone() {
                    let triangle = mesh.triangles[number as usize];
                    if let Some(hit) = cross(ray, triangle.map(|vertex| positions[vertex as usize].into()))
                        && hit.along < nearest.0
                        && (hit.is_front || shows_backs)
                        && !scene.is_hole(mesh, primitive, triangle, hit.weights)
                    {
                        nearest = (hit.along, index, number);
                    }
                }
            }
        }

        let (along, placement, triangle) = Some(nearest).filter(|nearest| nearest.0.is_finite())?;
        let (node, mesh) = (self.placements()[placement].node, &scene.meshes[self.placements()[placement].mesh]);
        let piece = mesh.parts.iter().rposition(|part| part.triangles.iter().any(|run| run.contains(&triangle)));
        let above = std::iter::successors(Some(&scene.nodes[node]), |node| Some(&scene.nodes[node.parent?]));
        let mut names =
            piece.map(|at| mesh.parts[at].name.as_str()).into_iter().chain(above.map(|it| scene.name_of(it)));
        Some(Pick {
            part: Part::Placed { placement, piece },
            name: names.find(|name| !name.is_empty()).unwrap_or_default().to_owned(),
            point: start + direction * f64::from(along),
        })
    }
}

struct Hit {
    /// In lengths of the ray's direction.
    along: f32,
    weights: Vec3,
    is_front: bool,
}

/// Möller and Trumbore, 1997.
fn cross([start, direction]: [Vec3A; 2], [a, b, c]: [Vec3A; 3]) -> Option<Hit> {
    let (ab, ac, from_a) = (b - a, c - a, start - a);
    let (across_ac, across_ab) = (direction.cross(ac), from_a.cross(ab));
    let volume = ab.dot(across_ac);
    let shares = Vec2::new(from_a.dot(across_ac), direction.dot(across_ab)) / volume;
    let hit = Hit {
        along: ac.dot(across_ab) / volume,
        weights: Vec3::new(1.0 - shares.element_sum(), shares.x, shares.y),
        is_front: volume > 0.0,
    };
    (hit.weights.cmpge(Vec3::ZERO).all() && hit.along > 0.0).then_some(hit)
}
