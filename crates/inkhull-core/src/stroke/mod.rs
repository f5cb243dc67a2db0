//! Turns a mesh's contour into strokes on the screen.
//!
//! The exact outline is the union of half capsules on the outer side of the contour's edges. The edges are chained,
//! clipped, merged where they are straight to within a fraction of a pixel, and each is given a place in depth.

mod chain;
mod clip;
mod pressure;
mod ribbon;
mod simplify;
mod spurs;

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, Mat4, Vec2, Vec3A, Vec4};

use crate::contour::ContourEdge;
use crate::view::Screen;
use crate::{OutlineMesh, Topology};
use pressure::Reach;

/// Lines in world units swell without bound near the camera; this stops them.
const MAX_WIDTH_PX: f32 = 4096.0;
/// Anything shorter has no direction to speak of.
const MIN_LENGTH_PX: f32 = 2e-3;

/// Half a capsule in screen space, on the right of the way from `start_px` to `end_px`: three texels of a frame's data.
///
/// It is drawn as one quad that reaches past each end by its cap, and past all its edges by [`Stroke::PAD_PX`].
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Stroke {
    pub start_px: Vec2,
    pub end_px: Vec2,
    /// At the quad's two ends, on the line through the edge.
    pub nearness: [f32; 2],
    /// Nearness gained for each pixel outward.
    pub slope: f32,
    /// Nearness that lifts the first pixel inward clear of the stroke's own surface; 0 if none can.
    pub seam_lift: f32,
    pub width_px: [f32; 2],
    /// How much of each end's quarter circle is needed, in 65,535ths.
    pub caps: [u16; 2],
    /// The number of the ink that holds its colours.
    pub ink: u32,
}

impl Stroke {
    /// Enough for a quad to cover every sample of a pixel whose centre it must shade. `stroke.wgsl` has the same.
    pub const PAD_PX: f32 = 0.75;
}

/// What one object's contour is drawn with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pen {
    pub width: f32,
    pub is_in_world_units: bool,
    pub ink: u32,
    pub kind: PenKind,
}

/// The edges that a pen follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PenKind {
    Contour,
    /// A shell needs strokes only to round off its hard edges.
    ShellCorners,
    /// Each side of a crease is a stroke of half the width, which lies on its own face.
    Crease {
        angle_deg: f32,
        with_contour: bool,
    },
}

impl Pen {
    fn draws(&self, edge: &ContourEdge) -> bool {
        self.kind != PenKind::ShellCorners || edge.kind.is_corner()
    }

    fn width_px(&self, screen: &Screen, nearness: f32) -> f32 {
        (self.width * if self.is_in_world_units { screen.px_per_unit(nearness) } else { 1.0 }).min(MAX_WIDTH_PX)
    }
}

/// A point of a chain in screen space, and the edge that leaves it.
#[derive(Clone, Copy, Debug)]
struct Point {
    at: Vec3A,
    edge: ContourEdge,
}

/// A straight stretch of a chain, and the longest of the edges that it stands for.
#[derive(Clone, Copy, Debug)]
struct Segment {
    ends: [Vec3A; 2],
    direction: Vec2,
    length_px: f32,
    edge: ContourEdge,
    /// How far it is skipped as part of a small loop, from 0 to 1.
    spur: f32,
    reach: Reach,
}

/// One mesh as one camera sees it.
struct Projection<'a> {
    topology: &'a Topology,
    screen: &'a Screen,
    screen_from_local: Mat4,
    pen: Pen,
}

impl Projection<'_> {
    fn homogeneous(&self, vertex: u32) -> Vec4 {
        self.screen_from_local * self.topology.local(vertex).extend(1.0)
    }
}

/// Working memory, kept from one mesh and frame to the next.
#[derive(Debug, Default)]
pub(crate) struct Stroker {
    edges: Vec<ContourEdge>,
    chainer: chain::Chainer,
    points: Vec<Point>,
    segments: Vec<Segment>,
}

impl Stroker {
    /// Appends the strokes of one mesh. `view_from_local` starts from the topology's origin.
    pub fn stroke(
        &mut self,
        mesh: &mut OutlineMesh,
        view_from_local: &DMat4,
        screen: &Screen,
        mut pen: Pen,
        strokes: &mut Vec<Stroke>,
    ) {
        let screen_from_local = (screen.screen_from_view * *view_from_local).as_mat4();
        let Some(planes) = clip::planes_that_cut(mesh.bounds, &screen_from_local, screen, &pen) else { return };
        let eye = screen.eye_in(view_from_local);
        match pen.kind {
            PenKind::Contour | PenKind::ShellCorners => mesh.find_contour_from_origin(eye, &mut self.edges),
            PenKind::Crease { angle_deg, with_contour } => {
                mesh.find_creases(eye, angle_deg, with_contour, &mut self.edges);
                pen.width /= 2.0;
            }
        }
        if screen.is_mirrored(view_from_local) {
            self.edges.iter_mut().for_each(|edge| edge.ends.reverse());
        }
        let projection = Projection { topology: &mesh.topology, screen, screen_from_local, pen };
        let (points, segments) = (&mut self.points, &mut self.segments);
        self.chainer.for_each_chain(&self.edges, mesh.topology.vertex_count(), |chain| {
            if !chain.iter().any(|edge| pen.draws(edge)) {
                return;
            }
            clip::for_each_piece(chain, &projection, &planes, points, |piece| {
                simplify::into_segments(piece, &projection, segments);
                let is_closed = piece[0].at == piece[piece.len() - 1].at;
                ribbon::lay(segments, is_closed, &projection, strokes);
            });
        });
    }
}
