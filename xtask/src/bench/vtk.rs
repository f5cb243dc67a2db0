//! The command, as a whole process, beside VTK.

use std::time::Instant;

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use super::{Options, browser, judge, median};
use crate::{build_cli, setup};

/// Each scene's format and triangles.
const MODELS: [(&str, &str, u32); 4] =
    [("small", "obj", 2_000), ("medium", "obj", 100_000), ("large", "obj", 1_000_000), ("large", "stl", 1_000_000)];
const VTK_SCRIPT: &str = "xtask/src/bench/vtk_picture.py";

pub fn run(sh: &Shell, options: &Options) -> Result<()> {
    let cli = build_cli(sh)?;
    let python = setup::python(sh, &["vtk"])?;
    let mut models = options.model_paths()?;
    for (_, format, triangle_count) in MODELS.into_iter().filter(|(scene, ..)| options.wants(scene)) {
        models.push(browser::model(sh, format, triangle_count)?);
    }

    let scratch = sh.create_temp_dir()?;
    let picture = scratch.path().join("picture.png");
    println!("\nFile to 1024 px PNG, whole process, median of {} runs in turn", options.runs);
    for model in &models {
        let contenders =
            [cmd!(sh, "{cli} render {model} -o {picture}"), cmd!(sh, "{python} {VTK_SCRIPT} {model} {picture}")];
        let [ours_s, vtk_s] = median_times_s(contenders.map(Cmd::quiet).map(Cmd::ignore_stderr), options.runs)?;
        let name = model.file_name().unwrap_or_default().display();
        let (name, ratio) = (name.to_string(), ours_s / vtk_s);
        println!("{name:<30} inkhull {ours_s:.3} s   VTK {vtk_s:.3} s   ratio {ratio:.2} {}", judge(ratio, 0.5));
    }
    Ok(())
}

/// The commands take turns, so that a drifting machine slows all alike. The first round only warms the caches.
pub fn median_times_s<const N: usize>(commands: [Cmd; N], runs: u32) -> Result<[f64; N]> {
    let mut times_s = [(); N].map(|()| Vec::new());
    for _ in 0..=runs {
        for (command, times_s) in commands.iter().zip(&mut times_s) {
            let start = Instant::now();
            command.run()?;
            times_s.push(start.elapsed().as_secs_f64());
        }
    }
    Ok(times_s.map(|mut times_s| median(times_s.split_off(1))))
}
