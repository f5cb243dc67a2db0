//! Writes parts as a GLB file.

use glam::Vec3;
use serde_json::{Value, json};

use super::Part;

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

const STEPS_PER_CLIP: u32 = 64;

/// Moves one part along a path.
pub struct Clip {
    pub name: &'static str,
    /// The part's index.
    pub node: usize,
    pub duration_s: f32,
    /// Where the part is after a share of the clip, from 0 to 1.
    pub offset: fn(f32) -> Vec3,
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn push(&mut self, bytes: &[u8], target: Option<u32>, mut accessor: Value) -> usize {
        accessor["bufferView"] = self.views.len().into();
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.views.push(view);
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn push_vectors(&mut self, vectors: &[Vec3]) -> usize {
        let [min, max] =
            [Vec3::min, Vec3::max].map(|pick| vectors.iter().copied().reduce(pick).map(|it| it.to_array()));
        let accessor =
            json!({ "componentType": FLOAT, "type": "VEC3", "count": vectors.len(), "min": min, "max": max });
        self.push(bytemuck::cast_slice(vectors), Some(VERTEX_BUFFER), accessor)
    }

    fn push_clip(&mut self, clip: &Clip) -> Value {
        let shares = (0..=STEPS_PER_CLIP).map(|step| step as f32 / STEPS_PER_CLIP as f32);
        let (times_s, offsets): (Vec<_>, Vec<_>) = shares.map(|it| (it * clip.duration_s, (clip.offset)(it))).unzip();
        let count = times_s.len();
        let input =
            json!({ "componentType": FLOAT, "type": "SCALAR", "count": count, "min": [0], "max": [clip.duration_s] });
        let output = json!({ "componentType": FLOAT, "type": "VEC3", "count": count });
        let input = self.push(bytemuck::cast_slice(&times_s), None, input);
        let output = self.push(bytemuck::cast_slice(&offsets), None, output);
        json!({
            "name": clip.name,
            "samplers": [{ "input": input, "output": output }],
            "channels": [{ "sampler": 0, "target": { "node": clip.node, "path": "translation" } }],
        })
    }
}

pub fn encode(parts: &[Part], clips: &[Clip]) -> Vec<u8> {
    let mut colors: Vec<u32> = parts.iter().flat_map(|part| part.patches.iter().map(|(color, _)| *color)).collect();
    colors.sort_unstable();
    colors.dedup();
    let mut buffer = Buffer::default();
    let mut meshes = Vec::new();
    for part in parts {
        let primitives = part.patches.iter().map(|(color, patch)| {
            let indices: Vec<u16> = patch.triangles.as_flattened().iter().map(|&index| index as u16).collect();
            let accessor = json!({ "componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": indices.len() });
            json!({
                "attributes": { "POSITION": buffer.push_vectors(&patch.positions), "NORMAL": buffer.push_vectors(&patch.normals()) },
                "indices": buffer.push(bytemuck::cast_slice(&indices), Some(INDEX_BUFFER), accessor),
                "material": colors.partition_point(|known| known < color),
            })
        });
        meshes.push(json!({ "name": part.name, "primitives": primitives.collect::<Value>() }));
    }
    let material = |color: &u32| {
        let [_, r, g, b] = color.to_be_bytes().map(|byte| ((f32::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4));
        json!({ "doubleSided": true, "pbrMetallicRoughness": { "baseColorFactor": [r, g, b, 1], "metallicFactor": 0 } })
    };
    let animations: Value = clips.iter().map(|clip| buffer.push_clip(clip)).collect();
    let mut document = json!({
        "asset": { "version": "2.0", "generator": "inkhull" },
        "scene": 0,
        "scenes": [{ "nodes": Vec::from_iter(0..parts.len()) }],
        "nodes": parts.iter().enumerate().map(|(mesh, part)| json!({ "name": part.name, "mesh": mesh })).collect::<Value>(),
        "meshes": meshes,
        "materials": colors.iter().map(material).collect::<Value>(),
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    if !clips.is_empty() {
        document["animations"] = animations;
    }
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let total = word(28 + text.len() + buffer.bytes.len());
    [
        b"glTF",
        &word(2),
        &total,
        &word(text.len()),
        b"JSON",
        &text[..],
        &word(buffer.bytes.len()),
        b"BIN\0",
        &buffer.bytes,
    ]
    .concat()
}
