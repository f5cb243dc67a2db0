//! A glTF document that is being added to. Values stay the text that they were until they are replaced, so that
//! unknown extensions, extras and numbers of any length pass through.

use std::collections::BTreeMap;

use base64::Engine;
use bytemuck::Pod;
use glam::{Vec3, Vec3A};
use inkhull_scene::GltfSource;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Result, Value, json};

use super::BakeError;

/// The key in the `extras` of all that a bake adds, by which the next one finds it.
pub(super) const MARK: &str = "inkhull";

pub(super) const UNSIGNED_SHORT: u32 = 5123;
pub(super) const UNSIGNED_INT: u32 = 5125;
pub(super) const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

pub(super) type Raw = Box<RawValue>;

/// One level of a JSON object.
#[derive(Clone, Default, Serialize, serde::Deserialize)]
pub(super) struct Object(pub BTreeMap<String, Raw>);

impl Object {
    /// The default stands for a value that is absent or null.
    pub fn get<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T> {
        let value = self.0.get(key).map(|raw| serde_json::from_str::<Option<T>>(raw.get()));
        Ok(value.transpose()?.flatten().unwrap_or_default())
    }

    pub fn set(&mut self, key: &str, value: impl Serialize) {
        self.0.insert(key.to_owned(), raw(&value));
    }

    /// glTF allows no empty list.
    fn set_list(&mut self, key: &str, list: &[impl Serialize]) {
        if list.is_empty() {
            self.0.remove(key);
        } else {
            self.set(key, list);
        }
    }
}

fn raw(value: &impl Serialize) -> Raw {
    to_raw_value(value).expect("all keys are strings")
}

/// Appends to one of the document's lists, and returns the index.
pub(super) fn push(list: &mut Vec<Raw>, mut item: Value, is_marked: bool) -> usize {
    if is_marked {
        item["extras"] = json!({ MARK: "outline" });
    }
    list.push(raw(&item));
    list.len() - 1
}

#[derive(Default)]
pub(super) struct Document {
    pub root: Object,
    pub accessors: Vec<Raw>,
    pub views: Vec<Raw>,
    pub materials: Vec<Raw>,
    /// The primitives of each mesh.
    pub primitives: Vec<Vec<Object>>,
    /// The content of the buffer that is added to, which is the first unless that only stands in for compressed data.
    pub binary: Vec<u8>,
    pub buffer: usize,
    buffers: Vec<Object>,
    other_chunks: Vec<u8>,
    /// Whether new accessors and views are part of the outline.
    marks: bool,
}

impl Document {
    /// Opens a document, and moves its side files inside it.
    pub fn new(source: &GltfSource) -> Result<Self> {
        let root: Object = serde_json::from_str(source.json.trim_end_matches('\0'))?;
        let meshes: Vec<Object> = root.get("meshes")?;
        let mut document = Self {
            accessors: root.get("accessors")?,
            views: root.get("bufferViews")?,
            materials: root.get("materials")?,
            primitives: meshes.iter().map(|mesh| mesh.get("primitives")).collect::<Result<_>>()?,
            buffers: root.get("buffers")?,
            other_chunks: source.other_chunks.to_vec(),
            root,
            ..Self::default()
        };
        document.take_in_buffers(source)?;
        document.take_in_images(source)?;
        document.marks = true;
        Ok(document)
    }

    /// A file has one binary chunk. Further buffers become data URIs, since joining them would change their views.
    fn take_in_buffers(&mut self, source: &GltfSource) -> Result<()> {
        self.buffer = self.buffers.len();
        for (index, (buffer, content)) in self.buffers.iter_mut().zip(&source.buffers).enumerate() {
            let uri: Option<String> = buffer.get("uri")?;
            let content = if uri.is_some() { content.as_deref() } else { source.binary };
            let Some(content) = content else { continue };
            if index == 0 {
                buffer.0.remove("uri");
                (self.buffer, self.binary) = (0, content.to_vec());
            } else if uri.is_some_and(|uri| !uri.starts_with("data:")) {
                buffer.set("uri", data_uri(content));
            }
        }
        Ok(())
    }

    fn take_in_images(&mut self, source: &GltfSource) -> Result<()> {
        let mut images: Vec<Object> = self.root.get("images")?;
        for (image, file) in images.iter_mut().zip(&source.images) {
            let Some(file) = file else { continue };
            image.0.remove("uri");
            image.set("bufferView", self.add_view(file, None));
            if !image.0.contains_key("mimeType") {
                image.set("mimeType", media_type(file));
            }
        }
        if !images.is_empty() {
            self.root.set("images", images);
        }
        Ok(())
    }

    pub fn use_extension(&mut self, name: &str) -> Result<()> {
        let mut used: Vec<String> = self.root.get("extensionsUsed")?;
        if !used.iter().any(|known| known == name) {
            used.push(name.to_owned());
            self.root.set("extensionsUsed", used);
        }
        Ok(())
    }

    pub fn add_view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let mut view = json!({ "buffer": self.buffer, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.extend_from_slice(bytes);
        push(&mut self.views, view, self.marks)
    }

    /// Adds an accessor with a value for each vertex, and returns its index.
    pub fn add_attribute<T: Pod>(&mut self, values: &[T], component: u32, shape: &str) -> usize {
        let accessor = self.attribute(values, component, shape);
        push(&mut self.accessors, accessor, self.marks)
    }

    fn attribute<T: Pod>(&mut self, values: &[T], component: u32, shape: &str) -> Value {
        let view = self.add_view(bytemuck::cast_slice(values), Some(ARRAY_BUFFER));
        json!({ "bufferView": view, "componentType": component, "count": values.len(), "type": shape })
    }

    /// Adds finite positions, or the deltas of a morph target.
    pub fn add_positions(&mut self, values: &[Vec3]) -> usize {
        let mut moved: Vec<u32> = (0..values.len() as u32).filter(|&at| values[at as usize] != Vec3::ZERO).collect();
        let mut accessor = if moved.len() * 2 > values.len() {
            self.attribute(values, FLOAT, "VEC3")
        } else {
            // An accessor with no data at all is valid, but not every reader knows that.
            moved.resize(moved.len().max(1), 0);
            let sparse_values: Vec<Vec3> = moved.iter().map(|&at| values[at as usize]).collect();
            let sparse = json!({
                "count": moved.len(),
                "indices": {
                    "bufferView": self.add_view(bytemuck::cast_slice(&moved), None),
                    "componentType": UNSIGNED_INT,
                },
                "values": { "bufferView": self.add_view(bytemuck::cast_slice(&sparse_values), None) },
            });
            json!({ "componentType": FLOAT, "count": values.len(), "type": "VEC3", "sparse": sparse })
        };
        let points = values.iter().map(|&value| Vec3A::from(value));
        accessor["min"] = json!(points.clone().fold(Vec3A::MAX, Vec3A::min).to_array());
        accessor["max"] = json!(points.fold(Vec3A::MIN, Vec3A::max).to_array());
        push(&mut self.accessors, accessor, self.marks)
    }

    pub fn add_triangles(&mut self, triangles: &[[u32; 3]]) -> usize {
        let indices = triangles.as_flattened();
        let short = |&index: &u32| u16::try_from(index).ok().filter(|&index| index != u16::MAX);
        let shorts: Option<Vec<u16>> = indices.iter().map(short).collect();
        let (bytes, component) = match &shorts {
            Some(shorts) => (bytemuck::cast_slice(shorts), UNSIGNED_SHORT),
            None => (bytemuck::cast_slice(indices), UNSIGNED_INT),
        };
        let view = self.add_view(bytes, Some(ELEMENT_ARRAY_BUFFER));
        let accessor =
            json!({ "bufferView": view, "componentType": component, "count": indices.len(), "type": "SCALAR" });
        push(&mut self.accessors, accessor, self.marks)
    }

    pub fn into_glb(mut self) -> std::result::Result<Vec<u8>, BakeError> {
        if !self.binary.is_empty() {
            self.binary.resize(self.binary.len().next_multiple_of(4), 0);
            self.buffers.resize(self.buffers.len().max(self.buffer + 1), Object::default());
            self.buffers[self.buffer].set("byteLength", self.binary.len());
            if self.buffer > 0 {
                self.buffers[self.buffer].set("uri", data_uri(&std::mem::take(&mut self.binary)));
            }
        }
        let mut meshes: Vec<Object> = self.root.get("meshes")?;
        meshes.iter_mut().zip(&self.primitives).for_each(|(mesh, primitives)| mesh.set("primitives", primitives));
        self.root.set_list("meshes", &meshes);
        self.root.set_list("buffers", &self.buffers);
        self.root.set_list("accessors", &self.accessors);
        self.root.set_list("bufferViews", &self.views);
        self.root.set_list("materials", &self.materials);

        let json = serde_json::to_vec(&self.root)?;
        let word = |length: usize| u32::try_from(length).map(u32::to_le_bytes).map_err(|_| BakeError::TooLarge);
        let mut glb = Vec::with_capacity(json.len() + self.binary.len() + self.other_chunks.len() + 36);
        glb.extend(b"glTF\x02\0\0\0\0\0\0\0");
        for (kind, content, padding) in [(b"JSON", &json, b' '), (b"BIN\0", &self.binary, 0)] {
            if !content.is_empty() {
                glb.extend(word(content.len().next_multiple_of(4))?.iter().chain(kind));
                glb.extend_from_slice(content);
                glb.resize(glb.len().next_multiple_of(4), padding);
            }
        }
        glb.extend(self.other_chunks);
        let length = word(glb.len())?;
        glb[8..12].copy_from_slice(&length);
        Ok(glb)
    }
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

/// Of the images that glTF and its extensions allow.
fn media_type(file: &[u8]) -> &'static str {
    match file {
        [0x89, b'P', ..] => "image/png",
        [0xff, 0xd8, ..] => "image/jpeg",
        [b'R', b'I', b'F', b'F', ..] => "image/webp",
        [0xab, b'K', b'T', b'X', ..] => "image/ktx2",
        [b'D', b'D', b'S', ..] => "image/vnd-ms.dds",
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => "image/avif",
        _ => "application/octet-stream",
    }
}
