//! The parts of a glTF document that affect shape and colour. Everything else in it is skipped.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, de};

use crate::error::{Fault, Result};

/// An index, count or size. JSON may spell it `2.0` or `2e0`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Int(pub u64);

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        if number < 0.0 || number.fract() != 0.0 {
            return Err(de::Error::invalid_value(de::Unexpected::Float(number), &"a whole number from 0"));
        }
        Ok(Self(number as u64))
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

/// Declares JSON objects whose members are all optional and in camel case.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", remote = "Self")]
        pub(super) struct $name {
            $($(#[$attribute])* pub $field: $type,)*
        }

        // The derived code would also read an array, member by member: no use here, and a large part of the wasm.
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Object;
                impl<'de> de::Visitor<'de> for Object {
                    type Value = $name;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                        formatter.write_str("an object")
                    }

                    fn visit_map<A: de::MapAccess<'de>>(self, members: A) -> Result<$name, A::Error> {
                        $name::deserialize(de::value::MapAccessDeserializer::new(members))
                    }

                    /// Some languages write an empty object as `[]`. The parser refuses a longer array.
                    fn visit_seq<A: de::SeqAccess<'de>>(self, _: A) -> Result<$name, A::Error> {
                        Ok($name::default())
                    }
                }
                deserializer.deserialize_struct("", &[], Object)
            }
        }
    )*};
}

/// Accessors, or Draco attributes, by their meaning: `POSITION`, `TEXCOORD_0` and so on.
pub(super) type Attributes = BTreeMap<String, Int>;

objects! {
    Preamble {
        asset: Asset,
        extensions_required: Vec<String>,
    }
    Asset {
        version: String,
    }
    Document {
        asset: Asset,
        extensions_required: Vec<String>,
        extensions: DocumentExtensions,
        accessors: Vec<Accessor>,
        animations: Vec<Animation>,
        buffers: Vec<Buffer>,
        buffer_views: Vec<View>,
        images: Vec<Image>,
        materials: Vec<Material>,
        meshes: Vec<Mesh>,
        nodes: Vec<Node>,
        samplers: Vec<Sampler>,
        scene: Int,
        scenes: Vec<Scene>,
        skins: Vec<Skin>,
        textures: Vec<Texture>,
    }
    DocumentExtensions {
        #[serde(rename = "VRM")]
        vrm_0: Option<de::IgnoredAny>,
        #[serde(rename = "VRMC_vrm")]
        vrm_1: Option<de::IgnoredAny>,
    }

    Buffer {
        uri: Option<String>,
        byte_length: Int,
    }
    View {
        buffer: Int,
        byte_offset: Int,
        byte_length: Int,
        byte_stride: Int,
        extensions: ViewExtensions,
    }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: Int,
        byte_offset: Int,
        byte_length: Int,
        byte_stride: Int,
        count: Int,
        mode: String,
        filter: Option<String>,
    }
    Accessor {
        buffer_view: Option<Int>,
        byte_offset: Int,
        component_type: Int,
        normalized: bool,
        count: Int,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Sparse>,
    }
    Sparse {
        count: Int,
        indices: SparseList,
        values: SparseList,
    }
    SparseList {
        buffer_view: Int,
        byte_offset: Int,
        component_type: Int,
    }

    Mesh {
        name: Option<String>,
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
    }
    Primitive {
        attributes: Attributes,
        indices: Option<Int>,
        material: Option<Int>,
        mode: Option<Int>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
    }
    Draco {
        buffer_view: Int,
        attributes: Attributes,
    }

    Scene {
        nodes: Vec<Int>,
    }
    Node {
        name: Option<String>,
        children: Vec<Int>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        mesh: Option<Int>,
        skin: Option<Int>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Instancing,
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility,
    }
    Instancing {
        attributes: Attributes,
    }
    Visibility {
        visible: Option<bool>,
    }
    Skin {
        joints: Vec<Int>,
        inverse_bind_matrices: Option<Int>,
    }

    Animation {
        name: Option<String>,
        channels: Vec<Channel>,
        samplers: Vec<Keys>,
    }
    Channel {
        sampler: Int,
        target: ChannelTarget,
    }
    ChannelTarget {
        node: Option<Int>,
        path: String,
    }
    Keys {
        input: Int,
        output: Int,
        interpolation: String,
    }

    Material {
        name: Option<String>,
        pbr_metallic_roughness: Surface,
        emissive_factor: [f32; 3],
        emissive_texture: Option<TextureUse>,
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    Surface {
        #[serde(alias = "diffuseFactor")]
        base_color_factor: Option<[f32; 4]>,
        #[serde(alias = "diffuseTexture")]
        base_color_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<Surface>,
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<de::IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emission: EmissiveStrength,
        #[serde(rename = "KHR_materials_transmission")]
        transmission: Transmission,
    }
    EmissiveStrength {
        emissive_strength: Option<f32>,
    }
    Transmission {
        transmission_factor: f32,
        transmission_texture: Option<de::IgnoredAny>,
    }
    TextureUse {
        index: Int,
        tex_coord: Int,
        extensions: TextureUseExtensions,
    }
    TextureUseExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<Int>,
    }
    Texture {
        source: Option<Int>,
        sampler: Option<Int>,
        extensions: TextureExtensions,
    }
    TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: TextureSource,
        #[serde(rename = "KHR_texture_basisu")]
        ktx2: TextureSource,
    }
    TextureSource {
        source: Option<Int>,
    }
    Sampler {
        mag_filter: Int,
        wrap_s: Int,
        wrap_t: Int,
    }
    Image {
        uri: Option<String>,
        buffer_view: Option<Int>,
    }
}
