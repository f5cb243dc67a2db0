//! A mesh in one pose, made ready to be drawn from any side.

use std::ops::Range;

use foldhash::HashMap;
use glam::Vec3;
use inkhull_core::{Across, MeshData, Method, OutlineMesh};
use inkhull_scene::{AlphaMode, Material, Mesh, Primitive, Scene};

use super::{DrawError, Group};

/// A line shows through a blended surface that is fainter than this.
const MIN_HIDING_ALPHA: f32 = 0.6;

/// Its outline is that of its solid part.
pub(super) struct Shape<'a> {
    pub mesh: &'a Mesh,
    pub positions: &'a [Vec3],
    pub cut_outs: Vec<(&'a Primitive, usize)>,
    pub outline: OutlineMesh,
    /// Welded.
    pub triangles: Vec<[u32; 3]>,
    pub runs: Vec<Run>,
    pub creases: Vec<([u32; 2], [usize; 2])>,
    /// For the ends of each open side, the lesser first: its face's third corner.
    pub apexes: HashMap<[u32; 2], u32>,
    pub is_closed: bool,
}

pub(super) struct Run {
    pub triangles: Range<u32>,
    pub is_one_sided: bool,
    pub hides: bool,
}

impl<'a> Shape<'a> {
    pub fn new(scene: &Scene, mesh: &'a Mesh, positions: &'a [Vec3], group: &Group) -> Result<Self, DrawError> {
        let (mut triangles, mut runs, mut cut_outs) = (Vec::new(), Vec::new(), Vec::new());
        for primitive in
            mesh.primitives.iter().filter(|it| !it.material.is_some_and(|at| scene.materials[at].is_invisible()))
        {
            if group.style.method != Method::Contour && scene.is_cut_out(mesh, primitive) {
                cut_outs.extend(primitive.material.map(|material| (primitive, material)));
                continue;
            }
            let start = triangles.len() as u32;
            let Range { start: first, end } = primitive.triangles;
            triangles.extend_from_slice(&mesh.triangles[first as usize..end as usize]);
            let material = primitive.material.map(|index| &scene.materials[index]);
            runs.push(Run {
                triangles: start..triangles.len() as u32,
                is_one_sided: material.is_some_and(|material| !material.double_sided),
                hides: hides(material),
            });
        }
        let one_sided: Vec<_> = runs.iter().filter(|run| run.is_one_sided).map(|run| run.triangles.clone()).collect();
        let data = MeshData { positions, triangles: &triangles, one_sided: &one_sided, ..MeshData::default() };
        let outline = OutlineMesh::new(&data)?;
        let topology = outline.topology();
        triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = topology.weld().ids[*vertex as usize]);
        let creases =
            if group.pens.crease_px > 0.0 { topology.creases(group.style.crease_angle_deg) } else { Vec::new() };
        let (is_closed, mut apexes) = (topology.open_edge_count() == 0, HashMap::default());
        for (side, across) in if is_closed { Vec::new() } else { topology.neighbours() }.into_iter().enumerate() {
            let [from, to, apex] = [0, 1, 2].map(|step| topology.faces()[side / 3][(side + step) % 3]);
            apexes.extend((across == Across::Open).then_some(([from.min(to), from.max(to)], apex)));
        }
        Ok(Self { is_closed, apexes, mesh, positions, cut_outs, outline, triangles, runs, creases })
    }

    pub fn triangles_of(&self, primitive: &Primitive) -> &[[u32; 3]] {
        &self.mesh.triangles[primitive.triangles.start as usize..primitive.triangles.end as usize]
    }
}

pub(super) fn hides(material: Option<&Material>) -> bool {
    material.is_none_or(|it| it.alpha != AlphaMode::Blend || it.base_color.w >= MIN_HIDING_ALPHA)
}
