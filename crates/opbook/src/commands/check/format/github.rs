//! Workflow commands, which GitHub Actions shows on the lines of a pull request.

use std::cmp::Reverse;
use std::io::{self, Write};

use opbook_source::Severity;

use super::{Output, from_here, full_message};
use crate::terminal::{Stream, escape};

pub(super) fn write(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    let mut findings: Vec<_> = output.listed().collect();
    // GitHub shows only the first few dozen.
    findings.sort_by_key(|finding| Reverse(finding.severity));
    for finding in findings {
        let command = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        write!(out, "::{command} ")?;
        if let Some(place) = finding.span.map(|span| output.place(span)) {
            let (start, end) = (place.start, place.end);
            write!(
                out,
                "file={},line={},endLine={},",
                property(&from_here(place.path)),
                start.line,
                end.line
            )?;
            if start.line == end.line {
                write!(out, "col={},endColumn={},", start.column, end.column)?;
            }
        }
        writeln!(out, "title={}::{}", property(finding.rule), data(&full_message(finding)))?;
    }
    super::text::write_summary(output, out)
}

fn data(text: &str) -> String {
    escape(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
