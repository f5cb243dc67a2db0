//! The shaders and the fixed-function state that a plan draws with, in terms that any back end has.

/// A shader and its fixed-function state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pipeline {
    /// The shader.
    pub program: Program,
    /// Which fragments pass.
    pub depth_test: DepthTest,
    /// Whether they write their depth.
    pub writes_depth: bool,
    /// What becomes of their colour.
    pub output: Output,
    /// Which faces are skipped.
    pub cull: Cull,
    /// Whether the frame has a [`Layer::Groups`](super::Layer::Groups) for the shader to read.
    pub is_masked: bool,
}

impl Pipeline {
    /// The values of the shader's overridable constants.
    pub fn constants(&self) -> Vec<(&'static str, f64)> {
        let mut constants = vec![("IS_MASKED", f64::from(self.is_masked))];
        if let Program::Stroke(part) | Program::ElectFullest(part) = self.program {
            constants.push(("PART", f64::from(part as u8)));
        }
        if matches!(self.program, Program::ElectNearest | Program::ElectFullest(_)) {
            constants.push(("IS_ELECTION", 1.0));
        }
        constants
    }
}

/// A shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Program {
    /// Inks one part of each stroke.
    Stroke(StrokePart),
    /// Writes [`Layer::Nearest`](super::Layer::Nearest).
    ElectNearest,
    /// Writes [`Layer::Fullest`](super::Layer::Fullest), for the part that will be drawn by it.
    ElectFullest(StrokePart),
    /// Writes [`Layer::Groups`](super::Layer::Groups).
    Group,
    /// Inks a mesh pushed out along its normals.
    Shell,
    /// Inks a mesh where it turns away.
    Rim,
}

impl Program {
    /// The names of its vertex and its fragment function.
    pub fn entry_points(self) -> [&'static str; 2] {
        match self {
            Self::Stroke(_) => ["stroke_vertex", "stroke_ink"],
            Self::ElectNearest => ["stroke_vertex", "elect_nearest"],
            Self::ElectFullest(_) => ["stroke_vertex", "elect_fullest"],
            Self::Group => ["group_vertex", "group_number"],
            Self::Shell => ["shell_vertex", "shell_ink"],
            Self::Rim => ["rim_vertex", "rim_ink"],
        }
    }
}

/// A part of a stroke. `stroke.wgsl` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StrokePart {
    /// All of it, with coverage as alpha.
    Whole = 0,
    /// The pixels that it covers fully.
    Core = 1,
    /// Those of them that it won, for ink that must go on only once.
    ElectedCore = 2,
    /// The pixels that it covers in part, and won.
    Fringe = 3,
    /// The pixel just inside its edge, which smooths that side where there is no multisampling.
    Seam = 4,
    /// What it covers most of, in the colour for hidden lines.
    Hidden = 5,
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
