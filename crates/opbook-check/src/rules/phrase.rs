//! The rule `phrase`.

use opbook_prose::Change;
use opbook_source::{Diagnostic, Safety};

use crate::scope::{Context, Doc, Subject};
use crate::words::{Token, TokenKind, cased_like};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "phrase",
    summary: "wrong idioms, and phrases that the project bans",
    level: Level::Warn,
    explanation: r#"
A short list of slips that no spelling checker sees, such as "exactly same" and "allows to". A
project adds its own in the configuration, each with or without a replacement. Case and line breaks
make no difference, and code is left alone.
"#,
    bad: r#"
let description = [{
  Sows exactly same rows as last year.
}];
"#,
    good: r#"
let description = [{
  Sows exactly the same rows as last year.
}];
"#,
    has_fix: true,
    check: Some(check),
};

/// Each with what to write instead.
const IDIOMS: &[(&str, &str)] = &[
    ("exactly same", "exactly the same"),
    ("as follow", "as follows"),
    ("as followed", "as follows"),
    ("as following:", "as follows:"),
    ("could of", "could have"),
    ("should of", "should have"),
    ("would of", "would have"),
    ("consists in", "consists of"),
    ("depends of", "depends on"),
    ("depending of", "depending on"),
    ("regardless if", "regardless of whether"),
    ("irregardless", "regardless"),
    ("in regards to", "with regard to"),
    ("with respects to", "with respect to"),
    ("more then", "more than"),
    ("less then", "less than"),
    ("greater then", "greater than"),
    ("larger then", "larger than"),
    ("smaller then", "smaller than"),
    ("rather then", "rather than"),
    ("other then", "other than"),
    ("it's own", "its own"),
    ("is consisted of", "consists of"),
    ("is equals to", "is equal to"),
    ("be equals to", "be equal to"),
    ("must to be", "must be"),
    ("can be use", "can be used"),
    ("is use to", "is used to"),
    ("does not has", "does not have"),
    ("an other", "another"),
];

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let idioms = IDIOMS.iter().map(|&(wrong, right)| (wrong, Some(right), false));
    let banned = cx
        .project
        .config()
        .phrases
        .iter()
        .map(|it| (it.banned.as_str(), it.replacement.as_deref(), true));
    // By the first letter, so that most words are compared with nothing.
    let mut by_letter: [Vec<_>; 32] = Default::default();
    for entry in banned.chain(idioms) {
        by_letter[letter(entry.0.trim_start())].push(entry);
    }
    for doc in &subject.docs {
        for tokens in doc.tokens() {
            for (index, token) in tokens.iter().enumerate() {
                let mut candidates = by_letter[letter(token.text)].iter();
                found.extend(candidates.find_map(|&(phrase, right, is_banned)| {
                    let end = index + spelt(phrase, &tokens[index..])?;
                    if !is_banned && is_right_before(phrase, tokens.get(end)) {
                        return None;
                    }
                    let last = &tokens[end - 1];
                    Some(report(
                        cx,
                        doc,
                        token.range.start..last.range.end,
                        (phrase, right),
                        is_banned,
                    ))
                }));
            }
        }
    }
}

/// "Reaping consists in cutting" and "as followed by" are good English.
fn is_right_before(phrase: &str, next: Option<&Token<'_>>) -> bool {
    next.is_some_and(|next| match phrase {
        "consists in" => next.text.ends_with("ing") || next.text.ends_with("ly"),
        "as followed" => next.is("by"),
        _ => false,
    })
}

fn letter(text: &str) -> usize {
    text.bytes().next().map_or(0, |byte| usize::from(byte % 32))
}

/// How many of `tokens` spell `phrase`, if the first ones do.
fn spelt(phrase: &str, tokens: &[Token<'_>]) -> Option<usize> {
    let mut rest = phrase.trim();
    for (index, token) in
        tokens.iter().enumerate().take_while(|(_, token)| token.kind != TokenKind::Code)
    {
        let (start, after) = rest.split_at_checked(token.text.len())?;
        let splits_word = token.kind == TokenKind::Word && after.starts_with(char::is_alphanumeric);
        if splits_word
            || !(start.eq_ignore_ascii_case(token.text)
                || !start.is_ascii() && start.to_lowercase() == token.text.to_lowercase())
        {
            return None;
        }
        rest = after.trim_start();
        if rest.is_empty() {
            let goes_on = tokens
                .get(index + 1)
                .is_some_and(|next| next.is("-") && next.range.start == token.range.end);
            return (!goes_on).then_some(index + 1);
        }
    }
    None
}

fn report(
    cx: &Context<'_>,
    doc: &Doc,
    range: std::ops::Range<usize>,
    (phrase, right): (&str, Option<&str>),
    is_banned: bool,
) -> Diagnostic {
    let message = if is_banned {
        format!("this project does not write \"{phrase}\"")
    } else {
        format!("\"{phrase}\" is not idiomatic")
    };
    let finding = doc.finding(range.clone(), message);
    let Some(right) = right else { return finding };
    let written = &doc.text()[range.clone()];
    let title = format!("write \"{right}\"");
    // Markup inside would be cut in half, and a replacement that holds the phrase never settles.
    let is_plain = written.split_whitespace().map(str::len).sum::<usize>()
        == phrase.split_whitespace().map(str::len).sum();
    let repeats = right.to_lowercase().contains(&phrase.to_lowercase());
    let follows_the =
        right.contains(" the ") && doc.text()[..range.start].trim_end().ends_with("the");
    let changes = (is_plain && !repeats && !follows_the)
        .then(|| Change::new(range, cased_like(written, right)));
    let has_other_reading = !is_banned && matches!(phrase, "consists in" | "other then");
    let safety = if has_other_reading { Safety::Unsafe } else { Safety::Safe };
    doc.with_changes(cx, finding.with_help(&title), &title, changes.as_slice(), safety)
}
