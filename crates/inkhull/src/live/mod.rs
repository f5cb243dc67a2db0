//! A model that is watched as it moves: what the window and the web element share.
//!
//! A [`LiveView`] holds the model, the camera and the clock, and needs no device. A [`Screen`] shows its frames on a
//! surface, and can be lost and replaced.

mod framing;
mod screen;

use glam::UVec2;
use inkhull_scene::{Clip, ClipChoice, PoseError, PoseOptions};

pub use crate::orbit::{Drag, Input, Moves, Orbit};
use crate::{Camera, Frame, Look, Model, Shot};
use framing::Subject;
pub use screen::{Screen, ScreenError};

/// A stall, such as a hidden window, counts as no more than this.
const MAX_STEP_S: f64 = 1.0;

/// Everything about a live view that is chosen, not dragged.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The outline, lighting and background.
    pub look: Look,
    /// Where the camera starts.
    pub shot: Shot,
    /// The clip, the time at which it starts, and the nodes to show.
    pub pose: PoseOptions,
    /// Whether the clip runs, in a loop. Where none is named, it is the first.
    pub is_playing: bool,
    /// Whether the model turns by itself.
    pub is_spinning: bool,
    /// How fast it does, anticlockwise from above.
    pub spin_deg_per_s: f64,
}

impl Default for Settings {
    fn default() -> Self {
        let (look, shot, pose) = Default::default();
        Self { look, shot, pose, is_playing: false, is_spinning: false, spin_deg_per_s: 30.0 }
    }
}

/// One moment of a [`LiveView`]. It shares the model's data.
#[derive(Clone, Debug)]
pub struct Still {
    /// The model, in its pose.
    pub model: Model,
    /// The outline, lighting and background.
    pub look: Look,
    /// The camera.
    pub camera: Camera,
    /// The picture's size, in physical pixels.
    pub size_px: UVec2,
    /// Physical pixels in one CSS pixel.
    pub pixel_ratio: f32,
}

impl Still {
    fn frame(&self) -> Frame<'_> {
        Frame { model: &self.model, look: &self.look, camera: &self.camera, pixel_ratio: self.pixel_ratio }
    }
}

/// A model with a camera that the user moves, and a clock.
///
/// Until it has moved by itself, it is framed exactly as a picture with the same settings is. From then on it has
/// room for the whole turn or the whole clip, so that stopping does not make it jump.
#[derive(Debug)]
pub struct LiveView {
    /// In the pose of `pose`, unless `is_pose_stale`.
    model: Model,
    is_pose_stale: bool,
    settings: Settings,
    /// That of the settings, with the running time, and the first clip where that stands in.
    pose: PoseOptions,
    has_played: bool,
    has_spun: bool,
    subject: Option<Subject>,
    orbit: Option<Orbit>,
    /// The size and the pixel ratio that the orbit's home suits.
    fitted_to: Option<(UVec2, f32)>,
}

impl LiveView {
    /// A model in its rest pose, with the default settings.
    pub fn new(model: Model) -> Self {
        Self {
            model,
            is_pose_stale: false,
            settings: Settings::default(),
            pose: PoseOptions::default(),
            has_played: false,
            has_spun: false,
            subject: None,
            orbit: None,
            fitted_to: None,
        }
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Takes a new version of the model, and keeps the user's moves. It is at rest until [`LiveView::configure`].
    pub fn replace_model(&mut self, model: Model) {
        let settings = Settings { pose: PoseOptions::default(), ..self.settings.clone() };
        *self = Self { settings, orbit: self.orbit.take(), has_spun: self.has_spun, ..Self::new(model) };
    }

    /// Applies settings. A new framing undoes the user's moves, and a new clip or time sets the clock.
    ///
    /// # Errors
    /// If the model lacks the clip or a node. It is then shown whole and at rest, with the other settings.
    pub fn configure(&mut self, settings: Settings) -> Result<(), PoseError> {
        let old = std::mem::replace(&mut self.settings, settings);
        let Settings { shot, pose, is_playing, is_spinning, .. } = &self.settings;
        if (shot.framing, shot.up) != (old.shot.framing, old.shot.up) {
            self.orbit = None;
        }
        let was_framed_for = (self.has_played, self.has_spun);
        self.has_played |= *is_playing && !self.model.scene().clips.is_empty();
        self.has_spun |= *is_spinning;

        let keeps_time = pose.clip == old.pose.clip && pose.time_s == old.pose.time_s;
        let stood_in = old.pose.clip.is_none() && self.pose.clip.is_some();
        let needs_clip = stood_in || *is_playing && self.has_played;
        let pose = PoseOptions {
            clip: pose.clip.clone().or(needs_clip.then_some(ClipChoice::FIRST)),
            time_s: if keeps_time { self.pose.time_s } else { pose.time_s },
            ..pose.clone()
        };
        let shows_same = (&pose.clip, &pose.hide, &pose.only) == (&self.pose.clip, &self.pose.hide, &self.pose.only);
        let is_same_pose = shows_same && keeps_time;
        if !(shows_same && (keeps_time || self.has_played))
            || was_framed_for != (self.has_played, self.has_spun)
            || shot.up != old.shot.up
        {
            self.subject = None;
        }
        self.fitted_to = None;
        if is_same_pose {
            return Ok(());
        }
        let posed = self.model.posed(&pose);
        self.pose = if posed.is_ok() { pose } else { PoseOptions::default() };
        self.is_pose_stale = posed.is_err();
        self.model = posed?;
        Ok(())
    }

    /// The clip that is shown.
    pub fn clip(&self) -> Option<&Clip> {
        self.model.scene().find_clip(self.pose.clip.as_ref()?).ok()
    }

    /// The time in the clip.
    pub fn time_s(&self) -> f64 {
        self.pose.time_s
    }

    /// Sets the time in the clip, or else in the first, and leaves the framing. A time that is not finite is ignored.
    pub fn seek(&mut self, time_s: f64) {
        if time_s.is_finite() && time_s != self.pose.time_s && !self.model.scene().clips.is_empty() {
            self.pose.clip.get_or_insert(ClipChoice::FIRST);
            self.pose.time_s = time_s;
            self.is_pose_stale = true;
        }
    }

    /// The camera's control. It exists from the first [`LiveView::still`].
    pub fn orbit(&mut self) -> Option<&mut Orbit> {
        self.orbit.as_mut()
    }

    /// Whether time changes the picture.
    pub fn is_moving(&self) -> bool {
        self.spin_deg_per_s() != 0.0 || self.loop_s().is_some()
    }

    /// Lets time pass.
    pub fn advance(&mut self, elapsed_s: f64) {
        let elapsed_s = elapsed_s.clamp(0.0, MAX_STEP_S);
        let angle_deg = self.spin_deg_per_s() * elapsed_s;
        if let Some(orbit) = &mut self.orbit {
            orbit.spin(angle_deg);
        }
        if let Some(loop_s) = self.loop_s() {
            self.seek((self.pose.time_s + elapsed_s).rem_euclid(loop_s));
        }
    }

    /// The view as it is now, in a picture of this size; `None` if there is nothing to see.
    pub fn still(&mut self, size_px: UVec2, pixel_ratio: f32) -> Option<Still> {
        if size_px.min_element() == 0 {
            return None;
        }
        if std::mem::take(&mut self.is_pose_stale) {
            self.model = self.model.posed(&self.pose).ok()?;
        }
        if self.fitted_to != Some((size_px, pixel_ratio)) {
            self.fit(size_px, pixel_ratio)?;
        }
        let (model, look, camera) = (self.model.clone(), self.settings.look.clone(), self.orbit.as_ref()?.camera());
        Some(Still { model, look, camera, size_px, pixel_ratio })
    }

    fn fit(&mut self, size_px: UVec2, pixel_ratio: f32) -> Option<()> {
        let Settings { look, shot, .. } = &self.settings;
        if self.subject.is_none() {
            let duration_s = self.clip().filter(|_| self.has_played).map(|clip| clip.duration_s);
            let subject = Subject::new(&self.model, &self.pose, duration_s)?;
            let up = shot.up.unwrap_or(self.model.scene().up);
            self.subject = Some(if self.has_spun { subject.revolved(up) } else { subject });
        }
        let (home, pivot) = self.subject.as_ref()?.home(shot, look, size_px.as_dvec2() / f64::from(pixel_ratio))?;
        self.orbit.get_or_insert_with(|| Orbit::new(home, pivot)).set_home(home, pivot);
        self.fitted_to = Some((size_px, pixel_ratio));
        Some(())
    }

    fn spin_deg_per_s(&self) -> f64 {
        let is_held = self.orbit.as_ref().is_some_and(Orbit::is_held);
        if self.settings.is_spinning && !is_held { self.settings.spin_deg_per_s } else { 0.0 }
    }

    /// The length of the clip, while it plays.
    fn loop_s(&self) -> Option<f64> {
        self.clip().map(|clip| clip.duration_s).filter(|&duration_s| self.settings.is_playing && duration_s > 0.0)
    }
}
