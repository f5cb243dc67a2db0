//! `inkhull view`.

mod controls;
mod source;
mod window;

use std::path::PathBuf;

use inkhull::glam::UVec2;
use inkhull::live::Settings;
use inkhull::{Color, LoadOptions};
use winit::event_loop::EventLoop;

use crate::args::{CameraArgs, LookArgs, PoseArgs, parse_size};
use crate::failure::Failure;
pub use controls::CONTROLS;
use source::{Loader, Source};
use window::App;

#[derive(clap::Args)]
pub struct ViewArgs {
    /// The model file, which is loaded again whenever it changes; or drop one on the window
    model: Option<PathBuf>,
    /// A further folder in which models may read textures and other side files
    #[arg(long, value_name = "FOLDER")]
    asset_root: Option<PathBuf>,
    /// The window's width and height; one number for a square
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "960x720", value_parser = parse_size)]
    size: UVec2,
    /// Start with the model turning
    #[arg(long)]
    auto_rotate: bool,
    /// Start with the clip playing; without --clip, the first
    #[arg(long)]
    autoplay: bool,
    #[command(flatten)]
    look: LookArgs,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    pose: PoseArgs,
}

pub fn run(args: &ViewArgs) -> Result<(), Failure> {
    let mut settings = Settings {
        look: args.look.look()?,
        shot: args.camera.shot()?,
        pose: args.pose.pose(),
        is_playing: args.autoplay,
        is_spinning: args.auto_rotate,
        ..Settings::default()
    };
    settings.look.background = over_white(settings.look.background);
    let loader = Loader {
        options: LoadOptions { asset_root: args.asset_root.clone() },
        part_names: [&settings.pose.hide[..], &settings.pose.only].concat(),
    };
    let first = args.model.as_ref().map(|path| loader.load(path.clone()));
    if let Some(loaded) = &first {
        let model = loaded.model.as_ref().map_err(Clone::clone)?;
        crate::posing::checked(&loaded.path, &settings.look, model.posed(&settings.pose))?;
    }

    let event_loop = EventLoop::with_user_event().build().map_err(no_window)?;
    let source = Source::start(loader, event_loop.create_proxy());
    let mut app = App::new(settings, args.size, source, first);
    event_loop.run_app(&mut app).map_err(no_window)?;
    app.finish()
}

fn no_window(error: impl std::fmt::Display) -> Failure {
    Failure::new(format!("cannot open a window: {error}"), "it needs a desktop; `inkhull render` does not")
}

/// A window is opaque, and the default line is black.
fn over_white(Color([r, g, b, alpha]): Color) -> Color {
    let [r, g, b] = [r, g, b].map(|value| 255 - (u32::from(255 - value) * u32::from(alpha) / 255) as u8);
    Color([r, g, b, u8::MAX])
}
