//! What the scene says about the document's meshes: how large each is shown, and which surfaces can have a shell.

use std::collections::{BTreeMap, HashMap};

use glam::DMat4;
use inkhull_scene::{AlphaMode, GltfSource, Material, Mesh, Placement, Primitive, Scene, SourcePrimitive};

use super::bends::{self, Pose};
use super::document::{Document, Object};

/// A shell shows through a blended surface that is fainter than this.
const SOLID_ALPHA: f32 = 0.9;
/// Copies of a mesh whose sizes differ by more than this factor are worth a warning.
const EVEN_SCALES: f64 = 1.5;

pub(super) struct Survey {
    pub materials: Vec<Material>,
    /// For each of the document's meshes, a transform that can be inverted.
    pub world_from_meshes: Vec<DMat4>,
    pub poses: Vec<Vec<Pose>>,
    pub passed_over: Vec<String>,
    pub warnings: Vec<String>,
    /// By mesh and material: why it gets no shell.
    faults: HashMap<(usize, usize), Option<&'static str>>,
}

impl Survey {
    pub fn new(mut scene: Scene, source: &GltfSource, document: &Document) -> Self {
        let mut warnings = Vec::new();
        let world_from_meshes = typical_transforms(&scene, source.meshes.len(), document, &mut warnings);
        let mut faults = HashMap::new();
        note_holes(&scene, "cut out by its texture", &mut faults);
        // As a mask, a blended material is a hole wherever it is not solid.
        for material in scene.materials.iter_mut().filter(|material| material.alpha == AlphaMode::Blend) {
            material.alpha = AlphaMode::Mask(SOLID_ALPHA);
        }
        note_holes(&scene, "see-through", &mut faults);

        let mut passed_over = BTreeMap::new();
        for (mesh, primitives) in source.meshes.iter().enumerate() {
            for index in primitives.iter().filter_map(|primitive| primitive.material) {
                let Some(material) = scene.materials.get(index) else { continue };
                // No texture was looked at for a mesh that is not shown.
                let unseen = (material.alpha != AlphaMode::Opaque).then_some("perhaps cut out or see-through");
                passed_over.extend(faults.entry((mesh, index)).or_insert(unseen).map(|fault| (index, fault)));
            }
        }
        let name = |index: usize| match scene.materials[index].name.as_str() {
            "" => index.to_string(),
            name => name.to_owned(),
        };
        warnings.extend(passed_over.iter().map(|(&index, fault)| {
            format!("the material {:?} is {fault}, where a shell would show; it is passed over", name(index))
        }));
        let passed_over = passed_over.into_keys().map(name).collect();
        let poses = bends::sample_poses(&scene, source.meshes.len());
        Self { materials: scene.materials, world_from_meshes, poses, passed_over, warnings, faults }
    }

    pub fn is_solid(&self, mesh: usize, primitive: &SourcePrimitive) -> bool {
        primitive.material.and_then(|material| *self.faults.get(&(mesh, material))?).is_none()
    }
}

fn note_holes(scene: &Scene, fault: &'static str, faults: &mut HashMap<(usize, usize), Option<&'static str>>) {
    let has_holes = |mesh: &Mesh, primitive: &Primitive, material: &Material| {
        matches!(material.alpha, AlphaMode::Mask(cutoff) if material.base_color.w < cutoff)
            || scene.is_cut_out(mesh, primitive)
    };
    for mesh in &scene.meshes {
        for primitive in &mesh.primitives {
            let Some((source, material)) = mesh.source_index.zip(primitive.material) else { continue };
            let known = faults.entry((source, material)).or_default();
            *known = known.or_else(|| has_holes(mesh, primitive, &scene.materials[material]).then_some(fault));
        }
    }
}

/// All copies of a mesh share one shell, which is made for the one of median size.
fn typical_transforms(scene: &Scene, count: usize, document: &Document, warnings: &mut Vec<String>) -> Vec<DMat4> {
    let mut copies = vec![Vec::new(); count];
    for placement in scene.placements() {
        if let Some(mesh) = scene.meshes[placement.mesh].source_index {
            copies[mesh].push(world_from_vertices(scene, &placement));
        }
    }
    // Other scenes' meshes, and hidden ones, have nodes but no placements.
    let nodes: Vec<Object> = document.root.get("nodes").unwrap_or_default();
    let mut world_from_nodes: Vec<DMat4> = Vec::new();
    for node in &scene.nodes {
        let world_from_parent = node.parent.map_or(DMat4::IDENTITY, |parent| world_from_nodes[parent]);
        let world_from_node = world_from_parent * node.parent_from_node;
        world_from_nodes.push(world_from_node);
        let mesh: Option<usize> = node.source_index.and_then(|index| nodes.get(index)?.get("mesh").ok()?);
        if let Some(copies) = mesh.and_then(|mesh| copies.get_mut(mesh)).filter(|copies| copies.is_empty()) {
            copies.extend(node.mesh.is_none().then_some(world_from_node));
        }
    }

    let scale = |matrix: &DMat4| matrix.determinant().abs().cbrt();
    let mut widest_range: f64 = 1.0;
    let typical = |mut copies: Vec<DMat4>| {
        let longest = |it: &DMat4| it.x_axis.length().max(it.y_axis.length()).max(it.z_axis.length());
        copies.retain(|matrix| scale(matrix).is_normal() && scale(matrix) > 1e-3 * longest(matrix));
        copies.sort_by(|a, b| scale(a).total_cmp(&scale(b)));
        let [least, .., greatest] = copies[..] else { return copies.pop().unwrap_or_default() };
        widest_range = widest_range.max(scale(&greatest) / scale(&least));
        copies[copies.len() / 2]
    };
    let transforms = copies.into_iter().map(typical).collect();
    if widest_range > EVEN_SCALES {
        warnings.push(format!(
            "a mesh is shown at sizes up to {widest_range:.1} times apart, and its shell scales with it"
        ));
    }
    transforms
}

/// With a skin, that of the joint with the most pull.
fn world_from_vertices(scene: &Scene, placement: &Placement) -> DMat4 {
    let (mesh, motions) = (&scene.meshes[placement.mesh], placement.deformation.as_ref());
    let motions = motions.map_or(&[][..], |deformation| &deformation.posed_from_rest);
    let mut pulls = vec![0.0; motions.len()];
    for (&joint, weight) in mesh.joints.as_flattened().iter().zip(mesh.joint_weights.as_flattened()) {
        if let Some(pull) = pulls.get_mut(usize::from(joint)) {
            *pull += weight;
        }
    }
    let strongest = motions.iter().zip(pulls).max_by(|a, b| f32::total_cmp(&a.1, &b.1));
    placement.world_from_mesh * strongest.map_or(DMat4::IDENTITY, |(motion, _)| motion.as_dmat4())
}
