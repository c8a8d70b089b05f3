//! Claims about a region or a result that the op does not have.

use opbook_ods::Op;
use opbook_source::Diagnostic;

use super::Sentence;
use crate::scope::{Context, Role};
use crate::words::TokenKind;

const OP: &[&str] = &["op", "operation"];

pub(super) fn check(cx: &Context<'_>, op: &Op, sentence: &Sentence<'_>) -> Option<Diagnostic> {
    // Such ops speak of their parent, or of the ops that they transform, as "the op".
    let speaks_of_others =
        ["IsTerminator", "HasParent", "ParentOneOf"].iter().any(|it| op.has_trait(it))
            || ["transform", "pdl", "pdl_interp", "irdl"].contains(&op.dialect.name.as_str());
    if speaks_of_others || sentence.doc.role != Role::Description {
        return None;
    }
    sentence.tokens.iter().enumerate().find_map(|(at, token)| {
        let part = if token.is("region") && op.regions.is_empty() {
            "region"
        } else if token.is("result") && op.results.is_empty() {
            "result"
        } else {
            return None;
        };
        let is_claimed =
            is_own(op, sentence, at) || part == "region" && is_inherited(cx, op, sentence, at);
        is_claimed.then(|| {
            let finding =
                sentence.doc.finding(token.range.clone(), format!("`{}` has no {part}", op.name));
            finding.with_help("if the text was copied from another op, read the rest of it too")
        })
    })
}

/// "this op's region", "the result of this operation" and "this op has a single region".
fn is_own(op: &Op, sentence: &Sentence<'_>, at: usize) -> bool {
    let back = |steps: usize, words: &[&str]| sentence.has_at(at.wrapping_sub(steps), words);
    let is_this_op = |index: usize| {
        sentence.has_at(index, &["this"]) && sentence.has_at(index + 1, OP)
            || sentence.has_at(index, &["the"])
                && sentence.tokens.get(index + 1).is_some_and(|it| it.text == op.name)
                && sentence.has_at(index + 2, OP)
    };
    // An op without results may still have a result in the everyday sense, which goes somewhere.
    let is_effect = sentence.tokens.iter().any(|it| {
        it.is_any(&[
            "stored",
            "written",
            "stores",
            "writes",
            "placed",
            "undefined",
            "into",
            "in",
            "no",
            "not",
        ])
    });
    let is_possessed = back(1, &["op's", "operation's"]) && back(2, &["this"]);
    let is_followed = back(1, &["the"]) && sentence.has_at(at + 1, &["of"]) && is_this_op(at + 2);
    let article = if back(1, &["single"]) { 2 } else { 1 };
    let is_had = back(article, &["a", "one"])
        && back(article + 1, &["has", "contains", "produces", "returns"])
        && (is_this_op(0) || sentence.has_at(0, &["the"]) && sentence.has_at(1, OP))
        && at - article <= 4;
    (is_possessed || is_followed || is_had) && !is_effect
}

/// "the target region runs", said by `target_update` where it is `target` that has a region.
fn is_inherited(cx: &Context<'_>, op: &Op, sentence: &Sentence<'_>, at: usize) -> bool {
    let Some(owner) = sentence.tokens.get(at.wrapping_sub(1)) else { return false };
    let is_subject = sentence.has_at(at.wrapping_sub(2), &["the"])
        && sentence.has_at(at.wrapping_sub(3), &["then", ","])
        && sentence.has_at(at + 1, &["runs", "executes"]);
    is_subject
        && owner.kind == TokenKind::Word
        && op.mnemonic().strip_prefix(owner.text).is_some_and(|rest| rest.starts_with('_'))
        && cx
            .known
            .op(&format!("{}.{}", op.dialect.name, owner.text))
            .is_some_and(|it| !it.regions.is_empty())
}
