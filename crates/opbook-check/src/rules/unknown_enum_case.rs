//! The rule `unknown-enum-case`.

use std::ops::Range;

use opbook_ods::{Definition, Enum};
use opbook_source::{Diagnostic, nearest};

use crate::scope::{Context, Doc, Subject};
use crate::words::{Token, TokenKind, folded, is_identifier, listed};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unknown-enum-case",
    summary: "a listed value that the enum lacks",
    level: Level::Warn,
    explanation: r#"
Where prose lists values, most of which are cases of an enum that the definition uses, the others
should be cases too. A list is a series in backticks or quotes, or a bullet list with one such value
in each item. In the example, the enum's cases are `spring`, `summer` and `autumn`.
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
    for doc in subject.docs.iter().filter(|_| !enums.is_empty()) {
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

struct Value<'t> {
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
fn value<'t>(tokens: &[Token<'t>]) -> Option<(Value<'t>, usize)> {
    let (token, length) = match tokens {
        [code, ..] if code.kind == TokenKind::Code => (code, 1),
        [open, word, close, ..] if open.is_any(&["\"", "'"]) && close.text == open.text => {
            (word, 3)
        }
        _ => return None,
    };
    let text = token.text.trim_matches(['"', '\'']);
    let start = token.range.start + token.text.find(text)?;
    is_identifier(text).then(|| (Value { text, range: start..start + text.len() }, length))
}

/// Series within a sentence, and the values of bullet lists.
fn lists(doc: &Doc) -> Vec<Vec<Value<'_>>> {
    const LONGEST: usize = 200;
    let mut lists = Vec::new();
    let mut bullets: Vec<(usize, Value<'_>)> = Vec::new();
    for (run, tokens) in doc.prose.runs().iter().zip(doc.tokens()) {
        let mut series = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            let (found, length) =
                value(&tokens[at..]).map_or((None, 1), |(value, length)| (Some(value), length));
            match found {
                Some(value) => series.push(value),
                None if tokens[at].is_any(&[",", "or", "and", "/", "|"]) => {}
                None => lists.push(std::mem::take(&mut series)),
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
    bullets.sort_by_key(|(list, _)| *list);
    let mut last = None;
    for (list, value) in bullets {
        if last.replace(list) != Some(list) {
            lists.push(Vec::new());
        }
        lists
            .last_mut()
            .into_iter()
            .for_each(|values| values.push(Value { text: value.text, range: value.range.clone() }));
    }
    lists.retain(|list| (2..=LONGEST).contains(&list.len()));
    lists
}
