//! Keeps the meshes, and plans one frame after another.

use std::fmt;

use glam::Vec3;
use slotmap::SlotMap;

use super::crowd::Crowd;
use super::gather::{Gathered, Gatherer, Group};
use super::pens::{self, Pens};
use super::schedule::Schedule;
use super::shelf::{Copies, Shelved};
use super::survey::Seen;
use super::{FramePlan, Geometry, GeometryKind, Item, Surface};
use crate::sort::sorted_indices;
use crate::view::Screen;
use crate::{MeshError, Method, OutlineMesh, View};

/// Each crease angle has a list of its own, and a slider must not pile them up.
const MAX_LISTS: usize = 8;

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
    /// `rim` was asked of a mesh that has only positions.
    #[error("the method rim needs normals, and a mesh that is posed on the GPU has none")]
    RimWithoutNormals,
    /// Instances are numbered in 31 bits.
    #[error("the number of items, times the most instances that one has, is over two thousand million")]
    TooManyInstances,
}

pub(super) struct Kept {
    pub mesh: OutlineMesh,
    pub shelved: Vec<Shelved>,
    /// How often the frame shows it from far off.
    pub far_copies: usize,
}

pub(super) type Meshes = SlotMap<MeshId, Kept>;

/// Plans the outlines of one frame after another.
#[derive(Default)]
pub struct Planner {
    meshes: Meshes,
    crowd: Crowd,
    copies: Copies,
    gathered: Gathered,
    /// The last plan. Its tables carry over to the next.
    pub frame: FramePlan,
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner").field("meshes", &self.meshes.len()).finish_non_exhaustive()
    }
}

impl Planner {
    /// Keeps a mesh, for any number of items and frames. It frees the weld's ids, unless normals or a texture need them.
    pub fn add_mesh(&mut self, mut mesh: OutlineMesh) -> MeshId {
        if mesh.unwelded.triangles.is_empty() {
            mesh.topology.weld.ids = Vec::new();
        }
        self.meshes.insert(Kept { mesh, shelved: Vec::new(), far_copies: 0 })
    }

    /// A mesh that is kept.
    ///
    /// # Errors
    /// [`PlanError::UnknownMesh`].
    pub fn mesh(&self, mesh: MeshId) -> Result<&OutlineMesh, PlanError> {
        self.meshes.get(mesh).map(|kept| &kept.mesh).ok_or(PlanError::UnknownMesh)
    }

    /// Frees a mesh.
    ///
    /// # Errors
    /// [`PlanError::UnknownMesh`].
    pub fn remove_mesh(&mut self, mesh: MeshId) -> Result<(), PlanError> {
        self.unshelve(mesh)?;
        self.meshes.remove(mesh);
        Ok(())
    }

    /// See [`OutlineMesh::set_pose`]. Any [`Geometry`] of the mesh is then out of date.
    ///
    /// # Errors
    /// [`PlanError::UnknownMesh`] or [`PlanError::Mesh`].
    pub fn set_pose(&mut self, mesh: MeshId, positions: &[Vec3], normals: Option<&[Vec3]>) -> Result<(), PlanError> {
        Ok(self.unshelve(mesh)?.set_pose(positions, normals)?)
    }

    /// Says that until the next [`Planner::set_pose`], the mesh's positions are in a buffer that the back end has.
    /// Any [`Geometry`] of the mesh is then out of date.
    ///
    /// # Errors
    /// [`PlanError::UnknownMesh`].
    pub fn set_posed_on_gpu(&mut self, mesh: MeshId) -> Result<(), PlanError> {
        self.unshelve(mesh)?.is_posed_on_gpu = true;
        Ok(())
    }

    /// Sets about how many milliseconds of a frame the CPU may spend on strokes; 3 at first. Beyond that the GPU tests
    /// the edges of all but the largest items, whose outer lines are the same and whose inner lines do not taper.
    pub fn set_cpu_budget_ms(&mut self, budget_ms: f32) {
        self.crowd.budget_ms = budget_ms;
    }

    /// Works out the buffers that a mesh draw needs.
    ///
    /// # Errors
    /// [`PlanError::UnknownMesh`].
    pub fn geometry(&mut self, mesh: MeshId, kind: GeometryKind) -> Result<Geometry<'_>, PlanError> {
        Ok(Geometry::new(&mut self.meshes.get_mut(mesh).ok_or(PlanError::UnknownMesh)?.mesh, kind))
    }

    /// Rewrites [`Planner::frame`] for these items. Their order does not change the picture.
    ///
    /// # Errors
    /// If an item or the view is at fault. The plan then draws nothing.
    pub fn plan(&mut self, view: &View, surface: &Surface, items: &[Item]) -> Result<(), PlanError> {
        self.frame.passes.clear();
        self.frame.draws.clear();
        let screen = &Screen::new(view, surface.depth).ok_or(PlanError::View)?;
        let mut seen = self.survey(items, screen)?;
        self.crowd.choose(&mut seen, &mut self.meshes, screen);
        if let Some(seen) = seen.iter().find(|seen| self.meshes[seen.item.mesh].shelved.len() > MAX_LISTS) {
            self.unshelve(seen.item.mesh)?;
        }
        let [_, edges, instances] = &mut self.frame.tables;
        self.copies.make_room(seen.iter().filter_map(|seen| seen.item.instances), instances);

        let flooded = groups_where(&seen, &|index| pens::floods(&seen[index]));
        let pens_of = |seen: &Seen| {
            let is_group_flooded = flooded.binary_search(&seen.item.group).is_ok();
            Pens::new(seen, &self.meshes[seen.item.mesh].mesh, is_group_flooded, screen)
        };
        let pens: Vec<Pens> = seen.iter().map(pens_of).collect();
        let masked = groups_where(&seen, &|index| pens[index].needs_mask);

        let mut gatherer = Gatherer::new(&mut self.gathered, screen, surface, &mut self.copies, [edges, instances]);
        for (seen, pens) in seen.iter_mut().zip(&pens) {
            // The rest of the largest texture is for further lists of the meshes that it has.
            let has_room = gatherer.tables[0].rows() < surface.max_side_px as usize / 4;
            let kept = &mut self.meshes[seen.item.mesh];
            seen.is_on_gpu &= has_room || !kept.shelved.is_empty() || kept.mesh.is_posed_on_gpu;
            let group = Group {
                is_masked: masked.binary_search(&seen.item.group).is_ok(),
                rank: flooded.binary_search(&seen.item.group).unwrap_or(0),
            };
            gatherer.add(seen, kept, pens, &group);
        }
        let Gatherer { field, inked_px, .. } = gatherer;
        Schedule { view, screen, surface, field, inked_px }.fill(&mut self.frame, &self.gathered)
    }

    /// Where two inks blend in one pixel, the order of the draws shows; sorting keeps the host's order out of it.
    fn survey<'a>(&self, items: &'a [Item], screen: &Screen) -> Result<Vec<Seen<'a>>, PlanError> {
        let key = |index: usize| (u32::from_le_bytes(items[index].style.color.0), items[index].group);
        let mut seen = Vec::with_capacity(items.len());
        for index in sorted_indices(items.len(), &|a, b| key(a).cmp(&key(b))) {
            let (item, mesh) = (&items[index], self.mesh(items[index].mesh)?);
            if item.style.method == Method::Rim && mesh.is_posed_on_gpu {
                return Err(PlanError::RimWithoutNormals);
            }
            seen.extend(Seen::new(item, mesh, screen));
        }
        Ok(seen)
    }

    /// The table of edges has no holes, so all of it goes when a mesh in it changes.
    fn unshelve(&mut self, mesh: MeshId) -> Result<&mut OutlineMesh, PlanError> {
        if !self.meshes.get(mesh).ok_or(PlanError::UnknownMesh)?.shelved.is_empty() {
            self.meshes.values_mut().for_each(|kept| kept.shelved.clear());
            self.frame.tables[1].clear();
        }
        Ok(&mut self.meshes[mesh].mesh)
    }
}

/// In order, the groups of the items that pass a test.
fn groups_where(items: &[Seen], passes: &dyn Fn(usize) -> bool) -> Vec<u32> {
    let mut groups: Vec<u32> = (0..items.len()).filter(|&at| passes(at)).map(|at| items[at].item.group).collect();
    crate::sort::sort_by(&mut groups, Ord::cmp);
    groups.dedup();
    groups
}
