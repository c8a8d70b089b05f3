//! JUnit XML: a test case for each definition, which fails with its findings.

use std::collections::BTreeMap;
use std::io::{self, Write};

use opbook_check::full_message;
use opbook_source::Diagnostic;

use super::{Output, from_here};
use crate::terminal::{Stream, escape};

pub(super) fn write(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    let mut cases: BTreeMap<&str, Vec<&Diagnostic>> =
        output.report.items.iter().map(|item| (item.name.as_str(), Vec::new())).collect();
    for finding in output.listed() {
        let unnamed = finding.items.is_empty().then_some(finding.rule);
        for item in finding.items.iter().map(String::as_str).chain(unnamed) {
            cases.entry(item).or_default().push(finding);
        }
    }
    let fails = |finding: &&&Diagnostic| finding.severity >= output.failing;
    let failures = cases.values().filter(|findings| findings.iter().any(|it| fails(&it))).count();
    let totals =
        format!("name=\"opbook\" tests=\"{}\" failures=\"{failures}\" errors=\"0\"", cases.len());
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>"
    )?;
    for (item, findings) in &cases {
        let class = item
            .trim_start_matches(['!', '#'])
            .split_once('.')
            .map_or("opbook", |(dialect, _)| dialect);
        write!(out, "    <testcase classname=\"{}\" name=\"{}\"", xml(class), xml(item))?;
        let details: Vec<String> =
            findings.iter().map(|finding| describe(output, finding)).collect();
        let details = xml(&details.join("\n"));
        match findings.iter().find(fails) {
            Some(first) => {
                let (rule, message) = (xml(first.rule), xml(&first.message));
                writeln!(
                    out,
                    "><failure type=\"{rule}\" message=\"{message}\">{details}</failure></testcase>"
                )?;
            }
            None if findings.is_empty() => writeln!(out, "/>")?,
            None => writeln!(out, "><system-out>{details}</system-out></testcase>")?,
        }
    }
    writeln!(out, "  </testsuite>\n</testsuites>")
}

fn describe(output: &Output<'_>, finding: &Diagnostic) -> String {
    let place = finding.span.map(|span| output.place(span));
    let place = place.map_or(String::new(), |it| {
        format!("{}:{}:{}: ", from_here(it.path), it.start.line, it.start.column)
    });
    format!("{place}{}[{}]: {}", finding.severity.as_str(), finding.rule, full_message(finding))
}

/// Good for text and for attribute values.
fn xml(text: &str) -> String {
    let text = escape(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;").replace('\n', "&#10;").replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
