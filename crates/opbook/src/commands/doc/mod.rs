//! `opbook doc`

pub(crate) mod evidence;
mod files;
mod model;
pub(crate) mod site;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use memchr::memmem::Finder;
use opbook_ods::Model;
use opbook_project::Project;
use opbook_prose::{Closing, Flavor, Prose};
use opbook_render::{write_pages, write_site};
use opbook_source::{Diagnostic, Severity};
use rayon::prelude::*;

use crate::flags::{Paths, Shared};
use crate::outcome::{Failure, Outcome};
use crate::terminal::{self, count};

/// Write the reference of dialects, as a site, as Markdown or as JSON
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// The generator of the site that the Markdown is for; it also gets verdicts and an index
    /// [default: that of opbook.toml]
    #[arg(long, value_parser = ["github", "hugo", "mkdocs", "sphinx"])]
    flavor: Option<String>,

    /// Write what could be read, even if some files have errors
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    site: site::Options,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// A site with search, verdicts and health pages, at DIR/index.html
    #[default]
    Html,
    /// A file for each dialect, at DIR/<dialect>.md
    Markdown,
    /// The whole model with the verdicts on its examples, at DIR/model.json
    Json,
}

pub(crate) fn run(args: Args, shared: &Shared) -> Outcome {
    if args.flavor.is_some() && !matches!(args.format, Format::Markdown) {
        return Err(Failure::Usage("`--flavor` needs `--format markdown`".into()));
    }
    // Never dropped: the end of the process frees memory faster than destructors do.
    let project = &*Box::leak(Box::new(std::sync::Arc::new(shared.open_paths(&args.paths)?)));
    let loaded = project.load();
    let has_errors = site::has_new_load_errors(project)?;
    let mut unread = loaded.diagnostics.clone();
    for accepted in unread.iter_mut().filter(|it| it.is_error() && !has_errors) {
        accepted.severity = Severity::Warning;
        accepted
            .notes
            .push("the baseline accepts this, but what cannot be read gets no page".into());
    }
    terminal::report(project.sources(), &unread);
    if has_errors && !args.keep_going {
        terminal::note("nothing was written; `--keep-going` writes what could be read");
        return Err(Failure::Reported);
    }
    let has_pages = matches!(args.format, Format::Html) && site::has_pages(project);
    let documented = documented(project, has_pages)?;
    terminal::report(project.sources(), &open_fences(&documented));

    let (written, what) = match args.format {
        Format::Markdown => {
            let flavor = args.flavor.as_ref().or(project.config().site.flavor.as_ref());
            let flavor = flavor.and_then(|name| Flavor::named(name));
            let site =
                site::build_markdown(project, &documented, &args.site, flavor, &args.output)?;
            site.mention_findings();
            let what = format!("{} in {}", count(site.files.len(), "page"), args.output.display());
            (write_pages(&args.output, site.files, &inputs(project, &args.output)), what)
        }
        Format::Json => {
            let report = opbook_check::check(project, &site::settings(project, &args.site)?);
            let file = args.output.join("model.json");
            model::write(project, &documented, &report, &file)?;
            (Ok(Default::default()), file.display().to_string())
        }
        Format::Html => {
            let site = site::build(project, &documented, &args.site, shared)?;
            terminal::report(project.sources(), &site.warnings);
            site.mention_findings();
            let pages = site.files.iter().filter(|file| file.path.ends_with(".html")).count();
            let start = args.output.join("index.html");
            let what = format!("{}; open {}", count(pages, "page"), start.display());
            (write_site(&args.output, site.files), what)
        }
    };
    let kept = written.map_err(|error| Failure::Input(error.to_string()))?;
    for path in &kept.own {
        terminal::note(format_args!("{} is your own, so no index was written", path.display()));
    }
    for path in &kept.changed {
        terminal::warning(format_args!(
            "{} is no longer generated, but it was changed by hand, so it stays",
            path.display()
        ));
    }
    terminal::note(format_args!("wrote {what}"));
    if has_errors { Err(Failure::Reported) } else { Ok(()) }
}

/// The paths that were read, as seen from the `output` folder: the same on every machine.
fn inputs(project: &Project, output: &Path) -> String {
    let output = site::real_path(output);
    let name = |path: &PathBuf| {
        let path = site::real_path(path);
        let inside = output.ancestors().find_map(|it| path.strip_prefix(it).ok()).unwrap_or(&path);
        // A path outside the project is known by its end, since its start is this machine's.
        let is_own = path.starts_with(site::real_path(project.folder()));
        let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
        parts[if is_own { 0 } else { parts.len().saturating_sub(2) }..].join("/")
    };
    project.paths().iter().map(name).collect::<Vec<_>>().join(" ")
}

/// What gets pages. That it is nothing is an error, unless the project `has_pages` of its own.
pub(crate) fn documented(project: &Project, has_pages: bool) -> Result<Model, Failure> {
    // Only the first call in a process has a say.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(project.threads()).build_global();
    let documented = project.documented();
    if documented.is_empty() && !has_pages {
        let paths: Vec<_> = project.paths().iter().map(|path| path.display().to_string()).collect();
        return Err(Failure::Input(format!(
            "there is nothing to document in {}: it defines no dialect, op, type, attribute, enum, \
             interface or pass; give the file that defines the ops, or its folder",
            paths.join(", ")
        )));
    }
    Ok(documented)
}

/// Whether every fence plainly ends with a bare one: far quicker to see than to read the text.
fn pairs_up(text: &str) -> bool {
    static MARKS: LazyLock<Finder> = LazyLock::new(|| Finder::new("```"));
    let mut is_open = false;
    for at in MARKS.find_iter(text.as_bytes()) {
        if is_open && text[at + 3..].lines().next().is_some_and(|rest| !rest.trim().is_empty()) {
            return false;
        }
        is_open = !is_open;
    }
    !is_open && !text.contains("~~~")
}

/// A warning for each fence whose end the pages had to guess.
fn open_fences(documented: &Model) -> Vec<Diagnostic> {
    let definitions: Vec<_> = documented.definitions().collect();
    let doubtful = definitions.par_iter().filter(|it| !pairs_up(it.description()));
    let found = doubtful.flat_map_iter(|definition| {
        let prose = Prose::description(definition.description());
        let open = prose.fences().iter().filter(|fence| fence.closing == Closing::Missing);
        let warn = |fence: &opbook_prose::Fence| {
            let message = format!("a fence in `{}` is never closed", definition.name());
            Diagnostic::warning(
                "unclosed-fence",
                prose.text().locate(fence.opening.clone()),
                message,
            )
            .with_help("the page closes it; `opbook check --fix` does so in the file")
        };
        open.map(warn).collect::<Vec<_>>()
    });
    found.collect()
}
