use std::str::FromStr;

use csscolorparser::{Color as Rgba, NAMED_COLORS};

use super::{Expected, number};

/// An sRGB colour with straight alpha: red, green, blue, alpha. Parses from a CSS colour: a name, hex digits,
/// or `rgb`, `hsl`, `hwb`, `lab`, `lch`, `oklab`, `oklch` or `color` with plain numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self([0, 0, 0, 255]);
    /// CSS's `orange`.
    pub(super) const ORANGE: Self = Self([255, 165, 0, 255]);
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
        // csscolorparser's own parser would be a third of the three.js add-on, so it only converts.
        let text = text.trim().to_ascii_lowercase();
        let function = || from_function(&text).map(|color| color.to_rgba8());
        from_name(&text).or_else(|| from_hex(&text)).or_else(function).map(Self).ok_or(expected)
    }
}

fn from_name(text: &str) -> Option<[u8; 4]> {
    let found = NAMED_COLORS.entries().find(|(name, _)| name.as_str() == text);
    found.map(|(_, &[r, g, b])| [r, g, b, u8::MAX]).or((text == "transparent").then_some(Color::TRANSPARENT.0))
}

/// The `#` may be left out, since shells take it for a comment.
fn from_hex(text: &str) -> Option<[u8; 4]> {
    let digits = text.strip_prefix('#').unwrap_or(text).as_bytes();
    let per_channel = match digits.len() {
        3 | 4 => 1,
        6 | 8 => 2,
        _ => return None,
    };
    let mut color = [u8::MAX; 4];
    for (channel, digits) in color.iter_mut().zip(digits.chunks(per_channel)) {
        let digit = |at: usize| char::from(digits[at]).to_digit(16);
        *channel = (digit(0)? * 16 + digit(per_channel - 1)?) as u8;
    }
    Some(color)
}

type Convert = fn(f32, f32, f32, f32) -> Rgba;

/// Stands for an angle, where the others are what 100% is.
const HUE: f32 = 0.0;

fn from_function(text: &str) -> Option<Rgba> {
    let spaced: Vec<u8> = text.strip_suffix(')')?.bytes().map(|b| if b"(,/".contains(&b) { b' ' } else { b }).collect();
    let mut words = str::from_utf8(&spaced).ok()?.split_ascii_whitespace();
    let (convert, fulls): (Convert, _) = match words.next().filter(|_| text.contains('('))? {
        "rgb" | "rgba" => (|r, g, b, a| Rgba::new(r / 255.0, g / 255.0, b / 255.0, a), [255.0; 3]),
        "hsl" | "hsla" => (|h, s, l, a| Rgba::from_hsla(h, s / 100.0, l / 100.0, a), [HUE, 100.0, 100.0]),
        "hwb" => (|h, w, b, a| Rgba::from_hwba(h, w / 100.0, b / 100.0, a), [HUE, 100.0, 100.0]),
        "lab" => (Rgba::from_laba, [100.0, 125.0, 125.0]),
        "lch" => (|l, c, h, a| polar(Rgba::from_laba, [l, c, h, a]), [100.0, 150.0, HUE]),
        "oklab" => (Rgba::from_oklaba, [1.0, 0.4, 0.4]),
        "oklch" => (|l, c, h, a| polar(Rgba::from_oklaba, [l, c, h, a]), [1.0, 0.4, HUE]),
        "color" => match words.next()? {
            "srgb" => (Rgba::new, [1.0; 3]),
            "srgb-linear" => (Rgba::from_linear_rgba, [1.0; 3]),
            "display-p3" => (Rgba::from_display_p3, [1.0; 3]),
            _ => return None,
        },
        _ => return None,
    };
    let mut values = [0.0; 4];
    for ((value, full), default) in values.iter_mut().zip(fulls.into_iter().chain([1.0])).zip(["", "", "", "1"]) {
        *value = component(words.next().unwrap_or(default), full)?;
    }
    words.next().is_none().then(|| convert(values[0], values[1], values[2], values[3]))
}

fn polar(convert: Convert, [lightness, chroma, hue_deg, alpha]: [f32; 4]) -> Rgba {
    let offset = crate::angle::direction(hue_deg) * chroma;
    convert(lightness, offset.x, offset.y, alpha)
}

/// Angles come out in degrees.
fn component(word: &str, full: f32) -> Option<f32> {
    let angles = [("deg", 1.0), ("grad", 0.9), ("rad", 1_f32.to_degrees()), ("turn", 360.0), ("", 1.0)];
    let units: &[_] = if full == HUE { &angles } else { &[("%", full / 100.0), ("", 1.0)] };
    let word = if word == "none" { "0" } else { word };
    units.iter().find_map(|(unit, size)| Some(number::parse(word.strip_suffix(unit)?)? * size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_csscolorparser() {
        let texts = "RebeccaPurple; transparent; #f80; #F808; #ff8800; ff880080; rgb(255 136 0 / 20%); rgba(1, 2, 3, .6); \
            rgb(100% 40% none); rgb(300 -5 0); hsl(120deg 50% 40%); hsla(-.25turn, 100%, 30%, 0.2); hsl(2rad 80% 40%); \
            hwb(200grad 10% 20%); lab(50 40 -30); lch(60% 50 200); oklab(0.6 10% -0.1); oklch(70% 0.15 40 / 0.4); \
            color(srgb 1 0.4 0); color(srgb-linear 0.2 0.2 1); color(display-p3 0.6 0.4 0.2 / 60%); \
            blurple; #12; #ggg; #é1; rgb(1 2); rgb(1 2 3 4 5); rgb(1 2 3; rgb 1 2 3); hsl(1% 2% 3%); rgb(a b c);";
        for text in texts.split(';') {
            let expected = csscolorparser::parse(text).ok().map(|color| Color(color.to_rgba8()));
            assert_eq!(text.parse().ok(), expected, "{text}");
        }
    }
}
