//! Cameras, and how to place one so that a model fills the picture.

use std::str::FromStr;

use glam::dcamera::rh::{proj::directx, view};
use glam::{DMat3, DMat4, DVec2, DVec3, UVec2};
use inkhull_core::{Expected, Width, parse_number};

use crate::{Bounds, Placement, Scene, UpAxis};

/// The longest side of a picture or a drawing.
pub const MAX_SIDE_PX: u32 = 16_384;

/// Why there can be no picture, and no drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShotError {
    /// The picture has no area, or is over the limit.
    #[error("the picture would be {0} x {1} px, and each side must be from 1 to {MAX_SIDE_PX}")]
    Size(u32, u32),
    /// There is nothing to point a camera at.
    #[error("it has no visible triangle with an area and finite coordinates")]
    NothingToDraw,
    /// The camera cannot see.
    #[error("the camera stands on its own target, or its field of view is not between 0 and 180 degrees")]
    Camera,
}

impl ShotError {
    /// Checks the size of a picture or a drawing.
    ///
    /// # Errors
    /// Unless each side is from 1 to [`MAX_SIDE_PX`].
    pub fn check_size(size_px: UVec2) -> Result<(), Self> {
        let is_sound = size_px.min_element() > 0 && size_px.max_element() <= MAX_SIDE_PX;
        if is_sound { Ok(()) } else { Err(Self::Size(size_px.x, size_px.y)) }
    }

    /// What the user can do about it.
    pub fn help(&self) -> &'static str {
        match self {
            Self::Size(..) => "ask for another size",
            Self::NothingToDraw => "check what is hidden, or export the model again",
            Self::Camera => "move the eye away from the target",
        }
    }
}

/// A camera, in the model's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it stands.
    pub eye: DVec3,
    /// What it looks at.
    pub target: DVec3,
    /// The model's axis that points up in the picture.
    pub up: UpAxis,
    /// The vertical field of view, between 0 and 180. Orthographic, the picture is as high as this is at the target.
    pub fov_deg: f64,
    /// Whether parallel lines stay parallel.
    pub is_orthographic: bool,
}

/// Where a model is seen from. Parses from `iso`, `front`, `back`, `left`, `right`, `top`, `bottom` or two angles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Direction {
    /// Round the up axis, from the front towards the right (+X).
    pub azimuth_deg: f64,
    /// Above the horizon, from -90 to 90.
    pub elevation_deg: f64,
}

/// How to place a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// Where the camera goes.
    pub framing: Framing,
    /// The up axis; `None` takes the scene's.
    pub up: Option<UpAxis>,
    /// The vertical field of view, between 0 and 180.
    pub fov_deg: f64,
    /// Whether parallel lines stay parallel.
    pub is_orthographic: bool,
}

/// Where a camera goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framing {
    /// As close as it can while the model and its line are whole.
    Fit {
        /// Where the model is seen from.
        direction: Direction,
        /// The space left on each side, in hundredths of the picture's shorter side.
        padding_percent: f64,
    },
    /// Exactly here.
    Fixed {
        /// Where it stands.
        eye: DVec3,
        /// What it looks at; `None` for the middle of the model.
        target: Option<DVec3>,
    },
}

impl Default for Direction {
    /// A three-quarter view, low enough to show a face.
    fn default() -> Self {
        Self { azimuth_deg: 35.0, elevation_deg: 25.0 }
    }
}

impl Framing {
    /// The padding of the default framing.
    pub const DEFAULT_PADDING_PERCENT: f64 = 5.0;
}

impl Default for Shot {
    fn default() -> Self {
        let framing =
            Framing::Fit { direction: Direction::default(), padding_percent: Framing::DEFAULT_PADDING_PERCENT };
        Self { framing, up: None, fov_deg: 30.0, is_orthographic: false }
    }
}

impl FromStr for Direction {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let angles = |text: &str| {
            let (azimuth, elevation) = text.split_once(',')?;
            let (azimuth, elevation) = (parse_number(azimuth.trim())?, parse_number(elevation.trim())?);
            (elevation.abs() <= 90.0).then_some((azimuth, elevation))
        };
        let (azimuth_deg, elevation_deg) = match text.trim().to_ascii_lowercase().as_str() {
            "iso" => (45.0, 0.5_f64.sqrt().atan().to_degrees()),
            "front" => (0.0, 0.0),
            "back" => (180.0, 0.0),
            "left" => (-90.0, 0.0),
            "right" => (90.0, 0.0),
            "top" => (0.0, 90.0),
            "bottom" => (0.0, -90.0),
            other => angles(other).ok_or(Expected(
                "iso, front, back, left, right, top, bottom, or degrees such as 30,20 (the second from -90 to 90)",
            ))?,
        };
        Ok(Self { azimuth_deg, elevation_deg })
    }
}

impl FromStr for UpAxis {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        match text.trim() {
            "y" | "Y" => Ok(Self::Y),
            "z" | "Z" => Ok(Self::Z),
            _ => Err(Expected("y or z")),
        }
    }
}

impl UpAxis {
    /// The model's right, up and front, as columns.
    pub fn frame(self) -> DMat3 {
        match self {
            Self::Y => DMat3::IDENTITY,
            Self::Z => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y),
        }
    }
}

impl Direction {
    /// The unit vector from the model towards the camera.
    pub fn to_eye(self, up: UpAxis) -> DVec3 {
        let (azimuth, elevation) = (self.azimuth_deg.to_radians(), self.elevation_deg.to_radians());
        // At the poles, a hair of the azimuth is kept, and it says which way is up.
        let level = elevation.cos().max(1e-5);
        up.frame() * DVec3::new(azimuth.sin() * level, elevation.sin(), azimuth.cos() * level)
    }
}

impl Camera {
    /// Checks that it can see.
    ///
    /// # Errors
    /// If it stands on its target, or its field of view is not between 0 and 180 degrees.
    pub fn check(&self) -> Result<(), ShotError> {
        let distance = self.eye.distance(self.target);
        let can_see = distance > 0.0 && distance.is_finite() && self.fov_deg > 0.0 && self.fov_deg < 180.0;
        if can_see { Ok(()) } else { Err(ShotError::Camera) }
    }

    /// The camera's placement: it looks along -Z.
    pub fn view_from_world(&self) -> DMat4 {
        let (forward, frame) = ((self.target - self.eye).normalize(), self.up.frame());
        let rise = forward.dot(frame.y_axis);
        let up = if forward.cross(frame.y_axis).length() > 5e-6 { frame.y_axis } else { frame.z_axis * rise };
        view::look_to_mat4(self.eye, forward, up)
    }

    /// Half the picture's height at the target, in world units.
    pub fn half_height(&self) -> f64 {
        self.eye.distance(self.target) * (self.fov_deg.to_radians() / 2.0).tan()
    }

    /// A projection with reversed depth (near is 1, far is 0) that holds `bounds` and a `margin` in world units.
    pub fn clip_from_view(&self, aspect: f64, bounds: &Bounds, margin: f64) -> DMat4 {
        let forward = (self.target - self.eye).normalize();
        let (middle, reach) = (forward.dot(bounds.center() - self.eye), forward.abs().dot(bounds.size()) / 2.0);
        let distance = self.eye.distance(self.target);
        let margin = margin + bounds.size().length() / 4.0;
        let far = (middle + reach + margin).max(distance * 1e-3);
        let near = middle - reach - margin;
        if self.is_orthographic {
            let top = self.half_height();
            directx::orthographic(-top * aspect, top * aspect, -top, top, far, near.max(0.0))
        } else {
            let near = near.max((far * 1e-3).min(distance * 1e-2)).max(far * 1e-6);
            directx::perspective(self.fov_deg.to_radians(), aspect, far, near)
        }
    }
}

type BoundsIn<'a> = &'a dyn Fn(DMat4) -> Option<Bounds>;

impl Shot {
    /// The camera for a picture of `size_px` with a line of this width; `None` if `placements` have no finite vertex.
    pub fn camera(&self, scene: &Scene, placements: &[Placement], size_px: DVec2, line: Width) -> Option<Camera> {
        self.camera_round(scene.up, size_px, line, &|space_from_world| {
            let mut moved = placements.to_vec();
            moved.iter_mut().for_each(|it| it.world_from_mesh = space_from_world * it.world_from_mesh);
            scene.bounds(&moved)
        })
    }

    /// As [`Shot::camera`], for anything that can give its bounds after a transform: many poses at once, say.
    pub fn camera_round(&self, up: UpAxis, size_px: DVec2, line: Width, bounds_in: BoundsIn) -> Option<Camera> {
        let up = self.up.unwrap_or(up);
        let aimed =
            |eye, target| Camera { eye, target, up, fov_deg: self.fov_deg, is_orthographic: self.is_orthographic };
        match self.framing {
            Framing::Fixed { eye, target } => {
                Some(aimed(eye, target.or_else(|| Some(bounds_in(DMat4::IDENTITY)?.center()))?))
            }
            Framing::Fit { direction, padding_percent } => {
                let (line_px, line_units) = match line.to_px(1.0, size_px.y as f32) {
                    Some(line_px) => (f64::from(line_px), 0.0),
                    None => (0.0, f64::from(line.amount())),
                };
                let border_px = padding_percent / 100.0 * size_px.min_element() + line_px;
                let room = (size_px - 2.0 * border_px).max(size_px / 10.0) / size_px.y;
                fit(aimed(direction.to_eye(up), DVec3::ZERO), room, line_units, bounds_in)
            }
        }
    }
}

/// Moves a camera that looks the right way. `room` is the space for the model, in picture heights.
///
/// Each side of the frustum is pushed in until it touches the model. How far it can go is a bound of the model along
/// that side's normal, so the fit is exact and takes no search.
fn fit(mut camera: Camera, room: DVec2, line_units: f64, bounds_in: BoundsIn) -> Option<Camera> {
    let world_from_aligned = DMat3::from_mat4(camera.view_from_world()).transpose();
    let tan_half_fov = (camera.fov_deg.to_radians() / 2.0).tan();
    let spread = if camera.is_orthographic { DVec2::ZERO } else { room * tan_half_fov };
    let touch = |axis: usize| {
        let (across, back) = (world_from_aligned.col(axis), world_from_aligned.z_axis);
        let sides = DMat3::from_cols(across + back * spread[axis], across - back * spread[axis], back).transpose();
        let bounds = bounds_in(DMat4::from_mat3(sides))?;
        let line = line_units * spread[axis].hypot(1.0);
        Some((bounds.min.y - line, bounds.max.x + line, bounds))
    };
    let ((left, right, bounds), (bottom, top, _)) = (touch(0)?, touch(1)?);
    let (middle, half) = (DVec2::new(left + right, bottom + top) / 2.0, DVec2::new(right - left, top - bottom) / 2.0);
    let (nearest, target_z) = (bounds.max.z + line_units, bounds.center().z);
    // A model with no size, such as one degenerate triangle, still gets a camera.
    let or_unit = |distance: f64| if distance > 0.0 { distance } else { 1.0 };
    let distance = if camera.is_orthographic {
        let half_height = or_unit((half / room).max_element());
        let distance = (half_height / tan_half_fov).max(2.0 * (nearest - target_z));
        camera.fov_deg = 2.0 * (half_height / distance).atan().to_degrees();
        distance
    } else {
        or_unit(((half / spread).max_element() - target_z).max(1.05 * (nearest - target_z)))
    };
    camera.target = world_from_aligned * middle.extend(target_z);
    camera.eye = camera.target + world_from_aligned.z_axis * distance;
    Some(camera)
}
