//! `bindgen WASM FOLDER NAME [--small]`: wasm-bindgen, as a library, so that there is no tool to install.

use std::fs;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::{Bindgen, Output};

/// Functions that only put a panic's message together and then trap. In a browser that message goes nowhere.
const PANICS: [&str; 6] = [
    "::panicking::panic",
    "::panicking::assert",
    "unwrap_failed",
    "expect_failed",
    "slice_index_fail",
    "slice_error_fail",
];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [wasm, folder, name, flags @ ..] = &arguments[..] else { bail!("usage: bindgen WASM FOLDER NAME [--small]") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    let mut output = bindgen.generate_output()?;
    let renamed = if flags == ["--small"] { shrink(&mut output) } else { Vec::new() };
    output.emit(folder)?;

    let path = format!("{folder}/{name}.js");
    let glue = renamed.iter().fold(fs::read_to_string(&path)?, |glue, (long, short)| glue.replace(long, short));
    Ok(fs::write(path, glue)?)
}

/// Makes panics trap at once, and shortens the names of imports. Returns each old name with its new one.
fn shrink(output: &mut Output) -> Vec<(String, String)> {
    let module = output.wasm_mut();
    for function in module.funcs.iter_mut() {
        if function.name.as_ref().is_some_and(|name| PANICS.iter().any(|part| name.contains(part))) {
            function.kind.unwrap_local_mut().builder_mut().func_body().unreachable_at(0);
        }
    }
    // These end in a hash, which makes each unique in the glue, and which gzip can do nothing with.
    let hashed = module.imports.iter_mut().filter(|import| import.name.starts_with("__wbg_"));
    let renamed = hashed.enumerate().map(|(index, import)| {
        let short = format!("_{index}");
        (std::mem::replace(&mut import.name, short.clone()), short)
    });
    renamed.collect()
}
