//! Gets what the web tasks need: Rust's wasm target, npm packages and Chromium.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;
use xshell::{Cmd, Shell, cmd};

use super::TARGET;
use crate::setup::{Packages, install, succeeds};
use crate::target_dir;

const NODE: Packages = Packages { purpose: "Node.js", names: ["nodejs npm"; 3] };
const OLDEST_NODE: [u32; 2] = [20, 19];
/// The release that is taken from npm, where neither the system nor conda-forge can give a new enough one.
const NPM_NODE: &str = "22.24.0";
const CHROMIUM: Packages = Packages { purpose: "Chromium", names: ["chromium"; 3] };
/// A release for which conda-forge has both the compiler and the wasm target.
const CONDA_RUST: &str = "1.96.0";

/// A `cargo` that can build for wasm: the machine's own if it can, or else one in the build folder.
pub fn wasm_cargo(sh: &Shell) -> Result<Cmd<'_>> {
    let has_target = |rustc: &Path| {
        let folder = cmd!(sh, "{rustc} --print target-libdir --target {TARGET}").read();
        folder.is_ok_and(|folder| Path::new(&folder).is_dir())
    };
    if has_target(Path::new("rustc")) {
        return Ok(cmd!(sh, "cargo"));
    }
    let home = target_dir().join("rust-wasm");
    let bin = home.join("bin");
    if !has_target(&bin.join("rustc")) {
        eprintln!("Installing Rust's {TARGET} target.");
        // Where rustup's server is out of reach it hangs, so it gets little time if there is another way.
        let has_conda = succeeds(cmd!(sh, "micromamba --version"));
        if succeeds_within(cmd!(sh, "rustup target add {TARGET}"), if has_conda { 10 } else { 300 }) {
            return Ok(cmd!(sh, "cargo"));
        }
        let conda =
            cmd!(sh, "micromamba create -qy -p {home} -c conda-forge rust={CONDA_RUST} rust-std-{TARGET}={CONDA_RUST}");
        if !succeeds_within(conda, 600) {
            bail!("cannot install Rust's wasm target; try `rustup target add {TARGET}`");
        }
    }
    Ok(sh.cmd(bin.join("cargo")).env("PATH", path_from(sh, bin)?))
}

/// Whether a command succeeds in time. One that does not is ended.
fn succeeds_within(command: Cmd, limit_s: u64) -> bool {
    let Ok(mut child) = Command::from(command).stdin(Stdio::null()).spawn() else { return false };
    if let Ok(Some(status)) = child.wait_timeout(Duration::from_secs(limit_s)) {
        return status.success();
    }
    let _ = child.kill().and_then(|()| child.wait());
    false
}

/// Makes sure of a Node.js that Vite and Playwright run on. Some current distributions have an older one.
pub fn node(sh: &Shell) -> Result<()> {
    let is_new = || {
        let version = cmd!(sh, "node --version").read().unwrap_or_default();
        let numbers: Vec<u32> = version.split(['v', '.']).filter_map(|number| number.parse().ok()).collect();
        numbers[..] >= OLDEST_NODE[..] && succeeds(cmd!(sh, "npm --version"))
    };
    if is_new() {
        return Ok(());
    }
    let home = target_dir().join("node");
    if succeeds(cmd!(sh, "micromamba --version")) {
        if !home.join("bin/node").exists() {
            eprintln!("Installing Node.js, into {home:?}.");
            cmd!(sh, "micromamba create -qy -p {home} -c conda-forge nodejs=22").run()?;
        }
    } else if !succeeds(cmd!(sh, "npm --version")) {
        install(sh, &NODE)?;
    }
    sh.set_var("PATH", path_from(sh, home.join("bin"))?);
    if cfg!(target_os = "linux") && !is_new() {
        let processor = std::env::consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
        // A distribution's npm runs only on its own Node.js.
        let packages = [format!("node-linux-{processor}@{NPM_NODE}"), "npm@10".to_owned()];
        eprintln!("This system's Node.js is too old. Installing {} from npm, into {home:?}.", packages[0]);
        cmd!(sh, "npm install --global --prefix {home} --ignore-scripts --no-audit --no-fund {packages...}").run()?;
    }
    let [major, minor] = OLDEST_NODE;
    ensure!(
        is_new(),
        "this needs Node.js {major}.{minor} or later, and this system's is older; see https://nodejs.org"
    );
    Ok(())
}

/// `PATH`, with `first` before all else.
fn path_from(sh: &Shell, first: PathBuf) -> Result<OsString> {
    Ok(std::env::join_paths([first].into_iter().chain(std::env::split_paths(&sh.var("PATH")?)))?)
}

/// Brings node_modules, in the current folder, in line with package-lock.json.
pub fn npm_packages(sh: &Shell) -> Result<()> {
    node(sh)?;
    let (lock, installed) = (sh.read_file("package-lock.json")?, "node_modules/.installed-lock");
    if sh.read_file(installed).ok().as_ref() != Some(&lock) {
        cmd!(sh, "npm ci --ignore-scripts --no-audit --no-fund").run()?;
        sh.write_file(installed, lock)?;
    }
    Ok(())
}

/// The browser that `CHROMIUM` names, or the one on `PATH`.
pub fn chromium(sh: &Shell) -> Result<PathBuf> {
    let find = || cmd!(sh, "node scripts/chromium.js").read().ok().filter(|path| !path.is_empty());
    if find().is_none() {
        install(sh, &CHROMIUM)?;
    }
    find().map(PathBuf::from).context("cannot find Chromium; put its path in CHROMIUM")
}
