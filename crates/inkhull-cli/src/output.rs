//! Files that are written whole or not at all: each is made under another name beside its place, and then renamed.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::Failure;

const SIGNAL_DELAY: Duration = Duration::from_millis(20);

static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// While this is held, no signal ends the process.
fn drafts() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes Ctrl-C remove every draft before it ends the process.
pub fn clean_up_on_signals() -> io::Result<()> {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
    }
    // A limit on the size of files then fails the write, as a full disk does.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    std::thread::spawn(move || {
        while caught.load(Ordering::Relaxed) == 0 {
            std::thread::sleep(SIGNAL_DELAY);
        }
        let drafts = drafts();
        drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
        // Dying of the signal itself is what stops a shell's loop.
        signal_hook::low_level::emulate_default_handler(caught.load(Ordering::Relaxed) as i32)
    });
    Ok(())
}

/// A file that is not yet in its place. Dropping it removes it.
pub struct Draft {
    path: PathBuf,
    pub output: PathBuf,
}

impl Draft {
    pub fn write<E: From<io::Error>>(
        output: &Path,
        encode: impl FnOnce(&mut BufWriter<File>) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut drafts = drafts();
        // Made like any other file, so that it gets the usual permissions and not a temporary file's.
        let made =
            tempfile::Builder::new().prefix(".inkhull-").make_in(folder_of(output), |path| File::create_new(path));
        let (file, path) = made?.keep().map_err(io::Error::from)?;
        drafts.insert(path.clone());
        drop(drafts);
        let (draft, mut writer) = (Self { path, output: output.to_owned() }, BufWriter::new(file));
        encode(&mut writer)?;
        writer.flush()?;
        Ok(draft)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if drafts().remove(&self.path) {
            fs::remove_file(&self.path).ok();
        }
    }
}

/// Puts files in their places. No signal comes between them.
pub fn commit(files: &[Draft]) -> Result<(), Failure> {
    if let Some(file) = files.iter().find(|file| file.output.is_dir()) {
        return Err(Failure::new(format!("cannot write {:?}: it is a folder", file.output), "move it out of the way"));
    }
    let mut drafts = drafts();
    for file in files {
        fs::rename(&file.path, &file.output).map_err(|error| cannot_write(&file.output, error))?;
        drafts.remove(&file.path);
    }
    Ok(())
}

pub fn cannot_write(output: &Path, error: impl Display) -> Failure {
    let help = "check that you may write there, and that the disk has room";
    Failure::new(format!("cannot write {output:?}: {error}"), help)
}

/// Prints a result. A reader that has gone away is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot print the report: {error}"), "check where the output goes"))
        }
        _ => Ok(()),
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
