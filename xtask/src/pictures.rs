//! `cargo xtask pictures`: the pictures in the README and the manual.

use anyhow::Result;
use image::{RgbaImage, imageops};
use xshell::{Shell, cmd};

use crate::{build_cli, chart, sample};

const BACKGROUND: &str = "#eef3f7";

/// Each file is a row of square pictures of one sample model and size, one for each set of flags.
const PICTURES: &[(&str, &str, u32, &[&str])] = &[
    ("tugboat", "tugboat", 560, &["", "--preset cad --shading smooth --view -50,30 --ortho --color #1d3557"]),
    (
        "methods",
        "tugboat",
        300,
        &["--method contour", "--method flood", "--method hull", "--method halo", "--method rim"],
    ),
    ("orders", "still-life", 400, &["--method hull --width 4", "--method halo --width 4"]),
    (
        "styles",
        "tugboat",
        300,
        &[
            "--preset cad",
            "--color gold --glow 20 --inner-width 1",
            "--width 1 --parts Cabin{preset:selection;width:4}",
            "--width 10 --color #1d355780 --lines outer",
        ],
    ),
];

pub fn run(sh: &Shell) -> Result<()> {
    let cli = build_cli(sh)?;
    let (scratch, folder) = (sh.create_temp_dir()?, sh.create_dir("docs/images")?);
    let (path_of, cell) = (|sample| scratch.path().join(sample).with_extension("glb"), scratch.path().join("cell.png"));
    sh.write_file(path_of("tugboat"), sample::glb())?;
    sh.write_file(path_of("still-life"), sample::still_life::glb())?;
    for &(name, sample, side_px, cells) in PICTURES {
        let model = path_of(sample);
        let mut row = RgbaImage::new(side_px * cells.len() as u32, side_px);
        for (flags, index) in cells.iter().zip(0..) {
            let (flags, size) = (flags.split_whitespace(), side_px.to_string());
            cmd!(sh, "{cli} render {model} -o {cell} --size {size} --background {BACKGROUND} {flags...}").run()?;
            imageops::replace(&mut row, &image::open(&cell)?.into_rgba8(), (index * side_px).into(), 0);
        }
        row.save(folder.join(name).with_extension("png"))?;
    }
    sh.write_file(folder.join("speed.svg"), chart::svg(&sh.read_file("docs/performance.md")?)?)?;
    let drawing = "--size 640x520 --preset cad --view iso --ortho --hidden dashed --hidden-color #9aa7b4 --fill white";
    let (model, drawing) = (path_of("tugboat"), drawing.split(' '));
    Ok(cmd!(sh, "{cli} render {model} -o {folder}/drawing.svg --background {BACKGROUND} {drawing...}").run()?)
}
