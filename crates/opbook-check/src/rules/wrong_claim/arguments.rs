//! Claims about the kind of an argument, and about whether it may be left out.

use opbook_ods::{Arity, Op, Slot};
use opbook_prose::Change;
use opbook_source::{Diagnostic, Safety};

use super::{Named, Sentence};
use crate::scope::Context;
use crate::words::{TokenKind, cased_like, folded};

const NOUNS: &[&str] = &["operand", "attribute", "argument", "parameter", "property"];

pub(super) fn check(
    cx: &Context<'_>,
    op: &Op,
    sentence: &Sentence<'_>,
    found: &mut Vec<Diagnostic>,
) {
    for &(index, named) in &sentence.mentions {
        if !is_of_another(op, sentence, index) {
            let claims =
                [kind(cx, op, sentence, index, named), presence(op, sentence, index, named)];
            found.extend(claims.into_iter().flatten().map(|finding| named.cited(finding)));
        }
    }
}

/// As in "the `size` attribute of the parent" and "the callee's `size` attribute".
fn is_of_another(op: &Op, sentence: &Sentence<'_>, index: usize) -> bool {
    let (before, after) = sentence.neighbours(index);
    let is_possessed = sentence
        .tokens
        .get(before)
        .is_some_and(|it| it.text.ends_with("'s") && !it.is_any(&["op's", "operation's"]));
    let rest = sentence.tokens.iter().skip(after + 2).take(3);
    let has_owner = sentence.has_at(after, NOUNS)
        && sentence.has_at(after + 1, &["of", "on", "in", "from"])
        && !rest.into_iter().any(|it| it.is("this") || it.text == op.name);
    is_possessed || has_owner
}

/// "the `turns` operand", "the operand `turns`" and "`turns` is an operand".
fn kind(
    cx: &Context<'_>,
    op: &Op,
    sentence: &Sentence<'_>,
    index: usize,
    named: Named<'_>,
) -> Option<Diagnostic> {
    let (right, wrong) = match named {
        Named::Operand(_) => ("operand", "attribute"),
        Named::Attribute(_) => ("attribute", "operand"),
        Named::Option(_) => return None,
    };
    let (before, after) = sentence.neighbours(index);
    let is_copula = sentence.has_at(after, &["is"]) && sentence.has_at(after + 1, &["an"]);
    let is_introduced = sentence.has_at(before.wrapping_sub(1), &["the", "optional"])
        || before == 0 && sentence.has_at(before, NOUNS);
    let at = if sentence.has_at(after, NOUNS) {
        after
    } else if is_copula && sentence.has_at(after + 2, &[wrong]) {
        after + 2
    } else if is_introduced {
        before
    } else {
        return None;
    };
    // In "the `axis` operand index", the noun is another.
    let is_modifier = at > index
        && sentence.has_at(
            at + 1,
            &["index", "number", "position", "type", "name", "list", "dictionary", "or"],
        );
    // `offsets` and `static_offsets` are one argument to the reader.
    let name = folded(named.name());
    let has_twin = op.slots().map(|slot| folded(&slot.name)).any(|other| {
        let forms = ["static", "const", "dynamic"];
        forms.iter().any(|it| other == format!("{it}{name}") || name == format!("{it}{other}"))
    });
    if !sentence.has_at(at, &[wrong]) || is_modifier || has_twin {
        return None;
    }
    let word = &sentence.tokens[at];
    let message = format!("`{}` is an {right}, not an {wrong}", named.name());
    let finding = sentence.doc.finding(word.range.clone(), message);
    let change = Change::new(word.range.clone(), cased_like(word.text, right));
    // The rest of the sentence may be as wrong, as in "the operand is an SSA value".
    Some(sentence.doc.with_changes(
        cx,
        finding,
        &format!("write \"{right}\""),
        &[change],
        Safety::Unsafe,
    ))
}

/// "the optional `speed`", "`speed` is optional", "`speed` (optional)", and so for "required".
fn presence(
    op: &Op,
    sentence: &Sentence<'_>,
    index: usize,
    named: Named<'_>,
) -> Option<Diagnostic> {
    let (Named::Operand(slot) | Named::Attribute(slot)) = named else { return None };
    let (mut before, mut after) = sentence.neighbours(index);
    if sentence.has_at(before, NOUNS) {
        before = before.wrapping_sub(1);
    }
    after += usize::from(sentence.has_at(after, NOUNS));
    let words = ["optional", "required", "mandatory"];
    let ends_claim = |at: usize| {
        sentence.tokens.get(at).is_none_or(|it| it.is_any(&[".", ")", ";"]))
            || sentence.has_at(at, NOUNS)
            || sentence.has_at(at, &["and", ","]) && sentence.has_at(at - 1, &["optional"])
    };
    let predicate = after + 1 + usize::from(sentence.has_at(after + 1, &["a", "an"]));
    let is_predicate = sentence.has_at(after, &["is", "(", ":"]) && ends_claim(predicate + 1);
    let at = if sentence.has_at(before, &words) {
        before
    } else if is_predicate && sentence.has_at(predicate, &words) {
        predicate
    } else {
        return None;
    };
    let is_conditional =
        sentence.tokens.iter().any(|it| it.is_any(&["if", "when", "unless", "for", "only"]));
    let word = &sentence.tokens[at];
    let message = if word.is("optional") && is_surely_required(op, named, slot) {
        format!("`{}` is required, not optional", slot.name)
    } else if !word.is("optional") && !is_conditional && is_surely_optional(op, slot) {
        format!("`{}` is optional, not {}", slot.name, word.text.to_lowercase())
    } else {
        return None;
    };
    (word.kind == TokenKind::Word).then(|| sentence.doc.finding(word.range.clone(), message))
}

fn is_surely_required(op: &Op, named: Named<'_>, slot: &Slot) -> bool {
    // Front ends pass a value of a "none" type for an operand that is left out.
    let summary = slot.constraint.summary.to_lowercase();
    let has_none = summary.contains("none") || summary.contains("optional");
    let format = op.assembly_format.as_deref().unwrap_or("");
    let variable = format!("${}", slot.name);
    let mut directives = format.split("custom<").skip(1).filter_map(|it| it.split(')').next());
    let is_filled_in = matches!(named, Named::Attribute(_))
        && (op.has_cpp_parser
            || directives.any(|arguments| arguments.contains(&variable))
            || format.contains(&format!("{variable}^"))
            || summary.contains("array"));
    slot.arity == Arity::Single && !has_none && !is_filled_in
}

fn is_surely_optional(op: &Op, slot: &Slot) -> bool {
    slot.arity == Arity::Optional
        && slot.constraint.default_value.is_none()
        && !op.has_cpp_verifier
        && !op.has_cpp_parser
}
