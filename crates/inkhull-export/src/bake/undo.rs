//! Takes out what an earlier bake added.
//!
//! Each piece is known by its own mark, since another program may have rewritten the file meanwhile. Lists are only
//! ever shortened from their ends, so that no index changes.

use std::collections::BTreeMap;

use serde_json::Result;

use super::document::{Document, MARK, Object, Raw};
use super::write_shell::MATERIAL_NAME;

/// Returns whether there was anything to take out.
pub(super) fn earlier_bake(document: &mut Document) -> Result<bool> {
    let Document { accessors, views, materials, primitives, binary, buffer, .. } = document;
    // Many programs drop extras, but keep names.
    let is_ink = |material: &Raw| {
        is_marked(material) || opened(material).get("name").is_ok_and(|name: String| name == MATERIAL_NAME)
    };
    let inks: Vec<bool> = materials.iter().map(is_ink).collect();
    let is_shell = |primitive: &Object| {
        let material: Option<usize> = primitive.get("material").unwrap_or_default();
        material.and_then(|index| inks.get(index)) == Some(&true)
    };
    let (mut has_changed, mut is_any_left) = (false, false);
    for primitives in primitives {
        // A mesh must keep a primitive.
        if primitives.iter().all(is_shell) {
            is_any_left |= !primitives.is_empty();
            continue;
        }
        has_changed |= primitives.extract_if(.., |primitive| is_shell(primitive)).count() > 0;
        for primitive in primitives {
            let mut attributes: BTreeMap<String, f64> = primitive.get("attributes")?;
            let count = attributes.len();
            attributes
                .retain(|name, index| name == "POSITION" || !accessors.get(*index as usize).is_some_and(is_marked));
            if attributes.len() < count {
                let mut kept: Object = primitive.get("attributes")?;
                kept.0.retain(|name, _| attributes.contains_key(name));
                primitive.set("attributes", kept);
                has_changed = true;
            }
        }
    }
    if !has_changed || is_any_left {
        return Ok(has_changed);
    }
    while materials.pop_if(|material| is_ink(material)).is_some() {}
    while accessors.pop_if(|accessor| is_marked(accessor)).is_some() {}
    // A marked accessor that is buried under later ones still needs its view.
    if accessors.iter().any(is_marked) {
        return Ok(true);
    }
    while let Some(view) = views.pop_if(|view| is_marked(view)) {
        let view = opened(&view);
        let (start, length): (usize, usize) = (view.get("byteOffset")?, view.get("byteLength")?);
        let is_last = (0..4).contains(&binary.len().wrapping_sub(start.saturating_add(length)));
        if is_last && view.get::<usize>("buffer")? == *buffer {
            binary.truncate(start);
        }
    }
    Ok(true)
}

fn opened(item: &Raw) -> Object {
    serde_json::from_str(item.get()).unwrap_or_default()
}

fn is_marked(item: &Raw) -> bool {
    item.get().contains(MARK) && opened(item).get("extras").is_ok_and(|extras: Object| extras.0.contains_key(MARK))
}
