//! Outline geometry and planning, with no GPU and no files.

mod weld;

pub use weld::Weld;
