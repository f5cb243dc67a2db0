//! `inkhull render`: pictures, drawings and films.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use inkhull::glam::UVec2;
use inkhull::motion::{Film, FilmError, FilmFormat, MAX_FRAMES, Motion};
use inkhull::{Color, Expected, LoadOptions, Look, Model, PictureOptions, PoseOptions, Renderer};
use inkhull_export::{Drawing, DrawingOptions, HiddenLines};

use crate::args::{CameraArgs, LookArgs, PoseArgs, parse_size};
use crate::batch::{BatchArgs, Job, Report, Task, suffixed};
use crate::failure::Failure;
use crate::output::{Draft, cannot_write};
use crate::posing;

pub const EXAMPLES: &str = "Examples:
  inkhull render robot.glb -o robot.png
  inkhull render teapot.obj -o teapot.png --method hull --width 0.4u --color lime
  inkhull render part.stl -o part.svg --preset cad --view iso --ortho --hidden dashed
  inkhull render robot.glb -o turn.gif --turntable --size 400 --background white
  inkhull render fox.glb -o walk.png --clip Walk --frames 16
  inkhull render parts/ -o drawings/ --format svg --json";

#[derive(clap::Args)]
pub struct RenderArgs {
    #[command(flatten)]
    batch: BatchArgs,
    /// What to write into a folder [default: png]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// The picture's width and height in pixels; one number for a square
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1024x1024", value_parser = parse_size)]
    size: UVec2,
    #[command(flatten)]
    look: LookArgs,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    pose: PoseArgs,
    #[command(flatten)]
    motion: MotionArgs,
    #[command(flatten)]
    drawing: DrawingArgs,
}

/// The order is that of [`EXTENSIONS`].
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Png,
    Svg,
    Gif,
    Apng,
}

const EXTENSIONS: [&str; 4] = ["png", "svg", "gif", "apng"];

#[derive(clap::Args)]
#[command(next_help_heading = "SVG")]
struct DrawingArgs {
    /// What becomes of lines that the model covers [default: none]
    #[arg(long, value_name = "none|dashed")]
    hidden: Option<HiddenLines>,
    /// A CSS colour for the inside of the silhouette [default: transparent]
    #[arg(long, value_name = "COLOR")]
    fill: Option<Color>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Motion (GIF, APNG or numbered PNGs)")]
struct MotionArgs {
    /// Turn the model once; this is the motion where no --clip plays
    #[arg(long)]
    turntable: bool,
    /// The number of frames in the loop [default: enough for the clip, or for a turn of 4 seconds]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = parse_frame_count)]
    frames: Option<u32>,
    /// Frames a second [default: 25; with --clip and --frames, what keeps the clip's speed]
    #[arg(long, value_name = "RATE", allow_hyphen_values = true, value_parser = parse_rate)]
    fps: Option<f64>,
}

fn parse_frame_count(text: &str) -> Result<u32, String> {
    let count = text.trim().parse().ok().filter(|count| (1..=MAX_FRAMES).contains(count));
    count.ok_or_else(|| format!("expected a number from 1 to the limit of {MAX_FRAMES} frames"))
}

fn parse_rate(text: &str) -> Result<f64, Expected> {
    let rate = inkhull::parse::number(text).ok();
    rate.filter(|rate| (0.1..=1000.0).contains(rate)).ok_or(Expected("a rate from 0.1 to 1000"))
}

enum Product {
    Picture,
    Drawing(DrawingOptions),
    /// Without a format, numbered pictures.
    Film(Motion, Option<FilmFormat>),
}

struct Render {
    load: LoadOptions,
    pose: PoseOptions,
    options: PictureOptions,
    product: Product,
}

pub fn run(args: &RenderArgs) -> Result<(), Failure> {
    let options = PictureOptions { size_px: args.size, look: args.look.look()?, shot: args.camera.shot()? };
    let named = args.batch.format_among(&EXTENSIONS)?.map(|index| Format::value_variants()[index]);
    let format = args.format.or(named).unwrap_or(Format::Png);
    // An animated PNG is often called .png.
    if named.is_some_and(|named| named != format && (named, format) != (Format::Png, Format::Apng)) {
        let cause = format!("--format does not agree with the name {:?}", args.batch.output);
        return Err(Failure::usage(cause, "leave it out: it is for folders"));
    }
    let product = product(args, format, &options)?;
    let job = Render { load: args.batch.load_options(), pose: args.pose.pose(), options, product };
    args.batch.run(&job, named.is_none().then_some(&|_| EXTENSIONS[format as usize]))
}

fn product(args: &RenderArgs, format: Format, options: &PictureOptions) -> Result<Product, Failure> {
    let (DrawingArgs { hidden, fill }, MotionArgs { turntable, frames, fps }) = (&args.drawing, &args.motion);
    let moves = *turntable || frames.is_some() || fps.is_some();
    if format != Format::Svg && (hidden.is_some() || fill.is_some()) {
        return Err(Failure::usage("--hidden and --fill are for SVG", "end the output's name with .svg"));
    }
    let play = args.pose.played();
    let motion = Motion { is_turntable: *turntable || play.is_none(), play, frame_count: *frames, frames_per_s: *fps };
    Ok(match format {
        Format::Svg if moves => return Err(Failure::usage("an SVG cannot move", "write a .gif, .apng or .png")),
        Format::Svg => Product::Drawing(DrawingOptions {
            size_px: options.size_px,
            style: options.look.style,
            parts: options.look.parts.iter().filter_map(|part| Some((part.name()?.to_owned(), part.style))).collect(),
            shot: options.shot,
            hidden: hidden.unwrap_or_default(),
            fill: fill.unwrap_or(Color::TRANSPARENT),
            background: options.look.background,
        }),
        Format::Png if moves => Product::Film(motion, None),
        Format::Png => Product::Picture,
        Format::Gif => Product::Film(motion, Some(FilmFormat::Gif)),
        Format::Apng => Product::Film(motion, Some(FilmFormat::Apng)),
    })
}

enum Loaded {
    Still(Model),
    Film(Box<Film>, Option<FilmFormat>),
}

impl Job for Render {
    type Tools = Option<Renderer>;
    type Loaded = Loaded;

    fn start(&self) -> Result<Self::Tools, Failure> {
        Ok((!matches!(self.product, Product::Drawing(_))).then(Renderer::headless).transpose()?)
    }

    fn load(&self, input: &Path, report: &mut Report) -> Result<Loaded, Failure> {
        let mut scene = inkhull::scene::load(input, &self.load)?;
        (report.files_read, report.warnings) = (scene.files.clone(), scene.warnings.clone());
        report.note("triangles", scene.triangle_count());
        if let Product::Drawing(options) = &self.product {
            scene.separate_parts(options.parts.iter().map(|(name, _)| name));
        }
        scene.separate_parts(self.pose.hide.iter().chain(&self.pose.only));
        let model = posing::checked(input, &self.options.look, Model::in_pose(scene, &self.pose))?;
        let Product::Film(motion, format) = &self.product else { return Ok(Loaded::Still(model)) };
        let film =
            Film::new(&model, &self.options, motion).map_err(|error| cannot_draw(input, &error, error.help()))?;
        let frame_s = film.frame_s().max(format.map_or(0.0, FilmFormat::min_frame_s));
        if frame_s > film.frame_s() * 1.01 {
            report.warnings.push(format!(
                "browsers show at most {:.0} frames a second of this format, so it plays at {:.0}% of its speed",
                frame_s.recip(),
                100.0 * film.frame_s() / frame_s
            ));
        }
        let Look { style, parts, background, .. } = &self.options.look;
        let mut styles = parts.iter().map(|part| &part.style).chain([style]);
        let is_soft = styles.any(|style| style.glow.amount() > 0.0 || style.color.0[3] < u8::MAX);
        if is_soft && *format == Some(FilmFormat::Gif) && background.0[3] < u8::MAX {
            let warning = "a GIF's pixels are opaque or clear, so a glow or translucent ink needs a --background";
            report.warnings.push(warning.to_owned());
        }
        report.note("frames", film.frame_count());
        report.note("seconds", frame_s * f64::from(film.frame_count()));
        Ok(Loaded::Film(film.into(), *format))
    }

    fn make(
        &self,
        renderer: &mut Self::Tools,
        task: &Task,
        loaded: Loaded,
        report: &mut Report,
    ) -> Result<Vec<Draft>, Failure> {
        let Task { input, output } = task;
        let draft = match (loaded, renderer, &self.product) {
            (Loaded::Film(film, format), Some(renderer), _) => {
                return write_film(&film, format, renderer, output, report).map_err(|error| match error {
                    FilmError::Write(error) => cannot_write(output, error),
                    error => cannot_draw(input, &error, error.help()),
                });
            }
            (Loaded::Still(model), Some(renderer), _) => {
                let picture = renderer.picture(&model, &self.options);
                let picture = picture.map_err(|error| cannot_draw(input, &error, error.help()))?;
                Draft::write(output, |file| picture.write_png(file))
            }
            (Loaded::Still(model), None, Product::Drawing(options)) => {
                let drawing = Drawing::new(model.scene(), model.placements(), options);
                let drawing = drawing.map_err(|error| cannot_draw(input, &error, error.help()))?;
                report.warnings.extend_from_slice(&drawing.warnings);
                report.note("strokes", drawing.strokes.len() + drawing.silhouette_px.len());
                Draft::write(output, |file| write!(file, "{drawing}"))
            }
            _ => unreachable!("only a drawing has no renderer"),
        };
        Ok(vec![draft.map_err(|error| cannot_write(output, error))?])
    }
}

fn cannot_draw(input: &Path, error: &dyn std::error::Error, help: &str) -> Failure {
    Failure::new(format!("cannot draw {input:?}: {error}"), help)
}

fn write_film(
    film: &Film,
    format: Option<FilmFormat>,
    renderer: &mut Renderer,
    output: &Path,
    report: &Report,
) -> Result<Vec<Draft>, FilmError> {
    let on_frame = || report.frame_done(film.frame_count());
    let mut drafts = Vec::new();
    match format {
        Some(format) => drafts.push(Draft::write(output, |file| film.write(renderer, format, file, on_frame))?),
        None => film.draw(renderer, |picture| {
            drafts.push(Draft::write(&numbered(output, drafts.len()), |file| picture.write_png(file))?);
            on_frame();
            Ok(())
        })?,
    }
    Ok(drafts)
}

/// `walk.png` becomes `walk-0007.png`.
fn numbered(output: &Path, frame: usize) -> PathBuf {
    suffixed(&output.with_extension(""), &format!("-{frame:04}.png"))
}
