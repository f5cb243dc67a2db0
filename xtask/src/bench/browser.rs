//! The suites that run in Chromium, and the generated models: both come from the package in web/bench/.

use std::path::{PathBuf, absolute};

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use super::{Options, Suite};
use crate::web::{self, tools};
use crate::{root, target_dir};

/// Builds what `suites` time, and runs them.
pub fn run(sh: &Shell, suites: &[Suite], options: &Options) -> Result<()> {
    if !options.no_build {
        let entry = |suite: &Suite| if matches!(suite, Suite::Element | Suite::Loading) { "viewer" } else { "three" };
        web::run(sh, &web::Options { dev: false, only: suites.iter().map(entry).map(str::to_owned).collect() })?;
    }
    install(sh)?;
    let chromium = {
        let _in_web = sh.push_dir(root().join("web"));
        tools::chromium(sh)?
    };
    if !options.no_build {
        cmd!(sh, "npm --silent --prefix web/bench run lint").quiet().run()?;
    }
    let mut command = start(sh).env("CHROMIUM", chromium);
    command = command.args(suites.iter().map(|suite| format!("--suite={suite:?}").to_lowercase()));
    command = command.args(options.scene.iter().map(|scene| format!("--scene={scene}")));
    command = command.args([format!("--seconds={}", options.seconds), format!("--runs={}", options.runs)]);
    command = command.args(options.peer.iter().map(|peer| format!("--peer={peer}")));
    command = command.args(options.style.iter().map(|field| format!("--style={field}")));
    command = command.args(options.frames.map(|frames| format!("--frames={frames}")));
    command = command.args(options.no_msaa.then_some("--samples=0"));
    if let Some(folder) = &options.shared {
        command = command.arg("--shared").arg(absolute(folder)?);
    }
    Ok(command.args(options.model_paths()?).run()?)
}

/// Installs the peers, which nothing else needs.
fn install(sh: &Shell) -> Result<()> {
    for folder in ["web", "web/bench"] {
        let _in_folder = sh.push_dir(root().join(folder));
        tools::npm_packages(sh)?;
    }
    Ok(())
}

/// The path of a generated model, which is kept in the build folder.
pub fn model(sh: &Shell, format: &str, triangle_count: u32) -> Result<PathBuf> {
    install(sh)?;
    Ok(start(sh).arg(format!("--write={format}:{triangle_count}")).read()?.into())
}

fn start(sh: &Shell) -> Cmd<'_> {
    let (package, models) = (root().join("web/bench"), target_dir().join("bench-models"));
    cmd!(sh, "npm --silent --prefix {package} start -- --model-dir {models}").quiet()
}
