//! Decodes the images that materials use.

mod ktx2;

use std::borrow::Cow;
use std::io::Cursor;

use glam::{Affine2, Vec3};
use image::{ImageFormat, ImageReader};

use crate::error::{Fault, Result, quote};
use crate::load::Context;
use crate::{Image, LoadErrorKind, Material, SideFileError, SideFileKind, Texture, Wrap, limits, parallel};

/// An image file's bytes.
pub(crate) struct Encoded<'a> {
    /// What messages call the image.
    pub label: String,
    pub bytes: Cow<'a, [u8]>,
}

impl Encoded<'_> {
    /// Reads the side file `reference`, or warns that it cannot be read.
    pub(crate) fn from_side_file(reference: &str, context: &mut Context) -> Option<Self> {
        let label = format!("the texture {}", quote(reference));
        match context.side_file(reference, SideFileKind::Image) {
            Ok(bytes) => Some(Self { label, bytes: bytes.into() }),
            Err(error) => {
                context.warn(format!("{label} {error}; drawing without it"));
                None
            }
        }
    }

    fn reader(&self) -> ImageReader<Cursor<&[u8]>> {
        // TGA is the one format here without a signature.
        let format = image::guess_format(&self.bytes).unwrap_or(ImageFormat::Tga);
        let mut reader = ImageReader::with_format(Cursor::new(&*self.bytes), format);
        let mut allowed = image::Limits::default();
        allowed.max_alloc = Some(limits::MAX_BYTES - 1);
        reader.limits(allowed);
        reader
    }

    fn is_ktx2(&self) -> bool {
        self.bytes.starts_with(ktx2::SIGNATURE)
    }

    /// Whether an image that is not KTX2 goes to `SideFiles::decode_image`. glTF has no TGA.
    #[inline(always)]
    fn is_for_host(&self) -> bool {
        !cfg!(feature = "common-images")
            && (!cfg!(feature = "other-formats") || imagesize::image_type(&self.bytes).is_ok())
    }

    fn size_px(&self) -> Result<(u32, u32), String> {
        if self.is_ktx2() {
            return ktx2::size_px(&self.bytes);
        }
        if self.is_for_host() {
            let size = imagesize::blob_size(&self.bytes).map_err(|error| error.to_string())?;
            return Ok([size.width, size.height].map(|side| side.try_into().unwrap_or(u32::MAX)).into());
        }
        self.reader().into_dimensions().map_err(|error| error.to_string())
    }

    /// `None` for an image that is the host's to decode.
    fn decode(&self) -> Result<Option<Image>, String> {
        if self.is_ktx2() {
            return ktx2::decode(&self.bytes).map(Some);
        }
        if self.is_for_host() {
            return Ok(None);
        }
        let pixels = self.reader().decode().map_err(|error| error.to_string())?.into_rgba8();
        Ok(Some(Image { width_px: pixels.width(), height_px: pixels.height(), rgba: pixels.into_raw() }))
    }
}

/// Decodes each image that is there. One that is damaged becomes `None` and a warning; one that is too large fails.
pub(crate) fn decode_all(encoded: &[Option<Encoded>], context: &mut Context) -> Result<Vec<Option<Image>>> {
    let mut sized = Vec::new();
    for (index, image) in encoded.iter().enumerate() {
        let Some(image) = image else { continue };
        if !cfg!(feature = "ktx2") && image.is_ktx2() {
            return Err(Fault::missing_feature("ktx2"));
        }
        let size_px = image.size_px();
        if let Ok((width_px, height_px)) = size_px {
            limits::check_texture_size(&image.label, width_px, height_px)?;
            context.budget.spend(u64::from(width_px) * u64::from(height_px), 4)?;
        }
        sized.push((index, image, size_px));
    }
    let decoded = parallel::map(&sized, |(_, image, size_px)| match size_px.clone()? {
        (0, _) | (_, 0) => Err("it has no pixels".to_owned()),
        _ => image.decode(),
    });

    let mut images = vec![None; encoded.len()];
    let mut is_pending = false;
    for ((index, image, _), result) in sized.into_iter().zip(decoded) {
        let result = result.transpose().unwrap_or_else(|| {
            context.side_files.decode_image(&image.bytes).map_err(|error| {
                is_pending |= error == SideFileError::Pending;
                format!("it {error}")
            })
        });
        match result {
            Ok(pixels) => images[index] = Some(pixels),
            Err(error) => context.warn(format!("{} cannot be decoded ({error}); drawing without it", image.label)),
        }
    }
    if is_pending {
        let cause = "its images have yet to be decoded";
        return Err(Fault::new(LoadErrorKind::Pending, cause, "supply them, and load it again"));
    }
    Ok(images)
}

/// Keeps the images that `materials` use, renumbers their textures to match, and removes textures without an image.
pub(crate) fn keep_used(mut images: Vec<Option<Image>>, materials: &mut [Material]) -> Vec<Image> {
    let mut kept = Vec::new();
    let mut new_indices = vec![None; images.len()];
    let mut renumber = |texture: Texture| {
        if let Some(image) = images[texture.image].take() {
            new_indices[texture.image] = Some(kept.len());
            kept.push(image);
        }
        Some(Texture { image: new_indices[texture.image]?, ..texture })
    };
    for material in materials {
        material.base_texture = material.base_texture.and_then(&mut renumber);
        if let Some(texture) = material.emission_texture {
            material.emission_texture = renumber(texture);
            if material.emission_texture.is_none() {
                // The factor alone would light up the whole surface.
                material.emission = Vec3::ZERO;
            }
        }
    }
    kept
}

/// One material for each of `encoded`, which shows that image and nothing else; and the images that they use.
pub(crate) fn plain_materials(
    encoded: &[Option<Encoded>],
    context: &mut Context,
) -> Result<(Vec<Material>, Vec<Image>)> {
    let textured = |image| Material { base_texture: Some(plain_texture(image)), ..Material::default() };
    let mut materials: Vec<_> = (0..encoded.len()).map(textured).collect();
    let images = keep_used(decode_all(encoded, context)?, &mut materials);
    Ok((materials, images))
}

/// The texture that shows `image` as it is, repeated.
pub(crate) fn plain_texture(image: usize) -> Texture {
    Texture { image, image_from_uv: Affine2::IDENTITY, wrap: [Wrap::Repeat; 2], nearest: false }
}
