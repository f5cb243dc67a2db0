//! `cargo xtask pictures`: the pictures in the README and the manual.

use anyhow::Result;
use image::{RgbaImage, imageops};
use xshell::{Shell, cmd};

use crate::{build_cli, sample};

const BACKGROUND: &str = "#eef3f7";

/// Each file is a row of square pictures of this size, one for each set of flags.
const PICTURES: &[(&str, u32, &[&str])] = &[
    ("tugboat", 560, &["", "--preset cad --shading smooth --view -50,30 --ortho --color #1d3557"]),
    ("methods", 360, &["--method contour", "--method hull", "--method halo", "--method rim"]),
];

pub fn run(sh: &Shell) -> Result<()> {
    let cli = build_cli(sh)?;
    let (scratch, folder) = (sh.create_temp_dir()?, sh.create_dir("docs/images")?);
    let (model, cell) = (scratch.path().join("tugboat.glb"), scratch.path().join("cell.png"));
    sh.write_file(&model, sample::glb())?;
    for &(name, side_px, cells) in PICTURES {
        let mut row = RgbaImage::new(side_px * cells.len() as u32, side_px);
        for (flags, index) in cells.iter().zip(0..) {
            let (flags, size) = (flags.split_whitespace(), side_px.to_string());
            cmd!(sh, "{cli} render {model} -o {cell} --size {size} --background {BACKGROUND} {flags...}").run()?;
            imageops::replace(&mut row, &image::open(&cell)?.into_rgba8(), (index * side_px).into(), 0);
        }
        row.save(folder.join(name).with_extension("png"))?;
    }
    let drawing = "--size 640x520 --preset cad --view iso --ortho --hidden dashed --hidden-color #9aa7b4 --fill white";
    let drawing = drawing.split(' ');
    Ok(cmd!(sh, "{cli} render {model} -o {folder}/drawing.svg --background {BACKGROUND} {drawing...}").run()?)
}
