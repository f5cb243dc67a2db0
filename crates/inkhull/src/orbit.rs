//! Turns, pans and zooms a camera by pointer, wheel and key.
//!
//! The user's moves are kept apart from the camera that they start from, so they survive when that is fitted anew.

use glam::{DMat3, DVec2, DVec3};

use crate::{Camera, Direction};

const TURN_DEG_PER_HEIGHT: f64 = 270.0;
const ZOOM_PER_NOTCH: f64 = 1.15;
const MIN_ZOOM: f64 = 0.1;
const MAX_ZOOM: f64 = 100.0;
/// An arrow key does what a drag of this many picture heights does.
const KEY_STEP: f64 = 1.0 / 18.0;

/// How far the user has moved a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moves {
    /// Added to the azimuth and to the elevation.
    pub turn_deg: DVec2,
    /// Added to the pivot, in the model's own coordinates.
    pub pan: DVec3,
    /// The magnification.
    pub zoom: f64,
}

impl Default for Moves {
    fn default() -> Self {
        Self { turn_deg: DVec2::ZERO, pan: DVec3::ZERO, zoom: 1.0 }
    }
}

/// What dragging one pointer does. Two pointers pan and pinch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drag {
    /// Circles the pivot.
    Turn,
    /// Slides the model across the picture.
    Pan,
}

/// What the user does. Places are in picture heights, from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input<'a> {
    /// The pointer with this id goes down.
    Press(u64, DVec2, Drag),
    /// The pointer with this id moves, down or not.
    Move(u64, DVec2),
    /// The pointer with this id goes up.
    Release(u64),
    /// The wheel turns by this many notches; more than 0 zooms in.
    Scroll(f64),
    /// A key goes down, named as by the web's `KeyboardEvent.key`. The arrows act as the drag does.
    Key(&'a str, Drag),
}

/// A camera that circles a pivot.
#[derive(Clone, Debug)]
pub struct Orbit {
    home: Camera,
    pivot: DVec3,
    moves: Moves,
    pointers: Vec<(u64, DVec2, Drag)>,
}

impl Orbit {
    /// An orbit that starts at `home`.
    pub fn new(home: Camera, pivot: DVec3) -> Self {
        Self { home, pivot, moves: Moves::default(), pointers: Vec::new() }
    }

    /// Changes the starting point, and keeps the user's moves.
    pub(crate) fn set_home(&mut self, home: Camera, pivot: DVec3) {
        (self.home, self.pivot) = (home, pivot);
        self.set_moves(self.moves);
    }

    /// The moves so far.
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// Replaces the moves, stopping at the poles and the ends of the zoom. Ones that are not finite are ignored.
    pub fn set_moves(&mut self, Moves { turn_deg, pan, zoom }: Moves) {
        if turn_deg.is_finite() && pan.is_finite() && zoom.is_finite() {
            let home_deg = direction_of(&self.home).elevation_deg;
            let turn_deg = DVec2::new(turn_deg.x % 360.0, turn_deg.y.max(-90.0 - home_deg).min(90.0 - home_deg));
            self.moves = Moves { turn_deg, pan, zoom: zoom.clamp(MIN_ZOOM, MAX_ZOOM) };
        }
    }

    /// Whether a pointer is down.
    pub(crate) fn is_held(&self) -> bool {
        !self.pointers.is_empty()
    }

    /// Where the model is seen from now.
    pub fn direction(&self) -> Direction {
        let (home, turn_deg) = (direction_of(&self.home), self.moves.turn_deg);
        Direction { azimuth_deg: home.azimuth_deg + turn_deg.x, elevation_deg: home.elevation_deg + turn_deg.y }
    }

    /// The camera now.
    pub fn camera(&self) -> Camera {
        let aligned_from_world = |camera: &Camera| DMat3::from_mat4(camera.view_from_world());
        let turned = Camera { eye: self.direction().to_eye(self.home.up), target: DVec3::ZERO, ..self.home };
        let turn = aligned_from_world(&turned).transpose() * aligned_from_world(&self.home);
        let moved = |point: DVec3| self.pivot + self.moves.pan + turn * (point - self.pivot) / self.moves.zoom;
        let (mut camera, target) = (self.home, moved(self.home.target));
        (camera.eye, camera.target) = (moved(self.home.eye), target);
        if camera.is_orthographic {
            // Coming closer would only cut the model open.
            camera.eye = target + (camera.eye - target) * self.moves.zoom;
            camera.fov_deg = 2.0 * ((camera.fov_deg.to_radians() / 2.0).tan() / self.moves.zoom).atan().to_degrees();
        }
        camera
    }

    /// Acts on an input, and says whether the camera moved.
    pub fn input(&mut self, input: Input) -> bool {
        let before = self.moves;
        match input {
            Input::Press(id, place, drag) => {
                self.input(Input::Release(id));
                self.pointers.push((id, place, drag));
            }
            Input::Move(id, place) => self.move_pointer(id, place),
            Input::Release(id) => self.pointers.retain(|pointer| pointer.0 != id),
            Input::Scroll(notches) => self.zoom(ZOOM_PER_NOTCH.powf(notches)),
            Input::Key("ArrowLeft", drag) => self.drag(drag, DVec2::NEG_X * KEY_STEP),
            Input::Key("ArrowRight", drag) => self.drag(drag, DVec2::X * KEY_STEP),
            Input::Key("ArrowUp", drag) => self.drag(drag, DVec2::NEG_Y * KEY_STEP),
            Input::Key("ArrowDown", drag) => self.drag(drag, DVec2::Y * KEY_STEP),
            Input::Key("+" | "=" | "PageUp", _) => self.zoom(ZOOM_PER_NOTCH),
            Input::Key("-" | "PageDown", _) => self.zoom(ZOOM_PER_NOTCH.recip()),
            Input::Key("0" | "Home", _) => self.moves = Moves::default(),
            Input::Key(..) => {}
        }
        self.moves != before
    }

    /// Turns the model about its up axis, anticlockwise from above.
    pub(crate) fn spin(&mut self, angle_deg: f64) {
        self.set_moves(Moves { turn_deg: self.moves.turn_deg - DVec2::X * angle_deg, ..self.moves });
    }

    fn move_pointer(&mut self, id: u64, to: DVec2) {
        let Some(index) = self.pointers.iter().position(|pointer| pointer.0 == id) else { return };
        let from = std::mem::replace(&mut self.pointers[index].1, to);
        match self.pointers[..] {
            [(.., drag)] => self.drag(drag, to - from),
            [first, second] => {
                let other = if index == 0 { second.1 } else { first.1 };
                self.drag(Drag::Pan, (to - from) / 2.0);
                self.zoom(to.distance(other) / from.distance(other));
            }
            _ => {}
        }
    }

    /// The model follows the pointer.
    fn drag(&mut self, drag: Drag, step: DVec2) {
        let (mut moves, against) = (self.moves, DVec2::new(-step.x, step.y));
        match drag {
            Drag::Turn => moves.turn_deg += against * TURN_DEG_PER_HEIGHT,
            Drag::Pan => {
                let camera = self.camera();
                let world_from_aligned = DMat3::from_mat4(camera.view_from_world()).transpose();
                moves.pan += world_from_aligned * against.extend(0.0) * 2.0 * camera.half_height();
            }
        }
        self.set_moves(moves);
    }

    fn zoom(&mut self, factor: f64) {
        self.set_moves(Moves { zoom: self.moves.zoom * factor, ..self.moves });
    }
}

fn direction_of(camera: &Camera) -> Direction {
    let to_eye = camera.up.frame().transpose() * (camera.eye - camera.target);
    Direction {
        azimuth_deg: to_eye.x.atan2(to_eye.z).to_degrees(),
        elevation_deg: to_eye.y.atan2(to_eye.x.hypot(to_eye.z)).to_degrees(),
    }
}
