//! A tree that rules out most edges without looking at them.
//!
//! A face is a point in the space of planes, an edge is the segment between two of them, and the eye is a hyperplane
//! that cuts exactly the contour's segments (Hertzmann and Zorin, "Illustrating Smooth Surfaces", 2000). So the tree
//! is one of boxes in that space, eight to a node. Planes are rounded to 16 bits, which tests eight boxes or edges in
//! one 128-bit register; whatever rounding leaves in doubt goes to the caller's exact test.
//! A search is bound by cache misses, so it goes in short loops whose loads do not wait for each other.

use glam::{I16Vec4, Vec3A, Vec4};
use wide::i16x8;

use super::{ContourEdge, EdgeKind};
use crate::bounds::Bounds;
use crate::topology::{Corner, Topology};

const LANES: usize = 8;
/// More than a dot product can be off by: 2 for its four truncated terms, and 1.7 for the rounding of their factors.
const DOUBT: i16 = 4;
/// A box's test adds two of them, and stands for a third.
const BOX_DOUBT: i16 = 3 * DOUBT;

type Plane = [i16; 4];

/// Eight planes, by coefficient.
#[derive(Clone, Copy, Debug)]
struct Planes([i16x8; 4]);

impl Planes {
    #[inline]
    fn dot(&self, eye: &[i16x8; 4]) -> i16x8 {
        let term = |i: usize| self.0[i].mul_keep_high(eye[i]);
        // Each term is rounded down, by a half on average.
        (term(0) + term(1)).saturating_add(term(2) + term(3)).saturating_add(i16x8::splat(2))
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
    /// Reorders the topology's pairs, so that edges with like planes sit together, and tags each with its kind.
    pub fn new(topology: &mut Topology, bounds: Bounds) -> Self {
        let (centre, radius) = (bounds.centre(), bounds.half_size().length());
        let plane_of = |face| {
            let (point, normal) = topology.plane(face);
            let normal = normal.normalize_or_zero();
            round(normal.extend(normal.dot(centre - point) / radius))
        };
        let planes: Vec<Plane> = (0..topology.faces.len()).map(plane_of).collect();
        let unit = |corner: Corner| I16Vec4::from_array(planes[corner.face()]).as_vec4() / f32::from(i16::MAX);

        // Rounded normals can mistake the kind only of an edge so flat that it is never surely on the contour.
        let mut order = Vec::with_capacity(topology.pairs.len());
        for index in 0..topology.pairs.len() {
            let [a, b] = topology.pairs[index];
            let (first, second) = (Vec3A::from_vec4(unit(a)), Vec3A::from_vec4(unit(b)));
            // Sharp edges go apart from gentle ones, whose boxes they would swell.
            let bend = (first - second).abs().max_element();
            let class = u32::from(bend > 0.04) + u32::from(bend > 0.15) + u32::from(bend > 0.5);
            topology.pairs[index][0] = a.with_tag(EdgeKind::between(topology, first, second, b) as u32);
            order.push(u64::from(class << 30 | place_on_curve(unit(a))) << 32 | index as u64);
        }
        crate::sort::sort_words(&mut order);
        topology.pairs = order.iter().map(|&keyed| topology.pairs[keyed as u32 as usize]).collect();
        drop(order);

        let planes_of = |[a, b]: &[Corner; 2]| [planes[a.face()], planes[b.face()]];
        let edges: Vec<Block> = topology.pairs.chunks(LANES).map(|pairs| block_of(pairs, planes_of)).collect();
        let mut boxes: Vec<[Plane; 2]> = edges.iter().map(bounds_of).collect();
        let mut levels = Vec::new();
        while boxes.len() > 1 {
            levels.insert(0, boxes.chunks(LANES).map(|boxes| block_of(boxes, centre_and_half)).collect());
            boxes = boxes.chunks(LANES).map(|boxes| bounds_of(&block_of(boxes, |&corners| corners))).collect();
        }
        Self { centre, radius, edges, levels }
    }

    /// Appends the pairs that are surely on the contour to `edges`, and returns those in doubt.
    pub fn find(&self, topology: &Topology, eye: Vec4, edges: &mut Vec<ContourEdge>) -> Vec<[Corner; 2]> {
        let scaled = ((Vec3A::from_vec4(eye) - self.centre * eye.w) / self.radius).extend(eye.w);
        let eye = round(scaled / scaled.abs().max_element()).map(i16x8::splat);
        let eye_size = eye.map(i16x8::abs);
        let doubt = i16x8::splat(DOUBT);
        let mut open = vec![0];
        for level in &self.levels {
            open = children(&open, level, |Block([centres, halves])| {
                (centres.dot(&eye).abs() - i16x8::splat(BOX_DOUBT)).saturating_sub(halves.dot(&eye_size))
            });
        }
        open.retain(|&block| (block as usize) < self.edges.len());

        // For each block, the lanes that are surely on the contour, those in doubt, and those whose second face is front.
        let lanes_of = |&block: &u32| {
            let Block([first, second]) = &self.edges[block as usize];
            let (first, second) = (first.dot(&eye), second.dot(&eye));
            let exist = (1 << (topology.pairs.len() - block as usize * LANES).min(LANES)) - 1;
            let in_doubt = (first.abs().min(second.abs()) - doubt).to_bitmask();
            [(first ^ second).to_bitmask() & !in_doubt & exist, in_doubt & exist, first.to_bitmask()]
        };
        let masks: Vec<[u32; 3]> = open.iter().map(lanes_of).collect();
        let (mut sure, mut doubtful) = (Vec::with_capacity(open.len() * 2), Vec::with_capacity(open.len()));
        for (&block, [on_contour, in_doubt, second_is_front]) in open.iter().zip(masks) {
            let first = block * LANES as u32;
            sure.extend(lanes(on_contour).map(|lane| (first + lane, second_is_front >> lane & 1)));
            doubtful.extend(lanes(in_doubt).map(|lane| first + lane));
        }

        let first = edges.len();
        edges.extend(sure.into_iter().map(|(index, front)| {
            let (pair, front) = (topology.pairs[index as usize], front as usize & 1);
            ContourEdge {
                ends: [0; 2],
                wings: [pair[front], pair[1 - front]],
                kind: EdgeKind::ALL[pair[0].tag() as usize],
            }
        }));
        for edge in &mut edges[first..] {
            let [from, to, _] = edge.wings[0].vertices(&topology.faces);
            edge.ends = [from, to];
        }
        let doubtful: Vec<[Corner; 2]> = doubtful.into_iter().map(|index| topology.pairs[index as usize]).collect();
        // Fetches what the exact test will read.
        let faces: Vec<[u32; 3]> = doubtful.as_flattened().iter().map(|corner| topology.faces[corner.face()]).collect();
        std::hint::black_box(
            faces.as_flattened().iter().fold(0, |any, &vertex| any | topology.positions[vertex as usize].y.to_bits()),
        );
        doubtful
    }
}

/// The children of the `open` blocks whose `clearance` from the eye is negative.
fn children(open: &[u32], blocks: &[Block], clearance: impl Fn(&Block) -> i16x8) -> Vec<u32> {
    let lanes_of = |&index: &u32| blocks.get(index as usize).map_or(0, |block| clearance(block).to_bitmask());
    let masks: Vec<u32> = open.iter().map(lanes_of).collect();
    let mut found = Vec::with_capacity(open.len() * 3);
    for (&block, mask) in open.iter().zip(masks) {
        found.extend(lanes(mask).map(|lane| block * LANES as u32 + lane));
    }
    found
}

#[inline]
fn lanes(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Fills the spare lanes of a last, short block with its first item.
fn block_of<T>(items: &[T], planes_of: impl Fn(&T) -> [Plane; 2]) -> Block {
    let mut rows = [[0; LANES]; 8];
    for lane in 0..LANES {
        let planes = planes_of(items.get(lane).unwrap_or(&items[0]));
        rows.iter_mut().zip(planes.as_flattened()).for_each(|(row, &coefficient)| row[lane] = coefficient);
    }
    Block(bytemuck::cast::<_, [[i16x8; 4]; 2]>(rows).map(Planes))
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
    let nudged = scaled + Vec4::splat(0.5).copysign(scaled);
    [nudged.x as i16, nudged.y as i16, nudged.z as i16, nudged.w as i16]
}

/// 30 bits along a Morton curve through a plane's octahedral normal and its offset.
fn place_on_curve(plane: Vec4) -> u32 {
    let normal = Vec3A::from_vec4(plane) / Vec3A::from_vec4(plane).abs().element_sum();
    let unfolded = |own: f32, other: f32| if normal.z < 0.0 { (1.0 - other.abs()).copysign(own) } else { own };
    let spread = |signed: f32| {
        let bits = ((signed + 1.0) * 511.5) as u32;
        let bits = (bits | bits << 16) & 0x0300_00ff;
        let bits = (bits | bits << 8) & 0x0300_f00f;
        let bits = (bits | bits << 4) & 0x030c_30c3;
        (bits | bits << 2) & 0x0924_9249
    };
    spread(unfolded(normal.x, normal.y)) << 2 | spread(unfolded(normal.y, normal.x)) << 1 | spread(plane.w)
}
