//! Carries out a frame plan.

use std::ops::Range;

use inkhull_core::glam::Vec3;
use inkhull_core::plan::{Draw, Source, Surface};
use inkhull_core::{FramePlan, Item, MeshId, OutlineMesh, PlanError, Planner, View};

use crate::layers::Layers;
use crate::pipelines::Pipelines;
use crate::uploads::Uploads;
use crate::{Target, TargetError};

/// Draws outlines into a host's render pass.
#[derive(Debug)]
pub struct OutlinePass {
    surface: Surface,
    planner: Planner,
    plan: FramePlan,
    pipelines: Pipelines,
    uploads: Uploads,
    layers: Layers,
    /// What the last call of `prepare` left for the host's pass.
    prepared: Option<(wgpu::BindGroup, Vec<Call>)>,
}

/// Why a frame's outlines could not be prepared.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PassError {
    /// An item or the view is at fault.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// Something outgrows the device.
    #[error("the outlines need a size of {needed} for their {what}, and this device allows {limit}")]
    TooLarge {
        /// What is too large.
        what: &'static str,
        /// Its size.
        needed: u64,
        /// The device's limit.
        limit: u64,
    },
}

impl PassError {
    pub(crate) fn check(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed > limit { Err(Self::TooLarge { what, needed, limit }) } else { Ok(()) }
    }
}

/// A draw with its GPU objects looked up.
#[derive(Debug)]
struct Call {
    pipeline: wgpu::RenderPipeline,
    vertices: Option<wgpu::Buffer>,
    index_buffer: wgpu::Buffer,
    indices: Range<u32>,
    instances: Range<u32>,
}

impl OutlinePass {
    /// Makes a pass for render passes with these attachments.
    ///
    /// # Errors
    /// If a format or the sample count cannot be drawn to.
    pub fn new(device: &wgpu::Device, target: &Target) -> Result<Self, TargetError> {
        Ok(Self {
            surface: target.surface(device.features())?,
            planner: Planner::default(),
            plan: FramePlan::default(),
            pipelines: Pipelines::new(device, *target),
            uploads: Uploads::new(device),
            layers: Layers::new(device),
            prepared: None,
        })
    }

    /// Keeps a mesh, for any number of items and frames.
    pub fn add_mesh(&mut self, mesh: OutlineMesh) -> MeshId {
        self.planner.add_mesh(mesh)
    }

    /// Moves a mesh's vertices. `positions` and `normals` are laid out as the mesh's were.
    ///
    /// # Errors
    /// If the mesh has been removed, or a list has the wrong length.
    pub fn set_pose(&mut self, mesh: MeshId, positions: &[Vec3], normals: Option<&[Vec3]>) -> Result<(), PlanError> {
        self.uploads.mark_stale(mesh);
        self.planner.set_pose(mesh, positions, normals)
    }

    /// Frees a mesh.
    ///
    /// # Errors
    /// If it has been removed already.
    pub fn remove_mesh(&mut self, mesh: MeshId) -> Result<(), PlanError> {
        self.uploads.remove(mesh);
        self.planner.remove_mesh(mesh)
    }

    /// Works out one view's outlines, uploads them through `queue`, and records their off-screen passes.
    ///
    /// Submit `encoder` before preparing another view: the uploads share their buffers.
    ///
    /// # Errors
    /// If an item's mesh has been removed, the view is degenerate, or the frame outgrows the device.
    /// [`OutlinePass::render`] then draws nothing.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        items: &[Item],
    ) -> Result<(), PassError> {
        self.prepared = None;
        PassError::check(
            "viewport",
            view.size_px.max_element().into(),
            device.limits().max_texture_dimension_2d.into(),
        )?;
        let Self { plan, planner, pipelines, uploads, layers, .. } = self;
        planner.plan(view, &self.surface, items, plan)?;
        if plan.draws.is_empty() {
            return Ok(());
        }
        if uploads.write_frame(device, queue, plan)? {
            layers.forget_bind_groups();
        }
        layers.require(device, view.size_px, plan.layers.iter().map(|(layer, _)| *layer));

        for (layer, draws) in
            plan.layers.iter().map(|(layer, draws)| (Some(*layer), draws)).chain([(None, &plan.draws)])
        {
            let look_up = |draw| Call::new(device, queue, draw, planner, pipelines, uploads);
            let calls = draws.iter().map(look_up).collect::<Result<Vec<_>, _>>()?;
            let bind_group =
                layers.bind_group(device, &pipelines.bind_group_layout, (&uploads.uniforms, &uploads.data), layer);
            match layer {
                Some(layer) => {
                    let mut pass = layers.begin(encoder, layer, self.surface.depth.near_and_far()[1]);
                    record(&mut pass, &bind_group, &calls, &uploads.instances);
                }
                None => self.prepared = Some((bind_group, calls)),
            }
        }
        Ok(())
    }

    /// Draws what was last prepared. The pass's viewport must be the view's.
    ///
    /// Like any draw, it leaves its own pipeline, bind group 0, index buffer and vertex buffers 0 and 1 set.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some((bind_group, calls)) = &self.prepared {
            record(pass, bind_group, calls, &self.uploads.instances);
        }
    }
}

impl Call {
    fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        draw: &Draw,
        planner: &Planner,
        pipelines: &mut Pipelines,
        uploads: &mut Uploads,
    ) -> Result<Self, PassError> {
        let pipeline = pipelines.get(device, draw.pipeline);
        Ok(match &draw.source {
            Source::Strokes(strokes) => Self {
                pipeline,
                vertices: None,
                index_buffer: uploads.quad_indices.clone(),
                indices: strokes.start * 6..strokes.end * 6,
                instances: 0..1,
            },
            Source::Mesh { mesh, kind, instances } => {
                let buffers = uploads.mesh(device, queue, planner, (*mesh, *kind))?;
                Self {
                    pipeline,
                    vertices: Some(buffers.vertices.clone()),
                    index_buffer: buffers.indices.clone(),
                    indices: 0..(buffers.indices.size() / size_of::<u32>() as u64) as u32,
                    instances: instances.clone(),
                }
            }
        })
    }
}

fn record(pass: &mut wgpu::RenderPass<'_>, bind_group: &wgpu::BindGroup, calls: &[Call], instances: &wgpu::Buffer) {
    pass.set_bind_group(0, bind_group, &[]);
    for call in calls {
        pass.set_pipeline(&call.pipeline);
        pass.set_index_buffer(call.index_buffer.slice(..), wgpu::IndexFormat::Uint32);
        if let Some(vertices) = &call.vertices {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_vertex_buffer(1, instances.slice(..));
        }
        pass.draw_indexed(call.indices.clone(), 0, call.instances.clone());
    }
}
