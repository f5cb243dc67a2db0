//! Turns a mesh's contour into strokes on the screen.
//!
//! The exact outline is the union of half capsules on the outer side of the contour's edges. The edges are chained,
//! clipped, merged where they are straight to within a fraction of a pixel, and each is given a place in depth.

mod chain;
mod clip;
mod pressure;
mod ribbon;
mod section;
mod simplify;
mod spurs;
mod valleys;

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec4, Mat4, Vec2, Vec3A, Vec4};

use crate::OutlineMesh;
use crate::bounds::Bounds;
use crate::contour::ContourEdge;
use crate::float::Bounded;
use crate::view::{Screen, Size};
use pressure::Reach;
pub use pressure::SPECK_LENGTH;
pub use ribbon::BACKING_PUSH;
pub(crate) use section::Cut;
use section::Section;

/// Lines in world units swell without bound near the camera; this stops them.
pub const MAX_WIDTH_PX: f32 = 4096.0;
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
    /// Enough for a quad to cover every sample of a pixel whose centre it must shade.
    pub const PAD_PX: f32 = 0.75;
    /// Covers the gap between a merged stroke and the edges that it stands for.
    pub const OVERLAP_PX: f32 = 0.1;
}

/// What one object's contour is drawn with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pen {
    pub width: Size,
    pub ink: u32,
    pub kind: PenKind,
    /// Whether its edge is only as fine as four samples.
    pub is_coarse: bool,
    /// How far its cores reach past the edge on the inner side.
    pub inward_px: f32,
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
        self.width.in_px(screen, nearness).at_most(MAX_WIDTH_PX)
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
    /// Whether all those edges are valleys, and out of sight.
    is_hidden_valley: bool,
    /// How far it is skipped as part of a small loop, from 0 to 1.
    spur: f32,
    reach: Reach,
}

/// One mesh as one camera sees it.
struct Projection<'a> {
    mesh: &'a OutlineMesh,
    section: &'a Section,
    /// Whether it has no border, not even a cut.
    is_closed: bool,
    /// Whether a clipping plane or the near plane passes through it.
    is_cut_open: bool,
    /// See [`valleys::window`].
    window: Option<Bounds>,
    screen: &'a Screen,
    screen_from_local: Mat4,
    pen: Pen,
}

impl Projection<'_> {
    #[inline]
    fn homogeneous(&self, vertex: u32) -> Vec4 {
        self.screen_from_local * self.section.position(&self.mesh.topology, vertex).extend(1.0)
    }
}

/// Working memory, kept from one mesh and frame to the next.
#[derive(Debug, Default)]
pub(crate) struct Stroker {
    edges: Vec<ContourEdge>,
    section: Section,
    chainer: chain::Chainer,
    points: Vec<Point>,
    segments: [Vec<Segment>; 2],
}

impl Stroker {
    /// Appends the strokes of one mesh. `clip_planes` are in view space.
    pub fn stroke(
        &mut self,
        mesh: &mut OutlineMesh,
        view_from_mesh: &DMat4,
        screen: &Screen,
        clip_planes: &[DVec4],
        pens: &[Option<Pen>],
        strokes: &mut Vec<Stroke>,
    ) {
        let view_from_local = mesh.placed_by(view_from_mesh);
        let screen_from_local = (screen.screen_from_view * view_from_local).as_mat4();
        let clip_planes: Vec<Vec4> =
            clip_planes.iter().map(|&it| (view_from_local.transpose() * it).as_vec4()).collect();
        let (bounds, is_closed) = (mesh.present_bounds(), mesh.topology.is_closed && clip_planes.is_empty());
        let mut found = None;
        for &pen in pens.iter().flatten() {
            let Some(planes) = clip::planes_that_cut(bounds, &screen_from_local, screen, &pen) else { continue };
            if found.replace(pen.kind) != Some(pen.kind) {
                self.find_edges(mesh, pen.kind, screen.eye_in(&view_from_local), &clip_planes);
                if screen.is_mirrored(&view_from_local) {
                    self.edges.iter_mut().for_each(|edge| edge.ends.reverse());
                }
            }
            let Self { edges, section, chainer, points, segments } = self;
            let is_cut_open = !clip_planes.is_empty() || planes.contains(&screen.depth_planes[0]);
            let mut projection =
                Projection { mesh, section, is_closed, is_cut_open, window: None, screen, screen_from_local, pen };
            projection.window = valleys::window(&projection);
            chainer.for_each_chain(edges, mesh.topology.vertex_count() + section.points.len(), |chain| {
                if !chain.iter().any(|edge| pen.draws(edge)) {
                    return;
                }
                clip::for_each_piece(chain, &projection, &planes, points, |piece| {
                    simplify::into_segments(piece, &projection, &mut segments[0]);
                    let is_closed = piece[0].at == piece[piece.len() - 1].at;
                    ribbon::lay(segments, is_closed, &projection, strokes);
                });
            });
        }
    }

    fn find_edges(&mut self, mesh: &mut OutlineMesh, kind: PenKind, eye: Vec4, clip_planes: &[Vec4]) {
        let Self { edges, section, .. } = self;
        if let PenKind::Crease { angle_deg, with_contour } = kind {
            let (topology, creases) = mesh.creases(angle_deg);
            creases.find(topology, eye, with_contour, topology.is_closed && clip_planes.is_empty(), edges);
        } else {
            mesh.find_contour_from_origin(eye, edges);
        }
        section.points.clear();
        for (number, &plane) in clip_planes.iter().enumerate() {
            section.trim(&mesh.topology, plane, edges, 0);
            if kind == PenKind::Contour {
                let ((topology, cut), first) = (mesh.cut(plane), edges.len());
                section.add_borders(topology, cut, eye, edges);
                clip_planes[..number].iter().for_each(|&earlier| section.trim(topology, earlier, edges, first));
            }
        }
    }
}
