//! `opbook lsp`

use crate::flags::Shared;
use crate::outcome::{Failure, Outcome};

/// Serve an editor over the Language Server Protocol, on standard input and output
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Has no effect; some editors pass it
    #[arg(long)]
    stdio: bool,
}

pub(crate) fn run(_: Args, shared: &Shared) -> Outcome {
    crate::lsp::serve(shared).map_err(Failure::Input)
}
