//! Outline geometry and planning, with no GPU and no files.
//!
//! Data flows one way: a host's [`MeshData`] is welded into a [`Topology`]; each frame its contour is found and laid
//! out as strokes; and a [`Planner`] turns those into a [`FramePlan`] that a back end carries out.

mod angle;
mod bounds;
mod contour;
mod float;
mod holes;
mod mesh;
mod mesh_data;
mod normals;
pub mod plan;
mod pose;
pub mod sort;
mod stroke;
mod style;
mod topology;
mod view;
mod weld;

pub use contour::{ContourEdge, EdgeKind, crease_cosine};
pub use glam;
pub use holes::{BLENDED_CUTOFF, BLENDED_HOLE_ALPHA, has_holes};
pub use mesh::OutlineMesh;
pub use mesh_data::{MAX_TRIANGLES, MeshData, MeshError, Skin};
pub use plan::{CutOutId, FramePlan, Instances, Item, MeshId, PlanError, Planner};
pub use pose::{Skinning, add_morph, key_by_morph, key_by_skin};
pub use stroke::{BACKING_PUSH, MAX_WIDTH_PX, SPECK_LENGTH};
pub use style::{Color, Expected, Lines, Method, Style, StyleError, Width, parse_number};
pub use topology::{Across, Topology};
pub use view::{DepthRange, View};
pub use weld::Weld;
