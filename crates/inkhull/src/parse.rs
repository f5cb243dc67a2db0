//! Numbers from text, for flags and attributes alike.

use glam::DVec3;
use inkhull_core::Expected;

/// A finite number.
///
/// # Errors
/// If the text is anything else.
pub fn number(text: &str) -> Result<f64, Expected> {
    inkhull_core::parse_number(text.trim()).ok_or(Expected("a number"))
}

/// A point, such as `0,1.5,-4`.
///
/// # Errors
/// If the text is anything else.
pub fn point(text: &str) -> Result<DVec3, Expected> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(number).collect();
    let point = numbers.ok().and_then(|numbers| <[f64; 3]>::try_from(numbers).ok()).map(DVec3::from);
    point.ok_or(Expected("three numbers with commas between them, such as 0,1.5,-4"))
}

/// The space round a model, from `0%` to `45%`.
///
/// # Errors
/// If the text is anything else.
pub fn padding_percent(text: &str) -> Result<f64, Expected> {
    let percent = number(text.trim().trim_end_matches('%')).ok();
    percent.filter(|percent| (0.0..=45.0).contains(percent)).ok_or(Expected("a share from 0% to 45%"))
}

/// A field of view, above 0 and below 180.
///
/// # Errors
/// If the text is anything else.
pub fn fov_deg(text: &str) -> Result<f64, Expected> {
    let degrees = number(text).ok();
    degrees.filter(|&degrees| degrees > 0.0 && degrees < 180.0).ok_or(Expected("degrees above 0 and below 180"))
}
