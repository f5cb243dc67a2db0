//! Writes a scene that came from OBJ, STL, PLY or 3MF as glTF. Meshes and materials keep their indices.

use glam::{DMat3, DMat4, Vec2, Vec3};
use inkhull_scene::{AlphaMode, Image, Material, Mesh, Scene, Texture, Wrap};
use serde_json::{Value, json};

use super::BakeError;
use super::document::{self, Document, FLOAT, Object};

pub(super) fn to_glb(scene: &Scene) -> Result<Vec<u8>, BakeError> {
    let mut document = Document::default();
    document.root.set("asset", json!({ "version": "2.0", "generator": "inkhull" }));
    add_materials(&mut document, scene)?;
    for mesh in &scene.meshes {
        let primitives = primitives(&mut document, mesh, scene.materials.len());
        document.primitives.push(primitives);
    }
    document.root.set("meshes", scene.meshes.iter().map(|mesh| json!({ "name": mesh.name })).collect::<Value>());

    // These formats allow any matrix in a tree, and have no clips; so the tree is flattened, and stood upright.
    let upright = DMat4::from_mat3(scene.up.frame().transpose());
    let mut nodes = Vec::new();
    for placement in scene.placements() {
        let mut node = json!({ "name": scene.nodes[placement.node].name, "mesh": placement.mesh });
        let matrix = upright * placement.world_from_mesh;
        if matrix != DMat4::IDENTITY && matrix.is_finite() && DMat3::from_mat4(matrix) != DMat3::ZERO {
            node["matrix"] = json!(matrix.to_cols_array());
        }
        nodes.push(node);
    }
    document.root.set("scenes", json!([{ "nodes": Vec::from_iter(0..nodes.len()) }]));
    document.root.set("scene", 0);
    document.root.set("nodes", nodes);
    document.into_glb()
}

fn primitives(document: &mut Document, mesh: &Mesh, plain_material: usize) -> Vec<Object> {
    let is_finite = |vertex: &u32| mesh.positions[*vertex as usize].is_finite();
    let stand_in = mesh.positions.iter().copied().find(|at| at.is_finite()).unwrap_or_default();
    let positions: Vec<Vec3> = mesh.positions.iter().map(|&at| if at.is_finite() { at } else { stand_in }).collect();
    let mut attributes = json!({
        "POSITION": document.add_positions(&positions),
        "NORMAL": document.add_attribute(&mesh.normals, FLOAT, "VEC3"),
    });
    if !mesh.uvs.is_empty() {
        let uvs: Vec<Vec2> = mesh.uvs.iter().map(|&uv| if uv.is_finite() { uv } else { Vec2::ZERO }).collect();
        attributes["TEXCOORD_0"] = document.add_attribute(&uvs, FLOAT, "VEC2").into();
    }
    if !mesh.colors.is_empty() {
        let linear = |&[red, green, blue, alpha]: &[u8; 4]| {
            Vec3::from([red, green, blue].map(fast_srgb8::srgb8_to_f32)).extend(f32::from(alpha) / 255.0)
        };
        let colors: Vec<_> = mesh.colors.iter().map(linear).collect();
        attributes["COLOR_0"] = document.add_attribute(&colors, FLOAT, "VEC4").into();
    }

    // A file may change its material at every face, and each primitive is a draw call.
    let mut by_material = std::collections::BTreeMap::<usize, Vec<[u32; 3]>>::new();
    for run in &mesh.primitives {
        let triangles = mesh.triangles[run.triangles.start as usize..run.triangles.end as usize].iter();
        let sound = triangles.map(|corners| if corners.iter().all(is_finite) { *corners } else { [0; 3] });
        by_material.entry(run.material.unwrap_or(plain_material)).or_default().extend(sound);
    }
    let primitive = |(material, triangles): (usize, Vec<_>)| {
        let mut primitive = Object::default();
        primitive.set("attributes", &attributes);
        primitive.set("indices", document.add_triangles(&triangles));
        primitive.set("material", material);
        primitive
    };
    by_material.into_iter().map(primitive).collect()
}

/// After the scene's own comes one for faces without any, which glTF would show as one-sided metal.
fn add_materials(document: &mut Document, scene: &Scene) -> Result<(), BakeError> {
    // glTF refuses a texture on a primitive that has no coordinates for it.
    let mut has_uvs = vec![true; scene.materials.len() + 1];
    for mesh in scene.meshes.iter().filter(|mesh| mesh.uvs.is_empty()) {
        mesh.primitives.iter().filter_map(|run| run.material).for_each(|material| has_uvs[material] = false);
    }
    let mut textures = Vec::new();
    for (material, has_uvs) in scene.materials.iter().chain([&Material::default()]).zip(has_uvs) {
        let mut json = json!({
            "name": material.name,
            "pbrMetallicRoughness": { "baseColorFactor": material.base_color.to_array(), "metallicFactor": 0 },
            "emissiveFactor": material.emission.min(Vec3::ONE).to_array(),
            "doubleSided": material.double_sided,
        });
        match material.alpha {
            AlphaMode::Opaque => {}
            AlphaMode::Blend => json["alphaMode"] = "BLEND".into(),
            AlphaMode::Mask(cutoff) => (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
        }
        if let Some(texture) = material.base_texture.filter(|_| has_uvs) {
            json["pbrMetallicRoughness"]["baseColorTexture"] = use_texture(document, texture, &mut textures)?;
        }
        if let Some(texture) = material.emission_texture.filter(|_| has_uvs) {
            json["emissiveTexture"] = use_texture(document, texture, &mut textures)?;
        }
        document::push(&mut document.materials, json, false);
    }
    if !textures.is_empty() {
        let code = |wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Mirror => 33648,
            Wrap::Clamp => 33071,
        };
        let sampler = |it: &Texture| json!({ "wrapS": code(it.wrap[0]), "wrapT": code(it.wrap[1]) });
        document.root.set("samplers", textures.iter().map(sampler).collect::<Value>());
        let texture = |(index, it): (usize, &Texture)| json!({ "sampler": index, "source": it.image });
        document.root.set("textures", textures.iter().enumerate().map(texture).collect::<Value>());
        let image = |it| Ok(json!({ "bufferView": document.add_view(&as_png(it)?, None), "mimeType": "image/png" }));
        let images: Result<Value, BakeError> = scene.images.iter().map(image).collect();
        document.root.set("images", images?);
    }
    Ok(())
}

fn use_texture(document: &mut Document, texture: Texture, textures: &mut Vec<Texture>) -> Result<Value, BakeError> {
    let mut used = json!({ "index": textures.len() });
    textures.push(texture);
    if texture.image_from_uv != glam::Affine2::IDENTITY {
        let (scale, angle_rad, offset) = texture.image_from_uv.to_scale_angle_translation();
        let transform = json!({ "scale": scale.to_array(), "rotation": -angle_rad, "offset": offset.to_array() });
        used["extensions"] = json!({ "KHR_texture_transform": transform });
        document.use_extension("KHR_texture_transform")?;
    }
    Ok(used)
}

fn as_png(image: &Image) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.width_px, image.height_px);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&image.rgba)?;
    writer.finish()?;
    Ok(file)
}
