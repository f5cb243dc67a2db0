//! The wasm of `inkhull/three`: it takes three.js's buffers and matrices, and gives back a frame plan as plain numbers.
//!
//! Its only caller is `web/src/three`, so a handle that does not exist is a bug there, and traps.

mod engine;
mod frame;
mod pipeline;
mod rig;
mod shape;
mod style;

pub use engine::Engine;
pub use frame::HostView;
pub use pipeline::PipelineSource;
pub use shape::ShapeBuilder;
pub use style::StyleBuilder;

/// Smaller than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Takes the first `count` numbers off a stream.
fn take<'a>(stream: &mut &'a [f64], count: usize) -> &'a [f64] {
    let (taken, rest) = stream.split_at(count);
    *stream = rest;
    taken
}

/// Takes a count off a stream, and then that many runs of `size` numbers.
fn take_list<'a>(stream: &mut &'a [f64], size: usize) -> &'a [f64] {
    let count = take(stream, 1)[0] as usize;
    take(stream, count * size)
}
