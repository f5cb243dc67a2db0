//! Joins the primitives of a glTF mesh into one list of vertices and triangles.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::Pod;
use glam::{Vec2, Vec3};

use super::accessor::Accessor;
use super::data::Data;
use super::materials;
use super::schema::{Int, Primitive};
use crate::build::{self, WHITE, channel_byte};
use crate::error::{Fault, Result};
use crate::{Mesh, MorphTarget, limits, parallel};

const TRIANGLES: u64 = 4;
const STRIP: u64 = 5;
const FAN: u64 = 6;

/// Joints and their weights, as a mesh keeps them.
type Influences = (Vec<[u16; 4]>, Vec<[f32; 4]>);

/// A compressed primitive, decoded.
#[derive(Default)]
pub(super) struct Unpacked<'a> {
    pub triangles: Vec<[u32; 3]>,
    pub attributes: BTreeMap<&'a str, Accessor<'static>>,
}

/// Primitives that use the same accessors, and so share their vertices.
struct Block<'a> {
    primitive: &'a Primitive,
    uv_set: Int,
    unpacked: BTreeMap<&'a str, Accessor<'static>>,
    /// The length of the accessors.
    vertex_count: usize,
    /// The stretch of the accessors that the primitives use. Some files keep all their meshes in one accessor.
    used: Range<usize>,
    /// The triangles of each primitive, in the mesh.
    runs: Vec<Range<usize>>,
}

/// The accessor of positions, if the primitive is one that has faces.
pub(super) fn surface_positions(primitive: &Primitive) -> Option<Int> {
    let has_faces = primitive.mode.is_none_or(|mode| (TRIANGLES..=FAN).contains(&mode.0));
    primitive.attributes.get("POSITION").copied().filter(|_| has_faces)
}

/// The number of triangles that a mesh claims, found without reading it.
pub(super) fn declared_triangles(data: &Data, primitives: &[Primitive]) -> Result<u64> {
    primitives.iter().try_fold(0, |sum: u64, primitive| {
        let Some(positions) = surface_positions(primitive) else { return Ok(sum) };
        let corners = primitive.indices.unwrap_or(positions).of(&data.document.accessors, "accessor")?.count.0;
        let is_list = primitive.mode.is_none_or(|mode| mode.0 == TRIANGLES);
        Ok(sum.saturating_add(if is_list { corners / 3 } else { corners.saturating_sub(2) }))
    })
}

pub(super) fn read(data: &Data, index: usize) -> Result<Mesh> {
    let json = &data.document.meshes[index];
    let mut mesh = Mesh { name: json.name.clone().unwrap_or_default(), source_index: Some(index), ..Mesh::default() };
    let mut blocks = Vec::new();
    let mut block_indices = BTreeMap::new();
    for primitive in &json.primitives {
        let Some(positions) = surface_positions(primitive) else { continue };
        let material = primitive.material.map(|index| index.of(&data.document.materials, "material")).transpose()?;
        let uv_set = material.and_then(materials::uv_set).unwrap_or_default();
        let draco_view = primitive.extensions.draco.as_ref().map(|draco| draco.buffer_view);

        let Unpacked { triangles, attributes } = unpack(data, primitive, positions)?;
        let key = (&primitive.attributes, &primitive.targets, uv_set, draco_view);
        let index = *block_indices.entry(key).or_insert(blocks.len());
        if index == blocks.len() {
            let vertex_count = match attributes.get("POSITION") {
                Some(positions) => positions.count,
                None => positions.of(&data.document.accessors, "accessor")?.count.get(),
            };
            blocks.push(Block { primitive, uv_set, unpacked: attributes, vertex_count, used: 0..0, runs: Vec::new() });
        }
        blocks[index].add_run(&triangles, mesh.triangles.len())?;
        mesh.push_run(triangles.len(), primitive.material.map(Int::get));
        append(&mut mesh.triangles, triangles);
        limits::check_triangles(mesh.triangles.len() as u64)?;
    }

    for block in blocks.iter().filter(|block| !block.used.is_empty()) {
        let shift = (mesh.positions.len() as u32).wrapping_sub(block.used.start as u32);
        for run in block.runs.iter().filter(|_| shift != 0) {
            mesh.triangles[run.clone()]
                .as_flattened_mut()
                .iter_mut()
                .for_each(|index| *index = index.wrapping_add(shift));
        }
        block.append_vertices(data, &mut mesh)?;
    }
    pad_attributes(data, &mut mesh)?;
    build::finish(&mut mesh, &[]);
    Ok(mesh)
}

/// A primitive's triangles, and those of its attributes that are compressed with them.
pub(super) fn unpack<'a>(data: &Data, primitive: &'a Primitive, positions: Int) -> Result<Unpacked<'a>> {
    #[cfg(feature = "draco")]
    if let Some(draco) = &primitive.extensions.draco {
        return super::draco::unpack(data, primitive, draco);
    }
    let corners = match primitive.indices {
        Some(indices) => data.indices(&data.accessor(indices, 0)?)?,
        None => {
            let count = data.accessor(positions, 0)?.count;
            data.budget.spend(count as u64, size_of::<u32>())?;
            (0..count as u32).collect()
        }
    };
    let triangles = match primitive.mode.map(|mode| mode.0) {
        Some(STRIP) => build::strip_triangles(&corners).collect(),
        Some(FAN) => corners.windows(2).skip(1).map(|side| [corners[0], side[0], side[1]]).collect(),
        _ => build::list_triangles(corners),
    };
    Ok(Unpacked { triangles, ..Unpacked::default() })
}

impl Block<'_> {
    fn add_run(&mut self, triangles: &[[u32; 3]], start: usize) -> Result<()> {
        if triangles.is_empty() {
            return Ok(());
        }
        let (mut least, mut greatest) = (u32::MAX, 0);
        parallel::in_turn(triangles.len(), |batch| {
            for &[a, b, c] in &triangles[batch] {
                (least, greatest) = (least.min(a).min(b).min(c), greatest.max(a).max(b).max(c));
            }
        });
        if greatest as usize >= self.vertex_count {
            let count = self.vertex_count;
            return Err(Fault::invalid(format!("a primitive uses vertex {greatest}, but only {count} exist")));
        }
        let least = if self.used.is_empty() { least as usize } else { self.used.start.min(least as usize) };
        self.used = least..self.used.end.max(greatest as usize + 1);
        self.runs.push(start..start + triangles.len());
        Ok(())
    }

    /// The used stretch of an accessor; empty for `None`.
    fn read<const N: usize>(&self, data: &Data, index: Option<&Int>, default: [f32; N]) -> Result<Vec<[f32; N]>> {
        let Some(&index) = index else { return Ok(Vec::new()) };
        let is_positions = self.primitive.attributes.get("POSITION") == Some(&index);
        let accessor = data.accessor(index, if is_positions { 0 } else { self.vertex_count })?;
        data.floats(&accessor, self.used.clone(), default)
    }

    fn attribute<const N: usize>(&self, data: &Data, name: &str, default: [f32; N]) -> Result<Vec<[f32; N]>> {
        match self.unpacked.get(name) {
            Some(accessor) => data.floats(accessor, self.used.clone(), default),
            None => self.read(data, self.primitive.attributes.get(name), default),
        }
    }

    fn append_vertices(&self, data: &Data, mesh: &mut Mesh) -> Result<()> {
        let start = mesh.positions.len();
        let append_vectors = |target: &mut Vec<Vec3>, values| append_at(data, target, start, values, Vec3::ZERO);
        append_vectors(&mut mesh.positions, self.attribute(data, "POSITION", [0.0; 3])?)?;
        append_vectors(&mut mesh.normals, self.attribute(data, "NORMAL", [0.0; 3])?)?;
        let uvs = self.attribute(data, &format!("TEXCOORD_{}", self.uv_set.0), [0.0; 2])?;
        append_at(data, &mut mesh.uvs, start, uvs, Vec2::ZERO)?;

        let colors = self.attribute(data, "COLOR_0", [1.0; 4])?.into_iter().map(|[red, green, blue, alpha]| {
            let [red, green, blue] = [red, green, blue].map(fast_srgb8::f32_to_srgb8);
            [red, green, blue, channel_byte(alpha.into())]
        });
        append_at(data, &mut mesh.colors, start, colors.collect(), WHITE)?;

        let mut width_scales = self.attribute(data, "_OUTLINE_WIDTH", [1.0])?;
        for [scale] in &mut width_scales {
            *scale = if scale.is_finite() { scale.max(0.0) } else { 1.0 };
        }
        append_at(data, &mut mesh.width_scales, start, width_scales, 1.0)?;

        let (joints, weights) = self.influences(data)?;
        append_at(data, &mut mesh.joints, start, joints, [0; 4])?;
        append_at(data, &mut mesh.joint_weights, start, weights, [0.0; 4])?;

        let targets = &self.primitive.targets;
        // Each is booked as it is read, but that would refuse thousands of them only after filling the memory.
        limits::check_unpacked_size(targets.len() as u64 * self.used.len() as u64 * size_of::<Vec3>() as u64)?;
        mesh.morph_targets.resize(mesh.morph_targets.len().max(targets.len()), MorphTarget::default());
        for (target, accessors) in mesh.morph_targets.iter_mut().zip(targets) {
            for (name, deltas) in [("POSITION", &mut target.position_deltas), ("NORMAL", &mut target.normal_deltas)] {
                let values = self.read(data, accessors.get(name), [0.0; 3])?;
                if values.iter().any(|delta| *delta != [0.0; 3]) {
                    append_vectors(deltas, values)?;
                }
            }
        }
        Ok(())
    }

    /// The four joints that pull hardest on each vertex, and their weights.
    fn influences(&self, data: &Data) -> Result<Influences> {
        let (mut joints, mut weights) = (Vec::new(), Vec::new());
        for set in 0.. {
            let set_joints = self.attribute(data, &format!("JOINTS_{set}"), [0.0; 4])?;
            let set_weights = self.attribute(data, &format!("WEIGHTS_{set}"), [0.0; 4])?;
            if set_joints.is_empty() || set_weights.is_empty() {
                break;
            }
            joints.resize(set_joints.len(), [0; 4]);
            weights.resize(set_joints.len(), [0.0_f32; 4]);
            let pulls = set_joints.as_flattened().iter().zip(set_weights.as_flattened());
            for (place, (&joint, &weight)) in pulls.enumerate().filter(|(_, (_, weight))| weight.is_normal()) {
                let (joints, weights) = (&mut joints[place / 4], &mut weights[place / 4]);
                let weakest =
                    (1..4).fold(0, |weakest, slot| if weights[slot] < weights[weakest] { slot } else { weakest });
                if weight > weights[weakest] {
                    (joints[weakest], weights[weakest]) = (joint as u16, weight);
                }
            }
        }
        for weights in &mut weights {
            let sum = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            *weights = weights.map(|weight| weight / sum);
        }
        Ok((joints, weights))
    }
}

/// Appends `values`, if there are any, after padding `target` for earlier primitives that lack the attribute.
fn append_at<S: Pod, T: Pod>(data: &Data, target: &mut Vec<T>, start: usize, values: Vec<S>, fill: T) -> Result<()> {
    if !values.is_empty() {
        pad(data, target, start, fill)?;
        append(target, bytemuck::cast_vec(values));
    }
    Ok(())
}

/// Most meshes have one primitive, whose lists need no copying.
fn append<T: Copy>(target: &mut Vec<T>, values: Vec<T>) {
    if target.is_empty() { *target = values } else { target.extend_from_slice(&values) }
}

fn pad<T: Copy>(data: &Data, values: &mut Vec<T>, length: usize, fill: T) -> Result<()> {
    data.budget.spend((length - values.len()) as u64, size_of::<T>())?;
    values.resize(length, fill);
    Ok(())
}

/// Pads each attribute that some primitives have for the later ones that lack it.
fn pad_attributes(data: &Data, mesh: &mut Mesh) -> Result<()> {
    fn complete<T: Copy>(data: &Data, values: &mut Vec<T>, length: usize, fill: T) -> Result<()> {
        if values.is_empty() { Ok(()) } else { pad(data, values, length, fill) }
    }
    let length = mesh.positions.len();
    complete(data, &mut mesh.normals, length, Vec3::ZERO)?;
    complete(data, &mut mesh.uvs, length, Vec2::ZERO)?;
    complete(data, &mut mesh.colors, length, WHITE)?;
    complete(data, &mut mesh.width_scales, length, 1.0)?;
    complete(data, &mut mesh.joints, length, [0; 4])?;
    complete(data, &mut mesh.joint_weights, length, [0.0; 4])?;
    let mut deltas =
        mesh.morph_targets.iter_mut().flat_map(|target| [&mut target.position_deltas, &mut target.normal_deltas]);
    deltas.try_for_each(|deltas| complete(data, deltas, length, Vec3::ZERO))
}
