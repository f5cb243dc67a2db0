//! `cargo xtask corpus`: checks a folder of models against its manifest, and draws them all on one sheet.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use image::{Rgba, RgbaImage, imageops};
use xshell::{Shell, cmd};

const CELL_PX: u32 = 256;
const COLUMNS: u32 = 10;

pub fn run(sh: &Shell, cli: &Path, folder: &Path) -> Result<()> {
    let manifest = sh.read_file(folder.join("MANIFEST.tsv"))?;
    let rows: Vec<Vec<&str>> =
        manifest.lines().filter(|line| !line.trim().is_empty()).map(|line| line.split('\t').collect()).collect();
    let (header, rows) = rows.split_first().context("MANIFEST.tsv is empty")?;
    let column = |name| {
        let found = header.iter().position(|title| title.trim_start_matches('\u{feff}').trim() == name);
        found.with_context(|| format!("MANIFEST.tsv has no column {name:?}"))
    };
    let (file_column, count_column) = (column("file")?, column("triangles")?);
    ensure!(!rows.is_empty(), "MANIFEST.tsv lists no models");

    let out = sh.create_dir("out")?;
    let mut sheet = RgbaImage::from_pixel(
        COLUMNS * CELL_PX,
        (rows.len() as u32).div_ceil(COLUMNS) * CELL_PX,
        Rgba([226, 230, 236, 255]),
    );
    let mut failed = 0;
    for (row, index) in rows.iter().zip(0..) {
        let (name, count) =
            row.get(file_column).zip(row.get(count_column)).with_context(|| format!("row {} is short", index + 2))?;
        let count = count.trim().parse().with_context(|| format!("{name:?} has no triangle count"))?;
        let (column, row) = (index % COLUMNS, index / COLUMNS);
        match check(sh, cli, &folder.join(name), count) {
            Ok(picture) => {
                println!("ok   row {}, column {}: {name:?}", row + 1, column + 1);
                imageops::overlay(&mut sheet, &picture, (column * CELL_PX).into(), (row * CELL_PX).into());
            }
            Err(error) => {
                println!("FAIL {name:?}: {error:#}");
                failed += 1;
            }
        }
    }
    sheet.save(out.join("corpus.png"))?;
    println!("{}\n{} passed, {failed} failed", out.join("corpus.png").display(), rows.len() - failed);
    ensure!(failed == 0, "some models do not match the manifest");
    Ok(())
}

/// The model's picture; an empty one for a model with no faces, which must be refused.
fn check(sh: &Shell, cli: &Path, model: &Path, triangle_count: u64) -> Result<RgbaImage> {
    let inspected = cmd!(sh, "{cli} inspect {model} --json").quiet().ignore_status().output()?;
    let complaint = String::from_utf8_lossy(&inspected.stderr);
    match (triangle_count, inspected.status.code()) {
        (0, Some(1)) if complaint.contains("no faces") => return Ok(RgbaImage::default()),
        (_, Some(0)) => {}
        _ => bail!("{}", complaint.trim()),
    }
    let report: serde_json::Value = serde_json::from_slice(&inspected.stdout)?;
    ensure!(
        report["triangles"] == triangle_count,
        "{} triangles, and the manifest says {triangle_count}",
        report["triangles"]
    );

    let scratch = sh.create_temp_dir()?;
    let (file, size) = (scratch.path().join("cell.png"), CELL_PX.to_string());
    cmd!(sh, "{cli} render {model} -o {file} --size {size} --width 2").quiet().run()?;
    let picture = image::open(file)?.into_rgba8();
    ensure!(picture.pixels().any(|pixel| pixel[3] > 0), "the picture is empty");
    Ok(picture)
}
