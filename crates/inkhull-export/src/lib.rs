//! Outlines to take away, with no GPU: a [`Drawing`] for SVG, and a model with its outline baked in.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use inkhull_export::{BakeOptions, Drawing, DrawingOptions, bake, scene};
//!
//! let part = scene::load("part.stl", &Default::default())?;
//! let drawing = Drawing::new(&part, &part.placements(), &DrawingOptions::default())?;
//! std::fs::write("part.svg", drawing.to_string())?;
//!
//! let robot = scene::ModelFile::open("robot.glb", &Default::default())?;
//! let baked = bake(&robot.name, &robot.bytes, robot.side_files(), &BakeOptions::default())?;
//! std::fs::write("outlined.glb", baked.glb)?;
//! # Ok(())
//! # }
//! ```

mod bake;
mod svg;

pub use bake::{Added, BakeError, BakeOptions, Baked, NormalStore, bake};
pub use inkhull_core::{Color, Style, Width, glam};
pub use inkhull_scene as scene;
pub use svg::{DrawError, Drawing, DrawingOptions, HiddenLines, LineKind, Stroke};
