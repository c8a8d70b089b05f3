//! `opbook diff`

mod prove;
mod side;

use std::io::Write;
use std::path::PathBuf;

use opbook_diff::{Change, ChangeKind, Changes, Summary, compare};
use opbook_ods::Model;
use opbook_project::Project;

use self::side::{Side, Source};
use crate::flags::Shared;
use crate::outcome::{Failure, Outcome};
use crate::terminal;

/// List what changed between two states of some dialects, and what that breaks
///
/// OLD and NEW are each a folder, a .td file, a model.json that `opbook doc --format json` wrote,
/// or a Git revision. `opbook diff main .` compares a branch with the working tree.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The earlier state
    old: String,

    /// The later state
    new: String,

    /// Compare only these files or folders of a folder or revision [default: those in its
    /// opbook.toml, or else its folders with .td files]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to print the changes
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Fail if a change breaks existing IR or pipelines, or may
    #[arg(long)]
    deny_breaking: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For a terminal
    #[default]
    Text,
    /// For release notes, or the summary of a pull request
    Markdown,
    /// For programs
    Json,
}

pub(crate) fn run(args: Args, shared: &Shared) -> Outcome {
    let sources =
        [Source::named(&args.old, ".".as_ref())?, Source::named(&args.new, ".".as_ref())?];
    // Never dropped: the end of the process frees memory faster than destructors do.
    let [old, new] = Box::leak(Box::new(Side::open_both(&sources, &args.paths, shared)?));
    side::require_comparable(old.project.as_deref(), new.project.as_deref())?;
    if old.summary.is_empty() && new.summary.is_empty() {
        let message = format!(
            "there is nothing to compare: neither {} nor {} defines anything",
            args.old, args.new
        );
        return Err(Failure::Input(message));
    }
    // A stored model does not know which of its definitions the paths hold.
    match &sources {
        _ if args.paths.is_empty() => {}
        [Source::Stored(_), _] => old.summary.keep_what_concerns(&new.summary),
        [_, Source::Stored(_)] => new.summary.keep_what_concerns(&old.summary),
        _ => {}
    }

    let mut changes = compare(&old.summary, &new.summary);
    prove::prove(&mut changes, old, new);
    [&old.project, &new.project].into_iter().flatten().for_each(|it| shared.explain(it));
    let changes = Changes { old: args.old, new: args.new, changes };
    let mut out = terminal::stdout();
    match args.format {
        Format::Text => write!(out, "{}", terminal::escape(&changes.text()))?,
        Format::Markdown => write!(out, "{}", terminal::escape(&changes.markdown(3)))?,
        Format::Json => write!(out, "{}", changes.to_json())?,
    }
    out.flush()?;
    let breaks = changes.changes.iter().any(|it| it.breaking);
    if args.deny_breaking && breaks { Err(Failure::Reported) } else { Ok(()) }
}

/// The changes to `documented` since `[site] changes-since`, if that is set.
pub(crate) fn since_configured(
    project: &Project,
    documented: &Model,
    shared: &Shared,
) -> Result<Option<opbook_render::Changes>, Failure> {
    // The bundled dialects, which have no paths, are not what the configuration is about.
    let Some(name) =
        project.config().site.changes_since.as_ref().filter(|_| !project.paths().is_empty())
    else {
        return Ok(None);
    };
    let source = Source::named(name, project.folder())?;
    let is_revision = matches!(source, Source::Revision(..));
    let paths =
        if is_revision && project.default_inputs().is_none() { project.paths() } else { &[] };
    let mut old = Side::open_beside(&source, paths, project, shared)?;
    side::require_comparable(old.project.as_deref(), Some(project))?;
    let new = Summary::of(documented, &project.load().all);
    if !is_revision && project.default_inputs().is_none() {
        old.summary.keep_what_concerns(&new);
    }
    // A page must not show this machine's folders.
    let label = match &source {
        Source::Revision(..) => name.clone(),
        Source::Disk(path) | Source::Stored(path) => {
            path.file_name().unwrap_or_default().display().to_string()
        }
    };
    let items = compare(&old.summary, &new).into_iter().map(for_pages).collect();
    Ok(Some(opbook_render::Changes { since: label, items }))
}

fn for_pages(change: Change) -> opbook_render::Change {
    use opbook_render::ChangeKind as Shown;
    opbook_render::Change {
        kind: match change.change {
            ChangeKind::Added => Shown::Added,
            ChangeKind::Removed => Shown::Removed,
            ChangeKind::Renamed => Shown::Renamed { was: change.old_name().into() },
            ChangeKind::Changed => Shown::Changed,
        },
        details: change.lines(),
        name: change.item,
        noun: change.kind.as_str().into(),
        is_breaking: change.breaking,
    }
}
