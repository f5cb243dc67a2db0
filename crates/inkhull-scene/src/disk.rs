//! Models on disk, and the rule on which other files they may read.

use std::cell::RefCell;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use crate::error::{Fault, Result};
use crate::{LoadError, LoadErrorKind, Scene, SideFileError, SideFileKind, SideFiles, limits, load_bytes};

/// Choices for [`load`].
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// A further folder in or below which the model may read side files.
    pub asset_root: Option<PathBuf>,
}

/// Loads the model at `path`, with its side files.
///
/// The model may read files in its own folder or below, images in a `textures` folder next to that one, and
/// anything in [`LoadOptions::asset_root`]. Links are followed before this is decided.
///
/// # Errors
/// See [`LoadErrorKind`]. A texture or material library that cannot be read is only one of [`Scene::warnings`].
pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Scene, LoadError> {
    let file = ModelFile::open(path, options)?;
    let scene = load_bytes(&file.name, &file.bytes, file.side_files())?;
    Ok(Scene { files: file.files_read(), ..scene })
}

/// A model on disk, as [`load_bytes`] takes it.
pub struct ModelFile {
    /// Its path, for messages.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
    path: PathBuf,
    folder: Folder,
}

impl ModelFile {
    /// Reads the model's own file.
    ///
    /// # Errors
    /// If it cannot be read, or is over the limit.
    pub fn open(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        let path = path.as_ref().to_owned();
        let name = path.to_string_lossy().into_owned();
        let bytes = read_model(&path).map_err(|fault| fault.in_file(&name))?;
        let folder = Folder::round(&path, options).map_err(|fault| fault.in_file(&name))?;
        Ok(Self { name, bytes, path, folder })
    }

    /// The files round it, by the rule of [`load`].
    pub fn side_files(&self) -> &dyn SideFiles {
        &self.folder
    }

    /// Its own path, and those of the side files that have been read so far.
    pub fn files_read(&self) -> Vec<PathBuf> {
        [std::slice::from_ref(&self.path), &self.folder.files_read.borrow()].concat()
    }
}

fn read_model(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause: &str, help| Fault::new(LoadErrorKind::Unreadable, cause, help);
    let failed = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => unreadable("there is no such file", "check the path and its spelling"),
        _ => unreadable(&error.to_string(), "check the path, and that you may read the file"),
    };
    let metadata = fs::metadata(path).map_err(failed)?;
    if metadata.is_dir() {
        return Err(unreadable("it is a folder, not a file", "name a model file inside it"));
    }
    if !metadata.is_file() {
        return Err(unreadable("it is a pipe or a device, not a file", "save the model to a file, and name that"));
    }
    limits::check_file_size(metadata.len())?;
    fs::read(path).map_err(failed)
}

/// The folders that one model may read. Both paths are canonical.
struct Folder {
    home: PathBuf,
    asset_root: Option<PathBuf>,
    files_read: RefCell<Vec<PathBuf>>,
}

impl Folder {
    fn round(model: &Path, options: &LoadOptions) -> Result<Self> {
        let open = |role: &str, folder: &Path| {
            folder.join(".").canonicalize().map_err(|error| {
                let cause = format!("{role} {folder:?} cannot be opened: {error}");
                Fault::new(LoadErrorKind::Unreadable, cause, "name a folder that exists")
            })
        };
        Ok(Self {
            home: open("its folder", model.parent().unwrap_or(model))?,
            asset_root: options.asset_root.as_deref().map(|root| open("the asset root", root)).transpose()?,
            files_read: RefCell::default(),
        })
    }

    /// The allowed folder that holds `path`, going by names alone.
    fn root_of<'a>(&self, path: &'a Path, kind: SideFileKind) -> Option<&'a Path> {
        path.ancestors().skip(1).find(|&folder| {
            let is_textures = folder.parent() == self.home.parent()
                && folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("textures"));
            folder == self.home
                || Some(folder) == self.asset_root.as_deref()
                || is_textures && kind == SideFileKind::Image
        })
    }
}

impl SideFiles for Folder {
    fn read(&self, path: &str, kind: SideFileKind) -> Result<Vec<u8>, SideFileError> {
        let mut named = self.home.clone();
        for step in Path::new(path).components() {
            match step {
                Component::ParentDir => drop(named.pop()),
                _ => named.push(step),
            }
        }
        // Checked by name first, so that a model learns nothing about files outside, not even that they exist.
        let root = self.root_of(&named, kind).ok_or(SideFileError::Refused)?;
        let real = find_in_any_case(&named, root).and_then(|found| found.canonicalize().ok());
        let real = real.ok_or(SideFileError::Missing)?;
        self.root_of(&real, kind).ok_or(SideFileError::Refused)?;

        let unreadable = |error: std::io::Error| SideFileError::Unreadable(error.to_string());
        let metadata = fs::metadata(&real).map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(SideFileError::Unreadable("it is not a plain file".to_owned()));
        }
        if metadata.len() > limits::MAX_BYTES {
            return Err(SideFileError::Unreadable("it is over the limit of 2 GiB".to_owned()));
        }
        self.files_read.borrow_mut().push(real.clone());
        fs::read(&real).map_err(unreadable)
    }
}

/// Finds `path` as a file system that ignores letter case would, from `root`'s own name down.
fn find_in_any_case(path: &Path, root: &Path) -> Option<PathBuf> {
    let mut found = root.parent().unwrap_or(root).to_owned();
    for step in path.strip_prefix(&found).ok()? {
        if found.join(step).exists() {
            found.push(step);
        } else {
            let folded = step.to_string_lossy().to_lowercase();
            let names = fs::read_dir(&found).ok()?.flatten().map(|entry| entry.file_name());
            found.push(names.filter(|name| name.to_string_lossy().to_lowercase() == folded).min()?);
        }
    }
    Some(found)
}
