//! The rule `copied-text`.

use opbook_ods::Op;
use opbook_source::{Diagnostic, Span, Text};

use crate::names::passages;
use crate::scope::{Context, Subject, finding};
use crate::words::{TokenKind, cased_like, folded, parts};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "copied-text",
    summary: "text taken from a sibling that still describes the sibling",
    level: Level::Warn,
    explanation: r#"
New ops start as copies of old ones. This finds a description that opens by naming another op as
its subject; a summary or first sentence that another op of the dialect has too, and that uses the
words of the other's name where the two names differ; and a summary that says the opposite of the
op's name, as "minimum" does for `max`. In the example, `farm.reap` has the same summary.
"#,
    bad: r#"
let summary = "Reaps a whole field";
"#,
    good: r#"
let summary = "Sows a whole field";
"#,
    has_fix: false,
    check: Some(check),
};

/// Short forms in names, and what prose says for them.
const SPELT_OUT: &[(&str, &str)] =
    &[("recv", "receive"), ("lt", "less"), ("gt", "greater"), ("shl", "left"), ("shr", "right")];

/// Parts of names that exclude each other.
const OPPOSITES: &[[&str; 2]] = &[
    ["min", "max"],
    ["read", "write"],
    ["load", "store"],
    ["send", "recv"],
    ["get", "set"],
    ["push", "pop"],
    ["ceil", "floor"],
    ["left", "right"],
    ["shl", "shr"],
    ["lt", "gt"],
    ["encode", "decode"],
    ["encrypt", "decrypt"],
    ["insert", "extract"],
    ["gather", "scatter"],
    ["leading", "trailing"],
    ["sin", "cos"],
];

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let Some(op) = subject.op() else { return };
    let finding = other_subject(cx, subject, op)
        .or_else(|| shared_passage(cx, op))
        .or_else(|| opposite(cx, op));
    found.extend(finding);
}

/// "The `exp` operation takes…" in the description of `exp2`.
pub(super) fn other_subject(
    cx: &Context<'_>,
    subject: &Subject<'_>,
    op: &Op,
) -> Option<Diagnostic> {
    let doc = subject.description();
    let tokens = doc.tokens().next()?;
    let start =
        tokens.iter().position(|token| !token.is_any(&["the", "an", "a", "this", "\"", "'"]))?;
    let name = &tokens[start];
    let noun = tokens[start + 1..].iter().find(|token| !token.is_any(&["\"", "'"]))?;
    let is_quoted = name.kind == TokenKind::Code
        || start > 0 && tokens[start - 1].is_any(&["\"", "'"])
        || name.text.contains('.');
    if !is_quoted || !noun.is_any(&["op", "ops", "operation", "operations"]) {
        return None;
    }
    let named = cx
        .known
        .op(name.text)
        .or_else(|| cx.known.op(&format!("{}.{}", op.dialect.name, name.text)));
    let is_own = |name: &str| {
        format!(".{}.", op.name.replace('_', "."))
            .contains(&format!(".{}.", name.replace('_', ".")))
    };
    let goes_on_to_own = tokens.iter().any(|token| token.text == op.name);
    // An op that models an intrinsic or another dialect's op may well open with that.
    let is_near =
        |other: &Op| other.dialect.name == op.dialect.name || other.mnemonic() == op.mnemonic();
    let has_own_prefix =
        name.text.strip_prefix(&op.dialect.name).is_some_and(|rest| rest.starts_with('.'));
    let mut tails =
        op.name.match_indices('.').map(|(at, _)| &op.name[at + 1..]).chain([op.name.as_str()]);
    let is_slip = name.text.len() < 200
        && tails.any(|tail| {
            tail.len() > 8
                && strsim::normalized_levenshtein(tail, name.text) >= 0.55
                && tail.ends_with(
                    &name.text[name.text.floor_char_boundary(name.text.len().saturating_sub(4))..],
                )
        });
    let is_other = named
        .map_or(has_own_prefix || is_slip && !name.text.starts_with("llvm."), |other| {
            is_near(other)
        });
    (is_other && !is_own(name.text) && !goes_on_to_own && folded(name.text) != folded(&op.name))
        .then(|| {
            let finding = doc.finding(
                name.range.clone(),
                format!("the description of `{}` calls it `{}`", op.name, name.text),
            );
            finding.with_help("if the text was copied, read the rest of it too")
        })
}

fn shared_passage<'m>(cx: &Context<'m>, op: &Op) -> Option<Diagnostic> {
    const MOST_SIBLINGS: usize = 12;
    let op = cx.known.op(&op.name)?;
    for (passage, text) in passages(op).into_iter().zip([&op.summary, &op.description]) {
        let place = locate(text, passage);
        let words = if passage.contains("://") { Vec::new() } else { parts(passage) };
        for other in cx.names().sharing(op, passage).iter().take(MOST_SIBLINGS) {
            let mut theirs = passages(other).into_iter().zip([&other.summary, &other.description]);
            let Some((twin, text)) = theirs.find(|(twin, _)| folded(twin) == folded(passage))
            else {
                continue;
            };
            // Text that both take from one place was written for both.
            let origin = locate(text, twin).filter(|&origin| Some(origin) != place);
            if let Some((origin, word)) = origin.zip(word_of_other(op, other, &words)) {
                let message = format!("this text of `{}` describes `{}`", op.name, other.name);
                let finding = finding(place, message).with_label(format!("it says \"{word}\""));
                return Some(
                    finding.with_related(origin, format!("`{}` has the same", other.name)),
                );
            }
        }
    }
    None
}

/// A summary that has the opposite of a word of the op's name, and not that word.
fn opposite(cx: &Context<'_>, op: &Op) -> Option<Diagnostic> {
    let [summary, sentence] = passages(op);
    let (own, words) = (parts(op.mnemonic()), parts(summary));
    let mut pairs = OPPOSITES.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
    pairs.find_map(|(part, other_part)| {
        if !own.iter().any(|it| it == part) || own.iter().any(|it| it == other_part) {
            return None;
        }
        let mnemonic = op
            .mnemonic()
            .replace(part, other_part)
            .replace(&cased_like("A", part), &cased_like("A", other_part));
        let other = cx
            .known
            .op(&format!("{}.{mnemonic}", op.dialect.name))
            .filter(|it| it.name != op.name)?;
        // As a noun, "set" or "store" says nothing of what the op does.
        let is_verb = matches!(other_part, "set" | "get" | "store" | "load" | "read" | "write");
        let said =
            spelling(other_part, &words[..if is_verb { words.len().min(1) } else { words.len() }]);
        if let (Some(word), None) = (said, spelling(part, &words)) {
            let message = format!("this text of `{}` describes `{}`", op.name, other.name);
            return Some(
                finding(locate(&op.summary, summary), message)
                    .with_label(format!("it says \"{word}\"")),
            );
        }
        // One comparison cannot define both. The later op is the likelier copy.
        let twin = passages(other)[1];
        let (place, origin) =
            (locate(&op.description, sentence)?, locate(&other.description, twin)?);
        let compares = sentence.contains(" < ") || sentence.contains(" > ");
        (compares
            && matches!(part, "min" | "max")
            && origin < place
            && sentence.split_whitespace().eq(twin.split_whitespace()))
        .then(|| {
            let message =
                format!("`{}` is defined by the same comparison as `{}`", op.name, other.name);
            finding(Some(place), message).with_related(origin, "one of the two is wrong")
        })
    })
}

fn locate(text: &Text, part: &str) -> Option<Span> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    text.locate(start..start + part.len())
}

/// The word that fits `other`'s name and not `op`'s, if no word does the opposite.
fn word_of_other(op: &Op, other: &Op, words: &[String]) -> Option<String> {
    let (own, theirs) = (parts(op.mnemonic()), parts(other.mnemonic()));
    let only = |these: &[String], those: &[String]| -> Vec<String> {
        these.iter().filter(|part| !those.contains(part)).cloned().collect()
    };
    let (only_own, only_theirs) = (only(&own, &theirs), only(&theirs, &own));
    let is_telling = |part: &&String| {
        // `v300` is the version of the hardware that both ops are for.
        let is_version = part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
        !is_version
            && !matches!(
                part.as_str(),
                "to" | "of" | "and" | "or" | "in" | "op" | "with" | "all" | "from"
            )
    };
    let is_parallel = only_own.len() == only_theirs.len() || own.len() - only_own.len() >= 2;
    // `fmt.literal` and `string.literal` do one thing in two places, and may say so alike.
    let is_namesake = op.name.rsplit('.').next() == other.name.rsplit('.').next();
    if is_namesake
        || only_own.is_empty()
        || !is_parallel
        || only_own.iter().filter(is_telling).any(|part| spelling(part, words).is_some())
    {
        return None;
    }
    // `castui` is a `cast`, and may be described as one.
    let is_foreign = |part: &&String| !only_own.iter().any(|own| own.contains(*part));
    let words: Vec<String> = words.iter().filter(|word| !own.contains(word)).cloned().collect();
    only_theirs.iter().filter(is_telling).filter(is_foreign).find_map(|part| spelling(part, &words))
}

/// The words that a part of a name stands for: "maximum" for `max`, "matrix vector" for `matvec`.
fn spelling(part: &str, words: &[String]) -> Option<String> {
    let long = SPELT_OUT.iter().find(|(short, _)| *short == part).map(|(_, long)| *long);
    let stem = part.strip_suffix('e').filter(|stem| stem.len() >= 3).unwrap_or(part);
    let single = words.iter().find(|word| {
        *word == part
            || stem.len() >= 3 && word.starts_with(stem)
            || long.is_some_and(|long| word.starts_with(long))
    });
    single.cloned().or_else(|| {
        let joins = |pair: &&[String]| {
            (3..part.len().saturating_sub(2))
                .any(|at| pair[0].starts_with(&part[..at]) && pair[1].starts_with(&part[at..]))
        };
        words.windows(2).find(joins).map(|pair| pair.join(" "))
    })
}
