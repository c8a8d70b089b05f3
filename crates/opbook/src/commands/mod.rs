//! The commands. Each is a module with an `Args` and a `run`, and one line in the list below.

pub(crate) mod check;
mod completions;
mod diff;
mod doc;
pub(crate) mod example;
mod explain;
mod init;
mod lsp;
pub(crate) mod opt;
mod run;
mod serve;
mod show;
mod vendor;

use crate::flags::Shared;
use crate::outcome::Outcome;

macro_rules! commands {
    ($($variant:ident $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub(crate) enum Command {
            $($variant(Box<$module::Args>),)*
        }

        impl Command {
            pub(crate) fn run(self, shared: &Shared) -> Outcome {
                match self {
                    $(Command::$variant(args) => $module::run(*args, shared),)*
                }
            }
        }
    };
}

// In the order of `--help`.
commands! {
    Check check,
    Doc doc,
    Serve serve,
    Diff diff,
    Show show,
    Explain explain,
    Example example,
    Opt opt,
    Run run,
    Init init,
    Vendor vendor,
    Lsp lsp,
    Completions completions,
}
