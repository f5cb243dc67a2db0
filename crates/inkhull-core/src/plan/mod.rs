//! The frame plan: what to upload and what to draw, in order, with no GPU in sight.
//!
//! Opaque lines on an opaque, multisampled target go straight into the host's pass. Anywhere else, blending the
//! edges of overlapping strokes would thicken the line, so the strokes first hold an *election* off screen. Each pixel
//! has two winners, and in the host's pass only they blend: the nearest stroke, which shows if any does, and the one
//! that covers most, which adds what the nearest leaves. Nothing needs a stencil buffer, or to read the host's depth.

mod aspects;
mod crowd;
mod field;
mod gather;
mod geometry;
mod item;
mod layout;
mod pens;
mod pipeline;
mod planner;
mod schedule;
mod shelf;
mod survey;

use std::ops::Range;

use glam::UVec2;

use crate::DepthRange;
pub use geometry::{Geometry, GeometryKind, Vertex};
pub use item::{CutOutId, Instances, Item};
pub use layout::{Table, Uniforms};
pub use pipeline::{Cull, DepthTest, Output, Pipeline, Program};
pub use planner::{MeshId, PlanError, Planner};

/// What the plan must know about the pass that it is drawn into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// Whether it has several samples for each pixel.
    pub is_multisampled: bool,
    /// Whether its alpha is 1 everywhere, or never looked at.
    pub is_opaque: bool,
    /// Whether anything tests or reads its depth once the outlines are drawn.
    pub is_depth_needed: bool,
    /// Whether shaders write linear light to it, and not sRGB values.
    pub is_linear: bool,
    /// Whether fragment positions count rows from the top.
    pub is_top_down: bool,
    /// What the projection makes of near and far.
    pub depth: DepthRange,
    /// The bits of its depth buffer.
    pub depth_bits: u32,
    /// The longest side that the device allows a texture.
    pub max_side_px: u32,
}

impl Surface {
    /// The `depth_bits` of reversed depth that is kept as floats, whose steps shrink towards the far plane.
    pub const FLOAT_DEPTH_BITS: u32 = 100;
}

/// Everything that a back end does for one view of one frame.
#[derive(Clone, Debug, Default)]
pub struct FramePlan {
    /// The same for every draw, at binding 0.
    pub uniforms: Uniforms,
    /// From binding 1: this frame's strokes, inks and placements; the edges of crowds; and [`Instances`].
    pub tables: [Table; Table::COUNT],
    /// The number of strokes that were laid on the CPU.
    pub stroke_count: u32,
    /// Passes to run before the host's.
    pub passes: Vec<Pass>,
    /// Draws for the host's pass, after its opaque surfaces and before its translucent ones.
    pub draws: Vec<Draw>,
}

/// Clears a layer and draws to it. Later draws of the frame find it at the layer's binding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    /// What is drawn to.
    pub layer: Layer,
    /// The size of the viewport, which starts at the layer's first texel.
    pub size_px: UVec2,
    /// The lowest corner of the part that will be read, and the highest. The rest may be left as it is.
    pub region_px: [UVec2; 2],
    /// What is drawn.
    pub draws: Vec<Draw>,
}

/// An image of 32-bit integers that is cleared to 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    /// The positions of vertices that are posed on the GPU.
    Posed,
    /// The nearest group's number, plus 1.
    Groups,
    /// The nearest stroke: its number plus 1, then 8 bits of its coverage.
    Nearest,
    /// The stroke that covers most of the pixel, in the same form.
    Fullest,
    /// Several samples for each pixel of the objects that are flooded: a label, and how far away they are.
    Shapes,
    /// The nearest point of their edges, and in the end the ink.
    Field,
    /// Takes turns with [`Layer::Field`], at the same binding.
    SpareField,
}

impl Layer {
    /// The number of layers.
    pub const COUNT: usize = 7;
    /// The bindings of the layers.
    pub const BINDINGS: Range<u32> = 4..10;

    /// Where shaders read it.
    pub fn binding(self) -> u32 {
        Self::BINDINGS.start + (self as u32).min(Self::Field as u32)
    }

    /// The integers in a texel.
    pub fn channels(self) -> u32 {
        match self {
            Self::Groups | Self::Nearest | Self::Fullest => 1,
            Self::Shapes | Self::Field | Self::SpareField => 2,
            Self::Posed => 4,
        }
    }

    /// Whether it has a depth buffer, cleared to the far plane.
    pub fn has_depth(self) -> bool {
        self.channels() == 1 || self == Self::Shapes
    }
}

/// One draw call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    /// The shader and its fixed-function state.
    pub pipeline: Pipeline,
    /// What is drawn.
    pub source: Source,
    /// The instance numbers. They have no attributes: shaders look up what they stand for.
    pub instances: Range<u32>,
}

/// The primitives of a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// The quads from the first number up to the second, as [`quad_indices`] has them, with no attributes.
    Quads(u32, u32),
    /// A [`Planner::geometry`].
    Mesh(MeshId, GeometryKind),
    /// A mesh's [`GeometryKind::Textured`], less what is cut out of it. The number labels its samples.
    CutOut(MeshId, CutOutId, u32),
    /// A point for each vertex in the buffer that the host keeps for a mesh.
    HostVertices(MeshId),
}

/// The triangles of this many quads. Plain indexed quads are several times faster than instances on some GPUs.
pub fn quad_indices(count: u32) -> Vec<u32> {
    (0..count * 6).map(|index| index / 6 * 4 + [0, 1, 2, 2, 1, 3][index as usize % 6]).collect()
}
