//! A mesh as it is kept for outlining.

use glam::{DMat4, Mat4, Vec3, Vec4};

use crate::bounds::Bounds;
use crate::contour::{self, ContourEdge, Creases, Hierarchy};
use crate::mesh_data::check_length;
use crate::stroke::Cut;
use crate::{MeshData, MeshError, Skinning, Topology, key_by_skin};

/// Below this, testing every face is as fast as a hierarchy.
const MIN_FACES_FOR_HIERARCHY: usize = 64;
/// The searches of one pose after which a hierarchy is built: for a mesh that has never moved, and for one that has.
const SCANS_BEFORE_HIERARCHY: [u32; 2] = [2, 30];
/// Items that share a mesh may differ in their crease angle or their planes; a slider must not pile them up.
const MAX_CREASE_ANGLES: usize = 4;
const MAX_CUTS: usize = 8;

/// A mesh made ready for outlining. Making one is the slow step, and can happen on any thread.
#[derive(Clone, Debug)]
pub struct OutlineMesh {
    pub(crate) topology: Topology,
    pub(crate) unwelded: Unwelded,
    /// For each welded vertex, or empty.
    pub(crate) width_scales: Vec<f32>,
    pub(crate) max_width_scale: f32,
    /// Whether no face's back is drawn.
    pub(crate) is_one_sided: bool,
    /// Whether it has been given a new pose.
    pub(crate) is_deformed: bool,
    pub(crate) is_posed_on_gpu: bool,
    /// Before any joints, and measured from the topology's origin.
    bounds: Bounds,
    rig: Option<Rig>,
    known: Known,
}

/// The host's own faces and attributes, which keep the seams that welding loses. Any of them may be empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unwelded {
    pub vertex_count: usize,
    pub triangles: Vec<[u32; 3]>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec3>,
}

/// A skin, for each welded vertex.
#[derive(Clone, Debug)]
struct Rig {
    rest: Vec<Vec3>,
    joints: Vec<[u16; 4]>,
    weights: Vec<[f32; 4]>,
    /// For each joint, a box round the vertices that it pulls; and last, round those that none does.
    reaches: Vec<Bounds>,
    /// What the topology's positions are bent by.
    pose: Vec<Mat4>,
}

impl Rig {
    fn rest_at(&mut self, positions: &[Vec3]) {
        positions.clone_into(&mut self.rest);
        self.pose.clear();
        self.reaches.fill(Bounds::EMPTY);
        let unpulled = self.reaches.len() - 1;
        for ((&position, joints), weights) in positions.iter().zip(&self.joints).zip(&self.weights) {
            let is_pulled = weights.iter().any(|&weight| weight > 0.0);
            for slot in (0..4).filter(|&slot| position.is_finite() && (weights[slot] > 0.0 || !is_pulled)) {
                let reach = &mut self.reaches[if is_pulled { joints[slot] as usize } else { unpulled }];
                *reach = reach.with(position.into());
            }
        }
    }
}

/// What has been worked out for the present pose.
#[derive(Clone, Debug, Default)]
struct Known {
    scans: u32,
    hierarchy: Option<Hierarchy>,
    creases: Vec<Creases>,
    cuts: Vec<Cut>,
}

impl OutlineMesh {
    /// Copies what outlines need from a mesh.
    ///
    /// # Errors
    /// If an index is out of range, or the lengths of the mesh's lists disagree.
    pub fn new(mesh: &MeshData) -> Result<Self, MeshError> {
        let skin_keys = mesh.skin.filter(|_| mesh.weld_keys.is_none()).map(|skin| {
            let mut keys = vec![0; mesh.positions.len()];
            key_by_skin(&mut keys, skin.joints, skin.weights);
            keys
        });
        let topology = Topology::new(&MeshData { weld_keys: mesh.weld_keys.or(skin_keys.as_deref()), ..*mesh })?;
        let firsts = || topology.weld.firsts.iter().map(|&first| first as usize);
        let width_scales: Vec<f32> =
            mesh.width_scales.map_or(Vec::new(), |scales| firsts().map(|at| scales[at].max(0.0)).collect());
        let mut rig = mesh.skin.map(|skin| Rig {
            rest: Vec::new(),
            joints: firsts().map(|at| skin.joints[at]).collect(),
            weights: firsts().map(|at| skin.weights[at]).collect(),
            reaches: vec![
                Bounds::EMPTY;
                1 + skin.joints.as_flattened().iter().fold(0, |count, &it| count.max(it as usize + 1))
            ],
            pose: Vec::new(),
        });
        rig.iter_mut().for_each(|rig| rig.rest_at(&topology.positions));
        let unwelded = Unwelded {
            vertex_count: mesh.positions.len(),
            triangles: if mesh.normals.is_some() || mesh.uvs.is_some() { mesh.triangles.to_vec() } else { Vec::new() },
            normals: mesh.normals.unwrap_or_default().to_vec(),
            uvs: mesh.uvs.unwrap_or_default().iter().map(|uv| uv.extend(0.0)).collect(),
        };
        Ok(Self {
            bounds: Bounds::of(&topology.positions),
            is_one_sided: !topology.two_sided.contains(&true),
            max_width_scale: width_scales.iter().fold(1.0, |most, &scale| scale.max(most)),
            topology,
            unwelded,
            width_scales,
            is_deformed: false,
            is_posed_on_gpu: false,
            rig,
            known: Known::default(),
        })
    }

    /// The welded mesh.
    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// The number of vertices that it was made from.
    pub fn unwelded_vertex_count(&self) -> usize {
        self.unwelded.vertex_count
    }

    /// Whether it was given texture coordinates.
    pub fn has_uvs(&self) -> bool {
        !self.unwelded.uvs.is_empty()
    }

    /// Moves the vertices, ahead of any joints. `positions` and `normals` are laid out as the mesh's were.
    ///
    /// # Errors
    /// If a list has another length than it had then.
    pub fn set_pose(&mut self, positions: &[Vec3], normals: Option<&[Vec3]>) -> Result<(), MeshError> {
        check_length("positions", Some(positions.len()), self.unwelded_vertex_count())?;
        check_length("normals", normals.map(<[_]>::len), self.unwelded_vertex_count())?;
        self.topology.move_vertices(positions);
        if let Some(normals) = normals.filter(|_| !self.unwelded.normals.is_empty()) {
            self.unwelded.normals.copy_from_slice(normals);
        }
        self.rig.iter_mut().for_each(|rig| rig.rest_at(&self.topology.positions));
        (self.bounds, self.known) = (Bounds::of(&self.topology.positions), Known::default());
        (self.is_deformed, self.is_posed_on_gpu) = (true, false);
        Ok(())
    }

    /// Builds the search hierarchy now. Otherwise that waits until one pose has been searched a few times, since a
    /// single picture or a mesh in motion would never earn it back.
    pub fn build_hierarchy(&mut self) {
        if self.known.hierarchy.is_none() && self.topology.faces.len() >= MIN_FACES_FOR_HIERARCHY {
            let bounds = self.present_bounds();
            self.known.hierarchy = Some(Hierarchy::new(&mut self.topology, bounds));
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
        if self.known.scans == SCANS_BEFORE_HIERARCHY[usize::from(self.is_deformed || self.rig.is_some())] {
            self.build_hierarchy();
        }
        self.known.scans = self.known.scans.saturating_add(1);
        contour::find(&self.topology, self.known.hierarchy.as_ref(), eye, edges);
    }

    pub(crate) fn creases(&mut self, angle_deg: f32) -> (&Topology, &Creases) {
        let make = || Creases::new(&self.topology, angle_deg);
        (&self.topology, remembered(&mut self.known.creases, MAX_CREASE_ANGLES, |it| it.angle_deg == angle_deg, make))
    }

    pub(crate) fn cut(&mut self, plane: Vec4) -> (&Topology, &Cut) {
        // A plane that stands still in the world comes here through the camera, with a little rounding.
        let is_same = |cut: &Cut| (cut.plane - plane).abs().cmple(plane.abs() * 1e-6 + 1e-12).all();
        (&self.topology, remembered(&mut self.known.cuts, MAX_CUTS, is_same, || Cut::new(&self.topology, plane)))
    }

    /// A transform of the mesh, made to start from the topology's origin.
    pub(crate) fn placed_by(&self, transform: &DMat4) -> DMat4 {
        DMat4 { w_axis: *transform * self.topology.origin.as_dvec3().extend(1.0), ..*transform }
    }

    pub(crate) fn width_scale(&self, vertex: u32) -> f32 {
        self.width_scales.get(vertex as usize).copied().unwrap_or(1.0)
    }

    pub(crate) fn has_skin(&self) -> bool {
        self.rig.is_some()
    }

    /// What shaders move a welded vertex by: four joints, each above its weight in 16 bits; or its place in the
    /// host's buffer.
    pub(crate) fn pulls(&self, vertex: u32) -> [u32; 4] {
        let vertex = vertex as usize;
        let Some(rig) = self.rig.as_ref().filter(|_| !self.is_posed_on_gpu) else {
            return [self.topology.weld.firsts[vertex]; 4];
        };
        let weight = |slot: usize| u32::from((rig.weights[vertex][slot] * 65535.0 + 0.5) as u16);
        std::array::from_fn(|slot| u32::from(rig.joints[vertex][slot]) << 16 | weight(slot))
    }

    /// One transform for each joint of the skin, about the topology's origin.
    pub(crate) fn local_joints<'a>(&self, joints: &'a [Mat4]) -> impl Iterator<Item = Mat4> + use<'a> {
        let origin = self.topology.origin;
        (0..self.rig.as_ref().map_or(0, |rig| rig.reaches.len() - 1)).map(move |number| {
            let joint = joints.get(number).unwrap_or(&Mat4::IDENTITY);
            Mat4 { w_axis: *joint * origin.extend(1.0) - origin.extend(0.0), ..*joint }
        })
    }

    /// A box round the mesh under these joints, measured from the topology's origin.
    pub(crate) fn bounds_under(&self, joints: &[Mat4]) -> Bounds {
        let Some(rig) = self.rig.as_ref().filter(|_| !joints.is_empty()) else { return self.bounds };
        // A vertex is a blend of the places that its joints take it to.
        let motions = self.local_joints(joints).chain([Mat4::IDENTITY]);
        rig.reaches.iter().zip(motions).fold(Bounds::EMPTY, |bent, (reach, motion)| bent.with_moved(*reach, &motion))
    }

    pub(crate) fn present_bounds(&self) -> Bounds {
        self.bounds_under(self.rig.as_ref().map_or(&[], |rig| &rig.pose))
    }

    /// Puts the topology into the pose of these joints, if there is a skin.
    pub(crate) fn bend(&mut self, joints: &[Mat4]) {
        let local = self.local_joints(joints);
        let Some(rig) = self.rig.as_mut().filter(|rig| rig.pose != joints) else { return };
        let posed_from_rest: Vec<Mat4> = local.collect();
        self.topology.positions.clone_from(&rig.rest);
        Skinning { joints: &rig.joints, weights: &rig.weights, posed_from_rest: &posed_from_rest }
            .apply(&mut self.topology.positions, &mut []);
        (rig.pose, self.known) = (joints.to_vec(), Known::default());
    }
}

/// Finds an entry of a short list, or makes it in place of the oldest.
fn remembered<T>(list: &mut Vec<T>, most: usize, is_it: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> &T {
    let index = list.iter().position(is_it).unwrap_or_else(|| {
        list.truncate(most - 1);
        list.insert(0, make());
        0
    });
    &list[index]
}
