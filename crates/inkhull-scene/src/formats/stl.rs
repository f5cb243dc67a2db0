//! STL, binary and text. Stored normals are ignored: they are often zero, and never smooth.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use foldhash::fast::FixedState;
use glam::{DVec3, Vec3};
use memchr::memmem;

use crate::build::Corners;
use crate::error::{Fault, Result, quote};
use crate::load::Context;
use crate::text::{self, TextFault, Words};
use crate::{Mesh, Scene, UpAxis, build, limits, parallel};

/// Eighty bytes of free text and the number of facets.
const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;
const PIECE_FACETS: usize = 4096;

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Scene> {
    let mut mesh = Mesh { name: context.stem.to_owned(), ..Mesh::default() };
    let mut origin = DVec3::ZERO;
    if is_text(bytes) && !is_whole_binary(bytes) {
        let patches = read_text(text::strip_bom(bytes))?;
        origin = origin_of(&patches);
        join(patches, &mut mesh, |point| (point - origin).as_vec3());
    } else {
        let facets = binary_facets(bytes)?;
        let pieces: Vec<_> = facets.chunks(PIECE_FACETS).collect();
        join(parallel::map(&pieces, |facets| read_binary(facets)), &mut mesh, |point| point);
        let colors = corner_colors(&bytes[..HEADER_BYTES], facets).unwrap_or_default();
        Corners { colors, ..Corners::default() }.apply(&mut mesh);
    }
    mesh.push_run(mesh.triangles.len(), None);
    build::finish(&mut mesh, &[]);
    Ok(build::scene_of(mesh, origin, Vec::new(), UpAxis::Z))
}

/// The facets of one piece of the file.
///
/// A file spells a point out for each of its corners, about six times and mostly close together. Points that are
/// spelled alike are read once, which leaves the weld a fraction of the work.
struct Patch<Point> {
    points: Vec<Point>,
    triangles: Vec<[u32; 3]>,
}

/// The index that each of a patch's spellings got. A new one takes the place of any that hashes alike.
struct Spellings<Spelling>(Vec<Option<(Spelling, u32)>>);

impl<Spelling: Copy + Eq + Hash> Spellings<Spelling> {
    const SLOTS: usize = 4096;

    fn new() -> Self {
        Self(vec![None; Self::SLOTS])
    }

    /// The index that `spelling` has, or else `None`, and it has `fresh` from now on.
    #[inline]
    fn recall(&mut self, spelling: Spelling, fresh: usize) -> Option<u32> {
        let slot = &mut self.0[FixedState::default().hash_one(spelling) as usize % Self::SLOTS];
        let known = slot.filter(|(known, _)| *known == spelling).map(|(_, index)| index);
        *slot = Some((spelling, known.unwrap_or(fresh as u32)));
        known
    }
}

fn join<Point>(patches: Vec<Patch<Point>>, mesh: &mut Mesh, position_of: impl Fn(Point) -> Vec3) {
    mesh.positions.reserve_exact(patches.iter().map(|patch| patch.points.len()).sum());
    mesh.triangles.reserve_exact(patches.iter().map(|patch| patch.triangles.len()).sum());
    for Patch { points, triangles } in patches {
        parallel::apart(|| {
            let first = mesh.positions.len() as u32;
            mesh.triangles.extend(triangles.iter().map(|&[a, b, c]| [first + a, first + b, first + c]));
            mesh.positions.extend(points.into_iter().map(&position_of));
        });
    }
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

fn read_binary(facets: &[[u8; FACET_BYTES]]) -> Patch<Vec3> {
    let (mut points, mut spellings) = (Vec::with_capacity(facets.len()), Spellings::new());
    let mut triangles = vec![[0; 3]; facets.len()];
    for (triangle, facet) in triangles.iter_mut().zip(facets) {
        for (index, corner) in triangle.iter_mut().zip(facet[12..].as_chunks::<12>().0) {
            let word = |axis: usize| u32::from_le_bytes(corner.as_chunks().0[axis]);
            let (x, y, z) = (word(0), word(1), word(2));
            *index = spellings.recall((x, y, z), points.len()).unwrap_or_else(|| {
                points.push(Vec3::new(f32::from_bits(x), f32::from_bits(y), f32::from_bits(z)));
                points.len() as u32 - 1
            });
        }
    }
    Patch { points, triangles }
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

/// The facets of every solid.
fn read_text(text: &[u8]) -> Result<Vec<Patch<DVec3>>> {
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
    limits::check_triangles(read.iter().map(|facets| facets.patch.triangles.len() as u64).sum())?;
    Ok(read.into_iter().map(|facets| facets.patch).collect())
}

fn origin_of(patches: &[Patch<DVec3>]) -> DVec3 {
    let (mut firsts, mut count) = (Vec::new(), 0);
    for patch in patches {
        firsts.push(count);
        count += patch.triangles.len();
    }
    build::origin_for(count, &|facet| {
        let piece = firsts.partition_point(|&first| first <= facet) - 1;
        let Patch { points, triangles } = &patches[piece];
        triangles[facet - firsts[piece]].map(|index| points[index as usize])
    })
}

struct Facets {
    patch: Patch<DVec3>,
    /// Whether the last statement, if there is one, ends a solid.
    closes_solid: Option<bool>,
}

fn read_facets(text: &[u8], piece: Range<usize>) -> Result<Facets, TextFault> {
    const TYPICAL_FACET_BYTES: usize = 160;
    let room = piece.len() / TYPICAL_FACET_BYTES;
    let patch = Patch { points: Vec::with_capacity(room), triangles: Vec::with_capacity(room) };
    let (mut facets, mut spellings) = (Facets { patch, closes_solid: None }, Spellings::new());
    let (mut corners, mut corner_count) = ([0; 3], 0);
    let mut words = Words::new(&text[piece.clone()]);
    loop {
        words.skip_blanks();
        let offset = piece.end - words.rest.len();
        let Some(keyword) = words.next() else { return Ok(facets) };
        let fault = |problem| TextFault { offset, problem };
        let starts = |word: &[u8], name: &[u8]| word.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
        if keyword == b"vertex" || keyword.eq_ignore_ascii_case(b"vertex") {
            let (line, points) = (words.rest_of_line(), &mut facets.patch.points);
            let known = spellings.recall(line, points.len());
            corners[corner_count % 3] = known.unwrap_or(points.len() as u32);
            if known.is_none() {
                points.push(Words::new(line).point().map_err(fault)?);
            }
            corner_count += 1;
            facets.closes_solid = Some(false);
        } else if keyword.starts_with(b"end") || starts(keyword, b"end") {
            if !matches!(corner_count, 0 | 3) {
                return Err(fault(format!("has {} after {corner_count} vertices, but a facet has 3", quote(keyword))));
            }
            facets.patch.triangles.extend((std::mem::take(&mut corner_count) == 3).then_some(corners));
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
