//! How much of a dialect is documented.

use opbook_ods::{Op, Slot};
use opbook_source::Verdict;

use crate::{Fence, Prose};

/// What one op's documentation has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpCoverage {
    /// The op's full name.
    pub name: String,
    pub dialect: String,
    pub has_summary: bool,
    pub has_description: bool,
    /// How many operands, attributes and properties have a name.
    pub arguments: usize,
    /// The names of those that nothing describes.
    pub undocumented: Vec<String>,
    pub has_example: bool,
    /// Whether an example is `ok`.
    pub has_passing_example: bool,
    /// Whether an example is `ok` with nothing left unverified.
    pub has_complete_example: bool,
}

/// How many of some ops have each thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    pub ops: usize,
    pub summaries: usize,
    pub descriptions: usize,
    /// Ops all of whose arguments are documented.
    pub documented_arguments: usize,
    pub passing_examples: usize,
    /// Those of `passing_examples` with nothing left unverified.
    pub complete_examples: usize,
}

impl OpCoverage {
    /// `description` is the op's own, and `verdicts` are those of its examples.
    pub fn new<'v>(
        op: &Op,
        description: &Prose,
        verdicts: impl IntoIterator<Item = &'v Verdict>,
    ) -> OpCoverage {
        let passing = verdicts.into_iter().filter_map(|verdict| match verdict {
            Verdict::Ok { complete } => Some(*complete),
            _ => None,
        });
        let best = passing.max();
        OpCoverage {
            name: op.name.clone(),
            dialect: op.dialect.name.clone(),
            has_summary: !op.summary.trim().is_empty(),
            has_description: !description.text().is_empty(),
            arguments: named_arguments(op).count(),
            undocumented: undocumented_arguments(op, description)
                .iter()
                .map(|slot| slot.name.clone())
                .collect(),
            has_example: best.is_some() || description.fences().iter().any(Fence::looks_like_mlir),
            has_passing_example: best.is_some(),
            has_complete_example: best == Some(true),
        }
    }
}

impl Coverage {
    /// The totals of `ops`.
    pub fn of<'o>(ops: impl IntoIterator<Item = &'o OpCoverage>) -> Coverage {
        ops.into_iter().fold(Coverage::default(), |total, op| Coverage {
            ops: total.ops + 1,
            summaries: total.summaries + usize::from(op.has_summary),
            descriptions: total.descriptions + usize::from(op.has_description),
            documented_arguments: total.documented_arguments
                + usize::from(op.undocumented.is_empty()),
            passing_examples: total.passing_examples + usize::from(op.has_passing_example),
            complete_examples: total.complete_examples + usize::from(op.has_complete_example),
        })
    }

    /// The share of the four marks (summary, description, arguments, a passing example) that the
    /// ops have, from 0 to 100. It is 100 where there are no ops.
    pub fn percent(&self) -> f64 {
        let marks =
            self.summaries + self.descriptions + self.documented_arguments + self.passing_examples;
        if self.ops == 0 { 100.0 } else { marks as f64 * 25.0 / self.ops as f64 }
    }
}

/// The arguments of `op` that have no text of their own, and that neither its summary nor its
/// description names outside a fence. `pad_const`, `padConst` and "pad const" are one name.
pub fn undocumented_arguments<'o>(op: &'o Op, description: &Prose) -> Vec<&'o Slot> {
    let mut slots: Vec<&Slot> =
        named_arguments(op).filter(|slot| slot.description.trim().is_empty()).collect();
    let text = description.text();
    let mut start = 0;
    let fences = description.fences().iter().map(|fence| fence.range.clone());
    for fence in fences.chain(std::iter::once(text.len()..text.len())) {
        slots.retain(|slot| !names(&text[start..fence.start], &slot.name));
        start = fence.end;
    }
    slots.retain(|slot| !names(&op.summary, &slot.name));
    slots
}

fn named_arguments(op: &Op) -> impl Iterator<Item = &Slot> {
    op.arguments.iter().map(|&argument| op.argument(argument)).filter(|slot| !slot.name.is_empty())
}

/// Whether whole words of `text` spell `name`.
fn names(text: &str, name: &str) -> bool {
    let text = text.as_bytes();
    let name: Vec<u8> = name.bytes().filter(|&byte| byte != b'_').collect();
    let in_word =
        |at: usize| text.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let spelt_from = |start: usize| {
        let mut at = start;
        for (index, letter) in name.iter().enumerate() {
            at +=
                usize::from(index > 0 && matches!(text.get(at), Some(b'_' | b' ' | b'-' | b'\n')));
            if !text.get(at).is_some_and(|byte| byte.eq_ignore_ascii_case(letter)) {
                return false;
            }
            at += 1;
        }
        // The article does not document an operand `a`, but `a + b` does.
        let is_operator = |byte: &u8| b"+-*/=<>^%&|".contains(byte);
        let is_in_formula =
            text.get(at + 1).is_some_and(is_operator) && text.get(at + 2) == Some(&b' ');
        let is_article = name == b"a" && text.get(at) == Some(&b' ') && !is_in_formula;
        !in_word(at) && !is_article
    };
    let Some(first) = name.first() else { return false };
    (0..text.len()).any(|at| {
        text[at].eq_ignore_ascii_case(first) && (at == 0 || !in_word(at - 1)) && spelt_from(at)
    })
}
