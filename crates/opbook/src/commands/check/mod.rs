//! `opbook check`

mod coverage;
mod fix;
mod format;
pub(crate) mod judge;
mod levels;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use opbook_check::{Base, Baseline, Rewrite, Settings};
use opbook_project::Project;
use opbook_prose::Coverage;
use opbook_source::{Diagnostic, Severity};

use self::format::{Format, Output};
use crate::flags::{Paths, Shared};
use crate::outcome::{Failure, Outcome};
use crate::terminal::{self, count};

/// Find faults in the documentation of dialects
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    fixes: fix::Fixes,

    #[command(flatten)]
    judge: judge::Choice,

    /// Report only the findings that the merge base with this Git revision did not have
    #[arg(long, value_name = "REV", conflicts_with_all = ["write_baseline", "bundled"])]
    since: Option<String>,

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

pub(crate) fn run(args: Args, shared: &Shared) -> Outcome {
    if args.since.is_none() && args.levels.asks_only_for("stale-description") {
        return Err(Failure::Usage(
            "`stale-description` compares two revisions; add `--since REV`".into(),
        ));
    }
    let mut project = Arc::new(shared.open_paths(&args.paths)?);
    let mut settings = settings(&project)?;
    args.levels.apply(&mut settings);
    args.judge.apply(&project, &mut settings)?;
    if shared.verbosity > 1 {
        settings.show_rounds = Some(judge::show_rounds);
    }
    settings.bless = args.fixes.bless;
    let opening = shared.settings(args.paths.inputs());
    let base = match &args.since {
        Some(revision) => {
            let base = Base::open(&project, &opening, &settings, revision);
            Some((base.map_err(Failure::Usage)?, baseline(&args, &project)?))
        }
        None => None,
    };
    let check = |project: &Arc<Project>| match &base {
        Some((base, baseline)) => base.check(project, &settings, baseline),
        None => opbook_check::check(project, &settings),
    };
    let mut report = check(&project);
    shared.explain(&project);

    let mut out = terminal::stdout();
    let mut failed = false;
    if args.fixes.are_wanted() {
        let original = project.clone();
        let mut rewrite = Rewrite::new(&original, opening.clone());
        let fixed = rewrite.fix(&report, |finding, fix| args.fixes.include(finding, fix), check)?;
        if args.fixes.diff {
            fix::print(&rewrite, fixed.count, &mut out)?;
        } else if !fix::write(&rewrite, fixed.count) {
            // What is reported must be what the disk now holds.
            failed = true;
            project = Arc::new(Project::open(opening)?);
            report = check(&project);
        } else if let Some(after) = fixed.after {
            (project, report) = after;
        }
    }

    if args.write_baseline {
        let path = baseline_path(&args, &project);
        let written = Baseline::read_to_replace(&path)?.record(&project, &settings, &report);
        let lines = count(written.map_err(|error| Failure::cannot_write(&path, &error))?, "line");
        terminal::note(format_args!("wrote {lines} to {}; commit it", path.display()));
    }
    if base.is_none() {
        baseline(&args, &project)?.apply(&project, &settings, &mut report);
    }
    let percent = Coverage::of(&report.coverage).percent();
    if let Some(least) = args.min_coverage.filter(|&least| percent < least) {
        let message =
            format!("the coverage is {}, below the {least}% asked for", coverage::shown(percent));
        let error = Diagnostic::error("min-coverage", None, message);
        report.diagnostics.push(error.with_help("`--coverage` shows what is missing"));
    }

    let failing = if args.deny_warnings { Severity::Warning } else { Severity::Error };
    if !args.fixes.diff {
        let example_kinds = match args.coverage {
            true => {
                opbook_check::supplied::example_kinds(&project, settings.tool.as_deref(), &report)
            }
            false => Default::default(),
        };
        let output = Output {
            project: &project,
            report: &report,
            accepted: report.accepted,
            since: args.since.as_deref(),
            failing,
            lists_notes: args.notes || args.levels.is_restricted(),
            lists_unchecked: shared.verbose,
            has_coverage: args.coverage,
            example_kinds,
        };
        args.format.write(&output, &mut out)?;
    }
    out.flush()?;
    failed |= report.diagnostics.iter().any(|finding| finding.severity >= failing);
    // The end of the process frees these sooner.
    std::mem::forget((project, report));
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

fn baseline_path(args: &Args, project: &Project) -> PathBuf {
    args.baseline.clone().unwrap_or_else(|| Baseline::path_of(project))
}

/// The baseline that is in force.
fn baseline(args: &Args, project: &Project) -> Result<Baseline, Failure> {
    if args.no_baseline {
        return Ok(Baseline::default());
    }
    let path = baseline_path(args, project);
    match Baseline::read(&path)? {
        None if args.baseline.is_some() => Err(Failure::Usage(format!(
            "there is no baseline {}; `--write-baseline` writes one",
            path.display()
        ))),
        baseline => Ok(baseline.unwrap_or_default()),
    }
}

/// The rule levels of the project's configuration. Wrong names are printed.
pub(crate) fn settings(project: &Project) -> Result<Settings, Failure> {
    Settings::new(project.config()).map_err(|errors| {
        terminal::report(project.sources(), &errors);
        Failure::Usage("the configuration names a rule that does not exist".into())
    })
}
