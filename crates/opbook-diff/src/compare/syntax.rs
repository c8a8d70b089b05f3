//! Changes to how an op, type or attribute is written.

use std::collections::BTreeSet;

use super::Renames;
use crate::report::code;
use crate::summary::Syntax;
use crate::{Detail, Impact, Part};

pub(super) fn compare(
    old: &Syntax,
    new: &Syntax,
    slots: &Renames<'_>,
    is_op: bool,
) -> Option<Detail> {
    let impact = match (&old.assembly_format, &new.assembly_format) {
        (Some(before), Some(after)) => {
            let before = elements(before, slots);
            let after = elements(after, &Renames::default());
            if before == after {
                return None;
            }
            if only_adds_options(&before, &after) { Impact::None } else { Impact::Possible }
        }
        (None, None) if old.has_cpp_parser == new.has_cpp_parser => return None,
        // The generic form stays valid.
        (None, _) if is_op && !old.has_cpp_parser => Impact::None,
        (_, None) if !new.has_cpp_parser => Impact::Breaks,
        _ => Impact::Possible,
    };
    let plain = if is_op { "only the generic form" } else { "only the name" };
    let describe = |syntax: &Syntax, show: fn(&str) -> String| match &syntax.assembly_format {
        Some(format) => show(format),
        None if syntax.has_cpp_parser => "a C++ parser".into(),
        None => plain.into(),
    };
    let text = format!("the syntax is now {}, not {}", describe(new, code), describe(old, code));
    let states = [old, new].map(|it| describe(it, str::to_owned));
    Some(Detail::changed(Part::Syntax, "", states, impact, text))
}

/// A part of a format at its top level.
#[derive(PartialEq)]
enum Element<'f> {
    Required(Vec<&'f str>),
    /// `(...)?`
    Optional(Vec<&'f str>),
    /// An `oilist`, as its head and its clauses.
    Clauses(Vec<&'f str>, BTreeSet<Vec<&'f str>>),
}

/// Whether all that `old` matches, `new` does.
fn only_adds_options(old: &[Element<'_>], new: &[Element<'_>]) -> bool {
    let mut old = old.iter().peekable();
    for element in new {
        let is_kept = old.next_if(|before| match (before, element) {
            (Element::Clauses(head, before), Element::Clauses(new_head, after)) => {
                head == new_head && before.is_subset(after)
            }
            _ => *before == element,
        });
        if is_kept.is_none() && matches!(element, Element::Required(_)) {
            return false;
        }
    }
    old.next().is_none()
}

/// Works on tokens, so that it also compares formats of a newer LLVM than opbook knows.
fn elements<'f>(format: &'f str, slots: &Renames<'f>) -> Vec<Element<'f>> {
    let tokens = tokens(format, slots);
    let mut elements = Vec::new();
    let (mut start, mut depth) = (0, 0_usize);
    for (at, &token) in tokens.iter().enumerate() {
        depth += usize::from(matches!(token, "(" | "<"));
        depth = depth.saturating_sub(usize::from(matches!(token, ")" | ">")));
        let is_directive = |word: &str| {
            word == ">"
                || word.starts_with(char::is_alphabetic)
                    && at.checked_sub(1).is_none_or(|it| tokens[it] != "$")
                    && !word.contains("dict")
                    && !matches!(word, "operands" | "results" | "regions" | "successors" | "params")
        };
        let goes_on = match tokens.get(at + 1).copied() {
            Some("?" | ":" | "^" | "<") => true,
            Some("(") => token == ":" || is_directive(token),
            _ => token == "$",
        };
        if depth == 0 && !goes_on || at + 1 == tokens.len() {
            elements.push(element(&tokens[start..=at]));
            start = at + 1;
        }
    }
    elements
}

fn element<'f>(tokens: &[&'f str]) -> Element<'f> {
    match tokens {
        ["oilist", .., ")"] if let Some(open) = tokens.iter().position(|it| *it == "(") => {
            let clauses = tokens[open + 1..tokens.len() - 1].split(|it| *it == "|");
            Element::Clauses(tokens[..open].to_vec(), clauses.map(<[_]>::to_vec).collect())
        }
        // With an `else` branch, something must still be written.
        [.., "?"] if !tokens.contains(&":") => Element::Optional(tokens.to_vec()),
        _ => Element::Required(tokens.to_vec()),
    }
}

/// Without the literals that only steer the printer's spacing, and with the new names of `slots`.
fn tokens<'f>(format: &'f str, slots: &Renames<'f>) -> Vec<&'f str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let mut tokens: Vec<&str> = Vec::new();
    let mut rest = format.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '`' | '"' => rest[1..].find(first).map_or(rest.len(), |end| end + 2),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        match token {
            "``" | "` `" | "`\\n`" => {}
            _ if tokens.last() == Some(&"$") => {
                tokens.push(slots.get(token).copied().unwrap_or(token))
            }
            _ => tokens.push(token),
        }
        rest = after.trim_start();
    }
    tokens
}
