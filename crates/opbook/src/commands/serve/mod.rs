//! `opbook serve`

mod http;
mod watch;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use opbook_check::Baseline;
use opbook_project::{Project, Settings};
use opbook_source::{Diagnostic, Overlay, Sources};
use rustc_hash::FxHashMap;

use self::http::{Errors, Published};
use self::watch::Watched;
use super::doc::{self, site};
use crate::flags::{Paths, Shared};
use crate::outcome::{Failure, Outcome};
use crate::terminal;

const USUAL_PORT: u16 = 8000;
/// Enough to start on; the terminal has the rest.
const MOST_ERRORS_IN_PAGE: usize = 20;

/// Preview the site, and rebuild and reload it when a file changes
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// The port on 127.0.0.1; 0 takes any that is free [default: 8000, or any if that is taken]
    #[arg(long)]
    port: Option<u16>,

    #[command(flatten)]
    site: site::Options,
}

pub(crate) fn run(args: Args, shared: &Shared) -> Outcome {
    let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match args.port {
        Some(port) => listen(port),
        None => listen(USUAL_PORT).or_else(|_| listen(0)),
    };
    let cannot_listen = |error: &dyn std::fmt::Display| {
        Failure::Usage(format!("cannot listen: {error}; choose another port with `--port`"))
    };
    let listener = listener.map_err(|error| cannot_listen(&error))?;
    let address = listener.local_addr().map_err(|error| cannot_listen(&error))?;

    let open = |watched: &Arc<Watched>| {
        let overlay = Overlay::over(watched.clone());
        let project = Project::open(Settings { overlay, ..shared.settings(args.paths.inputs()) })?;
        watched.add(&Baseline::path_of(&project));
        args.site.tool(&project).into_iter().for_each(|tool| watched.add(tool));
        Ok(Arc::new(project))
    };
    let (mut watched, mut history) = (Arc::default(), History::default());
    let project: Arc<Project> = open(&watched).map_err(Failure::Project)?;
    if let Some(inputs) = project.default_inputs() {
        terminal::note(format_args!("no path was given; reading {inputs}"));
    }
    project.load();
    shared.explain(&project);
    let first = build(&project, &args, shared, Arc::default(), &mut history);
    drop(project);
    let published = Arc::new(Mutex::new(Arc::new(first)));
    let server =
        tiny_http::Server::from_listener(listener, None).map_err(|error| cannot_listen(&error))?;
    let current = {
        let published = published.clone();
        move || published.lock().unwrap_or_else(PoisonError::into_inner).clone()
    };
    thread::spawn({
        let current = current.clone();
        move || http::answer(&server, current)
    });
    let mut out = terminal::stdout();
    writeln!(out, "Serving http://{address}/ until Ctrl-C")?;
    out.flush()?;

    loop {
        watched.wait();
        watched = Arc::default();
        let files = current().files.clone();
        let next = match open(&watched) {
            Ok(project) => build(&project, &args, shared, files, &mut history),
            Err(error) => {
                Published::new(files, history.report(&error.sources, &error.diagnostics), true)
            }
        };
        terminal::note(if next.is_stale { "the site is as it last was built" } else { "rebuilt" });
        *published.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(next);
    }
}

/// The site of `project`. If it cannot be read, the `old` files stay.
fn build(
    project: &Arc<Project>,
    args: &Args,
    shared: &Shared,
    old: Arc<BTreeMap<String, Vec<u8>>>,
    history: &mut History,
) -> Published {
    let sources = project.sources();
    let built = site::has_new_load_errors(project).and_then(|has_errors| {
        // With no earlier site to show, what could be read is better than nothing.
        if has_errors && !old.is_empty() {
            return Err(Failure::Reported);
        }
        site::build(
            project,
            &doc::documented(project, site::has_pages(project))?,
            &args.site,
            shared,
        )
    });
    let mut errors = project.load().diagnostics.clone();
    match built {
        Ok(site) => {
            terminal::report(sources, &site.warnings);
            let files = site.files.into_iter().map(|file| (file.path, file.bytes)).collect();
            return Published::new(Arc::new(files), history.report(sources, &site.findings), false);
        }
        Err(Failure::Project(error)) => {
            return Published::new(old, history.report(&error.sources, &error.diagnostics), true);
        }
        Err(Failure::Input(message) | Failure::Usage(message)) => {
            errors.push(Diagnostic::error("", None, message))
        }
        Err(Failure::Reported) => {}
    }
    Published::new(old, history.report(sources, &errors), true)
}

/// When each error was first seen, so that the one just made can come first.
#[derive(Default)]
struct History {
    builds: usize,
    /// By what stays the same when lines move, and by how many like it came before.
    first_seen: FxHashMap<(String, usize), usize>,
}

impl History {
    /// Prints the errors among `diagnostics`, and gives them for the page, the newest first.
    fn report(&mut self, sources: &Sources, diagnostics: &[Diagnostic]) -> Errors {
        self.builds += 1;
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        let mut errors = Vec::new();
        for error in diagnostics.iter().filter(|it| it.is_error()) {
            let line = error.span.map(|span| {
                let file = sources.file(span.file);
                (file.path(), file.text()[file.line_range(file.line(span.start))].trim())
            });
            let key = format!("{line:?} {} {}", error.rule, error.message);
            let count = counts.entry(key.clone()).or_default();
            *count += 1;
            // What a failed build did not reach is remembered, and is not new when it comes back.
            errors.push((*self.first_seen.entry((key, *count)).or_insert(self.builds), error));
        }
        errors.sort_by_key(|(build, _)| Reverse(*build));
        // In a terminal, the last is in sight.
        let by_age = errors.chunk_by(|a, b| a.0 == b.0).rev().flatten();
        terminal::report(sources, by_age.map(|(_, error)| *error));
        let shown = errors.iter().take(MOST_ERRORS_IN_PAGE);
        let texts: Vec<_> =
            shown.map(|(_, error)| terminal::render(sources, error, false)).collect();
        let has_new = self.builds > 1 && errors.first().is_some_and(|it| it.0 == self.builds);
        Errors { count: errors.len(), text: texts.join("\n\n"), has_new }
    }
}
