//! Outline geometry and planning, with no GPU and no files.
