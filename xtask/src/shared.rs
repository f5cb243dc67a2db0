//! `cargo xtask check-shared`: the checks on real models and reference frames, which the checkout does not hold.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{build_cli, corpus, setup};

pub fn run(sh: &Shell, folder: &Path) -> Result<()> {
    corpus::run(sh, &folder.join("models"))?;
    let (cli, python) = (build_cli(sh)?, setup::python(sh, &["numpy", "pillow", "scipy", "trimesh"])?);
    Ok(cmd!(sh, "{python} .ci/check_shared.py {cli} {folder}").run()?)
}
