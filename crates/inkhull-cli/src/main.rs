//! The `inkhull` command.

mod args;
mod failure;
mod inspect;
mod output;
mod render;
mod view;

use std::process::ExitCode;

use clap::Parser;

use args::{Args, Command};

// A picture takes a fraction of a second, of which the system's allocator would spend much on page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    quiet_mesa();
    let result = match Args::parse().command {
        Command::Render(args) => render::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::View(args) => view::run(&args),
    };
    result.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

/// Without a desktop, Mesa's layer for choosing a GPU has nothing to go by, and prints an error.
#[allow(unsafe_code)]
fn quiet_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
