//! Line drawings. Edges are projected, cut exactly where faces cover them, and linked into strokes.
//!
//! All work is in screen space: pixels from the bottom left, and nearness. Planes stay planes in it.

mod cut_out;
mod gather;
mod index;
mod lens;
mod link;
mod outer;
mod overdraw;
mod path;
mod seams;
mod shape;
mod silhouette;
mod spans;
mod strokes;
mod visibility;
mod write;

use std::str::FromStr;

use glam::{DVec2, UVec2};
use inkhull_core::{Color, Expected, MeshError, Method, Style};
use inkhull_scene::{Placement, Scene, Shot, ShotError};

use gather::Gathered;
use lens::Lens;
use strokes::Pens;
use visibility::Surfaces;

/// What to make a drawing with.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawingOptions {
    /// The width and the height, each from 1 to 16,384.
    pub size_px: UVec2,
    /// The lines. `halo` and `flood` leave out the inner ones and `none` all; other methods draw as `auto` does.
    pub style: Style,
    /// Names of nodes that, with all below them, have styles and outer lines of their own. The later one wins.
    /// For the objects of an OBJ file, call [`Scene::separate_parts`] first.
    pub parts: Vec<(String, Style)>,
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
        let (style, parts, shot, hidden) = Default::default();
        let (fill, background) = (Color::TRANSPARENT, Color::TRANSPARENT);
        Self { size_px: UVec2::splat(1024), style, parts, shot, hidden, fill, background }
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
    /// 0 for the model's own style, or 1 more than a place in [`DrawingOptions::parts`].
    pub group: usize,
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
    /// The other lines, by group, then by kind, and then by node.
    pub strokes: Vec<Stroke>,
    /// Where the drawing differs from what was asked for.
    pub warnings: Vec<String>,
    options: DrawingOptions,
    groups: Vec<Group>,
    node_names: Vec<String>,
}

/// All that has one style, and shares one outer line. Paths are those of [`Drawing::silhouette_px`].
#[derive(Clone, Debug)]
struct Group {
    style: Style,
    pens: Pens,
    silhouette_px: Vec<Vec<DVec2>>,
    /// The runs of that edge that show, and those that other groups cover.
    seen_px: Vec<Vec<DVec2>>,
    covered_px: Vec<Vec<DVec2>>,
}

/// Why a model could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The size, the camera or what is shown leaves nothing to see.
    #[error(transparent)]
    Shot(#[from] ShotError),
    /// A mesh is malformed.
    #[error(transparent)]
    Mesh(#[from] MeshError),
}

impl DrawError {
    /// What the user can do about it.
    pub fn help(&self) -> &'static str {
        match self {
            Self::Shot(error) => error.help(),
            Self::Mesh(_) => "export the model again",
        }
    }
}

impl Drawing {
    /// Frames `placements` as a picture with the same options is framed, and draws them.
    ///
    /// # Errors
    /// If the size is out of range, or nothing can be seen.
    pub fn new(scene: &Scene, placements: &[Placement], options: &DrawingOptions) -> Result<Self, DrawError> {
        let DrawingOptions { size_px, style, parts, shot, .. } = options;
        ShotError::check_size(*size_px)?;
        let styles = || [style].into_iter().chain(parts.iter().map(|(_, style)| style));
        let reach = Style::reach(styles(), size_px.y.into());
        let camera = shot.camera(scene, placements, size_px.as_dvec2(), reach).ok_or(ShotError::NothingToDraw)?;
        camera.check()?;
        let bounds = scene.bounds(placements).ok_or(ShotError::NothingToDraw)?;
        let group = |&style: &Style| {
            let pens = Pens::new(&style, options, size_px.y as f64 / (2.0 * camera.half_height()));
            Group { style, pens, silhouette_px: Vec::new(), seen_px: Vec::new(), covered_px: Vec::new() }
        };
        let mut groups: Vec<Group> = styles().map(group).collect();
        let widest_px = groups.iter().map(|group| group.pens.widest_px()).fold(0.0, f64::max);
        let lens = Lens::new(&camera, *size_px, &bounds, widest_px).ok_or(ShotError::Camera)?;

        let group_of_nodes = scene.inherit(&|name| parts.iter().rposition(|(styled, _)| styled == name));
        let Gathered { points, faces, edges, .. } = Gathered::new(scene, placements, &lens, &groups, &group_of_nodes)?;
        let mut silhouette_px = silhouette::of(&points, faces.iter());
        let (surfaces, mut strokes) = (Surfaces::new(&lens, &points, &faces), Vec::new());
        for (index, group) in groups.iter_mut().enumerate() {
            if parts.is_empty() {
                (group.silhouette_px, group.seen_px) = (silhouette_px.clone(), silhouette_px.clone());
            } else {
                group.silhouette_px = silhouette::of(&points, faces.iter().filter(|face| face.group as usize == index));
                [group.seen_px, group.covered_px] = outer::split(&group.silhouette_px, index, &surfaces);
            }
            strokes.extend(strokes::of(&edges, index, &group.seen_px, &surfaces, &group.pens));
        }

        let outer = groups.iter_mut().flat_map(|it| [&mut it.silhouette_px, &mut it.seen_px, &mut it.covered_px]);
        let paths = outer.chain([&mut silhouette_px]).flatten().chain(strokes.iter_mut().map(|it| &mut it.points_px));
        paths.flatten().for_each(|point| point.y = f64::from(size_px.y) - point.y);
        let rim = "the method rim inks surfaces, which a drawing has none of; it is drawn as contour is";
        let mut warnings = Vec::from_iter(styles().any(|style| style.method == Method::Rim).then(|| rim.to_owned()));
        if silhouette_px.is_empty() && strokes.is_empty() {
            warnings
                .push("the drawing is empty: the model is out of view, or is seen from behind or edge-on".to_owned());
        }
        let node_names = scene.nodes.iter().map(|node| scene.name_of(node).to_owned()).collect();
        Ok(Self { silhouette_px, strokes, warnings, options: options.clone(), groups, node_names })
    }
}
