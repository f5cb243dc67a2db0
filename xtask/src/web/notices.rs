//! The licences of the crates that are compiled into the wasm files, which must travel with them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, cmd};

use super::{TARGET, Wasm};

/// Each distinct text once, under the crates that have it.
pub fn of(sh: &Shell, wasms: &[Wasm]) -> Result<String> {
    let mut linked = BTreeSet::new();
    for Wasm { package, features, .. } in wasms {
        let tree =
            cmd!(sh, "cargo tree --package {package} --no-default-features --features {features} --target {TARGET}");
        let lines = tree.args(["--edges", "normal,no-proc-macro", "--prefix", "none"]).read()?;
        linked.extend(lines.lines().map(|line| line.trim_end_matches(" (*)").to_owned()));
    }
    let metadata = cmd!(sh, "cargo metadata --format-version 1 --all-features --filter-platform {TARGET}").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let mut crates_by_text: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        // The project's own crates are listed with their paths, and so are not found.
        let label = format!("{} v{}", field("name"), field("version"));
        if !linked.contains(&label) {
            continue;
        }
        let is_notice = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            path.is_file() && ["LICEN", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start))
        };
        let files = sh.read_dir(Path::new(field("manifest_path")).with_file_name(""))?;
        let mut texts = files
            .iter()
            .filter(|path| is_notice(path))
            .map(|path| sh.read_file(path))
            .collect::<Result<Vec<_>, _>>()?;
        if texts.is_empty() {
            texts.push(format!("Licensed under {}. Its source is at {}.", field("license"), field("repository")));
        }
        texts.iter().for_each(|text| crates_by_text.entry(text.trim().to_owned()).or_default().push(label.clone()));
    }
    let section = |(text, crates): (&String, &Vec<String>)| format!("\n{:=<80}\n{}\n\n{text}\n", "", crates.join("\n"));
    let opening =
        "inkhull's WebAssembly holds parts of Rust's standard library (MIT or Apache-2.0), and of these crates.\n";
    Ok(opening.to_owned() + &crates_by_text.iter().map(section).collect::<String>())
}
