//! An outline pass for any wgpu program.
//!
//! The host keeps its device, formats, sample count, depth convention and submission:
//!
//! 1. Once: [`OutlinePass::new`], and [`OutlinePass::add_mesh`] for each mesh.
//! 2. Each frame, before the host's render pass: [`OutlinePass::prepare`]. It finds the contours, uploads them, and
//!    records any off-screen passes.
//! 3. Inside the host's render pass, after opaque surfaces and before translucent ones: [`OutlinePass::render`].
//!
//! It stays within WebGL2's features, needs no stencil buffer, and never reads the host's depth.

mod layers;
mod pass;
mod pipelines;
mod target;
mod uploads;

pub use inkhull_core::{
    Color, DepthRange, Item, Lines, MeshData, MeshError, MeshId, Method, OutlineMesh, PlanError, Style, StyleError,
    View, Width, glam,
};
pub use pass::{OutlinePass, PassError};
pub use target::{Target, TargetError};
