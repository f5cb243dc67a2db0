//! The host's camera, and the screen space in which strokes are laid out.
//!
//! Planes stay planes in the space of [`View::screen_from_view`], whatever the host's depth buffer holds.

use glam::{DMat4, DVec4, UVec2, Vec2, Vec4};

use crate::Width;

/// A camera and the part of the target that it draws to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The camera's placement. View space is right-handed, and the camera looks along -Z.
    pub view_from_world: DMat4,
    /// The projection that the host draws its surfaces with: perspective or orthographic.
    pub clip_from_view: DMat4,
    /// The viewport's corner in the target, counted as fragment positions are.
    pub origin_px: UVec2,
    /// The viewport's size, in physical pixels.
    pub size_px: UVec2,
    /// Physical pixels in one CSS pixel.
    pub pixel_ratio: f32,
}

impl View {
    /// A view that fills a target of `size_px`, at a pixel ratio of 1.
    pub fn new(view_from_world: DMat4, clip_from_view: DMat4, size_px: UVec2) -> Self {
        Self { view_from_world, clip_from_view, origin_px: UVec2::ZERO, size_px, pixel_ratio: 1.0 }
    }

    /// Pixels for one unit of view space: at distance 1, in perspective.
    pub fn focal_px(&self) -> f64 {
        (self.clip_from_view.y_axis.y * f64::from(self.size_px.y) / 2.0).abs()
    }

    /// Gives x, y and nearness, each times w, and w.
    ///
    /// x and y are pixels from the viewport's bottom left. Nearness is 1 / distance in perspective, and view z in pixels
    /// when orthographic.
    pub fn screen_from_view(&self) -> DMat4 {
        let [x, y, w] = [0, 1, 3].map(|row| self.clip_from_view.row(row));
        let half_px = self.size_px.as_dvec2() / 2.0;
        let nearness = if self.is_perspective() { DVec4::W } else { DVec4::Z * self.focal_px() };
        DMat4::from_cols((x + w) * half_px.x, (y + w) * half_px.y, nearness, w).transpose()
    }

    fn is_perspective(&self) -> bool {
        self.clip_from_view.z_axis.w != 0.0
    }
}

/// What a projection makes of the near and the far plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DepthRange {
    /// Near is 0 and far is 1, as is usual in wgpu.
    #[default]
    ZeroToOne,
    /// Near is 1 and far is 0.
    Reversed,
    /// Near is -1 and far is 1, as in OpenGL.
    MinusOneToOne,
}

impl DepthRange {
    /// The normalised device z of the near plane and of the far one.
    pub fn near_and_far(self) -> [f32; 2] {
        match self {
            Self::ZeroToOne => [0.0, 1.0],
            Self::Reversed => [1.0, 0.0],
            Self::MinusOneToOne => [-1.0, 1.0],
        }
    }
}

/// A view, worked out for laying strokes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub view_from_world: DMat4,
    pub view_from_world_planes: DMat4,
    /// Gives x, y and nearness, each times w, and w.
    pub screen_from_view: DMat4,
    /// Gives normalised device z from x, y, nearness and 1.
    pub depth_from_screen: DVec4,
    /// The near and far planes in homogeneous screen space; what is seen is on their positive sides.
    pub depth_planes: [Vec4; 2],
    pub size_px: Vec2,
    pub is_perspective: bool,
    /// Pixels for one unit of view space: at distance 1, in perspective.
    pub focal_px: f32,
    /// Units of view space for one of the world's.
    view_scale: f32,
    pub pixel_ratio: f32,
}

/// A width in physical pixels, or in units of view space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub amount: f32,
    pub is_in_view_units: bool,
}

impl Size {
    pub fn in_px(self, screen: &Screen, nearness: f32) -> f32 {
        match (self.is_in_view_units, screen.is_perspective) {
            (false, _) => self.amount,
            (true, false) => self.amount * screen.focal_px,
            (true, true) => self.amount * screen.focal_px * nearness,
        }
    }
}

impl Screen {
    /// `None` if the view has no area, or its matrices cannot be inverted.
    pub fn new(view: &View, depth: DepthRange) -> Option<Self> {
        let screen_from_view = view.screen_from_view();
        let depth_from_screen = inverse(&screen_from_view.transpose()) * view.clip_from_view.row(2);
        let [near, far] = depth.near_and_far().map(f64::from);
        let depth_planes = [depth_from_screen - DVec4::W * near, DVec4::W * far - depth_from_screen];
        let view_from_world_planes = inverse(&view.view_from_world).transpose();
        (depth_from_screen.is_finite() && view_from_world_planes.is_finite()).then(|| Self {
            view_from_world: view.view_from_world,
            view_from_world_planes,
            screen_from_view,
            depth_from_screen,
            depth_planes: depth_planes.map(|plane| (plane * (far - near)).as_vec4()),
            size_px: view.size_px.as_vec2(),
            is_perspective: view.is_perspective(),
            focal_px: view.focal_px() as f32,
            view_scale: view.view_from_world.row(1).truncate().length() as f32,
            pixel_ratio: view.pixel_ratio,
        })
    }

    pub fn size_of(&self, width: Width) -> Size {
        let width_px = width.to_px(self.pixel_ratio, self.size_px.y);
        Size { amount: width_px.unwrap_or(width.amount() * self.view_scale), is_in_view_units: width_px.is_none() }
    }

    /// The change in nearness over a depth as great as one pixel is wide.
    pub fn nearness_per_px(&self, nearness: f32) -> f32 {
        if self.is_perspective { nearness / self.focal_px } else { 1.0 }
    }

    /// Whether a mesh shows with left and right swapped, by its own transform or by the projection.
    pub fn is_mirrored(&self, view_from_mesh: &DMat4) -> bool {
        (view_from_mesh.determinant() < 0.0) != (self.screen_from_view.x_axis.x * self.screen_from_view.y_axis.y < 0.0)
    }

    /// The eye in a mesh's space, homogeneous. By Cramer's rule, so that a mesh squashed flat still has one.
    pub fn eye_in(&self, view_from_mesh: &DMat4) -> Vec4 {
        let [x, y, z] = [0, 1, 2].map(|axis| view_from_mesh.col(axis).truncate());
        let (to_eye, w) =
            if self.is_perspective { (-view_from_mesh.w_axis.truncate(), 1.0) } else { (glam::DVec3::Z, 0.0) };
        let volume = x.dot(y.cross(z));
        let eye = DVec4::new(to_eye.dot(y.cross(z)), to_eye.dot(z.cross(x)), to_eye.dot(x.cross(y)), w * volume);
        (eye / eye.abs().max_element() * if volume < 0.0 { -1.0 } else { 1.0 }).as_vec4()
    }
}

/// Not finite if there is none.
#[inline(never)]
fn inverse(matrix: &DMat4) -> DMat4 {
    matrix.try_inverse().unwrap_or(DMat4::NAN)
}
