//! `inkhull inspect`.

use std::fmt::Write as _;
use std::path::PathBuf;

use inkhull::scene::Scene;
use inkhull::{LoadOptions, MeshFaults, Model, UpAxis};
use serde_json::{Value, json};

use crate::failure::{Failure, warn};
use crate::output;

#[derive(clap::Args)]
pub struct InspectArgs {
    /// The model file
    model: PathBuf,
    /// A further folder in which the model may read textures and other side files
    #[arg(long, value_name = "FOLDER")]
    asset_root: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &InspectArgs) -> Result<(), Failure> {
    let model = Model::new(inkhull::scene::load(&args.model, &LoadOptions { asset_root: args.asset_root.clone() })?);
    model.scene().warnings.iter().for_each(warn);
    let faults = model
        .mesh_faults()
        .map_err(|error| Failure::new(format!("cannot inspect {:?}: {error}", args.model), "export the model again"))?;
    output::print(&if args.json { format!("{:#}\n", as_json(&model, &faults)) } else { as_text(&model, &faults) })
}

fn up_name(up: UpAxis) -> &'static str {
    if up == UpAxis::Y { "y" } else { "z" }
}

fn as_json(model: &Model, faults: &[MeshFaults]) -> Value {
    let scene = model.scene();
    let meshes = scene.meshes.iter().zip(faults).map(|(mesh, faults)| {
        json!({
            "name": mesh.name,
            "triangles": mesh.triangles.len(),
            "parts": mesh.parts.iter().map(|part| part.name.as_str()).collect::<Value>(),
            "faults": {
                "open_edges": faults.open_edges,
                "non_manifold_edges": faults.non_manifold_edges,
                "degenerate_triangles": faults.degenerate_triangles,
            },
        })
    });
    let nodes =
        scene.nodes.iter().map(|node| json!({ "name": scene.name_of(node), "parent": node.parent, "mesh": node.mesh }));
    json!({
        "triangles": scene.triangle_count(),
        "bounds": model.bounds().map(|bounds| json!({ "min": bounds.min.to_array(), "max": bounds.max.to_array() })),
        "up": up_name(scene.up),
        "nodes": nodes.collect::<Value>(),
        "clips": scene.clips.iter().map(|clip| json!({ "name": clip.name, "seconds": clip.duration_s })).collect::<Value>(),
        "meshes": meshes.collect::<Value>(),
        "materials": scene.materials.iter().map(|material| json!({ "name": material.name })).collect::<Value>(),
        "warnings": scene.warnings,
    })
}

/// Names are quoted, which also keeps their control characters from the terminal.
fn as_text(model: &Model, faults: &[MeshFaults]) -> String {
    let scene = model.scene();
    let mut lines = vec![format!("triangles  {}", scene.triangle_count())];
    lines.extend(
        model.bounds().map(|bounds| format!("bounds     {} to {}", bounds.min.as_vec3(), bounds.max.as_vec3())),
    );
    lines.push(format!("up         {}", up_name(scene.up)));
    lines.push(format!("materials  {}", scene.materials.len()));
    lines.push(format!("nodes      {}", scene.nodes.len()));
    lines.extend(node_tree(scene));
    lines.push(format!("clips      {}", scene.clips.len()));
    lines.extend(
        scene.clips.iter().zip(scene.clip_names()).map(|(clip, name)| format!("  {name:?}: {:.2} s", clip.duration_s)),
    );
    lines.push(format!("meshes     {}", scene.meshes.len()));
    for (mesh, faults) in scene.meshes.iter().zip(faults) {
        let mut line = format!("  {:?}: {} triangles", mesh.name, mesh.triangles.len());
        for (count, what) in [
            (faults.degenerate_triangles, "of them degenerate or doubled"),
            (faults.open_edges, "open edges"),
            (faults.non_manifold_edges, "edges with three faces or more"),
        ] {
            if count > 0 {
                let _ = write!(line, ", {count} {what}");
            }
        }
        lines.push(line);
        lines.extend(mesh.parts.iter().map(|part| format!("    {:?}", part.name)));
    }
    lines.join("\n") + "\n"
}

/// The nodes that have names, each indented under the nearest one above it.
fn node_tree(scene: &Scene) -> Vec<String> {
    let (mut children, mut open) = (vec![Vec::new(); scene.nodes.len()], Vec::new());
    for (index, node) in scene.nodes.iter().enumerate().rev() {
        match node.parent {
            Some(parent) => children[parent].push(index),
            None => open.push((index, 1)),
        }
    }
    let mut lines = Vec::new();
    while let Some((index, depth)) = open.pop() {
        let name = scene.name_of(&scene.nodes[index]);
        lines.extend((!name.is_empty()).then(|| format!("{}{name:?}", "  ".repeat(depth))));
        open.extend(children[index].iter().map(|&child| (child, depth + usize::from(!name.is_empty()))));
    }
    lines
}
