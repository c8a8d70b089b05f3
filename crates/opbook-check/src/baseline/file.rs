//! Reading and writing a baseline's file.

use std::io;
use std::path::Path;

use opbook_project::Error;
use opbook_source::{Diagnostic, Sources, Span, write_atomically};

use super::entry::Entry;
use super::{Baseline, Line};
use crate::items::with_single_blanks;

const HEADER: &str = "\
# Findings that `opbook check` accepts for now: item, rule, the text pointed at, and the file.
# `opbook check --write-baseline` rewrites this file. In a merge, keep the lines of both sides.
version 2
";

/// Why a baseline is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Applying,
    /// Both sides of a merge conflict count, and a file that states no version is someone's own.
    Replacing,
}

/// `None` if there is no such file.
pub(super) fn read(path: &Path, purpose: Purpose) -> Result<Option<Baseline>, Error> {
    let sources = Box::<Sources>::default();
    let id = match sources.load(path) {
        Ok(id) => id,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => {
            let message = format!("cannot read {}: {error}", path.display());
            return Err(Error { sources, diagnostics: vec![Diagnostic::error("", None, message)] });
        }
    };
    let text = sources.file(id).text().to_owned();
    match parse(&text, purpose) {
        Ok(lines) => Ok(Some(Baseline { path: path.to_owned(), text, lines })),
        Err((range, message, help)) => {
            let error = Diagnostic::error("baseline", Span::new(id, range), message);
            Err(Error { sources, diagnostics: vec![error.with_help(help)] })
        }
    }
}

/// The place of a fault, what is wrong, and what to do.
type Fault = (std::ops::Range<usize>, &'static str, &'static str);

fn parse(text: &str, purpose: Purpose) -> Result<Vec<Line>, Fault> {
    const NO_BASELINE: &str = "this is no baseline: expected `version 1` or `version 2`";
    const LEFT_ALONE: &str = "the file is left as it is; `--baseline FILE` names another";
    let mut lines = Vec::new();
    let mut has_places = None;
    let mut start = 0;
    for written in text.split(['\n', '\r']) {
        let range = start..start + written.len();
        start = range.end + 1;
        let line = with_single_blanks(written);
        let (first, rest) = line.split_once(' ').unwrap_or((&line, ""));
        match (first, rest) {
            ("" | "#", _) => {}
            ("version", "1" | "2") => has_places = Some(rest == "2" || has_places == Some(true)),
            ("version", number) if number.parse::<u32>().is_ok() => {
                let message = "this baseline is of a version that this opbook cannot read";
                return Err((range, message, "update opbook"));
            }
            ("<<<<<<<" | "|||||||" | "=======" | ">>>>>>>", _) => {
                if purpose == Purpose::Applying {
                    let help = "`opbook check --write-baseline` merges the two sides";
                    return Err((range, "this baseline has a merge conflict", help));
                }
            }
            _ => {
                let Some(has_places) = has_places else {
                    return Err((range, NO_BASELINE, LEFT_ALONE));
                };
                match Entry::parse(&line, has_places) {
                    Ok(entry) => lines.push(Line { entry, range }),
                    Err(message) => return Err((range, message, "mend or delete the line")),
                }
            }
        }
    }
    if purpose == Purpose::Replacing && has_places.is_none() && !text.trim().is_empty() {
        return Err((0..0, NO_BASELINE, LEFT_ALONE));
    }
    Ok(lines)
}

/// Keeps the encoding and the line ends of a file that is already there.
pub(super) fn write(path: &Path, entries: &[Entry]) -> io::Result<()> {
    let mut text = HEADER.to_owned();
    text.extend(entries.iter().map(|entry| format!("{entry}\n")));
    let sources = Sources::default();
    let Ok(old) = sources.load(path).map(|id| sources.file(id)) else {
        return write_atomically(path, text.as_bytes());
    };
    if old.text().contains("\r\n") {
        text = text.replace('\n', "\r\n");
    }
    write_atomically(path, &old.encode(&text))
}
