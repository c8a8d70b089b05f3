//! `--opt`: who judges the examples.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use opbook_check::Settings;
use opbook_judge::{Embedded, Tool};
use opbook_project::Project;

use crate::outcome::Failure;

const DEFAULT_TIMEOUT: u64 = 10;

#[derive(Clone, clap::Args)]
pub(crate) struct Choice {
    /// Have the project's own `*-opt` judge the examples; `embedded` lets opbook's passes judge
    /// lowerings too
    #[arg(long, value_name = "TOOL")]
    opt: Option<PathBuf>,

    /// How long the tool may take for one example [default: that of opbook.toml, or else 10]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    opt_timeout: Option<u64>,
}

impl Choice {
    /// The tool of the flag, or else of the configuration, once it has shown that it works.
    pub(crate) fn tool(&self, project: &Project) -> Result<Option<Tool>, Failure> {
        let config = project.config();
        let Some(program) = self.program(project).filter(|&it| it != Embedded::NAME) else {
            return Ok(None);
        };
        let seconds = self.opt_timeout.or(config.opt_timeout).unwrap_or(DEFAULT_TIMEOUT);
        let tool = Tool::start(program, Duration::from_secs(seconds.min(86_400)))
            .map_err(Failure::Usage)?;
        Ok(Some(tool.trusting(config.trusted_passes.clone())))
    }

    pub(crate) fn apply(&self, project: &Project, settings: &mut Settings) -> Result<(), Failure> {
        settings.tool = self.tool(project)?.map(Arc::new);
        settings.embedded_passes = self.program(project).is_some_and(|it| it == Embedded::NAME);
        settings.progress = Some(show_progress);
        Ok(())
    }

    pub(crate) fn is_explicit(&self) -> bool {
        self.opt.is_some()
    }

    pub(crate) fn program<'a>(&'a self, project: &'a Project) -> Option<&'a Path> {
        self.opt.as_deref().or(project.config().opt.as_deref())
    }
}

pub(super) fn show_rounds(text: &str) {
    let mut err = std::io::stderr().lock();
    for line in text.lines() {
        let _ = writeln!(err, "{}", crate::terminal::escape(line));
    }
}

/// On a terminal, one line that rewrites itself. In a log, a line now and then.
fn show_progress(done: usize, all: usize) {
    static LAST_SHOWN: Mutex<Option<Instant>> = Mutex::new(None);
    let mut last = LAST_SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut err = std::io::stderr().lock();
    let is_terminal = err.is_terminal();
    let pause = Duration::from_millis(if is_terminal { 100 } else { 5000 });
    if done == all {
        let _ =
            write!(err, "{}", if is_terminal && last.take().is_some() { "\r\x1B[K" } else { "" });
    } else if last.get_or_insert_with(Instant::now).elapsed() >= pause {
        let (start, end) = if is_terminal { ("\r", "\x1B[K") } else { ("", "\n") };
        let _ = write!(err, "{start}judging examples: {done} of {all}{end}");
        *last = Some(Instant::now());
    }
}
