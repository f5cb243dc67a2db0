//! `cargo xtask bench`: each part of the product, timed beside its peers.

mod browser;
mod export;
mod scaling;
mod vtk;

use std::path::{PathBuf, absolute};

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::PossibleValuesParser;
use xshell::{Shell, cmd};

/// What to time.
#[derive(clap::Args)]
pub struct Options {
    /// Files to time in the suites vtk, outlines and element, in place of their scenes
    models: Vec<PathBuf>,
    /// Run only these suites
    #[arg(long, value_delimiter = ',')]
    suite: Vec<Suite>,
    /// Within them, time only these scenes or formats
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(SCENES.iter().chain(&scaling::FORMATS)))]
    scene: Vec<String>,
    /// The folder that check-shared takes, for the scenes that are real models
    #[arg(long, value_name = "FOLDER")]
    shared: Option<PathBuf>,
    /// Race the add-on against these peers, and not each suite's own
    #[arg(long, value_delimiter = ',', value_parser = PEERS)]
    peer: Vec<String>,
    /// A field of the add-on's style, such as method=flood; may be given again
    #[arg(long, value_name = "FIELD=VALUE")]
    style: Vec<String>,
    /// Draw the add-on's scenes without multisampling
    #[arg(long)]
    no_msaa: bool,
    /// Take exactly this many frames of each contender, whatever the noise
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// The longest to go on taking one scene's frames while noise hides the result
    #[arg(long, default_value_t = 60)]
    seconds: u32,
    /// How often to load each page or file
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Time web/dist/ as it is, and check no types
    #[arg(long)]
    no_build: bool,
}

const PEERS: [&str; 7] =
    ["three-effect", "drei-outlines", "babylon-hull", "three-pass", "pmndrs-post", "babylon-select", "none"];

const SCENES: [&str; 15] = [
    "dense",
    "bunny",
    "armadillo",
    "skinned",
    "cycloidal",
    "knight",
    "many",
    "instanced",
    "knights",
    "swarm",
    "teapot",
    "small",
    "medium",
    "large",
    "huge",
];

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Suite {
    /// The core's steps, on a million triangles
    Geometry,
    /// The wgpu pass beside a plain shell; the flood at two widths, and in many styles
    Pass,
    /// From a file to a picture, beside VTK, on small, medium and large
    Vtk,
    /// Ten times the triangles, in each format; and the scene huge
    Scaling,
    /// Drawings, bakes, films and batches
    Export,
    /// The three.js add-on beside six peers, from dense to instanced
    Outlines,
    /// Its main-thread time on knights and swarm, beside shells
    Crowds,
    /// Its cost while nothing moves
    Still,
    /// Its first frame, beside drei's
    Setup,
    /// Its selection preset on teapot and many, beside three peers
    Selection,
    /// The element, beside a three.js page with OutlineEffect
    Element,
    /// Each format in the browser, beside three.js's loader
    Loading,
}

impl Options {
    fn wants(&self, scene: &str) -> bool {
        self.wants_all() || self.scene.iter().any(|wanted| wanted == scene)
    }

    fn wants_all(&self) -> bool {
        self.scene.is_empty() && self.models.is_empty()
    }

    fn model_paths(&self) -> std::io::Result<Vec<PathBuf>> {
        self.models.iter().map(absolute).collect()
    }
}

pub fn run(sh: &Shell, options: &Options) -> Result<()> {
    let mut in_browser = Vec::new();
    for &suite in if options.suite.is_empty() { Suite::value_variants() } else { &options.suite } {
        match suite {
            Suite::Geometry => cmd!(sh, "cargo bench --quiet --package inkhull-core --bench geometry").run()?,
            Suite::Pass => cmd!(sh, "cargo bench --quiet --package inkhull-wgpu --bench shell").run()?,
            Suite::Vtk => vtk::run(sh, options)?,
            Suite::Scaling => scaling::run(sh, options)?,
            Suite::Export => export::run(sh, options)?,
            _ => in_browser.push(suite),
        }
    }
    if in_browser.is_empty() { Ok(()) } else { browser::run(sh, &in_browser, options) }
}

fn judge(value: f64, limit: f64) -> String {
    format!("({limit}: {})", if value <= limit { "ok" } else { "MISS" })
}

fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}
