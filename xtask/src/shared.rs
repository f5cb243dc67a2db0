//! `cargo xtask check-shared`: the checks on real models and reference frames, which the checkout does not hold.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{corpus, setup, test};

pub fn run(sh: &Shell, folder: &Path) -> Result<()> {
    let cli = test::build(sh)?;
    corpus::run(sh, &cli, &folder.join("models"))?;
    let python = setup::python(sh, &["numpy", "pillow", "scipy", "trimesh"])?;
    Ok(cmd!(sh, "{python} .ci/check_shared.py {cli} {folder}").run()?)
}
