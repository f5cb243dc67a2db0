//! How the command's time and memory grow with a model, in each format.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;
use xshell::{Cmd, Shell, cmd};

use super::{Options, browser, judge, median};
use crate::build_cli;

/// As web/bench/models.ts names them.
pub const FORMATS: [&str; 10] =
    ["obj", "obj-textured", "stl-text", "stl", "ply-text", "ply", "3mf", "glb", "glb-draco", "glb-meshopt"];
const MAX_GROWTH: f64 = 12.0;
const MAX_HUGE_MB: f64 = 2500.0;

pub fn run(sh: &Shell, options: &Options) -> Result<()> {
    let cli = build_cli(sh)?;

    // Not `render`, where the device's fixed cost would hide the growth.
    println!("\n`inkhull inspect` on 100,000 and 1,000,000 triangles, median of {} runs in turn", options.runs);
    for format in FORMATS.into_iter().filter(|format| options.wants(format)) {
        let models = [browser::model(sh, format, 100_000)?, browser::model(sh, format, 1_000_000)?];
        let mut costs = [Vec::new(), Vec::new()];
        for _ in 0..options.runs {
            for (model, costs) in models.iter().zip(&mut costs) {
                costs.push(cost(cmd!(sh, "{cli} inspect {model}"))?);
            }
        }
        print!("{format:<12}");
        for (measure, unit) in ["ms", "MB"].into_iter().enumerate() {
            let [small, large] = costs.each_ref().map(|costs| median(costs.iter().map(|cost| cost[measure]).collect()));
            let growth = large / small;
            print!("  {small:5.0} to {large:5.0} {unit}: {growth:4.1} times {:<10}", judge(growth, MAX_GROWTH));
        }
        println!();
    }

    if options.wants("huge") {
        let (model, scratch) = (browser::model(sh, "stl", 10_000_000)?, sh.create_temp_dir()?);
        let picture = scratch.path().join("huge.png");
        let [time_ms, peak_mb] = cost(cmd!(sh, "{cli} render {model} -o {picture}"))?;
        let verdict = judge(peak_mb, MAX_HUGE_MB);
        println!(
            "`inkhull render` on a binary STL of 10,000,000 triangles: {time_ms:.0} ms, {peak_mb:.0} MB {verdict}"
        );
    }
    Ok(())
}

/// A command's time in milliseconds, and its peak of resident memory in megabytes.
fn cost(command: Cmd) -> Result<[f64; 2]> {
    let (name, start) = (command.to_string(), Instant::now());
    let used = Command::from(command).stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(used.status.success(), "`{name}` failed");
    Ok([start.elapsed().as_secs_f64() * 1e3, used.rusage.maxrss as f64 / 1e6])
}
