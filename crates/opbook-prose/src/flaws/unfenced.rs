//! MLIR that stands outside any fence.

use std::ops::Range;

use opbook_source::Safety;
use opbook_syntax::{Kind, lex};

use super::{Flaw, FlawKind, fenced, is_sentence};
use crate::lines::{self, Line};
use crate::{Prose, fence};

pub(super) fn find(prose: &Prose, flaws: &mut Vec<Flaw>) {
    let text = prose.text().as_str();
    let has_sigil = |text: &str| memchr::memchr2(b'%', b'@', text.as_bytes()).is_some();
    // A stretch of lines ends at a fence.
    let mut start = 0;
    let fences = prose.fences().iter().map(|fence| fence.range.clone());
    for fence in fences.chain(std::iter::once(text.len()..text.len())) {
        if has_sigil(&text[start..fence.start]) {
            let lines: Vec<Line> = lines::split(text, start..fence.start).collect();
            find_in(prose, &lines, flaws);
        }
        start = fence.end;
    }
}

fn find_in(prose: &Prose, lines: &[Line], flaws: &mut Vec<Flaw>) {
    let text = prose.text().as_str();
    let (mut next, mut done) = (0, 0);
    while let Some(line) = lines.get(next) {
        next += 1;
        if !starts_statement(line.of(text)) {
            continue;
        }
        let is_indented = prose.is_indented_code(line.body);
        let above = lines[done..next - 1].iter().rev().take_while(|it| leads_in(it.of(text)));
        let first = next - 1 - above.count();
        // A sentence may wrap so that one of its lines starts like a statement.
        let stands_apart = first == 0
            || lines[first - 1].is_blank()
            || lines[first - 1].of(text).ends_with([':', '.']);
        if !stands_apart || !(is_indented || prose.is_plain_text(line.body)) {
            done = next - 1;
            continue;
        }
        let (count, is_whole) = extent(text, &lines[first..]);
        let block = &lines[first..first + count.max(next - first)];
        (next, done) = (first + block.len(), first + block.len());
        let range: Range<usize> = block[0].body..block[block.len() - 1].body_end;
        // Ops without their dialect's prefix could not be judged, but must not be joined either.
        let language = if fence::is_mlir(&text[range.clone()]) { "mlir" } else { "text" };
        if language == "text" && (is_indented || !line.of(text).starts_with('%')) {
            continue;
        }
        let (kind, safety) = match (is_indented, is_whole) {
            (true, _) => (FlawKind::IndentedIr, Safety::Unsafe),
            (false, true) => (FlawKind::UnfencedIr, Safety::Safe),
            (false, false) => (FlawKind::UnfencedIr, Safety::Unsafe),
        };
        flaws.push(Flaw { kind, range, changes: vec![fenced(prose, block, language)], safety });
    }
}

/// Whether a line directly above a statement is IR too: a comment, an elision or a region's start.
fn leads_in(line: &str) -> bool {
    line.starts_with("//")
        || line.starts_with('^')
        || line == "..."
        || line.ends_with('{') && !line.contains('`') && !is_sentence(line)
}

/// `%a = farm.sow …` or `farm.sow %a …`, with no backtick that would make it a sentence about IR.
fn starts_statement(line: &str) -> bool {
    if line == "module {" || line.starts_with("module attributes {") {
        return true;
    }
    let is_part = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
    let op = match line.split_once('=') {
        Some((results, op)) if line.starts_with('%') => {
            if !results.split(',').all(|it| it.trim().starts_with('%') && !it.trim().contains(' '))
            {
                return false;
            }
            op.trim_start()
        }
        _ => line,
    };
    let op = op.trim_start_matches('"');
    let (name, rest) = op.split_at(op.find(|c| !is_part(c)).unwrap_or(op.len()));
    let is_name = name.starts_with(|c: char| c.is_ascii_lowercase());
    let has_dialect =
        name.split_once('.').is_some_and(|(dialect, op)| dialect.len() > 1 && op.len() > 1);
    let has_operand = rest.trim_start_matches(['"', '(', ' ']).starts_with(['%', '@']);
    let signs = [has_dialect, has_operand, line.starts_with('%')];
    let code = line.split("//").next().unwrap_or(line);
    is_name
        && signs.iter().filter(|&&it| it).count() >= 2
        && !code.contains('`')
        && !is_sentence(code)
}

/// How many of `lines` are IR, and whether it is plain that the IR ends there.
fn extent(text: &str, lines: &[Line]) -> (usize, bool) {
    let mut depth = 0;
    let mut count = 0;
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_blank()) {
        let body = line.of(text);
        let code = body.split("//").next().unwrap_or(body).trim_end();
        let is_adjacent = index == count;
        let goes_on = is_adjacent
            && (line.indent > lines[0].indent
                || body.starts_with([':', '{', '(', '%', '^', '}'])
                || body.starts_with("->")
                || body.starts_with("...")
                || body.starts_with("return"));
        let is_ir =
            starts_statement(body) || code.is_empty() || depth > 0 || goes_on || leads_in(code);
        if !is_ir || is_sentence(code) || code.contains('`') {
            return (count, depth == 0 && (!is_adjacent || is_sentence(body)));
        }
        for token in lex(code).0 {
            match token.kind {
                Kind::Punctuation('{' | '(' | '[') => depth += 1,
                Kind::Punctuation('}' | ')' | ']') => depth -= 1,
                _ => {}
            }
        }
        count = index + 1;
    }
    (count, depth == 0)
}
