//! How a model is shown, apart from the camera.

use std::str::FromStr;

use inkhull_core::{Color, Expected, Method, Style, Width};

/// The outline, the lighting and the background.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The outline of the whole model, as one group.
    pub style: Style,
    /// How surfaces are lit.
    pub shading: Shading,
    /// What lies behind the model.
    pub background: Color,
}

impl Default for Look {
    fn default() -> Self {
        Self { style: Style::default(), shading: Shading::default(), background: Color::TRANSPARENT }
    }
}

impl Look {
    /// How far ink reaches past the silhouette: the room that framing leaves for it.
    pub(crate) fn reach(&self) -> Width {
        if matches!(self.style.method, Method::None | Method::Rim) { Width::Pixels(0.0) } else { self.style.width }
    }
}

/// How surfaces are lit. The light moves with the camera. `surface.wgsl` has the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Shading {
    /// A few flat tones.
    #[default]
    Toon = 0,
    /// Light that falls off evenly.
    Smooth = 1,
    /// The model's own colours.
    Unlit = 2,
}

impl FromStr for Shading {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        match text.trim().to_ascii_lowercase().as_str() {
            "toon" => Ok(Self::Toon),
            "smooth" => Ok(Self::Smooth),
            "unlit" => Ok(Self::Unlit),
            _ => Err(Expected("toon, smooth or unlit")),
        }
    }
}
