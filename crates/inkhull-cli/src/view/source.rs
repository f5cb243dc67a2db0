//! Loads models away from the window's thread: when one is dropped, and when its file changes.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use inkhull::{LoadError, LoadOptions, Model};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use winit::event_loop::EventLoopProxy;

use crate::failure::warn;

/// An exporter writes in many steps, so a file must rest this long before it is read.
const QUIET_TIME: Duration = Duration::from_millis(150);

pub struct Loaded {
    pub path: PathBuf,
    pub model: Result<Model, LoadError>,
}

pub struct Loader {
    pub options: LoadOptions,
    /// The nodes to hide or to show alone, which in an OBJ file are parts of one mesh.
    pub part_names: Vec<String>,
}

impl Loader {
    /// Loads a model, and prints its warnings.
    pub fn load(&self, path: PathBuf) -> Loaded {
        let model = inkhull::scene::load(&path, &self.options).map(|mut scene| {
            scene.separate_parts(&self.part_names);
            scene.warnings.iter().for_each(warn);
            Model::new(scene)
        });
        Loaded { path, model }
    }
}

pub struct Source {
    requests: Sender<PathBuf>,
    watcher: Option<RecommendedWatcher>,
}

impl Source {
    pub fn start(loader: Loader, window: EventLoopProxy<Loaded>) -> Self {
        let (requests, requested) = channel();
        std::thread::spawn(move || {
            while let Ok(mut path) = requested.recv() {
                while let Ok(later) = requested.recv_timeout(QUIET_TIME) {
                    path = later;
                }
                if window.send_event(loader.load(path)).is_err() {
                    break;
                }
            }
        });
        Self { requests, watcher: None }
    }

    /// Loads this file now, and whenever it changes.
    pub fn open(&mut self, path: PathBuf) {
        self.watch(&path);
        self.requests.send(path).ok();
    }

    /// Loads this file whenever it changes, in place of any other.
    pub fn watch(&mut self, path: &Path) {
        let tell = |error: &_| warn(format!("changes to {path:?} will not be noticed: {error}"));
        self.watcher = self.watcher_of(path).inspect_err(tell).ok();
    }

    /// Watches the folder, since many programs save by replacing the file.
    fn watcher_of(&self, path: &Path) -> notify::Result<RecommendedWatcher> {
        let (requests, path, real_path) = (self.requests.clone(), path.to_owned(), path.canonicalize()?);
        let folder = real_path.with_file_name("");
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let is_write = |event: &notify::Event| event.kind.is_create() || event.kind.is_modify();
            if event.is_ok_and(|event| is_write(&event) && event.paths.contains(&real_path)) {
                requests.send(path.clone()).ok();
            }
        })?;
        watcher.watch(&folder, RecursiveMode::NonRecursive)?;
        Ok(watcher)
    }
}
