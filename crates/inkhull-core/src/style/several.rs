//! Several styles in one picture: the model's own, and those of its named parts.

use super::{Expected, Method, Style, StyleError, Width};

impl Style {
    /// Parses rules such as `Door { color: red; width: 6 } Glass { method: none }`. Each starts from this style,
    /// or from its `preset`.
    ///
    /// # Errors
    /// If the text has another form, or a value does not suit its field.
    pub fn parse_rules(&self, text: &str) -> Result<Vec<(String, Self)>, StyleError> {
        let malformed = || StyleError {
            field: "parts".to_owned(),
            value: text.to_owned(),
            expected: Expected("names with styles, such as: Door { color: red; width: 6 }"),
        };
        let is_preset = |field: &&str| field.trim_start().starts_with("preset");
        let parse_rule = |rule: &str| {
            let (name, fields) = rule.strip_suffix('}').and_then(|rule| rule.rsplit_once('{')).ok_or_else(malformed)?;
            let fields = || fields.split(';').filter(|field| !field.trim().is_empty());
            let (presets, others) = (fields().filter(is_preset), fields().filter(|field| !is_preset(field)));
            let mut style = *self;
            for field in presets.chain(others) {
                let (field, value) = field.split_once(':').ok_or_else(malformed)?;
                style.set(field.trim(), value.trim())?;
            }
            Ok((name.trim().to_owned(), style))
        };
        text.trim().split_inclusive('}').map(parse_rule).collect()
    }

    /// How far any of `styles` reaches past the silhouette in a picture of this height: the room that framing leaves.
    ///
    /// Widths in world units, where there are any, stand for all.
    pub fn reach<'a>(styles: impl Iterator<Item = &'a Self>, height_px: f64) -> Width {
        let (mut most_px, mut most_units) = (0.0_f32, 0.0_f32);
        for style in styles.filter(|style| !matches!(style.method, Method::None | Method::Rim)) {
            let (mut sum_px, mut sum_units) = (0.0, 0.0);
            for width in [style.width, style.glow] {
                match width.to_px(1.0, height_px as f32) {
                    Some(width_px) => sum_px += width_px,
                    None => sum_units += width.amount(),
                }
            }
            (most_px, most_units) = (most_px.max(sum_px), most_units.max(sum_units));
        }
        if most_units > 0.0 { Width::World(most_units) } else { Width::Pixels(most_px) }
    }
}
