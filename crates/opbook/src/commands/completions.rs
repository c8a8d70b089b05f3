//! `opbook completions`

use std::io::Write;

use crate::flags::Shared;
use crate::outcome::Outcome;
use crate::terminal;

/// Print a script that completes opbook's commands and flags in a shell
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: Args, _: &Shared) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::command_line(), "opbook", &mut script);
    let mut out = terminal::stdout();
    out.write_all(&script)?;
    Ok(out.flush()?)
}
