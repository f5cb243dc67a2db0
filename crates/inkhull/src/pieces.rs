//! Splits a mesh into the pieces that are outlined apart: its cut-outs, and its named parts that have styles.

use std::borrow::Cow;
use std::ops::Range;

use inkhull_core::{MeshData, MeshError, OutlineMesh};
use inkhull_scene::{Mesh, Scene};

const UNUSED: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(crate) struct Piece {
    /// Which of the styled parts it is, if any.
    pub styled: Option<usize>,
    /// The material that cuts it out, if one does.
    pub cut_by: Option<usize>,
    /// The mesh's vertices that it uses; `None` is all of them.
    vertices: Option<Vec<u32>>,
    triangles: Vec<[u32; 3]>,
    one_sided: Vec<Range<u32>>,
}

/// `styled` has places in the mesh's `parts`.
pub(crate) fn split(scene: &Scene, mesh: &Mesh, styled: &[usize]) -> Vec<Piece> {
    let mut owners = vec![None; if styled.is_empty() { 0 } else { mesh.triangles.len() }];
    for (number, &part) in styled.iter().enumerate() {
        for run in &mesh.parts[part].triangles {
            owners[run.start as usize..run.end as usize].fill(Some(number));
        }
    }
    let mut pieces: Vec<Piece> = Vec::new();
    for primitive in &mesh.primitives {
        if primitive.material.is_some_and(|material| scene.materials[material].is_invisible()) {
            continue;
        }
        let cut_by = primitive.material.filter(|_| scene.is_cut_out(mesh, primitive));
        let is_one_sided = primitive.material.is_some_and(|material| !scene.materials[material].double_sided);
        let (mut start, end) = (primitive.triangles.start as usize, primitive.triangles.end as usize);
        while start < end {
            let styled = owners.get(start).copied().flatten();
            let alike = owners.get(start..end).and_then(|owners| owners.iter().position(|&owner| owner != styled));
            let run = &mesh.triangles[start..alike.map_or(end, |count| start + count)];
            start += run.len();
            let known = pieces.iter().position(|piece| (piece.styled, piece.cut_by) == (styled, cut_by));
            let index = known.unwrap_or_else(|| {
                pieces.push(Piece { styled, cut_by, ..Piece::default() });
                pieces.len() - 1
            });
            let Piece { triangles, one_sided, .. } = &mut pieces[index];
            one_sided.extend(is_one_sided.then(|| triangles.len() as u32..(triangles.len() + run.len()) as u32));
            triangles.extend_from_slice(run);
        }
    }
    if pieces.len() > 1 {
        let mut numbers = vec![UNUSED; mesh.positions.len()];
        pieces.iter_mut().for_each(|piece| piece.keep_own_vertices(&mut numbers));
    }
    pieces
}

impl Piece {
    /// `numbers` is all [`UNUSED`] before and after.
    fn keep_own_vertices(&mut self, numbers: &mut [u32]) {
        let mut vertices = Vec::new();
        for vertex in self.triangles.as_flattened_mut() {
            if numbers[*vertex as usize] == UNUSED {
                numbers[*vertex as usize] = vertices.len() as u32;
                vertices.push(*vertex);
            }
            *vertex = numbers[*vertex as usize];
        }
        vertices.iter().for_each(|&vertex| numbers[vertex as usize] = UNUSED);
        self.vertices = Some(vertices);
    }

    pub fn is_whole(&self) -> bool {
        self.vertices.is_none()
    }

    /// Its share of a list that has a value for each of the mesh's vertices, or none.
    pub fn own<'a, T: Copy>(&self, values: &'a [T]) -> Cow<'a, [T]> {
        match self.vertices.as_ref().filter(|_| !values.is_empty()) {
            Some(vertices) => vertices.iter().map(|&vertex| values[vertex as usize]).collect(),
            None => values.into(),
        }
    }

    /// Makes it ready for outlining, and lets go of its triangles.
    pub fn prepare(&mut self, mesh: &Mesh, weld_keys: Option<&[u32]>, has_rim: bool) -> Result<OutlineMesh, MeshError> {
        let triangles = std::mem::take(&mut self.triangles);
        OutlineMesh::new(&MeshData {
            positions: &self.own(&mesh.positions),
            triangles: &triangles,
            one_sided: &self.one_sided,
            normals: has_rim.then(|| self.own(&mesh.normals)).as_deref(),
            weld_keys: weld_keys.map(|keys| self.own(keys)).as_deref(),
            skin: None,
            uvs: self.cut_by.map(|_| self.own(&mesh.uvs)).as_deref(),
            width_scales: (!mesh.width_scales.is_empty()).then(|| self.own(&mesh.width_scales)).as_deref(),
        })
    }
}
