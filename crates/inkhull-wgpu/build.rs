//! Joins the shaders into one module, without the comments and indents that a web page would download.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/shaders");
    let mut module = String::new();
    for name in ["frame", "placement", "stroke", "edge", "mesh", "flood", "borrowed"] {
        let source = fs::read_to_string(format!("src/shaders/{name}.wgsl"))?;
        let code = source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
        module.extend(code.flat_map(|line| [line, "\n"]));
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("outlines.wgsl"), module)?)
}
