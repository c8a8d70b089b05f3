//! `opbook lsp`

use crate::flags::Shared;
use crate::outcome::{Failure, Outcome};

/// Serve an editor over the Language Server Protocol, on standard input and output
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Has no effect; some editors pass it
    #[arg(long)]
    stdio: bool,

    /// Has no effect; the server ends when the editor closes its input
    #[arg(long = "clientProcessId", value_name = "ID")]
    client_process_id: Option<String>,
}

pub(crate) fn run(_: Args, shared: &Shared) -> Outcome {
    crate::lsp::serve(shared).map_err(Failure::Input)
}
