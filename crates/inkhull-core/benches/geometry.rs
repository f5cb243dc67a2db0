//! Times the geometry on a torus knot of a million triangles. `cargo xtask bench` runs it.

#[path = "../tests/shapes/mod.rs"]
mod shapes;

use std::hint::black_box;
use std::time::Instant;

use inkhull_core::glam::dcamera::rh::{proj::directx, view};
use inkhull_core::glam::{DMat4, DVec3, UVec2};
use inkhull_core::plan::Surface;
use inkhull_core::{DepthRange, Item, OutlineMesh, Planner, Style, Topology, View};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn report(what: &str, runs: u32, mut run: impl FnMut(u32)) {
    let time_ms = |index| {
        let start = Instant::now();
        run(index);
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times_ms: Vec<f64> = (0..runs).map(time_ms).collect();
    times_ms.sort_by(f64::total_cmp);
    println!("{what:<46} {:>9.3} ms   median of {runs}", times_ms[times_ms.len() / 2]);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let knot = shapes::knot(2000, 250);
    let soup = knot.unindexed();
    let eye = |frame: u32| DVec3::new((f64::from(frame) * 0.05).sin(), 0.45, (f64::from(frame) * 0.05).cos()) * 8.0;
    println!("A torus knot of {} triangles", knot.triangles.len());

    report("weld and adjacency", 9, |_| drop(black_box(Topology::new(&knot.data()))));
    report("weld and adjacency, unindexed", 9, |_| drop(black_box(Topology::new(&soup.data()))));
    let mut mesh = OutlineMesh::new(&knot.data())?;
    report("outline normals", 9, |_| drop(black_box(mesh.topology().outline_normals())));

    let mut edges = Vec::new();
    let mut copies = vec![mesh.clone(); 5];
    report("contour search, every face", 5, |run| {
        copies[run as usize].find_contour(eye(run).as_vec3().extend(1.0), &mut edges)
    });
    report("building the hierarchy", 5, |run| copies[run as usize].build_hierarchy());
    mesh.build_hierarchy();
    report("contour search, moving camera", 301, |frame| {
        mesh.find_contour(eye(frame).as_vec3().extend(1.0), &mut edges)
    });

    let (mut planner, style) = (Planner::default(), Style::default());
    let items = [Item::new(planner.add_mesh(mesh), DMat4::IDENTITY, &style)];
    let depth = DepthRange::ZeroToOne;
    let surface = Surface {
        is_multisampled: true,
        is_opaque: true,
        is_depth_needed: true,
        is_linear: false,
        is_top_down: true,
        depth,
        depth_bits: 24,
        max_side_px: 8192,
    };
    report("whole frame plan at 1920x1080, moving camera", 301, |frame| {
        let projection = directx::perspective(0.6, 16.0 / 9.0, 1.0, 20.0);
        let view = View::new(view::look_at_mat4(eye(frame), DVec3::ZERO, DVec3::Y), projection, UVec2::new(1920, 1080));
        planner.plan(&view, &surface, &items).expect("the view is sound");
    });
    println!("{} contour edges, drawn as {} strokes", edges.len(), planner.frame.stroke_count);
    let with_planner_bytes = HEAP.current_usage();
    drop(planner);
    println!(
        "{:.1} bytes kept for each triangle",
        (with_planner_bytes - HEAP.current_usage()) as f64 / knot.triangles.len() as f64
    );
    Ok(())
}
