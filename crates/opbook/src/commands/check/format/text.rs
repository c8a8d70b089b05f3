//! Findings for people.

use std::collections::BTreeMap;
use std::io::{self, Write};

use opbook_source::{Diagnostic, Edit, Fix, Safety, Severity, Sources, Span, Verdict, apply_edits};

use super::Output;
use crate::commands::check::coverage;
use crate::terminal::{self, Stream, count};

const STALE: &str = "stale-baseline";

pub(super) fn write(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    let sources = output.project.sources();
    let findings: Vec<Diagnostic> = output.listed().map(|it| explained(sources, it)).collect();
    out.diagnostics(sources, &findings)?;
    write_summary(output, out)
}

/// The closing lines.
pub(super) fn write_summary(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    let findings = &output.report.diagnostics;
    if output.has_coverage {
        coverage::write(output.report, &output.example_kinds, out)?;
    }
    if output.lists_unchecked {
        write_unchecked(output, out)?;
    }
    let mut notes: BTreeMap<&str, usize> = BTreeMap::new();
    for note in findings.iter().filter(|it| it.severity == Severity::Note && !output.lists_notes) {
        *notes.entry(note.rule).or_default() += 1;
    }
    if let Some(stale) = notes.remove(STALE) {
        let entries = findings.iter().filter(|it| it.rule == STALE).take(5);
        for entry in entries {
            writeln!(out, "note: {}", terminal::escape(&entry.message))?;
        }
        writeln!(
            out,
            "note: `--write-baseline` removes {} no longer needed",
            count(stale, "line")
        )?;
    }
    if !notes.is_empty() {
        let counts: Vec<String> =
            notes.iter().map(|(rule, number)| format!("{number} {rule}")).collect();
        writeln!(out, "notes: {} (`--notes` lists them)", counts.join(", "))?;
    }
    let of = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
    let mut line = format!(
        "checked {}: {}, {}",
        subjects(output),
        count(of(Severity::Error), "error"),
        count(of(Severity::Warning), "warning")
    );
    if output.accepted > 0 {
        line += &format!(", and {} in the baseline", output.accepted);
    }
    if let (Some(revision), old @ 1..) = (output.since, output.report.preexisting) {
        line += &format!(", and {old} already in {}", terminal::escape(revision));
    }
    writeln!(out, "{line}{}{}", examples(output), fixes(output))
}

/// The fixes' part of the closing line.
fn fixes(output: &Output<'_>) -> String {
    let loaded = output.project.load();
    let is_own =
        |span: Span| loaded.files.contains(&span.file) || loaded.markdown.contains(&span.file);
    let own = output.listed().filter(|it| it.span.is_some_and(is_own));
    let (safe, others): (Vec<&Fix>, Vec<&Fix>) =
        own.filter_map(|it| it.fix.as_ref()).partition(|fix| fix.safety == Safety::Safe);
    match (safe.len(), others.len()) {
        (0, 0) => String::new(),
        (safe, 0) => format!("; `--fix` mends {safe}"),
        (0, others) => format!("; `--fix --unsafe-fixes` mends {others}"),
        (safe, others) => {
            format!("; `--fix` mends {safe}, and with `--unsafe-fixes` {others} more")
        }
    }
}

fn subjects(output: &Output<'_>) -> String {
    let ops = output.report.coverage.len();
    let pages = output.project.load().markdown.len();
    let others = output.report.items.len() - ops - pages;
    let counts = [
        (ops, "op"),
        (others, if ops > 0 { "other definition" } else { "definition" }),
        (pages, "page"),
    ];
    let parts: Vec<String> = counts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|&(number, noun)| count(number, noun))
        .collect();
    match parts.split_last() {
        None => {
            "nothing, since no dialect, op, type, attribute, interface or pass is defined there"
                .into()
        }
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// `finding` with whom it concerns, and what `--fix` would do.
fn explained(sources: &Sources, finding: &Diagnostic) -> Diagnostic {
    const MOST_ITEMS: usize = 4;
    let mut shown = finding.clone();
    if finding.items.len() > 1 {
        let more = finding.items.len().saturating_sub(MOST_ITEMS);
        let names = finding.items[..finding.items.len() - more].join("`, `");
        let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
        shown.notes.push(format!("this text is shared by `{names}`{rest}"));
    } else if let Some(item) = finding.items.first().filter(|item| !finding.message.contains(*item))
    {
        shown.notes.push(format!("in `{item}`"));
    }
    if let Some(fix) = &finding.fix {
        shown.help = Some(match fix.safety {
            Safety::Safe => format!("`opbook check --fix` will {}", fix.title),
            Safety::Unsafe => {
                let mut help = format!("`opbook check --fix --unsafe-fixes` will {}", fix.title);
                help.extend(preview(sources, fix).map(|lines| format!(":\n{lines}")));
                help.extend(finding.help.iter().map(|own| format!("\n{own}")));
                help
            }
        });
    }
    shown
}

/// The lines that `fix` touches as they would be, if they are few.
fn preview(sources: &Sources, fix: &Fix) -> Option<String> {
    const MOST_LINES: usize = 8;
    const LONGEST: usize = 2000;
    let first = fix.edits.iter().map(|edit| edit.span).min()?;
    let last = fix.edits.iter().map(|edit| edit.span).max().filter(|it| it.file == first.file)?;
    let file = sources.file(first.file);
    let start = file.line_range(file.line(first.start)).start;
    let end = file.line_range(file.line(last.end)).end;
    if end - start > LONGEST {
        return None;
    }
    let shifted = |edit: &Edit| {
        let range = edit.span.range();
        let span = Span::new(first.file, range.start - start..range.end - start);
        Edit { span, replacement: edit.replacement.clone() }
    };
    let edits: Vec<Edit> = fix.edits.iter().map(shifted).collect();
    let text = apply_edits(&file.text()[start..end], &edits)?;
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let margin = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines.iter().map(margin).min()?;
    let lines: Vec<&str> = lines.iter().map(|line| &line[margin..]).collect();
    if lines.len() > MOST_LINES { None } else { Some(lines.join("\n")) }
}

fn write_unchecked(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    for example in &output.report.examples {
        let Verdict::Unchecked { reason } = &example.verdict else { continue };
        let place = example.span.map(|span| output.place(span));
        let place = place.map(|it| format!("{}:{}: ", it.path.display(), it.start.line));
        let (item, index) = (&example.item, example.index);
        let line = format!("{}`{item}`, block {index}: {reason}", place.unwrap_or_default());
        writeln!(out, "unchecked: {}", terminal::escape(&line))?;
    }
    Ok(())
}

/// The examples' part of the closing line.
fn examples(output: &Output<'_>) -> String {
    let examples = &output.report.examples;
    if examples.is_empty() {
        return String::new();
    }
    let of = |word| examples.iter().filter(|example| example.verdict.as_str() == word).count();
    let complete = examples.iter().filter(|it| it.verdict == Verdict::Ok { complete: true });
    format!(
        "; {}: {} ok ({} complete), {} broken, {} unchecked, {} ignored",
        count(examples.len(), "example"),
        of("ok"),
        complete.count(),
        of("broken"),
        of("unchecked"),
        of("ignored")
    )
}
