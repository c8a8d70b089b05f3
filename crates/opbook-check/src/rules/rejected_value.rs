//! The rule `rejected-value`. It is a step over the whole run, so that a tool gets batches.

use std::ops::Range;

use opbook_judge::Embedded;
use opbook_ods::{Enum, Op, Slot};
use opbook_prose::RunKind;
use opbook_source::Diagnostic;
use opbook_synth::{Claim, Synthesizer};
use rayon::prelude::*;

use crate::scope::{Context, Doc, Role, Subject};
use crate::words::{Token, TokenKind, folded, listed, sentences};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "rejected-value",
    summary: "an enum value that the description offers and the verifier refuses",
    level: Level::Deny,
    explanation: r#"
Each case that a description offers for an enum attribute is put into a valid instance of the op.
The finding is made if the verifier refuses it while other cases pass, and a search finds no other
instance that takes it. The verifier is that of `--opt`, or else opbook's own for the op, with the
constraints of its definition.

Prose that says a value is not allowed, or allowed only on some condition, is no offer. A refusal
that names a condition, such as a type or another attribute, is not reported.
"#,
    bad: r#"
let arguments = (ins ConfinedAttr<Farm_SeasonAttr, [IntMaxValue<1>]>:$season);
let description = [{
  `season` is one of `spring`, `summer` or `autumn`.
}];
"#,
    good: r#"
let arguments = (ins ConfinedAttr<Farm_SeasonAttr, [IntMaxValue<1>]>:$season);
let description = [{
  `season` is `spring` or `summer`, but never `autumn`.
}];
"#,
    has_fix: false,
    check: None,
};

/// Words that make a clause an offer of the values in it.
const OFFERS: &[&str] = &[
    "can",
    "may",
    "either",
    "one",
    "allowed",
    "accepts",
    "accepted",
    "supported",
    "supports",
    "valid",
    "legal",
    "permitted",
    "possible",
    "values",
    "takes",
    "choose",
    "options",
    "available",
];

const DENIALS: &[&str] = &[
    "not",
    "no",
    "never",
    "neither",
    "nor",
    "cannot",
    "except",
    "excluding",
    "than",
    "invalid",
    "illegal",
    "unsupported",
    "forbidden",
    "forbids",
    "disallowed",
    "disallows",
    "prohibited",
    "rejected",
    "rejects",
    "refused",
    "refuses",
    "error",
    "reserved",
    "removed",
    "unimplemented",
];

const CONDITIONS: &[&str] =
    &["if", "when", "unless", "since", "under", "future", "will", "would", "unlike", "whereas"];

/// A word of the prose that names a case.
struct Mention<'s> {
    case: usize,
    doc: &'s Doc,
    range: Range<usize>,
}

pub(crate) fn check<'c>(
    cx: &Context<'_>,
    context: &'c opbook_ir::Context,
    synthesizer: &Synthesizer<'c>,
    found: &mut Vec<Diagnostic>,
) {
    if cx.settings.level(&RULE) == Level::Allow {
        return;
    }
    let offered = cx.subjects.par_iter().flat_map_iter(|subject| {
        let attributes = subject
            .op()
            .into_iter()
            .flat_map(|op| (0..op.attributes.len()).map(move |at| (op, at)));
        attributes
            .map(move |(op, at)| (op, at, offers(subject, op, &op.attributes[at])))
            .filter(|(.., it)| !it.is_empty())
    });
    let (mut claims, mut mentions) = (Vec::new(), Vec::new());
    for (op, attribute, offers) in offered.collect::<Vec<_>>() {
        if let Some(op) = context.definition(&op.name).filter(|it| it.origin == op.origin) {
            claims.push(Claim { op, attribute, cases: offers.iter().map(|it| it.case).collect() });
            mentions.push(offers);
        }
    }
    for refused in synthesizer.refused_cases(&claims) {
        let Claim { op, attribute, .. } = claims[refused.claim];
        let slot = &op.attributes[attribute];
        let mention = mentions[refused.claim].iter().find(|it| it.case == refused.case);
        let Some((mention, enumeration)) = mention.zip(slot.constraint.enumeration.as_ref()) else {
            continue;
        };
        let keyword = |case: usize| enumeration.cases[case].keyword.as_str();
        let message = format!(
            "`{}` refuses `{}` for `{}`, but its description offers it",
            op.name,
            keyword(refused.case),
            slot.name
        );
        let span = mention.doc.prose.text().locate(mention.range.clone()).or(op.origin.span);
        let mut finding = Diagnostic::error(RULE.name, span, message).with_item(&op.name);
        let judge = if refused.judge == Embedded::NAME {
            "the verifier".into()
        } else {
            format!("`{}`", refused.judge)
        };
        finding.notes.push(format!("{judge} says: {}", refused.message));
        found.push(finding.with_help(format!(
            "it takes {}",
            listed(refused.accepted.iter().map(|&it| keyword(it)), "and")
        )));
    }
}

/// Where each case is first offered for `slot`, unless the text also restricts it.
fn offers<'s>(subject: &'s Subject<'_>, op: &Op, slot: &Slot) -> Vec<Mention<'s>> {
    let Some(enumeration) = &slot.constraint.enumeration else { return Vec::new() };
    let is_twin = |other: &&Slot| {
        other.name != slot.name
            && other.constraint.enumeration.as_ref().is_some_and(|it| it.name == enumeration.name)
    };
    let twins: Vec<&Slot> = op.attributes.iter().filter(is_twin).collect();
    let is_own = |doc: &Doc| {
        doc.role == Role::Argument
            && doc.prose.text().home().is_some()
            && doc.prose.text().home() == slot.description.home()
    };
    let (mut offered, mut restricted) = (Vec::<Mention<'s>>::new(), Vec::new());
    for doc in subject.docs.iter().filter(|doc| doc.role == Role::Description || is_own(doc)) {
        // What introduces a list holds for its items.
        let mut introduction: Vec<Token<'_>> = Vec::new();
        for (run, tokens) in doc
            .prose
            .runs()
            .iter()
            .zip(doc.tokens())
            .filter(|(run, _)| run.kind == RunKind::Paragraph)
        {
            let lead = if run.list.is_some() { &introduction[..] } else { &[] };
            let names = |slot: &Slot| {
                lead.iter().chain(&tokens).any(|it| folded(it.text) == folded(&slot.name))
            };
            let is_meant =
                is_own(doc) || twins.is_empty() || names(slot) && !twins.iter().any(|it| names(it));
            for sentence in sentences(&tokens) {
                for clause in sentence.chunk_by(|before, next| !starts_clause(before, next)) {
                    let cases: Vec<(usize, &Token<'_>)> = clause
                        .iter()
                        .filter_map(|it| Some((case_of(enumeration, it, doc)?, it)))
                        .collect();
                    let is_item = !lead.is_empty()
                        && cases
                            .first()
                            .is_some_and(|(_, it)| it.range.start <= tokens[0].range.start + 1);
                    let is_series = cases.len() > 1 && has(clause, &["or"]);
                    if denies(clause)
                        || denies(lead)
                        || is_conditional(sentence)
                        || is_conditional(lead)
                    {
                        restricted.extend(cases.iter().map(|(case, _)| *case));
                    } else if is_meant && (is_item || is_series || has(clause, OFFERS)) {
                        offered.extend(cases.iter().map(|(case, it)| Mention {
                            case: *case,
                            doc,
                            range: it.range.clone(),
                        }));
                    }
                }
            }
            if run.list.is_none() {
                introduction = sentences(&tokens).last().unwrap_or_default().to_vec();
            }
        }
    }
    offered.retain(|it| !restricted.contains(&it.case));
    offered.sort_by_key(|it| it.case);
    offered.dedup_by_key(|it| it.case);
    offered
}

/// A plain word counts only if it could hardly be English, or stands in quotes.
fn case_of(enumeration: &Enum, token: &Token<'_>, doc: &Doc) -> Option<usize> {
    let is_quoted = doc.text()[..token.range.start].ends_with(['"', '\'']);
    let is_value = token.kind == TokenKind::Code
        || token.kind == TokenKind::Word && (is_quoted || token.text.contains('_'));
    let text = Some(token.text.trim_matches(['"', '\''])).filter(|_| is_value)?;
    let cases = || enumeration.cases.iter();
    cases()
        .position(|it| it.keyword == text)
        .or_else(|| cases().position(|it| it.keyword.eq_ignore_ascii_case(text)))
}

fn starts_clause(before: &Token<'_>, next: &Token<'_>) -> bool {
    next.is_any(&["but", ";", "except", "excluding", "however"])
        || before.is_any(&[",", "("]) && next.is_any(&["not", "never"])
}

fn has(tokens: &[Token<'_>], words: &[&str]) -> bool {
    tokens.iter().any(|token| token.is_any(words))
}

fn denies(tokens: &[Token<'_>]) -> bool {
    has(tokens, DENIALS)
        || tokens.iter().any(|token| token.kind == TokenKind::Word && token.text.ends_with("n't"))
}

/// A version or a flag is a condition too.
fn is_conditional(tokens: &[Token<'_>]) -> bool {
    let is_version = |text: &str| {
        text.contains('.')
            && text.bytes().all(|it| it == b'.' || it.is_ascii_digit())
            && text.len() > 1
    };
    // "If present, `order` is one of …" restricts nothing.
    let is_idle = |at: usize| {
        tokens[at + 1..]
            .iter()
            .take(3)
            .any(|it| it.is_any(&["present", "given", "specified", "provided"]))
    };
    tokens.iter().enumerate().any(|(at, it)| {
        it.is_any(CONDITIONS) && !is_idle(at) || is_version(it.text) || it.text.starts_with("--")
    })
}
