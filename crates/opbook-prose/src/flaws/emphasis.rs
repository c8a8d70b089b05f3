//! Signs that Markdown takes for emphasis, so that they vanish: `a*b + c*d` and `__init__`.

use std::ops::Range;

use opbook_source::Safety;

use super::{Flaw, FlawKind};
use crate::{Change, Prose, lines};

/// Python's special names. Any other lone word between `__` may be meant to be bold.
const SPECIAL_NAMES: &[&str] = &[
    "init",
    "call",
    "getitem",
    "setitem",
    "delitem",
    "getattr",
    "setattr",
    "contains",
    "iter",
    "len",
    "repr",
    "str",
    "eq",
    "ne",
    "enter",
    "exit",
    "main",
    "dict",
    "global",
    "device",
    "shared",
    "restrict",
    "attribute",
];

pub(super) fn find(prose: &Prose, flaws: &mut Vec<Flaw>) {
    let text = prose.text().as_str();
    for &(ref range, width) in &prose.outline().emphasis {
        let (open, close) = (range.start..range.start + width, range.end - width..range.end);
        let Some(inner) = text.get(open.end..close.start) else { continue };
        let before = text[..range.start].chars().next_back().unwrap_or(' ');
        let after = text[range.end..].chars().next().unwrap_or(' ');
        let ends_operand = before.is_ascii_alphanumeric() || ")]}".contains(before);
        let starts_operand = after.is_ascii_alphanumeric() || "([{".contains(after);
        let is_star = text[open.clone()].starts_with('*');
        let changes = if !is_star && width == 2 && is_special_name(inner, after) {
            vec![Change::new(range.clone(), format!("`__{inner}__`"))]
        } else if ends_operand && !is_word_ending(inner, after)
            || starts_operand && is_star && width == 1 && inner.contains([' ', '\n'])
        {
            [open, close].into_iter().flatten().map(|at| Change::insert(at, "\\")).collect()
        } else {
            continue;
        };
        if !is_in_formula(text, range) {
            // In "*ptr is x*y" the author may have meant either sign as markup.
            let is_sure = changes.len() == 1 || ends_operand && starts_operand;
            let safety = if is_sure { Safety::Safe } else { Safety::Unsafe };
            let flaw = Flaw { kind: FlawKind::Emphasis, range: range.clone(), changes, safety };
            add(prose, flaw, flaws);
        }
    }
}

/// The signs of one paragraph pair up among each other, so they are one flaw with one fix.
fn add(prose: &Prose, mut flaw: Flaw, flaws: &mut Vec<Flaw>) {
    let paragraph = prose.run_at(flaw.range.start).map_or(usize::MAX, |run| run.range.start);
    match flaws.last_mut() {
        Some(last) if last.kind == flaw.kind && last.range.start >= paragraph => {
            last.range.end = last.range.end.max(flaw.range.end);
            last.changes.append(&mut flaw.changes);
            last.safety = last.safety.max(flaw.safety);
        }
        _ => flaws.push(flaw),
    }
}

fn is_special_name(inner: &str, after: char) -> bool {
    let is_name = inner.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_name && (SPECIAL_NAMES.contains(&inner) || inner.contains('_') || after == '(')
}

/// As in "the n*th* row" and "un**signed**", which are meant.
fn is_word_ending(inner: &str, after: char) -> bool {
    inner.chars().all(char::is_alphabetic) && !after.is_alphanumeric() && after != '('
}

/// A site that renders `$…$` or `\(…\)` takes the formula out before Markdown sees it.
fn is_in_formula(text: &str, range: &Range<usize>) -> bool {
    const REACH: usize = 600;
    let start = text.ceil_char_boundary(range.start.saturating_sub(REACH));
    let paragraph = text[start..range.start].rsplit("\n\n").next().unwrap_or("");
    let line = &text[lines::start_of(text, range.start).max(start)..range.start];
    let rest = text[range.start..text.floor_char_boundary(range.start + REACH)].lines().next();
    let closing_dollar = |rest: &str| {
        let mut after_dollars = rest.split('$').skip(1);
        after_dollars.next().is_some_and(|it| !it.starts_with(char::is_alphabetic))
    };
    paragraph.matches("$$").count() % 2 == 1
        || paragraph.rfind("\\(") > paragraph.rfind("\\)")
        || paragraph.rfind("\\[") > paragraph.rfind("\\]")
        || line.matches('$').count() % 2 == 1 && rest.is_some_and(closing_dollar)
}
