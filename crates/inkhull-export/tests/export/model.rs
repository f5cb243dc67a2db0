//! Writes glTF files to export from, and reads the results.

use bytemuck::Pod;
use inkhull_export::scene::{MemoryFiles, Scene, load_bytes};
use serde_json::{Value, json};

use crate::shapes::Shape;

pub struct Model {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Model {
    /// A node, a mesh and a two-sided material for each shape.
    pub fn of(shapes: &[&Shape]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "nodes": [], "meshes": [], "materials": [], "accessors": [], "bufferViews": [],
        });
        let mut model = Self { json, buffer: Vec::new() };
        for (index, shape) in shapes.iter().enumerate() {
            let positions = model.accessor(&shape.positions, 5126, "VEC3");
            let indices = model.accessor(shape.triangles.as_flattened(), 5125, "SCALAR");
            let primitive = json!({ "attributes": { "POSITION": positions }, "indices": indices, "material": index });
            model.push("meshes", json!({ "primitives": [primitive] }));
            model.push("materials", json!({ "doubleSided": true }));
            model.push("nodes", json!({ "mesh": index }));
        }
        model
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn accessor<T: Pod>(&mut self, values: &[T], component: u32, shape: &str) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(values) });
        let view = self.push("bufferViews", view);
        self.buffer.extend_from_slice(bytemuck::cast_slice(values));
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "count": values.len(), "type": shape }),
        )
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        let word = |length: usize| (length as u32).to_le_bytes();
        let chunk = |kind: &[u8], bytes: &[u8]| [&word(bytes.len()), kind, bytes].concat();
        let chunks = [chunk(b"JSON", json.to_string().as_bytes()), chunk(b"BIN\0", &self.buffer)].concat();
        [&b"glTF\x02\0\0\0"[..], &word(chunks.len() + 12), &chunks].concat()
    }

    pub fn read(glb: &[u8]) -> Self {
        let (json, rest) = glb[20..].split_at(u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize);
        Self { json: serde_json::from_slice(json).unwrap(), buffer: rest[8..].to_vec() }
    }

    pub fn view(&self, index: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][index.as_u64().unwrap() as usize];
        &self.buffer[view["byteOffset"].as_u64().unwrap() as usize..][..view["byteLength"].as_u64().unwrap() as usize]
    }

    /// An attribute of the first primitive.
    pub fn attribute<T: Pod>(&self, name: &str) -> Vec<T> {
        let index = self.json["meshes"][0]["primitives"][0]["attributes"][name].as_u64().unwrap();
        bytemuck::pod_collect_to_vec(self.view(&self.json["accessors"][index as usize]["bufferView"]))
    }
}

pub fn load(glb: &[u8]) -> Scene {
    load_bytes("a.glb", glb, &MemoryFiles::new()).unwrap()
}
