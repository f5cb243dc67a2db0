//! The pass inside a small host of its own, checked by measuring pixels against a brute-force outline.
//!
//! Surfaces are blue and ink is red unless a test says otherwise, so each channel measures one of them.

mod clipping;
mod compositing;
mod costs;
mod creases;
mod crowds;
mod errors;
mod flood;
mod given;
mod host;
mod methods;
mod oracle;
mod poses;
#[path = "../../../inkhull-core/tests/shapes/mod.rs"]
mod shapes;
mod valleys;
mod width;
