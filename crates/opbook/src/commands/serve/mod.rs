//! `opbook serve`

mod http;
mod watch;

use std::collections::BTreeMap;
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::SystemTime;

use opbook_project::Project;
use opbook_source::{Diagnostic, Sources};

use self::http::Published;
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

    let started = SystemTime::now();
    let project = Arc::new(shared.open_paths(&args.paths)?);
    let first = build(&project, &args, Arc::default());
    let mut watched = Watched::new(&project, started);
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
        let (started, files) = (SystemTime::now(), current().files.clone());
        let next = match Project::open(shared.settings(args.paths.inputs())) {
            Ok(project) => {
                let project = Arc::new(project);
                let next = build(&project, &args, files);
                watched = Watched::new(&project, started);
                next
            }
            Err(error) => Published::new(files, report(&error.sources, &error.diagnostics), true),
        };
        terminal::note(if next.is_stale { "the site is as it last was built" } else { "rebuilt" });
        *published.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(next);
    }
}

/// The site of `project`. If it cannot be read, the `old` files stay.
fn build(project: &Arc<Project>, args: &Args, old: Arc<BTreeMap<String, Vec<u8>>>) -> Published {
    let (sources, loaded) = (project.sources(), project.load());
    // With no earlier site to show, what could be read is better than nothing.
    if loaded.has_errors() && !old.is_empty() {
        return Published::new(old, report(sources, &loaded.diagnostics), true);
    }
    let documented = doc::documented(project, site::has_pages(project));
    match documented.and_then(|documented| site::build(project, &documented, &args.site)) {
        Ok(site) => {
            let files = site.files.into_iter().map(|file| (file.path, file.bytes)).collect();
            Published::new(Arc::new(files), report(sources, &site.evidence.findings), false)
        }
        Err(failure) => {
            let mut errors = loaded.diagnostics.clone();
            if let Failure::Input(message) | Failure::Usage(message) = failure {
                errors.push(Diagnostic::error("", None, message));
            }
            Published::new(old, report(sources, &errors), true)
        }
    }
}

/// Prints the errors among `diagnostics`, and gives them as text for the page.
fn report(sources: &Sources, diagnostics: &[Diagnostic]) -> (usize, String) {
    let errors: Vec<_> = diagnostics.iter().filter(|it| it.is_error()).collect();
    terminal::report(sources, errors.iter().copied());
    let shown = errors.iter().take(MOST_ERRORS_IN_PAGE);
    let texts: Vec<_> = shown.map(|error| terminal::render(sources, error, false)).collect();
    (errors.len(), texts.join("\n\n"))
}
