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
        let positions = read_text(text::strip_bom(bytes))?;
        mesh.triangles = unshared_triangles(positions.len());
        (mesh.positions, origin) = build::recenter(&positions, &mesh.triangles);
    } else {
        let facets = binary_facets(bytes)?;
        mesh.positions = parallel::tabulate(facets.len() * 3, |corner| {
            let numbers = facets[corner / 3][12 + corner % 3 * 12..].as_chunks().0;
            Vec3::from_array([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[axis])))
        });
        mesh.triangles = unshared_triangles(mesh.positions.len());
        mesh.colors = corner_colors(&bytes[..HEADER_BYTES], facets).unwrap_or_default();
    }
    mesh.push_run(mesh.triangles.len(), None);
    build::finish(&mut mesh, &[]);
    Ok(build::scene_of(mesh, origin, Vec::new(), UpAxis::Z))
}

fn unshared_triangles(vertex_count: usize) -> Vec<[u32; 3]> {
    (0..vertex_count as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect()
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

/// The corners of every facet of every solid.
fn read_text(text: &[u8]) -> Result<Vec<DVec3>> {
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
    let mut corners = Vec::with_capacity(read.iter().map(|facets| facets.corners.len()).sum());
    read.into_iter().for_each(|facets| corners.extend(facets.corners));
    Ok(corners)
}

#[derive(Default)]
struct Facets {
    corners: Vec<DVec3>,
    /// Whether the last statement, if there is one, ends a solid.
    closes_solid: Option<bool>,
}

fn read_facets(text: &[u8], piece: Range<usize>) -> Result<Facets, TextFault> {
    let mut facets = Facets::default();
    let mut open_corners = Vec::new();
    for (offset, line) in text::lines(text, piece) {
        let fault = |problem| TextFault { offset, problem };
        let mut words = Words::new(line);
        let Some(keyword) = words.next() else { continue };
        let is = |name: &[u8]| keyword.eq_ignore_ascii_case(name);
        if is(b"vertex") {
            open_corners.push(words.point().map_err(fault)?);
            facets.closes_solid = Some(false);
        } else if is(b"facet") || is(b"solid") {
            facets.closes_solid = Some(false);
        } else if keyword.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b"end")) {
            if !matches!(open_corners.len(), 0 | 3) {
                let count = open_corners.len();
                return Err(fault(format!("has {} after {count} vertices, but a facet has 3", quote(keyword))));
            }
            facets.corners.append(&mut open_corners);
            // Both "endsolid" and "end solid" are written, sometimes with the name run on.
            let ended = if keyword.len() > 3 { &keyword[3..] } else { words.remainder() };
            facets.closes_solid = Some(ended.get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"solid")));
        }
    }
    Ok(facets)
}
