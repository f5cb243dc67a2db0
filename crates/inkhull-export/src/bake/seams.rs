//! Finds the borders that only seem open: where another mesh, or a piece with other weights, carries on.

use foldhash::HashMap;
use glam::{DMat4, Vec3};
use inkhull_core::{Across, Weld};

use super::surface::Surface;

/// For each surface, what lies beyond each side of each face.
pub(super) fn neighbours(surfaces: &[Surface], world_from_meshes: &[DMat4]) -> Vec<Vec<Across>> {
    let mut across: Vec<Vec<Across>> = surfaces.iter().map(|surface| surface.topology.neighbours()).collect();
    let (mut borders, mut ends) = (Vec::new(), Vec::<Vec3>::new());
    for (mesh, (surface, world_from_mesh)) in surfaces.iter().zip(world_from_meshes).enumerate() {
        // The meshes of one skin are bound in one space.
        let world_from_mesh = if surface.influences.is_empty() { world_from_mesh } else { &DMat4::IDENTITY };
        for side in (0..across[mesh].len()).filter(|&side| across[mesh][side] == Across::Open) {
            let face = surface.topology.faces()[side / 3];
            let points = [side, side + 1].map(|corner| surface.topology.position(face[corner % 3]).as_dvec3());
            ends.extend(points.map(|point| world_from_mesh.transform_point3(point).as_vec3()));
            borders.push((mesh, side));
        }
    }
    let ids = Weld::new(&ends).ids;
    let edges = ids.as_chunks::<2>().0;
    let owners: HashMap<[u32; 2], usize> = edges.iter().copied().zip(0..).collect();
    for (&(mesh, side), &[from, to]) in borders.iter().zip(edges) {
        // The back of a sheet, as a piece of its own, also runs the other way; but it folds back.
        let normal = |(mesh, side): (usize, usize)| {
            let topology = &surfaces[mesh].topology;
            let [a, b, c] = topology.faces()[side / 3].map(|vertex| topology.position(vertex).as_dvec3());
            let [ab, ac] = [b - a, c - a].map(|side| world_from_meshes[mesh].transform_vector3(side));
            ab.cross(ac).normalize_or_zero()
        };
        if owners.get(&[to, from]).is_some_and(|&other| normal(borders[other]).dot(normal((mesh, side))) > -0.5) {
            across[mesh][side] = Across::Flush;
        }
    }
    across
}
