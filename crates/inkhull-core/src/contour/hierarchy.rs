//! A tree that rules out most edges without looking at them.
//!
//! A face is a point in the space of planes, an edge is the segment between two of them, and the eye is a hyperplane
//! that cuts exactly the contour's segments (Hertzmann and Zorin, "Illustrating Smooth Surfaces", 2000). So the tree
//! is one of boxes in that space, eight to a node. Planes are rounded to 16 bits, which tests eight boxes or edges in
//! one 128-bit register; whatever rounding leaves in doubt counts as a suspect, for the caller's exact test.

use glam::{Vec3A, Vec4};
use wide::i16x8;

use crate::topology::{Corner, Topology};

const LANES: usize = 8;
/// More than a dot product of rounded values can be off by: 1.5 for each of four terms.
const DOUBT: i16 = 8;

type Plane = [i16; 4];

/// Eight planes, by coefficient.
#[derive(Clone, Copy, Debug)]
struct Planes([i16x8; 4]);

impl Planes {
    fn new(planes: [Plane; LANES]) -> Self {
        Self(std::array::from_fn(|coefficient| i16x8::from_array(planes.map(|plane| plane[coefficient]))))
    }

    fn dot(&self, eye: &[i16x8; 4]) -> i16x8 {
        let [x, y, z, w] = [0, 1, 2, 3].map(|i| self.0[i].mul_keep_high(eye[i]));
        (x + y).saturating_add(z + w)
    }
}

/// The two faces of eight edges, or the centres and half sizes of eight boxes: two cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Block([Planes; 2]);

#[derive(Clone, Debug)]
pub(crate) struct Hierarchy {
    centre: Vec3A,
    radius: f32,
    /// In the order of the topology's pairs.
    edges: Vec<Block>,
    /// The root first. Box `i` of one level bounds block `i` of the next.
    levels: Vec<Vec<Block>>,
}

impl Hierarchy {
    /// Reorders the topology's pairs, so that edges with like planes sit together.
    pub fn new(topology: &mut Topology, [low, high]: [Vec3A; 2]) -> Self {
        let (centre, radius) = ((low + high) / 2.0, (high - low).length() / 2.0);
        let planes: Vec<Plane> = (0..topology.faces.len())
            .map(|face| {
                let (point, normal) = topology.plane(face);
                let normal = normal.normalize_or_zero();
                round(normal.extend(normal.dot(centre - point) / radius))
            })
            .collect();
        let planes_of = |pair: &[Corner; 2]| pair.map(|corner| planes[corner.face()]);

        let keyed =
            topology.pairs.iter().zip(0u64..).map(|(pair, index)| u64::from(sort_key(planes_of(pair))) << 32 | index);
        let mut order: Vec<u64> = keyed.collect();
        order.sort_unstable();
        topology.pairs = order.into_iter().map(|keyed| topology.pairs[keyed as u32 as usize]).collect();

        let edges: Vec<Block> = topology.pairs.chunks(LANES).map(|pairs| block_of(pairs, planes_of)).collect();
        let mut boxes: Vec<[Plane; 2]> = edges.iter().map(bounds_of).collect();
        let mut levels = Vec::new();
        while boxes.len() > 1 {
            levels.insert(0, boxes.chunks(LANES).map(|boxes| block_of(boxes, centre_and_half)).collect());
            boxes = boxes.chunks(LANES).map(|boxes| bounds_of(&block_of(boxes, |&corners| corners))).collect();
        }
        Self { centre, radius, edges, levels }
    }

    /// The indices of all pairs that may be on the contour. A few may lie past the last pair.
    pub fn suspects(&self, eye: Vec4) -> Vec<u32> {
        let scaled = ((Vec3A::from_vec4(eye) - self.centre * eye.w) / self.radius).extend(eye.w);
        let eye = round((scaled / scaled.abs().max_element()).normalize_or_zero()).map(i16x8::splat);
        let eye_size = eye.map(i16x8::abs);
        let doubt = i16x8::splat(DOUBT);
        let mut open = vec![0];
        for level in &self.levels {
            open = children(&open, level, |Block([centres, halves])| {
                centres.dot(&eye).abs() - doubt - doubt - halves.dot(&eye_size).min(i16x8::splat(i16::MAX - 2 * DOUBT))
            });
        }
        children(&open, &self.edges, |Block([first, second])| {
            let (first, second) = (first.dot(&eye), second.dot(&eye));
            first.min(second).max(-first.max(second)) - doubt
        })
    }
}

/// The children of the `open` blocks whose `clearance` from the eye is negative. Going level by level lets the
/// processor fetch many blocks at once.
fn children(open: &[u32], blocks: &[Block], clearance: impl Fn(&Block) -> i16x8) -> Vec<u32> {
    let lanes_of = |&index: &u32| blocks.get(index as usize).map_or(0, |block| clearance(block).to_bitmask());
    let masks: Vec<u32> = open.iter().map(lanes_of).collect();
    let mut found = Vec::with_capacity(open.len() * 3);
    for (index, mut mask) in open.iter().zip(masks) {
        while mask != 0 {
            found.push(index * LANES as u32 + mask.trailing_zeros());
            mask &= mask - 1;
        }
    }
    found
}

/// Fills the spare lanes of a last, short block with its first item.
fn block_of<T>(items: &[T], planes_of: impl Fn(&T) -> [Plane; 2]) -> Block {
    let lanes: [_; LANES] = std::array::from_fn(|lane| planes_of(items.get(lane).unwrap_or(&items[0])));
    Block([0, 1].map(|half| Planes::new(lanes.map(|planes| planes[half]))))
}

fn bounds_of(Block([first, second]): &Block) -> [Plane; 2] {
    [
        std::array::from_fn(|i| first.0[i].min(second.0[i]).reduce_min()),
        std::array::from_fn(|i| first.0[i].max(second.0[i]).reduce_max()),
    ]
}

fn centre_and_half(&[low, high]: &[Plane; 2]) -> [Plane; 2] {
    let centre: Plane = std::array::from_fn(|i| low[i].midpoint(high[i]));
    [centre, std::array::from_fn(|i| (high[i] - centre[i]).max(centre[i] - low[i]))]
}

fn round(unit: Vec4) -> Plane {
    let scaled = unit.clamp(Vec4::NEG_ONE, Vec4::ONE) * f32::from(i16::MAX);
    (scaled + Vec4::splat(0.5).copysign(scaled)).to_array().map(|value| value as i16)
}

/// Sorts by the edge's length in the space of planes, so that sharp edges do not swell the boxes of gentle ones;
/// then along a Morton curve through its octahedral normal and its offset.
fn sort_key(planes: [Plane; 2]) -> u32 {
    let [first, second] = planes.map(|plane| Vec4::from_array(plane.map(f32::from)) / f32::from(i16::MAX));
    let length = (first - second).abs().max_element();
    let class = u32::from(length > 0.04) + u32::from(length > 0.15) + u32::from(length > 0.5);
    let middle = (first + second) / 2.0;
    let normal = middle.truncate() / middle.truncate().abs().element_sum();
    let unfolded = |own: f32, other: f32| if normal.z < 0.0 { (1.0 - other.abs()).copysign(own) } else { own };
    let [u, v, offset] = [unfolded(normal.x, normal.y), unfolded(normal.y, normal.x), middle.w].map(|signed| {
        let mut bits = ((signed + 1.0) * 511.5) as u32;
        for (shift, mask) in [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)] {
            bits = (bits | bits << shift) & mask;
        }
        bits
    });
    class << 30 | u << 2 | v << 1 | offset
}
