//! `opbook check`

pub(crate) mod baseline;
mod coverage;
mod fix;
mod format;
pub(crate) mod judge;
mod levels;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use opbook_check::{Report, Settings};
use opbook_project::{Inputs, Project};
use opbook_prose::Coverage;
use opbook_source::{Diagnostic, Severity};

pub(crate) use self::format::full_message;
use self::format::{Format, Output};
use crate::flags::{Paths, Shared};
use crate::outcome::{Failure, Outcome};
use crate::terminal::{self, count};

/// Find faults in the documentation of dialects
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("rewrite").multiple(true))]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Mend what can safely be mended, and report the rest
    #[arg(long, group = "rewrite")]
    fix: bool,

    #[command(flatten)]
    judge: judge::Choice,

    /// Rewrite stale `after` blocks and `==` comments to say what really happens
    #[arg(long, group = "rewrite")]
    bless: bool,

    /// With --fix or --bless: print the changes as a diff, and write nothing
    #[arg(long, requires = "rewrite", conflicts_with_all = ["format", "write_baseline"])]
    diff: bool,

    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,

    #[command(flatten)]
    levels: levels::Levels,

    /// List the notes, which are otherwise only counted
    #[arg(long)]
    notes: bool,

    /// Record today's findings, so that only new ones fail from now on
    #[arg(long)]
    write_baseline: bool,

    /// The file of recorded findings [default: that of opbook.toml, or else opbook-baseline.txt in
    /// the project's folder]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Report the recorded findings too
    #[arg(long, conflicts_with_all = ["baseline", "write_baseline"])]
    no_baseline: bool,

    /// Print what the documentation of each op has
    #[arg(long)]
    coverage: bool,

    /// Fail if the coverage is below N percent
    #[arg(long, value_name = "N", value_parser = coverage::parse_percent)]
    min_coverage: Option<f64>,
}

/// A project and its findings.
struct Checked {
    project: Arc<Project>,
    report: Report,
}

pub(crate) fn run(args: Args, shared: &Shared) -> Outcome {
    let project = shared.open_paths(&args.paths)?;
    let mut settings = settings(&project)?;
    args.levels.apply(&mut settings);
    args.judge.apply(&project, &mut settings)?;
    settings.bless = args.bless;
    let check = |project| {
        let project = Arc::new(project);
        Checked { report: opbook_check::check(&project, &settings), project }
    };
    let mut checked = check(project);
    shared.explain(&checked.project);

    let mut out = terminal::stdout();
    let mut failed = false;
    if args.fix || args.bless {
        let reopen = |overlay| {
            let settings = shared.settings(Inputs::Paths(args.paths.paths.clone()));
            Ok(check(Project::open(opbook_project::Settings { overlay, ..settings })?))
        };
        let is_blessing = |it: &Diagnostic| ["stale-lowering", "wrong-result"].contains(&it.rule);
        let (changes, after) = fix::settle(&checked, |it| args.fix || is_blessing(it), reopen)?;
        if args.diff {
            changes.print(&mut out)?;
        } else {
            let (all_written, overlay) = changes.write();
            failed |= !all_written;
            checked = if all_written { after.unwrap_or(checked) } else { reopen(overlay)? };
        }
    }

    let Checked { project, mut report } = checked;
    let is_whole = args.paths.paths.is_empty();
    let baseline = baseline::File::of(&project, args.baseline.as_deref());
    if args.write_baseline {
        baseline.write(&project, &report, is_whole)?;
    }
    let accepted = if args.no_baseline {
        0
    } else {
        baseline.apply(&project, &settings, &mut report, is_whole)?
    };
    let percent = Coverage::of(&report.coverage).percent();
    if let Some(least) = args.min_coverage.filter(|&least| percent < least) {
        let message =
            format!("the coverage is {}, below the {least}% asked for", coverage::shown(percent));
        let error = Diagnostic::error("min-coverage", None, message);
        report.diagnostics.push(error.with_help("`--coverage` shows what is missing"));
    }

    let failing = if args.deny_warnings { Severity::Warning } else { Severity::Error };
    if !args.diff {
        let output = Output {
            project: &project,
            report: &report,
            accepted,
            failing,
            lists_notes: args.notes,
            lists_unchecked: shared.verbose,
            has_coverage: args.coverage,
        };
        args.format.write(&output, &mut out)?;
    }
    out.flush()?;
    failed |= report.diagnostics.iter().any(|finding| finding.severity >= failing);
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

/// The rule levels of the project's configuration. Wrong names are printed.
pub(crate) fn settings(project: &Project) -> Result<Settings, Failure> {
    Settings::new(project.config()).map_err(|errors| {
        terminal::report(project.sources(), &errors);
        Failure::Usage("the configuration names a rule that does not exist".into())
    })
}
