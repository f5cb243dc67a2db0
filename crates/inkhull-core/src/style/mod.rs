//! What an outline looks like. Every interface parses its style here, through [`Style::set`].

mod color;
mod number;
mod several;
mod width;

use std::fmt;
use std::str::FromStr;

pub use color::Color;
pub use number::parse_number;
pub use width::Width;

/// How one object is outlined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// The technique.
    pub method: Method,
    /// How far the line reaches outward from the silhouette.
    pub width: Width,
    /// The line's colour.
    pub color: Color,
    /// Which lines are drawn.
    pub lines: Lines,
    /// The width of inner lines; `None` is the same as `width`.
    pub inner_width: Option<Width>,
    /// The width of creases, which are centred on their edges; `None` is the same as `width`.
    pub crease_width: Option<Width>,
    /// An edge is a crease where its faces' normals differ by more than this; from 0 to 180.
    pub crease_angle_deg: f32,
    /// [`Method::Rim`] inks the surface where view · normal is below this; from 0 to 1.
    pub rim_threshold: f32,
    /// The colour of the outer line where something else covers it; `None` leaves it undrawn.
    pub hidden_color: Option<Color>,
    /// How far beyond `width` the outer line takes to fade out.
    pub glow: Width,
}

impl Default for Style {
    fn default() -> Self {
        Self::TOON
    }
}

impl Style {
    /// The default: outer and inner lines of one width.
    pub const TOON: Self = Self {
        method: Method::Auto,
        width: Width::Pixels(3.0),
        color: Color::BLACK,
        lines: Lines { outer: true, inner: true, crease: false },
        inner_width: None,
        crease_width: None,
        crease_angle_deg: 40.0,
        rim_threshold: 0.3,
        hidden_color: None,
        glow: Width::Pixels(0.0),
    };

    /// A technical drawing: a bold outer line, with thin inner lines and creases.
    pub const CAD: Self = Self {
        lines: Lines { outer: true, inner: true, crease: true },
        inner_width: Some(Width::Pixels(1.5)),
        crease_width: Some(Width::Pixels(1.5)),
        ..Self::TOON
    };

    /// An editor's highlight: the outer line only, seen through whatever covers it.
    pub const SELECTION: Self = Self {
        color: Color::ORANGE,
        hidden_color: Some(Color::ORANGE),
        lines: Lines { outer: true, inner: false, crease: false },
        ..Self::TOON
    };

    /// The names that [`Style::set`] takes, in the order to set them: `preset` replaces the whole style.
    pub const FIELDS: &[&str] = &[
        "preset",
        "method",
        "width",
        "color",
        "lines",
        "inner-width",
        "crease-width",
        "crease-angle",
        "rim-threshold",
        "hidden-color",
        "glow",
    ];

    /// The same style with its widths in physical pixels, but for those in world units.
    pub fn in_px(&self, pixel_ratio: f32, picture_height_px: f32) -> Self {
        let in_px = |width: Width| width.to_px(pixel_ratio, picture_height_px).map_or(width, Width::Pixels);
        Self {
            width: in_px(self.width),
            inner_width: self.inner_width.map(in_px),
            crease_width: self.crease_width.map(in_px),
            glow: in_px(self.glow),
            ..*self
        }
    }

    /// Sets one field from text, such as `("width", "0.5%")`.
    ///
    /// # Errors
    /// If the field is not one of [`Style::FIELDS`], or the value does not suit it. The style is then unchanged.
    pub fn set(&mut self, field: &str, value: &str) -> Result<(), StyleError> {
        let error = |expected| StyleError { field: field.to_owned(), value: value.to_owned(), expected };
        let text = value.trim();
        match field {
            "preset" => {
                *self = match text.to_ascii_lowercase().as_str() {
                    "toon" => Self::TOON,
                    "cad" => Self::CAD,
                    "selection" => Self::SELECTION,
                    _ => return Err(error(Expected("toon, cad or selection"))),
                }
            }
            "method" => self.method = text.parse().map_err(error)?,
            "width" => self.width = text.parse().map_err(error)?,
            "glow" => self.glow = text.parse().map_err(error)?,
            "color" => {
                let color = text.parse().map_err(error)?;
                // A line that is seen through things in its own colour stays so.
                self.hidden_color = self.hidden_color.map(|hidden| if hidden == self.color { color } else { hidden });
                self.color = color;
            }
            "inner-width" => self.inner_width = Some(text.parse().map_err(error)?),
            "crease-width" => self.crease_width = Some(text.parse().map_err(error)?),
            "crease-angle" => {
                self.crease_angle_deg = number_up_to(text, 180.0, "degrees from 0 to 180").map_err(error)?
            }
            "lines" => self.lines = text.parse().map_err(error)?,
            "rim-threshold" => self.rim_threshold = number_up_to(text, 1.0, "a number from 0 to 1").map_err(error)?,
            "hidden-color" => self.hidden_color = Some(text.parse().map_err(error)?),
            _ => return Err(error(Expected("no value, since no style field has this name"))),
        }
        Ok(())
    }
}

fn number_up_to(text: &str, max: f32, expected: &'static str) -> Result<f32, Expected> {
    number::parse(text.trim()).filter(|number| (0.0..=max).contains(number)).ok_or(Expected(expected))
}

/// What a value should have looked like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {0}")]
pub struct Expected(pub &'static str);

/// A value that does not suit a style's field.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} cannot be {value:?}: {expected}", field.escape_debug())]
pub struct StyleError {
    /// The field's dashed name.
    pub field: String,
    /// The text that was given.
    pub value: String,
    /// What would have been right.
    pub expected: Expected,
}

/// A technique for drawing outlines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Method {
    /// [`Method::Contour`] for solid surfaces, and [`Method::Flood`] for cut-outs.
    #[default]
    Auto,
    /// Strokes along the edges that are on the contour in this frame: the exact outline.
    Contour,
    /// A distance field of the drawn pixels: an outer line that follows cut-outs.
    Flood,
    /// The back faces of a shell pushed out along the normals, depth-tested.
    Hull,
    /// The same shell behind everything: a line round the outside only.
    Halo,
    /// Ink on the surface where it turns away from the viewer. The width does not apply.
    Rim,
    /// No outline.
    None,
}

impl Method {
    /// Every method, with its name.
    pub const ALL: &[(Self, &str)] = &[
        (Self::Auto, "auto"),
        (Self::Contour, "contour"),
        (Self::Flood, "flood"),
        (Self::Hull, "hull"),
        (Self::Halo, "halo"),
        (Self::Rim, "rim"),
        (Self::None, "none"),
    ];
}

impl FromStr for Method {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let found = Self::ALL.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        found.map(|&(method, _)| method).ok_or(Expected("auto, contour, flood, hull, halo, rim or none"))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::ALL.iter().find(|(method, _)| method == self).map_or("", |(_, name)| name))
    }
}

/// The kinds of line that are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lines {
    /// The line round the group's silhouette.
    pub outer: bool,
    /// Lines where one part of the group passes in front of another.
    pub inner: bool,
    /// Lines along hard edges.
    pub crease: bool,
}

impl FromStr for Lines {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let mut lines = Self::default();
        for name in text.split(',') {
            match name.trim().to_ascii_lowercase().as_str() {
                "outer" => lines.outer = true,
                "inner" => lines.inner = true,
                "crease" => lines.crease = true,
                _ => return Err(Expected("any of outer, inner and crease, with commas between them")),
            }
        }
        Ok(lines)
    }
}
