//! `opbook.toml`.

mod keys;
mod parse;

use std::path::{Path, PathBuf};

use globset::GlobSet;
pub use keys::{KEYS, Key};
use opbook_source::{Limits, Span};

/// The name of the configuration file.
pub const FILE_NAME: &str = "opbook.toml";

/// A project's settings. Paths are ready to use: relative ones start at the working directory.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Config {
    /// Where the settings were read, if there is such a file.
    pub file: Option<PathBuf>,
    pub paths: Vec<PathBuf>,
    pub includes: Vec<PathBuf>,
    pub defines: Vec<String>,
    /// Where the project's C++ is, if that was said.
    pub cpp: Option<Vec<PathBuf>>,
    /// Where the project's lit tests are, if that was said.
    pub tests: Option<Vec<PathBuf>>,
    /// The project's own `*-opt`: a path, or a bare name to look up on `PATH`.
    pub opt: Option<PathBuf>,
    /// Seconds that `opt` may take for one example.
    pub opt_timeout: Option<u64>,
    /// Passes whose options may hold paths.
    pub trusted_passes: Vec<String>,
    pub baseline: Option<PathBuf>,
    /// Words that are spelt right here, whatever the dictionary says.
    pub words: Vec<String>,
    /// The columns beyond which a line is too long.
    pub line_length: Option<u64>,
    /// In the order written. The names are not checked here.
    pub rules: Vec<RuleLevel>,
    pub phrases: Vec<Phrase>,
    /// Each dialect that has a validation pipeline, with that pipeline.
    pub validation: Vec<(String, String)>,
    pub site: Site,
    /// With `OPBOOK_LIMITS` applied.
    pub limits: Limits,
    exclude: GlobSet,
    /// The real path of the folder that holds `file`.
    real_folder: PathBuf,
}

/// One line of `[rules]`.
#[derive(Clone, Debug)]
pub struct RuleLevel {
    pub rule: String,
    /// The rule's name in the file.
    pub span: Span,
    pub level: Level,
}

/// What becomes of a rule's findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Allow,
    Note,
    Warn,
    Deny,
}

/// One line of `[phrases]`.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub banned: String,
    pub replacement: Option<String>,
}

/// The `[site]` table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Site {
    pub title: Option<String>,
    /// Markdown files to publish beside the generated pages.
    pub pages: Vec<PathBuf>,
    /// A URL with the placeholders `{path}` and `{line}`.
    pub source_url: Option<String>,
    /// What will publish the Markdown: `github`, `hugo`, `mkdocs` or `sphinx`.
    pub flavor: Option<String>,
    /// As written: a Git revision, or the path of a `model.json` or a folder.
    pub changes_since: Option<String>,
}

impl Config {
    /// Whether `exclude` names the file or folder with this real path.
    pub(crate) fn excludes(&self, real: &Path) -> bool {
        let inside = || real.strip_prefix(&self.real_folder);
        !self.exclude.is_empty() && inside().is_ok_and(|inside| self.exclude.is_match(inside))
    }
}
