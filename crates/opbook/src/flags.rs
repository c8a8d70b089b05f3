//! The flags that every command takes, and opening the project that they describe.

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use opbook_project::{Inputs, Project, Settings};

use crate::outcome::Failure;
use crate::terminal;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Shared {
    /// Search DIR for includes
    #[arg(short = 'I', value_name = "DIR", global = true)]
    pub(crate) include_dirs: Vec<PathBuf>,

    /// Define a preprocessor macro
    #[arg(short = 'D', value_name = "NAME", global = true)]
    pub(crate) defines: Vec<String>,

    /// Read this configuration in place of the nearest opbook.toml
    #[arg(long, value_name = "FILE", global = true)]
    pub(crate) config: Option<PathBuf>,

    /// Read the dialects' C++ from DIR; an empty DIR reads none [default: `cpp` in opbook.toml, or
    /// else the project's folder]
    #[arg(long, value_name = "DIR", global = true, value_parser = path_or_empty())]
    cpp: Option<Vec<PathBuf>>,

    /// Take examples from the lit tests in DIR; an empty DIR takes none [default: `tests` in
    /// opbook.toml, or else the project's folder]
    #[arg(long, value_name = "DIR", global = true, value_parser = path_or_empty())]
    tests: Option<Vec<PathBuf>>,

    /// Verify memory orders by this version of OpenMP [default: 5.0]
    #[arg(long, value_name = "VERSION", global = true, value_parser = ["5.0", "5.1", "5.2", "6.0"])]
    pub(crate) openmp_version: Option<String>,

    /// Say what was chosen, and why; twice, also how each example was completed
    #[arg(short, long = "verbose", global = true, action = clap::ArgAction::Count)]
    pub(crate) verbosity: u8,

    /// Whether `verbosity` is above zero.
    #[arg(skip)]
    pub(crate) verbose: bool,
}

fn path_or_empty() -> impl TypedValueParser<Value = PathBuf> {
    clap::builder::OsStringValueParser::new().map(PathBuf::from)
}

/// The inputs of `check`, `doc` and `serve`.
#[derive(Clone, clap::Args)]
pub(crate) struct Paths {
    /// A .td file, a Markdown file, a folder or a glob [default: those in opbook.toml, or else the
    /// project's folders with .td files]
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,

    /// Read the dialects that ship with opbook, in place of the project's
    #[arg(long, conflicts_with = "paths")]
    bundled: bool,
}

impl Paths {
    pub(crate) fn inputs(&self) -> Inputs {
        if self.bundled { Inputs::Bundled } else { Inputs::Paths(self.paths.clone()) }
    }
}

/// The inputs of `opt`, `run`, `show` and `example`.
#[derive(Clone, clap::Args)]
pub(crate) struct Definitions {
    /// Know the dialects of this .td file before all others
    #[arg(long, value_name = "FILE")]
    pub(crate) td: Vec<PathBuf>,
}

impl Shared {
    pub(crate) fn settings(&self, inputs: Inputs) -> Settings {
        Settings {
            inputs,
            include_dirs: self.include_dirs.clone(),
            defines: self.defines.clone(),
            config: self.config.clone(),
            cpp: self.cpp.clone(),
            tests: self.tests.clone(),
            openmp_version: self.openmp_version.clone(),
            ..Settings::default()
        }
    }

    /// Opens and loads the project, and says what stands in if no path was given. What went wrong
    /// in reading is for the command to report, from `Project::load`.
    pub(crate) fn open_paths(&self, paths: &Paths) -> Result<Project, Failure> {
        let project = Project::open(self.settings(paths.inputs()))?;
        if let Some(inputs) = project.default_inputs() {
            terminal::note(format_args!("no path was given; reading {inputs}"));
        }
        project.load();
        self.explain(&project);
        Ok(project)
    }

    /// Opens the project and loads the `--td` files. Errors in those are printed, and end the run.
    pub(crate) fn open_definitions(&self, definitions: &Definitions) -> Result<Project, Failure> {
        let project = Project::open(self.settings(Inputs::Definitions(definitions.td.clone())))?;
        let loaded = project.load();
        self.explain(&project);
        terminal::report(project.sources(), loaded.diagnostics.iter().filter(|it| it.is_error()));
        if loaded.has_errors() { Err(Failure::Reported) } else { Ok(project) }
    }

    /// Under `--verbose`, prints what the project has chosen since the last call.
    pub(crate) fn explain(&self, project: &Project) {
        if self.verbose {
            project.take_decisions().into_iter().for_each(terminal::note);
        }
    }
}
