//! Joins the shaders into two parts, without the comments and indents that a web page would download.

use std::path::Path;
use std::{env, fs};

const PARTS: [(&str, &[&str]); 2] =
    [("strokes", &["frame", "stroke"]), ("others", &["placement", "edge", "mesh", "flood", "borrowed"])];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/shaders");
    for (part, names) in PARTS {
        let mut joined = String::new();
        for name in names {
            let source = fs::read_to_string(format!("src/shaders/{name}.wgsl"))?;
            let code = source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
            joined.extend(code.flat_map(|line| [line, "\n"]));
        }
        fs::write(Path::new(&env::var("OUT_DIR")?).join(part).with_extension("wgsl"), joined)?;
    }
    Ok(())
}
