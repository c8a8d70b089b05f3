//! Workflow commands, which GitHub Actions shows on the lines of a pull request.

use std::cmp::Reverse;
use std::io::{self, Write};

use opbook_check::full_message;
use opbook_source::Severity;

use super::{Checkout, Output};
use crate::terminal::{Stream, escape};

pub(super) fn write(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    let mut findings: Vec<_> = output.listed().collect();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let checkout = Checkout::of(output.project);
    for finding in findings {
        let command = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        write!(out, "::{command} ")?;
        // A step keeps ten annotations of each severity. Of the rest, the log shows only the message.
        let mut message = format!("[{}] {}", finding.rule, full_message(finding));
        if let Some(place) = finding.span.map(|span| output.place(span)) {
            let (start, end) = (place.start, place.end);
            let file = checkout.name(place.path);
            message = format!("{file}:{}: {message}", start.line);
            write!(out, "file={},line={},endLine={},", property(&file), start.line, end.line)?;
            if start.line == end.line {
                write!(out, "col={},endColumn={},", start.column, end.column)?;
            }
        }
        writeln!(out, "title={}::{}", property(finding.rule), data(&message))?;
    }
    super::text::write_summary(output, out)
}

fn data(text: &str) -> String {
    escape(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
