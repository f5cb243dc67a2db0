//! A mesh's vertices on the device.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::Vec3;
use inkhull_scene::{Bounds, Placement, Scene};
use wgpu::BufferUsages;

use crate::model::Shape;
use crate::{Gpu, RenderError};

const CENTRE_SAMPLES: usize = 63;

#[derive(Debug)]
pub(super) struct MeshBuffers {
    /// What the positions are measured from, so that a mesh far from its own origin keeps its precision.
    pub centre: Vec3,
    pub is_posed: bool,
    /// Positions, normals, texture coordinates and colours.
    vertices: [wgpu::Buffer; 4],
    indices: wgpu::Buffer,
}

impl MeshBuffers {
    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (buffer, slot) in self.vertices.iter().zip(1..) {
            pass.set_vertex_buffer(slot, buffer.slice(..));
        }
    }
}

/// The buffers of a placement's shape, in its pose.
pub(super) fn upload<'a>(
    uploaded: &'a mut HashMap<Shape, MeshBuffers>,
    gpu: &Gpu,
    scene: &Scene,
    placement: &Placement,
) -> Result<&'a MeshBuffers, RenderError> {
    let mesh = &scene.meshes[placement.mesh];
    let posed = || {
        let (positions, normals) = scene.posed_vertices(placement);
        let sample = mesh.triangles.iter().step_by(mesh.triangles.len() / CENTRE_SAMPLES + 1);
        let bounds = Bounds::of(sample.map(|triangle| positions[triangle[0] as usize].as_dvec3()));
        let centre = bounds.map_or(Vec3::ZERO, |bounds| bounds.center().as_vec3());
        (centre, positions.iter().map(|&position| position - centre).collect::<Vec<_>>(), normals)
    };
    match uploaded.entry(Shape::of(placement)) {
        Entry::Occupied(entry) => {
            let buffers = entry.into_mut();
            if !buffers.is_posed {
                let (centre, positions, normals) = posed();
                gpu.queue.write_buffer(&buffers.vertices[0], 0, bytemuck::cast_slice(&positions));
                gpu.queue.write_buffer(&buffers.vertices[1], 0, bytemuck::cast_slice(&normals));
                (buffers.centre, buffers.is_posed) = (centre, true);
            }
            Ok(buffers)
        }
        Entry::Vacant(entry) => {
            let (centre, positions, normals) = posed();
            let normals = gpu.buffer("inkhull normals", &normals, BufferUsages::VERTEX)?;
            // The shader ignores an attribute that the mesh lacks, so any buffer that is long enough will do.
            let optional = |label, bytes: &[u8]| match bytes {
                [] => Ok(normals.clone()),
                _ => gpu.buffer(label, bytes, BufferUsages::VERTEX),
            };
            let vertices = [
                gpu.buffer("inkhull positions", &positions, BufferUsages::VERTEX)?,
                normals.clone(),
                optional("inkhull texture coordinates", bytemuck::cast_slice(&mesh.uvs))?,
                optional("inkhull colours", mesh.colors.as_flattened())?,
            ];
            let indices = gpu.buffer("inkhull indices", &mesh.triangles, BufferUsages::INDEX)?;
            Ok(entry.insert(MeshBuffers { centre, is_posed: true, vertices, indices }))
        }
    }
}
