//! The shaders cannot import the core's constants, so each has a copy under the same name.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// Those that are a plain number or a shifted bit, in any file under a folder.
fn constants(folder: &Path, found: &mut BTreeMap<String, Vec<f64>>) {
    let number = |text: &str| match text.trim_end_matches('u') {
        hex if hex.starts_with("0x") => u32::from_str_radix(&hex[2..], 16).ok().map(f64::from),
        plain => plain.parse::<f64>().ok(),
    };
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            constants(&path, found);
            continue;
        }
        for line in fs::read_to_string(path).unwrap().lines() {
            let Some((name, value)) = line.split_once("const ").and_then(|(_, rest)| rest.split_once(" = ")) else {
                continue;
            };
            let value = value.trim_end_matches(';');
            let value = value.strip_prefix("1 << ").map_or(number(value), |bits| number(bits).map(f64::exp2));
            found.entry(name.split(':').next().unwrap().to_owned()).or_default().extend(value);
        }
    }
}

#[test]
fn the_shaders_have_the_values_of_the_core() {
    let [core, shaders] = ["../inkhull-core/src", "src/shaders"].map(|folder| {
        let mut found = BTreeMap::new();
        constants(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut found);
        found.retain(|_, values| !values.is_empty());
        found
    });
    let shared: Vec<_> = shaders.keys().filter(|name| core.contains_key(*name)).collect();
    assert!(shared.len() >= 30, "{shared:?}");
    for name in shared {
        assert_eq!(shaders[name], core[name], "{name}");
    }
}
