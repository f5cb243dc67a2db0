//! Where an item falls on the screen, and which of its clipping planes cut it.

use glam::{DMat4, DVec4, Mat4, Vec2, Vec3A, Vec3Swizzles, Vec4};

use super::item::magnification;
use super::{Item, aspects};
use crate::bounds::Bounds;
use crate::stroke::MAX_WIDTH_PX;
use crate::view::Screen;
use crate::{Method, OutlineMesh, Width};

/// The soft edge of a line, the pad of its quads, and a pixel of mask beyond them.
const SLACK_PX: f32 = 3.0;
/// Stands for the side of a box that nothing bounds.
const ENDLESS_PX: f32 = 1e9;

/// A rectangle of the screen: its lowest and its highest corner.
pub(super) type Rect = [Vec2; 2];
pub(super) const NOWHERE: Rect = [Vec2::MAX, Vec2::MIN];

pub(super) fn union(a: Rect, b: Rect) -> Rect {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// An item whose line may show.
pub(super) struct Seen<'a> {
    pub item: &'a Item<'a>,
    pub view_from_mesh: DMat4,
    /// Round its surface.
    pub rect_px: Rect,
    /// How far its ink can reach beyond that.
    pub reach_px: f32,
    /// In view space, those of its clipping planes that may pass through it.
    pub planes: Vec<DVec4>,
    /// Whether only its drawn pixels tell its shape.
    pub is_pixels: bool,
    /// Whether its edges are tested on the GPU.
    pub is_on_gpu: bool,
    /// Whether it is rigid, and so small for its distance that its mesh's [`aspects`] hold for it.
    pub is_far: bool,
}

impl<'a> Seen<'a> {
    /// `None` if nothing of the item can show.
    pub fn new(item: &'a Item<'a>, mesh: &OutlineMesh, screen: &Screen) -> Option<Self> {
        let (style, has_faces) = (item.style, !mesh.topology.faces.is_empty());
        let view_from_mesh = screen.view_from_world * item.world_from_mesh;
        if !(has_faces || item.cut_out.is_some()) || item.copy_count() == 0 || !view_from_mesh.is_finite() {
            return None;
        }
        let mut seen = Self {
            item,
            view_from_mesh,
            rect_px: [Vec2::splat(-ENDLESS_PX), Vec2::splat(ENDLESS_PX)],
            reach_px: 0.0,
            planes: item.clip_planes.iter().map(|&plane| screen.view_from_world_planes * plane).collect(),
            is_pixels: item.cut_out.is_some() && (style.method != Method::Contour || !has_faces),
            is_on_gpu: mesh.is_posed_on_gpu,
            is_far: false,
        };
        let nearness = if has_faces && !mesh.is_posed_on_gpu { seen.fit(mesh, screen)? } else { f32::MAX };

        let in_px = |width: Width| screen.size_of(width).in_px(screen, nearness);
        let widest = [style.inner_width, style.crease_width].into_iter().flatten().map(in_px);
        let reach_px = widest.fold(in_px(style.width) * mesh.max_width_scale + in_px(style.glow), f32::max);
        seen.reach_px = reach_px.min(MAX_WIDTH_PX);
        let [low, high] = seen.inked_px();
        (high.min_element() > 0.0 && low.cmplt(screen.size_px).all()).then_some(seen)
    }

    /// Round its ink.
    pub fn inked_px(&self) -> Rect {
        [self.rect_px[0] - (self.reach_px + SLACK_PX), self.rect_px[1] + (self.reach_px + SLACK_PX)]
    }

    /// Narrows the rectangle and the planes to the item's bounds, and returns the greatest nearness in them.
    fn fit(&mut self, mesh: &OutlineMesh, screen: &Screen) -> Option<f32> {
        let origin = mesh.topology.origin;
        let mut bounds = mesh.bounds_under(self.item.joints);
        let mut view_from_bounds = self.view_from_mesh;
        let mut radius = bounds.low.abs().max(bounds.high.abs()).length() * magnification(&view_from_bounds.as_mat4());
        match self.item.instances {
            Some(instances) => {
                let origin = Vec3A::from(origin);
                radius *= instances.magnification;
                bounds = instances.spread(Bounds { low: bounds.low + origin, high: bounds.high + origin });
            }
            None => view_from_bounds = mesh.placed_by(&view_from_bounds),
        }

        let range_of = |plane: &DVec4| bounds.range_of((view_from_bounds.transpose() * *plane).as_vec4());
        if self.planes.iter().any(|plane| range_of(plane)[1] < 0.0) {
            return None;
        }
        self.planes.retain(|plane| range_of(plane)[0] < 0.0);

        let screen_from_bounds: Mat4 = (screen.screen_from_view * view_from_bounds).as_mat4();
        let [near, far] = screen.depth_planes.map(|plane| bounds.range_of(screen_from_bounds.transpose() * plane));
        if near[1] < 0.0 || far[1] < 0.0 {
            return None;
        }
        if screen.is_perspective && near[0] < 0.0 {
            return Some(f32::MAX);
        }
        let corners = (0..8).fold(Bounds::EMPTY, |corners, corner| {
            let is_high = glam::BVec3A::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let seen: Vec4 = screen_from_bounds * Vec3A::select(is_high, bounds.high, bounds.low).extend(1.0);
            corners.with(Vec3A::from_vec4(seen) / seen.w)
        });
        self.rect_px = [corners.low.xy(), corners.high.xy()];
        self.is_far = (!screen.is_perspective || radius * corners.high.z < aspects::MAX_SPREAD)
            && mesh.topology.faces.len() <= aspects::MAX_FACES
            && !mesh.has_skin();
        Some(corners.high.z)
    }
}
