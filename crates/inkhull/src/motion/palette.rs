//! Reduces a frame to 255 colours, by splitting the group with the most error at its mean (after Heckbert, 1982).
//!
//! A colour that makes up most of its group stands for it unchanged. So ink, background and flat tones are exact, and
//! do not flicker from frame to frame as they do under a quantizer that learns from samples.

use std::ops::Range;

use foldhash::HashMap;
use glam::{DVec3, U8Vec3};

/// The index of pixels that are less than half opaque.
pub(super) const CLEAR: u8 = 0;

/// A colour, and the number of pixels that have it.
type Tally = ([u8; 3], u32);

struct Group {
    tallies: Range<usize>,
    pixel_count: f64,
    mean: DVec3,
    /// For each channel, the sum of squares.
    error: DVec3,
}

impl Group {
    fn new(all: &[Tally], tallies: Range<usize>) -> Self {
        let weighted =
            all[tallies.clone()].iter().map(|&(color, count)| (U8Vec3::from(color).as_dvec3(), f64::from(count)));
        let pixel_count: f64 = weighted.clone().map(|(_, count)| count).sum();
        let mean = weighted.clone().map(|(color, count)| color * count).sum::<DVec3>() / pixel_count;
        let error = weighted.map(|(color, count)| (color - mean) * (color - mean) * count).sum();
        Self { tallies, pixel_count, mean, error }
    }
}

/// The palette, and each pixel's index in it.
pub(super) fn reduce(pixels: &[[u8; 4]]) -> (Vec<[u8; 3]>, Vec<u8>) {
    let runs = || pixels.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()));
    let mut table = HashMap::<[u8; 3], u32>::default();
    for ([red, green, blue, _], length) in runs().filter(|([.., alpha], _)| *alpha > 127) {
        *table.entry([red, green, blue]).or_default() += length as u32;
    }
    let mut tallies: Vec<Tally> = table.drain().collect();
    tallies.sort_unstable();

    let mut groups = Vec::from_iter((!tallies.is_empty()).then(|| Group::new(&tallies, 0..tallies.len())));
    while groups.len() < usize::from(u8::MAX) {
        let splittable = groups.iter_mut().filter(|group| group.tallies.len() > 1);
        let Some(worst) = splittable.max_by(|a, b| a.error.element_sum().total_cmp(&b.error.element_sum())) else {
            break;
        };
        let (channel, Range { start, end }) = (worst.error.max_position(), worst.tallies.clone());
        let mut middle = start;
        for at in start..end {
            if f64::from(tallies[at].0[channel]) < worst.mean[channel] {
                tallies.swap(at, middle);
                middle += 1;
            }
        }
        *worst = Group::new(&tallies, start..middle);
        groups.push(Group::new(&tallies, middle..end));
    }

    let mut palette = vec![[u8::MAX; 3]];
    for group in groups {
        let members = &tallies[group.tallies];
        table.extend(members.iter().map(|&(color, _)| (color, palette.len() as u32)));
        let majority = members.iter().find(|&&(_, count)| 2.0 * f64::from(count) > group.pixel_count);
        palette.push(majority.map_or(group.mean.round().as_u8vec3().into(), |&(color, _)| color));
    }
    let mut indices = Vec::with_capacity(pixels.len());
    for ([red, green, blue, alpha], length) in runs() {
        indices.resize(indices.len() + length, if alpha > 127 { table[&[red, green, blue]] as u8 } else { CLEAR });
    }
    (palette, indices)
}
