//! What an outline looks like. Every interface parses its style here, through [`Style::set`].

mod color;
mod number;
mod width;

use std::fmt;
use std::str::FromStr;

pub use color::Color;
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
    /// [`Method::Rim`] inks the surface where view · normal is below this; from 0 to 1.
    pub rim_threshold: f32,
    /// The colour of the outer line where something else covers it; `None` leaves it undrawn.
    pub hidden_color: Option<Color>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            method: Method::Auto,
            width: Width::Pixels(3.0),
            color: Color::BLACK,
            lines: Lines { outer: true, inner: true },
            rim_threshold: 0.3,
            hidden_color: None,
        }
    }
}

impl Style {
    /// The names that [`Style::set`] takes.
    pub const FIELDS: &[&str] = &["method", "width", "color", "lines", "rim-threshold", "hidden-color"];

    /// Sets one field from text, such as `("width", "0.5%")`.
    ///
    /// # Errors
    /// If the field is not one of [`Style::FIELDS`], or the value does not suit it. The style is then unchanged.
    pub fn set(&mut self, field: &str, value: &str) -> Result<(), StyleError> {
        let error = |expected| StyleError { field: field.to_owned(), value: value.to_owned(), expected };
        let text = value.trim();
        match field {
            "method" => self.method = text.parse().map_err(error)?,
            "width" => self.width = text.parse().map_err(error)?,
            "color" => self.color = text.parse().map_err(error)?,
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
    /// The best technique for the surface.
    #[default]
    Auto,
    /// Strokes along the edges that are on the contour in this frame: the exact outline.
    Contour,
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
        found.map(|&(method, _)| method).ok_or(Expected("auto, contour, hull, halo, rim or none"))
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
}

impl FromStr for Lines {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let mut lines = Self::default();
        for name in text.split(',') {
            match name.trim().to_ascii_lowercase().as_str() {
                "outer" => lines.outer = true,
                "inner" => lines.inner = true,
                _ => return Err(Expected("any of outer and inner, with commas between them")),
            }
        }
        Ok(lines)
    }
}
