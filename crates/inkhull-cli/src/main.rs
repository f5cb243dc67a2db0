//! The `inkhull` command.

mod args;
mod bake;
mod batch;
mod failure;
mod inspect;
mod output;
mod render;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use args::{Args, Command};

// A picture takes a fraction of a second, of which the system's allocator would spend much on page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    quiet_mesa();
    let result = match Args::parse().command {
        Command::Render(args) => render::run(&args),
        Command::Bake(args) => bake::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::View(args) => view::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "inkhull", &mut script);
            output::print(&String::from_utf8_lossy(&script))
        }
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
