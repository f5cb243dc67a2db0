//! Styles, from the options of JavaScript.

use inkhull_core::Style;
use wasm_bindgen::prelude::*;

/// A style, one option at a time.
#[wasm_bindgen]
#[derive(Default)]
pub struct StyleBuilder {
    /// Each option's name as it was written, and its value.
    options: Vec<(String, String)>,
}

#[wasm_bindgen]
impl StyleBuilder {
    /// The default style.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an option, by its camelCase name.
    pub fn set(&mut self, name: String, value: String) {
        self.options.push((name, value));
    }
}

impl StyleBuilder {
    /// Errors name the option as it was written.
    pub(crate) fn build(&self) -> Result<Style, JsError> {
        let mut style = Style::default();
        let field_of = |name: &str| Style::FIELDS.iter().copied().find(|field| camel_case(field).eq(name.bytes()));
        // In the core's order, whatever the caller's; names that are no field come last, to be refused.
        let fields = Style::FIELDS.iter().copied().map(Some).chain([None]);
        let in_order = fields.flat_map(|field| self.options.iter().filter(move |(name, _)| field_of(name) == field));
        for (name, value) in in_order {
            let field = field_of(name);
            // The error's own text would bring Unicode's tables with it, to escape the value.
            let message = |expected| [name, " cannot be \"", value, "\": expected ", expected].concat();
            style.set(field.unwrap_or(name), value).map_err(|error| JsError::new(&message(error.expected.0)))?;
        }
        Ok(style)
    }
}

fn camel_case(dashed: &str) -> impl Iterator<Item = u8> {
    let before = [0].into_iter().chain(dashed.bytes());
    let letters = dashed.bytes().zip(before).filter(|&(letter, _)| letter != b'-');
    letters.map(|(letter, before)| if before == b'-' { letter.to_ascii_uppercase() } else { letter })
}
