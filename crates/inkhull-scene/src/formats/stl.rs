//! STL, binary and text. Stored normals are ignored: they are often zero, and never smooth.

use std::ops::Range;

use glam::{DVec3, Vec3};
use memchr::memmem;

use crate::error::{Fault, Result, quote};
use crate::load::Context;
use crate::text::{self, TextFault, Words};
use crate::{Mesh, Scene, UpAxis, build, limits, parallel};

/// Eighty bytes of free text and the number of facets.
const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Scene> {
    let mut mesh = Mesh { name: context.stem.to_owned(), ..Mesh::default() };
    let mut origin = DVec3::ZERO;
    if is_text(bytes) && !is_whole_binary(bytes) {
        (mesh.positions, origin) = read_text(text::strip_bom(bytes))?;
    } else {
        let facets = binary_facets(bytes)?;
        mesh.positions = parallel::tabulate(facets.len() * 3, |corner| {
            let numbers = facets[corner / 3][12 + corner % 3 * 12..].as_chunks().0;
            Vec3::from_array([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[axis])))
        });
        mesh.colors = corner_colors(&bytes[..HEADER_BYTES], facets).unwrap_or_default();
    }
    mesh.triangles = parallel::tabulate(mesh.positions.len() / 3, |facet| [0, 1, 2].map(|at| facet as u32 * 3 + at));
    mesh.push_run(mesh.triangles.len(), None);
    build::finish(&mut mesh, &[]);
    Ok(build::scene_of(mesh, origin, Vec::new(), UpAxis::Z))
}

fn declared_facets(bytes: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(..HEADER_BYTES)?.last_chunk()?).into())
}

/// Whether the file is exactly as long as a binary header says. This holds even where that starts with "solid".
pub(super) fn is_whole_binary(bytes: &[u8]) -> bool {
    declared_facets(bytes).is_some_and(|count| bytes.len() as u64 == HEADER_BYTES as u64 + count * FACET_BYTES as u64)
}

pub(super) fn is_text(bytes: &[u8]) -> bool {
    let start = text::strip_bom(bytes).trim_ascii_start();
    start.get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"solid")) && !text::looks_binary(bytes)
}

fn binary_facets(bytes: &[u8]) -> Result<&[[u8; FACET_BYTES]]> {
    if !bytes[..bytes.len().min(HEADER_BYTES)].contains(&0) && str::from_utf8(bytes).is_ok() {
        return Err(Fault::invalid("it is text that does not start with \"solid\", as a text STL does"));
    }
    let declared = declared_facets(bytes).ok_or_else(|| Fault::truncated("inside its header"))?;
    let (facets, spare) = bytes[HEADER_BYTES..].as_chunks();
    if declared > facets.len() as u64 {
        return Err(Fault::truncated(format!("after {} of its {declared} triangles", facets.len())));
    }
    // A writer that streams its output cannot go back to fill in the count.
    let count = if declared == 0 && spare.is_empty() { facets.len() } else { declared as usize };
    limits::check_triangles(count as u64)?;
    Ok(&facets[..count])
}

/// The colours of a Materialise Magics file: a default in the header, and 15 bits in each facet.
///
/// Many exporters write one grey throughout, which is no choice of colour and gives `None`.
fn corner_colors(header: &[u8], facets: &[[u8; FACET_BYTES]]) -> Option<Vec<[u8; 4]>> {
    const USES_DEFAULT: u16 = 0x8000;
    let &[red, green, blue] = header[memmem::find(header, b"COLOR=")? + 6..].first_chunk()?;
    let packed = |facet: &[u8; FACET_BYTES]| u16::from_le_bytes([facet[48], facet[49]]);
    let color = |facet| match packed(facet) {
        packed if packed == 0 || packed & USES_DEFAULT != 0 => [red, green, blue, 255],
        packed => [packed, packed >> 5, packed >> 10, 31].map(|channel| ((channel & 31) * 255 / 31) as u8),
    };
    let first = color(facets.first()?);
    let is_one_grey = first[0] == first[1] && first[1] == first[2] && facets.iter().all(|facet| color(facet) == first);
    (!is_one_grey).then(|| facets.iter().flat_map(|facet| [color(facet); 3]).collect())
}

/// The corners of every facet of every solid, and the origin that they are measured from.
fn read_text(text: &[u8]) -> Result<(Vec<Vec3>, DVec3)> {
    let pieces = text::pieces(text, |rest| {
        let end_facet = memmem::find(rest, b"endfacet")?;
        Some(end_facet + text::line_length(&rest[end_facet..]))
    });
    let read = parallel::try_map(&pieces, |piece| read_facets(text, piece.clone()));
    let read = read.map_err(|fault| fault.locate(text))?;
    if read.iter().rev().find_map(|facets| facets.closes_solid) != Some(true) {
        let line = text::line_number(text, text.trim_ascii_end().len());
        return Err(Fault::truncated(format!("at line {line}, before \"endsolid\"")));
    }
    let (mut firsts, mut count) = (Vec::new(), 0);
    for facets in &read {
        firsts.push(count);
        count += facets.corners.len();
    }
    limits::check_triangles(count as u64)?;
    let origin = build::origin_for(count, &|facet| {
        let piece = firsts.partition_point(|&first| first <= facet) - 1;
        read[piece].corners[facet - firsts[piece]]
    });
    let mut positions = Vec::with_capacity(count * 3);
    for facets in read {
        parallel::apart(|| positions.extend(facets.corners.as_flattened().iter().map(|&at| (at - origin).as_vec3())));
    }
    Ok((positions, origin))
}

#[derive(Default)]
struct Facets {
    corners: Vec<[DVec3; 3]>,
    /// Whether the last statement, if there is one, ends a solid.
    closes_solid: Option<bool>,
}

fn read_facets(text: &[u8], piece: Range<usize>) -> Result<Facets, TextFault> {
    const TYPICAL_FACET_BYTES: usize = 160;
    let mut facets = Facets { corners: Vec::with_capacity(piece.len() / TYPICAL_FACET_BYTES), closes_solid: None };
    let (mut corners, mut corner_count) = ([DVec3::ZERO; 3], 0);
    let mut words = Words::new(&text[piece.clone()]);
    loop {
        words.skip_blanks();
        let offset = piece.end - words.rest.len();
        let Some(keyword) = words.next() else { return Ok(facets) };
        let fault = |problem| TextFault { offset, problem };
        let starts = |word: &[u8], name: &[u8]| word.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
        if keyword == b"vertex" || keyword.eq_ignore_ascii_case(b"vertex") {
            let mut line = Words::new(words.rest_of_line());
            corners[corner_count % 3] = line.point().map_err(fault)?;
            corner_count += 1;
            facets.closes_solid = Some(false);
        } else if keyword.starts_with(b"end") || starts(keyword, b"end") {
            if !matches!(corner_count, 0 | 3) {
                return Err(fault(format!("has {} after {corner_count} vertices, but a facet has 3", quote(keyword))));
            }
            facets.corners.extend((std::mem::take(&mut corner_count) == 3).then_some(corners));
            // Both "endsolid" and "end solid" are written, sometimes with the name run on.
            let rest = words.rest_of_line();
            facets.closes_solid =
                Some(starts(if keyword.len() > 3 { &keyword[3..] } else { rest.trim_ascii() }, b"solid"));
        } else {
            words.rest_of_line();
            if keyword.len() == 5 && (starts(keyword, b"facet") || starts(keyword, b"solid")) {
                facets.closes_solid = Some(false);
            }
        }
    }
}
