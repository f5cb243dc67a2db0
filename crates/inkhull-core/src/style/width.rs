use std::str::FromStr;

use super::{Expected, number_up_to};

/// The width of a line. Parses from `3`, `3px`, `0.5%` or `0.4u`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    /// CSS pixels: multiplied by the view's pixel ratio.
    Pixels(f32),
    /// Hundredths of the picture's height.
    Percent(f32),
    /// World units: thinner with distance.
    World(f32),
}

impl Width {
    /// The width in physical pixels, where that does not depend on distance.
    pub fn to_px(self, pixel_ratio: f32, picture_height_px: f32) -> Option<f32> {
        match self {
            Self::Pixels(css_px) => Some(css_px * pixel_ratio),
            Self::Percent(percent) => Some(percent / 100.0 * picture_height_px),
            Self::World(_) => None,
        }
    }

    /// The number, whatever its unit.
    pub fn amount(self) -> f32 {
        let (Self::Pixels(amount) | Self::Percent(amount) | Self::World(amount)) = self;
        amount
    }
}

impl FromStr for Width {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let text = text.to_ascii_lowercase();
        let number = |digits| number_up_to(digits, f32::MAX, "a width of 0 or more, such as 3, 3px, 0.5% or 0.4u");
        if let Some(digits) = text.strip_suffix('%') {
            number(digits).map(Self::Percent)
        } else if let Some(digits) = text.strip_suffix('u') {
            number(digits).map(Self::World)
        } else {
            number(text.strip_suffix("px").unwrap_or(&text)).map(Self::Pixels)
        }
    }
}
