//! glTF materials, reduced to base colour, emission and alpha, and the images that they use.

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::data::Uri;
use super::schema::{self, Document, Int, Surface, TextureUse};
use crate::error::{Result, quote};
use crate::images::Encoded;
use crate::load::Context;
use crate::{AlphaMode, Material, Texture, Wrap};

fn surface(material: &schema::Material) -> &Surface {
    material.extensions.specular_glossiness.as_ref().unwrap_or(&material.pbr_metallic_roughness)
}

fn texture_uv_set(texture: &TextureUse) -> Int {
    texture.extensions.transform.tex_coord.unwrap_or(texture.tex_coord)
}

/// The one set of texture coordinates that is kept for a material, if it has a texture.
pub(super) fn uv_set(material: &schema::Material) -> Option<Int> {
    surface(material).base_color_texture.as_ref().or(material.emissive_texture.as_ref()).map(texture_uv_set)
}

/// A texture's image is an index into the document's images.
pub(super) fn read(document: &Document, json: &schema::Material, context: &mut Context) -> Result<Material> {
    let texture = |texture: &Option<TextureUse>| texture.as_ref().map_or(Ok(None), |used| read_texture(document, used));
    let mut material = Material {
        name: json.name.clone().unwrap_or_default(),
        base_color: surface(json).base_color_factor.map_or(Vec4::ONE, Vec4::from).clamp(Vec4::ZERO, Vec4::ONE),
        base_texture: texture(&surface(json).base_color_texture)?,
        alpha: match json.alpha_mode.as_str() {
            "MASK" => AlphaMode::Mask(json.alpha_cutoff.unwrap_or(0.5)),
            "BLEND" => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided: json.double_sided,
        unlit: json.extensions.unlit.is_some(),
        ..Material::default()
    };

    // Glass has no refraction here, but must not hide what is behind it. Where a texture says which parts are
    // glass, the surface stays solid.
    let transmission = &json.extensions.transmission;
    if transmission.transmission_factor > 0.0 && transmission.transmission_texture.is_none() {
        if material.alpha == AlphaMode::Opaque {
            material.base_color.w = 1.0;
        }
        material.base_color.w *= 1.0 - 0.7 * transmission.transmission_factor.min(1.0);
        material.alpha = AlphaMode::Blend;
    }

    let emission = Vec3::from(json.emissive_factor) * json.extensions.emission.emissive_strength.unwrap_or(1.0);
    if material.unlit || emission.max_element() <= 0.0 || !emission.is_finite() {
        return Ok(material);
    }
    if json.emissive_texture.as_ref().is_some_and(|texture| Some(texture_uv_set(texture)) != uv_set(json)) {
        let name = quote(&material.name);
        context.warn(format!("the material {name} lays its emission by a second set of UVs; drawing without it"));
        return Ok(material);
    }
    Ok(Material { emission, emission_texture: texture(&json.emissive_texture)?, ..material })
}

fn read_texture(document: &Document, used: &TextureUse) -> Result<Option<Texture>> {
    const NEAREST: u64 = 9728;
    let json = used.index.of(&document.textures, "texture")?;
    let Some(image) = json.source.or(json.extensions.webp.source).or(json.extensions.ktx2.source) else {
        return Ok(None);
    };
    image.of(&document.images, "image")?;
    let default_sampler = schema::Sampler::default();
    let sampler = json.sampler.map_or(Ok(&default_sampler), |index| index.of(&document.samplers, "sampler"))?;
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code.0 {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let transform = &used.extensions.transform;
    let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
    // The angle is counter-clockwise in a space where v points down.
    let image_from_uv = Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into());
    Ok(Some(Texture { image: image.get(), image_from_uv, wrap, nearest: sampler.mag_filter.0 == NEAREST }))
}

/// For each of the document's images, whether the `meshes` show it.
pub(super) fn used_images(document: &Document, meshes: &[usize], materials: &[Material]) -> Vec<bool> {
    let mut used = vec![false; document.images.len()];
    for primitive in meshes.iter().flat_map(|&mesh| &document.meshes[mesh].primitives) {
        let material = primitive.material.and_then(|index| materials.get(index.get()));
        for texture in material.iter().flat_map(|material| [material.base_texture, material.emission_texture]).flatten()
        {
            used[texture.image] = true;
        }
    }
    used
}

pub(super) fn image_label(index: usize) -> String {
    format!("image {index}")
}

/// The bytes of an image that has a URI.
pub(super) fn read_image_uri(index: usize, uri: &str, context: &mut Context) -> Result<Option<Encoded<'static>>> {
    Ok(match Uri::parse(uri)? {
        Uri::Inline(bytes) => Some(Encoded { label: image_label(index), bytes: bytes.into() }),
        Uri::Path(path) => Encoded::from_side_file(&path, context),
    })
}
