//! Finds the outside tools that tests and benchmarks compare opbook with.
//!
//! A test that lacks its oracle says so and passes. Where `OPBOOK_REQUIRE_ORACLES` is set, as
//! `.ci/run` does, it fails instead.
//!
//! ```no_run
//! let Some(llvm) = opbook_testkit::llvm(22) else { return };
//! let printed = opbook_testkit::run(llvm.command("mlir-opt").arg("-"), "module {}");
//! ```

mod editor;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs, thread};

pub use editor::Editor;

/// A release of LLVM, as `scripts/get-llvm` unpacks it.
#[derive(Clone, Debug)]
pub struct Llvm {
    root: PathBuf,
    release: u32,
}

/// The release, or `None` after a visible note that the test is skipped.
pub fn llvm(release: u32) -> Option<Llvm> {
    let root = cache("LLVM_CACHE", "llvm-releases").join(release.to_string());
    let found = root.join("complete").exists().then_some(Llvm { root, release });
    required(found, &format!("LLVM {release}; run `scripts/get-llvm {release}`"))
}

/// The virtual environment with Arm's tools and numpy, as `scripts/get-tosa` installs it.
pub fn tosa_venv() -> Option<PathBuf> {
    let venv = cache("TOSA_VENV", "tosa-venv");
    let found = venv.join("bin/tosa_reference_model").exists().then_some(venv);
    required(found, "Arm's TOSA tools; run `scripts/get-tosa`")
}

/// An `*-opt` tool that is built on LLVM's main branch, as `scripts/get-opt main` installs it.
pub fn main_opt() -> Option<PathBuf> {
    let tool = cache("OPT_TOOLS", "opt-tools").join("main/heir/heir-opt");
    required(tool.exists().then_some(tool), "a tool of LLVM's main; run `scripts/get-opt main`")
}

/// The virtual environment with MkDocs and Sphinx, as `scripts/get-site-generators` installs it.
pub fn site_generators() -> Option<PathBuf> {
    let venv = cache("SITE_GENERATORS_VENV", "site-generators-venv");
    let found = venv.join("bin/sphinx-build").exists().then_some(venv);
    required(found, "MkDocs and Sphinx; run `scripts/get-site-generators`")
}

/// A program on `PATH`, such as `cmake`.
pub fn program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    let found =
        env::split_paths(&path).map(|folder| folder.join(&file)).find(|path| path.is_file());
    required(found, &format!("`{name}` on PATH"))
}

/// Passes `found` through; if it is `None`, notes that the test is skipped for lack of `what`.
pub fn required<T>(found: Option<T>, what: &str) -> Option<T> {
    if found.is_none() {
        assert!(env::var_os("OPBOOK_REQUIRE_ORACLES").is_none(), "this test needs {what}");
        // Not `eprintln!`, which the test harness would swallow.
        let test = thread::current();
        let _ = writeln!(std::io::stderr(), "SKIPPED {}: needs {what}", test.name().unwrap_or(""));
    }
    found
}

impl Llvm {
    /// Holds `bin` (wrapper scripts), `include` and `lib`.
    pub fn prefix(&self) -> PathBuf {
        self.root.join("prefix")
    }

    /// The folder to pass with `-I`.
    pub fn include(&self) -> PathBuf {
        self.prefix().join("include")
    }

    /// A script that starts `tool`, for where a single path is needed.
    pub fn wrapper(&self, tool: &str) -> PathBuf {
        self.prefix().join("bin").join(tool)
    }

    /// The real binary of `tool`, with its libraries on the search path.
    pub fn command(&self, tool: &str) -> Command {
        let tree = self.root.join(format!("usr/lib/llvm-{}", self.release));
        let system = self.root.join(format!("usr/lib/{}-linux-gnu", env::consts::ARCH));
        let mut command = Command::new(tree.join("bin").join(tool));
        command.env(
            "LD_LIBRARY_PATH",
            env::join_paths([tree.join("lib"), system]).expect("a plain path"),
        );
        command
    }
}

/// Runs `command` to its end with `input` on standard input.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        piped.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let (mut stdin, input) = (child.stdin.take().expect("it is piped"), input.as_ref());
    thread::scope(|scope| {
        // A program may end without reading; its output tells the test why.
        scope.spawn(move || stdin.write_all(input).is_ok());
        child.wait_with_output().expect("the child is ours")
    })
}

/// The root of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is in `crates`")
}

/// The files under `folder` that end in `.extension`, sorted.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut found = Vec::new();
    for path in entries.map(|entry| entry.expect("a readable folder").path()) {
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

fn cache(variable: &str, name: &str) -> PathBuf {
    let path = |variable| env::var_os(variable).map(PathBuf::from);
    path(variable).unwrap_or_else(|| {
        let default = || env::home_dir().unwrap_or_default().join(".cache");
        path("XDG_CACHE_HOME").unwrap_or_else(default).join(name)
    })
}
