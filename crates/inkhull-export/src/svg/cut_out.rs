//! Turns the part of a face that its texture leaves into faces, so that it has an edge and hides what is behind it.
//!
//! Alpha is sampled on a grid over the face, every pixel or two, and traced by marching triangles.

use earcut::Earcut;
use foldhash::HashMap;
use glam::{DVec2, DVec3, IVec2, Vec2, dvec2, ivec2};
use inkhull_scene::{Image, Texture};

use super::path;
use super::silhouette::{self, Side};

const MAX_CELLS: f64 = 512.0;
const CELLS_PER_PX: f64 = 0.5;
/// Halvings of a cell's side, in search of the edge.
const SEARCH_STEPS: u32 = 4;
const STEPS_PER_CELL: f64 = 4096.0;
/// Faces are traced apart, and their corners on a shared side differ, so each reaches this far over it.
const OVERLAP_CELLS: f64 = 0.005;
const STRAY_CELLS: f64 = 0.3;

/// Triangles within a face. Their points are weights of its corners.
#[derive(Default)]
pub(super) struct Tracing {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The edges round them, which run as the face's own do.
    pub borders: Vec<[u32; 2]>,
}

/// The cut-outs of one material. Most cards of a plant show the same patch of texture, which is traced once.
pub(super) struct Tracer<'a> {
    image: &'a Image,
    texture: Texture,
    cutoff: f32,
    known: HashMap<([[u32; 2]; 3], IVec2), Tracing>,
}

impl<'a> Tracer<'a> {
    pub fn new(images: &'a [Image], (texture, cutoff): (Texture, f32)) -> Self {
        Self { image: &images[texture.image], texture, cutoff, known: HashMap::default() }
    }

    /// `sides_px` are the lengths on the screen of the longest side, and of the one across from the first corner.
    pub fn trace(&mut self, uvs: [Vec2; 3], sides_px: DVec2) -> &Tracing {
        let size_px = Vec2::new(self.image.width_px as f32, self.image.height_px as f32);
        let [a, b, c] = uvs.map(|uv| self.texture.image_from_uv.transform_point2(uv) * size_px);
        let sides_texels = Vec2::new(a.distance(b).max(a.distance(c)), b.distance(c)).as_dvec2();
        let wanted = (sides_px * CELLS_PER_PX).min(sides_texels).min(DVec2::splat(MAX_CELLS));
        let cells = wanted.as_uvec2().map(u32::next_power_of_two).as_ivec2();
        let Self { image, texture, cutoff, known } = self;
        known.entry((uvs.map(|uv| uv.to_array().map(f32::to_bits)), cells)).or_insert_with(|| {
            let excess = |at: Vec2| filtered_alpha(image, texture, a + (b - a) * at.x + (c - b) * at.y) - *cutoff;
            filled(borders(cells, excess), cells.as_dvec2())
        })
    }
}

fn filtered_alpha(image: &Image, texture: &Texture, at_texels: Vec2) -> f32 {
    let (first, share) = ((at_texels - 0.5).floor(), (at_texels - 0.5).fract_gl());
    let share = if texture.nearest { share.round() } else { share };
    let alpha = |x, y| image.alpha_at(texture.wrap, first + Vec2::new(x, y) + 0.5);
    let row = |y| alpha(0.0, y) * (1.0 - share.x) + alpha(1.0, y) * share.x;
    row(0.0) * (1.0 - share.y) + row(1.0) * share.y
}

/// The sides round all where `excess` is not negative, in the triangle from (0, 0) over (1, 0) to (1, 1).
fn borders(cells: IVec2, excess: impl Fn(Vec2) -> f32) -> Vec<Side> {
    let sample = |at: DVec2| (at, f64::from(excess(at.as_vec2())));
    // A ring of empty nodes lies right on the grid's rim, and closes every loop.
    let node = |index: IVec2| {
        let inner = index.clamp(IVec2::ZERO, cells);
        let share = inner.as_dvec2() / cells.as_dvec2();
        let at = dvec2(share.x, share.x * share.y);
        if inner == index { sample(at) } else { (at, -1.0) }
    };
    let row = |y| (-1..=cells.x + 1).map(|x| node(ivec2(x, y))).collect::<Vec<_>>();
    let (mut sides, mut below) = (Vec::new(), row(-1));
    for above in (0..=cells.y + 1).map(row) {
        for (&[a, b], &[d, c]) in below.array_windows().zip(above.array_windows()) {
            for corners in [[a, b, c], [a, c, d]] {
                let mut side = [None; 2];
                for (from, to) in (0..3).map(|slot| (corners[slot], corners[(slot + 1) % 3])) {
                    let (is_entering, is_leaving) = (to.1 >= 0.0, from.1 >= 0.0);
                    if is_entering != is_leaving {
                        let (mut inner, mut outer) = if is_leaving { (from, to) } else { (to, from) };
                        for _ in 0..SEARCH_STEPS {
                            let middle = sample(inner.0.midpoint(outer.0));
                            *(if middle.1 >= 0.0 { &mut inner } else { &mut outer }) = middle;
                        }
                        let at = inner.0.lerp(outer.0, inner.1 / (inner.1 - outer.1)) * cells.as_dvec2();
                        side[usize::from(is_entering)] = Some((at * STEPS_PER_CELL).round().as_ivec2().to_array());
                    }
                }
                sides.extend(side[0].zip(side[1]).filter(|(from, to)| from != to).map(Side::from));
            }
        }
        below = above;
    }
    sides
}

fn filled(sides: Vec<Side>, cells: DVec2) -> Tracing {
    let weights = |at: DVec2| DVec3::new(1.0 - at.x, at.x - at.y, at.y);
    let cell = DVec3::splat(cells.min_element().recip());
    let on_sides = |&at: &DVec2| weights(at / cells).cmplt(cell * 2.0 / STEPS_PER_CELL);
    let overlapping = |at: DVec2| {
        let grown = DVec3::select(on_sides(&at), cell * -OVERLAP_CELLS, weights(at / cells));
        grown / grown.element_sum()
    };
    let (mut tracing, mut earcut, mut ears) = (Tracing::default(), Earcut::new(), Vec::<u32>::new());
    for shape in silhouette::fill(sides, STEPS_PER_CELL) {
        let (mut points, mut hole_starts) = (Vec::new(), Vec::new());
        for mut corners in shape {
            // Where a loop meets a side of the face it must stay put, or a crack opens beside the next face.
            corners.push(corners[0]);
            let is_pinned = |&at: &usize| {
                let [before, own, after] = [at - 1, at, at + 1].map(|at| on_sides(&corners[at]));
                own.any() && !(before & own & after).any()
            };
            let pins = [0].into_iter().chain((1..corners.len() - 1).filter(is_pinned)).chain([corners.len() - 1]);
            let pins: Vec<usize> = pins.collect();
            hole_starts.push(points.len() as u32);
            for &[from, to] in pins.array_windows() {
                points.extend(&path::simplified(&corners[from..=to], STRAY_CELLS)[1..]);
            }
        }
        earcut.earcut(points.iter().map(DVec2::to_array), &hole_starts[1..], &mut ears);
        let first = tracing.points.len() as u32;
        hole_starts.push(points.len() as u32);
        for &[start, end] in hole_starts.array_windows() {
            tracing
                .borders
                .extend((start..end).zip((start + 1..end).chain([start])).map(|(a, b)| [first + a, first + b]));
        }
        tracing.triangles.extend(ears.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| first + corner)));
        tracing.points.extend(points.into_iter().map(overlapping));
    }
    tracing
}
