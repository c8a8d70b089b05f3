//! Sentences that are indented so far that they become a code block.

use opbook_source::Safety;

use super::{Flaw, FlawKind};
use crate::lines::{self, Line};
use crate::{Change, Prose};

/// Words that sentences are full of and code is not.
const GLUE: &[&str] = &[
    "the", "The", "is", "are", "of", "that", "This", "this", "be", "with", "an", "which", "it",
    "It", "by", "will", "can", "must", "when", "When", "has", "have", "on", "its",
];

pub(super) fn find(prose: &Prose, flaws: &mut Vec<Flaw>) {
    // The site of a Markdown file may give indentation other meanings, as MkDocs does.
    if prose.is_file() {
        return;
    }
    let text = prose.text().as_str();
    for block in &prose.outline().indented_code {
        let start = lines::start_of(text, block.start);
        let lines: Vec<Line> =
            lines::split(text, start..block.end).filter(|line| !line.is_blank()).collect();
        let Some(first) = lines.first().filter(|first| first.body >= block.start) else { continue };
        if !reads_as_prose(text, &lines) {
            continue;
        }
        // The block starts four columns inside its container.
        let container = lines::width(&text[start..block.start]).saturating_sub(4);
        let excess = first.indent - container;
        let dedent = |line: &Line| {
            let columns = excess.min(line.indent.saturating_sub(container));
            Change::new(line.body.saturating_sub(columns).max(line.start)..line.body, "")
        };
        let changes = lines.iter().map(dedent).collect();
        flaws.push(Flaw {
            kind: FlawKind::IndentedProse,
            range: first.range(),
            changes,
            safety: Safety::Unsafe,
        });
    }
}

fn reads_as_prose(text: &str, lines: &[Line]) -> bool {
    let (mut words, mut plain, mut glue) = (0, 0, 0);
    for line in lines {
        let body = line.of(text);
        let is_code =
            body.starts_with(['%', '}', '^']) || body.starts_with("//") || body.ends_with('{');
        if is_code || body.contains("::=") || body.contains("   ") {
            return false;
        }
        for word in body[lines::list_marker(body).unwrap_or(0)..].split_whitespace() {
            let word = word.trim_matches([',', '.', ':', ';', '(', ')']);
            words += 1;
            plain += usize::from(
                word.contains('`') || word.chars().all(|c| c.is_alphabetic() || c == '-'),
            );
            glue += usize::from(GLUE.contains(&word));
        }
    }
    let is_list = lines.len() >= 2 && lines::list_marker(lines[0].of(text)).is_some();
    is_list && plain * 3 >= words * 2 || words >= 8 && plain * 5 >= words * 4 && glue * 8 >= words
}
