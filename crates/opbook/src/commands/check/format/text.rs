//! Findings for people.

use std::collections::BTreeMap;
use std::io::{self, Write};

use opbook_source::{Diagnostic, Severity, Verdict};

use super::Output;
use crate::commands::check::baseline::STALE;
use crate::commands::check::{count, coverage};
use crate::terminal::{self, Stream};

pub(super) fn write(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    let findings: Vec<Diagnostic> = output.listed().map(explained).collect();
    out.diagnostics(output.project.sources(), &findings)?;
    write_summary(output, out)
}

/// The closing lines.
pub(super) fn write_summary(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    let findings = &output.report.diagnostics;
    if output.has_coverage {
        coverage::write(output.report, out)?;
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
    line += &examples(output);
    let own = &output.project.load().files;
    let is_own = |span: opbook_source::Span| {
        own.contains(&span.file) || output.project.load().markdown.contains(&span.file)
    };
    let fixable =
        output.listed().filter(|it| it.fix.is_some() && it.span.is_some_and(is_own)).count();
    if fixable > 0 {
        line += &format!("; `--fix` mends {fixable}");
    }
    writeln!(out, "{line}")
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
fn explained(finding: &Diagnostic) -> Diagnostic {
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
        shown.help = Some(format!("`opbook check --fix` will {}", fix.title));
    }
    shown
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
