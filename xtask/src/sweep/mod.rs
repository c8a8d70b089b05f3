//! `cargo xtask sweep PROJECT`: checks a project's lit tests as if they were examples.
//!
//! Every part of a test that expects no error is valid, so whatever is called broken is a false
//! alarm, and whatever is unchecked shows what opbook cannot read.

mod mutants;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result};
use clap::Parser;
use opbook_examples::{Example, Judges, Outcome};
use opbook_ir::Context;
use opbook_judge::Tool;
use opbook_project::{Inputs, Project, Settings};
use opbook_source::Verdict;
use opbook_syntax::{FenceMode, lit};

#[derive(Parser)]
#[command(name = "cargo xtask sweep", no_binary_name = true)]
struct Args {
    /// The project's folder
    project: PathBuf,
    /// Search DIR for includes
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Take only the tests in DIR
    #[arg(long, value_name = "DIR")]
    tests: Option<Vec<PathBuf>>,
    /// Take only COUNT parts, evenly spread
    #[arg(long, value_name = "COUNT")]
    sample: Option<usize>,
    /// Leave out the parts that have more than BYTES, comments aside
    #[arg(long, value_name = "BYTES")]
    largest: Option<usize>,
    /// Have this tool judge too
    #[arg(long, value_name = "TOOL")]
    opt: Option<PathBuf>,
    /// Change one token in each part, COUNT times over, and hold opbook's verdicts against the tool's
    #[arg(long, value_name = "COUNT", requires = "opt")]
    mutants: Option<usize>,
}

/// A part of a test.
struct Part {
    file: PathBuf,
    line: usize,
    text: String,
}

pub(crate) fn run(words: &[String]) -> Result<()> {
    let args = Args::try_parse_from(words)?;
    let project = Arc::new(Project::open(Settings {
        inputs: Inputs::Paths(vec![args.project.clone()]),
        include_dirs: args.include_dirs.clone(),
        tests: args.tests.clone(),
        ..Settings::default()
    })?);
    let context = opbook_context::context(&project);
    let start = |program: &PathBuf| Tool::start(program, Duration::from_secs(60));
    let tool = args.opt.as_ref().map(start).transpose().map_err(Error::msg)?;
    let parts = parts(&project, &args)?;
    match (&tool, args.mutants) {
        (Some(tool), Some(count)) => mutants::compare(&parts, count, &context, tool),
        _ => report(&parts, &check(&parts, &context, tool.as_ref())),
    }
    Ok(())
}

fn parts(project: &Project, args: &Args) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    for file in project.test_files() {
        let text = project.file_system().read_text(file)?;
        // What `split-file` takes apart holds other languages too.
        let Some(test) = lit::Test::parse(&text).filter(|_| !text.contains("RUN: split-file"))
        else {
            continue;
        };
        for part in test.parts.iter().filter(|part| !part.expects_error) {
            // `CHECK` lines are most of a test, and one that says "invalid" would excuse an error.
            let code = |line: &'_ str| !line.trim_start().starts_with("//");
            let lines = part.text.lines().map(|line| if code(line) { line } else { "" });
            let text = lines.collect::<Vec<_>>().join("\n");
            if !text.trim().is_empty() {
                parts.push(Part { file: file.clone(), line: part.line, text });
            }
        }
    }
    let all = parts.len();
    parts.retain(|part| args.largest.is_none_or(|largest| part.text.len() <= largest));
    let (count, wanted) = (parts.len(), args.sample.unwrap_or(usize::MAX).min(parts.len()));
    let is_taken = |position: usize| position * wanted % count < wanted;
    let taken = parts.into_iter().enumerate().filter(|(position, _)| is_taken(*position));
    println!("{wanted} of the {all} parts that expect no error");
    Ok(taken.map(|(_, part)| part).collect())
}

fn check(parts: &[Part], context: &Context, tool: Option<&Tool>) -> Vec<Outcome> {
    let examples = parts.iter().map(|part| Example {
        text: &part.text,
        mode: FenceMode::Valid,
        context,
        dialect: None,
        pass: None,
        is_bundled: false,
        has_previous: false,
    });
    let judges = Judges {
        tool,
        embedded_passes: false,
        semantics: opbook_dialects::semantics(),
        progress: &|_, _| (),
    };
    opbook_examples::check(&examples.collect::<Vec<_>>(), judges)
}

fn report(parts: &[Part], outcomes: &[Outcome]) {
    let (mut complete, mut incomplete) = (0, 0);
    let (mut broken, mut unchecked) = (Reasons::default(), Reasons::default());
    for (part, outcome) in parts.iter().zip(outcomes) {
        match &outcome.verdict {
            Verdict::Ok { complete: true } => complete += 1,
            Verdict::Ok { complete: false } => incomplete += 1,
            Verdict::Unchecked { reason } => unchecked.add(reason, part.place(0)),
            Verdict::Broken => broken.add_problem(part, outcome),
            Verdict::Ignored => {}
        }
    }
    let ok = complete + incomplete;
    let percent = 100.0 * f64::from(ok) / parts.len().max(1) as f64;
    println!("read to the end: {ok} ({percent:.1}%), of which {complete} are complete");
    unchecked.print("unchecked");
    broken.print("broken");
}

impl Part {
    /// `file:line` for an offset in the text.
    fn place(&self, offset: usize) -> String {
        let lines = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{}:{}", self.file.display(), self.line + lines)
    }
}

/// The places at which each reason was given.
#[derive(Default)]
struct Reasons(BTreeMap<String, Vec<String>>);

impl Reasons {
    fn add(&mut self, reason: &str, place: String) {
        self.0.entry(reason.to_owned()).or_default().push(place);
    }

    fn add_problem(&mut self, part: &Part, outcome: &Outcome) {
        let Some(problem) = outcome.problems.first() else { return };
        let reason: Vec<&str> =
            std::iter::once(&problem.message).chain(&problem.notes).map(String::as_str).collect();
        self.add(&reason.join("; "), part.place(problem.range.as_ref().map_or(0, |it| it.start)));
    }

    /// The commonest first, each with its first place.
    fn print(&self, title: &str) {
        println!("{title}: {}", self.0.values().map(Vec::len).sum::<usize>());
        let mut reasons: Vec<_> = self.0.iter().collect();
        reasons.sort_by_key(|(_, places)| std::cmp::Reverse(places.len()));
        for (reason, places) in reasons {
            println!("{:6} {reason}\n         {}", places.len(), places[0]);
        }
    }
}
