//! Keeps the meshes, and works out each frame's strokes and instances.

use glam::{DMat4, Vec3};
use slotmap::SlotMap;

use super::pens::{self, Ink};
use super::schedule::{self, Batches, MeshDraw, MeshRole, StrokeBatch};
use super::{Cull, FramePlan, Geometry, GeometryKind, Instance, Item, Surface, Uniforms};
use crate::stroke::{Pen, PenKind, Stroke, Stroker};
use crate::view::Screen;
use crate::{MeshError, Method, OutlineMesh, Style, View};

slotmap::new_key_type! {
    /// A mesh that was added to a [`Planner`].
    pub struct MeshId;
}

/// Why a frame could not be planned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// The mesh was removed, or belongs to another planner.
    #[error("the mesh has been removed, or was never added")]
    UnknownMesh,
    /// A new pose does not fit its mesh.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// The view cannot show anything.
    #[error("the view has no area, or a matrix that cannot be inverted")]
    View,
}

// The flags of `frame.wgsl`.
const FRAME_IS_PERSPECTIVE: u32 = 1;
const FRAME_IS_LINEAR: u32 = 2;
const FRAME_IS_TOP_DOWN: u32 = 4;

/// Plans the outlines of one frame after another.
#[derive(Debug, Default)]
pub struct Planner {
    meshes: SlotMap<MeshId, OutlineMesh>,
    stroker: Stroker,
    strokes: [Vec<Stroke>; StrokeBatch::COUNT],
}

impl Planner {
    /// Keeps a mesh, for any number of items and frames.
    pub fn add_mesh(&mut self, mesh: OutlineMesh) -> MeshId {
        self.meshes.insert(mesh)
    }

    /// Frees a mesh.
    ///
    /// # Errors
    /// [`PlanError::UnknownMesh`].
    pub fn remove_mesh(&mut self, mesh: MeshId) -> Result<(), PlanError> {
        self.meshes.remove(mesh).map(drop).ok_or(PlanError::UnknownMesh)
    }

    /// See [`OutlineMesh::set_pose`]. Any [`Geometry`] of the mesh is then out of date.
    ///
    /// # Errors
    /// [`PlanError::UnknownMesh`] or [`PlanError::Mesh`].
    pub fn set_pose(&mut self, mesh: MeshId, positions: &[Vec3], normals: Option<&[Vec3]>) -> Result<(), PlanError> {
        Ok(self.meshes.get_mut(mesh).ok_or(PlanError::UnknownMesh)?.set_pose(positions, normals)?)
    }

    /// Works out the buffers that a mesh draw needs.
    ///
    /// # Errors
    /// [`PlanError::UnknownMesh`].
    pub fn geometry(&self, mesh: MeshId, kind: GeometryKind) -> Result<Geometry<'_>, PlanError> {
        Ok(Geometry::new(self.meshes.get(mesh).ok_or(PlanError::UnknownMesh)?, kind))
    }

    /// Rewrites `plan` for these items. The order of the items does not change the picture.
    ///
    /// # Errors
    /// [`PlanError::UnknownMesh`] or [`PlanError::View`]. The plan then draws nothing.
    pub fn plan(
        &mut self,
        view: &View,
        surface: &Surface,
        items: &[Item],
        plan: &mut FramePlan,
    ) -> Result<(), PlanError> {
        plan.layers.clear();
        plan.draws.clear();
        let screen = Screen::new(view, surface.depth).ok_or(PlanError::View)?;
        self.strokes.iter_mut().for_each(Vec::clear);
        let mut inks: Vec<Ink> = Vec::new();
        let mut mesh_draws = Vec::new();
        let mut masked_groups: Vec<u32> =
            items.iter().filter(|item| pens::needs_mask(item.style)).map(|item| item.group).collect();
        crate::sort::sort_by(&mut masked_groups, Ord::cmp);

        // Where two inks blend in one pixel, the order of the draws shows; this keeps the host's order out of it.
        let mut items: Vec<&Item> = items.iter().collect();
        crate::sort::sort_by_key(&mut items, |item| pens::plain_ink(item));
        for &item in &items {
            let mesh = self.meshes.get_mut(item.mesh).ok_or(PlanError::UnknownMesh)?;
            let style = item.style;
            let view_from_local =
                view.view_from_world * item.world_from_mesh * DMat4::from_translation(mesh.topology.origin.into());
            if mesh.topology.faces.is_empty() || !view_from_local.is_finite() {
                continue;
            }
            let mut draw_mesh = |role, cull, ink, amount, is_in_view_units: bool| {
                let view_from_mesh_rows = [0, 1, 2].map(|row| view_from_local.row(row).as_vec4().to_array());
                let instance =
                    Instance { view_from_mesh_rows, ink, amount, is_in_view_units: is_in_view_units.into(), unused: 0 };
                mesh_draws.push(MeshDraw { role, cull, mesh: item.mesh, instance });
            };
            if masked_groups.binary_search(&item.group).is_ok() {
                draw_mesh(MeshRole::Mask, Cull::None, number_of(pens::plain_ink(item), &mut inks), 0.0, false);
            }
            if style.method == Method::Rim {
                draw_mesh(
                    MeshRole::Rim,
                    Cull::None,
                    number_of(pens::plain_ink(item), &mut inks),
                    style.rim_threshold,
                    false,
                );
            }
            for line in pens::lines_of(item) {
                let width_px = line.width.to_px(view.pixel_ratio, screen.size_px.y);
                let width = width_px.unwrap_or(line.width.amount());
                let pen = Pen {
                    width,
                    is_in_world_units: width_px.is_none(),
                    ink: number_of(line.ink, &mut inks),
                    kind: line.kind,
                };
                if line.kind == PenKind::ShellCorners {
                    let (role, cull) = shell_of(style, screen.is_mirrored(&view_from_local));
                    draw_mesh(
                        role,
                        cull,
                        pen.ink,
                        width_px.unwrap_or(width * screen.view_scale),
                        pen.is_in_world_units,
                    );
                }
                let strokes = &mut self.strokes[stroke_batch(style, surface) as usize];
                self.stroker.stroke(mesh, &view_from_local, &screen, pen, strokes);
            }
        }

        plan.uniforms = uniforms_of(view, &screen, surface);
        let has_hidden_lines = items.iter().any(|item| item.style.hidden_color.is_some());
        schedule::fill(plan, surface, Batches { strokes: &self.strokes, inks, mesh_draws, has_hidden_lines });
        Ok(())
    }
}

/// Items are sorted by ink, so one that is needed again is among the last few.
fn number_of(ink: Ink, inks: &mut Vec<Ink>) -> u32 {
    let recent = inks.iter().enumerate().rev().take(4).find(|(_, known)| **known == ink).map(|(index, _)| index);
    recent.unwrap_or_else(|| {
        inks.push(ink);
        inks.len() - 1
    }) as u32
}

fn shell_of(style: &Style, is_mirrored: bool) -> (MeshRole, Cull) {
    let fronts = if is_mirrored { Cull::Clockwise } else { Cull::CounterClockwise };
    match style.method {
        Method::Halo => (MeshRole::Shell, Cull::None),
        _ if style.color.is_opaque() => (MeshRole::Shell, fronts),
        _ => (MeshRole::TranslucentHull, fronts),
    }
}

fn stroke_batch(style: &Style, surface: &Surface) -> StrokeBatch {
    if !style.color.is_opaque() || style.hidden_color.is_some() {
        StrokeBatch::Elected
    } else if surface.is_multisampled && surface.is_opaque {
        StrokeBatch::Direct
    } else {
        StrokeBatch::Opaque
    }
}

fn uniforms_of(view: &View, screen: &Screen, surface: &Surface) -> Uniforms {
    let [near_depth, far_depth] = surface.depth.near_and_far();
    // Next to 1, an f32 has no finer steps than these.
    let bits = if far_depth == 0.0 { surface.depth_bits } else { surface.depth_bits.min(23) };
    let two_steps = 0.5_f32.powi(bits as i32 - 1);
    Uniforms {
        clip_from_view: view.clip_from_view.as_mat4(),
        depth_from_screen: screen.depth_from_screen.as_vec4(),
        origin_px: view.origin_px.as_vec2(),
        size_px: screen.size_px,
        near_depth,
        far_depth: far_depth + (near_depth - far_depth) * two_steps,
        focal_px: screen.focal_px,
        flags: (u32::from(screen.is_perspective) * FRAME_IS_PERSPECTIVE)
            | (u32::from(surface.is_linear) * FRAME_IS_LINEAR)
            | (u32::from(surface.is_top_down) * FRAME_IS_TOP_DOWN),
        ..Uniforms::default()
    }
}
