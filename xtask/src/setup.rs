//! Gets what a machine lacks, and says so first.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

use crate::{sample, target_dir};

/// One thing to install, by its package names for apt, dnf and pacman.
pub struct Packages {
    pub purpose: &'static str,
    pub names: [&'static str; 3],
}

const MESA: Packages = Packages {
    purpose: "Mesa's software graphics drivers",
    names: [
        "libvulkan1 mesa-vulkan-drivers libegl1 libgl1-mesa-dri",
        "vulkan-loader mesa-vulkan-drivers mesa-libEGL mesa-dri-drivers",
        "vulkan-icd-loader vulkan-swrast mesa",
    ],
};
const XVFB: Packages = Packages {
    purpose: "an X server for the window's tests",
    names: [
        "xvfb libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0",
        "xorg-x11-server-Xvfb libX11-xcb libXcursor libXi libxkbcommon-x11",
        "xorg-server-xvfb libxcursor libxi libxkbcommon-x11",
    ],
};
const PYTHON: Packages = Packages { purpose: "Python", names: ["python3 python3-venv", "python3", "python"] };

/// Whether a command runs and succeeds.
pub fn succeeds(command: xshell::Cmd) -> bool {
    command.quiet().ignore_status().output().is_ok_and(|output| output.status.success())
}

/// Installs system packages with the machine's package manager, through sudo unless this is root.
pub fn install(sh: &Shell, packages: &Packages) -> Result<()> {
    let managers = ["apt-get install -y --no-install-recommends", "dnf install -y", "pacman -S --needed --noconfirm"];
    let exists =
        |manager: &str| manager.split(' ').next().is_some_and(|program| succeeds(cmd!(sh, "{program} --version")));
    let Some((manager, names)) = managers.into_iter().zip(packages.names).find(|(manager, _)| exists(manager)) else {
        bail!("this needs {}, and there is no apt, dnf or pacman to install that with", packages.purpose);
    };
    eprintln!("Installing {}: {names}", packages.purpose);
    let is_root = cmd!(sh, "id -u").read()? == "0";
    let run = |line: &str| {
        let (program, words) = (if is_root { "env" } else { "sudo" }, line.split(' '));
        cmd!(sh, "{program} DEBIAN_FRONTEND=noninteractive {words...}").run()
    };
    if manager.starts_with("apt") {
        run("apt-get update -qq")?;
    }
    run(&format!("{manager} {names}")).with_context(|| format!("cannot install {}", packages.purpose))
}

/// Makes sure that `cli` can draw on each of `backends`, where `None` is any.
pub fn graphics(sh: &Shell, cli: &Path, backends: &[Option<&str>]) -> Result<()> {
    let folder = sh.create_temp_dir()?;
    let (model, picture) = (folder.path().join("probe.glb"), folder.path().join("probe.png"));
    sh.write_file(&model, sample::glb())?;
    let probe = |backend: &Option<&str>| {
        cmd!(sh, "{cli} render {model} -o {picture} --size 16").envs(backend.map(|name| ("WGPU_BACKEND", name)))
    };
    if !backends.iter().map(probe).all(succeeds) {
        eprintln!("A graphics adapter is missing.");
        install(sh, &MESA)?;
        backends.iter().try_for_each(|backend| probe(backend).quiet().run())?;
    }
    Ok(())
}

/// On Linux, makes sure of Xvfb and of the libraries that a window loads.
pub fn desktop(sh: &Shell) -> Result<()> {
    let has_libraries = || {
        let known = cmd!(sh, "/sbin/ldconfig -p").read().unwrap_or_default();
        ["libX11-xcb.", "libXcursor.", "libXi.", "libxkbcommon-x11."].iter().all(|name| known.contains(name))
    };
    if cfg!(target_os = "linux") && !(succeeds(cmd!(sh, "Xvfb -help")) && has_libraries()) {
        install(sh, &XVFB)?;
    }
    Ok(())
}

/// Makes sure that rustfmt and clippy are there.
pub fn linters(sh: &Shell) -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if !succeeds(cmd!(sh, "cargo {subcommand} --version")) {
            cmd!(sh, "rustup component add {component}").run()?;
        }
    }
    Ok(())
}

/// A Python of the project's own, in the build folder, that has these packages.
pub fn python(sh: &Shell, packages: &[&str]) -> Result<PathBuf> {
    let home = target_dir().join("python");
    let python = home.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !succeeds(cmd!(sh, "{python} -m pip --version")) {
        let make = || cmd!(sh, "python3 -m venv --clear {home}");
        if !succeeds(make()) {
            install(sh, &PYTHON)?;
            ensure!(succeeds(make()), "cannot make a Python environment in {home:?}");
        }
    }
    cmd!(sh, "{python} -m pip install --quiet --disable-pip-version-check {packages...}").run()?;
    Ok(python)
}
