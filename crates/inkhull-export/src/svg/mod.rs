//! Line drawings. Edges are projected, cut exactly where faces cover them, and linked into strokes.
//!
//! All work is in screen space: pixels from the bottom left, and nearness. Planes stay planes in it.

mod gather;
mod index;
mod lens;
mod link;
mod overdraw;
mod path;
mod silhouette;
mod spans;
mod strokes;
mod visibility;
mod write;

use std::str::FromStr;

use glam::{DVec2, UVec2};
use inkhull_core::{Color, Expected, MeshError, Method, Style, Width};
use inkhull_scene::{Placement, Scene, Shot};

use gather::Gathered;
use lens::Lens;
use strokes::Pens;
use visibility::Surfaces;

const MAX_SIDE_PX: u32 = 16_384;

/// What to make a drawing with.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawingOptions {
    /// The width and the height, each from 1 to 16,384.
    pub size_px: UVec2,
    /// The lines. `halo` leaves out the inner ones and `none` all; other methods draw as `contour` does.
    pub style: Style,
    /// The camera.
    pub shot: Shot,
    /// What becomes of lines that the model covers.
    pub hidden: HiddenLines,
    /// The colour within the silhouette.
    pub fill: Color,
    /// The colour of the page.
    pub background: Color,
}

impl Default for DrawingOptions {
    fn default() -> Self {
        let (style, shot, hidden) = Default::default();
        let (fill, background) = (Color::TRANSPARENT, Color::TRANSPARENT);
        Self { size_px: UVec2::splat(1024), style, shot, hidden, fill, background }
    }
}

/// What becomes of lines that the model covers. Parses from `none` or `dashed`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HiddenLines {
    /// They are left out.
    #[default]
    None,
    /// They are thin and dashed, in the style's hidden colour if it has one.
    Dashed,
}

impl FromStr for HiddenLines {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        match text.trim().to_ascii_lowercase().as_str() {
            "none" => Ok(Self::None),
            "dashed" => Ok(Self::Dashed),
            _ => Err(Expected("none or dashed")),
        }
    }
}

/// The lines within the silhouette. Where two kinds coincide, the earlier one is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineKind {
    /// Where one part passes in front of another.
    Inner,
    /// A hard edge.
    Crease,
    /// Either of those, behind a surface.
    Hidden,
}

/// One unbroken line.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    /// What it shows.
    pub kind: LineKind,
    /// The index of the scene's node that it belongs to.
    pub node: usize,
    /// The middle of its ink, from the picture's top left. A loop ends with its first point.
    pub points_px: Vec<DVec2>,
}

/// A model as lines. Its `Display` is an SVG file.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// The edge of all that is drawn, holes included, as loops that do not cross; from the picture's top left.
    pub silhouette_px: Vec<Vec<DVec2>>,
    /// The other lines, by kind and then by node.
    pub strokes: Vec<Stroke>,
    /// What the drawing leaves out.
    pub warnings: Vec<String>,
    options: DrawingOptions,
    pens: Pens,
    node_names: Vec<String>,
}

/// Why a model could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The drawing has no area, or is over the limit.
    #[error("the drawing would be {0} x {1} px, and each side must be from 1 to {MAX_SIDE_PX}")]
    Size(u32, u32),
    /// There is nothing to point a camera at.
    #[error("it has no visible triangle with an area and finite coordinates")]
    NothingToDraw,
    /// The model's shape is all in its textures.
    #[error("all of its surfaces are cut out by their textures, and so have no edges to draw")]
    OnlyCutOuts,
    /// The camera cannot see.
    #[error("the camera stands on its own target, or its field of view is not between 0 and 180 degrees")]
    Camera,
    /// A mesh is malformed.
    #[error(transparent)]
    Mesh(#[from] MeshError),
}

impl DrawError {
    /// What the user can do about it.
    pub fn help(&self) -> &'static str {
        match self {
            Self::Size(..) => "ask for another size",
            Self::NothingToDraw | Self::Mesh(_) => "check what is hidden, or export the model again",
            Self::OnlyCutOuts => "draw it as a PNG instead",
            Self::Camera => "move the eye away from the target",
        }
    }
}

impl Drawing {
    /// Frames `placements` as a picture with the same options is framed, and draws them.
    ///
    /// # Errors
    /// If the size is out of range, or nothing can be seen.
    pub fn new(scene: &Scene, placements: &[Placement], options: &DrawingOptions) -> Result<Self, DrawError> {
        let DrawingOptions { size_px, style, shot, .. } = options;
        if size_px.min_element() == 0 || size_px.max_element() > MAX_SIDE_PX {
            return Err(DrawError::Size(size_px.x, size_px.y));
        }
        let reach = if style.method == Method::None { Width::Pixels(0.0) } else { style.width };
        let camera = shot.camera(scene, placements, size_px.as_dvec2(), reach).ok_or(DrawError::NothingToDraw)?;
        let bounds = scene.bounds(placements).ok_or(DrawError::NothingToDraw)?;
        let pens = Pens::new(options, size_px.y as f64 / (2.0 * camera.half_height()));
        let lens = Lens::new(&camera, size_px.as_dvec2(), &bounds, pens.widest_px()).ok_or(DrawError::Camera)?;

        let crease_angle_deg = (pens.crease_px > 0.0).then_some(style.crease_angle_deg);
        let Gathered { points, faces, edges, warnings } = Gathered::new(scene, placements, &lens, crease_angle_deg)?;
        let mut silhouette_px = silhouette::of(&points, &faces);
        let surfaces = Surfaces::new(&lens, &points, &faces);
        let mut strokes = strokes::of(&edges, &silhouette_px, &surfaces, &pens);

        let paths = silhouette_px.iter_mut().chain(strokes.iter_mut().map(|stroke| &mut stroke.points_px));
        paths.flatten().for_each(|point| point.y = f64::from(size_px.y) - point.y);
        let node_names = scene.nodes.iter().map(|node| node.name.clone()).collect();
        Ok(Self { silhouette_px, strokes, warnings, options: options.clone(), pens, node_names })
    }
}
