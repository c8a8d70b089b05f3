//! The rule `rejected-value`. It is a step over the whole run, so that a tool gets batches.

use std::ops::Range;

use opbook_judge::{Judge, JudgeId};
use opbook_ods::{Enum, Op, Slot};
use opbook_prose::RunKind;
use opbook_source::{Diagnostic, Severity};
use opbook_synth::{Claim, Synthesizer};
use rayon::prelude::*;

use crate::scope::{Context, Doc, Role, Subject};
use crate::words::{Token, TokenKind, folded, listed, parts, sentences, singular};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "rejected-value",
    summary: "an enum value that the description offers and the verifier refuses, or the reverse",
    level: Level::Deny,
    explanation: r#"
Each case that a description offers for an enum attribute is put into a valid instance of the op.
The finding is made if the verifier refuses it while other cases pass, and a search finds no other
instance that takes it. The verifier is that of `--opt`, or else opbook's own for the op, with the
constraints of its definition.

Prose that says a value is not allowed, or allowed only on some condition, is no offer. A refusal
that names a condition, such as a type or another attribute, is not reported.

Restrictions are tested too. "`release` must not be used" is a warning if the verifier takes
`release` while it refuses another case. In text that several ops share, "a read must not use
`release`" holds for the read alone. Where only C++ knows the cases and there is no `--opt`, a note
says that they were not checked.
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

/// Denials that forbid a value, where the others may only say what it does not do.
const PROHIBITIONS: &[&str] = &[
    "must",
    "never",
    "cannot",
    "can't",
    "invalid",
    "illegal",
    "forbidden",
    "disallowed",
    "prohibited",
    "allowed",
    "permitted",
    "rejected",
];

/// What an op's documentation says about the cases of one attribute.
#[derive(Default)]
struct Statements<'s> {
    /// Where each case is first offered, unless the text also restricts it.
    offered: Vec<CaseMention<'s>>,
    /// Where a case is forbidden without any condition.
    forbidden: Vec<CaseMention<'s>>,
}

/// A word of the prose that names a case.
struct CaseMention<'s> {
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
    let stated = cx.subjects.par_iter().flat_map_iter(|subject| {
        let attributes = subject
            .op()
            .into_iter()
            .flat_map(|op| (0..op.attributes.len()).map(move |at| (op, at)));
        attributes
            .map(move |(op, at)| (op, at, statements(cx, subject, op, &op.attributes[at])))
            .filter(|(.., it)| !it.offered.is_empty() || !it.forbidden.is_empty())
    });
    let mut claims = Vec::new();
    let mut texts = Vec::new();
    for (op, attribute, stated) in stated.collect::<Vec<_>>() {
        let Some(op) = context.definition(&op.name).filter(|it| it.origin == op.origin) else {
            continue;
        };
        let mut cases: Vec<usize> = stated.offered.iter().map(|it| it.case).collect();
        if !stated.forbidden.is_empty() {
            // Any case that is refused shows that the verifier looks at the attribute.
            let all = op.attributes[attribute].constraint.enumeration.iter();
            cases = all.flat_map(|it| 0..it.cases.len()).collect();
        }
        found.extend(unchecked(cx, context, op, attribute, &stated));
        claims.push(Claim { op, attribute, cases });
        texts.push(stated);
    }
    let mut last_claim = None;
    for refused in synthesizer.refused_cases(&claims) {
        let Claim { op, attribute, .. } = claims[refused.claim];
        let slot = &op.attributes[attribute];
        let Some(enumeration) = &slot.constraint.enumeration else { continue };
        let keyword = |case: usize| enumeration.cases[case].keyword.as_str();
        let judge = match &refused.judge {
            JudgeId::Embedded => "the verifier".into(),
            JudgeId::Tool(tool) => format!("`{tool}`"),
        };
        let help =
            format!("it takes {}", listed(refused.accepted.iter().map(|&it| keyword(it)), "and"));
        let Statements { offered, forbidden } = &texts[refused.claim];
        if let Some(mention) = offered.iter().find(|it| it.case == refused.case) {
            let message = format!(
                "`{}` refuses `{}` for `{}`, but its description offers it",
                op.name,
                keyword(refused.case),
                slot.name
            );
            let finding = mention.finding(Severity::Error, op, message);
            found.push(
                finding.with_note(format!("{judge} says: {}", refused.message)).with_help(&help),
            );
        }
        if last_claim.replace(refused.claim) == Some(refused.claim) {
            continue;
        }
        for mention in forbidden.iter().filter(|it| refused.accepted.contains(&it.case)) {
            let message = format!(
                "`{}` takes `{}` for `{}`, but its description forbids it",
                op.name,
                keyword(mention.case),
                slot.name
            );
            let note = format!(
                "{judge} refuses `{}`, so it does check the attribute",
                keyword(refused.case)
            );
            found.push(
                mention.finding(Severity::Warning, op, message).with_note(note).with_help(&help),
            );
        }
    }
}

impl CaseMention<'_> {
    fn finding(&self, severity: Severity, op: &Op, message: String) -> Diagnostic {
        let span = self.doc.prose.text().locate(self.range.clone()).or(op.origin.span);
        Diagnostic::new(severity, RULE.name, span, message).with_item(&op.name)
    }
}

/// A note, if only the op's C++ could tell whether the text is right.
fn unchecked(
    cx: &Context<'_>,
    context: &opbook_ir::Context,
    op: &Op,
    attribute: usize,
    stated: &Statements<'_>,
) -> Option<Diagnostic> {
    let has_tool = cx.settings.tool.as_deref().is_some_and(|tool| tool.knows(&op.dialect.name));
    if has_tool || !op.has_cpp_verifier || context.has_native_verifier(&op.name) {
        return None;
    }
    let name = &op.attributes[attribute].name;
    let message =
        format!("the values given for `{name}` were not checked against the C++ verifier");
    let finding =
        stated.offered.iter().chain(&stated.forbidden).next()?.finding(Severity::Note, op, message);
    Some(finding.with_help("`--opt` has the project's own tool check them"))
}

fn statements<'s>(
    cx: &Context<'_>,
    subject: &'s Subject<'_>,
    op: &Op,
    slot: &Slot,
) -> Statements<'s> {
    let mut stated = Statements::default();
    let Some(enumeration) = &slot.constraint.enumeration else { return stated };
    let is_twin = |other: &&Slot| other.name != slot.name && holds(other, enumeration);
    let twins: Vec<&Slot> = op.attributes.iter().filter(is_twin).collect();
    let is_own = |doc: &Doc| {
        doc.role == Role::Argument
            && doc.prose.text().home().is_some()
            && doc.prose.text().home() == slot.description.home()
    };
    let mut restricted = Vec::new();
    for doc in subject.docs.iter().filter(|doc| doc.role == Role::Description || is_own(doc)) {
        // What introduces a list holds for its items.
        let mut introduction: Vec<Token<'_>> = Vec::new();
        let runs = doc.prose.runs().iter().zip(doc.tokens());
        for (run, tokens) in runs.filter(|(run, _)| run.kind == RunKind::Paragraph) {
            let lead = if run.list.is_some() { &introduction[..] } else { &[] };
            let names = |slot: &Slot| {
                lead.iter().chain(&tokens).any(|it| folded(it.text) == folded(&slot.name))
            };
            let is_meant =
                is_own(doc) || twins.is_empty() || names(slot) && !twins.iter().any(|it| names(it));
            for sentence in sentences(&tokens) {
                for clause in clauses(sentence) {
                    let mention = |token: &Token<'_>| {
                        Some(CaseMention {
                            case: case_of(enumeration, token, doc)?,
                            doc,
                            range: token.range.clone(),
                        })
                    };
                    let mentions: Vec<CaseMention<'s>> =
                        clause.iter().filter_map(mention).collect();
                    let Some(first) = mentions.first() else { continue };
                    let is_item =
                        !lead.is_empty() && first.range.start <= tokens[0].range.start + 1;
                    let is_series = mentions.len() > 1 && has(clause, &["or"]);
                    let has_condition = is_conditional(sentence) || is_conditional(lead);
                    if !denies(clause) && !denies(lead) && !has_condition {
                        if is_meant && (is_item || is_series || has(clause, OFFERS)) {
                            stated.offered.extend(mentions);
                        }
                    } else if !is_about_sibling(cx, op, enumeration, clause) {
                        restricted.extend(mentions.iter().map(|it| it.case));
                        if is_meant && !has_condition && forbids_outright(clause, &mentions) {
                            stated.forbidden.extend(mentions);
                        }
                    }
                }
            }
            if run.list.is_none() {
                introduction = sentences(&tokens).last().unwrap_or_default().to_vec();
            }
        }
    }
    stated.offered.retain(|it| !restricted.contains(&it.case));
    stated.offered.sort_by_key(|it| it.case);
    stated.offered.dedup_by_key(|it| it.case);
    stated
}

fn holds(slot: &Slot, enumeration: &Enum) -> bool {
    slot.constraint.enumeration.as_ref().is_some_and(|it| it.name == enumeration.name)
}

/// Whether a clause names another op with this enum, by a word that tells the two apart, and does
/// not name `op` so. "A write must not…" is about `atomic.write`, also in the text of `atomic.read`.
fn is_about_sibling(cx: &Context<'_>, op: &Op, enumeration: &Enum, clause: &[Token<'_>]) -> bool {
    let words = clause.iter().filter(|token| enumeration.case(token.text).is_none());
    let said: Vec<String> = words.flat_map(|token| parts(token.text)).collect();
    let own = parts(op.mnemonic());
    let names = |these: &[String], those: &[String]| {
        let mut telling = these.iter().filter(|part| part.len() >= 3 && !those.contains(part));
        telling.any(|part| said.iter().any(|word| word == part || singular(word) == part))
    };
    let siblings = cx.known.ops.iter().filter(|other| {
        other.dialect.name == op.dialect.name
            && other.attributes.iter().any(|it| holds(it, enumeration))
    });
    siblings
        .map(|other| parts(other.mnemonic()))
        .any(|other| names(&other, &own) && !names(&own, &other))
}

/// "must not use `a` or `b`" or "`a` is not allowed", with nothing that narrows it.
fn forbids_outright(clause: &[Token<'_>], mentions: &[CaseMention<'_>]) -> bool {
    let narrows = [
        "with", "without", "together", "combined", "both", "only", "other", "than", "except",
        "same",
    ];
    let last = mentions.last().map_or(0, |it| it.range.end);
    let tail = clause.iter().filter(|token| token.range.start >= last);
    denies(clause)
        && has(clause, PROHIBITIONS)
        && !has(clause, &narrows)
        && !tail.into_iter().any(|token| token.is_any(&["for", "on", "in", "and"]))
}

/// A plain word counts only if it could hardly be English, or stands in quotes.
fn case_of(enumeration: &Enum, token: &Token<'_>, doc: &Doc) -> Option<usize> {
    let is_quoted = doc.text()[..token.range.start].ends_with(['"', '\'']);
    let is_value = token.kind == TokenKind::Code
        || token.kind == TokenKind::Word && (is_quoted || token.text.contains('_'));
    if !is_value {
        return None;
    }
    let text = token.text.trim_matches(['"', '\'']);
    let cases = || enumeration.cases.iter();
    cases()
        .position(|it| it.keyword == text)
        .or_else(|| cases().position(|it| it.keyword.eq_ignore_ascii_case(text)))
}

/// "A read cannot have `a`, and a write cannot have `b`" has two, since each part has a denial.
fn clauses<'a, 't>(sentence: &'a [Token<'t>]) -> Vec<&'a [Token<'t>]> {
    let mut clauses = Vec::new();
    for mut rest in sentence.chunk_by(|before, next| !starts_clause(before, next)) {
        while let Some(at) = (1..rest.len().saturating_sub(1)).find(|&at| {
            let is_joint =
                rest[at].is_any(&["and", "while"]) && rest[at + 1].kind == TokenKind::Word;
            is_joint && denies(&rest[..at]) && denies(&rest[at..])
        }) {
            clauses.push(&rest[..at]);
            rest = &rest[at + 1..];
        }
        clauses.push(rest);
    }
    clauses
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
