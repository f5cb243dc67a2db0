//! Files that are written whole or not at all, and never over an input.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;

/// Refuses an output that is one of the files that the model was read from.
pub fn check_not_among(output: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    if inputs.iter().any(|input| same_file::is_same_file(output, input).unwrap_or(false)) {
        return Err(Failure::usage(
            format!("the output {output:?} is one of the model's input files"),
            "name another file after -o",
        ));
    }
    Ok(())
}

/// Refuses, before any work is done, an output that cannot be written.
pub fn check(output: &Path) -> Result<(), Failure> {
    if !output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Failure::usage(
            format!("cannot write {output:?}: its format is not known"),
            "end its name with .png",
        ));
    }
    if !folder_of(output).is_dir() {
        return Err(Failure::new(
            format!("cannot write {output:?}: its folder does not exist"),
            "make the folder first",
        ));
    }
    Ok(())
}

/// Writes beside `output`, then renames.
pub fn write(output: &Path, encode: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let attempt = || {
        // Made like any other file, so that it gets the usual permissions and not a temporary file's.
        let mut file = tempfile::Builder::new()
            .prefix(".inkhull-")
            .make_in(folder_of(output), |path| std::fs::File::create_new(path))?;
        let mut writer = BufWriter::new(file.as_file_mut());
        encode(&mut writer)?;
        writer.flush()?;
        drop(writer);
        file.persist(output).map(drop).map_err(io::Error::from)
    };
    attempt().map_err(|error| {
        Failure::new(
            format!("cannot write {output:?}: {error}"),
            "check that you may write there, and that the disk has room",
        )
    })
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
