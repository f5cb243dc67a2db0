//! The frame plan: what to upload and what to draw, in order, with no GPU in sight.
//!
//! Opaque lines on an opaque, multisampled target go straight into the host's pass. Anywhere else, blending the
//! edges of overlapping strokes would thicken the line, so the strokes first hold an *election* off screen. Each pixel
//! has two winners, and in the host's pass only they blend: the nearest stroke, which shows if any does, and the one
//! that covers most, which adds what the nearest leaves. Nothing needs a stencil buffer, or to read the host's depth.

mod geometry;
mod pens;
mod pipeline;
mod planner;
mod schedule;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, Mat4, Vec2, Vec4};

use crate::{DepthRange, Style};
pub use geometry::{Geometry, GeometryKind, Vertex};
pub use pipeline::{Cull, DepthTest, Output, Pipeline, Program, StrokePart};
pub use planner::{MeshId, PlanError, Planner};

/// One outlined object in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item<'a> {
    /// Its mesh.
    pub mesh: MeshId,
    /// Where it stands.
    pub world_from_mesh: DMat4,
    /// How it is outlined.
    pub style: &'a Style,
    /// Items with the same number share one outer line.
    pub group: u32,
}

/// What the plan must know about the pass that it is drawn into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// Whether it has several samples for each pixel.
    pub is_multisampled: bool,
    /// Whether its alpha is 1 everywhere, or never looked at.
    pub is_opaque: bool,
    /// Whether shaders write linear light to it, and not sRGB values.
    pub is_linear: bool,
    /// Whether fragment positions count rows from the top.
    pub is_top_down: bool,
    /// What the projection makes of near and far.
    pub depth: DepthRange,
    /// The bits of its depth buffer.
    pub depth_bits: u32,
}

impl Surface {
    /// The `depth_bits` of reversed depth that is kept as floats, whose steps shrink towards the far plane.
    pub const FLOAT_DEPTH_BITS: u32 = 100;
}

/// Everything that a back end does for one view of one frame.
#[derive(Clone, Debug, Default)]
pub struct FramePlan {
    /// The same for every draw.
    pub uniforms: Uniforms,
    /// Whole rows of an RGBA 32-bit integer texture, [`FramePlan::DATA_WIDTH`] wide: the strokes and their inks.
    pub data: Vec<[u32; 4]>,
    /// The number of strokes.
    pub stroke_count: u32,
    /// The instance buffer of mesh draws.
    pub instances: Vec<Instance>,
    /// Passes to run before the host's, each into its own layer.
    pub layers: Vec<(Layer, Vec<Draw>)>,
    /// Draws for the host's pass, after its opaque surfaces and before its translucent ones.
    pub draws: Vec<Draw>,
}

impl FramePlan {
    /// The texels in one row of [`FramePlan::data`].
    pub const DATA_WIDTH: usize = 1024;
}

/// A 32-bit integer image the size of the viewport, cleared to 0, with a depth buffer cleared to the far plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    /// The nearest group's number, plus 1.
    Groups,
    /// The nearest stroke: its number plus 1, then 8 bits of its coverage.
    Nearest,
    /// The stroke that covers most of the pixel, in the same form.
    Fullest,
}

/// One draw call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    /// The shader and its fixed-function state.
    pub pipeline: Pipeline,
    /// What is drawn.
    pub source: Source,
}

/// The triangles of a draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A quad for each of these strokes: vertices `4 n` to `4 n + 3`, as triangles 0 1 2 and 2 1 3, with no attributes.
    Strokes(Range<u32>),
    /// Instances of [`Planner::geometry`].
    Mesh {
        /// The mesh.
        mesh: MeshId,
        /// Which of its forms.
        kind: GeometryKind,
        /// A range in [`FramePlan::instances`].
        instances: Range<u32>,
    },
}

/// The uniform block of `frame.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    clip_from_view: Mat4,
    depth_from_screen: Vec4,
    origin_px: Vec2,
    size_px: Vec2,
    near_depth: f32,
    /// The farthest depth that is still in front of a cleared buffer.
    far_depth: f32,
    focal_px: f32,
    flags: u32,
    /// The texel at which the inks start.
    first_ink: u32,
    unused: [u32; 3],
}

/// One instance of a mesh draw: four attributes of four components, the last of them integers.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    view_from_mesh_rows: [[f32; 4]; 3],
    /// The number of the ink that holds its colours.
    ink: u32,
    /// A shell's width, or the rim's threshold.
    amount: f32,
    is_in_view_units: u32,
    unused: u32,
}
