//! Drawings and baked models, of generated shapes whose right result is known.

mod bake;
mod model;
#[path = "../../../inkhull-core/tests/shapes/mod.rs"]
mod shapes;
mod svg;
