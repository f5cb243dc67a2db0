//! 3MF: the core format, with colours, textures and objects in other parts of the package.

mod model;
mod package;

use foldhash::{HashMap, HashSet};
use glam::{DMat4, DVec3, Vec2};

use self::model::{Object, ObjectKey, Reference, Resources};
use self::package::Package;
use crate::build::{self, WHITE};
use crate::error::{Fault, Result, quote};
use crate::images::{self, Encoded};
use crate::load::Context;
use crate::{Node, Scene, UpAxis, limits};

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Scene> {
    let mut package = Package::open(bytes, context.budget)?;
    let root = package.root_model()?;
    let mut resources = Resources::default();
    let build = model::read(&root, &package.read(&root)?, &mut resources)?;

    // Only the root part may refer to others.
    let components = resources.objects.values().flat_map(|object| &object.components);
    let parts: HashSet<_> = components.chain(&build).map(|reference| reference.object.0.clone()).collect();
    let mut parts: Vec<_> = parts.into_iter().filter(|part| *part != root).collect();
    parts.sort_unstable();
    for part in parts {
        model::read(&part, &package.read(&part)?, &mut resources)?;
    }
    if resources.has_beams {
        context.warn("beam lattices are not drawn");
    }

    let size = measure(&build, &resources, &mut HashMap::default(), 1)?;
    limits::check_triangles(size.triangles)?;
    context.budget.spend(size.node_bytes, 1)?;

    let mut encoded = Vec::new();
    for part in &resources.textures {
        let label = format!("the texture {}", quote(part));
        if !package.has(part) {
            context.warn(format!("{label} is missing; drawing without it"));
        }
        let bytes = package.has(part).then(|| package.read(part)).transpose()?;
        encoded.push(bytes.map(|bytes| Encoded { label, bytes: bytes.into() }));
    }
    let (materials, images) = images::plain_materials(&encoded, context)?;
    let mut scene = Scene { materials, images, up: UpAxis::Z, ..Scene::default() };
    add_nodes(&build, &mut resources, &mut scene);
    Ok(scene)
}

/// What a list of objects unfolds to.
#[derive(Clone, Copy, Default)]
struct Size {
    triangles: u64,
    node_bytes: u64,
    levels: usize,
}

/// Components can double at every level, so they are counted before they are unfolded.
///
/// `known` has `None` for the objects that are being measured.
fn measure<'a>(
    references: &'a [Reference],
    resources: &'a Resources,
    known: &mut HashMap<&'a ObjectKey, Option<Size>>,
    level: usize,
) -> Result<Size> {
    let mut total = Size::default();
    for Reference { object: key, .. } in references {
        limits::check_node_levels(level)?;
        let fault = |problem| Fault::invalid(format!("object {} of its part {} {problem}", key.1, quote(&key.0)));
        let object = resources.objects.get(key).ok_or_else(|| fault("is used, but does not exist"))?;
        let below = match known.insert(key, None) {
            Some(size) => size.ok_or_else(|| fault("contains itself, in a cycle"))?,
            None => measure(&object.components, resources, known, level + 1)?,
        };
        known.insert(key, Some(below));
        let own_bytes = (size_of::<Node>() + object.name.len()) as u64;
        total.triangles =
            total.triangles.saturating_add(below.triangles).saturating_add(object.mesh.triangles.len() as u64);
        total.node_bytes = total.node_bytes.saturating_add(below.node_bytes).saturating_add(own_bytes);
        total.levels = total.levels.max(below.levels + 1);
    }
    limits::check_node_levels(total.levels).map(|()| total)
}

/// Unfolds a build that has been measured.
fn add_nodes(build: &[Reference], resources: &mut Resources, scene: &mut Scene) {
    let mut objects: Vec<_> = resources.objects.iter_mut().collect();
    objects.sort_unstable_by_key(|(key, _)| *key);
    let mut meshes = HashMap::default();
    for (key, object) in objects.into_iter().filter(|(_, object)| !object.mesh.triangles.is_empty()) {
        meshes.insert(key.clone(), (scene.meshes.len(), add_mesh(object, scene)));
    }

    let mut stack: Vec<_> = build.iter().rev().map(|reference| (reference, None)).collect();
    while let Some((reference, parent)) = stack.pop() {
        let object = &resources.objects[&reference.object];
        let mesh = meshes.get(&reference.object);
        stack.extend(object.components.iter().rev().map(|component| (component, Some(scene.nodes.len()))));
        // The offset goes in an instance, where it does not move the node's children.
        let offset =
            mesh.filter(|(_, origin)| *origin != DVec3::ZERO).map(|(_, origin)| DMat4::from_translation(*origin));
        scene.nodes.push(Node {
            name: object.name.clone(),
            parent,
            parent_from_node: reference.parent_from_object,
            mesh: mesh.map(|(index, _)| *index),
            instances: offset.into_iter().collect(),
            ..Node::default()
        });
    }
}

/// Moves the object's triangles into the scene, and returns the origin that their positions are measured from.
fn add_mesh(object: &mut Object, scene: &mut Scene) -> DVec3 {
    let (mut mesh, mut corners) = (std::mem::take(&mut object.mesh), std::mem::take(&mut object.corners));
    mesh.name.clone_from(&object.name);
    let origin;
    (mesh.positions, origin) = build::recenter(&std::mem::take(&mut object.positions), &mesh.triangles);
    build::complete(&mut corners.colors, mesh.triangles.len() * 3, WHITE);
    build::complete(&mut corners.uvs, mesh.triangles.len() * 3, Vec2::ZERO);
    corners.apply(&mut mesh);
    build::finish(&mut mesh, &[]);
    build::color_by_vertices(&mut mesh, &mut scene.materials);
    scene.meshes.push(mesh);
    origin
}
