//! Adds outlines to a small wgpu program, and writes its frame to `torus.png`.

mod host;

use host::{COLOR_FORMAT, DEPTH_FORMAT, Host, Mesh, SAMPLE_COUNT};
use inkhull_wgpu::glam::{DMat4, UVec2};
use inkhull_wgpu::{Item, MeshData, OutlineMesh, OutlinePass, Style, Target, View};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let torus = Mesh::torus(96, 48);
    let host = Host::new(&torus, UVec2::new(640, 480))?;

    // Once.
    let target = Target { sample_count: SAMPLE_COUNT, is_opaque: true, ..Target::new(COLOR_FORMAT, DEPTH_FORMAT) };
    let mut outlines = OutlinePass::new(&host.device, &target)?;
    let data = MeshData { positions: &torus.positions, triangles: &torus.triangles, ..Default::default() };
    let mesh = outlines.add_mesh(OutlineMesh::new(&data)?);
    let mut style = Style::default();
    style.set("width", "5px")?;
    style.set("color", "midnightblue")?;

    // Each frame.
    let (view_from_world, clip_from_view) = host.camera(0.0);
    let view = View::new(view_from_world, clip_from_view, host.size_px);
    let mut encoder = host.device.create_command_encoder(&Default::default());
    outlines.prepare(&host.device, &host.queue, &mut encoder, &view, &[Item::new(mesh, DMat4::IDENTITY, &style)])?;
    let mut pass = host.draw(&mut encoder, clip_from_view * view_from_world);
    outlines.render(&mut pass);
    drop(pass);
    host.queue.submit([encoder.finish()]);

    host.save("torus.png")
}
