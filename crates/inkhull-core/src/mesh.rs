//! A mesh as a host hands it over, and as it is kept for outlining.

use std::ops::Range;

use glam::{Vec3, Vec3A, Vec4};

use crate::Topology;
use crate::contour::{self, ContourEdge, Creases, Hierarchy};

/// The most triangles in one mesh.
pub const MAX_TRIANGLES: usize = 50_000_000;
/// Below this, testing every face is as fast as a hierarchy.
const MIN_FACES_FOR_HIERARCHY: usize = 64;
/// Items that share a mesh may differ in their crease angle; a slider must not pile them up.
const MAX_CREASE_ANGLES: usize = 4;

/// A triangle mesh in the host's own buffers. Give all the primitives of one object together.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeshData<'a> {
    /// Vertex positions. They need not be welded.
    pub positions: &'a [Vec3],
    /// Vertex indices, counter-clockwise seen from the front.
    pub triangles: &'a [[u32; 3]],
    /// The runs of `triangles` whose backs the host does not draw. The line follows what is drawn.
    pub one_sided: &'a [Range<u32>],
    /// Shading normals, one for each vertex. Only `rim` reads them; without them it uses smooth ones.
    pub normals: Option<&'a [Vec3]>,
    /// For a mesh that deforms, one for each vertex: equal where vertices move together. Others never weld.
    pub weld_keys: Option<&'a [u32]>,
}

/// Why a mesh was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// A triangle uses a vertex that does not exist.
    #[error("a triangle uses vertex {index}, but only {vertex_count} exist")]
    Index {
        /// The highest index.
        index: u32,
        /// The number of positions.
        vertex_count: usize,
    },
    /// A list does not have one entry for each vertex.
    #[error("there are {found} {list} for {vertex_count} vertices")]
    Length {
        /// The list's name.
        list: &'static str,
        /// Its length.
        found: usize,
        /// The length that it should have.
        vertex_count: usize,
    },
    /// A one-sided run is not within the triangles.
    #[error("the one-sided run {0:?} is not within the mesh's triangles")]
    Run(Range<u32>),
    /// There are more than [`MAX_TRIANGLES`].
    #[error("the mesh has {0} triangles, and the limit is {MAX_TRIANGLES}")]
    TooLarge(usize),
}

fn check_length(list: &'static str, found: Option<usize>, vertex_count: usize) -> Result<(), MeshError> {
    found
        .filter(|&found| found != vertex_count)
        .map_or(Ok(()), |found| Err(MeshError::Length { list, found, vertex_count }))
}

impl MeshData<'_> {
    pub(crate) fn validate(&self) -> Result<(), MeshError> {
        let (vertex_count, triangle_count) = (self.positions.len(), self.triangles.len());
        if triangle_count > MAX_TRIANGLES {
            return Err(MeshError::TooLarge(triangle_count));
        }
        let index = self.triangles.as_flattened().iter().fold(0, |highest, &index| highest.max(index));
        if triangle_count > 0 && index as usize >= vertex_count {
            return Err(MeshError::Index { index, vertex_count });
        }
        if let Some(run) = self.one_sided.iter().find(|run| run.start > run.end || run.end as usize > triangle_count) {
            return Err(MeshError::Run(run.clone()));
        }
        check_length("normals", self.normals.map(<[_]>::len), vertex_count)?;
        check_length("weld keys", self.weld_keys.map(<[_]>::len), vertex_count)
    }
}

/// A mesh made ready for outlining. Making one is the slow step, and can happen on any thread.
#[derive(Clone, Debug)]
pub struct OutlineMesh {
    pub(crate) topology: Topology,
    /// The lowest and highest corner, measured from the topology's origin.
    pub(crate) bounds: [Vec3A; 2],
    pub(crate) shading: Option<Shading>,
    hierarchy: Option<Hierarchy>,
    scans_in_this_pose: u32,
    /// For each angle that has lately been asked for.
    creases: Vec<Creases>,
}

/// The host's own faces and normals, which keep the hard edges that welding loses.
#[derive(Clone, Debug)]
pub(crate) struct Shading {
    pub triangles: Vec<[u32; 3]>,
    pub normals: Vec<Vec3>,
}

impl OutlineMesh {
    /// Copies what outlines need from a mesh.
    ///
    /// # Errors
    /// If an index is out of range, or the lengths of the mesh's lists disagree.
    pub fn new(mesh: &MeshData) -> Result<Self, MeshError> {
        let topology = Topology::new(mesh)?;
        let shading =
            mesh.normals.map(|normals| Shading { triangles: mesh.triangles.to_vec(), normals: normals.to_vec() });
        Ok(Self {
            bounds: bounds_of(&topology),
            topology,
            shading,
            hierarchy: None,
            scans_in_this_pose: 0,
            creases: Vec::new(),
        })
    }

    /// The welded mesh.
    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// Moves the vertices. `positions` and `normals` are laid out as the mesh's were.
    ///
    /// # Errors
    /// If a list has another length than it had then.
    pub fn set_pose(&mut self, positions: &[Vec3], normals: Option<&[Vec3]>) -> Result<(), MeshError> {
        let vertex_count = self.topology.weld.ids.len();
        check_length("positions", Some(positions.len()), vertex_count)?;
        check_length("normals", normals.map(<[_]>::len), vertex_count)?;
        self.topology.move_vertices(positions);
        if let (Some(shading), Some(normals)) = (&mut self.shading, normals) {
            shading.normals.copy_from_slice(normals);
        }
        (self.bounds, self.hierarchy, self.scans_in_this_pose) = (bounds_of(&self.topology), None, 0);
        self.creases.clear();
        Ok(())
    }

    /// Builds the search hierarchy now. Otherwise that waits until one pose has been searched a few times, since a
    /// single picture or a mesh in motion would never earn it back.
    pub fn build_hierarchy(&mut self) {
        if self.hierarchy.is_none() && self.topology.faces.len() >= MIN_FACES_FOR_HIERARCHY {
            self.hierarchy = Some(Hierarchy::new(&mut self.topology, self.bounds));
        }
    }

    /// Replaces `edges` with the contour as seen from `eye`, in no particular order.
    ///
    /// `eye` is in the mesh's space: a point with `w` 1, or for an orthographic view the direction towards the viewer
    /// with `w` 0.
    pub fn find_contour(&mut self, eye: Vec4, edges: &mut Vec<ContourEdge>) {
        self.find_contour_from_origin(eye - (self.topology.origin * eye.w).extend(0.0), edges);
    }

    pub(crate) fn find_contour_from_origin(&mut self, eye: Vec4, edges: &mut Vec<ContourEdge>) {
        if self.scans_in_this_pose == 2 {
            self.build_hierarchy();
        }
        self.scans_in_this_pose = self.scans_in_this_pose.saturating_add(1);
        contour::find(&self.topology, self.hierarchy.as_ref(), eye, edges);
    }

    pub(crate) fn find_creases(
        &mut self,
        eye: Vec4,
        angle_deg: f32,
        with_contour: bool,
        halves: &mut Vec<ContourEdge>,
    ) {
        let known = self.creases.iter().position(|creases| creases.angle_deg == angle_deg);
        let index = known.unwrap_or_else(|| {
            self.creases.truncate(MAX_CREASE_ANGLES - 1);
            self.creases.insert(0, Creases::new(&self.topology, angle_deg));
            0
        });
        self.creases[index].find(&self.topology, eye, with_contour, halves);
    }
}

fn bounds_of(topology: &Topology) -> [Vec3A; 2] {
    let finite = topology.positions.iter().map(|&position| Vec3A::from(position)).filter(|p| p.is_finite());
    finite.fold([Vec3A::MAX, Vec3A::MIN], |[low, high], position| [low.min(position), high.max(position)])
}
