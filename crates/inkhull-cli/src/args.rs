//! The flags that several commands share.

use inkhull::glam::{DVec3, UVec2};
use inkhull::{
    Color, Direction, Framing, Look, MAX_SIDE_PX, PartStyle, PoseOptions, Shading, Shot, Style, UpAxis, parse,
};

use crate::failure::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Pose")]
pub struct PoseArgs {
    /// An animation, by its name or its number from 0 [default: the rest pose, or with --time the first]
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// The moment in the clip; a film then holds that pose [default: 0]
    #[arg(long, value_name = "SECONDS", allow_hyphen_values = true)]
    time: Option<f64>,
    /// Leave out this node and all below it; may be given again
    #[arg(long, value_name = "NODE")]
    hide: Vec<String>,
    /// Show only this node and all below it; may be given again
    #[arg(long, value_name = "NODE")]
    only: Vec<String>,
}

impl PoseArgs {
    pub fn pose(&self) -> PoseOptions {
        PoseOptions {
            hide: self.hide.clone(),
            only: self.only.clone(),
            ..PoseOptions::at(self.clip.as_deref(), self.time)
        }
    }

    /// The pose, if it has a clip that a film should play.
    pub fn played(&self) -> Option<PoseOptions> {
        (self.clip.is_some() && self.time.is_none()).then(|| self.pose())
    }
}

/// Style values stay text here: the core parses them, as it does for every interface.
#[derive(clap::Args)]
#[command(next_help_heading = "Look")]
pub struct LookArgs {
    /// A start for the other flags: toon, cad (creases, thin inner lines) or selection (outer, seen through) [default: toon]
    #[arg(long)]
    preset: Option<String>,
    /// auto, contour, flood, hull, halo, rim or none [default: auto]
    #[arg(long)]
    method: Option<String>,
    /// Outward from the silhouette: 3 or 3px, 0.5% of the picture's height, or 0.4u in the model's units [default: 3px]
    #[arg(long, allow_hyphen_values = true)]
    width: Option<String>,
    /// A CSS colour, with alpha [default: black]
    #[arg(long)]
    color: Option<String>,
    /// Any of outer, inner and crease, with commas between them [default: outer,inner]
    #[arg(long)]
    lines: Option<String>,
    /// The width of inner lines [default: as --width]
    #[arg(long, value_name = "WIDTH", allow_hyphen_values = true)]
    inner_width: Option<String>,
    /// The width of creases, centred on their edges [default: as --width]
    #[arg(long, value_name = "WIDTH", allow_hyphen_values = true)]
    crease_width: Option<String>,
    /// An edge is a crease where its faces' normals differ by more than this [default: 40]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true)]
    crease_angle: Option<String>,
    /// For rim: ink where view · normal is below this, from 0 to 1 [default: 0.3]
    #[arg(long, value_name = "NUMBER", allow_hyphen_values = true)]
    rim_threshold: Option<String>,
    /// The colour of the outline where something else covers it [default: not drawn]
    #[arg(long, value_name = "COLOR")]
    hidden_color: Option<String>,
    /// A width beyond --width, over which the outer line fades out [default: 0]
    #[arg(long, value_name = "WIDTH", allow_hyphen_values = true)]
    glow: Option<String>,
    /// Styles for named parts, such as 'Door { color: red; width: 6 }'; may be given again
    #[arg(long, value_name = "RULES")]
    parts: Vec<String>,
    /// toon, smooth or unlit
    #[arg(long, default_value = "toon")]
    shading: Shading,
    /// A CSS colour
    #[arg(long, value_name = "COLOR", default_value = "transparent")]
    background: Color,
}

impl LookArgs {
    pub fn look(&self) -> Result<Look, Failure> {
        let mut style = Style::default();
        for (field, value) in [
            ("preset", &self.preset),
            ("method", &self.method),
            ("width", &self.width),
            ("color", &self.color),
            ("lines", &self.lines),
            ("inner-width", &self.inner_width),
            ("crease-width", &self.crease_width),
            ("crease-angle", &self.crease_angle),
            ("rim-threshold", &self.rim_threshold),
            ("hidden-color", &self.hidden_color),
            ("glow", &self.glow),
        ] {
            if let Some(value) = value {
                style
                    .set(field, value)
                    .map_err(|error| Failure::usage(format!("--{field} cannot be {value:?}"), error.expected))?;
            }
        }
        let parts = PartStyle::parse_rules(&self.parts.concat(), &style).map_err(|error| {
            Failure::usage(
                format!("in --parts, {} cannot be {:?}", error.field.escape_debug(), error.value),
                error.expected,
            )
        })?;
        Ok(Look { style, parts, shading: self.shading, background: self.background })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraArgs {
    /// iso, front, back, left, right, top, bottom, or AZIMUTH,ELEVATION in degrees [default: 35,25]
    #[arg(long, allow_hyphen_values = true, conflicts_with = "eye")]
    view: Option<Direction>,
    /// Keep parallel lines parallel
    #[arg(long)]
    ortho: bool,
    /// The model's up axis [default: z for STL and 3MF, else y]
    #[arg(long, value_name = "y|z")]
    up: Option<UpAxis>,
    /// The space round the model, as a share of the picture's shorter side [default: 5%]
    #[arg(long, value_name = "PERCENT", allow_hyphen_values = true, value_parser = parse::padding_percent, conflicts_with = "eye")]
    padding: Option<f64>,
    /// Put the camera here, in the model's own coordinates, and fit nothing
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::point)]
    eye: Option<DVec3>,
    /// What the camera at --eye looks at [default: the model's middle]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::point, requires = "eye")]
    target: Option<DVec3>,
    /// The vertical field of view [default: 30]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = parse::fov_deg)]
    fov: Option<f64>,
}

impl CameraArgs {
    pub fn shot(&self) -> Result<Shot, Failure> {
        let framing = match self.eye {
            Some(eye) if Some(eye) == self.target => {
                return Err(Failure::usage(
                    "--eye and --target are the same point",
                    "move the eye away from the target",
                ));
            }
            Some(eye) => Framing::Fixed { eye, target: self.target },
            None => Framing::Fit {
                direction: self.view.unwrap_or_default(),
                padding_percent: self.padding.unwrap_or(Framing::DEFAULT_PADDING_PERCENT),
            },
        };
        Ok(Shot {
            framing,
            up: self.up,
            fov_deg: self.fov.unwrap_or(Shot::default().fov_deg),
            is_orthographic: self.ortho,
        })
    }
}

pub fn parse_size(text: &str) -> Result<UVec2, String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |digits: &str| digits.trim().parse().ok().filter(|side| (1..=MAX_SIDE_PX).contains(side));
    let size = side(width).zip(side(height)).map(UVec2::from);
    size.ok_or_else(|| format!("expected a size such as 800x600, each side from 1 to the limit of {MAX_SIDE_PX} px"))
}
