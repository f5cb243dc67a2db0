//! `posed_triangles MODEL [CLIP SECONDS]` writes the corners of every triangle, posed and in the model's own
//! coordinates, as little-endian `f64`. A glTF file's nodes come in the document's order.

use std::error::Error;
use std::io::{BufWriter, Write};

use inkhull_scene::{LoadOptions, PoseOptions, load};

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let scene = load(args.next().ok_or("name a model")?, &LoadOptions::default())?;
    let (clip, time_s) =
        (args.next().map(inkhull_scene::ClipChoice::Named), args.next().map_or(Ok(0.0), |text| text.parse())?);
    let mut placements = scene.pose(&PoseOptions { clip, time_s, ..PoseOptions::default() })?;
    placements.sort_by_key(|placement| scene.nodes[placement.node].source_index);

    let mut out = BufWriter::new(std::io::stdout().lock());
    for placement in &placements {
        let (positions, _) = scene.posed_vertices(placement);
        for &vertex in scene.meshes[placement.mesh].triangles.as_flattened() {
            let corner = placement.world_from_mesh.transform_point3(positions[vertex as usize].as_dvec3());
            out.write_all(corner.to_array().map(f64::to_le_bytes).as_flattened())?;
        }
    }
    Ok(out.flush()?)
}
