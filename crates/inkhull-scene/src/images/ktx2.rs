//! KTX2 textures in the Basis Universal codecs.

use crate::Image;

pub(super) const SIGNATURE: &[u8] = b"\xabKTX 20";

/// The 32-bit number at `offset`.
fn word(bytes: &[u8], offset: usize) -> Result<u32, String> {
    let word = bytes.get(offset..).and_then(<[u8]>::first_chunk);
    word.copied().map(u32::from_le_bytes).ok_or_else(|| "its KTX2 data is truncated".to_owned())
}

pub(super) fn size_px(bytes: &[u8]) -> Result<(u32, u32), String> {
    Ok((word(bytes, 20)?, word(bytes, 24)?))
}

#[cfg(not(feature = "ktx2"))]
pub(super) fn decode(_: &[u8]) -> Result<Image, String> {
    Err("it is KTX2, and this build lacks the feature \"ktx2\"".to_owned())
}

/// Decodes the largest level. The size must already be known to be within the limits.
#[cfg(feature = "ktx2")]
pub(super) fn decode(bytes: &[u8]) -> Result<Image, String> {
    const KEY_VALUE_FIELDS: std::ops::Range<usize> = 56..64;
    check_header(bytes)?;
    // The transcoder panics on damaged key-value data, which holds nothing that is needed.
    let mut bytes = bytes.to_vec();
    bytes[KEY_VALUE_FIELDS].fill(0);

    let describe = |error| format!("its KTX2 data is bad: {error:?}");
    let texture = basisu::Transcoder::new(&bytes).map_err(describe)?;
    let (width_px, height_px) = texture.base_dimensions();
    let rgba = texture.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE).map_err(describe)?;
    Ok(Image { width_px, height_px, rgba })
}

/// Holds the file to what glTF allows, and checks the offsets and sizes that the transcoder takes on trust.
#[cfg(feature = "ktx2")]
fn check_header(bytes: &[u8]) -> Result<(), String> {
    const ETC1S: u8 = 163;
    const UASTC: u8 = 166;
    let field = |offset| word(bytes, offset).map(u64::from);
    let wide_field = |offset| Ok::<_, String>(field(offset)? | field(offset + 4)? << 32);
    let section = |offset: u64, length: u64| {
        let end = usize::try_from(offset.saturating_add(length)).ok();
        end.and_then(|end| bytes.get(offset as usize..end)).ok_or("its KTX2 data reaches past its end")
    };

    let (layer_count, face_count) = (field(32)?, field(36)?);
    let format_descriptor = section(field(48)?, field(52)?)?;
    if layer_count > 1 || face_count != 1 || !matches!(format_descriptor.get(12), Some(&(ETC1S | UASTC))) {
        return Err("it is not one 2D image in ETC1S or UASTC".to_owned());
    }
    section(wide_field(64)?, wide_field(72)?)?;
    section(wide_field(80)?, wide_field(88)?)?;
    let block_count = field(20)?.div_ceil(4) * field(24)?.div_ceil(4);
    if wide_field(96)? > block_count * 16 {
        return Err("its KTX2 data unpacks to more than its pixels need".to_owned());
    }
    Ok(())
}
