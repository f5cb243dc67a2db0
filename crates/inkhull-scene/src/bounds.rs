//! The box round a model.

use glam::DVec3;

use crate::{Mesh, Placement, Scene};

/// A box along the axes, in the model's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: DVec3,
    /// The corner with the greatest coordinates.
    pub max: DVec3,
}

impl Bounds {
    /// The least box round the finite `points`; `None` if there are none.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let finite = points.into_iter().filter(|point| point.is_finite());
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        let bounds = finite.fold(empty, |Self { min, max }, point| Self { min: min.min(point), max: max.max(point) });
        (bounds != empty).then_some(bounds)
    }

    /// The middle of the box.
    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// The length of the box along each axis.
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }
}

impl Scene {
    /// The least box round the finite, posed vertices that the triangles of `placements` use; `None` if there are none.
    pub fn bounds(&self, placements: &[Placement]) -> Option<Bounds> {
        let mut used_by_mesh = vec![None; self.meshes.len()];
        let boxes = placements.iter().filter_map(|placement| {
            let mesh = &self.meshes[placement.mesh];
            let used = used_by_mesh[placement.mesh].get_or_insert_with(|| used_vertices(mesh));
            let (positions, _) = self.posed_vertices(placement);
            let points = positions.iter().zip(used).filter(|(_, used)| **used);
            Bounds::of(points.map(|(point, _)| placement.world_from_mesh.transform_point3(point.as_dvec3())))
        });
        Bounds::of(boxes.flat_map(|bounds| [bounds.min, bounds.max]))
    }
}

fn used_vertices(mesh: &Mesh) -> Vec<bool> {
    let mut used = vec![false; mesh.positions.len()];
    for &vertex in mesh.triangles.as_flattened() {
        used[vertex as usize] = true;
    }
    used
}
