//! How a model is shown, apart from the camera.

use std::str::FromStr;

use inkhull_core::{Color, Expected, Style, Width};

use crate::PartStyle;

/// The outline, the lighting and the background.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The outline of the whole model, as one group.
    pub style: Style,
    /// Parts that have outlines of their own instead. Where two name one part, the later wins.
    pub parts: Vec<PartStyle>,
    /// How surfaces are lit.
    pub shading: Shading,
    /// What lies behind the model.
    pub background: Color,
}

impl Default for Look {
    fn default() -> Self {
        Self { style: Style::default(), parts: Vec::new(), shading: Shading::default(), background: Color::TRANSPARENT }
    }
}

impl Look {
    /// The model's own style, and then each part's.
    pub(crate) fn styles(&self) -> impl Iterator<Item = &Style> {
        std::iter::once(&self.style).chain(self.parts.iter().map(|part| &part.style))
    }

    /// How far ink reaches past the silhouette in a picture of this height: the room that framing leaves for it.
    pub fn reach(&self, height_px: f64) -> Width {
        let named = self.parts.iter().filter(|part| part.name().is_some()).map(|part| &part.style);
        Style::reach(named.chain([&self.style]), height_px)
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
