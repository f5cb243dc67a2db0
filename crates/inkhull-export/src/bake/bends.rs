//! Keeps a skinned shell clear of its faces through the file's own clips.
//!
//! A joint carries a vertex's offset along, while the faces between two joints turn by another angle. In a deep bend
//! the offset would lie along such a face, and the line would vanish there. So each offset is leant until it clears
//! its faces in a sample of poses, by projecting it on the limits that it breaks.

use glam::{DMat3, DMat4, Mat3, Mat3A, Mat4, Vec3, Vec3A};
use inkhull_scene::{ClipChoice, PoseOptions, Scene};

use super::shell::{MAX_MITRE, Shell};
use super::surface::Surface;

const POSE_COUNT: usize = 32;
/// Bounds the poses of a large mesh.
const MAX_POSED_FACES: usize = 2_000_000;
/// In widths: the clearance that is wanted in any pose, and the least that is kept at rest.
const BENT_CLEARANCE: f32 = 0.5;
const REST_CLEARANCE: f32 = 0.85;
/// A face that is turned further from the offset than this cosine has folded over, and is out of sight.
const FOLDED_COSINE: f32 = -0.3;

/// The motion of each joint, into the world but for a shift.
pub(super) type Pose = Vec<Mat4>;

/// For each of the document's meshes, poses from all over the clips; none if it has no skin.
pub(super) fn sample_poses(scene: &Scene, mesh_count: usize) -> Vec<Vec<Pose>> {
    let mut poses = vec![Vec::new(); mesh_count];
    for sample in (0..POSE_COUNT).filter(|_| !scene.clips.is_empty() && !scene.skins.is_empty()) {
        let index = sample * scene.clips.len() / POSE_COUNT;
        // Steps of the golden ratio spread evenly, however few of them fall to one clip.
        let time_s = (sample as f64 * 0.618_034).fract() * scene.clips[index].duration_s;
        let options = PoseOptions { clip: Some(ClipChoice::At(index)), time_s, ..PoseOptions::default() };
        for placement in scene.pose(&options).unwrap_or_default() {
            let Some((mesh, deformation)) = scene.meshes[placement.mesh].source_index.zip(placement.deformation) else {
                continue;
            };
            let world_from_mesh = DMat4::from_mat3(DMat3::from_mat4(placement.world_from_mesh)).as_mat4();
            if poses[mesh].len() == sample && !deformation.posed_from_rest.is_empty() {
                poses[mesh].push(deformation.posed_from_rest.iter().map(|&motion| world_from_mesh * motion).collect());
            }
        }
    }
    poses
}

/// What to add to each of the shell's `offsets`, which are in the even space, as the welded vertices at `rest` are.
pub(super) fn leans(
    shell: &Shell,
    offsets: &[Vec3],
    rest: &[Vec3A],
    surface: &Surface,
    mesh_from_even: Mat3,
    poses: &[Pose],
) -> Vec<Vec3> {
    let (faces, firsts) = (surface.topology.faces(), &surface.topology.weld().firsts);
    let normal_of =
        |[a, b, c]: [Vec3A; 3]| (b - a).normalize_or_zero().cross((c - a).normalize_or_zero()).normalize_or_zero();
    let pulls = |vertex: u32| {
        let at = firsts[vertex as usize] as usize;
        surface.influences.iter().flat_map(move |(joints, weights)| joints[at].into_iter().zip(weights[at]))
    };
    let bends =
        |&face: &usize| !poses.is_empty() && faces[face][1..].iter().any(|&it| pulls(it).ne(pulls(faces[face][0])));
    let bending: Vec<usize> = (0..faces.len()).filter(bends).collect();

    // A vertex of the shell, a unit direction, and how far along it the offset must reach.
    let mut limits: Vec<(usize, Vec3, f32)> = Vec::new();
    for pose in poses.iter().step_by(bending.len() * poses.len() / MAX_POSED_FACES + 1) {
        for &face in &bending {
            let motions = faces[face].map(|vertex| {
                let pulling = pulls(vertex).filter(|&(_, weight)| weight > 0.0);
                pulling.filter_map(|(joint, weight)| Some(*pose.get(usize::from(joint))? * weight)).sum::<Mat4>()
            });
            let place = |slot: usize| surface.positions[firsts[faces[face][slot] as usize] as usize].into();
            let normal = normal_of([0, 1, 2].map(|slot| motions[slot].transform_point3a(place(slot))));
            for (motion, vertex) in motions.into_iter().zip(shell.vertices_of(face)) {
                let motion = Mat3A::from_mat4(motion) * Mat3A::from(mesh_from_even);
                let outward =
                    Vec3::from(motion.transpose() * normal * motion.determinant().signum()).normalize_or_zero();
                let clearance = outward.dot(offsets[vertex]);
                if outward != Vec3::ZERO && (FOLDED_COSINE..BENT_CLEARANCE).contains(&clearance) {
                    limits.push((vertex, outward, BENT_CLEARANCE));
                }
            }
        }
    }
    if limits.is_empty() {
        return vec![Vec3::ZERO; offsets.len()];
    }
    // These come last, so that they win where not all can be met.
    for (face, vertices) in faces.iter().enumerate() {
        let normal = Vec3::from(normal_of(vertices.map(|vertex| rest[vertex as usize])));
        limits.extend(shell.vertices_of(face).map(|at| (at, normal, normal.dot(offsets[at]).min(REST_CLEARANCE))));
    }
    let mut leant = offsets.to_vec();
    for &(vertex, outward, clearance) in [&limits; 4].into_iter().flatten() {
        let lack = clearance - outward.dot(leant[vertex]);
        if lack > 0.0 {
            leant[vertex] = (leant[vertex] + outward * lack).clamp_length_max(MAX_MITRE);
        }
    }
    leant.into_iter().zip(offsets).map(|(leant, offset)| leant - offset).collect()
}
