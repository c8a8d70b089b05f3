//! Claims about default values.

use std::ops::Range;

use opbook_ods::Enum;
use opbook_prose::Change;
use opbook_source::{Diagnostic, Safety};

use super::{Named, Sentence};
use crate::scope::Context;
use crate::words::{TokenKind, folded, parts};

/// A default, as far as prose and C++ can be compared.
#[derive(Clone, Debug, PartialEq)]
enum DefaultValue {
    Truth(bool),
    Number(f64),
    /// A string or an enum case.
    Name(String),
}

pub(super) fn check(cx: &Context<'_>, sentence: &Sentence<'_>) -> Option<Diagnostic> {
    let at = sentence.tokens.iter().position(|it| it.is_any(&["default", "defaults"]))?;
    let named = holder(sentence, at)?;
    let (range, is_quoted) = stated(sentence, at, named)?;
    let written = &sentence.doc.text()[range.clone()];
    let (code, enumeration) = match named {
        Named::Attribute(slot) => {
            (slot.constraint.default_value.as_deref()?, slot.constraint.enumeration.as_deref())
        }
        Named::Option(option) => (option.default_value.as_str(), None),
        Named::Operand(_) => return None,
    };
    let actual = of_cpp(code, enumeration)?;
    let claimed = of_prose(written, is_quoted, &actual, enumeration)?;
    // Such a number often means "work it out", and the text then gives the outcome.
    let is_placeholder = match actual {
        DefaultValue::Number(0.0) => explains_zero(sentence.doc.text()),
        DefaultValue::Number(number) => number < 0.0,
        _ => false,
    };
    let shown = match actual {
        DefaultValue::Truth(truth) if claimed != actual => truth.to_string(),
        DefaultValue::Number(number) if claimed != actual && !is_placeholder => number.to_string(),
        DefaultValue::Name(name) if !matches!(&claimed, DefaultValue::Name(it) if folded(it) == folded(&name)) => {
            name
        }
        _ => return None,
    };
    let message = format!("the default of `{}` is `{shown}`, not `{written}`", named.name());
    let finding = named.cited(sentence.doc.finding(range.clone(), message));
    // It may be the definition that is wrong.
    let change = Change::new(range, &shown);
    Some(sentence.doc.with_changes(
        cx,
        finding,
        &format!("write `{shown}`"),
        &[change],
        Safety::Unsafe,
    ))
}

fn explains_zero(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    words.any(|word| matches!(word, "0" | "zero" | "Zero" | "unset" | "auto" | "automatically"))
}

/// Whose default the word at `at` is about: the only thing that the sentence names, or its topic.
fn holder<'a>(sentence: &Sentence<'a>, at: usize) -> Option<Named<'a>> {
    match sentence.mentions[..] {
        [] => sentence.topic,
        [(index, named)] => {
            let is_topic = sentence.topic.is_none_or(|topic| topic.name() == named.name());
            let follows_of = sentence.has_at(sentence.neighbours(index).0, &["of", "for"]);
            let is_condition =
                sentence.has_at(sentence.neighbours(index).0, &["if", "when", "with"]);
            (is_topic && !is_condition && (index < at || follows_of)).then_some(named)
        }
        _ => None,
    }
}

/// The value in "defaults to 7", "the default value is 7", "(default: 7)" or "7 by default", and
/// whether it stands in quotes or backticks.
fn stated(sentence: &Sentence<'_>, at: usize, named: Named<'_>) -> Option<(Range<usize>, bool)> {
    let tokens = sentence.tokens;
    if sentence.has_at(at.wrapping_sub(1), &["by"]) {
        let value = tokens.get(at.checked_sub(2)?)?;
        // "Caching is on by default" may be said of an option that turns it off.
        let is_negative = parts(named.name()).iter().any(|it| {
            matches!(
                it.as_str(),
                "no" | "not" | "disable" | "disabled" | "skip" | "without" | "ignore"
            )
        });
        let is_of_holder = at == 2
            || sentence.has_at(at.wrapping_sub(3), &["(", ","])
            || sentence.has_at(at.wrapping_sub(3), &["is"])
                && (sentence
                    .has_at(at.wrapping_sub(4), &["it", "this", "option", "attribute", "flag"])
                    || sentence.mentions.iter().any(|(index, _)| index + 4 == at));
        let is_word_for_truth = !value.is_any(&["true", "false"]) && value.kind == TokenKind::Word;
        let is_clear = is_of_holder && !(is_negative && is_word_for_truth);
        return is_clear.then(|| (value.range.clone(), value.kind == TokenKind::Code));
    }
    let mut next = at + 1;
    next += usize::from(sentence.has_at(next, &["value"]));
    if let Some(&(index, _)) = sentence.mentions.iter().find(|(index, _)| *index > at) {
        next = sentence.neighbours(index).1;
    }
    let is_bracketed = sentence.has_at(at.wrapping_sub(1), &["("]);
    if sentence.has_at(next, &["is", "to", ":", "="]) {
        next += 1;
    } else if !is_bracketed {
        return None;
    }
    let has_quotes = sentence.has_at(next, &["\"", "'"]);
    next += usize::from(has_quotes);
    let start = tokens.get(next)?.range.start;
    next += usize::from(sentence.has_at(next, &["-"]));
    let value = tokens.get(next)?;
    // Anything more may be a condition or a formula: "1 for floats", "2 * rank".
    let after = next + 1 + usize::from(has_quotes);
    let is_all = after >= tokens.len()
        || sentence.has_at(after, &[")"])
        || sentence.has_at(after, &["."]) && after + 1 == tokens.len()
        || sentence.has_at(after, &["if", "when"])
            && sentence.has_at(after + 1, &["not", "omitted", "absent", "unspecified", "unset"]);
    is_all.then_some((start..value.range.end, has_quotes || value.kind == TokenKind::Code))
}

fn of_cpp(code: &str, enumeration: Option<&Enum>) -> Option<DefaultValue> {
    let code = code.rsplit("*/").next().unwrap_or(code).trim();
    if let Some(enumeration) = enumeration {
        let symbol = code.rsplit("::").next()?;
        let case = enumeration.cases.iter().find(|case| case.symbol == symbol)?;
        return Some(DefaultValue::Name(case.keyword.clone()));
    }
    if let Some(string) = code.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        return (!string.is_empty() && !string.contains(['"', ' ']))
            .then(|| DefaultValue::Name(string.into()));
    }
    match code {
        "true" | "false" => Some(DefaultValue::Truth(code == "true")),
        _ => number(code.trim_end_matches(['f', 'u', 'l', 'U', 'L'])).map(DefaultValue::Number),
    }
}

/// `written` as a value of the kind that `actual` has, if it plainly is one.
fn of_prose(
    written: &str,
    is_quoted: bool,
    actual: &DefaultValue,
    enumeration: Option<&Enum>,
) -> Option<DefaultValue> {
    let written = written.trim_matches(['"', '\'']);
    match (actual, enumeration) {
        (DefaultValue::Truth(_), _) => match written.to_ascii_lowercase().as_str() {
            "true" | "on" | "enabled" => Some(DefaultValue::Truth(true)),
            "false" | "off" | "disabled" => Some(DefaultValue::Truth(false)),
            _ => None,
        },
        (DefaultValue::Number(_), _) => number(written).map(DefaultValue::Number),
        (DefaultValue::Name(_), Some(enumeration)) => {
            let spells = |name: &str| folded(name) == folded(written);
            let case =
                enumeration.cases.iter().find(|it| spells(&it.keyword) || spells(&it.symbol))?;
            Some(DefaultValue::Name(case.keyword.clone()))
        }
        (DefaultValue::Name(_), None) => {
            (is_quoted && !written.contains(' ')).then(|| DefaultValue::Name(written.into()))
        }
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
