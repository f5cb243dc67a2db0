//! Styles, from the options of JavaScript.

use inkhull_core::Style;

/// `options` has each camelCase name and then its value, with a 0 after each. Errors name the option as it was written.
pub(crate) fn parse(options: &str) -> Result<Style, String> {
    let mut style = Style::default();
    let field_of = |name: &str| Style::FIELDS.iter().copied().find(|field| camel_case(field).eq(name.bytes()));
    // In the core's order, whatever the caller's; names that are no field come last, to be refused.
    for field in Style::FIELDS.iter().copied().map(Some).chain([None]) {
        let mut words = options.split('\0');
        while let (Some(name), Some(value)) = (words.next(), words.next()) {
            if field_of(name) == field {
                // The error's own text would bring Unicode's tables with it, to escape the value.
                let message = |expected| [name, " cannot be \"", value, "\": expected ", expected].concat();
                style.set(field.unwrap_or(name), value).map_err(|error| message(error.expected.0))?;
            }
        }
    }
    Ok(style)
}

fn camel_case(dashed: &str) -> impl Iterator<Item = u8> {
    let before = [0].into_iter().chain(dashed.bytes());
    let letters = dashed.bytes().zip(before).filter(|&(letter, _)| letter != b'-');
    letters.map(|(letter, before)| if before == b'-' { letter.to_ascii_uppercase() } else { letter })
}
