//! The rule `unknown-enum-case`.

use std::ops::Range;

use opbook_ods::{Definition, Enum, Slot};
use opbook_source::{Diagnostic, nearest};

use crate::scope::{Context, Doc, Role, Subject};
use crate::words::{self, Token, TokenKind, folded, is_identifier, listed};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unknown-enum-case",
    summary: "a listed value that the enum lacks",
    level: Level::Warn,
    explanation: r#"
Where prose lists values, most of which are cases of an enum that the definition uses, the others
should be cases too. A list is a series in backticks or quotes, with or without a few words about
each value; a series inside one pair of backticks; a bullet list or a table's first column; or a
series of plain words in a paragraph that names the attribute. In the example, the enum's cases are `spring`, `summer` and `autumn`.
"#,
    bad: r#"
let arguments = (ins Farm_SeasonAttr:$season);
let description = [{
  `season` is `spring`, `summer` or `fall`.
}];
"#,
    good: r#"
let arguments = (ins Farm_SeasonAttr:$season);
let description = [{
  `season` is `spring`, `summer` or `autumn`.
}];
"#,
    has_fix: false,
    check: Some(check),
};

const SEPARATORS: &[&str] = &[",", "or", "and", "nor", "/", "|"];

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let (enums, arguments) = match subject.definition {
        Some(Definition::Op(op)) => (
            op.slots()
                .filter_map(|slot| {
                    slot.constraint.enumeration.as_deref().or_else(|| {
                        slot.constraint.innermost().element.as_ref()?.enumeration.as_deref()
                    })
                })
                .collect(),
            op.slots().map(|slot| folded(&slot.name)).collect(),
        ),
        Some(Definition::Type(it) | Definition::Attribute(it)) => (
            it.parameters
                .iter()
                .filter_map(|it| it.enumeration.as_deref())
                .chain(it.enumeration.as_deref())
                .collect(),
            it.parameters.iter().map(|it| folded(&it.name)).collect(),
        ),
        Some(Definition::Enum(it)) => (vec![&**it], Vec::new()),
        _ => (Vec::<&Enum>::new(), Vec::<String>::new()),
    };
    if enums.is_empty() {
        return;
    }
    for doc in &subject.docs {
        plain_series(subject, doc, found);
        for list in lists(doc) {
            let hits = |it: &Enum| list.iter().filter(|value| has_case(it, value.text)).count();
            let Some(&best) = enums.iter().rev().max_by_key(|it| hits(it)) else { continue };
            let count = hits(best);
            let keywords = || best.cases.iter().map(|case| case.keyword.as_str());
            for value in &list {
                if enums.iter().any(|it| has_case(it, value.text))
                    || arguments.contains(&folded(value.text))
                {
                    continue;
                }
                let unlisted = keywords()
                    .filter(|keyword| !list.iter().any(|it| folded(it.text) == folded(keyword)));
                let near = (count > 0).then(|| nearest(value.text, unlisted)).flatten();
                let is_list_of_cases = count >= 2 && count * 2 >= list.len()
                    || count * 2 >= list.len() && near.is_some() && value.text.len() > 4;
                if is_list_of_cases
                    && !(cx.names().is_thing(&folded(value.text)) && count * 3 < list.len() * 2)
                {
                    let finding = doc.finding(
                        value.range.clone(),
                        format!("`{}` is not a case of `{}`", value.text, best.name),
                    );
                    found.push(finding.with_help(match near {
                        Some(near) => format!("did you mean `{near}`?"),
                        None => format!("its cases are {}", listed(keywords(), "and")),
                    }));
                }
            }
        }
    }
}

struct WrittenCase<'t> {
    text: &'t str,
    range: Range<usize>,
}

fn has_case(it: &Enum, text: &str) -> bool {
    let letters = |text| {
        str::bytes(text).filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
    };
    it.cases.iter().any(|case| {
        letters(&case.keyword).eq(letters(text)) || letters(&case.symbol).eq(letters(text))
    })
}

/// The value that `tokens` start with, and how many tokens it takes.
fn value<'t>(tokens: &[Token<'t>]) -> Option<(WrittenCase<'t>, usize)> {
    let (token, length) = match tokens {
        [code, ..] if code.kind == TokenKind::Code => (code, 1),
        [open, word, close, ..] if open.is_any(&["\"", "'"]) && close.text == open.text => {
            (word, 3)
        }
        _ => return None,
    };
    let text = token.text.trim_matches(['"', '\'']);
    let start = token.range.start + token.text.find(text)?;
    is_identifier(text).then(|| (WrittenCase { text, range: start..start + text.len() }, length))
}

/// Series within a sentence, and the values of bullet lists.
fn lists(doc: &Doc) -> Vec<Vec<WrittenCase<'_>>> {
    const LONGEST: usize = 200;
    let mut lists = Vec::new();
    let mut bullets: Vec<(usize, WrittenCase<'_>)> = Vec::new();
    for (run, tokens) in doc.prose.runs().iter().zip(doc.tokens()) {
        let mut series = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            let (found, length) =
                value(&tokens[at..]).map_or((None, 1), |(value, length)| (Some(value), length));
            match found {
                Some(value) => series.push(value),
                None if tokens[at].is_any(SEPARATORS) => {}
                None => match gloss(&tokens[at..]) {
                    Some(words) if !series.is_empty() => at += words - 1,
                    _ => {
                        lists.push(std::mem::take(&mut series));
                        lists.push(values_in_code(&tokens[at]));
                    }
                },
            }
            at += length;
        }
        lists.push(series);
        let in_brackets = || match &tokens[..] {
            [.., open, _, close] if open.is("(") && close.is(")") => {
                value(&tokens[tokens.len() - 2..])
            }
            _ => None,
        };
        bullets.extend(run.list.zip(value(&tokens).or_else(in_brackets).map(|(value, _)| value)));
    }
    for table in doc.prose.tables() {
        let first_cell = |row: &Range<usize>| {
            let runs = doc.prose.runs();
            let run = runs.get(runs.partition_point(|run| run.range.start < row.start))?;
            let tokens = words::tokens(doc.text(), run);
            value(&tokens).filter(|(_, length)| *length == tokens.len()).map(|(value, _)| value)
        };
        lists.push(table.rows.iter().filter_map(first_cell).collect());
    }
    bullets.sort_by_key(|(list, _)| *list);
    let mut last = None;
    for (list, value) in bullets {
        if last.replace(list) != Some(list) {
            lists.push(Vec::new());
        }
        if let Some(values) = lists.last_mut() {
            values.push(value);
        }
    }
    lists.retain(|list| (2..=LONGEST).contains(&list.len()));
    lists
}

/// How many tokens explain the value before them, up to the next one: "(in March)" or "for rye".
fn gloss(tokens: &[Token<'_>]) -> Option<usize> {
    const LONGEST: usize = 14;
    let openers = ["(", "for", "to", "if", "when", "means", "which", "-", ":"];
    if !tokens[0].is_any(&openers) {
        return None;
    }
    let next = (1..tokens.len().min(LONGEST)).find(|&at| value(&tokens[at..]).is_some())?;
    let depth = |sign| tokens[..next].iter().filter(|token| token.is(sign)).count();
    let is_one_clause = depth("(") == depth(")") && !tokens[..next].iter().any(|it| it.is("."));
    let ends_item = tokens[next - 1].is_any(SEPARATORS) || tokens[next - 1].is(";");
    (ends_item && is_one_clause).then_some(next)
}

/// The values of `{add, min, max}` or `add | min | max` in one code span.
fn values_in_code<'t>(token: &Token<'t>) -> Vec<WrittenCase<'t>> {
    let is_series = token.kind == TokenKind::Code
        && token
            .text
            .trim_matches(['{', '}', '[', ']', '<', '>'])
            .split([',', '|'])
            .all(|it| is_identifier(it.trim().trim_matches('"')));
    if !is_series {
        return Vec::new();
    }
    let value = |(at, text): (usize, &'t str)| {
        let start = token.range.start + at;
        WrittenCase { text, range: start..start + text.len() }
    };
    words::code_names(token.text).map(value).collect()
}

/// Series such as "add, min, max or exchange", where a word may stand for several cases, as "add"
/// does for `addi` and `addf`.
fn plain_series(subject: &Subject<'_>, doc: &Doc, found: &mut Vec<Diagnostic>) {
    let Some(op) = subject.op() else { return };
    const FILLERS: &[&str] = &[
        "etc",
        "so",
        "other",
        "others",
        "more",
        "both",
        "none",
        "all",
        "respectively",
        "similar",
        "default",
    ];
    let fits = |it: &Enum, word: &str| {
        let word = folded(word);
        let mut names =
            it.cases.iter().flat_map(|case| [&case.keyword, &case.symbol]).map(|it| folded(it));
        names.any(|name| {
            name == word
                || word.len() >= 3 && name.contains(&word)
                || name.len() >= 3 && word.starts_with(&name)
        })
    };
    for run in doc.prose.runs().iter().filter(|run| doc.text()[run.range.clone()].contains(',')) {
        let tokens = words::tokens(doc.text(), run);
        let is_named = |slot: &&Slot| {
            let is_own_text =
                doc.role == Role::Argument && doc.text().trim() == slot.description.trim();
            is_own_text
                || tokens.iter().any(|it| {
                    it.kind == TokenKind::Code && it.text.trim_start_matches('$') == slot.name
                })
        };
        let enums: Vec<&Enum> = op
            .slots()
            .filter(is_named)
            .filter_map(|it| it.constraint.enumeration.as_deref())
            .collect();
        for series in word_series(&tokens) {
            let hits = |it: &Enum| series.iter().filter(|word| fits(it, word.text)).count();
            let Some(best) = enums.iter().rev().max_by_key(|it| hits(it)) else { continue };
            let is_stray = |word: &&&Token<'_>| {
                !enums.iter().any(|it| fits(it, word.text))
                    && !word.is_any(FILLERS)
                    && !word.text.contains('.')
                    && op.find_argument(word.text).is_none()
            };
            let strays: Vec<_> = series.iter().filter(is_stray).collect();
            if let ([stray], 2..) = (&strays[..], hits(best)) {
                let message = format!("`{}` is not a case of `{}`", stray.text, best.name);
                let cases = listed(best.cases.iter().map(|case| case.keyword.as_str()), "and");
                found.push(
                    doc.finding(stray.range.clone(), message)
                        .with_help(format!("its cases are {cases}")),
                );
            }
        }
    }
}

/// Each run of single words between commas, "or" and "and". A word at either end that is a part of
/// a longer phrase is left out.
fn word_series<'a, 't>(tokens: &'a [Token<'t>]) -> Vec<Vec<&'a Token<'t>>> {
    let is_separator = |at: usize| tokens.get(at).is_some_and(|it| it.is_any(&[",", "or", "and"]));
    let mut all = vec![Vec::new()];
    for (at, token) in tokens.iter().enumerate().filter(|&(at, _)| !is_separator(at)) {
        let before = at.wrapping_sub(1);
        let opens = is_separator(before)
            || tokens.get(before).is_some_and(|it| {
                it.is_any(&["(", ":", "{", "of", "be", "is", "are", "either", "as"])
            });
        let closes = is_separator(at + 1)
            || tokens.get(at + 1).is_none_or(|it| it.is_any(&[".", ")", "}", ";"]));
        match all.last_mut() {
            Some(series) if token.kind == TokenKind::Word && opens && closes => series.push(token),
            Some(series) if !series.is_empty() => all.push(Vec::new()),
            _ => {}
        }
    }
    all.retain(|series| series.len() >= 3);
    all
}
