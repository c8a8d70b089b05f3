//! The rule `stale-name`.

mod signature;
mod suspect;

use opbook_source::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use self::signature::{Signature, Vocabulary};
use self::suspect::Suspect;
use crate::scope::{Context, Doc, Role, Subject};
use crate::words::{self, Token, TokenKind, is_compound, is_identifier, listed, singular};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "stale-name",
    summary: "a name that reads as an argument but is none",
    level: Level::Warn,
    explanation: r#"
Arguments get renamed, and their descriptions stay behind. A name reads as an argument if it is
written `$name`, if it is called an operand or attribute, if it heads an item in a list of the
arguments, or if it is a compound such as `pad_value` that resembles an argument which the text
never names. Keywords of the op's syntax, enum cases, the names of other definitions, and names that
the sentence gives to something else, such as an instruction or an annotated op, pass. The
parameters of types and attributes, and the options of passes, are treated alike.
"#,
    bad: r#"
let arguments = (ins AnyType:$seed, I32Attr:$row_count);
let description = [{
  Sows `seed` in `row_total` rows.
}];
"#,
    good: r#"
let arguments = (ins AnyType:$seed, I32Attr:$row_count);
let description = [{
  Sows `seed` in `row_count` rows.
}];
"#,
    has_fix: false,
    check: Some(check),
};

/// Words after a name that say it is no argument.
const OTHER_NOUNS: &[&str] = &[
    "clause",
    "op",
    "operation",
    "function",
    "method",
    "helper",
    "intrinsic",
    "instruction",
    "transformation",
    "pass",
    "type",
    "template",
    "task",
    "system",
    "symbol",
    "keyword",
    "directive",
    "construct",
    "trait",
    "interface",
    "binding",
    "field",
    "member",
    "register",
    "variable",
    "dialect",
    "api",
    "call",
    "region",
    "block",
];

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let Some(signature) = Signature::of(subject) else { return };
    let mut vocabulary = None;
    let mut seen = FxHashSet::default();
    for doc in subject.docs.iter().filter(|doc| doc.role != Role::Group) {
        let argument_lists = argument_lists(doc, &signature);
        for (run, tokens) in doc.prose.runs().iter().zip(doc.tokens()) {
            let is_argument_item = run.list.is_some_and(|list| argument_lists.contains(&list));
            for sentence in words::sentences(&tokens) {
                for index in 0..sentence.len() {
                    let heads_item = is_argument_item && sentence[index].range == tokens[0].range;
                    let listed_here =
                        if heads_item { term(&tokens).map(|name| (name, Cue::Item)) } else { None };
                    let Some((name, cue)) =
                        listed_here.or_else(|| mention(doc, sentence, index, &signature))
                    else {
                        continue;
                    };
                    if signature.has(name, cue != Cue::Dollar) || !seen.insert((name, cue)) {
                        continue;
                    }
                    let vocabulary = vocabulary.get_or_insert_with(|| Vocabulary::of(subject));
                    let likely = signature.likely(name, vocabulary);
                    let suspect = Suspect { name, cue, likely, sentence, index };
                    if suspect.is_stale(cx, subject, &signature, vocabulary) {
                        seen.extend(
                            [Cue::Dollar, Cue::Item, Cue::Noun, Cue::Spelling]
                                .map(|cue| (name, cue)),
                        );
                        let message =
                            format!("`{}` has no {} `{name}`", subject.name, signature.noun);
                        found.push(doc.finding(sentence[index].range.clone(), message).with_help(
                            match likely {
                                Some(likely) => format!("did you mean `{likely}`?"),
                                None => format!(
                                    "it has {}",
                                    listed(signature.names.iter().copied(), "and")
                                ),
                            },
                        ));
                    }
                }
            }
        }
    }
}

/// Why a name reads as an argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cue {
    /// It is written `$name`.
    Dollar,
    /// It heads an item in a list of the arguments.
    Item,
    /// It is called an operand, an attribute or the like.
    Noun,
    /// It is spelt like an identifier rather than a word.
    Spelling,
}

/// The name that an item such as "`seed`: what to sow" is about.
fn term<'t>(tokens: &[Token<'t>]) -> Option<&'t str> {
    let [name, sign, ..] = tokens else { return None };
    let text = name.text.trim_start_matches('$');
    (name.kind == TokenKind::Code
        && sign.is_any(&[":", "-", "(", "is"])
        && text.len() <= 60
        && is_identifier(text))
    .then_some(text)
}

/// The starts of the lists in which at least two thirds of the items are about arguments.
fn argument_lists(doc: &Doc, signature: &Signature<'_>) -> FxHashSet<usize> {
    let mut counts: FxHashMap<usize, (usize, usize)> = FxHashMap::default();
    for (list, run) in doc.prose.runs().iter().filter_map(|run| Some((run.list?, run))) {
        if let Some(name) = term(&words::tokens(doc.text(), run)) {
            let (declared, all) = counts.entry(list).or_default();
            *declared += usize::from(signature.has(name, true));
            *all += 1;
        }
    }
    counts
        .into_iter()
        .filter(|(_, (declared, all))| declared * 3 >= all * 2)
        .map(|(list, _)| list)
        .collect()
}

/// The name at `index`, if it reads as an argument.
fn mention<'t>(
    doc: &Doc,
    sentence: &[Token<'t>],
    index: usize,
    signature: &Signature<'_>,
) -> Option<(&'t str, Cue)> {
    let token = &sentence[index];
    let (before, after) = (&doc.text()[..token.range.start], &doc.text()[token.range.end..]);
    let is_code = token.kind == TokenKind::Code;
    let name = token.text.trim_start_matches('$');
    let has_dollar = name.len() < token.text.len() || !is_code && before.ends_with('$');
    if !(3..=60).contains(&name.len()) || !(is_code || has_dollar || is_compound(name)) {
        return None;
    }
    let is_option = signature.noun == "option" && is_identifier(&name.replace('-', "_"));
    let next = sentence.get(index + 1).map_or(String::new(), |next| next.text.to_ascii_lowercase());
    let is_part = !is_code
        && (before.ends_with(['%', '@', '#', '!', ':', '.', '/', '^', '-', '<'])
            || after.starts_with(['(', '<', '[', '{', '/', '_', '$', '-'])
            || after.starts_with("::"));
    if !(is_identifier(name) || is_option)
        || is_part
        || name.ends_with('_')
        || OTHER_NOUNS.contains(&singular(&next))
    {
        return None;
    }
    if is_called_argument(sentence, index, signature) {
        Some((name, if has_dollar { Cue::Dollar } else { Cue::Noun }))
    } else if has_dollar {
        // A formula has a `$` that starts no name.
        let ends_formula = |it: &Token<'_>| {
            it.is("$") && !doc.text()[it.range.end..].starts_with(char::is_alphabetic)
        };
        // In a command line, such as `tool -to $parent`, it is the shell's.
        let is_option_value = index > 2
            && sentence[index - 3].is("-")
            && sentence[index - 3].range.end == sentence[index - 2].range.start
            && doc.text()[..sentence[index - 3].range.start].ends_with(' ');
        (is_code || !is_option_value && !sentence[index..].iter().take(100).any(ends_formula))
            .then_some((name, Cue::Dollar))
    } else {
        (is_compound(name) && signature.noun != "option").then_some((name, Cue::Spelling))
    }
}

/// "the `a` operand", "operand `a`", or "the `a`, `b` and `c` attributes" if one of them is one.
fn is_called_argument(sentence: &[Token<'_>], index: usize, signature: &Signature<'_>) -> bool {
    const LONGEST_SERIES: usize = 16;
    let is_noun = |at: usize| {
        sentence.get(at).is_some_and(|it| {
            it.kind == TokenKind::Word
                && signature.nouns.contains(&singular(&it.text.to_ascii_lowercase()))
        })
    };
    let in_series =
        |token: &&Token<'_>| token.kind == TokenKind::Code || token.is_any(&[",", "and", "or"]);
    let last =
        index + sentence[index + 1..].iter().take(LONGEST_SERIES).take_while(in_series).count();
    let first =
        index - sentence[..index].iter().rev().take(LONGEST_SERIES).take_while(in_series).count();
    let others =
        || (first..=last).filter(|&at| at != index && sentence[at].kind == TokenKind::Code);
    let fits_series =
        others().nth(1).is_none() || others().any(|at| signature.has(sentence[at].text, true));
    let is_last = last == index
        || sentence[last].kind == TokenKind::Code
            && sentence.get(last + 1).is_some_and(|it| it.text.ends_with('s'));
    // "the `width` parameter of the element type"
    let has_other_owner = sentence.get(last + 2).is_some_and(|it| it.is("of"))
        && !sentence[last + 2..]
            .iter()
            .take(3)
            .any(|it| it.is_any(&["this", "op", "operation", "pass"]));
    let follows_noun = index > 0
        && is_noun(index - 1)
        && !(index > 1 && sentence[index - 2].is_any(&["block", "region", "function"]));
    follows_noun || is_noun(last + 1) && is_last && fits_series && !has_other_owner
}
