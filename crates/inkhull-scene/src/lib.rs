//! Reads 3D model files into one scene type.

mod material;
mod mesh;
mod scene;

pub use material::{AlphaMode, Image, Material, Texture, Wrap};
pub use mesh::{Mesh, Primitive};
pub use scene::{Node, Placement, Scene, UpAxis};
