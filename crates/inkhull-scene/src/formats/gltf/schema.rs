//! The parts of a glTF document that affect shape and colour. Everything else in it is skipped.

use std::collections::BTreeMap;

use super::json::{self, Slot, Taken, Token, objects};
use crate::error::{Fault, Result};

/// An index, count or size. JSON may spell it `2.0` or `2e0`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Int(pub u64);

impl Slot for Int {
    fn take(&mut self, token: Token) -> Taken<'_> {
        match token {
            Token::Number(number) if number >= 0.0 && number.fract() == 0.0 => self.0 = number as u64,
            _ => return Err("a whole number from 0"),
        }
        Ok(None)
    }
}

impl Int {
    /// Saturates, so that a huge number fails a range check on 32-bit targets too.
    pub(super) fn get(self) -> usize {
        self.0.try_into().unwrap_or(usize::MAX)
    }

    /// The item with this index. `what` names such an item.
    pub(super) fn of<'a, T>(self, items: &'a [T], what: &str) -> Result<&'a T> {
        let missing = || Fault::invalid(format!("it uses {what} {}, but only {} exist", self.0, items.len()));
        items.get(self.get()).ok_or_else(missing)
    }
}

/// Accessors, or Draco attributes, by their meaning: `POSITION`, `TEXCOORD_0` and so on.
pub(super) type Attributes = BTreeMap<String, Int>;

objects! {
    Preamble {
        "asset" => asset: Asset,
        "extensionsRequired" => extensions_required: Vec<String>,
    }
    Asset {
        "version" => version: String,
    }
    Document {
        "asset" => asset: Asset,
        "extensionsRequired" => extensions_required: Vec<String>,
        "extensions" => extensions: DocumentExtensions,
        "accessors" => accessors: Vec<Accessor>,
        "animations" => animations: Vec<Animation>,
        "buffers" => buffers: Vec<Buffer>,
        "bufferViews" => buffer_views: Vec<View>,
        "images" => images: Vec<Image>,
        "materials" => materials: Vec<Material>,
        "meshes" => meshes: Vec<Mesh>,
        "nodes" => nodes: Vec<Node>,
        "samplers" => samplers: Vec<Sampler>,
        "scene" => scene: Int,
        "scenes" => scenes: Vec<Scene>,
        "skins" => skins: Vec<Skin>,
        "textures" => textures: Vec<Texture>,
    }
    DocumentExtensions {
        "VRM" => vrm_0: Option<()>,
        "VRMC_vrm" => vrm_1: Option<()>,
    }

    Buffer {
        "uri" => uri: Option<String>,
        "byteLength" => byte_length: Int,
    }
    View {
        "buffer" => buffer: Int,
        "byteOffset" => byte_offset: Int,
        "byteLength" => byte_length: Int,
        "byteStride" => byte_stride: Int,
        "extensions" => extensions: ViewExtensions,
    }
    ViewExtensions {
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => meshopt: Option<Meshopt>,
    }
    Meshopt {
        "buffer" => buffer: Int,
        "byteOffset" => byte_offset: Int,
        "byteLength" => byte_length: Int,
        "byteStride" => byte_stride: Int,
        "count" => count: Int,
        "mode" => mode: String,
        "filter" => filter: Option<String>,
    }
    Accessor {
        "bufferView" => buffer_view: Option<Int>,
        "byteOffset" => byte_offset: Int,
        "componentType" => component_type: Int,
        "normalized" => normalized: bool,
        "count" => count: Int,
        "type" => shape: String,
        "sparse" => sparse: Option<Sparse>,
    }
    Sparse {
        "count" => count: Int,
        "indices" => indices: SparseList,
        "values" => values: SparseList,
    }
    SparseList {
        "bufferView" => buffer_view: Int,
        "byteOffset" => byte_offset: Int,
        "componentType" => component_type: Int,
    }

    Mesh {
        "name" => name: Option<String>,
        "primitives" => primitives: Vec<Primitive>,
        "weights" => weights: Vec<f32>,
    }
    Primitive {
        "attributes" => attributes: Attributes,
        "indices" => indices: Option<Int>,
        "material" => material: Option<Int>,
        "mode" => mode: Option<Int>,
        "targets" => targets: Vec<Attributes>,
        "extensions" => extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        "KHR_draco_mesh_compression" => draco: Option<Draco>,
    }
    Draco {
        "bufferView" => buffer_view: Int,
        "attributes" => attributes: Attributes,
    }

    Scene {
        "nodes" => nodes: Vec<Int>,
    }
    Node {
        "name" => name: Option<String>,
        "children" => children: Vec<Int>,
        "matrix" => matrix: Option<[f64; 16]>,
        "translation" => translation: [f64; 3],
        "rotation" => rotation: Option<[f64; 4]>,
        "scale" => scale: Option<[f64; 3]>,
        "mesh" => mesh: Option<Int>,
        "skin" => skin: Option<Int>,
        "weights" => weights: Option<Vec<f32>>,
        "extensions" => extensions: NodeExtensions,
    }
    NodeExtensions {
        "EXT_mesh_gpu_instancing" => instancing: Instancing,
        "KHR_node_visibility" => visibility: Visibility,
    }
    Instancing {
        "attributes" => attributes: Attributes,
    }
    Visibility {
        "visible" => visible: Option<bool>,
    }
    Skin {
        "joints" => joints: Vec<Int>,
        "inverseBindMatrices" => inverse_bind_matrices: Option<Int>,
    }

    Animation {
        "name" => name: Option<String>,
        "channels" => channels: Vec<Channel>,
        "samplers" => samplers: Vec<Keys>,
    }
    Channel {
        "sampler" => sampler: Int,
        "target" => target: ChannelTarget,
    }
    ChannelTarget {
        "node" => node: Option<Int>,
        "path" => path: String,
    }
    Keys {
        "input" => input: Int,
        "output" => output: Int,
        "interpolation" => interpolation: String,
    }

    Material {
        "name" => name: Option<String>,
        "pbrMetallicRoughness" => pbr_metallic_roughness: Surface,
        "emissiveFactor" => emissive_factor: [f32; 3],
        "emissiveTexture" => emissive_texture: Option<TextureUse>,
        "alphaMode" => alpha_mode: String,
        "alphaCutoff" => alpha_cutoff: Option<f32>,
        "doubleSided" => double_sided: bool,
        "extensions" => extensions: MaterialExtensions,
    }
    Surface {
        "baseColorFactor" | "diffuseFactor" => base_color_factor: Option<[f32; 4]>,
        "baseColorTexture" | "diffuseTexture" => base_color_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        "KHR_materials_pbrSpecularGlossiness" => specular_glossiness: Option<Surface>,
        "KHR_materials_unlit" => unlit: Option<()>,
        "KHR_materials_emissive_strength" => emission: EmissiveStrength,
        "KHR_materials_transmission" => transmission: Transmission,
    }
    EmissiveStrength {
        "emissiveStrength" => emissive_strength: Option<f32>,
    }
    Transmission {
        "transmissionFactor" => transmission_factor: f32,
        "transmissionTexture" => transmission_texture: Option<()>,
    }
    TextureUse {
        "index" => index: Int,
        "texCoord" => tex_coord: Int,
        "extensions" => extensions: TextureUseExtensions,
    }
    TextureUseExtensions {
        "KHR_texture_transform" => transform: TextureTransform,
    }
    TextureTransform {
        "offset" => offset: [f32; 2],
        "rotation" => rotation: f32,
        "scale" => scale: Option<[f32; 2]>,
        "texCoord" => tex_coord: Option<Int>,
    }
    Texture {
        "source" => source: Option<Int>,
        "sampler" => sampler: Option<Int>,
        "extensions" => extensions: TextureExtensions,
    }
    TextureExtensions {
        "EXT_texture_webp" => webp: TextureSource,
        "KHR_texture_basisu" => ktx2: TextureSource,
    }
    TextureSource {
        "source" => source: Option<Int>,
    }
    Sampler {
        "magFilter" => mag_filter: Int,
        "wrapS" => wrap_s: Int,
        "wrapT" => wrap_t: Int,
    }
    Image {
        "uri" => uri: Option<String>,
        "bufferView" => buffer_view: Option<Int>,
    }
}
