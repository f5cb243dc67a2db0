//! Opens a `.gltf` or `.glb` file, and refuses one that needs what is not here.

use super::schema::{Asset, Document, Preamble};
use crate::error::{Fault, Result, quote};
use crate::text;

/// Extensions that are applied, or that change neither shape nor base colour.
const KNOWN_EXTENSIONS: &[&str] = &[
    "EXT_lights_image_based",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "VRM",
    "VRMC_materials_mtoon",
    "VRMC_node_constraint",
    "VRMC_springBone",
    "VRMC_vrm",
];

/// Extensions whose decoder is a cargo feature: the extension, the feature, and whether it is on.
const OPTIONAL_EXTENSIONS: [(&str, &str, bool); 2] = [
    ("KHR_draco_mesh_compression", "draco", cfg!(feature = "draco")),
    ("KHR_texture_basisu", "ktx2", cfg!(feature = "ktx2")),
];

const UPGRADE: &str = "export it as glTF 2.0, or convert it with gltf-pipeline";

/// The document, and a `.glb` file's binary chunk.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let (json, binary, _) = split_chunks(bytes)?;
    let json = String::from_utf8_lossy(text::strip_bom(json));
    let json = json.trim_end_matches('\0');
    match super::json::parse::<Document>(json) {
        Ok(document) => check_support(&document.asset, &document.extensions_required).map(|()| (document, binary)),
        Err(error) if error.is_eof() => Err(Fault::truncated(format!("inside its JSON, in line {}", error.line()))),
        Err(error) => {
            // Another version or an extension explains a strange document better than the parser can.
            if let Ok(preamble) = super::json::parse::<Preamble>(json) {
                check_support(&preamble.asset, &preamble.extensions_required)?;
            }
            Err(Fault::invalid(format!("its JSON is not valid glTF: {error}")))
        }
    }
}

/// The JSON, the binary chunk, and any further chunks with their headers.
type Chunks<'a> = (&'a [u8], Option<&'a [u8]>, &'a [u8]);

/// Chunks are not required to be aligned, since some exporters do not pad them.
pub(super) fn split_chunks(bytes: &[u8]) -> Result<Chunks<'_>> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None, &[]));
    }
    let word = |bytes: &[u8], index: usize| Some(u32::from_le_bytes(*bytes.as_chunks().0.get(index)?) as usize);
    let (version, length) = word(bytes, 1).zip(word(bytes, 2)).ok_or_else(|| Fault::truncated("inside its header"))?;
    if version != 2 {
        return Err(Fault::unsupported(format!("it is binary glTF version {version}, not 2"), UPGRADE));
    }
    if length > bytes.len() {
        return Err(Fault::truncated(format!("after {} of its {length} bytes", bytes.len())));
    }
    let (mut json, mut binary) = (None, None);
    let mut rest = &bytes[12..];
    while binary.is_none()
        && let (Some(length), Some((header, body))) = (word(rest, 0), rest.split_at_checked(8))
    {
        let slot = match &header[4..] {
            b"JSON" => &mut json,
            b"BIN\0" => &mut binary,
            _ => break,
        };
        let (chunk, after) = body.split_at_checked(length).ok_or_else(|| Fault::truncated("inside a chunk"))?;
        *slot = Some(chunk);
        rest = after;
    }
    let others = bytes.get(bytes.len() - rest.len()..length).filter(|others| others.len() >= 8);
    Ok((json.ok_or_else(|| Fault::invalid("it has no JSON chunk"))?, binary, others.unwrap_or_default()))
}

fn check_support(asset: &Asset, required: &[String]) -> Result<()> {
    match asset.version.split('.').next() {
        Some("2") => {}
        Some("") => return Err(Fault::unsupported("it is JSON, but has no glTF version", super::super::EXPORT)),
        _ => return Err(Fault::unsupported(format!("it is glTF version {}, not 2", quote(&asset.version)), UPGRADE)),
    }
    for name in required.iter().filter(|name| !KNOWN_EXTENSIONS.contains(&name.as_str())) {
        let Some(&(_, feature, is_on)) = OPTIONAL_EXTENSIONS.iter().find(|(extension, ..)| extension == name) else {
            let cause = format!("it requires the extension {}, which is not supported", quote(name));
            return Err(Fault::unsupported(cause, "export the model without that extension"));
        };
        if !is_on {
            return Err(Fault::missing_feature(feature));
        }
    }
    Ok(())
}
