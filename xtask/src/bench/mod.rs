//! `cargo xtask bench`: the geometry alone, then whole processes beside VTK.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use crate::{build_cli, sample, setup};

const RUNS: usize = 11;
const VTK_SCRIPT: &str = "xtask/src/bench/vtk_picture.py";

pub fn run(sh: &Shell, models: &[PathBuf]) -> Result<()> {
    let cli = build_cli(sh)?;
    let python = setup::python(sh, &["vtk"])?;
    cmd!(sh, "cargo bench --quiet --package inkhull-core --bench geometry").run()?;

    let scratch = sh.create_temp_dir()?;
    let (picture, tugboat) = (scratch.path().join("picture.png"), scratch.path().join("tugboat.obj"));
    sh.write_file(&tugboat, sample::obj())?;
    println!("\nFile to 1024 px PNG, whole process, median of {RUNS} runs in turn");
    for model in [tugboat].iter().chain(models) {
        let contenders =
            [cmd!(sh, "{cli} render {model} -o {picture}"), cmd!(sh, "{python} {VTK_SCRIPT} {model} {picture}")];
        let [ours_s, vtk_s] = median_times_s(contenders.map(Cmd::quiet).map(Cmd::ignore_stderr))?;
        let name = model.file_name().unwrap_or_default().display();
        println!("{:<30} inkhull {ours_s:.3} s   VTK {vtk_s:.3} s   ratio {:.2}", name.to_string(), ours_s / vtk_s);
    }
    Ok(())
}

/// The commands take turns, so that a drifting machine slows all alike. The first round only warms the caches.
fn median_times_s<const N: usize>(commands: [Cmd; N]) -> Result<[f64; N]> {
    let mut times_s = [(); N].map(|()| Vec::new());
    for _ in 0..=RUNS {
        for (command, times_s) in commands.iter().zip(&mut times_s) {
            let start = Instant::now();
            command.run()?;
            times_s.push(start.elapsed().as_secs_f64());
        }
    }
    Ok(times_s.map(|mut times_s| *times_s[1..].select_nth_unstable_by(RUNS / 2, f64::total_cmp).1))
}
