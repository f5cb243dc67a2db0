//! `bindgen WASM FOLDER NAME [--small] [--mute]`: wasm-bindgen, as a library, so that there is no tool to install.

use std::fs;

use anyhow::{Result, bail};
use walrus::ir::Value;
use walrus::{ConstExpr, DataKind};
use wasm_bindgen_cli_support::{Bindgen, Output};

/// Functions that only put a panic's message together and then trap. In a browser that message goes nowhere.
const PANICS: [&str; 7] = [
    "::panicking::panic",
    "::panicking::assert",
    "unwrap_failed",
    "expect_failed",
    "slice_index_fail",
    "slice_error_fail",
    "len_mismatch_fail",
];

/// With `--mute`, for a wasm that formats nothing but the messages of panics.
const FORMATTERS: [&str; 2] = ["::fmt::", "::something_went_wrong"];

const ALLOCATION_ERRORS: [&str; 2] = ["::handle_alloc_error", "raw_vec::handle_error"];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [wasm, folder, name, flags @ ..] = &arguments[..] else {
        bail!("usage: bindgen WASM FOLDER NAME [--small] [--mute]")
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    let mut output = bindgen.generate_output()?;
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    if has("--mute") {
        make_trap(output.wasm_mut(), &FORMATTERS);
        throw_when_out_of_memory(output.wasm_mut())?;
    }
    let renamed = if has("--small") { shrink(&mut output) } else { Vec::new() };
    output.emit(folder)?;

    let path = format!("{folder}/{name}.js");
    let glue = renamed.iter().fold(fs::read_to_string(&path)?, |glue, (long, short)| glue.replace(long, short));
    Ok(fs::write(path, glue)?)
}

/// Makes panics trap at once, and shortens the names of imports and exports. Returns each old name with its new one.
fn shrink(output: &mut Output) -> Vec<(String, String)> {
    let module = output.wasm_mut();
    make_trap(module, &PANICS);
    for id in module.data.iter().map(|data| data.id()).collect::<Vec<_>>() {
        let data = module.data.get_mut(id);
        if let DataKind::Active { offset: ConstExpr::Value(Value::I32(address)), .. } = data.kind {
            erase_panic_places(&mut data.value, address as usize);
        }
    }
    // These end in a hash, which makes each unique in the glue, and which gzip can do nothing with.
    let hashed = module.imports.iter_mut().filter(|import| import.name.starts_with("__wbg_"));
    let renamed = hashed.enumerate().map(|(index, import)| {
        let short = format!("_{index}");
        (std::mem::replace(&mut import.name, short.clone()), short)
    });
    let mut renamed: Vec<_> = renamed.collect();
    for (index, export) in module.exports.iter_mut().filter(|export| export.name != "memory").enumerate() {
        let long = std::mem::replace(&mut export.name, format!("_{index}"));
        renamed.extend(
            ["(", ",", ")", ";", "."].map(|after| (format!("wasm.{long}{after}"), format!("wasm._{index}{after}"))),
        );
    }
    renamed
}

/// An optimiser that is told that traps never happen would otherwise drop the allocator's check.
fn throw_when_out_of_memory(module: &mut walrus::Module) -> Result<()> {
    let thrower = module.exports.get_func("out_of_memory")?;
    for function in module.funcs.iter_mut() {
        if function.name.as_ref().is_some_and(|name| ALLOCATION_ERRORS.iter().any(|part| name.contains(part))) {
            function.kind.unwrap_local_mut().builder_mut().func_body().unreachable_at(0).call_at(0, thrower);
        }
    }
    Ok(())
}

/// Empties each function that has one of `parts` in its name.
fn make_trap(module: &mut walrus::Module, parts: &[&str]) {
    for function in module.funcs.iter_mut() {
        if function.name.as_ref().is_some_and(|name| parts.iter().any(|part| name.contains(part))) {
            function.kind.unwrap_local_mut().builder_mut().func_body().unreachable_at(0);
        }
    }
}

/// Zeroes each `core::panic::Location` in `bytes`, which are loaded at `address`, and the path that it points to.
///
/// One is four words: where the path is, its length, a line and a column. The path ends in `.rs` and a zero.
fn erase_panic_places(bytes: &mut [u8], address: usize) {
    let original = bytes.to_vec();
    let words: Vec<_> = original.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize).collect();
    for (index, place) in words.windows(4).enumerate() {
        let Some(start) = place[0].checked_sub(address) else { continue };
        let path = start..start + place[1] + 1;
        let is_path = |text: &[u8]| text.strip_suffix(b".rs\0").is_some_and(|stem| !stem.contains(&0));
        if original.get(path.clone()).is_some_and(is_path) && place[2..].iter().all(|at| (1..1 << 16).contains(at)) {
            bytes[path].fill(0);
            // The pointer stays, since it may not be null.
            bytes[index * 4 + 4..][..12].fill(0);
        }
    }
}
