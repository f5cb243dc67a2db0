use glam::{Vec2, Vec3, Vec4};
use inkhull_scene::LoadErrorKind::{Invalid, OverLimit, SideFile, Truncated, Unsupported};
use inkhull_scene::{AlphaMode, Wrap};
use serde_json::json;

use crate::document::{Document, I16, U8};
use crate::support::*;

#[test]
fn the_buffer_may_be_a_chunk_a_data_uri_or_an_escaped_file_name() {
    let document = Document::triangle();
    let beside = load_with("a.gltf", document.gltf(Some("%E2%9D%A4%20é.bin")), &[("❤ é.bin", &document.buffer)]);
    for scene in [document.load(), load("a.gltf", format!("\u{feff}{}", document.embedded())), beside] {
        assert_eq!(corners(&scene.meshes[0]), [[Vec3::ZERO, Vec3::X, Vec3::Y]]);
        assert_eq!(scene.meshes[0].normals, [Vec3::Z; 3]);
    }
    assert_fails("a.gltf", document.gltf(Some("gone.bin")), SideFile, "\"gone.bin\" is missing");
}

#[test]
fn only_the_chosen_scene_is_placed_with_parents_first() {
    let mut document = Document::triangle();
    document.json["nodes"] = json!([
        { "mesh": 0, "scale": [-2, 1, 1] },
        { "children": [0, 3], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1e6, 0, 5, 1] },
        { "mesh": 0 },
        { "mesh": 0, "extensions": { "KHR_node_visibility": { "visible": false } } },
    ]);
    document.json["scenes"] = json!([{ "nodes": [2] }, { "nodes": [1] }]);
    document.json["scene"] = json!(1.0);
    let scene = document.load();
    assert_eq!(scene.triangle_count(), 1);
    assert_bounds(&scene, [1e6 - 2.0, 0.0, 5.0], [1e6, 1.0, 5.0]);
    assert_eq!(scene.nodes[scene.placements()[0].node].source_index, Some(0));
}

#[test]
fn strips_and_fans_face_one_way_and_lines_are_skipped() {
    let mut document = Document::triangle();
    let square = document.floats(&[[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]]);
    let (attributes, strip) = (json!({ "POSITION": square }), document.accessor(U8, &[[0_u8], [1], [3], [2]]));
    document.json["meshes"][0]["primitives"] = json!([
        { "attributes": attributes, "mode": 5, "indices": strip },
        { "attributes": attributes, "mode": 6 },
        { "attributes": attributes, "mode": 1 },
    ]);
    let mesh = &document.load().meshes[0];
    assert_eq!((areas(mesh), mesh.positions.len()), (vec![Vec3::Z / 2.0; 4], 4));
}

#[test]
fn accessors_may_be_quantized_strided_and_sparse() {
    let mut document = Document::triangle();
    let padded = document.accessor(I16, &[[0_i16, 0, 0, 9], [32767, 0, 0, 9], [0, 0, 0, 9]]);
    let (indices, values) = (document.view(&[2]), document.view(bytemuck::cast_slice(&[0_i16, -32768, 0])));
    document.json["bufferViews"][padded]["byteStride"] = 8.into();
    document.json["accessors"][0] = json!({
        "bufferView": padded, "componentType": I16, "normalized": true, "count": 3, "type": "VEC3",
        "sparse": { "count": 1, "indices": { "bufferView": indices, "componentType": U8 }, "values": { "bufferView": values } },
    });
    assert_eq!(corners(&document.load().meshes[0]), [[Vec3::ZERO, Vec3::X, Vec3::NEG_Y]]);
}

#[test]
fn primitives_join_in_one_mesh_and_colours_become_srgb() {
    let mut document = Document::triangle();
    let colors = document.floats(&[[0.2159, 0.0, 1.0]; 3]);
    document.json["materials"] = json!([{}]);
    document.json["meshes"][0]["primitives"] = json!([
        { "attributes": { "POSITION": 0 } },
        { "attributes": { "POSITION": 0, "COLOR_0": colors }, "material": 0 },
    ]);
    let mesh = &document.load().meshes[0];
    assert_eq!([0, 1].map(|run| mesh.primitives[run].material), [None, Some(0)]);
    assert_eq!([0, 1].map(|run| mesh.colors[mesh.triangles[run][0] as usize]), [[255; 4], [128, 0, 255, 255]]);
}

#[test]
fn outline_widths_stay_with_their_corners() {
    let mut document = Document::triangle();
    assert!(document.load().meshes[0].width_scales.is_empty());
    let widths = document.floats(&[[2.5], [-1.0], [f32::NAN]]);
    document.json["meshes"][0]["primitives"] = json!([
        { "attributes": { "POSITION": 0 } },
        { "attributes": { "POSITION": 0, "_OUTLINE_WIDTH": widths } },
        { "attributes": { "POSITION": 0, "COLOR_0": 0 } },
    ]);
    let mesh = &document.load().meshes[0];
    let scales = mesh.triangles.iter().map(|triangle| triangle.map(|vertex| mesh.width_scales[vertex as usize]));
    assert_eq!(scales.collect::<Vec<_>>(), [[1.0; 3], [2.5, 0.0, 1.0], [1.0; 3]]);
}

#[test]
fn a_material_keeps_what_shows() {
    let mut document = Document::triangle();
    document.texture(json!({ "uri": "red.png" }));
    document.primitive()["attributes"]["TEXCOORD_1"] = document.floats(&[[0.5, 0.5]; 3]).into();
    document.json["images"] = json!([{ "uri": "unused.png" }, { "uri": "red.png" }]);
    document.json["textures"] = json!([{ "source": 1, "sampler": 0 }, { "source": 0 }]);
    document.json["samplers"] = json!([{ "magFilter": 9728, "wrapS": 33648, "wrapT": 33071 }]);
    let transform =
        json!({ "offset": [0, 1], "rotation": std::f64::consts::FRAC_PI_2, "scale": [0.5, 1], "texCoord": 1 });
    document.json["materials"][0] = json!({
        "alphaMode": "MASK", "emissiveFactor": [0.25, 0, 0], "normalTexture": { "index": 1 },
        "extensions": {
            "KHR_materials_emissive_strength": { "emissiveStrength": 2 },
            "KHR_materials_pbrSpecularGlossiness": {
                "diffuseFactor": [0, 1, 0, 1],
                "diffuseTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } },
            },
        },
    });
    let scene = load_with("a.glb", document.glb(), &[("red.png", &png(&[RED]))]);
    let (material, texture) = (&scene.materials[0], scene.materials[0].base_texture.unwrap());
    assert_eq!((material.base_color, material.emission), (Vec4::new(0.0, 1.0, 0.0, 1.0), Vec3::X / 2.0));
    assert_eq!((material.alpha, material.double_sided), (AlphaMode::Mask(0.5), false));
    assert_eq!((texture.wrap, texture.nearest), ([Wrap::Mirror, Wrap::Clamp], true));
    assert!(texture.image_from_uv.transform_point2(Vec2::X).abs_diff_eq(Vec2::new(0.0, 0.5), 1e-6));
    assert_eq!(scene.meshes[0].uvs, [Vec2::splat(0.5); 3]);
    assert_eq!((scene.images.len(), &scene.images[texture.image].rgba[..]), (1, &RED[..]));
    assert_eq!(scene.warnings, [""; 0]);
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut document = Document::triangle();
    let attributes = json!({ "TRANSLATION": document.floats(&[[0.0; 3], [0.0, 0.0, 3.0]]) });
    document.json["nodes"][0] = json!({ "mesh": 0, "scale": [2, 2, 2], "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } } });
    let scene = document.load();
    assert_eq!((scene.triangle_count(), scene.placements().len()), (2, 2));
    assert_bounds(&scene, [0.0; 3], [2.0, 2.0, 6.0]);
}

#[test]
fn only_vrm_0_is_turned_round() {
    for (extension, left) in [("VRM", -1.0), ("VRMC_vrm", 0.0)] {
        let mut document = Document::triangle();
        document.json["extensions"] = json!({ extension: {} });
        assert_bounds(&load("a.vrm", document.glb()), [left, 0.0, 0.0], [left + 1.0, 1.0, 0.0]);
    }
}

#[test]
fn bad_documents_are_refused() {
    let chain: Vec<_> = (1..=1025).map(|next| json!({ "children": [next] })).chain([json!({ "mesh": 0 })]).collect();
    let unbacked = json!([{ "componentType": 5126, "count": 90_000_000, "type": "VEC3" }]);
    let cases = [
        ("extensionsRequired", json!(["ACME_\nnurbs"]), Unsupported, "\"ACME_\\nnurbs\""),
        ("asset", json!({ "version": "1.0" }), Unsupported, "version \"1.0\""),
        ("nodes", json!([{ "mesh": 7 }]), Invalid, "mesh 7, but only 1 exist"),
        ("nodes", json!([{ "mesh": -1 }]), Invalid, "line 1"),
        ("nodes", json!([{ "mesh": 0, "children": [1] }, { "children": [0] }]), Invalid, "cycle"),
        ("nodes", json!(chain), OverLimit, "1,024 levels"),
        ("accessors", unbacked, Invalid, "claims 90000000 elements"),
    ];
    for (member, value, kind, cause) in cases {
        let mut document = Document::triangle();
        document.json[member] = value;
        document.assert_fails(kind, cause);
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_refused_with_its_place() {
    let faults = [
        ("mesh", json!(-1), "expected a whole number from 0 at line 1"),
        ("mesh", json!("0"), "expected a whole number"),
        ("name", json!(3), "expected a string"),
        ("children", json!({}), "expected one array"),
        ("scale", json!([1, 1]), "expected an array of the length"),
        ("scale", json!([1, 1, 1, 1]), "expected an array of the length"),
        ("scale", json!([1, null, 1]), "expected a number"),
        ("extensions", json!([1]), "expected an object"),
    ];
    for (member, value, cause) in faults {
        let mut document = Document::triangle();
        document.json["nodes"][0][member] = value;
        document.assert_fails(Invalid, cause);
    }
    let mut document = Document::triangle();
    document.json["nodes"] = json!([{ "mesh": 0, "skin": null, "extensions": [], "extras": [{ "mesh": "any" }] }]);
    assert_eq!(document.load().triangle_count(), 1);
}

#[test]
fn counts_and_indices_are_checked() {
    let mut document = Document::triangle();
    for (count, kind, cause) in [(6_u64, Invalid, "reaches past"), (1 << 50, OverLimit, "50 million")] {
        document.json["accessors"][0]["count"] = count.into();
        document.assert_fails(kind, cause);
    }
    let mut document = Document::triangle();
    document.primitive()["indices"] = document.accessor(U8, &[[0_u8], [1], [3]]).into();
    document.assert_fails(Invalid, "uses vertex 3, but only 3 exist");

    document.primitive()["indices"] = document.accessor(U8, &vec![[0_u8]; 30_000]).into();
    document.json["nodes"] = json!(vec![json!({ "mesh": 0 }); 5001]);
    document.assert_fails(OverLimit, "50010000 triangles");
}

#[test]
fn one_morph_target_named_many_times_is_refused_before_it_is_read() {
    let mut document = Document::triangle();
    let positions = document.floats(&vec![[1.0; 3]; 90_000]);
    document.primitive()["attributes"]["POSITION"] = positions.into();
    // Reading the first would give another error.
    let mut targets = vec![json!({ "POSITION": positions }); 5000];
    targets[0]["POSITION"] = 99.into();
    document.primitive()["targets"] = targets.into();
    document.assert_fails(OverLimit, "2 GiB");
}

#[test]
fn a_texture_that_is_too_large_is_refused() {
    let mut document = Document::triangle();
    let view = document.view(&png(&vec![RED; 16_385]));
    document.texture(json!({ "bufferView": view }));
    document.assert_fails(OverLimit, "16385 x 1 px");
}

#[test]
fn a_file_cut_anywhere_is_truncated() {
    for whole in [Document::triangle().glb(), Document::triangle().embedded().into_bytes()] {
        for length in 4..whole.len() {
            assert_fails("a.gltf", &whole[..length], Truncated, "truncated");
        }
    }
}
