//! A tree that rules out most edges without looking at them.
//!
//! A face is a point in the space of planes, an edge is the segment between two of them, and the eye is a hyperplane
//! that cuts exactly the contour's segments (Hertzmann and Zorin, "Illustrating Smooth Surfaces", 2000). So the tree
//! is one of boxes in that space, eight to a node. Planes are rounded to 16 bits, which tests eight boxes or edges in
//! one 128-bit register; whatever rounding leaves in doubt goes to the caller's exact test.
//! A search is bound by cache misses, so it goes in short loops whose loads do not wait for each other.

use glam::{Vec3A, Vec4};
use wide::i16x8;

use super::{ContourEdge, EdgeKind};
use crate::topology::{Corner, Topology};

const LANES: usize = 8;
/// More than a dot product of rounded values can be off by: 1.5 for each of four terms.
const DOUBT: i16 = 8;

type Plane = [i16; 4];

/// Eight planes, by coefficient.
#[derive(Clone, Copy, Debug)]
struct Planes([i16x8; 4]);

impl Planes {
    #[inline]
    fn dot(&self, eye: &[i16x8; 4]) -> i16x8 {
        let term = |i: usize| self.0[i].mul_keep_high(eye[i]);
        (term(0) + term(1)).saturating_add(term(2) + term(3))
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
    kinds: Vec<EdgeKind>,
    /// The root first. Box `i` of one level bounds block `i` of the next.
    levels: Vec<Vec<Block>>,
}

impl Hierarchy {
    /// Reorders the topology's pairs, so that edges with like planes sit together.
    pub fn new(topology: &mut Topology, [low, high]: [Vec3A; 2]) -> Self {
        let (centre, radius) = ((low + high) / 2.0, (high - low).length() / 2.0);
        let normals: Vec<Vec3A> = (0..topology.faces.len()).map(|face| topology.plane(face).1.normalize_or_zero()).collect();
        let plane_of = |(normal, face): (&Vec3A, &[u32; 3])| normal.extend(normal.dot(centre - topology.local(face[0])) / radius);
        let planes_and_places = normals.iter().zip(&topology.faces).map(plane_of).map(|plane| (round(plane), place_on_curve(plane)));
        let (planes, places): (Vec<Plane>, Vec<u32>) = planes_and_places.unzip();

        // Sharp edges go apart from gentle ones, whose boxes they would swell.
        let (mut kinds, mut order) = (Vec::with_capacity(topology.pairs.len()), Vec::with_capacity(topology.pairs.len()));
        for (&[a, b], index) in topology.pairs.iter().zip(0u64..) {
            let (first, second) = (normals[a.face()], normals[b.face()]);
            let bend = (first - second).abs().max_element();
            let class = u32::from(bend > 0.04) + u32::from(bend > 0.15) + u32::from(bend > 0.5);
            kinds.push(EdgeKind::between(topology, first, second, b));
            order.push(u64::from(class << 30 | places[a.face()]) << 32 | index);
        }
        order.sort_unstable();
        topology.pairs = order.iter().map(|&keyed| topology.pairs[keyed as u32 as usize]).collect();
        let kinds = order.iter().map(|&keyed| kinds[keyed as u32 as usize]).collect();

        let planes_of = |[a, b]: &[Corner; 2]| [planes[a.face()], planes[b.face()]];
        let edges: Vec<Block> = topology.pairs.chunks(LANES).map(|pairs| block_of(pairs, planes_of)).collect();
        let mut boxes: Vec<[Plane; 2]> = edges.iter().map(bounds_of).collect();
        let mut levels = Vec::new();
        while boxes.len() > 1 {
            levels.insert(0, boxes.chunks(LANES).map(|boxes| block_of(boxes, centre_and_half)).collect());
            boxes = boxes.chunks(LANES).map(|boxes| bounds_of(&block_of(boxes, |&corners| corners))).collect();
        }
        Self { centre, radius, edges, kinds, levels }
    }

    /// Appends the pairs that are surely on the contour to `edges`, and returns those in doubt.
    pub fn find(&self, topology: &Topology, eye: Vec4, edges: &mut Vec<ContourEdge>) -> Vec<[Corner; 2]> {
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
        open.retain(|&block| (block as usize) < self.edges.len());

        // For each block, the lanes whose first face is surely the front one, those whose second is, and the unsure.
        let lanes_of = |&block: &u32| {
            let Block([first, second]) = &self.edges[block as usize];
            let (first, second) = (first.dot(&eye), second.dot(&eye));
            let unsure = first.abs().min(second.abs()) - doubt - i16x8::ONE;
            [(doubt - first).max(second + doubt).to_bitmask(), (doubt - second).max(first + doubt).to_bitmask(), unsure.to_bitmask()]
        };
        let masks: Vec<[u32; 3]> = open.iter().map(lanes_of).collect();
        let mut found = [(); 3].map(|()| Vec::with_capacity(open.len()));
        for (&block, masks) in open.iter().zip(masks) {
            found.iter_mut().zip(masks).for_each(|(found, mask)| push_lanes(found, block, mask));
        }
        found.iter_mut().for_each(|found| found.retain(|&index| (index as usize) < topology.pairs.len()));

        let first_new = edges.len();
        for (front, found) in found[..2].iter().enumerate() {
            edges.extend(found.iter().map(|&index| {
                let pair = topology.pairs[index as usize];
                ContourEdge { ends: [0; 2], wings: [pair[front], pair[1 - front]], kind: self.kinds[index as usize] }
            }));
        }
        let faces: Vec<[u32; 3]> = edges[first_new..].iter().map(|edge| topology.faces[edge.wings[0].face()]).collect();
        for (edge, face) in edges[first_new..].iter_mut().zip(faces) {
            let [from, to, _] = edge.wings[0].in_face(face);
            edge.ends = [from, to];
        }
        found[2].iter().map(|&index| topology.pairs[index as usize]).collect()
    }
}

/// The children of the `open` blocks whose `clearance` from the eye is negative.
fn children(open: &[u32], blocks: &[Block], clearance: impl Fn(&Block) -> i16x8) -> Vec<u32> {
    let lanes_of = |&index: &u32| blocks.get(index as usize).map_or(0, |block| clearance(block).to_bitmask());
    let masks: Vec<u32> = open.iter().map(lanes_of).collect();
    let mut found = Vec::with_capacity(open.len() * 3);
    open.iter().zip(masks).for_each(|(&block, mask)| push_lanes(&mut found, block, mask));
    found
}

#[inline]
fn push_lanes(found: &mut Vec<u32>, block: u32, mut mask: u32) {
    while mask != 0 {
        found.push(block * LANES as u32 + mask.trailing_zeros());
        mask &= mask - 1;
    }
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
