//! `--coverage` as text.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use opbook_check::Report;
use opbook_check::supplied::ExampleKind;
use opbook_prose::{Coverage, OpCoverage};
use opbook_source::Severity;

use crate::terminal::{count, escape};

/// The ops of each dialect, both sorted by name.
pub(super) fn by_dialect(report: &Report) -> BTreeMap<&str, Vec<&OpCoverage>> {
    let mut dialects: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for op in &report.coverage {
        dialects.entry(op.dialect.as_str()).or_default().push(op);
    }
    dialects.values_mut().for_each(|ops| ops.sort_by_key(|op| &op.name));
    dialects
}

/// A table for each dialect: a row for each op, and the totals.
pub(super) fn write(
    report: &Report,
    kinds: &BTreeMap<String, ExampleKind>,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut findings: HashMap<&str, usize> = HashMap::new();
    let open = report.diagnostics.iter().filter(|finding| finding.severity > Severity::Note);
    open.flat_map(|finding| &finding.items)
        .for_each(|item| *findings.entry(item).or_default() += 1);
    for (dialect, ops) in by_dialect(report) {
        let width = ops.iter().map(|op| op.name.chars().count()).max().unwrap_or(0).clamp(16, 100);
        let mut row =
            |name: &str, [summary, description, arguments, example, findings]: [&str; 5]| {
                let name = escape(name).replace('\n', " ");
                let line = format!(
                    "{name:width$}  {summary:9}  {description:11}  {arguments:9}  {example:19}  {findings}"
                );
                writeln!(out, "{}", line.trim_end())
            };
        row(dialect, ["summary", "description", "arguments", "passing example", "findings"])?;
        for op in &ops {
            let mark = |has| if has { "yes" } else { "-" };
            let arguments = format!("{}/{}", op.arguments - op.undocumented.len(), op.arguments);
            let example = match kinds.get(&op.name) {
                Some(ExampleKind::Tested) => "(from a test)",
                Some(ExampleKind::Generated) => "(generated)",
                _ if op.has_complete_example => "yes, complete",
                _ => mark(op.has_passing_example),
            };
            let open = findings.get(op.name.as_str()).map_or(String::new(), usize::to_string);
            row(
                &op.name,
                [mark(op.has_summary), mark(op.has_description), &arguments, example, &open],
            )?;
        }
        let total = Coverage::of(ops);
        let share = |number| format!("{number}/{}", total.ops);
        let examples =
            format!("{}, {} complete", share(total.passing_examples), total.complete_examples);
        let cells = [
            &share(total.summaries),
            &share(total.descriptions),
            &share(total.documented_arguments),
            &examples,
            "",
        ];
        row(&format!("{} covered", shown(total.percent())), cells)?;
        writeln!(out)?;
    }
    let total = Coverage::of(&report.coverage);
    let with = |kind| kinds.values().filter(|&&it| it == kind).count();
    writeln!(
        out,
        "examples: {} authored, {} from tests, {} generated, {} without",
        with(ExampleKind::Authored),
        with(ExampleKind::Tested),
        with(ExampleKind::Generated),
        total.ops.saturating_sub(kinds.len())
    )?;
    writeln!(out, "coverage: {} over {}", shown(total.percent()), count(total.ops, "op"))
}

/// Rounded down, so that what is shown passes as `--min-coverage`.
pub(super) fn shown(percent: f64) -> String {
    format!("{:.1}%", (percent * 10.0).floor() / 10.0)
}

pub(super) fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}
