//! Drawings, bakes, films and batches, each as a whole process.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::vtk::median_times_s;
use super::{Options, browser, judge};
use crate::build_cli;

const BATCH_SIZE: u32 = 100;
/// A command, a model of the shared folder, the rest of the line, and the most seconds that it should take.
const ON_REAL_MODELS: [(&str, &str, &str, f64); 4] = [
    ("render", "ply/cycloidal.ply", "-o a.svg --preset cad", 0.3),
    ("bake", "gltf/Knight.glb", "-o a.glb", 0.1),
    ("render", "gltf/Fox.glb", "-o a.gif --clip Walk --frames 64 --size 128", 0.4),
    ("render", "gltf/Fox.glb", "-o a.png --clip Walk --frames 64 --size 128", 0.4),
];

pub fn run(sh: &Shell, options: &Options) -> Result<()> {
    let cli = build_cli(sh)?;
    let (small, large) = (browser::model(sh, "obj", 2_000)?, browser::model(sh, "stl", 1_000_000)?);
    let scratch = sh.create_temp_dir()?;
    let batch = sh.create_dir(scratch.path().join("models"))?;
    (0..BATCH_SIZE).try_for_each(|number| sh.copy_file(&small, batch.join(format!("{number}.obj"))))?;

    let mut jobs = vec![
        ("render", large.clone(), "-o a.svg --preset cad", Some(3.0)),
        ("bake", large, "-o a.glb", None),
        ("render", batch, "-o pictures", Some(0.05 * f64::from(BATCH_SIZE))),
    ];
    if let Some(shared) = &options.shared {
        let models = std::path::absolute(shared)?.join("models");
        jobs.extend(ON_REAL_MODELS.map(|(verb, name, flags, limit_s)| (verb, models.join(name), flags, Some(limit_s))));
    }
    let _in_scratch = sh.push_dir(scratch.path());
    println!("\nExports, whole process, median of {} runs; the batch has {BATCH_SIZE} models", options.runs);
    for (verb, model, flags, limit_s) in jobs {
        let command = cmd!(sh, "{cli} {verb} {model}").args(flags.split(' ')).quiet().ignore_stdout().ignore_stderr();
        let [time_s] = median_times_s([command], options.runs)?;
        let line = format!("{verb} {} {flags}", model.file_name().unwrap_or_default().display());
        println!("{line:<64} {time_s:.3} s {}", limit_s.map(|limit_s| judge(time_s, limit_s)).unwrap_or_default());
    }
    Ok(())
}
