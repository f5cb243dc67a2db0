//! An outline pass for any wgpu program.
//!
//! The host keeps its device, formats, sample count, depth convention and submission. The pass stays within WebGL2's
//! features, needs no stencil buffer, and never reads the host's depth.
//!
//! | When | Call | What runs |
//! |---|---|---|
//! | Once | [`OutlinePass::new`] | Checks the formats. Pipelines are made when a frame first needs them. |
//! | For each mesh, on any thread | [`OutlineMesh::new`] | Welds it and finds its edges. |
//! | Then | [`OutlinePass::add_mesh`] | Keeps it. Nothing is uploaded until a frame needs it. |
//! | When vertices move | [`OutlinePass::set_pose`], [`OutlinePass::set_pose_buffer`] or [`Item::joints`] | Takes positions, a buffer of them, or joints. |
//! | Each frame, before the host's pass | [`OutlinePass::prepare`] | Finds the contours, uploads them, and records off-screen passes. |
//! | In the host's pass, between opaque and translucent surfaces | [`OutlinePass::render`] | Only draws. |
//!
//! ```
//! use inkhull_wgpu::glam::{DMat4, Vec3};
//! use inkhull_wgpu::{Item, MeshData, MeshId, OutlineMesh, OutlinePass, Style, Target, View};
//! # type Fallible<T> = Result<T, Box<dyn std::error::Error>>;
//!
//! fn set_up(device: &wgpu::Device, positions: &[Vec3], triangles: &[[u32; 3]]) -> Fallible<(OutlinePass, MeshId)> {
//!     let target = Target::new(wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Depth32Float);
//!     let mut outlines = OutlinePass::new(device, &target)?;
//!     let mesh = outlines.add_mesh(OutlineMesh::new(&MeshData { positions, triangles, ..Default::default() })?);
//!     Ok((outlines, mesh))
//! }
//!
//! # fn frame(
//! #     (device, queue): (&wgpu::Device, &wgpu::Queue),
//! #     (outlines, mesh): (&mut OutlinePass, MeshId),
//! #     mut encoder: wgpu::CommandEncoder,
//! #     view: View,
//! #     descriptor: wgpu::RenderPassDescriptor,
//! # ) -> Fallible<()> {
//! let style = Style::default();
//! outlines.prepare(device, queue, &mut encoder, &view, &[Item::new(mesh, DMat4::IDENTITY, &style)])?;
//! let mut pass = encoder.begin_render_pass(&descriptor);
//! // The host draws its opaque surfaces here.
//! outlines.render(&mut pass);
//! # Ok(())
//! # }
//! ```
//!
//! `cargo run --example torus` runs a whole program.

mod borrowed;
mod call;
mod error;
mod layers;
mod pass;
mod pipelines;
mod still;
mod target;
mod uploads;

pub use borrowed::{CutOut, PoseBuffer};
pub use error::PassError;
pub use inkhull_core::{
    Color, CutOutId, Instances, Item, Lines, MeshData, MeshError, MeshId, Method, OutlineMesh, PlanError, Skin, Style,
    StyleError, View, Width, glam,
};
pub use pass::OutlinePass;
pub use target::{Target, TargetError};
