//! The header of a PLY file: its encoding, and the layout of its elements.

use crate::error::{Fault, Result, quote};
use crate::text::{self, TextFault, Words};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

pub(super) struct Property<'a> {
    pub name: &'a [u8],
    pub scalar: Scalar,
    /// The type of a list's length; `None` for a single value.
    pub length: Option<Scalar>,
}

pub(super) struct Element<'a> {
    pub name: &'a [u8],
    pub count: u64,
    pub properties: Vec<Property<'a>>,
}

pub(super) struct Header<'a> {
    pub encoding: Encoding,
    pub elements: Vec<Element<'a>>,
    /// The images that `comment TextureFile` lines name.
    pub textures: Vec<String>,
    /// The offset at which the data starts.
    pub body: usize,
}

impl<'a> Header<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self> {
        let (mut encoding, mut elements, mut textures) = (None, Vec::<Element>::new(), Vec::new());
        // Binary data may start with a line feed, so CRLF is one line end only where the first line has it too.
        let uses_crlf = bytes[text::line_length(bytes)..].starts_with(b"\r\n");
        for (offset, line) in text::lines(bytes, 0..bytes.len()) {
            let unreadable = || TextFault { offset, problem: format!("is not PLY: {}", quote(line)) }.locate(bytes);
            let mut words = Words::new(line);
            match words.next().unwrap_or_default() {
                b"format" => encoding = Some(parse_encoding(words).ok_or_else(unreadable)?),
                b"element" => elements.push(parse_element(words).ok_or_else(unreadable)?),
                b"property" => {
                    let (element, property) = elements.last_mut().zip(parse_property(words)).ok_or_else(unreadable)?;
                    element.properties.push(property);
                }
                b"comment" if words.next().is_some_and(|word| word.eq_ignore_ascii_case(b"TextureFile")) => {
                    textures.push(text::to_string(words.remainder()));
                }
                b"end_header" => {
                    let encoding = encoding.ok_or_else(|| Fault::invalid("its header has no \"format\" line"))?;
                    let end = offset + line.len();
                    let line_end = if uses_crlf && bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
                    return Ok(Self { encoding, elements, textures, body: bytes.len().min(end + line_end) });
                }
                _ => {}
            }
        }
        Err(Fault::truncated("before \"end_header\""))
    }
}

fn parse_encoding(mut words: Words) -> Option<Encoding> {
    match words.next()? {
        b"ascii" => Some(Encoding::Text),
        b"binary_little_endian" => Some(Encoding::LittleEndian),
        b"binary_big_endian" => Some(Encoding::BigEndian),
        _ => None,
    }
}

fn parse_element(mut words: Words<'_>) -> Option<Element<'_>> {
    let name = words.next()?;
    let count = words.number().filter(|count| *count >= 0.0 && count.fract() == 0.0)?;
    Some(Element { name, count: count as u64, properties: Vec::new() })
}

fn parse_property(mut words: Words<'_>) -> Option<Property<'_>> {
    let (length, scalar) = match words.next()? {
        b"list" => (Some(parse_scalar(words.next()?)?), words.next()?),
        scalar => (None, scalar),
    };
    Some(Property { scalar: parse_scalar(scalar)?, length, name: words.next()? })
}

fn parse_scalar(name: &[u8]) -> Option<Scalar> {
    Some(match name {
        b"char" | b"int8" => Scalar::I8,
        b"uchar" | b"uint8" => Scalar::U8,
        b"short" | b"int16" => Scalar::I16,
        b"ushort" | b"uint16" => Scalar::U16,
        b"int" | b"int32" => Scalar::I32,
        b"uint" | b"uint32" => Scalar::U32,
        b"float" | b"float32" => Scalar::F32,
        b"double" | b"float64" => Scalar::F64,
        _ => return None,
    })
}
