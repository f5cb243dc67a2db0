//! The shaders and the fixed-function state that a plan draws with, in terms that any back end has.

use super::Layer;

// The bits of `VARIANT` in `frame.wgsl`. The lowest three are a `Part`.
pub(super) const IS_MASKED: u32 = 8;
pub(super) const IS_ELECTION: u32 = 16;
pub(super) const IS_REPEATED: u32 = 32;
pub(super) const IS_SKINNED: u32 = 64;
pub(super) const IS_POSED: u32 = 128;
pub(super) const IS_CLIPPED: u32 = 256;
pub(super) const IS_SHAPE: u32 = 512;
/// Strokes come from testing edges, not from the frame's table.
pub(super) const TESTS_EDGES: u32 = 1024;
/// Those edges come from the list for each copy's direction.
pub(super) const HAS_ASPECTS: u32 = 2048;

/// A part of a line.
#[derive(Clone, Copy)]
pub(super) enum Part {
    /// All of it, with coverage as alpha.
    Whole,
    /// The pixels that it covers fully.
    Core,
    /// Those of them that it won, for ink that must go on only once.
    ElectedCore,
    /// The pixels that it covers in part, and won.
    Fringe,
    /// The pixel just inside its edge, which smooths that side where there is no multisampling.
    Seam,
    /// What it covers most of, in the colour for hidden lines.
    Hidden,
    /// [`Part::Core`] and [`Part::Fringe`] together.
    CoreAndFringe,
    /// [`Part::Whole`], in the colour for hidden lines.
    WholeHidden,
}

/// A shader and its fixed-function state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pipeline {
    /// The shader.
    pub program: Program,
    /// Which fragments pass, where there is a depth buffer.
    pub depth_test: DepthTest,
    /// Whether they write their depth.
    pub writes_depth: bool,
    /// What becomes of their colour.
    pub output: Output,
    /// Which faces are skipped.
    pub cull: Cull,
    /// The value of the shader's overridable constant `VARIANT`.
    pub variant: u32,
}

impl Pipeline {
    /// The names of its vertex and its fragment function.
    pub fn entry_points(&self) -> [&'static str; 2] {
        let strokes = if self.variant & TESTS_EDGES == 0 { "stroke_vertex" } else { "edge_vertex" };
        match self.program {
            Program::Stroke => [strokes, "stroke_ink"],
            Program::ElectNearest => [strokes, "elect_nearest"],
            Program::ElectFullest => [strokes, "elect_fullest"],
            Program::Group => ["mask_vertex", "group_number"],
            Program::Shape => ["mask_vertex", "shape_sample"],
            Program::CutOut => ["mask_vertex", "cut_out_sample"],
            Program::Shell => ["shell_vertex", "shell_ink"],
            Program::Rim => ["rim_vertex", "rim_ink"],
            Program::Skin => ["skin_vertex", "skin_position"],
            Program::Scatter => ["scatter_vertex", "scatter_position"],
            Program::Seed => ["field_vertex", "field_seed"],
            Program::Jump => ["field_vertex", "field_jump"],
            Program::Resolve => ["field_vertex", "field_resolve"],
            Program::Flood => ["field_vertex", "flood_ink"],
        }
    }
}

/// A shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Program {
    /// Inks one part of each stroke.
    Stroke,
    /// Finds the nearest stroke.
    ElectNearest,
    /// Finds the stroke that covers most.
    ElectFullest,
    /// Writes a mesh's group.
    Group,
    /// Samples a mesh for the field.
    Shape,
    /// The same, for the pixels that a cut-out leaves.
    CutOut,
    /// Inks a mesh pushed out along its normals.
    Shell,
    /// Inks a mesh where it turns away.
    Rim,
    /// Moves vertices by their joints.
    Skin,
    /// Copies vertices from the host's buffer.
    Scatter,
    /// Finds the edges of the sampled shapes.
    Seed,
    /// Spreads them by one step.
    Jump,
    /// Turns distance into ink.
    Resolve,
    /// Inks one part of the field.
    Flood,
}

impl Program {
    /// The kind of layer that it draws to; `None` is the host's pass.
    pub fn layer(self) -> Option<Layer> {
        match self {
            Self::Stroke | Self::Shell | Self::Rim | Self::Flood => None,
            Self::ElectNearest => Some(Layer::Nearest),
            Self::ElectFullest => Some(Layer::Fullest),
            Self::Group => Some(Layer::Groups),
            Self::Shape | Self::CutOut => Some(Layer::Shapes),
            Self::Skin | Self::Scatter => Some(Layer::Posed),
            Self::Seed | Self::Jump | Self::Resolve => Some(Layer::Field),
        }
    }
}

/// Which fragments pass the depth test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthTest {
    /// Those nearer than what is there.
    Nearer,
    /// Those nearer, or as near.
    NearerOrEqual,
    /// Those behind what is there.
    Farther,
}

/// What becomes of a fragment's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// It replaces what is there.
    Replace,
    /// It is premultiplied, and blends over what is there.
    Blend,
    /// Alpha becomes coverage, and only red, green and blue are written.
    Coverage,
    /// Nothing is written.
    Nothing,
}

/// Which triangles are skipped, by their winding with y up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cull {
    /// None.
    None,
    /// The clockwise ones.
    Clockwise,
    /// The counter-clockwise ones.
    CounterClockwise,
}
