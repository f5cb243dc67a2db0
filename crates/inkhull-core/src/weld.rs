//! Finds vertices that stand at the same place.
//!
//! Points are hashed by the cell of a grid that is much coarser than the tolerance, so nearly all of them need one
//! probe. Only a point close to a cell's wall also looks next door, which is what plain rounding gets wrong.

use glam::{Vec3, Vec3A};

const EMPTY: u32 = u32::MAX;
const CELL_IN_TOLERANCES: f32 = 128.0;
/// Keeps round coordinates, such as 0, away from the cells' walls.
const GRID_SHIFT: f32 = 0.381_966;
/// Adding this rounds a float to a whole number, and leaves one that is too large for that as good as unchanged.
const ROUNDER: f32 = 12_582_912.0;
/// Vertices whose slots are fetched from memory together.
const BATCH: usize = 64;
/// A cell holds no more than this, or a dense cluster would take quadratic time. Further points weld only if equal.
const MAX_IN_CELL: u32 = 32;
const SCALE_SAMPLES: usize = 255;

/// Which vertices are one.
#[derive(Clone, Debug, Default)]
pub struct Weld {
    /// The welded id of each input vertex. Ids are dense, in order of first use.
    pub ids: Vec<u32>,
    /// The first input vertex of each welded id.
    pub firsts: Vec<u32>,
    /// How far apart, along any axis, two welded vertices may be; in the positions' units.
    pub(crate) tolerance: f32,
    /// A point in the thick of the vertices.
    pub centre: Vec3,
}

impl Weld {
    /// Welds vertices that differ by no more than rounding: a few millionths of the mesh's size.
    ///
    /// Stray, distant vertices do not count towards that size. A vertex that is not finite welds with nothing.
    pub fn new(positions: &[Vec3]) -> Self {
        Self::sized_by(positions, positions)
    }

    /// As [`Weld::new`], but the mesh's size is taken from `sample`.
    pub fn sized_by(positions: &[Vec3], sample: &[Vec3]) -> Self {
        Self::keyed(positions, sample, |_| 0)
    }

    /// As [`Weld::new`], but vertices with different `keys` stay apart. There must be one key for each position.
    pub fn with_keys(positions: &[Vec3], keys: &[u32]) -> Self {
        Self::keyed(positions, positions, |index| keys[index])
    }

    fn keyed(positions: &[Vec3], sample: &[Vec3], key_of: impl Fn(usize) -> u32) -> Self {
        let (centre, tolerance) = centre_and_tolerance(sample);
        let mut grid = Grid::new(centre, tolerance, positions.len());
        let mut ids = Vec::with_capacity(positions.len());
        let mut firsts: Vec<u32> = Vec::new();
        let weld_batch: &mut dyn FnMut(&[Vec3]) = &mut |batch| {
            let mut hashes = [0; BATCH];
            for ((hash, &position), index) in hashes.iter_mut().zip(batch).zip(ids.len()..) {
                *hash = hash_of(grid.in_cells(position.into()), key_of(index));
            }
            grid.prefetch(&hashes);
            for (&position, hash) in batch.iter().zip(hashes) {
                let (position, index, fresh) = (Vec3A::from(position), ids.len(), firsts.len() as u32);
                let same = |id: u32| {
                    let first = firsts[id as usize] as usize;
                    (Vec3A::from(positions[first]) - position).abs().cmple(Vec3A::splat(tolerance)).all()
                        && key_of(first) == key_of(index)
                };
                let id = if position.is_finite() {
                    grid.find_or_insert(position, key_of(index), hash, fresh, same)
                } else {
                    fresh
                };
                ids.push(id);
                if id == fresh {
                    firsts.push(index as u32);
                }
            }
        };
        // Not inlined: a browser takes up optimised code only at a function's next call.
        positions.chunks(BATCH).for_each(std::hint::black_box(weld_batch));
        Self { ids, firsts, tolerance, centre }
    }
}

/// Measures the mesh by quantiles of a sample, which a few wild vertices cannot move.
fn centre_and_tolerance(positions: &[Vec3]) -> (Vec3, f32) {
    let step = (positions.len() / SCALE_SAMPLES) | 1;
    let sample: Vec<Vec3> = positions.iter().step_by(step).copied().filter(|p| p.is_finite()).collect();
    if sample.is_empty() {
        return (Vec3::ZERO, f32::MIN_POSITIVE);
    }
    let quantile = |share: f32, measure: &dyn Fn(&Vec3) -> f32| {
        let rank = ((sample.len() - 1) as f32 * share) as usize;
        crate::sort::nth_smallest(&sample.iter().map(measure).collect::<Vec<_>>(), rank)
    };
    let centre = Vec3::from_array([0, 1, 2].map(|axis| quantile(0.5, &|p| p[axis])));
    let radius = quantile(0.75, &|p| (*p - centre).abs().max_element());
    // Far from the origin, the spacing of floats is what rounds.
    let spacing = 2.0 * f32::EPSILON * centre.abs().max_element();
    (centre, spacing.max(radius * 4e-6).min(radius * 1e-4).max(f32::MIN_POSITIVE))
}

/// An open-addressed table from cells to the welded ids in them.
struct Grid {
    centre: Vec3A,
    cells_per_unit: f32,
    /// A cell's hash and an id.
    slots: Vec<[u32; 2]>,
    filled: usize,
}

impl Grid {
    fn new(centre: Vec3, tolerance: f32, vertex_count: usize) -> Self {
        // Unindexed meshes repeat each vertex about six times, so a large table starts small and grows if it must.
        let slots = vec![[0, EMPTY]; (vertex_count * 2).min(vertex_count / 4 + (1 << 19)).next_power_of_two().max(64)];
        let cells_per_unit = (1.0 / (tolerance * CELL_IN_TOLERANCES)).min(1e18);
        Self { centre: centre.into(), cells_per_unit, slots, filled: 0 }
    }

    fn in_cells(&self, position: Vec3A) -> Vec3A {
        (position - self.centre) * self.cells_per_unit + GRID_SHIFT
    }

    fn first_slot(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    /// A loop this short has all its cache misses under way at once, where the probes would wait for each in turn.
    fn prefetch(&self, hashes: &[u32]) {
        std::hint::black_box(hashes.iter().fold(0, |any, &hash| any | self.slots[self.first_slot(hash)][1]));
    }

    fn find_or_insert(
        &mut self,
        position: Vec3A,
        key: u32,
        mut hash: u32,
        fresh: u32,
        same: impl Fn(u32) -> bool,
    ) -> u32 {
        let free_slot = loop {
            match self.probe(hash, &same) {
                Ok(id) => return id,
                Err((slot, ..MAX_IN_CELL)) => break slot,
                Err(_) => hash = hash_of_bits(position + 0.0, hash),
            }
        };
        let in_cells = self.in_cells(position);
        let off_middle = in_cells - (in_cells + ROUNDER - ROUNDER);
        let near_walls = off_middle.abs().cmpge(Vec3A::splat(0.5 - 1.0 / CELL_IN_TOLERANCES)).bitmask();
        if near_walls != 0 {
            for axes in (1..8).filter(|axes| axes & !near_walls == 0) {
                let step = Vec3A::from_array([1, 2, 4].map(|axis| f32::from(axes & axis != 0))).copysign(off_middle);
                if let Ok(id) = self.probe(hash_of(in_cells - off_middle + step, key), &same) {
                    return id;
                }
            }
        }
        self.slots[free_slot] = [hash, fresh];
        self.filled += 1;
        if self.filled * 8 > self.slots.len() * 5 {
            self.grow();
        }
        fresh
    }

    /// The first matching id under `hash`, or else the free slot where the search ended, and the ids that it passed.
    fn probe(&self, hash: u32, same: impl Fn(u32) -> bool) -> Result<u32, (usize, u32)> {
        let (mut slot, mut passed) = (self.first_slot(hash), 0);
        loop {
            let [found, id] = self.slots[slot];
            if id == EMPTY {
                return Err((slot, passed));
            }
            if found == hash && same(id) {
                return Ok(id);
            }
            passed += u32::from(found == hash);
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    fn grow(&mut self) {
        let larger = vec![[0, EMPTY]; self.slots.len() * 2];
        for entry in std::mem::replace(&mut self.slots, larger).into_iter().filter(|entry| entry[1] != EMPTY) {
            if let Err((slot, _)) = self.probe(entry[0], |_| false) {
                self.slots[slot] = entry;
            }
        }
    }
}

/// The hash of the cell whose middle is nearest. With the key in it, many keys at one point make no long chain.
fn hash_of(in_cells: Vec3A, key: u32) -> u32 {
    hash_of_bits(in_cells + ROUNDER, key)
}

fn hash_of_bits(point: Vec3A, key: u32) -> u32 {
    let (x, y, z) = (u64::from(point.x.to_bits()), u64::from(point.y.to_bits()), u64::from(point.z.to_bits()));
    let mixed = (x << 32 | y).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        ^ (u64::from(key) << 32 | z).wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
    ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}
