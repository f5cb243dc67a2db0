//! `cargo xtask test`.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{setup, target_dir, web};

pub fn run(sh: &Shell) -> Result<()> {
    setup::linters(sh)?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --workspace --all-targets -- -D warnings").run()?;

    // Where the tests can have both back ends in software, they run on both.
    let second_backend = cfg!(target_os = "linux").then_some("gl");
    cmd!(sh, "cargo test --workspace --no-run").run()?;
    let cli = target_dir().join("debug/inkhull").with_extension(std::env::consts::EXE_EXTENSION);
    setup::graphics(sh, &cli, &[second_backend.and(Some("vulkan")), second_backend])?;
    setup::desktop(sh)?;
    cmd!(sh, "cargo test --workspace").run()?;
    if let Some(backend) = second_backend {
        cmd!(sh, "cargo test --workspace --test pixels").env("WGPU_BACKEND", backend).run()?;
    }
    web::test(sh)
}
