//! Finds vertices that stand at the same place.
//!
//! Points are hashed by the cell of a grid that is much coarser than the tolerance, so nearly all of them need one
//! probe. Only a point close to a cell's wall also looks next door, which is what plain rounding gets wrong.

use glam::{IVec3, Vec3, Vec3A};

const EMPTY: u32 = u32::MAX;
const CELL_IN_TOLERANCES: f32 = 64.0;
/// Keeps round coordinates, such as 0, away from the cells' walls.
const GRID_SHIFT: f32 = 0.381_966;
const SCALE_SAMPLES: usize = 255;

/// Which vertices are one.
#[derive(Clone, Debug, Default)]
pub struct Weld {
    /// The welded id of each input vertex. Ids are dense, in order of first use.
    pub ids: Vec<u32>,
    /// The first input vertex of each welded id.
    pub firsts: Vec<u32>,
    /// How far apart, along any axis, two welded vertices may be; in the positions' units.
    pub tolerance: f32,
    /// A point in the thick of the vertices.
    pub centre: Vec3,
}

impl Weld {
    /// Welds vertices that differ by no more than rounding: a few millionths of the mesh's size.
    ///
    /// Stray, distant vertices do not count towards that size. A vertex that is not finite welds with nothing.
    pub fn new(positions: &[Vec3]) -> Self {
        Self::where_equal(positions, |_, _| true)
    }

    /// As [`Weld::new`], but vertices with different `keys` stay apart. There must be one key for each position.
    pub fn with_keys(positions: &[Vec3], keys: &[u32]) -> Self {
        Self::where_equal(positions, |a, b| keys[a] == keys[b])
    }

    fn where_equal(positions: &[Vec3], may_weld: impl Fn(usize, usize) -> bool) -> Self {
        let (centre, tolerance) = centre_and_tolerance(positions);
        let mut grid = Grid::new(centre, tolerance, positions.len());
        let mut ids = Vec::with_capacity(positions.len());
        let mut firsts: Vec<u32> = Vec::new();
        for (index, &position) in positions.iter().enumerate() {
            let position = Vec3A::from(position);
            let fresh = firsts.len() as u32;
            let same = |id: u32| {
                let first = firsts[id as usize] as usize;
                (Vec3A::from(positions[first]) - position).abs().cmple(Vec3A::splat(tolerance)).all()
                    && may_weld(first, index)
            };
            let id = if position.is_finite() { grid.find_or_insert(position, fresh, same) } else { fresh };
            ids.push(id);
            if id == fresh {
                firsts.push(index as u32);
            }
        }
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
        // Unindexed meshes repeat each vertex about six times; the table grows when that guess is wrong.
        let slots = vec![[0, EMPTY]; (vertex_count / 2).next_power_of_two().max(64)];
        Self { centre: centre.into(), cells_per_unit: 1.0 / (tolerance * CELL_IN_TOLERANCES), slots, filled: 0 }
    }

    fn find_or_insert(&mut self, position: Vec3A, fresh: u32, same: impl Fn(u32) -> bool) -> u32 {
        const REACH: f32 = 1.0 / CELL_IN_TOLERANCES;
        let in_cells = (position - self.centre) * self.cells_per_unit + GRID_SHIFT;
        // Beyond this, floats are further apart than the tolerance and only equal ones weld.
        let is_stray = in_cells.abs().max_element() > 1e7;
        let cell_of = |point: Vec3A| point.as_ivec3() - IVec3::from(point.cmplt(Vec3A::ZERO));
        let own = if is_stray {
            IVec3::from_array(position.to_array().map(|x| x.to_bits() as i32))
        } else {
            cell_of(in_cells)
        };
        let free_slot = match self.probe(hash(own), &same) {
            Ok(id) => return id,
            Err(slot) => slot,
        };
        if !is_stray {
            let (low, high) = (cell_of(in_cells - REACH), cell_of(in_cells + REACH));
            if low != high {
                let cells = (low.x..=high.x).flat_map(|x| {
                    (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
                });
                if let Some(id) = cells.filter(|&cell| cell != own).find_map(|cell| self.probe(hash(cell), &same).ok())
                {
                    return id;
                }
            }
        }
        self.slots[free_slot] = [hash(own), fresh];
        self.filled += 1;
        if self.filled * 2 > self.slots.len() {
            self.grow();
        }
        fresh
    }

    /// The first matching id under `hash`, or else the free slot where the search ended.
    fn probe(&self, hash: u32, same: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let mut slot = ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize;
        loop {
            let [found, id] = self.slots[slot];
            if id == EMPTY {
                return Err(slot);
            }
            if found == hash && same(id) {
                return Ok(id);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    fn grow(&mut self) {
        let larger = vec![[0, EMPTY]; self.slots.len() * 4];
        for entry in std::mem::replace(&mut self.slots, larger).into_iter().filter(|entry| entry[1] != EMPTY) {
            if let Err(slot) = self.probe(entry[0], |_| false) {
                self.slots[slot] = entry;
            }
        }
    }
}

fn hash(cell: IVec3) -> u32 {
    let [x, y, z] = cell.to_array().map(|c| u64::from(c as u32));
    let mixed = (x << 32 | y).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ z.wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
    ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}
