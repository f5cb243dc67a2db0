//! Carries out a frame plan.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use inkhull_core::glam::Vec3;
use inkhull_core::plan::{Draw, GeometryKind, Layer, Source, Surface};
use inkhull_core::{CutOutId, Item, MeshId, OutlineMesh, PlanError, Planner, View};

use crate::call::{Call, Calls};
use crate::layers::{Bound, Layers};
use crate::pipelines::Pipelines;
use crate::still::LastFrame;
use crate::uploads::Uploads;
use crate::{CutOut, PassError, PoseBuffer, Target, TargetError};

/// Draws outlines into a host's render pass.
#[derive(Debug)]
pub struct OutlinePass {
    surface: Surface,
    limits: wgpu::Limits,
    planner: Planner,
    pipelines: Pipelines,
    uploads: Uploads,
    layers: Layers,
    cut_outs: HashMap<CutOutId, wgpu::BindGroup>,
    pose_buffers: HashMap<MeshId, PoseBuffer>,
    last_frame: LastFrame,
    cpu_budget_ms: Option<f32>,
    /// The draws of each off-screen pass, and then of the host's; empty if there is nothing to draw.
    prepared: Vec<Calls>,
}

impl OutlinePass {
    /// Makes a pass for render passes with these attachments.
    ///
    /// # Errors
    /// If a format or the sample count cannot be drawn to.
    pub fn new(device: &wgpu::Device, target: &Target) -> Result<Self, TargetError> {
        Ok(Self {
            surface: target.surface(device)?,
            limits: device.limits(),
            planner: Planner::default(),
            pipelines: Pipelines::new(device, *target),
            uploads: Uploads::new(device),
            layers: Layers::new(device),
            cut_outs: HashMap::new(),
            pose_buffers: HashMap::new(),
            last_frame: LastFrame::default(),
            cpu_budget_ms: None,
            prepared: Vec::new(),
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
    pub fn set_pose(&mut self, mesh: MeshId, positions: &[Vec3], normals: Option<&[Vec3]>) -> Result<(), PassError> {
        self.planner.set_pose(mesh, positions, normals)?;
        self.pose_buffers.remove(&mesh);
        self.uploads.mark_stale(mesh);
        self.last_frame.forget();
        Ok(())
    }

    /// Reads a mesh's positions from the host's buffer in every frame, until the next [`OutlinePass::set_pose`].
    ///
    /// Its edges are then tested on the GPU, `hull` and `halo` are drawn as `contour` is, and `rim` is refused.
    ///
    /// # Errors
    /// If the mesh has been removed, or the buffer cannot hold its vertices.
    pub fn set_pose_buffer(&mut self, mesh: MeshId, pose: PoseBuffer) -> Result<(), PassError> {
        pose.check(self.planner.mesh(mesh)?.unwelded_vertex_count(), &self.limits)?;
        if self.pose_buffers.insert(mesh, pose).is_none() {
            self.planner.set_posed_on_gpu(mesh)?;
            self.uploads.mark_stale(mesh);
        }
        self.last_frame.forget();
        Ok(())
    }

    /// Frees a mesh.
    ///
    /// # Errors
    /// If it has been removed already.
    pub fn remove_mesh(&mut self, mesh: MeshId) -> Result<(), PassError> {
        self.uploads.remove(mesh);
        self.pose_buffers.remove(&mesh);
        self.last_frame.forget();
        Ok(self.planner.remove_mesh(mesh)?)
    }

    /// Keeps a cut-out, for the [`Item::cut_out`] of any mesh that has texture coordinates.
    ///
    /// # Errors
    /// If its texture cannot be sampled.
    pub fn add_cut_out(&mut self, device: &wgpu::Device, cut_out: &CutOut) -> Result<CutOutId, PassError> {
        static LAST_ID: AtomicU32 = AtomicU32::new(0);
        let id = CutOutId(LAST_ID.fetch_add(1, Ordering::Relaxed));
        self.cut_outs.insert(id, cut_out.bind(device, &self.pipelines.cut_out_layout)?);
        Ok(id)
    }

    /// Frees a cut-out.
    ///
    /// # Errors
    /// If it has been removed already.
    pub fn remove_cut_out(&mut self, cut_out: CutOutId) -> Result<(), PassError> {
        self.last_frame.forget();
        self.cut_outs.remove(&cut_out).map(drop).ok_or(PassError::UnknownCutOut)
    }

    /// See [`Planner::set_cpu_budget_ms`]. For a single picture, [`f32::INFINITY`] gives the best lines.
    pub fn set_cpu_budget_ms(&mut self, budget_ms: f32) {
        self.planner.set_cpu_budget_ms(budget_ms);
        if self.cpu_budget_ms.replace(budget_ms) != Some(budget_ms) {
            self.last_frame.forget();
        }
    }

    /// Says whether anything tests or reads the depth buffer after [`OutlinePass::render`], as translucent surfaces do.
    /// If nothing does, lines of one colour may leave it as it is, and take a draw less. At first something does.
    pub fn set_depth_needed(&mut self, is_needed: bool) {
        if std::mem::replace(&mut self.surface.is_depth_needed, is_needed) != is_needed {
            self.last_frame.forget();
        }
    }

    /// Works out one view's outlines, uploads them through `queue`, and records their off-screen passes. If neither
    /// the view nor an item has changed since the last call, it only records the passes.
    ///
    /// Submit `encoder` before preparing another view: the uploads share their buffers.
    ///
    /// # Errors
    /// If an item's mesh or cut-out has been removed, the view is degenerate, or the frame outgrows the device.
    /// [`OutlinePass::render`] then draws nothing.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        items: &[Item],
    ) -> Result<(), PassError> {
        if !self.last_frame.is(view, items) {
            self.last_frame.forget();
            self.prepared.clear();
            self.prepared = self.plan(device, queue, view, items)?;
            self.last_frame.remember(view, items);
        }
        for (pass, calls) in self.planner.frame.passes.iter().zip(&self.prepared) {
            calls.record(&mut self.layers.begin(encoder, pass, self.surface.depth.near_and_far()[1]));
        }
        Ok(())
    }

    /// Draws what was last prepared. The pass's viewport must be the view's.
    ///
    /// Like any draw, it leaves its own pipeline, bind group 0, index buffer and vertex buffer 0 set.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(calls) = self.prepared.last() {
            calls.record(pass);
        }
    }

    fn plan(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        view: &View,
        items: &[Item],
    ) -> Result<Vec<Calls>, PassError> {
        PassError::check("viewport", view.size_px.max_element().into(), self.surface.max_side_px.into())?;
        self.planner.plan(view, &self.surface, items)?;
        let frame = &mut self.planner.frame;
        if frame.draws.is_empty() {
            return Ok(Vec::new());
        }
        if self.uploads.write_frame(device, queue, frame)? {
            self.layers.forget_bind_groups();
        }
        self.layers.require(device, view.size_px, &frame.passes)?;

        let passes = frame.passes.iter().map(|pass| (Some(pass.layer), pass.draws.clone()));
        let passes: Vec<_> = passes.chain([(None, frame.draws.clone())]).collect();
        let (mut bound, mut prepared) = (Bound::default(), Vec::new());
        for (layer, draws) in passes {
            let bind_group = self.layers.bind_group(device, &self.pipelines.frame_layout, &self.uploads, bound);
            let calls = draws.iter().map(|draw| self.look_up(device, queue, draw)).collect::<Result<_, _>>()?;
            prepared.push(Calls { bind_group, calls });
            if let Some(layer) = layer {
                bound[(layer.binding() - Layer::BINDINGS.start) as usize] = Some(layer);
            }
        }
        Ok(prepared)
    }

    fn look_up(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, draw: &Draw) -> Result<Call, PassError> {
        let (mut cut_out, mut host_stride_bytes) = (None, 0);
        let mut mesh_buffers = |planner: &mut Planner, form| {
            let buffers = self.uploads.mesh(device, queue, planner, form)?;
            let index_count = (buffers.indices.size() / size_of::<u32>() as u64) as u32;
            Ok::<_, PassError>((Some((buffers.vertices.clone(), 0)), Some(buffers.indices.clone()), 0..index_count))
        };
        let (vertices, indices, range) = match draw.source {
            Source::Quads(first, end) => (None, Some(self.uploads.quads(device, queue, end)?), first * 6..end * 6),
            Source::Mesh(mesh, kind) => mesh_buffers(&mut self.planner, (mesh, kind))?,
            Source::CutOut(mesh, id, _) => {
                cut_out = Some(self.cut_outs.get(&id).ok_or(PassError::UnknownCutOut)?.clone());
                if !self.planner.mesh(mesh)?.has_uvs() {
                    return Err(PassError::NoUvs);
                }
                mesh_buffers(&mut self.planner, (mesh, GeometryKind::Textured))?
            }
            Source::HostVertices(mesh) => {
                let pose = self.pose_buffers.get(&mesh).ok_or(PlanError::UnknownMesh)?;
                host_stride_bytes = pose.stride_bytes;
                let vertex_count = self.planner.mesh(mesh)?.unwelded_vertex_count() as u32;
                (Some((pose.buffer.clone(), pose.offset_bytes)), None, 0..vertex_count)
            }
        };
        let pipeline = self.pipelines.get(device, draw.pipeline, host_stride_bytes);
        Ok(Call { pipeline, cut_out, vertices, indices, range, instances: draw.instances.clone() })
    }
}
