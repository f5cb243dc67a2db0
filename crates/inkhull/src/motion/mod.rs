//! Turntables and clips, as films that loop.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use inkhull::motion::{Film, FilmFormat, Motion};
//!
//! let model = inkhull::Model::open("robot.glb")?;
//! let film = Film::new(&model, &inkhull::PictureOptions::default(), &Motion::default())?;
//! film.write(&mut inkhull::Renderer::headless()?, FilmFormat::Gif, std::fs::File::create("robot.gif")?, || {})?;
//! # Ok(())
//! # }
//! ```

mod encode;
mod palette;

use std::io;
use std::sync::mpsc::sync_channel;

use glam::{DMat4, DQuat, DVec3};
use inkhull_scene::{Bounds, Placement, ShotError};

use crate::{Camera, Frame, Framing, Model, Picture, PictureOptions, PoseError, PoseOptions, RenderError, Renderer};
pub use encode::FilmFormat;

/// The most frames in a film.
pub const MAX_FRAMES: u32 = 10_000;
/// A whole number of the hundredths of a second in which GIF counts.
const FRAMES_PER_S: f64 = 25.0;
const TURN_S: f64 = 4.0;

/// What moves. The default is a turntable of the model as it is posed.
#[derive(Clone, Debug)]
pub struct Motion {
    /// Whether the model makes one turn about its up axis.
    pub is_turntable: bool,
    /// The clip to play from its first key to its last, and the nodes to show. Its time is not read.
    pub play: Option<PoseOptions>,
    /// From 1 to [`MAX_FRAMES`]. By default, enough for the clip, or for a turn of about 4 seconds.
    pub frame_count: Option<u32>,
    /// By default 25; or with a clip and a frame count, what keeps the clip's own speed.
    pub frames_per_s: Option<f64>,
}

impl Default for Motion {
    fn default() -> Self {
        Self { is_turntable: true, play: None, frame_count: None, frames_per_s: None }
    }
}

/// Why a film could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FilmError {
    /// There are no frames, or more than [`MAX_FRAMES`].
    #[error("it would have {0} frames, and the limit is from 1 to {MAX_FRAMES}")]
    FrameCount(u32),
    /// The frame rate is not a positive number.
    #[error("the frame rate must be above 0")]
    FrameRate,
    /// The clip or a node does not exist.
    #[error(transparent)]
    Pose(#[from] PoseError),
    /// A frame cannot be drawn.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// A frame cannot be written.
    #[error(transparent)]
    Write(#[from] io::Error),
}

impl FilmError {
    /// What the user can do about it.
    pub fn help(&self) -> &'static str {
        match self {
            Self::FrameCount(_) | Self::FrameRate => "ask for another number of frames, or another rate",
            Self::Pose(_) => "check the names of the clip and the nodes",
            Self::Render(error) => error.help(),
            Self::Write(_) => "check that you may write there, and that the disk has room",
        }
    }
}

/// A loop of frames with one framing. It ends one step before it would show its first frame again.
#[derive(Clone, Debug)]
pub struct Film {
    model: Model,
    options: PictureOptions,
    play: Option<Play>,
    /// A point on the turntable's axis, and its direction.
    axis: Option<(DVec3, DVec3)>,
    /// That of the first frame.
    camera: Camera,
    frame_count: u32,
    frame_s: f64,
}

#[derive(Clone, Debug)]
struct Play {
    /// At the clip's first key.
    pose: PoseOptions,
    length_s: f64,
    /// How often the clip plays in the film.
    rounds: f64,
}

impl Film {
    /// Times a motion, and finds the one framing that holds all of it.
    ///
    /// # Errors
    /// If the clip does not exist, the frame count or rate is out of range, or nothing can be seen.
    pub fn new(model: &Model, options: &PictureOptions, motion: &Motion) -> Result<Self, FilmError> {
        let PictureOptions { size_px, look, shot, .. } = options;
        let (scene, rate) = (model.scene(), motion.frames_per_s.unwrap_or(FRAMES_PER_S));
        if !(rate > 0.0 && rate.is_finite()) {
            return Err(FilmError::FrameRate);
        }
        let mut play = None;
        if let Some((pose, choice)) = motion.play.as_ref().and_then(|pose| Some((pose, pose.clip.as_ref()?))) {
            let clip = scene.find_clip(choice)?;
            let pose = PoseOptions { time_s: clip.start_s(), ..pose.clone() };
            scene.pose(&pose)?;
            play = Some(Play { length_s: (clip.duration_s - pose.time_s).max(0.0), pose, rounds: 1.0 });
        }
        let mut length_s =
            if motion.is_turntable { motion.frame_count.map_or(TURN_S, |it| f64::from(it) / rate) } else { 0.0 };
        if let Some(play) = play.as_mut().filter(|play| play.length_s > 0.0) {
            // Clip and turn end together.
            play.rounds = (length_s / play.length_s).round().max(1.0);
            length_s = play.rounds * play.length_s;
        }
        let frame_count = motion.frame_count.unwrap_or(((length_s * rate).round() as u32).max(1));
        if !(1..=MAX_FRAMES).contains(&frame_count) {
            return Err(FilmError::FrameCount(frame_count));
        }
        let has_own_rate = length_s == 0.0 || motion.frame_count.is_some() && motion.frames_per_s.is_some();
        let frame_s = if has_own_rate { rate.recip() } else { length_s / f64::from(frame_count) };

        let shares = (0..frame_count).map(|frame| f64::from(frame) / f64::from(frame_count));
        let bounds_in = |space_from_world: DMat4, axis: Option<(DVec3, DVec3)>| {
            let moving = shares.clone().take(if play.is_some() || axis.is_some() { usize::MAX } else { 1 });
            let boxes = moving.filter_map(|share| {
                let mut placements: Vec<Placement> = match &play {
                    Some(play) => scene.pose(&play.at(share)).ok()?,
                    None => model.placements().to_vec(),
                };
                let space_from_still = space_from_world * turned(axis, share);
                placements.iter_mut().for_each(|it| it.world_from_mesh = space_from_still * it.world_from_mesh);
                scene.bounds(&placements)
            });
            Bounds::of(boxes.flat_map(|bounds| [bounds.min, bounds.max]))
        };
        let pivot = || match shot.framing {
            Framing::Fixed { target: Some(target), .. } => Some(target),
            _ => bounds_in(DMat4::IDENTITY, None).map(|bounds| bounds.center()),
        };
        let axis = motion.is_turntable.then(pivot).flatten().zip(Some(shot.up.unwrap_or(scene.up).frame().y_axis));
        let camera = shot
            .camera_round(scene.up, size_px.as_dvec2(), look.reach(size_px.y.into()), &|space| bounds_in(space, axis));
        let camera = camera
            .filter(|_| play.is_some() || model.has_surface())
            .ok_or(RenderError::Shot(ShotError::NothingToDraw))?;
        Ok(Self { model: model.clone(), options: options.clone(), play, axis, camera, frame_count, frame_s })
    }

    /// The number of frames.
    pub fn frame_count(&self) -> u32 {
        self.frame_count
    }

    /// How long each frame is shown.
    pub fn frame_s(&self) -> f64 {
        self.frame_s
    }

    /// Draws the frames in order. `take` gets each on another thread while the next is drawn, and none is kept.
    ///
    /// # Errors
    /// The first that a frame or `take` meets.
    pub fn draw(
        &self,
        renderer: &mut Renderer,
        take: impl FnMut(Picture) -> io::Result<()> + Send,
    ) -> Result<(), FilmError> {
        let (drawn, taken) = sync_channel(1);
        std::thread::scope(|scope| {
            let taking = scope.spawn(move || taken.into_iter().try_for_each(take));
            for frame in 0..self.frame_count {
                if drawn.send(self.picture(renderer, frame)?).is_err() {
                    break;
                }
            }
            drop(drawn);
            Ok(taking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
        })
    }

    fn picture(&self, renderer: &mut Renderer, frame: u32) -> Result<Picture, FilmError> {
        let share = f64::from(frame) / f64::from(self.frame_count);
        let posed = self.play.as_ref().map(|play| self.model.posed(&play.at(share))).transpose()?;
        // The light moves with the camera, so turning that instead looks the same, and moves no vertex.
        let back = turned(self.axis, -share);
        let [eye, target] = [self.camera.eye, self.camera.target].map(|point| back.transform_point3(point));
        let (model, camera) = (posed.as_ref().unwrap_or(&self.model), &Camera { eye, target, ..self.camera });
        let frame = Frame { model, look: &self.options.look, camera, pixel_ratio: 1.0 };
        Ok(renderer.snapshot(&frame, self.options.size_px)?)
    }
}

impl Play {
    fn at(&self, share: f64) -> PoseOptions {
        PoseOptions { time_s: self.pose.time_s + (share * self.rounds).fract() * self.length_s, ..self.pose.clone() }
    }
}

/// A share of one turn, counter-clockwise seen from above.
fn turned(axis: Option<(DVec3, DVec3)>, share: f64) -> DMat4 {
    let Some((pivot, up)) = axis else { return DMat4::IDENTITY };
    let turn = DQuat::from_axis_angle(up, share * std::f64::consts::TAU);
    DMat4::from_rotation_translation(turn, pivot - turn * pivot)
}
