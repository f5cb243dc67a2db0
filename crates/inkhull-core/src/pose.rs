//! Moves vertices by morph targets and by joints. Apply the morphs first, as glTF and three.js do.

use glam::{Mat4, Vec3, Vec3A};

/// Adds `weight` times each of a morph target's `deltas` to `values`, which are positions or normals.
///
/// Values past the end of `deltas` stay as they are. Normals are left for the caller to normalize.
pub fn add_morph(values: &mut [Vec3], deltas: &[Vec3], weight: f32) {
    if weight != 0.0 {
        // As plain floats the loop is vectorised across vertices.
        let values: &mut [f32] = bytemuck::cast_slice_mut(values);
        for (value, delta) in values.iter_mut().zip(bytemuck::cast_slice::<_, f32>(deltas)) {
            *value += weight * delta;
        }
    }
}

/// Mixes each vertex's joints and weights into its key, for [`MeshData::weld_keys`](crate::MeshData::weld_keys).
///
/// Keys start at 0. They are hashes, which is enough because only those of vertices at one place are ever compared.
pub fn key_by_skin(keys: &mut [u32], joints: &[[u16; 4]], weights: &[[f32; 4]]) {
    for ((key, joints), weights) in keys.iter_mut().zip(joints).zip(weights) {
        // Neither the order of the joints nor a joint without weight changes the motion.
        let pulls = joints.iter().zip(weights).map(|(&joint, weight)| match (weight * 65535.0).round() as u16 {
            0 => 0,
            weight => mix(u32::from(joint), u32::from(weight)),
        });
        *key = pulls.fold(*key, u32::wrapping_add);
    }
}

/// Mixes the `deltas` of the morph target with this `number` into the keys, as [`key_by_skin`] does for a skin.
pub fn key_by_morph(keys: &mut [u32], number: usize, deltas: &[Vec3]) {
    for (key, delta) in keys.iter_mut().zip(deltas).filter(|(_, delta)| **delta != Vec3::ZERO) {
        // Adding 0 makes -0 equal to 0.
        *key = (*delta + 0.0).to_array().map(f32::to_bits).into_iter().fold(mix(*key, number as u32), mix);
    }
}

/// The finaliser of SplitMix64, over both words.
fn mix(hash: u32, word: u32) -> u32 {
    let bits = (u64::from(hash) << 32 | u64::from(word)).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
}

/// Linear blend skinning, with up to four joints for each vertex.
#[derive(Clone, Copy, Debug)]
pub struct Skinning<'a> {
    /// For each vertex, indices into `posed_from_rest`. One out of range counts as a joint that has not moved.
    pub joints: &'a [[u16; 4]],
    /// The pull of each of `joints`, summing to 1. Where all four are 0 the vertex stays.
    pub weights: &'a [[f32; 4]],
    /// The motion of each joint, as an affine transform in the mesh's space.
    pub posed_from_rest: &'a [Mat4],
}

impl Skinning<'_> {
    /// Moves `positions`, and turns `normals`, in place. `normals` may be empty.
    ///
    /// Normals come out as unit vectors, square to the surface under any scale. One whose joints have collapsed to
    /// a point keeps its direction.
    pub fn apply(&self, positions: &mut [Vec3], normals: &mut [Vec3]) {
        let mut normals = normals.iter_mut();
        for ((position, joints), weights) in positions.iter_mut().zip(self.joints).zip(self.weights) {
            let matrix = self.blend(joints, weights);
            *position = matrix.transform_point3a((*position).into()).into();
            if let Some(normal) = normals.next() {
                let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3A::from_vec4);
                // The cofactor matrix, which follows the triangles' winding and needs no inverse.
                let turned = y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z;
                *normal = turned.try_normalize().map_or_else(|| normal.normalize_or(Vec3::Y), Vec3::from);
            }
        }
    }

    #[inline]
    fn blend(&self, joints: &[u16; 4], weights: &[f32; 4]) -> Mat4 {
        if *weights == [0.0; 4] {
            return Mat4::IDENTITY;
        }
        let pull = |slot: usize| {
            *self.posed_from_rest.get(usize::from(joints[slot])).unwrap_or(&Mat4::IDENTITY) * weights[slot]
        };
        let first_two = pull(0) + pull(1);
        if weights[2] == 0.0 && weights[3] == 0.0 { first_two } else { first_two + (pull(2) + pull(3)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skin(joints: [u16; 4], weights: [f32; 4], posed_from_rest: &[Mat4], normal: Vec3) -> (Vec3, Vec3) {
        let (mut positions, mut normals) = ([Vec3::X], [normal]);
        Skinning { joints: &[joints], weights: &[weights], posed_from_rest }.apply(&mut positions, &mut normals);
        (positions[0], normals[0])
    }

    #[test]
    fn a_morph_adds_its_share_of_each_delta() {
        let mut values = [Vec3::X, Vec3::Y];
        add_morph(&mut values, &[Vec3::new(0.0, 2.0, 4.0)], 0.25);
        assert_eq!(values, [Vec3::new(1.0, 0.5, 1.0), Vec3::Y]);
    }

    #[test]
    fn keys_are_equal_only_where_vertices_move_together() {
        let mut keys = [0; 5];
        let weights = [[0.25, 0.75, 0.0, 0.0], [0.75, 0.25, 0.0, 0.0]];
        let joints = [[1, 2, 0, 0], [2, 1, 9, 9], [1, 2, 0, 0], [1, 2, 0, 0], [1, 2, 0, 0]];
        key_by_skin(&mut keys, &joints, &[0, 1, 1, 0, 0].map(|which| weights[which]));
        key_by_morph(&mut keys, 0, &[Vec3::ZERO, -Vec3::ZERO, Vec3::ZERO, Vec3::X, Vec3::ZERO]);
        key_by_morph(&mut keys, 1, &[Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, Vec3::X]);
        assert_eq!(keys[0], keys[1]);
        assert_eq!(std::collections::HashSet::from(keys).len(), 4);
    }

    #[test]
    fn a_vertex_between_two_joints_moves_halfway() {
        let joints = [Mat4::IDENTITY, Mat4::from_rotation_z(std::f32::consts::FRAC_PI_2)];
        let (position, normal) = skin([0, 1, 0, 0], [0.5, 0.5, 0.0, 0.0], &joints, Vec3::X);
        assert!(position.abs_diff_eq(Vec3::new(0.5, 0.5, 0.0), 1e-6));
        assert!(normal.abs_diff_eq(Vec3::new(1.0, 1.0, 0.0).normalize(), 1e-6));
    }

    #[test]
    fn normals_stay_square_to_a_stretched_surface() {
        let stretch = Mat4::from_scale(Vec3::new(4.0, 1.0, 1.0));
        let (_, normal) = skin([0; 4], [1.0, 0.0, 0.0, 0.0], &[stretch], Vec3::new(1.0, 1.0, 0.0));
        assert!(normal.abs_diff_eq(Vec3::new(1.0, 4.0, 0.0).normalize(), 1e-6));
    }

    #[test]
    fn a_vertex_without_a_usable_joint_stays() {
        let away = [Mat4::from_translation(Vec3::Y)];
        assert_eq!(skin([0; 4], [0.0; 4], &away, Vec3::Z), (Vec3::X, Vec3::Z));
        assert_eq!(skin([7, 0, 0, 0], [1.0, 0.0, 0.0, 0.0], &away, Vec3::Z), (Vec3::X, Vec3::Z));
    }
}
