//! Writes glTF documents.

use base64::Engine;
use bytemuck::Pod;
use inkhull_scene::{LoadErrorKind, Scene};
use serde_json::{Value, json};

use crate::support;

pub const I16: u32 = 5122;
pub const U8: u32 = 5121;
pub const F32: u32 = 5126;

pub struct Document {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Document {
    /// One node with the triangle (0, X, Y), whose positions are accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "nodes": [{ "mesh": 0 }],
            "accessors": [],
            "bufferViews": [],
        });
        let mut document = Self { json, buffer: Vec::new() };
        document.floats(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        document
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod, const N: usize>(&mut self, component: u32, elements: &[[T; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements.as_flattened()));
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "count": elements.len(), "type": shape }),
        )
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        self.accessor(F32, elements)
    }

    /// Gives the triangle a base colour texture, and coordinates for it.
    pub fn texture(&mut self, image: Value) {
        self.primitive()["attributes"]["TEXCOORD_0"] = self.floats(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]).into();
        self.primitive()["material"] = 0.into();
        self.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["images"] = json!([image]);
    }

    /// Makes the clip "move", of one curve with keys at 1 s and 3 s.
    pub fn animate<const N: usize>(&mut self, node: usize, path: &str, interpolation: &str, values: &[[f32; N]]) {
        let (input, output) = (self.floats(&[[1.0], [3.0]]), self.floats(values));
        self.json["animations"] = json!([{
            "name": "move",
            "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
            "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
        }]);
    }

    /// The document as text, with its buffer at `uri`.
    pub fn gltf(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "uri": uri, "byteLength": self.buffer.len() }]);
        json.to_string()
    }

    pub fn embedded(&self) -> String {
        let payload = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        self.gltf(Some(&format!("data:application/octet-stream;base64,{payload}")))
    }

    /// The chunks are left unpadded, as some exporters leave them.
    pub fn glb(&self) -> Vec<u8> {
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let chunk = |kind: &[u8], bytes: &[u8]| [&length(bytes.len()), kind, bytes].concat();
        let chunks = [chunk(b"JSON", self.gltf(None).as_bytes()), chunk(b"BIN\0", &self.buffer)].concat();
        [&b"glTF\x02\0\0\0"[..], &length(chunks.len() + 12), &chunks].concat()
    }

    pub fn load(&self) -> Scene {
        support::load("a.glb", self.glb())
    }

    #[track_caller]
    pub fn assert_fails(&self, kind: LoadErrorKind, cause: &str) {
        support::assert_fails("a.glb", self.glb(), kind, cause);
    }
}
