//! Draws 3D models with exact outlines.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let model = inkhull::Model::open("robot.glb")?;
//! let mut renderer = inkhull::Renderer::headless()?;
//! let picture = renderer.picture(&model, &inkhull::PictureOptions::default())?;
//! picture.write_png(std::fs::File::create("robot.png")?)?;
//! # Ok(())
//! # }
//! ```
//!
//! To add outlines to a wgpu program of your own, use the `inkhull-wgpu` crate.

mod error;
mod faults;
mod gpu;
pub mod live;
mod look;
mod model;
#[cfg(feature = "native")]
pub mod motion;
mod orbit;
mod outlines;
pub mod parse;
mod parts;
mod pick;
#[cfg(feature = "native")]
mod picture;
mod pieces;
mod renderer;
mod siblings;
mod surfaces;

pub use error::RenderError;
pub use faults::MeshFaults;
pub use gpu::{Gpu, GpuError};
pub use inkhull_core::{Color, Expected, Lines, Method, Style, StyleError, Width, glam};
pub use inkhull_scene as scene;
pub use inkhull_scene::{
    Camera, ClipChoice, Direction, Framing, LoadError, LoadOptions, MAX_SIDE_PX, PoseError, PoseOptions, Shot,
    ShotError, UpAxis,
};
pub use look::{Look, Shading};
pub use model::Model;
pub use parts::{Part, PartStyle};
pub use pick::Pick;
#[cfg(feature = "native")]
pub use picture::{Picture, PictureOptions};
pub use renderer::{Frame, Renderer};
pub use wgpu;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
