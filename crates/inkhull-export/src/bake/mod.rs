//! Outlines that travel inside a glTF file. The source document is added to, and never rebuilt from the scene.

mod bends;
mod convert;
mod document;
mod normals;
mod seams;
mod shell;
mod surface;
mod survey;
mod undo;
mod write_shell;

use std::str::FromStr;

use glam::UVec2;
use inkhull_core::{Color, Expected, MeshError, Style, Width};
use inkhull_scene::{GltfSource, LoadError, MemoryFiles, Scene, Shot, SideFiles, load_bytes};

use document::Document;
use survey::Survey;

/// What to bake.
#[derive(Clone, Debug, PartialEq)]
pub struct BakeOptions {
    /// The shell's thickness. Pixels and shares are those of a picture of `size_px`, at the default framing.
    pub width: Width,
    /// The size of that picture.
    pub size_px: UVec2,
    /// The shell's colour.
    pub color: Color,
    /// Stores normals for an engine's own outline shader, and no shell.
    pub normals: Option<NormalStore>,
}

impl Default for BakeOptions {
    fn default() -> Self {
        let Style { width, color, .. } = Style::default();
        Self { width, size_px: UVec2::splat(1024), color, normals: None }
    }
}

/// Where outline normals go. Parses from `attribute` or `uv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NormalStore {
    /// The attribute `_OUTLINE_NORMAL`, in the mesh's space.
    Attribute,
    /// A new set of texture coordinates: octahedral from 0 to 1, in tangent space.
    Uv,
}

impl FromStr for NormalStore {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        match text.trim().to_ascii_lowercase().as_str() {
            "attribute" => Ok(Self::Attribute),
            "uv" => Ok(Self::Uv),
            _ => Err(Expected("attribute or uv")),
        }
    }
}

/// A model with its outline.
#[derive(Clone, Debug)]
pub struct Baked {
    /// The binary glTF file, with every side file inside it.
    pub glb: Vec<u8>,
    /// What was added.
    pub added: Added,
    /// The number of meshes that it was added to.
    pub mesh_count: usize,
    /// Whether an earlier bake was taken out first.
    pub replaced: bool,
    /// The names of the cut-out and see-through materials that got no shell.
    pub passed_over: Vec<String>,
    /// Those, and whatever else the user should know.
    pub warnings: Vec<String>,
}

/// What a bake adds.
#[derive(Clone, Debug, PartialEq)]
pub enum Added {
    /// One more primitive in each mesh.
    Shell {
        /// Its thickness, in world units.
        width_units: f64,
        /// Its triangles in all meshes; instances count once.
        triangle_count: usize,
    },
    /// An attribute of each primitive.
    Normals {
        /// The attribute's name.
        attribute: String,
    },
}

/// Why a model could not be baked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// The model cannot be read.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// A shell needs a thickness.
    #[error("the width is 0, or too large for the model")]
    Width,
    /// There is nothing to put a shell round.
    #[error("it has no triangle with an area and finite coordinates")]
    NoSurface,
    /// The document has another shape than glTF's where it must be added to.
    #[error("its JSON is not valid glTF: {0}")]
    Json(#[from] serde_json::Error),
    /// A texture of another format's model cannot be stored.
    #[error("a texture cannot be encoded: {0}")]
    Texture(#[from] png::EncodingError),
    /// The result outgrows its container.
    #[error("it would be over the 4 GiB that a .glb file can hold")]
    TooLarge,
    /// A mesh is malformed.
    #[error(transparent)]
    Mesh(#[from] MeshError),
}

impl BakeError {
    /// What the user can do about it.
    pub fn help(&self) -> &str {
        match self {
            Self::Load(error) => error.help(),
            Self::Width => "ask for another width",
            Self::TooLarge => "simplify the model, or split it into several files",
            Self::NoSurface | Self::Json(_) | Self::Texture(_) | Self::Mesh(_) => "export the model again",
        }
    }
}

/// Adds an outline to a model of any format. The first three arguments are those of [`load_bytes`].
///
/// A glTF or VRM file keeps all that it has, at the same indices; only its side files move inside it. What an
/// earlier bake added is taken out first.
///
/// # Errors
/// If the model cannot be loaded or has no surface, or the width is 0.
pub fn bake(name: &str, bytes: &[u8], side_files: &dyn SideFiles, options: &BakeOptions) -> Result<Baked, BakeError> {
    let mut scene = load_bytes(name, bytes, side_files)?;
    if scene.meshes.iter().all(|mesh| mesh.source_index.is_none()) {
        let glb = convert::to_glb(&scene)?;
        scene.meshes.iter_mut().enumerate().for_each(|(index, mesh)| mesh.source_index = Some(index));
        let source = GltfSource::read(name, &glb, &MemoryFiles::new())?;
        return add_outline(Document::new(&source)?, &source, scene, options);
    }
    let source = GltfSource::read(name, bytes, side_files)?;
    let mut document = Document::new(&source)?;
    if !undo::earlier_bake(&mut document)? {
        return add_outline(document, &source, scene, options);
    }
    // The old shell must not count towards the framing.
    let glb = document.into_glb()?;
    let (scene, source) = (load_bytes(name, &glb, side_files)?, GltfSource::read(name, &glb, side_files)?);
    Ok(Baked { replaced: true, ..add_outline(Document::new(&source)?, &source, scene, options)? })
}

fn add_outline(
    mut document: Document,
    source: &GltfSource,
    scene: Scene,
    options: &BakeOptions,
) -> Result<Baked, BakeError> {
    // What the scene lacks of a glTF file is still in the document, and only its side files can be lost.
    let mut warnings = if scene.nodes.iter().any(|node| node.source_index.is_some()) {
        source.warnings.clone()
    } else {
        scene.warnings.clone()
    };
    let mut passed_over = Vec::new();
    let (added, mesh_count) = match options.normals {
        Some(store) => normals::add(&mut document, source, &scene, store, &mut warnings)?,
        None => {
            let width_units = width_in_units(&scene, options)?;
            let survey = Survey::new(scene, source, &document);
            let counts = write_shell::add(&mut document, source, &survey, width_units, options.color)?;
            if counts.is_empty() && survey.passed_over.is_empty() {
                return Err(BakeError::NoSurface);
            }
            passed_over = survey.passed_over;
            warnings.extend(survey.warnings);
            (Added::Shell { width_units, triangle_count: counts.iter().sum() }, counts.len())
        }
    };
    Ok(Baked { glb: document.into_glb()?, added, mesh_count, replaced: false, passed_over, warnings })
}

fn width_in_units(scene: &Scene, &BakeOptions { width, size_px, .. }: &BakeOptions) -> Result<f64, BakeError> {
    let units = match width.to_px(1.0, size_px.y as f32) {
        None => f64::from(width.amount()),
        Some(width_px) => {
            let camera = Shot::default().camera(scene, &scene.placements(), size_px.as_dvec2(), width);
            f64::from(width_px) / f64::from(size_px.y) * 2.0 * camera.ok_or(BakeError::NoSurface)?.half_height()
        }
    };
    if units > 0.0 && units.is_finite() { Ok(units) } else { Err(BakeError::Width) }
}
