//! A temporary folder in which to run `opbook`.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A project's folder, removed when the test ends.
pub(crate) struct Sandbox(tempfile::TempDir);

/// How a run ended.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and makes the folders above it.
    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Sandbox {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `opbook` in this folder, without the variables that would steer it.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_opbook"));
        for name in ["MLIR_DIR", "CONDA_PREFIX", "OPBOOK_LIMITS", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command.env("OPBOOK_NO_SYSTEM_LLVM", "1").current_dir(self.0.path());
        command
    }

    pub(crate) fn run(&self, args: &[impl AsRef<OsStr>]) -> Run {
        Run::of(self.command().args(args), "")
    }
}

impl Run {
    /// Runs `command` with `input` on standard input.
    pub(crate) fn of(command: &mut Command, input: &str) -> Run {
        let output = opbook_testkit::run(command, input);
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code().unwrap_or_else(|| panic!("killed: {output:?}"));
        Run { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}
