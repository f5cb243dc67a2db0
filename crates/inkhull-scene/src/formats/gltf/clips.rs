//! glTF animations of node transforms and morph weights.

use std::collections::BTreeMap;

use super::data::Data;
use super::nodes::{Tree, rest_trs};
use super::schema::{Animation, Keys};
use crate::Clip;
use crate::clip::{Curve, Interpolation, Track};
use crate::error::{Fault, Result};

pub(super) fn read(data: &Data, json: &Animation, tree: &Tree) -> Result<Clip> {
    let mut tracks = BTreeMap::new();
    let mut duration_s: f32 = 0.0;
    for channel in &json.channels {
        // Channels of extensions, which animate materials or cameras, name no node.
        let Some(index) = channel.target.node else { continue };
        let rest = rest_trs(index.of(&data.document.nodes, "node")?);
        let track = tracks.entry(index).or_insert(Track { node: tree.indices[index.get()], rest, ..Track::default() });
        let keys = channel.sampler.of(&json.samplers, "animation sampler")?;
        let (slot, curve) = match channel.target.path.as_str() {
            "translation" => (&mut track.translation, read_curve::<3>(data, keys)?),
            "rotation" => (&mut track.rotation, read_curve::<4>(data, keys)?),
            "scale" => (&mut track.scale, read_curve::<3>(data, keys)?),
            "weights" => (&mut track.morph_weights, read_curve::<1>(data, keys)?),
            _ => continue,
        };
        duration_s = curve.iter().flat_map(|curve| &curve.times_s).fold(duration_s, |last_s, &key_s| last_s.max(key_s));
        *slot = curve;
    }
    let name = json.name.clone().unwrap_or_default();
    Ok(Clip { name, duration_s: duration_s.into(), tracks: tracks.into_values().collect() })
}

/// Reads values of `N` numbers; or, where `N` is 1, of as many as there are morph targets. `None` without keys.
fn read_curve<const N: usize>(data: &Data, keys: &Keys) -> Result<Option<Curve>> {
    let interpolation = match keys.interpolation.as_str() {
        "STEP" => Interpolation::Step,
        "CUBICSPLINE" => Interpolation::CubicSpline,
        _ => Interpolation::Linear,
    };
    let times_s = data.all_floats(keys.input, [0.0])?.into_flattened();
    if times_s.is_empty() {
        return Ok(None);
    }
    if !times_s.iter().all(|time_s| time_s.is_finite()) {
        return Err(Fault::invalid(format!("accessor {} has key times that are not finite", keys.input.0)));
    }
    let values = data.all_floats(keys.output, [0.0; N])?.into_flattened();
    let value_count = times_s.len() * interpolation.values_per_key();
    let width = if N == 1 { values.len() / value_count } else { N };
    if values.len() / N < value_count {
        let (accessor, found) = (keys.output.0, values.len() / N);
        return Err(Fault::invalid(format!(
            "accessor {accessor} has {found} values where its keys need {value_count}"
        )));
    }
    Ok(Some(Curve { times_s, values, width, interpolation }))
}
