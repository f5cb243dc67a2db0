//! The material libraries of an OBJ file.

use foldhash::HashMap;
use glam::{Affine2, Vec2, Vec3};
use memchr::memmem;

use crate::error::{Result, quote};
use crate::images::{self, Encoded};
use crate::load::Context;
use crate::side_files::{is_absolute, is_url, normalize};
use crate::text::{self, Words};
use crate::{AlphaMode, Image, Material, SideFileError, SideFileKind, Texture, Wrap};

/// The materials that a model uses, with their images not yet decoded.
#[derive(Default)]
pub(super) struct Library {
    /// Keyed by bytes, since names in an 8-bit encoding may look alike once they are text.
    indices: HashMap<Vec<u8>, usize>,
    definitions: Vec<Definition>,
    encoded: Vec<Option<Encoded<'static>>>,
}

/// One `newmtl` block. Colours are sRGB, and a texture's image indexes the paths of all maps.
#[derive(Default)]
struct Definition {
    name: String,
    diffuse: Option<Vec3>,
    emission: Vec3,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    diffuse_map: Option<Texture>,
    emission_map: Option<Texture>,
    alpha_map: Option<Texture>,
}

impl Library {
    /// Reads the libraries and images that the OBJ `text` uses. What is missing is only a warning.
    pub(super) fn read(text: &[u8], context: &mut Context) -> Result<Self> {
        let mut library = Self::default();
        let mut names: Vec<String> = statements(text, b"mtllib").flat_map(library_names).collect();
        let mut seen = foldhash::HashSet::default();
        names.retain(|name| seen.insert(name.clone()));
        if names.is_empty() {
            return Ok(library);
        }

        let (mut defined, mut paths) = (HashMap::default(), HashMap::default());
        let mut all_found = true;
        for name in &names {
            match read_library(name, names.len() == 1, context) {
                Ok(bytes) => parse(text::strip_bom(&bytes), &normalize(name), &mut defined, &mut paths),
                Err(error) => {
                    context.warn(format!("the material library {} {error}; drawing without it", quote(name)));
                    all_found = false;
                }
            }
        }
        context.check_side_files()?;

        for name in statements(text, b"usemtl") {
            if let Some(definition) = defined.remove(name) {
                library.indices.insert(name.to_vec(), library.definitions.len());
                library.definitions.push(definition);
            } else if all_found && library.index_of(name).is_none() && !matches!(name, b"" | b"(null)" | b"None") {
                context.warn(format!("the material {} is not defined; drawing without it", quote(name)));
            }
        }

        let mut unread = vec![None; paths.len()];
        paths.iter().for_each(|(path, &index)| unread[index] = Some(path));
        library.encoded.resize_with(paths.len(), || None);
        let maps = library.definitions.iter().flat_map(|used| [used.diffuse_map, used.emission_map, used.alpha_map]);
        for Texture { image, .. } in maps.flatten() {
            if let Some(path) = unread[image].take() {
                library.encoded[image] = Encoded::from_side_file(path, context);
            }
        }
        context.check_side_files().map(|()| library)
    }

    pub(super) fn index_of(&self, name: &[u8]) -> Option<usize> {
        self.indices.get(name).copied()
    }

    pub(super) fn decode(&mut self, context: &mut Context) -> Result<(Vec<Material>, Vec<Image>)> {
        let mut images = images::decode_all(&self.encoded, context)?;
        let mut cut_outs = HashMap::default();
        let mut materials = Vec::new();
        for definition in self.definitions.drain(..) {
            let loaded = |map: Option<Texture>| map.filter(|texture| images[texture.image].is_some());
            let (diffuse_map, alpha_map) = (loaded(definition.diffuse_map), loaded(definition.alpha_map));
            let mut material = definition.into_material(diffuse_map);
            if let Some(alpha_map) = alpha_map {
                let sources = (diffuse_map.map(|texture| texture.image), alpha_map.image);
                if let (None, Some(mask)) = (cut_outs.get(&sources), &images[alpha_map.image]) {
                    let color = sources.0.and_then(|image| images[image].as_ref());
                    context.budget.spend(color.unwrap_or(mask).rgba.len() as u64, 1)?;
                    cut_outs.insert(sources, images.len());
                    images.push(cut_out(color, mask));
                }
                // A mask that cuts nothing out leaves the material as it is.
                if let Some(&image) = cut_outs.get(&sources).filter(|&&image| images[image].is_some()) {
                    material.base_texture = Some(Texture { image, ..diffuse_map.unwrap_or(alpha_map) });
                    if material.alpha == AlphaMode::Opaque {
                        material.alpha = AlphaMode::Mask(0.5);
                    }
                }
            }
            materials.push(material);
        }
        let images = images::keep_used(images, &mut materials);
        Ok((materials, images))
    }
}

/// What follows `keyword` on each line that starts with it. Faster than reading every line.
fn statements<'a>(text: &'a [u8], keyword: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    memmem::find_iter(text, keyword).filter_map(move |start| {
        let before = text[..start].iter().rfind(|&&byte| !text::is_blank(byte) || matches!(byte, b'\n' | b'\r'));
        before.is_none_or(|&byte| text::is_blank(byte)).then_some(())?;
        let mut words = Words::new(&text[start..start + text::line_length(&text[start..])]);
        (words.next() == Some(keyword)).then(|| words.remainder())
    })
}

/// Spaces both separate names and stand within them, so a name ends only at ".mtl".
fn library_names(line: &[u8]) -> Vec<String> {
    let line = text::to_string(line).replace("\\ ", " ").replace('"', "");
    let mut names = vec![String::new()];
    for word in line.split_inclusive([' ', '\t']) {
        if let Some(name) = names.last_mut() {
            name.push_str(word);
        }
        if word.trim_end().to_lowercase().ends_with(".mtl") {
            names.push(String::new());
        }
    }
    let names = names.iter().map(|name| name.trim());
    names.filter(|name| !name.is_empty() && !name.starts_with("# ")).map(str::to_owned).collect()
}

fn read_library(name: &str, is_only: bool, context: &mut Context) -> Result<Vec<u8>, SideFileError> {
    match context.side_file(name, SideFileKind::Data) {
        // The pair of files has often been renamed, and the name inside left as it was.
        Err(SideFileError::Missing) if is_only => {
            context.side_file(&format!("{}.mtl", context.stem), SideFileKind::Data)
        }
        result => result,
    }
}

/// Adds the materials of the library at `path` to `defined`, and their maps' paths to `paths`.
fn parse(text: &[u8], path: &str, defined: &mut HashMap<Vec<u8>, Definition>, paths: &mut HashMap<String, usize>) {
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let mut current = &mut Definition::default();
    for (_, line) in text::lines(text, 0..text.len()) {
        let mut words = Words::new(line);
        match &*words.next().unwrap_or_default().to_ascii_lowercase() {
            b"newmtl" => {
                let name = words.remainder();
                current = defined.entry(name.to_vec()).or_default();
                current.name = text::to_string(name);
            }
            b"kd" => current.diffuse = parse_color(words),
            b"ke" => current.emission = parse_color(words).unwrap_or_default(),
            b"d" => current.dissolve = words.number().map(|value| value as f32),
            b"tr" => current.transparency = words.number().map(|value| value as f32),
            b"map_kd" => current.diffuse_map = parse_map(words, folder, paths),
            b"map_ke" => current.emission_map = parse_map(words, folder, paths),
            b"map_d" => current.alpha_map = parse_map(words, folder, paths),
            _ => {}
        }
    }
}

/// One number is a grey.
fn parse_color(mut words: Words) -> Option<Vec3> {
    let red = words.number()?;
    let [green, blue] = [(); 2].map(|()| words.number().unwrap_or(red));
    let color = Vec3::new(red as f32, green as f32, blue as f32);
    color.is_finite().then(|| color.clamp(Vec3::ZERO, Vec3::ONE))
}

/// Reads the options of a map, and then its path, which may hold spaces.
fn parse_map(mut words: Words, folder: &str, paths: &mut HashMap<String, usize>) -> Option<Texture> {
    let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
    let pair = |words: &mut Words, default| {
        let [u, v, _] = [(); 3].map(|()| words.number().filter(|value| value.is_finite()).unwrap_or(default));
        Vec2::new(u as f32, v as f32)
    };
    let name = loop {
        let rest = words.remainder();
        match words.next()? {
            b"-s" => scale = pair(&mut words, 1.0),
            b"-o" => offset = pair(&mut words, 0.0),
            b"-t" | b"-mm" | b"-bm" | b"-boost" | b"-texres" => drop(pair(&mut words, 0.0)),
            b"-clamp" => wrap = if words.next()? == b"on" { Wrap::Clamp } else { Wrap::Repeat },
            b"-blendu" | b"-blendv" | b"-cc" | b"-imfchan" | b"-type" | b"-colorspace" => drop(words.next()),
            _ => break text::to_string(rest).replace('"', ""),
        }
    };
    let is_rooted = is_absolute(&normalize(&name)) || is_url(&name);
    let next_index = paths.len();
    let image = *paths.entry(if is_rooted { name } else { format!("{folder}{name}") }).or_insert(next_index);
    // The options count v from the bottom of the image, and the mesh counts it from the top.
    let image_from_uv =
        Affine2::from_scale_angle_translation(scale, 0.0, Vec2::new(offset.x, 1.0 - scale.y - offset.y));
    Some(Texture { image_from_uv, wrap: [wrap; 2], ..images::plain_texture(image) })
}

impl Definition {
    /// `diffuse_map` is the definition's own, if its image has loaded.
    fn into_material(self, diffuse_map: Option<Texture>) -> Material {
        const UNSET: Vec3 = Vec3::splat(0.8);
        // As in Blender, a map replaces its colour: exporters leave 0 or 0.8 there, and mean no tint.
        let diffuse = match (self.diffuse, self.diffuse_map) {
            _ if diffuse_map.is_some() => Vec3::ONE,
            (None, _) | (Some(Vec3::ZERO), Some(_)) => UNSET,
            (Some(color), _) => color,
        };
        let emission = if self.emission_map.is_some() { Vec3::ONE } else { self.emission };
        // Writers disagree on which way `Tr` runs, and none means a surface to be invisible.
        let alpha = self.dissolve.or(self.transparency.map(|value| 1.0 - value));
        let alpha = alpha.filter(|alpha| *alpha > 0.0 && *alpha < 1.0);
        Material {
            name: self.name,
            base_color: diffuse.map(linear_from_srgb).extend(alpha.unwrap_or(1.0)),
            base_texture: diffuse_map,
            emission: emission.map(linear_from_srgb),
            emission_texture: self.emission_map,
            alpha: alpha.map_or(AlphaMode::Opaque, |_| AlphaMode::Blend),
            ..Material::default()
        }
    }
}

fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4).min(1.0) }
}

/// `color`, or white, with its alpha from `mask`: that image's own alpha if it uses it, and else its brightness.
///
/// `None` if that leaves every pixel opaque.
fn cut_out(color: Option<&Image>, mask: &Image) -> Option<Image> {
    let mask_pixels = mask.rgba.as_chunks::<4>().0;
    let has_alpha = mask_pixels.iter().any(|pixel| pixel[3] < 255);
    // Exporters name the colour map as the mask even where it has no alpha.
    if !has_alpha && color.is_some_and(|color| std::ptr::eq(color, mask)) {
        return None;
    }
    let channel = if has_alpha { 3 } else { 1 };
    let mut image = color.cloned().unwrap_or_else(|| Image { rgba: vec![255; mask.rgba.len()], ..*mask });
    let mut is_opaque = true;
    for (y, row) in (0..).zip(image.rgba.chunks_exact_mut(image.width_px as usize * 4)) {
        let mask_row = y * mask.height_px / image.height_px * mask.width_px;
        for (x, pixel) in (0..).zip(row.as_chunks_mut::<4>().0) {
            pixel[3] = mask_pixels[(mask_row + x * mask.width_px / image.width_px) as usize][channel];
            is_opaque &= pixel[3] == 255;
        }
    }
    (!is_opaque).then_some(image)
}
