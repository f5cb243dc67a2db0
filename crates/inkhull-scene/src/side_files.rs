//! The files that a model refers to: buffers, material libraries and images.

use std::collections::BTreeMap;

/// A source of side files.
pub trait SideFiles {
    /// Reads the file at `path`, which is absolute or relative to the model's folder.
    ///
    /// The path has forward slashes, holds `..` only at its start, and is never a URL. It comes from the model,
    /// so the source must refuse one that leads where the model may not read.
    ///
    /// # Errors
    /// Why the file is not to be had.
    fn read(&self, path: &str, kind: SideFileKind) -> Result<Vec<u8>, SideFileError>;

    /// Decodes a PNG, JPEG, WebP or BMP file that is within the limits, for a build without `common-images`.
    ///
    /// # Errors
    /// Why it cannot be decoded; or [`SideFileError::Pending`], which stops the load as a pending file does.
    fn decode_image(&self, _file: &[u8]) -> Result<crate::Image, SideFileError> {
        Err(SideFileError::Unreadable("this build lacks the feature \"common-images\"".to_owned()))
    }
}

/// What a model wants a side file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SideFileKind {
    /// A texture. It may also lie in a `textures` folder next to the model's folder.
    Image,
    /// A buffer or a material library.
    Data,
}

/// Why a side file is not to be had. Its `Display` completes a sentence that starts with the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SideFileError {
    /// There is no such file.
    #[error("is missing")]
    Missing,
    /// The file lies where the model may not read.
    #[error("is refused, because it lies outside the model's folder (--asset-root allows a wider one)")]
    Refused,
    /// The model names a URL.
    #[error("is refused, because it is a URL and not a file beside the model")]
    Url,
    /// The file has yet to be fetched. Loading stops with [`LoadError::wanted`](crate::LoadError::wanted).
    #[error("has yet to be fetched")]
    Pending,
    /// The file exists, but reading it failed.
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

/// Side files held in memory: a dropped folder, or files that are fetched as the model asks for them.
///
/// ```
/// use inkhull_scene::{MemoryFiles, load_bytes};
///
/// # let fetch = |path: &str| (path == "red.mtl").then(|| b"newmtl red\nKd 1 0 0".to_vec());
/// let model = b"mtllib red.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
/// let mut files = MemoryFiles::on_demand();
/// let scene = loop {
///     match load_bytes("red.obj", model, &files) {
///         Err(error) if !error.wanted().is_empty() => {
///             for path in error.wanted() {
///                 files.insert(path, fetch(path));
///             }
///         }
///         done => break done?,
///     }
/// };
/// assert_eq!(scene.materials[0].name, "red");
/// # Ok::<(), inkhull_scene::LoadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    files: BTreeMap<String, Option<Vec<u8>>>,
    on_demand: bool,
}

impl MemoryFiles {
    /// A complete set: a file that is not inserted is missing. Letter case is forgiven.
    pub fn new() -> Self {
        Self::default()
    }

    /// A set that grows: a file that is not inserted is pending, if it lies where the model may read.
    pub fn on_demand() -> Self {
        Self { on_demand: true, ..Self::default() }
    }

    /// Adds the file at `path`, relative to the model's folder. `None` records that there is no such file.
    pub fn insert(&mut self, path: &str, bytes: Option<Vec<u8>>) {
        self.files.insert(normalize(path), bytes);
    }
}

impl SideFiles for MemoryFiles {
    fn read(&self, path: &str, kind: SideFileKind) -> Result<Vec<u8>, SideFileError> {
        let fold = |name: &str| String::from_iter(name.chars().flat_map(char::to_lowercase));
        let folded = fold(path);
        let allowed = !is_absolute(path) && path.split('/').next() != Some("..")
            || kind == SideFileKind::Image && folded.starts_with("../textures/");
        let in_any_case = || self.files.iter().find(|(name, _)| fold(name) == folded)?.1.clone();
        match self.files.get(path) {
            Some(bytes) => bytes.clone().ok_or(SideFileError::Missing),
            None if self.on_demand && allowed => Err(SideFileError::Pending),
            None => in_any_case().ok_or(if allowed { SideFileError::Missing } else { SideFileError::Refused }),
        }
    }
}

/// Whether a normalized path starts at a root or a drive.
pub(crate) fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [_, b':', ..])
}

/// Whether a normalized path starts with a scheme. One letter is a drive.
pub(crate) fn is_url(path: &str) -> bool {
    path.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'))
}

/// Makes slashes forward and single, and resolves `.` and `..` by name.
pub(crate) fn normalize(path: &str) -> String {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    let root = if path.starts_with(['/', '\\']) { "/" } else { "" };
    format!("{root}{}", steps.join("/"))
}
