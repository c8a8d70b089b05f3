//! The rule `misspelling`.

use opbook_prose::Change;
use opbook_source::{Diagnostic, Safety};

use crate::scope::{Context, Doc, Subject};
use crate::typos;
use crate::words::{Token, cased_like, folded, listed, parts};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "misspelling",
    summary: "known typos and doubled words",
    level: Level::Warn,
    explanation: r#"
Only words on a list of known misspellings are reported, so jargon passes. Code, names, capitalised
words inside a sentence and words that the dialects use as names are left alone. To accept a word,
list it under `words` in the configuration. Where the typo is as near to another word as to
the listed one, as "involed" is to "invoked" and "involved", the fix is unsafe.
"#,
    bad: r#"
let description = [{
  Sows the the field in seperate rows.
}];
"#,
    good: r#"
let description = [{
  Sows the field in separate rows.
}];
"#,
    has_fix: true,
    check: Some(check),
};

/// Words that are right twice in a row.
const REPEATABLE: &[&str] = &["that", "had", "long", "very", "many", "is", "do", "bar", "foo"];

/// On the list of misspellings, but terms of this field.
const JARGON: &[&str] = &["inout", "inouts", "statics", "subtile", "subtiles"];

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    for doc in &subject.docs {
        for tokens in doc.tokens() {
            for (index, token) in
                tokens.iter().enumerate().filter(|(_, token)| token.is_plain(doc.text()))
            {
                let before = index.checked_sub(1).map(|index| &tokens[index]);
                found.extend(typo(cx, subject, doc, token, before));
                found.extend(before.and_then(|before| doubled(cx, doc, before, token)));
            }
        }
    }
}

fn typo(
    cx: &Context<'_>,
    subject: &Subject<'_>,
    doc: &Doc,
    token: &Token<'_>,
    before: Option<&Token<'_>>,
) -> Option<Diagnostic> {
    let word = token.text;
    let corrections = typos::corrections(word).filter(|list| !list.is_empty())?;
    let lower = word.to_lowercase();
    let starts_sentence = before.is_none_or(|before| before.is_any(&[".", ":"]));
    let is_name = word != lower && (!starts_sentence || word != cased_like(word, &lower));
    let is_short = word.len() < 4 && !matches!(lower.as_str(), "teh" | "hte" | "adn" | "nad");
    let is_fragment = doc.text()[token.range.end..].starts_with(['-', '(']) && word.len() < 6;
    let mut own_names = subject
        .op()
        .into_iter()
        .flat_map(|op| op.slots())
        .map(|slot| slot.name.as_str())
        .chain([subject.name.as_str()]);
    if is_name
        || is_short
        || is_fragment
        || lower.ends_with("tions") && corrections == [&lower[..lower.len() - 1]]
        || JARGON.contains(&lower.as_str())
        || cx.project.config().words.iter().any(|accepted| accepted.eq_ignore_ascii_case(word))
        || cx.names().is_thing(&folded(word))
        || own_names.any(|name| parts(name).contains(&lower))
    {
        return None;
    }
    let mut readings: Vec<String> = corrections.iter().map(|&it| it.to_owned()).collect();
    if let [listed] = corrections[..] {
        readings.extend(typos::other_readings(&lower, listed));
    }
    let choices = listed(readings.iter().map(String::as_str), "or");
    let finding =
        doc.finding(token.range.clone(), format!("`{word}` is a misspelling of {choices}"));
    if corrections.len() > 1 {
        return Some(finding);
    }
    let right = cased_like(word, corrections[0]);
    let safety = if readings.len() == 1 { Safety::Safe } else { Safety::Unsafe };
    let change = Change::new(token.range.clone(), &right);
    Some(doc.with_changes(cx, finding, &format!("write `{right}`"), &[change], safety))
}

fn doubled(
    cx: &Context<'_>,
    doc: &Doc,
    first: &Token<'_>,
    second: &Token<'_>,
) -> Option<Diagnostic> {
    let text = doc.text();
    if !first.is(second.text) || !first.is_plain(text) {
        return None;
    }
    let gap = &text[first.range.end..second.range.start];
    let is_compound =
        text[..first.range.start].ends_with('-') || text[second.range.end..].starts_with('-');
    let is_lower = second.text.chars().all(char::is_lowercase);
    let is_letter = second.text.len() == 1 && first.text != "a";
    if !matches!(gap.trim_matches(' '), "" | "\n")
        || is_compound
        || !is_lower
        || is_letter
        || REPEATABLE.contains(&second.text)
    {
        return None;
    }
    // Nouns are often right twice ("the result type type", "a Vector vector"); these never are.
    const FUNCTION_WORDS: &[&str] = &[
        "a", "an", "and", "are", "as", "at", "be", "by", "can", "for", "from", "has", "have", "if",
        "in", "into", "is", "it", "its", "may", "must", "not", "of", "on", "or", "should", "the",
        "then", "this", "to", "when", "which", "will", "with",
    ];
    let is_sure = FUNCTION_WORDS.contains(&second.text);
    if !is_sure && (first.text != second.text || cx.names().is_thing(second.text)) {
        return None;
    }
    let finding = doc.finding(
        first.range.start..second.range.end,
        format!("the word `{}` is doubled", second.text),
    );
    let surplus = if gap.contains('\n') && text[second.range.end..].starts_with(' ') {
        second.range.start..second.range.end + 1
    } else {
        first.range.end..second.range.end
    };
    let safety = if is_sure { Safety::Safe } else { Safety::Unsafe };
    Some(doc.with_changes(cx, finding, "remove one", &[Change::new(surplus, "")], safety))
}
