use image::ImageFormat;
use inkhull_scene::LoadErrorKind::{Invalid, OverLimit};
use meshoptimizer_rs::{Workspace, codec};
use serde_json::json;

use crate::document::Document;
use crate::support::*;

pub fn meshopt() -> Document {
    let mut document = Document::triangle();
    let packed = codec::encode_vertex_buffer(&document.buffer, 3, 12, Default::default(), &mut Workspace::default());
    document.buffer = packed.unwrap();
    let layout =
        json!({ "buffer": 0, "byteLength": document.buffer.len(), "byteStride": 12, "count": 3, "mode": "ATTRIBUTES" });
    document.json["bufferViews"][0] =
        json!({ "buffer": 1, "byteLength": 36, "extensions": { "KHR_meshopt_compression": layout } });
    document
}

pub fn draco() -> Document {
    use draco_core::*;
    let mut document = Document::triangle();
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 3);
    positions.buffer_mut().write(0, &document.buffer);
    let mut mesh = Mesh::new();
    mesh.add_attribute(positions);
    mesh.add_face([0, 1, 2].map(PointIndex));
    let (mut encoder, mut packed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut packed).unwrap();

    let view = document.view(packed.data());
    document.json["accessors"][0]["bufferView"].take();
    document.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    document.primitive()["extensions"] =
        json!({ "KHR_draco_mesh_compression": { "bufferView": view, "attributes": { "POSITION": 0 } } });
    document
}

/// A red image of 4 x 4 px: one UASTC block in the mode for a solid colour.
fn ktx2_file() -> Vec<u8> {
    let header: [u32; 23] = [0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 148, 0, 16, 0, 16, 0];
    let descriptor: [u32; 11] = [44, 0, 0x28_0002, 0x02_01a6, 0x0303, 16, 0, 0x7f_0000, 0, 0, u32::MAX];
    let block = (0x17 | u128::from(u32::from_le_bytes(RED)) << 5).to_le_bytes();
    [&b"\xabKTX 20\xbb\r\n\x1a\n"[..], bytemuck::cast_slice(&header), bytemuck::cast_slice(&descriptor), &block]
        .concat()
}

fn with_image(extension: &str, file: &[u8]) -> Document {
    let mut document = Document::triangle();
    let view = document.view(file);
    document.texture(json!({ "bufferView": view }));
    document.json["textures"][0] = json!({ "extensions": { extension: { "source": 0 } } });
    document.json["extensionsRequired"] = json!([extension]);
    document
}

pub fn ktx2() -> Document {
    with_image("KHR_texture_basisu", &ktx2_file())
}

#[test]
fn meshopt_is_decoded() {
    assert_eq!(corners(&meshopt().load().meshes[0]), corners(&Document::triangle().load().meshes[0]));
}

#[test]
fn meshopt_that_claims_too_much_is_refused() {
    let mut document = meshopt();
    for (count, kind, cause) in [(100_000_000_u64, Invalid, "meshopt"), (1 << 40, OverLimit, "2 GiB")] {
        document.json["bufferViews"][0]["extensions"]["KHR_meshopt_compression"]["count"] = count.into();
        document.assert_fails(kind, cause);
    }
}

#[test]
fn webp_is_decoded() {
    let scene = with_image("EXT_texture_webp", &image_file(ImageFormat::WebP, &[RED, BLUE])).load();
    assert_eq!(scene.images[0].rgba, [RED, BLUE].concat());
}

#[test]
fn draco_is_decoded_or_refused_by_name() {
    if cfg!(feature = "draco") {
        assert_eq!(areas(&draco().load().meshes[0]), [glam::Vec3::Z / 2.0]);
    } else {
        draco().assert_fails(inkhull_scene::LoadErrorKind::Unsupported, "the feature \"draco\"");
    }
}

#[test]
fn ktx2_is_decoded_or_refused_by_name() {
    if cfg!(feature = "ktx2") {
        assert_eq!(ktx2().load().images[0].rgba, RED.repeat(16));
    } else {
        ktx2().assert_fails(inkhull_scene::LoadErrorKind::Unsupported, "the feature \"ktx2\"");
    }
}

#[test]
#[cfg(feature = "ktx2")]
fn ktx2_with_damaged_key_value_data_still_decodes() {
    let mut file = ktx2_file();
    // One entry of 3 bytes, whose padding runs past the end of its section.
    let start = file.len() as u8;
    (file[56], file[60]) = (start, 7);
    file.extend(b"\x03\0\0\0ab\0\0\xff\xff\0\0");
    assert_eq!(with_image("KHR_texture_basisu", &file).load().images[0].rgba, RED.repeat(16));
}
