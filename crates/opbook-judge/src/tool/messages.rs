//! Reads the diagnostics that MLIR's tools print.

use crate::judge::{Answer, Fault, FaultKind};

/// One line such as `<stdin>:3:7: error: expected ':'`.
pub(super) struct Message {
    pub severity: Severity,
    /// The line, from 1, and the column in bytes, from 1, if it is a place in our input.
    pub place: Option<(usize, usize)>,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Severity {
    Error,
    Note,
    Other,
}

impl Message {
    pub(super) fn parse(line: &str) -> Option<Message> {
        let marks = [
            (": error: ", Severity::Error),
            (": note: ", Severity::Note),
            (": warning: ", Severity::Other),
            (": remark: ", Severity::Other),
        ];
        let found = marks.iter().filter_map(|&(mark, it)| Some((line.find(mark)?, mark, it)));
        let (at, mark, severity) = found.min_by_key(|&(at, ..)| at)?;
        let location = &line[..at];
        let place = place(location);
        // The source lines that a tool quotes may hold such words too.
        let is_location = place.is_some() || !location.contains(' ');
        is_location.then(|| Message {
            severity,
            place,
            text: line[at + mark.len()..].trim().into(),
        })
    }
}

fn place(location: &str) -> Option<(usize, usize)> {
    let (rest, column) = location.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    let (line, column): (usize, usize) = (line.parse().ok()?, column.parse().ok()?);
    match file.strip_prefix("within split at <stdin>:") {
        // Up to LLVM 21, lines count from the marker before each module.
        Some(split) => Some((split.split(' ').next()?.parse::<usize>().ok()? + line - 1, column)),
        None => (file == "<stdin>").then_some((line, column)),
    }
}

/// What `messages` say of `module`, whose first line is line `first` of the tool's input.
pub(super) fn answer(messages: &[Message], module: &str, first: usize) -> Answer {
    let offset = |message: &Message| {
        let (line, column) = message.place?;
        let lines = module.split_inclusive('\n').take(line.checked_sub(first)?);
        let offset = lines.map(str::len).sum::<usize>() + column.saturating_sub(1);
        Some(module.floor_char_boundary(offset))
    };
    let mut answer = Answer::default();
    for group in messages.chunk_by(|_, next| next.severity == Severity::Note) {
        let (error, notes) = (&group[0], &group[1..]);
        if error.severity != Severity::Error {
            continue;
        }
        if let Some(offset) = offset(error).filter(|_| error.text.contains("undeclared SSA value"))
        {
            answer.free_values.push((offset, None));
            continue;
        }
        let shows_op = |note: &Message| note.text.starts_with("see current operation");
        let kind = kind(&error.text, notes.iter().any(shows_op));
        let mut fault = Fault::new(kind, offset(error), &error.text);
        let is_earlier = |note: &&Message| {
            ["prior", "previous", "existing"].iter().any(|it| note.text.contains(it))
        };
        fault.earlier = notes.iter().find(is_earlier).and_then(offset);
        let is_telling = |note: &&Message| {
            !shows_op(note) && !is_earlier(note) && !note.text.starts_with("Available dialects")
        };
        fault.notes = notes.iter().filter(is_telling).map(|note| note.text.clone()).collect();
        answer.faults.push(fault);
    }
    answer
}

/// These wordings are those of MLIR's core, and have hardly changed since LLVM 13.
fn kind(text: &str, is_about_op: bool) -> FaultKind {
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    let about_value = |rest: &str| {
        ["operand #", "result #", "region #", "attribute '", "property '"]
            .iter()
            .any(|it| rest.starts_with(it))
            && has(&[" must be ", "failed to satisfy constraint", "failed to verify constraint"])
    };
    if let Some((_, types)) = text.split_once("expects different type than prior uses: '") {
        let wanted = types.rsplit_once("' vs '").map(|(wanted, _)| wanted.to_owned());
        FaultKind::TypeConflict { wanted }
    } else if text.starts_with("definition of SSA value") {
        FaultKind::TypeConflict { wanted: None }
    } else if has(&["redefinition of SSA value", "is already in use"]) {
        FaultKind::Redefinition
    } else if has(&["redefinition of symbol named"]) {
        FaultKind::SymbolRedefinition
    } else if text.starts_with("Dialect `") && has(&["not found for custom op"]) {
        FaultKind::UnknownDialect
    } else if text.starts_with("custom op '") && has(&["' is unknown"])
        || text.starts_with("unregistered operation")
    {
        FaultKind::UnknownOp
    } else if has(&[
        "block with no terminator",
        "at least a terminator",
        "must be the last operation",
        "must terminate its parent block",
        "expects regions to end with",
        "expects a non-empty block",
    ]) {
        FaultKind::Terminator
    } else if has(&["op expects parent op"]) {
        FaultKind::Parent
    } else if text.split_once("' op ").is_some_and(|(_, rest)| about_value(rest))
        || has(&["op requires attribute '", "does not dominate this use"])
    {
        FaultKind::Constraint
    } else if is_about_op {
        FaultKind::Verifier
    } else {
        FaultKind::Syntax
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_counting_lines_reach_the_same_byte() {
        for place in ["<stdin>:12:3", "within split at <stdin>:10 offset :3:3"] {
            let message = Message::parse(&format!("{place}: error: expected ':'")).unwrap();
            let answer = answer(&[message], "one\ntwo\n", 11);
            assert_eq!(answer.faults, [Fault::new(FaultKind::Syntax, Some(6), "expected ':'")]);
        }
    }

    #[test]
    fn a_quoted_source_line_is_no_message() {
        assert!(Message::parse("  a.print \"file: error: none\"").is_none());
        assert!(Message::parse("<unknown>:0: error: lost").is_some_and(|it| it.place.is_none()));
    }
}
