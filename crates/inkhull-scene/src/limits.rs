//! The largest models that load. Each limit is checked before the memory is taken.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::LoadErrorKind;
use crate::error::{Fault, Result};

/// The most bytes in a file, in all of its side files, and in all that they unpack to.
pub(crate) const MAX_BYTES: u64 = 2 << 30;
/// The most triangles, as drawn.
pub(crate) const MAX_TRIANGLES: u64 = inkhull_core::MAX_TRIANGLES as u64;
/// The most corners of one polygon. The time to triangulate a tangled one grows faster than their number.
pub(crate) const MAX_POLYGON_CORNERS: usize = 100_000;
/// The longest side of a texture.
pub(crate) const MAX_TEXTURE_SIDE_PX: u32 = 16_384;
/// The most levels of nodes.
pub(crate) const MAX_NODE_LEVELS: usize = 1024;

fn check(within: bool, cause: impl FnOnce() -> String, help: &'static str) -> Result<()> {
    if within { Ok(()) } else { Err(Fault::new(LoadErrorKind::OverLimit, cause(), help)) }
}

const SHRINK: &str = "simplify the model, or split it into several files";

pub(crate) fn check_file_size(bytes: u64) -> Result<()> {
    check(bytes <= MAX_BYTES, || format!("it takes {bytes} bytes, over the limit of 2 GiB"), SHRINK)
}

pub(crate) fn check_triangles(count: u64) -> Result<()> {
    check(count <= MAX_TRIANGLES, || format!("it has {count} triangles or more, over the limit of 50 million"), SHRINK)
}

pub(crate) fn check_polygon_corners(count: usize) -> Result<()> {
    let cause = || "one of its faces has more corners than the limit of 100,000".to_owned();
    check(count <= MAX_POLYGON_CORNERS, cause, "triangulate the faces before exporting")
}

pub(crate) fn check_texture_size(label: &str, width_px: u32, height_px: u32) -> Result<()> {
    let cause = || format!("{label} is {width_px} x {height_px} px, over the limit of 16,384 px a side");
    check(width_px.max(height_px) <= MAX_TEXTURE_SIDE_PX, cause, "scale the texture down")
}

pub(crate) fn check_node_levels(levels: usize) -> Result<()> {
    let cause = || "its nodes are nested deeper than the limit of 1,024 levels".to_owned();
    check(levels <= MAX_NODE_LEVELS, cause, "flatten the hierarchy before exporting")
}

/// Counts the memory that a model unpacks to, since a small file can ask for the same data many times.
#[derive(Default)]
pub(crate) struct Budget {
    spent_bytes: AtomicU64,
}

impl Budget {
    /// Books `count` values of `bytes_each`.
    pub(crate) fn spend(&self, count: u64, bytes_each: usize) -> Result<()> {
        let bytes = count.saturating_mul(bytes_each as u64).min(MAX_BYTES);
        let spent = self.spent_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes;
        check_unpacked_size(spent)
    }
}

pub(crate) fn check_unpacked_size(bytes: u64) -> Result<()> {
    // Strictly less, because one allocation of 2 GiB overflows on 32-bit targets.
    check(bytes < MAX_BYTES, || "it unpacks to more than the limit of 2 GiB".to_owned(), SHRINK)
}
