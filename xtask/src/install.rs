//! `cargo xtask check-install`: installs each part as a new user would, outside the checkout, and draws with it.

use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::{root, sample, setup, target_dir, web};

/// The crates that are published.
const CRATES: [&str; 6] = ["inkhull-core", "inkhull-scene", "inkhull-wgpu", "inkhull-export", "inkhull", "inkhull-cli"];

const BLACK: [u8; 4] = [0, 0, 0, 255];
const MIDNIGHT_BLUE: [u8; 4] = [25, 25, 112, 255];

/// A way to get the product.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Way {
    /// `cargo install --git`, from the last commit
    Git,
    /// `cargo package`: the command and both examples, from the archives
    Crates,
    /// `npm pack`: both entry points, in a Vite app and in plain pages
    Npm,
}

pub fn run(sh: &Shell, ways: &[Way]) -> Result<()> {
    for way in ways {
        let scratch = sh.create_temp_dir()?;
        let _in_scratch = sh.push_dir(scratch.path());
        sh.write_file("tugboat.glb", sample::glb())?;
        match way {
            Way::Git => from_git(sh, scratch.path())?,
            Way::Crates => from_crates(sh)?,
            Way::Npm => from_npm(sh, scratch.path())?,
        }
    }
    println!("Everything installs and draws.");
    Ok(())
}

fn from_git(sh: &Shell, scratch: &Path) -> Result<()> {
    let (root, commit) = (root(), in_checkout(sh, || Ok(cmd!(sh, "git rev-parse HEAD").read()?))?);
    cmd!(sh, "git clone --quiet --bare {root} inkhull.git").run()?;
    let url = format!("file://{}", scratch.join("inkhull.git").display());
    // Sharing the dependencies saves minutes, but cargo would take the checkout's own crates for the clone's too.
    let _target = sh.push_env("CARGO_TARGET_DIR", target_dir());
    let own = CRATES.map(|name| format!("--package={name}"));
    let forget_own = || in_checkout(sh, || Ok(cmd!(sh, "cargo clean --release").args(&own).run()?));
    forget_own()?;
    let installed = cmd!(sh, "cargo install --locked --git {url} --rev {commit} --root {scratch} inkhull-cli").run();
    forget_own()?;
    installed?;
    use_command(sh, &scratch.join("bin/inkhull"))
}

fn from_crates(sh: &Shell) -> Result<()> {
    let _quick =
        [("OPT_LEVEL", "0"), ("DEBUG", "false")].map(|(key, it)| sh.push_env(format!("CARGO_PROFILE_DEV_{key}"), it));
    // Cargo unpacks an archive once for each build folder, and would check those of an earlier run.
    let target = sh.current_dir().join(format!("target-{}", UNIX_EPOCH.elapsed()?.as_secs()));
    let (_target, archives) = (sh.push_env("CARGO_TARGET_DIR", &target), target.join("package"));
    in_checkout(sh, || Ok(cmd!(sh, "cargo package --workspace --locked --allow-dirty").run()?))?;

    // The archives stand in for the registry.
    let mut manifest = format!("[workspace]\nresolver = \"3\"\nmembers = {CRATES:?}\n[patch.crates-io]\n");
    for name in CRATES {
        let is_own =
            |path: &_| Path::to_string_lossy(path).rsplit_once('-').is_some_and(|(stem, _)| stem.ends_with(name));
        let archive = sh.read_dir(&archives)?.into_iter().find(|path| path.is_file() && is_own(path));
        let (archive, folder) = (archive.with_context(|| format!("{name} was not packaged"))?, sh.create_dir(name)?);
        cmd!(sh, "tar -xf {archive} -C {folder} --strip-components 1").run()?;
        has_papers(&folder, &folder)?;
        manifest += &format!("{name} = {{ path = {name:?} }}\n");
    }
    sh.write_file("Cargo.toml", manifest)?;
    sh.copy_file(root().join("Cargo.lock"), "Cargo.lock")?;
    cmd!(sh, "cargo build --bin inkhull --example picture --example torus").run()?;
    let built = target.join("debug");
    use_command(sh, &built.join("inkhull"))?;
    sh.cmd(built.join("examples/picture")).args(["tugboat.glb", "example.png"]).run()?;
    is_outlined(sh, "example.png", BLACK)?;
    sh.cmd(built.join("examples/torus")).run()?;
    is_outlined(sh, "torus.png", MIDNIGHT_BLUE)
}

fn from_npm(sh: &Shell, app: &Path) -> Result<()> {
    in_checkout(sh, || web::run(sh, &web::Options::default()))?;
    let web = root().join("web");
    let archive = cmd!(sh, "npm pack --silent {web}").read()?;
    sh.write_file("package.json", r#"{ "private": true, "type": "module" }"#)?;
    cmd!(sh, "npm install --no-audit --no-fund ./{archive} three @types/three typescript vite").run()?;
    let package = app.join("node_modules/inkhull");
    has_papers(&package, &package.join("dist"))?;
    ensure!(
        sh.read_file(package.join("dist/THIRD-PARTY.txt"))?.contains("\nglam v"),
        "the crates' licences are missing"
    );

    let _in_web = sh.push_dir(web);
    let check = cmd!(sh, "npx playwright test --config tests/install").env("CHROMIUM", web::browser(sh)?);
    Ok(check.env("APP", app).run()?)
}

fn in_checkout<T>(sh: &Shell, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let _in_checkout = sh.push_dir(root());
    work()
}

fn use_command(sh: &Shell, cli: &Path) -> Result<()> {
    setup::graphics(sh, cli, &[None])?;
    cmd!(sh, "{cli} render tugboat.glb -o tugboat.png").run()?;
    is_outlined(sh, "tugboat.png", BLACK)?;
    cmd!(sh, "{cli} bake tugboat.glb -o baked.glb").run()?;
    cmd!(sh, "{cli} render baked.glb -o baked.png --method none").run()?;
    is_outlined(sh, "baked.png", BLACK)
}

fn is_outlined(sh: &Shell, name: &str, ink: [u8; 4]) -> Result<()> {
    let picture = image::open(sh.current_dir().join(name))?.into_rgba8();
    let ink_count = picture.pixels().filter(|pixel| pixel.0 == ink).count();
    let share = ink_count as f64 / picture.pixels().len() as f64;
    ensure!((0.002..0.2).contains(&share), "{name} has no outline: {share} of it is ink");
    Ok(())
}

fn has_papers(package: &Path, licences: &Path) -> Result<()> {
    ensure!(package.join("README.md").is_file(), "{package:?} has no README.md");
    for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
        let is_same = std::fs::read(licences.join(name)).ok() == Some(std::fs::read(root().join(name))?);
        ensure!(is_same, "{package:?} lacks the text of {name}");
    }
    Ok(())
}
