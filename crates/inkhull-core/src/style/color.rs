use std::str::FromStr;

use super::Expected;

/// An sRGB colour with straight alpha: red, green, blue, alpha. Parses from any CSS colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self([0, 0, 0, 255]);
    /// No colour at all.
    pub const TRANSPARENT: Self = Self([0; 4]);

    /// Whether nothing shows through.
    pub fn is_opaque(self) -> bool {
        self.0[3] == u8::MAX
    }
}

impl FromStr for Color {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let expected = Expected("a CSS colour, such as black, #ff8800 or rgb(0 0 0 / 50%)");
        csscolorparser::parse(text).map(|color| Self(color.to_rgba8())).map_err(|_| expected)
    }
}
