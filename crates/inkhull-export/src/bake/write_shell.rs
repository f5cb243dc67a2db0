//! Adds a shell to each mesh as one more primitive, with the mesh's own joints and morph targets.

use glam::{DMat3, Mat3, Vec3, Vec3A};
use inkhull_core::{Across, Color};
use inkhull_scene::{GltfSource, SourcePrimitive};
use serde_json::{Value, json};

use super::document::{self, Document, FLOAT, Object, UNSIGNED_SHORT};
use super::shell::Shell;
use super::surface::{Influences, Surface};
use super::survey::Survey;
use super::{BakeError, bends, seams};

pub(super) const MATERIAL_NAME: &str = "inkhull outline";
/// A vertex that a morph target moves by less than this many widths stays, which keeps the target sparse.
const MIN_DELTA: f32 = 1e-3;

/// Returns the triangle count of each shell.
pub(super) fn add<'a>(
    document: &mut Document,
    source: &'a GltfSource,
    survey: &Survey,
    width_units: f64,
    color: Color,
) -> Result<Vec<usize>, BakeError> {
    let (mut triangle_counts, mut is_any_skinned) = (Vec::new(), false);
    let solid_part = |(mesh, primitives): (usize, &'a Vec<SourcePrimitive>)| {
        Surface::new(primitives.iter().filter(|it| survey.is_solid(mesh, it)).collect(), &survey.materials)
    };
    let surfaces = source.meshes.iter().enumerate().map(solid_part).collect::<Result<Vec<_>, _>>()?;
    let neighbours = seams::neighbours(&surfaces, &survey.world_from_meshes);
    for (mesh, (surface, across)) in surfaces.iter().zip(neighbours).enumerate() {
        if surface.topology.face_count() == 0 {
            continue;
        }
        let world_from_mesh = DMat3::from_mat4(survey.world_from_meshes[mesh]);
        // Negative for a mirrored mesh, whose faces the even space then turns the right way again.
        let scale = world_from_mesh.determinant().cbrt();
        let target_counts =
            document.primitives[mesh].iter().map(|it| it.get::<Vec<Object>>("targets").map(|it| it.len()));
        let target_count = target_counts.collect::<Result<Vec<_>, _>>()?.into_iter().max().unwrap_or(0);
        let shape =
            Shape { even_from_mesh: (world_from_mesh / scale).as_mat3(), width: (width_units / scale.abs()) as f32 };
        let (primitive, triangle_count) =
            primitive(document, surface, across, shape, &survey.poses[mesh], target_count)?;
        document.primitives[mesh].push(primitive);
        triangle_counts.push(triangle_count);
        is_any_skinned |= !surface.influences.is_empty();
    }
    if !triangle_counts.is_empty() {
        add_material(document, color, is_any_skinned)?;
    }
    Ok(triangle_counts)
}

/// The stretch under which a shell is even, and its thickness there.
#[derive(Clone, Copy)]
struct Shape {
    even_from_mesh: Mat3,
    width: f32,
}

fn primitive(
    document: &mut Document,
    surface: &Surface,
    across: Vec<Across>,
    Shape { even_from_mesh, width }: Shape,
    poses: &[bends::Pose],
    target_count: usize,
) -> Result<(Object, usize), BakeError> {
    let weld = surface.topology.weld();
    let stretched = |at: Vec3| Vec3A::from(even_from_mesh * at);
    let rest: Vec<Vec3A> =
        weld.firsts.iter().map(|&at| stretched(surface.positions[at as usize] - weld.centre)).collect();
    let shell = Shell::new(surface.topology.faces(), across, &rest);
    let sources: Vec<usize> = shell.bases.iter().map(|&base| weld.firsts[base as usize] as usize).collect();
    let (mesh_from_even, scales) = (even_from_mesh.inverse(), surface.width_scales());
    let in_mesh = |source: usize, offset: Vec3| mesh_from_even * offset * (width * scales[source]);
    let offsets = shell.offsets(&rest);

    let leans = bends::leans(&shell, &offsets, &rest, surface, mesh_from_even, poses);
    let place = |at: usize| surface.positions[sources[at]] + in_mesh(sources[at], offsets[at] + leans[at]);
    let positions: Vec<Vec3> = (0..sources.len()).map(place).collect();
    if !positions.iter().all(|position| position.is_finite()) {
        return Err(BakeError::Width);
    }
    let mut attributes = json!({ "POSITION": document.add_positions(&positions) });
    for (set, (joints, weights)) in tidy_influences(&surface.influences, &sources).iter().enumerate() {
        attributes[format!("JOINTS_{set}")] = document.add_attribute(joints, UNSIGNED_SHORT, "VEC4").into();
        attributes[format!("WEIGHTS_{set}")] = document.add_attribute(weights, FLOAT, "VEC4").into();
    }

    // A morph turns faces as well as moving them, so the shell is worked out anew on each target.
    let target = |number| {
        let mut deltas = surface.deltas(number);
        deltas.iter_mut().filter(|delta| !delta.is_finite()).for_each(|delta| *delta = Vec3::ZERO);
        let morphed = rest.iter().zip(&weld.firsts).map(|(&point, &at)| point + stretched(deltas[at as usize]));
        let turned =
            deltas.iter().any(|&delta| delta != Vec3::ZERO).then(|| shell.offsets(&morphed.collect::<Vec<_>>()));
        let turns = turned.as_ref().unwrap_or(&offsets).iter().zip(&offsets).map(|(&turned, &offset)| turned - offset);
        let delta = |(&source, turn): (&usize, Vec3)| {
            deltas[source] + if turn.length() > MIN_DELTA { in_mesh(source, turn) } else { Vec3::ZERO }
        };
        json!({ "POSITION": document.add_positions(&sources.iter().zip(turns).map(delta).collect::<Vec<_>>()) })
    };
    let targets: Vec<Value> = (0..target_count).map(target).collect();

    let mut primitive = Object::default();
    primitive.set("attributes", attributes);
    primitive.set("indices", document.add_triangles(&shell.triangles));
    primitive.set("material", document.materials.len());
    if !targets.is_empty() {
        primitive.set("targets", targets);
    }
    Ok((primitive, shell.triangles.len()))
}

/// The influences of the vertices `sources` as glTF demands them: each joint once, and weights that sum to 1.
fn tidy_influences(sets: &[Influences], sources: &[usize]) -> Vec<Influences> {
    let (mut tidy, mut pulls) = (vec![Influences::default(); sets.len()], Vec::<(u16, f32)>::new());
    for &source in sources.iter().filter(|_| !sets.is_empty()) {
        pulls.clear();
        let all = sets.iter().flat_map(|(joints, weights)| joints[source].into_iter().zip(weights[source]));
        for (joint, weight) in all.filter(|&(_, weight)| weight > 0.0 && weight.is_normal()) {
            match pulls.iter_mut().find(|(known, _)| *known == joint) {
                Some((_, sum)) => *sum += weight,
                None => pulls.push((joint, weight)),
            }
        }
        if pulls.is_empty() {
            pulls.push((sets[0].0[source][0], 1.0));
        }
        let sum: f32 = pulls.iter().map(|(_, weight)| weight).sum();
        pulls.resize(sets.len() * 4, (0, 0.0));
        for ((joints, weights), pulls) in tidy.iter_mut().zip(pulls.as_chunks::<4>().0) {
            joints.push(pulls.map(|(joint, _)| joint));
            weights.push(pulls.map(|(_, weight)| weight / sum));
        }
    }
    tidy
}

/// Some viewers draw nothing that is both skinned and unlit. Rough black metal that glows is as good as flat in all.
fn add_material(
    document: &mut Document,
    Color([red, green, blue, alpha]): Color,
    is_skinned: bool,
) -> Result<(), BakeError> {
    let ([red, green, blue], alpha) = ([red, green, blue].map(fast_srgb8::srgb8_to_f32), f32::from(alpha) / 255.0);
    let mut material = if is_skinned {
        json!({
            "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, alpha], "metallicFactor": 1, "roughnessFactor": 1 },
            "emissiveFactor": [red, green, blue],
        })
    } else {
        document.use_extension("KHR_materials_unlit")?;
        json!({
            "pbrMetallicRoughness": { "baseColorFactor": [red, green, blue, alpha], "metallicFactor": 0 },
            "extensions": { "KHR_materials_unlit": {} },
        })
    };
    material["name"] = MATERIAL_NAME.into();
    if alpha < 1.0 {
        material["alphaMode"] = "BLEND".into();
    }
    document::push(&mut document.materials, material, true);
    Ok(())
}
