//! The rule `long-line`.

use opbook_prose::RunKind;
use opbook_source::{Diagnostic, Span};

use crate::scope::{Context, Subject, finding};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "long-line",
    summary: "a line of documentation that is longer than the project likes",
    level: Level::Allow,
    explanation: r#"
The limit is 80 columns of the source file, or `line-length` in the configuration. Tables, fenced
blocks and lines that only an address or another single word makes too long pass.
"#,
    bad: r#"
let description = [{
  Sows the field from the hedge to the ditch, row by row, and harrows it afterwards.
}];
"#,
    good: r#"
let description = [{
  Sows the field from the hedge to the ditch, row by row, and harrows it
  afterwards.
}];
"#,
    has_fix: false,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let limit = cx.project.config().line_length.map_or(80, |columns| columns as usize);
    for doc in subject.blocks() {
        let mut last = None;
        let runs = doc.prose.runs().iter().filter(|run| run.kind == RunKind::Paragraph);
        for inline in runs.flat_map(|run| &run.inlines) {
            let Some(piece) = doc.prose.text().exact(inline.range.clone()) else { continue };
            let file = cx.sources.file(piece.span.file);
            let number = file.line(piece.span.start);
            if last.replace((file.id(), number)) == Some((file.id(), number)) {
                continue;
            }
            let range = file.line_range(number);
            let line = file.text()[range.clone()].trim_end();
            let Some((beyond, _)) = line.char_indices().nth(limit) else { continue };
            let last_word = line.rsplit(' ').next().unwrap_or(line);
            if line[beyond..].contains(' ') || last_word.len() < limit / 2 {
                let span = Span::new(file.id(), range.start + beyond..range.start + line.len());
                found.push(finding(
                    Some(span),
                    format!("this line has {} columns, more than {limit}", line.chars().count()),
                ));
            }
        }
    }
}
