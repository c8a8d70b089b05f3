//! How a command ends: 0 for no errors, 1 for errors in the input, 2 for a wrong call.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use crate::terminal;

/// What every command returns.
pub(crate) type Outcome = Result<(), Failure>;

pub(crate) enum Failure {
    /// The input has errors, which have been printed. Status 1.
    Reported,
    /// The input has this error, or the work could not be done. Status 1.
    Input(String),
    /// The call is wrong. Status 2.
    Usage(String),
    /// A path or the configuration is wrong. Status 2.
    Project(opbook_project::Error),
}

impl Failure {
    /// A file that could not be written.
    pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Failure {
        Failure::Input(format!("cannot write {}: {error}", path.display()))
    }
}

impl From<opbook_project::Error> for Failure {
    fn from(error: opbook_project::Error) -> Failure {
        Failure::Project(error)
    }
}

/// For writes to [`terminal::stdout`]. Errors about files should name the file instead.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Input(format!("cannot write the output: {error}"))
    }
}

pub(crate) fn finish(outcome: Outcome) -> ExitCode {
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    match &failure {
        Failure::Reported => {}
        Failure::Input(message) | Failure::Usage(message) => terminal::error(message),
        Failure::Project(error) => terminal::report(&error.sources, &error.diagnostics),
    }
    ExitCode::from(if matches!(failure, Failure::Reported | Failure::Input(_)) { 1 } else { 2 })
}
