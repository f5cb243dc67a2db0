//! `cargo xtask demo`.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{build_cli, sample};

pub fn run(sh: &Shell) -> Result<()> {
    let cli = build_cli(sh)?;
    sh.write_file("out/tugboat.glb", sample::glb())?;
    cmd!(sh, "{cli} render out/tugboat.glb -o out/tugboat.png").run()?;
    println!("{}", sh.current_dir().join("out/tugboat.png").display());
    Ok(())
}
