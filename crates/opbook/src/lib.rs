//! The command line of opbook: the only crate that prints or exits.
//!
//! This library exists so that the two binaries can share code. It is no interface for others.

mod commands;
mod flags;
mod lsp;
mod outcome;
#[doc(hidden)]
pub mod terminal;
mod uri;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Checks and publishes the documentation of MLIR dialects, straight from their .td files.
#[derive(Parser)]
#[command(name = "opbook", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    shared: flags::Shared,
}

/// Runs the `opbook` binary.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let Cli { command, mut shared } =
        Cli::parse_from(commands::opt::with_double_dashes(std::env::args_os()));
    shared.verbose = shared.verbosity > 0;
    outcome::finish(command.run(&shared))
}

/// The grammar of the command line, from which its reference is generated.
#[doc(hidden)]
pub fn command_line() -> clap::Command {
    Cli::command()
}
